#include "cli/subject_parts.h"

#include "base/maths.h"
#include "cli/terminal.h"
#include "formats/file.h"

#include <billow/collider.h>

#include <billow/proxy.h>

#include <string.h>
#include <sys/stat.h>

const cli_option cli_file_options[] = {
    {.name = "--allow-outside-paths",
     .help = "Lets the model refer to files outside its own folder."},
    {0},
};

const cli_option cli_outfit_options[] = {
    {.name = "--garment",
     .kind = CLI_TEXT,
     .value = "GARMENT",
     .help = "NODE, or NODE:MATERIAL,... for some of its materials. \"billow info\" lists them.",
     .repeats = true},
    {.name = "--chain",
     .kind = CLI_TEXT,
     .value = "JOINT",
     .help = "Makes hair of a joint and all below it. \"billow info\" lists likely ones.",
     .repeats = true},
    {.name = "--preset",
     .kind = CLI_TEXT,
     .value = "[WHICH=]NAME",
     .help = "Such as ponytail, tail or silk, for every --garment and --chain or for one.",
     .repeats = true},
    {.name = "--setup",
     .kind = CLI_TEXT,
     .value = "FILE",
     .help = "A setup file, as \"billow setup\" writes."},
    {.name = "--set",
     .kind = CLI_SETTING,
     .value = "NAME=VALUE",
     .help = "Sets a parameter of every garment:",
     .repeats = true,
     .table = BW_PARAMETERS_CLOTH},
    {.name = "--proxy",
     .kind = CLI_TEXT,
     .value = "[WHICH=]PROXY",
     .help = "What is simulated in a garment's place: a number of vertices, a file, a GARMENT of "
             "the model, or none.",
     .repeats = true},
    {.name = "--refine",
     .kind = CLI_INTEGER,
     .value = "[WHICH=]N",
     .help = "Cuts a coarse garment finer, so that it drapes on a proxy of up to N vertices.",
     .repeats = true,
     .labelled = true,
     .minimum = BW_MIN_PROXY_VERTICES,
     .maximum = BW_MAX_PROXY_VERTICES},
    {.name = "--max-joints",
     .kind = CLI_INTEGER,
     .value = "N",
     .help =
         "Gives garments proxies that keep a bake within N joints, with the body's. Default: 256.",
     .minimum = 1,
     .maximum = BW_MAX_JOINTS},
    {.name = "--fit",
     .help = "Learns the proxies' weights from a simulation at high resolution, and reports the "
             "error."},
    {.name = "--wear",
     .kind = CLI_TEXT,
     .value = "FILE",
     .help = "Puts an unrigged garment on the model, with weights from its body.",
     .repeats = true},
    {.name = "--wear-scale",
     .kind = CLI_NUMBER,
     .value = "FACTOR",
     .help = "Scales it to the model's units.",
     .minimum = 1e-6,
     .maximum = 1e6},
    {.name = "--wear-turn",
     .kind = CLI_VECTOR,
     .value = "X,Y,Z",
     .help = "Then turns it by these degrees about x, y and z."},
    {.name = "--wear-offset",
     .kind = CLI_VECTOR,
     .value = "X,Y,Z",
     .help = "Then moves it, in the model's units."},
    {.name = "--wear-clearance",
     .kind = CLI_NUMBER,
     .value = "FRACTION",
     .help = "Eases it this share of the body's height off the skin, or with 0 not at all. "
             "Default: 0.005.",
     .maximum = 0.05},
    {0},
};

const cli_option cli_motion_options[] = {
    {.name = "--motion",
     .kind = CLI_TEXT,
     .value = "FILE",
     .help = "Plays another humanoid's clips, from glTF, VRMA, BVH or FBX."},
    {.name = "--clip",
     .kind = CLI_TEXT,
     .value = "NAME",
     .help = "A clip to play, in place of all of them.",
     .repeats = true},
    {CLI_TRIAL_OPTION("--speed", "[CLIP=]N", BW_TRIAL_SPEED), .repeats = true, .labelled = true},
    {.name = "--wind",
     .kind = CLI_VECTOR,
     .value = "X,Y,Z",
     .help = "The air's velocity in m/s, along the model's axes. 0,0,-4 is a headwind."},
    {.name = "--floor",
     .kind = CLI_NUMBER,
     .value = "HEIGHT",
     .help = "Puts a solid floor this many metres up, for clips that sit or lie. Usually 0.",
     .minimum = -1e4,
     .maximum = 1e4},
    {CLI_TRIAL_OPTION("--fps", "N", BW_TRIAL_FPS)},
    {CLI_TRIAL_OPTION("--settle", "SECONDS", BW_TRIAL_SETTLE_TIME)},
    {.name = "--no-loop",
     .help = "Starts every clip from rest, even one that ends in the pose that it starts in."},
    {0},
};

static bw_status open_scene(cli_subject *subject, bw_error *error) {
    bw_status status = scene_create(&subject->scene, subject->name, error);
    if (status != BW_OK) {
        return status;
    }
    const bw_model *model = subject->scene.model;
    asset_material *materials =
        bwi_new(&subject->arena, asset_material, bw_model_mesh_count(model));
    if (!materials) {
        return bwi_fail_memory(error);
    }
    for (uint32_t mesh = 0; mesh < bw_model_mesh_count(model); mesh++) {
        const scene_material *look =
            scene_find_material(&subject->scene, bw_model_mesh(model, mesh)->material);
        materials[mesh] = asset_plain_material(1, 1, 1);
        if (look) {
            memcpy(materials[mesh].color, look->color, sizeof look->color);
        }
    }
    subject->asset = asset_from_model(model, materials, error);
    return subject->asset ? BW_OK : error->status;
}

asset *cli_read_asset(const cli_arguments *arguments, const char *path, bw_error *error) {
    asset_options options = {cli_has(arguments, "--allow-outside-paths")};
    asset *source = asset_read(path, &options, error);
    for (uint32_t i = 0; source && i < source->warning_count; i++) {
        cli_line(stderr, "billow: warning: %s", source->warnings[i]);
    }
    return source;
}

static bw_status open_file(cli_subject *subject, bw_error *error) {
    subject->asset = cli_read_asset(subject->arguments, subject->name, error);
    return subject->asset ? BW_OK : error->status;
}

static bool names_scene(const cli_arguments *arguments) {
    const char *name = arguments->operand;
    if (!name || strcmp(arguments->command->operand, "[SCENE]") == 0) {
        return true;
    }
    struct stat file;
    bool is_file = stat(name, &file) == 0 && !S_ISDIR(file.st_mode);
    return !is_file && scene_exists(name);
}

// A bare word that is no file may be a misspelt scene.
static void mention_scenes(const char *name, bw_error *error) {
    struct stat file;
    if (strpbrk(name, "./") || stat(name, &file) == 0) {
        return;
    }
    for (uint32_t i = 0; scene_name(i); i++) {
        bwi_error_append(error, "%s%s", i == 0 ? "; the built-in scenes are " : ", ",
                         scene_name(i));
    }
}

bool cli_subject_takes(const cli_subject *subject, const cli_option *options) {
    bool takes = false;
    for (int i = 0; i < CLI_OPTION_LISTS; i++) {
        takes = takes || subject->arguments->command->options[i] == options;
    }
    return takes;
}

bw_status cli_subject_open(cli_subject *subject, const cli_arguments *arguments, bw_error *error) {
    *subject = (cli_subject){.arguments = arguments,
                             .name = arguments->operand ? arguments->operand : SCENE_DEFAULT};
    bwi_arena_init(&subject->arena, NULL, NULL);
    bool is_scene = names_scene(arguments);
    bw_status status = is_scene ? open_scene(subject, error) : open_file(subject, error);
    if (status != BW_OK) {
        if (!is_scene) {
            mention_scenes(subject->name, error);
        }
        return status;
    }
    subject->model = subject->asset->model;
    status = cli_subject_takes(subject, cli_outfit_options) ? cli_subject_prepare(subject, error)
                                                            : BW_OK;
    if (status == BW_OK && cli_subject_takes(subject, cli_backend_options)) {
        status = cli_open_backend(arguments, &subject->vulkan, error);
    }
    return status == BW_OK ? cli_subject_find_clips(subject, error) : status;
}

void cli_subject_close(cli_subject *subject) {
    bw_vulkan_release(subject->vulkan);
    bw_outfit_release(subject->outfit);
    bw_setup_destroy(subject->setup);
    asset_destroy(subject->asset);
    scene_destroy(&subject->scene);
    bwi_arena_free(&subject->arena);
}

bw_status cli_subject_dress(cli_subject *subject, bw_error *error) {
    bw_setup *setup = cli_subject_read_setup(subject, error);
    if (!setup) {
        return error->status;
    }
    bool is_ready =
        !cli_has(subject->arguments, "--fit") || cli_subject_fit(subject, setup, error) == BW_OK;
    bw_outfit *outfit = is_ready ? bw_outfit_cook(subject->model, setup, NULL, error) : NULL;
    if (!outfit) {
        const char *path = cli_text(subject->arguments, "--setup");
        bwi_error_prefix(error, "%s", path ? path : subject->name);
        bw_setup_destroy(setup);
        return error->status;
    }
    for (uint32_t i = 0; i < bw_outfit_warning_count(outfit); i++) {
        const bw_error *note = bw_outfit_warning(outfit, i);
        cli_line(stderr, "%s%s", note->status != BW_OK ? "billow: warning: " : "", note->message);
    }
    bw_outfit_release(subject->outfit);
    bw_setup_destroy(subject->setup);
    subject->setup = setup;
    subject->outfit = outfit;
    return BW_OK;
}

static bw_status add_floor(const cli_subject *subject, bw_world *world, bw_error *error) {
    if (!subject->outfit || !cli_has(subject->arguments, "--floor")) {
        return BW_OK;
    }
    bw_collider_def def = bw_collider_def_default();
    def.shape = BW_SHAPE_PLANE;
    def.groups = BW_ALL_GROUPS;
    def.normal = vec3_unit(bw_outfit_up(subject->outfit));
    def.center = vec3_scale(def.normal, (float)cli_number(subject->arguments, "--floor", 0));
    return bw_collider_create(world, &def, error).id ? BW_OK : error->status;
}

bw_status cli_subject_apply_options(const cli_subject *subject, bw_trial *trial, bw_error *error) {
    const cli_arguments *arguments = subject->arguments;
    bw_status status = BW_OK;
    for (uint32_t i = 0; status == BW_OK && i < arguments->count; i++) {
        const cli_option *option = arguments->given[i].option;
        if (option->kind == CLI_PARAMETER && option->table == BW_PARAMETERS_TRIAL) {
            status = bw_trial_set(trial, (bw_trial_parameter)option->parameter,
                                  (float)arguments->given[i].numbers[0], error);
        }
    }
    if (status == BW_OK && cli_has(arguments, "--no-loop")) {
        status = bw_trial_set(trial, BW_TRIAL_FIND_LOOPS, 0, error);
    }
    bw_world *world = bw_trial_world(trial);
    if (status == BW_OK &&
        bw_world_set_wind(world, cli_vector(arguments, "--wind", subject->scene.wind)) != BW_OK) {
        status = bw_world_take_error(world, error);
    }
    return status == BW_OK ? add_floor(subject, world, error) : status;
}

bw_trial *cli_subject_trial_of(const cli_subject *subject, bw_outfit *outfit,
                               const bw_world_def *world, bw_error *error) {
    bw_trial *trial = bw_trial_create(subject->model, outfit, world, error);
    if (trial && cli_subject_apply_options(subject, trial, error) != BW_OK) {
        bw_trial_destroy(trial);
        return NULL;
    }
    return trial;
}

bw_trial *cli_subject_trial(const cli_subject *subject, bw_error *error) {
    // A bake or a check then has the same result on every machine, unless it is on a GPU.
    bw_world_def def = bw_world_def_default();
    def.deterministic = !subject->vulkan;
    bw_trial *trial = cli_subject_trial_of(subject, subject->outfit, &def, error);
    if (trial && subject->vulkan &&
        cli_move_cloth(bw_trial_world(trial), bw_trial_character(trial), subject->vulkan, error) !=
            BW_OK) {
        bw_trial_destroy(trial);
        return NULL;
    }
    return trial;
}

void cli_show_clip_progress(void *progress, float done) {
    const cli_clip_progress *clips = progress;
    cli_progress((clips->index + (double)done) / clips->count, "%s", clips->clip);
}

void cli_subject_report_trouble(const cli_subject *subject, const bw_trial *trial) {
    const bw_trial_state *state = bw_trial_describe(trial);
    if (state->trouble != BW_OK) {
        const char *name = bw_model_clip_name(subject->model, state->clip);
        cli_line(stderr, "billow: warning: in %s, %s", name ? name : "the rest pose",
                 bw_status_meaning(state->trouble));
    }
}

// By identity, so that links and other spellings of a path are seen through.
static bool same_file(const char *a, const char *b) {
    struct stat first;
    struct stat second;
    return a && b && stat(a, &first) == 0 && stat(b, &second) == 0 &&
           first.st_dev == second.st_dev && first.st_ino == second.st_ino;
}

bw_status cli_subject_check_output(const cli_subject *subject, const char *path, bw_error *error) {
    const char *model_path = subject->scene.model ? NULL : subject->name;
    bool is_input = false;
    for (uint32_t i = 0; i < subject->worn_count; i++) {
        is_input |= same_file(path, subject->worn[i].path);
    }
    for (uint32_t i = 0; cli_text_at(subject->arguments, "--proxy", i); i++) {
        const char *proxy = cli_text_at(subject->arguments, "--proxy", i);
        is_input |= same_file(path, strchr(proxy, '=') ? strrchr(proxy, '=') + 1 : proxy);
    }
    if (is_input || same_file(path, model_path) ||
        same_file(path, cli_text(subject->arguments, "--setup")) ||
        same_file(path, cli_text(subject->arguments, "--motion"))) {
        return bwi_fail(error, BW_ERROR_CONFLICT, "%s is an input; write to another file", path);
    }
    return file_check_writable(path, error);
}

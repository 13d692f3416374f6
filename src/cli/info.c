// billow info: lists a model's garments and clips, or what a cooked outfit holds. The facts are
// gathered as JSON, and the text is printed from that, so the two always agree.
#include "base/maths.h"
#include "cli/commands.h"
#include "cli/garments.h"
#include "cli/rig_facts.h"
#include "cli/subject.h"
#include "cli/terminal.h"
#include "formats/file.h"
#include "formats/vrm.h"

#include <billow/dressing.h>

#include <string.h>

enum { WIDEST_NAME = 48, LARGEST_OUTFIT = 1 << 30 };

static const cli_option options[] = {
    {.name = "--json", .help = "Prints the same as JSON, with the joints too."},
    {0},
};

static const char *text_at(const json_t *object, const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

static double number_at(const json_t *object, const char *key) {
    return json_number_value(json_object_get(object, key));
}

static json_t *vector_json(bw_vec3 v) {
    return json_pack("[fff]", v.x, v.y, v.z);
}

static json_t *joints_json(const bw_skeleton *skeleton) {
    json_t *joints = json_array();
    for (uint32_t joint = 0; joint < skeleton->joint_count; joint++) {
        uint32_t parent = skeleton->parents[joint];
        json_array_append_new(joints,
                              json_pack("{ssss?}", "name", skeleton->names[joint], "parent",
                                        parent == BW_NONE ? NULL : skeleton->names[parent]));
    }
    return joints;
}

// The trial is in the rest pose.
static json_t *bounds_json(bw_trial *trial, uint32_t mesh, uint32_t vertex_count,
                           bwi_arena *arena) {
    bw_vertex_layout layout = bw_vertex_layout_default();
    layout.capacity = vertex_count;
    layout.positions.data = bwi_new(arena, float, 3 * (size_t)vertex_count);
    json_t *bounds = NULL;
    if (layout.positions.data && bw_trial_read_mesh(trial, mesh, &layout, NULL) == BW_OK) {
        bw_vec3 lower = vec3(INFINITY, INFINITY, INFINITY);
        bw_vec3 upper = vec3_scale(lower, -1);
        for (size_t vertex = 0; vertex < vertex_count; vertex++) {
            lower = vec3_min(lower, vec3_load(&layout.positions.data[3 * vertex]));
            upper = vec3_max(upper, vec3_load(&layout.positions.data[3 * vertex]));
        }
        bounds = json_pack("[oo]", vector_json(lower), vector_json(upper));
    }
    bwi_arena_release(arena, layout.positions.data);
    return bounds;
}

static void list_candidate(void *found, const bw_candidate *candidate) {
    json_t *kind = json_object_get(found, candidate->is_chain ? "chains" : "meshes");
    if (candidate->is_chain || candidate->chosen) {
        json_object_set_new(kind, candidate->name, json_string(candidate->reason));
    }
}

// The reasons, by name, for the meshes that a bake would choose and the chains that it would weigh.
// The search compares each mesh with all the rest, so a whole level is spared it.
static json_t *search_json(const cli_subject *subject) {
    const double most_work = 2e7;
    uint32_t mesh_count = bw_model_mesh_count(subject->model);
    double work = 0;
    for (uint32_t i = 0; i < mesh_count; i++) {
        work += (double)mesh_count * bw_model_mesh(subject->model, i)->triangle_count;
    }
    json_t *found = json_pack("{s{}s{}}", "meshes", "chains");
    bw_setup *setup = work <= most_work ? bw_setup_create(NULL, NULL) : NULL;
    if (setup) {
        bw_humanoid humanoid;
        bool is_human = asset_find_humanoid(subject->asset, &humanoid, NULL) == BW_OK;
        bw_setup_choose_garments(setup, subject->model, is_human ? &humanoid : NULL, list_candidate,
                                 found, NULL);
    }
    bw_setup_destroy(setup);
    return found;
}

static json_t *meshes_json(cli_subject *subject, bw_trial *trial, const json_t *reasons) {
    json_t *meshes = json_array();
    for (uint32_t i = 0; i < bw_model_mesh_count(subject->model); i++) {
        const bw_mesh *mesh = bw_model_mesh(subject->model, i);
        const char *garment = cli_garment_selector(subject->model, i, &subject->arena);
        json_array_append_new(
            meshes,
            json_pack("{sssssssisisbsisO?so?}", "garment", garment, "node", mesh->name, "material",
                      mesh->material, "vertices", mesh->vertex_count, "triangles",
                      mesh->triangle_count, "skinned", mesh->skin_joint_count > 0, "morph_targets",
                      mesh->morph_count, "swings_because", json_object_get(reasons, garment),
                      "bounds", bounds_json(trial, i, mesh->vertex_count, &subject->arena)));
    }
    return meshes;
}

static json_t *clips_json(const bw_model *model) {
    json_t *clips = json_array();
    for (uint32_t clip = 0; clip < bw_model_clip_count(model); clip++) {
        json_array_append_new(clips, json_pack("{sssf}", "name", bw_model_clip_name(model, clip),
                                               "duration", bw_model_clip_duration(model, clip)));
    }
    return clips;
}

static int column_width(const json_t *rows, const char *key) {
    size_t widest = strlen(key);
    for (size_t i = 0; i < json_array_size(rows); i++) {
        size_t length = strlen(text_at(json_array_get(rows, i), key));
        widest = length > widest && length <= WIDEST_NAME ? length : widest;
    }
    return (int)widest;
}

static void print_cell(const char *text, int width) {
    int printed = cli_print(stdout, "%s", text);
    cli_print(stdout, "%*s", printed < width ? width - printed : 0, "");
}

static bool swings(const json_t *mesh) {
    return json_is_string(json_object_get(mesh, "swings_because"));
}

static void print_meshes(const json_t *meshes) {
    int width = column_width(meshes, "garment");
    cli_line(stdout, "\n%-*s  vertices  triangles  follows  height at rest", width, "garment");
    for (size_t i = 0; i < json_array_size(meshes); i++) {
        const json_t *mesh = json_array_get(meshes, i);
        const json_t *bounds = json_object_get(mesh, "bounds");
        print_cell(text_at(mesh, "garment"), width);
        cli_line(stdout, "  %8.0f  %9.0f  %-7s  %5.2f to %.2f%s", number_at(mesh, "vertices"),
                 number_at(mesh, "triangles"),
                 json_is_true(json_object_get(mesh, "skinned")) ? "a skin" : "a joint",
                 json_number_value(json_array_get(json_array_get(bounds, 0), 1)),
                 json_number_value(json_array_get(json_array_get(bounds, 1), 1)),
                 swings(mesh) ? "  should swing" : "");
    }
}

static void print_clips(const json_t *clips) {
    int width = column_width(clips, "name");
    cli_line(stdout, "\n%-*s  seconds", width, "clip");
    for (size_t i = 0; i < json_array_size(clips); i++) {
        print_cell(text_at(json_array_get(clips, i), "name"), width);
        cli_line(stdout, "  %7.2f", number_at(json_array_get(clips, i), "duration"));
    }
}

static void print_next_step(cli_subject *subject, const json_t *facts) {
    const char *model = cli_shell_word(subject->name, &subject->arena);
    if (json_array_size(json_object_get(facts, "springs")) > 0) {
        cli_line(stdout, "\nTo bake its springs:");
        cli_line(stdout, "  billow bake %s -o baked.glb", model);
        return;
    }
    const char *garment = "GARMENT";
    const json_t *meshes = json_object_get(facts, "meshes");
    for (size_t i = json_array_size(meshes); i-- > 0;) {
        if (swings(json_array_get(meshes, i))) {
            garment = text_at(json_array_get(meshes, i), "garment");
        }
    }
    cli_line(stdout, "\nTo find what should swing and bake it, or to choose for yourself:");
    cli_line(stdout, "  billow bake %s -o baked.glb", model);
    cli_line(stdout, "  billow bake %s --garment %s -o baked.glb", model,
             cli_shell_word(garment, &subject->arena));
}

static void print_model(cli_subject *subject, const json_t *facts) {
    const json_t *meshes = json_object_get(facts, "meshes");
    const json_t *clips = json_object_get(facts, "clips");
    size_t joint_count = json_array_size(json_object_get(facts, "joints"));
    size_t mesh_count = json_array_size(meshes);
    size_t clip_count = json_array_size(clips);
    cli_line(stdout, "%s: %zu joint%s, %zu mesh%s, %zu clip%s", subject->name, joint_count,
             cli_plural(joint_count), mesh_count, mesh_count == 1 ? "" : "es", clip_count,
             cli_plural(clip_count));
    // Clips can run to screens of them, so the garments come last, where they stay in view.
    if (clip_count > 0) {
        print_clips(clips);
    }
    cli_print_rig_facts(facts);
    if (mesh_count > 0) {
        print_meshes(meshes);
        print_next_step(subject, facts);
    }
}

static bw_status describe_model(cli_subject *subject, bw_error *error) {
    bw_trial *trial = cli_subject_trial(subject, error);
    if (!trial) {
        return error->status;
    }
    json_t *found = search_json(subject);
    json_t *facts = json_pack("{sososo}", "meshes",
                              meshes_json(subject, trial, json_object_get(found, "meshes")),
                              "clips", clips_json(subject->model), "joints",
                              joints_json(bw_model_skeleton(subject->model)));
    bw_trial_destroy(trial);
    bool whole = facts && cli_add_rig_facts(facts, subject->asset, json_object_get(found, "chains"),
                                            &subject->arena);
    json_decref(found);
    if (!whole) {
        json_decref(facts);
        return bwi_fail_memory(error);
    }
    if (cli_has(subject->arguments, "--json")) {
        cli_print_json(json_incref(facts));
    } else {
        print_model(subject, facts);
    }
    json_decref(facts);
    return BW_OK;
}

static json_t *cloth_json(const bw_outfit *outfit, uint32_t index) {
    const bw_cloth_info *cloth = bw_outfit_cloth(outfit, index);
    uint32_t fixed = 0;
    for (uint32_t particle = 0; particle < cloth->particle_count; particle++) {
        fixed += cloth->fixed[particle];
    }
    json_t *meshes = json_array();
    for (uint32_t i = 0; i < cloth->mesh_count; i++) {
        const bw_cloth_mesh_info *mesh = bw_outfit_cloth_mesh(outfit, index, i);
        json_array_append_new(meshes, json_pack("{sssssi}", "node", mesh->name, "material",
                                                mesh->material, "vertices", mesh->vertex_count));
    }
    return json_pack("{sssisisiso}", "name", cloth->name, "particles", cloth->particle_count,
                     "fixed", fixed, "triangles", cloth->triangle_count, "meshes", meshes);
}

static void print_outfit(const char *path, const json_t *facts) {
    const json_t *cloths = json_object_get(facts, "cloths");
    size_t joint_count = json_array_size(json_object_get(facts, "joints"));
    cli_line(stdout, "%s: an outfit for %zu joint%s, in units of %g m", path, joint_count,
             cli_plural(joint_count), number_at(facts, "unit"));
    for (size_t i = 0; i < json_array_size(cloths); i++) {
        const json_t *cloth = json_array_get(cloths, i);
        cli_line(stdout, "\ncloth %s: %.0f particles (%.0f fixed), %.0f triangles",
                 text_at(cloth, "name"), number_at(cloth, "particles"), number_at(cloth, "fixed"),
                 number_at(cloth, "triangles"));
        const json_t *meshes = json_object_get(cloth, "meshes");
        for (size_t k = 0; k < json_array_size(meshes); k++) {
            const json_t *mesh = json_array_get(meshes, k);
            cli_line(stdout, "  mesh %zu is %s:%s, with %.0f vertices", k, text_at(mesh, "node"),
                     text_at(mesh, "material"), number_at(mesh, "vertices"));
        }
    }
}

static bw_outfit *read_outfit(const char *path, bw_error *error) {
    bwi_arena arena;
    bwi_arena_init(&arena, NULL, NULL);
    byte_span bytes;
    bw_outfit *outfit = NULL;
    if (file_read(path, LARGEST_OUTFIT, &arena, &bytes, error) == BW_OK) {
        outfit = bw_outfit_load(bytes.data, bytes.size, NULL, error);
        if (!outfit) {
            bwi_error_prefix(error, "%s", path);
        }
    }
    bwi_arena_free(&arena);
    return outfit;
}

static bw_status describe_outfit(const cli_arguments *arguments, bw_error *error) {
    bw_outfit *outfit = read_outfit(arguments->operand, error);
    if (!outfit) {
        return error->status;
    }
    json_t *cloths = json_array();
    for (uint32_t i = 0; i < bw_outfit_cloth_count(outfit); i++) {
        json_array_append_new(cloths, cloth_json(outfit, i));
    }
    json_t *facts = json_pack("{sosfsoso}", "cloths", cloths, "unit", bw_outfit_unit(outfit), "up",
                              vector_json(bw_outfit_up(outfit)), "joints",
                              joints_json(bw_outfit_skeleton(outfit)));
    bw_outfit_release(outfit);
    if (!facts) {
        return bwi_fail_memory(error);
    }
    if (cli_has(arguments, "--json")) {
        cli_print_json(json_incref(facts));
    } else {
        print_outfit(arguments->operand, facts);
    }
    json_decref(facts);
    return BW_OK;
}

static cli_exit run(const cli_arguments *arguments) {
    bw_error error;
    if (file_has_extension(arguments->operand, ".billow")) {
        return describe_outfit(arguments, &error) == BW_OK ? CLI_SUCCESS : cli_fail(&error);
    }
    cli_subject subject;
    bw_status status = cli_subject_open(&subject, arguments, &error);
    if (status == BW_OK) {
        status = describe_model(&subject, &error);
    }
    cli_subject_close(&subject);
    return status == BW_OK ? CLI_SUCCESS : cli_fail(&error);
}

const cli_command cli_info_command = {
    .name = "info",
    .operand = "MODEL",
    .summary = "Lists a model's garments, chains and clips, or what a .billow file holds.",
    .example = "info knight.glb\n"
               "info knight.billow --json",
    .options = {options, cli_file_options},
    .run = run,
};

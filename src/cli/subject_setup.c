// The setup that a subject's options give: a file, a scene's own, or a VRM's springs, with the
// garments and chains that the options add.
#include "base/suggest.h"
#include "cli/garments.h"
#include "cli/render_textures.h"
#include "cli/subject_parts.h"
#include "formats/setup_file.h"
#include "formats/vrm.h"
#include "mesh/skeleton.h"

#include <stdio.h>
#include <string.h>

// A VRM's colliders are put in a group that the garments beside its springs do not meet.
enum { FITTED_GROUP = 1, VRM_GROUP = 2 };

static bool adds_garments(const cli_arguments *arguments) {
    return cli_has(arguments, "--garment") || cli_has(arguments, "--chain") ||
           cli_has(arguments, "--wear");
}

// Springs that cannot be read count, so that dressing says what is wrong with them.
static bool has_springs(const cli_subject *subject) {
    bwi_arena arena = bwi_arena_sibling(&subject->arena);
    vrm_springs springs;
    bool has = vrm_read_springs(subject->asset, &arena, &springs, NULL) != BW_OK ||
               springs.spring_count > 0;
    bwi_arena_free(&arena);
    return has;
}

bool cli_subject_has_garments(const cli_subject *subject) {
    return subject->scene.model || cli_has(subject->arguments, "--setup") ||
           adds_garments(subject->arguments) || subject->is_searched || has_springs(subject);
}

static bw_status add_textures(bw_setup *setup, bw_value value, const char *path, bool allow_outside,
                              bw_error *error) {
    bw_value texture = bw_setup_find(setup, value, "texture");
    bw_value file = bw_setup_find(setup, texture, "file");
    const char *name = bw_setup_text(setup, file.id ? file : texture);
    bw_status status = name ? cli_add_texture(setup, path, allow_outside, name, error) : BW_OK;
    if (status != BW_OK) {
        bwi_error_prefix(error, "the texture \"%.200s\"", name);
    }
    for (uint32_t i = 0; status == BW_OK && i < bw_setup_count(setup, value); i++) {
        status = add_textures(setup, bw_setup_at(setup, value, i), path, allow_outside, error);
    }
    return status;
}

static bw_setup *read_with_textures(const char *path, bool allow_outside, bw_error *error) {
    bw_setup *setup = setup_file_read(path, error);
    if (setup && add_textures(setup, bw_setup_root(setup), path, allow_outside, error) != BW_OK) {
        bwi_error_prefix(error, "%s", path);
        bw_setup_destroy(setup);
        return NULL;
    }
    return setup;
}

// A fresh one, since the options add to it.
static bw_setup *starting_setup(const cli_subject *subject, bw_error *error) {
    const char *path = cli_text(subject->arguments, "--setup");
    if (path) {
        bw_setup *setup =
            read_with_textures(path, cli_has(subject->arguments, "--allow-outside-paths"), error);
        cli_resolve_paths(setup, path);
        return setup;
    }
    if (!subject->scene.model || adds_garments(subject->arguments)) {
        return bw_setup_create(NULL, error);
    }
    scene fresh;
    if (scene_create(&fresh, subject->name, error) != BW_OK) {
        return NULL;
    }
    bw_setup *setup = fresh.setup;
    fresh.setup = NULL;
    scene_destroy(&fresh);
    return setup;
}

static bw_value top_list(const bw_setup *setup, const char *key) {
    return bw_setup_find(setup, bw_setup_root(setup), key);
}

// A garment or a list of the wrong type is left for cooking to report.
static void set_parameter(bw_setup *setup, uint32_t garment_count, const char *name,
                          double number) {
    for (uint32_t i = 0; i < garment_count; i++) {
        bw_value garment = bw_setup_at(setup, top_list(setup, "garments"), i);
        bw_value parameters = bw_setup_find(setup, garment, "parameters");
        if (!parameters.id && bw_setup_type(setup, garment) == BW_VALUE_OBJECT) {
            parameters = bw_setup_set_object(setup, garment, "parameters");
        }
        if (bw_setup_type(setup, parameters) == BW_VALUE_OBJECT) {
            bw_setup_set_number(setup, parameters, name, number);
        }
    }
}

static uint32_t garment_count(const bw_setup *setup) {
    return bw_setup_count(setup, top_list(setup, "garments"));
}

static void apply_settings(const cli_arguments *arguments, bw_setup *setup) {
    for (uint32_t i = 0; cli_given_at(arguments, "--set", i); i++) {
        const cli_given *given = cli_given_at(arguments, "--set", i);
        set_parameter(setup, garment_count(setup), given->label, given->numbers[0]);
    }
}

const char *cli_value_named_for(const char *option, const char *name) {
    const char *equals = strrchr(option, '=');
    size_t length = equals ? (size_t)(equals - option) : 0;
    return equals && name && strlen(name) == length && strncmp(option, name, length) == 0
               ? equals + 1
               : NULL;
}

// A preset only fills in what is absent, so it displaces the numbers that were there.
static void apply_preset(const cli_arguments *arguments, bw_setup *setup, bw_value garment,
                         const char *name, bool takes_unnamed) {
    const char *preset = NULL;
    const char *own = NULL;
    for (uint32_t i = 0; cli_text_at(arguments, "--preset", i); i++) {
        const char *option = cli_text_at(arguments, "--preset", i);
        preset = takes_unnamed && !strchr(option, '=') ? option : preset;
        own = cli_value_named_for(option, name) ? cli_value_named_for(option, name) : own;
    }
    if ((own || preset) && bw_setup_type(setup, garment) == BW_VALUE_OBJECT) {
        bw_setup_remove(setup, garment, "parameters");
        bw_setup_remove(setup, garment, "maps");
        bw_setup_set_text(setup, garment, "preset", own ? own : preset);
    }
}

static bool is_addition(const cli_given *given) {
    return strcmp(given->option->name, "--garment") == 0 ||
           strcmp(given->option->name, "--chain") == 0;
}

const char *cli_garment_name(const bw_setup *setup, bw_value garment) {
    static const char *const keys[] = {"name", "meshes", "roots", "joints"};
    bw_value value = {0};
    for (size_t i = 0; !value.id && i < sizeof keys / sizeof *keys; i++) {
        value = bw_setup_find(setup, garment, keys[i]);
    }
    while (bw_setup_type(setup, value) == BW_VALUE_LIST) {
        value = bw_setup_at(setup, value, 0);
    }
    return bw_setup_text(setup, value);
}

static bw_status check_preset_name(const bw_setup *setup, const char *option, bw_error *error) {
    char wanted[256];
    snprintf(wanted, sizeof wanted, "%.*s", (int)(strrchr(option, '=') - option), option);
    bwi_suggester others = bwi_suggest_start(wanted);
    for (uint32_t i = 0; i < garment_count(setup); i++) {
        const char *name =
            cli_garment_name(setup, bw_setup_at(setup, top_list(setup, "garments"), i));
        if (cli_value_named_for(option, name)) {
            return BW_OK;
        }
        if (name) {
            bwi_suggest_offer(&others, name);
        }
    }
    bwi_suggest_fail(&others, "garment", error);
    bwi_error_prefix(error, "--preset %s", option);
    return BW_ERROR_UNKNOWN_NAME;
}

static bw_status check_preset_names(const cli_arguments *arguments, const bw_setup *setup,
                                    bw_error *error) {
    bw_status status = BW_OK;
    for (uint32_t i = 0; status == BW_OK && cli_text_at(arguments, "--preset", i); i++) {
        const char *option = cli_text_at(arguments, "--preset", i);
        status = strchr(option, '=') ? check_preset_name(setup, option, error) : BW_OK;
    }
    return status;
}

// Those that the options did not add: a file's, a scene's or a VRM's.
static void apply_presets_to_others(const cli_arguments *arguments, bw_setup *setup,
                                    uint32_t first_added, uint32_t added_count) {
    for (uint32_t i = 0; i < garment_count(setup); i++) {
        bw_value garment = bw_setup_at(setup, top_list(setup, "garments"), i);
        if (i < first_added || i >= first_added + added_count) {
            apply_preset(arguments, setup, garment, cli_garment_name(setup, garment),
                         added_count == 0);
        }
    }
}

static void add_garments(const cli_arguments *arguments, bw_setup *setup) {
    for (const cli_given *given = arguments->given; given < arguments->given + arguments->count;
         given++) {
        if (is_addition(given)) {
            bw_value garment = strcmp(given->option->name, "--chain") == 0
                                   ? bw_setup_add_chain(setup, given->text)
                                   : bw_setup_add_garment(setup, given->text);
            apply_preset(arguments, setup, garment, given->text, true);
        }
    }
}

static bool is_named(const cli_subject *subject, const cli_worn *worn) {
    for (uint32_t i = 0; cli_text_at(subject->arguments, "--garment", i); i++) {
        const char *text = cli_text_at(subject->arguments, "--garment", i);
        for (uint32_t mesh = worn->first_mesh; mesh < worn->end_mesh; mesh++) {
            const char *name = bw_model_mesh(subject->model, mesh)->name;
            size_t length = strlen(name);
            if (strncmp(text, name, length) == 0 && (!text[length] || text[length] == ':')) {
                return true;
            }
        }
    }
    return false;
}

// Each --wear is one cloth, unless a --garment says which parts of it are.
static void add_worn(const cli_subject *subject, bw_setup *setup) {
    uint32_t first = bw_setup_count(setup, top_list(setup, "wear"));
    cli_subject_list_worn(subject, setup);
    for (uint32_t i = first; cli_has(subject->arguments, "--wear") && i < subject->worn_count;
         i++) {
        const cli_worn *worn = &subject->worn[i];
        if (is_named(subject, worn)) {
            continue;
        }
        const char *name = bw_model_mesh(subject->model, worn->first_mesh)->name;
        bw_value garment = bw_setup_add_garment(setup, name);
        for (uint32_t mesh = worn->first_mesh + 1; mesh < worn->end_mesh; mesh++) {
            const char *next = bw_model_mesh(subject->model, mesh)->name;
            if (strcmp(next, bw_model_mesh(subject->model, mesh - 1)->name) != 0) {
                bw_setup_set_text(setup, bw_setup_find(setup, garment, "meshes"), NULL, next);
            }
        }
        apply_preset(subject->arguments, setup, garment, name, true);
    }
}

static bool is_replaced(const cli_subject *subject, const vrm_spring *spring) {
    const bw_skeleton *skeleton = bw_model_skeleton(subject->model);
    for (uint32_t i = 0; cli_text_at(subject->arguments, "--chain", i); i++) {
        uint32_t root = bw_skeleton_find(skeleton, cli_text_at(subject->arguments, "--chain", i));
        for (uint32_t k = 0; root != BW_NONE && k < spring->bone_count; k++) {
            if (bwi_skeleton_is_within(skeleton, spring->bones[k].joint, root)) {
                return true;
            }
        }
    }
    return false;
}

// Leaves out each spring that a --chain takes joints from.
static bw_status read_springs(const cli_subject *subject, bwi_arena *arena, vrm_springs *springs,
                              bw_error *error) {
    bw_status status = vrm_read_springs(subject->asset, arena, springs, error);
    vrm_spring *kept = bwi_new(arena, vrm_spring, springs->spring_count);
    if (status != BW_OK || !kept) {
        return status != BW_OK ? status : bwi_fail_memory(error);
    }
    uint32_t count = 0;
    for (uint32_t i = 0; i < springs->spring_count; i++) {
        if (!is_replaced(subject, &springs->springs[i])) {
            kept[count++] = springs->springs[i];
        }
    }
    springs->springs = kept;
    springs->spring_count = count;
    return BW_OK;
}

// A collider that was fitted to a spring's joint would stay behind as the joint swings.
static bool swings(const cli_subject *subject, const vrm_springs *springs, const char *name) {
    const bw_skeleton *skeleton = bw_model_skeleton(subject->model);
    uint32_t joint = name ? bw_skeleton_find(skeleton, name) : BW_NONE;
    for (uint32_t i = 0; joint != BW_NONE && i < springs->spring_count; i++) {
        if (bwi_skeleton_is_within(skeleton, joint, springs->springs[i].bones[0].joint)) {
            return true;
        }
    }
    return false;
}

// Nothing may be chosen for springs, so what the options add has its choices made first.
static bw_status add_springs(const cli_subject *subject, const vrm_springs *springs,
                             bw_setup *setup, bw_error *error) {
    uint32_t added = garment_count(setup);
    if (added == 0) {
        return vrm_springs_add(setup, springs, subject->model, error);
    }
    bw_setup_set_number(setup, bw_setup_root(setup), "unit", 1);
    set_parameter(setup, added, "collider_mask", FITTED_GROUP);
    apply_settings(subject->arguments, setup);
    bw_status status = bw_setup_complete(setup, subject->model, error);
    uint32_t fitted = bw_setup_count(setup, top_list(setup, "colliders"));
    if (status == BW_OK) {
        status = vrm_springs_add(setup, springs, subject->model, error);
    }
    bw_value colliders = top_list(setup, "colliders");
    for (uint32_t i = 0; i < bw_setup_count(setup, colliders); i++) {
        bw_value collider = bw_setup_at(setup, colliders, i);
        const char *joint = bw_setup_text(setup, bw_setup_find(setup, collider, "joint"));
        if (i >= fitted || swings(subject, springs, joint)) {
            bw_setup_set_number(setup, collider, "groups", i >= fitted ? VRM_GROUP : 0);
        }
    }
    return status;
}

static bw_status import_springs(const cli_subject *subject, bw_setup *setup, bw_error *error) {
    bwi_arena arena = bwi_arena_sibling(&subject->arena);
    vrm_springs springs;
    bw_status status = read_springs(subject, &arena, &springs, error);
    if (status == BW_OK && springs.spring_count > 0) {
        status = add_springs(subject, &springs, setup, error);
    }
    if (status != BW_OK) {
        bwi_error_prefix(error, "%s", subject->name);
    }
    bwi_arena_free(&arena);
    return status;
}

// What the options add, or else what the search finds.
static bw_status add_chosen(const cli_subject *subject, bw_setup *setup, uint32_t *added_count,
                            bw_error *error) {
    uint32_t first = garment_count(setup);
    add_garments(subject->arguments, setup);
    add_worn(subject, setup);
    *added_count = garment_count(setup) - first;
    bw_status status =
        subject->is_searched ? cli_subject_search(subject, setup, false, error) : BW_OK;
    cli_subject_limit_joints(subject, setup);
    return status == BW_OK ? cli_subject_apply_proxies(subject, setup, error) : status;
}

bw_setup *cli_subject_read_setup(const cli_subject *subject, bw_error *error) {
    const cli_arguments *arguments = subject->arguments;
    if (!cli_subject_has_garments(subject)) {
        bwi_error_set(error, BW_ERROR_MISSING,
                      "%.100s: nothing in it looks as if it should swing, so say what is hair with "
                      "--chain, or cloth with --garment",
                      subject->name);
        cli_append_candidates(subject->model, error);
        return NULL;
    }
    bw_setup *setup = starting_setup(subject, error);
    if (!setup) {
        return NULL;
    }
    uint32_t first_added = garment_count(setup);
    uint32_t added_count = 0;
    if (add_chosen(subject, setup, &added_count, error) != BW_OK ||
        (!cli_has(arguments, "--setup") && import_springs(subject, setup, error) != BW_OK) ||
        check_preset_names(arguments, setup, error) != BW_OK) {
        bw_setup_destroy(setup);
        return NULL;
    }
    apply_presets_to_others(arguments, setup, first_added, added_count);
    apply_settings(arguments, setup);
    return setup;
}

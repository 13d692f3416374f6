// Cooking and completing: the top of the setup, and the order of the stages.
#include "author/flesh.h"
#include "author/presets.h"
#include "author/stages.h"
#include "author/study.h"
#include "author/values.h"
#include "model/model.h"

enum { SETUP_VERSION = 1 };

// In the order that a completed setup has them.
static const char *const setup_keys[] = {"version", "automatic", "unit",      "up", "max_joints",
                                         "wear",    "garments",  "colliders", NULL};

// The version comes first, since a later one may have keys that this release would call misspelt.
static bool read_version(bwi_cook *cook, bw_value root) {
    bw_value value = value_of(cook, root, "version");
    uint32_t version = SETUP_VERSION;
    if (!bwi_read_whole(cook, value, UINT32_MAX, &version)) {
        return false;
    }
    if (version != SETUP_VERSION) {
        return bwi_refuse(cook, value, version ? BW_ERROR_NEWER_VERSION : BW_ERROR_OUT_OF_RANGE,
                          "the setup is version %u, and this release reads version %d", version,
                          SETUP_VERSION);
    }
    if (!value.id) {
        bw_setup_set_number(cook->setup, root, "version", SETUP_VERSION);
    }
    return true;
}

static bool read_up(bwi_cook *cook, bw_value root) {
    cook->outfit->up = vec3(0, 1, 0);
    if (cook_is_open(cook, root, "up")) {
        bwi_write_vec3(cook, root, "up", cook->outfit->up);
    }
    return bwi_read_direction(cook, value_of(cook, root, "up"), &cook->outfit->up);
}

static bool read_header(bwi_cook *cook) {
    bw_value root = bw_setup_root(cook->setup);
    cook->automatic = true;
    return read_version(cook, root) && bwi_expect_keys(cook, root, setup_keys) &&
           bwi_read_boolean(cook, value_of(cook, root, "automatic"), &cook->automatic) &&
           read_up(cook, root);
}

typedef bool stage(bwi_cook *cook, bwi_garment *garment);

// Takes each garment through the stage for its kind, where null is none.
static bool run_stage(bwi_cook *cook, stage *for_meshes, stage *for_joints) {
    bool ok = true;
    for (uint32_t i = 0; ok && i < cook->garment_count; i++) {
        stage *run = pattern_has_joints(cook->garments[i].pattern) ? for_joints : for_meshes;
        ok = !run || run(cook, &cook->garments[i]);
    }
    return ok;
}

// Choosing looks at the body, and what the setup itself leaves out is part of that.
static bool choose_roles(bwi_cook *cook) {
    bwi_body body;
    bool has_body = false;
    bool ok = true;
    for (uint32_t i = 0; ok && i < cook->garment_count; i++) {
        bwi_garment *garment = &cook->garments[i];
        if (garment->pattern->info.kind == BW_KIND_MESH_CLOTH &&
            cook_is_open(cook, garment->value, "fixed") &&
            !value_of(cook, value_of(cook, garment->value, "proxy"), "fixed").id) {
            has_body = has_body || bwi_find_body(cook, &body);
            ok =
                has_body && bwi_choose_roles(cook, garment, &body) && bwi_read_roles(cook, garment);
        }
    }
    return ok;
}

static bool fit_to_body(bwi_cook *cook) {
    bwi_body body;
    const bwi_flesh *flesh = bwi_find_body(cook, &body) ? bwi_find_flesh(cook, &body) : NULL;
    return flesh && bwi_choose_colliders(cook, flesh);
}

static bool make_particles(bwi_cook *cook) {
    return run_stage(cook, bwi_sew, bwi_make_chains) && run_stage(cook, bwi_read_roles, NULL) &&
           choose_roles(cook) && bwi_make_proxies(cook) &&
           run_stage(cook, bwi_apply_preset, bwi_apply_preset) &&
           run_stage(cook, bwi_make_particles, bwi_link_chains);
}

static bool tune(bwi_cook *cook, bwi_garment *garment) {
    return bwi_read_touches(cook, garment) && bwi_read_planes(cook, garment) &&
           bwi_choose_parameters(cook, garment) && bwi_read_parameters(cook, garment) &&
           bwi_suit_proxy(cook, garment);
}

static bool start(bwi_cook *cook) {
    return bwi_skeleton_copy(&cook->outfit->skeleton, bw_model_skeleton(cook->model),
                             &cook->outfit->arena, &cook->error) == BW_OK &&
           read_header(cook) && bwi_take_stance(cook);
}

bool bwi_run_stages(bwi_cook *cook, void *user) {
    (void)user;
    return bwi_read_garments(cook) && make_particles(cook) && run_stage(cook, bwi_follow, NULL) &&
           run_stage(cook, bwi_bind, NULL) && run_stage(cook, bwi_hang, bwi_hang) &&
           (!cook->automatic || fit_to_body(cook)) && bwi_read_colliders(cook) &&
           run_stage(cook, bwi_find_outside, bwi_find_outside) && bwi_stack_layers(cook) &&
           run_stage(cook, tune, tune);
}

// Fills a started outfit, and adds the open choices to the setup.
static bw_status fill_outfit(bw_outfit *outfit, const bw_model *model, bw_setup *setup,
                             bwi_study *work, void *user, bw_error *error) {
    bwi_cook cook = {model, setup, outfit, .scratch = bwi_arena_sibling(&outfit->arena)};
    bool ok = start(&cook) && work(&cook, user) && cook_has_memory(&cook);
    bwi_arena_free(&cook.scratch);
    // A choice that could not be written may have caused any other failure, so it comes first.
    bw_status status = bw_setup_status(setup, error);
    if (status != BW_OK || ok) {
        return status;
    }
    if (cook.error.status == BW_OK) {
        return bwi_fail_memory(error);
    }
    return bwi_fail(error, cook.error.status, "%s", cook.error.message);
}

static bw_status check_arguments(const bw_model *model, const bw_setup *setup, bw_error *error) {
    if (!model) {
        return bwi_fail(error, BW_ERROR_NULL_ARGUMENT, "the model is null");
    }
    return bw_setup_status(setup, error);
}

bw_outfit *bw_outfit_cook(const bw_model *model, const bw_setup *setup,
                          const bw_allocator *allocator, bw_error *error) {
    bwi_arena memory;
    if (check_arguments(model, setup, error) != BW_OK ||
        bwi_arena_init(&memory, allocator, error) != BW_OK) {
        return NULL;
    }
    bw_outfit *outfit = bwi_outfit_start(&memory, error);
    bw_setup *copy = bwi_setup_borrow(setup, &memory);
    bw_status status = outfit && copy
                           ? fill_outfit(outfit, model, copy, bwi_run_stages, NULL, error)
                           : bwi_fail_memory(error);
    bw_setup_destroy(copy);
    if (status != BW_OK) {
        bw_outfit_release(outfit);
        return NULL;
    }
    return bwi_outfit_finish(outfit, error);
}

bw_status bw_setup_complete(bw_setup *setup, const bw_model *model, bw_error *error) {
    bw_status status = check_arguments(model, setup, error);
    if (status != BW_OK) {
        return status;
    }
    bwi_arena memory = bwi_setup_arena(setup);
    uint32_t mark = bwi_setup_mark(setup);
    bw_outfit *outfit = bwi_outfit_start(&memory, error);
    status = outfit ? fill_outfit(outfit, model, setup, bwi_run_stages, NULL, error)
                    : BW_ERROR_OUT_OF_MEMORY;
    if (status == BW_OK) {
        status = bwi_outfit_check(outfit, error);
    }
    bw_outfit_release(outfit);
    if (status == BW_OK) {
        bwi_setup_order(setup, bw_setup_root(setup), setup_keys);
        bwi_order_garments(setup);
    } else {
        bwi_setup_roll_back(setup, mark);
    }
    return status;
}

bw_status bwi_cook_study(const bw_model *model, const bw_setup *setup, bwi_study *study, void *user,
                         bw_error *error) {
    if (!model) {
        return check_arguments(model, setup, error);
    }
    bwi_arena memory = bwi_arena_sibling(&model->arena);
    bw_outfit *outfit = bwi_outfit_start(&memory, error);
    bw_setup *copy =
        setup ? bwi_setup_borrow(setup, &memory) : bw_setup_create(&memory.allocator, error);
    bw_status status = outfit && copy ? fill_outfit(outfit, model, copy, study, user, error)
                                      : bwi_fail_memory(error);
    bw_setup_destroy(copy);
    bw_outfit_release(outfit);
    return status;
}

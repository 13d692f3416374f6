// Cooking and completing: the top of the setup, and the order of the stages.
#include "author/flesh.h"
#include "author/stages.h"
#include "author/surface.h"
#include "author/values.h"

#include <string.h>

enum { SETUP_VERSION = 1 };

// In the order that a completed setup has them.
static const char *const setup_keys[] = {"version",  "automatic", "unit", "up",
                                         "garments", "colliders", NULL};
static const char *const garment_keys[] = {"name",   "meshes",   "proxy", "parameters", "fixed",
                                           "riding", "left_out", "maps",  NULL};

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
    bw_vec3 up = {0, 1, 0};
    if (cook_is_open(cook, root, "up")) {
        bwi_write_vec3(cook, root, "up", up);
    }
    bw_value value = value_of(cook, root, "up");
    if (!bwi_read_vec3(cook, value, &up)) {
        return false;
    }
    cook->outfit->up = vec3_unit(up);
    return vec3_length(up) > 1e-9f ||
           bwi_refuse(cook, value, BW_ERROR_DEGENERATE, "the direction has no length");
}

static bool read_header(bwi_cook *cook) {
    bw_value root = bw_setup_root(cook->setup);
    cook->automatic = true;
    return read_version(cook, root) && bwi_expect_keys(cook, root, setup_keys) &&
           bwi_read_boolean(cook, value_of(cook, root, "automatic"), &cook->automatic) &&
           read_up(cook, root);
}

static bool read_surface(bwi_cook *cook, bw_value selectors, bwi_surface *surface) {
    uint32_t *meshes = NULL;
    uint32_t count = 0;
    return bwi_select_meshes(cook, selectors, &meshes, &count) &&
           bwi_surface_gather(cook, selectors, meshes, count, surface);
}

static bool read_name(bwi_cook *cook, bwi_garment *garment) {
    bw_value meshes = value_of(cook, garment->value, "meshes");
    const char *name = bw_setup_text(cook->setup, meshes);
    name = name ? name : bw_setup_text(cook->setup, value_at(cook, meshes, 0));
    name = name ? name : bw_model_mesh(cook->model, garment->drawn.meshes[0])->name;
    if (!value_of(cook, garment->value, "name").id) {
        bw_setup_set_text(cook->setup, garment->value, "name", name);
    }
    if (!bwi_read_text(cook, value_of(cook, garment->value, "name"), &name)) {
        return false;
    }
    garment->pattern->info.size = sizeof garment->pattern->info;
    garment->pattern->info.name = bwi_arena_copy_text(&cook->outfit->arena, name);
    return cook_has_memory(cook);
}

static bool check_unlike(bwi_cook *cook, const bwi_garment *garment, const bwi_garment *earlier) {
    const char *name = earlier->pattern->info.name;
    for (uint32_t part = 0; part < garment->drawn.mesh_count; part++) {
        if (bwi_surface_find(&earlier->drawn, garment->drawn.meshes[part]) != BW_NONE) {
            return bwi_refuse(cook, garment->value, BW_ERROR_CONFLICT,
                              "mesh \"%.100s\" is already in the garment \"%.100s\"",
                              bw_model_mesh(cook->model, garment->drawn.meshes[part])->name, name);
        }
    }
    return strcmp(garment->pattern->info.name, name) != 0 ||
           bwi_refuse(cook, garment->value, BW_ERROR_DUPLICATE_NAME,
                      "another garment is named \"%.100s\"", name);
}

static bool read_garment(bwi_cook *cook, bwi_garment *garment) {
    bw_value proxy = value_of(cook, garment->value, "proxy");
    bool ok = bwi_expect_keys(cook, garment->value, garment_keys) &&
              bwi_require(cook, garment->value, "meshes") &&
              read_surface(cook, value_of(cook, garment->value, "meshes"), &garment->drawn) &&
              read_name(cook, garment);
    for (const bwi_garment *earlier = cook->garments; ok && earlier < garment; earlier++) {
        ok = check_unlike(cook, garment, earlier);
    }
    garment->has_proxy = proxy.id != 0;
    garment->simulated = garment->drawn;
    return ok && (!proxy.id || read_surface(cook, proxy, &garment->simulated));
}

static bool read_garments(bwi_cook *cook) {
    bw_value list = value_of(cook, bw_setup_root(cook->setup), "garments");
    uint32_t count = value_count(cook, list);
    if (!bwi_expect(cook, list, BW_VALUE_LIST)) {
        return false;
    }
    if (count == 0) {
        return bwi_refuse(cook, list, BW_ERROR_MISSING, "the setup names no garment");
    }
    if (count > BWI_MAX_CLOTHS) {
        return bwi_refuse(cook, list, BW_ERROR_LIMIT, "there are %u, and the limit is %d", count,
                          BWI_MAX_CLOTHS);
    }
    bwi_pattern *patterns = bwi_new(&cook->outfit->arena, bwi_pattern, count);
    cook->garments = bwi_new(&cook->scratch, bwi_garment, count);
    cook->outfit->patterns = patterns;
    cook->outfit->cloth_count = cook->garment_count = count;
    bool ok = cook_has_memory(cook);
    for (uint32_t i = 0; ok && i < count; i++) {
        cook->garments[i] = (bwi_garment){value_at(cook, list, i), .pattern = &patterns[i]};
        ok = read_garment(cook, &cook->garments[i]);
    }
    return ok;
}

// Choosing looks at the body, and what the setup itself leaves out is part of that.
static bool assign_roles(bwi_cook *cook) {
    bool ok = true;
    bool any_open = false;
    for (uint32_t i = 0; ok && i < cook->garment_count; i++) {
        ok = bwi_sew(cook, &cook->garments[i]) && bwi_read_roles(cook, &cook->garments[i]);
        any_open |= cook_is_open(cook, cook->garments[i].value, "fixed");
    }
    bwi_body body;
    ok = ok && (!any_open || bwi_find_body(cook, &body));
    for (uint32_t i = 0; ok && i < cook->garment_count; i++) {
        bwi_garment *garment = &cook->garments[i];
        if (cook_is_open(cook, garment->value, "fixed")) {
            ok = bwi_choose_roles(cook, garment, &body) && bwi_read_roles(cook, garment);
        }
    }
    return ok;
}

static bool fit_to_body(bwi_cook *cook) {
    bwi_body body;
    const bwi_flesh *flesh = bwi_find_body(cook, &body) ? bwi_find_flesh(cook, &body) : NULL;
    return flesh && bwi_choose_colliders(cook, flesh);
}

static bool run_stages(bwi_cook *cook) {
    bool ok = bwi_skeleton_copy(&cook->outfit->skeleton, bw_model_skeleton(cook->model),
                                &cook->outfit->arena, &cook->error) == BW_OK &&
              read_header(cook) && bwi_take_stance(cook) && read_garments(cook) &&
              assign_roles(cook);
    for (uint32_t i = 0; ok && i < cook->garment_count; i++) {
        ok = bwi_make_particles(cook, &cook->garments[i]) && bwi_bind(cook, &cook->garments[i]);
    }
    ok = ok && (!cook->automatic || fit_to_body(cook)) && bwi_read_colliders(cook);
    for (uint32_t i = 0; ok && i < cook->garment_count; i++) {
        ok = bwi_choose_parameters(cook, &cook->garments[i]) &&
             bwi_read_parameters(cook, &cook->garments[i]);
    }
    return ok;
}

// Fills a started outfit, and adds the open choices to the setup.
static bw_status fill_outfit(bw_outfit *outfit, const bw_model *model, bw_setup *setup,
                             bw_error *error) {
    bwi_cook cook = {model, setup, outfit, .scratch = bwi_arena_sibling(&outfit->arena)};
    bool ok = run_stages(&cook) && cook_has_memory(&cook);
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
    bw_status status =
        outfit && copy ? fill_outfit(outfit, model, copy, error) : bwi_fail_memory(error);
    bw_setup_destroy(copy);
    if (status != BW_OK) {
        bw_outfit_release(outfit);
        return NULL;
    }
    return bwi_outfit_finish(outfit, error);
}

static void order_keys(bw_setup *setup) {
    bw_value garments = bw_setup_find(setup, bw_setup_root(setup), "garments");
    bwi_setup_order(setup, bw_setup_root(setup), setup_keys);
    for (uint32_t i = 0; i < bw_setup_count(setup, garments); i++) {
        bwi_setup_order(setup, bw_setup_at(setup, garments, i), garment_keys);
    }
}

bw_status bw_setup_complete(bw_setup *setup, const bw_model *model, bw_error *error) {
    bw_status status = check_arguments(model, setup, error);
    if (status != BW_OK) {
        return status;
    }
    bwi_arena memory = bwi_setup_arena(setup);
    uint32_t mark = bwi_setup_mark(setup);
    bw_outfit *outfit = bwi_outfit_start(&memory, error);
    status = outfit ? fill_outfit(outfit, model, setup, error) : BW_ERROR_OUT_OF_MEMORY;
    if (status == BW_OK) {
        status = bwi_outfit_check(outfit, error);
    }
    bw_outfit_release(outfit);
    if (status == BW_OK) {
        order_keys(setup);
    } else {
        bwi_setup_roll_back(setup, mark);
    }
    return status;
}

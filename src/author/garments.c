// The list of garments: each one's kind, keys, name and meshes.
#include "author/stages.h"

#include "author/presets.h"
#include "author/proxy.h"
#include "author/values.h"

#include <string.h>

#define FIRST_KEYS "name", "kind", "preset"
#define MESH_KEYS "meshes", "refine", "proxy", "suit_proxy", "merge_distance", "binding"
#define BONE_KEYS "roots", "exclude", "joints", "tip", "branch", "links"
#define MIDDLE_KEYS                                                                                \
    "anchor", "gravity_direction", "colliders", "planes", "over", "outside", "parameters"
#define ROLE_KEYS "fixed", "riding", "left_out"

// In the order that a completed setup has them.
static const char *const every_key[] = {FIRST_KEYS,  MESH_KEYS, BONE_KEYS, "subtree",
                                        MIDDLE_KEYS, ROLE_KEYS, "region",  "falloff",
                                        "influence", "maps",    "fitted",  NULL};

static const char *const keys_of_kind[][28] = {
    [BW_KIND_MESH_CLOTH] = {FIRST_KEYS, MESH_KEYS, MIDDLE_KEYS, ROLE_KEYS, "influence", "maps",
                            "fitted"},
    [BW_KIND_MESH_SPRING] = {FIRST_KEYS, MESH_KEYS, MIDDLE_KEYS, "region", "falloff", "influence",
                             "maps", "fitted"},
    [BW_KIND_BONE_CLOTH] = {FIRST_KEYS, BONE_KEYS, MIDDLE_KEYS, "maps"},
    [BW_KIND_BONE_SPRING] = {FIRST_KEYS, BONE_KEYS, "subtree", MIDDLE_KEYS, "maps"},
};

static const char *const kind_names[] = {[BW_KIND_MESH_CLOTH] = "mesh_cloth",
                                         [BW_KIND_MESH_SPRING] = "mesh_spring",
                                         [BW_KIND_BONE_CLOTH] = "bone_cloth",
                                         [BW_KIND_BONE_SPRING] = "bone_spring",
                                         NULL};

static bw_value joints_of(const bwi_cook *cook, const bwi_garment *garment) {
    bw_value roots = value_of(cook, garment->value, "roots");
    return roots.id ? roots : value_of(cook, garment->value, "joints");
}

static bw_cloth_kind implied_kind(const bwi_cook *cook, const bwi_garment *garment) {
    bool springs = (garment->preset && garment->preset->is_spring) ||
                   value_of(cook, garment->value, "region").id;
    if (value_of(cook, garment->value, "meshes").id || !joints_of(cook, garment).id) {
        return springs ? BW_KIND_MESH_SPRING : BW_KIND_MESH_CLOTH;
    }
    return springs ? BW_KIND_BONE_SPRING : BW_KIND_BONE_CLOTH;
}

static bool check_keys(bwi_cook *cook, const bwi_garment *garment, uint32_t kind) {
    for (uint32_t i = 0; i < value_count(cook, garment->value); i++) {
        bw_value child = value_at(cook, garment->value, i);
        const char *const *key = keys_of_kind[kind];
        while (*key && strcmp(*key, bw_setup_key(cook->setup, child)) != 0) {
            key++;
        }
        if (!*key) {
            return bwi_refuse(cook, child, BW_ERROR_CONFLICT, "a %s has no such key",
                              kind_names[kind]);
        }
    }
    return true;
}

static bool read_kind(bwi_cook *cook, bwi_garment *garment) {
    uint32_t kind = implied_kind(cook, garment);
    if (!bwi_read_choice(cook, value_of(cook, garment->value, "kind"), kind_names, &kind)) {
        return false;
    }
    garment->pattern->info.kind = (bw_cloth_kind)kind;
    if (cook_is_open(cook, garment->value, "kind")) {
        bw_setup_set_text(cook->setup, garment->value, "kind", kind_names[kind]);
    }
    return check_keys(cook, garment, kind);
}

bool bwi_read_surface(bwi_cook *cook, bw_value selectors, bwi_surface *surface) {
    uint32_t *meshes = NULL;
    uint32_t count = 0;
    return bwi_select_meshes(cook, selectors, &meshes, &count) &&
           bwi_surface_gather(cook, selectors, meshes, count, surface);
}

static bool read_surfaces(bwi_cook *cook, bwi_garment *garment) {
    bool ok = bwi_require(cook, garment->value, "meshes") &&
              bwi_read_surface(cook, value_of(cook, garment->value, "meshes"), &garment->drawn);
    return ok && bwi_read_proxy(cook, garment);
}

static const char *default_name(const bwi_cook *cook, const bwi_garment *garment) {
    if (pattern_has_joints(garment->pattern)) {
        bw_value first = item_at(cook, item_at(cook, joints_of(cook, garment), 0), 0);
        const char *name = bw_setup_text(cook->setup, first);
        return name ? name : "";
    }
    bw_value first = item_at(cook, value_of(cook, garment->value, "meshes"), 0);
    const char *name = bw_setup_text(cook->setup, first);
    return name ? name : bw_model_mesh(cook->model, garment->drawn.meshes[0])->name;
}

static bool read_name(bwi_cook *cook, bwi_garment *garment) {
    const char *name = default_name(cook, garment);
    if (!value_of(cook, garment->value, "name").id) {
        bw_setup_set_text(cook->setup, garment->value, "name", name);
    }
    if (!bwi_read_text(cook, value_of(cook, garment->value, "name"), &name)) {
        return false;
    }
    for (const bwi_garment *earlier = cook->garments; earlier < garment; earlier++) {
        if (strcmp(earlier->pattern->info.name, name) == 0) {
            return bwi_refuse(cook, garment->value, BW_ERROR_DUPLICATE_NAME,
                              "another garment is named \"%.100s\"", name);
        }
    }
    garment->pattern->info.size = sizeof garment->pattern->info;
    garment->pattern->info.name = bwi_arena_copy_text(&cook->outfit->arena, name);
    return cook_has_memory(cook);
}

// Two garments that both took the whole of a mesh would be a slip, so one has to say its share.
static bool says_its_share(const bwi_cook *cook, const bwi_garment *garment) {
    return value_of(cook, garment->value, "influence").id || is_spring(garment) ||
           value_of(cook, garment->value, "left_out").id;
}

static bool check_sharing(bwi_cook *cook, const bwi_garment *garment) {
    for (uint32_t part = 0; !says_its_share(cook, garment) && part < garment->drawn.mesh_count;
         part++) {
        const bwi_garment *first = bwi_drawer_of(cook, garment->drawn.meshes[part]);
        if (first != garment && !says_its_share(cook, first)) {
            return bwi_refuse(cook, garment->value, BW_ERROR_CONFLICT,
                              "mesh \"%.100s\" is already in the garment \"%.100s\"; to share it, "
                              "give \"influence\" or \"left_out\"",
                              bw_model_mesh(cook->model, garment->drawn.meshes[part])->name,
                              first->pattern->info.name);
        }
    }
    return true;
}

static bool read_garment(bwi_cook *cook, bwi_garment *garment) {
    if (!bwi_expect_keys(cook, garment->value, every_key) || !bwi_read_preset(cook, garment) ||
        !read_kind(cook, garment)) {
        return false;
    }
    if (pattern_has_joints(garment->pattern)) {
        return (joints_of(cook, garment).id || bwi_require(cook, garment->value, "roots")) &&
               read_name(cook, garment);
    }
    return read_surfaces(cook, garment) && check_sharing(cook, garment) && read_name(cook, garment);
}

bool bwi_read_garments(bwi_cook *cook) {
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
    cook->garment_of_joint =
        bwi_new(&cook->scratch, const bwi_garment *, cook->outfit->skeleton.view.joint_count);
    cook->outfit->patterns = patterns;
    cook->outfit->cloth_count = cook->garment_count = count;
    bool ok = cook_has_memory(cook);
    for (uint32_t i = 0; ok && i < count; i++) {
        cook->garments[i] = (bwi_garment){value_at(cook, list, i), .pattern = &patterns[i]};
        ok = read_garment(cook, &cook->garments[i]);
    }
    return ok;
}

const bwi_garment *bwi_drawer_of(const bwi_cook *cook, uint32_t mesh) {
    const bwi_garment *garment = cook->garments;
    while (bwi_surface_find(&garment->drawn, mesh) == BW_NONE) {
        garment++;
    }
    return garment;
}

void bwi_order_garments(bw_setup *setup) {
    bw_value garments = bw_setup_find(setup, bw_setup_root(setup), "garments");
    for (uint32_t i = 0; i < bw_setup_count(setup, garments); i++) {
        bwi_setup_order(setup, bw_setup_at(setup, garments, i), every_key);
    }
}

// Which proxy each garment has: the one that the setup gives, or one that keeps the outfit within
// its limit of joints.
#include "author/proxy.h"

#include "author/stages.h"
#include "author/values.h"
#include "mesh/triangle.h"

#include <billow/proxy.h>

bw_value bwi_proxy_object(const bwi_cook *cook, const bwi_garment *garment) {
    bw_value proxy = value_of(cook, garment->value, "proxy");
    bool is_selector = value_of(cook, proxy, "node").id != 0;
    return bw_setup_type(cook->setup, proxy) == BW_VALUE_OBJECT && !is_selector ? proxy
                                                                                : (bw_value){0};
}

static bool check_object(bwi_cook *cook, const bwi_garment *garment, bw_value object) {
    static const char *const keys[] = {"vertices", "meshes", "positions", "triangles",
                                       "fixed",    "file",   NULL};
    if (!bwi_expect_keys(cook, object, keys)) {
        return false;
    }
    if (value_of(cook, object, "file").id) {
        return bwi_refuse(cook, value_of(cook, object, "file"), BW_ERROR_UNSUPPORTED,
                          "the library reads no files; give \"positions\" and \"triangles\"");
    }
    int sources = 0;
    for (int i = 0; i < 3; i++) {
        sources += value_of(cook, object, keys[i]).id != 0;
    }
    if (sources != 1) {
        return bwi_refuse(cook, object, sources ? BW_ERROR_CONFLICT : BW_ERROR_MISSING,
                          "a proxy has one of \"vertices\", \"meshes\" and \"positions\"");
    }
    bw_value fixed = value_of(cook, object, "fixed");
    if (fixed.id && (is_spring(garment) || !value_of(cook, object, "meshes").id)) {
        return bwi_refuse(cook, fixed, BW_ERROR_CONFLICT,
                          "only the \"meshes\" of a cloth's proxy have rules of their own");
    }
    return !value_of(cook, object, "triangles").id || bwi_require(cook, object, "positions");
}

bool bwi_read_proxy(bwi_cook *cook, bwi_garment *garment) {
    bw_value value = value_of(cook, garment->value, "proxy");
    bw_value object = bwi_proxy_object(cook, garment);
    if (bw_setup_type(cook->setup, value) == BW_VALUE_BOOLEAN &&
        !bw_setup_boolean(cook->setup, value)) {
        return true;
    }
    if (object.id && !check_object(cook, garment, object)) {
        return false;
    }
    bw_value selectors = object.id ? value_of(cook, object, "meshes") : value;
    return !selectors.id || bwi_read_surface(cook, selectors, &garment->own_proxy);
}

// What a garment asks of the limit.
typedef struct demand {
    bwi_garment *garment;
    uint32_t joints;
    bool is_refined; // Its triangles are whatever halving left, so it gets a proxy in any case.
    float area;
} demand;

static uint32_t count_moving(const bwi_garment *garment) {
    uint32_t count = 0;
    for (uint32_t point = 0; point < garment->topology.vertex_count; point++) {
        count += garment->roles[point] == BWI_MOVING && garment->pieces.of_vertex[point] != BW_NONE;
    }
    return count;
}

static float moving_area(const bwi_garment *garment) {
    double area = 0;
    for (size_t i = 0; i < garment->topology.triangle_count; i++) {
        const uint32_t *corners = garment->topology.triangles + 3 * i;
        area +=
            garment->roles[corners[0]] == BWI_MOVING ? triangle_area(garment->points, corners) : 0;
    }
    return max_float((float)area, 1e-12f);
}

// Every joint of every skin, since engines make one skeleton of them, and one for each rigid mesh
// that is cloth.
static uint32_t count_body_joints(bwi_cook *cook) {
    bool *counted = bwi_new(&cook->scratch, bool, cook->outfit->skeleton.view.joint_count);
    uint32_t count = 0;
    for (uint32_t index = 0; counted && index < bw_model_mesh_count(cook->model); index++) {
        const bw_mesh *mesh = bw_model_mesh(cook->model, index);
        bool counts = mesh->skin_joint_count > 0;
        for (uint32_t i = 0; i < cook->garment_count; i++) {
            counts |= bwi_surface_find(&cook->garments[i].drawn, index) != BW_NONE;
        }
        for (uint32_t slot = 0; counts && slot < mesh_slot_count(mesh); slot++) {
            count += !counted[mesh_slot_joint(mesh, slot)];
            counted[mesh_slot_joint(mesh, slot)] = true;
        }
    }
    return count;
}

static bool give_proxy(bwi_cook *cook, bwi_garment *garment, uint32_t vertices) {
    bwi_error_set(bwi_outfit_add_warning(cook->outfit), BW_OK,
                  "Made a proxy of %u vertices for %.100s, in place of %u that move.", vertices,
                  garment->pattern->info.name, count_moving(garment));
    bw_value object = bw_setup_set_object(cook->setup, garment->value, "proxy");
    return bw_setup_set_number(cook->setup, object, "vertices", vertices).id &&
           bwi_make_proxy(cook, garment);
}

// Each has the least that a proxy can have, and a part of the rest by its area.
static uint32_t share_of(const demand *demands, uint32_t count, uint32_t index, int64_t room) {
    double area = 0;
    for (uint32_t i = 0; i < count; i++) {
        area += demands[i].area;
    }
    int64_t spare = room - (int64_t)count * BW_MIN_PROXY_VERTICES;
    double share = BW_MIN_PROXY_VERTICES + (double)spare * (demands[index].area / area);
    return share < 0 ? 0 : (uint32_t)fmin(share, BW_MAX_PROXY_VERTICES);
}

// A garment that is within its share keeps what it has, and leaves the rest to the others.
static bool settle_modest(bwi_cook *cook, demand *demands, uint32_t *count, int64_t *room) {
    for (uint32_t i = 0; i < *count;) {
        demand next = demands[i];
        if (next.joints > share_of(demands, *count, i, *room)) {
            i++;
            continue;
        }
        if (next.is_refined && !give_proxy(cook, next.garment, next.joints)) {
            return false;
        }
        *room -= next.joints;
        demands[i] = demands[--*count];
        i = 0;
    }
    return true;
}

static bool share_out(bwi_cook *cook, demand *demands, uint32_t count, int64_t room) {
    bw_value limit = value_of(cook, bw_setup_root(cook->setup), "max_joints");
    bool ok = settle_modest(cook, demands, &count, &room);
    if (ok && count > 0 && room < (int64_t)count * BW_MIN_PROXY_VERTICES) {
        return bwi_refuse(cook, limit, BW_ERROR_LIMIT,
                          "the body and the other garments leave %u joints, and the proxies need "
                          "at least %u",
                          (uint32_t)(room > 0 ? room : 0), count * BW_MIN_PROXY_VERTICES);
    }
    for (uint32_t i = 0; ok && i < count; i++) {
        ok = give_proxy(cook, demands[i].garment, share_of(demands, count, i, room));
    }
    return ok;
}

static bool read_demand(bwi_cook *cook, bwi_garment *garment, demand *asked) {
    bw_value refine = value_of(cook, garment->value, "refine");
    *asked = (demand){garment, count_moving(garment), refine.id != 0, moving_area(garment)};
    if (!refine.id) {
        return true;
    }
    if (!bwi_read_refinement(cook, refine, &asked->joints)) {
        return false;
    }
    return garment->drawn.vertex_count >= asked->joints ||
           bwi_refuse(cook, refine, BW_ERROR_CONFLICT,
                      "the garment has only %u vertices; call bw_model_refine before cooking",
                      garment->drawn.vertex_count);
}

bool bwi_make_proxies(bwi_cook *cook) {
    uint32_t limit = UINT32_MAX;
    demand *demands = bwi_new(&cook->scratch, demand, cook->garment_count);
    bw_value value = value_of(cook, bw_setup_root(cook->setup), "max_joints");
    bool ok = demands && bwi_read_whole(cook, value, BW_MAX_JOINTS, &limit);
    int64_t room = (int64_t)limit - count_body_joints(cook);
    uint32_t count = 0;
    for (uint32_t i = 0; ok && i < cook->garment_count; i++) {
        bwi_garment *garment = &cook->garments[i];
        if (pattern_has_joints(garment->pattern)) {
            continue;
        }
        // What a merge leaves is not known yet, and is the artist's way to save joints.
        bw_value merge = value_of(cook, garment->value, "merge_distance");
        bool is_merged = bw_setup_number(cook->setup, merge) > 0;
        ok = read_demand(cook, garment, &demands[count]) && bwi_make_proxy(cook, garment);
        if (cook_is_open(cook, garment->value, "proxy") && !is_merged) {
            count += value.id || demands[count].is_refined;
        } else if (ok && !is_merged) {
            room -= count_moving(garment);
        }
    }
    return ok && share_out(cook, demands, count, room);
}

bool bwi_read_refinement(bwi_cook *cook, bw_value value, uint32_t *vertices) {
    return bwi_read_whole(cook, value, BW_MAX_PROXY_VERTICES, vertices) &&
           (*vertices >= BW_MIN_PROXY_VERTICES ||
            bwi_refuse(cook, value, BW_ERROR_OUT_OF_RANGE, "it is %u, and the least is %d",
                       *vertices, BW_MIN_PROXY_VERTICES));
}

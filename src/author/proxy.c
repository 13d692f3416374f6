// Makes or reads a garment's proxy, and carries the garment's roles over to it.
#include "author/proxy.h"

#include "author/stages.h"
#include "author/values.h"
#include "mesh/closest.h"
#include "mesh/triangle.h"

#include <billow/proxy.h>

#include <string.h>

// The triangles with a corner that moves. So a proxy that is made from them spends nothing on a
// bodice, and its border is the fixed edge.
static bool find_loose(bwi_cook *cook, bwi_proxy *proxy) {
    const bwi_garment *detail = &proxy->detail;
    const bwi_topology *all = &detail->topology;
    uint32_t *triangles = bwi_new(&cook->scratch, uint32_t, 3 * (size_t)all->triangle_count);
    uint32_t count = 0;
    for (size_t i = 0; triangles && i < all->triangle_count; i++) {
        const uint32_t *corners = all->triangles + 3 * i;
        if (detail->roles[corners[0]] == BWI_MOVING || detail->roles[corners[1]] == BWI_MOVING ||
            detail->roles[corners[2]] == BWI_MOVING) {
            memcpy(triangles + 3 * (size_t)count++, corners, 3 * sizeof *corners);
        }
    }
    if (triangles && count == 0) {
        return bwi_refuse(cook, detail->value, BW_ERROR_MISSING,
                          "no vertex moves, so there is nothing for a proxy to simulate");
    }
    return triangles &&
           bwi_topology_build(&proxy->loose, triangles, count, all->vertex_count, &cook->scratch);
}

static bwi_origin origin_on(const uint32_t *triangles, uint32_t triangle, const float *weights) {
    const uint32_t *corners = triangles + 3 * (size_t)triangle;
    return (bwi_origin){{corners[0], corners[1], corners[2]}, {weights[0], weights[1], weights[2]}};
}

static bool adopt_remeshed(bwi_cook *cook, bwi_garment *garment, const bw_proxy_info *made) {
    bwi_arena *scratch = &cook->scratch;
    bwi_proxy *proxy = garment->proxy;
    bwi_surface sheet = {.vertex_count = made->vertex_count,
                         .triangle_count = made->triangle_count,
                         .tolerance = garment->drawn.tolerance};
    sheet.positions = bwi_arena_copy(scratch, made->positions, made->vertex_count, sizeof(bw_vec3));
    sheet.triangles =
        bwi_arena_copy(scratch, made->triangles, made->triangle_count, 3 * sizeof(uint32_t));
    proxy->origins = bwi_new(scratch, bwi_origin, made->vertex_count);
    if (!cook_has_memory(cook) || !bwi_sew_sheet(cook, garment, &sheet)) {
        return false;
    }
    for (uint32_t point = 0; point < garment->topology.vertex_count; point++) {
        size_t vertex = garment->vertex_of_point[point];
        proxy->origins[point] = origin_on(proxy->loose.triangles, made->source_triangles[vertex],
                                          made->source_weights + 3 * vertex);
    }
    return true;
}

static bool remesh(bwi_cook *cook, bwi_garment *garment, bw_value budget) {
    const bwi_proxy *proxy = garment->proxy;
    bw_proxy_def def = bw_proxy_def_default();
    def.vertex_count = proxy->loose.vertex_count;
    def.triangle_count = proxy->loose.triangle_count;
    def.triangles = proxy->loose.triangles;
    def.positions = (bw_input){&proxy->detail.points->x, sizeof(bw_vec3)};
    if (!bwi_read_whole(cook, budget, UINT32_MAX, &def.budget)) {
        return false;
    }
    bw_proxy *made = bw_proxy_create(&def, &cook->scratch.allocator, &cook->error);
    if (!made) {
        bwi_blame(cook, budget);
        return false;
    }
    bool ok = adopt_remeshed(cook, garment, bw_proxy_describe(made));
    bw_proxy_destroy(made);
    return ok;
}

static bool check_triples(bwi_cook *cook, bw_value list) {
    uint32_t count = value_count(cook, list);
    return bwi_expect(cook, list, BW_VALUE_LIST) &&
           ((count > 0 && count % 3 == 0) ||
            bwi_refuse(cook, list, BW_ERROR_COUNT_MISMATCH,
                       "it needs numbers in threes, and has %u", count));
}

static bool read_listed(bwi_cook *cook, const bwi_garment *garment, bwi_surface *sheet) {
    bw_value object = bwi_proxy_object(cook, garment);
    bw_value positions = value_of(cook, object, "positions");
    bw_value triangles = value_of(cook, object, "triangles");
    if (!bwi_require(cook, object, "triangles") || !check_triples(cook, positions) ||
        !check_triples(cook, triangles)) {
        return false;
    }
    *sheet = (bwi_surface){.vertex_count = value_count(cook, positions) / 3,
                           .triangle_count = value_count(cook, triangles) / 3,
                           .tolerance = garment->drawn.tolerance};
    float *numbers = bwi_new(&cook->scratch, float, value_count(cook, positions));
    sheet->positions = bwi_new(&cook->scratch, bw_vec3, sheet->vertex_count);
    sheet->triangles = bwi_new(&cook->scratch, uint32_t, value_count(cook, triangles));
    bool ok = cook_has_memory(cook) &&
              bwi_read_reals(cook, positions, value_count(cook, positions), numbers);
    for (size_t i = 0; ok && i < sheet->vertex_count; i++) {
        sheet->positions[i] = vec3_scale(vec3_load(numbers + 3 * i), cook->outfit->unit);
    }
    for (uint32_t i = 0; ok && i < value_count(cook, triangles); i++) {
        ok = bwi_read_whole(cook, value_at(cook, triangles, i), sheet->vertex_count - 1,
                            &sheet->triangles[i]);
    }
    return ok;
}

// An artist's proxy may cover what is fixed too, so all but the riders are candidates.
static bool find_origins(bwi_cook *cook, bwi_garment *garment) {
    bwi_proxy *proxy = garment->proxy;
    const bwi_garment *detail = &proxy->detail;
    uint32_t count = garment->topology.vertex_count;
    bwi_triangle_tree tree;
    proxy->origins = bwi_new(&cook->scratch, bwi_origin, count);
    if (!proxy->origins || !bwi_tree_without_riders(cook, detail, &tree)) {
        return false;
    }
    float nearest = INFINITY;
    for (uint32_t point = 0; tree.triangle_count > 0 && point < count; point++) {
        bwi_closest closest = bwi_closest_point(&tree, garment->points[point]);
        proxy->origins[point] = origin_on(tree.triangles, closest.triangle, closest.weights);
        nearest = min_float(nearest, closest.distance);
    }
    float size = bounds_diagonal(bounds_of(detail->points, detail->topology.vertex_count));
    return nearest <= size ||
           bwi_refuse(cook, value_of(cook, garment->value, "proxy"), BW_ERROR_CONFLICT,
                      "it lies %.3g m from its garment; give it the model's unit and bind pose",
                      nearest);
}

static bool has_skin(const bwi_cook *cook, const bwi_surface *surface) {
    for (uint32_t part = 0; part < surface->mesh_count; part++) {
        if (bw_model_mesh(cook->model, surface->meshes[part])->skin_joint_count == 0) {
            return false;
        }
    }
    return surface->mesh_count > 0;
}

static bool make_sheet(bwi_cook *cook, bwi_garment *garment) {
    bw_value budget = value_of(cook, bwi_proxy_object(cook, garment), "vertices");
    if (budget.id) {
        return remesh(cook, garment, budget);
    }
    bwi_surface sheet = garment->own_proxy;
    if ((!sheet.mesh_count && !read_listed(cook, garment, &sheet)) ||
        !bwi_sew_sheet(cook, garment, &sheet)) {
        return false;
    }
    garment->proxy->own_skin = has_skin(cook, &sheet) ? garment->vertex_of_point : NULL;
    return find_origins(cook, garment);
}

// The proxy's own "fixed" is read as a garment's would be, whose meshes were the proxy's.
static bool read_own_roles(bwi_cook *cook, bwi_garment *garment) {
    bwi_garment own = *garment;
    own.value = bwi_proxy_object(cook, garment);
    own.drawn = garment->own_proxy;
    own.proxy = NULL;
    garment->seams = own.seams = bwi_new(&cook->scratch, bool, garment->topology.vertex_count);
    if (!value_of(cook, own.value, "fixed").id) {
        garment->roles = bwi_new(&cook->scratch, bwi_role, garment->topology.vertex_count);
        return cook_has_memory(cook);
    }
    bool ok = own.seams && bwi_read_roles(cook, &own);
    garment->roles = own.roles;
    return ok;
}

static bwi_role role_at(const bwi_garment *detail, const bwi_origin *origin) {
    float held = 0;
    float left_out = 0;
    for (int i = 0; i < 3; i++) {
        held += point_is_held(detail, origin->points[i]) ? origin->weights[i] : 0;
        left_out += detail->roles[origin->points[i]] == BWI_LEFT_OUT ? origin->weights[i] : 0;
    }
    if (left_out > 0.9f) {
        return BWI_LEFT_OUT;
    }
    return held > 0.9f ? BWI_FIXED : BWI_MOVING;
}

// A point is held if its origin is. A fixed line may pass between the origins, so each drawn point
// on the fixed edge also holds the point that it stands nearest to.
static bool carry_roles(bwi_cook *cook, bwi_garment *garment) {
    const bwi_proxy *proxy = garment->proxy;
    const bwi_garment *detail = &proxy->detail;
    uint32_t *vertex_of_point = bwi_new(&cook->scratch, uint32_t, garment->topology.vertex_count);
    uint32_t *point_of_vertex = bwi_new(&cook->scratch, uint32_t, garment->drawn.vertex_count);
    if (!cook_has_memory(cook)) {
        return false;
    }
    for (uint32_t point = 0; point < garment->topology.vertex_count; point++) {
        const bwi_origin *origin = &proxy->origins[point];
        garment->roles[point] = max_u32(garment->roles[point], role_at(detail, origin));
        vertex_of_point[point] =
            detail->vertex_of_point[heaviest_of_three(origin->points, origin->weights)];
    }
    for (uint32_t vertex = 0; vertex < garment->drawn.vertex_count; vertex++) {
        uint32_t drawn = detail->point_of_vertex[vertex];
        const bwi_footing *footing = &proxy->footings[drawn];
        uint32_t point = heaviest_of_three(
            garment->topology.triangles + 3 * (size_t)footing->triangle, footing->weights);
        bool is_edge = proxy->loose.first_corner[drawn] < proxy->loose.first_corner[drawn + 1];
        if (footing->holds && is_edge && garment->roles[point] == BWI_MOVING) {
            garment->roles[point] = BWI_FIXED;
        }
        point_of_vertex[vertex] = point;
    }
    garment->vertex_of_point = vertex_of_point;
    garment->point_of_vertex = point_of_vertex;
    return true;
}

bool bwi_make_proxy(bwi_cook *cook, bwi_garment *garment) {
    if (!bwi_proxy_object(cook, garment).id && !garment->own_proxy.mesh_count) {
        return true;
    }
    bwi_proxy *proxy = bwi_new(&cook->scratch, bwi_proxy, 1);
    if (!proxy) {
        return false;
    }
    proxy->detail = *garment;
    garment->proxy = proxy;
    garment->detail = &proxy->detail;
    return find_loose(cook, proxy) && make_sheet(cook, garment) && read_own_roles(cook, garment) &&
           bwi_find_footings(cook, garment) && carry_roles(cook, garment);
}

float bwi_paint_at(const bwi_garment *garment, uint32_t point, const float *values) {
    if (!garment->proxy) {
        return values[garment->vertex_of_point[point]];
    }
    const bwi_origin *origin = &garment->proxy->origins[point];
    float sum = 0;
    float highest = 0;
    for (int i = 0; i < 3; i++) {
        float value = values[garment->detail->vertex_of_point[origin->points[i]]];
        sum += origin->weights[i] * value;
        highest = max_float(highest, value);
    }
    return clamp_float(sum, 0, highest);
}

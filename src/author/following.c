// Which particles each drawn vertex follows, and how much.
#include "author/stages.h"

#include "author/proxy.h"
#include "author/values.h"
#include "mesh/closest.h"

#include <string.h>

static bool has_no_rider(const bwi_garment *garment, const uint32_t *corners) {
    return garment->roles[corners[0]] != BWI_RIDING && garment->roles[corners[1]] != BWI_RIDING &&
           garment->roles[corners[2]] != BWI_RIDING;
}

bool bwi_tree_without_riders(bwi_cook *cook, const bwi_garment *garment, bwi_triangle_tree *tree) {
    const bwi_topology *topology = &garment->topology;
    uint32_t *triangles = bwi_new(&cook->scratch, uint32_t, 3 * (size_t)topology->triangle_count);
    uint32_t count = 0;
    for (uint32_t i = 0; triangles && i < topology->triangle_count; i++) {
        const uint32_t *corners = topology->triangles + 3 * (size_t)i;
        if (has_no_rider(garment, corners)) {
            memcpy(triangles + 3 * (size_t)count++, corners, 3 * sizeof *corners);
        }
    }
    return triangles &&
           bwi_triangle_tree_build(tree, garment->points, triangles, count, &cook->scratch);
}

// Empty where that point of the triangle does not move.
static bwi_blend follow_triangle(const bwi_garment *garment, const uint32_t *corners,
                                 const float weights[3]) {
    bwi_blend blend = {0};
    float moving = 0;
    for (int i = 0; i < 3; i++) {
        moving += garment->roles[corners[i]] == BWI_MOVING ? weights[i] : 0;
    }
    for (int i = 0; moving > 1e-5f && i < 3; i++) {
        bwi_blend_add(&blend, garment->particle_of_point[corners[i]], weights[i]);
    }
    return blend;
}

// Looks no further than two edges from the point that this one was merged into, since a nearer
// triangle may be of another fold or another leg.
static bwi_blend follow_survivor(const bwi_garment *garment, uint32_t point) {
    const bwi_topology *topology = &garment->topology;
    const uint32_t *first = topology->first_neighbour + garment->merged_into[point];
    bwi_closest best = {BW_NONE, .distance = INFINITY};
    for (uint32_t n = first[0]; n < first[1]; n++) {
        const uint32_t *corner = topology->first_corner + topology->neighbours[n];
        for (uint32_t i = corner[0]; i < corner[1]; i++) {
            uint32_t triangle = topology->corners[i] / 3;
            bwi_closest closest = bwi_closest_on_triangle(garment->points, topology->triangles,
                                                          triangle, garment->points[point]);
            if (closest.distance < best.distance &&
                has_no_rider(garment, topology->triangles + 3 * (size_t)triangle)) {
                best = closest;
            }
        }
    }
    return follow_triangle(garment, topology->triangles + 3 * (size_t)best.triangle, best.weights);
}

static bwi_blend follow_vertex(const bwi_garment *garment, const bwi_triangle_tree *tree,
                               uint32_t vertex) {
    uint32_t point = garment->point_of_vertex[vertex];
    bwi_role role = garment->roles[point];
    if (role == BWI_MOVING) {
        return (bwi_blend){1, {garment->particle_of_point[point]}, {1}};
    }
    if (role != BWI_RIDING || garment->drawn_seams[vertex]) {
        return (bwi_blend){0};
    }
    if (garment->merged_into && garment->merged_into[point] != point) {
        return follow_survivor(garment, point);
    }
    bwi_closest closest = bwi_closest_point(tree, garment->points[point]);
    return follow_triangle(garment, tree->triangles + 3 * (size_t)closest.triangle,
                           closest.weights);
}

// The weight of a point that does not move is left to the vertex's own skin.
static bwi_blend follow_proxy(const bwi_garment *garment, uint32_t vertex) {
    const bwi_footing *footing =
        &garment->proxy->footings[garment->detail->point_of_vertex[vertex]];
    bwi_blend points = bwi_footing_blend(&garment->topology, footing);
    bwi_blend blend = {0};
    for (uint32_t i = 0; i < points.count; i++) {
        float weight = footing->freedom * points.weights[i];
        if (garment->roles[points.sources[i]] == BWI_MOVING && weight > 1e-6f) {
            bwi_blend_add(&blend, garment->particle_of_point[points.sources[i]], weight);
        }
    }
    return blend;
}

// Vertices at one position take the factor of the first, so that no seam opens.
static bool weigh_by_influence(bwi_cook *cook, bwi_garment *garment) {
    const bwi_garment *drawn = as_drawn(garment);
    uint32_t count = garment->drawn.vertex_count;
    float *factors = bwi_new(&cook->scratch, float, count);
    for (uint32_t vertex = 0; factors && vertex < count; vertex++) {
        const bwi_blend *blend = &garment->follows[vertex];
        for (uint32_t i = 0; i < blend->count; i++) {
            factors[vertex] += blend->weights[i] * place_of(garment, blend->sources[i]);
        }
    }
    bool ok = factors && bwi_read_influence(cook, garment, factors);
    for (uint32_t vertex = 0; ok && vertex < count; vertex++) {
        bwi_blend *blend = &garment->follows[vertex];
        for (uint32_t i = 0; i < blend->count; i++) {
            blend->weights[i] *= factors[drawn->vertex_of_point[drawn->point_of_vertex[vertex]]];
        }
    }
    return ok;
}

bool bwi_follow(bwi_cook *cook, bwi_garment *garment) {
    garment->follows = bwi_new(&cook->scratch, bwi_blend, garment->drawn.vertex_count);
    bool has_proxy = garment->proxy != NULL;
    bwi_triangle_tree tree = {0};
    bool ok = has_proxy ? !garment->merged_into || bwi_find_footings(cook, garment)
                        : bwi_tree_without_riders(cook, garment, &tree);
    if (!ok || !garment->follows) {
        return false;
    }
    for (uint32_t vertex = 0; vertex < garment->drawn.vertex_count; vertex++) {
        garment->follows[vertex] =
            has_proxy ? follow_proxy(garment, vertex) : follow_vertex(garment, &tree, vertex);
    }
    bool has_influence = value_of(cook, garment->value, "influence").id != 0;
    return (!has_influence || weigh_by_influence(cook, garment)) && bwi_read_fitted(cook, garment);
}

// From the artist's vertices and faces to one clean sheet, and where other meshes are sewn to it.
#include "author/stages.h"

#include "author/surface.h"
#include "mesh/closest.h"
#include "mesh/triangle.h"
#include "mesh/weld.h"

#include <string.h>

static bool weld_points(bwi_cook *cook, bwi_garment *garment, uint32_t *point_count) {
    const bwi_surface *surface = &garment->simulated;
    uint32_t count = surface->vertex_count;
    const uint32_t *firsts =
        bwi_weld(surface->positions, count, surface->tolerance, &cook->scratch);
    garment->point_of_vertex = bwi_new(&cook->scratch, uint32_t, count);
    garment->vertex_of_point = bwi_new(&cook->scratch, uint32_t, count);
    garment->points = bwi_new(&cook->scratch, bw_vec3, count);
    if (!cook_has_memory(cook)) {
        return false;
    }
    *point_count = 0;
    for (uint32_t vertex = 0; vertex < count; vertex++) {
        if (firsts[vertex] == vertex) {
            garment->vertex_of_point[*point_count] = vertex;
            garment->points[*point_count] = surface->positions[vertex];
            garment->point_of_vertex[vertex] = (*point_count)++;
        }
        garment->point_of_vertex[vertex] = garment->point_of_vertex[firsts[vertex]];
    }
    return true;
}

// A triangle thinner than the weld's tolerance has no direction to speak of.
static bool has_area(const bwi_garment *garment, const uint32_t *corners) {
    float longest = 0;
    for (uint32_t i = 0; i < 3; i++) {
        bw_vec3 next = garment->points[corners[corner_next(i)]];
        longest = max_float(longest, vec3_distance(garment->points[corners[i]], next));
    }
    float area = triangle_area(garment->points, corners);
    return area > max_float(longest * garment->simulated.tolerance / 2, 4 * BWI_MIN_AREA);
}

// Returns how many were kept.
static uint32_t keep_sound_triangles(bwi_cook *cook, const bwi_garment *garment, uint32_t *kept) {
    const uint32_t *given = garment->simulated.triangles;
    uint32_t count = 0;
    for (uint32_t part = 0; part < garment->simulated.mesh_count; part++) {
        const bw_mesh *mesh = bw_model_mesh(cook->model, garment->simulated.meshes[part]);
        uint32_t first_flat = BW_NONE;
        uint32_t count_before = count;
        for (uint32_t triangle = 0; triangle < mesh->triangle_count; triangle++) {
            uint32_t *corners = kept + 3 * (size_t)count;
            for (int i = 0; i < 3; i++) {
                corners[i] = garment->point_of_vertex[*given++];
            }
            if (has_area(garment, corners)) {
                count++;
            } else {
                first_flat = min_u32(first_flat, triangle);
            }
        }
        if (first_flat != BW_NONE) {
            bwi_error_set(
                bwi_outfit_add_warning(cook->outfit), BW_ERROR_DEGENERATE,
                "mesh \"%.100s\": triangle %u has no area, and is not simulated (%u in all)",
                mesh->name, first_flat, mesh->triangle_count - (count - count_before));
        }
    }
    return count;
}

static bool join_points(bwi_cook *cook, bwi_garment *garment, uint32_t point_count) {
    bwi_arena *scratch = &cook->scratch;
    uint32_t *triangles = bwi_new(scratch, uint32_t, 3 * (size_t)garment->simulated.triangle_count);
    if (!triangles) {
        return false;
    }
    uint32_t count = keep_sound_triangles(cook, garment, triangles);
    if (count == 0) {
        return bwi_refuse(cook, garment->value, BW_ERROR_DEGENERATE,
                          "no triangle of the garment has any area");
    }
    return bwi_drop_repeated_faces(triangles, &count, point_count, scratch) &&
           bwi_orient_faces(triangles, count, point_count, scratch) &&
           bwi_topology_build(&garment->topology, triangles, count, point_count, scratch) &&
           bwi_pieces_find(&garment->pieces, &garment->topology, scratch);
}

static bool is_outside(const bwi_cook *cook, const bwi_garment *garment, uint32_t mesh) {
    for (uint32_t i = 0; i < cook->garment_count; i++) {
        const bwi_garment *other = &cook->garments[i];
        if (other->has_proxy && bwi_surface_find(&other->simulated, mesh) != BW_NONE) {
            return false;
        }
    }
    return bwi_surface_find(&garment->drawn, mesh) == BW_NONE;
}

static bool gather_outside(bwi_cook *cook, const bwi_garment *garment, bwi_surface *outside) {
    uint32_t *meshes = bwi_new(&cook->scratch, uint32_t, bw_model_mesh_count(cook->model));
    uint32_t count = 0;
    for (uint32_t mesh = 0; meshes && mesh < bw_model_mesh_count(cook->model); mesh++) {
        if (is_outside(cook, garment, mesh)) {
            meshes[count++] = mesh;
        }
    }
    return meshes && bwi_surface_gather(cook, (bw_value){0}, meshes, count, outside);
}

// A triangle that lies wholly on the garment belongs to a copy of it, and makes no seam.
static void mark_seams(const bwi_surface *outside, const uint32_t *welds, uint32_t drawn_count,
                       bool *seams) {
    for (size_t first = 0; first < 3 * (size_t)outside->triangle_count; first += 3) {
        uint32_t shared[3];
        uint32_t count = 0;
        for (size_t i = first; i < first + 3; i++) {
            shared[count] = welds[drawn_count + outside->triangles[i]];
            count += shared[count] < drawn_count;
        }
        for (uint32_t i = 0; count < 3 && i < count; i++) {
            seams[shared[i]] = true;
        }
    }
    for (uint32_t vertex = 0; vertex < drawn_count; vertex++) {
        seams[vertex] = seams[welds[vertex]];
    }
}

static bool find_drawn_seams(bwi_cook *cook, bwi_garment *garment) {
    const bwi_surface *drawn = &garment->drawn;
    bwi_surface outside;
    if (!gather_outside(cook, garment, &outside)) {
        return false;
    }
    uint32_t count = drawn->vertex_count + outside.vertex_count;
    bw_vec3 *both = bwi_new(&cook->scratch, bw_vec3, count);
    garment->drawn_seams = bwi_new(&cook->scratch, bool, drawn->vertex_count);
    if (!cook_has_memory(cook)) {
        return false;
    }
    memcpy(both, drawn->positions, drawn->vertex_count * sizeof *both);
    memcpy(both + drawn->vertex_count, outside.positions, outside.vertex_count * sizeof *both);
    uint32_t *welds = bwi_weld(both, count, drawn->tolerance, &cook->scratch);
    if (welds) {
        mark_seams(&outside, welds, drawn->vertex_count, garment->drawn_seams);
    }
    bwi_arena_release(&cook->scratch, welds);
    bwi_arena_release(&cook->scratch, both);
    bwi_arena_release(&cook->scratch, outside.positions);
    bwi_arena_release(&cook->scratch, outside.triangles);
    return cook_has_memory(cook);
}

// A proxy's seam is the corner nearest to each drawn vertex that is on one.
static bool find_proxy_seams(bwi_cook *cook, bwi_garment *garment) {
    const bwi_topology *topology = &garment->topology;
    bwi_triangle_tree tree;
    if (!bwi_triangle_tree_build(&tree, garment->points, topology->triangles,
                                 topology->triangle_count, &cook->scratch)) {
        return false;
    }
    for (uint32_t vertex = 0; vertex < garment->drawn.vertex_count; vertex++) {
        if (garment->drawn_seams[vertex]) {
            bwi_closest closest = bwi_closest_point(&tree, garment->drawn.positions[vertex]);
            garment->seams[bwi_closest_corner(&tree, &closest)] = true;
        }
    }
    return true;
}

bool bwi_sew(bwi_cook *cook, bwi_garment *garment) {
    uint32_t point_count = 0;
    if (!weld_points(cook, garment, &point_count) || !join_points(cook, garment, point_count) ||
        !find_drawn_seams(cook, garment)) {
        return false;
    }
    garment->seams = bwi_new(&cook->scratch, bool, point_count);
    if (!garment->seams) {
        return false;
    }
    if (garment->has_proxy) {
        return find_proxy_seams(cook, garment);
    }
    for (uint32_t point = 0; point < point_count; point++) {
        garment->seams[point] = garment->drawn_seams[garment->vertex_of_point[point]];
    }
    return true;
}

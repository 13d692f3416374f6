// From the artist's vertices and faces to one clean sheet, and where other meshes are sewn to it.
#include "author/stages.h"

#include "author/proxy.h"
#include "mesh/triangle.h"
#include "mesh/weld.h"

#include <string.h>

static bool weld_points(bwi_cook *cook, bwi_garment *garment, const bwi_surface *surface,
                        uint32_t *point_count) {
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
    return area > max_float(longest * garment->drawn.tolerance / 2, 4 * BWI_MIN_AREA);
}

static uint32_t keep_sound_triangles(const bwi_garment *garment, const uint32_t *given,
                                     uint32_t given_count, uint32_t *kept, uint32_t *first_flat) {
    uint32_t count = 0;
    *first_flat = BW_NONE;
    for (uint32_t triangle = 0; triangle < given_count; triangle++) {
        uint32_t *corners = kept + 3 * (size_t)count;
        for (int i = 0; i < 3; i++) {
            corners[i] = garment->point_of_vertex[*given++];
        }
        if (has_area(garment, corners)) {
            count++;
        } else {
            *first_flat = min_u32(*first_flat, triangle);
        }
    }
    return count;
}

// Returns how many were kept. A drawn triangle of no area harms nothing under a proxy.
static uint32_t keep_triangles(bwi_cook *cook, const bwi_garment *garment,
                               const bwi_surface *surface, uint32_t *kept) {
    const uint32_t *given = surface->triangles;
    uint32_t first_flat;
    bool is_simulated =
        garment->proxy || !(garment->own_proxy.mesh_count || bwi_proxy_object(cook, garment).id);
    if (surface->mesh_count == 0 || !is_simulated) {
        return keep_sound_triangles(garment, given, surface->triangle_count, kept, &first_flat);
    }
    uint32_t count = 0;
    for (uint32_t part = 0; part < surface->mesh_count; part++) {
        const bw_mesh *mesh = bw_model_mesh(cook->model, surface->meshes[part]);
        uint32_t sound = keep_sound_triangles(garment, given, mesh->triangle_count,
                                              kept + 3 * (size_t)count, &first_flat);
        if (first_flat != BW_NONE) {
            bwi_error_set(
                bwi_outfit_add_warning(cook->outfit), BW_ERROR_DEGENERATE,
                "mesh \"%.100s\": triangle %u has no area, and is not simulated (%u in all)",
                mesh->name, first_flat, mesh->triangle_count - sound);
        }
        given += 3 * (size_t)mesh->triangle_count;
        count += sound;
    }
    return count;
}

bool bwi_sew_sheet(bwi_cook *cook, bwi_garment *garment, const bwi_surface *surface) {
    bwi_arena *scratch = &cook->scratch;
    uint32_t point_count = 0;
    uint32_t *triangles = bwi_new(scratch, uint32_t, 3 * (size_t)surface->triangle_count);
    if (!triangles || !weld_points(cook, garment, surface, &point_count)) {
        return false;
    }
    uint32_t count = keep_triangles(cook, garment, surface, triangles);
    if (count == 0) {
        return bwi_refuse(cook, garment->value, BW_ERROR_DEGENERATE,
                          "no triangle of the %s has any area",
                          garment->proxy ? "proxy" : "garment");
    }
    return bwi_drop_repeated_faces(triangles, &count, point_count, scratch) &&
           bwi_orient_faces(triangles, count, point_count, scratch) &&
           bwi_topology_build(&garment->topology, triangles, count, point_count, scratch) &&
           bwi_pieces_find(&garment->pieces, &garment->topology, scratch);
}

static bool is_outside(const bwi_cook *cook, const bwi_garment *garment, uint32_t mesh) {
    for (uint32_t i = 0; i < cook->garment_count; i++) {
        if (bwi_surface_find(&cook->garments[i].own_proxy, mesh) != BW_NONE) {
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

bool bwi_sew(bwi_cook *cook, bwi_garment *garment) {
    if (!bwi_sew_sheet(cook, garment, &garment->drawn) || !find_drawn_seams(cook, garment)) {
        return false;
    }
    uint32_t point_count = garment->topology.vertex_count;
    garment->seams = bwi_new(&cook->scratch, bool, point_count);
    if (!garment->seams) {
        return false;
    }
    for (uint32_t point = 0; point < point_count; point++) {
        garment->seams[point] = garment->drawn_seams[garment->vertex_of_point[point]];
    }
    return true;
}

#include "remesh/garment.h"

#include "base/error.h"
#include "mesh/pieces.h"
#include "mesh/triangle.h"
#include "mesh/weld.h"

#include <billow/model.h>

#include <string.h>

// Lengths are shares of the diagonal.
static const float weld_tolerance = 1e-5f;
static const float least_area = 1e-7f;
static const float trinket_size = 0.06f;
static const float most_trinket_share = 0.25f; // Past it, they are the garment: scales or feathers.

static bw_vec3 position_at(const bw_proxy_def *def, uint32_t vertex) {
    size_t stride = def->positions.stride ? def->positions.stride : sizeof(bw_vec3);
    bw_vec3 position;
    memcpy(&position, (const char *)def->positions.data + vertex * stride, sizeof position);
    return position;
}

static bw_status check_mesh(const bw_proxy_def *def, bw_error *error) {
    if (def->vertex_count == 0 || def->triangle_count == 0) {
        return bwi_fail(error, BW_ERROR_MISSING, "the garment has no triangles");
    }
    if (def->vertex_count > BW_MAX_MESH_VERTICES || def->triangle_count > BW_MAX_MESH_TRIANGLES) {
        return bwi_fail(error, BW_ERROR_LIMIT,
                        "the garment has %u vertices and %u triangles; the limits are %d and %d",
                        def->vertex_count, def->triangle_count, BW_MAX_MESH_VERTICES,
                        BW_MAX_MESH_TRIANGLES);
    }
    if (!def->positions.data || !def->triangles) {
        return bwi_fail(error, BW_ERROR_NULL_ARGUMENT, "the garment's %s are null",
                        def->triangles ? "positions" : "triangles");
    }
    if (def->positions.stride != 0 && def->positions.stride < sizeof(bw_vec3)) {
        return bwi_fail(error, BW_ERROR_OUT_OF_RANGE,
                        "positions: a stride of %zu bytes is less than 3 floats",
                        def->positions.stride);
    }
    for (uint32_t corner = 0; corner < 3 * def->triangle_count; corner++) {
        uint32_t vertex = def->triangles[corner];
        if (vertex >= def->vertex_count) {
            return bwi_fail(error, BW_ERROR_BAD_INDEX,
                            "triangle %u has vertex %u, and the garment has %u vertices",
                            corner / 3, vertex, def->vertex_count);
        }
        if (!vec3_is_finite(position_at(def, vertex))) {
            return bwi_fail(error, BW_ERROR_NOT_FINITE, "vertex %u's position is not finite",
                            vertex);
        }
    }
    return BW_OK;
}

// Vertices are numbered as the triangles first use them, so those of no triangle count for nothing.
static bool gather_vertices(bwi_garment *garment, const bw_proxy_def *def, bwi_arena *arena) {
    uint32_t *numbers = bwi_new(arena, uint32_t, def->vertex_count); // plus 1
    garment->positions = bwi_new(arena, bw_vec3, def->vertex_count);
    garment->triangles = bwi_new(arena, uint32_t, 3 * (size_t)def->triangle_count);
    garment->sources = bwi_new(arena, uint32_t, def->triangle_count);
    garment->flipped = bwi_new(arena, bool, def->triangle_count);
    if (arena->failed) {
        return false;
    }
    garment->triangle_count = def->triangle_count;
    for (uint32_t corner = 0; corner < 3 * def->triangle_count; corner++) {
        uint32_t vertex = def->triangles[corner];
        if (numbers[vertex] == 0) {
            garment->positions[garment->vertex_count++] = position_at(def, vertex);
            numbers[vertex] = garment->vertex_count;
        }
        garment->triangles[corner] = numbers[vertex] - 1;
        garment->sources[corner / 3] = corner / 3;
    }
    return true;
}

static void normalise(bwi_garment *garment) {
    bwi_bounds bounds = bounds_of(garment->positions, garment->vertex_count);
    garment->center = vec3_lerp(bounds.lower, bounds.upper, 0.5f);
    garment->diagonal = bounds_diagonal(bounds);
    float scale = garment->diagonal > 0 ? 1 / garment->diagonal : 0;
    for (uint32_t i = 0; i < garment->vertex_count; i++) {
        garment->positions[i] = vec3_scale(vec3_sub(garment->positions[i], garment->center), scale);
    }
}

static uint32_t *corners_of(const bwi_garment *garment, uint32_t triangle) {
    return garment->triangles + 3 * (size_t)triangle;
}

static void keep_triangle(bwi_garment *garment, uint32_t triangle, uint32_t *kept) {
    memmove(corners_of(garment, *kept), corners_of(garment, triangle), 3 * sizeof(uint32_t));
    garment->sources[(*kept)++] = garment->sources[triangle];
}

static bool weld(bwi_garment *garment, bwi_arena *scratch) {
    uint32_t *firsts = bwi_weld(garment->positions, garment->vertex_count, weld_tolerance, scratch);
    uint32_t kept = 0;
    for (uint32_t i = 0; firsts && i < garment->triangle_count; i++) {
        uint32_t *corners = corners_of(garment, i);
        for (int side = 0; side < 3; side++) {
            corners[side] = firsts[corners[side]];
        }
        if (corners[0] != corners[1] && corners[1] != corners[2] && corners[2] != corners[0]) {
            keep_triangle(garment, i, &kept);
        }
    }
    garment->triangle_count = kept;
    return firsts != NULL;
}

static uint32_t *copy_triangles(const bwi_garment *garment, bwi_arena *scratch) {
    return bwi_arena_copy(scratch, garment->triangles, garment->triangle_count,
                          3 * sizeof(uint32_t));
}

static bool drop_back_faces(bwi_garment *garment, bwi_arena *scratch) {
    uint32_t count = garment->triangle_count;
    uint32_t *single = copy_triangles(garment, scratch);
    if (!single || !bwi_drop_repeated_faces(single, &count, garment->vertex_count, scratch)) {
        return false;
    }
    uint32_t kept = 0;
    for (uint32_t i = 0; i < garment->triangle_count && kept < count; i++) {
        if (memcmp(corners_of(garment, i), single + 3 * (size_t)kept, 3 * sizeof *single) == 0) {
            keep_triangle(garment, i, &kept);
        }
    }
    garment->triangle_count = kept;
    return true;
}

static bool drop_trinkets(bwi_garment *garment, bwi_arena *scratch) {
    bwi_topology topology;
    bwi_pieces pieces;
    if (!bwi_topology_build(&topology, garment->triangles, garment->triangle_count,
                            garment->vertex_count, scratch) ||
        !bwi_pieces_find(&pieces, &topology, scratch)) {
        return false;
    }
    bool *small = bwi_new(scratch, bool, pieces.count);
    if (!small) {
        return false;
    }
    for (uint32_t piece = 0; piece < pieces.count; piece++) {
        bwi_bounds bounds = bounds_empty();
        for (uint32_t i = pieces.first_vertex[piece]; i < pieces.first_vertex[piece + 1]; i++) {
            bounds = bounds_with(bounds, garment->positions[pieces.vertices[i]]);
        }
        small[piece] = bounds_diagonal(bounds) < trinket_size;
    }
    double areas[2] = {0, 0};
    for (uint32_t i = 0; i < garment->triangle_count; i++) {
        const uint32_t *corners = corners_of(garment, i);
        areas[small[pieces.of_vertex[corners[0]]]] += triangle_area(garment->positions, corners);
    }
    bool drops = areas[1] < most_trinket_share * (areas[0] + areas[1]);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < garment->triangle_count; i++) {
        if (!drops || !small[pieces.of_vertex[corners_of(garment, i)[0]]]) {
            keep_triangle(garment, i, &kept);
        }
    }
    garment->triangle_count = kept;
    garment->area = (float)(drops ? areas[0] : areas[0] + areas[1]);
    return true;
}

static bool wind_pieces(bwi_garment *garment, bwi_arena *scratch) {
    const uint32_t *given = copy_triangles(garment, scratch);
    if (!given || !bwi_orient_faces(garment->triangles, garment->triangle_count,
                                    garment->vertex_count, scratch)) {
        return false;
    }
    for (uint32_t i = 0; i < garment->triangle_count; i++) {
        garment->flipped[i] = corners_of(garment, i)[1] != given[3 * i + 1];
    }
    return true;
}

bw_status bwi_garment_read(bwi_garment *garment, const bw_proxy_def *def, bwi_arena *arena,
                           bw_error *error) {
    *garment = (bwi_garment){0};
    bw_status status = check_mesh(def, error);
    if (status != BW_OK) {
        return status;
    }
    if (!gather_vertices(garment, def, arena)) {
        return bwi_fail_memory(error);
    }
    normalise(garment);
    if (!isfinite(garment->diagonal)) {
        return bwi_fail(error, BW_ERROR_OUT_OF_RANGE, "the garment is too large to measure");
    }
    bwi_arena scratch = bwi_arena_sibling(arena);
    bool ok = weld(garment, &scratch) && drop_back_faces(garment, &scratch) &&
              drop_trinkets(garment, &scratch) && wind_pieces(garment, &scratch);
    bwi_arena_free(&scratch);
    if (ok && garment->area < least_area) {
        return bwi_fail(error, BW_ERROR_DEGENERATE, "the garment's triangles have no area");
    }
    ok = ok && bwi_triangle_tree_build(&garment->tree, garment->positions, garment->triangles,
                                       garment->triangle_count, arena);
    return ok ? BW_OK : bwi_fail_memory(error);
}

#include "remesh/source.h"

#include "base/error.h"
#include "mesh/pieces.h"
#include "mesh/triangle.h"
#include "mesh/weld.h"

#include <billow/model.h>

#include <string.h>

enum { FEWEST_CARDS = 6 };

static const float widest_card = 0.2f; // of its own length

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
static bool gather_vertices(bwi_source *garment, const bw_proxy_def *def, bwi_arena *arena) {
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

static void normalise(bwi_source *garment) {
    bwi_bounds bounds = bounds_of(garment->positions, garment->vertex_count);
    garment->center = vec3_lerp(bounds.lower, bounds.upper, 0.5f);
    garment->diagonal = bounds_diagonal(bounds);
    float scale = garment->diagonal > 0 ? 1 / garment->diagonal : 0;
    for (uint32_t i = 0; i < garment->vertex_count; i++) {
        garment->positions[i] = vec3_scale(vec3_sub(garment->positions[i], garment->center), scale);
    }
}

static uint32_t *corners_of(const bwi_source *garment, uint32_t triangle) {
    return garment->triangles + 3 * (size_t)triangle;
}

static void keep_triangle(bwi_source *garment, uint32_t triangle, uint32_t *kept) {
    memmove(corners_of(garment, *kept), corners_of(garment, triangle), 3 * sizeof(uint32_t));
    garment->sources[(*kept)++] = garment->sources[triangle];
}

static bool weld(bwi_source *garment, bwi_arena *scratch) {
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

static uint32_t *copy_triangles(const bwi_source *garment, bwi_arena *scratch) {
    return bwi_arena_copy(scratch, garment->triangles, garment->triangle_count,
                          3 * sizeof(uint32_t));
}

static bool drop_back_faces(bwi_source *garment, bwi_arena *scratch) {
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

typedef struct piece {
    bwi_bounds bounds;
    float area;
} piece;

static bool is_trinket(const piece *part) {
    return bounds_diagonal(part->bounds) < trinket_size;
}

static bool is_card(const piece *part) {
    float length = bounds_diagonal(part->bounds);
    return part->area < widest_card * length * length;
}

static piece *measure_pieces(const bwi_source *garment, bwi_pieces *pieces, bwi_arena *scratch) {
    bwi_topology topology;
    if (!bwi_topology_build(&topology, garment->triangles, garment->triangle_count,
                            garment->vertex_count, scratch) ||
        !bwi_pieces_find(pieces, &topology, scratch)) {
        return NULL;
    }
    piece *parts = bwi_new(scratch, piece, pieces->count);
    for (uint32_t i = 0; parts && i < pieces->count; i++) {
        parts[i].bounds = bounds_empty();
        for (uint32_t j = pieces->first_vertex[i]; j < pieces->first_vertex[i + 1]; j++) {
            parts[i].bounds = bounds_with(parts[i].bounds, garment->positions[pieces->vertices[j]]);
        }
    }
    for (uint32_t i = 0; parts && i < garment->triangle_count; i++) {
        const uint32_t *corners = corners_of(garment, i);
        parts[pieces->of_vertex[corners[0]]].area += triangle_area(garment->positions, corners);
    }
    return parts;
}

static bool drop_trinkets(bwi_source *garment, bwi_arena *scratch) {
    bwi_pieces pieces;
    const piece *parts = measure_pieces(garment, &pieces, scratch);
    if (!parts) {
        return false;
    }
    float trinket_area = 0;
    float card_area = 0;
    for (uint32_t i = 0; i < pieces.count; i++) {
        garment->area += parts[i].area;
        trinket_area += is_trinket(&parts[i]) ? parts[i].area : 0;
        card_area += is_card(&parts[i]) ? parts[i].area : 0;
    }
    garment->is_cards = pieces.count >= FEWEST_CARDS && card_area > 0.7f * garment->area;
    if (trinket_area < most_trinket_share * garment->area) {
        uint32_t kept = 0;
        for (uint32_t i = 0; i < garment->triangle_count; i++) {
            if (!is_trinket(&parts[pieces.of_vertex[corners_of(garment, i)[0]]])) {
                keep_triangle(garment, i, &kept);
            }
        }
        garment->triangle_count = kept;
        garment->area -= trinket_area;
    }
    return true;
}

static bool wind_pieces(bwi_source *garment, bwi_arena *scratch) {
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

bw_status bwi_source_read(bwi_source *garment, const bw_proxy_def *def, bwi_arena *arena,
                          bw_error *error) {
    *garment = (bwi_source){0};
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

bool bwi_source_covers(const bwi_source *garment, bw_vec3 point, bw_vec3 normal, float gap,
                       float reach) {
    bw_vec3 below = vec3_add_scaled(point, normal, -reach);
    return bwi_closest_point(&garment->tree, point).distance < gap ||
           isfinite(bwi_cast_segment(&garment->tree, below, normal, 2 * reach).distance);
}

void bwi_sample_evenly(const bwi_triangle_tree *mesh, bwi_sample *samples, uint32_t count) {
    double total = 0;
    for (uint32_t i = 0; i < mesh->triangle_count; i++) {
        total += triangle_area(mesh->positions, mesh->triangles + 3 * (size_t)i);
    }
    uint32_t next = 0;
    double passed = 0;
    for (uint32_t i = 0; i < mesh->triangle_count; i++) {
        const uint32_t *corners = mesh->triangles + 3 * (size_t)i;
        passed += triangle_area(mesh->positions, corners);
        for (; next < count && (next + 0.5) * total <= passed * count; next++) {
            // Steps of the plastic number's first two inverse powers never line up.
            float u = sqrtf((float)(next * 49471 % 65536) / 65536);
            float v = (float)(next * 37345 % 65536) / 65536;
            const float weights[3] = {1 - u, u * (1 - v), u * v};
            samples[next] = (bwi_sample){triangle_point(mesh->positions, corners, weights), i};
        }
    }
}

// Finding the quads that are nearest to each vertex. The cell grid sorts whole patches, which are
// blocks of eight vertices and swatches of eight quads, so it has an eighth as much to do.
#ifndef BILLOW_CLOTH_KERNELS_PAIRS_H
#define BILLOW_CLOTH_KERNELS_PAIRS_H

#include "cloth/kernels/facets.h"

static void coast(const bwi_fabric *fabric, const bwi_point *points, const bwi_vectors *previous,
                  float substeps, bwi_point *coasted) {
    for (uint32_t block = 0; block < fabric->block_count; block++) {
        v8 position = v8_load_points(points + block * BWI_LANES);
        if (block < fabric->moving_blocks) {
            position = v8_lerp(position, v8_read(&previous[block]), f8_splat(-substeps));
        }
        v8_store_points(coasted + block * BWI_LANES, position);
    }
}

LANES_INLINE bwi_patch patch_around(const bwi_point *points) {
    f8 lower = f8_load((const float *)points);
    f8 upper = lower;
    for (uint32_t i = 2; i < BWI_LANES; i += 2) {
        lower = f8_min(lower, f8_load((const float *)&points[i]));
        upper = f8_max(upper, f8_load((const float *)&points[i]));
    }
    bwi_bounds box = bounds_of_pairs(lower, upper);
    bw_vec3 half = vec3_scale(bounds_size(box), 0.5f);
    return (bwi_patch){vec3_add(box.lower, half), .half = half};
}

// One point of a patch stands for its movement.
LANES_INLINE bw_vec3 drift_at(const bwi_point *points, const bwi_point *starts, uint32_t slot) {
    return vec3_sub(points[slot].at, starts[slot].at);
}

LANES_INLINE bwi_patch bound_swatch(const bwi_search *search, uint32_t index) {
    const bwi_indices *offsets = search->of_quads->swatches[index].corners;
    v8 corners[4];
    for (int corner = 0; corner < 4; corner++) {
        corners[corner] = v8_gather(search->corners, 1, &offsets[corner]);
    }
    v8 middle = middle_of(corners);
    f8 squares = furthest_square(corners, middle);
    v8_write(&search->swatches[index].centers, middle);
    f8_store(search->swatches[index].radius_squares.lanes, squares);
    _Alignas(32) bwi_point centers[BWI_LANES];
    v8_store_points(centers, middle);
    bwi_patch patch = patch_around(centers);
    float radius = sqrtf(f8_highest(squares));
    patch.half = vec3_add(patch.half, vec3(radius, radius, radius));
    patch.drift = drift_at(search->corners, search->corner_starts, slot_at(offsets, BWI_LANES / 2));
    return patch;
}

static float bound_patches(const bwi_search *search) {
    uint32_t swatch_count = search->of_quads->swatch_count;
    bwi_bounds drifts = bounds_empty();
    bw_vec3 halves[2] = {{0}};
    for (uint32_t i = 0; i < swatch_count + search->of_vertices->block_count; i++) {
        bwi_patch *patch = &search->patches[i];
        if (i < swatch_count) {
            *patch = bound_swatch(search, i);
        } else {
            uint32_t first = (i - swatch_count) * BWI_LANES;
            *patch = patch_around(search->vertices + first);
            patch->drift = drift_at(search->vertices, search->vertex_starts, first + BWI_LANES / 2);
        }
        drifts = bounds_with(drifts, patch->drift);
        halves[i < swatch_count] = vec3_max(halves[i < swatch_count], patch->half);
    }
    bw_vec3 reach = vec3_add(vec3_add(halves[0], halves[1]), bounds_size(drifts));
    return max_float(reach.x, max_float(reach.y, reach.z));
}

enum { MOST_NEAR_SWATCHES = 128, MOST_NEAR_QUADS = MOST_NEAR_SWATCHES * BWI_LANES };

// The search for one block of vertices. Each stage makes a list for the next, with no branch on
// what it finds, since no such branch could be predicted.
typedef struct seeker {
    const bwi_search *search;
    const bwi_patch *patch;
    uint32_t swatch_count, quad_count;
    uint32_t swatches[MOST_NEAR_SWATCHES + BWI_LANES];
    uint32_t quads[MOST_NEAR_QUADS + BWI_LANES]; // A place in `swatches` times 8, plus a lane.
    bwi_floats limits[MOST_NEAR_SWATCHES];       // The squares of the distances that count.
} seeker;

// Adds `first` plus each lane whose bit is set, and returns the new count.
LANES_INLINE uint32_t list_lanes(uint32_t *list, uint32_t count, uint32_t first, uint32_t lanes) {
    for (uint32_t lane = 0; lane < BWI_LANES; lane++) {
        list[count] = first + lane;
        count += lanes >> lane & 1;
    }
    return count;
}

LANES_INLINE v8 v8_apart(v8 a, bw_vec3 b) {
    v8 offset = v8_sub(a, v8_splat(b));
    return (v8){f8_abs(offset.x), f8_abs(offset.y), f8_abs(offset.z)};
}

LANES_INLINE uint32_t lanes_near(const seeker *it, const bwi_patches *sorted) {
    v8 gaps = v8_sub(v8_apart(v8_read(&sorted->centers), it->patch->center),
                     v8_add(v8_add(v8_read(&sorted->halves), v8_splat(it->patch->half)),
                            v8_apart(v8_read(&sorted->drifts), it->patch->drift)));
    return m8_bits(f8_less(f8_max(f8_max(gaps.x, gaps.y), gaps.z),
                           f8_splat(it->search->distance + it->search->margin)));
}

LANES_INLINE void list_swatches(seeker *it, uint32_t place) {
    bwi_run runs[BWI_GRID_MOST_RUNS];
    uint32_t run_count = bwi_grid_runs(it->search->grid, place, place + 1, runs);
    uint32_t count = 0;
    for (uint32_t run = 0, group = 0; run < run_count; run++) {
        for (group = max_u32(group, runs[run].first / BWI_LANES);
             group < blocks_for(runs[run].end) && count < MOST_NEAR_SWATCHES; group++) {
            count = list_lanes(it->swatches, count, group * BWI_LANES,
                               lanes_near(it, &it->search->sorted[group]));
        }
    }
    it->swatch_count = min_u32(count, MOST_NEAR_SWATCHES);
}

// A vertex that is over a quad, at some height, is that and the quad's radius from its centre.
LANES_INLINE void list_quads(seeker *it) {
    const bwi_search *search = it->search;
    uint32_t count = 0;
    for (uint32_t i = 0; i < it->swatch_count; i++) {
        uint32_t index = it->swatches[i] = search->grid->order[it->swatches[i]];
        const bwi_swatch_bounds *bounds = &search->swatches[index];
        float height = search->distance + search->margin +
                       vec3_distance(search->patches[index].drift, it->patch->drift);
        f8 limit = f8_add(f8_read(&bounds->radius_squares), f8_splat(height * height));
        v8 gaps = v8_sub(v8_apart(v8_read(&bounds->centers), it->patch->center),
                         v8_splat(it->patch->half));
        gaps = v8_max(gaps, v8_splat(vec3(0, 0, 0)));
        f8_store(it->limits[i].lanes, limit);
        count = list_lanes(it->quads, count, i * BWI_LANES,
                           m8_bits(f8_less(v8_dot(gaps, gaps), limit)) &
                               search->of_quads->swatches[index].lanes);
    }
    it->quad_count = count;
}

// A key is a quad's place in the list, plus a multiple of the list's size that grows with its
// distance. Adding 2^33 and taking it away again rounds to that multiple.
//
// Within one cloth, a quad counts only if it is clear of the vertex at rest, and has since come
// much nearer. Otherwise a vertex's own neighbours would be all that it found.
LANES_INLINE void rank_quads(const seeker *it, uint32_t block, bool same, f8 *keys) {
    const bwi_search *search = it->search;
    const f8 folded = f8_splat(0.75f);
    const f8 rounder = f8_splat(0x1p33f);
    f8 scale = f8_splat(0x1p22f / (search->reach * search->reach));
    v8 positions = v8_load_points(search->vertices + block * BWI_LANES);
    v8 rest_positions = v8_read(&search->of_vertices->rest_positions[block]);
    for (const uint32_t *quad = it->quads; quad < it->quads + it->quad_count; quad++) {
        uint32_t index = it->swatches[*quad / BWI_LANES];
        uint32_t lane = *quad % BWI_LANES;
        v8 offset =
            v8_sub(positions, v8_splat(vectors_get(&search->swatches[index].centers, lane)));
        f8 square = v8_dot(offset, offset);
        f8 limit = f8_splat(it->limits[*quad / BWI_LANES].lanes[lane]);
        if (same) {
            const bwi_swatch *swatch = &search->of_quads->swatches[index];
            float clear = swatch->rest_radii.lanes[lane] + search->distance;
            offset = v8_sub(rest_positions, v8_splat(vectors_get(&swatch->rest_centers, lane)));
            limit = f8_min(f8_mul(v8_dot_plus(offset, offset, f8_splat(-clear * clear)), folded),
                           limit);
        }
        f8 key = f8_add(f8_sub(f8_madd(square, scale, rounder), rounder), f8_splat((float)*quad));
        key = f8_select(f8_less(square, limit), key, f8_splat(INFINITY));
        for (int i = 0; i < BWI_QUADS_A_VERTEX; i++) {
            f8 further = f8_max(key, keys[i]);
            keys[i] = f8_min(key, keys[i]);
            key = further;
        }
    }
}

// Each pair also fills the rest of its batch, so that no lane is ever out of range.
static void add_pair(bwi_pair_list *list, uint32_t slot, const bwi_swatch *swatch,
                     uint32_t swatch_lane) {
    bwi_pairs *batch = &list->batches[list->count / BWI_LANES];
    uint32_t lane = list->count++ % BWI_LANES;
    for (uint32_t end = lane == 0 ? BWI_LANES : lane + 1; lane < end; lane++) {
        batch->vertices.lanes[lane] = slot * (uint32_t)sizeof(bwi_point);
        for (int corner = 0; corner < 4; corner++) {
            batch->corners[corner].lanes[lane] = swatch->corners[corner].lanes[swatch_lane];
        }
    }
}

LANES_INLINE void list_pairs(const seeker *it, uint32_t block, f8 keys, bwi_pair_list *list) {
    const bwi_fabric *fabric = it->search->of_vertices;
    bwi_floats found;
    f8_store(found.lanes, keys);
    uint32_t lanes = m8_bits(f8_less(keys, f8_splat(0x1p24f)));
    for (; lanes != 0 && list->count < list->capacity; lanes &= lanes - 1) {
        uint32_t slot = block * BWI_LANES + lowest_lane(lanes);
        uint32_t quad = (uint32_t)found.lanes[slot % BWI_LANES] % MOST_NEAR_QUADS;
        if (fabric->slot_of[fabric->particle_in[slot]] == slot) {
            add_pair(list, slot, &it->search->of_quads->swatches[it->swatches[quad / BWI_LANES]],
                     quad % BWI_LANES);
        }
    }
    list->dropped += lanes != 0;
}

LANES_INLINE void pair_block(seeker *it, uint32_t place, bwi_pair_list *list) {
    const bwi_search *search = it->search;
    uint32_t block = search->grid->order[place] - search->of_quads->swatch_count;
    f8 keys[BWI_QUADS_A_VERTEX];
    for (int i = 0; i < BWI_QUADS_A_VERTEX; i++) {
        keys[i] = f8_splat(INFINITY);
    }
    it->patch = &search->patches[search->grid->order[place]];
    list_swatches(it, place);
    list->dropped += it->swatch_count == MOST_NEAR_SWATCHES;
    list_quads(it);
    if (search->same) {
        rank_quads(it, block, true, keys);
    } else {
        rank_quads(it, block, false, keys);
    }
    for (int i = 0; i < BWI_QUADS_A_VERTEX; i++) {
        list_pairs(it, block, keys[i], list);
    }
}

static void pair_up(const bwi_search *search, bwi_pair_list *list) {
    const bwi_grid *grid = search->grid;
    uint32_t swatch_count = search->of_quads->swatch_count;
    // Blocks are in the grid only to find their places in it, so each is left out of reach.
    const bwi_patch absent = {.half = {-INFINITY, -INFINITY, -INFINITY}};
    for (uint32_t place = 0; place < blocks_for(grid->count) * BWI_LANES; place++) {
        bool is_swatch = place < grid->count && grid->order[place] < swatch_count;
        const bwi_patch *patch = is_swatch ? &search->patches[grid->order[place]] : &absent;
        bwi_patches *sorted = &search->sorted[place / BWI_LANES];
        vectors_set(&sorted->centers, place % BWI_LANES, patch->center);
        vectors_set(&sorted->halves, place % BWI_LANES, patch->half);
        vectors_set(&sorted->drifts, place % BWI_LANES, patch->drift);
    }
    seeker it;
    it.search = search;
    for (uint32_t place = 0; place < grid->count; place++) {
        if (grid->order[place] >= swatch_count) {
            pair_block(&it, place, list);
        }
    }
}

#endif

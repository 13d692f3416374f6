// From the solver's points to the positions that a frame shows.
#ifndef BILLOW_CLOTH_KERNELS_DISPLAY_H
#define BILLOW_CLOTH_KERNELS_DISPLAY_H

#include "cloth/kernels/maps.h"

#include <string.h>

static void to_vectors(const bwi_point *points, uint32_t first, uint32_t end,
                       bwi_vectors *vectors) {
    for (uint32_t block = first; block < end; block++) {
        v8_write(&vectors[block], v8_load_points(points + block * BWI_LANES));
    }
}

static void to_points(const bwi_vectors *vectors, uint32_t first, uint32_t end, bwi_point *points) {
    for (uint32_t block = first; block < end; block++) {
        v8_store_points(points + block * BWI_LANES, v8_read(&vectors[block]));
    }
}

// What is interpolated is the offset from the animation, so pins never trail the body.
static void interpolate(const bwi_fabric *fabric, const bwi_blend *blend, const bwi_point *points,
                        bwi_point *shown) {
    for (uint32_t block = 0; block < fabric->block_count; block++) {
        v8 position = v8_read(&blend->now[block]);
        if (block < fabric->moving_blocks) {
            v8 then = v8_lerp(v8_load_points(points + block * BWI_LANES),
                              v8_read(&blend->before[block]), f8_splat(blend->lag));
            position =
                v8_add(position, v8_sub(then, skinned_at(&blend->step, block, 1 - blend->lag)));
        }
        v8_store_points(shown + block * BWI_LANES, position);
    }
}

static void weigh(const bwi_fabric *fabric, const bwi_vectors *animated, float weight,
                  bwi_point *shown) {
    for (uint32_t block = 0; block < fabric->moving_blocks; block++) {
        f8 share = f8_min(mapped(fabric, BW_CLOTH_WEIGHT, block, weight), f8_splat(1));
        v8_store_points(
            shown + block * BWI_LANES,
            v8_lerp(v8_read(&animated[block]), v8_load_points(shown + block * BWI_LANES), share));
    }
}

static float publish(const bwi_fabric *fabric, const bwi_point *points, bw_vec3 *positions) {
    f8 largest = f8_zero();
    f8 sum = f8_zero();
    for (uint32_t block = fabric->block_count; block > 0; block--) {
        const float *pairs = (const float *)points;
        f8 a = f8_abs(f8_load(pairs));
        f8 b = f8_abs(f8_load(pairs + 8));
        f8 c = f8_abs(f8_load(pairs + 16));
        f8 d = f8_abs(f8_load(pairs + 24));
        largest = f8_max(largest, f8_max(f8_max(a, b), f8_max(c, d)));
        sum = f8_add(sum, f8_add(f8_add(a, b), f8_add(c, d)));
        // Each copy runs over into the next position, which is then written in its turn.
        for (int lane = 0; lane < BWI_LANES; lane++) {
            memcpy((void *)positions++, points++, sizeof *points);
        }
    }
    bwi_floats lanes;
    f8_store(lanes.lanes, f8_madd(sum, f8_zero(), largest));
    float result = 0;
    for (int lane = 0; lane < BWI_LANES; lane++) {
        result = isnan(result) ? result : max_float(result, lanes.lanes[lane]);
    }
    return result;
}

#endif

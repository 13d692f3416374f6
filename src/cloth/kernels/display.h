// From the solver's points to the positions that a frame shows.
#ifndef BILLOW_CLOTH_KERNELS_DISPLAY_H
#define BILLOW_CLOTH_KERNELS_DISPLAY_H

#include "cloth/kernels.h"

#include <string.h>

static void interpolate(const bwi_fabric *fabric, const bwi_point *points,
                        const bwi_vectors *before, float lag, const bwi_vectors *offsets,
                        bwi_point *shown) {
    for (uint32_t block = 0; block < fabric->block_count; block++) {
        v8 position = v8_read(&offsets[block]);
        if (block < fabric->moving_blocks) {
            v8 after = v8_load_points(points + block * BWI_LANES);
            position = v8_add(position, v8_lerp(after, v8_read(&before[block]), f8_splat(lag)));
        }
        v8_store_points(shown + block * BWI_LANES, position);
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

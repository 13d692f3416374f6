// The processor's own lanes do what src/simd/lanes.h says, on the values where instruction sets
// differ, and a worker's floating-point mode is its own.
#include "base/cpu.h"

#if BWI_NEON
#include "simd/neon.h"
#elif BWI_X86
#include "simd/sse2.h"
#else
#include "simd/plain.h"
#endif

#include <fenv.h>
#include <float.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define require(truth) require_at(truth, #truth, __LINE__)

static void require_at(bool holds, const char *text, int line) {
    if (!holds) {
        fprintf(stderr, "check_lanes.c:%d: %s\n", line, text);
        exit(EXIT_FAILURE);
    }
}

static const float awkward[] = {0,     -0.0f,  1,       -1,     0.1f,     3,         -7.5f, 1e-24f,
                                1e30f, 1e-40f, 1.0001f, 255.9f, INFINITY, -INFINITY, NAN};
enum { AWKWARD = sizeof awkward / sizeof *awkward };

static bool same(float a, float b) {
    return (isnan(a) && isnan(b)) || (a == b && !signbit(a) == !signbit(b));
}

static float lane_of(f8 values, int lane) {
    bwi_floats floats;
    f8_store(floats.lanes, values);
    return floats.lanes[lane];
}

static f8 awkward_from(int first) {
    float floats[1 + BWI_LANES];
    for (int lane = 0; lane < BWI_LANES; lane++) {
        floats[1 + lane] = awkward[(first + lane) % AWKWARD];
    }
    return f8_load_any(floats + 1);
}

static void check_arithmetic(f8 a, f8 b, int lane) {
    float x = lane_of(a, lane);
    float y = lane_of(b, lane);
    m8 less = f8_less(a, b);
    require(same(lane_of(f8_add(a, b), lane), x + y));
    require(same(lane_of(f8_sub(a, b), lane), x - y));
    require(same(lane_of(f8_mul(a, b), lane), x * y));
    require(same(lane_of(f8_div(a, b), lane), x / y));
    require(same(lane_of(f8_sqrt(a), lane), sqrtf(x)));
    require(same(lane_of(f8_abs(a), lane), fabsf(x)));
    require(same(lane_of(f8_min(a, b), lane), x < y ? x : y));
    require(same(lane_of(f8_max(a, b), lane), x > y ? x : y));
    require(same(lane_of(f8_select(less, b, a), lane), x < y ? y : x));
    require(same(lane_of(f8_keep(less, a), lane), x < y ? x : 0));
    require((m8_bits(less) >> lane & 1) == (x < y) && m8_bits(less) < 1 << BWI_LANES);
}

static bool close_to(float value, float expected) {
    return same(value, expected) || fabsf(value / expected - 1) < 1.0f / 2048;
}

static void check_rough(float x) {
    require(close_to(lane_of(f8_rough_reciprocal(f8_splat(x)), 1), 1 / x));
    require(close_to(lane_of(f8_rough_reciprocal(f8_splat(-x)), 6), -1 / x));
    require(close_to(lane_of(f8_rough_rsqrt(f8_splat(x)), 2), 1 / sqrtf(x)));
    require(close_to(lane_of(f8_rough_rsqrt(f8_splat(x)), 7), 1 / sqrtf(x)));
    require(close_to(lane_of(f8_madd(f8_splat(x), f8_splat(3), f8_splat(x)), 0), 4 * x));
    require(close_to(lane_of(f8_nmadd(f8_splat(x), f8_splat(3), f8_splat(-x)), 5), -4 * x));
}

static void check_points(void) {
    const bwi_indices order = {{5, 0, 7, 2, 1, 6, 3, 4}};
    float source[BWI_LANES][4];
    float copies[3][BWI_LANES][4] = {0};
    const float *from[BWI_LANES];
    float *to[BWI_LANES];
    for (int i = 0; i < 4 * BWI_LANES; i++) {
        source[i / 4][i % 4] = (float)(1 + i);
        from[i / 4] = source[order.lanes[i / 4]];
        to[i / 4] = copies[0][order.lanes[i / 4]];
    }
    v8 v = v8_from_points(from);
    v8_to_fours(to, v, f8_from_fourths(from));
    v8_scatter_points(copies[1], sizeof *source, &order, v);
    v8_scatter_triples(copies[2], sizeof *source, &order, v);
    for (int i = 0; i < BWI_LANES; i++) {
        require(lane_of(v.x, i) == from[i][0] && lane_of(v.y, i) == from[i][1] &&
                lane_of(v.z, i) == from[i][2]);
        for (int k = 0; k < 4; k++) {
            require(copies[0][i][k] == source[i][k]);
            require(copies[1][i][k] == source[i][k < 3 ? k : 2]);
            require(copies[2][i][k] == (k < 3 ? source[i][k] : 0));
        }
    }
}

static void check_float_mode(void) {
    volatile float one = 1;
    volatile float tiny = FLT_MIN;
    volatile float result;
    require(fesetround(FE_UPWARD) == 0);
    for (int flush = 0; flush < 2; flush++) {
        uint32_t previous = bwi_float_mode_enter(flush);
        result = one + tiny;
        require(result == 1);
        result = tiny / 2;
        require((result == 0) == flush);
        bwi_float_mode_leave(previous);
        result = one + tiny;
        require(result > 1);
        result = tiny / 2;
        require(result > 0);
    }
    require(fesetround(FE_TONEAREST) == 0);
}

int main(void) {
    for (int i = 0; i < AWKWARD * AWKWARD * BWI_LANES; i++) {
        int pair = i / BWI_LANES;
        check_arithmetic(awkward_from(pair % AWKWARD), awkward_from(pair / AWKWARD), i % BWI_LANES);
    }
    float x = 1e-30f;
    while (x < 1e30f) {
        check_rough(x);
        x *= 1.01f;
    }
    check_rough(0);
    check_rough(INFINITY);
    check_points();
    if (BWI_X86 || BWI_NEON) {
        check_float_mode();
    }
    return EXIT_SUCCESS;
}

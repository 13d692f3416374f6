// Vectors, boxes and turns in 2D.
#ifndef BILLOW_LIQUID_PLANE_H
#define BILLOW_LIQUID_PLANE_H

#include "base/maths.h"

#include <billow/liquid.h>

typedef struct bwi_box2 {
    bw_vec2 lower, upper;
} bwi_box2;

// A point that may be far from the origin.
typedef struct bwi_place {
    double x, y;
} bwi_place;

static inline bw_vec2 vec2(float x, float y) {
    return (bw_vec2){x, y};
}

static inline bw_vec2 vec2_add(bw_vec2 a, bw_vec2 b) {
    return vec2(a.x + b.x, a.y + b.y);
}

static inline bw_vec2 vec2_sub(bw_vec2 a, bw_vec2 b) {
    return vec2(a.x - b.x, a.y - b.y);
}

static inline bw_vec2 vec2_scale(bw_vec2 v, float factor) {
    return vec2(v.x * factor, v.y * factor);
}

static inline bw_vec2 vec2_add_scaled(bw_vec2 a, bw_vec2 b, float factor) {
    return vec2_add(a, vec2_scale(b, factor));
}

static inline bw_vec2 vec2_lerp(bw_vec2 a, bw_vec2 b, float t) {
    return vec2_add_scaled(a, vec2_sub(b, a), t);
}

static inline float vec2_dot(bw_vec2 a, bw_vec2 b) {
    return a.x * b.x + a.y * b.y;
}

static inline float vec2_cross(bw_vec2 a, bw_vec2 b) {
    return a.x * b.y - a.y * b.x;
}

// A quarter turn anticlockwise.
static inline bw_vec2 vec2_left(bw_vec2 v) {
    return vec2(-v.y, v.x);
}

static inline float vec2_length(bw_vec2 v) {
    return sqrtf(vec2_dot(v, v));
}

static inline bw_vec2 vec2_unit_or(bw_vec2 v, bw_vec2 fallback) {
    float length = vec2_length(v);
    return length > 1e-15f ? vec2_scale(v, 1 / length) : fallback;
}

static inline bool vec2_is_zero(bw_vec2 v) {
    return v.x == 0 && v.y == 0;
}

// A turn is the unit vector that it takes the x axis to.
static inline bw_vec2 turn_of(float angle) {
    return angle == 0 ? vec2(1, 0) : vec2(bwi_cos(angle), bwi_sin(angle));
}

static inline bw_vec2 vec2_turn(bw_vec2 turn, bw_vec2 v) {
    return vec2(turn.x * v.x - turn.y * v.y, turn.y * v.x + turn.x * v.y);
}

static inline bw_vec2 vec2_unturn(bw_vec2 turn, bw_vec2 v) {
    return vec2(vec2_dot(turn, v), vec2_cross(turn, v));
}

// The same turn, from -pi to pi.
static inline float wrap_angle(double angle) {
    const double whole_turn = 6.283185307179586;
    return (float)(angle - whole_turn * floor(angle / whole_turn + 0.5));
}

static inline bw_vec2 nearest_on_segment(bw_vec2 start, bw_vec2 end, bw_vec2 point) {
    bw_vec2 line = vec2_sub(end, start);
    float square = vec2_dot(line, line);
    float t = square > 0 ? vec2_dot(vec2_sub(point, start), line) / square : 0;
    return vec2_add_scaled(start, line, clamp_float(t, 0, 1));
}

// The share of `path` after which it enters a circle about the origin. It is negative if it starts
// inside or never enters.
static inline float circle_entry(bw_vec2 start, bw_vec2 path, float radius) {
    double square = (double)path.x * path.x + (double)path.y * path.y;
    double along = (double)start.x * path.x + (double)start.y * path.y;
    double aside = (double)start.x * path.y - (double)start.y * path.x;
    double chord = square * radius * radius - aside * aside;
    return square > 0 && chord >= 0 ? (float)((-along - sqrt(chord)) / square) : -1;
}

static inline bwi_box2 box2_empty(void) {
    return (bwi_box2){{INFINITY, INFINITY}, {-INFINITY, -INFINITY}};
}

static inline bwi_box2 box2_join(bwi_box2 a, bwi_box2 b) {
    return (bwi_box2){{min_float(a.lower.x, b.lower.x), min_float(a.lower.y, b.lower.y)},
                      {max_float(a.upper.x, b.upper.x), max_float(a.upper.y, b.upper.y)}};
}

static inline bwi_box2 box2_add(bwi_box2 box, bw_vec2 point) {
    return box2_join(box, (bwi_box2){point, point});
}

static inline bwi_box2 box2_grow(bwi_box2 box, float margin) {
    return (bwi_box2){vec2_sub(box.lower, vec2(margin, margin)),
                      vec2_add(box.upper, vec2(margin, margin))};
}

static inline bool box2_meets(bwi_box2 a, bwi_box2 b) {
    return a.lower.x <= b.upper.x && b.lower.x <= a.upper.x && a.lower.y <= b.upper.y &&
           b.lower.y <= a.upper.y;
}

static inline bool box2_holds(bwi_box2 box, bw_vec2 point) {
    return box2_meets(box, (bwi_box2){point, point});
}

#endif

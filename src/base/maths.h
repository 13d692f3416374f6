// Vectors, rotations and affine maps. Everything here is built from +, -, *, / and square roots,
// which IEEE 754 rounds alike everywhere, so cooking and deterministic worlds may use all of it.
#ifndef BILLOW_BASE_MATHS_H
#define BILLOW_BASE_MATHS_H

#include <billow/base.h>

#include <math.h>

#define BWI_PI 3.14159265358979323846f

// The images of the three axes, and of the origin.
typedef struct bwi_affine {
    bw_vec3 x, y, z, origin;
} bwi_affine;

static inline uint32_t min_u32(uint32_t a, uint32_t b) {
    return a < b ? a : b;
}

static inline uint32_t max_u32(uint32_t a, uint32_t b) {
    return a > b ? a : b;
}

static inline float min_float(float a, float b) {
    return a < b ? a : b;
}

static inline float max_float(float a, float b) {
    return a > b ? a : b;
}

static inline float clamp_float(float value, float lowest, float highest) {
    return min_float(max_float(value, lowest), highest);
}

static inline float lerp_float(float a, float b, float t) {
    return a + (b - a) * t;
}

static inline bw_vec3 vec3(float x, float y, float z) {
    return (bw_vec3){x, y, z};
}

static inline bw_vec3 vec3_load(const float *floats) {
    return vec3(floats[0], floats[1], floats[2]);
}

static inline void vec3_store(float *floats, bw_vec3 v) {
    floats[0] = v.x;
    floats[1] = v.y;
    floats[2] = v.z;
}

static inline bw_vec3 vec3_add(bw_vec3 a, bw_vec3 b) {
    return vec3(a.x + b.x, a.y + b.y, a.z + b.z);
}

static inline bw_vec3 vec3_sub(bw_vec3 a, bw_vec3 b) {
    return vec3(a.x - b.x, a.y - b.y, a.z - b.z);
}

static inline bw_vec3 vec3_scale(bw_vec3 v, float factor) {
    return vec3(v.x * factor, v.y * factor, v.z * factor);
}

static inline bw_vec3 vec3_add_scaled(bw_vec3 a, bw_vec3 b, float factor) {
    return vec3_add(a, vec3_scale(b, factor));
}

static inline bw_vec3 vec3_lerp(bw_vec3 a, bw_vec3 b, float t) {
    return vec3_add_scaled(a, vec3_sub(b, a), t);
}

static inline bw_vec3 vec3_min(bw_vec3 a, bw_vec3 b) {
    return vec3(min_float(a.x, b.x), min_float(a.y, b.y), min_float(a.z, b.z));
}

static inline bw_vec3 vec3_max(bw_vec3 a, bw_vec3 b) {
    return vec3(max_float(a.x, b.x), max_float(a.y, b.y), max_float(a.z, b.z));
}

static inline bw_vec3 vec3_abs(bw_vec3 v) {
    return vec3(fabsf(v.x), fabsf(v.y), fabsf(v.z));
}

static inline float vec3_dot(bw_vec3 a, bw_vec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline bw_vec3 vec3_cross(bw_vec3 a, bw_vec3 b) {
    return vec3(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}

static inline float vec3_length(bw_vec3 v) {
    return sqrtf(vec3_dot(v, v));
}

static inline float vec3_distance(bw_vec3 a, bw_vec3 b) {
    return vec3_length(vec3_sub(a, b));
}

// A vector of no length gives `fallback`.
static inline bw_vec3 vec3_unit_or(bw_vec3 v, bw_vec3 fallback) {
    float length = vec3_length(v);
    return length > 1e-18f ? vec3_scale(v, 1 / length) : fallback;
}

static inline bw_vec3 vec3_unit(bw_vec3 v) {
    return vec3_unit_or(v, vec3(0, 0, 0));
}

// Some unit vector at right angles to a unit vector.
static inline bw_vec3 vec3_perpendicular(bw_vec3 v) {
    return vec3_unit(vec3_cross(v, fabsf(v.x) < 0.7f ? vec3(1, 0, 0) : vec3(0, 1, 0)));
}

static inline bool vec3_is_finite(bw_vec3 v) {
    return isfinite(v.x) && isfinite(v.y) && isfinite(v.z);
}

static inline bw_quat quat_identity(void) {
    return (bw_quat){0, 0, 0, 1};
}

static inline float quat_dot(bw_quat a, bw_quat b) {
    return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w;
}

static inline bw_quat quat_scale(bw_quat q, float factor) {
    return (bw_quat){q.x * factor, q.y * factor, q.z * factor, q.w * factor};
}

static inline bw_quat quat_unit(bw_quat q) {
    float length = sqrtf(quat_dot(q, q));
    return length > 1e-18f ? quat_scale(q, 1 / length) : quat_identity();
}

static inline bw_quat quat_conjugate(bw_quat q) {
    return (bw_quat){-q.x, -q.y, -q.z, q.w};
}

// Rotates by b, then by a.
static inline bw_quat quat_multiply(bw_quat a, bw_quat b) {
    return (bw_quat){a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y,
                     a.w * b.y - a.x * b.z + a.y * b.w + a.z * b.x,
                     a.w * b.z + a.x * b.y - a.y * b.x + a.z * b.w,
                     a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z};
}

static inline bw_vec3 quat_rotate(bw_quat q, bw_vec3 v) {
    bw_vec3 axis = vec3(q.x, q.y, q.z);
    bw_vec3 twice = vec3_scale(vec3_cross(axis, v), 2);
    return vec3_add(vec3_add_scaled(v, twice, q.w), vec3_cross(axis, twice));
}

static inline bool quat_is_finite(bw_quat q) {
    return vec3_is_finite(vec3(q.x, q.y, q.z)) && isfinite(q.w);
}

static inline bwi_affine affine_identity(void) {
    return (bwi_affine){{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {0, 0, 0}};
}

static inline bw_vec3 affine_vector(const bwi_affine *map, bw_vec3 v) {
    return vec3_add_scaled(vec3_add_scaled(vec3_scale(map->x, v.x), map->y, v.y), map->z, v.z);
}

static inline bw_vec3 affine_point(const bwi_affine *map, bw_vec3 point) {
    return vec3_add(affine_vector(map, point), map->origin);
}

// Applies b, then a.
static inline bwi_affine affine_multiply(const bwi_affine *a, const bwi_affine *b) {
    return (bwi_affine){affine_vector(a, b->x), affine_vector(a, b->y), affine_vector(a, b->z),
                        affine_point(a, b->origin)};
}

// Applies the map, then scales about the origin.
static inline bwi_affine affine_scale(const bwi_affine *map, float factor) {
    return (bwi_affine){vec3_scale(map->x, factor), vec3_scale(map->y, factor),
                        vec3_scale(map->z, factor), vec3_scale(map->origin, factor)};
}

static inline bwi_affine affine_add_scaled(const bwi_affine *a, const bwi_affine *b, float factor) {
    return (bwi_affine){vec3_add_scaled(a->x, b->x, factor), vec3_add_scaled(a->y, b->y, factor),
                        vec3_add_scaled(a->z, b->z, factor),
                        vec3_add_scaled(a->origin, b->origin, factor)};
}

static inline bwi_affine affine_lerp(const bwi_affine *a, const bwi_affine *b, float t) {
    return (bwi_affine){vec3_lerp(a->x, b->x, t), vec3_lerp(a->y, b->y, t),
                        vec3_lerp(a->z, b->z, t), vec3_lerp(a->origin, b->origin, t)};
}

static inline float affine_determinant(const bwi_affine *map) {
    return vec3_dot(map->x, vec3_cross(map->y, map->z));
}

// How much the map scales lengths, averaged over its axes.
static inline float affine_mean_scale(const bwi_affine *map) {
    return sqrtf((vec3_dot(map->x, map->x) + vec3_dot(map->y, map->y) + vec3_dot(map->z, map->z)) /
                 3);
}

// Where a surface's normal goes, not made unit. It stays on its side of the surface in a mirror.
bw_vec3 bwi_affine_normal(const bwi_affine *map, bw_vec3 normal);

// A map that flattens space has no inverse, and gives the identity.
bwi_affine bwi_affine_inverse(const bwi_affine *map);

// The rotation need not be unit.
bwi_affine bwi_affine_from_transform(const bw_transform *transform);

// Shear is lost. A mirror becomes a negative scale on x.
bw_transform bwi_affine_to_transform(const bwi_affine *map);

bwi_affine bwi_affine_from_matrix(const bw_matrix *matrix);
bw_matrix bwi_affine_to_matrix(const bwi_affine *map);

// From three unit axes at right angles, right-handed.
bw_quat bwi_quat_from_axes(bw_vec3 x, bw_vec3 y, bw_vec3 z);

// A rotation vector is an axis times an angle.
bw_quat bwi_quat_from_rotation_vector(bw_vec3 turn);
bw_vec3 bwi_quat_to_rotation_vector(bw_quat q);

// Both take the short way round. nlerp is cheaper, and uneven in speed over a wide angle.
bw_quat bwi_quat_slerp(bw_quat a, bw_quat b, float t);
bw_quat bwi_quat_nlerp(bw_quat a, bw_quat b, float t);

bw_transform bwi_transform_lerp(const bw_transform *a, const bw_transform *b, float t);
bool bwi_transform_is_finite(const bw_transform *transform);
bool bwi_floats_are_finite(const float *floats, size_t count);

// Our own trigonometry, because C libraries differ in their last bits.
float bwi_sin(float angle);
float bwi_cos(float angle);
float bwi_atan2(float y, float x);

#endif

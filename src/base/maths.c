#include "base/maths.h"

static const double pi = 3.14159265358979323846;

bw_vec3 bwi_affine_normal(const bwi_affine *map, bw_vec3 normal) {
    bwi_affine cofactors = {.x = vec3_cross(map->y, map->z),
                            .y = vec3_cross(map->z, map->x),
                            .z = vec3_cross(map->x, map->y)};
    return vec3_scale(affine_vector(&cofactors, normal), affine_determinant(map) < 0 ? -1.0f : 1);
}

bwi_affine bwi_affine_inverse(const bwi_affine *map) {
    float determinant = affine_determinant(map);
    if (!(fabsf(determinant) > 1e-30f)) {
        return affine_identity();
    }
    bw_vec3 a = vec3_scale(vec3_cross(map->y, map->z), 1 / determinant);
    bw_vec3 b = vec3_scale(vec3_cross(map->z, map->x), 1 / determinant);
    bw_vec3 c = vec3_scale(vec3_cross(map->x, map->y), 1 / determinant);
    bwi_affine inverse = {.x = {a.x, b.x, c.x}, .y = {a.y, b.y, c.y}, .z = {a.z, b.z, c.z}};
    inverse.origin = vec3_scale(affine_vector(&inverse, map->origin), -1);
    return inverse;
}

bwi_affine bwi_affine_from_transform(const bw_transform *transform) {
    bw_quat q = transform->rotation;
    float norm = quat_dot(q, q);
    float s = norm > 1e-30f ? 2 / norm : 0;
    bw_vec3 x = {1 - s * (q.y * q.y + q.z * q.z), s * (q.x * q.y + q.z * q.w),
                 s * (q.x * q.z - q.y * q.w)};
    bw_vec3 y = {s * (q.x * q.y - q.z * q.w), 1 - s * (q.x * q.x + q.z * q.z),
                 s * (q.y * q.z + q.x * q.w)};
    bw_vec3 z = {s * (q.x * q.z + q.y * q.w), s * (q.y * q.z - q.x * q.w),
                 1 - s * (q.x * q.x + q.y * q.y)};
    return (bwi_affine){vec3_scale(x, transform->scale.x), vec3_scale(y, transform->scale.y),
                        vec3_scale(z, transform->scale.z), transform->translation};
}

bw_transform bwi_affine_to_transform(const bwi_affine *map) {
    float mirror = affine_determinant(map) < 0 ? -1.0f : 1;
    bw_vec3 x = vec3_unit_or(vec3_scale(map->x, mirror),
                             vec3_unit_or(vec3_cross(map->y, map->z), vec3(1, 0, 0)));
    bw_vec3 y_from_z = vec3_unit_or(vec3_cross(map->z, x), vec3_perpendicular(x));
    bw_vec3 y = vec3_unit_or(vec3_add_scaled(map->y, x, -vec3_dot(map->y, x)), y_from_z);
    bw_vec3 scale = {mirror * vec3_length(map->x), vec3_length(map->y), vec3_length(map->z)};
    return (bw_transform){map->origin, bwi_quat_from_axes(x, y, vec3_cross(x, y)), scale};
}

bwi_affine bwi_affine_from_matrix(const bw_matrix *matrix) {
    const float *m = matrix->m;
    return (bwi_affine){vec3_load(m), vec3_load(m + 4), vec3_load(m + 8), vec3_load(m + 12)};
}

bw_matrix bwi_affine_to_matrix(const bwi_affine *map) {
    bw_matrix matrix = {.m[15] = 1};
    vec3_store(matrix.m, map->x);
    vec3_store(matrix.m + 4, map->y);
    vec3_store(matrix.m + 8, map->z);
    vec3_store(matrix.m + 12, map->origin);
    return matrix;
}

// Each case is the quaternion times four times its largest component, which is never near zero.
bw_quat bwi_quat_from_axes(bw_vec3 x, bw_vec3 y, bw_vec3 z) {
    if (x.x + y.y + z.z > 0) {
        return quat_unit((bw_quat){y.z - z.y, z.x - x.z, x.y - y.x, 1 + x.x + y.y + z.z});
    }
    if (x.x > y.y && x.x > z.z) {
        return quat_unit((bw_quat){1 + x.x - y.y - z.z, x.y + y.x, z.x + x.z, y.z - z.y});
    }
    if (y.y > z.z) {
        return quat_unit((bw_quat){x.y + y.x, 1 - x.x + y.y - z.z, y.z + z.y, z.x - x.z});
    }
    return quat_unit((bw_quat){z.x + x.z, y.z + z.y, 1 - x.x - y.y + z.z, x.y - y.x});
}

// Most turns are one frame's, and so small that a few terms of a series are exact in a float.
static const float small_square = 1.0f / 32;

bw_quat bwi_quat_from_rotation_vector(bw_vec3 turn) {
    float s = vec3_dot(turn, turn) / 4; // The square of the half angle.
    if (s < small_square) {
        bw_vec3 axis = vec3_scale(turn, 0.5f - s * (1.0f / 12 - s * (1.0f / 240)));
        return (bw_quat){axis.x, axis.y, axis.z,
                         1 - s * (0.5f - s * (1.0f / 24 - s * (1.0f / 720)))};
    }
    float angle = vec3_length(turn);
    bw_vec3 axis = vec3_scale(turn, bwi_sin(angle / 2) / angle);
    return (bw_quat){axis.x, axis.y, axis.z, bwi_cos(angle / 2)};
}

bw_vec3 bwi_quat_to_rotation_vector(bw_quat q) {
    bw_vec3 axis = vec3_scale(vec3(q.x, q.y, q.z), q.w < 0 ? -1.0f : 1);
    if (vec3_dot(axis, axis) < small_square * q.w * q.w) {
        float secant = 1 / fabsf(q.w);
        float s = vec3_dot(axis, axis) * secant * secant; // The square of the half angle's tangent.
        float series = 2 - s * (2.0f / 3 - s * (2.0f / 5 - s * (2.0f / 7 - s * (2.0f / 9))));
        return vec3_scale(axis, series * secant);
    }
    float sine = vec3_length(axis);
    return vec3_scale(axis, sine > 1e-6f ? 2 * bwi_atan2(sine, fabsf(q.w)) / sine : 2);
}

bw_quat bwi_quat_slerp(bw_quat a, bw_quat b, float t) {
    bw_vec3 turn = bwi_quat_to_rotation_vector(quat_multiply(quat_conjugate(a), b));
    return quat_unit(quat_multiply(a, bwi_quat_from_rotation_vector(vec3_scale(turn, t))));
}

bw_quat bwi_quat_nlerp(bw_quat a, bw_quat b, float t) {
    bw_quat near = quat_dot(a, b) < 0 ? quat_scale(b, -1) : b;
    return quat_unit((bw_quat){lerp_float(a.x, near.x, t), lerp_float(a.y, near.y, t),
                               lerp_float(a.z, near.z, t), lerp_float(a.w, near.w, t)});
}

bw_transform bwi_transform_lerp(const bw_transform *a, const bw_transform *b, float t) {
    return (bw_transform){vec3_lerp(a->translation, b->translation, t),
                          bwi_quat_nlerp(a->rotation, b->rotation, t),
                          vec3_lerp(a->scale, b->scale, t)};
}

bool bwi_transform_is_finite(const bw_transform *transform) {
    return vec3_is_finite(transform->translation) && quat_is_finite(transform->rotation) &&
           vec3_is_finite(transform->scale);
}

bool bwi_floats_are_finite(const float *floats, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (!isfinite(floats[i])) {
            return false;
        }
    }
    return true;
}

// Taylor's series after reduction to a quarter turn either side of 0, where it errs by 1e-11.
static double sine_of(double angle) {
    double half_turns = floor(angle / pi + 0.5);
    double x = angle - half_turns * pi;
    static const double ratios[] = {1.0 / (15 * 14), 1.0 / (13 * 12), 1.0 / (11 * 10),
                                    1.0 / (9 * 8),   1.0 / (7 * 6),   1.0 / (5 * 4),
                                    1.0 / (3 * 2)};
    double sum = 1;
    for (size_t i = 0; i < sizeof ratios / sizeof *ratios; i++) {
        sum = 1 - sum * (x * x * ratios[i]);
    }
    return half_turns == 2 * floor(half_turns / 2) ? x * sum : -x * sum;
}

float bwi_sin(float angle) {
    return (float)sine_of(angle);
}

float bwi_cos(float angle) {
    return (float)sine_of((double)angle + pi / 2);
}

// For a ratio from 0 to 1. Halving the angle first makes the series converge quickly.
static double arctangent_of(double ratio) {
    double x = ratio / (1 + sqrt(1 + ratio * ratio));
    double sum = 0;
    for (int n = 21; n > 0; n -= 2) {
        sum = 1.0 / n - sum * x * x;
    }
    return 2 * x * sum;
}

float bwi_atan2(float y, float x) {
    double rise = fabsf(y);
    double run = fabsf(x);
    if (rise == 0 && run == 0) {
        return 0;
    }
    double angle = rise <= run ? arctangent_of(rise / run) : pi / 2 - arctangent_of(run / rise);
    angle = x < 0 ? pi - angle : angle;
    return (float)(y < 0 ? -angle : angle);
}

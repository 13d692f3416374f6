// Eight rotations at a time. Include an instruction set first.
#ifndef BILLOW_SIMD_QUATERNIONS_H
#define BILLOW_SIMD_QUATERNIONS_H

typedef struct q8 {
    v8 v;
    f8 w;
} q8;

// Four floats of each of eight items, by index.
LANES_INLINE q8 q8_gather(const void *array, size_t stride, const bwi_indices *indices) {
#define AT(lane) (const void *)((const char *)array + indices->lanes[lane] * stride)
    const float *const quats[BWI_LANES] = LANE_ADDRESSES(AT);
#undef AT
    return (q8){v8_from_points(quats), f8_from_fourths(quats)};
}

// The three floats that end each of eight items, without reading beyond them.
LANES_INLINE v8 v8_gather_last(const void *second_item, size_t stride, const bwi_indices *indices) {
    q8 four = q8_gather((const float *)second_item - 4, stride, indices);
    return (v8){four.v.y, four.v.z, four.w};
}

LANES_INLINE void q8_scatter(void *array, size_t stride, const bwi_indices *indices, q8 q) {
#define AT(lane) (void *)((char *)array + indices->lanes[lane] * stride)
    float *const quats[BWI_LANES] = LANE_ADDRESSES(AT);
#undef AT
    v8_to_fours(quats, q.v, q.w);
}

LANES_INLINE q8 q8_load(const bw_quat *first) {
    const bwi_indices in_order = {{0, 1, 2, 3, 4, 5, 6, 7}};
    return q8_gather(first, sizeof *first, &in_order);
}

LANES_INLINE void q8_store(bw_quat *first, q8 q) {
    const bwi_indices in_order = {{0, 1, 2, 3, 4, 5, 6, 7}};
    q8_scatter(first, sizeof *first, &in_order, q);
}

// Rotates by b, then by a.
LANES_INLINE q8 q8_multiply(q8 a, q8 b) {
    v8 v = v8_add_scaled(v8_add_scaled(v8_cross(a.v, b.v), a.v, b.w), b.v, a.w);
    return (q8){v, f8_sub(f8_mul(a.w, b.w), v8_dot(a.v, b.v))};
}

LANES_INLINE q8 q8_conjugate(q8 q) {
    return (q8){v8_sub(v8_splat(vec3(0, 0, 0)), q.v), q.w};
}

LANES_INLINE v8 q8_rotate(q8 q, v8 v) {
    v8 half = v8_cross(q.v, v);
    return v8_add_scaled(v, v8_add_scaled(v8_cross(q.v, half), half, q.w), f8_splat(2));
}

// The shortest turn from one unit vector to another. Opposites have none, and give no turn at all.
LANES_INLINE q8 q8_between(v8 from, v8 to) {
    v8 axis = v8_cross(from, to);
    f8 w = f8_max(v8_dot_plus(from, to, f8_splat(1)), f8_splat(1e-6f));
    f8 scale = f8_div(f8_splat(1), f8_sqrt(v8_dot_plus(axis, axis, f8_mul(w, w))));
    return (q8){v8_scale(axis, scale), f8_mul(w, scale)};
}

// For angles from 0 to pi, within 1e-6, by way of the half angle's sine.
LANES_INLINE f8 f8_cos(f8 angle) {
    f8 x = f8_mul(angle, f8_splat(0.5f));
    f8 square = f8_mul(x, x);
    f8 sum = f8_splat(1);
    for (int n = 11; n > 1; n -= 2) {
        sum = f8_nmadd(f8_mul(square, f8_splat(1.0f / (float)(n * (n - 1)))), sum, f8_splat(1));
    }
    f8 sine = f8_mul(x, sum);
    return f8_nmadd(f8_add(sine, sine), sine, f8_splat(1));
}

#endif

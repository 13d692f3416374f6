// The 8-lane float, and the vectors built on it. A file that compiles kernels includes one
// instruction set's header, and that header ends by including this one.
//
// Each instruction set supplies:
//   f8, m8                 eight floats, and eight truths
//   f8_splat, _load, _store, _add, _sub, _mul, _div, _sqrt, _abs, _less, _select, m8_bits
//   f8_load_any            from an address that need not be aligned
//   f8_keep                a value where a truth holds, and 0 elsewhere
//   f8_min, f8_max         the second argument when either is NaN
//   f8_madd, f8_nmadd      c + a b and c - a b, fused unless the set is exact
//   f8_rough_reciprocal, f8_rough_rsqrt   to 11 bits, or correctly rounded if the set is exact
//   v8_from_points         reads 4 floats at each of 8 addresses, and keeps the first 3
//   f8_from_fourths        keeps the fourth instead
//   v8_to_fours            writes 4 floats at each address
//   v8_to_points           writes 4 floats at each address; the fourth is a copy of the third
//   v8_to_triples          writes exactly 3 floats at each address
// Lanes may share an address only if they write the same value. Exact sets give the same bits as
// each other.
#ifndef BILLOW_SIMD_LANES_H
#define BILLOW_SIMD_LANES_H

LANES_INLINE f8 f8_zero(void) {
    return f8_splat(0);
}

LANES_INLINE f8 f8_clamp(f8 value, f8 lowest, f8 highest) {
    return f8_min(f8_max(value, lowest), highest);
}

// 1 or -1, and never 0.
LANES_INLINE f8 f8_sign(f8 value) {
    return f8_select(f8_less(value, f8_zero()), f8_splat(-1), f8_splat(1));
}

// In lane order, so that every instruction set rounds alike.
LANES_INLINE float f8_sum(f8 values) {
    bwi_floats floats;
    f8_store(floats.lanes, values);
    float sum = 0;
    for (int lane = 0; lane < BWI_LANES; lane++) {
        sum += floats.lanes[lane];
    }
    return sum;
}

LANES_INLINE float f8_highest(f8 values) {
    bwi_floats floats;
    f8_store(floats.lanes, values);
    float highest = floats.lanes[0];
    for (int lane = 1; lane < BWI_LANES; lane++) {
        highest = max_float(highest, floats.lanes[lane]);
    }
    return highest;
}

LANES_INLINE f8 f8_read(const bwi_floats *floats) {
    return f8_load(floats->lanes);
}

LANES_INLINE v8 v8_splat(bw_vec3 v) {
    return (v8){f8_splat(v.x), f8_splat(v.y), f8_splat(v.z)};
}

LANES_INLINE v8 v8_read(const bwi_vectors *vectors) {
    return (v8){f8_read(&vectors->x), f8_read(&vectors->y), f8_read(&vectors->z)};
}

LANES_INLINE void v8_write(bwi_vectors *vectors, v8 v) {
    f8_store(vectors->x.lanes, v.x);
    f8_store(vectors->y.lanes, v.y);
    f8_store(vectors->z.lanes, v.z);
}

LANES_INLINE v8 v8_add(v8 a, v8 b) {
    return (v8){f8_add(a.x, b.x), f8_add(a.y, b.y), f8_add(a.z, b.z)};
}

LANES_INLINE v8 v8_sub(v8 a, v8 b) {
    return (v8){f8_sub(a.x, b.x), f8_sub(a.y, b.y), f8_sub(a.z, b.z)};
}

LANES_INLINE v8 v8_scale(v8 v, f8 factor) {
    return (v8){f8_mul(v.x, factor), f8_mul(v.y, factor), f8_mul(v.z, factor)};
}

LANES_INLINE v8 v8_add_scaled(v8 a, v8 b, f8 factor) {
    return (v8){f8_madd(b.x, factor, a.x), f8_madd(b.y, factor, a.y), f8_madd(b.z, factor, a.z)};
}

LANES_INLINE v8 v8_sub_scaled(v8 a, v8 b, f8 factor) {
    return (v8){f8_nmadd(b.x, factor, a.x), f8_nmadd(b.y, factor, a.y), f8_nmadd(b.z, factor, a.z)};
}

LANES_INLINE v8 v8_lerp(v8 a, v8 b, f8 t) {
    return v8_add_scaled(a, v8_sub(b, a), t);
}

LANES_INLINE v8 v8_min(v8 a, v8 b) {
    return (v8){f8_min(a.x, b.x), f8_min(a.y, b.y), f8_min(a.z, b.z)};
}

LANES_INLINE v8 v8_max(v8 a, v8 b) {
    return (v8){f8_max(a.x, b.x), f8_max(a.y, b.y), f8_max(a.z, b.z)};
}

LANES_INLINE v8 v8_select(m8 choice, v8 yes, v8 no) {
    return (v8){f8_select(choice, yes.x, no.x), f8_select(choice, yes.y, no.y),
                f8_select(choice, yes.z, no.z)};
}

// The dot product, plus a number that comes for free.
LANES_INLINE f8 v8_dot_plus(v8 a, v8 b, f8 extra) {
    return f8_madd(a.z, b.z, f8_madd(a.y, b.y, f8_madd(a.x, b.x, extra)));
}

LANES_INLINE f8 v8_dot(v8 a, v8 b) {
    return f8_madd(a.z, b.z, f8_madd(a.y, b.y, f8_mul(a.x, b.x)));
}

// The square of the length, kept just above zero so that it can be divided by.
LANES_INLINE f8 v8_square(v8 v) {
    return v8_dot_plus(v, v, f8_splat(1e-24f));
}

LANES_INLINE v8 v8_unit(v8 v) {
    return v8_scale(v, f8_div(f8_splat(1), f8_sqrt(v8_square(v))));
}

LANES_INLINE v8 v8_cross(v8 a, v8 b) {
    return (v8){f8_nmadd(a.z, b.y, f8_mul(a.y, b.z)), f8_nmadd(a.x, b.z, f8_mul(a.z, b.x)),
                f8_nmadd(a.y, b.x, f8_mul(a.x, b.y))};
}

// Adds the linear part of a map, applied to v, to a sum.
LANES_INLINE v8 v8_add_mapped(v8 sum, const bwi_affine *map, v8 v) {
    sum = v8_add_scaled(sum, v8_splat(map->x), v.x);
    sum = v8_add_scaled(sum, v8_splat(map->y), v.y);
    return v8_add_scaled(sum, v8_splat(map->z), v.z);
}

LANES_INLINE v8 v8_combine(v8 x, v8 y, v8 z, v8 amounts) {
    return v8_add_scaled(v8_add_scaled(v8_scale(x, amounts.x), y, amounts.y), z, amounts.z);
}

LANES_INLINE v8 v8_map_vector(const bwi_affine *map, v8 v) {
    return v8_combine(v8_splat(map->x), v8_splat(map->y), v8_splat(map->z), v);
}

LANES_INLINE v8 v8_map_point(const bwi_affine *map, v8 point) {
    return v8_add_mapped(v8_splat(map->origin), map, point);
}

// An initializer of the addresses of eight items, where the argument says where item `lane` is.
#define LANE_ADDRESSES(at)                                                                         \
    { at(0), at(1), at(2), at(3), at(4), at(5), at(6), at(7) }

// Eight items in a row, `stride` bytes apart.
LANES_INLINE v8 v8_load_row(const void *first, size_t stride) {
#define AT(lane) (const void *)((const char *)first + (lane)*stride)
    const float *const points[BWI_LANES] = LANE_ADDRESSES(AT);
#undef AT
    return v8_from_points(points);
}

// Eight items of an array, by index.
LANES_INLINE v8 v8_gather(const void *array, size_t stride, const bwi_indices *indices) {
#define AT(lane) (const void *)((const char *)array + indices->lanes[lane] * stride)
    const float *const points[BWI_LANES] = LANE_ADDRESSES(AT);
#undef AT
    return v8_from_points(points);
}

LANES_INLINE void v8_store_points(bwi_point *first, v8 v) {
#define AT(lane) (float *)(first + (lane))
    float *const points[BWI_LANES] = LANE_ADDRESSES(AT);
#undef AT
    v8_to_points(points, v);
}

LANES_INLINE void v8_scatter_points(void *array, size_t stride, const bwi_indices *indices, v8 v) {
#define AT(lane) (void *)((char *)array + indices->lanes[lane] * stride)
    float *const points[BWI_LANES] = LANE_ADDRESSES(AT);
#undef AT
    v8_to_points(points, v);
}

LANES_INLINE void v8_store_triples(void *first, size_t stride, v8 v) {
#define AT(lane) (void *)((char *)first + (lane)*stride)
    float *const triples[BWI_LANES] = LANE_ADDRESSES(AT);
#undef AT
    v8_to_triples(triples, v);
}

LANES_INLINE void v8_scatter_triples(void *array, size_t stride, const bwi_indices *indices, v8 v) {
#define AT(lane) (void *)((char *)array + indices->lanes[lane] * stride)
    float *const triples[BWI_LANES] = LANE_ADDRESSES(AT);
#undef AT
    v8_to_triples(triples, v);
}

LANES_INLINE v8 v8_load_points(const bwi_point *first) {
    return v8_load_row(first, sizeof *first);
}

#endif

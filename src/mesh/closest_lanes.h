// Closest points on eight segments or triangles at a time. Include an instruction set first.
#ifndef BILLOW_MESH_CLOSEST_LANES_H
#define BILLOW_MESH_CLOSEST_LANES_H

#include "simd/block.h"

// The quotient, held between 0 and 1. The divisor is positive.
LANES_INLINE f8 f8_share(f8 part, f8 whole) {
    return f8_clamp(f8_div(part, whole), f8_zero(), f8_splat(1));
}

// How far along each edge, from 0 to 1, it is closest to a segment that starts at the origin. Where
// the two are parallel, that is one of the many such places.
LANES_INLINE f8 edge_closest_to_segment(v8 start, v8 edge, v8 direction, f8 length) {
    f8 edge_square = v8_square(edge);
    f8 edge_along = v8_dot(edge, direction);
    f8 start_along = v8_dot(start, direction);
    f8 start_on_edge = v8_dot(start, edge);
    f8 across_square = f8_nmadd(edge_along, edge_along, f8_mul(edge_square, f8_splat(1.00001f)));
    f8 on_line = f8_share(f8_sub(f8_mul(start_along, edge_along), start_on_edge), across_square);
    f8 along = f8_clamp(f8_madd(on_line, edge_along, start_along), f8_zero(), length);
    return f8_share(f8_sub(f8_mul(along, edge_along), start_on_edge), edge_square);
}

// The weights of the corners a, b and c, at each triangle's closest place to a point.
LANES_INLINE v8 triangle_closest(v8 a, v8 b, v8 c, v8 point) {
    const f8 one = f8_splat(1);
    v8 ab = v8_sub(b, a);
    v8 ac = v8_sub(c, a);
    v8 ap = v8_sub(point, a);
    f8 bb = v8_square(ab);
    f8 cc = v8_square(ac);
    f8 bc = v8_dot(ab, ac);
    f8 pb = v8_dot(ap, ab);
    f8 pc = v8_dot(ap, ac);

    // On each side, the closest place and how much nearer than a it is, in squares.
    f8 far_square = f8_max(f8_sub(f8_add(bb, cc), f8_add(bc, bc)), f8_splat(1e-24f));
    f8 far_dot = f8_add(f8_sub(pc, pb), f8_sub(bb, bc));
    f8 on_ab = f8_share(pb, bb);
    f8 on_ac = f8_share(pc, cc);
    f8 on_bc = f8_share(far_dot, far_square);
    f8 gain_ab = f8_mul(on_ab, f8_nmadd(on_ab, bb, f8_add(pb, pb)));
    f8 gain_ac = f8_mul(on_ac, f8_nmadd(on_ac, cc, f8_add(pc, pc)));
    f8 gain_bc = f8_madd(on_bc, f8_nmadd(on_bc, far_square, f8_add(far_dot, far_dot)),
                         f8_sub(f8_add(pb, pb), bb));
    m8 takes_ac = f8_less(gain_ab, gain_ac);
    m8 takes_bc = f8_less(f8_max(gain_ab, gain_ac), gain_bc);
    f8 side_b = f8_select(takes_bc, f8_sub(one, on_bc), f8_select(takes_ac, f8_zero(), on_ab));
    f8 side_c = f8_select(takes_bc, on_bc, f8_select(takes_ac, on_ac, f8_zero()));

    f8 inverse = f8_div(one, f8_max(f8_nmadd(bc, bc, f8_mul(bb, cc)), f8_splat(1e-24f)));
    f8 face_b = f8_mul(f8_nmadd(bc, pc, f8_mul(cc, pb)), inverse);
    f8 face_c = f8_mul(f8_nmadd(bc, pb, f8_mul(bb, pc)), inverse);
    m8 within =
        f8_less(f8_zero(), f8_min(f8_min(face_b, face_c), f8_sub(one, f8_add(face_b, face_c))));
    f8 weight_b = f8_select(within, face_b, side_b);
    f8 weight_c = f8_select(within, face_c, side_c);
    return (v8){f8_sub(one, f8_add(weight_b, weight_c)), weight_b, weight_c};
}

#endif

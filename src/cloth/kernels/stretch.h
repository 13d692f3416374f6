// Edge lengths, a pair of triangles at a time. One pass for each small substep, after Macklin et
// al., "Small Steps in Physics Simulation" (2019).
#ifndef BILLOW_CLOTH_KERNELS_STRETCH_H
#define BILLOW_CLOTH_KERNELS_STRETCH_H

#include "cloth/kernels.h"

// The strain is taken as (l^2 - r^2) / (l^2 + r^2), for a length l that should be r. That needs no
// root, is zero exactly at rest, and stays finite when the edge collapses.
LANES_INLINE void solve_link(v8 *start, v8 *end, const bwi_links *link, f8 share) {
    v8 edge = v8_sub(*end, *start);
    f8 rest_square = f8_read(&link->rest_square);
    f8 ratio = f8_div(rest_square, v8_dot_plus(edge, edge, rest_square));
    f8 correction = f8_nmadd(ratio, f8_add(share, share), share);
    *start = v8_add_scaled(*start, edge, f8_mul(correction, f8_read(&link->start_share)));
    *end = v8_sub_scaled(*end, edge, f8_mul(correction, f8_read(&link->end_share)));
}

// A spring that corrects the share s of its error at once acts, on average over a pass, like one of
// stiffness s / (1 - s / 2). This is the inverse of that.
LANES_INLINE f8 link_share(const bwi_stretch *stretch, const bwi_quad_softness *softness,
                           int link) {
    if (!softness) {
        return f8_splat(stretch->relaxation);
    }
    f8 give = f8_madd(f8_splat(stretch->stretch_compliance), f8_read(&softness->stretch[link]),
                      f8_splat(0.5f));
    if (link == BWI_QUAD_DIAGONAL) {
        give = f8_madd(f8_splat(stretch->shear_compliance), f8_read(&softness->shear), give);
    }
    return f8_min(f8_rough_reciprocal(give), f8_splat(stretch->relaxation));
}

LANES_INLINE void solve_quads(const bwi_quads *quads, const bwi_quad_softness *softness,
                              const bwi_stretch *stretch, bwi_point *points) {
    v8 a = v8_gather(points, 1, &quads->corners[0]);
    v8 b = v8_gather(points, 1, &quads->corners[1]);
    v8 c = v8_gather(points, 1, &quads->corners[2]);
    v8 d = v8_gather(points, 1, &quads->corners[3]);
    solve_link(&a, &b, &quads->links[0], link_share(stretch, softness, 0));
    solve_link(&c, &d, &quads->links[1], link_share(stretch, softness, 1));
    solve_link(&b, &c, &quads->links[2], link_share(stretch, softness, 2));
    solve_link(&d, &a, &quads->links[3], link_share(stretch, softness, 3));
    solve_link(&a, &c, &quads->links[4], link_share(stretch, softness, 4));
    // In a lone triangle d is a stale copy of a, so it goes first.
    v8_scatter_points(points, 1, &quads->corners[3], d);
    v8_scatter_points(points, 1, &quads->corners[1], b);
    v8_scatter_points(points, 1, &quads->corners[0], a);
    v8_scatter_points(points, 1, &quads->corners[2], c);
}

static void solve_stretch(const bwi_fabric *fabric, const bwi_stretch *given, bwi_point *points) {
    const bwi_stretch stretch = *given;
    const bwi_quads *quads = fabric->quads;
    uint32_t count = fabric->quad_batch_count;
    if (stretch.stretch_compliance == 0 && stretch.shear_compliance == 0) {
        for (uint32_t i = 0; i < count; i++) {
            solve_quads(&quads[i], NULL, &stretch, points);
        }
        return;
    }
    for (uint32_t i = 0; i < count; i++) {
        solve_quads(&quads[i], &fabric->quad_softness[i], &stretch, points);
    }
}

#endif

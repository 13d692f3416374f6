// Bending. With p and q the unit vectors from a hinge's edge e to its two far corners, folded by
// the angle t from flat, p + q is 2 sin(t/2) times their normal, and e x (p - q) is 2 |e| cos(t/2)
// times it. So the difference below is in proportion to sin((t - rest) / 2): it has a sign, and
// takes no root and no trigonometry.
#ifndef BILLOW_CLOTH_KERNELS_BEND_H
#define BILLOW_CLOTH_KERNELS_BEND_H

#include "cloth/kernels.h"

// The share that gives a spring its true stiffness, as in stretch.h. A hinge that is far too stiff
// for that, as in a sliver, corrects less again: a run of hinges that each correct all their error
// shakes itself.
LANES_INLINE f8 hinge_share(const bwi_hinges *hinges, const bwi_bend *bend) {
    f8 stiffness = f8_mul(f8_splat(bend->stiffness), f8_read(&hinges->frequency_square));
    f8 inverse = f8_rough_reciprocal(f8_madd(stiffness, f8_splat(0.5f), f8_splat(1)));
    f8 ceiling =
        f8_min(f8_madd(inverse, f8_splat(1.2f), f8_splat(0.3f)), f8_splat(bend->largest_share));
    return f8_min(f8_mul(stiffness, inverse), ceiling);
}

LANES_INLINE void solve_hinges(const bwi_hinges *hinges, const bwi_bend *bend, bwi_point *points) {
    v8 a = v8_gather(points, 1, &hinges->corners[0]);
    v8 b = v8_gather(points, 1, &hinges->corners[1]);
    v8 c = v8_gather(points, 1, &hinges->corners[2]);
    v8 d = v8_gather(points, 1, &hinges->corners[3]);
    v8 edge = v8_sub(b, a);
    v8 p = v8_scale(v8_sub(c, a), f8_read(&hinges->c));
    v8 q = v8_scale(v8_sub(d, a), f8_read(&hinges->d));
    v8 fold = v8_add_scaled(v8_add(p, q), edge, f8_read(&hinges->b));
    fold = v8_sub_scaled(fold, v8_cross(edge, v8_sub(p, q)), f8_read(&hinges->rest_fold));

    fold = v8_scale(fold, hinge_share(hinges, bend));
    v8_scatter_points(points, 1, &hinges->corners[0],
                      v8_sub_scaled(a, fold, f8_read(&hinges->shares[0])));
    v8_scatter_points(points, 1, &hinges->corners[1],
                      v8_sub_scaled(b, fold, f8_read(&hinges->shares[1])));
    v8_scatter_points(points, 1, &hinges->corners[2],
                      v8_sub_scaled(c, fold, f8_read(&hinges->shares[2])));
    v8_scatter_points(points, 1, &hinges->corners[3],
                      v8_sub_scaled(d, fold, f8_read(&hinges->shares[3])));
}
static void solve_bend(const bwi_fabric *fabric, const bwi_bend *given, bwi_point *points) {
    const bwi_bend bend = *given;
    const bwi_hinges *hinges = fabric->hinges;
    uint32_t count = fabric->hinge_colours.batch_count;
    for (uint32_t i = 0; i < count; i++) {
        solve_hinges(&hinges[i], &bend, points);
    }
}

#endif

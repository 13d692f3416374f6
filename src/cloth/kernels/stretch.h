// Edge lengths, a pair of triangles at a time. One pass for each small substep, after Macklin et
// al., "Small Steps in Physics Simulation" (2019).
#ifndef BILLOW_CLOTH_KERNELS_STRETCH_H
#define BILLOW_CLOTH_KERNELS_STRETCH_H

#include "cloth/kernels.h"

#include <string.h>

// Links that pushed as they pull would make a skirt of a few chains as rigid as a lampshade. With
// no push at all its ring has no shape to return to, and buckles differently each time.
static const float slack_push = 0.1f;

// The strain is taken as (l^2 - r^2) / (l^2 + r^2), for a length l that should be r. That needs no
// root, is zero exactly at rest, and stays finite when the edge collapses.
LANES_HOT void solve_link(v8 *start, v8 *end, const bwi_links *link, f8 rest_square, f8 share,
                          bool slackens, f8 strongest) {
    v8 edge = v8_sub(*end, *start);
    f8 sum = v8_dot_plus(edge, edge, rest_square);
    f8 excess = f8_nmadd(rest_square, f8_splat(2), sum);
    if (slackens) {
        excess = f8_max(excess, f8_mul(excess, f8_splat(slack_push)));
    }
    f8 correction = f8_mul(excess, f8_mul(f8_rough_reciprocal(sum), share));
    correction = slackens ? f8_min(correction, strongest) : correction;
    *start = v8_add_scaled(*start, edge, f8_mul(correction, f8_read(&link->start_share)));
    *end = v8_sub_scaled(*end, edge, f8_mul(correction, f8_read(&link->end_share)));
}

// A pass over the quads, with `softness` null when every edge is rigid.
typedef struct stretch_pass {
    bwi_stretch stretch;
    const bwi_quads *quads;
    const bwi_quad_softness *softness;
    bwi_point *points;
    f8 rigid_share;
    f8 share_change; // from one batch to the next
} stretch_pass;

// A spring that corrects the share s of its error at once acts, on average over a pass, like one of
// stiffness s / (1 - s / 2). The share here is the inverse of that.
LANES_HOT void solve_side(const stretch_pass *pass, uint32_t batch, int link, v8 *start, v8 *end) {
    const bwi_quads *quads = &pass->quads[batch];
    f8 rest_square = f8_read(&quads->links[link].rest_square);
    f8 share = pass->rigid_share;
    if (pass->softness && pass->stretch.posed) {
        v8 edge = v8_sub(v8_gather(pass->stretch.posed, 1, &quads->corners[link_corner(link, 1)]),
                         v8_gather(pass->stretch.posed, 1, &quads->corners[link_corner(link, 0)]));
        rest_square = f8_max(v8_dot(edge, edge), rest_square);
    }
    if (pass->softness) {
        const bwi_quad_softness *softness = &pass->softness[batch];
        f8 give = f8_madd(f8_splat(pass->stretch.stretch_compliance),
                          f8_read(&softness->stretch[link]), f8_splat(0.5f));
        if (link == BWI_QUAD_DIAGONAL) {
            give =
                f8_madd(f8_splat(pass->stretch.shear_compliance), f8_read(&softness->shear), give);
        }
        share = f8_min(f8_rough_reciprocal(give), share);
    }
    solve_link(start, end, &quads->links[link], rest_square, share,
               pass->softness && pass->stretch.slackens, f8_splat(pass->stretch.link_pull));
}

// A batch is one long chain of dependent arithmetic. Batches of one colour share nothing, so each
// starts its successor's diagonal before it ends, and the processor has two chains to work on.
LANES_HOT void solve_colour(stretch_pass *pass, uint32_t first, uint32_t end) {
    bwi_point *points = pass->points;
    v8 a = v8_gather(points, 1, &pass->quads[first].corners[0]);
    v8 c = v8_gather(points, 1, &pass->quads[first].corners[2]);
    solve_side(pass, first, BWI_QUAD_DIAGONAL, &a, &c);
    for (uint32_t batch = first; batch < end; batch++) {
        const bwi_indices *corners = pass->quads[batch].corners;
        uint32_t next = min_u32(batch + 1, end - 1);
        v8 b = v8_gather(points, 1, &corners[1]);
        solve_side(pass, batch, 1, &a, &b);
        v8 d = v8_gather(points, 1, &corners[3]);
        solve_side(pass, batch, 2, &c, &d);
        v8 next_a = v8_gather(points, 1, &pass->quads[next].corners[0]);
        v8 next_c = v8_gather(points, 1, &pass->quads[next].corners[2]);
        solve_side(pass, batch, 4, &d, &a);
        solve_side(pass, batch, 3, &b, &c);
        solve_side(pass, next, BWI_QUAD_DIAGONAL, &next_a, &next_c);
        // In a lone triangle d is a stale copy of a, so it goes first.
        v8_scatter_points(points, 1, &corners[3], d);
        v8_scatter_points(points, 1, &corners[0], a);
        v8_scatter_points(points, 1, &corners[1], b);
        v8_scatter_points(points, 1, &corners[2], c);
        a = next_a;
        c = next_c;
        pass->rigid_share = f8_add(pass->rigid_share, pass->share_change);
    }
}

LANES_HOT void solve_colours(const bwi_fabric *fabric, const bwi_stretch *stretch,
                             const bwi_quad_softness *softness, bwi_point *points) {
    uint32_t count = fabric->quad_colours.batch_count;
    float change = (stretch->last_share - stretch->first_share) / (float)max_u32(count, 1);
    stretch_pass pass = {
        *stretch,        fabric->quads, softness, points, f8_splat(stretch->first_share),
        f8_splat(change)};
    for (uint32_t colour = 0; colour < fabric->quad_colours.count; colour++) {
        solve_colour(&pass, fabric->quad_colours.starts[colour],
                     fabric->quad_colours.starts[colour + 1]);
    }
}

static void solve_stretch(const bwi_fabric *fabric, const bwi_stretch *stretch, bwi_point *points) {
    if (stretch->stretch_compliance == 0 && stretch->shear_compliance == 0 && !stretch->slackens &&
        !stretch->posed) {
        solve_colours(fabric, stretch, NULL, points);
    } else {
        solve_colours(fabric, stretch, fabric->quad_softness, points);
    }
}

// An f8 holds two whole points, so these two need no transposes.
static void pretension(const bwi_fabric *fabric, float share, bwi_point *points,
                       bwi_point *tensions) {
    size_t count = (size_t)fabric->moving_blocks * BWI_LANES;
    if (share == 0) {
        memcpy(tensions, points, count * sizeof *points);
        return;
    }
    for (size_t i = 0; i < count; i += 2) {
        f8 position = f8_load((float *)&points[i]);
        f8_store((float *)&points[i],
                 f8_madd(f8_load((float *)&tensions[i]), f8_splat(share), position));
        f8_store((float *)&tensions[i], position);
    }
}

static void measure_tension(const bwi_fabric *fabric, const bwi_point *points,
                            bwi_point *tensions) {
    size_t count = (size_t)fabric->moving_blocks * BWI_LANES;
    for (size_t i = 0; i < count; i += 2) {
        f8_store((float *)&tensions[i],
                 f8_sub(f8_load((const float *)&points[i]), f8_load((float *)&tensions[i])));
    }
}

#endif

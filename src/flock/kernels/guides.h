// Steering by goals, attractors and paths.
#ifndef BILLOW_FLOCK_KERNELS_GUIDES_H
#define BILLOW_FLOCK_KERNELS_GUIDES_H

#include "flock/kernels/block.h"

// Toward the velocity that is wanted, and not only along it, or boids would orbit. The result is at
// most 1 long, and fades as the two velocities meet.
LANES_INLINE v8 seek(v8 direction, v8 velocity, f8 cruise_speed) {
    f8 speed = f8_max(v8_length(velocity), cruise_speed);
    v8 change = v8_sub(v8_toward(direction, speed), velocity);
    // With the way behind it, a boid turns as well as brakes.
    v8 heading = v8_toward(velocity, f8_one());
    f8 behind = f8_max(f8_sub(f8_sub(f8_zero(), v8_dot(change, heading)), speed), f8_zero());
    change = v8_add(change, v8_toward(v8_across(change, heading), f8_add(behind, behind)));
    f8 slight = f8_mul(speed, f8_splat(0.25f));
    return v8_scale(change, f8_rough_rsqrt(f8_max(v8_square(change), f8_mul(slight, slight))));
}

// Along the nearest stretch, and from further than the radius more toward it than along it. Of two
// stretches that are as near, as they are outside a corner, the later leads on.
LANES_INLINE v8 way_along_path(const bwi_guide *path, v8 position) {
    f8 nearest = f8_splat(INFINITY);
    v8 inward = v8_zero();
    v8 onward = v8_zero();
    for (uint32_t i = 0; i + 1 < path->point_count + path->closed; i++) {
        bw_vec3 stretch = vec3_sub(path->points[(i + 1) % path->point_count], path->points[i]);
        float length = vec3_length(stretch);
        if (length < 1e-6f) {
            continue;
        }
        v8 direction = v8_splat(vec3_scale(stretch, 1 / length));
        v8 offset = v8_sub(v8_splat(path->points[i]), position);
        f8 along = f8_sub(f8_zero(), v8_dot(offset, direction));
        offset = v8_add_scaled(offset, direction, f8_clamp(along, f8_zero(), f8_splat(length)));
        f8 square = v8_square(offset);
        square =
            f8_select(f8_less(along, f8_splat(length)), square, f8_mul(square, f8_splat(1.01f)));
        m8 nearer = f8_less(square, nearest);
        nearest = f8_min(square, nearest);
        inward = v8_select(nearer, offset, inward);
        onward = v8_select(nearer, direction, onward);
    }
    f8 pull = f8_mul(v8_length(inward), f8_splat(1 / (path->radius * path->radius)));
    return v8_add_scaled(onward, inward, f8_min(pull, f8_splat(4 / path->radius)));
}

// At most 1 long.
LANES_INLINE v8 guide_urge(const bwi_guide *guide, v8 position, v8 velocity, f8 cruise_speed) {
    if (guide->kind == BW_GUIDE_PATH) {
        return seek(way_along_path(guide, position), velocity, cruise_speed);
    }
    v8 offset = v8_sub(v8_splat(guide->points[0]), position);
    f8 outward = f8_min(f8_mul(v8_length(offset), f8_splat(1 / guide->radius)), f8_one());
    return guide->kind == BW_GUIDE_GOAL
               ? v8_scale(seek(offset, velocity, cruise_speed), f8_mul(outward, outward))
               : v8_toward(offset, f8_sub(f8_one(), outward));
}

// `guides` has a bit for each that is present.
LANES_APART v8 follow_guides(const bwi_flock *flock, uint32_t guides, const breed *kind,
                             const v8 *position, const v8 *velocity) {
    f8 cruise_speed = f8_mul(kind->of[BW_SPECIES_CRUISE_SPEED], kind->factors.y);
    v8 sum = v8_zero();
    for (; guides; guides &= guides - 1) {
        const bwi_guide *guide = &flock->guides[lowest_lane(guides)];
        if (guide->species & kind->set) {
            f8 strength = f8_mul(f8_splat(guide->strength), lanes_among(kind, guide->species));
            sum =
                v8_add_scaled(sum, guide_urge(guide, *position, *velocity, cruise_speed), strength);
        }
    }
    return sum;
}

#endif

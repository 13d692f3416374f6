// Verlet integration, and the limits that act on one particle at a time. Tethers are the long range
// attachments of Kim, Chentanez and Mueller (2012).
#ifndef BILLOW_CLOTH_KERNELS_INTEGRATE_H
#define BILLOW_CLOTH_KERNELS_INTEGRATE_H

#include "cloth/kernels/maps.h"

// With u the air's velocity past the cloth, and c the cosine between u and the normal, drag is
// c |u|^2 along u, and lift is c sqrt(1 - c^2) |u|^2 across it.
LANES_INLINE v8 air_push(const bwi_fabric *fabric, const bwi_motion *motion, uint32_t block, v8 u) {
    // The drag of cloth that is edge on, as a share of its drag face on.
    const f8 skin_friction = f8_splat(0.05f);
    f8 lightness = f8_rough_reciprocal(map_at(fabric, BW_CLOTH_DENSITY, block));
    f8 drag = f8_mul(mapped(fabric, BW_CLOTH_DRAG, block, motion->drag), lightness);
    f8 lift = f8_mul(mapped(fabric, BW_CLOTH_LIFT, block, motion->lift), lightness);
    v8 normal = v8_read(&motion->normals[block]);
    f8 square = v8_square(u);
    f8 slowness = f8_rough_rsqrt(square);
    f8 speed = f8_mul(square, slowness);
    f8 facing = v8_dot(u, normal);
    f8 along_flow = f8_mul(drag, f8_madd(skin_friction, speed, f8_abs(facing)));
    along_flow = f8_nmadd(f8_mul(lift, slowness), f8_mul(facing, facing), along_flow);
    f8 along_normal = f8_mul(f8_mul(lift, speed), facing);
    // However light the cloth, air never drives it past the air's own speed.
    f8 restraint = f8_rough_reciprocal(f8_max(f8_mul(f8_add(drag, lift), speed), f8_splat(1)));
    return v8_add_scaled(v8_scale(u, f8_mul(along_flow, restraint)), normal,
                         f8_mul(along_normal, restraint));
}

// The share of a velocity that decays at this rate in a substep, where the rate is times the
// substep.
LANES_INLINE f8 share_lost(f8 rate) {
    return f8_min(f8_mul(rate, f8_rough_reciprocal(f8_madd(rate, f8_splat(0.5f), f8_splat(1)))),
                  f8_splat(1));
}

// The pull back to the animated shape, and the gravity that the shape already has in it.
LANES_INLINE v8 shape_push(const bwi_fabric *fabric, const bwi_motion *motion, uint32_t block,
                           v8 position) {
    f8 held =
        f8_mul(map_at(fabric, BW_CLOTH_HOLD_SHAPE, block), map_at(fabric, BW_CLOTH_GRAVITY, block));
    v8 push = v8_scale(v8_splat(motion->support), held);
    if (motion->shape_phase > 0) {
        f8 phase = mapped(fabric, BW_CLOTH_SHAPE_FREQUENCY, block, motion->shape_phase);
        v8 way = v8_sub(skinned_at(&motion->target, block, motion->target.fraction - motion->share),
                        position);
        push = v8_add_scaled(push, way, f8_min(f8_mul(phase, phase), f8_splat(1)));
    }
    return push;
}

LANES_INLINE v8 next_velocity(const bwi_fabric *fabric, const bwi_motion *motion, uint32_t block,
                              v8 position, v8 velocity, f8 speed_square) {
    f8 damping = map_at(fabric, BW_CLOTH_DAMPING, block);
    f8 kept = f8_sub(f8_splat(1), share_lost(f8_mul(damping, f8_splat(motion->damping))));
    kept = f8_max(f8_nmadd(f8_mul(damping, f8_splat(motion->dry_damping)),
                           f8_rough_rsqrt(speed_square), kept),
                  f8_zero());
    v8 push = v8_add_scaled(v8_splat(motion->field.origin), v8_splat(motion->gravity),
                            map_at(fabric, BW_CLOTH_GRAVITY, block));
    if (motion->shaped) {
        push = v8_add(push, shape_push(fabric, motion, block, position));
    }
    if (motion->normals || motion->wind_drag > 0) {
        v8 air =
            motion->turning ? v8_map_point(&motion->air, position) : v8_splat(motion->air.origin);
        if (motion->normals) {
            push = v8_add(push, air_push(fabric, motion, block, v8_sub(air, velocity)));
        }
        if (motion->wind_drag > 0) {
            f8 lost = share_lost(mapped(fabric, BW_CLOTH_WIND_DRAG, block, motion->wind_drag));
            push = v8_add_scaled(push, air, lost);
            kept = f8_nmadd(kept, lost, kept);
        }
    }
    if (motion->turning) {
        push = v8_add_mapped(push, &motion->field, position);
        velocity = v8_map_vector(&motion->carry, velocity);
    }
    return v8_add_scaled(push, velocity, kept);
}

// Only pulls. Pushing would make a hanging skirt stand out like a lampshade.
LANES_INLINE v8 keep_within(v8 position, v8 center, f8 radius) {
    v8 offset = v8_sub(position, center);
    f8 excess = f8_sub(f8_splat(1), f8_div(radius, f8_sqrt(v8_square(offset))));
    return v8_sub_scaled(position, offset, f8_max(excess, f8_zero()));
}

// Two short loops overlap their blocks better than one long one does. Between them a block's points
// are replaced by its vectors, which saves transposing them twice.
static bwi_vectors *in_place_of(bwi_point *points, uint32_t block) {
    return (void *)(points + block * BWI_LANES);
}

// Returns the sum of the squares of the speeds.
static float move_freely(const bwi_fabric *fabric, const bwi_motion *motion,
                         bwi_point *restrict points, bwi_vectors *restrict previous) {
    f8 speed_squares = f8_zero();
    for (uint32_t block = 0, count = fabric->moving_blocks; block < count; block++) {
        v8 position = v8_load_points(points + block * BWI_LANES);
        v8 velocity = v8_sub(position, v8_read(&previous[block]));
        f8 speed_square = v8_square(velocity);
        speed_squares = f8_add(speed_squares, speed_square);
        v8_write(&previous[block], position);
        v8_write(in_place_of(points, block),
                 v8_add(position,
                        next_velocity(fabric, motion, block, position, velocity, speed_square)));
    }
    return f8_sum(speed_squares);
}

static void pull_tethers(const bwi_fabric *fabric, const bwi_motion *motion,
                         bwi_point *restrict points) {
    const bwi_tethers *tethers = fabric->tethers;
    const float tether_slack = motion->tether_slack;
    const bwi_target *posed = motion->skin_stretch ? &motion->target : NULL;
    for (uint32_t block = 0, count = fabric->moving_blocks; block < count; block++) {
        v8 position = v8_read(in_place_of(points, block));
        if (tethers) {
            v8 anchor = v8_gather(points, 1, &tethers[block].anchors);
            f8 length = f8_read(&tethers[block].lengths);
            if (posed) {
                v8 way = v8_sub(skinned_at(posed, block, posed->fraction), anchor);
                length = f8_max(f8_sqrt(v8_square(way)), length);
            }
            length =
                f8_madd(length, mapped(fabric, BW_CLOTH_TETHER_SLACK, block, tether_slack), length);
            position = keep_within(position, anchor, length);
        }
        v8_store_points(points + block * BWI_LANES, position);
    }
}

static float integrate(const bwi_fabric *fabric, const bwi_motion *motion, bwi_point *points,
                       bwi_vectors *previous) {
    for (uint32_t block = fabric->moving_blocks; block < fabric->block_count; block++) {
        v8_store_points(points + block * BWI_LANES,
                        skinned_at(&motion->target, block, motion->target.fraction));
    }
    float speed_squares = move_freely(fabric, motion, points, previous);
    pull_tethers(fabric, motion, points);
    return sqrtf(speed_squares / (float)max_u32(fabric->moving_blocks * BWI_LANES, 1));
}

static void limit(const bwi_fabric *fabric, const bwi_target *target, bwi_point *points) {
    for (uint32_t block = 0; block < fabric->loose_blocks; block++) {
        f8 radius = leash_at(fabric, target, block);
        v8_store_points(points + block * BWI_LANES,
                        keep_within(v8_load_points(points + block * BWI_LANES),
                                    skinned_at(target, block, target->fraction), radius));
    }
}

static void carry_along(const bwi_fabric *fabric, const bwi_affine *shift, float inertia,
                        bwi_point *points, bwi_vectors *previous) {
    for (uint32_t block = 0; block < fabric->moving_blocks; block++) {
        f8 share = f8_max(
            f8_sub(f8_splat(1), mapped(fabric, BW_CLOTH_POSE_INERTIA, block, inertia)), f8_zero());
        v8 now = v8_load_points(points + block * BWI_LANES);
        v8 then = v8_read(&previous[block]);
        v8_store_points(points + block * BWI_LANES,
                        v8_add_scaled(now, v8_map_point(shift, now), share));
        v8_write(&previous[block], v8_add_scaled(then, v8_map_point(shift, then), share));
    }
}

#endif

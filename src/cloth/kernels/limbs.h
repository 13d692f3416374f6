// Chains of joints, eight at a time, from the roots to the tips. Each particle is put at its limb's
// length from a parent that is already in place, so one pass leaves no stretch at all. That alone
// makes parents deaf to their children; the recoil of Mueller, Kim and Chentanez, "Fast Simulation
// of Inextensible Hair and Fur" (2012), gives them the pull back a substep later.
//
// A particle's turn is the rotation, from the animation, of the joint that it hangs from.
#ifndef BILLOW_CLOTH_KERNELS_LIMBS_H
#define BILLOW_CLOTH_KERNELS_LIMBS_H

#include "cloth/kernels/collide.h"
#include "simd/quaternions.h"

#include <string.h>

LANES_INLINE bwi_indices look_up(const uint32_t *table, const bwi_indices *keys) {
    bwi_indices found;
    for (int lane = 0; lane < BWI_LANES; lane++) {
        found.lanes[lane] = table[keys->lanes[lane]];
    }
    return found;
}

static bool place_knots(const bwi_fabric *fabric, const bwi_affine *joints,
                        const uint32_t *joint_of, float unit, bwi_point *animated) {
    uint32_t flat = 0;
    for (uint32_t block = 0; block < fabric->block_count; block++) {
        const bwi_knots *knots = &fabric->knots[block];
        bwi_indices at = look_up(joint_of, &knots->joints);
        v8 position = v8_gather_last(joints + 1, sizeof *joints, &at);
        bool roots = block < fabric->loose_blocks || block >= fabric->moving_blocks;
        if (knots->has_tips || roots) {
            v8 x = v8_gather(&joints->x, sizeof *joints, &at);
            v8 y = v8_gather(&joints->y, sizeof *joints, &at);
            v8 z = v8_gather(&joints->z, sizeof *joints, &at);
            position = v8_add(position, v8_combine(x, y, z, v8_read(&knots->tips)));
            flat |=
                roots ? m8_bits(f8_less(f8_abs(v8_dot(x, v8_cross(y, z))), f8_splat(1e-18f))) : 0;
        }
        v8_store_points(animated + block * BWI_LANES, v8_scale(position, f8_splat(unit)));
    }
    return flat == 0;
}

static void find_limbs(const bwi_fabric *fabric, const bwi_point *animated, bwi_vectors *limbs) {
    for (uint32_t block = fabric->loose_blocks; block < fabric->moving_blocks; block++) {
        v8_write(&limbs[block], v8_sub(v8_load_points(animated + block * BWI_LANES),
                                       v8_gather(animated, 1, &fabric->limbs[block].parents)));
    }
}

// The nearest unit vector whose cosine with the unit axis is at least the one given.
LANES_INLINE v8 keep_in_cone(v8 direction, v8 axis, f8 cosine) {
    f8 along = v8_dot(direction, axis);
    v8 across = v8_sub_scaled(direction, axis, along);
    f8 sine_square = f8_max(f8_nmadd(cosine, cosine, f8_splat(1)), f8_zero());
    v8 edge = v8_add_scaled(v8_scale(axis, cosine), across,
                            f8_sqrt(f8_div(sine_square, v8_square(across))));
    return v8_select(f8_less(along, cosine), edge, direction);
}

// A limb's end is on a sphere, and the part of that within max_distance of its animated position is
// a cone, by the law of cosines.
LANES_INLINE v8 keep_near_pose(const bwi_fabric *fabric, const bwi_target *target, uint32_t block,
                               v8 parent, v8 direction, f8 length) {
    v8 way = v8_sub(skinned_at(target, block, target->fraction), parent);
    f8 radius = leash_at(fabric, target, block);
    f8 distance = f8_sqrt(v8_square(way));
    f8 squares = v8_dot_plus(way, way, f8_nmadd(radius, radius, f8_mul(length, length)));
    f8 cosine = f8_div(squares, f8_mul(f8_add(length, length), distance));
    return keep_in_cone(direction, v8_scale(way, f8_div(f8_splat(1), distance)),
                        f8_clamp(cosine, f8_splat(-1), f8_splat(1)));
}

LANES_INLINE bool touch_any_kind(const bwi_fabric *fabric, const bwi_contact *contact,
                                 const bwi_obstacle *obstacle, uint32_t block, v8 *position) {
    switch (obstacle->kind) {
    case BWI_OBSTACLE_SPHERE:
        return touch(fabric, contact, obstacle, BWI_OBSTACLE_SPHERE, block, position);
    case BWI_OBSTACLE_CAPSULE:
        return touch(fabric, contact, obstacle, BWI_OBSTACLE_CAPSULE, block, position);
    default:
        return touch(fabric, contact, obstacle, obstacle->kind, block, position);
    }
}

// A block of limbs, before their ends are placed.
typedef struct limb_block {
    v8 parent;
    v8 rest; // Where the animation and the turns above would have the limb point. Not unit.
    f8 length;
} limb_block;

// The part of a limb's sphere that is in front of a plane is a cone too.
static void keep_before_planes(const bwi_fabric *fabric, const bwi_contact *contact, uint32_t block,
                               const limb_block *limbs, v8 *direction) {
    bwi_span span = fabric->guards->fence_spans[block];
    for (uint32_t i = span.first; i < span.first + span.count; i++) {
        plane_lanes planes = planes_at(fabric, contact, &fabric->guards->fences[i], limbs->parent);
        f8 cosine = f8_clamp(f8_div(planes.depth, limbs->length), f8_splat(-1), f8_splat(1));
        *direction = keep_in_cone(*direction, planes.normal, cosine);
    }
}

// Colliders come last, and so outrank the limits.
LANES_INLINE v8 aim(const bwi_fabric *fabric, const bwi_swing *swing, uint32_t block,
                    const limb_block *limbs, v8 rest_direction, v8 end) {
    f8 phase = mapped(fabric, BW_CLOTH_ANGLE_FREQUENCY, block, swing->angle_phase);
    f8 pull = f8_madd(phase, phase, f8_splat(1e-12f));
    v8 direction = v8_unit(v8_add_scaled(v8_sub(end, limbs->parent), limbs->rest, pull));
    if (swing->target.limited) {
        direction =
            keep_near_pose(fabric, &swing->target, block, limbs->parent, direction, limbs->length);
    }
    if (swing->angle_limit < BWI_PI) {
        f8 limit = mapped(fabric, BW_CLOTH_ANGLE_LIMIT, block, swing->angle_limit);
        f8 cosine = f8_cos(f8_min(limit, f8_splat(BWI_PI)));
        cosine = swing->yielded ? f8_min(f8_read(&swing->yielded[block]), cosine) : cosine;
        direction = keep_in_cone(direction, rest_direction, cosine);
    }
    if (swing->contact.moment.to) {
        limb_block copy = *limbs;
        v8 turned = direction;
        keep_before_planes(fabric, &swing->contact, block, &copy, &turned);
        direction = turned;
    }
    end = v8_add_scaled(limbs->parent, direction, limbs->length);
    for (uint32_t i = 0; i < swing->contact.obstacle_count; i++) {
        if (touch_any_kind(fabric, &swing->contact, &swing->contact.obstacles[i], block, &end)) {
            direction = v8_unit(v8_sub(end, limbs->parent));
            end = v8_add_scaled(limbs->parent, direction, limbs->length);
        }
    }
    return direction;
}

// A particle's recoil is used up here, before its child writes the next.
LANES_INLINE v8 take_recoil(const bwi_fabric *fabric, const bwi_swing *swing, uint32_t block,
                            v8 end) {
    bwi_point *recoils = swing->recoils + block * BWI_LANES;
    f8 share = f8_min(mapped(fabric, BW_CLOTH_RECOIL, block, swing->recoil), f8_splat(1));
    end = v8_add_scaled(end, v8_load_points(recoils), share);
    memset(recoils, 0, BWI_LANES * sizeof *recoils);
    return end;
}

// Returns the limbs' lengths.
LANES_INLINE f8 swing_block(const bwi_fabric *fabric, const bwi_swing *swing, uint32_t block,
                            bwi_point *points) {
    const bwi_limbs *links = &fabric->limbs[block];
    q8 turn = q8_gather(swing->turns, 1, &links->turns);
    v8 limb = v8_lerp(v8_read(&swing->limbs_to[block]), v8_read(&swing->limbs_from[block]),
                      f8_splat(1 - swing->target.fraction));
    limb_block limbs = {v8_gather(points, 1, &links->parents), q8_rotate(turn, limb),
                        f8_sqrt(v8_square(limb))};
    v8 direction = v8_scale(limbs.rest, f8_div(f8_splat(1), limbs.length));
    if (!links->carried) {
        v8 end = v8_load_points(points + block * BWI_LANES);
        end = swing->recoil > 0 ? take_recoil(fabric, swing, block, end) : end;
        v8 rest_direction = direction;
        direction = aim(fabric, swing, block, &limbs, rest_direction, end);
        turn = q8_multiply(q8_between(rest_direction, direction), turn);
        if (swing->recoil > 0) {
            f8 excess = f8_sub(v8_dot(v8_sub(end, limbs.parent), direction), limbs.length);
            // A push, handed up a chain that lies on a collider, would make it flutter.
            excess = f8_max(excess, f8_zero());
            v8_scatter_points(swing->recoils, 1, &links->recoils, v8_scale(direction, excess));
        }
    }
    q8_store(swing->turns + block * BWI_LANES, turn);
    v8_store_points(points + block * BWI_LANES,
                    v8_add_scaled(limbs.parent, direction, limbs.length));
    return links->carried ? f8_splat(1) : limbs.length;
}

static bool swing_limbs(const bwi_fabric *fabric, const bwi_swing *swing, bwi_point *points) {
    // Limbs that hang from a root start from this, the turn past the last slot.
    swing->turns[fabric->block_count * BWI_LANES] = quat_identity();
    f8 shortest = f8_splat(1);
    for (uint32_t block = fabric->loose_blocks; block < fabric->moving_blocks; block++) {
        shortest = f8_min(shortest, swing_block(fabric, swing, block, points));
    }
    return m8_bits(f8_less(shortest, f8_splat(1e-6f))) == 0;
}

static void yield_turns(const bwi_fabric *fabric, const bw_quat *turns, float angle,
                        bwi_floats *cosines) {
    const f8 one = f8_splat(1);
    f8 yield_cosine = f8_splat(bwi_cos(angle));
    f8 yield_sine = f8_splat(bwi_sin(angle));
    for (uint32_t block = fabric->loose_blocks; block < fabric->moving_blocks; block++) {
        q8 above = q8_gather(turns, 1, &fabric->limbs[block].turns);
        q8 own = q8_load(turns + block * BWI_LANES);
        f8 half = v8_dot_plus(above.v, own.v, f8_mul(above.w, own.w));
        f8 cosine = f8_min(f8_madd(f8_add(half, half), half, f8_splat(-1)), yield_cosine);
        f8 sine = f8_sqrt(f8_max(f8_nmadd(cosine, cosine, one), f8_zero()));
        f8_store(cosines[block].lanes, f8_madd(sine, yield_sine, f8_mul(cosine, yield_cosine)));
    }
}

// The roll is the one that best takes the animated offsets of the limb's neighbours to their real
// ones. A slight preference for none keeps it steady where the surface is crumpled.
static void roll_joints(const bwi_fabric *fabric, const bwi_point *animated,
                        const bwi_point *points, const bw_quat *turns, bw_quat *rolled) {
    const f8 preference = f8_splat(0.1f);
    rolled[fabric->block_count * BWI_LANES] = quat_identity();
    for (uint32_t block = fabric->loose_blocks; block < fabric->moving_blocks; block++) {
        q8 turn = q8_load(turns + block * BWI_LANES);
        v8 rest_end = v8_load_points(animated + block * BWI_LANES);
        v8 end = v8_load_points(points + block * BWI_LANES);
        v8 axis = v8_unit(v8_sub(end, v8_gather(points, 1, &fabric->limbs[block].parents)));
        f8 cosine = f8_splat(1e-12f);
        f8 sine = f8_zero();
        bwi_span ring = fabric->rings[block];
        for (uint32_t spoke = ring.first; spoke < ring.first + ring.count; spoke++) {
            const bwi_indices *slots = &fabric->spokes[spoke].slots;
            v8 rest =
                q8_rotate(turn, v8_sub(v8_gather(animated, sizeof *animated, slots), rest_end));
            v8 real = v8_sub(v8_gather(points, sizeof *points, slots), end);
            rest = v8_sub_scaled(rest, axis, v8_dot(rest, axis));
            cosine = v8_dot_plus(rest, v8_add_scaled(real, rest, preference), cosine);
            sine = v8_dot_plus(axis, v8_cross(rest, real), sine);
        }
        f8 size = f8_sqrt(f8_madd(sine, sine, f8_mul(cosine, cosine)));
        f8 w = f8_max(f8_add(size, cosine), f8_splat(1e-12f));
        sine = f8_mul(sine, f8_read(&fabric->limbs[block].may_roll));
        f8 scale = f8_div(f8_splat(1), f8_sqrt(f8_madd(sine, sine, f8_mul(w, w))));
        q8 roll = {v8_scale(axis, f8_mul(sine, scale)), f8_mul(w, scale)};
        q8_store(rolled + block * BWI_LANES, q8_multiply(roll, turn));
    }
}

// A joint's own swing is what its turn adds to the one above. Its axis is taken into the joint's
// space, before the joint's scale, and is reversed by a mirror above the joint.
static void turn_joints(const bwi_fabric *fabric, const bw_quat *turns, const bwi_affine *joints,
                        const uint32_t *joint_of, bw_transform *pose) {
    for (uint32_t block = fabric->loose_blocks; block < fabric->moving_blocks; block++) {
        const bwi_limbs *links = &fabric->limbs[block];
        if (links->carried) {
            continue;
        }
        bwi_indices at = look_up(joint_of, &links->joints);
        q8 swing = q8_multiply(q8_conjugate(q8_gather(turns, 1, &links->turns)),
                               q8_load(turns + block * BWI_LANES));
        v8 x = v8_gather(&joints->x, sizeof *joints, &at);
        v8 y = v8_gather(&joints->y, sizeof *joints, &at);
        v8 z = v8_gather(&joints->z, sizeof *joints, &at);
        v8 scale = v8_gather_last(pose + 1, sizeof *pose, &at);
        f8 volume = f8_mul(v8_dot(x, v8_cross(y, z)), f8_mul(f8_mul(scale.x, scale.y), scale.z));
        v8 axis = {f8_mul(v8_dot(x, swing.v), f8_sign(scale.x)),
                   f8_mul(v8_dot(y, swing.v), f8_sign(scale.y)),
                   f8_mul(v8_dot(z, swing.v), f8_sign(scale.z))};
        f8 size = f8_sqrt(f8_div(v8_dot(swing.v, swing.v), v8_square(axis)));
        swing.v = v8_scale(axis, f8_mul(size, f8_sign(volume)));
        q8 local = q8_gather(&pose->rotation, sizeof *pose, &at);
        q8_scatter(&pose->rotation, sizeof *pose, &at, q8_multiply(local, swing));
    }
}

#endif

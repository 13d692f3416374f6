// Backstops and layers. See cloth/guards.h.
#ifndef BILLOW_CLOTH_KERNELS_GUARDS_H
#define BILLOW_CLOTH_KERNELS_GUARDS_H

#include "cloth/kernels/deform.h"
#include "cloth/kernels/limbs.h"

// `frames` are a mesh's bones, or for chains the character's joints.
static void turn_outwards(const bwi_fabric *fabric, const bwi_affine *frames,
                          const uint32_t *joint_of, bwi_watch *watches) {
    for (uint32_t block = 0; block < fabric->moving_blocks; block++) {
        blended_map map;
        if (fabric->limbs) {
            bwi_indices at = look_up(joint_of, &fabric->knots[block].joints);
            map.x = v8_gather(&frames->x, sizeof *frames, &at);
            map.y = v8_gather(&frames->y, sizeof *frames, &at);
            map.z = v8_gather(&frames->z, sizeof *frames, &at);
        } else {
            map = blend_frames(&fabric->skin, block, frames);
        }
        v8_write(&watches[block].outwards,
                 blended_direction(&map, &fabric->guards->outwards[block]));
    }
}

// The backstop stands for the body, and rubs as the body would.
static void stop_backs(const bwi_fabric *fabric, const bwi_backstop *backstop, bwi_point *points) {
    const bwi_target *target = backstop->target;
    for (uint32_t block = 0; block < fabric->moving_blocks; block++) {
        v8 position = v8_load_points(points + block * BWI_LANES);
        v8 outward = v8_read(&backstop->watches[block].outwards);
        f8 sunk = v8_dot(v8_sub(skinned_at(target, block, target->fraction), position), outward);
        f8 depth = f8_sub(sunk, mapped(fabric, BW_CLOTH_BACKSTOP, block, backstop->depth));
        if (m8_bits(f8_less(f8_zero(), depth)) == 0) {
            continue;
        }
        depth = f8_max(depth, f8_zero());
        v8 slip = v8_sub_scaled(v8_sub(position, v8_read(&backstop->previous[block])),
                                v8_sub(v8_read(&target->to[block]), v8_read(&target->from[block])),
                                f8_splat(backstop->share));
        f8 friction = mapped(fabric, BW_CLOTH_FRICTION, block, backstop->friction);
        position = rub(position, slip, outward, f8_mul(friction, depth));
        v8_store_points(points + block * BWI_LANES, v8_add_scaled(position, outward, depth));
    }
}

typedef struct tile_lanes {
    v8 corner, u, v; // The first corner, and the edges from it.
    v8 cross;
} tile_lanes;

LANES_INLINE tile_lanes read_tiles(const bwi_layering *layering, const bwi_indices *tiles) {
    bwi_indices slots[3];
    for (int lane = 0; lane < BWI_LANES; lane++) {
        const uint32_t *corners = layering->lower->guards->tiles[tiles->lanes[lane]].corners;
        slots[0].lanes[lane] = corners[0];
        slots[1].lanes[lane] = corners[1];
        slots[2].lanes[lane] = corners[2];
    }
    v8 corner = v8_gather(layering->points, sizeof(bwi_point), &slots[0]);
    v8 u = v8_sub(v8_gather(layering->points, sizeof(bwi_point), &slots[1]), corner);
    v8 v = v8_sub(v8_gather(layering->points, sizeof(bwi_point), &slots[2]), corner);
    return (tile_lanes){corner, u, v, v8_cross(u, v)};
}

// A block may sit on several cloths, each with lanes of its own.
LANES_INLINE m8 seated(const bwi_seats *seats) {
    return f8_less(f8_zero(), f8_abs(f8_read(&seats->sides)));
}

// From where the animation has the lower cloth at one end of the step.
static void center_spheres(const bwi_layering *layering, uint32_t end, bwi_watch *watches) {
    for (uint32_t i = 0; i < layering->underlay->count; i++) {
        const bwi_seats *seats = &layering->underlay->seats[i];
        tile_lanes tile = read_tiles(layering, &seats->tiles);
        v8 place = {f8_read(&seats->u), f8_read(&seats->v), f8_read(&seats->heights)};
        v8 center = v8_add(tile.corner, v8_combine(tile.u, tile.v, v8_unit(tile.cross), place));
        bwi_vectors *centers = &watches[seats->block].centers[end];
        v8_write(centers, v8_select(seated(seats), center, v8_read(centers)));
    }
}

LANES_INLINE v8 keep_in_sphere(const bwi_fabric *fabric, const bwi_layering *layering,
                               const bwi_seats *seats, const bwi_watch *watch, v8 position) {
    v8 center = v8_lerp(v8_read(&watch->centers[1]), v8_read(&watch->centers[0]),
                        f8_splat(1 - layering->fraction));
    f8 radius = f8_add(mapped(fabric, BW_CLOTH_LAYER_RADIUS, seats->block, layering->radius),
                       f8_read(&seats->slacks));
    v8 offset = v8_sub(position, center);
    f8 excess = f8_sub(f8_splat(1), f8_div(radius, f8_sqrt(v8_square(offset))));
    return v8_select(seated(seats), v8_sub_scaled(position, offset, f8_max(excess, f8_zero())),
                     position);
}

// A walk of eight particles over a lower cloth, each toward the triangle that it is above.
typedef struct stroll {
    bwi_indices tiles;
    bwi_indices came_from;
    uint32_t walking; // A bit for each lane.
    tile_lanes tile;
    f8 least_weight; // Below 0 off the triangle.
} stroll;

// A lane stops at a border, and on a ridge, where each triangle would send it to the other.
LANES_INLINE bool hop(const bwi_layering *layering, stroll *walk, v8 position) {
    walk->tile = read_tiles(layering, &walk->tiles);
    v8 offset = v8_sub(position, walk->tile.corner);
    v8 across = v8_cross(walk->tile.cross, offset);
    f8 scale = f8_div(f8_splat(1), v8_square(walk->tile.cross));
    f8 second = f8_mul(v8_dot(across, walk->tile.v), scale);
    f8 third = f8_mul(v8_dot(across, walk->tile.u), f8_sub(f8_zero(), scale));
    f8 first = f8_sub(f8_sub(f8_splat(1), second), third);
    walk->least_weight = f8_min(f8_min(first, second), third);
    uint32_t leaves_second = m8_bits(f8_less(second, first));
    uint32_t leaves_third = m8_bits(f8_less(third, f8_min(first, second)));
    uint32_t leaving = walk->walking & m8_bits(f8_less(walk->least_weight, f8_splat(-0.05f)));
    for (walk->walking = 0; leaving != 0; leaving &= leaving - 1) {
        uint32_t lane = lowest_lane(leaving);
        uint32_t corner = leaves_third >> lane & 1 ? 2 : leaves_second >> lane & 1;
        uint32_t next = layering->lower->guards->tiles[walk->tiles.lanes[lane]].neighbours[corner];
        if (next != BW_NONE && next != walk->came_from.lanes[lane]) {
            walk->came_from.lanes[lane] = walk->tiles.lanes[lane];
            walk->tiles.lanes[lane] = next;
            walk->walking |= 1U << lane;
        }
    }
    return walk->walking != 0;
}

// Layers slide, so each particle walks from its seat in a step's first substep, and on from there
// in the others. One that is off the hem, or far behind a fold, is left alone.
LANES_INLINE void ride_block(const bwi_fabric *fabric, const bwi_layering *layering,
                             const bwi_seats *seats, bwi_watch *watch, bwi_point *block) {
    v8 position = v8_load_points(block);
    if (layering->radius < INFINITY) {
        position = keep_in_sphere(fabric, layering, seats, watch, position);
    }
    uint32_t lanes = m8_bits(seated(seats));
    stroll walk = {.tiles = seats->tiles, .walking = lanes};
    for (uint32_t lane = 0; lane < BWI_LANES; lane++) {
        bool goes_on = !layering->starts && lanes >> lane & 1;
        walk.tiles.lanes[lane] = goes_on ? watch->tiles.lanes[lane] : walk.tiles.lanes[lane];
        walk.came_from.lanes[lane] = BW_NONE;
    }
    uint32_t hops_left = layering->starts ? 24 : 3;
    while (hop(layering, &walk, position) && --hops_left > 0) {
    }
    for (; lanes != 0; lanes &= lanes - 1) {
        watch->tiles.lanes[lowest_lane(lanes)] = walk.tiles.lanes[lowest_lane(lanes)];
    }
    f8 edge = f8_splat(layering->lower->typical_edge);
    v8 outward = v8_scale(v8_unit(walk.tile.cross), f8_read(&seats->sides));
    f8 sunk = v8_dot(v8_sub(walk.tile.corner, position), outward);
    f8 depth = f8_add(sunk, mapped(fabric, BW_CLOTH_LAYER_GAP, seats->block, layering->gap));
    depth = f8_select(f8_less(sunk, f8_mul(edge, f8_splat(4))), f8_clamp(depth, f8_zero(), edge),
                      f8_zero());
    f8 hold =
        f8_clamp(f8_madd(walk.least_weight, f8_splat(2), f8_splat(2)), f8_zero(), f8_splat(1));
    v8_store_points(block, v8_add_scaled(position, outward, f8_mul(depth, hold)));
}

static void ride_layer(const bwi_fabric *fabric, const bwi_layering *layering, bwi_watch *watches,
                       bwi_point *points) {
    for (uint32_t i = 0; i < layering->underlay->count; i++) {
        const bwi_seats *seats = &layering->underlay->seats[i];
        ride_block(fabric, layering, seats, &watches[seats->block],
                   points + seats->block * BWI_LANES);
    }
}

static void pose_points(const bwi_fabric *fabric, const bwi_target *target, bwi_point *posed) {
    for (uint32_t block = 0; block < fabric->block_count; block++) {
        v8_store_points(posed + block * BWI_LANES, skinned_at(target, block, target->fraction));
    }
}

// An f8 holds two whole points.
static void blend_points(const bwi_fabric *fabric, const bwi_point *from, const bwi_point *to,
                         float fraction, bwi_point *blended) {
    for (uint32_t slot = 0; slot < fabric->block_count * BWI_LANES; slot += 2) {
        f8_store(&blended[slot].at.x, f8_lerp(f8_load(&to[slot].at.x), f8_load(&from[slot].at.x),
                                              f8_splat(1 - fraction)));
    }
}

#endif

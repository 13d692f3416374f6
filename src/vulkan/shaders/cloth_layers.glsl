// Layers, as in kernels/guards.h. A slot's seat is its two weights, its height and its slack, and
// then its side, its tile and its underlay. Link u of a state leads to underlay u: its fabric, its
// arrays, and its first bone in a pose.
struct Seat {
    vec4 place;
    float side;
    uint tile, underlay;
    uint fabric_at, arrays, bones;
    bwi_device_fabric fabric;
};

bool find_seat(uint slot, out Seat seat) {
    uint at = fabric_at + fabric.seats + 2 * slot;
    uvec4 words = fabric_fours[at + 1];
    if (words.x == 0) {
        return false;
    }
    uvec4 link = state_fours[state_at + BONES_AT + 3 * fabric.bone_count + words.z];
    seat = Seat(fabric_vectors[at], uintBitsToFloat(words.x), words.y, words.z, link.x, link.y,
                link.z, fabrics[link.x / 8]);
    return true;
}

// Part 0 is its corners, and part 1 its neighbours.
uvec3 tile_part(Seat seat, uint tile, uint part) {
    return fabric_fours[seat.fabric_at + seat.fabric.tiles + 2 * tile + part].xyz;
}

vec3 sphere_center(Seat seat, uint pose) {
    uvec3 slots = tile_part(seat, seat.tile, 0);
    vec3 corners[3];
    ROLLED for (int i = 0; i < 3; i++) {
        corners[i] = skin_by(seat.fabric, seat.fabric_at, pose_at(pose) + 3 * seat.bones, slots[i]);
    }
    vec3 u = corners[1] - corners[0];
    vec3 v = corners[2] - corners[0];
    return corners[0] + mat3(u, v, unit(cross(u, v))) * seat.place.xyz;
}

vec3 lower_point(Seat seat, uint start, uint slot, float fraction) {
    uint count = seat.fabric.slot_count;
    vec3 to = states[seat.arrays + POINTS * count + slot].xyz;
    return lerp(to, states[seat.arrays + start * count + slot].xyz, 1 - fraction);
}

vec3 ride_layer(uint slot, Seat seat, vec3 position, uint substep) {
    float fraction = fraction_after(substep + 1);
    vec4 watch = state(CENTERS, slot);
    if (has(HAS_SPHERES)) {
        vec3 to = state(CENTERS + 1, slot).xyz;
        float radius = GUARDING.layer_radius * map_at(MAP_LAYER_RADIUS, slot) + seat.place.w;
        position = keep_within(position, lerp(to, watch.xyz, 1 - fraction), radius);
    }
    uint tile = substep == 0 ? seat.tile : uint(watch.w);
    uint start = (GUARDING.still_layers >> seat.underlay & 1) != 0 ? POINTS : STEP_START;
    uint came_from = NONE;
    vec3 corner, across, weights;
    ROLLED for (uint hops = substep == 0 ? 24 : 3; hops > 0; hops--) {
        uvec3 slots = tile_part(seat, tile, 0);
        corner = lower_point(seat, start, slots.x, fraction);
        vec3 u = lower_point(seat, start, slots.y, fraction) - corner;
        vec3 v = lower_point(seat, start, slots.z, fraction) - corner;
        across = cross(u, v);
        vec3 turned = cross(across, position - corner) / square(across);
        weights.yz = vec2(dot(turned, v), -dot(turned, u));
        weights.x = 1 - weights.y - weights.z;
        uvec3 neighbours = tile_part(seat, tile, 1);
        uint next = weights.z < min(weights.x, weights.y) ? neighbours.z
                    : weights.y < weights.x               ? neighbours.y
                                                          : neighbours.x;
        if (!(least(weights) < -0.05) || next == NONE || next == came_from) {
            break;
        }
        came_from = tile;
        tile = next;
    }
    state(CENTERS, slot).w = float(tile);
    float edge = seat.fabric.typical_edge;
    vec3 outward = unit(across) * seat.side;
    float sunk = dot(corner - position, outward);
    float depth = clamp(sunk + GUARDING.layer_gap * map_at(MAP_LAYER_GAP, slot), 0, edge);
    return position + outward * (sunk < 4 * edge ? depth * clamp(2 * least(weights) + 2, 0, 1) : 0);
}

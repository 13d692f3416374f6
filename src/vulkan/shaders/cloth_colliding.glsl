// A particle against its collider planes and the obstacles, as in kernels/collide.h.

// Obstacles that pierce the cloth: those that it is drawn off, and those that meet vertices alone.
uint snag_count = 0, lodged_count = 0;
bool restrained = false;

// A snag is its obstacle, its place along the spine, its radius and its clearance, then the way
// that it draws cloth, and then the side of the pins.
#define snag_part(snag, part) common_states[state_at + SNAGS_AT + 3 * (snag) + (part)]
#define lodged(index) common_states[state_at + LODGED_AT + (index) / 4][(index) % 4]

bool is_snagged(uint obstacle) {
    bool found = false;
    for (uint i = 0; RICH && i < snag_count; i++) {
        found = found || uint(snag_part(i, 0).x) == obstacle;
    }
    return found;
}

bool is_lodged(uint obstacle) {
    bool found = false;
    for (uint i = 0; i < lodged_count; i++) {
        found = found || uint(lodged(i)) == obstacle;
    }
    return found;
}

void load_snags() {
    if (RICH && has(MEETS)) {
        snag_count = VITALS.snag_count;
        lodged_count = VITALS.lodged_count;
        restrained = VITALS.restrained != 0;
    }
}

vec3 keep_to_planes(uint slot, vec3 position, float gap, float fraction) {
    uvec2 span = fabric_pair(fabric.fence_spans, slot);
    for (uint i = span.x; i < span.x + span.y; i++) {
        vec4 point = fabric_vectors[fabric_at + fabric.fences + 2 * i];
        mat4x3 map = joint_at(uint(point.w), fraction);
        vec3 normal = unit(mat3(map) * fabric_vectors[fabric_at + fabric.fences + 2 * i + 1].xyz);
        position += normal * max(dot(map_point(map, point.xyz) - position, normal) + gap, 0);
    }
    return position;
}

// A hull's planes, moved out by the gap, meet further than that from its corners.
bool is_far_from_volume(Obstacle it, vec3 position, float gap) {
    return RICH && it.kind >= HULL_SWEEP && it.side > 0 &&
           spine_surface(spine_of(it), position).distance > 3 * gap;
}

// At the end of `moment` substeps. Friction works against the way from `previous`.
vec3 collide(uint slot, vec3 position, vec3 previous, uint moment, float friction) {
    float gap = order.thickness * map_at(MAP_THICKNESS, slot);
    if (RICH && fabric.fences != 0) {
        position = keep_to_planes(slot, position, gap, fraction_after(moment));
    }
    for (uint i = 0; i < order.sweep_count; i++) {
        Obstacle it = obstacle_at(moment, i);
        if (is_far_from_volume(it, position, gap) || is_snagged(i)) {
            continue;
        }
        Surface near = outer_surface(it, position);
        float depth = gap - near.distance * it.side;
        if (depth > 0) {
            vec3 normal = near.normal * it.side;
            vec3 slip =
                position - previous - map_point(drift_of(it), position) / float(order.substeps);
            position = rub(position, slip, normal, friction * map_at(MAP_FRICTION, slot) * depth);
            position += normal * depth;
        }
    }
    return position;
}

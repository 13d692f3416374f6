// What a substep does to one particle, as in cloth/step.c and kernels/integrate.h, which give the
// reasons for these numbers.
const float largest_pretension = 0.45, pretension_in_a_step = 2.25;
const float closing_share = 0.5;
const float grab_speed = 6, yield_speed = 1;

// Squares of speeds are summed as whole numbers, which gives the same sum in any order. Each
// thread's part is cut off well above lively.
const float speed_scale = 8388608;

uint speed_part(float square_sum, uint groups) {
    float h = MATERIAL.seconds;
    float part = square_sum * float(groups) / (float(max(moving_slots, 1)) * h * h);
    return uint((part < 0.25 ? part : 0.25) * speed_scale + 0.5);
}

float speed_from(uint sum) {
    return sqrt(float(sum) / speed_scale);
}

float liveliness_at(float speed) {
    return clamp((speed - calm_speed) / (lively_speed - calm_speed), 0, 1);
}

// Velocities are movements in one substep, so they change when its length does.
vec3 first_previous(uint slot, vec3 position) {
    float scale = MATERIAL.velocity_scales[call.pass > order.first_pass + 1 ? 1 : 0];
    vec3 previous = state(PREVIOUS, slot).xyz;
    return scale == 1 ? previous : lerp(position, previous, scale);
}

void follow_anchor(uint slot, inout vec3 position, inout vec3 previous, uint substep) {
    mat4x3 from = affine_in(order_vectors, pose_at(STEP_START_POSE) + 3 * fabric.bone_count);
    mat4x3 change = affine_in(order_vectors, pose_at(LAST_POSE) + 3 * fabric.bone_count) - from;
    mat4x3 shift =
        compose(change / float(order.substeps), invert(from + change * fraction_after(substep)));
    float share = max(1 - MATERIAL.pose_inertia * map_at(MAP_POSE_INERTIA, slot), 0);
    position += map_point(shift, position) * share;
    previous += map_point(shift, previous) * share;
}

vec3 air_push(uint slot, vec3 u) {
    float lightness = 1 / map_at(MAP_DENSITY, slot);
    float drag = MATERIAL.drag * map_at(MAP_DRAG, slot) * lightness;
    float lift = MATERIAL.lift * map_at(MAP_LIFT, slot) * lightness;
    vec3 normal = state(NORMALS, slot).xyz;
    float slowness = inversesqrt(square(u));
    float speed = square(u) * slowness;
    float facing = dot(u, normal);
    float along_flow = drag * (0.05 * speed + abs(facing)) - lift * slowness * facing * facing;
    return (u * along_flow + normal * (lift * speed * facing)) / max((drag + lift) * speed, 1);
}

float share_lost(float rate) {
    return min(rate / (rate * 0.5 + 1), 1);
}

vec3 shape_push(uint slot, vec3 position, uint substep) {
    vec3 push = FORCES.support * (map_at(MAP_HOLD_SHAPE, slot) * map_at(MAP_GRAVITY, slot));
    if (FORCES.shape_phase > 0) {
        float phase = FORCES.shape_phase * map_at(MAP_SHAPE_FREQUENCY, slot);
        push += (skinned_at(slot, fraction_after(substep)) - position) * min(phase * phase, 1);
    }
    return push;
}

// The carry, the field and the air, without their origins.
mat3 turning(uint map) {
    return mat3(affine_in(order_vectors, order_at + 13 + 3 * map));
}

vec3 next_velocity(uint slot, vec3 position, vec3 velocity, uint substep) {
    float damping = map_at(MAP_DAMPING, slot);
    float kept = 1 - share_lost(damping * FORCES.damping);
    kept = max(kept - damping * FORCES.dry_damping * inversesqrt(square(velocity)), 0);
    vec3 push = FORCES.field + FORCES.gravity * map_at(MAP_GRAVITY, slot);
    if (has(SHAPED)) {
        push += shape_push(slot, position, substep);
    }
    if (has(FEELS_AIR) || FORCES.wind_drag > 0) {
        vec3 air = has(TURNS) ? FORCES.air + turning(2) * position : FORCES.air;
        if (has(FEELS_AIR)) {
            push += air_push(slot, air - velocity);
        }
        float lost = share_lost(FORCES.wind_drag * map_at(MAP_WIND_DRAG, slot));
        push += air * lost;
        kept -= kept * lost;
    }
    if (has(TURNS)) {
        push += turning(1) * position;
        velocity = turning(0) * velocity;
    }
    return push + velocity * kept;
}

// For any slot. Returns the square of the movement that the particle had.
float integrate(uint slot, inout vec3 position, inout vec3 previous, uint substep) {
    float fraction = fraction_after(substep + 1);
    if (RICH && has(MEETS)) {
        common_states[address_of(STARTS, slot)] = vec4(position, 0);
    }
    if (slot >= moving_slots) {
        position = skinned_at(slot, fraction);
        return 0;
    }
    if (RICH && has(FOLLOWS_ANCHOR)) {
        follow_anchor(slot, position, previous, substep);
    }
    if (RICH && slot == MATERIAL.grabbed_slot) {
        vec3 way = MATERIAL.grab_target - position;
        previous = position - way * min(1, grab_speed * MATERIAL.seconds / max(length(way), 1e-9));
    }
    vec3 velocity = position - previous;
    previous = position;
    position += next_velocity(slot, position, velocity, substep);
    if (fabric.tethers != 0) {
        uvec2 tether = fabric_pair(fabric.tethers, slot);
        float span = uintBitsToFloat(tether.y);
        vec3 anchor = skinned_at(tether.x, fraction);
        if (RICH && has(SKIN_STRETCHES)) {
            span = max(distance(skinned_at(slot, fraction), anchor), span);
        }
        span += span * MATERIAL.tether_slack * map_at(MAP_TETHER_SLACK, slot);
        position = keep_within(position, anchor, span);
    }
    return square(velocity);
}

vec3 limit(uint slot, vec3 position, uint substep) {
    float radius = MATERIAL.max_distance * map_at(MAP_MAX_DISTANCE, slot);
    if (RICH && has(MEETS)) {
        vec3 start = common_states[address_of(STARTS, slot)].xyz;
        float was = sqrt(square(start - skinned_at(slot, fraction_after(substep))));
        radius = max(was - yield_speed * MATERIAL.seconds, radius);
    }
    return keep_within(position, skinned_at(slot, fraction_after(substep + 1)), radius);
}

vec3 stop_back(uint slot, vec3 position, vec3 previous, uint substep) {
    vec3 outward = state(OUTWARDS, slot).xyz;
    float sunk = dot(skinned_at(slot, fraction_after(substep + 1)) - position, outward);
    float depth = max(sunk - GUARDING.backstop * map_at(MAP_BACKSTOP, slot), 0);
    vec3 carried = (state(TO, slot).xyz - state(FROM, slot).xyz) / float(order.substeps);
    float grip = order.friction * map_at(MAP_FRICTION, slot) * depth;
    return rub(position, position - previous - carried, outward, grip) + outward * depth;
}

// For a moving slot: limits and guards, then colliders, which outrank them.
vec3 confine(uint slot, vec3 position, vec3 previous, uint substep) {
    if (has(LIMITED)) {
        position = limit(slot, position, substep);
    }
    if (RICH && has(BACKSTOPS)) {
        position = stop_back(slot, position, previous, substep);
    }
    Seat seat;
    if (RICH && fabric.seats != 0 && find_seat(slot, seat)) {
        position = ride_layer(slot, seat, position, substep);
    }
    return collide(slot, position, previous, substep + 1, order.friction);
}

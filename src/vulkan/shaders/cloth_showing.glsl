// A cloth's result, as in cloth/show.c and kernels/frames.h, and what the host is told of it.
const float diverged_beyond = 1e4;

const uint SUMMERS = 128;
shared vec3 sums[SUMMERS];

// As in world/ride.c. It is left in the first four sums, and in the state.
void take_imprint() {
    barrier();
    if (THREAD < SUMMERS) {
        vec3 sum = vec3(0);
        for (uint slot = THREAD; slot < moving_slots; slot += SUMMERS) {
            vec3 point = state(POINTS, real_slot(slot)).xyz;
            sum += slot * slot * 0x9e3779b1u >> 31 != 0 ? point : -point;
        }
        sums[THREAD] = sum * inversesqrt(float(max(moving_slots, 1)));
    }
    barrier();
    if (THREAD < 4) {
        ROLLED for (uint i = THREAD + 4; i < SUMMERS; i += 4) {
            sums[THREAD] += sums[i];
        }
        states[state_at + IMPRINT_AT + THREAD] = vec4(sums[THREAD], 0);
    }
    barrier();
}

// What is interpolated is the offset from the animation, so pins never trail the body.
vec3 offset_from_pose(uint slot) {
    vec3 point = state(POINTS, slot).xyz;
    vec3 to = skin(STEP_END_POSE, slot);
    return lerp(point, state(BEFORE, slot).xyz, CHORE.lag) -
           lerp(to, skin(STEP_START_POSE, slot), CHORE.lag);
}

vec3 shown_point(uint slot, bool restarted) {
    vec3 point = point_at(real_slot(slot));
    if (has(WEIGHS) && !restarted && slot < moving_slots) {
        vec3 animated = skin(LAST_POSE, slot);
        point = lerp(animated, point, min(CHORE.weight * map_at(MAP_WEIGHT, slot), 1));
    }
    return point;
}

// The bits of a size keep its order, with NaN above all. Returns false, and leaves the last result,
// if any point is out of range.
bool publish(bool restarted) {
    meet_in_memory();
    uint largest = 0;
    FOR_OWN_SLOTS(slot_count) {
        uvec3 sizes = floatBitsToUint(shown_point(slot, restarted)) & 0x7fffffffu;
        largest = max(max(largest, sizes.x), max(sizes.y, sizes.z));
    }
    largest = group_max(largest);
    if (largest >= floatBitsToUint(diverged_beyond)) {
        return false;
    }
    FOR_OWN_SLOTS(slot_count) {
        state(SHOWN, slot) = vec4(shown_point(slot, restarted), 0);
    }
    for (uint i = THREAD; i < 3 * fabric.bone_count; i += THREADS) {
        states[state_at + BONES_AT + i] = order_vectors[pose_at(LAST_POSE) + i];
    }
    if (THREAD == 0) {
        VITALS.reach = sqrt(3.0) * uintBitsToFloat(largest);
        VITALS.middle = (state(POINTS, 0).xyz + state(POINTS, slot_count - 1).xyz) / 2;
    }
    return true;
}

// The nearest rotation to the tangents. A patch that is crushed to a line gets the world's axes.
mat3 axes_at(uint slot) {
    mat2x3 tangents = tangents_at(SHOWN, slot);
    vec3 normal = cross(tangents[0], tangents[1]);
    if (!(square(normal) > 1e-12)) {
        return mat3(1);
    }
    normal = unit(normal);
    vec3 u = unit(tangents[0] + cross(tangents[1], normal));
    return mat3(u, cross(normal, u), normal);
}

void find_frames() {
    FOR_OWN_SLOTS(slot_count) {
        uint at = fabric_at + fabric.rest + slot_count + 3 * slot;
        mat3 was =
            mat3(fabric_vectors[at].xyz, fabric_vectors[at + 1].xyz, fabric_vectors[at + 2].xyz);
        mat4x3 frame = mat4x3(axes_at(slot) * transpose(was));
        frame[3] = state(SHOWN, slot).xyz -
                   mat3(frame) * fabric_vectors[fabric_at + fabric.rest + slot].xyz;
        put_affine(states, address_of(FROM, 3 * slot), frame);
    }
}

// The mail is a copy of the start of the state.
void report(bool diverged) {
    if (THREAD == 0) {
        VITALS.diverged += diverged ? 1 : 0;
        VITALS.framed = has(FINDS_FRAMES) ? call.recording : call.recording - 1;
    }
    if (VITALS.speed < CHORE.calm_speed) {
        take_imprint();
    }
    meet_in_memory();
    if (has(FINDS_FRAMES)) {
        find_frames();
    }
    for (uint i = THREAD; i < (has(MAILS_RESULT) ? fabric.arrays + slot_count : SNAGS_AT);
         i += THREADS) {
        mail[CHORE.mail + i] = state_fours[state_at + i];
    }
}

// Finding where a spine pierces the cloth, and drawing the cloth off it, as in cloth/snags.c.
const float drawing_speed = 2.5, still_speed = 0.02, patience = 1;

// How far along the spine it crosses a triangle, if that is before `nearest`.
float cross_triangle(mat3 seen, float nearest) {
    mat3 rows = transpose(seen);
    vec3 areas = cross(rows[0], rows[1]);
    float along = dot(areas, rows[2]) / (areas.x + areas.y + areas.z);
    bool holds = !(least(areas) < 0 && most(areas) > 0) && most(abs(areas)) > 1e-9;
    return holds && along > 0 && along < nearest ? along : nearest;
}

// The quad that is crossed nearest to the spine's start, or NONE.
uint find_crossing(Spine spine, out float along) {
    vec3 z = spine.direction;
    vec3 x = normalize(cross(z, abs(z.x) < 0.7 ? vec3(1, 0, 0) : vec3(0, 1, 0)));
    mat3 view = transpose(mat3(x, cross(z, x), z));
    bwi_course quads = FABRIC.courses[QUADS];
    float nearest = spine.span;
    uint quad = NONE;
    for (uint i = THREAD; i < quads.count; i += THREADS) {
        uvec4 slots = corners_of(fabric_fours[item_address(quads, 0, i)]);
        mat4x3 seen;
        for (int corner = 0; corner < 4; corner++) {
            seen[corner] = view * (point_at(slots[corner]) - spine.start);
        }
        float found = cross_triangle(mat3(seen[0], seen[2], seen[3]), cross_triangle(mat3(seen), nearest));
        quad = found < nearest ? i : quad;
        nearest = found;
    }
    along = uintBitsToFloat(~group_max(~floatBitsToUint(nearest)));
    return along < spine.span ? ~group_max(nearest == along ? ~quad : 0u) : NONE;
}

// The slot that one hangs from, or NONE.
uint pin_of(uint slot) {
    if (slot >= moving_slots) {
        return slot;
    }
    uvec2 tether = fabric_pair(FABRIC.tethers, slot);
    return FABRIC.tethers != 0 && uintBitsToFloat(tether.y) <= FABRIC.longest_tether ? tether.x : NONE;
}

void note_snag(uint obstacle, Spine spine, uint quad, float along) {
    bwi_course quads = FABRIC.courses[QUADS];
    uvec4 slots = corners_of(fabric_fours[item_address(quads, 0, quad)]);
    vec3 center = spine.start + spine.direction * along;
    float clearance = min(spine.reach, 3 * spine.radius) + ORDER.thickness;
    float furthest = 0;
    vec3 up = vec3(0);
    for (int corner = 0; corner < 4; corner++) {
        uint pin = pin_of(slots[corner]);
        furthest = max(furthest, distance(point_at(slots[corner]), center));
        if (pin != NONE) {
            up += point_at(pin) - center;
        }
    }
    up = unit_or_zero(up - spine.direction * dot(up, spine.direction));
    snag_part(snag_count, 0) = vec4(obstacle, along, 1.5 * clearance + furthest, clearance);
    snag_part(snag_count, 1) = vec4(unit_or_zero(up + spine.direction * 0.7), 0);
    snag_part(snag_count, 2) = vec4(up, 0);
}

void find_snags() {
    float step_seconds = MATERIAL.seconds * float(ORDER.substeps);
    float waited = VITALS.snag_seconds;
    bool was_snagged = waited > 0;
    starts_array = NONE;
    find_near_obstacles(0);
    snag_count = 0;
    for (uint i = 0; i < ORDER.sweep_count && snag_count < MOST_SNAGS; i++) {
        Obstacle it = obstacle_at(0, i);
        Spine spine = spine_of(it);
        if (!may_be_near(i) || !has_spine(it) || !(spine.span > 0)) {
            continue;
        }
        float along;
        uint quad = find_crossing(spine, along);
        if (quad != NONE) {
            if (THREAD == 0) {
                note_snag(i, spine, quad, along);
            }
            snag_count++;
            vec3 drift = map_point(drift_of(it), spine.start + spine.direction * along);
            waited = length(drift) > still_speed * step_seconds ? 0 : waited;
        }
    }
    snag_flags = waited > patience ? SNAGS_ABANDONED : snag_count > 0 || was_snagged ? SNAGS_RESTRAIN : 0;
    if (THREAD == 0) {
        VITALS.snag_seconds = snag_count > 0 ? waited + step_seconds : 0;
        VITALS.snag_count = snag_count;
        VITALS.snag_flags = snag_flags;
    }
    meet_in_memory();
}

// Each thread moves the slots that are its own.
void draw_off_snags(uint moment) {
    for (uint snag = 0; snag < snags_to_free(); snag++) {
        vec4 facts = snag_part(snag, 0);
        vec3 way = snag_part(snag, 1).xyz;
        Spine spine = spine_of(obstacle_at(moment, uint(facts.x)));
        vec3 center = spine.start + spine.direction * facts.y;
        for (uint slot = THREAD; slot < moving_slots; slot += THREADS) {
            vec3 position = point_at(slot);
            float lift = min(drawing_speed * MATERIAL.seconds - dot(position - start_at(slot), way),
                             facts.w - dot(position - center, snag_part(snag, 2).xyz));
            if (square(position - center) < facts.z * facts.z) {
                put_point(slot, position + way * max(lift, 0));
            }
        }
    }
}

// Cloth that comes free does not fly off.
vec3 restrain(vec3 position, vec3 previous) {
    return keep_within(previous, position, drawing_speed * MATERIAL.seconds);
}

// Finding where a spine pierces the cloth, and drawing the cloth off it, as in cloth/snags.c.
const float drawing_speed = 2.5, still_speed = 0.02, patience = 1, slenderness = 2;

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
    bwi_course quads = fabric.courses[QUADS];
    float nearest = spine.span;
    uint quad = NONE;
    for (uint i = THREAD; i < quads.count; i += THREADS) {
        uvec4 slots = corners_of(fabric_fours[item_address(quads, 0, i)]);
        mat4x3 seen;
        for (int corner = 0; corner < 4; corner++) {
            seen[corner] = view * (point_at(slots[corner]) - spine.start);
        }
        float found =
            cross_triangle(mat3(seen[0], seen[2], seen[3]), cross_triangle(mat3(seen), nearest));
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
    uvec2 tether = fabric_pair(fabric.tethers, slot);
    return fabric.tethers != 0 && uintBitsToFloat(tether.y) <= fabric.longest_tether ? tether.x
                                                                                     : NONE;
}

// Cloth cannot pass over a trunk, nor over a limb that it is pinned inside.
bool can_draw_off(Obstacle it, Spine spine, uvec4 slots) {
    bool can = spine.span > slenderness * spine.reach;
    ROLLED for (int corner = 0; can && corner < 4; corner++) {
        uint pin = pin_of(slots[corner]);
        can = pin == NONE || outer_surface(it, point_at(pin)).distance > -spine.radius / 2;
    }
    return can;
}

void lodge(float obstacle) {
    if (THREAD == 0 && lodged_count < MOST_LODGED) {
        lodged(lodged_count) = obstacle;
    }
    lodged_count = min(lodged_count + 1, MOST_LODGED);
}

void note_snag(uint obstacle, Spine spine, uvec4 slots, float along) {
    vec3 center = spine.start + spine.direction * along;
    float clearance = min(spine.reach, 3 * spine.radius) + order.thickness;
    float furthest = 0;
    vec3 up = vec3(0);
    ROLLED for (int corner = 0; corner < 4; corner++) {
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

// Returns the furthest that any of the snags moves in the step.
float list_snags() {
    bwi_course quads = fabric.courses[QUADS];
    float furthest = 0;
    find_near_obstacles(0);
    for (uint i = 0; i < order.sweep_count; i++) {
        Obstacle it = obstacle_at(0, i);
        Spine spine = spine_of(it);
        float along;
        uint quad =
            may_be_near(i) && has_spine(it) && spine.span > 0 ? find_crossing(spine, along) : NONE;
        if (quad == NONE) {
            continue;
        }
        uvec4 slots = corners_of(fabric_fours[item_address(quads, 0, quad)]);
        if (snag_count == MOST_SNAGS || !can_draw_off(it, spine, slots)) {
            lodge(float(i));
            continue;
        }
        if (THREAD == 0) {
            note_snag(i, spine, slots, along);
        }
        snag_count++;
        furthest =
            max(furthest, length(map_point(drift_of(it), spine.start + spine.direction * along)));
    }
    return furthest;
}

void find_snags() {
    float step_seconds = MATERIAL.seconds * float(order.substeps);
    float snag_seconds = VITALS.snag_seconds;
    float waited = list_snags() > still_speed * step_seconds ? 0 : snag_seconds;
    restrained = waited <= patience && (snag_count > 0 || snag_seconds > 0);
    snag_seconds = snag_count > 0 ? waited + step_seconds : 0;
    for (; waited > patience && snag_count > 0; snag_count--) {
        lodge(snag_part(snag_count - 1, 0).x);
    }
    if (THREAD == 0) {
        VITALS.snag_seconds = snag_seconds;
        VITALS.snag_count = snag_count;
        VITALS.lodged_count = lodged_count;
        VITALS.restrained = restrained ? 1 : 0;
    }
    meet_in_memory();
}

// Each thread moves the slots that are its own.
void draw_off_snags(uint moment) {
    for (uint snag = 0; snag < snag_count; snag++) {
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

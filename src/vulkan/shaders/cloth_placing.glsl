// From sweeps to the obstacles of each substep.
vec4 blend_ends(uint sweep, uint part, float fraction) {
    vec4 from = order_vectors[sweep + 4 + 2 * part];
    return lerp(from, order_vectors[sweep + 5 + 2 * part], fraction);
}

Spine place_round(uint at, vec4 start, vec4 end, out vec2 taper) {
    float growth = end.w - start.w;
    float span = distance(start.xyz, end.xyz);
    Spine spine = Spine(growth > 0 ? end.xyz : start.xyz, vec3(0), 0, max(start.w, end.w),
                        max(start.w, end.w), true);
    taper = vec2(0);
    if (abs(growth) < 0.999 * span) {
        spine.start = start.xyz;
        spine.direction = (end.xyz - start.xyz) / span;
        spine.span = span;
        spine.radius = min(start.w, end.w);
        taper = growth * vec2(1 / span, inversesqrt(span * span - growth * growth));
    }
    obstacles[at + 1] = vec4(spine.start, spine.span > 0 ? start.w : spine.radius);
    obstacles[at + 2] = vec4(spine.direction, spine.span);
    return spine;
}

Spine place_box(uint at, mat4 parts) {
    for (int i = 0; i < 4; i++) {
        obstacles[at + 1 + i] = parts[i];
    }
    vec3 halves = parts[3].xyz;
    vec3 longest = halves.y >= halves.x ? parts[1].xyz : parts[0].xyz;
    vec3 direction = unit_or_zero(halves.z > max(halves.x, halves.y) ? parts[2].xyz : longest);
    float half_span = most(halves) - least(halves);
    vec3 center = mat3(parts) * vec3(parts[0].w, parts[1].w, parts[2].w);
    return Spine(center - direction * half_span, direction, 2 * half_span, least(halves),
                 length(halves), true);
}

Spine place_volume(uint at, bwi_device_volume volume, mat4x3 map) {
    mat4x3 back = invert(map);
    put_affine(obstacles, at + 1, back);
    put_affine(obstacles, at + 11, map);
    vec3 scales = vec3(length(map[0]), length(map[1]), length(map[2]));
    vec3 span = mat3(map) * volume.spine_span;
    return Spine(map_point(map, volume.spine_start), unit_or_zero(span), length(span),
                 volume.spine_radius * least(scales), volume.spine_reach * most(scales),
                 volume.convex != 0);
}

bool is_flat(mat3 map) {
    float scale = sqrt((dot(map[0], map[0]) + dot(map[1], map[1]) + dot(map[2], map[2])) / 3);
    return !(abs(determinant(map)) > 1e-4 * scale * scale * scale + 1e-20);
}

void place_carry(uint at, uint sweep, float from, float to) {
    mat4x3 drift = affine_in(order_vectors, sweep + 1);
    mat4x3 carry =
        mat4x3(1) + compose(drift, invert(mat4x3(1) + drift * (from - 0.5))) * (to - from);
    put_affine(obstacles, at + 8, carry);
}

// A volume that is squashed flat is a point.
void place_obstacle(uint moment, uint index) {
    uint at = obstacle_address(moment, index);
    uint sweep = order.sweeps + index * order.sweep_size;
    uint kind = order_words[4 * sweep];
    float fraction = fraction_after(moment);
    mat4 parts =
        mat4(blend_ends(sweep, 0, fraction), blend_ends(sweep, 1, fraction), vec4(0), vec4(0));
    if (kind != ROUND_SWEEP) {
        parts[2] = blend_ends(sweep, 2, fraction);
        parts[3] = blend_ends(sweep, 3, fraction);
    }
    if (kind >= HULL_SWEEP && is_flat(mat3(parts))) {
        kind = ROUND_SWEEP;
        parts[0] = parts[1] = parts[3];
    }
    vec2 taper = vec2(0);
    Spine spine;
    if (kind == ROUND_SWEEP) {
        spine = place_round(at, parts[0], parts[1], taper);
    } else if (!RICH || kind < HULL_SWEEP) {
        spine = place_box(at, parts);
    } else {
        spine = place_volume(at, volumes[volume_of(sweep) / 4], mat4x3(parts));
    }
    obstacles[at] = vec4(kind, order_words[4 * sweep + 1] != 0 ? -1 : 1, taper);
    if (RICH) {
        obstacles[at + 5] = vec4(spine.start, spine.radius);
        obstacles[at + 6] = vec4(spine.direction, spine.span);
        obstacles[at + 7] = vec4(spine.reach, spine.convex ? 1 : 0, 0, 0);
    }
    if (RICH && has(MEETS) && moment > 0) {
        place_carry(at, sweep, fraction_after(moment - 1), fraction);
    }
}

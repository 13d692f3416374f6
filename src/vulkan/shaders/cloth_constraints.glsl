// Hinges and quads, as in kernels/bend.h and kernels/stretch.h. The kernel says where the points
// are, by defining point_at and put_point, and with slot_of which slot each one is.
const float largest_explicit_phase = 0.4;

// The substeps that a pass over the hinges in this one stands for, or 0 if there is none.
uint bend_interval(uint substep, uint passes) {
    uint substeps = order.substeps;
    uint pass = (substep * passes + substeps - 1) / substeps;
    if (pass >= passes || pass * substeps / passes != substep) {
        return 0;
    }
    return (pass + 1) * substeps / passes - substep;
}

// The stiffness, and the largest share.
vec2 bending_for(uint interval) {
    float h = MATERIAL.seconds;
    return vec2(MATERIAL.bend_stiffness * h * h * float(interval),
                interval > 1 ? largest_explicit_phase / float(interval) : 1);
}

struct Hinge {
    uvec4 item;
    vec4 shape, shares;
};

Hinge hinge_at(bwi_course course, uint index) {
    return Hinge(fabric_fours[item_address(course, 0, index)],
                 fabric_vectors[item_address(course, 1, index)],
                 fabric_vectors[item_address(course, 2, index)]);
}

void solve_hinge(Hinge hinge, vec2 bending) {
    uvec4 item = hinge.item;
    vec4 shape = hinge.shape;
    vec4 shares = hinge.shares;
    uvec4 slots = corners_of(item);
    vec3 a = point_at(slots.x);
    vec3 b = point_at(slots.y);
    vec3 c = point_at(slots.z);
    vec3 d = point_at(slots.w);
    vec3 p = (c - a) * shape.y;
    vec3 q = (d - a) * shape.z;
    vec3 fold = p + q + (b - a) * shape.x - cross(b - a, p - q) * shape.w;
    float stiffness = bending.x * uintBitsToFloat(item.w);
    float inverse = 1 / (stiffness * 0.5 + 1);
    fold *= min(stiffness * inverse, min(inverse * 1.2 + 0.3, bending.y));
    put_point(slots.x, a - fold * shares.x);
    put_point(slots.y, b - fold * shares.y);
    put_point(slots.z, c - fold * shares.z);
    put_point(slots.w, d - fold * shares.w);
}

struct Stretching {
    float repeated; // The share of the last substep's corrections that this one starts with.
    float fading;   // Of a rigid edge's share, from the first quad to the last.
    vec2 compliances;
    float fraction;
};

Stretching stretching_for(uint substep, float speed) {
    float economy = substep > 0 ? liveliness_at(speed) : 0;
    float repeated =
        economy * min(largest_pretension, pretension_in_a_step / float(order.substeps));
    float h = MATERIAL.seconds;
    return Stretching(repeated, substep + 1 == order.substeps ? economy * (1 - closing_share) : 0,
                      vec2(MATERIAL.stretch_compliance, MATERIAL.shear_compliance) /
                          (h * h * (1 - repeated)),
                      fraction_after(substep + 1));
}

// A link is the square of its length, and the shares of its two ends.
void solve_link(inout vec3 start, inout vec3 end, vec3 link, float share) {
    vec3 edge = end - start;
    float sum = dot(edge, edge) + link.x;
    float correction = (sum - 2 * link.x) * (share / sum);
    start += edge * (correction * link.y);
    end -= edge * (correction * link.z);
}

struct Quad {
    uint index;
    uvec4 item;
    vec4 ab, cd, bc, da;
};

Quad quad_at(bwi_course course, uint index) {
    return Quad(index, fabric_fours[item_address(course, 0, index)],
                fabric_vectors[item_address(course, 1, index)],
                fabric_vectors[item_address(course, 2, index)],
                fabric_vectors[item_address(course, 3, index)],
                fabric_vectors[item_address(course, 4, index)]);
}

// Links are as long as the animation has them, if that is longer.
void follow_skin(inout Quad quad, uvec4 slots, float fraction) {
    vec3 posed[4];
    ROLLED for (int i = 0; i < 4; i++) {
        posed[i] = skinned_at(slot_of(slots[i]), fraction);
    }
    quad.ab.w = max(square(posed[2] - posed[0]), quad.ab.w);
    quad.ab.x = max(square(posed[1] - posed[0]), quad.ab.x);
    quad.cd.x = max(square(posed[3] - posed[2]), quad.cd.x);
    quad.bc.x = max(square(posed[2] - posed[1]), quad.bc.x);
    quad.da.x = max(square(posed[0] - posed[3]), quad.da.x);
}

void solve_quad(bwi_course course, Quad quad, Stretching stretching) {
    uvec4 slots = corners_of(quad.item);
    if (RICH && has(SKIN_STRETCHES)) {
        follow_skin(quad, slots, stretching.fraction);
    }
    float diagonal_share = 1 - stretching.fading * quad.da.w;
    vec4 shares = vec4(1 - stretching.fading * uintBitsToFloat(quad.item.w));
    if (stretching.compliances != vec2(0)) {
        vec4 sides = fabric_vectors[item_address(course, 5, quad.index)];
        vec2 diagonal = fabric_vectors[item_address(course, 6, quad.index)].xy;
        shares = min(1 / (stretching.compliances.x * sides + 0.5), shares);
        diagonal_share = min(1 / (dot(stretching.compliances, diagonal) + 0.5), diagonal_share);
    }
    vec3 a = point_at(slots.x);
    vec3 b = point_at(slots.y);
    vec3 c = point_at(slots.z);
    vec3 d = point_at(slots.w);
    solve_link(a, c, vec3(quad.ab.w, quad.cd.w, quad.bc.w), diagonal_share);
    solve_link(a, b, quad.ab.xyz, shares.x);
    solve_link(c, d, quad.cd.xyz, shares.y);
    solve_link(d, a, quad.da.xyz, shares.w);
    solve_link(b, c, quad.bc.xyz, shares.z);
    // In a lone triangle d is a stale copy of a, so it goes first.
    put_point(slots.w, d);
    put_point(slots.x, a);
    put_point(slots.y, b);
    put_point(slots.z, c);
}

// For a workgroup that has the points in shared memory. Reading each constraint ahead of its turn
// would cost more in registers than it saves in waiting.
#define SOLVE_TOGETHER(Constraint, constraint_at, solve_now)                                       \
    barrier();                                                                                     \
    for (uint colour = 0, first = 0; colour < course.colour_count; colour++) {                     \
        uint end = colour_start(course, colour + 1);                                               \
        for (uint i = first + THREAD; i < end; i += THREADS) {                                     \
            Constraint now = constraint_at(course, i);                                             \
            solve_now;                                                                             \
        }                                                                                          \
        first = end;                                                                               \
        barrier();                                                                                 \
    }

// Each starts with a barrier, and ends with one.
void bend_together(bwi_course course, vec2 bending) {
    SOLVE_TOGETHER(Hinge, hinge_at, solve_hinge(now, bending))
}

void stretch_together(bwi_course course, Stretching stretching) {
    SOLVE_TOGETHER(Quad, quad_at, solve_quad(course, now, stretching))
}

// One particle against a liquid's colliders, as in liquid/collide.c. Edges stay where they were laid,
// and the particle is taken to them through its collider's pose.
layout(binding = 1) readonly buffer Fixtures { bwi_device_fixture all_fixtures[]; };

#define FIXTURE(index) all_fixtures[(JOB.parcel + TASK.fixtures) / FIXTURE_UNITS + (index)]

const float LOAD_SCALE = 4096;

struct Traits {
    float inverse_mass, loose_mass, viscosity, tension;
    float friction, firmness, packing, mixing;
};

Traits traits_of(uint tag) {
    if (!RICH) {
        return Traits(1, 1, 0, 0, 0, 0, 0, 0);
    }
    vec4 a = order_vector(TASK.traits + 2 * material_of(tag));
    vec4 b = order_vector(TASK.traits + 2 * material_of(tag) + 1);
    return Traits(a.x, a.y, a.z, a.w, b.x, b.y, b.z, b.w);
}

uint mover_of(uint fixture) {
    return JOB.gauges + LIQUID_GAUGES / 4 + fixture * MOVER_UNITS;
}

bool is(uint fixture, uint flags) {
    return (FIXTURE(fixture).flags & flags) != 0;
}

struct Stance {
    uint fixture;
    vec2 pivot;
    vec4 pose, old_pose;
};

Stance stance_of(uint fixture) {
    Stance it = Stance(fixture, vec2(FIXTURE(fixture).pivot[0], FIXTURE(fixture).pivot[1]), vec4(0),
                       vec4(0));
    if (is(fixture, FIXTURE_MOVES)) {
        it.pose = vectors[mover_of(fixture) + MOVER_POSE];
        it.old_pose = vectors[mover_of(fixture) + MOVER_OLD_POSE];
    }
    return it;
}

vec2 as_laid(Stance it, vec4 pose, vec2 point) {
    return point - pose.xy + unturn(pose.zw, point - pose.xy - it.pivot);
}

vec2 as_posed(Stance it, vec2 direction) {
    return direction + turn(it.pose.zw, direction);
}

// Of the collider, at a point as it was laid.
vec2 velocity_at(Stance it, vec2 point) {
    vec4 change = it.pose - it.old_pose;
    return (change.xy + turn(change.zw, point - it.pivot)) / TASK.seconds;
}

struct Edge {
    vec2 start, direction;
    float span, radius;
};

Edge edge_of(uint fixture, uint index) {
    uint at = FIXTURE(fixture).edges + 2 * index;
    vec4 line = order_vector(at);
    return Edge(line.xy, line.zw, order_vector(at + 1).x, FIXTURE(fixture).radius);
}

// The first edge from `index` on whose bundle's box meets one.
uint next_edge(uint fixture, uint index, vec4 box) {
    while (index % BUNDLE_EDGES == 0 && index < FIXTURE(fixture).edge_count &&
           !boxes_meet(box, order_vector(FIXTURE(fixture).boxes + index / BUNDLE_EDGES))) {
        index += BUNDLE_EDGES;
    }
    return index;
}

#define FOR_EDGES(index, fixture, box)                                                             \
    ROLLED for (uint index = next_edge(fixture, 0, box); index < FIXTURE(fixture).edge_count;      \
                index = next_edge(fixture, index + 1, box))

bool may_touch(uint fixture, uint tag, vec4 box) {
    return has(FIXTURE(fixture).materials, material_of(tag)) &&
           boxes_meet(box, order_vector(TASK.fixtures + fixture * FIXTURE_UNITS));
}

vec2 away_from(Edge edge, vec2 local) {
    return vec2(local.x - clamp(local.x, 0, edge.span), local.y);
}

vec2 way_of(vec2 away) {
    return dot(away, away) > 1e-30 ? normalize(away) : vec2(0, 1);
}

// The collider takes the opposite of a particle's impulse.
void bear(Stance it, vec2 point, vec2 impulse, vec2 normal, float mass) {
    vec2 arm = point - it.pivot - it.pose.xy;
    float lever = cross2(arm, normal);
    float parts[5] = {-impulse.x, -impulse.y, -cross2(arm, impulse), mass, mass * lever * lever};
    ROLLED for (uint i = 0; i < (is(it.fixture, FIXTURE_IS_BODY) ? 5 : 3); i++) {
        add_fixed(4 * (mover_of(it.fixture) + MOVER_LOADS) + 2 * i, parts[i] * LOAD_SCALE);
    }
}

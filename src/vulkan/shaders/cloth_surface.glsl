// Edges and faces against obstacles, as in cloth/surface.c and kernels/facets.h. One workgroup does
// this for a whole cloth. The kernel defines point_at, put_point, and meet_over_points, which waits
// for them.
const float mesh_share = 0.5;
const float longest_sweep = 0.75;
const float negligible_push = 0.003;
const int MOST_PASSES = 4, ADVANCES = 4;

// The array of where the points were, or NONE, which sweeps nothing.
uint starts_array = NONE;

// If not 0, a slow, round obstacle that is thicker than this is left out.
float thick_radius = 0;

vec3 extent_lower, extent_upper;
float extent_travel;

// A bit for each obstacle that may be near. Those past the last bit share with earlier ones.
const uint NEAR_WORDS = 4;
shared uint near_obstacles[NEAR_WORDS];

bool may_be_near(uint obstacle) {
    return (near_obstacles[obstacle / 32 % NEAR_WORDS] >> obstacle % 32 & 1) != 0;
}

vec3 start_at(uint slot) {
    return common_states[address_of(starts_array, slot)].xyz;
}

float travel_against(Obstacle it) {
    mat4x3 drift = drift_of(it);
    vec3 half_size = (extent_upper - extent_lower) / 2;
    vec3 furthest = abs(map_point(drift, extent_lower + half_size)) +
                    mat3(abs(drift[0]), abs(drift[1]), abs(drift[2])) * half_size;
    return starts_array == NONE ? 0 : extent_travel + length(furthest) / float(order.substeps);
}

float swept_travel(Spine spine, float travel) {
    return travel > spine.radius / 2 && travel < longest_sweep ? travel : 0;
}

// What is outside a plane, or inside any shape, holds every edge whose ends it holds.
bool has_spine(Obstacle it) {
    return it.kind != PLANE_SWEEP && it.side > 0;
}

bool takes_part(uint moment, uint obstacle) {
    Obstacle it = obstacle_at(moment, obstacle);
    Spine spine = spine_of(it);
    vec3 end = spine.start + spine.direction * spine.span;
    vec3 apart = max(extent_lower - max(spine.start, end), min(spine.start, end) - extent_upper);
    float widest_gap = mesh_share * order.thickness * fabric.highest_thickness;
    float travel = travel_against(it);
    bool waits = thick_radius > 0 && swept_travel(spine, travel) == 0 &&
                 spine.radius > thick_radius && spine.reach < 1.5 * spine.radius &&
                 !is_snagged(obstacle);
    return has_spine(it) && !waits && !is_lodged(obstacle) &&
           length(max(apart, 0)) < spine.reach + widest_gap + travel;
}

// Returns whether there are any.
bool find_near_obstacles(uint moment) {
    mat3 extent = mat3(vec3(-1e30), vec3(-1e30), vec3(0));
    for (uint slot = THREAD; slot < slot_count; slot += THREADS) {
        vec3 point = point_at(slot);
        vec3 moved = starts_array == NONE ? vec3(0) : abs(point - start_at(slot));
        extent = mat3(max(extent[0], -point), max(extent[1], point), max(extent[2], moved));
    }
    barrier();
    if (THREAD < NEAR_WORDS) {
        near_obstacles[THREAD] = 0;
    }
    extent = group_max(extent);
    extent_lower = -extent[0];
    extent_upper = extent[1];
    extent_travel = length(extent[2]);
    for (uint i = THREAD; i < order.sweep_count; i += THREADS) {
        if (takes_part(moment, i)) {
            atomicOr(near_obstacles[i / 32 % NEAR_WORDS], 1u << i % 32);
        }
    }
    barrier();
    uint any_near = 0;
    ROLLED for (uint i = 0; i < NEAR_WORDS; i++) {
        any_near |= near_obstacles[i];
    }
    return any_near != 0;
}

// The facet in hand.
mat4x3 facet;
vec4 facet_mobility;
float facet_gap, facet_friction, facet_push;

// The obstacle that it is meeting.
struct Encounter {
    Obstacle obstacle;
    Spine spine;
    vec4 snag;   // The ball in which nothing is pushed.
    mat4x3 from; // The corners at the start of the substep, carried along with the obstacle.
    vec4 relief;
    bool swept;
};

// Five edges and two faces. Each is a matrix that picks its corners, of which an edge has two.
mat3x4 feature_at(int index) {
    uvec3 corners = uvec3(0x0003120u, 0x2120231u, 0x3220231u) >> 4 * index & 3;
    return mat3x4(equal(uvec4(corners.x), uvec4(0, 1, 2, 3)),
                  equal(uvec4(corners.y), uvec4(0, 1, 2, 3)),
                  equal(uvec4(corners.z), uvec4(0, 1, 2, 3)));
}

Spot sweep_to_spot(Encounter e, mat3 from, mat3 to, bool face) {
    float floor_height = (facet_gap - e.spine.radius) / 2;
    float time = e.swept ? 0 : 1;
    Spot found;
    ROLLED for (int advance = 0;; advance++) {
        found = find_spot(e.obstacle, e.spine, lerp(to, from, 1 - time), face, facet_gap);
        if (advance == ADVANCES || !(time < 1)) {
            break;
        }
        float approach = max(most(found.near.normal * (from - to)), 1e-9);
        time = min(time + share_of(found.near.distance - floor_height, approach), 1);
    }
    found.near.distance += dot((to - from) * found.weights, found.near.normal) * (1 - time);
    return found;
}

void meet_feature(Encounter e, mat3x4 feature, bool face) {
    Spot found = sweep_to_spot(e, e.from * feature, facet * feature, face);
    vec4 weights = feature * found.weights;
    float depth = facet_gap - found.near.distance - dot(e.relief, feature * vec3(1, 1, face));
    vec3 point = facet * weights;
    if (!(depth > 0) || square(point - e.snag.xyz) < e.snag.w * e.snag.w) {
        return;
    }
    vec3 push = rub(found.near.normal * depth, point - e.from * weights, found.near.normal,
                    facet_friction * depth);
    vec4 shares = weights * facet_mobility;
    float mobility = dot(shares, weights);
    float leverage = 1 / max(mobility, 0.3);
    facet += outerProduct(push, shares * leverage);
    facet_push = max(facet_push, depth * mobility * leverage);
}

float lowest_height(vec3 point, Surface near) {
    vec4 heights = near.normal * facet;
    return min(least(heights.xyz), heights.w) + near.distance - dot(point, near.normal);
}

float facet_radius(vec3 middle) {
    return sqrt(max(max(square(facet[0] - middle), square(facet[1] - middle)),
                    max(square(facet[2] - middle), square(facet[3] - middle))));
}

// Tests the middle against the obstacle's own surface, and then gives each fixed corner its relief.
bool approach_obstacle(inout Encounter e, vec3 middle, float margin) {
    e.relief = vec4(0);
    ROLLED for (int i = e.spine.reach == e.spine.radius ? 0 : -1;
                i < (facet_mobility == vec4(1) ? 0 : 4); i++) {
        vec4 corner = vec4(equal(ivec4(i), ivec4(0, 1, 2, 3)));
        Surface near = outer_surface(e.obstacle, i < 0 ? middle : facet * corner);
        float height =
            e.spine.convex ? lowest_height(middle, near) : near.distance - facet_radius(middle);
        if (i < 0 && !(height < margin)) {
            return false;
        }
        e.relief += corner * (2 - 2 * facet_mobility) * max(facet_gap - near.distance, 0);
    }
    return true;
}

bool may_touch_faces(Encounter e, float margin) {
    vec3 middle = facet * vec4(0.25);
    float reach = facet_radius(middle) + margin + e.spine.reach;
    vec3 offset = middle - e.spine.start;
    return e.obstacle.kind != ROUND_SWEEP ||
           min(square(offset), square(offset - e.spine.direction * e.spine.span)) < reach * reach;
}

void meet_obstacle(Obstacle it, uint snag, uvec4 slots, vec3 middle) {
    Encounter e;
    e.obstacle = it;
    e.spine = spine_of(it);
    float travel = swept_travel(e.spine, travel_against(it));
    if (!(lowest_height(middle, spine_surface(e.spine, middle)) < facet_gap + travel) ||
        !approach_obstacle(e, middle, facet_gap + travel)) {
        return;
    }
    e.snag = vec4(0);
    if (snag != NONE) {
        e.snag =
            vec4(e.spine.start + e.spine.direction * snag_part(snag, 0).y, snag_part(snag, 0).z);
    }
    e.from = facet;
    float longest = 0;
    mat4x3 carry = affine_in(obstacles, it.at + 8);
    for (int i = 0; i < 4; i++) {
        if (starts_array != NONE) {
            e.from[i] = map_point(carry, start_at(slots[i]));
        }
        longest = max(longest, square(facet[i] - e.from[i]));
    }
    float safe = (facet_gap + e.spine.radius) / 2;
    e.swept = travel > 0 && safe * safe < longest;
    ROLLED for (int i = 0; i < 7 && (i != 5 || may_touch_faces(e, facet_gap + travel)); i++) {
        meet_feature(e, feature_at(i), i >= 5);
    }
}

// Snagged obstacles come last. Returns the longest push.
float meet_facet(bwi_course quads, uint index, uint moment, float friction) {
    uvec4 slots = corners_of(fabric_fours[item_address(quads, 0, index)]);
    vec2 factors = fabric_vectors[item_address(quads, 6, index)].zw;
    facet = mat4x3(point_at(slots.x), point_at(slots.y), point_at(slots.z), point_at(slots.w));
    facet_mobility = vec4(lessThan(slots, uvec4(moving_slots)));
    facet_gap = mesh_share * order.thickness * factors.x;
    facet_friction = friction * factors.y;
    facet_push = 0;
    vec3 middle = facet * vec4(0.25);
    for (uint i = 0; i < order.sweep_count + snag_count; i++) {
        uint snag = i < order.sweep_count ? NONE : i - order.sweep_count;
        uint obstacle = snag == NONE ? i : uint(snag_part(snag, 0).x);
        if (may_be_near(obstacle) && (snag != NONE || !is_snagged(i))) {
            Obstacle it = obstacle_at(moment, obstacle);
            if (has_spine(it) && (order.sweep_count <= 32 * NEAR_WORDS || !is_lodged(obstacle))) {
                meet_obstacle(it, snag, slots, middle);
            }
        }
    }
    // In a lone triangle the last corner is a stale copy, so it goes first.
    for (int i = 3; i >= 0; i--) {
        if (facet_push > 0) {
            put_point(slots[i], facet[i]);
        }
    }
    return facet_push;
}

void meet_obstacles(uint moment, float friction, float speed) {
    thick_radius = moment < order.substeps && speed >= lively_speed ? 2 * fabric.widest_quad : 0;
    meet_over_points();
    int passes = find_near_obstacles(moment) ? MOST_PASSES : 0;
    bwi_course quads = fabric.courses[QUADS];
    ROLLED for (int pass = 0; pass < passes; pass++) {
        float push = 0;
        for (uint colour = 0; colour < quads.colour_count; colour++) {
            uint end = colour_start(quads, colour + 1);
            for (uint i = colour_start(quads, colour) + THREAD; i < end; i += THREADS) {
                push = max(push, meet_facet(quads, i, moment, friction));
            }
            meet_over_points();
        }
        if (group_max(push > negligible_push ? 1u : 0u) == 0) {
            break;
        }
    }
    // A push on an edge may have sent its ends through their planes.
    for (uint slot = THREAD; fabric.fences != 0 && slot < moving_slots; slot += THREADS) {
        float gap = order.thickness * map_at(MAP_THICKNESS, slot);
        put_point(slot, keep_to_planes(slot, point_at(slot), gap, fraction_after(moment)));
    }
}

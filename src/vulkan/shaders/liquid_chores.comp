// What a liquid's step does beside its pressures. The variant is the chore.
#version 450
#extension GL_GOOGLE_include_directive : require
#define JOB_TYPE bwi_liquid_job
#include "liquid.glsl"
#include "liquid_edges.glsl"

const float ANCHOR_LEASH = 1024;

shared uint gauges[LIQUID_DRAINED];

// The ids ascend.
bool has_died(uint id) {
    uint deaths = 4 * (JOB.parcel + TASK.deaths);
    uint low = 0;
    for (uint high = TASK.death_count; low < high;) {
        uint middle = (low + high) / 2;
        if (order_words[deaths + middle] < id) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low < TASK.death_count && order_words[deaths + low] == id;
}

// The host has removed some particles and added others, which go after the rest.
void begin_step() {
    uint elders = JOB.unsorted - TASK.birth_count;
    if (INDEX < elders && has_died(id_of(TAG(INDEX)))) {
        vectors[JOB.points + INDEX] = vec4(GONE, GONE, 0, 0);
    } else if (INDEX >= elders && INDEX < JOB.unsorted) {
        uint birth = TASK.births + (INDEX - elders) * BIRTH_UNITS;
        fours[JOB.points + INDEX] = order_four(birth);
        fours[JOB.points + JOB.span + INDEX] = order_four(birth + 1);
        SHIFT(INDEX) = vec2(0);
        fours[TASK.labels + id_of(order_four(birth + 1).w)] = order_four(birth + 2);
    }
}

// As take_load in liquid/movers.c.
void take_load(uint fixture, float seconds) {
    uint mover = mover_of(fixture);
    float load[5];
    for (uint i = 0; i < 5; i++) {
        load[i] = take_fixed(4 * (mover + MOVER_LOADS) + 2 * i) / LOAD_SCALE;
    }
    vec3 impulse = vec3(load[0], load[1], load[2]);
    if (is(fixture, FIXTURE_IS_BODY)) {
        vec3 masses = vec2(FIXTURE(fixture).mass, FIXTURE(fixture).inertia).xxy;
        bvec3 gives = greaterThan(masses, vec3(0));
        vec3 outside = masses * FIXTURE(fixture).outside * seconds;
        vec3 change = mix(vec3(0), (impulse + outside) / max(masses, vec2(load[3], load[4]).xxy), gives);
        vectors[mover + MOVER_VELOCITY].xyz += change;
        impulse = load[3] > 0 ? mix(impulse, masses * change - outside, gives) : impulse;
    }
    vectors[mover + MOVER_IMPULSE].xyz += impulse;
}

void advance_mover(uint fixture) {
    uint mover = mover_of(fixture);
    take_load(fixture, TASK.seconds);
    vec3 travel = TASK.seconds * (FIXTURE(fixture).velocity + FIXTURE(fixture).drift +
                                  vectors[mover + MOVER_VELOCITY].xyz);
    vec4 pose = vectors[mover + MOVER_POSE];
    vec2 turned = normalize(turn(pose.zw + vec2(1, 0), cosine_and_sine(clamp(travel.z, -3, 3))));
    vectors[mover + MOVER_OLD_POSE] = pose;
    vectors[mover + MOVER_POSE] = vec4(pose.xy + travel.xy, turned - vec2(1, 0));
}

// The host lays all but bodies anew for the next step.
void settle_mover(uint fixture) {
    uint mover = mover_of(fixture);
    take_load(fixture, 0);
    vec4 pose = is(fixture, FIXTURE_IS_BODY) ? vectors[mover + MOVER_POSE] : vec4(0);
    vectors[mover + MOVER_POSE] = pose;
    vectors[mover + MOVER_OLD_POSE] = pose;
}

// As liquid/kernels/mix.h.
void mix_tint() {
    Grid grid = the_grid();
    Box box = contacts_around(grid, ivec2(pairs[2 * JOB.keys + INDEX]));
    vec2 position = vectors[JOB.points + INDEX].xy;
    float rate = traits_of(TAG(INDEX)).mixing;
    vec4 own = tint_of(fours[TASK.labels + id_of(TAG(INDEX))].xy);
    vec4 gained = vec4(0);
    float given = 0;
    FOR_SLOTS(grid, box) {
        float share = max(BWI_RANGE - distance(position, vectors[JOB.points + OTHER].xy), 0) *
                      min(rate, traits_of(TAG(OTHER)).mixing);
        given += share;
        gained += (tint_of(fours[TASK.labels + id_of(TAG(OTHER))].xy) - own) * share;
    }
    uvec4 levels = uvec4(clamp(own + gained / max(given, 1), 0, 65535) + 0.5);
    MIXED_TINT = levels.xz | levels.yw << 16;
}

float segment_distance(vec2 point, vec2 start, vec2 line) {
    return length(point - start - line * share_of(dot(point - start, line), dot(line, line) + 1e-24));
}

// Whether any of a path is in a drain, whose last point joins its first.
bool meets_drain(uint drain, vec2 from, vec2 to) {
    uvec4 shape = order_four(drain + 1);
    vec2 path = to - from;
    bool inside = false;
    bool touches = false;
    for (uint i = 0; i < shape.y; i++) {
        vec2 a = order_vector(shape.x + i).xy;
        vec2 b = order_vector(shape.x + (i + 1) % shape.y).xy;
        inside = inside != ((a.y > to.y) != (b.y > to.y) && (cross2(b - a, to - a) > 0) == (b.y > a.y));
        float gap = min(segment_distance(to, a, b - a), segment_distance(a, from, path));
        touches = touches || gap < uintBitsToFloat(shape.z) ||
                  (cross2(path, a - from) * cross2(path, b - from) < 0 &&
                   cross2(b - a, from - a) * cross2(b - a, to - a) < 0);
    }
    return touches || (inside && shape.w != 0);
}

void drain(vec2 position, uint id) {
    vec2 from = halves[2 * TASK.before + id];
    for (uint i = 0; i < TASK.drain_count; i++) {
        uint at = TASK.drains + i * DRAIN_UNITS;
        if (boxes_meet(order_vector(at), vec4(min(from, position), max(from, position))) &&
            meets_drain(at, from, position)) {
            uint letter = 4 * JOB.mail + JOB.gauge_words +
                          4 * atomicAdd(words[4 * JOB.gauges + LIQUID_DRAINED], 1);
            mail[letter] = id | i << TAG_ID_BITS;
            mail[letter + 1] = fours[TASK.labels + id].z;
            mail[letter + 2] = floatBitsToUint(position.x);
            mail[letter + 3] = floatBitsToUint(position.y);
            vectors[JOB.points + INDEX] = vec4(GONE, GONE, 0, 0);
            return;
        }
    }
}

void end_particle(vec4 motion, uint tag) {
    float speed_square = dot(motion.zw, motion.zw);
    atomicAdd(gauges[LIQUID_SPEEDS], uint(min(speed_square, 3e4) * SPEED_SCALE + 0.5));
    atomicMax(gauges[LIQUID_FASTEST], floatBitsToUint(speed_square));
    atomicMax(gauges[LIQUID_FASTEST_CROWDED],
              floatBitsToUint(MEMORY(INDEX).x > BWI_LONE_STRAIN ? speed_square : 0));
    atomicMax(gauges[LIQUID_SQUEEZED], tag & TAG_SQUEEZED);
    atomicMax(gauges[LIQUID_NEAR], uint(max(abs(motion.x), abs(motion.y)) < ANCHOR_LEASH));
    if (TASK.mixes != 0) {
        pairs[2 * (TASK.labels + id_of(tag))] = MIXED_TINT;
    }
    drain(motion.xy, id_of(tag));
}

void end_step() {
    if (LANE < LIQUID_DRAINED) {
        gauges[LANE] = 0;
    }
    barrier();
    if (INDEX < JOB.count && !is_gone(vectors[JOB.points + INDEX])) {
        end_particle(vectors[JOB.points + INDEX], TAG(INDEX));
    }
    barrier();
    if (JOB.is_last != 0 && LANE == LIQUID_SPEEDS) {
        add_wide(4 * JOB.gauges + LANE, gauges[LANE], 0);
    } else if (JOB.is_last != 0 && LANE >= LIQUID_FASTEST && LANE < LIQUID_DRAINED) {
        atomicMax(words[4 * JOB.gauges + LANE], gauges[LANE]);
    }
    for (uint i = LANE; gl_WorkGroupID.x == 0 && i < TASK.fixture_count; i += SWARM_THREADS) {
        settle_mover(i);
    }
}

void main() {
    if (VARIANT == CHORE_BEGIN) {
        begin_step();
    } else if (VARIANT == CHORE_MOVERS) {
        for (uint i = LANE; call.substep < JOB.substeps && i < TASK.fixture_count; i += SWARM_THREADS) {
            if (is(i, FIXTURE_MOVES)) {
                advance_mover(i);
            }
        }
    } else if (VARIANT == CHORE_MIX) {
        if (TASK.mixes != 0 && INDEX < JOB.count && !is_gone(vectors[JOB.points + INDEX])) {
            mix_tint();
        }
    } else if (!is_past(JOB.count)) {
        end_step();
    }
}

// From positions to pressures, as in liquid/kernels/press.h. It leaves the motion in the sorted
// arrays and the memory in the others, whether or not this substep began with a sort.
#version 450
#extension GL_GOOGLE_include_directive : require
#define JOB_TYPE bwi_liquid_job
#include "liquid.glsl"
#include "liquid_edges.glsl"

shared uint strains;

// Counting the nearest edge alone keeps the joints between edges from being bumps.
struct Wall {
    float closeness;
    uint fixture;
    vec2 normal; // As it was laid.
};

Wall find_wall(vec2 position, uint tag) {
    Wall nearest = Wall(0, 0, vec2(0));
    ROLLED for (uint fixture = 0; fixture < TASK.fixture_count; fixture++) {
        Stance it = stance_of(fixture);
        vec4 box = as_laid(it, it.pose, position).xyxy;
        if (!may_touch(fixture, tag, box)) {
            continue;
        }
        FOR_EDGES(index, fixture, box) {
            Edge edge = edge_of(fixture, index);
            vec2 away = away_from(edge, unturn(edge.direction, box.xy - edge.start));
            float closeness = BWI_WALL_RANGE - max(length(away) - edge.radius, 0);
            if (closeness > nearest.closeness) {
                nearest = Wall(closeness, fixture, turn(edge.direction, way_of(away)));
            }
        }
    }
    return nearest;
}

vec2 kick_from(Wall wall, vec4 motion, vec2 shift, float pressure, Traits own) {
    Stance it = stance_of(wall.fixture);
    vec2 normal = as_posed(it, wall.normal);
    float push = pressure * BWI_WALL_WEIGHT * wall.closeness;
    vec2 kick = normal * push;
    float friction = FIXTURE(wall.fixture).friction;
    if (RICH && friction > 0) {
        vec2 relative = velocity_at(it, as_laid(it, it.pose, motion.xy)) - motion.zw;
        float utmost = min(friction, own.friction) * push;
        vec2 held = relative - shift * (is(wall.fixture, FIXTURE_MOVES) ? 0 : 2 * TASK.firmness);
        kick += relative * (own.viscosity * TASK.trait_scale * BWI_WALL_WEIGHT * wall.closeness) +
                left_of(normal) * clamp(cross2(normal, held) / 2, -utmost, utmost);
    }
    bear(it, motion.xy, kick, normal, 1 / own.inverse_mass);
    return kick;
}

float crowding_at(vec2 position, ivec2 cell, uint motions) {
    Grid grid = the_grid();
    Box box = contacts_around(grid, cell);
    float crowding = 0;
    FOR_SLOTS(grid, box) {
        vec2 offset = position - halves[2 * (motions + OTHER)];
        float size = dot(offset, offset) + 1e-12;
        float closeness = max(BWI_RANGE - size * inversesqrt(size), 0);
        crowding += closeness * closeness;
    }
    return crowding;
}

float update_allowance(float allowance, float strain, float last) {
    if (TASK.absorbs != 0 && call.substep == 0 && strain - last > 0.1) {
        allowance += max(strain - max(last, 0), 0);
    }
    if (strain - allowance < TASK.relief_limit) {
        allowance -= (allowance + 0.2) * TASK.relief;
    }
    return max(min(allowance, strain), 0);
}

vec2 update_shift(uint from, vec2 velocity) {
    vec2 travel = velocity * TASK.seconds;
    vec2 shift = (halves[2 * (from + 2 * JOB.span + INDEX)] + travel) /
                 (1 + length(travel) / BWI_GRIP_DISTANCE);
    SHIFT(INDEX) = shift;
    return shift;
}

// Returns the strain that bears a load.
float press() {
    uint from = sorts_now() ? JOB.sorted : JOB.points;
    vec4 motion = vectors[from + INDEX];
    uvec4 bits = fours[from + JOB.span + INDEX];
    vec3 memory = uintBitsToFloat(bits.xyz);
    if (sorts_now()) {
        pairs[2 * JOB.keys + INDEX] = uvec2(cell_at(motion.xyz).xy);
    } else {
        vectors[JOB.sorted + INDEX] = motion;
    }
    if (is_gone(motion)) {
        return 0;
    }
    if (call.substep == 0) {
        halves[2 * TASK.before + id_of(bits.w)] = motion.xy;
    }
    Traits own = traits_of(bits.w);
    Wall wall = find_wall(motion.xy, bits.w);
    float crowding = crowding_at(motion.xy, ivec2(pairs[2 * JOB.keys + INDEX]), from) +
                     BWI_WALL_WEIGHT * wall.closeness * wall.closeness;
    float strain = (crowding - BWI_REST_CROWDING) / BWI_CROWDING_SLOPE - own.packing;
    float allowance = update_allowance(memory.z, strain, memory.x);
    float load = max(strain - allowance, 0);
    float sudden = load - memory.y;
    float pressure = clamp(load + sudden * BWI_SUDDEN_SHARE, 0, BWI_MOST_STRAIN) * TASK.stiffness *
                     (own.packing > 0 ? BWI_GRAIN_PRESSURE : 1);
    vec2 shift = RICH && TASK.firm != 0 ? update_shift(from, motion.zw) : vec2(0);
    memory = vec3(strain, memory.y + sudden * TASK.ease, allowance);
    fours[JOB.points + JOB.span + INDEX] = uvec4(floatBitsToUint(memory), bits.w);
    floats[4 * TASK.pressures + INDEX] = pressure;
    KICK = wall.closeness > 0 ? kick_from(wall, motion, shift, pressure, own) : vec2(0);
    return load;
}

void main() {
    if (is_past(JOB.count) || call.substep >= JOB.substeps) {
        return;
    }
    if (LANE == 0) {
        strains = 0;
    }
    barrier();
    if (INDEX < JOB.count) {
        atomicAdd(strains, uint(min(press(), 256) * STRAIN_SCALE + 0.5));
    }
    barrier();
    if (LANE == 0 && JOB.is_last != 0) {
        add_wide(4 * JOB.gauges + LIQUID_STRAIN, strains, 0);
    }
}

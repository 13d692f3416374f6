// One step of a sorted flock, as in flock/kernels/move.h. The rich variant knows of obstacles,
// guides, zones of wind, fleeing and chasing.
#version 450
#extension GL_GOOGLE_include_directive : require
#define JOB_TYPE bwi_flock_job
#include "flock.glsl"
#define RICH (VARIANT != 0)
#include "flock_sense.glsl"

#include "flock_guides.glsl"
#include "flock_obstacles.glsl"

const uint BOUNDS_WRAP = 1;
const uint BOUNDS_STEER = 2;
const float STANDARD_GRAVITY = 9.81;
const float LEANING_RATE = 6;
const float MOST_LEAN = 2;

shared uint tallies[3];

vec3 add_own_urges(vec3 urge, vec3 air) {
    if (RICH) {
        urge += follow_guides();
    }
    if (KIND.wander > 0) {
        urge += random_direction(TASK.wander_period) * KIND.wander;
    }
    urge -= TASK.up * (dot(air, TASK.up) * KIND.levelling);
    return urge + unit(air) * ((KIND.cruise_speed * boid.factors.y - length_of(air)) * KIND.cruise);
}

vec3 avoid_bounds() {
    vec3 way = boid.velocity * KIND.look_ahead;
    vec3 ahead = boid.position + way;
    vec3 back = clamp(ahead, TASK.lowest, TASK.highest) - ahead;
    vec3 normal = unit(back);
    vec3 heading = unit(boid.velocity);
    float urgency = min(length(back) / length_of(way), 1);
    return (dot(normal, heading) > 0 ? normal : way_around(normal, heading)) * urgency;
}

vec3 put_safety_first(vec3 urge) {
    vec3 escape = TASK.bounds == BOUNDS_STEER ? avoid_bounds() : vec3(0);
    if (RICH && shortlist != 0) {
        escape += avoid_obstacles();
    }
    escape = flatten(escape) * KIND.avoidance;
    return lerp(urge, unit(escape) * KIND.max_acceleration, min(length(escape), 1));
}

vec3 limit_turn(vec3 from, vec3 to, float seconds) {
    vec2 turn = cosine_and_sine(min(KIND.max_turn_rate * seconds, 3.14159265));
    vec3 heading = unit(from);
    vec3 aside = across(to, heading);
    bool too_sharp = square(from) > 1e-12 && length_of(aside) * turn.x > dot(to, heading) * turn.y;
    return too_sharp ? (heading * turn.x + unit(aside) * turn.y) * length_of(to) : to;
}

vec3 limit_speed(vec3 air) {
    float slowest = KIND.min_speed * boid.factors.y;
    if (slowest > 0 && square(air) < 1e-12) {
        air = random_direction(1) * slowest;
    }
    float speed = length_of(air);
    return air * (min(max(speed, slowest), KIND.max_speed * boid.factors.y) / speed);
}

void lean_into_turn(vec3 air, vec3 change, float seconds) {
    float lean = dot(change, cross(TASK.up, unit(air))) * KIND.banking / (STANDARD_GRAVITY * seconds);
    boid.lean += (clamp(lean, -MOST_LEAN, MOST_LEAN) - boid.lean) * min(LEANING_RATE * seconds, 1);
}

void steer(vec3 urge, float seconds) {
    vec3 wind = feel_wind();
    vec3 air = flatten(boid.velocity - wind);
    urge = flatten(add_own_urges(urge, air));
    urge = put_safety_first(urge * min(KIND.max_acceleration / length_of(urge), 1));
    vec3 next = air + urge * (boid.factors.z * seconds);
    if (KIND.max_turn_rate < TASK.free_turn_rate) {
        next = limit_turn(air, next, seconds);
    }
    next = limit_speed(next);
    lean_into_turn(air, next - air, seconds);
    boid.velocity = next + wind;
}

void travel() {
    if (RICH && shortlist != 0) {
        travel_among_obstacles();
        boid.velocity = flatten(boid.velocity);
    } else {
        boid.position += boid.velocity * TASK.seconds;
    }
    boid.position = flatten(boid.position);
    if (TASK.bounds == BOUNDS_WRAP) {
        vec3 size = TASK.highest - TASK.lowest;
        vec3 within = clamp(boid.position, TASK.lowest, TASK.highest);
        vec3 wrapped = boid.position - size * floor((boid.position - TASK.lowest) / size);
        boid.position =
            mix(clamp(wrapped, TASK.lowest, TASK.highest), within, equal(within, boid.position));
    }
    boid.phase += flap_rate() * TASK.seconds;
}

void step_boid() {
    load_boid(JOB.sorted);
    uint stride = choose_stride();
    vec3 urge = stride > 0 ? sense() : vec3(0);
    if (RICH) {
        list_obstacles();
    }
    if (stride > 0) {
        atomicAdd(tallies[FLOCK_STEERED / 2], 1);
        atomicAdd(tallies[FLOCK_NEIGHBOURS / 2], uint(senses.count));
        atomicAdd(tallies[FLOCK_WORK / 2], senses.work);
        steer(urge, float(stride) * TASK.seconds);
    }
    travel();
    float bearing = (boid.phase - roundEven(boid.phase)) / 2 + roundEven(boid.lean * LEAN_STEPS);
    fours[JOB.points + INDEX] = uvec4(floatBitsToUint(boid.position), boid.species << 24 | boid.row);
    vectors[JOB.points + JOB.span + INDEX] = vec4(boid.velocity, bearing);
}

void main() {
    if (is_past(JOB.count)) {
        return;
    }
    if (LANE < 3) {
        tallies[LANE] = 0;
    }
    barrier();
    if (INDEX < JOB.count) {
        step_boid();
    }
    barrier();
    if (LANE < 3 && JOB.is_last != 0) {
        add_wide(4 * JOB.gauges + 2 * LANE, tallies[LANE], 0);
    }
}

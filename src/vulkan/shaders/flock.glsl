// A boid, as in flock/flock.h and flock/kernels/block.h.
#include "swarm.glsl"

layout(binding = 1) readonly buffer Species { bwi_device_species all_species[]; };

const float LEAN_STEPS = 256;

struct Boid {
    vec3 position, velocity;
    uint species, row;
    float lean, phase;
    vec3 factors; // Of radius, speed and acceleration.
};

Boid boid;

#define KIND all_species[JOB.parcel / 8 + boid.species]

uint species_of(uvec4 place) {
    return place.w >> 24;
}

void load_boid(uint places) {
    uvec4 place = fours[places + INDEX];
    vec4 motion = vectors[places + JOB.span + INDEX];
    uint row = place.w & 0xffffff;
    float whole = roundEven(motion.w);
    boid = Boid(uintBitsToFloat(place.xyz), motion.xyz, species_of(place), row, whole / LEAN_STEPS,
                2 * (motion.w - whole), TASK.traits != 0 ? vectors[TASK.traits + row].xyz : vec3(1));
}

float length_of(vec3 v) {
    return sqrt(square(v));
}

// The part of a vector that is across a unit one.
vec3 across(vec3 v, vec3 axis) {
    return v - axis * dot(v, axis);
}

// Wingbeats a second.
float flap_rate() {
    float pace = min(length_of(boid.velocity) / max(KIND.cruise_speed, 1e-6), 3);
    return KIND.flap_rate * (0.5 * pace + 0.5);
}

// From pressures to new velocities and positions, as in liquid/kernels/move.h and materials.h.
#version 450
#extension GL_GOOGLE_include_directive : require
#define JOB_TYPE bwi_liquid_job
#include "liquid.glsl"
#include "liquid_edges.glsl"

#include "liquid_collide.glsl"

struct Pair {
    uint other;
    vec2 offset;   // From the other,
    vec2 relative; // and its velocity less this one's.
    float inverse, distance, closeness;
    float pressures; // Of both.
};

#define FALL vec2(TASK.fall[0], TASK.fall[1])

vec2 disc_impulse(Pair pair, Traits own, Traits theirs) {
    vec2 normal = pair.offset * pair.inverse;
    float excused = max(MEMORY(INDEX).z, MEMORY(pair.other).z);
    float overlap = min(1.3 - 2 * excused, 1) - pair.distance;
    if (overlap <= 0) {
        return vec2(0);
    }
    float touch = max(overlap * TASK.firmness + dot(pair.relative, normal) * BWI_DISC_DAMPING, 0) *
                  max(own.firmness, theirs.firmness);
    float utmost = touch * min(own.friction, theirs.friction);
    vec2 held = pair.relative * BWI_DISC_DAMPING +
                (SHIFT(pair.other) - SHIFT(INDEX)) * (TASK.firmness * BWI_GRIP_STIFFNESS);
    return normal * touch + left_of(normal) * clamp(cross2(normal, held), -utmost, utmost);
}

vec2 settling_impulse(Pair pair, float mass, float other) {
    vec2 down = FALL * inversesqrt(dot(FALL, FALL) + 1e-30);
    float excess = clamp(mass - other, -min(mass, other), min(mass, other));
    float contrast = clamp(excess / BWI_FULL_CONTRAST, -1, 1);
    float depth = dot(pair.offset, down) * pair.inverse;
    float inversion = contrast * depth < 0 ? abs(contrast) * depth : 0;
    return (FALL * (BWI_SETTLING * excess) - down * (inversion * pair.pressures * TASK.overturning)) *
           pair.closeness;
}

vec2 material_impulse(Pair pair, Traits own) {
    Traits theirs = traits_of(TAG(pair.other));
    float fade = max(1 - dot(pair.offset, pair.offset) / (BWI_TENSION_RANGE * BWI_TENSION_RANGE), 0);
    vec2 sum = TASK.trait_scale *
               (pair.relative * ((own.viscosity + theirs.viscosity) * pair.closeness / 2) -
                pair.offset * (fade * min(own.tension, theirs.tension)));
    sum += settling_impulse(pair, own.loose_mass, theirs.loose_mass);
    return TASK.firm != 0 ? sum + disc_impulse(pair, own, theirs) : sum;
}

vec2 sum_impulses(vec4 motion, Traits own) {
    Grid grid = the_grid();
    Box box = contacts_around(grid, ivec2(pairs[2 * JOB.keys + INDEX]));
    uint motions = JOB.sorted;
    uint pressures = 4 * TASK.pressures;
    float pressure = floats[pressures + INDEX];
    float parting_damping = BWI_PAIR_DAMPING * TASK.courant;
    float closing_damping = (BWI_PAIR_DAMPING + BWI_IMPACT_DAMPING) * TASK.courant;
    float range = own.tension > 0 ? BWI_TENSION_RANGE : BWI_RANGE;
    vec2 sum = vec2(0);
    FOR_SLOTS(grid, box) {
        vec4 apart = motion - vectors[motions + OTHER];
        float size = dot(apart.xy, apart.xy) + 1e-12;
        float inverse = inversesqrt(size);
        float closeness = max(BWI_RANGE - size * inverse, 0);
        float parting = dot(apart.zw, apart.xy) * inverse;
        float both = pressure + floats[pressures + OTHER];
        float push = both - parting * (parting > 0 ? parting_damping : closing_damping);
        sum += apart.xy * (push * closeness * inverse);
        if (RICH && size < range * range) {
            Pair pair = Pair(OTHER, apart.xy, -apart.zw, inverse, size * inverse, closeness, both);
            sum += material_impulse(pair, own);
        }
    }
    return sum;
}

vec4 move(vec4 old, uint tag, Traits own) {
    vec3 memory = MEMORY(INDEX).xyz;
    float mobility = own.inverse_mass / (1 + 4 * max(memory.x - TASK.usual_strain, 0));
    vec2 velocity = old.zw + FALL + (sum_impulses(old, own) + KICK) * mobility;
    velocity *= min(TASK.max_speed * inversesqrt(dot(velocity, velocity) + 1e-12), TASK.keep);
    vec4 motion = vec4(old.xy + velocity * TASK.seconds, velocity);
    if (TASK.absorbs != 0 && call.substep == 0 && memory.z > 0.01) {
        motion.xy += vec2(ivec2(id_of(tag) * uvec2(0xc13fa9a9u, 0x91e10da5u))) / 549755813888.0;
    }
    collide(old.xy, motion, tag, own);
    return motion;
}

void main() {
    if (INDEX >= JOB.count || call.substep >= JOB.substeps) {
        return;
    }
    vec4 old = vectors[JOB.sorted + INDEX];
    uint tag = TAG(INDEX);
    Traits own = traits_of(tag);
    bool stays = is_gone(old) || own.inverse_mass == 0;
    vectors[JOB.points + INDEX] = stays ? vec4(old.xy, 0, 0) : move(old, tag, own);
}

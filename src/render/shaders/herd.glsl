// Places a vertex of one boid's model. The first three inputs are the model's, and the rest are the
// instance's, as bw_flock_read_instances writes them.
#include "habitat.glsl"

layout(location = 0) in vec3 model_position;
layout(location = 1) in vec3 model_normal;
layout(location = 2) in vec4 model_color;
layout(location = 3) in vec4 position_and_phase;
layout(location = 4) in vec4 rotation;
layout(location = 5) in vec4 boid_color;

vec3 rotate(vec3 v) {
    return v + 2 * cross(rotation.xyz, cross(rotation.xyz, v) + rotation.w * v);
}

// A wing turns about its shoulder, and its tip follows late.
vec3 flap(vec3 at, float beat) {
    float span = max(abs(at.x) - 0.11, 0);
    float angle = 0.12 + (0.55 + 0.3 * span) * sin(beat - 1.1 * span);
    return vec3(at.x - sign(at.x) * span * (1 - cos(angle)),
                at.y + span * sin(angle) - 0.03 * sin(beat), at.z);
}

// A wave runs from head to tail, and grows on the way.
vec3 swim(vec3 at, float beat) {
    float back = 0.5 - at.z;
    return at + vec3((0.015 + 0.11 * back * back) * sin(beat - 4.5 * back), 0, 0);
}

vec3 place_vertex() {
    float beat = TURN * position_and_phase.w;
    vec3 at = herd.gait == FLAP   ? flap(model_position, beat)
              : herd.gait == SWIM ? swim(model_position, beat)
                                  : model_position;
    return position_and_phase.xyz + herd.scale * rotate(at);
}

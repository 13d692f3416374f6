// What the two schedules that take several dispatches for a substep share. Speeds and tensions each
// have two places, which substeps write in turn.
float substep_speed() {
    return speed_from(VITALS.speed_sums[call.substep % 2]);
}

vec3 last_tension(uint slot) {
    return call.substep > 0 && slot < moving_slots
               ? state(TENSIONS + 1 - call.substep % 2, slot).xyz
               : vec3(0);
}

void end_particle(uint slot, vec3 position, vec3 before_quads) {
    state(TENSIONS + call.substep % 2, slot) = vec4(position - before_quads, 0);
    state(POINTS, slot) = vec4(confine(slot, position, state(PREVIOUS, slot).xyz, call.substep), 0);
}

void end_substep() {
    if (gl_GlobalInvocationID.x == 0) {
        VITALS.speed = substep_speed();
        VITALS.speed_sums[1 - call.substep % 2] = 0;
    }
}

// Lists the few boids that others flee from. The host knows how many there are.
#version 450
#extension GL_GOOGLE_include_directive : require
#define JOB_TYPE bwi_flock_job
#include "flock.glsl"

void main() {
    if (INDEX < JOB.count && has(TASK.listed_species, species_of(fours[JOB.points + INDEX]))) {
        uint place = atomicAdd(words[4 * JOB.gauges + FLOCK_THREATS], 1) % TASK.threat_count;
        fours[TASK.threats + place] = fours[JOB.points + INDEX];
    }
}

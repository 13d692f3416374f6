// Sends a frame's gauges to the host, and zeroes them for the next.
#version 450
#extension GL_GOOGLE_include_directive : require
#define JOB_TYPE bwi_flock_job // All jobs are of one size, and start alike.
#include "swarm.glsl"

void main() {
    for (uint i = LANE; i < JOB.gauge_words; i += SWARM_THREADS) {
        mail[4 * JOB.mail + i] = words[4 * JOB.gauges + i];
        words[4 * JOB.gauges + i] = 0;
    }
}

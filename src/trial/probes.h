// The points at which a profile compares its entries: simulated vertices of the render meshes, and
// the joints and tips of chains. Particles would not do, since cooking choices change them.
#ifndef BILLOW_TRIAL_PROBES_H
#define BILLOW_TRIAL_PROBES_H

#include "trial/trial.h"

typedef struct bwi_probe {
    uint32_t mesh;  // Of the model, or BW_NONE for a point on a joint.
    uint32_t index; // The vertex, or the joint.
    bw_vec3 offset; // In the joint's space.
} bwi_probe;

// Where a host keeps one frame's results.
typedef struct bwi_readout {
    bw_transform *pose;
    bw_matrix *joints;
    bw_vec3 **positions; // For each mesh of the model; null unless a cloth drives it.
    bw_vec3 *normals;    // Room for any mesh's.
    float *tangents;
} bwi_readout;

typedef struct bwi_probes {
    uint32_t count;
    bwi_probe *list;
    bwi_readout readout;
} bwi_probes;

// Returns false when memory runs out.
bool bwi_probes_build(bwi_probes *probes, const bw_trial *trial, bwi_arena *arena);

// Fills the readout as a game would, with only what the trial's outfit simulates.
bw_status bwi_probes_read(bwi_probes *probes, bw_trial *trial, bool normals, bool tangents);

// Fills it from the trial's animation alone.
void bwi_probes_animate(bwi_probes *probes, const bw_trial *trial);

// Each probe's place in the readout, in metres.
void bwi_probes_locate(bwi_probes *probes, const bw_trial *trial, bw_vec3 *points);

#endif

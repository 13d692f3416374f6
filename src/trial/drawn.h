// The triangles that a player sees cloth move, with points spread over them, both as simulated and
// as the animation alone has them.
#ifndef BILLOW_TRIAL_DRAWN_H
#define BILLOW_TRIAL_DRAWN_H

#include "trial/body.h"

enum { BWI_SIMULATED, BWI_ANIMATED, BWI_VERSIONS };

typedef struct bwi_speck {
    uint32_t triangle;
    float weights[3];
} bwi_speck;

typedef struct bwi_drawn {
    uint32_t *first_vertex; // For each mesh of the model, or BW_NONE if no cloth moves it.
    bw_vec3 *positions[BWI_VERSIONS];
    uint32_t *triangles;
    uint32_t *first_triangle; // For each cloth, and then their count.
    bwi_speck *specks;
    uint32_t *first_speck; // Likewise.
} bwi_drawn;

// Both take the trial's present pose. A failure of memory shows in the arena.
bw_status bwi_drawn_build(bwi_drawn *drawn, bw_trial *trial, const bwi_body *body, bwi_arena *arena,
                          bw_error *error);
bw_status bwi_drawn_pose(bwi_drawn *drawn, bw_trial *trial, bw_error *error);

bw_vec3 bwi_speck_position(const bwi_drawn *drawn, uint32_t speck, int version);

#endif

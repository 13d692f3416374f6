// Colliders against the cloth between its particles, and freeing cloth that one has pierced.
#ifndef BILLOW_CLOTH_SURFACE_H
#define BILLOW_CLOTH_SURFACE_H

#include "cloth/cloth.h"

enum { BWI_MOST_SNAGS = 6, BWI_MOST_LODGED = 16 };

// The obstacles that pierce a cloth at the start of a step, in their order. Any more wait.
typedef struct bwi_snags {
    uint32_t count;
    bwi_snag items[BWI_MOST_SNAGS];
    // Those that the cloth cannot be drawn off, each known by its drift. They meet vertices alone.
    uint32_t lodged_count;
    const bwi_affine *lodged[BWI_MOST_LODGED];
    bool restrained;
    float stride; // How far cloth is drawn in a substep.
} bwi_snags;

// The end of a substep, or a moment that is shown.
typedef struct bwi_approach {
    const bwi_contact *contact;
    const bwi_point *starts; // Where the points were, clear of the obstacles. Null sweeps nothing.
    float from, to;          // The fractions of the obstacles' sweeps, then and now.
    const bwi_snags *snags;  // or null
    const bwi_swing *swing;  // Gives limbs their lengths again.
    float thick_radius; // If not 0, a slow, round obstacle that is thicker than this is left out.
} bwi_approach;

static inline bool cloth_has_surface_collision(const bwi_cloth *cloth) {
    return cloth->fabric->facets && cloth->state.parameters[BW_CLOTH_SURFACE_COLLISION] != 0;
}

// A round obstacle that is thick beside the quads cannot get between their corners, and only dents
// them. Lively cloth has that mended once a step, in its last substep.
static inline float cloth_thick_radius(const bwi_cloth *cloth, float fraction) {
    bool waits = fraction < 1 && !cloth->fabric->limbs && bwi_cloth_liveliness(cloth) == 1;
    return waits ? 2 * cloth->fabric->widest_quad : 0;
}

// Puts in the scratch the obstacles that the points may have met. The caller runs the kernel.
bwi_meeting bwi_cloth_meeting(const bwi_cloth *cloth, const bwi_surroundings *around,
                              const bwi_approach *approach, const bwi_point *points);

// Draws the cloth a little off each snag, and pushes edges and faces out of the obstacles. It comes
// after the vertices, and after every limit.
void bwi_cloth_meet(const bwi_cloth *cloth, const bwi_surroundings *around,
                    const bwi_approach *approach, bwi_point *points);

void bwi_cloth_find_snags(bwi_cloth *cloth, const bwi_surroundings *around, float step_seconds,
                          bwi_snags *snags);

// For each substep. Moves the snagged obstacles from the contact to the snags, since vertices must
// pass through them.
void bwi_cloth_set_snags_aside(const bwi_surroundings *around, bwi_snags *snags,
                               bwi_contact *contact);

// For the end of each substep. Cloth that comes free does not fly off.
void bwi_cloth_restrain(bwi_cloth *cloth, const bwi_surroundings *around, const bwi_snags *snags);

#endif

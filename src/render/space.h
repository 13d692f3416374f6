// The renderer's space, as a window on a world: turned so that y is up, and moved along with the
// subject so that floats stay precise however far it goes.
#ifndef BILLOW_RENDER_SPACE_H
#define BILLOW_RENDER_SPACE_H

#include "base/maths.h"

typedef struct space {
    bw_quat upright; // From the world's axes.
    bw_position origin;
} space;

// The subject's front is turned to +z.
space space_create(bw_vec3 up, bool faces_backward);

bw_position space_to_world(const space *self, bw_vec3 point);

// From the space of something placed in the world.
bwi_affine space_from_placement(const space *self, const bw_placement *placement);

#endif

// Points on the body's surface, joint by joint, including where the artist deleted the body under
// the clothes.
#ifndef BILLOW_AUTHOR_FLESH_H
#define BILLOW_AUTHOR_FLESH_H

#include "author/body.h"

typedef struct bwi_flesh {
    bw_vec3 *points; // Spread evenly.
    uint32_t count;
    bw_vec3 *corners; // The mesh's own vertices, which stand out furthest.
    uint32_t corner_count;
} bwi_flesh;

// Returns an entry for each joint, or null. A small part, such as a finger, goes to its parent.
// Also measures each garment's cover.
bwi_flesh *bwi_find_flesh(bwi_cook *cook, const bwi_body *body);

// The same for any surface, as it is.
bwi_flesh *bwi_sample_flesh(bwi_cook *cook, const bwi_surface *surface);

// props.c. The same for the rigid meshes on that body.
bwi_flesh *bwi_find_props(bwi_cook *cook, const bwi_flesh *body);

#endif

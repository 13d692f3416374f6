// Points on the body's surface, joint by joint, including where the artist deleted the body under
// the clothes.
#ifndef BILLOW_AUTHOR_FLESH_H
#define BILLOW_AUTHOR_FLESH_H

#include "author/body.h"

typedef struct bwi_flesh {
    bw_vec3 *points;
    uint32_t count;
} bwi_flesh;

// Returns an entry for each joint, or null. A small part, such as a finger, goes to its parent.
// Also measures each garment's cover.
bwi_flesh *bwi_find_flesh(bwi_cook *cook, const bwi_body *body);

#endif

// The body that wears the garments: the model's other skinned meshes, and whatever the garments
// leave out, which may be a bodice or the rest of the character. Rigid meshes beside a skin are
// props, often several in one hand, and count only in a model that has no skinned body. What a
// chain moves is hair or clothing, and no part of it.
#ifndef BILLOW_AUTHOR_BODY_H
#define BILLOW_AUTHOR_BODY_H

#include "author/cook.h"
#include "mesh/closest.h"

typedef struct bwi_body {
    bwi_surface surface;
    bwi_triangle_tree tree;
} bwi_body;

// Every garment has its roles.
bool bwi_find_body(bwi_cook *cook, bwi_body *body);

// The rigid meshes that are no part of the body, and that nothing simulated moves.
bool bwi_gather_props(bwi_cook *cook, bwi_surface *surface);

// Works for a body with holes, and for one made of parts that overlap.
bool bwi_body_contains(const bwi_body *body, bw_vec3 point);

#endif

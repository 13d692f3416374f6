// A proxy, while its garment is cooked.
//
// A garment is sewn and given its roles as it is drawn, so that everything that a setup says of a
// vertex is of a drawn one. Its proxy then takes its place, and inherits all that.
#ifndef BILLOW_AUTHOR_PROXY_H
#define BILLOW_AUTHOR_PROXY_H

#include "author/fitted.h"
#include "author/surface.h"

// The place on the drawn garment that a point of the proxy stands for.
typedef struct bwi_origin {
    uint32_t points[3];
    float weights[3];
} bwi_origin;

// The place on the proxy that a drawn point stands on.
typedef struct bwi_footing {
    uint32_t triangle;
    float weights[3];
    float freedom; // From 0 where it is skinned, to 1 where it follows the proxy.
    bool holds;    // It is fixed, and the proxy has to be held here too.
} bwi_footing;

typedef struct bwi_proxy {
    bwi_garment detail;    // The garment as it is drawn.
    bwi_topology loose;    // The detail's triangles that move.
    bwi_origin *origins;   // For each point of the proxy.
    bwi_footing *footings; // For each point of the detail.
    uint32_t *own_skin;    // For each point, its vertex in `own_proxy`. Null if that has no skin.
} bwi_proxy;

static inline uint32_t heaviest_of_three(const uint32_t items[3], const float weights[3]) {
    int best = weights[1] > weights[0];
    return items[weights[2] > weights[best] ? 2 : best];
}

// Fixed, left out or sewn to another mesh.
static inline bool point_is_held(const bwi_garment *garment, uint32_t point) {
    return garment->roles[point] >= BWI_FIXED || garment->seams[point];
}

// proxy_choice.c. The garment's "proxy" as an object, or null where it is only selectors or absent.
bw_value bwi_proxy_object(const bwi_cook *cook, const bwi_garment *garment);

// Checks the keys of "proxy", and gathers any meshes of the model that it names.
bool bwi_read_proxy(bwi_cook *cook, bwi_garment *garment);

// proxy.c. Puts the proxy that the setup asks for, if any, in the garment's place.
bool bwi_make_proxy(bwi_cook *cook, bwi_garment *garment);

// A value for a point, from one for each drawn vertex. The garment need not have a proxy.
float bwi_paint_at(const bwi_garment *garment, uint32_t point, const float *values);

// footing.c. Finds the footings on the garment's present triangles.
bool bwi_find_footings(bwi_cook *cook, bwi_garment *garment);

// Up to four points of the proxy, with weights that sum to 1 and have no crease at an edge.
bwi_blend bwi_footing_blend(const bwi_topology *proxy, const bwi_footing *footing);

// fitted.c. Gives the drawn vertices the weights of the garment's "fitted", if it has them.
bool bwi_read_fitted(bwi_cook *cook, bwi_garment *garment);

#endif

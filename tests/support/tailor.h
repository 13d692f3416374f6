// Detailed garments built in code, with the faults that artists' files have. Y is up, in metres.
#ifndef BILLOW_TESTS_TAILOR_H
#define BILLOW_TESTS_TAILOR_H

#include "base/arena.h"

#include <billow/proxy.h>

typedef struct tailored {
    uint32_t vertex_count;
    uint32_t triangle_count;
    bw_vec3 *positions;
    uint32_t *triangles;
    bwi_arena arena;
} tailored;

// A surface over the unit square. `variant` tells its copies apart.
typedef bw_vec3 tailor_shape(float u, float v, uint32_t variant);

// Adds a grid with vertices of its own. With a thickness it has two faces and a rim, and `closed`
// says that u = 0 meets u = 1.
typedef struct tailor_panel {
    tailor_shape *shape;
    uint32_t columns, rows;
    uint32_t variant;
    float thickness;
    bool closed;
} tailor_panel;

tailored tailor_start(void);
void tailor_add(tailored *garment, tailor_panel panel);
void tailor_free(tailored *garment);
bw_proxy_def tailor_def(const tailored *garment, uint32_t budget);

// 24 knife pleats, 2 mm thick, lined, with 20 loose buttons, split seams and 5% of faces flipped.
// Its waist is at y = 1 and its hem at 0.4.
tailored tailor_messy_skirt(void);

// Two gathered tiers on a waistband. `fineness` multiplies its columns and its rows.
tailored tailor_gathered_skirt(uint32_t fineness);

// Open by 4 cm down the front, at x = 0 and z > 0, with sleeves, a collar, a lining and pockets.
tailored tailor_coat(void);

// 2 mm thick. Below the crotch, at y = 0.72, the legs are 1 cm apart across x = 0.
tailored tailor_trousers(void);

// 48 twisted cards in three rings, wound either way.
tailored tailor_ponytail(void);

// 56 vertices, from y = 1.4 down to 0.5.
tailored tailor_cape(void);

#endif

// A model whose pictures are easy to measure: a red cloth, 1 m square, that faces +z and hangs
// from a blue rod, 1.5 m up and 1.4 m long. Its clips are:
//   Sway       a loop of 0.4 s, 10 cm to each side
//   Stride     a loop of 0.4 s that travels 1.3 m
//   ../Dash *  0.5 s long, it travels 6 m and turns, so it is no loop
#ifndef BILLOW_TESTS_RENDER_BANNER_H
#define BILLOW_TESTS_RENDER_BANNER_H

#include "base/maths.h"
#include "support/sample_files.h"

#define BANNER_DASH "../Dash *"

// The top row is fixed, and nothing else is chosen automatically. `more` is further keys.
#define BANNER_SETUP(more)                                                                         \
    "{\"automatic\": false, " more "\"garments\": [{\"meshes\": \"Banner\", \"fixed\": "           \
    "[{\"vertices\": [0, 1, 2, 3, 4, 5, 6, 7]}]}]}"

// A small sphere, beside the cloth.
#define BANNER_COLLIDER                                                                            \
    "\"colliders\": [{\"shape\": \"sphere\", \"center\": [0.65, 1.35, 0], \"radius\": 0.1}], "

// It writes into the program's folder. The map takes the model to the file's axes and unit.
void banner_write(const char *name, bwi_affine map);

// Writes banner.glb and banner.json, and turns validation on in the program.
int banner_prepare(void **state);

#endif

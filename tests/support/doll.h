// A tiny dressed figure, quick to cook. The files in tests/fixtures name its joints and meshes and
// count its vertices, so it may gain things but never lose any.
//
//   Hips > Spine > Head > Hair1 > Hair2 > Hair3
//        > Leg.L, Leg.R, Belly
//   Body, Skirt, Coat (outside the skirt), Cape, and Cage (a coarser cape).
#ifndef BILLOW_TESTS_DOLL_H
#define BILLOW_TESTS_DOLL_H

#include <billow/outfit.h>

// Detail multiplies the rows and the columns of each mesh. It has one clip, a loop of a second.
bw_model *doll_model(uint32_t detail);

// Cooks a setup's text on the doll of detail 1. Any failure fails the test.
bw_outfit *doll_outfit(const char *setup);

// A skirt, a strand of hair and a ball, with no choice left open.
extern const char doll_plain_setup[];

#endif

// A script in Node as a solver of the skirt benchmark, for one skirt. It times itself.
//
// Its argument is the settings, as JSON. It reads the rest positions, the triangles and the
// skirt_pose of frame 0, and then a pose for each frame. Each reply is the step's seconds as a
// double, and the vertices in the hip's space.
#ifndef BILLOW_BENCH_NODE_SKIRT_H
#define BILLOW_BENCH_NODE_SKIRT_H

#include "node.h"
#include "scenes/skirt_race.h"
#include "scenes/timings.h"

typedef struct node_skirt {
    node_peer node;
    bwi_arena arena;
    bw_vec3 *vertices;
    uint32_t vertex_count;
    uint32_t frame;
    timings times; // Without the pipes' share, which the race's own would have.
} node_skirt;

// `simd` chooses between Jolt's builds. After a success, the solver ends the process.
bw_status node_skirt_start(node_skirt *peer, const char *script, bool simd,
                           const skirt_course *course, bw_error *error);
skirt_solver node_skirt_solver(node_skirt *peer);

#endif

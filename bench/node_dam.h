// A script in Node as a solver of the dam benchmark.
#ifndef BILLOW_BENCH_NODE_DAM_H
#define BILLOW_BENCH_NODE_DAM_H

#include "node.h"
#include "scenes/dam.h"

typedef struct node_dam {
    node_peer node;
    bw_vec2 *positions;
    uint32_t count;
} node_dam;

bw_status node_dam_start(node_dam *peer, const char *script, uint32_t side, bw_error *error);
dam_solver node_dam_solver(node_dam *peer);
void node_dam_stop(node_dam *peer);

#endif

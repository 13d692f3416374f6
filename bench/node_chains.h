// A script in Node as a solver of the chains benchmark.
#ifndef BILLOW_BENCH_NODE_CHAINS_H
#define BILLOW_BENCH_NODE_CHAINS_H

#include "node.h"
#include "scenes/chains_race.h"

typedef struct node_chains {
    node_peer node;
    uint32_t instances;
} node_chains;

// After a success, the solver ends the process.
bw_status node_chains_start(node_chains *peer, const char *script, uint32_t instances,
                            bw_error *error);
chains_solver node_chains_solver(node_chains *peer);

#endif

// three-vrm's spring bones as a solver of the chains benchmark, in a Node process of their own.
#ifndef BILLOW_BENCH_THREE_VRM_CHAINS_H
#define BILLOW_BENCH_THREE_VRM_CHAINS_H

#include "node.h"
#include "scenes/chains_race.h"

typedef struct three_vrm {
    node_peer node;
    uint32_t instances;
} three_vrm;

// After a success, the solver ends the process.
bw_status three_vrm_start(three_vrm *peer, uint32_t instances, bw_error *error);
chains_solver three_vrm_solver(three_vrm *peer);

#endif

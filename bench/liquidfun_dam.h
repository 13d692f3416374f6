// LiquidFun as a solver of the dam benchmark.
#ifndef BILLOW_BENCH_LIQUIDFUN_DAM_H
#define BILLOW_BENCH_LIQUIDFUN_DAM_H

#include "node.h"
#include "scenes/dam.h"

typedef struct liquidfun {
    node_peer node;
    bw_vec2 *positions;
    uint32_t count;
} liquidfun;

bw_status liquidfun_start(liquidfun *peer, uint32_t side, bw_error *error);
dam_solver liquidfun_solver(liquidfun *peer);
void liquidfun_stop(liquidfun *peer);

#endif

// tests/oracles/dam.js describes what passes through the pipes.
#include "liquidfun_dam.h"

#include "base/error.h"

#include <stdlib.h>

bw_status liquidfun_start(liquidfun *peer, uint32_t side, bw_error *error) {
    char argument[128];
    snprintf(argument, sizeof argument, "{\"side\":%u,\"spacing\":%g,\"gravity\":%g}", side,
             DAM_SPACING, DAM_GRAVITY);
    peer->count = side * side;
    peer->positions = calloc(peer->count, sizeof *peer->positions);
    return peer->positions ? node_start(&peer->node, ORACLES "/dam.js", argument, error)
                           : bwi_fail_memory(error);
}

static bw_status step(void *self, const bw_vec2 **positions, double *seconds, bw_error *error) {
    const liquidfun *peer = self;
    fputc(0, peer->node.requests);
    *positions = peer->positions;
    return node_await(&peer->node, seconds, peer->positions, peer->count * sizeof(bw_vec2), error);
}

dam_solver liquidfun_solver(liquidfun *peer) {
    return (dam_solver){peer, step};
}

void liquidfun_stop(liquidfun *peer) {
    node_stop(&peer->node);
    free(peer->positions);
}

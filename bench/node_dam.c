// tests/oracles/dam.js describes what passes through the pipes.
#include "node_dam.h"

#include "base/error.h"

#include <stdlib.h>

bw_status node_dam_start(node_dam *peer, const char *script, uint32_t side, bw_error *error) {
    char argument[128];
    snprintf(argument, sizeof argument, "{\"side\":%u,\"spacing\":%g,\"gravity\":%g}", side,
             DAM_SPACING, DAM_GRAVITY);
    peer->count = side * side;
    peer->positions = calloc(peer->count, sizeof *peer->positions);
    return peer->positions ? node_start(&peer->node, script, argument, error)
                           : bwi_fail_memory(error);
}

static bw_status step(void *self, const bw_vec2 **positions, double *seconds, bw_error *error) {
    const node_dam *peer = self;
    fputc(0, peer->node.requests);
    *positions = peer->positions;
    return node_await(&peer->node, seconds, peer->positions, peer->count * sizeof(bw_vec2), error);
}

dam_solver node_dam_solver(node_dam *peer) {
    return (dam_solver){peer, step};
}

void node_dam_stop(node_dam *peer) {
    node_stop(&peer->node);
    free(peer->positions);
}

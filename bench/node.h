// A peer that runs in a Node process of its own, behind two pipes.
#ifndef BILLOW_BENCH_NODE_H
#define BILLOW_BENCH_NODE_H

#include <billow/status.h>

#include <stdio.h>
#include <sys/types.h>

typedef struct node_peer {
    const char *script;
    pid_t process;
    FILE *requests, *replies;
} node_peer;

bw_status node_start(node_peer *peer, const char *script, const char *argument, bw_error *error);

// Sends what has been written to `requests`. The reply is a frame's seconds, and then its results.
bw_status node_await(const node_peer *peer, double *seconds, void *results, size_t byte_count,
                     bw_error *error);

void node_stop(const node_peer *peer);

#endif

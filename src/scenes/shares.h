// A benchmark's threads. As in a game, the job system that runs the world also does the work
// around it, such as handing poses over and reading results.
#ifndef BILLOW_SCENES_SHARES_H
#define BILLOW_SCENES_SHARES_H

#include "base/pool.h"

typedef struct shares {
    bwi_arena arena;
    bwi_pool *pool; // or null, for one thread
    bw_jobs jobs;
    uint32_t thread_count;
} shares;

typedef void shared_function(void *context, uint32_t item);

// Makes the threads that the definition asks for, and points it at them. They are to be stopped
// after the world's end, even after a failure.
bw_status shares_start(shares *threads, bw_world_def *def, bw_error *error);
void shares_stop(shares *threads);

// Calls the function for every item, with an equal run of them on each thread.
void shares_run(const shares *threads, shared_function *function, void *context, uint32_t count);

#endif

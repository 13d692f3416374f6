// The built-in threads, for hosts with no job system. They stand behind the same two callbacks.
#ifndef BILLOW_BASE_POOL_H
#define BILLOW_BASE_POOL_H

#include "base/arena.h"

#include <billow/world.h>

typedef struct bwi_pool bwi_pool;

// Each thread runs one job, so at most thread_count may be started and not yet finished.
bwi_pool *bwi_pool_create(uint32_t thread_count, bwi_arena *arena, bw_error *error);
bw_jobs bwi_pool_jobs(bwi_pool *pool);

// Ends the threads. The memory goes with the arena. Null is allowed.
void bwi_pool_stop(bwi_pool *pool);

#endif

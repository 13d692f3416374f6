#include "scenes/shares.h"

#include "base/maths.h"

typedef struct share {
    shared_function *function;
    void *context;
    uint32_t first, end;
    void *job;
} share;

bw_status shares_start(shares *threads, bw_world_def *def, bw_error *error) {
    *threads = (shares){.thread_count = max_u32(min_u32(def->thread_count, BW_MAX_THREADS), 1)};
    bwi_arena_init(&threads->arena, NULL, NULL);
    if (threads->thread_count == 1) {
        return BW_OK;
    }
    threads->pool = bwi_pool_create(threads->thread_count - 1, &threads->arena, error);
    threads->jobs = bwi_pool_jobs(threads->pool);
    def->jobs = &threads->jobs;
    return threads->pool ? BW_OK : BW_ERROR_SYSTEM;
}

void shares_stop(shares *threads) {
    bwi_pool_stop(threads->pool);
    bwi_arena_free(&threads->arena);
}

static void run_share(void *context) {
    const share *mine = context;
    for (uint32_t item = mine->first; item < mine->end; item++) {
        mine->function(mine->context, item);
    }
}

void shares_run(const shares *threads, shared_function *function, void *context, uint32_t count) {
    const bw_jobs *jobs = &threads->jobs;
    uint32_t used = max_u32(min_u32(threads->thread_count, count), 1);
    share all[BW_MAX_THREADS];
    for (uint32_t i = 1; i < used; i++) {
        all[i] = (share){function, context, count * i / used, count * (i + 1) / used, NULL};
        all[i].job = jobs->start(jobs->user, run_share, &all[i]);
    }
    run_share(&(share){function, context, 0, count / used, NULL});
    for (uint32_t i = 1; i < used; i++) {
        jobs->finish(jobs->user, all[i].job);
    }
}

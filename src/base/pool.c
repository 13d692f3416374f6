#include "base/pool.h"

#include "base/cpu.h"
#include "base/error.h"
#include "base/thread.h"

#include <stdatomic.h>

// Tens of microseconds: about what sleeping and waking would cost.
enum { SPINS_BEFORE_SLEEP = 2000 };

typedef enum thread_state { IDLE, QUEUED, RUNNING, STOPPING } thread_state;

typedef struct pool_thread {
    _Alignas(64) atomic_uint state;
    bw_job_function *function;
    void *context;
    bool lent; // Between a job's start and its finish. Only the world's caller reads it.
    bwi_thread thread;
    bwi_mutex mutex;
    bwi_condition changed;
} pool_thread;

struct bwi_pool {
    pool_thread *threads;
    uint32_t thread_count;
};

static void set_state(pool_thread *thread, thread_state state) {
    bwi_mutex_lock(&thread->mutex);
    atomic_store(&thread->state, state);
    bwi_mutex_unlock(&thread->mutex);
    bwi_condition_wake_all(&thread->changed);
}

static void wait_while(pool_thread *thread, thread_state state) {
    for (int spin = 0; spin < SPINS_BEFORE_SLEEP; spin++) {
        if (atomic_load(&thread->state) != state) {
            return;
        }
        bwi_cpu_relax();
    }
    bwi_mutex_lock(&thread->mutex);
    while (atomic_load(&thread->state) == state) {
        bwi_condition_wait(&thread->changed, &thread->mutex);
    }
    bwi_mutex_unlock(&thread->mutex);
}

static bool claim(pool_thread *thread, thread_state next) {
    unsigned expected = QUEUED;
    return atomic_compare_exchange_strong(&thread->state, &expected, next);
}

static void serve(void *argument) {
    pool_thread *thread = argument;
    while (atomic_load(&thread->state) != STOPPING) {
        if (claim(thread, RUNNING)) {
            thread->function(thread->context);
            set_state(thread, IDLE);
        }
        wait_while(thread, IDLE);
    }
}

static void *start_job(void *user, bw_job_function *function, void *context) {
    pool_thread *thread = ((bwi_pool *)user)->threads;
    while (thread->lent) {
        thread++;
    }
    thread->lent = true;
    thread->function = function;
    thread->context = context;
    set_state(thread, QUEUED);
    return thread;
}

// A job that its thread has not woken for runs here, which is quicker than waiting.
static void finish_job(void *user, void *job) {
    (void)user;
    pool_thread *thread = job;
    if (claim(thread, IDLE)) {
        thread->function(thread->context);
    }
    wait_while(thread, RUNNING);
    thread->lent = false;
}

static bool start_thread(pool_thread *thread) {
    if (!bwi_mutex_init(&thread->mutex)) {
        return false;
    }
    if (bwi_condition_init(&thread->changed)) {
        thread->thread = (bwi_thread){.function = serve, .context = thread};
        if (bwi_thread_start(&thread->thread)) {
            return true;
        }
        bwi_condition_destroy(&thread->changed);
    }
    bwi_mutex_destroy(&thread->mutex);
    return false;
}

bwi_pool *bwi_pool_create(uint32_t thread_count, bwi_arena *arena, bw_error *error) {
    bwi_pool *pool = bwi_new(arena, bwi_pool, 1);
    pool_thread *threads = bwi_new(arena, pool_thread, thread_count);
    if (!pool || !threads) {
        (void)bwi_fail_memory(error);
        return NULL;
    }
    pool->threads = threads;
    for (; pool->thread_count < thread_count; pool->thread_count++) {
        if (!start_thread(&threads[pool->thread_count])) {
            bwi_pool_stop(pool);
            bwi_error_set(error, BW_ERROR_SYSTEM, "the system refused to start a thread");
            return NULL;
        }
    }
    return pool;
}

bw_jobs bwi_pool_jobs(bwi_pool *pool) {
    return (bw_jobs){sizeof(bw_jobs), start_job, finish_job, pool};
}

void bwi_pool_stop(bwi_pool *pool) {
    for (uint32_t i = 0; pool && i < pool->thread_count; i++) {
        pool_thread *thread = &pool->threads[i];
        set_state(thread, STOPPING);
        bwi_thread_join(&thread->thread);
        bwi_condition_destroy(&thread->changed);
        bwi_mutex_destroy(&thread->mutex);
    }
}

// Many threads inside one piece of work. The thread that takes a task leads it: it runs ordinary
// serial code, and hands each wide loop to bwi_pass, which returns when the loop is done. Threads
// with no task of their own help. A leader waits only for chunks that a running thread has in hand,
// so it finishes whether its helpers come early, late or never.
#ifndef BILLOW_BASE_CREW_H
#define BILLOW_BASE_CREW_H

#include "base/arena.h"

typedef struct bwi_crew bwi_crew;

// One thread's place in a crew. Wherever one is asked for, null means working alone.
typedef struct bwi_hand bwi_hand;

// Items first to end - 1 of a pass. The cuts depend only on the pass's count and grain, so sums
// that are kept by `index` and added in order are the same on any number of threads.
typedef struct bwi_chunk {
    uint32_t first;
    uint32_t end;
    uint32_t index;
    uint32_t thread; // Below the world's thread count. For choosing scratch memory, and no more.
} bwi_chunk;

// Chunks run in any order and at once, so none may write what another reads or writes.
typedef void bwi_pass_function(void *context, bwi_chunk chunk);

// Runs `function` over `count` items in chunks of `grain`, which is at least 1. A chunk should take
// 5 to 20 microseconds. A thread is offered the same share of every pass, so data stays in its
// cache. Passes do not nest.
void bwi_pass(bwi_hand *hand, uint32_t count, uint32_t grain, bwi_pass_function *function,
              void *context);

static inline uint32_t chunk_count(uint32_t count, uint32_t grain) {
    return count / grain + (count % grain != 0);
}

// How many threads may join a pass. Only a cut that cannot change a result may depend on it.
uint32_t bwi_hand_thread_count(const bwi_hand *hand);

bwi_crew *bwi_crew_create(uint32_t most_threads, bwi_arena *arena);
bwi_hand *bwi_crew_hand(bwi_crew *crew, uint32_t thread);

// Starts a round of tasks, before any of its threads do.
void bwi_crew_muster(bwi_crew *crew, uint32_t thread_count, uint32_t task_count);

// A task for this thread to lead, or BW_NONE when all are taken.
uint32_t bwi_hand_take_task(bwi_hand *hand);
void bwi_hand_finish_task(bwi_hand *hand);

// Joins the passes of others until every task is finished. All tasks must have been taken.
void bwi_hand_help(bwi_hand *hand);

#endif

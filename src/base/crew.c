#include "base/crew.h"

#include "base/cpu.h"
#include "base/maths.h"

#include <stdatomic.h>

// After this many, a waiting thread offers its processor to others: the thread that it waits for
// may need it.
enum { SPINS_BEFORE_YIELD = 400 };

// The chunks of a pass that are set aside for one thread, and not yet taken: the first in the low
// half, and the end in the high half. The owner takes from the front, and others from the back.
typedef struct share {
    _Alignas(64) _Atomic uint64_t chunks;
} share;

struct bwi_hand {
    // The pass that this thread leads. Others read it only while they hold one of its chunks, so a
    // helper that is held up between two passes simply joins the later one.
    _Alignas(64) atomic_bool open;
    bwi_pass_function *function;
    void *context;
    uint32_t count;
    uint32_t grain;
    _Alignas(64) atomic_uint helped; // Chunks that others have finished.
    _Alignas(64) bwi_crew *crew;
    share *shares;
    uint32_t thread;
};

struct bwi_crew {
    bwi_hand *hands;
    uint32_t thread_count;
    uint32_t task_count;
    atomic_uint next_task;
    atomic_uint unfinished_tasks;
};

bwi_crew *bwi_crew_create(uint32_t most_threads, bwi_arena *arena) {
    bwi_crew *crew = bwi_new(arena, bwi_crew, 1);
    bwi_hand *hands = bwi_new(arena, bwi_hand, most_threads);
    share *shares = bwi_new(arena, share, (size_t)most_threads * most_threads);
    if (!crew || !hands || !shares) {
        return NULL;
    }
    for (uint32_t i = 0; i < most_threads; i++) {
        hands[i].crew = crew;
        hands[i].shares = &shares[(size_t)i * most_threads];
        hands[i].thread = i;
    }
    crew->hands = hands;
    crew->thread_count = 1;
    return crew;
}

bwi_hand *bwi_crew_hand(bwi_crew *crew, uint32_t thread) {
    return &crew->hands[thread];
}

uint32_t bwi_hand_thread_count(const bwi_hand *hand) {
    return hand ? hand->crew->thread_count : 1;
}

void bwi_crew_muster(bwi_crew *crew, uint32_t thread_count, uint32_t task_count) {
    crew->thread_count = thread_count;
    crew->task_count = task_count;
    atomic_store(&crew->next_task, 0);
    atomic_store(&crew->unfinished_tasks, task_count);
}

uint32_t bwi_hand_take_task(bwi_hand *hand) {
    uint32_t task = atomic_fetch_add(&hand->crew->next_task, 1);
    return task < hand->crew->task_count ? task : BW_NONE;
}

void bwi_hand_finish_task(bwi_hand *hand) {
    atomic_fetch_sub(&hand->crew->unfinished_tasks, 1);
}

static void pause_after(uint32_t spins) {
    if (spins < SPINS_BEFORE_YIELD) {
        bwi_cpu_relax();
    } else {
        bwi_cpu_yield();
    }
}

static bwi_chunk chunk_at(uint32_t index, uint32_t count, uint32_t grain, uint32_t thread) {
    uint32_t first = index * grain;
    return (bwi_chunk){first, first + min_u32(grain, count - first), index, thread};
}

static uint32_t take_chunk(share *from, bool front) {
    uint64_t chunks = atomic_load_explicit(&from->chunks, memory_order_relaxed);
    while ((uint32_t)chunks < chunks >> 32) {
        uint64_t rest = front ? chunks + 1 : chunks - ((uint64_t)1 << 32);
        if (atomic_compare_exchange_weak(&from->chunks, &chunks, rest)) {
            return (uint32_t)(front ? chunks : rest >> 32);
        }
    }
    return BW_NONE;
}

// Runs a thread's own share of the leader's pass, and then what is left of the others'.
static uint32_t run_chunks(bwi_hand *leader, const bwi_hand *hand) {
    uint32_t thread_count = hand->crew->thread_count;
    uint32_t run_count = 0;
    for (uint32_t i = 0; i < thread_count; i++) {
        share *from = &leader->shares[(hand->thread + i) % thread_count];
        for (uint32_t index; (index = take_chunk(from, i == 0)) != BW_NONE; run_count++) {
            leader->function(leader->context,
                             chunk_at(index, leader->count, leader->grain, hand->thread));
        }
    }
    return run_count;
}

static void deal_chunks(bwi_hand *hand, uint64_t total) {
    uint32_t thread_count = hand->crew->thread_count;
    atomic_store_explicit(&hand->helped, 0, memory_order_relaxed);
    for (uint32_t i = 0; i < thread_count; i++) {
        uint64_t first = total * i / thread_count;
        uint64_t end = total * (i + 1) / thread_count;
        atomic_store_explicit(&hand->shares[i].chunks, first | end << 32, memory_order_release);
    }
}

void bwi_pass(bwi_hand *hand, uint32_t count, uint32_t grain, bwi_pass_function *function,
              void *context) {
    uint32_t total = chunk_count(count, grain);
    if (!hand || hand->crew->thread_count == 1 || total < 2) {
        for (uint32_t i = 0; i < total; i++) {
            function(context, chunk_at(i, count, grain, hand ? hand->thread : 0));
        }
        return;
    }
    hand->function = function;
    hand->context = context;
    hand->count = count;
    hand->grain = grain;
    deal_chunks(hand, total);
    atomic_store_explicit(&hand->open, true, memory_order_release);
    uint32_t others = total - run_chunks(hand, hand);
    atomic_store_explicit(&hand->open, false, memory_order_relaxed);
    for (uint32_t spins = 0; atomic_load(&hand->helped) != others; spins++) {
        pause_after(spins);
    }
}

void bwi_hand_help(bwi_hand *hand) {
    bwi_crew *crew = hand->crew;
    for (uint32_t spins = 0; atomic_load(&crew->unfinished_tasks) > 0; spins++) {
        for (uint32_t i = 0; i < crew->thread_count; i++) {
            bwi_hand *leader = &crew->hands[i];
            uint32_t run_count = atomic_load(&leader->open) ? run_chunks(leader, hand) : 0;
            if (run_count > 0) {
                atomic_fetch_add(&leader->helped, run_count);
                spins = 0;
            }
        }
        pause_after(spins);
    }
}

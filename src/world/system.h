// A system is something large that a world owns and steps on many threads: a liquid or a flock. Its
// struct starts with a bwi_system, and its kind says what the world calls, and when.
#ifndef BILLOW_WORLD_SYSTEM_H
#define BILLOW_WORLD_SYSTEM_H

#include "base/walk.h"
#include "world/world.h"

#include <billow/debug.h>

typedef struct bwi_system {
    const struct bwi_system_kind *kind;
    uint64_t id;
    struct bwi_tenant *tenant; // Null on the CPU.
} bwi_system;

typedef struct bwi_system_kind {
    const char *name; // For errors: "liquid".

    // Before all else in a frame, for one on a device. It may wait. After a failure it is on the
    // CPU.
    bw_status (*prepare_orders)(bwi_system *system, bw_world *world, const bwi_frame *frame,
                                bw_error *error);

    // On the caller's thread as a frame begins, with world->frame set. Returns how many threads the
    // frame can keep busy, at least 1.
    uint32_t (*prepare)(bwi_system *system, bw_world *world);

    // The whole frame, on any one thread, which hands wide loops to bwi_pass(worker->hand, ...),
    // times stages with worker->stopwatch, and adds to worker->work. It reads the world, changes
    // only the system, allocates nothing, and leaves alone what reads go by.
    void (*run)(bwi_system *system, bwi_worker *worker);

    // On the caller's thread at the frame's end, before colliders and winds move on: makes the new
    // result the one that is read.
    void (*publish)(bwi_system *system, bw_world *world);

    // Snapshots and the hash. After BWI_RESTORE, reads must give what they gave when it was saved.
    void (*walk)(bwi_system *system, bwi_walk *walk);

    // Adds its memory and its counts.
    void (*count)(const bwi_system *system, bw_world_stats *stats);

    void (*draw)(const bwi_system *system, const bw_debug_draw *draw); // or null
    void (*destroy)(bwi_system *system);
} bwi_system_kind;

// The world must be idle. On success the system has its id, and the world destroys it in the end.
bw_status bwi_system_add(bw_world *world, bwi_system *system, const bwi_system_kind *kind,
                         bw_error *error);

// Takes it out of the world, and destroys it.
void bwi_system_remove(bw_world *world, bwi_system *system);

// Destroys it, and frees what it has on a device.
void bwi_system_destroy(bwi_system *system);

// system_backend.c. Fetching brings a system's particles from its device, if it has one, and waits.
// After a change they are sent again.
bw_status bwi_system_fetch(bw_world *world, const bwi_system *system, bwi_access access,
                           bw_error *error);
void bwi_world_prepare_systems(bw_world *world, float seconds);

// step.c. Advances a timeline as the world's parameters say.
bwi_frame bwi_world_next_frame(const bw_world *world, bwi_timeline *timeline, float seconds);

// The system of this kind behind a handle. On failure it is null, and `status` says why.
void *bwi_find_system(bw_world *world, uint64_t id, const bwi_system_kind *kind, bwi_access access,
                      bw_status *status);

// The system in the first used slot from `*slot` on, which it moves past. Null after the last.
bwi_system *bwi_next_system(const bw_world *world, uint32_t *slot);

#endif

// What the files that put liquids in a world share.
#ifndef BILLOW_WORLD_LIQUID_H
#define BILLOW_WORLD_LIQUID_H

#include "liquid/stages.h"
#include "world/system.h"

// One call on a liquid. Once it has failed it keeps its first failure, and `liquid` is null.
typedef struct bwi_liquid_call {
    bw_world *world;
    bwi_liquid *liquid;
    bw_error *error;
    bw_status status;
    bwi_system *system;
} bwi_liquid_call;

// `error` may be null. Reading brings the result up to date, unless a step is under way.
bwi_liquid_call bwi_liquid_enter(bw_world *world, bw_liquid handle, bwi_access access,
                                 bw_error *error);

// The same for a call that does without the particles, and so never waits for a device.
bwi_liquid_call bwi_liquid_visit(bw_world *world, bw_liquid handle, bwi_access access,
                                 bw_error *error);

// It fails the call for a stale handle.
bwi_fixture *bwi_find_fixture(bwi_liquid_call *call, bw_liquid_collider handle);

// Takes on a status, whose text is in the call's error already. Returns whether all is well.
static inline bool call_goes_on(bwi_liquid_call *call, bw_status status) {
    call->status = status;
    call->liquid = status == BW_OK ? call->liquid : NULL;
    return status == BW_OK;
}

static inline bool call_requires(bwi_liquid_call *call, const void *pointer, const char *name) {
    return call->liquid &&
           (pointer ||
            call_goes_on(call, bwi_fail(call->error, BW_ERROR_NULL_ARGUMENT, "%s is null", name)));
}

// Leaves any failure in the world, and returns the status.
static inline bw_status call_leave(const bwi_liquid_call *call) {
    return call->status == BW_OK ? BW_OK : bwi_world_report(call->world, call->error);
}

#endif

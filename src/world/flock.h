// A flock as its world holds it.
#ifndef BILLOW_WORLD_FLOCK_H
#define BILLOW_WORLD_FLOCK_H

#include "flock/flock.h"
#include "world/system.h"

// The flock behind a handle. On failure it is null, and `status` says why.
bwi_flock *bwi_find_flock(bw_world *world, bw_flock handle, bwi_access access, bw_status *status);

bwi_system *bwi_flock_system(bwi_flock *flock);

#endif

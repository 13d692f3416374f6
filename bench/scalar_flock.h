// The flock benchmark's baseline: a counting sort into a grid, and plain loops over it.
#ifndef BILLOW_BENCH_SCALAR_FLOCK_H
#define BILLOW_BENCH_SCALAR_FLOCK_H

#include "scenes/flock_race.h"

bw_status scalar_flock_create(flock_solver *solver, uint32_t size, bw_error *error);

#endif

// Every flock kernel, and an initializer for a table of them. Include an instruction set first.
#ifndef BILLOW_FLOCK_KERNELS_TABLE_H
#define BILLOW_FLOCK_KERNELS_TABLE_H

#include "flock/kernels/instances.h"
#include "flock/kernels/move.h"
#include "flock/kernels/sense.h"

#define FLOCK_KERNEL_TABLE                                                                         \
    { sense_chunk, move_chunk, count_instances, write_instances }

#endif

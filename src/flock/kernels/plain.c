#include "simd/plain.h"

#include "flock/kernels/table.h"

const bwi_flock_kernels bwi_flock_kernels_plain = FLOCK_KERNEL_TABLE;

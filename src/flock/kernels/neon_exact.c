#include "flock/kernels.h"

#if BWI_NEON
#include "simd/neon.h"

#include "flock/kernels/table.h"

const bwi_flock_kernels bwi_flock_kernels_neon_exact = FLOCK_KERNEL_TABLE;
#endif

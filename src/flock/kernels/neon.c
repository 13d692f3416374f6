#include "flock/kernels.h"

#if BWI_NEON
#define BWI_LANES_FAST
#include "simd/neon.h"

#include "flock/kernels/table.h"

const bwi_flock_kernels bwi_flock_kernels_neon = FLOCK_KERNEL_TABLE;
#endif

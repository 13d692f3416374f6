#include "flock/kernels.h"

#if BWI_X86
#define BWI_LANES_FAST
#include "simd/avx2.h"

#include "flock/kernels/table.h"

const bwi_flock_kernels bwi_flock_kernels_avx2 = FLOCK_KERNEL_TABLE;
#endif

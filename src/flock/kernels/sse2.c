#include "flock/kernels.h"

#if BWI_X86
#include "simd/sse2.h"

#include "flock/kernels/table.h"

const bwi_flock_kernels bwi_flock_kernels_sse2 = FLOCK_KERNEL_TABLE;
#endif

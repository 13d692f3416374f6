#include "flock/kernels.h"

#if BWI_X86
#include "simd/avx2.h"

#include "flock/kernels/table.h"

const bwi_flock_kernels bwi_flock_kernels_avx2_exact = FLOCK_KERNEL_TABLE;
#endif

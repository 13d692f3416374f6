#include "liquid/kernels.h"

#if BWI_NEON
#include "simd/neon.h"

#include "liquid/kernels/table.h"

const bwi_liquid_kernels bwi_liquid_kernels_neon_exact = LIQUID_KERNEL_TABLE;
#endif

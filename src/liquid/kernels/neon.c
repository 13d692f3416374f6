#include "liquid/kernels.h"

#if BWI_NEON
#define BWI_LANES_FAST
#include "simd/neon.h"

#include "liquid/kernels/table.h"

const bwi_liquid_kernels bwi_liquid_kernels_neon = LIQUID_KERNEL_TABLE;
#endif

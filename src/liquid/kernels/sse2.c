#include "liquid/kernels.h"

#if BWI_X86
#include "simd/sse2.h"

#include "liquid/kernels/table.h"

const bwi_liquid_kernels bwi_liquid_kernels_sse2 = LIQUID_KERNEL_TABLE;
#endif

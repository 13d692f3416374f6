#include "liquid/kernels.h"

#if BWI_X86
#include "simd/avx2.h"

#include "liquid/kernels/table.h"

const bwi_liquid_kernels bwi_liquid_kernels_avx2_exact = LIQUID_KERNEL_TABLE;
#endif

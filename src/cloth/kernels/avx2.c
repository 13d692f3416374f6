#include "cloth/kernels.h"

#if BWI_X86
#define BWI_LANES_FAST
#include "simd/avx2.h"

#include "cloth/kernels/table.h"

const bwi_cloth_kernels bwi_cloth_kernels_avx2 = CLOTH_KERNEL_TABLE;
#endif

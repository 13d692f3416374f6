#include "cloth/kernels.h"

#if BWI_X86
#include "simd/sse2.h"

#include "cloth/kernels/table.h"

const bwi_cloth_kernels bwi_cloth_kernels_sse2 = CLOTH_KERNEL_TABLE;
#endif

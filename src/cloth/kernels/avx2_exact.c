#include "cloth/kernels.h"

#if BWI_X86
#include "simd/avx2.h"

#include "cloth/kernels/table.h"

const bwi_cloth_kernels bwi_cloth_kernels_avx2_exact = CLOTH_KERNEL_TABLE;
#endif

#include "cloth/kernels.h"

#if BWI_NEON
#include "simd/neon.h"

#include "cloth/kernels/table.h"

const bwi_cloth_kernels bwi_cloth_kernels_neon_exact = CLOTH_KERNEL_TABLE;
#endif

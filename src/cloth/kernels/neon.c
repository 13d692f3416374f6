#include "cloth/kernels.h"

#if BWI_NEON
#define BWI_LANES_FAST
#include "simd/neon.h"

#include "cloth/kernels/table.h"

const bwi_cloth_kernels bwi_cloth_kernels_neon = CLOTH_KERNEL_TABLE;
#endif

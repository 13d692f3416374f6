#include "simd/plain.h"

#include "cloth/kernels/table.h"

const bwi_cloth_kernels bwi_cloth_kernels_plain = CLOTH_KERNEL_TABLE;

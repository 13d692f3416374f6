#include "simd/plain.h"

#include "liquid/kernels/table.h"

const bwi_liquid_kernels bwi_liquid_kernels_plain = LIQUID_KERNEL_TABLE;

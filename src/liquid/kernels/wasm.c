#include "liquid/kernels.h"

#if BWI_WASM
#include "simd/wasm.h"

#include "liquid/kernels/table.h"

const bwi_liquid_kernels bwi_liquid_kernels_wasm = LIQUID_KERNEL_TABLE;
#endif

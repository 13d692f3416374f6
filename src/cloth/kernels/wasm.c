#include "cloth/kernels.h"

#if BWI_WASM
#include "simd/wasm.h"

#include "cloth/kernels/table.h"

const bwi_cloth_kernels bwi_cloth_kernels_wasm = CLOTH_KERNEL_TABLE;
#endif

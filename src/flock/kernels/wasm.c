#include "flock/kernels.h"

#if BWI_WASM
#include "simd/wasm.h"

#include "flock/kernels/table.h"

const bwi_flock_kernels bwi_flock_kernels_wasm = FLOCK_KERNEL_TABLE;
#endif

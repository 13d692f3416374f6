#include "liquid/kernels.h"

#if BWI_WASM
#include "simd/wasm.h"

#include "liquid/kernels/table.h"

const bwi_liquid_kernels bwi_liquid_kernels_wasm_exact = LIQUID_KERNEL_TABLE;
const bwi_liquid_kernels bwi_liquid_kernels_wasm = {
    .press = press, .move = move, .mix = mix, .trim = trim, .meets_once = true};
#endif

#include "liquid/kernels.h"

const bwi_liquid_kernels *bwi_liquid_kernels_for(bw_kernels set, bool exact) {
    (void)exact;
    switch (set) {
#if BWI_X86
    case BW_KERNELS_AVX2:
        return exact ? &bwi_liquid_kernels_avx2_exact : &bwi_liquid_kernels_avx2;
    case BW_KERNELS_SSE2:
        return &bwi_liquid_kernels_sse2;
#elif BWI_NEON
    case BW_KERNELS_NEON:
        return exact ? &bwi_liquid_kernels_neon_exact : &bwi_liquid_kernels_neon;
#endif
    default:
#if BWI_WASM
        return exact ? &bwi_liquid_kernels_wasm_exact : &bwi_liquid_kernels_wasm;
#else
        return &bwi_liquid_kernels_plain;
#endif
    }
}

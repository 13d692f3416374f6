#include "cloth/kernels.h"

const bwi_cloth_kernels *bwi_cloth_kernels_for(bw_kernels set, bool exact) {
#if BWI_X86
    if (set == BW_KERNELS_AVX2 && bwi_cpu_has_avx2()) {
        return exact ? &bwi_cloth_kernels_avx2_exact : &bwi_cloth_kernels_avx2;
    }
    if (set == BW_KERNELS_SSE2) {
        return &bwi_cloth_kernels_sse2;
    }
#elif BWI_NEON
    if (set == BW_KERNELS_NEON) {
        return exact ? &bwi_cloth_kernels_neon_exact : &bwi_cloth_kernels_neon;
    }
#else
    (void)exact;
#endif
#if BWI_WASM
    return set == BW_KERNELS_WASM ? &bwi_cloth_kernels_wasm : NULL;
#else
    return set == BW_KERNELS_PLAIN ? &bwi_cloth_kernels_plain : NULL;
#endif
}

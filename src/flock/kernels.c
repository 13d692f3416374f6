#include "flock/kernels.h"

const bwi_flock_kernels *bwi_flock_kernels_for(bw_kernels set, bool exact) {
#if BWI_X86
    if (set != BW_KERNELS_PLAIN) {
        const bwi_flock_kernels *avx2 =
            exact ? &bwi_flock_kernels_avx2_exact : &bwi_flock_kernels_avx2;
        return set == BW_KERNELS_AVX2 ? avx2 : &bwi_flock_kernels_sse2;
    }
#elif BWI_NEON
    if (set == BW_KERNELS_NEON) {
        return exact ? &bwi_flock_kernels_neon_exact : &bwi_flock_kernels_neon;
    }
#endif
    (void)set;
    (void)exact;
#if BWI_WASM
    return &bwi_flock_kernels_wasm;
#else
    return &bwi_flock_kernels_plain;
#endif
}

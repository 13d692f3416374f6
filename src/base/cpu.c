#include "base/cpu.h"

#ifdef _WIN32
#include <windows.h>

void bwi_cpu_yield(void) {
    SwitchToThread();
}
#else
#include <sched.h>

void bwi_cpu_yield(void) {
    (void)sched_yield();
}
#endif

#if BWI_X86

#include <emmintrin.h>

#ifdef _MSC_VER
#include <intrin.h>

bool bwi_cpu_has_avx2(void) {
    enum { FMA_AND_XSAVE = 1 << 12 | 1 << 27, AVX2 = 1 << 5, WIDE_REGISTERS_SAVED = 6 };
    int basic[4];
    int extended[4];
    __cpuid(basic, 1);
    __cpuidex(extended, 7, 0);
    return (basic[2] & FMA_AND_XSAVE) == FMA_AND_XSAVE && (extended[1] & AVX2) &&
           (_xgetbv(0) & WIDE_REGISTERS_SAVED) == WIDE_REGISTERS_SAVED;
}
#elif defined(__GNUC__)
bool bwi_cpu_has_avx2(void) {
    __builtin_cpu_init();
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
}
#else
bool bwi_cpu_has_avx2(void) {
    return false;
}
#endif

uint32_t bwi_float_mode_enter(bool flush) {
    enum { NEAREST_WITH_NO_TRAPS = 0x1f80, FLUSH_INPUTS_AND_OUTPUTS = 0x8040 };
    uint32_t previous = _mm_getcsr();
    _mm_setcsr(NEAREST_WITH_NO_TRAPS | (flush ? FLUSH_INPUTS_AND_OUTPUTS : 0));
    return previous;
}

void bwi_float_mode_leave(uint32_t previous) {
    _mm_setcsr(previous);
}

void bwi_cpu_relax(void) {
    _mm_pause();
}

#else

bool bwi_cpu_has_avx2(void) {
    return false;
}

#if BWI_NEON

// Writing the control register stalls some processors, so it is written only to change it.
static uint32_t swap_control(uint64_t wanted) {
    uint64_t previous;
    __asm__ volatile("mrs %0, fpcr" : "=r"(previous));
    if (previous != wanted) {
        __asm__ volatile("msr fpcr, %0" : : "r"(wanted) : "memory");
    }
    return (uint32_t)previous;
}

uint32_t bwi_float_mode_enter(bool flush) {
    enum { NEAREST_WITH_NO_TRAPS = 0, FLUSH_INPUTS_AND_OUTPUTS = 1 << 24 };
    return swap_control(NEAREST_WITH_NO_TRAPS | (flush ? FLUSH_INPUTS_AND_OUTPUTS : 0));
}

void bwi_float_mode_leave(uint32_t previous) {
    swap_control(previous);
}

void bwi_cpu_relax(void) {
    __asm__ volatile("yield");
}

#else

uint32_t bwi_float_mode_enter(bool flush) {
    (void)flush;
    return 0;
}

void bwi_float_mode_leave(uint32_t previous) {
    (void)previous;
}

void bwi_cpu_relax(void) {
}

#endif
#endif

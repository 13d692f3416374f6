// What the processor offers, and the state of its floating-point unit.
#ifndef BILLOW_BASE_CPU_H
#define BILLOW_BASE_CPU_H

#include <billow/base.h>

#if defined(__x86_64__) || defined(_M_X64)
#define BWI_X86 1
#else
#define BWI_X86 0
#endif

#if defined(__aarch64__) && defined(__AARCH64EL__) && defined(__ARM_NEON) && defined(__GNUC__)
#define BWI_NEON 1
#else
#define BWI_NEON 0
#endif

// A WebAssembly module has one table of kernels, and leaves out the plain one to stay small.
#ifdef __wasm_simd128__
#define BWI_WASM 1
#define BWI_SURE_KERNELS BW_KERNELS_WASM
#else
#define BWI_WASM 0
#define BWI_SURE_KERNELS BW_KERNELS_PLAIN
#endif

bool bwi_cpu_has_avx2(void); // with FMA

// Hosts set rounding, traps and flushing as they like on each thread, and a result must not depend
// on which thread made it. This sets a known mode, and returns the one to go back to. Flushing tiny
// numbers to zero is faster, but not every processor can, so exact arithmetic does not.
uint32_t bwi_float_mode_enter(bool flush);
void bwi_float_mode_leave(uint32_t previous);

// Tells the processor that this thread is spinning.
void bwi_cpu_relax(void);

// Offers the processor to other threads.
void bwi_cpu_yield(void);

// Asks for memory that is about to be read out of order, which the processor cannot foresee.
static inline void cpu_prefetch(const void *start, size_t bytes) {
#ifdef __GNUC__
    const size_t cache_line = 64;
    for (size_t offset = 0; offset < bytes; offset += cache_line) {
#if BWI_WASM // It has no such hint, but nothing waits for a load that nothing uses.
        (void)((const volatile char *)start)[offset];
#else
        __builtin_prefetch((const char *)start + offset);
#endif
    }
#else
    (void)start;
    (void)bytes;
#endif
}

#endif

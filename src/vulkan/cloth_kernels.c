// The shapes of the cloth's workgroups, within a device's limits.
#include "vulkan/cloth_store.h"

enum { SMALLEST_CAPACITY = 512, PATCH_CAPACITY = 3072, SLOTS_EACH = 4 };

// For all that a kernel keeps in shared memory beside its points.
enum { RESERVED_BYTES = 256 };

// Tight sizes let more workgroups run at once. A software driver gains nothing from that, and
// compiles slowly, so it has one size.
uint32_t bwi_route_capacity(const bwi_gpu_limits *limits, uint32_t route) {
    uint32_t size = limits->software ? WHOLE_SIZES - 1 : route;
    uint32_t wanted = route == BY_PATCHES ? PATCH_CAPACITY : (uint32_t)SMALLEST_CAPACITY << size;
    return min_u32(wanted, (limits->shared_bytes - RESERVED_BYTES) / BWI_UNIT);
}

uint32_t bwi_kernel_threads(const bwi_gpu_limits *limits, bwi_cloth_kernel kernel) {
    uint32_t wanted = 128;
    if (kernel < WHOLE_SIZES) {
        wanted = (uint32_t)round_up(bwi_route_capacity(limits, kernel) / SLOTS_EACH, 128);
    } else if (kernel == BWI_PATCHES_KERNEL) {
        wanted = 512;
    } else if (kernel == BWI_CHORES_KERNEL) {
        wanted = 256;
    } else if (kernel == BWI_WIDE_CHORES_KERNEL) {
        wanted = 1024;
    }
    return min_u32(wanted, limits->software ? 128 : limits->invocations);
}

bw_status bwi_store_compile(bwi_store *store, bwi_cloth_kernel kernel, bool rich, bw_error *error) {
    static const char *const names[BWI_CLOTH_KERNELS] = {
        [BWI_COLOURS_KERNEL] = "cloth_colours",    [BWI_PATCHES_KERNEL] = "cloth_patches",
        [BWI_BEGIN_KERNEL] = "cloth_begin",        [BWI_CHORES_KERNEL] = "cloth_chores",
        [BWI_WIDE_CHORES_KERNEL] = "cloth_chores", [BWI_DEFORM_KERNEL] = "cloth_deform"};
    const bwi_gpu_limits *limits = &store->gpu->limits;
    if (store->kernels[kernel][rich].pipeline) {
        return BW_OK;
    }
    uint32_t threads = bwi_kernel_threads(limits, kernel);
    bool whole = kernel < WHOLE_SIZES;
    uint32_t capacity =
        whole || kernel == BWI_PATCHES_KERNEL ? bwi_route_capacity(limits, kernel) : 0;
    const uint32_t constants[] = {threads, rich, capacity, (capacity + threads - 1) / threads};
    const char *name = !whole ? names[kernel] : rich ? "cloth_whole" : "cloth_lean";
    return bwi_gpu_kernel(store->gpu, name, constants, 4, &store->kernels[kernel][rich], error);
}

// What the library asks of the system: it finds the Vulkan loader by name, and has a clock.
#include "subjects.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static void require(bool holds, const char *failure) {
    if (!holds) {
        fprintf(stderr, "check_system: %s\n", failure);
        exit(EXIT_FAILURE);
    }
}

static uint32_t fly(bw_vulkan *vulkan, float *floats) {
    const subject_kind *kind = &subject_kinds[SUBJECT_FLOCK];
    bw_world_def def = bw_world_def_default();
    subject it = {0};
    it.world = bw_world_create(&def, &it.error);
    kind->open(&it);
    require(it.error.status == BW_OK, it.error.message);
    if (vulkan) {
        bw_world_use_vulkan(it.world, vulkan);
        bw_flock_set_backend(it.world, it.flock, BW_BACKEND_VULKAN);
    }
    for (int frame = 0; frame < 3; frame++) {
        bw_world_step(it.world, 1.0f / 60);
    }
    uint32_t count = kind->read(&it, floats);
    bw_world_stats stats = bw_world_stats_default();
    bw_world_read_stats(it.world, &stats);
    require(bw_world_take_error(it.world, &it.error) == BW_OK, it.error.message);
    require(vulkan || (stats.frame_seconds > 0 && isfinite(stats.frame_seconds)),
            "the clock stands still");
    bw_world_destroy(it.world);
    return count;
}

int main(void) {
    static float on_cpu[SUBJECT_MOST_FLOATS];
    static float on_device[SUBJECT_MOST_FLOATS];
    bw_error error;
    bw_vulkan_def def = bw_vulkan_def_default();
    bw_vulkan *vulkan = bw_vulkan_create(&def, &error);
    require(vulkan, error.message);
    uint32_t count = fly(NULL, on_cpu);
    require(fly(vulkan, on_device) == count && subject_distance(on_cpu, on_device, count) < 1e-3,
            "the device's flock is far from the CPU's");
    bw_vulkan_release(vulkan);
    return EXIT_SUCCESS;
}

// What billow is free to choose in the skirt benchmark. The rest is in skirt_shape.h.
#ifndef BILLOW_SCENES_SKIRT_SETTINGS_H
#define BILLOW_SCENES_SKIRT_SETTINGS_H

#include <stdint.h>

typedef struct skirt_settings {
    uint32_t size;
    uint32_t substeps;
    float bend_stiffness;
    float thickness;
} skirt_settings;

static const skirt_settings skirt_settings_by_size[] = {
    {300, 5, 2e-5f, 0.005f},
    {1000, 5, 2e-5f, 0.005f},
    {3000, 5, 2e-5f, 0.005f},
    {256000, 48, 2e-5f, 0.005f},
};

#endif

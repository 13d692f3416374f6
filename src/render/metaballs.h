// The painter's part for metaballs. shaders/metaballs.glsl describes the method.
#ifndef BILLOW_RENDER_METABALLS_H
#define BILLOW_RENDER_METABALLS_H

#include "render/bindings.h"
#include "render/passes.h"

typedef struct painter painter;

// One layer's summed density and colour.
typedef struct density_field {
    texture texture;
    pass pass; // The handle is borrowed.
} density_field;

typedef struct metaball_painter {
    density_field fields[MAX_METABALL_LAYERS];
    gpu_buffer vertices;
    gpu_buffer indices;
    uint32_t indexed_quads;
} metaball_painter;

// Whether the device can draw the frame's layers.
bw_status metaballs_check(const gpu *device, const frame *contents, bw_error *error);

// Records the passes that fill the fields. Call it before anything else is bound.
bool metaballs_splat(painter *self, const frame *contents);

// Within the scene's pass.
void metaballs_draw(painter *self, const frame *contents);

void metaballs_destroy(metaball_painter *self, gpu *device);

#endif

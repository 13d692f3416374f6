// All that TypeScript can see. web/tools/abi.js reads this for its types, layouts and functions.
#ifndef BILLOW_WEB_WEB_H
#define BILLOW_WEB_WEB_H

#include "formats/scene_file.h"
#include "formats/setup_file.h"
#include "formats/vrm.h"
#include "scenes/scene.h"
#include "scenes/show_flock.h"
#include "scenes/show_liquid.h"
#include "survey.h"

#include <billow/billow.h>

// system.c. The module imports nothing, so the host lends it a clock, files and a decoder.
typedef struct web_file {
    const char *name;
    byte_span bytes;
} web_file;

// A buffer view with meshopt compression. The host writes `count` times `stride` bytes of output.
typedef struct web_packed_view {
    const char *mode;
    const char *filter;
    uint32_t count;
    uint32_t stride;
    byte_span stream;
    uint8_t *output;
    bool is_expanded;
} web_packed_view;

typedef struct web_host {
    double (*seconds)(void);
    void (*expand)(web_packed_view *view);
    const web_file *files;
    uint32_t file_count;
} web_host;

web_host *web_get_host(void);
void *web_allocate(size_t bytes); // Zeroed, or null.
void web_free(void *memory);

// setups.c. Both return what the caller frees, or null.
char *web_print_setup(const bw_setup *setup, bw_error *error);

// The setup that the command line starts from when no option names a garment: a VRM's springs, or
// else what a search finds. The source is the model's file, or null.
bw_setup *web_find_setup(const bw_model *model, const asset *source, bw_error *error);

// What a setup made for a file has as its "max_joints", unless it says otherwise.
uint32_t web_default_max_joints(void);

// dressing.c. Wearing reads the files of a setup's "wear" from those that the host lends.
bw_status web_wear(asset *wearer, const bw_setup *setup, bw_error *error);

// All of a file's meshes, as a proxy has them. The arrays last as long as the asset.
typedef struct web_sheet {
    uint32_t vertex_count;
    uint32_t triangle_count;
    const bw_vec3 *positions;
    const uint32_t *triangles;
} web_sheet;

bw_status web_gather_sheet(asset *source, web_sheet *sheet, bw_error *error);

// overlays.c. Each vertex has a position, and a colour with 3 floats in sRGB.
typedef struct web_stream {
    float *positions;
    float *colors;
    uint32_t capacity;
    uint32_t count; // All that were drawn, even past the capacity.
} web_stream;

typedef struct web_overlays {
    web_stream points, lines, triangles;
} web_overlays;

bw_status web_draw_overlays(bw_world *world, bw_debug_draw *draw, web_overlays *overlays);

#endif

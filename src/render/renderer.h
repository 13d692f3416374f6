// The renderer: it draws a frame into a picture or a window. After the device fails, every call
// gives that same error.
//
// BILLOW_DEVICE in the environment picks a device by part of its name. BILLOW_VALIDATE=1 turns on
// the Khronos validation layer, with its synchronisation checks, and makes any message an error.
#ifndef BILLOW_RENDER_RENDERER_H
#define BILLOW_RENDER_RENDERER_H

#include "render/frame.h"

#include <billow/vulkan.h>

typedef struct renderer renderer;
typedef struct window window;

typedef enum wrapping { WRAP_REPEAT, WRAP_CLAMP, WRAP_MIRROR } wrapping;

typedef struct sampling {
    wrapping across, down;
    bool blocky; // Texels seen from near are squares, as in pixel art.
} sampling;

// The window may be null, and otherwise outlives the renderer.
renderer *renderer_open(window *target, bw_error *error);

// Null is allowed. Only validation can make it fail.
bw_status renderer_close(renderer *self, bw_error *error);

const char *renderer_device_name(const renderer *self);

// The texture lives as long as the renderer.
const texture *renderer_add_texture(renderer *self, const picture *image, sampling how,
                                    bw_error *error);

// The back end on the renderer's own device and queue. Release it before closing the renderer.
bw_vulkan *renderer_share_device(renderer *self, bw_vulkan_def def, bw_error *error);

// A copy of a surface's vertices, whose positions and normals a world may then write by `layout`.
// It lives as long as the renderer.
const mesh_buffer *renderer_add_mesh_buffer(renderer *self, const surface *part,
                                            bw_vulkan_vertex_layout *layout, bw_error *error);

// Its one canvas, of at least this size, once the last frame is drawn. Growing it loses the old
// one.
bw_status renderer_take_canvas(renderer *self, size_t bytes, canvas *taken, bw_error *error);

// The picture has the frame's size.
bw_status renderer_draw_picture(renderer *self, const frame *contents, picture *image,
                                bw_error *error);

// A frame of another size than the window's is stretched. A window that is changing its size may
// not show the frame, which is no failure.
bw_status renderer_draw_window(renderer *self, const frame *contents, bool *shown, bw_error *error);

#endif

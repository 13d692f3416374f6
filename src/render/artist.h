// An artist puts one kind of show into a frame.
#ifndef BILLOW_RENDER_ARTIST_H
#define BILLOW_RENDER_ARTIST_H

#include "render/stage.h"
#include "scenes/show.h"

// The frame comes with its size, camera, light and backdrop, and leaves strokes, tints and sprites
// to the overlays. The arena lasts for this frame. A failure is left in the show's world.
typedef bw_status artist(const show *subject, frame *contents, bwi_arena *arena);

// The canvas that a show on a device needs in its frame. It is 0 for one on the CPU.
size_t artist_canvas_bytes(const show *subject);

// The show as it is now, from its own view with the user's changes.
bw_status artist_frame(const show *subject, const viewpoint *angle, frame *contents,
                       bwi_arena *arena, bw_error *error);

#endif

// Animated GIFs that loop for ever.
#ifndef BILLOW_RENDER_GIF_H
#define BILLOW_RENDER_GIF_H

#include "render/picture.h"

// Browsers slow down a GIF that asks for more.
enum { GIF_MAX_RATE = 50 };

// The pictures have one size, and each is shown for its number of seconds.
bw_status gif_encode(const picture *pictures, const float *seconds, uint32_t count,
                     byte_buffer *gif, bw_error *error);

#endif

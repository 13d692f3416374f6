// The pictures of `billow render`: tiles on a PNG, or the frames of a GIF.
#ifndef BILLOW_CLI_RENDER_REEL_H
#define BILLOW_CLI_RENDER_REEL_H

#include "cli/render_studio.h"

typedef struct reel {
    studio *studio;
    const uint32_t *clips; // BW_NONE is the rest pose.
    uint32_t clip_count;
    float start;         // Seconds into each clip. Below 0, it is a third of the way through.
    float duration;      // 0 for the clip's own.
    uint32_t tile_count; // For each clip, on a PNG.
    float frame_rate;    // Of a GIF.
    bool compare;        // Each picture is the animation alone, then the simulation.
} reel;

bw_status reel_make_png(const reel *self, byte_buffer *file, bw_error *error);
bw_status reel_make_gif(const reel *self, byte_buffer *file, bw_error *error);

#endif

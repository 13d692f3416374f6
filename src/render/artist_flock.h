// Puts a flock's show into a frame.
#ifndef BILLOW_RENDER_ARTIST_FLOCK_H
#define BILLOW_RENDER_ARTIST_FLOCK_H

#include "render/artist.h"

bw_status artist_flock(const show *subject, frame *contents, bwi_arena *arena);

// The bytes that it draws into, which are 0 on the CPU.
size_t artist_flock_canvas(const show *subject);

#endif

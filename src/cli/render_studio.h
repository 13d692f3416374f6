// A subject playing in front of a camera: what `render`, `view` and `check --report` share.
#ifndef BILLOW_CLI_RENDER_STUDIO_H
#define BILLOW_CLI_RENDER_STUDIO_H

#include "cli/render_look.h"
#include "cli/subject.h"
#include "render/lettering.h"

#include <billow/billow.h>

typedef struct studio {
    const cli_subject *subject;
    look look;
    renderer *renderer;
    bw_trial *trial;
    figure figure;
    stage stage;
    marks marks;
    lettering lettering;
    bwi_arena arena;
} studio;

// Opens the operand, and dresses it if it has garments. Close it even when this fails.
bw_status studio_open_subject(cli_subject *subject, const cli_arguments *arguments,
                              bw_error *error);

// The window may be null. Close the studio even when this fails.
bw_status studio_open(studio *self, const cli_subject *subject, const look *choices, window *target,
                      bw_error *error);

// Returns `status` if that is a failure, and otherwise any failure of its own.
bw_status studio_close(studio *self, bw_status status, bw_error *error);

// Takes up the subject's present outfit. Start a clip next.
bw_status studio_dress(studio *self, bw_error *error);

// Sets the stage for a clip, or BW_NONE for the rest pose, and goes to `time` in it.
bw_status studio_start(studio *self, uint32_t clip, float time, bw_error *error);

// Another trial of the subject, at the start of the studio's clip. The caller destroys it.
bw_trial *studio_twin(const studio *self, bw_error *error);

// Poses the figure at the present moment, with the overlays if it is `simulated`, and no text.
bw_status studio_pose(studio *self, bool simulated, bw_error *error);

// A frame of the figure, the marks and the text, from an angle at which it holds the clip.
frame studio_frame(studio *self, const viewpoint *framed_from);

// Draws the frame into a picture of the look's size, with a caption that may be empty.
bw_status studio_shoot(studio *self, const char *caption, picture *image, bw_error *error);

// Each particle of one of the outfit's cloths, in the renderer's space. Null when memory runs out.
const bw_vec3 *studio_particles(const studio *self, uint32_t cloth, bwi_arena *arena);

const char *studio_clip_name(const studio *self);

bw_status studio_write_png(const char *path, const picture *image, bw_error *error);

#endif

// A model or a scene playing in front of a camera: what `render`, `view` and `check --report`
// share.
#ifndef BILLOW_CLI_RENDER_STUDIO_H
#define BILLOW_CLI_RENDER_STUDIO_H

#include "cli/render_look.h"
#include "cli/subject.h"
#include "render/lettering.h"
#include "scenes/show.h"

#include <billow/billow.h>

typedef struct studio studio;

// Where playing has come to.
typedef struct moment {
    const char *name; // Of the clip or the scene.
    bw_world *world;
    float time;
    float duration;
    bool loops;
    bool ends; // Nothing new happens after the duration.
} moment;

// What differs between a model and a show. A clip is one of the studio's `clips`.
typedef struct studio_kind {
    bw_status (*start)(studio *self, uint32_t clip, bw_error *error);
    bw_status (*play)(studio *self, float seconds, bw_error *error);
    moment (*describe)(const studio *self);

    // Reads the watched file again. A failure changes nothing, and after success a start is due.
    bw_status (*reload)(studio *self, bw_error *error);

    // Readies the present moment for drawing, and gives a frame of it with no marks or text.
    bw_status (*pose)(studio *self, bool simulated, bw_error *error);
    frame (*frame)(studio *self, const viewpoint *framed_from);
} studio_kind;

struct studio {
    const studio_kind *kind;
    const cli_arguments *arguments;
    const char *name;
    const char *watched_path; // The setup or the scene file, or null.
    const uint32_t *clips;
    uint32_t clip_count; // At least 1.
    look look;
    viewpoint first_angle;
    renderer *renderer;
    bw_vulkan
        *vulkan; // On the renderer's device, for --backend vulkan. It is `opened`'s reference.
    marks marks;
    lettering lettering;
    bwi_arena arena;

    // For a model. Otherwise `subject` is null.
    const cli_subject *subject;
    cli_subject opened;
    bw_trial *trial;
    figure figure;
    stage stage;

    // For a scene.
    show *show;
    bw_setup *tree; // Its last good description.
    uint32_t shown_clip;
    frame drawing;
    bwi_arena drawing_arena;
};

// Opens the operand, whatever it is. Close the studio even when this fails, and light it next.
bw_status studio_open_operand(studio *self, const cli_arguments *arguments, const look *choices,
                              bw_error *error);

// Starts the renderer. The window may be null.
bw_status studio_light(studio *self, window *target, bw_error *error);

// Closes the renderer, once nothing simulates on its device. Only validation can make it fail.
bw_status studio_darken(studio *self, bw_error *error);

// Both steps, for a model that is open already, with no window.
bw_status studio_open(studio *self, const cli_subject *subject, const look *choices,
                      bw_error *error);

// Returns `status` if that is a failure, and otherwise any failure of its own.
bw_status studio_close(studio *self, bw_status status, bw_error *error);

// Sets the stage for a clip, and goes to `time` in it. A model's BW_NONE is its rest pose.
bw_status studio_start(studio *self, uint32_t clip, float time, bw_error *error);

static inline moment studio_moment(const studio *self) {
    return self->kind->describe(self);
}

// The colour behind text, which is pale, so it is always dark.
pixel studio_veil(const studio *self);

// Poses everything at the present moment, with the overlays if it is `simulated`, and no text.
bw_status studio_pose(studio *self, bool simulated, bw_error *error);

// A frame with the marks and the text, from an angle at which it holds the clip.
frame studio_frame(studio *self, const viewpoint *framed_from);

// Draws the frame into a picture of the look's size, with a caption that may be empty.
bw_status studio_shoot(studio *self, const char *caption, picture *image, bw_error *error);

bw_status studio_write_png(const char *path, const picture *image, bw_error *error);

// render_studio_model.c. Opening reads the operand, and dresses it if it has garments.
bw_status studio_open_model(studio *self, bw_error *error);
bw_status studio_take_model(studio *self, const cli_subject *subject, bw_error *error);

// Replaces the trial by a new one of the subject's present outfit.
bw_status studio_dress(studio *self, bw_error *error);

// Another trial of the subject, at the start of the studio's clip. The caller destroys it.
bw_trial *studio_twin(const studio *self, bw_error *error);

// Each particle of one of the outfit's cloths, in the renderer's space. Null when memory runs out.
const bw_vec3 *studio_particles(const studio *self, uint32_t cloth, bwi_arena *arena);

// render_studio_show.c. A word names shows if it is a .json file, or built-in ones and no file.
bool studio_names_shows(const char *word);
bw_status studio_open_shows(studio *self, bw_error *error);

#endif

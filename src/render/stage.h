// Sets the scene for one clip: where the figure is as it travels, the ground, the light, and a
// camera that holds the whole clip.
#ifndef BILLOW_RENDER_STAGE_H
#define BILLOW_RENDER_STAGE_H

#include "render/figure.h"

enum {
    STAGE_SAMPLES = 25,
    STAGE_DIRECTIONS = 26,
    STAGE_EXTREMES = STAGE_SAMPLES * STAGE_DIRECTIONS
};
enum { STAGE_BACKDROP = 0x232733 };

// The user's part in the camera.
typedef struct viewpoint {
    float yaw, pitch;
    float zoom;  // 1 just holds the clip.
    bw_vec3 pan; // In the renderer's space.
} viewpoint;

typedef struct stage {
    space space;
    float span;                       // The seconds that were surveyed.
    bw_vec3 track[STAGE_SAMPLES];     // The figure's level distance from its root, where it roams.
    bw_vec3 extremes[STAGE_EXTREMES]; // Each sample's outermost vertices, from the track.
    bw_vec3 center;
    float radius;
    ground ground;
    float scroll_gains[2];
    bw_position start;
} stage;

// Plays the trial, which has just started its clip, for `seconds`. Start it again afterwards.
bw_status stage_survey(stage *self, bw_vec3 up, figure *subject, bw_trial *trial, float seconds,
                       bw_error *error);

// Moves the space and the ground to the trial's present moment, and places the figure.
void stage_follow(stage *self, const bw_trial_state *state, figure *subject);

// The distance at which a camera at this angle holds the whole clip.
float stage_distance(const stage *self, const viewpoint *angle, uint32_t width, uint32_t height);

// A frame of the figure alone, seen from `distance` before the zoom.
frame stage_frame(const stage *self, const figure *subject, const viewpoint *angle, float distance,
                  uint32_t width, uint32_t height);

#endif

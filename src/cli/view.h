// The viewer's state, shared by its loop, its input and its panel.
#ifndef BILLOW_CLI_VIEW_H
#define BILLOW_CLI_VIEW_H

#include "cli/render_studio.h"
#include "render/window.h"

enum { VIEW_MAX_STAGES = 16 };

typedef enum drag_kind { DRAG_NONE, DRAG_ORBIT, DRAG_PAN, DRAG_CLOTH, DRAG_TOOL } drag_kind;

typedef struct drag {
    drag_kind kind;
    float x, y;     // The pointer.
    uint32_t cloth; // Of the outfit.
    uint32_t particle;
    uint32_t tool;       // Of the show.
    screen_point handle; // Where the held particle is wanted.
} drag;

typedef struct viewer {
    window *window;
    studio studio;
    camera camera; // Of the frame on the screen.
    drag drag;

    uint32_t clip_index; // Among the studio's.
    float overtime;      // Seconds since a clip that does not loop came to its end.
    uint32_t slowness;   // 1 is full speed.
    bool paused;
    bool simulated;
    bool panel_shown;
    float wind_speed;
    bw_vec3 wind_direction; // A unit vector in the renderer's space.

    // Running means, which are 0 until they have a sample.
    float stage_seconds[VIEW_MAX_STAGES];
    float frame_seconds;

    // What input has asked of the loop.
    uint32_t steps_wanted;
    bool restart_wanted;
    bool redraw_wanted;
    bool close_wanted;

    bw_error file_error; // Why the last edit was refused, until a good one.
} viewer;

// view_input.c
void viewer_handle(void *user, const event *input);

// view_drag.c
void viewer_begin_drag(viewer *self, const event *input);
void viewer_continue_drag(viewer *self, const event *input);
void viewer_end_drag(viewer *self);

// Before a frame of `seconds`, brings a held particle or a show's tool to the pointer. After
// posing, marks the particle.
void viewer_pull(viewer *self, float seconds);
void viewer_mark_handle(viewer *self);

// view_panel.c
void viewer_write_panel(viewer *self);

#endif

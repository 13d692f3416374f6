// A character's root: its way through the world or a vehicle, and the jumps that are no part of it.
#ifndef BILLOW_WORLD_ROOT_H
#define BILLOW_WORLD_ROOT_H

#include "world/timeline.h"

// Something that the host moves from frame to frame, and that steps follow.
typedef struct bwi_track {
    bw_placement given;   // For the end of the coming frame.
    bw_placement framed;  // At the end of the last frame.
    bw_placement stepped; // At the end of the last step.
} bwi_track;

// In the model's units, and the character's own seconds.
typedef struct bwi_pace {
    bw_vec3 velocity;
    bw_vec3 spin;
} bwi_pace;

// The root's motion from frame to frame, by which steps between frames follow a curve.
typedef struct bwi_curve {
    bwi_pace pace;   // Through the latest frame,
    bwi_pace change; // and its change for each second since the frame before.
    float seconds;
    bwi_pace bow; // At a fraction f of the frame, the curve is f (f - 1) times this off the chord.
} bwi_curve;

typedef struct bwi_root {
    bw_placement placed;  // In the world, as it was last set.
    bwi_track track;      // Within the reference frame.
    bwi_track reference;  // Only while the character rides.
    bwi_pace pace;        // Through the last step, in the reference frame's axes,
    bwi_pace pace_before; // and through the one before.
    bwi_pace jump;        // The pace of the last frame if it seemed to be a jump, or else 0.
    bwi_curve curve;
    uint32_t will_ride; // In the coming frame.
    uint32_t rides;
    uint32_t restarted;   // In this frame, which therefore says nothing of the pace.
    uint32_t quiet_steps; // Steps still to take before a change of pace counts as a force.
} bwi_root;

// The root through one step.
typedef struct bwi_root_step {
    bw_placement from, middle, to; // In the world.
    bwi_pace pace, pace_before;    // In the character's axes.
} bwi_root_step;

// How a frame passes for one root.
typedef struct bwi_root_frame {
    float seconds;
    float since_step; // From the end of the character's last step to the end of the frame.
    float time_scale;
} bwi_root_frame;

// A fraction of the frame. One below 0 stands for the end of the last step before it.
bw_placement bwi_track_at(const bwi_track *track, double fraction);

// Stands the root where it was last set, with no past.
void bwi_root_restart(bwi_root *root);

// Takes in the placements that were set for a frame. A root that is known to jump is `cut`.
void bwi_root_begin_frame(bwi_root *root, bool cut);
void bwi_root_end_frame(bwi_root *root);

// Whether the frame moves or turns the root by more than this, and its pace is not the reason.
bool bwi_root_detect_jump(bwi_root *root, const bwi_root_frame *frame, float distance, float angle);

// Gives the root a past that leads to its new place, at the pace that it had.
void bwi_root_bridge_jump(bwi_root *root, const bwi_root_frame *frame);

// Fits the curve to the frame, once any jump has been bridged.
void bwi_root_fit_curve(bwi_root *root, const bwi_root_frame *frame);

// Moves on to a fraction of the frame, in this many of the character's own seconds.
bwi_root_step bwi_root_take_step(bwi_root *root, double fraction, float seconds);

// In the world, at the end of the last frame and of the last step.
bw_placement bwi_root_framed(const bwi_root *root);
bw_placement bwi_root_stepped(const bwi_root *root);

static inline bwi_track track_at_rest(bw_placement placement) {
    return (bwi_track){placement, placement, placement};
}

#endif

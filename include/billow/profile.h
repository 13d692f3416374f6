// A profile plays several trials of one model side by side, as a game would at 60 frames a second.
// It times each, and measures how far its result is from the first one's.
#ifndef BILLOW_PROFILE_H
#define BILLOW_PROFILE_H

#include <billow/trial.h>

typedef struct bw_profile bw_profile;

// A trial, with its outfit and parameters as they are to be measured, and how a host would run it.
typedef struct bw_profile_entry {
    uint32_t size;
    bw_trial *trial;
    float step_rate; // The world's, which a trial otherwise chooses; 60 by default.
    bool normals;    // Read with the positions; true by default.
    bool tangents;
    bool unread;  // Nothing is read, as of a character out of sight, and both distances are 0.
    bool delayed; // Results are read between a step's begin and its end. It needs a second thread.
} bw_profile_entry;
BW_DEFINE_DEFAULT(bw_profile_entry)

// Distances are in metres, as root mean squares over the simulated vertices and joints.
typedef struct bw_cost {
    uint32_t size;
    float seconds;      // The calling thread's, to pose, step and read one frame: a median.
    float read_seconds; // The part of that which reads the results.
    float distance;     // Frame by frame. Cloth is chaotic, so the least change adds to this.
    // The change in each point's mean offset from the animation and in how widely it swings, which
    // chaos hardly affects, and lateness not at all.
    float look;
} bw_cost;

BW_API bw_profile *bw_profile_create(const bw_allocator *allocator, bw_error *error);
BW_API void bw_profile_destroy(bw_profile *profile);

// Entries are numbered from 0, and all are added before the first play. Each has a trial of its
// own, which outlives the profile. Their outfits have the same garments, however they are cooked.
BW_API bw_status bw_profile_add(bw_profile *profile, const bw_profile_entry *entry,
                                bw_error *error);

// Adds between 2 and 6 seconds of a clip to the costs. `progress` may be null.
BW_API bw_status bw_profile_play(bw_profile *profile, uint32_t clip, bw_progress_function *progress,
                                 void *user, bw_error *error);

// Over all the clips played. Null before the first, and for an entry out of range.
BW_API const bw_cost *bw_profile_cost(const bw_profile *profile, uint32_t entry);

#endif

// The choices that change what an outfit costs, and measuring any mix of them.
#ifndef BILLOW_CLI_PROFILE_CHOICES_H
#define BILLOW_CLI_PROFILE_CHOICES_H

#include "cli/subject.h"

#include <billow/profile.h>

typedef enum profile_normals { NORMALS_ALONE, NORMALS_NONE, NORMALS_WITH_TANGENTS } profile_normals;

// All zero is the setup as given, run with the library's defaults.
typedef struct profile_choices {
    // In the setup.
    float merge_distance; // A garment that has a longer one keeps it.
    const char *binding;
    float substep_share;

    // At run time.
    profile_normals normals;
    float step_rate;
    float detail;
    bool lowest_detail;
    bool never_sleeps;
    bool culled;
    bool delayed;
    bool predicted;

    bool nudged; // Gravity is a thousandth stronger, which shows how much is chance.
} profile_choices;

static inline float profile_step_rate(const profile_choices *choices) {
    return choices->step_rate > 0 ? choices->step_rate : bw_profile_entry_default().step_rate;
}

typedef struct profile_row {
    const char *choice; // What is being chosen, as a key for scripts.
    char value[48];
    profile_choices choices;
    bool measured; // False when the setup does not cook with these choices.
    uint32_t particle_count;
    bw_cost cost;
} profile_row;

enum { PROFILE_MOST_ROWS = 40, PROFILE_MOST_OUTFITS = 8 };

// The first row is what the others are compared with.
typedef struct profile_table {
    profile_row rows[PROFILE_MOST_ROWS];
    uint32_t count;
} profile_table;

typedef struct profile_outfit {
    float merge_distance;
    const char *binding;
    bw_outfit *outfit; // Null if it would not cook.
} profile_outfit;

typedef struct profiler {
    const cli_subject *subject;
    const uint32_t *clips;
    uint32_t clip_count;
    profile_outfit outfits[PROFILE_MOST_OUTFITS];
    uint32_t outfit_count;
} profiler;

void profiler_end(profiler *self);

// The rows that apply to the subject's outfit, each with one choice changed.
bw_status profile_list_choices(const cli_subject *subject, profile_table *table, bw_error *error);
profile_row *profile_add_row(profile_table *table, const char *choice, profile_choices choices,
                             const char *format, ...) BWI_PRINTF(4, 5);

// Plays the profiler's clips, or with `standing`, the rest pose at no speed.
bw_status profile_measure(profiler *self, profile_table *table, bool standing, bw_error *error);

// The subject's setup with these choices made in it. The caller destroys it.
bw_setup *profile_make_setup(profiler *self, const profile_choices *choices, bw_error *error);

// The mixes of a measured table's choices that are worth measuring for a budget in seconds. After
// the setup as given, each should be faster than the last and change more.
void profile_build_ladder(const profile_table *singles, double budget, profile_table *ladder);

// Scales a measured ladder's times, so that the setup as given takes as long as in the table. The
// machine's speed drifts between two runs, and only the ratios within one can be trusted.
void profile_match_times(profile_table *ladder, const profile_table *singles);

// The measured row that fits and changes the result least, or if none fits, the fastest.
const profile_row *profile_best_rung(const profile_table *ladder, double budget);

#endif

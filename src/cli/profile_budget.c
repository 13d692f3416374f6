// Finding the best mix of choices for a time. There are too many mixes to play them all, so each is
// estimated from its single choices, and only a ladder of the promising ones is measured.
#include "cli/profile_choices.h"

#include "base/maths.h"
#include "base/sort.h"

#include <string.h>

enum {
    MOST_OPTIONS = 4, // Of one choice, with "as given".
    MOST_MIXES = MOST_OPTIONS * MOST_OPTIONS * MOST_OPTIONS * MOST_OPTIONS,
    MOST_RUNGS = 16,
};

#define RUNG_GAP 0.93 // Each rung should take at most this share of the last one's time.
#define CLEARLY 0.8   // A later rung wins only with this share of the harm, since chance varies it.
#define OPTIMISM 1.5  // A mix is worth playing if its estimate is within this many budgets.

// Delay and culling save no work on a character in sight, and detail does what the last two do.
static const char *const axes[] = {"merge_distance", "binding", "substeps", "step_rate"};
enum { AXES = sizeof axes / sizeof *axes };

typedef struct mix {
    profile_choices choices;
    double step_seconds;
    double read_seconds;
    double harm_squares;
} mix;

static double harm_of(const bw_cost *cost) {
    return (double)cost->distance + cost->look;
}

static double ratio(double part, double whole) {
    return whole > 0 && part > 0 ? fmin(part / whole, 1.5) : 1;
}

static mix mix_with(mix mixed, const profile_row *row, const bw_cost *given) {
    const profile_choices *added = &row->choices;
    mixed.choices.merge_distance += added->merge_distance;
    mixed.choices.substep_share += added->substep_share;
    mixed.choices.step_rate += added->step_rate;
    mixed.choices.binding = added->binding ? added->binding : mixed.choices.binding;
    mixed.step_seconds *=
        ratio(row->cost.seconds - row->cost.read_seconds, given->seconds - given->read_seconds);
    mixed.read_seconds *= ratio(row->cost.read_seconds, given->read_seconds);
    mixed.harm_squares += harm_of(&row->cost) * harm_of(&row->cost);
    return mixed;
}

static uint32_t estimate_mixes(const profile_table *singles, mix *mixes) {
    const bw_cost *given = &singles->rows[0].cost;
    mixes[0] = (mix){.step_seconds = given->seconds - given->read_seconds,
                     .read_seconds = given->read_seconds};
    uint32_t count = 1;
    for (uint32_t axis = 0; axis < AXES; axis++) {
        uint32_t without = count;
        for (const profile_row *row = singles->rows; row < singles->rows + singles->count; row++) {
            bool applies = row->measured && strcmp(row->choice, axes[axis]) == 0;
            for (uint32_t i = 0; applies && i < without; i++) {
                mixes[count++] = mix_with(mixes[i], row, given);
            }
        }
    }
    return count;
}

void profile_build_ladder(const profile_table *singles, double budget, profile_table *ladder) {
    mix mixes[MOST_MIXES];
    bwi_keyed order[2 * MOST_MIXES];
    uint32_t count = estimate_mixes(singles, mixes);
    const mix *fastest = &mixes[0];
    for (uint32_t i = 0; i < count; i++) {
        order[i] = (bwi_keyed){bwi_float_key((float)mixes[i].harm_squares), i};
        if (mixes[i].step_seconds + mixes[i].read_seconds <
            fastest->step_seconds + fastest->read_seconds) {
            fastest = &mixes[i];
        }
    }
    bwi_sort(order, order + count, count);
    profile_add_row(ladder, "budget", (profile_choices){0}, "as given");
    double ceiling = fmin(OPTIMISM * budget, RUNG_GAP * singles->rows[0].cost.seconds);
    for (uint32_t i = 0; i < count && ladder->count < MOST_RUNGS; i++) {
        const mix *next = &mixes[order[i].item];
        if (next != fastest && next->step_seconds + next->read_seconds <= ceiling) {
            profile_add_row(ladder, "budget", next->choices, "a mix");
            ceiling = RUNG_GAP * (next->step_seconds + next->read_seconds);
        }
    }
    profile_choices last = fastest->choices;
    profile_add_row(ladder, "budget", last, "a mix");
    last.normals = NORMALS_NONE;
    profile_add_row(ladder, "budget", last, "a mix");
}

void profile_match_times(profile_table *ladder, const profile_table *singles) {
    float given = ladder->rows[0].cost.seconds;
    float scale = given > 0 ? singles->rows[0].cost.seconds / given : 1;
    for (profile_row *row = ladder->rows; row < ladder->rows + ladder->count; row++) {
        row->cost.seconds *= scale;
        row->cost.read_seconds *= scale;
    }
}

// Normals move nothing, so they are given up only when nothing else fits.
static bool is_better(const profile_row *row, const profile_row *best, double budget) {
    if (best->cost.seconds > budget) {
        return row->cost.seconds < best->cost.seconds;
    }
    return row->cost.seconds <= budget && row->choices.normals != NORMALS_NONE &&
           harm_of(&row->cost) < CLEARLY * harm_of(&best->cost);
}

const profile_row *profile_best_rung(const profile_table *ladder, double budget) {
    const profile_row *best = ladder->rows;
    for (const profile_row *row = best + 1; row < ladder->rows + ladder->count; row++) {
        best = row->measured && is_better(row, best, budget) ? row : best;
    }
    return best;
}

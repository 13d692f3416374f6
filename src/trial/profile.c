// The entries take turns at every frame, so that whatever else the machine does slows them alike.
// Their order is shuffled, since each finds the caches as the last one left them.
#include "base/clock.h"
#include "base/error.h"
#include "base/hash.h"
#include "base/sized.h"
#include "base/sort.h"
#include "trial/probes.h"

#include <billow/profile.h>

#include <string.h>

enum {
    // Frames that are timed as one. At a low rate only some frames take a step, and this many hold
    // a whole number of steps at a half, a third and a quarter of the rate.
    LAP = 12,
    FEWEST_LAPS = 10,
    MOST_LAPS = 30,
};

#define FRAME_RATE 60.0f
#define WAKING_SECONDS 2e-4 // Ample for a sleeping thread to start work.

typedef struct lap {
    double seconds;
    double read_seconds;
} lap;

// Sums, over one clip's frames, of a probe's offset from the animation.
typedef struct swing {
    double offset[3];
    double square;
} swing;

typedef struct contender {
    bw_profile_entry entry;
    lap *laps;
    bw_vec3 *points; // The probes in this frame.
    swing *swings;
    double distance_squares; // Both are sums over all the frames.
    double look_squares;
    bw_cost cost;
} contender;

struct bw_profile {
    bwi_arena arena; // Holds the profile itself.
    contender *contenders;
    uint32_t count;
    uint32_t lap_count;
    bwi_probes probes;
    bw_vec3 *animated; // The probes in this frame.
    uint32_t *order;
    bwi_keyed *sorted;
    double reference_seconds; // The first entry's latest frame.
};

void bw_profile_entry_init(bw_profile_entry *entry, uint32_t size) {
    const bw_profile_entry defaults = {.step_rate = FRAME_RATE, .normals = true};
    bwi_sized_init(entry, size, &defaults, sizeof defaults);
}

bw_profile *bw_profile_create(const bw_allocator *allocator, bw_error *error) {
    bwi_arena arena;
    if (bwi_arena_init(&arena, allocator, error) != BW_OK) {
        return NULL;
    }
    bw_profile *profile = bwi_new(&arena, bw_profile, 1);
    if (!profile) {
        (void)bwi_fail_memory(error);
        return NULL;
    }
    profile->arena = arena;
    return profile;
}

void bw_profile_destroy(bw_profile *profile) {
    if (profile) {
        bwi_arena_free(&profile->arena);
    }
}

static bool have_same_garments(const bw_trial *a, const bw_trial *b) {
    bool same = a->model == b->model && trial_simulates_joints(a) == trial_simulates_joints(b);
    for (uint32_t mesh = 0; same && mesh < bw_model_mesh_count(a->model); mesh++) {
        uint32_t cloth;
        uint32_t binding;
        same = bwi_trial_find_cloth(a, mesh, &cloth, &binding) ==
               bwi_trial_find_cloth(b, mesh, &cloth, &binding);
    }
    return same;
}

static bw_status check_entry(const bw_profile *profile, const bw_profile_entry *entry,
                             bw_error *error) {
    if (!entry->trial || !entry->trial->outfit) {
        return bwi_fail(error, BW_ERROR_NULL_ARGUMENT, "an entry needs a trial with an outfit");
    }
    if (profile->lap_count > 0) {
        return bwi_fail(error, BW_ERROR_CONFLICT, "the profile has been played already");
    }
    for (uint32_t i = 0; i < profile->count; i++) {
        if (profile->contenders[i].entry.trial == entry->trial) {
            return bwi_fail(error, BW_ERROR_CONFLICT, "entry %u has this trial already", i);
        }
    }
    if (profile->count > 0 &&
        !have_same_garments(profile->contenders[0].entry.trial, entry->trial)) {
        return bwi_fail(error, BW_ERROR_CONFLICT,
                        "the trial has another model or other garments than the first");
    }
    return bwi_parameter_check(BW_PARAMETERS_WORLD, BW_WORLD_STEP_RATE, entry->step_rate, error);
}

static void place_probes(bw_profile *profile, const bw_trial *trial) {
    bwi_probes_build(&profile->probes, trial, &profile->arena);
    profile->animated = bwi_new(&profile->arena, bw_vec3, profile->probes.count);
}

bw_status bw_profile_add(bw_profile *profile, const bw_profile_entry *entry, bw_error *error) {
    if (!profile || !entry) {
        return bwi_fail(error, BW_ERROR_NULL_ARGUMENT, "the profile or the entry is null");
    }
    contender added = {.entry = bw_profile_entry_default(), .cost.size = sizeof(bw_cost)};
    bw_status status = bwi_sized_read(&added.entry, entry, "bw_profile_entry", error);
    if (status == BW_OK) {
        status = check_entry(profile, &added.entry, error);
    }
    if (status != BW_OK) {
        return status;
    }
    profile->arena.failed = false;
    if (profile->count == 0) {
        place_probes(profile, added.entry.trial);
    }
    added.swings = bwi_new(&profile->arena, swing, profile->probes.count);
    added.points = bwi_new(&profile->arena, bw_vec3, profile->probes.count);
    uint32_t *order =
        bwi_arena_reserve(&profile->arena, profile->order, profile->count + 1, sizeof *order);
    profile->order = order ? order : profile->order;
    contender *contenders =
        bwi_arena_reserve(&profile->arena, profile->contenders, profile->count + 1, sizeof added);
    profile->contenders = contenders ? contenders : profile->contenders;
    if (profile->arena.failed) {
        return bwi_fail_memory(error);
    }
    profile->order[profile->count] = profile->count;
    profile->contenders[profile->count++] = added;
    return BW_OK;
}

// Stands for the host's rendering. Sleeping lets the step finish even when no other core is free.
static void render(double seconds) {
    bwi_sleep(fmin(seconds, 1 / FRAME_RATE));
}

static bw_status time_frame(bw_profile *profile, const bw_profile_entry *entry, lap *time) {
    bw_trial *trial = entry->trial;
    float seconds = trial->timing.step_seconds;
    double start = bwi_seconds();
    bw_status status = bwi_trial_send_pose(trial);
    if (status == BW_OK) {
        status = entry->delayed ? bw_world_step_begin(trial->world, seconds)
                                : bw_world_step(trial->world, seconds);
    }
    if (status != BW_OK) {
        return status;
    }
    double stepped = bwi_seconds();
    if (!entry->unread) {
        status = bwi_probes_read(&profile->probes, trial, entry->normals, entry->tangents);
    }
    double read = bwi_seconds();
    *time = (lap){read - start, read - stepped};
    if (entry->delayed) {
        render(WAKING_SECONDS + 2 * profile->reference_seconds);
        double rendered = bwi_seconds();
        bw_world_step_end(trial->world);
        time->seconds += bwi_seconds() - rendered;
    }
    return status;
}

static void note_points(const bw_profile *profile, contender *runner) {
    const bw_vec3 *reference = profile->contenders[0].points;
    const bw_vec3 *points = runner->entry.unread ? reference : runner->points;
    for (uint32_t i = 0; i < profile->probes.count; i++) {
        bw_vec3 apart = vec3_sub(points[i], reference[i]);
        runner->distance_squares += vec3_dot(apart, apart);
        bw_vec3 offset = vec3_sub(points[i], profile->animated[i]);
        const double parts[3] = {offset.x, offset.y, offset.z};
        for (int axis = 0; axis < 3; axis++) {
            runner->swings[i].offset[axis] += parts[axis];
            runner->swings[i].square += parts[axis] * parts[axis];
        }
    }
}

static bw_status take_turn(bw_profile *profile, uint32_t index, uint32_t lap_index,
                           bw_error *error) {
    contender *runner = &profile->contenders[index];
    bw_trial *trial = runner->entry.trial;
    bwi_trial_move(trial, 1);
    lap time;
    bw_status status = time_frame(profile, &runner->entry, &time);
    if (status != BW_OK) {
        return bwi_trial_world_status(trial, status, error);
    }
    runner->laps[lap_index].seconds += time.seconds;
    runner->laps[lap_index].read_seconds += time.read_seconds;
    if (!runner->entry.unread) {
        bwi_probes_locate(&profile->probes, trial, runner->points);
    }
    profile->reference_seconds = index == 0 ? time.seconds : profile->reference_seconds;
    bwi_trial_note_trouble(trial);
    return BW_OK;
}

static void shuffle(uint32_t *order, uint32_t count, uint64_t seed) {
    for (uint32_t i = 1; i < count; i++) {
        uint32_t other = (uint32_t)((bwi_hash(seed, &i, sizeof i) >> 16U) % (i + 1));
        uint32_t moved = order[other];
        order[other] = order[i];
        order[i] = moved;
    }
}

static bw_status play_frame(bw_profile *profile, uint32_t frame, bw_error *error) {
    shuffle(profile->order, profile->count, frame);
    for (uint32_t i = 0; i < profile->count; i++) {
        bw_status status = take_turn(profile, profile->order[i], frame / LAP, error);
        if (status != BW_OK) {
            return status;
        }
    }
    const bw_trial *first = profile->contenders[0].entry.trial;
    bwi_probes_animate(&profile->probes, first);
    bwi_probes_locate(&profile->probes, first, profile->animated);
    for (uint32_t i = 0; i < profile->count; i++) {
        note_points(profile, &profile->contenders[i]);
    }
    return BW_OK;
}

static double spread_of(const swing *sums, double frames) {
    double square = sums->square / frames;
    for (int axis = 0; axis < 3; axis++) {
        square -= sums->offset[axis] / frames * (sums->offset[axis] / frames);
    }
    return sqrt(fmax(square, 0));
}

// The squared Frechet distance between two round clouds of points.
static double look_square(const swing *a, const swing *b, double frames) {
    double wider = spread_of(a, frames) - spread_of(b, frames);
    double square = wider * wider;
    for (int axis = 0; axis < 3; axis++) {
        double shift = (a->offset[axis] - b->offset[axis]) / frames;
        square += shift * shift;
    }
    return square;
}

static float median_frame(const bw_profile *profile, const lap *laps, bool reading) {
    uint32_t count = profile->lap_count;
    for (uint32_t i = 0; i < count; i++) {
        double seconds = reading ? laps[i].read_seconds : laps[i].seconds;
        profile->sorted[i] = (bwi_keyed){bwi_float_key((float)seconds), i};
    }
    bwi_sort(profile->sorted, profile->sorted + count, count);
    const lap *middle = &laps[profile->sorted[count / 2].item];
    return (float)((reading ? middle->read_seconds : middle->seconds) / LAP);
}

static void sum_up(bw_profile *profile, uint32_t laps) {
    profile->lap_count += laps;
    double frames = (double)laps * LAP;
    double samples = (double)profile->lap_count * LAP * max_u32(profile->probes.count, 1);
    for (uint32_t i = 0; i < profile->count; i++) {
        contender *runner = &profile->contenders[i];
        for (uint32_t probe = 0; probe < profile->probes.count; probe++) {
            runner->look_squares += frames * look_square(&profile->contenders[0].swings[probe],
                                                         &runner->swings[probe], frames);
        }
        runner->cost.seconds = median_frame(profile, runner->laps, false);
        runner->cost.read_seconds = median_frame(profile, runner->laps, true);
        runner->cost.distance = (float)sqrt(runner->distance_squares / samples);
        runner->cost.look = (float)sqrt(runner->look_squares / samples);
    }
}

// The trial has fitted its steps to the clip, and each of them is one frame here.
static bw_status start_contender(bw_profile *profile, contender *runner, uint32_t clip,
                                 bw_error *error) {
    uint32_t room = profile->lap_count + MOST_LAPS;
    lap *laps = bwi_arena_reserve(&profile->arena, runner->laps, room, sizeof *laps);
    runner->laps = laps ? laps : runner->laps;
    bwi_keyed *sorted =
        bwi_arena_reserve(&profile->arena, profile->sorted, 2 * (size_t)room, sizeof *sorted);
    profile->sorted = sorted ? sorted : profile->sorted;
    if (!laps || !sorted) {
        return bwi_fail_memory(error);
    }
    memset(&laps[profile->lap_count], 0, MOST_LAPS * sizeof *laps);
    memset(runner->swings, 0, profile->probes.count * sizeof *runner->swings);
    bw_trial *trial = runner->entry.trial;
    bw_status status = bw_trial_start(trial, clip, error);
    if (status != BW_OK) {
        return status;
    }
    const bw_parameter *range = bw_parameter_at(BW_PARAMETERS_WORLD, BW_WORLD_STEP_RATE);
    float rate = runner->entry.step_rate / FRAME_RATE / trial->timing.step_seconds;
    rate = clamp_float(rate, range->minimum, range->maximum);
    return bwi_trial_world_status(trial, bw_world_set(trial->world, BW_WORLD_STEP_RATE, rate),
                                  error);
}

bw_status bw_profile_play(bw_profile *profile, uint32_t clip, bw_progress_function *progress,
                          void *user, bw_error *error) {
    if (!profile || profile->count == 0) {
        return bwi_fail(error, BW_ERROR_NULL_ARGUMENT, "the profile is null, or has no entries");
    }
    bw_status status = BW_OK;
    for (uint32_t i = 0; status == BW_OK && i < profile->count; i++) {
        status = start_contender(profile, &profile->contenders[i], clip, error);
        if (progress) {
            progress(user, 0.5f * (float)(i + 1) / (float)profile->count);
        }
    }
    const bwi_timing *timing = &profile->contenders[0].entry.trial->timing;
    uint32_t laps = (timing->frame_count * timing->steps_per_frame + LAP - 1) / LAP;
    laps = min_u32(max_u32(laps, FEWEST_LAPS), MOST_LAPS);
    for (uint32_t frame = 0; status == BW_OK && frame < laps * LAP; frame++) {
        status = play_frame(profile, profile->lap_count * LAP + frame, error);
        if (progress) {
            progress(user, 0.5f + 0.5f * (float)(frame + 1) / (float)(laps * LAP));
        }
    }
    if (status == BW_OK) {
        sum_up(profile, laps);
    }
    return status;
}

const bw_cost *bw_profile_cost(const bw_profile *profile, uint32_t entry) {
    bool exists = profile && profile->lap_count > 0 && entry < profile->count;
    return exists ? &profile->contenders[entry].cost : NULL;
}

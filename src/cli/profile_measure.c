// Turns choices into outfits, trials and setups, and has the library compare them.
#include "cli/profile_choices.h"

#include "base/maths.h"
#include "cli/terminal.h"

#include <billow/character.h>
#include <billow/cloth.h>

#define NUDGED_GRAVITY 9.82f

void profiler_end(profiler *self) {
    for (uint32_t i = 0; i < self->outfit_count; i++) {
        bw_outfit_release(self->outfits[i].outfit);
    }
}

static bw_value garment_at(const bw_setup *setup, uint32_t index) {
    return bw_setup_at(setup, bw_setup_find(setup, bw_setup_root(setup), "garments"), index);
}

static bw_setup *setup_to_cook(const cli_subject *subject, const profile_choices *choices,
                               bw_error *error) {
    bw_setup *setup = cli_subject_read_setup(subject, error);
    for (uint32_t i = 0; setup && i < bw_outfit_cloth_count(subject->outfit); i++) {
        bw_value garment = garment_at(setup, i);
        if (bw_outfit_cloth(subject->outfit, i)->joints) {
            continue;
        }
        if (choices->merge_distance >
            bw_setup_number(setup, bw_setup_find(setup, garment, "merge_distance"))) {
            bw_setup_set_number(setup, garment, "merge_distance", choices->merge_distance);
        }
        if (choices->binding) {
            bw_setup_set_text(setup, garment, "binding", choices->binding);
        }
    }
    return setup;
}

// Null, with no error, when the choices leave too little of a garment to cook.
static bw_outfit *outfit_for(profiler *self, const profile_choices *choices) {
    if (choices->merge_distance == 0 && !choices->binding) {
        return self->subject->outfit;
    }
    for (uint32_t i = 0; i < self->outfit_count; i++) {
        const profile_outfit *known = &self->outfits[i];
        if (known->merge_distance == choices->merge_distance &&
            known->binding == choices->binding) {
            return known->outfit;
        }
    }
    bw_error unread;
    bw_setup *setup = setup_to_cook(self->subject, choices, &unread);
    bw_outfit *outfit = setup ? bw_outfit_cook(self->subject->model, setup, NULL, NULL) : NULL;
    bw_setup_destroy(setup);
    self->outfits[self->outfit_count++] =
        (profile_outfit){choices->merge_distance, choices->binding, outfit};
    return outfit;
}

static void choose_for_cloth(bw_world *world, bw_cloth cloth, const profile_choices *choices) {
    if (choices->substep_share > 0) {
        float substeps = roundf(choices->substep_share * (float)bw_cloth_substeps(world, cloth));
        bw_cloth_set(world, cloth, BW_CLOTH_SUBSTEPS, max_float(substeps, 1));
    }
    if (choices->never_sleeps) {
        bw_cloth_set(world, cloth, BW_CLOTH_SLEEP_SPEED, 0);
    }
}

static bw_outfit *copy_outfit(const bw_outfit *outfit, bw_error *error) {
    bwi_arena scratch;
    bwi_arena_init(&scratch, NULL, NULL);
    size_t size = bw_outfit_save_size(outfit);
    void *bytes = bwi_arena_allocate(&scratch, size, 1);
    bw_status status = bytes ? bw_outfit_save(outfit, bytes, size, error) : bwi_fail_memory(error);
    bw_outfit *copy = status == BW_OK ? bw_outfit_load(bytes, size, NULL, error) : NULL;
    bwi_arena_free(&scratch);
    return copy;
}

// Unlike a bake's, this trial has the kernels that a game would. Its outfit is its own, since rows
// that shared one would keep it in the cache for each other.
static bw_trial *trial_for(const cli_subject *subject, const bw_outfit *outfit,
                           const profile_choices *choices, bw_error *error) {
    bw_world_def def = bw_world_def_default();
    def.thread_count = choices->delayed ? 2 : 1;
    bw_outfit *own = copy_outfit(outfit, error);
    bw_trial *trial = own ? cli_subject_trial_of(subject, own, &def, error) : NULL;
    bw_outfit_release(own);
    if (!trial) {
        return NULL;
    }
    bw_world *world = bw_trial_world(trial);
    bw_character character = bw_trial_character(trial);
    // The parameter counts substeps in 1/60 s, so they are read and written at that step rate. The
    // profile sets the row's own rate as it plays.
    bw_world_set(world, BW_WORLD_STEP_RATE, 60);
    for (uint32_t i = 0; i < bw_outfit_cloth_count(outfit); i++) {
        choose_for_cloth(world, bw_character_cloth(world, character, i), choices);
    }
    if (choices->detail > 0 || choices->lowest_detail) {
        bw_character_set(world, character, BW_CHARACTER_DETAIL, choices->detail);
    }
    if (choices->nudged) {
        bw_world_set_gravity(world, vec3_scale(vec3_unit(bw_outfit_up(outfit)), -NUDGED_GRAVITY));
    }
    bw_character_set(world, character, BW_CHARACTER_CULLED, choices->culled);
    bw_world_set(world, BW_WORLD_PREDICTION, choices->predicted);
    return trial;
}

typedef struct contest {
    profiler *owner;
    bw_profile *profile;
    bw_trial *trials[PROFILE_MOST_ROWS];
    uint32_t count;
} contest;

static bw_status enter_row(contest *race, profile_row *row, bw_error *error) {
    const profile_choices *choices = &row->choices;
    bw_outfit *outfit = outfit_for(race->owner, choices);
    row->measured = outfit != NULL;
    if (!outfit) {
        return BW_OK;
    }
    row->particle_count = 0;
    for (uint32_t i = 0; i < bw_outfit_cloth_count(outfit); i++) {
        row->particle_count += bw_outfit_cloth(outfit, i)->particle_count;
    }
    bw_profile_entry entry = bw_profile_entry_default();
    entry.trial = race->trials[race->count++] =
        trial_for(race->owner->subject, outfit, choices, error);
    entry.step_rate = profile_step_rate(choices);
    entry.normals = choices->normals != NORMALS_NONE;
    entry.tangents = choices->normals == NORMALS_WITH_TANGENTS;
    entry.delayed = choices->delayed;
    entry.unread = choices->culled;
    return entry.trial ? bw_profile_add(race->profile, &entry, error) : error->status;
}

static bw_status play_clips(const contest *race, bw_error *error) {
    const profiler *self = race->owner;
    bw_status status = BW_OK;
    for (uint32_t i = 0; status == BW_OK && i < self->clip_count; i++) {
        uint32_t clip = self->clips[i];
        for (uint32_t trial = 0; status == BW_OK && trial < race->count; trial++) {
            status = cli_subject_set_speed(self->subject, race->trials[trial], clip, error);
        }
        const char *name = bw_model_clip_name(self->subject->model, clip);
        cli_clip_progress progress = {name ? name : "rest pose", i, self->clip_count};
        if (status == BW_OK) {
            status = bw_profile_play(race->profile, clip, cli_show_clip_progress, &progress, error);
        }
        if (status != BW_OK) {
            bwi_error_prefix(error, "%s: clip \"%.100s\"", self->subject->name, progress.clip);
        }
    }
    return status;
}

static bw_status stand(const contest *race, bw_error *error) {
    for (uint32_t trial = 0; trial < race->count; trial++) {
        bw_trial_set(race->trials[trial], BW_TRIAL_SPEED, 0, NULL);
    }
    return bw_profile_play(race->profile, BW_NONE, NULL, NULL, error);
}

bw_status profile_measure(profiler *self, profile_table *table, bool standing, bw_error *error) {
    contest race = {.owner = self, .profile = bw_profile_create(NULL, error)};
    bw_status status = race.profile ? BW_OK : error->status;
    for (uint32_t i = 0; status == BW_OK && i < table->count; i++) {
        cli_progress((double)i / table->count, "cooking");
        status = enter_row(&race, &table->rows[i], error);
    }
    if (status == BW_OK) {
        status = standing ? stand(&race, error) : play_clips(&race, error);
    }
    for (uint32_t i = 0, entry = 0; status == BW_OK && i < table->count; i++) {
        if (table->rows[i].measured) {
            table->rows[i].cost = *bw_profile_cost(race.profile, entry++);
        }
    }
    bw_profile_destroy(race.profile);
    for (uint32_t i = 0; i < race.count; i++) {
        bw_trial_destroy(race.trials[i]);
    }
    return status;
}

static void write_substeps(bw_setup *setup, bw_trial *trial) {
    bw_world *world = bw_trial_world(trial);
    bw_character character = bw_trial_character(trial);
    for (uint32_t i = 0; i < bw_character_cloth_count(world, character); i++) {
        bw_value parameters = bw_setup_find(setup, garment_at(setup, i), "parameters");
        if (!parameters.id) {
            parameters = bw_setup_set_object(setup, garment_at(setup, i), "parameters");
        }
        bw_setup_set_number(setup, parameters, "substeps",
                            bw_cloth_substeps(world, bw_character_cloth(world, character, i)));
    }
}

bw_setup *profile_make_setup(profiler *self, const profile_choices *choices, bw_error *error) {
    bw_trial *trial = trial_for(self->subject, outfit_for(self, choices), choices, error);
    bw_setup *setup = trial ? setup_to_cook(self->subject, choices, error) : NULL;
    if (setup && choices->substep_share > 0) {
        write_substeps(setup, trial);
    }
    bw_trial_destroy(trial);
    return setup;
}

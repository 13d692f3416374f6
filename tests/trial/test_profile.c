#include "support/figurine.h"
#include "support/testing.h"

#define CAPE "\"garments\": [{" FIGURINE_GARMENT("Cape") "}]"
#define TAIL "\"garments\": [{\"roots\": \"Tail1\", \"tip\": 0.2}]"

enum { MOST_ENTRIES = 4 };

typedef struct contest {
    figurine dressed;
    bw_profile *profile;
    bw_trial *trials[MOST_ENTRIES];
    uint32_t count;
} contest;

static bw_trial *enter(contest *race, bw_profile_entry entry) {
    bw_world_def def = bw_world_def_default();
    def.thread_count = entry.delayed ? 2 : 1;
    entry.trial = bw_trial_create(race->dressed.model, race->dressed.outfit, &def, NULL);
    assert_ok(bw_profile_add(race->profile, &entry, NULL));
    return race->trials[race->count++] = entry.trial;
}

static contest start(figurine_options options, const char *keys) {
    options.tail = true;
    contest race = {figurine_dress(options, keys), .profile = bw_profile_create(NULL, NULL)};
    enter(&race, bw_profile_entry_default());
    return race;
}

static void finish(contest *race) {
    bw_profile_destroy(race->profile);
    for (uint32_t i = 0; i < race->count; i++) {
        bw_trial_destroy(race->trials[i]);
    }
    figurine_destroy(&race->dressed);
}

static void play(const contest *race, uint32_t clip) {
    assert_ok(bw_profile_play(race->profile, clip, NULL, NULL, NULL));
}

TEST(leaving_out_normals_moves_nothing_and_a_lower_rate_does) {
    contest race = start((figurine_options){0}, CAPE);
    bw_profile_entry entry = bw_profile_entry_default();
    entry.normals = false;
    enter(&race, entry);
    entry.step_rate = 20;
    enter(&race, entry);
    assert_null(bw_profile_cost(race.profile, 0));
    play(&race, FIGURINE_SWAY);
    play(&race, FIGURINE_BOW);
    assert_near(bw_profile_cost(race.profile, 1)->distance, 0, 0);
    assert_near(bw_profile_cost(race.profile, 1)->look, 0, 0);
    assert_between(bw_profile_cost(race.profile, 2)->distance, 0.001, 0.1);
    assert_null(bw_profile_cost(race.profile, 3));
    finish(&race);
}

// Tilted gravity turns a chain about its root, and its points are 0.2, 0.4 and 0.6 m from there.
TEST(distances_are_root_mean_squares_in_metres) {
    contest race = start((figurine_options){.scale = 100}, "\"unit\": 0.01, " TAIL);
    bw_trial *tilted = enter(&race, bw_profile_entry_default());
    assert_ok(bw_world_set_gravity(bw_trial_world(tilted), vec3(6, -8, 0)));
    play(&race, FIGURINE_STILL);
    float chord = vec3_distance(vec3(0.6f, -0.8f, 0), vec3(0, -1, 0));
    float expected = chord * sqrtf((0.04f + 0.16f + 0.36f) / 3);
    assert_near(bw_profile_cost(race.profile, 1)->distance, expected, 0.01);
    assert_near(bw_profile_cost(race.profile, 1)->look, expected, 0.01);
    finish(&race);
}

// The cape is held to the hips, which sway 0.1 m along x and 0.05 m along z.
TEST(a_delayed_result_is_a_frames_travel_away_unless_it_is_predicted) {
    contest race = start(
        (figurine_options){0},
        "\"garments\": [{" FIGURINE_GARMENT("Cape") ", \"parameters\": {\"max_distance\": 0}}]");
    bw_profile_entry entry = bw_profile_entry_default();
    entry.delayed = true;
    enter(&race, entry);
    assert_ok(bw_world_set(bw_trial_world(enter(&race, entry)), BW_WORLD_PREDICTION, 1));
    play(&race, FIGURINE_SWAY);
    float travel = hypotf(0.1f, 0.05f) * (2 * BWI_PI / 64) / sqrtf(2);
    assert_near(bw_profile_cost(race.profile, 1)->distance, travel, 0.1 * travel);
    assert_below(bw_profile_cost(race.profile, 2)->distance, travel / 3);
    finish(&race);
}

TEST(entries_that_cannot_be_compared_are_refused) {
    contest race = start((figurine_options){0}, CAPE);
    bw_profile_entry entry = bw_profile_entry_default();
    bw_error error;
    assert_status(bw_profile_add(race.profile, &entry, NULL), BW_ERROR_NULL_ARGUMENT);
    entry.trial = race.trials[0];
    bw_profile_add(race.profile, &entry, &error);
    assert_error(&error, BW_ERROR_CONFLICT, "has this trial");
    figurine other = figurine_dress((figurine_options){.tail = true}, TAIL);
    entry.trial = other.trial;
    bw_profile_add(race.profile, &entry, &error);
    assert_error(&error, BW_ERROR_CONFLICT, "another model");
    figurine_destroy(&other);
    entry.trial = race.dressed.trial;
    entry.step_rate = 0;
    assert_status(bw_profile_add(race.profile, &entry, NULL), BW_ERROR_OUT_OF_RANGE);
    assert_status(bw_profile_play(race.profile, 99, NULL, NULL, NULL), BW_ERROR_BAD_INDEX);
    play(&race, BW_NONE);
    bw_profile_add(race.profile, &entry, &error);
    assert_error(&error, BW_ERROR_CONFLICT, "played already");
    finish(&race);
}

TEST(a_profile_survives_any_failed_allocation) {
    figurine dressed = figurine_dress((figurine_options){0}, CAPE);
    assert_ok(bw_trial_set(dressed.trial, BW_TRIAL_SETTLE_TIME, 0, NULL));
    bw_profile_entry entry = bw_profile_entry_default();
    entry.trial = dressed.trial;
    bw_error error = {.status = BW_ERROR_OUT_OF_MEMORY};
    for (size_t failing = 1; error.status != BW_OK; failing++) {
        assert_status(error.status, BW_ERROR_OUT_OF_MEMORY);
        counting_allocator counter;
        counting_allocator_init(&counter, failing);
        error.status = BW_OK;
        bw_profile *profile = bw_profile_create(&counter.allocator, &error);
        if (profile && bw_profile_add(profile, &entry, &error) == BW_OK) {
            bw_profile_play(profile, BW_NONE, NULL, NULL, &error);
        }
        bw_profile_destroy(profile);
        assert_int_equal(counter.live_bytes, 0);
        assert_int_equal(error.status == BW_OK, counter.requests < failing);
    }
    figurine_destroy(&dressed);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(leaving_out_normals_moves_nothing_and_a_lower_rate_does),
        cmocka_unit_test(distances_are_root_mean_squares_in_metres),
        cmocka_unit_test(a_delayed_result_is_a_frames_travel_away_unless_it_is_predicted),
        cmocka_unit_test(entries_that_cannot_be_compared_are_refused),
        cmocka_unit_test(a_profile_survives_any_failed_allocation),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

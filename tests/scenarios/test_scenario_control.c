// A game may set any parameter at any time, and fade the physics out and in.
#include "support/kinds.h"

#define MOST_JUMP 0.01

static float sway(actor *hero, int frame) {
    bw_placement root = swaying_root(frame / 60.0);
    actor_place(hero, &root);
    return actor_step(hero, FRAME);
}

// Scales a real number, within its range.
static float varied(bw_parameter_table table, uint32_t index, float value, float factor) {
    const bw_parameter *row = bw_parameter_at(table, index);
    return row->type == BW_PARAMETER_REAL ? clamp_float(value * factor, row->minimum, row->maximum)
                                          : value;
}

static void multiply_every_parameter(const actor *hero, float factor) {
    bw_world *world = hero->world;
    for (uint32_t i = 0; i < bw_parameter_count(BW_PARAMETERS_CLOTH); i++) {
        float value = bw_cloth_get(world, hero->body.cloth, i);
        actor_set_cloth(hero, i, varied(BW_PARAMETERS_CLOTH, i, value, factor));
    }
    for (uint32_t i = 0; i < bw_parameter_count(BW_PARAMETERS_CHARACTER); i++) {
        float value = bw_character_get(world, hero->body.character, i);
        actor_set(hero, i, varied(BW_PARAMETERS_CHARACTER, i, value, factor));
    }
    for (uint32_t i = 0; i < bw_parameter_count(BW_PARAMETERS_WORLD); i++) {
        float value = bw_world_get(world, i);
        assert_ok(bw_world_set(world, i, varied(BW_PARAMETERS_WORLD, i, value, factor)));
    }
}

static actor counted_actor(const cloth_kind *kind, counting_allocator *counter) {
    counting_allocator_init(counter, 0);
    bw_world_def def = bw_world_def_default();
    def.allocator = &counter->allocator;
    fixture cloth = fixture_of_kind(kind);
    bw_outfit *outfit = fixture_cook(&cloth);
    actor hero = actor_create(world_create(&def), outfit);
    hero.body.owns_world = true;
    bw_outfit_release(outfit);
    return hero;
}

KIND_TEST(setting_the_same_values_changes_no_bit_and_allocates_nothing) {
    counting_allocator counter;
    actor tuned = counted_actor(kind, &counter);
    actor untouched = actor_of(kind);
    size_t requests = counter.requests;
    // The last seconds are spent standing, so that a setting that disturbed sleep would show.
    for (int frame = 0; frame < 8 * 60; frame++) {
        multiply_every_parameter(&tuned, 1);
        sway(&tuned, frame < 60 ? frame : 60);
        sway(&untouched, frame < 60 ? frame : 60);
        assert_memory_equal(tuned.points, untouched.points, tuned.point_count * sizeof(bw_vec3));
        assert_int_equal(stats_of(tuned.world).work, stats_of(untouched.world).work);
    }
    assert_int_equal(counter.requests, requests);
    actor_destroy(&tuned);
    actor_destroy(&untouched);
}

KIND_TEST(changing_every_value_every_frame_makes_no_jump_and_allocates_nothing) {
    counting_allocator counter;
    actor tuned = counted_actor(kind, &counter);
    actor untouched = actor_of(kind);
    size_t requests = counter.requests;
    float difference = 0;
    double own_time = 0; // A game plays a slowed character's animation slowly too.
    for (int frame = 0; frame < 2 * 60; frame++) {
        multiply_every_parameter(&tuned, frame / 20 % 2 == 0 ? 0.99f : 1 / 0.99f);
        // The two drift out of phase, so the sway is small enough for that not to pass for a jump.
        wearer_place(&tuned.body, 0, 0, sway_at(own_time) / 4);
        wearer_place(&untouched.body, 0, 0, sway_at(frame / 60.0) / 4);
        assert_below(actor_step(&tuned, FRAME) - actor_step(&untouched, FRAME), MOST_JUMP);
        difference = max_float(difference, actor_gap(&tuned, &untouched));
        own_time +=
            FRAME * bw_character_get(tuned.world, tuned.body.character, BW_CHARACTER_TIME_SCALE);
    }
    assert_above(difference, 0.5e-3);
    assert_int_equal(counter.requests, requests);
    actor_destroy(&tuned);
    actor_destroy(&untouched);
}

// An eased fade of 0.25 s covers at most this share of its way in a frame.
#define FADE_SHARE (1.5f * FRAME / 0.25f)

static void fade(actor *faded, actor *undisturbed, int first_frame, float weight) {
    actor_set(faded, BW_CHARACTER_WEIGHT, weight);
    for (int frame = first_frame; frame < first_frame + 16; frame++) {
        float allowed = sway(undisturbed, frame);
        allowed += FADE_SHARE * actor_swing(undisturbed);
        assert_below(sway(faded, frame) - allowed, MOST_JUMP);
    }
}

KIND_TEST(physics_fades_out_to_the_animation_and_back_with_no_jump) {
    actor faded = actor_of(kind);
    actor undisturbed = actor_of(kind);
    for (int frame = 0; frame < 70; frame++) {
        sway(&faded, frame);
        sway(&undisturbed, frame);
    }
    assert_above(actor_swing(&faded), kind->give / 4);
    fade(&faded, &undisturbed, 70, 0);
    assert_below(actor_swing(&faded), 1e-6);
    fade(&faded, &undisturbed, 86, 1);
    assert_above(actor_swing(&faded), actor_swing(&undisturbed) / 4);
    actor_destroy(&faded);
    actor_destroy(&undisturbed);
}

static bw_vec3 random_vector(uint64_t *seed, float size) {
    bw_vec3 vector;
    vector.x = random_between(seed, -size, size);
    vector.y = random_between(seed, -size, size);
    vector.z = random_between(seed, -size, size);
    return vector;
}

KIND_TEST(a_weight_of_zero_gives_exactly_the_input_pose) {
    actor hero = actor_of(kind);
    actor_set_cloth(&hero, BW_CLOTH_WEIGHT, 0);
    const bw_skeleton *skeleton = hero.body.skeleton;
    bw_transform *pose = test_calloc(skeleton->joint_count, sizeof *pose);
    uint64_t seed = 1;
    for (int frame = 0; frame < 20; frame++) {
        for (uint32_t i = 0; i < skeleton->joint_count; i++) {
            pose[i] = skeleton->rest[i];
            pose[i].rotation = bwi_quat_from_rotation_vector(random_vector(&seed, 0.1f));
        }
        assert_ok(bw_character_set_pose(hero.world, hero.body.character, NULL, pose,
                                        skeleton->joint_count));
        actor_step(&hero, 1.0f / 50);
        assert_memory_equal(hero.pose, pose, skeleton->joint_count * sizeof *pose);
        for (uint32_t i = 0; !hero.body.info->joints && i < hero.point_count; i++) {
            assert_vec3_near(hero.points[i], quat_rotate(pose[FIXTURE_ROOT].rotation, hero.rest[i]),
                             1e-6);
        }
    }
    test_free(pose);
    actor_destroy(&hero);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FOR_EVERY_KIND(setting_the_same_values_changes_no_bit_and_allocates_nothing),
        FOR_EVERY_KIND(changing_every_value_every_frame_makes_no_jump_and_allocates_nothing),
        FOR_EVERY_KIND(physics_fades_out_to_the_animation_and_back_with_no_jump),
        FOR_EVERY_KIND(a_weight_of_zero_gives_exactly_the_input_pose),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

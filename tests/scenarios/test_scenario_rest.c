// Cloth that is left alone comes to rest, and stays there, with no help from sleep.
#include "support/kinds.h"

static void assert_rests_for_a_minute(actor *hero) {
    actor_set_cloth(hero, BW_CLOTH_SLEEP_SPEED, 0);
    run_for(hero->world, 5);
    actor_read(hero);
    float most_movement = 0;
    for (int frame = 0; frame < 55 * 60; frame++) {
        most_movement = max_float(most_movement, actor_step(hero, FRAME));
    }
    assert_below(most_movement, 0.05e-3);
}

static float distance_from_bar(const actor *hero, bw_vec3 bar) {
    float nearest = INFINITY;
    for (uint32_t i = 0; i < hero->body.info->particle_count; i++) {
        bar.x = hero->points[i].x;
        if (!hero->body.info->fixed[i]) {
            nearest = min_float(nearest, vec3_distance(hero->points[i], bar));
        }
    }
    return nearest - BAR_RADIUS;
}

KIND_TEST(cloth_rests_on_a_capsule) {
    fixture cloth = fixture_of_kind(kind);
    fixture_set(&cloth, BW_CLOTH_THICKNESS, 0.005f);
    fixture_add_bar(&cloth, bar_behind(kind));
    actor hero = actor_alone(&cloth);
    assert_rests_for_a_minute(&hero);
    assert_near(distance_from_bar(&hero, bar_behind(kind)), 0.005, 0.001);
    actor_destroy(&hero);
}

// The capsules overlap by a centimetre, so no position between them satisfies both.
KIND_TEST(cloth_rests_pinched_between_two_capsules) {
    fixture cloth = fixture_of_kind(kind);
    bw_vec3 behind = vec3_add(kind->middle, vec3(0, 0, -0.085f));
    bw_vec3 before = vec3_add(kind->middle, vec3(0, -0.01f, 0.105f));
    fixture_add_bar(&cloth, behind);
    fixture_add_bar(&cloth, before);
    actor hero = actor_alone(&cloth);
    assert_rests_for_a_minute(&hero);
    assert_between(distance_from_bar(&hero, behind), -0.02, 0.03);
    assert_between(distance_from_bar(&hero, before), -0.02, 0.03);
    actor_destroy(&hero);
}

KIND_TEST(a_skirt_rests_on_a_raised_leg) {
    actor hero = actor_of(kind);
    bw_transform leg = hero.body.skeleton->rest[FIXTURE_LEFT_LEG];
    for (int frame = 0; frame <= 30; frame++) {
        float angle = -0.8f * smooth_step(0, 30, (float)frame);
        leg.rotation = bwi_quat_from_rotation_vector(vec3(angle, 0.4f * -angle, 0));
        assert_ok(wearer_pose_joint(&hero.body, FIXTURE_LEFT_LEG, leg));
        actor_step(&hero, FRAME);
    }
    assert_rests_for_a_minute(&hero);
    assert_above(actor_swing(&hero), 0.05);
    actor_destroy(&hero);
}

static float sag_after_a_minute(const cloth_kind *kind, float hold_shape) {
    fixture cloth = fixture_of_kind(kind);
    fixture_set(&cloth, BW_CLOTH_HOLD_SHAPE, hold_shape);
    actor hero = actor_alone(&cloth);
    assert_rests_for_a_minute(&hero);
    float sag = actor_swing(&hero);
    actor_destroy(&hero);
    return sag;
}

KIND_TEST(a_shape_that_is_held_sags_under_a_millimetre) {
    assert_below(sag_after_a_minute(kind, 1), 1e-3);
    assert_above(sag_after_a_minute(kind, 0), 5e-3);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FOR_EVERY_KIND(cloth_rests_on_a_capsule),
        FOR_EVERY_KIND(cloth_rests_pinched_between_two_capsules),
        FOR_KIND(a_skirt_rests_on_a_raised_leg, skirt),
        FOR_KIND(a_skirt_rests_on_a_raised_leg, chain_skirt),
        FOR_KIND(a_shape_that_is_held_sags_under_a_millimetre, styled_hair),
        FOR_KIND(a_shape_that_is_held_sags_under_a_millimetre, skirt),
        FOR_KIND(a_shape_that_is_held_sags_under_a_millimetre, chain_skirt),
        FOR_SPRINGS(a_shape_that_is_held_sags_under_a_millimetre),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

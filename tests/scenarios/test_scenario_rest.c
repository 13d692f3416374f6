// Cloth that is left alone comes to rest, and stays there.
#include "support/fixtures.h"

#define BAR_RADIUS 0.1f

// A level capsule, wider than the cape.
static void add_bar(fixture *cape, float y, float z) {
    setup_add_capsule(cape->setup, "Root", vec3(-0.5f, y, z), BAR_RADIUS, vec3(0.5f, y, z),
                      BAR_RADIUS);
}

static void assert_rests_for_a_minute(wearer *hero) {
    run_for(hero->world, 5);
    wearer_read(hero);
    float most_movement = 0;
    for (int frame = 0; frame < 55 * 60; frame++) {
        assert_ok(bw_world_step(hero->world, FRAME));
        most_movement = max_float(most_movement, wearer_movement(hero));
    }
    assert_below(most_movement, 0.05e-3);
}

static float distance_from_bar(const wearer *hero, float y, float z) {
    float nearest = INFINITY;
    for (uint32_t i = 0; i < hero->info->particle_count; i++) {
        bw_vec3 particle = hero->particles[i];
        nearest = min_float(nearest, vec3_distance(particle, vec3(particle.x, y, z)));
    }
    return nearest - BAR_RADIUS;
}

TEST(a_cape_rests_on_a_capsule) {
    fixture cape = fixture_cape();
    add_bar(&cape, 1.1f, -0.05f);
    wearer hero = wearer_alone(&cape);
    assert_rests_for_a_minute(&hero);
    assert_near(distance_from_bar(&hero, 1.1f, -0.05f),
                bw_cloth_get(hero.world, hero.cloth, BW_CLOTH_THICKNESS), 0.001);
    wearer_destroy(&hero);
}

// The capsules overlap by a centimetre, so no position of the cloth satisfies both.
TEST(a_cape_rests_pinched_between_two_capsules) {
    fixture cape = fixture_cape();
    add_bar(&cape, 1.1f, -0.085f);
    add_bar(&cape, 1.09f, 0.105f);
    wearer hero = wearer_alone(&cape);
    assert_rests_for_a_minute(&hero);
    assert_between(distance_from_bar(&hero, 1.1f, -0.085f), -0.02, 0.01);
    assert_between(distance_from_bar(&hero, 1.09f, 0.105f), -0.02, 0.01);
    wearer_destroy(&hero);
}

TEST(a_skirt_rests_on_a_raised_leg) {
    fixture skirt = fixture_skirt();
    wearer hero = wearer_alone(&skirt);
    bw_transform leg = bw_transform_identity();
    leg.translation = vec3(0.075f, 0.92f, 0);
    for (int frame = 0; frame <= 30; frame++) {
        float angle = -0.8f * smooth_step(0, 30, (float)frame);
        leg.rotation = bwi_quat_from_rotation_vector(vec3(angle, 0, 0));
        assert_ok(wearer_pose_joint(&hero, FIXTURE_LEFT_LEG, leg));
        assert_ok(bw_world_step(hero.world, FRAME));
    }
    assert_rests_for_a_minute(&hero);
    assert_above(
        furthest_apart(hero.particles, hero.info->rest_positions, hero.info->particle_count), 0.05);
    wearer_destroy(&hero);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_cape_rests_on_a_capsule),
        cmocka_unit_test(a_cape_rests_pinched_between_two_capsules),
        cmocka_unit_test(a_skirt_rests_on_a_raised_leg),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

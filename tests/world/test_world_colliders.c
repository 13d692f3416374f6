// The game's colliders, and grabbing.
#include "support/worlds.h"

// A wall that holds the lower part of a pennant at least this far along z.
#define WALL 0.1f

static bw_collider_def wall_def(bw_shape shape) {
    bw_collider_def def = bw_collider_def_default();
    def.shape = shape;
    def.center =
        vec3(shape == BW_SHAPE_CAPSULE ? -1 : 0, 1.12f, shape == BW_SHAPE_PLANE ? WALL : -0.1f);
    def.end = vec3(1, 1.12f, -0.1f);
    def.radius = def.end_radius = 0.2f;
    def.half_size = vec3(1, 0.2f, 0.2f);
    def.normal = vec3(0, 0.3f, 1);
    return def;
}

static bool is_held_off(wearer *hero) {
    float z = wearer_read(hero)[PENNANT_HEM].z - hero->particles[0].z;
    assert_near(z, z > WALL / 2 ? WALL : 0, z > WALL / 2 ? 0.03 : 0.005);
    return z > WALL / 2;
}

TEST(each_shape_in_the_world_touches_every_character_that_is_at_it) {
    bw_outfit *outfit = pennant_outfit();
    for (bw_shape shape = 0; shape <= BW_SHAPE_PLANE; shape++) {
        bw_world *world = world_create(NULL);
        wearer heroes[] = {wearer_create(world, outfit), wearer_create(world, outfit),
                           wearer_create(world, outfit)};
        bw_collider_def def = wall_def(shape);
        bw_placement far_off = placement_at(1e5, 0, 0, BWI_PI / 2);
        assert_ok(bw_collider_place(world, bw_collider_create(world, &def, NULL), &far_off));
        wearer_stand(&heroes[0], far_off);
        wearer_stand(&heroes[1], far_off);
        wearer_stand(&heroes[2], placement_at(1e5 + 1, 0, 0, BWI_PI / 2));
        run_for(world, 3);
        for (int i = 0; i < 3; i++) {
            assert_int_equal(is_held_off(&heroes[i]), i < 2);
            wearer_destroy(&heroes[i]);
        }
        bw_world_destroy(world);
    }
    bw_outfit_release(outfit);
}

TEST(a_collider_on_a_joint_follows_it_touches_only_its_character_and_goes_with_it) {
    wearer hero = pennant_alone();
    bw_outfit *outfit = pennant_outfit();
    wearer other = wearer_create(hero.world, outfit);
    bw_collider_def def = wall_def(BW_SHAPE_CAPSULE);
    def.character = hero.character;
    def.joint = FIXTURE_LEFT_LEG;
    bw_collider collider = bw_collider_create(hero.world, &def, NULL);
    bw_transform leg = bw_transform_identity();
    for (int frame = 0; frame <= 180; frame++) {
        leg.translation.z = min_float(0.005f * (float)(frame - 60), 0);
        assert_ok(wearer_pose_joint(&hero, FIXTURE_LEFT_LEG, leg));
        run_for(hero.world, FRAME);
    }
    assert_true(is_held_off(&hero));
    assert_false(is_held_off(&other));
    bw_placement place = bw_placement_identity();
    assert_refused(hero.world, bw_collider_place(hero.world, collider, &place), BW_ERROR_CONFLICT,
                   "joint");
    assert_ok(bw_character_destroy(hero.world, hero.character));
    assert_status(bw_collider_destroy(hero.world, collider), BW_ERROR_STALE_HANDLE);
    bw_outfit_release(outfit);
    wearer_destroy(&other);
    wearer_destroy(&hero);
}

TEST(cloth_touches_only_the_groups_in_its_mask) {
    const float masks[] = {4, 0x8000, 0x7ffb, 0};
    for (int i = 0; i < 4; i++) {
        wearer hero = pennant_alone();
        bw_collider_def def = wall_def(BW_SHAPE_CAPSULE);
        def.groups = 0x8004;
        assert_true(bw_collider_create(hero.world, &def, NULL).id);
        wearer_set_cloth(&hero, BW_CLOTH_COLLIDER_MASK, masks[i]);
        run_for(hero.world, 3);
        assert_int_equal(is_held_off(&hero), i < 2);
        wearer_destroy(&hero);
    }
}

static builder_vertex mat_vertex(const void *context, float u, float v) {
    (void)context;
    return (builder_vertex){.position = {0.3f * u, 0.005f, 0.3f * v}};
}

// How fast a loose mat goes, a second after the floor under it starts to move at 2 m/s.
static float speed_on_a_belt(float friction, float detail, float seconds) {
    fixture mat = fixture_of_surface(&(builder_surface){BUILDER_SHEET, 4, 4, mat_vertex, NULL}, 0);
    fixture_set(&mat, BW_CLOTH_FRICTION, friction);
    fixture_set(&mat, BW_CLOTH_DAMPING, 0);
    wearer hero = wearer_alone(&mat);
    wearer_set(&hero, BW_CHARACTER_DETAIL, detail);
    assert_ok(bw_world_set(hero.world, BW_WORLD_AIR_DENSITY, 0));
    bw_collider_def def = bw_collider_def_default();
    def.shape = BW_SHAPE_PLANE;
    bw_collider belt = bw_collider_create(hero.world, &def, NULL);
    run_for(hero.world, 1);
    for (long frame = 1; frame <= lroundf(1.1f / seconds); frame++) {
        bw_placement place = placement_at(2 * seconds * (double)frame, 0, 0, 0);
        assert_ok(bw_collider_place(hero.world, belt, &place));
        assert_ok(bw_world_step(hero.world, seconds));
        if (frame == lroundf(0.9f / seconds)) {
            wearer_read(&hero);
        }
    }
    float speed = wearer_movement(&hero) / 0.2f;
    wearer_destroy(&hero);
    return speed;
}

TEST(a_moving_collider_drags_cloth_by_coulombs_law_at_any_frame_rate_and_detail) {
    assert_near(speed_on_a_belt(0, 1, FRAME), 0, 0.01);
    assert_near(speed_on_a_belt(0.1f, 1, FRAME), 0.981, 0.05);
    assert_near(speed_on_a_belt(0.1f, 1, 0.005f), 0.981, 0.05);
    assert_near(speed_on_a_belt(0.1f, 0, FRAME), 0.981, 0.1);
    assert_near(speed_on_a_belt(1, 1, 0.025f), 2, 0.05);
    assert_near(speed_on_a_belt(1, 0, FRAME), 2, 0.05);
}

TEST(a_collider_jumps_to_its_first_place_and_sweeps_to_later_ones) {
    wearer hero = pennant_alone();
    bw_collider_def def = bw_collider_def_default();
    def.center = vec3(0, 1.2f, -0.2f);
    bw_collider ball = bw_collider_create(hero.world, &def, NULL);
    bw_placement place = placement_at(0, 0, 0.35, 0);
    assert_ok(bw_collider_place(hero.world, ball, &place));
    run_for(hero.world, 0.1f);
    assert_near(wearer_read(&hero)[PENNANT_HEM].z, 0, 1e-6);
    place.position.z = 0.2;
    assert_ok(bw_collider_place(hero.world, ball, &place));
    run_for(hero.world, 0.1f);
    assert_below(wearer_read(&hero)[PENNANT_HEM].z, -0.05);
    wearer_destroy(&hero);
}

TEST(a_grabbed_particle_goes_to_its_target_as_far_as_the_cloth_allows_until_let_go) {
    wearer hero = pennant_alone();
    float x = hero.info->rest_positions[PENNANT_HEM].x;
    wearer_stand(&hero, placement_at(1e4, 0, 0, BWI_PI));
    assert_ok(bw_cloth_grab(hero.world, hero.cloth, PENNANT_HEM, (bw_position){1e4 - x, 1.3, 0.2}));
    run_for(hero.world, 1);
    assert_vec3_near(wearer_read(&hero)[PENNANT_HEM], vec3(x, 1.3f, -0.2f), 0.01);
    assert_ok(bw_cloth_grab(hero.world, hero.cloth, PENNANT_HEM, (bw_position){1e4 - x, 1.5, 50}));
    run_for(hero.world, 1);
    assert_below(wearer_read(&hero)[PENNANT_HEM].z, -0.37);
    assert_vec3_near(hero.particles[PENNANT_HEM], vec3(x, SHEET_TOP, 0), 0.41);
    assert_ok(bw_cloth_let_go(hero.world, hero.cloth));
    run_for(hero.world, 6);
    assert_vec3_near(wearer_read(&hero)[PENNANT_HEM], vec3(x, 1.1f, 0), 0.01);
    wearer_destroy(&hero);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_shape_in_the_world_touches_every_character_that_is_at_it),
        cmocka_unit_test(
            a_collider_on_a_joint_follows_it_touches_only_its_character_and_goes_with_it),
        cmocka_unit_test(cloth_touches_only_the_groups_in_its_mask),
        cmocka_unit_test(
            a_moving_collider_drags_cloth_by_coulombs_law_at_any_frame_rate_and_detail),
        cmocka_unit_test(a_collider_jumps_to_its_first_place_and_sweeps_to_later_ones),
        cmocka_unit_test(
            a_grabbed_particle_goes_to_its_target_as_far_as_the_cloth_allows_until_let_go),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

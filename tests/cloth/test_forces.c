// Each parameter of mesh cloth does what its unit says.
#include "support/fixtures.h"

#define G 9.81
#define AIR_DENSITY 1.2

enum { SIDE = 6, LAST = SIDE * SIDE - 1 };

static builder_vertex level_vertex(const void *context, float u, float v) {
    (void)context;
    return (builder_vertex){.position = {0.5f * u, 1, 0.5f * v}};
}

// Level, with no damping, drag or lift.
static fixture loose_sheet(void) {
    fixture sheet =
        fixture_of_surface(&(builder_surface){BUILDER_SHEET, SIDE, SIDE, level_vertex, NULL}, 0);
    fixture_set(&sheet, BW_CLOTH_DAMPING, 0);
    fixture_set(&sheet, BW_CLOTH_DRAG, 0);
    fixture_set(&sheet, BW_CLOTH_LIFT, 0);
    return sheet;
}

static bw_vec3 velocity_after(wearer *hero, float seconds) {
    run_for(hero->world, seconds);
    wearer_read(hero);
    run_for(hero->world, FRAME);
    wearer_read(hero);
    return vec3_scale(vec3_sub(hero->particles[LAST], hero->earlier[LAST]), 1 / FRAME);
}

TEST(loose_cloth_falls_freely_whatever_its_substeps_do) {
    fixture sheet = loose_sheet();
    fixture_set(&sheet, BW_CLOTH_GRAVITY, 0.5f);
    wearer hero = wearer_alone(&sheet);
    for (int frame = 0; frame < 60; frame++) {
        assert_ok(bw_cloth_set(hero.world, hero.cloth, BW_CLOTH_SUBSTEPS, (float)(4 + frame % 5)));
        run_for(hero.world, FRAME);
    }
    assert_near(1 - wearer_read(&hero)[LAST].y, G / 4, 0.005 * G / 4);
    wearer_destroy(&hero);
}

TEST(damping_and_wind_drag_give_a_terminal_speed_of_gravity_over_their_rate) {
    const bw_cloth_parameter rates[] = {BW_CLOTH_DAMPING, BW_CLOTH_WIND_DRAG};
    for (int i = 0; i < 2; i++) {
        fixture sheet = loose_sheet();
        fixture_set(&sheet, rates[i], 4);
        wearer hero = wearer_alone(&sheet);
        assert_ok(bw_world_set_wind(hero.world, vec3(3, 0, 0)));
        bw_vec3 velocity = velocity_after(&hero, 2);
        assert_near(velocity.y, -G / 4, 0.02 * G / 4);
        assert_near(velocity.x, rates[i] == BW_CLOTH_WIND_DRAG ? 3 : 0, 0.01);
        wearer_destroy(&hero);
    }
}

TEST(a_level_sheet_sinks_at_the_speed_where_drag_carries_its_weight) {
    const float density = 0.2f;
    const float drag = 1.5f;
    fixture sheet = loose_sheet();
    fixture_set(&sheet, BW_CLOTH_DENSITY, density);
    fixture_set(&sheet, BW_CLOTH_DRAG, drag);
    wearer hero = wearer_alone(&sheet);
    // Skin friction adds a twentieth to the coefficient.
    double speed = sqrt(2 * density * G / (AIR_DENSITY * drag * 1.05));
    assert_near(velocity_after(&hero, 1).y, -speed, 0.02 * speed);
    wearer_destroy(&hero);
}

TEST(lift_acts_across_the_wind) {
    fixture sheet = loose_sheet();
    fixture_set(&sheet, BW_CLOTH_GRAVITY, 0);
    fixture_set(&sheet, BW_CLOTH_DENSITY, 50);
    fixture_set(&sheet, BW_CLOTH_LIFT, 1);
    wearer hero = wearer_alone(&sheet);
    assert_ok(bw_world_set_wind(hero.world, vec3(5, 5, 0)));
    // The square of the speed is 50, and at 45 degrees the sine times the cosine is a half.
    float gained = (float)(AIR_DENSITY / 2 * 50 / 2 / 50) * 0.5f;
    bw_vec3 across = vec3_scale(vec3(-1, 1, 0), gained / sqrtf(2));
    assert_vec3_near(velocity_after(&hero, 0.5f), across, 0.06 * gained);
    wearer_destroy(&hero);
}

// A sheet of length L under its own weight lengthens by density * g * L^2 * compliance / 2.
TEST(compliance_gives_the_same_stretch_on_any_mesh) {
    const float compliance = 0.05f;
    for (uint32_t side = 8; side <= 32; side *= 2) {
        fixture sheet = fixture_square(side);
        fixture_set(&sheet, BW_CLOTH_STRETCH_COMPLIANCE, compliance);
        fixture_set(&sheet, BW_CLOTH_SHEAR_COMPLIANCE, 10);
        fixture_set(&sheet, BW_CLOTH_TETHER_SLACK, 10);
        fixture_set(&sheet, BW_CLOTH_DAMPING, 10);
        wearer hero = wearer_alone(&sheet);
        run_for(hero.world, 2);
        double gain = bw_cloth_get(hero.world, hero.cloth, BW_CLOTH_DENSITY) * G * compliance / 2;
        assert_near(SHEET_TOP - 1 - wearer_read(&hero)[side * side - side / 2].y, gain, 0.1 * gain);
        wearer_destroy(&hero);
    }
}

TEST(shear_compliance_lets_a_sheet_lean_and_tethers_keep_it_from_lengthening) {
    float leans[2];
    for (int soft = 0; soft < 2; soft++) {
        fixture sheet = fixture_square(SIDE);
        fixture_set(&sheet, BW_CLOTH_SHEAR_COMPLIANCE, soft ? 1 : 0);
        fixture_set(&sheet, BW_CLOTH_STRETCH_COMPLIANCE, soft ? 1 : 0);
        wearer hero = wearer_alone(&sheet);
        assert_ok(bw_world_set_gravity(hero.world, vec3(3, -9.81f, 0)));
        run_for(hero.world, 4);
        const bw_vec3 *particles = wearer_read(&hero);
        leans[soft] = particles[LAST].x - particles[SIDE - 1].x;
        assert_below(vec3_distance(particles[LAST], particles[SIDE - 1]), 1.005);
        wearer_destroy(&hero);
    }
    assert_below(leans[0], 0.02);
    assert_above(leans[1], 0.15);
}

static builder_vertex shelf_vertex(const void *context, float u, float v) {
    // The first two rows are clamped, and the shelf is measured from midway between them.
    return (builder_vertex){.position = {0.1f * u, 1, *(const float *)context * v}};
}

// A short cantilever of length L droops by density * g * L^4 / (8 * stiffness). That formula needs
// a sheet as stiff as card, which takes every substep that there is.
TEST(bend_stiffness_gives_a_cantilever_its_textbook_droop) {
    const float length = 0.2f;
    const float stiffness = 0.04f;
    const uint32_t rows = 11;
    fixture shelf =
        fixture_of_surface(&(builder_surface){BUILDER_SHEET, 6, rows, shelf_vertex, &length}, 2);
    fixture_set(&shelf, BW_CLOTH_BEND_STIFFNESS, stiffness);
    fixture_set(&shelf, BW_CLOTH_DAMPING, 10);
    fixture_set(&shelf, BW_CLOTH_SUBSTEPS, 64);
    wearer hero = wearer_alone(&shelf);
    run_for(hero.world, 2);
    double overhang = length * (1 - 0.5 / (rows - 1));
    double droop = bw_cloth_get(hero.world, hero.cloth, BW_CLOTH_DENSITY) * G * pow(overhang, 4) /
                   (8 * stiffness);
    assert_near(1 - wearer_read(&hero)[6 * rows - 3].y, droop, 0.15 * droop);
    wearer_destroy(&hero);
}

static builder_vertex gutter_vertex(const void *context, float u, float v) {
    (void)context;
    return (builder_vertex){
        .position = {0.1f * bwi_cos(3 * u), 1 + 0.1f * bwi_sin(3 * u), 0.2f * v}};
}

TEST(bending_holds_a_curve_that_was_modelled) {
    fixture gutter =
        fixture_of_surface(&(builder_surface){BUILDER_SHEET, SIDE, SIDE, gutter_vertex, NULL}, 0);
    fixture_set(&gutter, BW_CLOTH_GRAVITY, 0);
    fixture_set(&gutter, BW_CLOTH_BEND_STIFFNESS, 0.01f);
    wearer hero = wearer_alone(&gutter);
    run_for(hero.world, 2);
    assert_below(furthest_apart(wearer_read(&hero), hero.info->rest_positions, SIDE * SIDE), 1e-4);
    wearer_destroy(&hero);
}

TEST(max_distance_is_a_hard_limit_that_a_map_varies) {
    fixture cape = fixture_cape();
    fixture_set(&cape, BW_CLOTH_MAX_DISTANCE, 0.2f);
    fixture_map_ramp(&cape, BW_CLOTH_MAX_DISTANCE, 0, 1);
    wearer hero = wearer_alone(&cape);
    assert_ok(bw_world_set_wind(hero.world, vec3(0, 0, 15)));
    run_for(hero.world, 2);
    wearer_read(&hero);
    for (uint32_t i = 0; i < hero.info->particle_count; i++) {
        bw_vec3 rest = hero.info->rest_positions[i];
        float allowed = 0.2f * (SHEET_TOP - rest.y) / 1.2f;
        assert_between(vec3_distance(hero.particles[i], rest), 0.7 * allowed, allowed + 1e-5);
    }
    wearer_destroy(&hero);
}

// A spring of angular frequency w sags by g / w^2.
TEST(the_pull_to_the_shape_is_a_spring_and_hold_shape_cancels_its_sag) {
    for (int held = 0; held < 2; held++) {
        fixture sheet = loose_sheet();
        fixture_set(&sheet, BW_CLOTH_SHAPE_FREQUENCY, 2);
        fixture_set(&sheet, BW_CLOTH_DAMPING, 10);
        fixture_set(&sheet, BW_CLOTH_HOLD_SHAPE, (float)held);
        wearer hero = wearer_alone(&sheet);
        run_for(hero.world, 3);
        assert_near(1 - wearer_read(&hero)[LAST].y, held ? 0 : G / pow(4 * BWI_PI, 2), 1e-3);
        wearer_destroy(&hero);
    }
}

TEST(a_map_gives_each_vertex_its_own_value) {
    float factors[SIDE * SIDE];
    for (uint32_t i = 0; i <= LAST; i++) {
        factors[i] = (float)(i % SIDE) / (SIDE - 1);
    }
    const bw_cloth_parameter mapped[] = {BW_CLOTH_GRAVITY, BW_CLOTH_WEIGHT};
    for (int i = 0; i < 2; i++) {
        fixture sheet = loose_sheet();
        fixture_set(&sheet, BW_CLOTH_BEND_STIFFNESS, 0);
        fixture_map_values(&sheet, mapped[i], factors);
        wearer hero = wearer_alone(&sheet);
        run_for(hero.world, 4 * FRAME);
        const bw_vec3 *particles = wearer_read(&hero);
        for (uint32_t k = 0; k <= LAST; k++) {
            assert_near(1 - particles[k].y, factors[k] * (1 - particles[LAST].y), 2e-4);
        }
        assert_above(1 - particles[LAST].y, 0.02);
        wearer_destroy(&hero);
    }
}

// A loose sheet that starts at rest stays where it is in the world, however its character moves.
TEST(a_characters_own_motion_is_no_force_in_the_world) {
    fixture sheet = loose_sheet();
    fixture_set(&sheet, BW_CLOTH_GRAVITY, 0);
    wearer hero = wearer_alone(&sheet);
    bw_placement root = bw_placement_identity();
    for (int frame = -10; frame <= 60; frame++) {
        float eased = smooth_step(0, 50, (float)frame);
        root.position = (bw_position){eased, 0.5 * eased, 0};
        root.rotation = bwi_quat_from_rotation_vector(vec3(0.5f * eased, 1.5f * eased, 0));
        assert_ok(bw_character_set_pose(hero.world, hero.character, &root, NULL, 0));
        run_for(hero.world, FRAME);
    }
    bw_vec3 in_world =
        vec3_add(quat_rotate(root.rotation, wearer_read(&hero)[LAST]), vec3(1, 0.5f, 0));
    assert_vec3_near(in_world, hero.info->rest_positions[LAST], 0.03);
    wearer_destroy(&hero);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(loose_cloth_falls_freely_whatever_its_substeps_do),
        cmocka_unit_test(damping_and_wind_drag_give_a_terminal_speed_of_gravity_over_their_rate),
        cmocka_unit_test(a_level_sheet_sinks_at_the_speed_where_drag_carries_its_weight),
        cmocka_unit_test(lift_acts_across_the_wind),
        cmocka_unit_test(compliance_gives_the_same_stretch_on_any_mesh),
        cmocka_unit_test(shear_compliance_lets_a_sheet_lean_and_tethers_keep_it_from_lengthening),
        cmocka_unit_test(bend_stiffness_gives_a_cantilever_its_textbook_droop),
        cmocka_unit_test(bending_holds_a_curve_that_was_modelled),
        cmocka_unit_test(max_distance_is_a_hard_limit_that_a_map_varies),
        cmocka_unit_test(the_pull_to_the_shape_is_a_spring_and_hold_shape_cancels_its_sag),
        cmocka_unit_test(a_map_gives_each_vertex_its_own_value),
        cmocka_unit_test(a_characters_own_motion_is_no_force_in_the_world),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

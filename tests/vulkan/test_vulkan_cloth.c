// Each pass of the cloth on a device against the CPU. Before every frame that is compared, the
// device's world is restored from a snapshot of the CPU's, so rounding never adds up.
#include "scenes/scene.h"
#include "support/devices.h"
#include "support/kinds.h"

#include <stdlib.h>

// In metres. Each of a dozen substeps rounds to a tenth of a micron, and velocities carry that on.
#define ROUNDING 1e-5

typedef struct course {
    bw_schedule schedule;
    bool minimum_limits;
} course;

static const course whole = {BW_SCHEDULE_WHOLE, true};
static const course colours = {BW_SCHEDULE_COLORS, true};
static const course patches = {BW_SCHEDULE_PATCHES, true};
static const course automatic = {BW_SCHEDULE_AUTOMATIC, false};

enum { CPU, DEVICE };

typedef struct twins {
    wearer sides[2];
    uint32_t frame;
} twins;

// NOLINTNEXTLINE(bugprone-macro-parentheses): it declares the name.
#define FOR_SIDES(hero, pair) for (wearer *hero = (pair).sides; hero < (pair).sides + 2; hero++)

static twins twins_of(fixture *cloth, const course *how) {
    bw_outfit *outfit = fixture_cook(cloth);
    bw_world_def def = bw_world_def_default();
    def.kernels = BW_KERNELS_PLAIN;
    twins pair = {0};
    FOR_SIDES(hero, pair) {
        *hero = wearer_create(world_create(&def), outfit);
        hero->owns_world = true;
    }
    const wearer *hero = &pair.sides[DEVICE];
    assert_ok(bw_world_use_vulkan(hero->world, test_device(how->minimum_limits)));
    for (uint32_t i = 0; i < bw_character_cloth_count(hero->world, hero->character); i++) {
        bw_cloth each = bw_character_cloth(hero->world, hero->character, i);
        assert_ok(bw_cloth_set_backend(hero->world, each, BW_BACKEND_VULKAN));
        assert_ok(bw_cloth_set_schedule(hero->world, each, how->schedule));
    }
    bw_outfit_release(outfit);
    return pair;
}

static void twins_destroy(twins *pair) {
    assert_int_equal(bw_cloth_backend(pair->sides[DEVICE].world, pair->sides[DEVICE].cloth),
                     BW_BACKEND_VULKAN);
    FOR_SIDES(hero, *pair) {
        assert_world_has_no_error(hero->world);
        wearer_destroy(hero);
    }
}

static void twins_set(twins *pair, bw_cloth_parameter parameter, float value) {
    FOR_SIDES(hero, *pair) {
        assert_ok(bw_cloth_set(hero->world, hero->cloth, parameter, value));
    }
}

// The root sways and turns, its joint leans, and the legs swing.
static void dance(const wearer *hero, uint32_t frame) {
    float time = (float)frame * FRAME;
    bw_placement root = swaying_root(time);
    root.rotation = bwi_quat_from_rotation_vector(vec3(0, bwi_sin(4 * time), 0));
    bw_transform pose[FIXTURE_JOINTS];
    for (uint32_t joint = 0; joint < FIXTURE_JOINTS; joint++) {
        static const float swings[FIXTURE_JOINTS] = {0.1f, 0.9f, -0.9f};
        pose[joint] = hero->skeleton->rest[joint];
        pose[joint].rotation =
            bwi_quat_from_rotation_vector(vec3(swings[joint] * bwi_sin(7 * time), 0, 0));
    }
    assert_ok(bw_character_set_pose(hero->world, hero->character, &root, pose, FIXTURE_JOINTS));
}

static void copy_to_device(twins *pair) {
    size_t size = bw_world_snapshot_size(pair->sides[CPU].world);
    void *bytes = malloc(size);
    assert_ok(bw_world_snapshot(pair->sides[CPU].world, bytes, size));
    assert_ok(bw_world_restore(pair->sides[DEVICE].world, bytes, size));
    free(bytes);
}

// The CPU dances on alone, and the device takes up from there.
static void skip_ahead(twins *pair, uint32_t frames) {
    while (frames-- > 0) {
        dance(&pair->sides[CPU], ++pair->frame);
        assert_ok(bw_world_step(pair->sides[CPU].world, FRAME));
    }
    copy_to_device(pair);
}

static float gap_between(twins *pair) {
    const bw_vec3 *a = wearer_read(&pair->sides[CPU]);
    const bw_vec3 *b = wearer_read(&pair->sides[DEVICE]);
    float gap = 0;
    for (uint32_t i = 0; i < pair->sides[CPU].info->particle_count; i++) {
        gap = max_float(gap, vec3_distance(a[i], b[i]));
    }
    return gap;
}

static float gap_after_frame(twins *pair, float seconds) {
    pair->frame++;
    FOR_SIDES(hero, *pair) {
        dance(hero, pair->frame);
        assert_ok(bw_world_step(hero->world, seconds));
    }
    return gap_between(pair);
}

// From rest, and then at two moments of the dance.
static float gap_in_dance(twins *pair) {
    float gap = 0;
    for (int moment = 0; moment < 3; moment++) {
        skip_ahead(pair, moment == 0 ? 1 : 11);
        gap = max_float(gap, gap_after_frame(pair, FRAME));
    }
    return gap;
}

static void assert_agrees(fixture *cloth, const course *how, double limit) {
    twins pair = twins_of(cloth, how);
    assert_below(gap_in_dance(&pair), limit);
    twins_destroy(&pair);
}

static fixture small_cape(void) {
    return fixture_sheet(0.5f, 0.7f, 7, 10);
}

#define COURSE_TEST(name)                                                                          \
    static void name##_by(const course *how);                                                      \
    static void name(void **state) {                                                               \
        name##_by(*state);                                                                         \
    }                                                                                              \
    static void name##_by(const course *how)
#define BY(test, how)                                                                              \
    { #test ": " #how, test, NULL, NULL, (void *)&(how) }
#define BY_EACH(test) BY(test, whole), BY(test, colours), BY(test, patches)

COURSE_TEST(gravity_inertia_air_tethers_edges_and_hinges_agree) {
    fixture cloth = fixture_cape();
    twins pair = twins_of(&cloth, how);
    assert_ok(bw_world_set_wind(pair.sides[CPU].world, vec3(2, 0, 6)));
    assert_below(gap_in_dance(&pair), ROUNDING);
    twins_set(&pair, BW_CLOTH_STRETCH_COMPLIANCE, 0.01f);
    twins_set(&pair, BW_CLOTH_SHEAR_COMPLIANCE, 0.1f);
    twins_set(&pair, BW_CLOTH_BEND_STIFFNESS, 1e-3f);
    twins_set(&pair, BW_CLOTH_TETHER_SLACK, 0.02f);
    twins_set(&pair, BW_CLOTH_WIND_DRAG, 3);
    assert_below(gap_after_frame(&pair, FRAME), ROUNDING);
    twins_destroy(&pair);
}

COURSE_TEST(cloth_too_large_for_a_workgroup_agrees_across_its_seams) {
    fixture cloth = fixture_square(48);
    fixture_set(&cloth, BW_CLOTH_SUBSTEPS, 4);
    twins pair = twins_of(&cloth, how);
    skip_ahead(&pair, 10);
    assert_below(gap_after_frame(&pair, FRAME), ROUNDING);
    const wearer *hero = &pair.sides[DEVICE];
    if (how->minimum_limits) {
        assert_status(bw_cloth_set_schedule(hero->world, hero->cloth, BW_SCHEDULE_WHOLE),
                      BW_ERROR_LIMIT);
        bw_world_take_error(hero->world, NULL);
        assert_ok(bw_cloth_set_schedule(hero->world, hero->cloth, BW_SCHEDULE_AUTOMATIC));
        assert_int_equal(bw_cloth_schedule(hero->world, hero->cloth), BW_SCHEDULE_PATCHES);
    }
    twins_destroy(&pair);
}

COURSE_TEST(limits_springs_and_every_map_agree) {
    fixture cloth = small_cape();
    fixture_set(&cloth, BW_CLOTH_MAX_DISTANCE, 0.05f);
    fixture_set(&cloth, BW_CLOTH_SHAPE_FREQUENCY, 1);
    fixture_set(&cloth, BW_CLOTH_HOLD_SHAPE, 0.5f);
    fixture_set(&cloth, BW_CLOTH_POSE_INERTIA, 0.6f);
    fixture_set(&cloth, BW_CLOTH_WIND_DRAG, 2);
    fixture_set(&cloth, BW_CLOTH_TETHER_SLACK, 0.01f);
    fixture_set(&cloth, BW_CLOTH_BACKSTOP, 0.01f);
    fixture_set(&cloth, BW_CLOTH_SKIN_STRETCH, 1);
    for (uint32_t i = 0; i < bw_parameter_count(BW_PARAMETERS_CLOTH); i++) {
        if (bw_parameter_at(BW_PARAMETERS_CLOTH, i)->per_vertex) {
            fixture_map_ramp(&cloth, (bw_cloth_parameter)i, 0.9f - 0.02f * (float)i, 1);
        }
    }
    assert_agrees(&cloth, how, ROUNDING);
}

COURSE_TEST(edges_and_tethers_stretch_as_far_as_the_skin) {
    fixture cloth = small_cape();
    fixture_set(&cloth, BW_CLOTH_SKIN_STRETCH, 1);
    twins pair = twins_of(&cloth, how);
    FOR_SIDES(hero, pair) {
        bw_transform grown = hero->skeleton->rest[FIXTURE_ROOT];
        grown.scale = vec3(1.3f, 1.3f, 1.3f);
        assert_ok(wearer_pose_joint(hero, FIXTURE_ROOT, grown));
        assert_ok(bw_character_reset(hero->world, hero->character));
        run_for(hero->world, 3 * FRAME);
    }
    assert_below(gap_between(&pair), ROUNDING);
    const bw_vec3 *points = pair.sides[DEVICE].particles;
    assert_near(vec3_distance(points[3], points[66]), 1.3 * 0.7, 0.005);
    twins_destroy(&pair);
}

COURSE_TEST(a_mesh_spring_agrees) {
    fixture cloth = fixture_of_kind(&kind_mesh_spring);
    assert_agrees(&cloth, how, ROUNDING);
}

static bw_volume *wedge(bw_shape shape) {
    static const float corners[] = {-0.2f, -0.1f, -0.1f, 0.2f, -0.1f, -0.1f,
                                    0,     0.15f, -0.1f, 0,    0,     0.1f};
    static const uint32_t faces[] = {0, 2, 1, 0, 1, 3, 1, 2, 3, 2, 0, 3};
    bw_volume_def def = bw_volume_def_default();
    def.shape = shape;
    def.vertex_count = def.triangle_count = 4;
    def.positions.data = corners;
    def.triangles = faces;
    def.cell_size = 0.03f;
    return bw_volume_create(&def, NULL, NULL);
}

static void add_obstacle(const wearer *hero, bw_shape shape, bool inside) {
    bw_collider_def def = bw_collider_def_default();
    def.shape = shape;
    def.character = hero->character;
    def.inside = inside;
    def.center = vec3(0.02f, 1.05f, shape == BW_SHAPE_PLANE ? -0.02f : -0.07f);
    def.radius = inside ? 0.3f : 0.1f;
    def.end = vec3(0.3f, 0.9f, -0.05f);
    def.end_radius = 0.04f;
    def.half_size = vec3(0.13f, 0.07f, 0.09f);
    def.rotation = bwi_quat_from_rotation_vector(vec3(0.1f, 0.2f, 0.3f));
    def.normal = vec3(0, 0.3f, 1);
    def.volume = shape >= BW_SHAPE_HULL ? wedge(shape) : NULL;
    assert_int_not_equal(bw_collider_create(hero->world, &def, NULL).id, 0);
    bw_volume_release(def.volume);
}

// It also checks that the obstacle matters, by taking it from the device's side.
static void assert_obstacle_agrees(const course *how, bw_shape shape, bool inside, bool surface) {
    fixture cloth = small_cape();
    fixture_set(&cloth, BW_CLOTH_SURFACE_COLLISION, surface);
    twins pair = twins_of(&cloth, how);
    FOR_SIDES(hero, pair) {
        add_obstacle(hero, shape, inside);
        assert_ok(bw_world_set_wind(hero->world, vec3(0, 0, -8)));
    }
    skip_ahead(&pair, 1);
    assert_ok(bw_cloth_set(pair.sides[DEVICE].world, pair.sides[DEVICE].cloth,
                           BW_CLOTH_COLLIDER_MASK, 0));
    assert_above(gap_after_frame(&pair, 4 * FRAME), 0.02);
    // Edges are searched against all but round shapes, and eight lanes of the CPU stop together.
    bool searched = surface && shape >= BW_SHAPE_BOX;
    assert_below(gap_in_dance(&pair), !searched ? ROUNDING : shape == BW_SHAPE_FIELD ? 1e-3 : 1e-4);
    twins_destroy(&pair);
}

COURSE_TEST(vertices_meet_every_shape_alike) {
    for (int shape = BW_SHAPE_SPHERE; shape <= BW_SHAPE_FIELD; shape++) {
        assert_obstacle_agrees(how, (bw_shape)shape, false, false);
    }
    assert_obstacle_agrees(how, BW_SHAPE_SPHERE, true, false);
}

COURSE_TEST(edges_and_faces_meet_every_shape_alike) {
    for (int shape = BW_SHAPE_SPHERE; shape <= BW_SHAPE_FIELD; shape++) {
        assert_obstacle_agrees(how, (bw_shape)shape, false, true);
    }
}

COURSE_TEST(legs_sweep_a_skirt_alike) {
    fixture cloth = fixture_skirt();
    fixture_set(&cloth, BW_CLOTH_MAX_DISTANCE, 0.1f);
    assert_agrees(&cloth, how, ROUNDING);
}

// Two layers over 17 colliders, for six frames. Rounding adds up here.
COURSE_TEST(the_runners_skirt_and_cape_take_every_substep) {
    scene runner;
    assert_ok(scene_create(&runner, "runner", NULL));
    bw_outfit *outfit = bw_outfit_cook(runner.model, runner.setup, NULL, NULL);
    enum { MOST = 512 };
    bw_vec3 points[2][2][MOST] = {0};
    for (int side = CPU; side <= DEVICE; side++) {
        bw_trial *trial = bw_trial_create(runner.model, outfit, NULL, NULL);
        bw_world *world = bw_trial_world(trial);
        if (side == DEVICE) {
            assert_ok(bw_world_use_vulkan(world, test_device(how->minimum_limits)));
            move_to_device(world, bw_trial_character(trial));
        }
        assert_ok(bw_trial_set(trial, BW_TRIAL_SETTLE_TIME, 0, NULL));
        assert_ok(bw_trial_start(trial, 0, NULL));
        assert_ok(bw_trial_step(trial, 6 * FRAME, NULL));
        for (uint32_t i = 0; i < 2; i++) {
            bw_cloth cloth = bw_character_cloth(world, bw_trial_character(trial), i);
            assert_int_equal(bw_cloth_backend(world, cloth) == BW_BACKEND_VULKAN, side == DEVICE);
            assert_ok(
                bw_cloth_read_particles(world, cloth, (bw_output){&points[side][i]->x, 0}, MOST));
        }
        bw_trial_destroy(trial);
    }
    float gap = 0;
    for (int i = 0; i < 2 * MOST; i++) {
        gap = max_float(gap, vec3_distance(points[CPU][i / MOST][i % MOST],
                                           points[DEVICE][i / MOST][i % MOST]));
    }
    assert_below(gap, 2e-3);
    bw_outfit_release(outfit);
    scene_destroy(&runner);
}

COURSE_TEST(a_pierced_skirt_is_drawn_off_a_leg_alike) {
    fixture cloth = fixture_skirt();
    twins pair = twins_of(&cloth, how);
    const wearer *hero = &pair.sides[CPU];
    bw_transform leg = hero->skeleton->rest[FIXTURE_LEFT_LEG];
    leg.rotation = bwi_quat_from_rotation_vector(vec3(1.3f, 0, 0.05f));
    assert_ok(wearer_pose_joint(hero, FIXTURE_LEFT_LEG, leg));
    assert_ok(bw_world_step(hero->world, FRAME));
    copy_to_device(&pair);
    wearer_read(&pair.sides[CPU]);
    FOR_SIDES(side, pair) {
        assert_ok(bw_world_step(side->world, FRAME));
    }
    assert_above(wearer_movement(&pair.sides[CPU]), 0.02);
    assert_below(gap_between(&pair), ROUNDING);
    twins_destroy(&pair);
}

// It is calm at first, and then has a speed at which the economies are half faded in.
COURSE_TEST(slow_cloth_between_two_bars_agrees) {
    fixture cloth = fixture_cape();
    fixture_set(&cloth, BW_CLOTH_SLEEP_SPEED, 0);
    fixture_add_bar(&cloth, vec3(0, 1.1f, -0.085f));
    fixture_add_bar(&cloth, vec3(0, 1.09f, 0.105f));
    twins pair = twins_of(&cloth, how);
    for (int moment = 0; moment < 2; moment++) {
        const wearer *leader = &pair.sides[CPU];
        run_for(leader->world, 2);
        assert_ok(bw_cloth_push(leader->world, leader->cloth, (bw_position){0}, INFINITY,
                                vec3(0.2f * (float)moment, 0, 0)));
        copy_to_device(&pair);
        FOR_SIDES(hero, pair) {
            run_for(hero->world, FRAME);
        }
        assert_below(gap_between(&pair), ROUNDING);
    }
    twins_destroy(&pair);
}

COURSE_TEST(collider_planes_agree) {
    fixture cloth = small_cape();
    bw_value arm = setup_add_capsule(cloth.setup, "Leg.L", vec3(0, 0.3f, 0.03f), 0.01f,
                                     vec3(0, -0.1f, 0.03f), 0.01f);
    bw_setup_set_text(cloth.setup, arm, "name", "arm");
    bw_value mask = bw_setup_set_object(cloth.setup, cloth.garment, "planes");
    bw_setup_set_text(cloth.setup, mask, "colliders", "arm");
    bw_setup_set_number(cloth.setup, mask, "within", 0.15);
    assert_agrees(&cloth, how, ROUNDING);
}

COURSE_TEST(layers_agree_over_several_steps_in_a_frame) {
    fixture clothes = fixture_coat_and_skirt();
    fixture_set(&clothes, BW_CLOTH_LAYER_RADIUS, 0.08f);
    twins pair = twins_of(&clothes, how);
    FOR_SIDES(hero, pair) {
        for (uint32_t i = 0; i < 2; i++) {
            bw_cloth each = bw_character_cloth(hero->world, hero->character, i);
            assert_ok(bw_cloth_set(hero->world, each, BW_CLOTH_SURFACE_COLLISION, 0));
        }
    }
    skip_ahead(&pair, 8);
    assert_below(gap_after_frame(&pair, 2 * FRAME), ROUNDING);
    twins_destroy(&pair);
}

COURSE_TEST(frames_between_steps_and_fading_show_the_same) {
    fixture cloth = fixture_skirt();
    twins pair = twins_of(&cloth, how);
    skip_ahead(&pair, 8);
    assert_below(gap_after_frame(&pair, 1.4f * FRAME), ROUNDING);
    assert_ok(bw_character_set(pair.sides[CPU].world, pair.sides[CPU].character,
                               BW_CHARACTER_WEIGHT, 0.3f));
    skip_ahead(&pair, 6);
    assert_below(gap_after_frame(&pair, 0.3f * FRAME), ROUNDING);
    twins_destroy(&pair);
}

COURSE_TEST(pushing_grabbing_carrying_and_restarting_agree) {
    fixture cloth = small_cape();
    twins pair = twins_of(&cloth, how);
    skip_ahead(&pair, 10);
    FOR_SIDES(hero, pair) {
        assert_ok(
            bw_cloth_push(hero->world, hero->cloth, (bw_position){0, 1, 0}, 0.4f, vec3(1, 0, 2)));
        assert_ok(bw_cloth_grab(hero->world, hero->cloth, 66, (bw_position){0.2, 1, 0.3}));
    }
    assert_below(gap_after_frame(&pair, FRAME), ROUNDING);
    for (int paused = 1; paused >= 0; paused--) {
        FOR_SIDES(hero, pair) {
            assert_ok(
                bw_character_set(hero->world, hero->character, BW_CHARACTER_TIME_SCALE, !paused));
        }
        assert_below(gap_after_frame(&pair, FRAME), ROUNDING);
    }
    FOR_SIDES(hero, pair) {
        assert_ok(bw_character_reset(hero->world, hero->character));
    }
    assert_below(gap_between(&pair), ROUNDING);
    twins_destroy(&pair);
}

COURSE_TEST(settling_ends_in_the_same_place) {
    fixture cloth = small_cape();
    fixture_set(&cloth, BW_CLOTH_SUBSTEPS, 2);
    twins pair = twins_of(&cloth, how);
    FOR_SIDES(hero, pair) {
        assert_ok(bw_world_set_gravity(hero->world, vec3(1, -9, 3)));
        assert_ok(bw_character_set(hero->world, hero->character, BW_CHARACTER_SETTLE_TIME, 0.4f));
    }
    assert_below(gap_after_frame(&pair, FRAME), ROUNDING);
    assert_above(pair.sides[DEVICE].particles[66].z, 0.05);
    twins_destroy(&pair);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        BY_EACH(gravity_inertia_air_tethers_edges_and_hinges_agree),
        BY(gravity_inertia_air_tethers_edges_and_hinges_agree, automatic),
        BY(cloth_too_large_for_a_workgroup_agrees_across_its_seams, patches),
        BY(cloth_too_large_for_a_workgroup_agrees_across_its_seams, colours),
        BY(cloth_too_large_for_a_workgroup_agrees_across_its_seams, automatic),
        BY_EACH(limits_springs_and_every_map_agree),
        BY_EACH(edges_and_tethers_stretch_as_far_as_the_skin),
        BY_EACH(a_mesh_spring_agrees),
        BY(vertices_meet_every_shape_alike, whole),
        BY(edges_and_faces_meet_every_shape_alike, whole),
        BY_EACH(legs_sweep_a_skirt_alike),
        BY(the_runners_skirt_and_cape_take_every_substep, automatic),
        BY_EACH(a_pierced_skirt_is_drawn_off_a_leg_alike),
        BY(slow_cloth_between_two_bars_agrees, whole),
        BY_EACH(collider_planes_agree),
        BY_EACH(layers_agree_over_several_steps_in_a_frame),
        BY(frames_between_steps_and_fading_show_the_same, whole),
        BY_EACH(pushing_grabbing_carrying_and_restarting_agree),
        BY(settling_ends_in_the_same_place, whole),
        BY(settling_ends_in_the_same_place, patches),
    };
    return cmocka_run_group_tests(tests, NULL, release_test_devices);
}

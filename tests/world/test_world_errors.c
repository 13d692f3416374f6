// Bad calls: each gets a named error that says where and why, and changes nothing.
#include "support/worlds.h"

#include <string.h>

static const bw_position origin = {0};
static const bw_vec3 nudge = {0, 0, 1};

static void assert_changes_to_a_character_fail(bw_world *world, bw_character it, bw_status status) {
    bw_placement root = bw_placement_identity();
    bw_outfit *outfit = pennant_outfit();
    assert_status(bw_character_set_pose(world, it, &root, NULL, 0), status);
    assert_status(bw_character_set_reference(world, it, &root), status);
    assert_status(bw_character_set(world, it, BW_CHARACTER_CULLED, 1), status);
    assert_status(bw_character_teleport(world, it, BW_TELEPORT_KEEP), status);
    assert_status(bw_character_reset(world, it), status);
    assert_status(bw_character_wear(world, it, outfit, NULL), status);
    assert_status(bw_character_take_off(world, it, outfit), status);
    assert_status(bw_character_destroy(world, it), status);
    bw_outfit_release(outfit);
}

static void assert_changes_to_a_cloth_fail(bw_world *world, bw_cloth it, bw_status status) {
    assert_status(bw_cloth_set(world, it, BW_CLOTH_DAMPING, 1), status);
    assert_status(bw_cloth_push(world, it, origin, 1, nudge), status);
    assert_status(bw_cloth_grab(world, it, PENNANT_HEM, origin), status);
    assert_status(bw_cloth_let_go(world, it), status);
    assert_int_equal(bw_cloth_substeps(world, it), 0);
}

static void assert_changes_to_props_fail(bw_world *world, bw_collider collider, bw_wind wind,
                                         bw_status status) {
    bw_placement place = bw_placement_identity();
    assert_status(bw_collider_place(world, collider, &place), status);
    assert_status(bw_collider_destroy(world, collider), status);
    assert_status(bw_wind_place(world, wind, &place), status);
    assert_status(bw_wind_set(world, wind, BW_WIND_SPEED, 1), status);
    assert_status(bw_wind_destroy(world, wind), status);
}

static void assert_changes_to_the_world_fail(bw_world *world, bw_status status) {
    uint64_t words[1];
    bw_world_stats stats = bw_world_stats_default();
    bw_debug_draw draw = bw_debug_draw_default();
    assert_status(bw_world_set(world, BW_WORLD_STEP_RATE, 30), status);
    assert_status(bw_world_set_gravity(world, nudge), status);
    assert_status(bw_world_set_wind(world, nudge), status);
    assert_status(bw_world_set_viewpoints(world, &origin, 1), status);
    assert_status(bw_world_reset_clock(world), status);
    assert_status(bw_world_step(world, FRAME), status);
    assert_status(bw_world_step_begin(world, FRAME), status);
    assert_status(bw_world_hash(world, words), status);
    assert_status(bw_world_snapshot(world, words, sizeof words), status);
    assert_status(bw_world_restore(world, words, sizeof words), status);
    assert_status(bw_world_read_stats(world, &stats), status);
    assert_status(bw_world_debug_draw(world, &draw), status);
    assert_int_equal(bw_world_snapshot_size(world), 0);
    bw_error errors[3];
    bw_skeleton skeleton = bw_skeleton_default();
    bw_collider_def collider = bw_collider_def_default();
    bw_wind_def wind = bw_wind_def_default();
    assert_false(bw_character_create(world, &skeleton, &errors[0]).id);
    assert_false(bw_collider_create(world, &collider, &errors[1]).id);
    assert_false(bw_wind_create(world, &wind, &errors[2]).id);
    for (int i = 0; i < 3; i++) {
        assert_status(errors[i].status, status);
    }
}

static void assert_reads_fail(bw_world *world, bw_character character, bw_cloth cloth,
                              bw_status status) {
    bw_transform frames[PENNANT_PARTICLES];
    bw_vec3 points[PENNANT_PARTICLES];
    bw_vertex_layout layout = bw_vertex_layout_default();
    assert_status(bw_character_read_pose(world, character, frames, FIXTURE_JOINTS), status);
    assert_status(bw_cloth_status(world, cloth), status);
    assert_status(bw_cloth_read_vertices(world, cloth, 0, &layout), status);
    assert_status(bw_cloth_read_bounds(world, cloth, &points[0], &points[1]), status);
    assert_status(bw_cloth_read_frames(world, cloth, frames, PENNANT_PARTICLES), status);
    assert_status(
        bw_cloth_read_particles(world, cloth, (bw_output){&points->x, 0}, PENNANT_PARTICLES),
        status);
    assert_int_equal(bw_character_cloth_count(world, character), 0);
    assert_false(bw_character_cloth(world, character, 0).id);
    assert_false(bw_character_find_cloth(world, character, "Cloth").id);
    assert_null(bw_cloth_describe(world, cloth));
    assert_null(bw_cloth_describe_mesh(world, cloth, 0));
    assert_near(bw_cloth_get(world, cloth, BW_CLOTH_DENSITY), 0, 0);
    assert_near(bw_character_get(world, character, BW_CHARACTER_WEIGHT), 0, 0);
}

static void assert_handles_fail(bw_world *world, const wearer *hero, bw_collider collider,
                                bw_wind wind, bw_status status) {
    assert_changes_to_a_character_fail(world, hero->character, status);
    assert_changes_to_a_cloth_fail(world, hero->cloth, status);
    assert_changes_to_props_fail(world, collider, wind, status);
    assert_reads_fail(world, hero->character, hero->cloth, status);
}

TEST(null_and_stale_handles_are_errors_even_once_their_slots_are_used_again) {
    bustle scene = bustle_create(NULL);
    bw_world *world = scene.world;
    assert_ok(bw_character_destroy(world, scene.people[0].character));
    assert_ok(bw_collider_destroy(world, scene.ball));
    assert_ok(bw_wind_destroy(world, scene.gusts));
    bw_outfit *outfit = pennant_outfit();
    wearer heir = wearer_create(world, outfit);
    bw_collider_def collider = bw_collider_def_default();
    bw_wind_def wind = bw_wind_def_default();
    assert_true(bw_collider_create(world, &collider, NULL).id);
    assert_true(bw_wind_create(world, &wind, NULL).id);

    uint64_t before = hash_of(world);
    assert_handles_fail(world, &scene.people[0], scene.ball, scene.gusts, BW_ERROR_STALE_HANDLE);
    assert_handles_fail(world, &(wearer){0}, (bw_collider){0}, (bw_wind){0}, BW_ERROR_STALE_HANDLE);
    assert_refused(world, bw_cloth_let_go(world, (bw_cloth){UINT64_MAX}), BW_ERROR_STALE_HANDLE,
                   "the cloth was destroyed");
    assert_int_equal(hash_of(world), before);

    assert_ok(bw_character_take_off(world, heir.character, outfit));
    assert_changes_to_a_cloth_fail(world, heir.cloth, BW_ERROR_STALE_HANDLE);
    bw_outfit_release(outfit);
    wearer_destroy(&heir);
    bustle_destroy(&scene);
}

TEST(a_null_world_is_an_error) {
    wearer nobody = {.character = {1}, .cloth = {1}};
    assert_handles_fail(NULL, &nobody, (bw_collider){1}, (bw_wind){1}, BW_ERROR_NULL_ARGUMENT);
    assert_changes_to_the_world_fail(NULL, BW_ERROR_NULL_ARGUMENT);
    assert_status(bw_world_step_end(NULL), BW_ERROR_NULL_ARGUMENT);
    assert_status(bw_world_take_error(NULL, NULL), BW_ERROR_NULL_ARGUMENT);
    assert_status(bw_world_read_wind(NULL, origin, &(bw_vec3){0}), BW_ERROR_NULL_ARGUMENT);
    bw_world_destroy(NULL);
}

TEST(changes_during_a_step_are_refused_and_have_no_effect) {
    bustle scene = bustle_create(NULL);
    bustle twin = bustle_create(NULL);
    assert_refused(scene.world, bw_world_step_end(scene.world), BW_ERROR_NOT_STEPPING, "begin");
    assert_ok(bw_world_step_begin(scene.world, bustle_direct(&scene, 0)));
    assert_changes_to_the_world_fail(scene.world, BW_ERROR_BUSY);
    assert_changes_to_a_character_fail(scene.world, scene.people[0].character, BW_ERROR_BUSY);
    assert_changes_to_a_cloth_fail(scene.world, scene.people[0].cloth, BW_ERROR_BUSY);
    assert_changes_to_props_fail(scene.world, scene.ball, scene.gusts, BW_ERROR_BUSY);
    assert_ok(bw_world_step_end(scene.world));
    bustle_run(&twin, 0, 1);
    assert_int_equal(hash_of(scene.world), hash_of(twin.world));
    bustle_destroy(&scene);
    bustle_destroy(&twin);
}

TEST(a_bad_pose_or_root_is_named_and_neither_half_of_the_call_takes_effect) {
    wearer hero = pennant_alone();
    bw_world *world = hero.world;
    uint64_t before = hash_of(world);
    bw_transform pose[] = {bw_transform_identity(), bw_transform_identity(),
                           bw_transform_identity()};
    const struct {
        bw_placement root;
        bw_status status;
    } roots[] = {{{{NAN, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}}, BW_ERROR_NOT_FINITE},
                 {{{1e30, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}}, BW_ERROR_OUT_OF_RANGE},
                 {{{0, 0, 0}, {0, 0, 0, 0}, {1, 1, 1}}, BW_ERROR_DEGENERATE},
                 {{{0, 0, 0}, {0, 0, 0, 1}, {0, 0, 0}}, BW_ERROR_OUT_OF_RANGE},
                 {{{0, 0, 0}, {0, 0, 0, 1}, {1, 2, 1}}, BW_ERROR_UNEVEN_SCALE}};
    for (size_t i = 0; i < sizeof roots / sizeof *roots; i++) {
        assert_refused(world, bw_character_set_pose(world, hero.character, &roots[i].root, pose, 3),
                       roots[i].status, "root");
        assert_refused(world, bw_character_set_reference(world, hero.character, &roots[i].root),
                       roots[i].status, "reference");
    }
    bw_placement away = placement_at(5, 0, 0, 1);
    assert_refused(world, bw_character_set_pose(world, hero.character, &away, pose, 2),
                   BW_ERROR_COUNT_MISMATCH, "has 2 joints");
    for (size_t i = 0; i < 2 * sizeof *pose; i += sizeof(float)) {
        pose[2] = bw_transform_identity();
        memcpy((char *)&pose[2] + i % sizeof *pose, &(float){i < sizeof *pose ? NAN : -INFINITY},
               sizeof(float));
        assert_refused(world, bw_character_set_pose(world, hero.character, &away, pose, 3),
                       BW_ERROR_NOT_FINITE, "Leg.R");
    }
    assert_int_equal(hash_of(world), before);
    wearer_destroy(&hero);
}

TEST(bad_numbers_are_named_and_change_nothing) {
    bustle scene = bustle_create(NULL);
    bw_world *w = scene.world;
    bw_character hero = scene.people[0].character;
    bw_cloth cloth = scene.people[0].cloth;
    bw_position nowhere[BW_MAX_VIEWPOINTS + 1] = {{0, 0, 0}, {0, NAN, 0}};
    bustle_run(&scene, 0, 5);
    uint64_t before = hash_of(w);
    assert_refused(w, bw_world_step(w, -1), BW_ERROR_OUT_OF_RANGE, "-1 s");
    assert_refused(w, bw_world_step(w, NAN), BW_ERROR_NOT_FINITE, "length");
    assert_refused(w, bw_world_set(w, BW_WORLD_STEP_RATE, 0), BW_ERROR_OUT_OF_RANGE, "step_rate");
    assert_refused(w, bw_world_set(w, BW_WORLD_MAX_STEPS, 1.5f), BW_ERROR_WRONG_TYPE, "whole");
    assert_refused(w, bw_world_set(w, 99, 0), BW_ERROR_BAD_INDEX, "99");
    assert_refused(w, bw_world_set_gravity(w, vec3(0, NAN, 0)), BW_ERROR_NOT_FINITE, "gravity");
    assert_refused(w, bw_world_set_wind(w, vec3(1e20f, 0, 0)), BW_ERROR_OUT_OF_RANGE, "wind");
    assert_refused(w, bw_world_set_viewpoints(w, nowhere, 2), BW_ERROR_NOT_FINITE, "viewpoint 1");
    assert_refused(w, bw_world_set_viewpoints(w, nowhere, 9), BW_ERROR_LIMIT, "limit is 8");
    assert_refused(w, bw_world_set_viewpoints(w, NULL, 1), BW_ERROR_NULL_ARGUMENT, "viewpoints");
    assert_refused(w, bw_character_set(w, hero, BW_CHARACTER_WEIGHT, 2), BW_ERROR_OUT_OF_RANGE,
                   "weight");
    assert_refused(w, bw_character_teleport(w, hero, 7), BW_ERROR_OUT_OF_RANGE, "7");
    assert_refused(w, bw_cloth_set(w, cloth, BW_CLOTH_DRAG, NAN), BW_ERROR_NOT_FINITE, "drag");
    assert_refused(w, bw_cloth_set(w, cloth, 999, 0), BW_ERROR_BAD_INDEX, "999");
    assert_refused(w, bw_cloth_push(w, cloth, origin, 0, nudge), BW_ERROR_OUT_OF_RANGE, "radius");
    assert_refused(w, bw_cloth_push(w, cloth, nowhere[1], 1, nudge), BW_ERROR_NOT_FINITE,
                   "position");
    assert_refused(w, bw_cloth_grab(w, cloth, 0, origin), BW_ERROR_CONFLICT, "is fixed");
    assert_refused(w, bw_cloth_grab(w, cloth, 36, origin), BW_ERROR_BAD_INDEX, "has 36");
    assert_refused(w, bw_wind_set(w, scene.gusts, BW_WIND_GUSTS, 2), BW_ERROR_OUT_OF_RANGE,
                   "gusts");
    assert_refused(w, bw_wind_place(w, scene.gusts, NULL), BW_ERROR_NULL_ARGUMENT, "placement");
    assert_refused(w, bw_collider_place(w, scene.ball, NULL), BW_ERROR_NULL_ARGUMENT, "placement");
    assert_ok(bw_world_take_error(w, NULL));
    assert_int_equal(hash_of(w), before);
    bustle_destroy(&scene);
}

TEST(a_read_never_writes_to_a_buffer_that_is_too_small) {
    wearer hero = pennant_alone();
    bw_world *w = hero.world;
    bw_transform buffer[PENNANT_PARTICLES] = {0};
    const bw_transform untouched[PENNANT_PARTICLES] = {0};
    bw_output floats = {&buffer->translation.x, 0};
    bw_vertex_layout layout = bw_vertex_layout_default();
    layout.positions = floats;
    layout.capacity = 35;
    assert_refused(w, bw_cloth_read_vertices(w, hero.cloth, 0, &layout), BW_ERROR_BUFFER_SIZE,
                   "35");
    assert_refused(w, bw_cloth_read_vertices(w, hero.cloth, 1, &layout), BW_ERROR_BAD_INDEX,
                   "no mesh 1");
    assert_refused(w, bw_cloth_read_particles(w, hero.cloth, floats, 35), BW_ERROR_BUFFER_SIZE,
                   "35");
    assert_refused(w, bw_cloth_read_frames(w, hero.cloth, buffer, 35), BW_ERROR_BUFFER_SIZE, "35");
    assert_refused(w, bw_cloth_read_frames(w, hero.cloth, NULL, 36), BW_ERROR_NULL_ARGUMENT,
                   "buffer");
    assert_refused(w, bw_character_read_pose(w, hero.character, buffer, 2), BW_ERROR_COUNT_MISMATCH,
                   "has 3");
    assert_refused(w, bw_world_snapshot(w, buffer, 100), BW_ERROR_BUFFER_SIZE, "has 100");
    assert_memory_equal(buffer, untouched, sizeof buffer);
    wearer_destroy(&hero);
}

TEST(an_outfit_that_does_not_fit_is_refused_with_the_joint_that_it_lacks) {
    bw_world *world = world_create(NULL);
    bw_outfit *outfit = pennant_outfit();
    bw_skeleton other = *bw_outfit_skeleton(outfit);
    other.names = (const char *[]){"Roots", "Leg.L", "Leg.R"};
    bw_error error;
    bw_character stranger = bw_character_create(world, &other, &error);
    bw_character hero = bw_character_create(world, bw_outfit_skeleton(outfit), &error);
    assert_ok(bw_character_wear(world, hero, outfit, &error));
    uint64_t before = hash_of(world);

    assert_status(bw_character_wear(world, stranger, outfit, &error), BW_ERROR_UNKNOWN_NAME);
    assert_error(&error, BW_ERROR_UNKNOWN_NAME, "\"Root\"");
    assert_status(bw_character_wear(world, hero, outfit, &error), BW_ERROR_CONFLICT);
    assert_status(bw_character_wear(world, hero, NULL, &error), BW_ERROR_NULL_ARGUMENT);
    assert_refused(world, bw_character_take_off(world, stranger, outfit), BW_ERROR_MISSING, "wear");
    assert_false(bw_character_find_cloth(world, hero, "Clot").id);
    assert_status(bw_world_take_error(world, &error), BW_ERROR_UNKNOWN_NAME);
    assert_contains(error.message, "\"Cloth\"");
    other.parents = (const uint32_t[]){BW_NONE, 2, 1};
    assert_false(bw_character_create(world, &other, &error).id);
    assert_error(&error, BW_ERROR_CYCLE, "Leg.");
    other.names = (const char *[]){"Root", "Leg", "Leg"};
    assert_false(bw_character_create(world, &other, &error).id);
    assert_error(&error, BW_ERROR_DUPLICATE_NAME, "\"Leg\"");
    assert_int_equal(hash_of(world), before);
    bw_outfit_release(outfit);
    bw_world_destroy(world);
}

TEST(two_outfits_cannot_move_the_same_joint) {
    fixture hairs[] = {fixture_hair(), fixture_hair()};
    wearer hero = wearer_alone(&hairs[0]);
    bw_outfit *wig = fixture_cook(&hairs[1]);
    bw_error error;
    assert_status(bw_character_wear(hero.world, hero.character, wig, &error), BW_ERROR_CONFLICT);
    assert_contains(error.message, "\"Chain0.0\"");
    assert_int_equal(bw_character_cloth_count(hero.world, hero.character), 1);
    bw_outfit_release(wig);
    wearer_destroy(&hero);
}

TEST(a_bad_collider_or_wind_is_refused) {
    wearer hero = pennant_alone();
    bw_error error;
    const uint32_t size = sizeof(bw_collider_def);
    const struct {
        bw_collider_def def;
        bw_status status;
    } colliders[] = {{{size, .shape = 9}, BW_ERROR_OUT_OF_RANGE},
                     {{size, .radius = -1}, BW_ERROR_OUT_OF_RANGE},
                     {{size, .center.x = NAN}, BW_ERROR_NOT_FINITE},
                     {{size, .shape = BW_SHAPE_PLANE}, BW_ERROR_DEGENERATE},
                     {{size, .character = hero.character, .joint = 3}, BW_ERROR_BAD_INDEX},
                     {{size, .character = {77}}, BW_ERROR_STALE_HANDLE}};
    const struct {
        bw_wind_def def;
        bw_status status;
    } winds[] = {{{sizeof(bw_wind_def), .zone = 9}, BW_ERROR_OUT_OF_RANGE},
                 {{sizeof(bw_wind_def), .radius = NAN}, BW_ERROR_NOT_FINITE},
                 {{sizeof(bw_wind_def), .zone = BW_ZONE_BOX, .radial = true}, BW_ERROR_DEGENERATE},
                 {{sizeof(bw_wind_def), .radial = false}, BW_ERROR_DEGENERATE}};
    uint64_t before = hash_of(hero.world);
    for (size_t i = 0; i < sizeof colliders / sizeof *colliders; i++) {
        assert_false(bw_collider_create(hero.world, &colliders[i].def, &error).id);
        assert_status(error.status, colliders[i].status);
    }
    for (size_t i = 0; i < sizeof winds / sizeof *winds; i++) {
        assert_false(bw_wind_create(hero.world, &winds[i].def, &error).id);
        assert_status(error.status, winds[i].status);
    }
    assert_int_equal(hash_of(hero.world), before);
    wearer_destroy(&hero);
}

TEST(a_bad_world_is_refused) {
    bw_jobs no_functions = bw_jobs_default();
    const uint32_t size = sizeof(bw_world_def);
    const struct {
        bw_world_def def;
        bw_status status;
    } worlds[] = {{{0, .thread_count = 1}, BW_ERROR_STRUCT_SIZE},
                  {{size, .thread_count = 0}, BW_ERROR_OUT_OF_RANGE},
                  {{size, .thread_count = BW_MAX_THREADS + 1}, BW_ERROR_OUT_OF_RANGE},
                  {{size, 1, .kernels = 99}, BW_ERROR_OUT_OF_RANGE},
                  {{size, 2, .jobs = &no_functions}, BW_ERROR_NULL_ARGUMENT}};
    for (size_t i = 0; i < sizeof worlds / sizeof *worlds; i++) {
        bw_error error;
        assert_null(bw_world_create(&worlds[i].def, &error));
        assert_status(error.status, worlds[i].status);
    }
}

TEST(structs_from_earlier_and_later_releases_work) {
    bw_world_def earlier;
    memset(&earlier, 0xff, sizeof earlier);
    bw_world_def_init(&earlier, offsetof(bw_world_def, allocator));
    bw_world *world = world_create(&earlier);
    struct {
        bw_wind_def def;
        uint32_t unknown[4];
    } later;
    bw_wind_def_init(&later.def, sizeof later);
    assert_true(bw_wind_create(world, &later.def, NULL).id);

    bw_world_stats stats;
    memset(&stats, 0xff, sizeof stats);
    bw_world_stats_init(&stats, offsetof(bw_world_stats, dropped_steps));
    assert_ok(bw_world_step(world, 2 * FRAME));
    assert_ok(bw_world_read_stats(world, &stats));
    assert_int_equal(stats.step_count, 2);
    assert_int_equal(stats.dropped_steps, UINT32_MAX);
    bw_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(null_and_stale_handles_are_errors_even_once_their_slots_are_used_again),
        cmocka_unit_test(a_null_world_is_an_error),
        cmocka_unit_test(changes_during_a_step_are_refused_and_have_no_effect),
        cmocka_unit_test(a_bad_pose_or_root_is_named_and_neither_half_of_the_call_takes_effect),
        cmocka_unit_test(bad_numbers_are_named_and_change_nothing),
        cmocka_unit_test(a_read_never_writes_to_a_buffer_that_is_too_small),
        cmocka_unit_test(an_outfit_that_does_not_fit_is_refused_with_the_joint_that_it_lacks),
        cmocka_unit_test(two_outfits_cannot_move_the_same_joint),
        cmocka_unit_test(a_bad_collider_or_wind_is_refused),
        cmocka_unit_test(a_bad_world_is_refused),
        cmocka_unit_test(structs_from_earlier_and_later_releases_work),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

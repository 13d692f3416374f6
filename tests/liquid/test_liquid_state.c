// What a liquid promises as part of a world: the same bits, rollback, errors and memory.
#include "support/tanks.h"

typedef struct kitchen {
    tank tank;
    bw_liquid_collider spoon;
    crate floater;
} kitchen;

// Every material and every kind of object, in several chunks of particles.
static kitchen kitchen_open(const bw_world_def *world) {
    bw_liquid_def def = bw_liquid_def_default();
    def.capacity = 2200;
    kitchen it = {.tank = tank_open(world, &def)};
    tank *pot = &it.tank;
    bw_liquid_set(pot->world, pot->liquid, BW_LIQUID_RETIRE_OLDEST, 1);
    bw_liquid_set(pot->world, pot->liquid, BW_LIQUID_MAX_SUBSTEPS, 3);
    tank_add_walls(pot, vec2(0, 0), vec2(2.7f, 1), 0.6f);
    for (int i = 0; i < BW_MATERIAL_CUSTOM; i++) {
        tank_fill_box(pot, (bw_material)i, vec2(0.3f * (float)i, 0),
                      vec2(0.3f * (float)(i + 1), 0.32f));
    }
    bw_liquid_collider_def spoon = bw_liquid_collider_def_default();
    spoon.shape = bw_shape2_capsule(vec2(0, 0.2f), vec2(0, 0.5f), 0.02f);
    spoon.reports_contacts = true;
    it.spoon = bw_liquid_collider_create(pot->world, pot->liquid, &spoon, NULL);
    it.floater = crate_create(pot, vec2(0.45f, 0.36f), vec2(0.1f, 0.05f), 500, 1);
    tank_pour(pot, BW_MATERIAL_PAINT, vec2(1, 0.5f), vec2(0, -5), 0.1f);
    bw_shape2 hole = bw_shape2_circle(vec2(0.1f, 0), 0.03f);
    bw_liquid_drain_create(pot->world, pot->liquid, &hole, NULL);
    assert_ok(tank_status(pot, NULL));
    return it;
}

static uint64_t kitchen_run(kitchen *it, int first, int end) {
    for (int frame = first; frame < end; frame++) {
        bw_pose2 pose = {{0.7f + 0.01f * (float)frame, 0}, 0.01f * (float)frame};
        bw_liquid_collider_place(it->tank.world, it->tank.liquid, it->spoon, pose);
        crates_step(&it->tank, &it->floater, 1, frame % 3 ? 0.021f : 0.007f);
    }
    return hash_of(it->tank.world);
}

static uint64_t hash_after(bw_world_def world, int frames) {
    kitchen it = kitchen_open(&world);
    uint64_t hash = kitchen_run(&it, 0, frames);
    tank_finish(&it.tank);
    return hash;
}

TEST(the_thread_count_changes_no_bit) {
    bw_world_def world = bw_world_def_default();
    uint64_t alone = hash_after(world, 12);
    world.thread_count = 3;
    assert_int_equal(hash_after(world, 12), alone);
    assert_int_not_equal(hash_after(world, 11), alone);
}

TEST(deterministic_kernels_agree_to_the_bit) {
    bw_world_def world = bw_world_def_default();
    world.deterministic = true;
    uint64_t best = hash_after(world, 4);
    world.kernels = BW_KERNELS_PLAIN;
    assert_int_equal(hash_after(world, 4), best);
#ifdef __x86_64__
    world.kernels = BW_KERNELS_SSE2;
    assert_int_equal(hash_after(world, 4), best);
#endif
}

TEST(a_snapshot_replays_to_the_same_bits_in_any_like_world) {
    bw_world_def world = bw_world_def_default();
    kitchen it = kitchen_open(&world);
    kitchen other = kitchen_open(&world);
    uint64_t saved = kitchen_run(&it, 0, 5);
    crate floater = it.floater;
    size_t size = bw_world_snapshot_size(it.tank.world);
    void *bytes = test_malloc(size);
    assert_ok(bw_world_snapshot(it.tank.world, bytes, size));
    tank_read(&it.tank);
    assert_ok(bw_world_restore(other.tank.world, bytes, size));
    tank_read(&other.tank);
    assert_memory_equal(it.tank.positions, other.tank.positions, it.tank.count * sizeof(bw_vec2));
    uint64_t later = kitchen_run(&it, 5, 12);
    assert_ok(bw_world_restore(it.tank.world, bytes, size));
    assert_int_equal(hash_of(it.tank.world), saved);
    it.floater = other.floater = floater;
    assert_int_equal(kitchen_run(&it, 5, 12), later);
    assert_int_equal(kitchen_run(&other, 5, 12), later);
    bw_liquid_collider_destroy(other.tank.world, other.tank.liquid, other.spoon);
    assert_status(bw_world_restore(other.tank.world, bytes, size), BW_ERROR_OTHER_WORLD);
    test_free(bytes);
    tank_finish(&it.tank);
    tank_close(&other.tank);
}

TEST(reads_during_a_step_give_the_last_result_and_changes_wait) {
    bw_world_def world = bw_world_def_default();
    world.thread_count = 2;
    kitchen it = kitchen_open(&world);
    tank *pot = &it.tank;
    kitchen_run(&it, 0, 3);
    tank_read(pot);
    survey before = tank_survey(pot, BW_MATERIAL_COUNT);
    assert_ok(bw_world_step_begin(pot->world, 0.02f));
    tank_read(pot);
    assert_true(tank_survey(pot, BW_MATERIAL_COUNT).center.y == before.center.y);
    assert_int_equal(tank_stats(pot).particle_count, before.count);
    assert_refused(pot->world,
                   bw_liquid_push(pot->world, pot->liquid, vec2(0, 0), 1, vec2(1, 0), 0),
                   BW_ERROR_BUSY, "step");
    assert_ok(bw_world_step_end(pot->world));
    tank_finish(pot);
}

TEST(any_allocation_may_fail_and_a_step_makes_none) {
    for (size_t failing = 1;; failing++) {
        counting_allocator counter;
        counting_allocator_init(&counter, failing);
        bw_world_def world = bw_world_def_default();
        bw_liquid_def def = bw_liquid_def_default();
        world.allocator = &counter.allocator;
        def.capacity = 50;
        tank it = tank_open(&world, &def);
        tank_add_walls(&it, vec2(0, 0), vec2(1, 1), 0);
        tank_fill_box(&it, BW_MATERIAL_JELLY, vec2(0, 0), vec2(0.1f, 0.1f));
        bw_status status = tank_status(&it, NULL);
        size_t requests = counter.requests;
        tank_run(&it, 2);
        assert_int_equal(counter.requests, requests);
        tank_close(&it);
        assert_int_equal(counter.live_bytes, 0);
        assert_status(status, requests < failing ? BW_OK : BW_ERROR_OUT_OF_MEMORY);
        if (status == BW_OK) {
            break;
        }
    }
}

static void assert_bad_shape(tank *it, bw_shape2 shape, bw_status status, const char *part) {
    bw_error error;
    bw_liquid_collider_def collider = bw_liquid_collider_def_default();
    collider.shape = shape;
    assert_false(bw_liquid_collider_create(it->world, it->liquid, &collider, &error).id);
    assert_error(&error, status, part);
    bw_liquid_group_def group = bw_liquid_group_def_default();
    group.shape = shape;
    assert_false(bw_liquid_group_create(it->world, it->liquid, &group, &error).id);
    assert_error(&error, status, part);
    assert_false(bw_liquid_drain_create(it->world, it->liquid, &shape, &error).id);
    assert_error(&error, status, part);
}

TEST(a_bad_shape_is_named_and_changes_nothing) {
    tank it = tank_of(10);
    uint64_t hash = hash_of(it.world);
    const bw_vec2 bow_tie[] = {{0, 0}, {1, 1}, {1, 0}, {0, 1}};
    const bw_vec2 flat[] = {{0, 0}, {1, 1}, {2, 2}};
    assert_bad_shape(&it, bw_shape2_circle(vec2(0, 0), 0), BW_ERROR_DEGENERATE, "radius is 0");
    assert_bad_shape(&it, bw_shape2_circle(vec2(NAN, 0), 1), BW_ERROR_NOT_FINITE, "point");
    assert_bad_shape(&it, bw_shape2_circle(vec2(0, 0), -1), BW_ERROR_OUT_OF_RANGE, "radius");
    assert_bad_shape(&it, bw_shape2_box(vec2(0, 0), vec2(1, 0)), BW_ERROR_DEGENERATE, "half_size");
    assert_bad_shape(&it, bw_shape2_points(BW_SHAPE2_POLYGON, bow_tie, 4), BW_ERROR_SELF_CROSSING,
                     "cross");
    assert_bad_shape(&it, bw_shape2_points(BW_SHAPE2_POLYGON, flat, 3), BW_ERROR_DEGENERATE,
                     "area");
    assert_bad_shape(&it, bw_shape2_points(BW_SHAPE2_POLYGON, NULL, 3), BW_ERROR_NULL_ARGUMENT,
                     "points");
    bw_error error;
    bw_liquid_group_def group = bw_liquid_group_def_default();
    group.shape = bw_shape2_circle(vec2(0, 0), 1);
    bw_liquid_group_create(it.world, it.liquid, &group, &error);
    assert_error(&error, BW_ERROR_FULL, "capacity of 10");
    group.shape.radius = 1e5f;
    bw_liquid_group_create(it.world, it.liquid, &group, &error);
    assert_error(&error, BW_ERROR_LIMIT, "spans");
    bw_liquid_def def = bw_liquid_def_default();
    def.spacing = 0;
    bw_liquid_create(it.world, &def, &error);
    assert_error(&error, BW_ERROR_DEGENERATE, "spacing");
    assert_int_equal(hash_of(it.world), hash);
    tank_finish(&it);
}

TEST(a_bad_number_or_handle_is_named_and_changes_nothing) {
    tank it = tank_of(3);
    bw_world *w = it.world;
    bw_liquid l = it.liquid;
    bw_particle pair[2] = {tank_drop(&it, NULL, vec2(0, 0)), {0}};
    crate box = crate_create(&it, vec2(5, 5), vec2(1, 1), 1, 1);
    uint64_t hash = hash_of(w);
    const bw_vec2 points[] = {{0, 0}, {INFINITY, 0}, {0, 0}};
    bw_liquid_hit hit;
    box.body.mass = -1;
    assert_refused(w, bw_liquid_add_particles(w, l, NULL, points, 2, NULL), BW_ERROR_NOT_FINITE,
                   "particle 2");
    assert_refused(w, bw_liquid_add_particles(w, l, NULL, points, 3, NULL), BW_ERROR_FULL,
                   "only 2");
    assert_refused(w, bw_liquid_remove_particles(w, l, pair, 2), BW_ERROR_STALE_HANDLE,
                   "particle 2");
    assert_refused(w, bw_liquid_apply_force(w, l, pair, 1, points[1]), BW_ERROR_NOT_FINITE,
                   "force");
    assert_refused(w, bw_liquid_push(w, l, points[0], 0, points[0], 1), BW_ERROR_OUT_OF_RANGE,
                   "radius");
    assert_refused(w, bw_liquid_shift_origin(w, l, points[1]), BW_ERROR_NOT_FINITE, "shift");
    assert_refused(w, bw_liquid_cast_ray(w, l, points[0], points[1], BW_ALL_MATERIALS, &hit),
                   BW_ERROR_NOT_FINITE, "ray");
    assert_refused(w, bw_liquid_collider_place(w, l, box.collider, (bw_pose2){{0, 0}, NAN}),
                   BW_ERROR_NOT_FINITE, "angle");
    assert_refused(w, bw_liquid_collider_set_body(w, l, box.collider, &box.body),
                   BW_ERROR_OUT_OF_RANGE, "mass");
    assert_refused(w, bw_liquid_set(w, l, BW_LIQUID_DAMPING, NAN), BW_ERROR_NOT_FINITE, "damping");
    assert_refused(w, bw_liquid_set_material(w, l, BW_MATERIAL_COUNT, BW_MATERIAL_DENSITY, 1),
                   BW_ERROR_BAD_INDEX, "material");
    assert_refused(w, bw_liquid_emitter_destroy(w, l, (bw_liquid_emitter){box.collider.id}),
                   BW_ERROR_STALE_HANDLE, "emitter");
    assert_int_equal(hash_of(w), hash);
    assert_ok(bw_liquid_destroy(w, l));
    assert_refused(w, bw_liquid_set(w, l, BW_LIQUID_DAMPING, 0), BW_ERROR_STALE_HANDLE, "liquid");
    tank_finish(&it);
}

static float random_setting(uint64_t *seed, bw_parameter_table table, uint32_t index) {
    const bw_parameter *row = bw_parameter_at(table, index);
    const float choices[] = {row->minimum, row->maximum, row->default_value, row->default_value};
    return choices[random_below(seed, 4)];
}

TEST(extreme_parameters_stay_finite_and_in_the_tank) {
    for (uint64_t trial = 1; trial <= 60; trial++) {
        uint64_t seed = trial;
        tank it = tank_of(60);
        tank_add_walls(&it, vec2(0, 0), vec2(0.3f, 0.3f), 0.6f);
        for (uint32_t i = 0; i < bw_parameter_count(BW_PARAMETERS_MATERIAL) - 1; i++) {
            bw_liquid_set_material(it.world, it.liquid, BW_MATERIAL_OIL, (bw_material_parameter)i,
                                   random_setting(&seed, BW_PARAMETERS_MATERIAL, i));
        }
        for (uint32_t i = 0; i < bw_parameter_count(BW_PARAMETERS_LIQUID); i++) {
            float value = i == BW_LIQUID_MAX_SUBSTEPS
                              ? (float)(1 + trial % 8)
                              : random_setting(&seed, BW_PARAMETERS_LIQUID, i);
            bw_liquid_set(it.world, it.liquid, (bw_liquid_parameter)i, value);
        }
        tank_fill_box(&it, BW_MATERIAL_WATER, vec2(0, 0), vec2(0.1f, 0.12f));
        tank_fill_box(&it, BW_MATERIAL_OIL, vec2(0.08f, 0.1f), vec2(0.2f, 0.2f));
        tank_run(&it, 30);
        bwi_box2 bounds = tank_survey(&it, BW_MATERIAL_COUNT).bounds;
        assert_above(min_float(bounds.lower.x, bounds.lower.y), 0);
        assert_below(max_float(bounds.upper.x, bounds.upper.y), 0.3);
        tank_finish(&it);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_thread_count_changes_no_bit),
        cmocka_unit_test(deterministic_kernels_agree_to_the_bit),
        cmocka_unit_test(a_snapshot_replays_to_the_same_bits_in_any_like_world),
        cmocka_unit_test(reads_during_a_step_give_the_last_result_and_changes_wait),
        cmocka_unit_test(any_allocation_may_fail_and_a_step_makes_none),
        cmocka_unit_test(a_bad_shape_is_named_and_changes_nothing),
        cmocka_unit_test(a_bad_number_or_handle_is_named_and_changes_nothing),
        cmocka_unit_test(extreme_parameters_stay_finite_and_in_the_tank),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

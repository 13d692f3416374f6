// A flock in its world: threads, kernels, snapshots, memory, errors and debug drawing.
#include "support/flocks.h"

#include "base/hash.h"

enum { CAPACITY = 5000 };

// Something of everything.
static aviary busy_sky(const bw_world_def *world, uint32_t count) {
    static const uint32_t column = 4;
    static const bw_vec3 way[] = {{-20, 0, 0}, {0, 5, 20}, {20, 0, 0}};
    uint64_t seed = 1;
    bw_flock_def def = bw_flock_def_default();
    def.capacity = CAPACITY;
    def.varied = true;
    def.column_sizes = &column;
    def.column_count = 1;
    aviary birds = aviary_create(world, &def);
    aviary_scatter(&birds, &seed, 0, count / 2, 20, 6);
    aviary_scatter(&birds, &seed, 1, count / 2, 15, 6);
    aviary_scatter(&birds, &seed, 2, 3, 15, 6);
    aviary_set(&birds, 1, BW_SPECIES_MAX_NEIGHBOURS, 5);
    aviary_set(&birds, 1, BW_SPECIES_FIELD_OF_VIEW, 4);
    aviary_set(&birds, 1, BW_SPECIES_WANDER, 4);
    aviary_set(&birds, 2, BW_SPECIES_RADIUS, 20);
    aviary_set(&birds, 2, BW_SPECIES_MAX_TURN_RATE, 1);
    assert_ok(bw_flock_set_relation(birds.world, birds.flock, 0, 2, BW_RELATION_FLEE));
    assert_ok(bw_flock_set_relation(birds.world, birds.flock, 2, 0, BW_RELATION_CHASE));
    assert_ok(bw_flock_set_bounds(birds.world, birds.flock, BW_BOUNDS_STEER, vec3(-22, -22, -22),
                                  vec3(22, 22, 22)));
    bw_guide_def path = bw_guide_def_default();
    path.kind = BW_GUIDE_PATH;
    path.points = way;
    path.point_count = 3;
    assert_ok(bw_flock_set_guide(birds.world, birds.flock, 3, &path));
    aviary_add_box(&birds, vec3(5, 0, 0), vec3(1, 8, 8));
    bw_wind_def gusts = bw_wind_def_default();
    assert_int_not_equal(bw_wind_create(birds.world, &gusts, NULL).id, 0);
    assert_ok(bw_flock_set(birds.world, birds.flock, BW_FLOCK_DETAIL_DISTANCE, 15));
    assert_ok(bw_world_set_viewpoints(birds.world, &(bw_position){20, 0, 0}, 1));
    return birds;
}

// Frames of uneven length, with boids that come and go.
static void play(aviary *birds, uint32_t first, uint32_t end) {
    for (uint32_t frame = first; frame < end; frame++) {
        bw_boid boid = bw_flock_boid(birds->world, birds->flock, frame * 7);
        assert_ok(bw_flock_remove_boid(birds->world, birds->flock, boid));
        for (uint32_t i = 0; i < frame % 3; i++) {
            aviary_add(birds, i, vec3((float)frame, 0, 0), vec3(0, 0, 0));
        }
        ((uint32_t *)bw_flock_column(birds->world, birds->flock, 0))[frame] += frame;
        assert_ok(bw_world_step(birds->world, 0.011f * (float)(frame % 5)));
    }
}

static uint64_t hash_after_play(const bw_world_def *def, uint32_t count) {
    aviary birds = busy_sky(def, count);
    play(&birds, 0, 10);
    uint64_t hash = hash_of(birds.world);
    aviary_destroy(&birds);
    return hash;
}

static void *run_at_once(void *user, bw_job_function *function, void *context) {
    function(context);
    return user;
}

static void wait_for_nothing(void *user, void *job) {
    (void)user;
    (void)job;
}

TEST(the_result_is_the_same_on_no_threads_on_many_and_on_the_hosts_jobs) {
    bw_world_def def = bw_world_def_default();
    uint64_t alone = hash_after_play(&def, 4600);
    for (def.thread_count = 2; def.thread_count <= 8; def.thread_count *= 2) {
        assert_int_equal(hash_after_play(&def, 4600), alone);
    }
    bw_jobs jobs = bw_jobs_default();
    jobs.start = run_at_once;
    jobs.finish = wait_for_nothing;
    def.jobs = &jobs;
    assert_int_equal(hash_after_play(&def, 4600), alone);
}

TEST(a_deterministic_flock_has_the_same_bits_with_every_set_of_kernels) {
    bw_world_def def = bw_world_def_default();
    def.deterministic = true;
    uint64_t best = hash_after_play(&def, 600);
    for (def.kernels = BW_KERNELS_PLAIN; bw_kernels_name(def.kernels); def.kernels++) {
        bw_world *probe = bw_world_create(&def, NULL);
        if (probe) {
            assert_int_equal(hash_after_play(&def, 600), best);
        }
        bw_world_destroy(probe);
    }
}

TEST(a_snapshot_restores_boids_ids_and_columns_and_the_same_calls_give_the_same_bits) {
    aviary birds = busy_sky(NULL, 600);
    aviary other = busy_sky(NULL, 100);
    play(&birds, 0, 8);
    bw_boid doomed = bw_flock_boid(birds.world, birds.flock, 8 * 7);
    bw_boid_hit hits[2][3];
    assert_int_equal(bw_flock_find_nearest(birds.world, birds.flock, vec3(1, 2, 3), 7, hits[0], 3),
                     3);
    size_t size = bw_world_snapshot_size(birds.world);
    void *bytes = test_malloc(size);
    assert_ok(bw_world_snapshot(birds.world, bytes, size));
    uint64_t saved = hash_of(birds.world);
    play(&birds, 8, 20);
    uint64_t later = hash_of(birds.world);
    assert_int_not_equal(later, saved);
    assert_int_equal(bw_flock_row(birds.world, birds.flock, doomed), BW_NONE);
    for (aviary *it = &birds; it; it = it == &birds ? &other : NULL) {
        assert_ok(bw_world_restore(it->world, bytes, size));
        assert_int_equal(hash_of(it->world), saved);
        assert_int_equal(bw_flock_row(it->world, it->flock, doomed), 8 * 7);
        assert_int_equal(bw_flock_find_nearest(it->world, it->flock, vec3(1, 2, 3), 7, hits[1], 3),
                         3);
        assert_memory_equal(hits[0], hits[1], sizeof hits[0]);
        play(it, 8, 20);
        assert_int_equal(hash_of(it->world), later);
    }
    assert_ok(bw_flock_destroy(other.world, other.flock));
    assert_status(bw_world_restore(other.world, bytes, size), BW_ERROR_OTHER_WORLD);
    test_free(bytes);
    aviary_destroy(&birds);
    aviary_destroy(&other);
}

TEST(during_a_step_reads_give_the_last_result_and_changes_are_refused) {
    bw_world_def def = bw_world_def_default();
    def.thread_count = 2;
    aviary birds = busy_sky(&def, 3000);
    aviary_run(&birds, 1);
    uint64_t before = bwi_hash(0, birds.positions, birds.count * sizeof(bw_vec3));
    assert_ok(bw_world_step_begin(birds.world, 3 * AVIARY_STEP));
    bw_boid boid = bw_flock_boid(birds.world, birds.flock, 5);
    for (int i = 0; i < 50; i++) {
        aviary_read(&birds);
        assert_int_equal(bwi_hash(0, birds.positions, birds.count * sizeof(bw_vec3)), before);
        assert_int_equal(bw_flock_row(birds.world, birds.flock, boid), 5);
    }
    assert_status(bw_flock_remove_boid(birds.world, birds.flock, boid), BW_ERROR_BUSY);
    assert_status(bw_flock_set(birds.world, birds.flock, BW_FLOCK_PLANAR, 1), BW_ERROR_BUSY);
    assert_ok(bw_world_step_end(birds.world));
    aviary_read(&birds);
    assert_int_not_equal(bwi_hash(0, birds.positions, birds.count * sizeof(bw_vec3)), before);
    aviary_destroy(&birds);
}

static void assert_all_finite(aviary *birds) {
    aviary_run(birds, 2);
    assert_true(bwi_floats_are_finite(&birds->positions->x, 3 * (size_t)birds->count));
    assert_true(bwi_floats_are_finite(&birds->velocities->x, 3 * (size_t)birds->count));
}

TEST(every_parameter_goes_to_both_ends_live_and_nothing_is_allocated) {
    counting_allocator counter;
    counting_allocator_init(&counter, 0);
    bw_world_def def = bw_world_def_default();
    def.allocator = &counter.allocator;
    aviary birds = busy_sky(&def, 150);
    size_t requests = counter.requests;
    for (uint32_t i = 0; i < 3 * bw_parameter_count(BW_PARAMETERS_SPECIES); i++) {
        bw_species_parameter parameter = (bw_species_parameter)(i / 3);
        const bw_parameter *row = bw_parameter_at(BW_PARAMETERS_SPECIES, parameter);
        const float values[] = {row->minimum, row->maximum, row->default_value};
        aviary_set(&birds, 0, parameter, values[i % 3]);
        assert_near(bw_flock_get_species(birds.world, birds.flock, 0, parameter), values[i % 3], 0);
        assert_all_finite(&birds);
    }
    for (uint32_t i = 0; i < 2 * bw_parameter_count(BW_PARAMETERS_FLOCK); i++) {
        bw_flock_parameter parameter = (bw_flock_parameter)(i / 2);
        const bw_parameter *row = bw_parameter_at(BW_PARAMETERS_FLOCK, parameter);
        float value = i % 2 ? row->minimum : row->maximum;
        assert_ok(bw_flock_set(birds.world, birds.flock, parameter, value));
        assert_near(bw_flock_get(birds.world, birds.flock, parameter), value, 0);
        assert_all_finite(&birds);
    }
    aviary_add(&birds, 1, vec3(1e9f, -1e9f, 1e9f), vec3(1e9f, 1e9f, -1e9f));
    assert_all_finite(&birds);
    play(&birds, 0, 5);
    assert_int_equal(counter.requests, requests);
    aviary_destroy(&birds);
    assert_int_equal(counter.live_bytes, 0);
}

TEST(creation_survives_the_failure_of_each_allocation) {
    bw_flock flock = {0};
    for (size_t failing = 1; flock.id == 0; failing++) {
        counting_allocator counter;
        counting_allocator_init(&counter, 0);
        bw_world_def world_def = bw_world_def_default();
        world_def.allocator = &counter.allocator;
        bw_world *world = bw_world_create(&world_def, NULL);
        counter.failing_request = counter.requests + failing;
        bw_flock_def def = bw_flock_def_default();
        def.capacity = 10;
        bw_error error = {0};
        flock = bw_flock_create(world, &def, &error);
        assert_status(error.status, flock.id ? BW_OK : BW_ERROR_OUT_OF_MEMORY);
        assert_ok(bw_world_step(world, AVIARY_STEP));
        bw_world_destroy(world);
        assert_int_equal(counter.live_bytes, 0);
    }
}

static void assert_def_refused(bw_world *world, bw_flock_def *def, bw_status status,
                               const char *part) {
    bw_error error;
    assert_int_equal(bw_flock_create(world, def, &error).id, 0);
    assert_error(&error, status, part);
    *def = bw_flock_def_default();
}

TEST(a_bad_def_is_refused_by_name) {
    aviary birds = aviary_for(1);
    bw_flock_def def = bw_flock_def_default();
    def.capacity = 0;
    assert_def_refused(birds.world, &def, BW_ERROR_OUT_OF_RANGE, "capacity is 0");
    def.capacity = BW_MAX_BOIDS + 1;
    assert_def_refused(birds.world, &def, BW_ERROR_LIMIT, "capacity");
    def.up = vec3(0, 0, 0);
    assert_def_refused(birds.world, &def, BW_ERROR_DEGENERATE, "up");
    def.origin.y = NAN;
    assert_def_refused(birds.world, &def, BW_ERROR_NOT_FINITE, "");
    def.column_count = 1;
    assert_def_refused(birds.world, &def, BW_ERROR_NULL_ARGUMENT, "column_sizes");
    def.column_count = 1;
    def.column_sizes = &(uint32_t){0};
    assert_def_refused(birds.world, &def, BW_ERROR_OUT_OF_RANGE, "column 0");
    aviary_destroy(&birds);
}

#define assert_call_refused(call, status, part, ...)                                               \
    assert_refused(birds.world, call(birds.world, birds.flock, __VA_ARGS__), status, part)

TEST(bad_boids_stale_ids_and_a_full_flock_are_refused_by_name_and_change_nothing) {
    aviary birds = aviary_for(1);
    bw_boid stale = aviary_add(&birds, 0, vec3(0, 0, 0), vec3(1, 0, 0));
    assert_ok(bw_flock_remove_boid(birds.world, birds.flock, stale));
    bw_boid boid = aviary_add(&birds, 0, vec3(0, 0, 0), vec3(1, 0, 0));
    uint64_t before = hash_of(birds.world);
    bw_boid_state given = bw_boid_state_default();
    assert_call_refused(bw_flock_add_boid, BW_ERROR_FULL, "capacity is 1", &given, NULL);
    assert_call_refused(bw_flock_remove_boid, BW_ERROR_STALE_HANDLE, "removed", stale);
    assert_call_refused(bw_flock_get_boid, BW_ERROR_STALE_HANDLE, "null", (bw_boid){0}, &given);
    assert_call_refused(bw_flock_set_boid, BW_ERROR_NULL_ARGUMENT, "bw_boid_state", boid, NULL);
    given.speed_factor = 2;
    assert_call_refused(bw_flock_set_boid, BW_ERROR_CONFLICT, "varied", boid, &given);
    given.radius_factor = 0;
    assert_call_refused(bw_flock_set_boid, BW_ERROR_OUT_OF_RANGE, "radius_factor", boid, &given);
    given.velocity.z = INFINITY;
    assert_call_refused(bw_flock_set_boid, BW_ERROR_NOT_FINITE, "velocity", boid, &given);
    given.position.x = NAN;
    assert_call_refused(bw_flock_add_boid, BW_ERROR_NOT_FINITE, "position", &given, NULL);
    given.species = BW_MAX_SPECIES;
    assert_call_refused(bw_flock_add_boid, BW_ERROR_BAD_INDEX, "species 16", &given, NULL);
    assert_int_equal(bw_flock_boid(birds.world, birds.flock, 1).id, 0);
    assert_null(bw_flock_column(birds.world, birds.flock, 0));
    assert_int_equal(hash_of(birds.world), before);
    assert_ok(bw_flock_destroy(birds.world, birds.flock));
    assert_call_refused(bw_flock_remove_boid, BW_ERROR_STALE_HANDLE, "flock", boid);
    assert_status(bw_flock_remove_boid(NULL, birds.flock, boid), BW_ERROR_NULL_ARGUMENT);
    aviary_destroy(&birds);
}

TEST(bad_rules_and_queries_are_refused_by_name_and_change_nothing) {
    aviary birds = aviary_for(1);
    uint64_t before = hash_of(birds.world);
    const bw_vec3 zero = {0};
    assert_call_refused(bw_flock_set_species, BW_ERROR_OUT_OF_RANGE, "radius is 0", 0,
                        BW_SPECIES_RADIUS, 0);
    assert_call_refused(bw_flock_set_species, BW_ERROR_NOT_FINITE, "cohesion", 0,
                        BW_SPECIES_COHESION, NAN);
    assert_call_refused(bw_flock_set_relation, BW_ERROR_BAD_INDEX, "species 99", 0, 99,
                        BW_RELATION_FLEE);
    assert_call_refused(bw_flock_set_bounds, BW_ERROR_DEGENERATE, "every axis", BW_BOUNDS_WRAP,
                        zero, vec3(1, 0, 1));
    bw_guide_def guide = bw_guide_def_default();
    assert_call_refused(bw_flock_set_guide, BW_ERROR_BAD_INDEX, "guide 16", BW_MAX_GUIDES, &guide);
    guide.kind = BW_GUIDE_PATH;
    assert_call_refused(bw_flock_set_guide, BW_ERROR_DEGENERATE, "0 points", 0, &guide);
    guide.radius = 0;
    assert_call_refused(bw_flock_set_guide, BW_ERROR_OUT_OF_RANGE, "radius is 0", 0, &guide);
    bw_boid_hit hit;
    bw_error error;
    assert_int_equal(bw_flock_find_in_sphere(birds.world, birds.flock, zero, 0, 1, &hit, 1), 0);
    bw_world_take_error(birds.world, &error);
    assert_error(&error, BW_ERROR_OUT_OF_RANGE, "radius is 0");
    assert_int_equal(bw_flock_find_nearest(birds.world, birds.flock, zero, 1, NULL, 1), 0);
    bw_world_take_error(birds.world, &error);
    assert_error(&error, BW_ERROR_NULL_ARGUMENT, "hits");
    assert_call_refused(bw_flock_cast_ray, BW_ERROR_DEGENERATE, "no length", zero, zero, 0, 1,
                        &hit);
    assert_call_refused(bw_flock_cast_ray, BW_ERROR_NOT_FINITE, "end", zero, vec3(NAN, 0, 0), 0, 1,
                        &hit);
    assert_int_equal(hash_of(birds.world), before);
    aviary_destroy(&birds);
}

typedef struct strokes {
    uint32_t count;
    bw_vec3 last_end;
} strokes;

static void note_line(void *user, bw_vec3 start, bw_vec3 end, uint32_t color) {
    (void)start;
    (void)color;
    strokes *seen = user;
    *seen = (strokes){seen->count + 1, end};
}

TEST(debug_drawing_shows_boids_guides_and_bounds) {
    aviary birds = busy_sky(NULL, 0);
    aviary_add(&birds, 0, vec3(1, 2, 3), vec3(10, 0, 0));
    strokes seen = {0};
    bw_debug_draw draw = bw_debug_draw_default();
    draw.line = note_line;
    draw.user = &seen;
    draw.origin.y = 2;
    draw.overlays = BW_OVERLAY_BOIDS;
    assert_ok(bw_world_debug_draw(birds.world, &draw));
    assert_int_equal(seen.count, 4);
    assert_vec3_near(seen.last_end, vec3(2, 0, 3), 1e-6);
    seen.count = 0;
    draw.overlays = BW_OVERLAY_GUIDES;
    assert_ok(bw_world_debug_draw(birds.world, &draw));
    assert_int_equal(seen.count, 2 + 12);
    aviary_destroy(&birds);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_result_is_the_same_on_no_threads_on_many_and_on_the_hosts_jobs),
        cmocka_unit_test(a_deterministic_flock_has_the_same_bits_with_every_set_of_kernels),
        cmocka_unit_test(
            a_snapshot_restores_boids_ids_and_columns_and_the_same_calls_give_the_same_bits),
        cmocka_unit_test(during_a_step_reads_give_the_last_result_and_changes_are_refused),
        cmocka_unit_test(every_parameter_goes_to_both_ends_live_and_nothing_is_allocated),
        cmocka_unit_test(creation_survives_the_failure_of_each_allocation),
        cmocka_unit_test(a_bad_def_is_refused_by_name),
        cmocka_unit_test(
            bad_boids_stale_ids_and_a_full_flock_are_refused_by_name_and_change_nothing),
        cmocka_unit_test(bad_rules_and_queries_are_refused_by_name_and_change_nothing),
        cmocka_unit_test(debug_drawing_shows_boids_guides_and_bounds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

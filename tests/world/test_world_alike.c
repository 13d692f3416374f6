// The same mistake gets the same status, whether it is made on a cloth, a liquid or a flock.
#include "support/worlds.h"

#include "liquid/plane.h"

enum { MEMBERS = 2 }; // Particles of the liquid, and boids.

typedef struct trio {
    wearer hero;
    bw_world *world;
    bw_cloth cloth;
    bw_liquid liquid;
    bw_flock flock;
} trio;

static const bw_position origin = {0};
static const bw_vec3 zero = {0};
static const bw_vec2 flat_zero = {0};

static trio trio_create(void) {
    trio it = {.hero = pennant_alone()};
    it.world = it.hero.world;
    it.cloth = it.hero.cloth;
    bw_liquid_def liquid = bw_liquid_def_default();
    bw_flock_def flock = bw_flock_def_default();
    liquid.capacity = flock.capacity = MEMBERS;
    it.liquid = bw_liquid_create(it.world, &liquid, NULL);
    it.flock = bw_flock_create(it.world, &flock, NULL);
    for (int i = 0; i < MEMBERS; i++) {
        bw_vec2 point = vec2((float)(1 + i), 0);
        bw_boid_state boid = bw_boid_state_default();
        boid.position = vec3(point.x, 0, 0);
        assert_ok(bw_liquid_add_particles(it.world, it.liquid, NULL, &point, 1, NULL));
        assert_ok(bw_flock_add_boid(it.world, it.flock, &boid, NULL));
    }
    return it;
}

// The call returns the status, and leaves it in the world.
#define assert_fails(it, call, status) assert_refused((it)->world, call, status, "")

// A query finds nothing, and leaves the status in the world.
#define assert_finds_none(it, call, status)                                                        \
    (assert_int_equal(call, 0), assert_status(bw_world_take_error((it)->world, NULL), status))

static void assert_settings_fail(const trio *it, uint32_t index, float value, bw_status status) {
    assert_fails(it, bw_cloth_set(it->world, it->cloth, (bw_cloth_parameter)index, value), status);
    assert_fails(it, bw_liquid_set(it->world, it->liquid, (bw_liquid_parameter)index, value),
                 status);
    assert_fails(it, bw_flock_set(it->world, it->flock, (bw_flock_parameter)index, value), status);
}

static void assert_moves_fail(const trio *it, bw_backend backend, bw_status status) {
    assert_fails(it, bw_cloth_set_backend(it->world, it->cloth, backend), status);
    assert_fails(it, bw_liquid_set_backend(it->world, it->liquid, backend), status);
    assert_fails(it, bw_flock_set_backend(it->world, it->flock, backend), status);
}

static void assert_reads_fail(const trio *it, uint32_t capacity, size_t stride, bw_status status) {
    float floats[4 * PENNANT_PARTICLES];
    bw_output output = {floats, stride};
    bw_particle_layout layout = bw_particle_layout_default();
    layout.capacity = capacity;
    layout.positions = output;
    assert_fails(it, bw_cloth_read_particles(it->world, it->cloth, output, capacity), status);
    assert_fails(it, bw_liquid_read_particles(it->world, it->liquid, &layout, NULL), status);
    assert_fails(it, bw_flock_read_boids(it->world, it->flock, output, (bw_output){0}, capacity),
                 status);
}

static void assert_radii_fail(const trio *it, float radius, bw_status status) {
    bw_world *world = it->world;
    assert_fails(it, bw_cloth_push(world, it->cloth, origin, radius, zero), status);
    assert_fails(it, bw_liquid_push(world, it->liquid, flat_zero, radius, flat_zero, 0), status);
    assert_finds_none(
        it,
        bw_liquid_find_in_circle(world, it->liquid, flat_zero, radius, BW_ALL_MATERIALS, NULL, 0),
        status);
    assert_finds_none(
        it, bw_flock_find_in_sphere(world, it->flock, zero, radius, BW_ALL_SPECIES, NULL, 0),
        status);
}

static void assert_rays_fail(const trio *it, float end, bw_status status) {
    bw_liquid_hit drop;
    bw_boid_hit bird;
    assert_fails(
        it,
        bw_liquid_cast_ray(it->world, it->liquid, flat_zero, vec2(end, 0), BW_ALL_MATERIALS, &drop),
        status);
    assert_fails(
        it,
        bw_flock_cast_ray(it->world, it->flock, zero, vec3(end, 0, 0), 0, BW_ALL_SPECIES, &bird),
        status);
}

TEST(bad_arguments_fail_alike_and_change_nothing) {
    trio it = trio_create();
    uint64_t before = hash_of(it.world);
    assert_settings_fail(&it, 1000, 0, BW_ERROR_BAD_INDEX);
    assert_settings_fail(&it, 0, NAN, BW_ERROR_NOT_FINITE);
    assert_settings_fail(&it, 0, -1e9f, BW_ERROR_OUT_OF_RANGE);
    assert_moves_fail(&it, (bw_backend)7, BW_ERROR_OUT_OF_RANGE);
    assert_moves_fail(&it, BW_BACKEND_VULKAN, BW_ERROR_DEVICE);
    assert_reads_fail(&it, MEMBERS - 1, 0, BW_ERROR_BUFFER_SIZE);
    assert_reads_fail(&it, PENNANT_PARTICLES, 13, BW_ERROR_OUT_OF_RANGE);
    assert_radii_fail(&it, 0, BW_ERROR_OUT_OF_RANGE);
    assert_radii_fail(&it, -1, BW_ERROR_OUT_OF_RANGE);
    assert_radii_fail(&it, NAN, BW_ERROR_NOT_FINITE);
    assert_rays_fail(&it, 0, BW_ERROR_DEGENERATE);
    assert_rays_fail(&it, NAN, BW_ERROR_NOT_FINITE);
    assert_true(hash_of(it.world) == before);
    wearer_destroy(&it.hero);
}

TEST(null_handles_and_changes_during_a_step_fail_alike) {
    trio it = trio_create();
    const trio none = {.world = it.world};
    assert_settings_fail(&none, 0, 1, BW_ERROR_STALE_HANDLE);
    assert_moves_fail(&none, BW_BACKEND_CPU, BW_ERROR_STALE_HANDLE);
    assert_reads_fail(&none, PENNANT_PARTICLES, 0, BW_ERROR_STALE_HANDLE);
    assert_radii_fail(&none, 1, BW_ERROR_STALE_HANDLE);
    assert_rays_fail(&none, 1, BW_ERROR_STALE_HANDLE);

    assert_ok(bw_world_step_begin(it.world, FRAME));
    assert_settings_fail(&it, 0, 1, BW_ERROR_BUSY);
    assert_moves_fail(&it, BW_BACKEND_CPU, BW_ERROR_BUSY);
    assert_ok(bw_world_step_end(it.world));
    wearer_destroy(&it.hero);
}

TEST(one_too_many_is_full) {
    trio it = trio_create();
    bw_boid_state boid = bw_boid_state_default();
    assert_fails(&it, bw_liquid_add_particles(it.world, it.liquid, NULL, &flat_zero, 1, NULL),
                 BW_ERROR_FULL);
    assert_fails(&it, bw_flock_add_boid(it.world, it.flock, &boid, NULL), BW_ERROR_FULL);
    wearer_destroy(&it.hero);
}

TEST(rays_give_the_distance_to_a_surface_or_else_their_length) {
    trio it = trio_create();
    float radius = bw_liquid_def_default().spacing / 2;
    assert_ok(bw_flock_set_species(it.world, it.flock, 0, BW_SPECIES_SIZE, radius));
    for (int hits = 0; hits < 2; hits++) {
        float end = hits ? 4 : -4;
        bw_liquid_hit drop;
        bw_boid_hit bird;
        assert_ok(bw_liquid_cast_ray(it.world, it.liquid, flat_zero, vec2(end, 0), BW_ALL_MATERIALS,
                                     &drop));
        assert_ok(
            bw_flock_cast_ray(it.world, it.flock, zero, vec3(end, 0, 0), 0, BW_ALL_SPECIES, &bird));
        assert_near(drop.distance, hits ? 1 - radius : 4, 1e-3);
        assert_near(bird.distance, hits ? 1 - radius : 4, 1e-3);
    }
    wearer_destroy(&it.hero);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bad_arguments_fail_alike_and_change_nothing),
        cmocka_unit_test(null_handles_and_changes_during_a_step_fail_alike),
        cmocka_unit_test(one_too_many_is_full),
        cmocka_unit_test(rays_give_the_distance_to_a_surface_or_else_their_length),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

#include "support/flocks.h"

#include "support/devices.h"

aviary aviary_create(const bw_world_def *world, const bw_flock_def *flock) {
    const bw_world_def plain = bw_world_def_default();
    aviary birds = {.world = bw_world_create(world ? world : &plain, NULL),
                    .capacity = flock->capacity,
                    .positions = test_calloc(flock->capacity, sizeof(bw_vec3)),
                    .velocities = test_calloc(flock->capacity, sizeof(bw_vec3))};
    birds.flock = bw_flock_create(birds.world, flock, NULL);
    assert_int_not_equal(birds.flock.id, 0);
    return birds;
}

aviary aviary_for(uint32_t capacity) {
    bw_flock_def def = bw_flock_def_default();
    def.capacity = capacity;
    aviary birds = aviary_create(NULL, &def);
    if (tests_run_on_device()) {
        assert_ok(bw_world_use_vulkan(birds.world, test_device(true)));
        assert_ok(bw_flock_set_backend(birds.world, birds.flock, BW_BACKEND_VULKAN));
    }
    return birds;
}

void aviary_destroy(aviary *birds) {
    bw_world_destroy(birds->world);
    test_free(birds->positions);
    test_free(birds->velocities);
}

void aviary_set(const aviary *birds, uint32_t species, bw_species_parameter parameter,
                float value) {
    assert_ok(bw_flock_set_species(birds->world, birds->flock, species, parameter, value));
}

void aviary_quieten(const aviary *birds, uint32_t species) {
    static const bw_species_parameter urges[] = {
        BW_SPECIES_SEPARATION, BW_SPECIES_ALIGNMENT, BW_SPECIES_COHESION, BW_SPECIES_FLEE,
        BW_SPECIES_CHASE,      BW_SPECIES_MIN_SPEED, BW_SPECIES_CRUISE};
    for (size_t i = 0; i < sizeof urges / sizeof *urges; i++) {
        aviary_set(birds, species, urges[i], 0);
    }
    aviary_set(birds, species, BW_SPECIES_MAX_SPEED, 1000);
    aviary_set(birds, species, BW_SPECIES_MAX_ACCELERATION, 1000);
}

bw_boid aviary_add(const aviary *birds, uint32_t species, bw_vec3 position, bw_vec3 velocity) {
    bw_boid_state state = bw_boid_state_default();
    state.species = species;
    state.position = position;
    state.velocity = velocity;
    bw_boid boid = {0};
    assert_ok(bw_flock_add_boid(birds->world, birds->flock, &state, &boid));
    return boid;
}

bw_vec3 random_in_cube(uint64_t *seed, float half_size) {
    float x = random_between(seed, -half_size, half_size);
    float y = random_between(seed, -half_size, half_size);
    return vec3(x, y, random_between(seed, -half_size, half_size));
}

void aviary_scatter(const aviary *birds, uint64_t *seed, uint32_t species, uint32_t count,
                    float half_size, float speed) {
    for (uint32_t i = 0; i < count; i++) {
        bw_vec3 position = random_in_cube(seed, half_size);
        aviary_add(birds, species, position, vec3_scale(vec3_unit(random_in_cube(seed, 1)), speed));
    }
}

void aviary_add_box(const aviary *birds, bw_vec3 center, bw_vec3 half_size) {
    bw_collider_def def = bw_collider_def_default();
    def.shape = BW_SHAPE_BOX;
    def.center = center;
    def.half_size = half_size;
    assert_int_not_equal(bw_collider_create(birds->world, &def, NULL).id, 0);
}

void aviary_set_goal(const aviary *birds, bw_vec3 position, float strength, float radius) {
    bw_guide_def goal = bw_guide_def_default();
    goal.position = position;
    goal.strength = strength;
    goal.radius = radius;
    assert_ok(bw_flock_set_guide(birds->world, birds->flock, 0, &goal));
}

void aviary_read(aviary *birds) {
    birds->count = bw_flock_boid_count(birds->world, birds->flock);
    assert_ok(bw_flock_read_boids(birds->world, birds->flock, (bw_output){&birds->positions->x, 0},
                                  (bw_output){&birds->velocities->x, 0}, birds->capacity));
}

void aviary_run(aviary *birds, uint32_t steps) {
    for (uint32_t i = 0; i < steps; i++) {
        assert_ok(bw_world_step(birds->world, AVIARY_STEP));
    }
    aviary_read(birds);
}

bw_flock_stats aviary_stats(const aviary *birds) {
    bw_flock_stats stats = bw_flock_stats_default();
    assert_ok(bw_flock_read_stats(birds->world, birds->flock, &stats));
    return stats;
}

uint64_t aviary_count_pairs(const aviary *birds, float radius) {
    uint64_t pairs = 0;
    for (uint32_t i = 0; i < birds->count; i++) {
        for (uint32_t j = 0; j < i; j++) {
            bw_vec3 offset = vec3_sub(birds->positions[i], birds->positions[j]);
            pairs += vec3_dot(offset, offset) < radius * radius;
        }
    }
    return 2 * pairs;
}

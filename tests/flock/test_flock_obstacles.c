// Boids against the world's colliders, and against a distance field.
#include "support/flocks.h"

#define SIZE 0.15f

// A cube of side 4 about the origin.
static bw_volume *cube_volume(bw_shape shape) {
    static const uint32_t triangles[] = {0, 2, 1, 1, 2, 3, 4, 5, 6, 5, 7, 6, 0, 1, 4, 1, 5, 4,
                                         2, 6, 3, 3, 6, 7, 0, 4, 2, 2, 4, 6, 1, 3, 5, 3, 7, 5};
    bw_vec3 corners[8];
    for (int i = 0; i < 8; i++) {
        corners[i] = vec3(i & 1 ? 2 : -2, i & 2 ? 2 : -2, i & 4 ? 2 : -2);
    }
    bw_volume_def def = bw_volume_def_default();
    def.shape = shape;
    def.vertex_count = 8;
    def.positions.data = &corners->x;
    def.triangle_count = 12;
    def.triangles = triangles;
    def.cell_size = 0.2f;
    bw_volume *volume = bw_volume_create(&def, NULL, NULL);
    assert_non_null(volume);
    return volume;
}

static bw_collider add_obstacle(const aviary *birds, bw_shape shape) {
    bw_collider_def def = bw_collider_def_default();
    def.shape = shape;
    def.radius = def.end_radius = 2;
    def.end = vec3(0, 1, 0);
    def.half_size = vec3(2, 2, 2);
    def.normal = vec3(-1, 0, 0);
    def.volume = shape == BW_SHAPE_HULL || shape == BW_SHAPE_FIELD ? cube_volume(shape) : NULL;
    bw_collider collider = bw_collider_create(birds->world, &def, NULL);
    assert_int_not_equal(collider.id, 0);
    bw_volume_release(def.volume);
    return collider;
}

static float distance_to(bw_shape shape, bw_vec3 at) {
    if (shape == BW_SHAPE_PLANE) {
        return -at.x;
    }
    if (shape == BW_SHAPE_SPHERE || shape == BW_SHAPE_CAPSULE) {
        float along = shape == BW_SHAPE_CAPSULE ? clamp_float(at.y, 0, 1) : 0;
        return vec3_distance(at, vec3(0, along, 0)) - 2;
    }
    bw_vec3 excess = vec3(fabsf(at.x) - 2, fabsf(at.y) - 2, fabsf(at.z) - 2);
    return vec3_length(vec3_max(excess, vec3(0, 0, 0))) +
           fminf(fmaxf(excess.x, fmaxf(excess.y, excess.z)), 0);
}

// The nearest that any of a spray of boids gets. The first flies dead at the obstacle.
static float nearest_pass(bw_shape shape, float look_ahead, float mask) {
    uint64_t seed = 1;
    aviary birds = aviary_for(24);
    assert_ok(bw_flock_set_relation(birds.world, birds.flock, 0, 0, BW_RELATION_IGNORE));
    aviary_set(&birds, 0, BW_SPECIES_LOOK_AHEAD, look_ahead);
    aviary_set(&birds, 0, BW_SPECIES_AVOIDANCE, look_ahead > 0 ? 2 : 0);
    aviary_set(&birds, 0, BW_SPECIES_COLLIDER_MASK, mask);
    add_obstacle(&birds, shape);
    for (uint32_t i = 0; i < 24; i++) {
        bw_vec3 start = vec3_add(vec3(-14, 0, 0), random_in_cube(&seed, i == 0 ? 0 : 2));
        aviary_add(&birds, 0, start, vec3(6, 0, 0));
    }
    float nearest = INFINITY;
    for (int step = 0; step < 240; step++) {
        aviary_run(&birds, 1);
        for (uint32_t i = 0; i < birds.count; i++) {
            nearest = fminf(nearest, distance_to(shape, birds.positions[i]));
            assert_true(look_ahead == 0 || vec3_length(birds.velocities[i]) > 1.99f);
        }
    }
    aviary_destroy(&birds);
    return nearest;
}

TEST(boids_that_look_ahead_fly_around_every_shape_without_touching_it) {
    for (bw_shape shape = BW_SHAPE_SPHERE; shape <= BW_SHAPE_FIELD; shape++) {
        assert_between(nearest_pass(shape, 1, BW_ALL_GROUPS), 1.2 * SIZE, 3);
    }
}

TEST(boids_that_do_not_look_touch_every_shape_and_stay_out) {
    for (bw_shape shape = BW_SHAPE_SPHERE; shape <= BW_SHAPE_FIELD; shape++) {
        assert_between(nearest_pass(shape, 0, BW_ALL_GROUPS), 0, SIZE);
    }
}

TEST(boids_pass_through_a_collider_outside_their_mask) {
    assert_below(nearest_pass(BW_SHAPE_SPHERE, 1, 2), -1.9);
}

TEST(a_moving_collider_sweeps_boids_aside_far_from_the_origin) {
    uint64_t seed = 2;
    bw_flock_def def = bw_flock_def_default();
    def.origin = (bw_position){1e8, 0, -1e8};
    aviary birds = aviary_create(NULL, &def);
    aviary_quieten(&birds, 0);
    aviary_scatter(&birds, &seed, 0, 500, 3, 0);
    bw_collider ball = add_obstacle(&birds, BW_SHAPE_SPHERE);
    for (int step = 0; step < 60; step++) {
        float x = 0.3f * (float)step - 3;
        bw_placement place = placement_at(1e8 + x, 0, -1e8, 0);
        assert_ok(bw_collider_place(birds.world, ball, &place));
        aviary_run(&birds, 1);
        for (uint32_t i = 0; i < birds.count; i++) {
            assert_above(vec3_distance(birds.positions[i], vec3(x, 0, 0)), 2);
        }
    }
    aviary_destroy(&birds);
}

TEST(no_boid_enters_any_tree_of_a_forest_that_is_too_thick_to_list) {
    enum { SIDE = 10 };
    uint64_t seed = 3;
    aviary birds = aviary_for(64);
    aviary_set(&birds, 0, BW_SPECIES_LOOK_AHEAD, 3);
    for (int i = 0; i < SIDE * SIDE; i++) {
        int row = i / SIDE;
        aviary_add_box(&birds, vec3(2 * (float)(i % SIDE), 0, 2 * (float)row),
                       vec3(0.5f, 99, 0.5f));
    }
    for (uint32_t i = 0; i < 64; i++) {
        aviary_add(&birds, 0, vec3(9, (float)i / 4, 9), random_in_cube(&seed, 6));
    }
    for (int step = 0; step < 90; step++) {
        aviary_run(&birds, 1);
        for (uint32_t i = 0; i < birds.count; i++) {
            bw_vec3 at = birds.positions[i];
            float x = at.x - 2 * clamp_float(roundf(at.x / 2), 0, SIDE - 1);
            float z = at.z - 2 * clamp_float(roundf(at.z / 2), 0, SIDE - 1);
            assert_above(fmaxf(fabsf(x), fabsf(z)), 0.5);
        }
    }
    aviary_destroy(&birds);
}

TEST(a_planar_flock_walks_freely_on_a_floor) {
    aviary birds = aviary_for(1);
    assert_ok(bw_flock_set(birds.world, birds.flock, BW_FLOCK_PLANAR, 1));
    aviary_add_box(&birds, vec3(0, -1, 0), vec3(100, 1, 100));
    aviary_add(&birds, 0, vec3(0, 0, 0), vec3(6, 0, 0));
    aviary_run(&birds, 120);
    assert_vec3_near(birds.positions[0], vec3(12, 0, 0), 0.05);
    aviary_destroy(&birds);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(boids_that_look_ahead_fly_around_every_shape_without_touching_it),
        cmocka_unit_test(boids_that_do_not_look_touch_every_shape_and_stay_out),
        cmocka_unit_test(boids_pass_through_a_collider_outside_their_mask),
        cmocka_unit_test(a_moving_collider_sweeps_boids_aside_far_from_the_origin),
        cmocka_unit_test(no_boid_enters_any_tree_of_a_forest_that_is_too_thick_to_list),
        cmocka_unit_test(a_planar_flock_walks_freely_on_a_floor),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

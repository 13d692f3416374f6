// Particles against each shape, checked by brute force, and Coulomb's law of friction.
#include "support/fixtures.h"

#define THICKNESS 0.01f

// Distances outside each shape, written the slow and obvious way.
static float distance_to(const bw_collider_def *def, bw_vec3 point) {
    bw_vec3 offset = vec3_sub(point, def->center);
    if (def->shape == BW_SHAPE_PLANE) {
        return vec3_dot(offset, vec3_unit(def->normal));
    }
    if (def->shape == BW_SHAPE_BOX) {
        bw_vec3 local = quat_rotate(quat_conjugate(def->rotation), offset);
        bw_vec3 excess =
            vec3_sub(vec3(fabsf(local.x), fabsf(local.y), fabsf(local.z)), def->half_size);
        return vec3_length(vec3_max(excess, vec3(0, 0, 0))) +
               min_float(max_float(excess.x, max_float(excess.y, excess.z)), 0);
    }
    float nearest = vec3_length(offset) - def->radius;
    for (int i = 0; def->shape == BW_SHAPE_CAPSULE && i <= 300; i++) {
        float t = (float)i / 300;
        nearest = min_float(nearest, vec3_distance(point, vec3_lerp(def->center, def->end, t)) -
                                         lerp_float(def->radius, def->end_radius, t));
    }
    return nearest;
}

static bw_vec3 random_vector(uint64_t *seed, float lowest, float highest) {
    float x = random_between(seed, lowest, highest);
    float y = random_between(seed, lowest, highest);
    return vec3(x, y, random_between(seed, lowest, highest));
}

// Somewhere across the cape.
static bw_collider_def random_collider(uint64_t *seed, bw_shape shape) {
    bw_collider_def def = bw_collider_def_default();
    def.shape = shape;
    def.center = vec3_add(vec3(0, 0.8f, 0), random_vector(seed, -0.07f, 0.07f));
    def.end = vec3_add(def.center, random_vector(seed, -0.25f, 0.25f));
    def.radius = random_between(seed, 0.12f, 0.3f);
    def.end_radius = random_below(seed, 3) ? random_between(seed, 0.02f, 0.3f) : def.radius;
    def.half_size = random_vector(seed, 0.12f, 0.3f);
    def.rotation = bwi_quat_from_rotation_vector(random_vector(seed, -2, 2));
    def.normal = random_vector(seed, -2, 2);
    return def;
}

// A reset pushes the rest shape out and does nothing else, so each particle's move can be checked.
TEST(a_particle_leaves_each_shape_by_the_shortest_way_and_no_other_moves) {
    uint64_t seed = 5;
    fixture cape = fixture_cape();
    fixture_set(&cape, BW_CLOTH_THICKNESS, THICKNESS);
    fixture_set(&cape, BW_CLOTH_SURFACE_COLLISION, 0);
    wearer hero = wearer_alone(&cape);
    for (uint32_t trial = 0; trial < 48; trial++) {
        bw_collider_def def = random_collider(&seed, (bw_shape)(trial % 4));
        def.inside = trial % 8 == 4;
        float side = def.inside ? -1.0f : 1;
        bw_collider collider = bw_collider_create(hero.world, &def, NULL);
        assert_ok(bw_character_reset(hero.world, hero.character));
        wearer_read(&hero);
        uint32_t pushed = 0;
        for (uint32_t i = CAPE_COLUMNS; i < hero.info->particle_count; i++) {
            bw_vec3 rest = hero.info->rest_positions[i];
            float depth = max_float(THICKNESS - side * distance_to(&def, rest), 0);
            assert_near(vec3_distance(hero.particles[i], rest), depth, 2e-4);
            assert_above(side * distance_to(&def, hero.particles[i]), THICKNESS - 2e-4);
            pushed += depth > 0;
        }
        assert_above(pushed, 1);
        assert_ok(bw_collider_destroy(hero.world, collider));
    }
    wearer_destroy(&hero);
}

static builder_vertex mat_vertex(const void *context, float u, float v) {
    (void)context;
    return (builder_vertex){.position = {0.3f * u, THICKNESS, 0.3f * v}};
}

// On a slope of angle a, a mat accelerates at g (sin a - friction cos a), or stays put.
TEST(friction_holds_a_mat_on_a_slope_up_to_its_coefficient) {
    const float friction = 0.5f;
    for (int tenths = 3; tenths <= 9; tenths += 3) {
        fixture mat =
            fixture_of_surface(&(builder_surface){BUILDER_SHEET, 4, 4, mat_vertex, NULL}, 0);
        setup_add_collider(mat.setup, "plane", NULL);
        fixture_set(&mat, BW_CLOTH_THICKNESS, THICKNESS);
        fixture_set(&mat, BW_CLOTH_FRICTION, friction);
        fixture_set(&mat, BW_CLOTH_DAMPING, 0);
        wearer hero = wearer_alone(&mat);
        float slope = (float)tenths / 10;
        assert_ok(bw_world_set(hero.world, BW_WORLD_AIR_DENSITY, 0));
        assert_ok(bw_world_set_gravity(hero.world, vec3(10 * slope, -10, 0)));
        run_for(hero.world, 1);
        double slide = 10 * max_float(slope - friction, 0) / 2;
        assert_near(wearer_read(&hero)[0].x, slide, 1e-4 + 0.02 * slide);
        wearer_destroy(&hero);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_particle_leaves_each_shape_by_the_shortest_way_and_no_other_moves),
        cmocka_unit_test(friction_holds_a_mat_on_a_slope_up_to_its_coefficient),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

#include "support/testing.h"

#include "mesh/closest.h"
#include "mesh/triangle.h"
#include "mesh/weld.h"

enum { TRIANGLES = 101, CORNERS = 3 * TRIANGLES };

typedef struct soup {
    bwi_arena arena;
    bw_vec3 positions[CORNERS];
    uint32_t triangles[CORNERS];
    bwi_triangle_tree tree;
} soup;

static bw_vec3 random_point(uint64_t *seed, float reach) {
    float x = random_between(seed, -reach, reach);
    float y = random_between(seed, -reach, reach);
    return vec3(x, y, random_between(seed, -reach, reach));
}

static void scatter(soup *mesh, uint64_t *seed) {
    for (uint32_t i = 0; i < CORNERS; i++) {
        mesh->triangles[i] = i;
        mesh->positions[i] = i % 3 ? vec3_add(mesh->positions[i - 1], random_point(seed, 0.3f))
                                   : random_point(seed, 1);
    }
    mesh->positions[1] = mesh->positions[0];
}

static void build(soup *mesh, uint64_t *seed) {
    scatter(mesh, seed);
    assert_ok(bwi_arena_init(&mesh->arena, NULL, NULL));
    assert_true(bwi_triangle_tree_build(&mesh->tree, mesh->positions, mesh->triangles, TRIANGLES,
                                        &mesh->arena));
}

static float nearest_sample(const soup *mesh, bw_vec3 point) {
    enum { STEPS = 30 };
    float nearest = INFINITY;
    for (size_t first = 0; first < CORNERS; first += 3) {
        for (int u = 0; u <= STEPS; u++) {
            for (int v = 0; u + v <= STEPS; v++) {
                const float weights[3] = {0, (float)u / STEPS, (float)v / STEPS};
                bw_vec3 sample = triangle_point(mesh->positions, mesh->triangles + first, weights);
                nearest = min_float(nearest, vec3_distance(sample, point));
            }
        }
    }
    return nearest;
}

TEST(no_point_of_the_mesh_is_closer_before_or_after_it_moves) {
    uint64_t seed = 1;
    soup mesh;
    build(&mesh, &seed);
    for (int i = 0; i < 80; i++) {
        if (i == 40) {
            scatter(&mesh, &seed);
            bwi_triangle_tree_refit(&mesh.tree);
        }
        bw_vec3 point = random_point(&seed, 1.5f);
        bwi_closest found = bwi_closest_point(&mesh.tree, point);
        float sampled = nearest_sample(&mesh, point);
        assert_between(found.distance, sampled - 0.02, sampled + 1e-6);
        assert_near(found.weights[0] + found.weights[1] + found.weights[2], 1, 1e-6);
        assert_above(min_float(found.weights[0], min_float(found.weights[1], found.weights[2])), 0);
    }
    bwi_arena_free(&mesh.arena);
}

TEST(hidden_triangles_are_left_out_until_they_are_shown_again) {
    uint64_t seed = 3;
    soup mesh;
    build(&mesh, &seed);
    bool hidden[CORNERS] = {0};
    mesh.tree.hidden = hidden;
    // All are hidden in order, and then they come and go.
    for (uint32_t i = 0; i < 4 * TRIANGLES; i++) {
        uint32_t place = i < TRIANGLES ? i : random_below(&seed, TRIANGLES);
        hidden[3 * mesh.tree.order[place]] ^= true;
        bwi_triangle_tree_refit_place(&mesh.tree, place);
        bw_vec3 point = random_point(&seed, 1.5f);
        float nearest = INFINITY;
        for (uint32_t triangle = 0; triangle < TRIANGLES; triangle++) {
            bwi_closest on =
                bwi_closest_on_triangle(mesh.positions, mesh.triangles, triangle, point);
            nearest = hidden[3 * triangle] ? nearest : min_float(on.distance, nearest);
        }
        assert_between(bwi_closest_point(&mesh.tree, point).distance, nearest, nearest + 1e-6);
    }
    bwi_arena_free(&mesh.arena);
}

TEST(a_ray_aimed_at_a_triangle_stops_on_the_mesh_no_later) {
    uint64_t seed = 2;
    soup mesh;
    build(&mesh, &seed);
    const float inside[3] = {0.2f, 0.3f, 0.5f};
    for (size_t first = 3; first < CORNERS; first += 3) {
        bw_vec3 origin = random_point(&seed, 1.5f);
        bw_vec3 target = triangle_point(mesh.positions, mesh.triangles + first, inside);
        bw_vec3 direction = vec3_unit(vec3_sub(target, origin));
        bwi_hit hit = bwi_cast_ray(&mesh.tree, origin, direction);
        assert_below(hit.distance, vec3_distance(origin, target) + 1e-3);
        bwi_closest at =
            bwi_closest_point(&mesh.tree, vec3_add_scaled(origin, direction, hit.distance));
        assert_below(at.distance, 1e-4);
        bw_vec3 normal = triangle_cross(mesh.positions, mesh.triangles + 3 * (size_t)at.triangle);
        assert_int_equal(hit.from_behind, vec3_dot(normal, direction) > 0);
    }
    assert_true(isinf(bwi_cast_ray(&mesh.tree, vec3(0, 5, 0), vec3(0, 1, 0)).distance));
    bwi_arena_free(&mesh.arena);
}

TEST(welding_agrees_with_brute_force) {
    enum { COUNT = 2000 };
    const float tolerance = 0.03f;
    uint64_t seed = 3;
    bw_vec3 positions[COUNT];
    for (int i = 0; i < COUNT; i++) {
        positions[i] = random_point(&seed, 0.4f);
    }
    bwi_arena arena;
    assert_ok(bwi_arena_init(&arena, NULL, NULL));
    const uint32_t *firsts = bwi_weld(positions, COUNT, tolerance, &arena);
    uint32_t welded = 0;
    for (uint32_t i = 0; i < COUNT; i++) {
        uint32_t expected = 0;
        while (expected < i && (firsts[expected] != expected ||
                                vec3_distance(positions[expected], positions[i]) > tolerance)) {
            expected++;
        }
        assert_int_equal(firsts[i], expected);
        welded += expected != i;
    }
    assert_above(welded, 100);
    bwi_arena_free(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_point_of_the_mesh_is_closer_before_or_after_it_moves),
        cmocka_unit_test(hidden_triangles_are_left_out_until_they_are_shown_again),
        cmocka_unit_test(a_ray_aimed_at_a_triangle_stops_on_the_mesh_no_later),
        cmocka_unit_test(welding_agrees_with_brute_force),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

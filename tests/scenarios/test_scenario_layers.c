// A coat 1 cm outside the skirt spins at 360 degrees a second for 3 s, and stops dead.
#include "support/fixtures.h"

#include "mesh/closest.h"
#include "mesh/triangle.h"

#define HEM_HEIGHT 0.55f

enum { COAT_PARTICLES = COAT_COLUMNS * COAT_ROWS };

// By brute force. A vertex whose nearest point is on the hem is below the skirt, and on no side.
static float share_on_wrong_side(wearer *coat) {
    bw_vec3 skirt[SKIRT_COLUMNS * SKIRT_ROWS];
    bw_cloth lower = bw_character_cloth(coat->world, coat->character, 1);
    const bw_cloth_info *info = bw_cloth_describe(coat->world, lower);
    assert_ok(bw_cloth_read_particles(coat->world, lower, (bw_output){.data = &skirt->x},
                                      SKIRT_COLUMNS * SKIRT_ROWS));
    uint32_t count = coat->info->particle_count;
    bwi_arena arena;
    bwi_arena_init(&arena, NULL, NULL);
    bwi_triangle_tree tree;
    assert_true(
        bwi_triangle_tree_build(&tree, skirt, info->triangles, info->triangle_count, &arena));
    const bw_vec3 *points = wearer_read(coat);
    uint32_t wrong = 0;
    for (uint32_t i = 0; i < count; i++) {
        bwi_closest near = bwi_closest_point(&tree, points[i]);
        const uint32_t *corners = &info->triangles[3 * near.triangle];
        bool on_hem = true;
        for (int k = 0; k < 3; k++) {
            on_hem &=
                near.weights[k] == 0 || info->rest_positions[corners[k]].y < HEM_HEIGHT + 0.01f;
        }
        bw_vec3 rest = info->rest_positions[corners[0]];
        float outward =
            vec3_dot(triangle_cross(info->rest_positions, corners), vec3(rest.x, 0, rest.z));
        wrong +=
            !on_hem &&
            outward * vec3_dot(vec3_sub(points[i], near.point), triangle_cross(skirt, corners)) < 0;
    }
    bwi_arena_free(&arena);
    return (float)wrong / (float)count;
}

typedef struct outcome {
    float worst, last; // Shares on the wrong side.
    float widest;      // The coat's hem.
} outcome;

static outcome spin_and_stop(fixture *clothes) {
    wearer coat = wearer_alone(clothes);
    outcome result = {0};
    run_for(coat.world, 1);
    for (int frame = 1; frame <= 4 * 60; frame++) {
        bw_placement root = bw_placement_identity();
        float angle = 2 * BWI_PI * min_float((float)frame * FRAME, 3);
        root.rotation = bwi_quat_from_rotation_vector(vec3(0, angle, 0));
        assert_ok(bw_character_set_pose(coat.world, coat.character, &root, coat.skeleton->rest,
                                        coat.skeleton->joint_count));
        assert_ok(bw_world_step(coat.world, FRAME));
        result.last = share_on_wrong_side(&coat);
        result.worst = max_float(result.worst, result.last);
        bw_vec3 hem = coat.particles[coat.info->particle_count - 1];
        result.widest = max_float(result.widest, vec3_length(vec3(hem.x, 0, hem.z)));
    }
    wearer_destroy(&coat);
    return result;
}

TEST(a_coat_stays_outside_a_spinning_skirt) {
    fixture clothes = fixture_coat_and_skirt();
    outcome result = spin_and_stop(&clothes);
    assert_below(result.worst, 0.01);
    assert_below(result.last, 0);
    assert_above(result.widest, 0.3);
}

TEST(without_layers_the_skirt_comes_through) {
    fixture clothes = fixture_coat_and_skirt();
    bw_setup_set_list(clothes.setup, clothes.garment, "over");
    assert_above(spin_and_stop(&clothes).worst, 0.1);
}

// The first half of the chains are the coat's, and the second half the skirt's.
static bw_vec3 two_cones(float u, float v) {
    float radius = lerp_float(0.15f, 0.3f, v) + (u < 0.5f ? 0.01f : 0);
    return vec3(radius * bwi_sin(4 * BWI_PI * u), lerp_float(1, HEM_HEIGHT, v),
                radius * bwi_cos(4 * BWI_PI * u));
}

// The coat feels twice the gravity, so the skirt flies up into it. Their order is found.
static fixture coat_and_skirt_of_chains(void) {
    enum { CHAINS = 12, BONES = 5 };
    fixture clothes = fixture_of_chains(2 * CHAINS, BONES, two_cones);
    const bw_value garments[2] = {clothes.garment, setup_add_chains(clothes.setup, "Skirt")};
    for (uint32_t layer = 0; layer < 2; layer++) {
        bw_setup_set_list(clothes.setup, garments[layer], "roots");
        bw_setup_set_text(clothes.setup, garments[layer], "links", "loop");
        bw_setup_set_boolean(clothes.setup, garments[layer], "tip", false);
        for (uint32_t chain = layer * CHAINS; chain < (layer + 1) * CHAINS; chain++) {
            setup_add_root(
                clothes.setup, garments[layer],
                bw_model_skeleton(clothes.model)->names[FIXTURE_JOINTS + chain * (BONES + 1)]);
        }
    }
    bw_setup_set_boolean(clothes.setup, bw_setup_root(clothes.setup), "automatic", true);
    fixture_set(&clothes, BW_CLOTH_GRAVITY, 2);
    return clothes;
}

TEST(chains_stay_outside_a_spinning_skirt_of_chains) {
    fixture clothes = coat_and_skirt_of_chains();
    outcome result = spin_and_stop(&clothes);
    assert_below(result.worst, 0.01);
    assert_below(result.last, 0);
    fixture twin = coat_and_skirt_of_chains();
    bw_setup_set_list(twin.setup, twin.garment, "over");
    assert_above(spin_and_stop(&twin).worst, 0.1);
}

// The spheres' centres are the coat's own rest positions, since both follow the root.
TEST(a_coat_stays_within_its_spheres) {
    fixture clothes = fixture_coat_and_skirt();
    fixture_set(&clothes, BW_CLOTH_LAYER_RADIUS, 0.02f);
    fixture_set(&clothes, BW_CLOTH_LAYER_GAP, 0);
    wearer coat = wearer_alone(&clothes);
    bw_cloth skirt = bw_character_cloth(coat.world, coat.character, 1);
    assert_ok(bw_cloth_set(coat.world, skirt, BW_CLOTH_MAX_DISTANCE, 0));
    assert_ok(bw_cloth_set(coat.world, coat.cloth, BW_CLOTH_GRAVITY, -1));
    float furthest[2] = {0};
    for (int off = 0; off < 2; off++) {
        run_for(coat.world, 1);
        wearer_read(&coat);
        for (uint32_t i = 0; i < COAT_PARTICLES; i++) {
            furthest[off] = max_float(
                furthest[off], vec3_distance(coat.particles[i], coat.info->rest_positions[i]));
        }
        assert_ok(bw_cloth_set(coat.world, coat.cloth, BW_CLOTH_LAYER_RADIUS, 1000));
        assert_ok(bw_cloth_set(coat.world, coat.cloth, BW_CLOTH_GRAVITY, -10));
    }
    assert_between(furthest[0], 0.005, 0.03);
    assert_above(furthest[1], 0.05);
    wearer_destroy(&coat);
}

TEST(layers_come_to_rest_on_each_other) {
    fixture clothes = fixture_coat_and_skirt();
    wearer coat = wearer_alone(&clothes);
    for (uint32_t i = 0; i < 2; i++) {
        bw_cloth cloth = bw_character_cloth(coat.world, coat.character, i);
        assert_ok(bw_cloth_set(coat.world, cloth, BW_CLOTH_SLEEP_SPEED, 0));
    }
    run_for(coat.world, 6);
    wearer_read(&coat);
    for (int frame = 0; frame < 120; frame++) {
        run_for(coat.world, FRAME);
        assert_below(wearer_movement(&coat), 0.05e-3);
    }
    wearer_destroy(&coat);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_coat_stays_outside_a_spinning_skirt),
        cmocka_unit_test(without_layers_the_skirt_comes_through),
        cmocka_unit_test(chains_stay_outside_a_spinning_skirt_of_chains),
        cmocka_unit_test(a_coat_stays_within_its_spheres),
        cmocka_unit_test(layers_come_to_rest_on_each_other),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

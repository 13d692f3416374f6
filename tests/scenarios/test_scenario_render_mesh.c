// A detailed skirt, as an artist would model it, follows a generated proxy of 128 vertices.
#include "support/fixtures.h"

#include "scenes/setup_edit.h"

// The outside and the lining are each two panels, whose UVs mirror each other.
enum {
    SIDE = 70,
    PANEL_VERTICES = SIDE * SIDE,
    PANELS = 4,
    FIRST_BUTTON = PANELS * PANEL_VERTICES,
    BUTTONS = 100,
    VERTICES = FIRST_BUTTON + 4 * BUTTONS,
    TRIANGLES = 2 * (PANELS * (SIDE - 1) * (SIDE - 1) + BUTTONS),
};

typedef struct vertex {
    bw_vec3 position, normal, tangent;
    float tangent_sign;
    float uv[2];
} vertex;

static vertex source[VERTICES];
static vertex result[VERTICES];

// `turns` is a place around the waist. Its whole part is dropped, so that seams match exactly.
static vertex on_cone(float turns, float down, float lift) {
    float angle = 2 * BWI_PI * (turns - floorf(turns));
    bw_vec3 outward = vec3(bwi_sin(angle), 0, bwi_cos(angle));
    float radius = lerp_float(0.15f, 0.3f, down) + lift;
    return (vertex){.position = vec3_add_scaled(vec3(0, 1 - 0.45f * down, 0), outward, radius),
                    .normal = vec3_unit(vec3_add_scaled(vec3(0, 1, 0), outward, 3)),
                    .tangent = vec3(outward.z, 0, -outward.x),
                    .tangent_sign = 1,
                    .uv = {2 * turns, down}};
}

// The fixture needs a mesh of its own, which plays no part here.
static builder_vertex spare_vertex(const void *context, float u, float v) {
    (void)context;
    return (builder_vertex){.position = on_cone(u, v, -0.1f).position};
}

static vertex panel_vertex(uint32_t panel, uint32_t column, uint32_t row) {
    bool is_mirrored = panel % 2 == 1;
    bool is_lining = panel >= 2;
    float turns = ((float)column / (SIDE - 1) + (float)is_mirrored) / 2;
    vertex made = on_cone(turns, (float)row / (SIDE - 1), is_lining ? -0.002f : 0);
    if (is_mirrored) {
        made.uv[0] = 2 - made.uv[0];
        made.tangent = vec3_scale(made.tangent, -1);
    }
    made.normal = vec3_scale(made.normal, is_lining ? -1 : 1);
    made.tangent_sign = is_mirrored == is_lining ? 1 : -1;
    return made;
}

static uint32_t *add_quad(uint32_t *corners, uint32_t first, uint32_t row_length, bool flipped) {
    const uint32_t steps[6] = {0, row_length, row_length + 1, 0, row_length + 1, 1};
    for (uint32_t k = 0; k < 6; k++) {
        *corners++ = first + steps[flipped ? 5 - k : k];
    }
    return corners;
}

static void model_skirt(uint32_t *corners) {
    for (uint32_t i = 0; i < FIRST_BUTTON; i++) {
        uint32_t panel = i / PANEL_VERTICES;
        uint32_t column = i % SIDE;
        uint32_t row = i / SIDE % SIDE;
        source[i] = panel_vertex(panel, column, row);
        if (column + 1 < SIDE && row + 1 < SIDE) {
            corners = add_quad(corners, i, SIDE, panel >= 2);
        }
    }
    uint64_t seed = 3;
    for (uint32_t first = FIRST_BUTTON; first < VERTICES; first += 4) {
        float turns = random_between(&seed, 0, 1);
        float down = random_between(&seed, 0.05f, 0.9f);
        for (uint32_t k = 0; k < 4; k++) {
            source[first + k] =
                on_cone(turns + (k % 2 ? 0.008f : 0), down + (k >= 2 ? 0.025f : 0), 0.004f);
        }
        corners = add_quad(corners, first, 2, false);
    }
}

static wearer wear_detailed_skirt(void) {
    static uint32_t triangles[3 * TRIANGLES];
    model_skirt(triangles);
    bw_mesh mesh = bw_mesh_default();
    mesh.name = "Detail";
    mesh.joint = FIXTURE_ROOT;
    mesh.vertex_count = VERTICES;
    mesh.triangle_count = TRIANGLES;
    mesh.triangles = triangles;
    mesh.positions = (bw_input){&source->position.x, sizeof *source};
    mesh.normals = (bw_input){&source->normal.x, sizeof *source};
    mesh.tangents = (bw_input){&source->tangent.x, sizeof *source};
    mesh.uvs = (bw_input){source->uv, sizeof *source};

    fixture skirt =
        fixture_of_surface(&(builder_surface){BUILDER_TUBE, 3, 2, spare_vertex, NULL}, 0);
    bw_setup_set_number(skirt.setup, setup_add_fixed_rule(skirt.setup, skirt.garment), "above", 1);
    assert_ok(bw_model_add_mesh(skirt.model, &mesh, NULL));
    bw_setup_set_text(skirt.setup, skirt.garment, "meshes", "Detail");
    bw_value proxy = bw_setup_set_object(skirt.setup, skirt.garment, "proxy");
    bw_setup_set_number(skirt.setup, proxy, "vertices", 128);
    wearer hero = wearer_alone(&skirt);
    assert_int_equal(VERTICES, 20000);
    assert_between(hero.info->particle_count, 126, 128);
    return hero;
}

static void read_result(const wearer *hero) {
    bw_vertex_layout layout = bw_vertex_layout_default();
    layout.capacity = VERTICES;
    layout.positions = (bw_output){&result->position.x, sizeof *result};
    layout.normals = (bw_output){&result->normal.x, sizeof *result};
    layout.tangents = (bw_output){&result->tangent.x, sizeof *result};
    assert_ok(bw_cloth_read_vertices(hero->world, hero->cloth, 0, &layout));
}

static float degrees_between(bw_vec3 a, bw_vec3 b) {
    return atan2f(vec3_length(vec3_cross(a, b)), vec3_dot(a, b)) * 180 / BWI_PI;
}

static void assert_result_is_source_turned(bw_quat turn) {
    for (uint32_t i = 0; i < VERTICES; i++) {
        assert_vec3_near(result[i].position, quat_rotate(turn, source[i].position), 0.01e-3);
        assert_below(degrees_between(result[i].normal, quat_rotate(turn, source[i].normal)), 0.1);
        assert_below(degrees_between(result[i].tangent, quat_rotate(turn, source[i].tangent)), 0.1);
        assert_near(vec3_length(result[i].normal), 1, 0.001);
        assert_near(result[i].tangent_sign, source[i].tangent_sign, 0);
    }
}

TEST(at_rest_the_mesh_is_its_source) {
    wearer hero = wear_detailed_skirt();
    read_result(&hero);
    assert_result_is_source_turned(quat_identity());
    wearer_destroy(&hero);
}

TEST(turned_rigidly_the_mesh_is_its_source_turned) {
    wearer hero = wear_detailed_skirt();
    const bw_vec3 turns[] = {{0, 1, 0}, {BWI_PI, 0, 0}, {1.1f, -2, 0.7f}};
    for (size_t i = 0; i < sizeof turns / sizeof *turns; i++) {
        bw_transform root = bw_transform_identity();
        root.rotation = bwi_quat_from_rotation_vector(turns[i]);
        assert_ok(wearer_pose_joint(&hero, FIXTURE_ROOT, root));
        assert_ok(bw_character_reset(hero.world, hero.character));
        read_result(&hero);
        assert_result_is_source_turned(root.rotation);
    }
    wearer_destroy(&hero);
}

// A panel's last column is sewn to the first of its mirror.
static void assert_seams_are_shut(void) {
    for (uint32_t panel = 0; panel < PANELS; panel++) {
        for (uint32_t row = 0; row < SIDE; row++) {
            const vertex *end = &result[panel * PANEL_VERTICES + row * SIDE + SIDE - 1];
            const vertex *start = &result[(panel ^ 1) * PANEL_VERTICES + row * SIDE];
            assert_vec3_near(end->position, start->position, 0.01e-3);
            assert_below(degrees_between(end->normal, start->normal), 0.1);
        }
    }
}

static void assert_bounds_hold_every_vertex(const wearer *hero) {
    bw_vec3 lower;
    bw_vec3 upper;
    assert_ok(bw_cloth_read_bounds(hero->world, hero->cloth, &lower, &upper));
    assert_below(vec3_distance(lower, upper), 2);
    for (uint32_t i = 0; i < VERTICES; i++) {
        assert_between(result[i].position.x, lower.x, upper.x);
        assert_between(result[i].position.y, lower.y, upper.y);
        assert_between(result[i].position.z, lower.z, upper.z);
    }
}

TEST(in_motion_seams_stay_shut_signs_are_kept_and_bounds_hold) {
    wearer hero = wear_detailed_skirt();
    assert_ok(bw_world_set_wind(hero.world, vec3(6, 0, 2)));
    float furthest = 0;
    for (int moment = 0; moment < 8; moment++) {
        run_for(hero.world, 0.2f);
        read_result(&hero);
        assert_seams_are_shut();
        assert_bounds_hold_every_vertex(&hero);
        for (uint32_t i = 0; i < VERTICES; i++) {
            assert_near(result[i].tangent_sign, source[i].tangent_sign, 0);
            furthest = max_float(furthest, vec3_distance(result[i].position, source[i].position));
        }
        for (uint32_t i = 0; i < 2 * PANEL_VERTICES; i++) {
            const vertex *lining = &result[i + 2 * PANEL_VERTICES];
            assert_vec3_near(lining->position, result[i].position, 0.01);
        }
    }
    assert_above(furthest, 0.1);
    wearer_destroy(&hero);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(at_rest_the_mesh_is_its_source),
        cmocka_unit_test(turned_rigidly_the_mesh_is_its_source_turned),
        cmocka_unit_test(in_motion_seams_stay_shut_signs_are_kept_and_bounds_hold),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

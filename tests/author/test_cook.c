// Cooking with explicit choices: rest shapes, welding, masks, maps and bindings.
#include "support/wardrobe.h"

#include "mesh/triangle.h"

#define PLAIN(garment) "{'automatic': false, 'garments': [{" garment "}]}"
#define SHEET(keys) PLAIN("'meshes': 'Sheet', " keys)

static uint32_t source_of(const bwi_binding *binding, size_t vertex) {
    return binding->influences.sources[vertex * binding->influences.count];
}

// BW_NONE where the vertex follows a particle.
static uint32_t joint_of(const bwi_pattern *pattern, size_t vertex) {
    uint32_t source = source_of(pattern->bindings, vertex);
    uint32_t particles = pattern->info.particle_count;
    return source < particles ? BW_NONE : pattern->bones[source - particles].joint;
}

// A bit for each particle.
static uint32_t fixed_bits(const bw_model *model, const char *json) {
    bw_outfit *outfit = cook_from(model, json);
    uint32_t bits = 0;
    for (uint32_t i = 0; i < outfit->patterns->info.particle_count; i++) {
        bits |= (uint32_t)outfit->patterns->info.fixed[i] << i;
    }
    bw_outfit_release(outfit);
    return bits;
}

TEST(with_automatic_off_there_is_only_what_the_setup_says) {
    bw_model *model = figure_with_sheet(3, 3);
    figure_add_body(model, true);
    bw_outfit *outfit = cook_once(model, SHEET("'fixed': [{'vertices': [0, 2]}]"));
    const bwi_pattern *pattern = outfit->patterns;
    assert_int_equal(outfit->collider_count, 0);
    assert_int_equal(count_fixed(&pattern->info), 2);
    for (uint32_t i = 0; i < BWI_CLOTH_PARAMETERS; i++) {
        assert_near(pattern->parameters[i], bw_parameter_at(BW_PARAMETERS_CLOTH, i)->default_value,
                    0);
        assert_null(pattern->maps[i]);
    }
    for (uint32_t vertex = 0; vertex < 9; vertex++) {
        bool is_fixed = vertex == 0 || vertex == 2;
        assert_int_equal(joint_of(pattern, vertex), is_fixed ? CHEST : BW_NONE);
        assert_true(is_fixed || source_of(pattern->bindings, vertex) == vertex);
    }
    assert_int_equal(pattern->bindings->influences.count, 1);
    assert_string_equal(bw_outfit_cloth(outfit, 0)->name, "Sheet");
    assert_string_equal(bw_outfit_cloth_mesh(outfit, 0, 0)->material, "Wool");
    assert_null(bw_outfit_cloth_mesh(outfit, 0, 1));
    assert_null(bw_outfit_cloth(outfit, 1));
    bw_outfit_release(outfit);
}

TEST(rules_unite_and_their_keys_intersect) {
    bw_model *model = figure_create(1);
    draft sheet = draft_start("Sheet", "Wool");
    draft_grid(&sheet, 3, 3, vec3(0, 1.5f, 0), CHEST);
    sheet.joints[7] = HIPS;
    draft_finish(&sheet, model);
    draft beside = draft_start("Beside", "Wool");
    draft_grid(&beside, 2, 2, vec3(0.2f, 1.5f, 0), CHEST);
    draft_finish(&beside, model);
    assert_int_equal(fixed_bits(model, SHEET("'fixed': [{'above': 1.5}]")), 0007);
    assert_int_equal(fixed_bits(model, SHEET("'fixed': [{'above': 1.35, 'below': 1.4}]")), 0070);
    assert_int_equal(fixed_bits(model, SHEET("'fixed': [{'joint': 'hips'}, {'vertices': [0]}]")),
                     0201);
    assert_int_equal(fixed_bits(model, SHEET("'fixed': [{'seams': true}]")), 0044);
    assert_int_equal(fixed_bits(model, SHEET("'fixed': [{'inside': {'shape': 'sphere', "
                                             "'joint': 'chest', 'radius': 0.11}}]")),
                     0310);
    assert_int_equal(fixed_bits(model, SHEET("'fixed': [{'inside': {'shape': 'box', 'half_size': "
                                             "[9, 0.05, 9], 'rotation': [0, 0, 1, 1]}}]")),
                     0111);
    // Sewn together, the second mesh's vertices 1 and 3 are particles 9 and 10.
    assert_int_equal(fixed_bits(model, PLAIN("'meshes': ['Sheet', 'Beside'], 'fixed': ["
                                             "{'vertices': [10]}, "
                                             "{'mesh': 'Beside', 'vertices': [0]}]")),
                     01004);
    bw_model_destroy(model);
}

TEST(names_may_hold_colons_and_commas) {
    static const char *const names[][2] = {
        {"rig", "a"}, {"rig:coat", "red, dark"}, {"rig:coat", "red"}, {"rig:coat", "lining:1"}};
    bw_model *model = figure_create(1);
    for (int i = 0; i < 4; i++) {
        draft part = draft_start(names[i][0], names[i][1]);
        draft_grid(&part, 2, 2, vec3((float)i, 1, 0), HIPS);
        draft_finish(&part, model);
    }
    bw_outfit *text =
        cook_from(model, PLAIN("'name': '', 'meshes': 'rig:coat:red, dark,lining:1'"));
    bw_outfit *object = cook_once(model, PLAIN("'name': '', 'meshes': {'node': 'rig:coat', "
                                               "'materials': ['lining:1', 'red, dark']}"));
    assert_int_equal(bw_outfit_cloth(text, 0)->mesh_count, 2);
    assert_int_equal(bw_outfit_cloth_mesh(text, 0, 0)->model_mesh, 1);
    assert_int_equal(bw_outfit_cloth_mesh(text, 0, 1)->model_mesh, 3);
    assert_same_bytes(text, object);
    bw_outfit_release(text);
    bw_outfit_release(object);
}

// Every triangle of a 4 x 4 grid with vertices of its own, and a few flipped. Behind them are back
// faces, cut along the other diagonal, and last a repeat and two triangles of no area.
static bw_model *messy_sheet(void) {
    draft grid = draft_start("", "");
    draft_grid(&grid, 4, 4, vec3(0, 1.5f, 0), CHEST);
    draft mess = draft_start("Sheet", "Wool");
    for (uint32_t corner = 0; corner < 54; corner++) {
        bw_vec3 rounding = {corner % 2 ? 4e-7f : 0, 0, 0};
        draft_vertex(&mess, vec3_add(grid.positions[grid.triangles[corner]], rounding), CHEST);
    }
    for (uint32_t first = 0; first < 54; first += 3) {
        bool flipped = first % 21 == 0;
        draft_triangle(&mess, first, first + 1 + flipped, first + 2 - flipped);
    }
    for (uint32_t vertex = 0; vertex < 16; vertex++) {
        uint32_t back = draft_vertex(&mess, grid.positions[vertex], CHEST);
        if (vertex % 4 < 3 && vertex < 12) {
            draft_triangle(&mess, back, back + 1, back + 5);
            draft_triangle(&mess, back, back + 5, back + 4);
        }
    }
    draft_triangle(&mess, 3, 4, 5);
    draft_triangle(&mess, 54, 55, 56);
    draft_triangle(&mess, 0, 0, 1);
    bwi_arena_free(&grid.arena);
    bw_model *model = figure_create(1);
    draft_finish(&mess, model);
    return model;
}

TEST(a_messy_export_gives_one_clean_sheet_and_a_warning) {
    bw_outfit *outfit = cook_once(messy_sheet(), SHEET("'fixed': []"));
    const bw_cloth_info *cloth = bw_outfit_cloth(outfit, 0);
    assert_int_equal(cloth->particle_count, 16);
    assert_int_equal(cloth->triangle_count, 18);
    for (size_t i = 0; i < 18; i++) {
        assert_near(triangle_cross(cloth->rest_positions, cloth->triangles + 3 * i).z, 0.01, 1e-6);
    }
    assert_vec3_near(cloth->rest_positions[1], vec3(0, 1.4f, 0), 1e-6);
    const bwi_binding *binding = outfit->patterns->bindings;
    for (uint32_t vertex = 0; vertex < binding->info.vertex_count; vertex++) {
        assert_vec3_near(cloth->rest_positions[source_of(binding, vertex)],
                         binding->positions[vertex], 1e-6);
    }
    assert_vec3_near(binding->normals[3], vec3(0, 0, 1), 1e-5);
    assert_vec3_near(binding->normals[60], vec3(0, 0, -1), 1e-5);
    assert_int_equal(bw_outfit_warning_count(outfit), 1);
    assert_error(bw_outfit_warning(outfit, 0), BW_ERROR_DEGENERATE, "triangle 37 has no area");
    bw_outfit_release(outfit);
}

TEST(left_out_vertices_cost_no_particles_and_their_edge_holds_the_rest) {
    bw_outfit *outfit = cook_once(figure_with_sheet(3, 5), SHEET("'left_out': [{'above': 1.3}]"));
    const bwi_pattern *pattern = outfit->patterns;
    assert_int_equal(pattern->info.particle_count, 9);
    assert_int_equal(pattern->info.triangle_count, 8);
    for (uint32_t i = 0; i < 9; i++) {
        assert_int_equal(pattern->info.fixed[i], i < 3);
    }
    for (uint32_t vertex = 0; vertex < 15; vertex++) {
        assert_int_equal(joint_of(pattern, vertex), vertex < 9 ? CHEST : BW_NONE);
    }
    bw_outfit_release(outfit);
}

TEST(a_garment_that_cannot_move_gets_a_warning) {
    bw_outfit *outfit = cook_once(figure_with_sheet(3, 3), SHEET("'fixed': [{'above': 0}]"));
    assert_error(bw_outfit_warning(outfit, 0), BW_ERROR_MISSING, "every vertex is fixed");
    bw_outfit_release(outfit);
}

TEST(a_map_is_a_curve_from_the_fixed_edge_or_a_value_for_each_vertex) {
    bw_outfit *outfit =
        cook_once(figure_with_sheet(2, 5),
                  SHEET("'fixed': [{'above': 1.5}], 'parameters': {'drag': 2}, 'maps': {"
                        "'drag': {'curve': [[0.25, 1], [0.75, 3]]}, "
                        "'density': {'values': [0, 1, 2, 3, 4, 5, 6, 7, 8, 9]}}"));
    const float by_row[] = {1, 1, 2, 3, 3};
    for (uint32_t i = 0; i < 10; i++) {
        assert_near(outfit->patterns->maps[BW_CLOTH_DRAG][i], by_row[i / 2], 1e-4);
        assert_near(outfit->patterns->maps[BW_CLOTH_DENSITY][i], i, 0);
    }
    assert_near(outfit->patterns->parameters[BW_CLOTH_DRAG], 2, 0);
    bw_outfit_release(outfit);
}

TEST(colliders_are_in_metres_whatever_the_unit) {
    bw_model *model = figure_create(100);
    figure_add_skirt(model);
    bw_outfit *outfit = cook_once(
        model, "{'garments': [{'meshes': 'Skirt'}], 'colliders': ["
               "{'shape': 'capsule', 'joint': 'thigh.L', 'radius': 0.07, 'end': [0, -0.4, 0]},"
               "{'shape': 'plane', 'name': 'floor', 'normal': [0, 2, 0], 'groups': 6}]}");
    const bwi_outfit_collider *colliders = outfit->colliders;
    assert_int_equal(outfit->collider_count, 2);
    assert_int_equal(colliders[0].joint, LEFT_THIGH);
    assert_near(colliders[0].shape.end_radius, 7, 1e-4);
    assert_vec3_near(colliders[0].shape.end, vec3(0, -40, 0), 1e-4);
    assert_int_equal(colliders[1].joint, BW_NONE);
    assert_int_equal(colliders[1].shape.groups, 6);
    assert_string_equal(colliders[1].name, "floor");
    assert_vec3_near(colliders[1].shape.normal, vec3(0, 1, 0), 0);
    bw_outfit_release(outfit);
}

// One triangle on the second of two joints, with a morph target at half weight.
static bw_model *triangle_model(bw_transform node, const bw_matrix *inverse_binds) {
    static const char *const names[] = {"root", "node"};
    static const uint32_t indices[] = {0, 1, 2};
    static const uint32_t parents[] = {BW_NONE, 0};
    static const float positions[] = {0, 0, 0, 1, 0, 0, 0, 1, 0};
    static const float tangents[] = {1, 0, 0, 1, 1, 0, 0, 1, 1, 0, 0, -1};
    static const float offsets[] = {0, 0, 0, 0, 0, 0, 0, 2, 0};
    static const float weights[] = {1, 1, 1};
    static const float half = 0.5f;
    static const uint16_t influences[] = {0, 1, 1};
    const bw_transform rest[] = {bw_transform_identity(), node};
    bw_skeleton skeleton = {sizeof skeleton, 2, names, parents, rest};
    bw_mesh mesh = {sizeof mesh,
                    1,
                    "Sheet",
                    .vertex_count = 3,
                    .triangle_count = 1,
                    .triangles = indices,
                    .positions.data = positions,
                    .tangents.data = tangents,
                    .morph_count = 1,
                    .morph_positions = offsets,
                    .morph_weights = &half};
    if (inverse_binds) {
        mesh.skin_joint_count = 2;
        mesh.skin_joints = indices;
        mesh.inverse_binds = inverse_binds;
        mesh.influence_count = 1;
        mesh.influences = influences;
        mesh.weights = weights;
    }
    bw_model *model = bw_model_create(&skeleton, NULL, NULL);
    assert_ok(bw_model_add_mesh(model, &mesh, NULL));
    return model;
}

// The outfit's bones must put each particle where the model's own skinning puts its vertex.
static void assert_skinned_as_the_model(const bw_model *model, const bwi_pattern *pattern) {
    bw_matrix joints[2];
    bw_vec3 expected[3];
    bw_vertex_layout layout = {sizeof layout, 3, .positions.data = &expected[0].x};
    assert_ok(bw_model_pose_joints(model, bw_model_skeleton(model)->rest, joints, 2));
    assert_ok(bw_model_pose_mesh(model, 0, joints, NULL, &layout));
    for (int i = 0; i < 3; i++) {
        const bwi_bone *bone = &pattern->bones[pattern->skin.sources[i]];
        bwi_affine joint = bwi_affine_from_matrix(&joints[bone->joint]);
        bw_vec3 local = affine_point(&bone->inverse_bind, pattern->info.rest_positions[i]);
        assert_vec3_near(affine_point(&joint, local), expected[i], 1e-5);
    }
}

TEST(a_rigid_child_takes_its_nodes_scale_and_mirror_and_its_default_morph) {
    bw_model *model = triangle_model((bw_transform){{0, 1, 0}, {0, 0, 0, 1}, {-2, 3, 1}}, NULL);
    bw_outfit *outfit = cook_from(model, SHEET("'fixed': []"));
    const bwi_pattern *pattern = outfit->patterns;
    assert_vec3_near(pattern->info.rest_positions[1], vec3(-2, 1, 0), 1e-6);
    assert_vec3_near(pattern->info.rest_positions[2], vec3(0, 7, 0), 1e-6);
    assert_above(triangle_cross(pattern->info.rest_positions, pattern->info.triangles).z, 1);
    assert_vec3_near(pattern->bindings->normals[0], vec3(0, 0, 1), 1e-6);
    assert_vec3_near(vec3_load(pattern->bindings->tangents), vec3(-1, 0, 0), 1e-6);
    assert_near(pattern->bindings->tangents[3], -1, 0);
    assert_near(pattern->bindings->tangents[11], 1, 0);
    assert_skinned_as_the_model(model, pattern);
    bw_outfit_release(outfit);
    bw_model_destroy(model);
}

TEST(the_rest_shape_is_the_bind_pose_however_the_nodes_stand) {
    // The mesh is stored with Z up, and its second joint has been turned since it was bound.
    const bwi_affine to_root = {{1, 0, 0}, {0, 0, -1}, {0, 1, 0}, {0, 0, 0}};
    const bwi_affine to_node = {{1, 0, 0}, {0, 0, -1}, {0, 1, 0}, {0, -1, 0}};
    const bw_matrix binds[] = {bwi_affine_to_matrix(&to_root), bwi_affine_to_matrix(&to_node)};
    bw_model *model =
        triangle_model((bw_transform){{0, 1, 0}, {0, 0, 0.6f, 0.8f}, {1, 1, 1}}, binds);
    bw_outfit *outfit = cook_from(model, SHEET("'fixed': []"));
    assert_vec3_near(outfit->patterns->info.rest_positions[1], vec3(1, 0, 0), 1e-6);
    assert_vec3_near(outfit->patterns->info.rest_positions[2], vec3(0, 0, -2), 1e-6);
    assert_skinned_as_the_model(model, outfit->patterns);
    bw_outfit_release(outfit);
    bw_model_destroy(model);
}

enum { SCATTERED = 300 };

// Loose triangles either side of the sheet, and then a copy of each vertex, as at a UV seam.
static void add_detail(bw_model *model) {
    uint64_t seed = 1;
    draft detail = draft_start("Detail", "Wool");
    for (uint32_t i = 0; i < SCATTERED; i++) {
        float x = random_between(&seed, 0, 0.3f);
        float y = random_between(&seed, 1.2f, 1.5f);
        draft_vertex(&detail, vec3(x, y, random_between(&seed, -0.22f, -0.18f)), HIPS);
    }
    for (uint32_t i = 0; i < SCATTERED; i++) {
        draft_vertex(&detail, vec3_add(detail.positions[i], vec3(2e-7f, 0, 0)), HIPS);
        draft_triangle(&detail, i, (i + 1) % SCATTERED, SCATTERED + (i + 2) % SCATTERED);
    }
    draft_finish(&detail, model);
}

TEST(a_proxy_carries_each_vertex_from_the_point_beneath_it) {
    bw_model *model = figure_with_sheet(4, 4);
    add_detail(model);
    bw_outfit *outfit = cook_once(
        model,
        PLAIN("'meshes': 'Detail', 'proxy': {'meshes': 'Sheet', 'fixed': [{'above': 1.4}]}"));
    const bwi_pattern *pattern = outfit->patterns;
    const bwi_influences *bound = &pattern->bindings->influences;
    assert_int_equal(pattern->info.particle_count, 16);
    assert_int_equal(bound->count, 4);
    for (size_t vertex = 0; vertex < SCATTERED; vertex++) {
        bw_vec3 position = pattern->bindings->positions[vertex];
        assert_true(position.y < 1.42f || joint_of(pattern, vertex) == HIPS);
        bw_vec3 beneath = {0};
        for (size_t i = 4 * vertex; position.y < 1.28f && i < 4 * vertex + 4; i++) {
            beneath = vec3_add_scaled(beneath, pattern->info.rest_positions[bound->sources[i]],
                                      bound->weights[i]);
        }
        assert_true(position.y >= 1.28f ||
                    vec3_distance(beneath, vec3(position.x, position.y, -0.2f)) < 0.005f);
    }
    size_t half = 4 * (size_t)SCATTERED;
    assert_memory_equal(bound->sources, bound->sources + half, half * sizeof *bound->sources);
    assert_memory_equal(bound->weights, bound->weights + half, half * sizeof *bound->weights);
    bw_outfit_release(outfit);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(with_automatic_off_there_is_only_what_the_setup_says),
        cmocka_unit_test(rules_unite_and_their_keys_intersect),
        cmocka_unit_test(names_may_hold_colons_and_commas),
        cmocka_unit_test(a_messy_export_gives_one_clean_sheet_and_a_warning),
        cmocka_unit_test(left_out_vertices_cost_no_particles_and_their_edge_holds_the_rest),
        cmocka_unit_test(a_garment_that_cannot_move_gets_a_warning),
        cmocka_unit_test(a_map_is_a_curve_from_the_fixed_edge_or_a_value_for_each_vertex),
        cmocka_unit_test(colliders_are_in_metres_whatever_the_unit),
        cmocka_unit_test(a_rigid_child_takes_its_nodes_scale_and_mirror_and_its_default_morph),
        cmocka_unit_test(the_rest_shape_is_the_bind_pose_however_the_nodes_stand),
        cmocka_unit_test(a_proxy_carries_each_vertex_from_the_point_beneath_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

// Wearing, refining and finding garments.
#include "support/wardrobe.h"

#include "author/surface.h"
#include "mesh/triangle.h"

#include <stdio.h>
#include <string.h>

static bw_model *bare_figure(void) {
    bw_model *model = figure_create(1);
    figure_add_body(model, true);
    return model;
}

static const bw_mesh *last_mesh(const bw_model *model) {
    return bw_model_mesh(model, bw_model_mesh_count(model) - 1);
}

// In centimetres, about the origin: a stocking that is too tight for the figure's leg.
static bw_model *stocking(void) {
    bw_model *garment = figure_create(1);
    const ring rings[] = {{10, 6, 6}, {5, 6, 6}, {0, 6, 6}, {-5, 6, 6}, {-10, 6, 6}, {-15, 6, 6}};
    draft tube = draft_start("Stocking", "Silk");
    draft_tube(&tube, 16, rings, 6, 0, ROOT);
    draft_finish(&tube, garment);
    return garment;
}

static bw_wear_def on_the_left_knee(void) {
    bw_wear_def def = bw_wear_def_default();
    def.placement.scale = vec3(0.01f, 0.01f, 0.01f);
    def.placement.translation = vec3(0.1f, 0.52f, 0);
    return def;
}

TEST(a_worn_garment_is_eased_out_of_the_body_and_follows_the_limb_under_it) {
    bw_model *model = bare_figure();
    bw_model *garment = stocking();
    bw_wear_def def = on_the_left_knee();
    assert_ok(bw_model_wear(model, garment, &def, NULL));
    const bw_mesh *worn = last_mesh(model);
    assert_string_equal(worn->name, "Stocking");
    assert_int_equal(worn->influence_count, 4);
    for (uint32_t i = 0; i < worn->vertex_count; i++) {
        bw_vec3 at = bwi_mesh_position(worn, i);
        uint32_t joint = worn->skin_joints[bwi_mesh_skin(worn, i).sources[0]];
        // The leg is a polygon, whose flats are a few millimetres inside its radius.
        assert_between(hypotf(at.x - 0.1f, at.z), LEG_RADIUS - 0.002, LEG_RADIUS + 0.025);
        assert_true(at.y < 0.56f || joint == LEFT_THIGH);
        assert_true(at.y > 0.44f || joint == LEFT_SHIN);
    }
    def.clearance = 0;
    assert_ok(bw_model_wear(model, garment, &def, NULL));
    bw_vec3 first = bwi_mesh_position(last_mesh(model), 0);
    assert_near(hypotf(first.x - 0.1f, first.z), 0.06, 1e-5);
    bw_model_destroy(garment);
    bw_model_destroy(model);
}

TEST(a_garment_that_is_not_on_the_body_is_refused_and_changes_nothing) {
    bw_model *model = bare_figure();
    bw_model *garment = stocking();
    bw_model *empty = figure_create(1);
    uint32_t count = bw_model_mesh_count(model);
    bw_error error;
    bw_wear_def def = on_the_left_knee();
    bw_model_wear(empty, garment, &def, &error);
    assert_error(&error, BW_ERROR_MISSING, "no skinned mesh");
    bw_model_wear(model, garment, NULL, &error);
    assert_error(&error, BW_ERROR_OUT_OF_RANGE, "not on the body");
    def.placement.translation.x = 3;
    assert_status(bw_model_wear(model, garment, &def, NULL), BW_ERROR_OUT_OF_RANGE);
    def.placement.translation.x = NAN;
    assert_status(bw_model_wear(model, garment, &def, NULL), BW_ERROR_NOT_FINITE);
    assert_int_equal(bw_model_mesh_count(model), count);
    bw_model_destroy(empty);
    bw_model_destroy(garment);
    bw_model_destroy(model);
}

TEST(refining_keeps_the_shape_and_the_vertices_and_leaves_no_crack) {
    bw_model *model = figure_with_sheet(3, 4);
    static const char json[] = "{'garments': [{'meshes': 'Sheet', 'refine': 60}]}";
    bw_setup *setup = setup_from(json);
    assert_cook_refuses(model, json, BW_ERROR_CONFLICT, "bw_model_refine");
    assert_ok(bw_model_refine(model, setup, NULL));
    const bw_mesh *sheet = last_mesh(model);
    const bw_vec3 *points = (const bw_vec3 *)(const void *)sheet->positions.data;
    assert_between(sheet->vertex_count, 120, 360);
    for (uint32_t i = 0; i < sheet->vertex_count; i++) {
        uint32_t ends[2];
        bool is_new = bw_model_halved_edge(model, 0, i, ends);
        assert_true(is_new == (i >= 12));
        assert_true(!is_new || vec3_distance(points[i], vec3_lerp(points[ends[0]], points[ends[1]],
                                                                  0.5f)) < 1e-6f);
    }
    bwi_arena arena;
    bwi_arena_init(&arena, NULL, NULL);
    bwi_topology mesh;
    assert_true(bwi_topology_build(&mesh, sheet->triangles, sheet->triangle_count,
                                   sheet->vertex_count, &arena));
    float area = 0;
    float border = 0;
    for (uint32_t c = 0; c < 3 * mesh.triangle_count; c++) {
        area += triangle_cross(points, mesh.triangles + c - c % 3).z / 6;
        float length =
            vec3_distance(points[mesh.triangles[c]], points[mesh.triangles[corner_next(c)]]);
        border += mesh.twins[c] == BW_NONE ? length : 0;
    }
    assert_near(area, 0.2 * 0.3, 1e-5);
    assert_near(border, 1, 1e-5);
    bwi_arena_free(&arena);

    assert_ok(bw_model_refine(model, setup, NULL));
    assert_ptr_equal(last_mesh(model), sheet);
    bw_outfit *outfit = cook_once(model, json);
    assert_between(outfit->patterns->info.particle_count, 58, 60);
    bw_outfit_release(outfit);
    bw_setup_destroy(setup);
}

static void list_chosen(void *user, const bw_candidate *candidate) {
    char *list = user;
    assert_true(candidate->reason[0] != '\0');
    if (candidate->chosen) {
        (void)snprintf(list + strlen(list), 64, "%s ", candidate->name);
    }
}

// Chooses among the model's parts, cooks what was chosen, and destroys the model.
static void assert_chooses(bw_model *model, const char *expected) {
    char list[1024] = "";
    bw_setup *setup = bw_setup_create(NULL, NULL);
    assert_status(bw_setup_choose_garments(setup, model, NULL, list_chosen, list, NULL),
                  expected[0] ? BW_OK : BW_ERROR_MISSING);
    assert_string_equal(list, expected);
    assert_status(bw_setup_complete(setup, model, NULL), expected[0] ? BW_OK : BW_ERROR_MISSING);
    bw_setup_destroy(setup);
    bw_model_destroy(model);
}

static bw_model *with_sheet_behind(const char *name, uint32_t rows) {
    bw_model *model = bare_figure();
    draft sheet = draft_start(name, "Red");
    draft_grid(&sheet, 5, rows, vec3(-0.2f, 1.5f, -0.14f), CHEST);
    draft_finish(&sheet, model);
    return model;
}

TEST(a_hanging_sheet_is_found_by_its_shape_and_a_name_only_moves_the_bar) {
    assert_chooses(bare_figure(), "");
    assert_chooses(with_sheet_behind("Plane.001", 10), "Plane.001 ");
    assert_chooses(with_sheet_behind("TowerShield", 10), "");
    assert_chooses(with_sheet_behind("Landscape", 4), "");
    assert_chooses(with_sheet_behind("short_cape", 4), "short_cape ");
}

// Level arms and feet make the figure a humanoid. Each part of an arm is 0.25 long.
static bw_humanoid add_limbs(frame *joints) {
    bw_humanoid roles = bw_humanoid_default();
    roles.joints[BW_ROLE_HIPS] = HIPS;
    for (uint32_t side = 0; side < 2; side++) {
        uint32_t shift = side * (BW_ROLE_RIGHT_UPPER_LEG - BW_ROLE_LEFT_UPPER_LEG);
        bw_vec3 out = vec3(side ? -0.25f : 0.25f, 0, 0);
        uint32_t arm = frame_chain(joints, side ? "R" : "L", CHEST, out, out, 2);
        uint32_t shin = side ? RIGHT_SHIN : LEFT_SHIN;
        roles.joints[shift + BW_ROLE_LEFT_UPPER_ARM] = arm;
        roles.joints[shift + BW_ROLE_LEFT_LOWER_ARM] = arm + 1;
        roles.joints[shift + BW_ROLE_LEFT_UPPER_LEG] = shin - 1;
        roles.joints[shift + BW_ROLE_LEFT_LOWER_LEG] = shin;
        roles.joints[shift + BW_ROLE_LEFT_FOOT] =
            frame_chain(joints, side ? "Rf" : "Lf", shin, vec3(0, -0.45f, 0), out, 1);
    }
    return roles;
}

static void search_humanoid(bool skirt) {
    frame joints = frame_start();
    uint32_t hair = frame_chain(&joints, "Hair", HEAD, vec3(0, 0.1f, -0.2f), vec3(0, -0.1f, 0), 3);
    bw_humanoid roles = add_limbs(&joints);
    bw_model *model = frame_finish(&joints, 1);
    draft lower = draft_start("Lower", "Blue");
    const ring wide[] = {{1, 0.22f, 0.14f}, {0.8f, 0.26f, 0.2f}, {0.6f, 0.3f, 0.25f}};
    const ring narrow[] = {{0.9f, 0.09f, 0.09f}, {0.5f, 0.09f, 0.09f}, {0.2f, 0.09f, 0.09f}};
    draft_tube(&lower, 12, skirt ? wide : narrow, 3, skirt ? 0 : 0.1f, HIPS);
    if (!skirt) {
        draft_tube(&lower, 12, narrow, 3, -0.1f, RIGHT_THIGH);
    }
    draft_finish(&lower, model);
    draft lock = draft_start("Lock", "Brown");
    draft_grid(&lock, 2, 3, vec3(0, 1.7f, -0.2f), (uint16_t)hair);
    lock.joints[2] = lock.joints[3] = (uint16_t)(hair + 1);
    draft_finish(&lock, model);

    char list[1024] = "";
    bw_setup *setup = bw_setup_create(NULL, NULL);
    figure_add_body(model, true);
    assert_ok(bw_setup_choose_garments(setup, model, &roles, list_chosen, list, NULL));
    assert_string_equal(list, skirt ? "Hair0 Lower " : "Hair0 ");
    bw_setup_destroy(setup);
    bw_model_destroy(model);
}

TEST(a_skirt_and_a_chain_of_hair_are_found_and_trousers_are_not) {
    search_humanoid(true);
    search_humanoid(false);
}

// Adds a tube around the left arm, between two distances from its shoulder. The arm is lowered by
// `drop`, and its elbow bent forward by `bend`.
static void add_arm_tube(draft *mesh, bw_vec3 shoulder, uint32_t arm, const float span[2],
                         float radius, float drop, float bend) {
    enum { COLUMNS = 12, RINGS = 11 };
    ring rings[RINGS];
    for (uint32_t i = 0; i < RINGS; i++) {
        rings[i] = (ring){-lerp_float(span[0], span[1], (float)i / (RINGS - 1)), radius, radius};
    }
    uint32_t first = mesh->mesh.vertex_count;
    draft_tube(mesh, COLUMNS, rings, RINGS, 0, (uint16_t)arm);
    for (uint32_t i = first; i < first + COLUMNS * RINGS; i++) {
        bw_vec3 at =
            vec3(-mesh->positions[i].y - 0.25f, mesh->positions[i].x, mesh->positions[i].z);
        mesh->joints[i] += at.x > 0.01f;
        at = quat_rotate(bwi_quat_from_rotation_vector(vec3(0, at.x > 0.01f ? -bend : 0, 0)), at);
        at.x += 0.25f;
        at = quat_rotate(bwi_quat_from_rotation_vector(vec3(0, 0, -drop)), at);
        mesh->positions[i] = vec3_add(shoulder, at);
    }
}

TEST(a_lowered_bent_sleeve_and_its_wide_cuff_end_up_around_a_level_arm) {
    frame joints = frame_start();
    bw_wear_def def = bw_wear_def_default();
    bw_humanoid roles = add_limbs(&joints);
    def.humanoid = &roles;
    def.clearance = 0;
    uint32_t arm = roles.joints[BW_ROLE_LEFT_UPPER_ARM];
    bw_vec3 shoulder = {0};
    for (uint32_t joint = arm; joint != BW_NONE; joint = joints.parents[joint]) {
        shoulder = vec3_add(shoulder, joints.offsets[joint]);
    }
    bw_model *model = frame_finish(&joints, 1);
    figure_add_body(model, true);
    draft flesh = draft_start("Arm", "Skin");
    add_arm_tube(&flesh, shoulder, arm, (float[]){0, 0.5f}, 0.035f, 0, 0);
    draft_finish(&flesh, model);
    bw_model *garment = frame_finish(&joints, 1);
    draft sleeve = draft_start("Sleeve", "Wool");
    add_arm_tube(&sleeve, shoulder, arm, (float[]){0.05f, 0.48f}, 0.05f, 0.7f, 0.6f);
    add_arm_tube(&sleeve, shoulder, arm, (float[]){0.38f, 0.46f}, 0.09f, 0.7f, 0.6f);
    draft_finish(&sleeve, garment);

    assert_ok(bw_model_wear(model, garment, &def, NULL));
    const bw_mesh *worn = last_mesh(model);
    for (uint32_t i = 0; i < worn->vertex_count; i++) {
        bw_vec3 at = vec3_sub(bwi_mesh_position(worn, i), shoulder);
        if (at.x > 0.32f || i >= worn->vertex_count / 2) {
            assert_near(hypotf(at.y, at.z), i < worn->vertex_count / 2 ? 0.05 : 0.09, 0.015);
            assert_int_equal(worn->skin_joints[bwi_mesh_skin(worn, i).sources[0]], arm + 1);
        }
    }
    bw_model_destroy(garment);
    bw_model_destroy(model);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_worn_garment_is_eased_out_of_the_body_and_follows_the_limb_under_it),
        cmocka_unit_test(a_garment_that_is_not_on_the_body_is_refused_and_changes_nothing),
        cmocka_unit_test(refining_keeps_the_shape_and_the_vertices_and_leaves_no_crack),
        cmocka_unit_test(a_hanging_sheet_is_found_by_its_shape_and_a_name_only_moves_the_bar),
        cmocka_unit_test(a_skirt_and_a_chain_of_hair_are_found_and_trousers_are_not),
        cmocka_unit_test(a_lowered_bent_sleeve_and_its_wide_cuff_end_up_around_a_level_arm),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

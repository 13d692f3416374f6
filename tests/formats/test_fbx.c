// FBX. Expected places come from the format's own product of a node's transforms:
// translation, rotation offset, pivot, pre-rotation, rotation, inverse post-rotation, inverse
// pivot.
#include "support/oracles.h"
#include "support/program.h"
#include "support/sample_files.h"
#include "support/testing.h"

#include <string.h>

// In inches with z up. A quad on the node "Door" turns a quarter about z in a second, about a pivot
// at x = 10, after a pre-rotation of another quarter. "Sail" is skinned to "Door" with weights
// of 2.
static const char sample[] =
    "; FBX 7.4.0 project file\nFBXHeaderExtension: {\nFBXVersion: 7400\n}\n"
    "GlobalSettings: {\nProperties70: {\n"
    "P: 'UpAxis', 'int', 'Integer', '',2\nP: 'FrontAxis', 'int', 'Integer', '',1\n"
    "P: 'FrontAxisSign', 'int', 'Integer', '',-1\nP: 'CoordAxis', 'int', 'Integer', '',0\n"
    "P: 'UnitScaleFactor', 'double', 'Number', '',2.54\n}\n}\n"
    "Objects: {\n"
    "Geometry: 10, 'Geometry::quad', 'Mesh' {\nVertices: *12 {\na: 20,0,0,20,0,5,30,0,5,30,0,0\n}\n"
    "PolygonVertexIndex: *4 {\na: 0,1,2,-4\n}\n}\n"
    "Geometry: 11, 'Geometry::sail', 'Mesh' {\nVertices: *12 {\na: 20,0,0,20,0,5,30,0,5,30,0,0\n}\n"
    "PolygonVertexIndex: *6 {\na: 0,1,-3,0,2,-4\n}\n}\n"
    "Model: 20, 'Model::Door', 'Mesh' {\nVersion: 232\nProperties70: {\n"
    "P: 'RotationPivot', 'Vector3D', 'Vector', '',10,0,0\nP: 'RotationActive', 'bool', '', '',1\n"
    "P: 'PreRotation', 'Vector3D', 'Vector', '',0,0,90\n"
    "P: 'Lcl Translation', 'Lcl Translation', '', 'A',0,0,100\n"
    "P: 'Lcl Rotation', 'Lcl Rotation', '', 'A+',0,0,0\n}\n}\n"
    "Model: 21, 'Model::Sail', 'Mesh' {\nVersion: 232\nProperties70: {\n}\n}\n"
    "Deformer: 30, 'Deformer::skin', 'Skin' {\nVersion: 101\n}\n"
    "Deformer: 31, 'SubDeformer::door', 'Cluster' {\nIndexes: *3 {\na: 0,1,2\n}\n"
    "Weights: *3 {\na: 2,2,2\n}\nTransform: *16 {\na: 1,0,0,0,0,1,0,0,0,0,1,0,0,0,0,1\n}\n"
    "TransformLink: *16 {\na: 1,0,0,0,0,1,0,0,0,0,1,0,0,0,0,1\n}\n}\n"
    "AnimationStack: 40, 'AnimStack::Open', '' {\n}\nAnimationLayer: 41, 'AnimLayer::Base', '' "
    "{\n}\n"
    "AnimationCurveNode: 42, 'AnimCurveNode::R', '' {\nProperties70: {\n}\n}\n"
    "AnimationCurve: 43, 'AnimCurve::', '' {\nKeyTime: *2 {\na: 0,46186158000\n}\n"
    "KeyValueFloat: *2 {\na: 0,90\n}\n}\n}\n"
    "Connections: {\nC: 'OO',20,0\nC: 'OO',21,0\nC: 'OO',10,20\nC: 'OO',11,21\nC: 'OO',30,11\n"
    "C: 'OO',31,30\nC: 'OO',20,31\nC: 'OO',41,40\nC: 'OO',42,41\n"
    "C: 'OP',42,20, 'Lcl Rotation'\nC: 'OP',43,42, 'd|Z'\n}\n";

static void skip_without_assimp(void) {
    bw_error error;
    assert_null(asset_read(write_text("empty.FBX", "; FBX 7.4"), NULL, &error));
    assert_contains(error.message, "assimp");
    if (error.status == BW_ERROR_UNSUPPORTED) {
        skip();
    }
}

static bw_vec3 from_inches(float x, float y, float z) {
    return vec3_scale(vec3(x, z, -y), 0.0254f);
}

TEST(units_axes_pivots_and_weights_come_out_as_gltf_has_them) {
    skip_without_assimp();
    const asset *source = must_read(write_json("door.fbx", sample));
    const bw_model *model = source->model;
    assert_int_equal(bw_model_skeleton(model)->joint_count, 3);
    assert_string_equal(bw_model_clip_name(model, 0), "Open");
    assert_near(bw_model_clip_duration(model, 0), 1, 1e-4);
    for (uint32_t mesh = 0; mesh < 2; mesh++) {
        assert_int_equal(bw_model_mesh(model, mesh)->vertex_count, 4);
        assert_vec3_near(posed_vertices(model, mesh, BW_NONE, 0)[0], from_inches(10, 10, 100),
                         1e-4);
        assert_vec3_near(posed_vertices(model, mesh, 0, 1)[0], from_inches(0, 0, 100), 1e-4);
        assert_vec3_near(posed_vertices(model, mesh, 0, 0.5f)[0],
                         from_inches(10 - sqrtf(50), sqrtf(50), 100), 1e-3);
    }
    uint32_t sail = bw_model_mesh(model, 1)->skin_joint_count > 0;
    assert_vec3_near(posed_vertices(model, sail, 0, 1)[3], from_inches(30, 0, 0), 1e-4);
    assert_ok(gltf_document_write(source->document, program_path("door.glb"), NULL));
    assert_valid_gltf(program_path("door.glb"));
}

// Mixamo's joints have a pre-rotation and no pivot.
TEST(a_pre_rotation_alone_is_applied_once) {
    skip_without_assimp();
    char text[sizeof sample];
    memcpy(text, sample, sizeof sample);
    strstr(text, "'',10,0,0")[3] = '0';
    const bw_model *model = must_read(write_json("door.fbx", text))->model;
    assert_vec3_near(posed_vertices(model, 0, BW_NONE, 0)[0], from_inches(0, 20, 100), 1e-4);
    assert_vec3_near(posed_vertices(model, 0, 0, 0)[0], from_inches(0, 20, 100), 1e-4);
    assert_vec3_near(posed_vertices(model, 0, 0, 1)[0], from_inches(-20, 0, 100), 1e-4);
}

TEST(a_real_dress_bakes_to_a_valid_file_with_a_retargeted_clip) {
    skip_without_assimp();
    char motion[512] = {0};
    strncpy(motion, asset_path("motions/test.vrma"), sizeof motion - 1);
    program_run run = run_billow("bake", asset_path("characters/Female_Dress.fbx"), "--garment",
                                 "Female:Dress", "--motion", motion, "-o", "dress.glb");
    assert_int_equal(run.exit_code, 0);
    const bw_model *baked = must_read(program_path("dress.glb"))->model;
    assert_int_equal(bw_model_clip_count(baked), 12);
    assert_near(bw_model_clip_duration(baked, 11), 3, 0.1);
    assert_valid_gltf(program_path("dress.glb"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(units_axes_pivots_and_weights_come_out_as_gltf_has_them),
        cmocka_unit_test(a_pre_rotation_alone_is_applied_once),
        cmocka_unit_test(a_real_dress_bakes_to_a_valid_file_with_a_retargeted_clip),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

// The built-in scenes are sound models, and the demo character moves as a body can.
#include "scenes/scene.h"
#include "support/testing.h"

#include <string.h>

enum { MOST_JOINTS = 64 };

static scene create(const char *name) {
    scene made;
    bw_error error;
    if (scene_create(&made, name, &error) != BW_OK) {
        fail_msg("%s", error.message);
    }
    return made;
}

static void pose_joints(const bw_model *model, uint32_t clip, float time, bw_matrix *joints) {
    bw_transform pose[MOST_JOINTS];
    uint32_t count = bw_model_skeleton(model)->joint_count;
    assert_in_range(count, 1, MOST_JOINTS);
    assert_ok(bw_model_sample_pose(model, clip, time, pose, count));
    assert_ok(bw_model_pose_joints(model, pose, joints, count));
}

TEST(every_scene_cooks_without_a_warning_and_has_its_materials) {
    for (uint32_t i = 0; scene_name(i); i++) {
        scene made = create(scene_name(i));
        for (uint32_t mesh = 0; mesh < bw_model_mesh_count(made.model); mesh++) {
            assert_non_null(scene_find_material(&made, bw_model_mesh(made.model, mesh)->material));
        }
        bw_outfit *outfit = bw_outfit_cook(made.model, made.setup, NULL, NULL);
        assert_non_null(outfit);
        assert_int_equal(bw_outfit_warning_count(outfit), 0);
        bw_outfit_release(outfit);
        scene_destroy(&made);
    }
}

TEST(every_clip_ends_where_it_starts) {
    for (uint32_t i = 0; scene_name(i); i++) {
        scene made = create(scene_name(i));
        assert_above(bw_model_clip_count(made.model), 1);
        for (uint32_t clip = 0; clip < bw_model_clip_count(made.model); clip++) {
            bw_matrix first[MOST_JOINTS];
            bw_matrix last[MOST_JOINTS];
            pose_joints(made.model, clip, 0, first);
            pose_joints(made.model, clip, bw_model_clip_duration(made.model, clip), last);
            for (uint32_t k = 0; k < 16 * bw_model_skeleton(made.model)->joint_count; k++) {
                assert_near(last[k / 16].m[k % 16], first[k / 16].m[k % 16], 1e-4);
            }
        }
        scene_destroy(&made);
    }
}

TEST(a_misspelt_scene_is_answered_with_the_nearest) {
    scene made;
    bw_error error;
    assert_false(scene_exists("flga"));
    assert_status(scene_create(&made, "flga", &error), BW_ERROR_UNKNOWN_NAME);
    assert_error(&error, BW_ERROR_UNKNOWN_NAME, "\"flag\"");
}

static bw_vec3 ankle_at(const scene *runner, uint32_t clip, float time) {
    bw_matrix joints[MOST_JOINTS];
    pose_joints(runner->model, clip, time, joints);
    uint32_t foot = bw_skeleton_find(bw_model_skeleton(runner->model), "Foot.L");
    return vec3_load(&joints[foot].m[12]);
}

TEST(at_a_clips_speed_the_planted_foot_stands_still) {
    scene runner = create(SCENE_DEFAULT);
    const char *gaits[] = {"Run", "Walk"};
    float standing_height = ankle_at(&runner, BW_NONE, 0).y;
    for (uint32_t i = 0; i < 2; i++) {
        uint32_t clip = bw_model_find_clip(runner.model, gaits[i], NULL);
        float duration = bw_model_clip_duration(runner.model, clip);
        bw_vec3 planted = ankle_at(&runner, clip, 0.1f * duration);
        bw_vec3 later = ankle_at(&runner, clip, 0.2f * duration);
        assert_near(planted.y, standing_height, 0.005);
        assert_near(later.z + runner.clip_speeds[clip] * 0.1f * duration, planted.z, 0.01);
    }
    scene_destroy(&runner);
}

// By the divergence theorem, closed surfaces that face outward enclose a positive volume.
TEST(solid_meshes_face_outward) {
    for (uint32_t i = 0; scene_name(i); i++) {
        scene made = create(scene_name(i));
        for (uint32_t index = 0; index < bw_model_mesh_count(made.model); index++) {
            const bw_mesh *mesh = bw_model_mesh(made.model, index);
            double volume = 0;
            for (uint32_t corner = 0; corner < 3 * mesh->triangle_count; corner += 3) {
                bw_vec3 a = vec3_load(&mesh->positions.data[3 * mesh->triangles[corner]]);
                bw_vec3 b = vec3_load(&mesh->positions.data[3 * mesh->triangles[corner + 1]]);
                bw_vec3 c = vec3_load(&mesh->positions.data[3 * mesh->triangles[corner + 2]]);
                volume += vec3_dot(a, vec3_cross(b, c)) / 6;
            }
            if (strcmp(mesh->material, "Cloth") != 0) {
                assert_between(volume, 0.001, 0.1);
            }
        }
        scene_destroy(&made);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_scene_cooks_without_a_warning_and_has_its_materials),
        cmocka_unit_test(every_clip_ends_where_it_starts),
        cmocka_unit_test(a_misspelt_scene_is_answered_with_the_nearest),
        cmocka_unit_test(at_a_clips_speed_the_planted_foot_stands_still),
        cmocka_unit_test(solid_meshes_face_outward),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

#include "support/program.h"
#include "support/sample_files.h"
#include "support/testing.h"

#include <stdio.h>

#define SKELETON                                                                                   \
    "HIERARCHY\nROOT Hips\n{\n OFFSET 0 9 0\n"                                                     \
    " CHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation Yrotation\n"                    \
    " JOINT Bip01 Tail\n {\n  OFFSET 2 0 0\n  CHANNELS 1 Yrotation\n"                              \
    "  End Site\n  {\n   OFFSET 0 0 1.5\n  }\n }\n}\n"
#define TIMING "MOTION\nFrames: 2\nFrame Time: .5\n"
#define FRAMES "0 9 0 0 0 0 0\n1 10 3 90 90 0 -90\n"

// The tail turns its end to -x. The hips' turn about x leaves that alone, and z takes x to y.
static void assert_is_the_sample(const char *path) {
    const bw_model *model = must_read(path)->model;
    assert_string_equal(bw_model_skeleton(model)->names[2], "Bip01 Tail_end");
    assert_string_equal(bw_model_clip_name(model, 0), "walk");
    assert_near(bw_model_clip_duration(model, 0), 0.5, 1e-6);
    bw_transform pose[3];
    bw_matrix joints[3];
    assert_ok(bw_model_sample_pose(model, 0, 0.5f, pose, 3));
    assert_ok(bw_model_pose_joints(model, pose, joints, 3));
    assert_vec3_near(vec3_load(&joints[2].m[12]), vec3(1, 10.5f, 3), 1e-5);
    assert_vec3_near(vec3_load(&joints[0].m[4]), vec3(0, 0, 1), 1e-5);
}

TEST(channels_turn_in_their_order_and_positions_replace_offsets) {
    assert_is_the_sample(write_text("walk.bvh", SKELETON TIMING FRAMES));
}

TEST(a_file_as_other_programs_save_it_reads_the_same) {
    assert_is_the_sample(write_text("walk.txt", SKELETON TIMING FRAMES "\n\n"));
    assert_is_the_sample(
        write_text("walk.bvh", SKELETON TIMING "0 0 0 0 0 0 0\n1 1 3 90 90 0 270"));
    assert_is_the_sample(write_text(
        "walk.BVH", "\xef\xbb\xbf# exported\r\nhierarchy\r\nroot Hips{\r\n\tOFFSET\t0\t9,0\t0\r\n"
                    "channels 6 XPOSITION Yposition Zposition Zrotation Xrotation Yrotation\r\n"
                    "JOINT Bip01 Tail { OFFSET 2e0 0 0 CHANNELS 1 Yrotation End site {\r"
                    "OFFSET 0 0 1,5}}}\r\nMOTION\r\nFrames:2\r\nFrame Time :\t0,5\r\n"
                    "0 9 0 0\r\n0 0 0 \r\n\r\n1\t10\t3\t90\t90\t0\t-90\t"));
}

TEST(a_wrong_count_of_frames_is_a_warning) {
    const char *path =
        write_text("walk.bvh", SKELETON "MOTION Frames: 900 Frame Time: .5\n" FRAMES);
    assert_is_the_sample(path);
    assert_contains(must_read(path)->warnings[0], "states 900 frames and has fewer, so 2 are read");
}

TEST(a_reference_pose_before_the_capture_is_left_out) {
    char text[1024];
    int length = snprintf(text, sizeof text, SKELETON "MOTION Frames: 12 Frame Time: .01\n%s",
                          "0 9 0 0 0 0 0\n");
    for (int frame = 0; frame < 11; frame++) {
        length +=
            snprintf(text + length, sizeof text - (size_t)length, "0 9 0 0 0 150 %d\n", 90 + frame);
    }
    const asset *source = must_read(write_text("walk.bvh", text));
    assert_near(bw_model_clip_duration(source->model, 0), 0.1, 1e-6);
    assert_contains(source->warnings[0], "first frame");
}

TEST(a_fault_is_named_with_its_line) {
    assert_unreadable(write_text("a.bvh", SKELETON TIMING "0 9 0 0 nan 0 0"), BW_ERROR_CORRUPT,
                      "line 19: \"nan\" is where a finite number should be");
    assert_unreadable(write_text("a.bvh", SKELETON TIMING "0 9 0 0 0 0\n" FRAMES),
                      BW_ERROR_COUNT_MISMATCH,
                      "frame 1 does not have one number for each of the 7");
    assert_unreadable(write_text("a.bvh", SKELETON "MOTION Frames: 2 Frame Time: 0\n" FRAMES),
                      BW_ERROR_OUT_OF_RANGE, "frame time");
    assert_unreadable(write_text("a.bvh", SKELETON "MOTION Frames: 4000000000"), BW_ERROR_LIMIT,
                      "4000000000 frames");
    assert_unreadable(write_text("a.bvh", "HIERARCHY ROOT a\n{ CHANNELS 1 Wrotation"),
                      BW_ERROR_CORRUPT, "line 2: \"Wrotation\"");
}

TEST(a_file_cut_short_before_its_first_frame_is_refused) {
    static const char text[] = SKELETON "MOTION\nFrames: 2\nFrame Time: ";
    for (size_t size = 0; size < sizeof text; size++) {
        bw_error error;
        assert_null(asset_read(write_bytes("cut.bvh", text, size), NULL, &error));
        assert_contains(error.message, "cut.bvh");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(channels_turn_in_their_order_and_positions_replace_offsets),
        cmocka_unit_test(a_file_as_other_programs_save_it_reads_the_same),
        cmocka_unit_test(a_wrong_count_of_frames_is_a_warning),
        cmocka_unit_test(a_reference_pose_before_the_capture_is_left_out),
        cmocka_unit_test(a_fault_is_named_with_its_line),
        cmocka_unit_test(a_file_cut_short_before_its_first_frame_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

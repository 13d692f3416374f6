// Finding humanoids and moving clips between them, on skeletons that are made here.
#include "support/testing.h"

#include <stdio.h>
#include <string.h>

enum { HIPS, SPINE, CHEST, NECK, HEAD, THIGH, SHIN, FOOT, TOES, COLLAR, ARM, FOREARM, HAND, PARTS };
enum { SIDE_PARTS = PARTS - THIGH, JOINTS = PARTS + SIDE_PARTS };

static const uint32_t parents[PARTS] = {BW_NONE, HIPS, SPINE, CHEST,  NECK, HIPS,   THIGH,
                                        SHIN,    FOOT, CHEST, COLLAR, ARM,  FOREARM};
static const bw_vec3 offsets[PARTS] = {
    {0, 1, 0},        {0, 0.1f, 0},  {0, 0.2f, 0},  {0, 0.2f, 0},     {0, 0.1f, 0},
    {0.1f, -0.1f, 0}, {0, -0.4f, 0}, {0, -0.4f, 0}, {0, -0.1f, 0.1f}, {0.05f, 0.15f, 0},
    {0.1f, 0, 0},     {0.3f, 0, 0},  {0.25f, 0, 0}};

// What stands for the side, on the left and on the right, then each part with * for that.
typedef const char *const scheme[2 + PARTS];

static scheme schemes[] = {
    {"Left", "Right", "mixamorig:Hips", "mixamorig:Spine", "mixamorig:Spine2", "mixamorig:Neck",
     "mixamorig:Head", "mixamorig:*UpLeg", "mixamorig:*Leg", "mixamorig:*Foot",
     "mixamorig:*ToeBase", "mixamorig:*Shoulder", "mixamorig:*Arm", "mixamorig:*ForeArm",
     "mixamorig:*Hand"},
    {"l", "r", "pelvis", "spine_01", "spine_03", "neck_01", "head", "thigh_*", "calf_*", "foot_*",
     "ball_*", "clavicle_*", "upperarm_*", "lowerarm_*", "hand_*"},
    {"L", "R", "DEF-spine", "DEF-spine.001", "DEF-spine.003", "DEF-spine.004", "DEF-spine.006",
     "DEF-thigh.*", "DEF-shin.*", "DEF-foot.*", "DEF-toe.*", "DEF-shoulder.*", "DEF-upper_arm.*",
     "DEF-forearm.*", "DEF-hand.*"},
    {"Left", "Right", "Hips", "Spine", "Chest", "Neck", "Head", "*UpperLeg", "*LowerLeg", "*Foot",
     "*Toes", "*Shoulder", "*UpperArm", "*LowerArm", "*Hand"},
    {"Left", "Right", "Hips", "lowerback", "Chest2", "Neck", "Head", "*Hip", "*Knee", "*Ankle",
     "*Toe", "*Collar", "*Shoulder", "*Elbow", "*Wrist"},
    {"L", "R", "Bip01 Pelvis", "Bip01 Spine", "Bip01 Spine1", "Bip01 Neck", "Bip01 Head",
     "Bip01 * Thigh", "Bip01 * Calf", "Bip01 * Foot", "Bip01 * Toe0", "Bip01 * Clavicle",
     "Bip01 * UpperArm", "Bip01 * Forearm", "Bip01 * Hand"},
};

typedef struct build {
    uint32_t scheme;
    float size;      // 0 means 1.
    float legs;      // Lengthens them, as a share.
    float arm_drop;  // Radians from a T.
    float elbow;     // Radians of bend.
    bw_vec3 stage;   // A rotation vector for the whole body.
    uint64_t seed;   // Unless 0, each joint gets axes of its own.
    bool loose_feet; // They hang from the hips.
} build;

static uint32_t joint_of(uint32_t part, bool right) {
    return right && part >= THIGH && part != BW_NONE ? part + SIDE_PARTS : part;
}

static bw_quat turn(float x, float y, float z) {
    return bwi_quat_from_rotation_vector(vec3(x, y, z));
}

// How a part is turned from the T, in the body's space.
static bw_quat bend_of(const build *how, uint32_t part, float side) {
    bw_quat drop = turn(0, 0, part >= ARM ? -side * how->arm_drop : 0);
    return quat_multiply(drop, turn(0, part >= FOREARM ? -side * how->elbow : 0, 0));
}

// `marks` gets each joint's forward direction in the T, in the joint's own space.
static bw_model *make_body(build how, bw_vec3 *marks) {
    char texts[JOINTS][40];
    const char *names[JOINTS];
    uint32_t above[JOINTS];
    bw_transform rest[JOINTS];
    bw_vec3 places[JOINTS];
    bw_quat axes[JOINTS];
    bw_quat stage = bwi_quat_from_rotation_vector(how.stage);
    for (uint32_t joint = 0; joint < JOINTS; joint++) {
        bool right = joint >= PARTS;
        float side = right ? -1 : 1;
        uint32_t part = right ? joint - SIDE_PARTS : joint;
        const char *name = schemes[how.scheme][2 + part];
        int before = (int)strcspn(name, "*");
        (void)snprintf(texts[joint], sizeof texts[joint], "%.*s%s%s", before, name,
                       name[before] ? schemes[how.scheme][right] : "",
                       name + before + (name[before] != 0));
        names[joint] = texts[joint];
        uint32_t parent = joint_of(parents[part], right);
        bw_vec3 offset = vec3(side * offsets[part].x, offsets[part].y, offsets[part].z);
        offset.y += how.legs * (part == HIPS ? 0.8f : part == SHIN || part == FOOT ? -0.4f : 0);
        offset = quat_rotate(bend_of(&how, part == HIPS ? HIPS : parents[part], side), offset);
        offset = vec3_scale(quat_rotate(stage, offset), how.size > 0 ? how.size : 1);
        places[joint] = part == HIPS ? offset : vec3_add(places[parent], offset);
        axes[joint] = how.seed ? turn(random_between(&how.seed, -2, 2), 1, (float)joint) : stage;
        bw_vec3 forward =
            quat_rotate(quat_multiply(stage, bend_of(&how, part, side)), vec3(0, 0, 1));
        marks[joint] = quat_rotate(quat_conjugate(axes[joint]), forward);
        above[joint] = parent = part == FOOT && how.loose_feet ? HIPS : parent;
        bw_quat undo = part == HIPS ? quat_identity() : quat_conjugate(axes[parent]);
        offset = part == HIPS ? offset : vec3_sub(places[joint], places[parent]);
        rest[joint] =
            (bw_transform){quat_rotate(undo, offset), quat_multiply(undo, axes[joint]), {1, 1, 1}};
    }
    return bw_model_create(&(bw_skeleton){sizeof(bw_skeleton), JOINTS, names, above, rest}, NULL,
                           NULL);
}

typedef struct body {
    bw_model *model;
    bw_humanoid humanoid;
    bw_vec3 marks[JOINTS];
    bwi_affine joints[JOINTS]; // In the body's space, at the last moment asked for.
    bw_quat stage;
} body;

static body make(build how) {
    body made = {.humanoid = bw_humanoid_default(),
                 .stage = bwi_quat_from_rotation_vector(how.stage)};
    made.model = make_body(how, made.marks);
    assert_ok(bw_model_find_humanoid(made.model, &made.humanoid, NULL));
    return made;
}

static void play(body *who, float time) {
    bw_transform pose[JOINTS];
    bw_matrix joints[JOINTS];
    assert_ok(bw_model_sample_pose(who->model, 0, time, pose, JOINTS));
    pose[HIPS].rotation = quat_multiply(quat_conjugate(who->stage), pose[HIPS].rotation);
    pose[HIPS].translation = quat_rotate(quat_conjugate(who->stage), pose[HIPS].translation);
    assert_ok(bw_model_pose_joints(who->model, pose, joints, JOINTS));
    for (uint32_t joint = 0; joint < JOINTS; joint++) {
        who->joints[joint] = bwi_affine_from_matrix(&joints[joint]);
    }
}

static bw_vec3 bone_to(const body *who, uint32_t part, bool right) {
    return vec3_sub(who->joints[joint_of(part, right)].origin,
                    who->joints[joint_of(parents[part], right)].origin);
}

TEST(each_common_naming_scheme_gives_the_same_roles) {
    static const uint32_t roles[PARTS] = {BW_ROLE_HIPS,
                                          BW_ROLE_SPINE,
                                          BW_ROLE_CHEST,
                                          BW_ROLE_NECK,
                                          BW_ROLE_HEAD,
                                          BW_ROLE_RIGHT_UPPER_LEG,
                                          BW_ROLE_RIGHT_LOWER_LEG,
                                          BW_ROLE_RIGHT_FOOT,
                                          BW_ROLE_RIGHT_TOES,
                                          BW_ROLE_RIGHT_SHOULDER,
                                          BW_ROLE_RIGHT_UPPER_ARM,
                                          BW_ROLE_RIGHT_LOWER_ARM,
                                          BW_ROLE_RIGHT_HAND};
    for (uint32_t i = 0; i < sizeof schemes / sizeof *schemes; i++) {
        body who = make((build){.scheme = i});
        for (uint32_t part = 0; part < PARTS; part++) {
            assert_int_equal(who.humanoid.joints[roles[part]], joint_of(part, true));
        }
        assert_int_equal(who.humanoid.joints[BW_ROLE_LEFT_HAND], HAND);
        bw_model_destroy(who.model);
    }
}

static void assert_same_pose(const body *a, const body *b) {
    for (uint32_t joint = 0; joint < JOINTS; joint++) {
        assert_vec3_near(affine_vector(&a->joints[joint], a->marks[joint]),
                         affine_vector(&b->joints[joint], b->marks[joint]), 2e-3);
        uint32_t part = joint >= PARTS ? joint - SIDE_PARTS : joint;
        if (part != HIPS) {
            assert_vec3_near(vec3_unit(bone_to(a, part, joint >= PARTS)),
                             vec3_unit(bone_to(b, part, joint >= PARTS)), 2e-3);
        }
    }
}

// The point between the legs, from the ankles' level, in leg lengths.
static bw_vec3 pelvis_of(const body *who, const build *how) {
    bw_vec3 pelvis =
        vec3_lerp(who->joints[THIGH].origin, who->joints[THIGH + SIDE_PARTS].origin, 0.5f);
    pelvis = vec3_scale(pelvis, how->size > 0 ? 1 / how->size : 1);
    return vec3_scale(vec3_sub(pelvis, vec3(0, 0.1f, 0)), 1 / (0.8f * (1 + how->legs)));
}

TEST(limbs_point_and_roll_alike_and_hips_travel_by_leg_length_between_any_two_builds) {
    static const build builds[] = {
        {0},
        {.scheme = 1,
         .size = 100,
         .arm_drop = 0.8f,
         .elbow = 0.5f,
         .stage = {1.5707963f, 0, 0},
         .seed = 1},
        {.scheme = 3, .legs = -0.5f, .stage = {0, 3.1415927f, 0}, .seed = 2, .loose_feet = true},
        {.scheme = 4, .size = 0.1f, .legs = 0.4f, .arm_drop = 1.5f, .seed = 3}};
    for (uint32_t pair = 0; pair < 16; pair++) {
        body from = make(builds[pair / 4]);
        body to = make(builds[pair % 4]);
        assert_ok(bw_model_add_test_clip(from.model, &from.humanoid, "test", NULL));
        assert_ok(bw_model_retarget_clip(to.model, &to.humanoid, "copy", from.model, &from.humanoid,
                                         0, NULL));
        for (int key = 0; key <= 210; key += 7) {
            play(&from, (float)key / 30);
            play(&to, (float)key / 30);
            assert_same_pose(&from, &to);
            assert_vec3_near(pelvis_of(&from, &builds[pair / 4]), pelvis_of(&to, &builds[pair % 4]),
                             2e-3);
        }
        bw_model_destroy(from.model);
        bw_model_destroy(to.model);
    }
}

TEST(the_test_motion_walks_forward_turns_and_jumps_above_the_floor_and_loops) {
    body who = make((build){.stage = {0, 3.1415927f, 0}, .seed = 4});
    assert_ok(bw_model_add_test_clip(who.model, &who.humanoid, "test", NULL));
    play(&who, 0);
    body start = who;
    float furthest = 0;
    float highest = 0;
    float facing = 1;
    for (int key = 0; key <= 210; key++) {
        play(&who, (float)key / 30);
        float ankle = min_float(who.joints[FOOT].origin.y, who.joints[FOOT + SIDE_PARTS].origin.y);
        assert_above(ankle, 0.099);
        highest = max_float(highest, ankle);
        furthest = max_float(furthest, who.joints[HIPS].origin.z);
        facing = min_float(facing, affine_vector(&who.joints[HIPS], who.marks[HIPS]).z);
    }
    assert_above(furthest, 1.5);
    assert_above(highest, 0.35);
    assert_below(facing, -0.95);
    assert_same_pose(&start, &who);
    bw_model_destroy(who.model);
}

TEST(a_humanoid_that_is_wrong_is_named_and_adds_no_clip) {
    body who = make((build){0});
    bw_error error;
    bw_humanoid wrong = who.humanoid;
    wrong.joints[BW_ROLE_LEFT_FOOT] = BW_NONE;
    bw_model_add_test_clip(who.model, &wrong, "a", &error);
    assert_error(&error, BW_ERROR_MISSING, "leftFoot");
    wrong.joints[BW_ROLE_LEFT_FOOT] = JOINTS;
    bw_model_add_test_clip(who.model, &wrong, "a", &error);
    assert_error(&error, BW_ERROR_BAD_INDEX, "leftFoot");
    wrong.joints[BW_ROLE_LEFT_FOOT] = HEAD;
    bw_model_add_test_clip(who.model, &wrong, "a", &error);
    assert_error(&error, BW_ERROR_CONFLICT, "mixamorig:Head");
    bw_model_retarget_clip(who.model, &who.humanoid, "a", who.model, &who.humanoid, 0, &error);
    assert_error(&error, BW_ERROR_BAD_INDEX, "no clip 0");
    assert_int_equal(bw_model_clip_count(who.model), 0);
    bw_model_destroy(who.model);
}

TEST(running_out_of_memory_at_any_point_adds_no_clip) {
    body from = make((build){0});
    assert_ok(bw_model_add_test_clip(from.model, &from.humanoid, "test", NULL));
    bw_status status = BW_ERROR_OUT_OF_MEMORY;
    for (size_t failing = 1; status != BW_OK; failing++) {
        counting_allocator counter;
        counting_allocator_init(&counter, 0);
        bw_model *model = bw_model_create(bw_model_skeleton(from.model), &counter.allocator, NULL);
        counter.failing_request = counter.requests + failing;
        status =
            bw_model_retarget_clip(model, &from.humanoid, "a", from.model, &from.humanoid, 0, NULL);
        assert_true(status == BW_OK || status == BW_ERROR_OUT_OF_MEMORY);
        assert_int_equal(bw_model_clip_count(model), status == BW_OK);
        bw_model_destroy(model);
        assert_int_equal(counter.live_bytes, 0);
    }
    bw_model_destroy(from.model);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_common_naming_scheme_gives_the_same_roles),
        cmocka_unit_test(
            limbs_point_and_roll_alike_and_hips_travel_by_leg_length_between_any_two_builds),
        cmocka_unit_test(the_test_motion_walks_forward_turns_and_jumps_above_the_floor_and_loops),
        cmocka_unit_test(a_humanoid_that_is_wrong_is_named_and_adds_no_clip),
        cmocka_unit_test(running_out_of_memory_at_any_point_adds_no_clip),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

// The bone kinds, against mechanics and against the skeleton's own forward kinematics.
#include "formats/setup_file.h"
#include "support/fixtures.h"

#include <stdio.h>
#include <string.h>

#define G 9.81

// A head, a trunk of three joints below it, and two branches of two on the trunk's end.
enum { HEAD, TRUNK, FORK = 3, JOINTS = 8 };

static const char *const names[JOINTS] = {"Head", "A", "B", "Fork", "L", "L2", "R", "R2"};
static const uint32_t parents[JOINTS] = {BW_NONE, 0, 1, 2, 3, 4, 3, 6};

typedef struct rig {
    bw_transform rest[JOINTS];
    bw_transform pose[JOINTS];
    bw_model *model;
    wearer hero;
    bw_vec3 joints[JOINTS]; // At the last reading.
} rig;

// Each joint is this far from its parent.
static void lay_out(rig *it, bw_vec3 step) {
    for (uint32_t joint = 0; joint < JOINTS; joint++) {
        it->rest[joint] = bw_transform_identity();
        it->rest[joint].translation = joint == HEAD ? vec3(0, 1, 0) : step;
    }
    it->rest[4].translation.z += 0.05f;
    it->rest[6].translation.z -= 0.05f;
}

static void wear(rig *it, const char *garment, const char *colliders) {
    char text[1024];
    (void)snprintf(text, sizeof text,
                   "{\"automatic\": false, \"garments\": [{%s}], \"colliders\": [%s]}", garment,
                   colliders);
    bw_error error = {0};
    bw_skeleton skeleton = {sizeof skeleton, JOINTS, names, parents, it->rest};
    it->model = bw_model_create(&skeleton, NULL, &error);
    bw_setup *setup = setup_file_parse((byte_span){(const uint8_t *)text, strlen(text)}, &error);
    bw_outfit *outfit = setup ? bw_outfit_cook(it->model, setup, NULL, &error) : NULL;
    assert_string_equal(error.message, "");
    it->hero = wearer_create(world_create(NULL), outfit);
    it->hero.owns_world = true;
    bw_outfit_release(outfit);
    bw_setup_destroy(setup);
    memcpy(it->pose, it->rest, sizeof it->pose);
}

static void set(const rig *it, bw_cloth_parameter parameter, float value) {
    assert_ok(bw_cloth_set(it->hero.world, it->hero.cloth, parameter, value));
}

static void place_joints(const rig *it, const bw_transform *pose, bw_vec3 *positions) {
    bw_matrix matrices[JOINTS];
    assert_ok(bw_model_pose_joints(it->model, pose, matrices, JOINTS));
    for (uint32_t joint = 0; joint < JOINTS; joint++) {
        positions[joint] = vec3_load(matrices[joint].m + 12);
    }
}

static void play(rig *it, float seconds) {
    bw_transform simulated[JOINTS];
    assert_ok(bw_character_set_pose(it->hero.world, it->hero.character, NULL, it->pose, JOINTS));
    assert_ok(bw_world_step(it->hero.world, seconds));
    assert_ok(bw_character_read_pose(it->hero.world, it->hero.character, simulated, JOINTS));
    place_joints(it, simulated, it->joints);
}

static void play_frames(rig *it, int count) {
    for (int frame = 0; frame < count; frame++) {
        play(it, FRAME);
    }
}

static void shake(rig *it, int frame, float seconds) {
    float time = (float)frame * seconds;
    it->pose[HEAD].translation.x = 0.15f * (1 - bwi_cos(7 * time));
    it->pose[HEAD].rotation = quat_multiply(
        bwi_quat_from_rotation_vector(vec3(0, bwi_sin(5 * time), 0)), it->rest[HEAD].rotation);
    play(it, seconds);
}

static void take_down(rig *it) {
    wearer_destroy(&it->hero);
    bw_model_destroy(it->model);
}

#define ONE_BONE "\"joints\": [\"A\", \"B\"], \"tip\": false"
#define TRUNK_ONLY "\"joints\": [\"A\", \"B\", \"Fork\"], \"tip\": false"

TEST(one_bone_is_a_pendulum) {
    rig it;
    lay_out(&it, vec3(0.025f, -0.25f, 0));
    wear(&it, ONE_BONE, "");
    set(&it, BW_CLOTH_DAMPING, 0);
    double period = 2 * BWI_PI * sqrt(vec3_length(it.rest[TRUNK].translation) / G);
    play_frames(&it, (int)lround(2.25 * period / FRAME));
    assert_near(it.joints[2].x - it.joints[1].x, 0, 0.003);
    play_frames(&it, (int)lround(0.25 * period / FRAME));
    // Projecting onto a circle loses a little energy at each substep.
    assert_between(it.joints[2].x - it.joints[1].x, -0.025, -0.018);
    take_down(&it);
}

// A level bone of length l, on a spring of angular frequency w, sags to the slope g / (l w^2).
TEST(an_angle_spring_sags_by_its_frequency_and_not_at_all_when_it_holds_its_shape) {
    rig it;
    lay_out(&it, vec3(0.1f, 0, 0));
    wear(&it, ONE_BONE, "");
    set(&it, BW_CLOTH_ANGLE_FREQUENCY, 3);
    set(&it, BW_CLOTH_DAMPING, 10);
    play_frames(&it, 120);
    bw_vec3 bone = vec3_sub(it.joints[2], it.joints[1]);
    assert_near(-bone.y / bone.x, G / (0.1 * pow(6 * BWI_PI, 2)), 0.005);
    set(&it, BW_CLOTH_HOLD_SHAPE, 1);
    play_frames(&it, 120);
    assert_near(it.joints[2].y, it.joints[1].y, 3e-4);
    take_down(&it);
}

TEST(a_chain_that_falls_stops_at_each_joints_angle_limit) {
    rig it;
    lay_out(&it, vec3(0.1f, 0, 0));
    wear(&it, TRUNK_ONLY, "");
    set(&it, BW_CLOTH_ANGLE_LIMIT, 0.4f);
    play_frames(&it, 120);
    for (uint32_t joint = TRUNK; joint < FORK; joint++) {
        bw_vec3 bone = vec3_sub(it.joints[joint + 1], it.joints[joint]);
        assert_near(bwi_atan2(-bone.y, bone.x), 0.4 * joint, 1e-3);
    }
    take_down(&it);
}

TEST(no_joint_leaves_its_max_distance_or_enters_a_collider) {
    rig it;
    lay_out(&it, vec3(0.1f, 0, 0));
    wear(&it, "\"roots\": \"A\"", "{\"shape\": \"plane\", \"center\": [0, 0.93, 0]}");
    set(&it, BW_CLOTH_MAX_DISTANCE, 0.12f);
    float furthest = 0;
    for (int frame = 0; frame < 120; frame++) {
        bw_vec3 animated[JOINTS];
        shake(&it, frame, FRAME);
        place_joints(&it, it.pose, animated);
        furthest = max_float(furthest, furthest_apart(it.joints, animated, FORK + 1));
        assert_above(min_float(it.joints[2].y, it.joints[FORK].y), 0.93);
    }
    assert_between(furthest, 0.11, 0.1201);
    take_down(&it);
}

static void twist_and_scale(rig *it, uint64_t *seed, bool mirrored) {
    for (uint32_t joint = 0; joint < JOINTS; joint++) {
        bw_vec3 turn;
        turn.x = random_between(seed, -1, 1);
        turn.y = random_between(seed, -1, 1);
        turn.z = random_between(seed, -1, 1);
        float size = random_between(seed, 0.8f, 1.3f);
        it->rest[joint].rotation = bwi_quat_from_rotation_vector(turn);
        it->rest[joint].scale = vec3(size, mirrored && random_below(seed, 2) ? -size : size, size);
    }
}

TEST(the_pose_puts_every_joint_on_its_particle_in_any_rig_at_any_frame_rate) {
    static const char *const garments[] = {
        "\"roots\": \"A\"", "\"roots\": \"A\", \"branch\": \"first\"",
        "\"joints\": [\"A\", \"Fork\", \"R2\"]",
        ("\"kind\": \"bone_spring\", \"roots\": \"A\", \"subtree\": true, \"parameters\": "
         "{\"shape_frequency\": 2}")};
    uint64_t seed = 9;
    for (uint32_t trial = 0; trial < 24; trial++) {
        rig it;
        lay_out(&it, vec3(0.03f, -0.1f, 0));
        twist_and_scale(&it, &seed, trial % 8 >= 4);
        wear(&it, garments[trial % 4], "");
        set(&it, BW_CLOTH_WEIGHT, trial % 3 == 2 ? 0.6f : 1);
        float seconds = trial % 3 == 1 ? 1.0f / 144 : FRAME;
        for (int frame = 0; frame < 40; frame++) {
            shake(&it, frame, seconds);
        }
        const bw_cloth_info *info = it.hero.info;
        const bw_vec3 *particles = wearer_read(&it.hero);
        for (uint32_t i = 0; i < info->particle_count; i++) {
            bool is_tip =
                info->parents[i] != BW_NONE && info->joints[info->parents[i]] == info->joints[i];
            assert_true(is_tip || vec3_distance(it.joints[info->joints[i]], particles[i]) < 2e-5f);
        }
        bw_vec3 animated[JOINTS];
        place_joints(&it, it.pose, animated);
        assert_above(furthest_apart(it.joints, animated, JOINTS), 0.02);
        take_down(&it);
    }
}

// A push on the end of a chain travels up it only if parents feel their children.
TEST(recoil_lets_a_joint_feel_those_below_it) {
    for (int recoils = 0; recoils < 2; recoils++) {
        rig it;
        lay_out(&it, vec3(0, -0.2f, 0));
        wear(&it, TRUNK_ONLY, "");
        set(&it, BW_CLOTH_RECOIL, recoils ? 0.9f : 0);
        play_frames(&it, 5);
        bw_position aside = {0.3, 0.45, 0};
        assert_ok(bw_cloth_grab(it.hero.world, it.hero.cloth, 2, aside));
        play_frames(&it, 60);
        assert_above(it.joints[FORK].x, 0.15);
        assert_true(recoils ? it.joints[2].x > 0.05f : it.joints[2].x == 0);
        take_down(&it);
    }
}

TEST(a_bone_spring_sags_as_a_spring_of_its_frequency) {
    rig it;
    lay_out(&it, vec3(0.1f, 0, 0));
    wear(&it,
         "\"kind\": \"bone_spring\", \"roots\": \"B\", \"parameters\": {\"shape_frequency\": 3, "
         "\"damping\": 10}",
         "");
    play_frames(&it, 120);
    assert_near(it.joints[TRUNK].y, 1, 0);
    assert_near(1 - it.joints[2].y, G / pow(6 * BWI_PI, 2), 3e-4);
    assert_near(it.joints[FORK].y, it.joints[2].y, 1e-6);
    take_down(&it);
}

TEST(with_no_pose_inertia_a_chain_goes_along_with_its_anchor) {
    rig it;
    lay_out(&it, vec3(0.1f, 0, 0));
    wear(&it,
         "\"roots\": \"A\", \"anchor\": \"Head\", \"parameters\": {\"gravity\": 0, "
         "\"pose_inertia\": 0}",
         "");
    for (int frame = 0; frame < 60; frame++) {
        bw_vec3 animated[JOINTS];
        shake(&it, frame, FRAME);
        place_joints(&it, it.pose, animated);
        assert_below(furthest_apart(it.joints, animated, JOINTS), 2e-3);
    }
    take_down(&it);
}

TEST(links_keep_neighbouring_chains_together) {
    for (int linked = 0; linked < 2; linked++) {
        rig it;
        lay_out(&it, vec3(0, -0.1f, 0));
        wear(&it,
             linked ? "\"roots\": [\"L\", \"R\"], \"links\": \"order\""
                    : "\"roots\": [\"L\", \"R\"]",
             "");
        uint32_t end = 0;
        while (it.hero.info->joints[end] != 5) {
            end++;
        }
        assert_ok(bw_cloth_grab(it.hero.world, it.hero.cloth, end, (bw_position){0, 0.53, 0.12}));
        play_frames(&it, 120);
        assert_above(it.joints[5].z, 0.08);
        assert_near(vec3_distance(it.joints[5], it.joints[7]), linked ? 0.1 : 0.17, 0.015);
        take_down(&it);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_bone_is_a_pendulum),
        cmocka_unit_test(
            an_angle_spring_sags_by_its_frequency_and_not_at_all_when_it_holds_its_shape),
        cmocka_unit_test(a_chain_that_falls_stops_at_each_joints_angle_limit),
        cmocka_unit_test(no_joint_leaves_its_max_distance_or_enters_a_collider),
        cmocka_unit_test(the_pose_puts_every_joint_on_its_particle_in_any_rig_at_any_frame_rate),
        cmocka_unit_test(recoil_lets_a_joint_feel_those_below_it),
        cmocka_unit_test(a_bone_spring_sags_as_a_spring_of_its_frequency),
        cmocka_unit_test(with_no_pose_inertia_a_chain_goes_along_with_its_anchor),
        cmocka_unit_test(links_keep_neighbouring_chains_together),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

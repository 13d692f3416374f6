// Where a character is, how it got there and how large it is change nothing in its own space.
#include "support/kinds.h"

#define DEGREE (BWI_PI / 180)

// The test would prove nothing if the cloth kept still.
static void assert_lively(const cloth_kind *kind, float most_movement) {
    assert_above(most_movement, kind->give / 100);
}

static float sway_on(actor *hero, int frame, bw_placement stage) {
    bw_vec3 offset = quat_rotate(stage.rotation, vec3(0, 0, (float)sway_at(frame / 60.0)));
    stage.position.x += offset.x;
    stage.position.z += offset.z;
    actor_place(hero, &stage);
    return actor_step(hero, FRAME);
}

static bw_placement stage_at(double x, double z, float yaw) {
    bw_placement stage = bw_placement_identity();
    stage.position = (bw_position){x, 0, z};
    stage.rotation = bwi_quat_from_rotation_vector(vec3(0, yaw, 0));
    return stage;
}

KIND_TEST(cloth_moves_alike_far_from_the_origin) {
    const double distances[] = {0, 10e3, 100e3};
    actor heroes[] = {actor_of(kind), actor_of(kind), actor_of(kind)};
    float movement = 0;
    for (int frame = 0; frame < 5 * 60; frame++) {
        for (int i = 0; i < 3; i++) {
            float moved = sway_on(&heroes[i], frame, stage_at(distances[i], distances[i], 0));
            movement = max_float(movement, frame > 0 ? moved : 0);
            assert_below(actor_gap(&heroes[i], &heroes[0]), 0.1e-3);
        }
    }
    assert_lively(kind, movement);
    for (int i = 0; i < 3; i++) {
        actor_destroy(&heroes[i]);
    }
}

// At this frame the root is both moving and accelerating.
enum { JUMP_FRAME = 67 };

static bw_placement stage_of_jump(int frame) {
    return frame < JUMP_FRAME ? stage_at(0, 0, 0) : stage_at(60, 80, BWI_PI);
}

static void assert_swings_through_a_jump(const cloth_kind *kind, bool announced) {
    actor jumper = actor_of(kind);
    actor unmoved = actor_of(kind);
    float movement = 0;
    for (int frame = 0; frame < JUMP_FRAME + 60; frame++) {
        if (announced && frame == JUMP_FRAME) {
            assert_ok(bw_character_teleport(jumper.world, jumper.body.character, BW_TELEPORT_KEEP));
        }
        sway_on(&unmoved, frame, stage_at(0, 0, 0));
        float moved = sway_on(&jumper, frame, stage_of_jump(frame));
        movement = max_float(movement, frame > JUMP_FRAME ? moved : 0);
        assert_int_equal(stats_of(jumper.world).teleport_count, frame == JUMP_FRAME);
        assert_below(actor_gap(&jumper, &unmoved), 1e-3);
    }
    assert_lively(kind, movement);
    actor_destroy(&jumper);
    actor_destroy(&unmoved);
}

KIND_TEST(cloth_keeps_its_swing_through_a_teleport) {
    assert_swings_through_a_jump(kind, true);
}

KIND_TEST(an_unannounced_jump_is_detected) {
    assert_swings_through_a_jump(kind, false);
}

KIND_TEST(a_teleport_that_resets_is_settled_in_that_frame) {
    actor jumper = actor_of(kind);
    actor settled = actor_of(kind);
    run_for(settled.world, 5);
    actor_read(&settled);
    for (int frame = 0; frame < JUMP_FRAME; frame++) {
        sway_on(&jumper, frame, stage_at(0, 0, 0));
    }
    bw_placement arrival = stage_of_jump(JUMP_FRAME);
    assert_ok(bw_character_teleport(jumper.world, jumper.body.character, BW_TELEPORT_RESET));
    actor_place(&jumper, &arrival);
    actor_step(&jumper, FRAME);
    assert_below(actor_gap(&jumper, &settled), 1e-3);
    for (int frame = 0; frame < 60; frame++) {
        assert_below(actor_step(&jumper, FRAME), 0.2e-3);
    }
    actor_destroy(&jumper);
    actor_destroy(&settled);
}

KIND_TEST(a_dash_at_15_frames_a_second_is_no_teleport) {
    actor hero = actor_of(kind);
    float movement = 0;
    for (int frame = 0; frame < 15; frame++) {
        wearer_place(&hero.body, 0, 0, 20.0 / 15 * fmin(fmax(frame - 3, 0), 8));
        float moved = actor_step(&hero, 1.0f / 15);
        movement = max_float(movement, frame > 3 ? moved : 0);
        assert_int_equal(stats_of(hero.world).teleport_count, 0);
    }
    assert_above(movement, kind->give);
    actor_destroy(&hero);
}

// The platform climbs a slope, so that hanging cloth would show its acceleration.
KIND_TEST(cloth_on_an_accelerating_platform_moves_as_on_the_ground) {
    actor grounded = actor_of(kind);
    actor rider = actor_of(kind);
    actor stowaway = actor_of(kind);
    float felt = 0;
    for (int frame = 0; frame < 2 * 60; frame++) {
        double distance = 5 * (frame / 60.0) * (frame / 60.0) / 2;
        bw_placement platform = stage_at(0, 0.6 * distance, 0);
        platform.position.y = 0.8 * distance;
        assert_ok(bw_character_set_reference(rider.world, rider.body.character, &platform));
        sway_on(&grounded, frame, stage_at(0, 0, 0));
        sway_on(&rider, frame, platform);
        sway_on(&stowaway, frame, platform);
        assert_below(actor_gap(&rider, &grounded), 1e-3);
        felt = max_float(felt, actor_gap(&stowaway, &grounded));
    }
    assert_above(felt, 2e-3);
    actor_destroy(&grounded);
    actor_destroy(&rider);
    actor_destroy(&stowaway);
}

// A character in a gentle clip, with a bar behind its cloth. Its stride is in proportion to it.
typedef struct giant {
    actor hero;
    bw_placement root;
} giant;

static giant giant_create(const cloth_kind *kind) {
    fixture cloth = fixture_of_kind(kind);
    fixture_add_bar(&cloth, bar_behind(kind));
    return (giant){actor_alone(&cloth), bw_placement_identity()};
}

static float giant_step(giant *walker, int frame, bw_vec3 scale) {
    double stride = 0.2 * (sway_at((frame + 1) / 60.0) - sway_at(frame / 60.0));
    bw_vec3 mean_scale = frame > 0 ? vec3_lerp(walker->root.scale, scale, 0.5f) : scale;
    walker->root.position.x += mean_scale.x * stride;
    walker->root.position.z += mean_scale.z * stride;
    walker->root.scale = scale;
    bw_transform joint = bw_transform_identity();
    joint.rotation = bwi_quat_from_rotation_vector(vec3(0, (float)sway_at(frame / 90.0), 0));
    actor_place(&walker->hero, &walker->root);
    assert_ok(wearer_pose_joint(&walker->hero.body, FIXTURE_ROOT, joint));
    return actor_step(&walker->hero, FRAME);
}

// Joints have angles of their own. A point's is measured over its distance from the cloth's first
// particle's height, where it hangs from, or over a bone's length if that is more.
static float widest_angle(const actor *hero, const actor *other) {
    float widest = 0;
    for (uint32_t i = 0; i < hero->body.skeleton->joint_count; i++) {
        bw_quat turn =
            quat_multiply(quat_conjugate(hero->pose[i].rotation), other->pose[i].rotation);
        widest = max_float(widest, vec3_length(bwi_quat_to_rotation_vector(turn)));
    }
    for (uint32_t i = 0; i < hero->point_count; i++) {
        float lever = max_float(hero->rest[0].y - hero->rest[i].y, 0.05f);
        widest = max_float(widest, vec3_distance(hero->points[i], other->points[i]) / lever);
    }
    return widest;
}

KIND_TEST(cloth_and_colliders_take_the_same_angles_at_any_scale) {
    enum { COUNT = 5 };
    giant giants[COUNT];
    for (int i = 0; i < COUNT; i++) {
        giants[i] = giant_create(kind);
    }
    float movement = 0;
    for (int frame = 0; frame < 3 * 60; frame++) {
        float grown = 1 + 2 * clamp_float((float)frame / 60 - 1, 0, 1);
        const bw_vec3 scales[COUNT] = {
            {1, 1, 1}, {0.1f, 0.1f, 0.1f}, {10, 10, 10}, {-1, 1, 1}, {grown, grown, grown}};
        for (int i = 0; i < COUNT; i++) {
            float moved = giant_step(&giants[i], frame, scales[i]);
            movement = max_float(movement, frame > 0 ? moved : 0);
            assert_below(widest_angle(&giants[i].hero, &giants[0].hero), DEGREE);
        }
    }
    assert_lively(kind, movement);
    for (int i = 0; i < COUNT; i++) {
        actor_destroy(&giants[i].hero);
    }
}

KIND_TEST(an_uneven_scale_is_a_named_error) {
    actor hero = actor_of(kind);
    bw_placement root = bw_placement_identity();
    root.scale.y = 2;
    bw_status status = bw_character_set_pose(hero.world, hero.body.character, &root, NULL, 0);
    assert_status(status, BW_ERROR_UNEVEN_SCALE);
    bw_error error;
    bw_world_take_error(hero.world, &error);
    assert_error(&error, BW_ERROR_UNEVEN_SCALE, "scale");
    actor_destroy(&hero);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FOR_EVERY_KIND(cloth_moves_alike_far_from_the_origin),
        FOR_EVERY_KIND(cloth_keeps_its_swing_through_a_teleport),
        FOR_EVERY_KIND(an_unannounced_jump_is_detected),
        FOR_EVERY_KIND(a_teleport_that_resets_is_settled_in_that_frame),
        FOR_EVERY_KIND(a_dash_at_15_frames_a_second_is_no_teleport),
        FOR_EVERY_KIND(cloth_on_an_accelerating_platform_moves_as_on_the_ground),
        FOR_EVERY_KIND(cloth_and_colliders_take_the_same_angles_at_any_scale),
        FOR_KIND(an_uneven_scale_is_a_named_error, hair),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

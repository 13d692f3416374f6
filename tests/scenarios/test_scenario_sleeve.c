// A wind of 15 m/s drives the cape against a thin arm that swings.
#include "support/kinds.h"

// The arm hangs from the fixture's left hip, 6 cm in front of the cloth, as far down as its hem.
#define ARM_RADIUS 0.01f
#define ARM_AHEAD 0.06f
#define MASK_REACH 0.075f

static const bw_vec3 shoulder = {0.075f, 0.92f, 0};

static bw_vec3 curtain_position(float u, float v) {
    return vec3(0.6f * u - 0.26f, SHEET_TOP - 1.2f * v, 0);
}

static fixture cloth_by_an_arm(bool of_chains) {
    fixture cloth = of_chains ? fixture_of_chains(8, 12, curtain_position) : fixture_cape();
    if (of_chains) {
        fixture_preset(&cloth, "cape");
        bw_setup_set_text(cloth.setup, cloth.garment, "links", "order");
    }
    bw_value arm = setup_add_capsule(cloth.setup, "Leg.L", vec3(0, 0, ARM_AHEAD), ARM_RADIUS,
                                     vec3(0, -0.6f, ARM_AHEAD), ARM_RADIUS);
    bw_setup_set_text(cloth.setup, arm, "name", "arm");
    return cloth;
}

// The way from the arm's axis to a point, in the arm's space.
static bw_vec3 from_axis(bw_vec3 local) {
    return vec3_sub(local, vec3(0, clamp_float(local.y, -0.6f, 0), ARM_AHEAD));
}

// How far any vertex that starts near the arm gets past the side of it that it started on.
static float furthest_behind(fixture *cloth, float frame_seconds) {
    wearer hero = wearer_alone(cloth);
    assert_ok(bw_world_set_wind(hero.world, vec3(0, 0, 15)));
    bw_transform arm = hero.skeleton->rest[FIXTURE_LEFT_LEG];
    float furthest = -INFINITY;
    for (int frame = 1; (float)frame * frame_seconds < 4; frame++) {
        float angle = 0.5f * bwi_sin(2 * BWI_PI * (float)frame * frame_seconds);
        arm.rotation = bwi_quat_from_rotation_vector(vec3(angle, 0, 0));
        assert_ok(wearer_pose_joint(&hero, FIXTURE_LEFT_LEG, arm));
        assert_ok(bw_world_step(hero.world, frame_seconds));
        const bw_vec3 *points = wearer_read(&hero);
        for (uint32_t i = 0; i < hero.info->particle_count; i++) {
            bw_vec3 rest = vec3_sub(hero.info->rest_positions[i], shoulder);
            bw_vec3 side = from_axis(rest);
            bw_vec3 now = quat_rotate(quat_conjugate(arm.rotation), vec3_sub(points[i], shoulder));
            if (rest.y <= 0 && rest.y >= -0.6f && vec3_length(side) - ARM_RADIUS < MASK_REACH) {
                float height = vec3_dot(vec3_sub(now, vec3_sub(rest, side)), vec3_unit(side));
                furthest = max_float(furthest, ARM_RADIUS - height);
            }
        }
    }
    wearer_destroy(&hero);
    return furthest;
}

static fixture masked(bool of_chains) {
    fixture cloth = cloth_by_an_arm(of_chains);
    bw_value mask = bw_setup_set_object(cloth.setup, cloth.garment, "planes");
    bw_setup_set_text(cloth.setup, mask, "colliders", "arm");
    bw_setup_set_number(cloth.setup, mask, "within", MASK_REACH);
    bw_value rules = bw_setup_set_list(cloth.setup, mask, "where");
    bw_value beside = bw_setup_set_object(cloth.setup, rules, NULL);
    bw_setup_set_number(cloth.setup, beside, "below", shoulder.y);
    bw_setup_set_number(cloth.setup, beside, "above", shoulder.y - 0.6f);
    return cloth;
}

TEST(no_masked_vertex_is_ever_behind_the_arm) {
    for (int i = 0; i < 4; i++) {
        fixture cloth = masked(i / 2);
        assert_between(furthest_behind(&cloth, i % 2 ? 1.0f / 144 : FRAME), -0.03, 0);
    }
}

TEST(without_planes_the_cloth_is_blown_past_the_arm) {
    for (int of_chains = 0; of_chains < 2; of_chains++) {
        fixture cloth = cloth_by_an_arm(of_chains);
        assert_above(furthest_behind(&cloth, FRAME), 0.03);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_masked_vertex_is_ever_behind_the_arm),
        cmocka_unit_test(without_planes_the_cloth_is_blown_past_the_arm),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

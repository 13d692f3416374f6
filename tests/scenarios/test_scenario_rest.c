// Cloth that is left alone comes to rest, and stays there, with no help from sleep.
#include "support/kinds.h"

static void assert_rests_for_a_minute(actor *hero) {
    actor_set_cloth(hero, BW_CLOTH_SLEEP_SPEED, 0);
    run_for(hero->world, 5);
    actor_read(hero);
    float most_movement = 0;
    for (int frame = 0; frame < 55 * 60; frame++) {
        most_movement = max_float(most_movement, actor_step(hero, FRAME));
    }
    assert_below(most_movement, 0.05e-3);
}

// Coarse cloth lies on a bar with its edges. Only the bar's middle 10 cm count.
static float edge_from_axis(const actor *hero, uint32_t start, uint32_t end, bw_vec3 bar) {
    float nearest = INFINITY;
    for (int i = 0; i <= 32; i++) {
        bw_vec3 point = vec3_lerp(hero->points[start], hero->points[end], (float)i / 32);
        bar.x = clamp_float(point.x, -0.05f, 0.05f);
        nearest = min_float(nearest, vec3_distance(point, bar));
    }
    return nearest;
}

static float distance_from_bar(const actor *hero, bw_vec3 bar) {
    const bw_cloth_info *info = hero->body.info;
    float nearest = INFINITY;
    for (uint32_t i = 0; i < info->particle_count; i++) {
        uint32_t above = info->parents && info->parents[i] != BW_NONE ? info->parents[i] : i;
        if (!info->fixed[i]) {
            nearest = min_float(nearest, edge_from_axis(hero, above, i, bar));
        }
    }
    for (uint32_t i = 0; info->parents && i < 3 * info->triangle_count; i++) {
        uint32_t next = info->triangles[i - i % 3 + (i + 1) % 3];
        nearest = min_float(nearest, edge_from_axis(hero, info->triangles[i], next, bar));
    }
    return nearest - BAR_RADIUS;
}

KIND_TEST(cloth_rests_on_a_capsule) {
    fixture cloth = fixture_of_kind(kind);
    fixture_set(&cloth, BW_CLOTH_THICKNESS, 0.005f);
    fixture_add_bar(&cloth, bar_behind(kind));
    actor hero = actor_alone(&cloth);
    assert_rests_for_a_minute(&hero);
    assert_below(distance_from_bar(&hero, bar_behind(kind)), 0.006);
    // Toward its rim a mesh spring is blended with the animation, which is inside the bar.
    bw_vec3 middle = hero.points[actor_drawn_point(&hero, kind->middle)];
    middle.x = 0;
    assert_above(vec3_distance(middle, bar_behind(kind)) - BAR_RADIUS, 0.004);
    actor_destroy(&hero);
}

static void move_jaw(const actor *hero, bw_collider jaw, bw_vec3 center) {
    bw_placement placement = bw_placement_identity();
    placement.position = (bw_position){center.x, center.y, center.z};
    assert_ok(bw_collider_place(hero->world, jaw, &placement));
}

// The capsules close until they overlap by a centimetre, so no position between satisfies both.
KIND_TEST(cloth_rests_pinched_between_two_capsules) {
    actor hero = actor_of(kind);
    bw_collider_def bar = bw_collider_def_default();
    bar.shape = BW_SHAPE_CAPSULE;
    // A long bar would come out through a skirt's sides, and the skirt would be drawn off it.
    bar.end = vec3(kind == &kind_chain_skirt ? 0.05f : 0.5f, 0, 0);
    bar.center = vec3_scale(bar.end, -1);
    bar.radius = bar.end_radius = BAR_RADIUS;
    bw_collider jaws[] = {bw_collider_create(hero.world, &bar, NULL),
                          bw_collider_create(hero.world, &bar, NULL)};
    const bw_vec3 shut[] = {vec3_add(kind->middle, vec3(0, 0, -0.085f)),
                            vec3_add(kind->middle, vec3(0, -0.01f, 0.105f))};
    for (int frame = 0; frame <= 60; frame++) {
        float opening = 0.1f * smooth_step(60, 0, (float)frame);
        move_jaw(&hero, jaws[0], vec3_sub(shut[0], vec3(0, 0, opening)));
        move_jaw(&hero, jaws[1], vec3_add(shut[1], vec3(0, 0, opening)));
        actor_step(&hero, FRAME);
    }
    assert_rests_for_a_minute(&hero);
    assert_between(distance_from_bar(&hero, shut[0]), -0.02, 0.03);
    assert_between(distance_from_bar(&hero, shut[1]), -0.02, 0.03);
    actor_destroy(&hero);
}

KIND_TEST(a_skirt_rests_on_a_raised_leg) {
    actor hero = actor_of(kind);
    bw_transform leg = hero.body.skeleton->rest[FIXTURE_LEFT_LEG];
    for (int frame = 0; frame <= 30; frame++) {
        float angle = -0.8f * smooth_step(0, 30, (float)frame);
        leg.rotation = bwi_quat_from_rotation_vector(vec3(angle, 0.4f * -angle, 0));
        assert_ok(wearer_pose_joint(&hero.body, FIXTURE_LEFT_LEG, leg));
        actor_step(&hero, FRAME);
    }
    assert_rests_for_a_minute(&hero);
    assert_above(actor_swing(&hero), 0.05);
    actor_destroy(&hero);
}

// Along the normal of the skirt's cone, which widens by a third of its drop.
static float deepest_sinking(const actor *hero) {
    float deepest = 0;
    for (uint32_t i = 0; i < hero->body.info->particle_count; i++) {
        bw_vec3 rest = hero->rest[i];
        bw_vec3 level = vec3_unit(vec3(rest.x, 0, rest.z));
        bw_vec3 outward = vec3_unit(vec3(level.x, 1.0f / 3, level.z));
        deepest = max_float(deepest, vec3_dot(vec3_sub(rest, hero->points[i]), outward));
    }
    return deepest;
}

KIND_TEST(a_skirt_rests_on_a_backstop_and_sinks_without_one) {
    fixture skirt = fixture_of_kind(kind);
    fixture_set(&skirt, BW_CLOTH_BACKSTOP, 0.005f);
    fixture_set(&skirt, BW_CLOTH_HOLD_SHAPE, 0);
    fixture_set(&skirt, BW_CLOTH_ANGLE_FREQUENCY, 0);
    actor hero = actor_alone(&skirt);
    assert_ok(bw_world_set_gravity(hero.world, vec3(0, -9.5f, 2.5f)));
    assert_rests_for_a_minute(&hero);
    assert_between(deepest_sinking(&hero), 0.004, kind->preset ? 0.007 : 0.006);
    actor_set_cloth(&hero, BW_CLOTH_BACKSTOP, 1000);
    run_for(hero.world, 3);
    actor_read(&hero);
    assert_above(deepest_sinking(&hero), 0.02);
    actor_destroy(&hero);
}

static actor holding(const cloth_kind *kind, float share) {
    fixture cloth = fixture_of_kind(kind);
    fixture_set(&cloth, BW_CLOTH_HOLD_SHAPE, share);
    return actor_alone(&cloth);
}

KIND_TEST(a_shape_that_is_held_sags_under_a_millimetre) {
    actor styled = holding(kind, 1);
    assert_rests_for_a_minute(&styled);
    assert_below(actor_swing(&styled), 1e-3);
    actor_destroy(&styled);

    actor limp = holding(kind, 0);
    actor_step(&limp, FRAME);
    assert_above(actor_swing(&limp), 5e-3);
    actor_destroy(&limp);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FOR_EVERY_KIND(cloth_rests_on_a_capsule),
        FOR_EVERY_KIND(cloth_rests_pinched_between_two_capsules),
        FOR_KIND(a_skirt_rests_on_a_raised_leg, skirt),
        FOR_KIND(a_skirt_rests_on_a_raised_leg, chain_skirt),
        FOR_KIND(a_skirt_rests_on_a_backstop_and_sinks_without_one, skirt),
        FOR_KIND(a_skirt_rests_on_a_backstop_and_sinks_without_one, chain_skirt),
        FOR_KIND(a_shape_that_is_held_sags_under_a_millimetre, styled_hair),
        FOR_KIND(a_shape_that_is_held_sags_under_a_millimetre, skirt),
        FOR_SPRINGS(a_shape_that_is_held_sags_under_a_millimetre),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

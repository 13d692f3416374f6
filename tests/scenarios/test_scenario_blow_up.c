// Abuse of one character leaves it finite, is named, passes within a second, and harms no other.
#include "support/kinds.h"

// The bystander shares the victim's world and outfit. Its twin has a world to itself.
typedef struct accident {
    const cloth_kind *kind;
    actor victim, bystander, twin;
    int frame;
} accident;

static accident accident_in(const cloth_kind *kind, bw_outfit *outfit) {
    accident site = {kind, .victim = actor_create(world_create(NULL), outfit)};
    site.bystander = actor_create(site.victim.world, outfit);
    site.twin = actor_create(world_create(NULL), outfit);
    site.victim.body.owns_world = site.twin.body.owns_world = true;
    bw_outfit_release(outfit);
    return site;
}

static accident accident_start(const cloth_kind *kind) {
    fixture cloth = fixture_of_kind(kind);
    return accident_in(kind, fixture_cook(&cloth));
}

static void blow(const accident *site, bw_vec3 wind) {
    assert_ok(bw_world_set_wind(site->victim.world, wind));
    assert_ok(bw_world_set_wind(site->twin.world, wind));
}

static void run_frames(accident *site, int count) {
    for (int i = 0; i < count; i++) {
        double sway = sway_at(site->frame++ / 60.0);
        wearer_place(&site->victim.body, 2, 0, sway);
        wearer_place(&site->bystander.body, 0, 0, sway);
        wearer_place(&site->twin.body, 0, 0, sway);
        actor_step(&site->victim, FRAME);
        actor_read(&site->bystander);
        actor_step(&site->twin, FRAME);
        assert_memory_equal(site->bystander.points, site->twin.points,
                            site->twin.point_count * sizeof(bw_vec3));
    }
}

static bw_status status_of(const actor *hero) {
    return bw_cloth_status(hero->world, hero->body.cloth);
}

// Normal is no complaint, the stretch of hanging cloth, and nothing moving faster than a free fall
// through twice the cloth's height, or through 20 cm.
static void assert_normal_in_a_second(accident *site) {
    actor *victim = &site->victim;
    run_frames(site, 60);
    assert_ok(status_of(victim));
    assert_below(wearer_stretch(&victim->body, 0.99f), site->kind->most_stretch);
    float fall = 2 * max_float(victim->rest[0].y - site->kind->tip.y, 0.1f);
    assert_below(furthest_apart(victim->points, victim->earlier, victim->point_count),
                 sqrtf(2 * 9.81f * fall) * FRAME);
    actor_destroy(&site->bystander);
    actor_destroy(&site->twin);
    actor_destroy(victim);
}

KIND_TEST(a_wind_of_200_metres_a_second_is_named_and_survived) {
    accident site = accident_start(kind);
    blow(&site, vec3(120, 0, 160));
    run_frames(&site, 120);
    assert_status(status_of(&site.victim), BW_ERROR_AIR_SPEED);
    assert_above(actor_swing(&site.victim), kind->give / 10);
    blow(&site, vec3(0, 0, 0));
    assert_normal_in_a_second(&site);
}

KIND_TEST(a_nan_in_a_pose_is_refused_with_its_joints_name) {
    accident site = accident_start(kind);
    run_frames(&site, 30);
    bw_transform broken = bw_transform_identity();
    broken.rotation.y = NAN;
    assert_status(wearer_pose_joint(&site.victim.body, FIXTURE_LEFT_LEG, broken),
                  BW_ERROR_NOT_FINITE);
    bw_error error;
    bw_world_take_error(site.victim.world, &error);
    assert_error(&error, BW_ERROR_NOT_FINITE, "Leg.L");
    assert_normal_in_a_second(&site);
}

static void assert_survives(const cloth_kind *kind, uint32_t joint, bw_transform abuse,
                            bw_status status) {
    accident site = accident_start(kind);
    run_frames(&site, 30);
    assert_ok(wearer_pose_joint(&site.victim.body, joint, abuse));
    run_frames(&site, 30);
    assert_status(status_of(&site.victim), status);
    assert_ok(wearer_pose_joint(&site.victim.body, FIXTURE_ROOT, bw_transform_identity()));
    assert_normal_in_a_second(&site);
}

// Games hide a limb by scaling its bone to nothing. At the root, that takes the cloth along.
KIND_TEST(a_bone_of_no_length_is_named_and_survived) {
    bw_transform collapsed = {.rotation = quat_identity()};
    assert_survives(kind, FIXTURE_ROOT, collapsed, BW_ERROR_DEGENERATE);
}

KIND_TEST(a_collider_of_no_size_is_survived) {
    bw_transform collapsed = {.rotation = quat_identity()};
    assert_survives(kind, FIXTURE_LEFT_LEG, collapsed, BW_OK);
}

KIND_TEST(a_bone_of_no_length_within_a_chain_is_named_and_survived) {
    assert_survives(kind, FIXTURE_JOINTS + 3, bw_transform_identity(), BW_ERROR_DEGENERATE);
}

// The first vertex of the hem lies on the diagonal of its quad.
static builder_vertex flawed_vertex(const void *context, float u, float v) {
    (void)context;
    if (u == 0 && v == 1) {
        u = 1.0f / 16;
        v = 15.0f / 16;
    }
    return (builder_vertex){.position = {u, SHEET_TOP - v, 0}};
}

TEST(a_triangle_of_no_area_is_named_and_survived) {
    fixture sheet =
        fixture_of_surface(&(builder_surface){BUILDER_SHEET, 9, 9, flawed_vertex, NULL}, 1);
    bw_outfit *outfit = fixture_cook(&sheet);
    assert_int_equal(bw_outfit_warning_count(outfit), 1);
    assert_error(bw_outfit_warning(outfit, 0), BW_ERROR_DEGENERATE, "Cloth");
    accident site = accident_in(&kind_cape, outfit);
    assert_normal_in_a_second(&site);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FOR_EVERY_KIND(a_wind_of_200_metres_a_second_is_named_and_survived),
        FOR_EVERY_KIND(a_nan_in_a_pose_is_refused_with_its_joints_name),
        FOR_EVERY_KIND(a_bone_of_no_length_is_named_and_survived),
        FOR_KIND(a_collider_of_no_size_is_survived, skirt),
        FOR_KIND(a_collider_of_no_size_is_survived, chain_skirt),
        FOR_CHAINS(a_bone_of_no_length_within_a_chain_is_named_and_survived),
        cmocka_unit_test(a_triangle_of_no_area_is_named_and_survived),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

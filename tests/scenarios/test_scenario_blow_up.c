// Abuse of one character leaves it finite, is named, passes within a second, and harms no other.
#include "support/fixtures.h"

// The bystander shares the victim's world. Its twin has a world to itself.
typedef struct accident {
    wearer victim, bystander, twin;
    int frame;
} accident;

static accident accident_start(bw_outfit *victims_outfit) {
    fixture skirt = fixture_skirt();
    fixture same_skirt = fixture_skirt();
    accident site = {.victim = wearer_create(world_create(NULL), victims_outfit)};
    site.victim.owns_world = true;
    site.bystander = wearer_in(site.victim.world, &skirt);
    site.twin = wearer_alone(&same_skirt);
    bw_outfit_release(victims_outfit);
    return site;
}

static void blow(const accident *site, bw_vec3 wind) {
    assert_ok(bw_world_set_wind(site->victim.world, wind));
    assert_ok(bw_world_set_wind(site->twin.world, wind));
}

static void run_frames(accident *site, int count) {
    for (int i = 0; i < count; i++) {
        double sway = 0.1 * sin(0.1 * site->frame++);
        wearer_place(&site->victim, 2, 0, sway);
        wearer_place(&site->bystander, 0, 0, sway);
        wearer_place(&site->twin, 0, 0, sway);
        assert_ok(bw_world_step(site->victim.world, FRAME));
        assert_ok(bw_world_step(site->twin.world, FRAME));
        wearer_read(&site->victim);
        assert_memory_equal(wearer_read(&site->bystander), wearer_read(&site->twin),
                            site->twin.info->particle_count * sizeof(bw_vec3));
    }
}

// Normal is no complaint, the stretch of hanging cloth, and nothing moving faster than a free fall
// through twice the cape's length.
static void assert_normal_in_a_second(accident *site) {
    wearer *victim = &site->victim;
    run_frames(site, 60);
    assert_ok(bw_cloth_status(victim->world, victim->cloth));
    assert_below(wearer_stretch(victim, 0.99f), 0.05);
    assert_below(furthest_apart(victim->particles, victim->earlier, victim->info->particle_count),
                 sqrtf(2 * 9.81f * 2 * 1.2f) * FRAME);
    wearer_destroy(&site->bystander);
    wearer_destroy(&site->twin);
    wearer_destroy(victim);
}

TEST(a_wind_of_200_metres_a_second_is_named_and_survived) {
    fixture cape = fixture_cape();
    accident site = accident_start(fixture_cook(&cape));
    blow(&site, vec3(120, 0, 160));
    run_frames(&site, 120);
    assert_status(bw_cloth_status(site.victim.world, site.victim.cloth), BW_ERROR_AIR_SPEED);
    assert_above(site.victim.particles[CAPE_COLUMNS * CAPE_ROWS - 1].z, 0.3);
    blow(&site, vec3(0, 0, 0));
    assert_normal_in_a_second(&site);
}

TEST(a_nan_in_a_pose_is_refused_with_its_joints_name) {
    fixture skirt = fixture_skirt();
    accident site = accident_start(fixture_cook(&skirt));
    run_frames(&site, 30);
    bw_transform broken = bw_transform_identity();
    broken.rotation.y = NAN;
    assert_status(wearer_pose_joint(&site.victim, FIXTURE_LEFT_LEG, broken), BW_ERROR_NOT_FINITE);
    bw_error error;
    bw_world_take_error(site.victim.world, &error);
    assert_error(&error, BW_ERROR_NOT_FINITE, "Leg.L");
    assert_normal_in_a_second(&site);
}

// Games hide a limb by scaling its bone to nothing. At the root, that takes the pins along.
TEST(a_bone_of_no_length_is_survived) {
    for (uint32_t joint = FIXTURE_ROOT; joint <= FIXTURE_LEFT_LEG; joint++) {
        fixture skirt = fixture_skirt();
        accident site = accident_start(fixture_cook(&skirt));
        run_frames(&site, 30);
        bw_transform collapsed = {.rotation = quat_identity()};
        assert_ok(wearer_pose_joint(&site.victim, joint, collapsed));
        run_frames(&site, 30);
        assert_ok(wearer_pose_joint(&site.victim, FIXTURE_ROOT, bw_transform_identity()));
        assert_normal_in_a_second(&site);
    }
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
    accident site = accident_start(outfit);
    assert_normal_in_a_second(&site);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_wind_of_200_metres_a_second_is_named_and_survived),
        cmocka_unit_test(a_nan_in_a_pose_is_refused_with_its_joints_name),
        cmocka_unit_test(a_bone_of_no_length_is_survived),
        cmocka_unit_test(a_triangle_of_no_area_is_named_and_survived),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

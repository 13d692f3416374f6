// What each preset promises, on plain chains and meshes.
#include "support/fixtures.h"

#include <string.h>

static bw_vec3 on_cloak(float u, float v) {
    return vec3((u - 0.4f) * (0.4f + 0.3f * v), SHEET_TOP - v, -0.2f * v);
}

static bw_vec3 on_lock(float u, float v) {
    return vec3(u, SHEET_TOP - 0.5f * v * v, -0.2f * v);
}

// Outward from the root, level.
static bw_vec3 on_spike(float u, float v) {
    return vec3(u, SHEET_TOP, 0.3f * v);
}

static wearer wear_preset(fixture cloth, const char *preset) {
    fixture_preset(&cloth, preset);
    fixture_set(&cloth, BW_CLOTH_SLEEP_SPEED, 0);
    return wearer_alone(&cloth);
}

// In metres a frame, some seconds after a push.
static float unrest(fixture cloth, const char *preset) {
    wearer hero = wear_preset(cloth, preset);
    run_for(hero.world, FRAME);
    assert_ok(bw_cloth_push(hero.world, hero.cloth, (bw_position){0, 1, 0}, 100, vec3(1, 0, 1)));
    run_for(hero.world, 8);
    wearer_read(&hero);
    float most = 0;
    for (int frame = 0; frame < 30; frame++) {
        run_for(hero.world, FRAME);
        most = max_float(most, wearer_movement(&hero));
    }
    wearer_destroy(&hero);
    return most;
}

TEST(every_preset_comes_to_rest_on_chains_of_few_joints_or_many_and_on_a_mesh) {
    for (uint32_t i = 0; i < bw_preset_count(); i++) {
        const char *preset = bw_preset_at(i)->name;
        if (strstr(preset, "spring")) {
            assert_below(unrest(fixture_bone_spring(), preset), 5e-5);
            assert_below(unrest(fixture_mesh_spring(), preset), 5e-5);
            continue;
        }
        for (uint32_t bones = 2; bones <= 16; bones *= 2) {
            assert_below(unrest(fixture_of_chains(1, bones, on_lock), preset), 5e-5);
            assert_below(unrest(fixture_of_chains(5, bones, on_cloak), preset), 5e-5);
        }
        assert_below(unrest(fixture_sheet(0.4f, 0.6f, 6, 9), preset), 5e-5);
    }
}

TEST(styled_presets_hold_a_level_chain_up) {
    static const char *const presets[] = {"bangs", "short_hair", "tail"};
    for (size_t i = 0; i < sizeof presets / sizeof *presets; i++) {
        wearer hero = wear_preset(fixture_of_chains(1, 6, on_spike), presets[i]);
        run_for(hero.world, 2);
        assert_vec3_near(wearer_read(&hero)[6], on_spike(0, 1), 1e-3);
        wearer_destroy(&hero);
    }
}

static float give_of(fixture spring, const char *preset, uint32_t particle) {
    wearer hero = wear_preset(spring, preset);
    run_for(hero.world, FRAME);
    bw_vec3 rest = wearer_read(&hero)[particle];
    assert_ok(bw_cloth_push(hero.world, hero.cloth, (bw_position){0, 1, 0}, 100, vec3(0, 0.5f, 0)));
    float most = 0;
    for (int frame = 0; frame < 30; frame++) {
        run_for(hero.world, FRAME);
        most = max_float(most, vec3_distance(wearer_read(&hero)[particle], rest));
    }
    wearer_destroy(&hero);
    return most;
}

// With no damping, a spring of frequency f that is pushed at speed v gives by v / (2 pi f).
TEST(a_soft_spring_gives_more_than_a_firm_one) {
    float soft = give_of(fixture_bone_spring(), "soft_spring", 0);
    assert_between(soft, 0.01, 0.5 / (2 * BWI_PI * 3));
    assert_between(give_of(fixture_bone_spring(), "firm_spring", 0), 0.003, 0.7 * soft);
}

static float lift_in_wind(const char *preset) {
    wearer hero = wear_preset(fixture_sheet(0.4f, 0.6f, 6, 9), preset);
    for (int frame = 0; frame < 180; frame++) {
        wearer_place(&hero, 0, 0, 2.0 * FRAME * frame);
        run_for(hero.world, FRAME);
    }
    float height = wearer_read(&hero)[6 * 9 - 3].y;
    wearer_destroy(&hero);
    return height;
}

TEST(at_a_jog_silk_flies_higher_than_denim_and_denim_than_leather) {
    float denim = lift_in_wind("denim");
    assert_above(lift_in_wind("silk"), denim + 0.1);
    assert_below(lift_in_wind("leather"), denim - 0.02);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_preset_comes_to_rest_on_chains_of_few_joints_or_many_and_on_a_mesh),
        cmocka_unit_test(styled_presets_hold_a_level_chain_up),
        cmocka_unit_test(a_soft_spring_gives_more_than_a_firm_one),
        cmocka_unit_test(at_a_jog_silk_flies_higher_than_denim_and_denim_than_leather),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

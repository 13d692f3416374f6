// Chains with VRM's kind of parameters, heavy drag in one substep, keep the look of 60 Hz.
#include "support/fixtures.h"

typedef struct pace {
    float step_rate;
    float detail;
    float time_scale;
} pace;

// How far the tip trails its root at a steady 0.4 m/s.
static float trail(pace chosen) {
    fixture hair = fixture_hair();
    fixture_set(&hair, BW_CLOTH_SUBSTEPS, 1);
    fixture_set(&hair, BW_CLOTH_RECOIL, 0);
    fixture_set(&hair, BW_CLOTH_DAMPING, 0);
    fixture_set(&hair, BW_CLOTH_WIND_DRAG, 65);
    fixture_set(&hair, BW_CLOTH_ANGLE_FREQUENCY, 5);
    fixture_set(&hair, BW_CLOTH_GRAVITY, 3);
    wearer hero = wearer_alone(&hair);
    assert_ok(bw_world_set(hero.world, BW_WORLD_STEP_RATE, chosen.step_rate));
    assert_ok(bw_character_set(hero.world, hero.character, BW_CHARACTER_DETAIL, chosen.detail));
    assert_ok(
        bw_character_set(hero.world, hero.character, BW_CHARACTER_TIME_SCALE, chosen.time_scale));
    for (int frame = 0; frame < 600; frame++) {
        wearer_place(&hero, 0.4 * chosen.time_scale * FRAME * frame, 0, 0);
        run_for(hero.world, FRAME);
    }
    float behind = -wearer_read(&hero)[HAIR_BONES].x;
    wearer_destroy(&hero);
    return behind;
}

TEST(a_chain_trails_alike_at_any_step_rate_detail_and_time_scale) {
    static const pace paces[] = {{120, 1, 1},   {240, 1, 1}, {45, 1, 1},
                                 {60, 0.5f, 1}, {60, 0, 1},  {60, 1, 0.25f}};
    float usual = trail((pace){60, 1, 1});
    assert_between(usual, 0.05, 0.3);
    for (size_t i = 0; i < sizeof paces / sizeof *paces; i++) {
        assert_near(trail(paces[i]), usual, 0.02 * usual);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_chain_trails_alike_at_any_step_rate_detail_and_time_scale),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

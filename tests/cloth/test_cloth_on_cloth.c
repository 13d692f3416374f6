// Cloth against itself and against other cloth. Crossings are counted by brute force.
#include "support/worlds.h"

#include "mesh/triangle.h"

#define GAP 0.015f

enum { COLUMNS = 9, ROWS = 28, PARTICLES = COLUMNS * ROWS };

static uint32_t crossings_between(const wearer *edges, const wearer *faces) {
    const bw_cloth_info *info = edges->info;
    uint32_t edge_count =
        info->triangle_count > 0 ? 3 * info->triangle_count : info->particle_count;
    uint32_t count = 0;
    for (uint32_t i = 0; i < edge_count; i++) {
        uint32_t a = info->triangle_count > 0 ? info->triangles[i] : i;
        uint32_t b =
            info->triangle_count > 0 ? info->triangles[i - i % 3 + (i + 1) % 3] : info->parents[i];
        for (uint32_t face = 0; b != BW_NONE && face < faces->info->triangle_count; face++) {
            const uint32_t *p = &faces->info->triangles[3 * face];
            bool adjoins = edges == faces && (a == p[0] || a == p[1] || a == p[2] || b == p[0] ||
                                              b == p[1] || b == p[2]);
            count += !adjoins &&
                     segment_crosses(edges->particles[a], edges->particles[b], faces->particles, p);
        }
    }
    return count;
}

// A strip that is doubled back over itself on the floor, with its upper half 10 cm up.
static builder_vertex folded_vertex(const void *context, float u, float v) {
    (void)context;
    float turn = BWI_PI * clamp_float((v - 0.4f) / 0.2f, 0, 1);
    float straight = 0.8f * max_float(fabsf(v - 0.5f) - 0.1f, 0);
    return (builder_vertex){.position = {0.25f * u + 0.01f * v, 0.055f - 0.05f * bwi_cos(turn),
                                         0.05f * bwi_sin(turn) - straight}};
}

static wearer folded_strip(float gap) {
    fixture strip = fixture_of_surface(
        &(builder_surface){BUILDER_SHEET, COLUMNS, ROWS, folded_vertex, NULL}, 0);
    setup_add_collider(strip.setup, "plane", NULL);
    fixture_set(&strip, BW_CLOTH_SELF_COLLISION, gap);
    fixture_set(&strip, BW_CLOTH_SLEEP_SPEED, 0);
    return wearer_alone(&strip);
}

static float height_of_upper_half(wearer *strip) {
    return wearer_read(strip)[PARTICLES - 3 * COLUMNS - COLUMNS / 2].y - 0.005f;
}

TEST(a_fold_comes_to_rest_on_itself_at_the_gap) {
    wearer strip = folded_strip(GAP);
    run_for(strip.world, 5);
    assert_near(height_of_upper_half(&strip), GAP, 0.1 * GAP);
    for (int frame = 0; frame < 120; frame++) {
        run_for(strip.world, FRAME);
        assert_below(wearer_movement(&strip), 0.05e-3);
    }
    wearer_destroy(&strip);

    wearer twin = folded_strip(0);
    run_for(twin.world, 2);
    assert_below(height_of_upper_half(&twin), 0.1 * GAP);
    wearer_destroy(&twin);
}

TEST(cloth_that_touches_nothing_moves_as_it_does_without) {
    wearer on = pennant_alone();
    wearer off = pennant_alone();
    wearer_set_cloth(&on, BW_CLOTH_SELF_COLLISION, 0.1f);
    wearer_set_cloth(&on, BW_CLOTH_CLOTH_COLLISION, 0.1f);
    for (int frame = 0; frame < 60; frame++) {
        wearer_place(&on, 0, 0, sway_at(frame / 60.0) / 4);
        wearer_place(&off, 0, 0, sway_at(frame / 60.0) / 4);
        run_for(on.world, FRAME);
        run_for(off.world, FRAME);
    }
    assert_true(wearers_apart(&on, &off) == 0);
    wearer_destroy(&on);
    wearer_destroy(&off);
}

// A roof's two sides, which hang from its ridge and end 30 cm apart.
static builder_vertex tent_vertex(const void *context, float u, float v) {
    (void)context;
    float side = 2 * v - 1;
    return (builder_vertex){.position = {0.3f * u + 0.02f * side, SHEET_TOP - 0.45f * fabsf(side),
                                         0.15f * side + 0.02f * clamp_float(20 * side, -1, 1)}};
}

static uint32_t most_crossings_of_a_clap(float gap) {
    fixture tent =
        fixture_of_surface(&(builder_surface){BUILDER_SHEET, COLUMNS, ROWS, tent_vertex, NULL}, 0);
    bw_setup_set_number(tent.setup, setup_add_fixed_rule(tent.setup, tent.garment), "above",
                        SHEET_TOP - 0.02);
    fixture_set(&tent, BW_CLOTH_SELF_COLLISION, gap);
    fixture_set(&tent, BW_CLOTH_DRAG, 0);
    wearer hero = wearer_alone(&tent);
    for (int side = -1; side <= 1; side += 2) {
        assert_ok(bw_cloth_push(hero.world, hero.cloth, (bw_position){0.15, 1.1, 0.2 * side}, 0.35f,
                                vec3(0, 0, -6.0f * (float)side)));
    }
    uint32_t most = 0;
    for (int frame = 0; frame < 30; frame++) {
        run_for(hero.world, 2 * FRAME);
        wearer_read(&hero);
        most = max_u32(most, crossings_between(&hero, &hero));
    }
    wearer_destroy(&hero);
    return most;
}

TEST(two_halves_that_clap_together_do_not_pass_through) {
    assert_int_equal(most_crossings_of_a_clap(GAP), 0);
    assert_above(most_crossings_of_a_clap(0), 10);
}

static bw_vec3 narrow_tube(float u, float v) {
    return vec3(0.12f * bwi_sin(2 * BWI_PI * u + 0.2f), 1.3f - 0.45f * v,
                0.08f * bwi_cos(2 * BWI_PI * u + 0.2f));
}

// How far the back of a tube of linked chains gets past its front, when they are thrown together.
static float deepest_overlap_of_chains(float gap) {
    enum { CHAINS = 8, BONES = 5, FRONT = BONES - 1, BACK = FRONT + CHAINS / 2 * (BONES + 1) };
    fixture tube = fixture_of_chains(CHAINS, BONES, narrow_tube);
    bw_setup_set_text(tube.setup, tube.garment, "links", "loop");
    fixture_set(&tube, BW_CLOTH_SELF_COLLISION, gap);
    wearer hero = wearer_alone(&tube);
    for (int side = -1; side <= 1; side += 2) {
        assert_ok(bw_cloth_push(hero.world, hero.cloth, (bw_position){0, 0.9, 0.12 * side}, 0.19f,
                                vec3(0, 0, -5.0f * (float)side)));
    }
    float deepest = -INFINITY;
    for (int frame = 0; frame < 20; frame++) {
        run_for(hero.world, FRAME);
        const bw_vec3 *joints = wearer_read(&hero);
        deepest = max_float(deepest, joints[BACK].z - joints[FRONT].z);
    }
    wearer_destroy(&hero);
    return deepest;
}

TEST(linked_chains_do_not_pass_through_their_own_surface) {
    assert_below(deepest_overlap_of_chains(0.03f), 0);
    assert_above(deepest_overlap_of_chains(0), 0.03);
}

static builder_vertex curtain_vertex(const void *context, float u, float v) {
    const bw_vec3 *size = context;
    return (builder_vertex){.position = {size->x * (u - 0.5f), SHEET_TOP - size->y * v, size->z}};
}

// `size` ends with its place along z.
static fixture curtain(bw_vec3 size, uint32_t side) {
    return fixture_of_surface(&(builder_surface){BUILDER_SHEET, side, side, curtain_vertex, &size},
                              1);
}

typedef struct couple {
    wearer blown, still;
} couple;

// One character wears two outfits. The wind reaches only one, and blows it toward the other.
static couple couple_of(fixture blown, bool blown_first, float gap) {
    fixture still = curtain(vec3(0.6f, 0.7f, 0.05f), 11);
    fixture_set(&blown, BW_CLOTH_CLOTH_COLLISION, gap);
    fixture_set(&still, BW_CLOTH_CLOTH_COLLISION, gap);
    fixture_set(&still, BW_CLOTH_WIND, 0);
    bw_outfit *outfits[2] = {fixture_cook(&blown), fixture_cook(&still)};
    bw_world *world = world_create(NULL);
    couple two = {wearer_create(world, outfits[0]), wearer_create(world, outfits[1])};
    assert_ok(bw_character_destroy(world, two.still.character));
    bw_character character = two.still.character = two.blown.character;
    assert_ok(bw_character_wear(world, character, outfits[1], NULL));
    if (!blown_first) {
        assert_ok(bw_character_take_off(world, character, outfits[0]));
        assert_ok(bw_character_wear(world, character, outfits[0], NULL));
    }
    two.blown.cloth = bw_character_cloth(world, character, !blown_first);
    two.still.cloth = bw_character_cloth(world, character, blown_first);
    two.blown.owns_world = true;
    bw_outfit_release(outfits[0]);
    bw_outfit_release(outfits[1]);
    return two;
}

static void couple_destroy(couple *two) {
    wearer_destroy(&two->still);
    wearer_destroy(&two->blown);
}

// The still cloth has gone to sleep before the wind starts.
static uint32_t most_crossings_in_a_wind(couple two) {
    run_for(two.blown.world, 1);
    assert_ok(bw_world_set_wind(two.blown.world, vec3(0, 0, 4)));
    uint32_t most = 0;
    for (int frame = 0; frame < 30; frame++) {
        run_for(two.blown.world, 3 * FRAME);
        wearer_read(&two.blown);
        wearer_read(&two.still);
        most = max_u32(most, crossings_between(&two.blown, &two.still));
    }
    couple_destroy(&two);
    return most;
}

static fixture apron(void) {
    return curtain(vec3(0.33f, 0.5f, 0), 9);
}

TEST(one_cloth_is_not_blown_through_another_whichever_steps_first) {
    assert_int_equal(most_crossings_in_a_wind(couple_of(apron(), true, GAP)), 0);
    assert_int_equal(most_crossings_in_a_wind(couple_of(apron(), false, GAP)), 0);
    assert_above(most_crossings_in_a_wind(couple_of(apron(), true, 0)), 10);
}

static fixture loose_hair(void) {
    fixture hair = fixture_hair();
    fixture_set(&hair, BW_CLOTH_WIND_DRAG, 3);
    return hair;
}

TEST(hair_is_not_blown_through_a_cape) {
    assert_int_equal(most_crossings_in_a_wind(couple_of(loose_hair(), true, GAP)), 0);
    assert_int_equal(most_crossings_in_a_wind(couple_of(loose_hair(), false, GAP)), 0);
    assert_above(most_crossings_in_a_wind(couple_of(loose_hair(), true, 0)), 1);
}

// A steady breeze leans one on the other.
TEST(two_cloths_push_each_other_and_come_to_rest) {
    for (int order = 0; order < 2; order++) {
        couple two = couple_of(apron(), order, GAP);
        wearer_set_cloth(&two.blown, BW_CLOTH_SLEEP_SPEED, 0);
        wearer_set_cloth(&two.blown, BW_CLOTH_DRAG, 0);
        wearer_set_cloth(&two.blown, BW_CLOTH_LIFT, 0);
        wearer_set_cloth(&two.blown, BW_CLOTH_WIND_DRAG, 3);
        assert_ok(bw_world_set_wind(two.blown.world, vec3(0, 0, 1)));
        run_for(two.blown.world, 6);
        // Alone, the blown hem would be 0.5 sin(atan(3 / 9.81)) = 0.146 m out.
        assert_between(wearer_read(&two.blown)[9 * 9 - 5].z, 0.05, 0.13);
        assert_above(wearer_read(&two.still)[11 * 11 - 6].z, 0.06);
        for (int frame = 0; frame < 60; frame++) {
            run_for(two.blown.world, FRAME);
            assert_below(wearer_movement(&two.blown), 0.05e-3);
            assert_below(wearer_movement(&two.still), 0.05e-3);
        }
        couple_destroy(&two);
    }
}

static uint32_t dropped_among(uint32_t sheet_count) {
    bw_world *world = world_create(NULL);
    fixture first = apron();
    fixture_set(&first, BW_CLOTH_CLOTH_COLLISION, 4 * GAP);
    wearer hero = wearer_in(world, &first);
    for (uint32_t i = 1; i < sheet_count; i++) {
        fixture next = curtain(vec3(0.33f, 0.5f, 0.005f * (float)i), 9);
        fixture_set(&next, BW_CLOTH_CLOTH_COLLISION, 4 * GAP);
        bw_outfit *outfit = fixture_cook(&next);
        assert_ok(bw_character_wear(world, hero.character, outfit, NULL));
        bw_outfit_release(outfit);
    }
    run_for(world, FRAME);
    bw_world_stats stats = bw_world_stats_default();
    assert_ok(bw_world_read_stats(world, &stats));
    hero.owns_world = true;
    wearer_destroy(&hero);
    return stats.dropped_contacts;
}

TEST(what_there_is_no_room_for_is_counted) {
    assert_int_equal(dropped_among(2), 0);
    assert_above(dropped_among(6), 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_fold_comes_to_rest_on_itself_at_the_gap),
        cmocka_unit_test(cloth_that_touches_nothing_moves_as_it_does_without),
        cmocka_unit_test(two_halves_that_clap_together_do_not_pass_through),
        cmocka_unit_test(linked_chains_do_not_pass_through_their_own_surface),
        cmocka_unit_test(one_cloth_is_not_blown_through_another_whichever_steps_first),
        cmocka_unit_test(hair_is_not_blown_through_a_cape),
        cmocka_unit_test(two_cloths_push_each_other_and_come_to_rest),
        cmocka_unit_test(what_there_is_no_room_for_is_counted),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

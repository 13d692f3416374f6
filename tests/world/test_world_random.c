// Seeded runs of any calls in any order. Results stay finite, and neither threads nor a snapshot
// that is put back changes a bit of them.
#include "support/worlds.h"

enum { SLOTS = 3, OUTFITS = 3, CALLS = 1500, MOST_PARTICLES = SKIRT_COLUMNS * SKIRT_ROWS };

// Every character has the skeleton of the last outfit, which is hair.
enum { JOINTS = FIXTURE_JOINTS + HAIR_BONES + 1 };

typedef struct game {
    uint64_t seed;
    bw_world *world;
    bw_outfit **outfits;
    bool rolls_back;
    // Some of these are null or stale.
    bw_character characters[SLOTS];
    bw_collider colliders[SLOTS];
    bw_wind winds[SLOTS];
} game;

static uint32_t pick(game *g, uint32_t limit) {
    return random_below(&g->seed, limit);
}

static bw_vec3 any_vector(game *g, float size) {
    bw_vec3 v;
    v.x = random_between(&g->seed, -size, size);
    v.y = random_between(&g->seed, -size, size);
    v.z = random_between(&g->seed, -size, size);
    return v;
}

static bw_placement any_placement(game *g) {
    bw_vec3 at = any_vector(g, pick(g, 8) ? 0.3f : 100);
    bw_quat rotation = bwi_quat_from_rotation_vector(any_vector(g, 1));
    float size = pick(g, 8) ? 1 : random_between(&g->seed, 0.1f, 10);
    return (bw_placement){{at.x, at.y, at.z}, rotation, {pick(g, 8) ? size : -size, size, size}};
}

// The ends of a range are where faults are, and the default keeps a run from sticking there.
static float any_value(game *g, bw_parameter_table table, uint32_t index) {
    const bw_parameter *row = bw_parameter_at(table, index);
    const float values[] = {row->minimum,       row->maximum,           row->default_value,
                            row->default_value, row->default_value / 2, NAN};
    return values[pick(g, sizeof values / sizeof *values)];
}

static void change_cast(game *g, uint32_t slot) {
    bw_outfit *outfit = g->outfits[pick(g, OUTFITS)];
    if (pick(g, 4) == 0) {
        bw_character_destroy(g->world, g->characters[slot]);
    } else if (bw_character_wear(g->world, g->characters[slot], outfit, NULL) ==
               BW_ERROR_CONFLICT) {
        assert_ok(bw_character_take_off(g->world, g->characters[slot], outfit));
    } else if (bw_character_cloth_count(g->world, g->characters[slot]) == 0) {
        g->characters[slot] =
            bw_character_create(g->world, bw_outfit_skeleton(g->outfits[OUTFITS - 1]), NULL);
        assert_ok(bw_character_wear(g->world, g->characters[slot], outfit, NULL));
    }
}

static void change_props(game *g, uint32_t slot) {
    bw_placement place = any_placement(g);
    if (pick(g, 3) == 0) {
        bw_collider_def collider = bw_collider_def_default();
        collider.shape = pick(g, 4);
        collider.character = pick(g, 2) ? g->characters[slot] : (bw_character){0};
        bw_collider_destroy(g->world, g->colliders[slot]);
        g->colliders[slot] = bw_collider_create(g->world, &collider, NULL);
        bw_wind_def wind = bw_wind_def_default();
        wind.zone = pick(g, 3);
        wind.radial = pick(g, 2);
        bw_wind_destroy(g->world, g->winds[slot]);
        g->winds[slot] = bw_wind_create(g->world, &wind, NULL);
    }
    bw_collider_place(g->world, g->colliders[slot], &place);
    bw_wind_place(g->world, g->winds[slot], &place);
}

static void change_parameter(game *g, uint32_t slot) {
    bw_character character = g->characters[slot];
    const bw_parameter_table tables[] = {BW_PARAMETERS_WORLD, BW_PARAMETERS_CHARACTER,
                                         BW_PARAMETERS_CLOTH, BW_PARAMETERS_WIND};
    bw_parameter_table table = tables[pick(g, 4)];
    uint32_t index = pick(g, bw_parameter_count(table));
    float value = any_value(g, table, index);
    if (table == BW_PARAMETERS_WORLD) {
        // A thousand steps a frame would only make the test slow.
        bw_world_set(g->world, index, index == BW_WORLD_MAX_STEPS && value > 8 ? 8 : value);
    } else if (table == BW_PARAMETERS_CHARACTER) {
        bw_character_set(g->world, character, index,
                         index == BW_CHARACTER_SETTLE_TIME ? value / 50 : value);
    } else if (table == BW_PARAMETERS_CLOTH) {
        bw_cloth_set(g->world, bw_character_cloth(g->world, character, 0), index, value);
    } else {
        bw_wind_set(g->world, g->winds[slot], index, value);
    }
}

static void move(game *g, uint32_t slot) {
    bw_placement root = any_placement(g);
    bw_transform pose[JOINTS];
    for (uint32_t joint = 0; joint < JOINTS; joint++) {
        pose[joint] = bw_transform_identity();
        pose[joint].translation = any_vector(g, pick(g, 20) ? 0.1f : 10);
        pose[joint].scale.y = (float)(pick(g, 60) > 0);
    }
    bool with_pose = pick(g, 2);
    bw_character_set_pose(g->world, g->characters[slot], pick(g, 2) ? &root : NULL,
                          with_pose ? pose : NULL, JOINTS);
}

static void interfere(game *g, uint32_t slot) {
    bw_character character = g->characters[slot];
    bw_cloth cloth = bw_character_cloth(g->world, character, 0);
    bw_placement place = any_placement(g);
    switch (pick(g, 7)) {
    case 0:
        bw_character_reset(g->world, character);
        break;
    case 1:
        bw_character_teleport(g->world, character, pick(g, 2));
        break;
    case 2:
        bw_character_set_reference(g->world, character, pick(g, 2) ? &place : NULL);
        break;
    case 3:
        bw_cloth_push(g->world, cloth, place.position, 2, any_vector(g, 10));
        break;
    case 4:
        bw_cloth_grab(g->world, cloth, pick(g, 50), place.position);
        break;
    case 5:
        bw_cloth_let_go(g->world, cloth);
        break;
    default:
        bw_world_set_viewpoints(g->world, &place.position, pick(g, 2));
    }
}

static void step_and_undo(bw_world *world) {
    size_t size = bw_world_snapshot_size(world);
    void *snapshot = test_malloc(size);
    assert_ok(bw_world_snapshot(world, snapshot, size));
    assert_ok(bw_world_step(world, 0.02f));
    assert_ok(bw_world_restore(world, snapshot, size));
    test_free(snapshot);
}

static void step(game *g, uint32_t slot) {
    if (pick(g, 4) == 0 && g->rolls_back) {
        step_and_undo(g->world);
    }
    const float lengths[] = {FRAME, FRAME, 0, 1e-30f, 0.007f, 0.03f, 2};
    assert_ok(bw_world_step(g->world, lengths[pick(g, sizeof lengths / sizeof *lengths)]));
    for (uint32_t i = 0; i < bw_character_cloth_count(g->world, g->characters[slot]); i++) {
        float particles[3 * MOST_PARTICLES] = {0};
        bw_cloth cloth = bw_character_cloth(g->world, g->characters[slot], i);
        assert_ok(
            bw_cloth_read_particles(g->world, cloth, (bw_output){particles, 0}, MOST_PARTICLES));
        assert_true(bwi_floats_are_finite(particles, sizeof particles / sizeof *particles));
    }
    bw_transform pose[JOINTS] = {0};
    bw_character_read_pose(g->world, g->characters[slot], pose, JOINTS);
    for (uint32_t joint = 0; joint < JOINTS; joint++) {
        assert_true(bwi_transform_is_finite(&pose[joint]));
    }
}

static uint64_t play(uint64_t seed, bw_outfit **outfits, uint32_t threads) {
    static void (*const calls[])(game *, uint32_t) = {
        change_cast, change_props, change_parameter, change_parameter, move, move, interfere, step,
        step,        step};
    counting_allocator counter;
    counting_allocator_init(&counter, 0);
    bw_world_def def = {sizeof def, threads, .allocator = &counter.allocator};
    game g = {seed, world_create(&def), outfits, .rolls_back = threads > 1};
    uint64_t history = 0;
    for (uint32_t call = 0; call < CALLS; call++) {
        uint32_t slot = pick(&g, SLOTS);
        calls[pick(&g, sizeof calls / sizeof *calls)](&g, slot);
        history = 31 * history + (call % 8 == 0 ? hash_of(g.world) : 0);
    }
    bw_world_destroy(g.world);
    assert_int_equal(counter.live_bytes, 0);
    return history;
}

TEST(any_run_of_calls_stays_finite_leaks_nothing_and_repeats_exactly) {
    fixture skirt = fixture_skirt();
    fixture hair = fixture_of_kind(&kind_hair);
    bw_outfit *outfits[OUTFITS] = {pennant_outfit(), fixture_cook(&skirt), fixture_cook(&hair)};
    for (uint64_t seed = 1; seed <= 2; seed++) {
        assert_int_equal(play(seed, outfits, 3), play(seed, outfits, 1));
    }
    for (uint32_t i = 0; i < OUTFITS; i++) {
        bw_outfit_release(outfits[i]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_run_of_calls_stays_finite_leaks_nothing_and_repeats_exactly),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

// A deterministic world gives the same bits with every table of kernels, and on every machine.
#include "base/hash.h"
#include "formats/setup_file.h"
#include "support/fixtures.h"

#include <string.h>

// The one expected value that billow itself produced. A change to the solver's or the cook's
// arithmetic changes it, and every machine, compiler and instruction set must then agree on the new
// one.
#define STORED_HASH 0x5cb2e7876d30d14aU

enum { COLUMNS = 21, ROWS = 13, VERTICES = COLUMNS * ROWS, JOINTS = 6 };

// Every kernel has a part in this.
static const char setup_text[] =
    "{\"automatic\": false, \"garments\": ["
    " {\"meshes\": \"Skirt\", \"fixed\": [{\"above\": 0.999}], \"anchor\": \"Hip\","
    "  \"parameters\": {\"max_distance\": 0.3, \"shear_compliance\": 0.01, \"shape_frequency\": "
    "0.5,"
    "                 \"pose_inertia\": 0.8, \"weight\": 0.9,"
    "                 \"self_collision\": 0.03, \"cloth_collision\": 0.02},"
    "  \"maps\": {\"damping\": {\"curve\": [[0, 2], [1, 0.5]]}}},"
    " {\"roots\": \"Tail1\","
    "  \"parameters\": {\"angle_frequency\": 1, \"angle_limit\": 0.9, \"wind_drag\": 2, "
    "\"max_distance\": 0.2, \"cloth_collision\": 0.02}}],"
    " \"colliders\": ["
    " {\"shape\": \"capsule\", \"joint\": \"Leg\", \"radius\": 0.08, \"end\": [0, -0.7, 0], "
    "\"end_radius\": 0.05},"
    " {\"shape\": \"sphere\", \"center\": [0, 0.7, -0.2], \"radius\": 0.1},"
    " {\"shape\": \"box\", \"center\": [0.3, 0.6, 0], \"half_size\": [0.1, 0.1, 0.1]},"
    " {\"shape\": \"plane\", \"center\": [0, 0.55, 0]}]}";

static builder_vertex cone_vertex(const void *context, float u, float v) {
    (void)context;
    float radius = lerp_float(0.15f, 0.3f, v);
    return (builder_vertex){.position = {radius * bwi_sin(2 * BWI_PI * u), 1 - 0.45f * v,
                                         radius * bwi_cos(2 * BWI_PI * u)},
                            .skin = {0, 1, 0.3f * v}};
}

static bw_outfit *cook(void) {
    static const builder_joint joints[JOINTS] = {
        {"Hip", BW_NONE, {0, 1, 0}},        {"Leg", 0, {0.05f, 0.9f, 0}},
        {"Tail1", 0, {0, 0.95f, -0.15f}},   {"Tail2", 2, {0, 0.9f, -0.25f}},
        {"Tail3", 3, {0.03f, 0.8f, -0.3f}}, {"Tail4", 3, {-0.03f, 0.8f, -0.3f}}};
    fixture skirt = {.setup = setup_file_parse(
                         (byte_span){(const uint8_t *)setup_text, strlen(setup_text)}, NULL)};
    builder build;
    builder_start(&build, joints, JOINTS, NULL);
    builder_add_surface(&build, &(builder_surface){BUILDER_TUBE, COLUMNS, ROWS, cone_vertex, NULL});
    builder_end_mesh(&build, "Skirt", NULL);
    assert_ok(builder_finish(&build, &skirt.model));
    return fixture_cook(&skirt);
}

typedef struct outcome {
    uint64_t hash; // Of every vertex and joint that was read.
    uint64_t state_hash;
    bw_vec3 early[VERTICES]; // Before chaos has had time to act.
} outcome;

static void play_frame(const wearer *hero, const bw_skeleton *skeleton, float time, float seconds) {
    bw_transform pose[JOINTS];
    memcpy(pose, skeleton->rest, sizeof pose);
    pose[0].translation.y += 0.03f * bwi_sin(9 * time);
    pose[1].rotation = bwi_quat_from_rotation_vector(vec3(0.7f * bwi_sin(6 * time), 0, 0));
    bw_placement root = bw_placement_identity();
    root.position.x = 1000 + 0.3 * bwi_sin(4 * time);
    root.rotation = bwi_quat_from_rotation_vector(vec3(0, bwi_sin(3 * time), 0));
    assert_ok(bw_character_set_pose(hero->world, hero->character, &root, pose, JOINTS));
    assert_ok(bw_world_step(hero->world, seconds));
}

static uint64_t read_results(const wearer *hero, uint64_t hash, bw_vec3 *positions) {
    bw_vec3 normals[VERTICES];
    bw_transform pose[JOINTS];
    bw_vertex_layout layout = {sizeof layout, VERTICES, .positions.data = &positions->x,
                               .normals.data = &normals->x};
    assert_ok(bw_cloth_read_vertices(hero->world, hero->cloth, 0, &layout));
    assert_ok(bw_character_read_pose(hero->world, hero->character, pose, JOINTS));
    hash = bwi_hash(bwi_hash(hash, positions, sizeof normals), normals, sizeof normals);
    return bwi_hash(hash, pose, sizeof pose);
}

// Returns false if this processor lacks the kernels.
static bool run(bw_outfit *outfit, bw_kernels kernels, bool deterministic, outcome *result) {
    bw_world_def def = bw_world_def_default();
    def.kernels = kernels;
    def.deterministic = deterministic;
    bw_world *world = bw_world_create(&def, NULL);
    if (!world) {
        return false;
    }
    wearer hero = wearer_create(world, outfit);
    assert_ok(bw_world_set_wind(world, vec3(1, 0, 3)));
    *result = (outcome){0};
    float time = 0;
    for (int frame = 0; frame < 90; frame++) {
        float seconds = frame < 40 ? FRAME : 0.007f * (float)(1 + frame % 5);
        bw_vec3 positions[VERTICES];
        time += seconds;
        play_frame(&hero, bw_outfit_skeleton(outfit), time, seconds);
        result->hash = read_results(&hero, result->hash, frame == 3 ? result->early : positions);
    }
    assert_ok(bw_world_hash(world, &result->state_hash));
    wearer_destroy(&hero);
    bw_world_destroy(world);
    return true;
}

TEST(every_deterministic_table_gives_the_stored_bits_and_the_fast_one_is_close) {
    bw_outfit *outfit = cook();
    static outcome exact;
    static outcome fast;
    assert_true(run(outfit, BW_KERNELS_PLAIN, true, &exact));
    assert_int_equal(exact.hash, STORED_HASH);
    uint64_t state_hash = exact.state_hash;
    for (bw_kernels kernels = BW_KERNELS_SSE2; bw_kernels_name(kernels); kernels++) {
        if (run(outfit, kernels, true, &exact)) {
            assert_int_equal(exact.hash, STORED_HASH);
            assert_int_equal(exact.state_hash, state_hash);
        }
    }
    assert_true(run(outfit, BW_KERNELS_BEST, false, &fast));
    assert_below(furthest_apart(fast.early, exact.early, VERTICES), 1e-3);
    bw_outfit_release(outfit);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_deterministic_table_gives_the_stored_bits_and_the_fast_one_is_close),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

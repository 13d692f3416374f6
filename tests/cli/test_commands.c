// The commands, end to end.
#include "base/hash.h"
#include "support/figurine.h"
#include "support/program.h"
#include "support/testing.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

static const figurine_options plain = {0};

static void check_success(program_run run, const char *part) {
    assert_string_equal(run.err, "");
    assert_contains(run.out, part);
    assert_int_equal(run.exit_code, 0);
}

static uint64_t hash_of(const char *name) {
    size_t size = 0;
    const char *bytes = program_read(name, &size);
    assert_non_null(bytes);
    return bwi_hash(0, bytes, size);
}

static json_t *json_of(program_run run) {
    json_t *json = json_loads(run.out, 0, NULL);
    assert_non_null(json);
    return json;
}

TEST(info_names_what_to_give_garment_and_clip) {
    figurine_write(plain, program_path("my hero.GLB"));
    program_run run = run_billow("info", "my hero.GLB");
    check_success(run, "Skirt:Apron");
    check_success(run, "Tremble");
    check_success(run, "billow bake 'my hero.GLB' --garment Cape");

    json_t *facts = json_of(run_billow("info", "my hero.GLB", "--json"));
    const char *garment = NULL;
    int vertices = 0;
    double lower[3] = {0};
    double duration = 0;
    assert_int_equal(json_unpack(facts, "{s[{sssis[[fff]]}]s[{sf}]}", "meshes", "garment", &garment,
                                 "vertices", &vertices, "bounds", &lower[0], &lower[1], &lower[2],
                                 "clips", "duration", &duration),
                     0);
    assert_string_equal(garment, "Cape");
    assert_int_equal(vertices, FIGURINE_SHEET);
    assert_near(lower[1], 0.9, 1e-5);
    assert_near(duration, FIGURINE_PERIOD, 1e-6);
    json_decref(facts);
}

TEST(a_written_setup_cooks_and_bakes_as_the_garment_alone_does) {
    figurine_write(plain, program_path("hero.glb"));
    check_success(run_billow("setup", "hero.glb", "--garment", "Cape", "-o", "hero.json"),
                  "1 garment");
    check_success(run_billow("cook", "hero.glb", "--garment", "Cape", "-o", "a.billow"), "1 cloth");
    check_success(run_billow("cook", "hero.glb", "--setup", "hero.json", "-o", "b.billow"),
                  "b.billow");
    assert_int_equal(hash_of("a.billow"), hash_of("b.billow"));
    check_success(run_billow("info", "a.billow"), "cloth Cape: 35 particles");
    check_success(run_billow("bake", "hero.glb", "--garment", "Cape", "-o", "a.glb"), "7 clips");
    check_success(run_billow("bake", "hero.glb", "--setup", "hero.json", "-o", "b.glb"), "7 clips");
    assert_int_equal(hash_of("a.glb"), hash_of("b.glb"));
}

// How far behind its top the cape's hem is, halfway through a baked clip.
static float trail_of(const char *name, uint32_t clip) {
    asset *baked = asset_read(program_path(name), NULL, NULL);
    assert_non_null(baked);
    bw_vec3 cape[FIGURINE_SHEET];
    figurine_play(baked->model, clip, 0.5f, FIGURINE_CAPE, cape, NULL);
    asset_destroy(baked);
    return cape[2].z - cape[FIGURINE_SHEET - 3].z;
}

TEST(speed_and_wind_make_a_cape_trail) {
    figurine_write(plain, program_path("hero.glb"));
    run_billow("bake", "hero.glb", "--garment", "Cape", "--speed", "Still=5", "-o", "run.glb");
    assert_above(trail_of("run.glb", FIGURINE_STILL), 0.2);
    assert_below(trail_of("run.glb", FIGURINE_POSE), 0.1);
    run_billow("bake", "hero.glb", "--garment", "Cape", "--wind", "0,0,-5", "--clip", "Pose", "-o",
               "wind.gltf");
    assert_above(trail_of("wind.gltf", FIGURINE_POSE), 0.2);
    assert_near(trail_of("wind.gltf", FIGURINE_STILL), 0, 1e-5);
    run_billow("bake", "hero.glb", "--garment", "Cape", "--speed", "5", "--set",
               "max_distance=0.01", "-o", "tight.glb");
    assert_between(trail_of("tight.glb", FIGURINE_STILL), 0.005, 0.0101);
}

TEST(an_obj_holds_the_garment_at_one_moment) {
    figurine_write(plain, program_path("hero.glb"));
    run_billow("bake", "hero.glb", "--garment", "Cape", "--clip", "Bow", "-o", "bow.glb");
    check_success(run_billow("bake", "hero.glb", "--garment", "Cape", "--clip", "Bow", "--time",
                             "0.5", "-o", "bow.obj"),
                  "bow.obj");
    asset *baked = asset_read(program_path("bow.glb"), NULL, NULL);
    asset *draped = asset_read(program_path("bow.obj"), NULL, NULL);
    bw_vec3 expected[FIGURINE_SHEET];
    bw_vec3 found[FIGURINE_SHEET];
    figurine_play(baked->model, FIGURINE_BOW, 0.5f, FIGURINE_CAPE, expected, NULL);
    figurine_play(draped->model, BW_NONE, 0, 0, found, NULL);
    assert_below(furthest_apart(expected, found, FIGURINE_SHEET), 1e-4);
    assert_int_equal(bw_model_mesh_count(draped->model), 1);
    asset_destroy(baked);
    asset_destroy(draped);
}

TEST(check_exits_with_1_past_a_limit_and_names_the_worst_frame) {
    figurine_write(plain, program_path("hero.glb"));
    static const char setup[] =
        "{\"automatic\": false, \"garments\": [{" FIGURINE_GARMENT("Cape") "}]}";
    program_write("bare.json", setup, strlen(setup));
    check_success(run_billow("check", "hero.glb", "--setup", "bare.json", "--clip", "Still"),
                  "1 of 1 clip within");

    program_run run = run_billow("check", "hero.glb", "--setup", "bare.json", "--clip", "Sway",
                                 "--wind", "0,0,2");
    assert_int_equal(run.exit_code, 1);
    assert_contains(run.out, "FAILED penetration");
    run = run_billow("check", "hero.glb", "--setup", "bare.json", "--clip", "Sway", "--wind",
                     "0,0,2", "--json");
    assert_int_equal(run.exit_code, 1);
    json_t *report = json_of(run);
    int passed = 1;
    int frame = -1;
    int particle = -1;
    double depth = 0;
    assert_int_equal(json_unpack(report, "{sbs[{s{sfsis{s[i]}}}]}", "passed", &passed, "clips",
                                 "penetration", "value", &depth, "frame", &frame, "offenders",
                                 "Cape", &particle),
                     0);
    assert_false(passed);
    assert_between(depth, 0.05, 0.1);
    assert_between(frame, 0, 32);
    json_decref(report);
    check_success(run_billow("check", "hero.glb", "--setup", "bare.json", "--clip", "Sway",
                             "--wind", "0,0,2", "--max-penetration", "0.11"),
                  "ok");
}

TEST(the_demo_needs_no_files_and_keeps_an_edited_setup) {
    program_run run = run_billow("demo", "flag", "-o", "new/folder");
    assert_int_equal(run.exit_code, 0);
    assert_contains(run.out, "new/folder/flag-baked.glb");
    assert_int_equal(run_billow("cook", "new/folder/flag.glb", "--setup", "new/folder/flag.json",
                                "-o", "flag.billow")
                         .exit_code,
                     0);
    program_write("new/folder/flag.json", "edited", 6);
    assert_int_equal(run_billow("demo", "flag", "-o", "new/folder").exit_code, 0);
    assert_string_equal(program_read("new/folder/flag.json", NULL), "edited");
}

TEST(a_skin_past_256_joints_is_pointed_out) {
    program_run run = run_billow("bake", "skirt", "--settle", "0", "--fps", "1", "-o", "skirt.glb");
    assert_int_equal(run.exit_code, 0);
    assert_contains(run.err, "some engines stop at 256");
    check_success(run_billow("bake", "runner", "--clip", "Run", "--settle", "0", "-o", "demo.glb"),
                  "1 clip baked");
}

// Each command that writes fails with this message, and leaves the earlier output.
static void check_refused(const char *model, const char *option, const char *value,
                          const char *part) {
    static const char *const commands[] = {"bake", "cook", "setup"};
    for (int i = 0; i < 3; i++) {
        const char *output = i == 0 ? "earlier.glb" : "earlier.data";
        program_write(output, "earlier", 7);
        program_run run = run_billow(commands[i], model, "-o", output, option, value);
        assert_contains(run.err, part);
        assert_int_equal(run.exit_code, 1);
        assert_string_equal(run.out, "");
        assert_string_equal(program_read(output, NULL), "earlier");
    }
}

static void check_document_refused(gltf_document *document, const char *part) {
    assert_ok(gltf_document_write(document, program_path("bad.glb"), NULL));
    gltf_document_destroy(document);
    check_refused("bad.glb", "--garment", "Cape", part);
}

TEST(a_chain_bakes_checks_and_drapes) {
    figurine_write((figurine_options){.tail = true}, program_path("hero.glb"));
    const char setup[] = "{\"garments\": [{\"roots\": \"Tail1\"}]}";
    program_write("tail.json", setup, strlen(setup));
    check_success(run_billow("bake", "hero.glb", "--setup", "tail.json", "-o", "tail.glb"),
                  "7 clips baked onto 3 of the model's joints.");
    check_success(run_billow("check", "hero.glb", "--setup", "tail.json", "--clip", "Sway"), "ok");
    check_success(run_billow("bake", "hero.glb", "--setup", "tail.json", "-o", "tail.obj"),
                  "Wrote");
    asset *draped = asset_read(program_path("tail.obj"), NULL, NULL);
    assert_int_equal(bw_model_mesh_count(draped->model), 1);
    assert_string_equal(bw_model_mesh(draped->model, 0)->name, "Tail3");
    asset_destroy(draped);
}

TEST(avatars_bake_with_a_motion_and_keep_no_springs) {
    static const char *const cases[][2] = {{"vrm/Farmgurl.vrm", "Removed 1 VRM spring"},
                                           {"vrm/cryptovoxels.vrm", "nothing is simulated"}};
    char motion[1024];
    snprintf(motion, sizeof motion, "%s", asset_path("motions/test.vrma"));
    for (int i = 0; i < 2; i++) {
        program_run run =
            run_billow("bake", asset_path(cases[i][0]), "--motion", motion, "-o", "a.vrm");
        assert_contains(run.out, cases[i][1]);
        assert_int_equal(run.exit_code, 0);
        assert_contains(run_billow("info", "a.vrm", "--json").out, "\"duration\": 3");
        assert_contains(run_billow("info", "a.vrm", "--json").out, "\"springs\": []");
    }
}

TEST(an_output_is_never_named_as_what_it_is_not) {
    figurine_write(plain, program_path("hero.glb"));
    static const char *const cases[][3] = {{"cook", "other.glb", "named as a model"},
                                           {"setup", "other.GLB", "named as a model"},
                                           {"bake", "other.vrm", "no VRM avatar"}};
    for (int i = 0; i < 3; i++) {
        program_write(cases[i][1], "earlier", 7);
        program_run run =
            run_billow(cases[i][0], "hero.glb", "--garment", "Cape", "-o", cases[i][1]);
        assert_contains(run.err, cases[i][2]);
        assert_int_equal(run.exit_code, 1);
        assert_string_equal(program_read(cases[i][1], NULL), "earlier");
    }
}

TEST(a_broken_model_is_named_and_leaves_earlier_output) {
    figurine_write(plain, program_path("hero.glb"));
    size_t size = 0;
    const char *bytes = program_read("hero.glb", &size);
    program_write("cut.glb", bytes, size / 2);
    check_refused("cut.glb", "--garment", "Cape", "cut.glb");
    check_refused("absent.glb", "--garment", "Cape", "absent.glb");

    gltf_document *document = figurine_document(plain);
    gltf_set(document, gltf_item(document, "nodes", 3), "mesh", json_integer(99));
    check_document_refused(document, "99");

    document = figurine_document(plain);
    gltf_append(document, gltf_item(document, "nodes", 4), "children", json_integer(0));
    check_document_refused(document, "ancestor");

    document = figurine_document(plain);
    const float nan = NAN;
    memcpy((void *)gltf_view_bytes(document, 1).data, &nan, sizeof nan);
    check_document_refused(document, "NaN");

    document = figurine_document(plain);
    gltf_set(document, gltf_item(document, "accessors", 1), "count", json_integer(2000000000));
    json_object_del(gltf_item(document, "accessors", 1), "bufferView");
    check_document_refused(document, "limit");
}

TEST(a_misspelt_choice_is_named_and_leaves_earlier_output) {
    figurine_write(plain, program_path("hero.glb"));
    check_refused("hero.glb", "--garment", "Cpae", "are \"Cape\"");
    check_refused("hero.glb", "--garment", "Skirt:Apon", "are \"Apron\"");
    check_refused("runer", NULL, NULL, "runner");
    static const char setup[] = "{\"garments\": [{\"meshes\": \"Cape\", \"fixd\": []}]}";
    program_write("typo.json", setup, strlen(setup));
    check_refused("hero.glb", "--setup", "typo.json", "are \"fixed\"");
    program_write("typo.json", setup, 20);
    check_refused("hero.glb", "--setup", "typo.json", "typo.json");

    program_run run =
        run_billow("bake", "hero.glb", "--garment", "Cape", "--clip", "Swya", "-o", "earlier.glb");
    assert_contains(run.err, "are \"Sway\"");
    assert_int_equal(run.exit_code, 1);
    assert_contains(run_billow("check", "hero.glb", "--garment", "Cape", "--speed", "Swya=2").err,
                    "are \"Sway\"");
    assert_string_equal(program_read("earlier.glb", NULL), "earlier");
}

TEST(a_model_with_no_clips_is_baked_with_the_test_motion) {
    figurine_write((figurine_options){.no_clips = true}, program_path("statue.glb"));
    check_success(run_billow("bake", "statue.glb", "--garment", "Cape", "-o", "alive.glb"),
                  "1 clip");
    check_success(run_billow("info", "alive.glb"), "\ntest ");
    check_success(run_billow("info", "statue.glb"), "0 clips");
}

TEST(an_input_is_never_overwritten_under_any_name) {
    figurine_write(plain, program_path("hero.glb"));
    uint64_t before = hash_of("hero.glb");
    assert_int_equal(symlink("hero.glb", program_path("link.glb")), 0);
    assert_contains(run_billow("bake", "hero.glb", "--garment", "Cape", "-o", "./hero.glb").err,
                    "is an input");
    assert_contains(run_billow("cook", "link.glb", "--garment", "Cape", "-o", "hero.glb").err,
                    "is an input");
    assert_int_equal(hash_of("hero.glb"), before);
    program_write("shared.mtl", "mine", 4);
    assert_contains(run_billow("bake", "hero.glb", "--garment", "Cape", "-o", "shared.obj").err,
                    "shared.mtl would be overwritten");
    program_write("mine.json", "{}", 2);
    assert_contains(run_billow("cook", "hero.glb", "--setup", "mine.json", "-o", "mine.json").err,
                    "is an input");
}

TEST(real_characters_bake_and_pass_their_check_with_no_option) {
    static const char *const cases[][3] = {
        {"characters/Knight.glb", "Knight_Cape", "Running_A"},
        {"characters/Formal.gltf", "Formal_Legs:LimeGreen", "Walk"}};
    for (int i = 0; i < 2; i++) {
        const char *path = asset_path(cases[i][0]);
        check_success(run_billow("bake", path, "--garment", cases[i][1], "--clip", cases[i][2],
                                 "-o", "real.glb"),
                      "1 clip");
        check_success(run_billow("check", path, "--garment", cases[i][1], "--clip", cases[i][2]),
                      "ok");
    }
}

TEST(a_preset_can_be_tried_on_one_garment_of_a_setup) {
    figurine_write((figurine_options){.tail = true}, program_path("hero.glb"));
    const char setup[] = "{\"garments\": [{\"name\": \"cloak\", \"meshes\": \"Cape\"},"
                         "{\"roots\": [\"Tail1\"], \"preset\": \"tail\"}]}";
    program_write("both.json", setup, strlen(setup));
    static const char *const cases[][3] = {{"cloak=silk", "\"silk\"", "\"tail\""},
                                           {"Tail1=ponytail", "\"ponytail\"", "\"cloak\""}};
    for (int i = 0; i < 2; i++) {
        check_success(run_billow("setup", "hero.glb", "--setup", "both.json", "--preset",
                                 cases[i][0], "-o", "tried.json"),
                      "2 garments");
        assert_contains(program_read("tried.json", NULL), cases[i][1]);
        assert_contains(program_read("tried.json", NULL), cases[i][2]);
    }
    program_run run =
        run_billow("check", "hero.glb", "--setup", "both.json", "--preset", "cloke=silk");
    assert_int_equal(run.exit_code, 1);
    assert_contains(run.err, "no garment is named \"cloke\"; the nearest are \"cloak\"");
}

TEST(a_floor_holds_the_cloth_up) {
    figurine_write(plain, program_path("hero.glb"));
    check_success(
        run_billow("bake", "hero.glb", "--garment", "Cape", "--floor", "1", "-o", "up.obj"),
        "Wrote");
    asset *draped = asset_read(program_path("up.obj"), NULL, NULL);
    const bw_mesh *cape = bw_model_mesh(draped->model, 0);
    float lowest = INFINITY;
    for (uint32_t i = 0; i < cape->vertex_count; i++) {
        lowest = min_float(lowest, cape->positions.data[3 * i + 1]);
    }
    assert_between(lowest, 0.999, 1.05); // It was modelled down to 0.9.
    asset_destroy(draped);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(info_names_what_to_give_garment_and_clip),
        cmocka_unit_test(a_written_setup_cooks_and_bakes_as_the_garment_alone_does),
        cmocka_unit_test(speed_and_wind_make_a_cape_trail),
        cmocka_unit_test(an_obj_holds_the_garment_at_one_moment),
        cmocka_unit_test(check_exits_with_1_past_a_limit_and_names_the_worst_frame),
        cmocka_unit_test(the_demo_needs_no_files_and_keeps_an_edited_setup),
        cmocka_unit_test(a_skin_past_256_joints_is_pointed_out),
        cmocka_unit_test(a_chain_bakes_checks_and_drapes),
        cmocka_unit_test(avatars_bake_with_a_motion_and_keep_no_springs),
        cmocka_unit_test(an_output_is_never_named_as_what_it_is_not),
        cmocka_unit_test(a_broken_model_is_named_and_leaves_earlier_output),
        cmocka_unit_test(a_misspelt_choice_is_named_and_leaves_earlier_output),
        cmocka_unit_test(a_model_with_no_clips_is_baked_with_the_test_motion),
        cmocka_unit_test(an_input_is_never_overwritten_under_any_name),
        cmocka_unit_test(real_characters_bake_and_pass_their_check_with_no_option),
        cmocka_unit_test(a_preset_can_be_tried_on_one_garment_of_a_setup),
        cmocka_unit_test(a_floor_holds_the_cloth_up),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

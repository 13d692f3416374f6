// Finding, wearing, refining and the limit of joints, through the billow program.
#include "support/testing.h"

#include "support/figurine.h"
#include "support/program.h"

#include <stdlib.h>
#include <string.h>

#define QUICKLY "--clip", "Bow", "--settle", "0.3"

static void assert_exits(program_run run, int exit_code, const char *part) {
    if (run.exit_code != exit_code || !(strstr(run.out, part) || strstr(run.err, part))) {
        fail_msg("exit %d, without \"%s\": %s%s", run.exit_code, part, run.out, run.err);
    }
}

static void write_text(const char *name, const char *text) {
    program_write(name, text, strlen(text));
}

static asset *read_back(const char *name) {
    bw_error error;
    asset *read = asset_read(program_path(name), NULL, &error);
    if (!read) {
        fail_msg("%s", error.message);
        abort(); // Never reached, which the analyser cannot know.
    }
    return read;
}

static int write_hero(void **state) {
    (void)state;
    figurine_write((figurine_options){0}, program_path("hero.glb"));
    write_text("square.obj", "v -2 0 0\nv 2 0 0\nv -2 -6 0\nv 2 -6 0\nv -2 -3 0\nv 2 -3 0\n"
                             "f 1 5 6 2\nf 5 3 4 6\n");
    return 0;
}

TEST(with_no_garment_a_bake_says_what_it_chose_or_lists_the_candidates) {
    assert_exits(run_billow("bake", "hero.glb", QUICKLY, "-o", "out.glb"), 0, "Chose Cape: it is");
    write_text("crate.obj",
               "v 0 0 0\nv 1 0 0\nv 0 0 1\nv 0 1 0\nf 1 2 3\nf 1 4 2\nf 1 3 4\nf 2 4 3\n");
    assert_contains(run_billow("info", "hero.glb").out, "should swing");
    assert_null(strstr(run_billow("info", "crate.obj", "--json").out, "\"swings_because\": \""));
    assert_exits(run_billow("bake", "crate.obj", "-o", "out.glb"), 1, "the candidates are crate");
}

TEST(a_refined_garment_keeps_its_morph_and_is_skinned_within_the_limit) {
    assert_exits(run_billow("bake", "hero.glb", "--garment", "Skirt:Apron", "--refine", "100",
                            "--max-joints", "40", QUICKLY, "-o", "out.glb"),
                 0, "Made a proxy");
    asset *baked = read_back("out.glb");
    const bw_mesh *apron = bw_model_mesh(baked->model, FIGURINE_APRON);
    assert_above(apron->vertex_count, 200);
    assert_between(apron->skin_joint_count, 20, 40);
    assert_true(apron->influence_count == 4 && apron->morph_count == 1);
    asset_destroy(baked);
}

TEST(past_the_limit_morph_targets_play_as_joints_would) {
#define BOTH "bake", "hero.glb", "--garment", "Skirt:Apron", "--garment", "Cape", QUICKLY
    assert_exits(run_billow(BOTH, "--proxy", "none", "--max-joints", "20", "-o", "out.glb"), 1,
                 "--morphs");
    assert_exits(run_billow(BOTH, "-o", "joints.glb"), 0, "new joints");
    assert_exits(run_billow(BOTH, "--morphs", "--morph-error", "0.001", "-o", "morphs.glb"), 0,
                 "morph targets");
    asset *files[] = {read_back("joints.glb"), read_back("morphs.glb"), read_back("hero.glb")};
    assert_int_equal(bw_model_mesh(files[1]->model, FIGURINE_CAPE)->skin_joint_count, 0);
    for (uint32_t mesh = FIGURINE_CAPE; mesh <= FIGURINE_BROOCH; mesh++) {
        bw_vec3 positions[3][FIGURINE_SHEET] = {0};
        bw_vec3 normals[FIGURINE_SHEET];
        float end = bw_model_clip_duration(files[0]->model, FIGURINE_BOW);
        for (int i = 0; i < 3; i++) {
            figurine_play(files[i]->model, FIGURINE_BOW, end, mesh, positions[i], normals);
        }
        // The apron's own morph is added before the skin, and so is not turned with the cloth.
        assert_below(furthest_apart(positions[0], positions[1], FIGURINE_SHEET),
                     mesh == FIGURINE_APRON ? 0.05 : 0.0011);
        assert_true(mesh != FIGURINE_CAPE ||
                    furthest_apart(positions[1], positions[2], FIGURINE_SHEET) > 0.02f);
    }
    for (int i = 0; i < 3; i++) {
        asset_destroy(files[i]);
    }
    assert_exits(
        run_billow("bake", "morphs.glb", "--garment", "Cape", "--morphs", QUICKLY, "-o", "out.glb"),
        1, "baked already");
}

static void assert_same_file(const char *a, const char *b) {
    static char first[1 << 17];
    size_t sizes[2];
    const char *bytes = program_read(a, &sizes[0]);
    assert_below(sizes[0], sizeof first);
    memcpy(first, bytes, sizes[0]);
    assert_memory_equal(first, program_read(b, &sizes[1]), sizes[0]);
}

TEST(a_setup_remembers_what_is_worn_refined_and_fitted) {
#define WORN                                                                                       \
    "hero.glb", "--wear", "square.obj", "--wear-scale", "0.1", "--wear-offset", "0,1.4,0.12"
#define FITTED WORN, "--refine", "24", "--fit", "--clip", "Sway", "--settle", "0.3"
    assert_exits(run_billow("cook", "hero.glb", "--wear", "square.obj", "-o", "a.billow"), 1,
                 "--wear-scale");
    assert_exits(run_billow("cook", FITTED, "-o", "a.billow"), 0, "which the fit did not see");
    assert_exits(run_billow("setup", FITTED, "-o", "a.json"), 0, "1 garment");
    assert_contains(program_read("a.json", NULL), "\"file\": \"square.obj\"");
    assert_exits(run_billow("cook", "hero.glb", "--setup", "a.json", "-o", "b.billow"), 0,
                 "1 cloth");
    assert_same_file("a.billow", "b.billow");
    assert_exits(run_billow("bake", WORN, QUICKLY, "-o", "out.glb"), 0, "4 new joints");
    asset *baked = read_back("out.glb");
    assert_string_equal(bw_model_mesh(baked->model, FIGURINE_BROOCH + 1)->name, "square");
    asset_destroy(baked);
}

TEST(a_proxy_can_come_from_a_file) {
    write_text("cage.obj", "v -.2 1.5 -.2\nv .2 1.5 -.2\nv -.2 .9 -.2\nv .2 .9 -.2\nf 1 3 4 2\n");
#define CAGED "bake", "hero.glb", "--garment", "Cape", QUICKLY, "--proxy"
    assert_exits(run_billow(CAGED, "Cape=cage.obj", "-o", "out.glb"), 0, "2 new joints");
    assert_exits(run_billow(CAGED, "cage.obj", "-o", "cage.obj"), 1, "is an input");
    assert_exits(run_billow(CAGED, "absent.obj", "-o", "out.glb"), 1, "absent.obj");
    assert_exits(run_billow(CAGED, "Cpe=40", "-o", "out.glb"), 1, "no such garment");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(with_no_garment_a_bake_says_what_it_chose_or_lists_the_candidates),
        cmocka_unit_test(a_refined_garment_keeps_its_morph_and_is_skinned_within_the_limit),
        cmocka_unit_test(past_the_limit_morph_targets_play_as_joints_would),
        cmocka_unit_test(a_setup_remembers_what_is_worn_refined_and_fitted),
        cmocka_unit_test(a_proxy_can_come_from_a_file),
    };
    return cmocka_run_group_tests(tests, write_hero, NULL);
}

// What every command has in common: options, help, exit codes and the terminal.
#include "support/figurine.h"
#include "support/program.h"
#include "support/testing.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

static void check_misuse(program_run run, const char *part) {
    assert_contains(run.err, part);
    assert_string_equal(run.out, "");
    assert_int_equal(run.exit_code, 2);
}

TEST(the_version_is_the_librarys) {
    program_run run = run_billow("--version");
    assert_int_equal(run.exit_code, 0);
    assert_contains(run.out, bw_version());
}

TEST(every_command_has_help_with_an_example_and_a_section_in_the_manual) {
    static char manual[1 << 15];
    FILE *file = fopen(BILLOW_SOURCE_DIR "/docs/commands.md", "rb");
    assert_non_null(file);
    assert_above(fread(manual, 1, sizeof manual - 1, file), 1);
    fclose(file);
    char overview[4096];
    snprintf(overview, sizeof overview, "%s", run_billow("--help").out);
    int count = 0;
    for (char *line = strtok(overview, "\n"); line && line[0] != '"'; line = strtok(NULL, "\n")) {
        char name[16];
        char invocation[32];
        if (line[0] == ' ' && sscanf(line, "%15s", name) == 1) {
            snprintf(invocation, sizeof invocation, "billow %s", name);
            program_run run = run_billow(name, "--help");
            assert_int_equal(run.exit_code, 0);
            assert_contains(run.out, "For example:");
            assert_contains(strstr(run.out, "For example:"), invocation);
            assert_contains(manual, invocation);
            assert_contains(run_billow("help", name).out, "For example:");
            count++;
        }
    }
    assert_above(count, 6);
}

TEST(a_misspelling_is_answered_with_the_nearest_names) {
    check_misuse(run_billow("bkae"), "\"bake\"");
    check_misuse(run_billow("--verison"), "\"--version\"");
    check_misuse(run_billow("check", "runner", "--garmnet=x"), "are \"--garment\"");
    check_misuse(run_billow("check", "runner", "--set", "dampng=1"), "are \"damping\"");
}

TEST(a_command_line_that_makes_no_sense_exits_with_2) {
    check_misuse(run_program(NULL, (const char *[]){NULL}), "usage:");
    check_misuse(run_billow("bake", "-o", "x.glb"), "MODEL is missing");
    check_misuse(run_billow("bake", "runner"), "-o OUT.glb is missing");
    check_misuse(run_billow("bake", "runner", "-o", "x.fbx"), "should end in .glb");
    check_misuse(run_billow("bake", "runner", "--clip", "-o", "x.glb"), "--clip needs a value");
    check_misuse(run_billow("info", "my", "model.glb"), "one word too many");
    check_misuse(run_billow("info", "runner", "--json=yes"), "takes no value");
    check_misuse(run_billow("check", "runner", "--fps", "30", "--fps", "60"), "given twice");
    check_misuse(run_billow("check", "runner", "--fps", "0"), "outside its range of 1 to 240");
    check_misuse(run_billow("check", "runner", "--fps", "nan"), "needs a number");
    check_misuse(run_billow("check", "runner", "--speed", "1,5"), "needs a number");
    check_misuse(run_billow("check", "runner", "--wind", "1,2"), "needs three numbers");
    check_misuse(run_billow("check", "runner", "--set", "damping"), "a name and a number");
    check_misuse(run_billow("check", "runner", "--set", "substeps=1.5"), "whole number");
}

TEST(options_work_in_any_order_and_either_spelling) {
    figurine_write((figurine_options){0}, program_path("-hero.glb"));
    char first[4096];
    snprintf(
        first, sizeof first, "%s",
        run_billow("check", "./-hero.glb", "--garment", "Cape", "--clip", "Bow", "--speed", "-2")
            .out);
    assert_contains(first, "Bow");
    assert_string_equal(run_billow("check", "--speed=Bow=-2", "--speed=9", "--clip=Bow",
                                   "--garment=Cape", "--", "-hero.glb")
                            .out,
                        first);
    assert_string_not_equal(
        run_billow("check", "./-hero.glb", "--garment", "Cape", "--clip", "Bow").out, first);
}

TEST(control_characters_in_names_never_reach_the_terminal) {
    gltf_document *document = figurine_document((figurine_options){0});
    gltf_set(document, gltf_item(document, "animations", 0), "name",
             json_string("\033[2J\nforged\xc2\x9b \xe9\xa2\xa8"));
    assert_ok(gltf_document_write(document, program_path("sly.glb"), NULL));
    gltf_document_destroy(document);
    assert_contains(run_billow("info", "sly.glb").out,
                    "\\x1b[2J\\x0aforged\\xc2\\x9b \xe9\xa2\xa8");
    assert_contains(run_billow("info", "sly.glb", "--json").out, "\\u001B[2J\\nforged\\u009B");
    assert_contains(run_billow("info", "\033]0;\xff.glb").err, "\\x1b]0;\\xff.glb");
}

TEST(results_that_cannot_be_written_are_a_failure) {
    const char *const words[] = {"info", "runner", NULL};
    program_run run = run_program("", words);
    assert_int_equal(run.exit_code, 1);
    assert_contains(run.err, "standard output");
    if (access("/dev/full", W_OK) == 0) {
        assert_int_equal(run_program("/dev/full", words).exit_code, 1);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_version_is_the_librarys),
        cmocka_unit_test(every_command_has_help_with_an_example_and_a_section_in_the_manual),
        cmocka_unit_test(a_misspelling_is_answered_with_the_nearest_names),
        cmocka_unit_test(a_command_line_that_makes_no_sense_exits_with_2),
        cmocka_unit_test(options_work_in_any_order_and_either_spelling),
        cmocka_unit_test(control_characters_in_names_never_reach_the_terminal),
        cmocka_unit_test(results_that_cannot_be_written_are_a_failure),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

#include "formats/setup_file.h"
#include "support/program.h"
#include "support/sample_files.h"
#include "support/testing.h"

#include <locale.h>
#include <stdlib.h>
#include <string.h>
#include <uchar.h>

static bw_setup *must_parse(const char *path) {
    bw_error error;
    bw_setup *setup = setup_file_read(path, &error);
    if (!setup) {
        fail_msg("%s", error.message);
    }
    return setup;
}

// Destroys the setup.
static const char *printed(bw_setup *setup) {
    assert_ok(setup_file_write(setup, program_path("printed.json"), NULL));
    bw_setup_destroy(setup);
    return program_read("printed.json", NULL);
}

TEST(a_tidy_file_is_written_back_as_it_was) {
    static const char tidy[] =
        "{\n"
        "  'version': 1,\n"
        "  'garments': [\n"
        "    {\n"
        "      'name': '裙 \\'A\\' \\\\ \\u000a',\n"
        "      'meshes': ['Cape', 'Hood'],\n"
        "      'parameters': {\n"
        "        'damping': 0.1,\n"
        "        'mask': 4294967295,\n"
        "        'compliance': 1e-07\n"
        "      },\n"
        "      'maps': {}\n"
        "    }\n"
        "  ],\n"
        "  'colliders': [\n"
        "    {'joint': 'Hips', 'ends': [[0, 0.25, 0], [0, -1.5, 0]], 'on': true},\n"
        "    {'joint': 'Head', 'on': false}\n"
        "  ]\n"
        "}\n";
    write_json("tidy.json", tidy);
    char *expected = strdup(program_read("tidy.json", NULL));
    assert_string_equal(printed(must_parse(program_path("tidy.json"))), expected);
    free(expected);
}

TEST(long_lists_fill_their_lines_and_every_float_comes_back) {
    enum { COUNT = 3000 };
    float numbers[COUNT];
    uint64_t seed = 5;
    bw_setup *setup = bw_setup_create(NULL, NULL);
    bw_value list = bw_setup_set_list(setup, bw_setup_root(setup), "map");
    for (int i = 0; i < COUNT; i++) {
        numbers[i] = ldexpf(random_between(&seed, -1, 1), (int)random_below(&seed, 200) - 100);
        bw_setup_set_number(setup, list, NULL, numbers[i]);
    }
    size_t lines = 0;
    for (const char *line = printed(setup); *line; line += strcspn(line, "\n") + 1, lines++) {
        assert_below((double)strcspn(line, "\n"), 100);
    }
    assert_below((double)lines, COUNT / 4.0);
    setup = must_parse(program_path("printed.json"));
    list = bw_setup_find(setup, bw_setup_root(setup), "map");
    for (uint32_t i = 0; i < COUNT; i++) {
        assert_near((float)bw_setup_number(setup, bw_setup_at(setup, list, i)), numbers[i], 0);
    }
    bw_setup_destroy(setup);
}

TEST(each_encoding_of_a_windows_editor_reads_alike) {
    static const char expected[] = "{\n  \"é€\": \"👗\"\n}\n";
    char16_t wide[] = u"\xfeff{\"é€\":\r\n\"👗\"}\r\n";
    for (int order = 0; order < 2; order++) {
        assert_string_equal(printed(must_parse(write_bytes("a.json", wide, sizeof wide - 2))),
                            expected);
        assert_string_equal(printed(must_parse(write_bytes("a.json", wide + 1, sizeof wide - 4))),
                            expected);
        for (size_t i = 0; i < sizeof wide / 2; i++) {
            wide[i] = (char16_t)(wide[i] << 8 | wide[i] >> 8);
        }
    }
    assert_string_equal(printed(must_parse(write_json("a.json", "\xef\xbb\xbf{'é€': '👗'}"))),
                        expected);
    assert_string_equal(printed(must_parse(write_json("a.json", "{'\xe9\x80': '\\ud83d\\udc57'}"))),
                        expected);
}

TEST(numbers_keep_their_point_in_a_comma_locale) {
    if (!setlocale(LC_NUMERIC, "de_DE.UTF-8") && !setlocale(LC_NUMERIC, "fr_FR.UTF-8")) {
        skip();
    }
    assert_contains(printed(must_parse(write_json("a.json", "{'a': 0.125}"))), "0.125");
    const asset *source = must_read(write_text("a.obj", "v 0 0 0\nv 0.5 0 0\nv 0 1 0\nf 1 2 3\n"));
    assert_ok(gltf_document_write(source->document, program_path("a.gltf"), NULL));
    assert_ok(asset_write_obj(must_read(program_path("a.gltf")), program_path("b.obj"), NULL));
    assert_contains(program_read("b.obj", NULL), "v 0.5 0 0");
    (void)setlocale(LC_NUMERIC, "C");
}

TEST(a_slip_is_named_with_its_line_and_column) {
    static const struct {
        const char *json;
        bw_status status;
        const char *message;
    } slips[] = {
        {"{'a': 1,\r\n 'a': 2}", BW_ERROR_DUPLICATE_NAME, "bad.json: line 2, column 4"},
        {"{'a': [1,\n]}", BW_ERROR_CORRUPT, "remove the comma"},
        {"{'a': 1 // stiff\n}", BW_ERROR_CORRUPT, "JSON has no comments"},
        {"{“a”: 1}", BW_ERROR_CORRUPT, "straight double quotes"},
        {"{'a': 0,5}", BW_ERROR_CORRUPT, "a decimal point"},
        {"{'a':\xc2\xa0"
         "1}",
         BW_ERROR_CORRUPT, "no-break space"},
        {"{'a': '\\u0000'}", BW_ERROR_CORRUPT, "holds \\u0000; remove it"},
        {"{'a': 1e999}", BW_ERROR_OUT_OF_RANGE, "line 1, column 11"},
        {"{'a': [{'b': null}]}", BW_ERROR_WRONG_TYPE, "a[0].b: null has no use here"},
        {"{'a': [1", BW_ERROR_TRUNCATED, "line 1"},
        {"[]", BW_ERROR_WRONG_TYPE, "must be an object"},
        {" \n", BW_ERROR_TRUNCATED, "empty"},
    };
    for (size_t i = 0; i < sizeof slips / sizeof *slips; i++) {
        bw_error error = {0};
        assert_null(setup_file_read(write_json("bad.json", slips[i].json), &error));
        assert_error(&error, slips[i].status, slips[i].message);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_tidy_file_is_written_back_as_it_was),
        cmocka_unit_test(long_lists_fill_their_lines_and_every_float_comes_back),
        cmocka_unit_test(each_encoding_of_a_windows_editor_reads_alike),
        cmocka_unit_test(numbers_keep_their_point_in_a_comma_locale),
        cmocka_unit_test(a_slip_is_named_with_its_line_and_column),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

// A faulty glTF gets an error that names the place and the cause.
#include "formats/file.h"
#include "formats/format_limits.h"
#include "support/program.h"
#include "support/sample_files.h"
#include "support/testing.h"

#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define PRIMITIVE(members) "'meshes': [{'primitives': [{" members "}]}]"
#define ACCESSOR(members) "'accessors': [{'componentType': 5126, " members "}]"
#define POSITIONS(members) PRIMITIVE("'attributes': {'POSITION': 1}") ", " ACCESSOR(members)
#define BUFFER(uri) "'buffers': [{'byteLength': 40, 'uri': '" uri "'}]"
#define CHANNEL(sampler)                                                                           \
    "'animations': [{'samplers': [{" sampler "}], 'channels': [{'sampler': 0,"                     \
    "  'target': {'node': 0, 'path': 'scale'}}]}]"

typedef struct fault {
    const char *changes;
    bw_status status;
    const char *message;
} fault;

static const fault faults[] = {
    {"'asset': {'version': '1.0'}", BW_ERROR_UNSUPPORTED, "glTF 1.0; export it as glTF 2.0"},
    {"'asset': {'version': '2.7', 'minVersion': '2.7'}", BW_ERROR_NEWER_VERSION, "minVersion"},
    {"'asset': {}", BW_ERROR_CORRUPT, "not glTF"},
    {"'extensionsRequired': ['KHR_draco_mesh_compression']", BW_ERROR_UNSUPPORTED, "Draco"},
    {"'extensionsRequired': ['KHR_materials_unlit', 'ACME_nurbs']", BW_ERROR_UNSUPPORTED,
     "extensionsRequired[1]: billow does not read ACME_nurbs"},
    {"'nodes': []", BW_ERROR_MISSING, "nodes"},
    {"'nodes': [{'mesh': 1}]", BW_ERROR_BAD_INDEX, "nodes[0].mesh: it is 1, and \"meshes\" has 1"},
    {"'nodes': [{}, {'children': [0, -1]}]", BW_ERROR_BAD_INDEX, "nodes[1].children[1]"},
    {"'nodes': [{'mesh': 0.5}]", BW_ERROR_WRONG_TYPE, "nodes[0].mesh: it must be a whole number"},
    {"'nodes': [{'scale': [1, 1]}]", BW_ERROR_COUNT_MISMATCH, "nodes[0].scale"},
    {"'nodes': [{'translation': [0, null, 0]}]", BW_ERROR_WRONG_TYPE, "nodes[0].translation"},
    {"'nodes': [{'translation': [0, 1e39, 0]}]", BW_ERROR_WRONG_TYPE, "finite"},
    {"'nodes': [{'name': 'Hip', 'children': [1]}, {'children': [0]}]", BW_ERROR_CYCLE, "\"Hip\""},
    {"'nodes': [{'children': [2]}, {'children': [2]}, {}]", BW_ERROR_CONFLICT,
     "nodes[1].children[0]: node 2 is already a child of node 0"},
    {"'skins': [{}]", BW_ERROR_MISSING, "skins[0].joints: it is missing"},
    {"'nodes': [{'mesh': 0, 'skin': 0}], 'skins': [{'joints': [0], 'inverseBindMatrices': 0}]",
     BW_ERROR_COUNT_MISMATCH, "skins[0].inverseBindMatrices"},
    {PRIMITIVE("'attributes': {'NORMAL': 4}"), BW_ERROR_BAD_INDEX,
     "meshes[0].primitives[0].attributes.NORMAL"},
    {PRIMITIVE("'attributes': {'POSITION': 0, 'TANGENT': 0}"), BW_ERROR_WRONG_TYPE, "TANGENT"},
    {PRIMITIVE("'attributes': {'POSITION': 0}, 'indices': 0"), BW_ERROR_WRONG_TYPE, "unsigned"},
    {PRIMITIVE("'attributes': {'POSITION': 0, 'NORMAL': 1}") ", " ACCESSOR(
         "'type': 'VEC3', 'count': 2"),
     BW_ERROR_COUNT_MISMATCH, "NORMAL: it has 2 vertices, and POSITION has 3"},
    {POSITIONS("'type': 'VEC3', 'count': 4, 'bufferView': 0"), BW_ERROR_BAD_INDEX,
     "accessors[1]: its 4 elements end at byte 48 of bufferViews[0], which has 36"},
    {POSITIONS("'type': 'VEC3', 'count': 20000000"), BW_ERROR_LIMIT, "20000000 vertices"},
    {POSITIONS("'type': 'VEC3', 'count': 4000000000"), BW_ERROR_LIMIT, "nodes[0]"},
    {"'bufferViews': [{'buffer': 0, 'byteOffset': 38, 'byteLength': 4}]", BW_ERROR_BAD_INDEX,
     "bufferViews[2]: it ends at byte 42 of buffers[0]"},
    {"'bufferViews': [{'buffer': 0, 'byteLength': 4000000000}]", BW_ERROR_LIMIT, "1024 MiB"},
    {"'buffers': [{'byteLength': 44, 'uri': 'sample.bin'}]", BW_ERROR_TRUNCATED,
     "buffers[0]: sample.bin is cut short: it has 40 of 44 bytes"},
    {BUFFER("lost.bin"), BW_ERROR_MISSING, "\"lost.bin\" is missing"},
    {BUFFER("data:;base64,AA*A"), BW_ERROR_CORRUPT, "character 3"},
    {BUFFER("sample.bin%00.png"), BW_ERROR_CORRUPT, "zero byte"},
    {BUFFER("https://example.invalid/sample.bin"), BW_ERROR_FORBIDDEN_PATH, "fetches nothing"},
    {CHANNEL("'input': 0, 'output': 0"), BW_ERROR_WRONG_TYPE, "animations[0].channels[0]"},
    {CHANNEL("'input': 1, 'output': 0") ", " ACCESSOR("'type': 'SCALAR', 'count': 2"),
     BW_ERROR_COUNT_MISMATCH, "3 values for 2 times"},
    {CHANNEL("'input': 0, 'output': 0, 'interpolation': 'BEZIER'"), BW_ERROR_CORRUPT, "BEZIER"},
};

TEST(a_fault_in_the_json_is_named_with_its_place) {
    for (size_t i = 0; i < sizeof faults / sizeof *faults; i++) {
        assert_unreadable(write_gltf(faults[i].changes, NULL, 0), faults[i].status,
                          faults[i].message);
    }
}

TEST(a_fault_in_the_data_is_named_with_its_place) {
    const float positions[9] = {[7] = NAN};
    assert_unreadable(write_gltf(POSITIONS("'type': 'VEC3', 'count': 3, 'bufferView': 1"),
                                 positions, sizeof positions),
                      BW_ERROR_NOT_FINITE,
                      "meshes[0].primitives[0]: POSITION: accessors[1]: element 2 has a NaN");
    assert_unreadable(
        write_gltf(
            PRIMITIVE("'attributes': {'POSITION': 0}, 'indices': 1") ", 'accessors': [{"
                                                                     "'componentType': 5121, "
                                                                     "'type': 'SCALAR', 'count': "
                                                                     "3, 'bufferView': 1}]",
            (uint8_t[]){0, 1, 3}, 3),
        BW_ERROR_BAD_INDEX, "triangle 0 uses vertex 3, of 3");
    assert_unreadable(
        write_gltf(
            POSITIONS("'type': 'VEC3', 'count': 3, 'sparse': {'count': 1, 'values': {"
                      "'bufferView': 0}, 'indices': {'bufferView': 1, 'componentType': 5121}}"),
            (uint8_t[]){3}, 1),
        BW_ERROR_BAD_INDEX, "sparse: it replaces element 3, of 3");
}

TEST(a_file_that_is_no_model_says_what_it_is) {
    assert_unreadable(write_text("a.glb", ""), BW_ERROR_TRUNCATED, "empty");
    assert_unreadable(write_text("a.glb", "version https://git-lfs.github.com/spec/v1\n"),
                      BW_ERROR_UNSUPPORTED, "git lfs pull");
    assert_unreadable(write_text("a.glb", "<html>"), BW_ERROR_CORRUPT, "does not start with");
    assert_unreadable(write_json("a.gltf", "{\n'asset': NaN}"), BW_ERROR_CORRUPT,
                      "line 2, column 12");
    assert_unreadable(program_path("absent.glb"), BW_ERROR_MISSING, "cannot read");
    assert_unreadable(program_path("."), BW_ERROR_SYSTEM, "cannot read");
}

TEST(size_and_nesting_are_limited) {
    char nested[MAX_JSON_DEPTH + 8] = "{\"a\":";
    memset(nested + strlen(nested), '[', MAX_JSON_DEPTH);
    assert_unreadable(write_text("deep.gltf", nested), BW_ERROR_LIMIT, "nests deeper");
    assert_int_equal(truncate(write_text("huge.glb", "glTF"), MAX_ASSET_BYTES + 1L), 0);
    assert_unreadable(program_path("huge.glb"), BW_ERROR_LIMIT, "1024 MiB");
    assert_unreadable(write_gltf(BUFFER("huge.glb"), NULL, 0), BW_ERROR_LIMIT, "1024 MiB");
}

// Writes inner/sample.gltf, with its buffer at a URI. The real buffer is one folder up.
static const char *write_inner(const char *uri) {
    char changes[2048];
    (void)snprintf(changes, sizeof changes, BUFFER("%s"), uri);
    assert_ok(file_make_folders(program_path("inner/bin"), NULL));
    const char *path = write_gltf(changes, NULL, 0);
    assert_int_equal(rename(path, program_path("inner/sample.gltf")), 0);
    return program_path("inner/sample.gltf");
}

static void check_needs_permission(const char *uri) {
    const char *path = write_inner(uri);
    assert_unreadable(path, BW_ERROR_FORBIDDEN_PATH, "--allow-outside-paths");
    asset *allowed = asset_read(path, &(asset_options){.allow_outside_paths = true}, NULL);
    assert_non_null(allowed);
    asset_destroy(allowed);
}

TEST(a_uri_leaves_the_models_folder_only_when_allowed) {
    check_needs_permission("../sample.bin");
    check_needs_permission("bin/../../sample.bin");
    check_needs_permission("%2e%2e%2fsample.bin");
    check_needs_permission("..\\\\sample.bin");
    check_needs_permission(program_path("sample.bin"));
    assert_int_equal(symlink("../sample.bin", program_path("inner/link.bin")), 0);
    check_needs_permission("link.bin");
    assert_int_equal(symlink("..", program_path("inner/up")), 0);
    check_needs_permission("up/sample.bin");

    write_bytes("inner/bin/100%20.bin", (uint8_t[40]){0}, 40);
    must_read(write_inner("./BIN\\\\100%20.bin"));
    assert_int_equal(mkfifo(program_path("inner/pipe.bin"), 0600), 0);
    assert_unreadable(write_inner("pipe.bin"), BW_ERROR_WRONG_TYPE, "not an ordinary file");
}

TEST(an_image_outside_the_folder_is_not_read) {
    write_bytes("private.png", sample_png().data, sample_png().size);
    assert_ok(file_make_folders(program_path("inner"), NULL));
    const asset *source = must_read(write_json(
        "inner/a.gltf",
        "{'asset': {'version': '2.0'}, 'nodes': [{}], 'images': [{'uri': '../private.png'}]}"));
    assert_null(source->images[0].bytes.data);
    assert_int_equal(source->document->binary.size, 0);
    assert_contains(source->warnings[0], "outside the model's folder");
}

static char *write_sample_model(const char *name, size_t *size) {
    bw_model *model = sample_model(NULL, NULL);
    asset *built = asset_from_model(model, NULL, NULL);
    assert_ok(gltf_document_write(built->document, program_path(name), NULL));
    asset_destroy(built);
    bw_model_destroy(model);
    return program_read(name, size);
}

// A GLB is cut with its header's length mended too, so that the chunks' own checks are reached.
TEST(a_file_cut_short_at_any_length_is_refused) {
    size_t size;
    char *bytes = write_sample_model("whole.glb", &size);
    for (size_t length = 0; length < size; length++) {
        bytes_store((uint8_t *)bytes + 8, 4, (uint32_t)(length % 2 ? length : size));
        assert_null(asset_read(write_bytes("cut.glb", bytes, length), NULL, NULL));
    }
    write_gltf("", NULL, 0);
    bytes = program_read("sample.gltf", &size);
    for (size_t length = 0; length < size; length++) {
        bw_error error = {0};
        assert_null(asset_read(write_bytes("cut.gltf", bytes, length), NULL, &error));
        assert_contains(error.message, length > 0 ? "line " : "empty");
    }
}

// Replaces each value under `parent` in turn, and counts the files that are refused.
static size_t damage_each_value(json_t *root, json_t *parent, uint64_t *seed) {
    static const char *const wrong[] = {"null",       "-1",       "0",  "1", "7",
                                        "4294967295", "\"VEC4\"", "[]", "{}"};
    size_t refused = 0;
    void *member = json_object_iter(parent);
    for (size_t i = 0; i < json_object_size(parent) + min_u32((uint32_t)json_array_size(parent), 4);
         i++) {
        json_t *value =
            json_incref(member ? json_object_iter_value(member) : json_array_get(parent, i));
        json_t *other = json_loads(wrong[random_below(seed, sizeof wrong / sizeof *wrong)],
                                   JSON_DECODE_ANY, NULL);
        member ? json_object_iter_set_new(parent, member, other)
               : json_array_set_new(parent, i, other);
        bw_error error = {0};
        json_dump_file(root, write_text("damaged.gltf", ""), JSON_COMPACT);
        asset *damaged = asset_read(program_path("damaged.gltf"), NULL, &error);
        assert_true(damaged || (error.status != BW_OK && error.status != BW_ERROR_OUT_OF_MEMORY));
        refused += !damaged;
        asset_destroy(damaged);
        member ? json_object_iter_set_new(parent, member, value)
               : json_array_set_new(parent, i, value);
        refused += damage_each_value(root, value, seed);
        member = json_object_iter_next(parent, member);
    }
    return refused;
}

TEST(a_wrong_value_anywhere_gives_a_model_or_an_error) {
    json_t *root = json_loads(write_sample_model("whole.gltf", NULL), 0, NULL);
    uint64_t seed = 1;
    assert_above((double)damage_each_value(root, root, &seed), 200);
    json_decref(root);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_fault_in_the_json_is_named_with_its_place),
        cmocka_unit_test(a_fault_in_the_data_is_named_with_its_place),
        cmocka_unit_test(a_file_that_is_no_model_says_what_it_is),
        cmocka_unit_test(size_and_nesting_are_limited),
        cmocka_unit_test(a_uri_leaves_the_models_folder_only_when_allowed),
        cmocka_unit_test(an_image_outside_the_folder_is_not_read),
        cmocka_unit_test(a_file_cut_short_at_any_length_is_refused),
        cmocka_unit_test(a_wrong_value_anywhere_gives_a_model_or_an_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

// The .billow file. Offsets and tags here come from docs/outfit-format.md.
#include "support/wardrobe.h"

#include "base/hash.h"

#include <stdlib.h>
#include <string.h>

typedef struct file {
    unsigned char bytes[12288];
    size_t size;
} file;

static bw_outfit *cook_example(void) {
    static const float tangents[6][4] = {{1, 0, 0, 1}, {1, 0, 0, -1}};
    frame joints = frame_start();
    frame_chain(&joints, "hair", HEAD, vec3(0, 0, -0.1f), vec3(0, -0.1f, 0), 2);
    bw_model *model = frame_finish(&joints, 1);
    draft sheet = draft_start("Sheet", "Wool");
    draft_grid(&sheet, 2, 2, vec3(0, 1.5f, -0.2f), CHEST);
    draft_finish(&sheet, model);
    draft cape = draft_start("Cape", "Silk");
    draft_grid(&cape, 2, 3, vec3(1, 1.5f, 0), CHEST);
    cape.mesh.tangents.data = tangents[0];
    draft_finish(&cape, model);
    bw_outfit *outfit = cook_from(
        model, "{'garments': [{'meshes': 'Sheet', 'parameters': {'damping': 7}}, "
               "{'meshes': 'Cape'}, {'roots': 'hair0', 'colliders': []}, "
               "{'name': 'Wobble', 'meshes': 'Cape', 'region': [{'below': 1.35}]}], 'colliders': ["
               "{'shape': 'box', 'joint': 'hips', 'half_size': [0.1, 0.2, 0.3]}]}");
    bw_model_destroy(model);
    return outfit;
}

static file example_file(void) {
    bw_outfit *outfit = cook_example();
    file saved = {.size = bw_outfit_save_size(outfit)};
    assert_ok(bw_outfit_save(outfit, saved.bytes, sizeof saved.bytes, NULL));
    bw_outfit_release(outfit);
    return saved;
}

static void store(file *saved, size_t at, uint64_t number, size_t width) {
    for (size_t i = 0; i < width; i++) {
        saved->bytes[at + i] = (unsigned char)(number >> 8 * i);
    }
}

static void reseal(file *saved) {
    store(saved, 12, saved->size, 8);
    store(saved, 20, bwi_hash(0, saved->bytes + 28, saved->size - 28), 8);
}

static size_t find_from(const file *saved, const char *text, size_t at) {
    while (memcmp(saved->bytes + at, text, strlen(text)) != 0) {
        assert_true(++at < saved->size);
    }
    return at;
}

static size_t find(const file *saved, const char *text) {
    return find_from(saved, text, 0);
}

// From memory of the exact size, so that a sanitizer sees any read past the end.
static bw_outfit *load(const file *saved, const bw_allocator *allocator, bw_error *error) {
    unsigned char *exact = malloc(saved->size ? saved->size : 1);
    memcpy(exact, saved->bytes, saved->size);
    bw_outfit *outfit = bw_outfit_load(exact, saved->size, allocator, error);
    free(exact);
    return outfit;
}

static void assert_refused(const file *saved, bw_status status, const char *message) {
    bw_error error = {0};
    assert_null(load(saved, NULL, &error));
    assert_error(&error, status, message);
}

TEST(cooking_twice_and_loading_all_give_the_same_outfit) {
    file saved = example_file();
    bw_outfit *cooked = cook_example();
    bw_outfit *loaded = load(&saved, NULL, NULL);
    assert_same_bytes(cooked, loaded);
    assert_string_equal(bw_outfit_skeleton(loaded)->names[HIPS], "hips");
    assert_string_equal(bw_outfit_cloth_mesh(loaded, 1, 0)->material, "Silk");
    assert_vec3_near(bw_outfit_cloth(loaded, 1)->rest_positions[5], vec3(1.1f, 1.3f, 0), 1e-6);
    assert_near(loaded->patterns[0].parameters[BW_CLOTH_DAMPING], 7, 0);
    assert_near(loaded->patterns[1].maps[BW_CLOTH_MAX_DISTANCE][5], 1, 1e-4);
    assert_near(loaded->patterns[1].bindings->tangents[7], -1, 0);
    assert_near(loaded->colliders->shape.half_size.z, 0.3f, 0);
    assert_status(bw_outfit_save(loaded, saved.bytes, saved.size - 1, NULL), BW_ERROR_BUFFER_SIZE);
    bw_outfit_release(cooked);
    bw_outfit_release(loaded);
}

TEST(the_last_release_frees_an_outfit) {
    file saved = example_file();
    counting_allocator counter;
    counting_allocator_init(&counter, 0);
    bw_outfit *outfit = load(&saved, &counter.allocator, NULL);
    bw_outfit_retain(outfit);
    bw_outfit_release(outfit);
    assert_int_equal(counter.live_bytes, bw_outfit_memory(outfit));
    bw_outfit_release(outfit);
    assert_int_equal(counter.live_bytes, 0);
}

TEST(a_file_cut_at_any_length_is_truncated) {
    file saved = example_file();
    while (saved.size-- > 0) {
        assert_refused(&saved, BW_ERROR_TRUNCATED, "the outfit ends");
    }
}

TEST(a_flipped_bit_anywhere_is_refused_before_memory_is_taken) {
    file saved = example_file();
    counting_allocator counter;
    counting_allocator_init(&counter, 0);
    for (size_t at = 0; at < saved.size; at++) {
        saved.bytes[at] ^= 1U << at % 8;
        assert_null(load(&saved, &counter.allocator, NULL));
        saved.bytes[at] ^= 1U << at % 8;
    }
    assert_int_equal(counter.requests, 0);
}

// Whatever loads must also run.
static void wear_and_step(bw_outfit *outfit) {
    bw_world_def def = bw_world_def_default();
    bw_world *world = bw_world_create(&def, NULL);
    bw_character wearer = bw_character_create(world, bw_outfit_skeleton(outfit), NULL);
    assert_ok(bw_character_wear(world, wearer, outfit, NULL));
    assert_ok(bw_world_step(world, 1.0f / 60));
    bw_world_destroy(world);
}

TEST(any_word_under_a_good_checksum_is_refused_or_harmless) {
    static const uint32_t words[] = {0, 9, 0xffffU, 0x7fc00000U, 0x7f000000U};
    const file original = example_file();
    for (size_t at = 28; at + 4 <= original.size; at++) {
        for (size_t i = 0; i < sizeof words / sizeof *words; i++) {
            file saved = original;
            store(&saved, at, words[i], 4);
            reseal(&saved);
            counting_allocator counter;
            counting_allocator_init(&counter, 0);
            bw_error error = {0};
            bw_outfit *outfit = load(&saved, &counter.allocator, &error);
            assert_true(outfit || (error.message[0] && error.status != BW_ERROR_OUT_OF_MEMORY));
            if (outfit && at % 5 == i) {
                wear_and_step(outfit);
            }
            bw_outfit_release(outfit);
            assert_int_equal(counter.live_bytes, 0);
        }
    }
}

TEST(a_bad_number_is_named) {
    const file original = example_file();
    // The sheet's 4 particles follow the tag, the length, its name and their count.
    const size_t count = find(&original, "CLTH") + 12 + sizeof "Sheet";
    const size_t triangles = count + 4 + 48 + 4 + 4;
    const size_t kind = triangles + 24;
    // The hair's cloth starts with its name, its 3 particles, no triangles and its kind.
    const size_t joints = find_from(&original, "hair0", kind) + sizeof "hair0" + 4 + 36 + 3 + 4 + 4;
    const struct {
        size_t at;
        uint32_t word;
        bw_status status;
        const char *message;
    } faults[] = {
        {8, 2, BW_ERROR_NEWER_VERSION, "version 2"},
        {count, 1 << 30, BW_ERROR_LIMIT, "particles"},
        {count, 1 << 19, BW_ERROR_CORRUPT, "run past its end"},
        {count + 4, 0x7fc00000U, BW_ERROR_NOT_FINITE, "cloth \"Sheet\": particle 0"},
        {triangles, 4, BW_ERROR_BAD_INDEX, "triangle 0 has particle 4, of 4"},
        {triangles, 1, BW_ERROR_DEGENERATE, "triangle 0"},
        {kind, 4, BW_ERROR_NEWER_VERSION, "no kind of cloth 4"},
        {kind + 8, 99, BW_ERROR_BAD_INDEX, "bone 0"},
        {kind + 8 + 52 + 4, 1, BW_ERROR_BAD_INDEX, "particle 0 follows"},
        {kind + 8 + 52 + 4 + 32, 99, BW_ERROR_BAD_INDEX, "its anchor"},
        {kind + 8 + 52 + 4 + 16, 0, BW_ERROR_OUT_OF_RANGE, "do not sum to 1"},
        {joints, 99, BW_ERROR_BAD_INDEX, "particle 0 has joint 99"},
        {joints + 4, HIPS, BW_ERROR_CONFLICT, "\"hips\", is not below its parent"},
        {joints + 12, 1, BW_ERROR_CYCLE, "comes before its parent"},
        {joints + 20, 0, BW_ERROR_CONFLICT, "shares its joint"},
        {joints + 24 + 28, 0, BW_ERROR_CONFLICT, "a tip with no offset"},
        {find(&original, "damping") + 8, 0xbf800000U, BW_ERROR_OUT_OF_RANGE, "damping is -1"},
        {find(&original, "COLL") + 13, 99, BW_ERROR_BAD_INDEX, "collider 0"},
        {find(&original, "SKEL") + 32, HIPS, BW_ERROR_CYCLE, "its own ancestor"},
    };
    for (size_t i = 0; i < sizeof faults / sizeof *faults; i++) {
        file saved = original;
        store(&saved, faults[i].at, faults[i].word, 4);
        reseal(&saved);
        assert_refused(&saved, faults[i].status, faults[i].message);
    }
}

TEST(what_a_later_release_adds_is_skipped_unless_it_is_required) {
    file saved = example_file();
    saved.bytes[find(&saved, "damping")] = 'r';
    size_t added = saved.size;
    saved.size += 12 + 5;
    store(&saved, added, 'h' | 'a' << 8 | 'i' << 16 | 'r' << 24, 4);
    store(&saved, added + 4, 5, 8);
    reseal(&saved);
    bw_outfit *outfit = load(&saved, NULL, NULL);
    assert_near(outfit->patterns->parameters[BW_CLOTH_DAMPING],
                bw_parameter_at(BW_PARAMETERS_CLOTH, BW_CLOTH_DAMPING)->default_value, 0);
    bw_outfit_release(outfit);
    saved.bytes[added] = 'H';
    reseal(&saved);
    assert_refused(&saved, BW_ERROR_NEWER_VERSION, "required");
}

TEST(loading_survives_the_failure_of_each_allocation) {
    const file saved = example_file();
    counting_allocator counter;
    counting_allocator_init(&counter, 0);
    bw_outfit_release(load(&saved, &counter.allocator, NULL));
    for (size_t failing = counter.requests; failing > 0; failing--) {
        counting_allocator_init(&counter, failing);
        bw_error error = {0};
        assert_null(load(&saved, &counter.allocator, &error));
        assert_error(&error, BW_ERROR_OUT_OF_MEMORY, "memory");
        assert_int_equal(counter.live_bytes, 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cooking_twice_and_loading_all_give_the_same_outfit),
        cmocka_unit_test(the_last_release_frees_an_outfit),
        cmocka_unit_test(a_file_cut_at_any_length_is_truncated),
        cmocka_unit_test(a_flipped_bit_anywhere_is_refused_before_memory_is_taken),
        cmocka_unit_test(any_word_under_a_good_checksum_is_refused_or_harmless),
        cmocka_unit_test(a_bad_number_is_named),
        cmocka_unit_test(what_a_later_release_adds_is_skipped_unless_it_is_required),
        cmocka_unit_test(loading_survives_the_failure_of_each_allocation),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

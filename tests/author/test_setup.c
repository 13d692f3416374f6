// The setup's tree, and the errors that a setup's contents get.
#include "support/wardrobe.h"

#include "formats/asset.h"
#include "formats/setup_file.h"

#include <stdio.h>

TEST(children_keep_their_order_and_a_replaced_value_reads_as_null) {
    bw_setup *setup = bw_setup_create(NULL, NULL);
    bw_value root = bw_setup_root(setup);
    bw_value list = bw_setup_set_list(setup, root, "b");
    bw_value item = bw_setup_set_text(setup, list, NULL, "text");
    bw_setup_set_boolean(setup, root, "a", true);
    bw_setup_set_number(setup, root, "c", 3);
    assert_string_equal(bw_setup_text(setup, item), "text");

    bw_setup_set_number(setup, root, "b", 2);
    bw_setup_remove(setup, root, "c");
    assert_int_equal(bw_setup_count(setup, root), 2);
    assert_near(bw_setup_number(setup, bw_setup_at(setup, root, 0)), 2, 0);
    assert_string_equal(bw_setup_key(setup, bw_setup_at(setup, root, 1)), "a");
    assert_true(bw_setup_boolean(setup, bw_setup_find(setup, root, "a")));
    assert_int_equal(bw_setup_type(setup, item), BW_VALUE_NONE);
    assert_int_equal(bw_setup_at(setup, root, 2).id, 0);
    assert_null(bw_setup_text(setup, (bw_value){9999}));
    assert_ok(bw_setup_status(setup, NULL));
    bw_setup_destroy(setup);
}

TEST(the_first_failure_in_building_is_what_cooking_reports) {
    bw_model *model = figure_with_sheet(3, 3);
    bw_setup *setup = bw_setup_create(NULL, NULL);
    bw_value garment = bw_setup_add_garment(setup, "Sheet");
    assert_int_equal(bw_setup_set_number(setup, garment, NULL, 1).id, 0);
    bw_setup_set_number(setup, (bw_value){0}, "key", 1);
    bw_error error;
    assert_null(bw_outfit_cook(model, setup, NULL, &error));
    assert_error(&error, BW_ERROR_NULL_ARGUMENT, "garments[0]: a value in an object needs a key");
    bw_setup_destroy(setup);
    bw_model_destroy(model);
}

TEST(nesting_past_the_limit_is_refused) {
    bw_setup *setup = bw_setup_create(NULL, NULL);
    bw_value value = bw_setup_root(setup);
    for (int depth = 0; depth < 32; depth++) {
        value = bw_setup_set_object(setup, value, "in");
    }
    assert_ok(bw_setup_status(setup, NULL));
    bw_setup_set_object(setup, value, "in");
    assert_status(bw_setup_status(setup, NULL), BW_ERROR_LIMIT);
    bw_setup_destroy(setup);
}

typedef struct mistake {
    const char *json;
    bw_status status;
    const char *message;
} mistake;

static void check_mistakes(const char *before, const char *after, const mistake *mistakes) {
    bw_model *model = figure_with_sheet(3, 3);
    figure_add_skirt(model);
    for (; mistakes->json; mistakes++) {
        char json[512];
        (void)snprintf(json, sizeof json, "%s%s%s", before, mistakes->json, after);
        bw_error error = {0};
        assert_null(try_cook(model, json, &error));
        assert_error(&error, mistakes->status, mistakes->message);
    }
    bw_model_destroy(model);
}

TEST(a_mistake_at_the_top_is_named) {
    static const mistake mistakes[] = {
        {"", BW_ERROR_MISSING, "names no garment"},
        {"'version': 2, 'chains': []", BW_ERROR_NEWER_VERSION, "version 2"},
        {"'garmets': []", BW_ERROR_UNKNOWN_NAME, "the nearest are \"garments\""},
        {"'unit': 0", BW_ERROR_OUT_OF_RANGE, "unit: 0 is outside"},
        {"'up': [0, 0, 0]", BW_ERROR_DEGENERATE, "up: "},
        {"'up': [0, 1]", BW_ERROR_COUNT_MISMATCH, "up: expected 3 numbers"},
        {"'garments': {}", BW_ERROR_WRONG_TYPE, "garments: expected a list"},
        {"'garments': [{}]", BW_ERROR_MISSING, "garments[0]: the key \"meshes\""},
        {"'garments': [{'meshes': []}]", BW_ERROR_MISSING, "garments[0].meshes: "},
        {"'garments': [{'meshes': ['Skrit']}]", BW_ERROR_UNKNOWN_NAME,
         "meshes[0]: no node with a mesh is named \"Skrit\"; the nearest are \"Skirt\""},
        {"'garments': [{'meshes': 'Skirt:Wool,Wol'}]", BW_ERROR_UNKNOWN_NAME,
         "\"Wol\"; the only one is \"Wool\""},
        {"'garments': [{'meshes': 'Skirt'}, {'meshes': 'Skirt:Wool'}]", BW_ERROR_CONFLICT,
         "garments[1]: mesh \"Skirt\" is already"},
        {"'garments': [{'meshes': 'Skirt'}, {'meshes': 'Sheet', 'name': 'Skirt'}]",
         BW_ERROR_DUPLICATE_NAME, "garments[1]: "},
        {0}};
    check_mistakes("{", "}", mistakes);
}

TEST(a_mistake_in_a_garment_is_named) {
    static const mistake mistakes[] = {
        {"'parameters': {'dampng': 1}", BW_ERROR_UNKNOWN_NAME,
         "garments[0].parameters.dampng: no key is named \"dampng\"; the nearest are \"damping\""},
        {"'parameters': {'damping': -1}", BW_ERROR_OUT_OF_RANGE, "parameters.damping: -1"},
        {"'parameters': {'substeps': 1.5}", BW_ERROR_WRONG_TYPE, "whole number"},
        {"'parameters': {'drag': 'high'}", BW_ERROR_WRONG_TYPE, "drag: expected a number"},
        {"'parameters': []", BW_ERROR_WRONG_TYPE, "parameters: expected an object"},
        {"'maps': {'substeps': {'curve': [[0, 1]]}}", BW_ERROR_WRONG_TYPE, "cannot vary"},
        {"'maps': {'drag': {}}", BW_ERROR_MISSING, "maps.drag: "},
        {"'maps': {'drag': {'values': [1]}}", BW_ERROR_COUNT_MISMATCH, "1 values for 9 vertices"},
        {"'maps': {'drag': {'curve': [[1, 0], [0, 1]]}}", BW_ERROR_OUT_OF_RANGE, "curve[1]: "},
        {"'maps': {'drag': {'curve': [[0, -1]]}}", BW_ERROR_OUT_OF_RANGE, "curve[0][1]: "},
        {"'fixed': [{'vertices': [0, 9]}]", BW_ERROR_BAD_INDEX, "fixed[0].vertices[1]: "},
        {"'fixed': [{'joint': 'chset'}]", BW_ERROR_UNKNOWN_NAME, "the nearest are \"chest\""},
        {"'fixed': [{'mesh': 'Skirt'}]", BW_ERROR_CONFLICT, "fixed[0].mesh: "},
        {"'fixed': [0]", BW_ERROR_WRONG_TYPE, "fixed[0]: expected an object"},
        {"'fixed': [{}]", BW_ERROR_MISSING, "fixed[0]: "},
        {"'left_out': [{'above': 0}]", BW_ERROR_MISSING, "nothing to simulate"},
        {0}};
    check_mistakes("{'garments': [{'meshes': 'Sheet', ", "}]}", mistakes);
}

TEST(a_mistake_in_a_collider_is_named) {
    static const mistake mistakes[] = {
        {"'shape': 'capsul'", BW_ERROR_UNKNOWN_NAME, "the nearest are \"capsule\""},
        {"'shpe': 'box'", BW_ERROR_UNKNOWN_NAME, "the nearest are \"shape\""},
        {"'shape': 'sphere'", BW_ERROR_MISSING, "colliders[0]: the key \"radius\""},
        {"'shape': 'sphere', 'radius': -1", BW_ERROR_OUT_OF_RANGE, "colliders[0].radius: "},
        {"'shape': 'plane', 'radius': 1", BW_ERROR_UNKNOWN_NAME, "colliders[0].radius: "},
        {"'shape': 'plane', 'normal': [0, 0, 0]", BW_ERROR_DEGENERATE, "colliders[0]: "},
        {"'shape': 'plane', 'groups': 65536", BW_ERROR_OUT_OF_RANGE, "groups: "},
        {"'shape': 'plane', 'joint': 'hip'", BW_ERROR_UNKNOWN_NAME, "the nearest are \"hips\""},
        {"'shape': 'box', 'half_size': [1, 1, -1]", BW_ERROR_OUT_OF_RANGE, "negative"},
        {0}};
    check_mistakes("{'garments': [{'meshes': 'Sheet'}], 'colliders': [{", "}]}", mistakes);
}

static bw_model *dressed_figure(void) {
    bw_model *model = figure_with_sheet(3, 4);
    figure_add_body(model, true);
    figure_add_skirt(model);
    return model;
}

static void assert_completion_is_faithful(const bw_model *model, const char *json) {
    bw_outfit *bare = cook_from(model, json);
    bw_setup *setup = setup_from(json);
    assert_ok(bw_setup_complete(setup, model, NULL));
    assert_string_equal(bw_setup_key(setup, bw_setup_at(setup, bw_setup_root(setup), 0)),
                        "version");
    bwi_arena arena;
    assert_ok(bwi_arena_init(&arena, NULL, NULL));
    byte_buffer text = {.arena = &arena};
    assert_ok(setup_file_print(setup, &text, NULL));
    bw_setup *reread = setup_file_parse(bytes_span(&text), NULL);
    for (int automatic = 0; automatic < 2; automatic++) {
        bw_setup_set_boolean(reread, bw_setup_root(reread), "automatic", automatic);
        bw_outfit *completed = bw_outfit_cook(model, reread, NULL, NULL);
        assert_same_bytes(bare, completed);
        bw_outfit_release(completed);
    }
    bwi_arena_free(&arena);
    bw_setup_destroy(reread);
    bw_setup_destroy(setup);
    bw_outfit_release(bare);
}

TEST(a_completed_setup_leaves_nothing_open_and_cooks_to_the_same_bytes_through_json) {
    bw_model *model = dressed_figure();
    assert_completion_is_faithful(model,
                                  "{'garments': [{'meshes': 'Skirt'}, {'meshes': 'Sheet'}]}");
    assert_completion_is_faithful(model, "{'garments': [{'meshes': 'Skirt', 'proxy': 'Sheet'}]}");
    bw_model_destroy(model);
}

TEST(a_real_characters_completed_setup_cooks_to_the_same_bytes) {
    asset *formal = asset_read(asset_path("characters/Formal.gltf"), NULL, NULL);
    assert_completion_is_faithful(formal->model,
                                  "{'garments': [{'meshes': 'Formal_Legs:LimeGreen'}]}");
    asset_destroy(formal);
}

// A small one, since it is cooked once for each of its allocations.
static bw_model *figure_with_leg(void) {
    bw_model *model = figure_with_sheet(3, 9);
    const ring rings[] = {{0.9f, LEG_RADIUS, LEG_RADIUS}, {0.5f, LEG_RADIUS, LEG_RADIUS}};
    draft leg = draft_start("Leg", "Skin");
    draft_tube(&leg, 8, rings, 2, 0.1f, LEFT_THIGH);
    draft_finish(&leg, model);
    return model;
}

TEST(cooking_survives_the_failure_of_each_allocation) {
    bw_model *model = figure_with_leg();
    bw_setup *setup = setup_from("{'garments': [{'meshes': 'Sheet'}]}");
    for (size_t failing = 1;; failing++) {
        counting_allocator counter;
        counting_allocator_init(&counter, failing);
        bw_error error = {0};
        bw_outfit *outfit = bw_outfit_cook(model, setup, &counter.allocator, &error);
        bool succeeded = outfit != NULL;
        bw_outfit_release(outfit);
        assert_int_equal(counter.live_bytes, 0);
        assert_int_equal(succeeded, counter.requests < failing);
        if (succeeded) {
            break;
        }
        assert_error(&error, BW_ERROR_OUT_OF_MEMORY, "memory");
    }
    bw_setup_destroy(setup);
    bw_model_destroy(model);
}

TEST(a_completion_that_fails_changes_nothing) {
    bw_model *model = figure_with_leg();
    counting_allocator counter;
    counting_allocator_init(&counter, 0);
    bw_setup *setup = bw_setup_create(&counter.allocator, NULL);
    bw_value garment = bw_setup_add_garment(setup, "Sheet");
    for (size_t failing = 1;; failing += 3) {
        counter.failing_request = counter.requests + failing;
        bw_status status = bw_setup_complete(setup, model, NULL);
        if (status == BW_OK) {
            break;
        }
        assert_status(status, BW_ERROR_OUT_OF_MEMORY);
        assert_int_equal(bw_setup_count(setup, bw_setup_root(setup)), 1);
        assert_int_equal(bw_setup_count(setup, garment), 1);
    }
    assert_int_equal(bw_setup_type(setup, bw_setup_find(setup, garment, "fixed")), BW_VALUE_LIST);
    bw_setup_destroy(setup);
    assert_int_equal(counter.live_bytes, 0);
    bw_model_destroy(model);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(children_keep_their_order_and_a_replaced_value_reads_as_null),
        cmocka_unit_test(the_first_failure_in_building_is_what_cooking_reports),
        cmocka_unit_test(nesting_past_the_limit_is_refused),
        cmocka_unit_test(a_mistake_at_the_top_is_named),
        cmocka_unit_test(a_mistake_in_a_garment_is_named),
        cmocka_unit_test(a_mistake_in_a_collider_is_named),
        cmocka_unit_test(
            a_completed_setup_leaves_nothing_open_and_cooks_to_the_same_bytes_through_json),
        cmocka_unit_test(a_real_characters_completed_setup_cooks_to_the_same_bytes),
        cmocka_unit_test(cooking_survives_the_failure_of_each_allocation),
        cmocka_unit_test(a_completion_that_fails_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

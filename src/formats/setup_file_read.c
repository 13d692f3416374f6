// JSON into a setup.
#include "formats/setup_file.h"

#include "formats/file.h"
#include "formats/format_limits.h"
#include "formats/json_text.h"
#include "formats/text.h"

#include <stdio.h>
#include <string.h>

typedef struct setup_builder {
    bw_setup *setup;
    char place[256]; // Of the value being added, as in "garments[0].name".
    bw_error *error;
} setup_builder;

static bw_status add_children(setup_builder *builder, bw_value parent, json_t *json);

static bw_status add_value(setup_builder *builder, bw_value parent, const char *key, json_t *json) {
    bw_setup *setup = builder->setup;
    bw_value value;
    if (json_is_object(json)) {
        value = bw_setup_set_object(setup, parent, key);
    } else if (json_is_array(json)) {
        value = bw_setup_set_list(setup, parent, key);
    } else if (json_is_string(json)) {
        value = bw_setup_set_text(setup, parent, key, json_string_value(json));
    } else if (json_is_number(json)) {
        value = bw_setup_set_number(setup, parent, key, json_number_value(json));
    } else if (json_is_boolean(json)) {
        value = bw_setup_set_boolean(setup, parent, key, json_is_true(json));
    } else {
        return bwi_fail(builder->error, BW_ERROR_WRONG_TYPE,
                        "%s: null has no use here; leave it out to get the default",
                        builder->place);
    }
    if (value.id == 0) {
        bw_status status = bw_setup_status(setup, builder->error);
        bwi_error_prefix(builder->error, "%s", builder->place);
        return status;
    }
    return add_children(builder, value, json);
}

static bw_status add_children(setup_builder *builder, bw_value parent, json_t *json) {
    size_t end = strlen(builder->place);
    size_t room = sizeof builder->place - end;
    bw_status status = BW_OK;
    for (size_t i = 0; i < json_array_size(json) && status == BW_OK; i++) {
        (void)snprintf(builder->place + end, room, "[%zu]", i);
        status = add_value(builder, parent, NULL, json_array_get(json, i));
    }
    for (void *at = json_object_iter(json); at && status == BW_OK;
         at = json_object_iter_next(json, at)) {
        const char *key = json_object_iter_key(at);
        (void)snprintf(builder->place + end, room, "%s%s", end ? "." : "", key);
        status = add_value(builder, parent, key, json_object_iter_value(at));
    }
    return status;
}

static bw_setup *build_setup(json_t *root, bw_error *error) {
    setup_builder builder = {bw_setup_create(NULL, error), .error = error};
    if (builder.setup && add_children(&builder, bw_setup_root(builder.setup), root) != BW_OK) {
        bw_setup_destroy(builder.setup);
        return NULL;
    }
    return builder.setup;
}

bw_setup *setup_file_parse(byte_span text, bw_error *error) {
    bwi_arena arena;
    bwi_arena_init(&arena, NULL, NULL);
    json_t *root = NULL;
    bw_status status = text_decode(text, &arena, &text, NULL, error);
    if (status == BW_OK) {
        status = json_text_parse(text, JSON_REJECT_DUPLICATES, MAX_SETUP_VALUES, &root, error);
    }
    bw_setup *setup = status == BW_OK ? build_setup(root, error) : NULL;
    json_decref(root);
    bwi_arena_free(&arena);
    return setup;
}

bw_setup *setup_file_read(const char *path, bw_error *error) {
    bwi_arena arena;
    bwi_arena_init(&arena, NULL, NULL);
    byte_span text;
    bw_setup *setup = NULL;
    if (file_read(path, MAX_SETUP_BYTES, &arena, &text, error) == BW_OK) {
        setup = setup_file_parse(text, error);
        if (!setup) {
            bwi_error_prefix(error, "%s", path);
        }
    }
    bwi_arena_free(&arena);
    return setup;
}

#include "formats/gltf_format.h"

#include <stdio.h>

gltf_document *gltf_document_create(void) {
    bwi_arena arena;
    bwi_arena_init(&arena, NULL, NULL);
    gltf_document *document = bwi_new(&arena, gltf_document, 1);
    if (!document) {
        return NULL;
    }
    document->arena = arena;
    document->binary.arena = &document->arena;
    char generator[32];
    (void)snprintf(generator, sizeof generator, "billow %s", bw_version());
    json_t *about = json_object();
    document->json = json_object();
    gltf_set(document, about, "version", json_string("2.0"));
    gltf_set(document, about, "generator", json_string(generator));
    gltf_set(document, document->json, "asset", about);
    if (document->arena.failed) {
        gltf_document_destroy(document);
        return NULL;
    }
    return document;
}

gltf_document *gltf_document_copy(const gltf_document *document) {
    gltf_document *copy = gltf_document_create();
    if (!copy) {
        return NULL;
    }
    json_decref(copy->json);
    copy->json = json_deep_copy(document->json);
    bytes_append(&copy->binary, document->binary.data, document->binary.size);
    if (!copy->json || copy->arena.failed || document->arena.failed) {
        gltf_document_destroy(copy);
        return NULL;
    }
    return copy;
}

void gltf_document_destroy(gltf_document *document) {
    if (document) {
        json_decref(document->json);
        bwi_arena_free(&document->arena);
    }
}

json_t *gltf_item(const gltf_document *document, const char *list, uint32_t index) {
    return json_array_get(json_object_get(document->json, list), index);
}

uint32_t gltf_count(const gltf_document *document, const char *list) {
    return (uint32_t)json_array_size(json_object_get(document->json, list));
}

uint32_t gltf_index(const json_t *object, const char *key) {
    return gltf_whole(object, key, BW_NONE);
}

void gltf_set(gltf_document *document, json_t *object, const char *key, json_t *value) {
    if (json_object_set_new(object, key, value) != 0) {
        document->arena.failed = true;
    }
}

uint32_t gltf_append(gltf_document *document, json_t *object, const char *list, json_t *item) {
    if (!json_object_get(object, list)) {
        gltf_set(document, object, list, json_array());
    }
    json_t *items = json_object_get(object, list);
    if (json_array_append_new(items, item) != 0) {
        document->arena.failed = true;
        return BW_NONE;
    }
    return (uint32_t)json_array_size(items) - 1;
}

json_t *gltf_number_list(const float *numbers, uint32_t count) {
    json_t *list = json_array();
    for (uint32_t i = 0; i < count; i++) {
        if (json_array_append_new(list, json_real(numbers[i])) != 0) {
            json_decref(list);
            return NULL;
        }
    }
    return list;
}

void gltf_fill_view(gltf_document *document, json_t *view, byte_span bytes) {
    byte_buffer *binary = &document->binary;
    gltf_set(document, view, "buffer", json_integer(0));
    gltf_set(document, view, "byteOffset", json_integer((json_int_t)binary->size));
    gltf_set(document, view, "byteLength", json_integer((json_int_t)bytes.size));
    bytes_append(binary, bytes.data, bytes.size);
    // Every view starts on a multiple of 4, which aligns any component.
    bytes_extend(binary, (4 - binary->size % 4) % 4);
}

uint32_t gltf_append_view(gltf_document *document, byte_span bytes) {
    json_t *view = json_object();
    gltf_fill_view(document, view, bytes);
    uint32_t index = gltf_append(document, document->json, "bufferViews", view);
    return document->arena.failed ? BW_NONE : index;
}

byte_span gltf_view_bytes(const gltf_document *document, uint32_t view) {
    const json_t *object = gltf_item(document, "bufferViews", view);
    uint64_t offset = gltf_whole(object, "byteOffset", 0);
    uint32_t size = gltf_whole(object, "byteLength", 0);
    if (size == 0 || offset + size > document->binary.size) {
        return (byte_span){0};
    }
    return (byte_span){document->binary.data + offset, size};
}

json_t *gltf_own_item(gltf_document *document, json_t *node, const char *key, const char *list) {
    uint32_t index = gltf_index(node, key);
    uint32_t users = 0;
    for (uint32_t i = 0; i < gltf_count(document, "nodes"); i++) {
        users += gltf_index(gltf_item(document, "nodes", i), key) == index;
    }
    if (index == BW_NONE || users > 1) {
        json_t *item =
            index == BW_NONE ? json_object() : json_deep_copy(gltf_item(document, list, index));
        index = gltf_append(document, document->json, list, item);
        gltf_set(document, node, key, json_integer(index));
    }
    return gltf_item(document, list, index);
}

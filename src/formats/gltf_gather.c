// Making a document self-contained: every view and image goes, uncompressed, into its one buffer.
#include "formats/format_limits.h"
#include "formats/gltf_read.h"

#include <stdio.h>
#include <string.h>

static const char *const meshopt_names[] = {"EXT_meshopt_compression", "KHR_meshopt_compression"};

typedef struct gatherer {
    asset_reader *reader;
    gltf_document *document;
    byte_span chunk;
    byte_span *buffers; // Each is read when a view first needs it.
} gatherer;

static bw_status load_buffer(gatherer *gather, uint32_t index) {
    asset_reader *reader = gather->reader;
    const json_t *buffer = gltf_item(gather->document, "buffers", index);
    const char *uri = gltf_text(buffer, "uri", NULL);
    byte_span bytes = gather->chunk;
    bw_status status = BW_OK;
    if (uri) {
        status =
            reference_read_uri(&reader->references, uri, &reader->scratch, &bytes, reader->error);
    } else if (index > 0 || !bytes.data) {
        status = bwi_fail(reader->error, BW_ERROR_MISSING, "it has no uri, and no GLB chunk");
    }
    uint32_t size = gltf_whole(buffer, "byteLength", 0);
    if (status == BW_OK && bytes.size < size) {
        status = bwi_fail(reader->error, BW_ERROR_TRUNCATED,
                          "%.200s is cut short: it has %zu of %u bytes",
                          uri && !strchr(uri, ':') ? uri : "its data", bytes.size, size);
    }
    if (status != BW_OK) {
        bwi_error_prefix(reader->error, "buffers[%u]", index);
        return status;
    }
    gather->buffers[index] = (byte_span){bytes.data, size};
    return BW_OK;
}

// The bytes that a view, or its compression, gives by buffer, offset and length.
static bw_status find_range(gatherer *gather, const json_t *range, byte_span *bytes) {
    uint32_t buffer = gltf_index(range, "buffer");
    bw_status status = gather->buffers[buffer].data ? BW_OK : load_buffer(gather, buffer);
    if (status != BW_OK) {
        return status;
    }
    unsigned long long offset = gltf_whole(range, "byteOffset", 0);
    uint32_t size = gltf_whole(range, "byteLength", 0);
    if (offset + size > gather->buffers[buffer].size) {
        return bwi_fail(gather->reader->error, BW_ERROR_BAD_INDEX,
                        "it ends at byte %llu of buffers[%u], which has %zu", offset + size, buffer,
                        gather->buffers[buffer].size);
    }
    *bytes = (byte_span){gather->buffers[buffer].data + offset, size};
    return BW_OK;
}

static bw_status expand_view(gatherer *gather, json_t *view, const json_t *compression) {
    asset_reader *reader = gather->reader;
    byte_span stream;
    bw_status status = find_range(gather, compression, &stream);
    if (status != BW_OK) {
        return status;
    }
    uint32_t size = gltf_whole(view, "byteLength", 0);
    uint8_t *bytes = bwi_new(&reader->scratch, uint8_t, size);
    status = bytes ? gltf_meshopt_expand(compression, stream, bytes, size, reader->error)
                   : bwi_fail_memory(reader->error);
    if (status == BW_OK) {
        gltf_fill_view(gather->document, view, (byte_span){bytes, size});
    }
    bwi_arena_release(&reader->scratch, bytes);
    return status;
}

static bw_status gather_view(gatherer *gather, json_t *view) {
    for (size_t i = 0; i < sizeof meshopt_names / sizeof *meshopt_names; i++) {
        const json_t *compression = gltf_extension(view, meshopt_names[i]);
        if (!compression) {
            continue;
        }
        // A file that does not require the extension has the plain bytes too.
        bw_status status = expand_view(gather, view, compression);
        if (status != BW_ERROR_UNSUPPORTED ||
            gltf_lists_extension(gather->document->json, "extensionsRequired", meshopt_names[i])) {
            return status;
        }
    }
    byte_span bytes;
    bw_status status = find_range(gather, view, &bytes);
    if (status == BW_OK) {
        gltf_fill_view(gather->document, view, bytes);
    }
    return status;
}

// Views may overlap or be compressed, so a small file can ask for any amount.
static bw_status check_total_size(const gltf_document *document, bw_error *error) {
    unsigned long long total = 0;
    for (uint32_t view = 0; view < gltf_count(document, "bufferViews"); view++) {
        total +=
            (gltf_whole(gltf_item(document, "bufferViews", view), "byteLength", 0) + 3ULL) / 4 * 4;
    }
    if (total > MAX_ASSET_BYTES) {
        return bwi_fail(error, BW_ERROR_LIMIT,
                        "bufferViews: together they hold %llu MiB, and the limit is %d MiB",
                        total >> 20, MAX_ASSET_BYTES >> 20);
    }
    return BW_OK;
}

static bw_status embed_image(asset_reader *reader, json_t *image, uint32_t index) {
    gltf_document *document = reader->result->document;
    const char *uri = gltf_text(image, "uri", NULL);
    if (!uri) {
        return BW_OK;
    }
    char place[32];
    (void)snprintf(place, sizeof place, "images[%u]", index);
    bwi_arena arena = bwi_arena_sibling(&reader->scratch);
    byte_span bytes;
    bw_status status = reference_read_uri(&reader->references, uri, &arena, &bytes, reader->error);
    const char *type = status == BW_OK ? gltf_image_type(bytes) : NULL;
    if (status == BW_OK && !type && (bytes.size == 0 || !gltf_text(image, "mimeType", NULL))) {
        status = bwi_fail(reader->error, BW_ERROR_CORRUPT, "\"%.60s\" is not PNG or JPEG", uri);
    }
    if (status == BW_OK) {
        gltf_set(document, image, "bufferView", json_integer(gltf_append_view(document, bytes)));
        json_object_del(image, "uri");
    }
    if (type) {
        gltf_set(document, image, "mimeType", json_string(type));
    }
    bwi_arena_free(&arena);
    return asset_do_without(reader, status, place);
}

// glTF allows no empty list, and an empty "extensions" is clutter.
static void remove_if_empty(json_t *object, const char *key) {
    const json_t *value = json_object_get(object, key);
    if (json_array_size(value) == 0 && json_object_size(value) == 0) {
        json_object_del(object, key);
    }
}

static void remove_extension(json_t *items, const char *name) {
    for (size_t i = 0; i < json_array_size(items); i++) {
        json_t *item = json_array_get(items, i);
        if (json_object_del(json_object_get(item, "extensions"), name) == 0) {
            remove_if_empty(item, "extensions");
        }
    }
}

static void unlist_extension(json_t *root, const char *list, const char *name) {
    json_t *names = json_object_get(root, list);
    for (size_t i = json_array_size(names); i-- > 0;) {
        const char *listed = json_string_value(json_array_get(names, i));
        if (listed && strcmp(listed, name) == 0) {
            json_array_remove(names, i);
        }
    }
    remove_if_empty(root, list);
}

// Draco that is optional sits beside the plain mesh, and would go stale when that is edited.
static void forget_compression(gltf_document *document) {
    json_t *root = document->json;
    for (size_t i = 0; i < sizeof meshopt_names / sizeof *meshopt_names; i++) {
        remove_extension(json_object_get(root, "bufferViews"), meshopt_names[i]);
        unlist_extension(root, "extensionsUsed", meshopt_names[i]);
        unlist_extension(root, "extensionsRequired", meshopt_names[i]);
    }
    for (uint32_t mesh = 0; mesh < gltf_count(document, "meshes"); mesh++) {
        remove_extension(json_object_get(gltf_item(document, "meshes", mesh), "primitives"),
                         GLTF_DRACO);
    }
    unlist_extension(root, "extensionsUsed", GLTF_DRACO);
}

bw_status gltf_gather(asset_reader *reader, byte_span chunk) {
    gltf_document *document = reader->result->document;
    gatherer gather = {reader, document, chunk,
                       bwi_new(&reader->scratch, byte_span, gltf_count(document, "buffers"))};
    bw_status status =
        gather.buffers ? check_total_size(document, reader->error) : bwi_fail_memory(reader->error);
    for (uint32_t view = 0; view < gltf_count(document, "bufferViews") && status == BW_OK; view++) {
        status = gather_view(&gather, gltf_item(document, "bufferViews", view));
        if (status != BW_OK) {
            bwi_error_prefix(reader->error, "bufferViews[%u]", view);
        }
    }
    for (uint32_t image = 0; image < gltf_count(document, "images") && status == BW_OK; image++) {
        status = embed_image(reader, gltf_item(document, "images", image), image);
    }
    json_object_del(document->json, "buffers");
    forget_compression(document);
    return status == BW_OK && document->arena.failed ? bwi_fail_memory(reader->error) : status;
}

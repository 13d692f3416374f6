// A document as one file.
#include "formats/base64.h"
#include "formats/file.h"
#include "formats/gltf_format.h"

// Nine digits bring any float back exactly.
#define REAL_DIGITS JSON_REAL_PRECISION(9)

static int append_json(const char *text, size_t size, void *user) {
    byte_buffer *file = user;
    bytes_append(file, text, size);
    return file->arena->failed ? -1 : 0;
}

static json_t *describe_buffer(const gltf_document *document, bool inline_data, bwi_arena *arena) {
    byte_buffer uri = {.arena = arena};
    if (inline_data) {
        bytes_append_text(&uri, "data:application/octet-stream;base64,");
        base64_encode(bytes_span(&document->binary), &uri);
    }
    return json_pack("[{s:I, s:s*}]", "byteLength", (json_int_t)document->binary.size, "uri",
                     (const char *)uri.data);
}

static void print_json(const gltf_document *document, bool as_text, byte_buffer *file) {
    json_t *root = json_copy(document->json);
    size_t layout = as_text ? JSON_INDENT(2) : JSON_COMPACT;
    if ((document->binary.size > 0 &&
         json_object_set_new(root, "buffers", describe_buffer(document, as_text, file->arena))) ||
        json_dump_callback(root, append_json, file, layout | REAL_DIGITS) != 0) {
        file->arena->failed = true;
    }
    json_decref(root);
}

static void store_chunk_header(uint8_t *header, size_t size, uint32_t type) {
    bytes_store(header, 4, (uint32_t)size);
    bytes_store(header + 4, 4, type);
}

static void print_glb(const gltf_document *document, byte_buffer *file) {
    const size_t json_start = GLB_HEADER_SIZE + GLB_CHUNK_HEADER_SIZE;
    bytes_extend(file, json_start);
    print_json(document, false, file);
    bytes_append(file, "   ", (4 - file->size % 4) % 4);
    size_t json_end = file->size;
    if (document->binary.size > 0) {
        uint8_t header[GLB_CHUNK_HEADER_SIZE];
        store_chunk_header(header, document->binary.size, GLB_BINARY_CHUNK);
        bytes_append(file, header, sizeof header);
        bytes_append(file, document->binary.data, document->binary.size);
    }
    if (!file->arena->failed) {
        bytes_store(file->data, 4, GLB_MAGIC);
        bytes_store(file->data + 4, 4, GLB_VERSION);
        bytes_store(file->data + 8, 4, (uint32_t)file->size);
        store_chunk_header(file->data + GLB_HEADER_SIZE, json_end - json_start, GLB_JSON_CHUNK);
    }
}

bw_status gltf_document_write(const gltf_document *document, const char *path, bw_error *error) {
    if (document->arena.failed) {
        return bwi_fail(error, BW_ERROR_OUT_OF_MEMORY,
                        "%s: it could not be built: memory ran out, or a value was not finite",
                        path);
    }
    bwi_arena arena = bwi_arena_sibling(&document->arena);
    byte_buffer file = {.arena = &arena};
    if (file_has_extension(path, ".gltf")) {
        print_json(document, true, &file);
        bytes_append_text(&file, "\n");
    } else {
        print_glb(document, &file);
    }
    bw_status status = arena.failed ? bwi_fail_memory(error) : BW_OK;
    if (status == BW_OK && file.size > UINT32_MAX) {
        status = bwi_fail(error, BW_ERROR_LIMIT, "%s: it would pass glTF's limit of 4 GiB", path);
    }
    if (status == BW_OK) {
        status = file_write(path, file.data, file.size, error);
    }
    bwi_arena_free(&arena);
    return status;
}

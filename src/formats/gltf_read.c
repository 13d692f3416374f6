// From a file's bytes to its document, images and skeleton.
#include "formats/gltf_read.h"

#include "base/maths.h"
#include "formats/format_limits.h"
#include "formats/json_text.h"

static bw_transform read_transform(const json_t *node) {
    if (json_object_get(node, "matrix")) {
        bw_matrix matrix = {0};
        gltf_numbers(node, "matrix", matrix.m, 16);
        bwi_affine map = bwi_affine_from_matrix(&matrix);
        return bwi_affine_to_transform(&map);
    }
    float translation[3] = {0, 0, 0};
    float rotation[4] = {0, 0, 0, 1};
    float scale[3] = {1, 1, 1};
    gltf_numbers(node, "translation", translation, 3);
    gltf_numbers(node, "rotation", rotation, 4);
    gltf_numbers(node, "scale", scale, 3);
    bw_quat turn = {rotation[0], rotation[1], rotation[2], rotation[3]};
    return (bw_transform){vec3_load(translation), quat_unit(turn), vec3_load(scale)};
}

static bw_status read_parents(const gltf_document *document, uint32_t *parents, bw_error *error) {
    uint32_t count = gltf_count(document, "nodes");
    for (uint32_t node = 0; node < count; node++) {
        parents[node] = BW_NONE;
    }
    for (uint32_t node = 0; node < count; node++) {
        const json_t *children = json_object_get(gltf_item(document, "nodes", node), "children");
        for (size_t i = 0; i < json_array_size(children); i++) {
            uint32_t child = gltf_index_at(children, i);
            if (parents[child] != BW_NONE) {
                return bwi_fail(error, BW_ERROR_CONFLICT,
                                "nodes[%u].children[%zu]: node %u is already a child of node %u",
                                node, i, child, parents[child]);
            }
            parents[child] = node;
        }
    }
    return BW_OK;
}

static bw_status read_skeleton(asset_reader *reader) {
    const gltf_document *document = reader->result->document;
    uint32_t count = gltf_count(document, "nodes");
    if (count == 0) {
        return bwi_fail(reader->error, BW_ERROR_MISSING, "nodes: there are none, so it is empty");
    }
    if (count > BW_MAX_JOINTS) {
        return bwi_fail(reader->error, BW_ERROR_LIMIT, "nodes: there are %u, and the limit is %d",
                        count, BW_MAX_JOINTS);
    }
    const char **names = bwi_new(&reader->scratch, const char *, count);
    uint32_t *parents = bwi_new(&reader->scratch, uint32_t, count);
    bw_transform *rest = bwi_new(&reader->scratch, bw_transform, count);
    if (!names || !parents || !rest) {
        return bwi_fail_memory(reader->error);
    }
    for (uint32_t node = 0; node < count; node++) {
        names[node] = gltf_text(gltf_item(document, "nodes", node), "name", NULL);
        rest[node] = read_transform(gltf_item(document, "nodes", node));
    }
    bw_status status = read_parents(document, parents, reader->error);
    if (status == BW_OK) {
        status = asset_make_names_unique(reader, names, count, "node");
    }
    if (status != BW_OK) {
        return status;
    }
    status = asset_create_model(reader,
                                &(bw_skeleton){sizeof(bw_skeleton), count, names, parents, rest});
    if (status != BW_OK) {
        bwi_error_prefix(reader->error, "nodes");
    }
    return status;
}

static bw_status list_images(asset_reader *reader) {
    asset *result = reader->result;
    uint32_t count = gltf_count(result->document, "images");
    result->images = bwi_new(&result->arena, asset_image, count);
    if (!result->images) {
        return bwi_fail_memory(reader->error);
    }
    result->image_count = count;
    for (uint32_t index = 0; index < count; index++) {
        const json_t *image = gltf_item(result->document, "images", index);
        byte_buffer name = {.arena = &result->arena};
        bytes_print(&name, "images[%u]", index);
        result->images[index].name = gltf_text(image, "name", (const char *)name.data);
        result->images[index].bytes =
            gltf_view_bytes(result->document, gltf_index(image, "bufferView"));
    }
    return BW_OK;
}

bw_status gltf_read(asset_reader *reader, byte_span json, byte_span chunk) {
    gltf_document *document = reader->result->document;
    json_decref(document->json);
    bw_status status =
        json_text_parse(json, JSON_ALLOW_NUL, MAX_JSON_VALUES, &document->json, reader->error);
    if (status == BW_OK) {
        status = gltf_check_support(document->json, reader->error);
    }
    if (status == BW_OK) {
        status = gltf_check_structure(document->json, reader->error);
    }
    if (status == BW_OK) {
        status = gltf_check_size(document, reader->error);
    }
    if (status == BW_OK) {
        status = read_skeleton(reader);
    }
    if (status == BW_OK) {
        status = gltf_gather(reader, chunk);
    }
    if (status == BW_OK) {
        status = list_images(reader);
    }
    if (status == BW_OK) {
        status = gltf_read_meshes(reader);
    }
    return status == BW_OK ? gltf_read_clips(reader) : status;
}

// Shortens the file to the length that its header states.
static bw_status read_header(byte_span *file, bw_error *error) {
    if (file->size < GLB_HEADER_SIZE) {
        return bwi_fail(error, BW_ERROR_TRUNCATED, "the file ends inside its header");
    }
    uint32_t version = bytes_load(file->data + 4, 4);
    uint32_t length = bytes_load(file->data + 8, 4);
    if (version != GLB_VERSION) {
        return bwi_fail(error,
                        version > GLB_VERSION ? BW_ERROR_NEWER_VERSION : BW_ERROR_UNSUPPORTED,
                        "it is GLB version %u; export it as glTF 2.0", version);
    }
    if (length > file->size) {
        return bwi_fail(error, BW_ERROR_TRUNCATED,
                        "the file is cut short: it has %zu of the %u bytes that its header states",
                        file->size, length);
    }
    file->size = length;
    return BW_OK;
}

// Chunks of unknown types are skipped, as the specification asks.
static bw_status find_chunks(byte_span file, byte_span *json, byte_span *binary, bw_error *error) {
    for (size_t at = GLB_HEADER_SIZE; at + GLB_CHUNK_HEADER_SIZE <= file.size;) {
        uint32_t size = bytes_load(file.data + at, 4);
        uint32_t type = bytes_load(file.data + at + 4, 4);
        if (size > file.size - at - GLB_CHUNK_HEADER_SIZE) {
            return bwi_fail(error, BW_ERROR_TRUNCATED,
                            "the chunk at byte %zu runs past the end of the file", at);
        }
        at += GLB_CHUNK_HEADER_SIZE;
        byte_span *chunk = type == GLB_JSON_CHUNK ? json : type == GLB_BINARY_CHUNK ? binary : NULL;
        if (chunk && !chunk->data) {
            *chunk = (byte_span){file.data + at, size};
        }
        at += size;
    }
    return json->data ? BW_OK : bwi_fail(error, BW_ERROR_CORRUPT, "the GLB has no JSON chunk");
}

bw_status gltf_read_glb(asset_reader *reader, byte_span file) {
    byte_span json = {0};
    byte_span binary = {0};
    bw_status status = read_header(&file, reader->error);
    if (status == BW_OK) {
        status = find_chunks(file, &json, &binary, reader->error);
    }
    if (status == BW_OK) {
        status = asset_decode_text(reader, json, &json);
    }
    return status == BW_OK ? gltf_read(reader, json, binary) : status;
}

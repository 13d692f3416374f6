#include "formats/bvh_read.h"
#include "formats/fbx.h"
#include "formats/file.h"
#include "formats/format_limits.h"
#include "formats/gltf_export.h"
#include "formats/gltf_read.h"
#include "formats/obj_lines.h"
#include "formats/obj_read.h"
#include "formats/text.h"

#include <string.h>

enum { MAX_WARNINGS = 16 };

asset_material asset_plain_material(float red, float green, float blue) {
    return (asset_material){.color = {red, green, blue, 1},
                            .image = BW_NONE,
                            .alpha_cutoff = 0.5f,
                            .double_sided = true};
}

static asset *create_asset(bw_error *error) {
    bwi_arena arena;
    bwi_arena_init(&arena, NULL, NULL);
    asset *created = bwi_new(&arena, asset, 1);
    const char **warnings = bwi_new(&arena, const char *, MAX_WARNINGS);
    gltf_document *document = created && warnings ? gltf_document_create() : NULL;
    if (!document) {
        bwi_arena_free(&arena);
        (void)bwi_fail_memory(error);
        return NULL;
    }
    *created = (asset){.document = document, .warnings = warnings, .arena = arena};
    return created;
}

void asset_destroy(asset *source) {
    if (source) {
        gltf_document_destroy(source->document);
        bw_model_destroy(source->owned_model);
        bwi_arena_free(&source->arena);
    }
}

void asset_warn(asset *target, const char *format, ...) {
    if (target->warning_count == MAX_WARNINGS) {
        target->warnings[MAX_WARNINGS - 1] = "further warnings are left out";
        return;
    }
    bw_error warning;
    va_list arguments;
    va_start(arguments, format);
    bwi_error_set_list(&warning, BW_OK, format, arguments);
    va_end(arguments);
    target->warnings[target->warning_count++] =
        bwi_arena_copy_text(&target->arena, warning.message);
}

bw_status asset_decode_text(asset_reader *reader, byte_span bytes, byte_span *text) {
    bool guessed = false;
    bw_status status = text_decode(bytes, &reader->scratch, text, &guessed, reader->error);
    if (guessed) {
        asset_warn(reader->result, "the text is not Unicode, so names are read as Windows-1252; "
                                   "save it as UTF-8 if they look wrong");
    }
    return status;
}

bw_status asset_do_without(asset_reader *reader, bw_status status, const char *what) {
    if (status == BW_OK || status == BW_ERROR_OUT_OF_MEMORY || status == BW_ERROR_LIMIT) {
        return status;
    }
    asset_warn(reader->result, "%s is left out: %s", what, reader->error->message);
    return BW_OK;
}

const char *asset_file_stem(asset_reader *reader) {
    const char *name = file_name(reader->references.model_path);
    const char *dot = strrchr(name, '.');
    byte_span stem = {(const uint8_t *)name, dot ? (size_t)(dot - name) : strlen(name)};
    if (text_decode(stem, &reader->scratch, &stem, NULL, reader->error) != BW_OK) {
        return NULL;
    }
    return stem.size == 0 ? "object" : obj_copy_name(stem, &reader->scratch);
}

bw_status asset_create_model(asset_reader *reader, const bw_skeleton *skeleton) {
    asset *result = reader->result;
    result->model = result->owned_model = bw_model_create(skeleton, NULL, reader->error);
    return result->model ? BW_OK : reader->error->status;
}

bw_status asset_add_mesh(asset_reader *reader, const bw_mesh *mesh, const asset_mesh *beside) {
    asset *result = reader->result;
    uint32_t index = bw_model_mesh_count(result->model);
    asset_mesh *meshes =
        bwi_arena_reserve(&result->arena, result->meshes, index + 1, sizeof *meshes);
    if (!meshes) {
        return bwi_fail_memory(reader->error);
    }
    result->meshes = meshes;
    meshes[index] = *beside;
    return bw_model_add_mesh(result->owned_model, mesh, reader->error);
}

static const char *free_name(asset_reader *reader, const json_t *taken, const char *stem,
                             uint32_t index) {
    byte_buffer name = {.arena = &reader->scratch};
    bytes_print(&name, "%s_%u", stem, index);
    while (!reader->scratch.failed && json_object_get(taken, (const char *)name.data)) {
        bytes_append_text(&name, "_");
    }
    return reader->scratch.failed ? NULL : (const char *)name.data;
}

// The file's own names are claimed first, so that a made-up one never displaces them.
bw_status asset_make_names_unique(asset_reader *reader, const char **names, uint32_t count,
                                  const char *kind) {
    json_t *owners = json_object();
    bool failed = !owners;
    for (uint32_t i = 0; i < count && !failed; i++) {
        if (names[i] && !json_object_get(owners, names[i])) {
            failed = json_object_set_new_nocheck(owners, names[i], json_integer(i)) != 0;
        }
    }
    for (uint32_t i = 0; i < count && !failed; i++) {
        if (!names[i] || gltf_index(owners, names[i]) != i) {
            names[i] = free_name(reader, owners, names[i] ? names[i] : kind, i);
            failed = json_object_set_new_nocheck(owners, names[i], json_integer(i)) != 0;
        }
    }
    json_decref(owners);
    return failed ? bwi_fail_memory(reader->error) : BW_OK;
}

// Files that people will try, each with what to do instead.
static const char *remedy_for(byte_span file, const char *path) {
    if (bytes_start_with(file, "version https://git-lfs")) {
        return "it is a Git LFS pointer; fetch the real file with `git lfs pull`";
    }
    if (bytes_start_with(file, "PK\3\4") || bytes_start_with(file, "\x1f\x8b")) {
        return "it is an archive; unpack it first";
    }
    if (bytes_start_with(file, "BLENDER") || file_has_extension(path, ".blend")) {
        return "it is Blender's own file; export the model as glTF";
    }
    return NULL;
}

static bool starts_as_json(byte_span text) {
    size_t at = 0;
    while (at < text.size && text.data[at] <= ' ') {
        at++;
    }
    return at < text.size && text.data[at] == '{';
}

// The content decides where it can. OBJ has no signature, so it goes by its extension.
static bw_status read_any_format(asset_reader *reader, byte_span file, const char *path) {
    if (bytes_start_with(file, "glTF")) {
        reader->result->format = ASSET_GLB;
        return gltf_read_glb(reader, file);
    }
    if (file.size == 0) {
        return bwi_fail(reader->error, BW_ERROR_TRUNCATED, "the file is empty");
    }
    const char *remedy = remedy_for(file, path);
    if (remedy) {
        return bwi_fail(reader->error, BW_ERROR_UNSUPPORTED, "%s", remedy);
    }
    if (bytes_start_with(file, "Kaydara FBX") || file_has_extension(path, ".fbx")) {
        reader->result->format = ASSET_FBX;
        return fbx_read(reader, file);
    }
    byte_span text;
    bw_status status = asset_decode_text(reader, file, &text);
    if (status != BW_OK) {
        return status;
    }
    if (starts_as_json(text) || file_has_extension(path, ".gltf")) {
        reader->result->format = ASSET_GLTF;
        return gltf_read(reader, text, (byte_span){0});
    }
    if (bvh_starts(text) || file_has_extension(path, ".bvh")) {
        reader->result->format = ASSET_BVH;
        return bvh_read(reader, text);
    }
    if (file_has_extension(path, ".obj")) {
        reader->result->format = ASSET_OBJ;
        return obj_read(reader, text);
    }
    if (file_has_extension(path, ".glb") || file_has_extension(path, ".vrm")) {
        return bwi_fail(reader->error, BW_ERROR_CORRUPT,
                        "it does not start with \"glTF\", as a GLB or VRM file must");
    }
    return bwi_fail(
        reader->error, BW_ERROR_UNSUPPORTED,
        "it is not a model that billow reads: .glb, .gltf, .vrm, .vrma, .fbx, .obj or .bvh");
}

static bw_status read_file(asset_reader *reader, const char *path) {
    byte_span file;
    bw_status status = file_read(path, MAX_ASSET_BYTES, &reader->scratch, &file, reader->error);
    if (status != BW_OK) {
        return status;
    }
    reader->references.bytes_left = MAX_ASSET_BYTES - file.size;
    status = read_any_format(reader, file, path);
    if (status == BW_OK && (reader->scratch.failed || reader->result->arena.failed ||
                            reader->result->document->arena.failed)) {
        status = bwi_fail_memory(reader->error);
    }
    if (status != BW_OK) {
        bwi_error_prefix(reader->error, "%s", path);
    }
    return status;
}

asset *asset_read(const char *path, const asset_options *options, bw_error *error) {
    asset *result = create_asset(error);
    if (!result) {
        return NULL;
    }
    bw_error fault = {0};
    asset_reader reader = {
        .result = result,
        .references = {path, .allow_outside = options && options->allow_outside_paths},
        .scratch = bwi_arena_sibling(&result->arena),
        .error = &fault,
    };
    bw_status status = read_file(&reader, path);
    bwi_arena_free(&reader.scratch);
    if (status != BW_OK) {
        bwi_error_set(error, status, "%s", fault.message);
        asset_destroy(result);
        return NULL;
    }
    return result;
}

asset *asset_from_model(const bw_model *model, const asset_material *materials, bw_error *error) {
    asset *result = create_asset(error);
    if (!result) {
        return NULL;
    }
    result->model = model;
    result->meshes = bwi_new(&result->arena, asset_mesh, bw_model_mesh_count(model));
    for (uint32_t mesh = 0; result->meshes && mesh < bw_model_mesh_count(model); mesh++) {
        result->meshes[mesh].material =
            materials ? materials[mesh] : asset_plain_material(0.8f, 0.8f, 0.8f);
        result->meshes[mesh].material.image = BW_NONE;
    }
    if ((result->meshes ? gltf_export(result, error) : bwi_fail_memory(error)) != BW_OK) {
        asset_destroy(result);
        return NULL;
    }
    return result;
}

// Checking the parts of a glTF's JSON that billow reads, against one table.
#include "formats/gltf_read.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

typedef enum value_kind { OBJECT, TEXT, WHOLE, INDEX, NUMBER, NUMBERS } value_kind;

// A path is keys between dots. `#` is each item of a list, and `*` each member of an object.
typedef struct rule {
    const char *path;
    value_kind kind;
    bool required;       // Where the object that should hold it exists.
    const char *indexes; // For INDEX: the top-level list.
    uint32_t count;      // For NUMBERS; 0 allows any.
} rule;

#define PRIMITIVE "meshes.#.primitives.#."
#define COLOR "materials.#.pbrMetallicRoughness.baseColor"
#define UV_MAP COLOR "Texture.extensions.KHR_texture_transform."
#define MESHOPT(vendor) "bufferViews.#.extensions." vendor "_meshopt_compression."

static const rule rules[] = {
    {"scene", INDEX, .indexes = "scenes"},
    {"scenes.#.nodes.#", INDEX, .indexes = "nodes"},
    {"nodes.#.name", .kind = TEXT},
    {"nodes.#.children.#", INDEX, .indexes = "nodes"},
    {"nodes.#.mesh", INDEX, .indexes = "meshes"},
    {"nodes.#.skin", INDEX, .indexes = "skins"},
    {"nodes.#.matrix", NUMBERS, .count = 16},
    {"nodes.#.translation", NUMBERS, .count = 3},
    {"nodes.#.rotation", NUMBERS, .count = 4},
    {"nodes.#.scale", NUMBERS, .count = 3},
    {"nodes.#.weights", .kind = NUMBERS},
    {"skins.#.joints", NUMBERS, .required = true},
    {"skins.#.joints.#", INDEX, .indexes = "nodes"},
    {"skins.#.skeleton", INDEX, .indexes = "nodes"},
    {"skins.#.inverseBindMatrices", INDEX, .indexes = "accessors"},
    {"meshes.#.weights", .kind = NUMBERS},
    {PRIMITIVE "attributes", OBJECT, .required = true},
    {PRIMITIVE "attributes.*", INDEX, .indexes = "accessors"},
    {PRIMITIVE "targets.#.*", INDEX, .indexes = "accessors"},
    {PRIMITIVE "indices", INDEX, .indexes = "accessors"},
    {PRIMITIVE "material", INDEX, .indexes = "materials"},
    {PRIMITIVE "mode", .kind = WHOLE},
    {"materials.#.name", .kind = TEXT},
    {"materials.#.alphaCutoff", .kind = NUMBER},
    {COLOR "Factor", NUMBERS, .count = 4},
    {COLOR "Texture.index", INDEX, true, .indexes = "textures"},
    {COLOR "Texture.texCoord", .kind = WHOLE},
    {UV_MAP "offset", NUMBERS, .count = 2},
    {UV_MAP "scale", NUMBERS, .count = 2},
    {UV_MAP "rotation", .kind = NUMBER},
    {"textures.#.source", INDEX, .indexes = "images"},
    {"textures.#.sampler", INDEX, .indexes = "samplers"},
    {"images.#.uri", .kind = TEXT},
    {"images.#.bufferView", INDEX, .indexes = "bufferViews"},
    {"animations.#.name", .kind = TEXT},
    {"animations.#.channels.#.sampler", WHOLE, .required = true},
    {"animations.#.channels.#.target", OBJECT, .required = true},
    {"animations.#.channels.#.target.node", INDEX, .indexes = "nodes"},
    {"animations.#.channels.#.target.path", TEXT, .required = true},
    {"animations.#.samplers.#.input", INDEX, true, .indexes = "accessors"},
    {"animations.#.samplers.#.output", INDEX, true, .indexes = "accessors"},
    {"animations.#.samplers.#.interpolation", .kind = TEXT},
    {"accessors.#.bufferView", INDEX, .indexes = "bufferViews"},
    {"accessors.#.byteOffset", .kind = WHOLE},
    {"accessors.#.componentType", WHOLE, .required = true},
    {"accessors.#.count", WHOLE, .required = true},
    {"accessors.#.type", TEXT, .required = true},
    {"accessors.#.sparse.count", WHOLE, .required = true},
    {"accessors.#.sparse.indices", OBJECT, .required = true},
    {"accessors.#.sparse.indices.bufferView", INDEX, true, .indexes = "bufferViews"},
    {"accessors.#.sparse.indices.byteOffset", .kind = WHOLE},
    {"accessors.#.sparse.values", OBJECT, .required = true},
    {"accessors.#.sparse.values.bufferView", INDEX, true, .indexes = "bufferViews"},
    {"accessors.#.sparse.values.byteOffset", .kind = WHOLE},
    {"bufferViews.#.buffer", INDEX, true, .indexes = "buffers"},
    {"bufferViews.#.byteOffset", .kind = WHOLE},
    {"bufferViews.#.byteLength", WHOLE, .required = true},
    {"bufferViews.#.byteStride", .kind = WHOLE},
    {MESHOPT("EXT") "buffer", INDEX, true, .indexes = "buffers"},
    {MESHOPT("KHR") "buffer", INDEX, true, .indexes = "buffers"},
    {"buffers.#.uri", .kind = TEXT},
    {"buffers.#.byteLength", WHOLE, .required = true},
};

// Required extensions that billow reads, or that change no vertex and so only need to survive.
static const char *const supported_prefixes[] = {
    "KHR_mesh_quantization",
    "EXT_meshopt_compression",
    "KHR_meshopt_compression",
    "KHR_animation_pointer",
    "KHR_materials_",
    "KHR_texture_",
    "EXT_texture_",
    "KHR_lights_",
    "VRM",
};

typedef struct rule_check {
    const json_t *root;
    const rule *rule;
    char place[160];
    bw_error *error;
} rule_check;

static bool is_float(const json_t *value) {
    return json_is_number(value) && fabs(json_number_value(value)) <= FLT_MAX;
}

static bw_status fail_type(const rule_check *check, const char *wanted) {
    return bwi_fail(check->error, BW_ERROR_WRONG_TYPE, "%s: it must be %s", check->place, wanted);
}

static bw_status check_numbers(const rule_check *check, const json_t *list) {
    bool numbers = json_is_array(list);
    for (size_t i = 0; i < json_array_size(list); i++) {
        numbers = numbers && is_float(json_array_get(list, i));
    }
    if (!numbers) {
        return fail_type(check, "a list of finite numbers");
    }
    if (check->rule->count != 0 && json_array_size(list) != check->rule->count) {
        return bwi_fail(check->error, BW_ERROR_COUNT_MISMATCH, "%s: it has %zu numbers, not %u",
                        check->place, json_array_size(list), check->rule->count);
    }
    return BW_OK;
}

static bw_status check_whole(const rule_check *check, const json_t *value) {
    double number = json_number_value(value);
    if (!json_is_number(value) || number != floor(number)) {
        return fail_type(check, "a whole number");
    }
    const char *list = check->rule->indexes;
    size_t count = list ? json_array_size(json_object_get(check->root, list)) : 0;
    if (list && (number < 0 || number >= (double)count)) {
        return bwi_fail(check->error, BW_ERROR_BAD_INDEX, "%s: it is %.15g, and \"%s\" has %zu",
                        check->place, number, list, count);
    }
    if (number < 0 || number > UINT32_MAX) {
        return bwi_fail(check->error, BW_ERROR_OUT_OF_RANGE, "%s: it is %.15g, outside 0 to %u",
                        check->place, number, UINT32_MAX);
    }
    return BW_OK;
}

static bw_status check_value(const rule_check *check, const json_t *value) {
    switch (check->rule->kind) {
    case OBJECT:
        return json_is_object(value) ? BW_OK : fail_type(check, "an object");
    case TEXT:
        return json_is_string(value) ? BW_OK : fail_type(check, "text");
    case NUMBER:
        return is_float(value) ? BW_OK : fail_type(check, "a finite number");
    case NUMBERS:
        return check_numbers(check, value);
    default:
        return check_whole(check, value);
    }
}

static bw_status walk(rule_check *check, json_t *value, const char *path);

static bw_status walk_items(rule_check *check, json_t *list, const char *rest) {
    size_t end = strlen(check->place);
    bw_status status = json_is_array(list) ? BW_OK : fail_type(check, "a list");
    for (size_t i = 0; i < json_array_size(list) && status == BW_OK; i++) {
        (void)snprintf(check->place + end, sizeof check->place - end, "[%zu]", i);
        status = walk(check, json_array_get(list, i), rest);
    }
    return status;
}

static bw_status walk_member(rule_check *check, json_t *member, const char *key, const char *rest) {
    size_t end = strlen(check->place);
    (void)snprintf(check->place + end, sizeof check->place - end, "%s%s", end ? "." : "", key);
    bw_status status = member ? walk(check, member, rest) : BW_OK;
    if (!member && !rest[0] && check->rule->required) {
        status = bwi_fail(check->error, BW_ERROR_MISSING, "%s: it is missing", check->place);
    }
    check->place[end] = '\0';
    return status;
}

static bw_status walk(rule_check *check, json_t *value, const char *path) {
    if (!path[0]) {
        return check_value(check, value);
    }
    size_t length = strcspn(path, ".");
    const char *rest = path + length + (path[length] == '.');
    if (path[0] == '#') {
        return walk_items(check, value, rest);
    }
    if (!json_is_object(value)) {
        return fail_type(check, "an object");
    }
    if (path[0] != '*') {
        char key[48];
        (void)snprintf(key, sizeof key, "%.*s", (int)length, path);
        return walk_member(check, json_object_get(value, key), key, rest);
    }
    bw_status status = BW_OK;
    for (void *at = json_object_iter(value); at && status == BW_OK;
         at = json_object_iter_next(value, at)) {
        status = walk_member(check, json_object_iter_value(at), json_object_iter_key(at), rest);
    }
    return status;
}

bw_status gltf_check_structure(json_t *root, bw_error *error) {
    bw_status status = BW_OK;
    for (size_t i = 0; i < sizeof rules / sizeof *rules && status == BW_OK; i++) {
        rule_check check = {root, &rules[i], .error = error};
        status = walk(&check, root, rules[i].path);
    }
    return status;
}

bool gltf_lists_extension(const json_t *root, const char *list, const char *name) {
    const json_t *names = json_object_get(root, list);
    for (size_t i = 0; i < json_array_size(names); i++) {
        const char *listed = json_string_value(json_array_get(names, i));
        if (listed && strcmp(listed, name) == 0) {
            return true;
        }
    }
    return false;
}

static bool is_supported(const char *extension) {
    for (size_t i = 0; i < sizeof supported_prefixes / sizeof *supported_prefixes; i++) {
        if (strncmp(extension, supported_prefixes[i], strlen(supported_prefixes[i])) == 0) {
            return true;
        }
    }
    return false;
}

static bw_status check_version(const json_t *description, bw_error *error) {
    const char *version = gltf_text(description, "version", NULL);
    const char *minimum = gltf_text(description, "minVersion", "2.0");
    if (!version) {
        return bwi_fail(error, BW_ERROR_CORRUPT, "it is JSON with no asset.version, so not glTF");
    }
    if (strncmp(version, "2.", 2) != 0 && strcmp(version, "2") != 0) {
        return bwi_fail(error, BW_ERROR_UNSUPPORTED,
                        "asset.version: it is glTF %.20s; export it as glTF 2.0", version);
    }
    if (strcmp(minimum, "2.0") != 0) {
        return bwi_fail(error, BW_ERROR_NEWER_VERSION,
                        "asset.minVersion: it needs glTF %.20s; export it as glTF 2.0", minimum);
    }
    return BW_OK;
}

bw_status gltf_check_support(const json_t *root, bw_error *error) {
    if (gltf_lists_extension(root, "extensionsRequired", GLTF_DRACO)) {
        return bwi_fail(error, BW_ERROR_UNSUPPORTED,
                        "its meshes are compressed with Draco (" GLTF_DRACO "), which billow does "
                        "not read; export it with compression off");
    }
    const json_t *required = json_object_get(root, "extensionsRequired");
    for (size_t i = 0; i < json_array_size(required); i++) {
        const char *name = json_string_value(json_array_get(required, i));
        if (name && !is_supported(name)) {
            return bwi_fail(error, BW_ERROR_UNSUPPORTED,
                            "extensionsRequired[%zu]: billow does not read %.100s; export the "
                            "model without it",
                            i, name);
        }
    }
    return check_version(json_object_get(root, "asset"), error);
}

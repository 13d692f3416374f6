// Sizing up a glTF before it is unpacked. Nodes share meshes, channels share samplers, and a sparse
// accessor needs no data, so a file of a few kilobytes can describe a model of any size.
#include "formats/format_limits.h"
#include "formats/gltf_read.h"

#include <string.h>

// What a mesh, or any of its arrays or a channel, costs when it is empty.
enum { MESH_NUMBERS = 256, ARRAY_NUMBERS = 32 };

// Counts are doubles, which no file can overflow.
double gltf_accessor_numbers(const gltf_document *document, uint32_t index) {
    const json_t *accessor = gltf_item(document, "accessors", index);
    const char *type = gltf_text(accessor, "type", "");
    int rows = strlen(type) == 4 && type[3] >= '2' && type[3] <= '4' ? type[3] - '0' : 1;
    return (double)gltf_whole(accessor, "count", 0) * (type[0] == 'M' ? rows * rows : rows);
}

static double attribute_numbers(const gltf_document *document, json_t *attributes) {
    double numbers = 0;
    for (void *at = json_object_iter(attributes); at; at = json_object_iter_next(attributes, at)) {
        numbers += ARRAY_NUMBERS + gltf_accessor_numbers(
                                       document, gltf_index(attributes, json_object_iter_key(at)));
    }
    return numbers;
}

static double primitive_numbers(const gltf_document *document, const json_t *primitive) {
    json_t *attributes = json_object_get(primitive, "attributes");
    double positions = gltf_accessor_numbers(document, gltf_index(attributes, "POSITION"));
    double indices = json_object_get(primitive, "indices")
                         ? gltf_accessor_numbers(document, gltf_index(primitive, "indices"))
                         : positions / 3;
    bool unrolled = gltf_whole(primitive, "mode", GLTF_TRIANGLES) > GLTF_TRIANGLES;
    double numbers =
        MESH_NUMBERS + attribute_numbers(document, attributes) + indices * (unrolled ? 3 : 1);
    // A model holds position offsets for every target, and normal offsets for all or for none.
    const json_t *targets = json_object_get(primitive, "targets");
    bool normals = false;
    for (size_t i = 0; i < json_array_size(targets); i++) {
        normals = normals || json_object_get(json_array_get(targets, i), "NORMAL");
    }
    return numbers +
           (double)json_array_size(targets) * (ARRAY_NUMBERS + positions) * (normals ? 2 : 1);
}

static double node_numbers(const gltf_document *document, const json_t *node) {
    const json_t *mesh = gltf_item(document, "meshes", gltf_index(node, "mesh"));
    const json_t *skin = gltf_item(document, "skins", gltf_index(node, "skin"));
    const json_t *primitives = json_object_get(mesh, "primitives");
    double numbers = gltf_accessor_numbers(document, gltf_index(skin, "inverseBindMatrices"));
    // Each primitive has its own copy of the skin: an index and a matrix for each joint.
    double skin_numbers = 17 * (double)json_array_size(json_object_get(skin, "joints"));
    for (size_t i = 0; i < json_array_size(primitives); i++) {
        numbers += skin_numbers + primitive_numbers(document, json_array_get(primitives, i));
    }
    return numbers;
}

static double animation_numbers(const gltf_document *document, const json_t *animation) {
    const json_t *channels = json_object_get(animation, "channels");
    double numbers = 0;
    for (size_t i = 0; i < json_array_size(channels); i++) {
        const json_t *sampler = json_array_get(json_object_get(animation, "samplers"),
                                               gltf_index(json_array_get(channels, i), "sampler"));
        numbers += ARRAY_NUMBERS + gltf_accessor_numbers(document, gltf_index(sampler, "input")) +
                   gltf_accessor_numbers(document, gltf_index(sampler, "output"));
    }
    return numbers;
}

bw_status gltf_check_size(const gltf_document *document, bw_error *error) {
    static const struct {
        const char *list;
        double (*numbers)(const gltf_document *, const json_t *);
    } parts[] = {{"nodes", node_numbers}, {"animations", animation_numbers}};
    double total = 0;
    for (size_t part = 0; part < sizeof parts / sizeof *parts; part++) {
        for (uint32_t i = 0; i < gltf_count(document, parts[part].list); i++) {
            total += parts[part].numbers(document, gltf_item(document, parts[part].list, i));
            if (total > MAX_ASSET_NUMBERS) {
                return bwi_fail(error, BW_ERROR_LIMIT,
                                "%s[%u]: with this, the model passes the limit of %d numbers",
                                parts[part].list, i, MAX_ASSET_NUMBERS);
            }
        }
    }
    return BW_OK;
}

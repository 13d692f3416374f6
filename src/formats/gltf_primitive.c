// One glTF primitive as the arrays of a bw_mesh.
#include "formats/format_limits.h"
#include "formats/gltf_read.h"

#include "base/maths.h"

#include <stdio.h>
#include <string.h>

// JOINTS_n and WEIGHTS_n each hold this many for a vertex.
enum { SET_WIDTH = 4 };

static bw_status check_shape(const gltf_primitive *primitive, uint32_t count, uint32_t width,
                             uint32_t wanted_width) {
    if (width != wanted_width) {
        return bwi_fail(primitive->error, BW_ERROR_WRONG_TYPE,
                        "it has %u numbers a vertex, and must have %u", width, wanted_width);
    }
    if (count != primitive->mesh.vertex_count) {
        return bwi_fail(primitive->error, BW_ERROR_COUNT_MISMATCH,
                        "it has %u vertices, and POSITION has %u", count,
                        primitive->mesh.vertex_count);
    }
    return BW_OK;
}

// Reads from a primitive's attributes or from a morph target. One that is absent gives null.
static bw_status read_floats(const gltf_primitive *primitive, const json_t *attributes,
                             const char *name, uint32_t width, float **values) {
    uint32_t accessor = gltf_index(attributes, name);
    gltf_floats floats = {0};
    *values = NULL;
    if (accessor == BW_NONE) {
        return BW_OK;
    }
    bw_status status = gltf_read_floats(primitive->document, accessor, primitive->arena, &floats,
                                        primitive->error);
    if (status == BW_OK) {
        status = check_shape(primitive, floats.count, floats.width, width);
    }
    if (status != BW_OK) {
        bwi_error_prefix(primitive->error, "%s", name);
        return status;
    }
    *values = floats.values;
    return BW_OK;
}

static bw_status read_input(const gltf_primitive *primitive, const char *name, uint32_t width,
                            bw_input *input) {
    float *values;
    bw_status status = read_floats(primitive, json_object_get(primitive->json, "attributes"), name,
                                   width, &values);
    input->data = values;
    return status;
}

static bw_status read_uvs(gltf_primitive *primitive, const json_t *attributes,
                          const gltf_uv_map *map) {
    char name[32];
    (void)snprintf(name, sizeof name, "TEXCOORD_%u", map->set);
    float *uvs;
    bw_status status = read_floats(primitive, attributes, name, 2, &uvs);
    if (uvs) {
        gltf_map_uvs(map, uvs, primitive->mesh.vertex_count);
    }
    primitive->mesh.uvs.data = uvs;
    return status;
}

static bw_status read_colors(gltf_primitive *primitive, const json_t *attributes) {
    const json_t *accessor =
        gltf_item(primitive->document, "accessors", gltf_index(attributes, "COLOR_0"));
    if (strcmp(gltf_text(accessor, "type", ""), "VEC3") != 0) {
        return read_input(primitive, "COLOR_0", 4, &primitive->mesh.colors);
    }
    float *opaque;
    bw_status status = read_floats(primitive, attributes, "COLOR_0", 3, &opaque);
    if (!opaque) {
        return status;
    }
    float *colors = bwi_new(primitive->arena, float, 4 * primitive->mesh.vertex_count);
    if (!colors) {
        return bwi_fail_memory(primitive->error);
    }
    for (uint32_t vertex = 0; vertex < primitive->mesh.vertex_count; vertex++) {
        vec3_store(colors + 4 * vertex, vec3_load(opaque + 3 * vertex));
        colors[4 * vertex + 3] = 1;
    }
    primitive->mesh.colors.data = colors;
    return BW_OK;
}

static bw_status read_attributes(gltf_primitive *primitive, const json_t *attributes,
                                 const gltf_uv_map *uv_map) {
    bw_mesh *mesh = &primitive->mesh;
    bw_status status = read_input(primitive, "POSITION", 3, &mesh->positions);
    if (status == BW_OK) {
        status = read_input(primitive, "NORMAL", 3, &mesh->normals);
    }
    if (status == BW_OK) {
        status = read_input(primitive, "TANGENT", 4, &mesh->tangents);
    }
    if (status == BW_OK) {
        status = read_uvs(primitive, attributes, uv_map);
    }
    return status == BW_OK ? read_colors(primitive, attributes) : status;
}

// A primitive with no indices uses its vertices in order.
static bw_status read_indices(const gltf_primitive *primitive, gltf_integers *indices) {
    uint32_t accessor = gltf_index(primitive->json, "indices");
    uint32_t count = primitive->mesh.vertex_count;
    if (accessor == BW_NONE) {
        *indices = (gltf_integers){bwi_new(primitive->arena, uint32_t, count), count, 1};
        for (uint32_t i = 0; indices->values && i < count; i++) {
            indices->values[i] = i;
        }
        return indices->values ? BW_OK : bwi_fail_memory(primitive->error);
    }
    bw_status status = gltf_read_integers(primitive->document, accessor, primitive->arena, indices,
                                          primitive->error);
    if (status == BW_OK && indices->width != 1) {
        status = bwi_fail(primitive->error, BW_ERROR_WRONG_TYPE, "they must be SCALAR");
    }
    if (status != BW_OK) {
        bwi_error_prefix(primitive->error, "indices");
    }
    return status;
}

// Strips are joined by triangles that repeat a vertex, which are not part of the surface.
static uint32_t unroll(const gltf_integers *indices, uint32_t mode, uint32_t *triangles) {
    const uint32_t *vertices = indices->values;
    uint32_t count = 0;
    for (uint32_t i = 0; i + 2 < indices->count; i++) {
        bool fan = mode == GLTF_TRIANGLE_FAN;
        uint32_t *corners = triangles + 3 * count;
        corners[0] = vertices[fan ? i + 1 : i];
        corners[1] = vertices[fan ? i + 2 : i + 1 + i % 2];
        corners[2] = vertices[fan ? 0 : i + 2 - i % 2];
        count += corners[0] != corners[1] && corners[1] != corners[2] && corners[2] != corners[0];
    }
    return count;
}

static bw_status read_triangles(gltf_primitive *primitive, uint32_t mode) {
    gltf_integers indices;
    bw_status status = read_indices(primitive, &indices);
    if (status != BW_OK) {
        return status;
    }
    if (mode == GLTF_TRIANGLES) {
        primitive->mesh.triangles = indices.values;
        primitive->mesh.triangle_count = indices.count / 3;
        return BW_OK;
    }
    uint32_t *triangles = bwi_new(primitive->arena, uint32_t, 3 * (size_t)indices.count);
    if (!triangles) {
        return bwi_fail_memory(primitive->error);
    }
    primitive->mesh.triangles = triangles;
    primitive->mesh.triangle_count = unroll(&indices, mode, triangles);
    return BW_OK;
}

typedef struct influence_set {
    gltf_integers joints;
    float *weights;
} influence_set;

// Leaves the weights null when the primitive lacks the set.
static bw_status read_influence_set(const gltf_primitive *primitive, const json_t *attributes,
                                    uint32_t index, influence_set *set) {
    char joints[32];
    char weights[32];
    (void)snprintf(joints, sizeof joints, "JOINTS_%u", index);
    (void)snprintf(weights, sizeof weights, "WEIGHTS_%u", index);
    uint32_t accessor = gltf_index(attributes, joints);
    if ((accessor == BW_NONE) != (gltf_index(attributes, weights) == BW_NONE)) {
        return bwi_fail(primitive->error, BW_ERROR_MISSING, "it needs both %s and %s, or neither",
                        joints, weights);
    }
    bw_status status = read_floats(primitive, attributes, weights, SET_WIDTH, &set->weights);
    if (!set->weights) {
        return status;
    }
    status = gltf_read_integers(primitive->document, accessor, primitive->arena, &set->joints,
                                primitive->error);
    if (status == BW_OK) {
        status = check_shape(primitive, set->joints.count, set->joints.width, SET_WIDTH);
    }
    if (status != BW_OK) {
        bwi_error_prefix(primitive->error, "%s", joints);
    }
    return status;
}

// Influences keep the file's order. Those past `width` each displace the lightest, if heavier.
static void merge_influences(const influence_set *sets, uint32_t count, uint32_t vertex,
                             uint32_t width, uint16_t *influences, float *weights) {
    for (uint32_t i = 0; i < count; i++) {
        const influence_set *set = &sets[i / SET_WIDTH];
        uint32_t at = SET_WIDTH * vertex + i % SET_WIDTH;
        uint32_t slot = i < width ? i : 0;
        for (uint32_t other = 1; i >= width && other < width; other++) {
            slot = weights[other] < weights[slot] ? other : slot;
        }
        if (i < width || set->weights[at] > weights[slot]) {
            influences[slot] = (uint16_t)min_u32(set->joints.values[at], UINT16_MAX);
            weights[slot] = set->weights[at];
        }
    }
}

// A primitive with no weights is rigid, though its node has a skin.
static bw_status read_influences(gltf_primitive *primitive, const json_t *attributes) {
    influence_set sets[MAX_INFLUENCE_SETS] = {0};
    uint32_t set_count = 0;
    bw_status status = read_influence_set(primitive, attributes, 0, &sets[0]);
    while (status == BW_OK && sets[set_count].weights && ++set_count < MAX_INFLUENCE_SETS) {
        status = read_influence_set(primitive, attributes, set_count, &sets[set_count]);
    }
    bw_mesh *mesh = &primitive->mesh;
    if (status != BW_OK || set_count == 0) {
        mesh->skin_joint_count = 0;
        return status;
    }
    uint32_t width = min_u32(SET_WIDTH * set_count, BW_MAX_INFLUENCES);
    uint16_t *influences = bwi_new(primitive->arena, uint16_t, width * mesh->vertex_count);
    float *weights = bwi_new(primitive->arena, float, width * mesh->vertex_count);
    if (!influences || !weights) {
        return bwi_fail_memory(primitive->error);
    }
    for (uint32_t vertex = 0; vertex < mesh->vertex_count; vertex++) {
        merge_influences(sets, SET_WIDTH * set_count, vertex, width, influences + width * vertex,
                         weights + width * vertex);
    }
    mesh->influence_count = width;
    mesh->influences = influences;
    mesh->weights = weights;
    return BW_OK;
}

// A target that lacks the attribute leaves it where it is. Gives null when all of them do, unless
// the offsets are `required`.
static bw_status read_offsets(const gltf_primitive *primitive, const char *name, bool required,
                              const float **result) {
    const json_t *targets = json_object_get(primitive->json, "targets");
    uint32_t count = primitive->mesh.morph_count;
    for (uint32_t target = 0; target < count; target++) {
        required = required || json_object_get(json_array_get(targets, target), name);
    }
    if (!required) {
        return BW_OK;
    }
    size_t floats = 3 * primitive->mesh.vertex_count;
    float *all = bwi_new(primitive->arena, float, count *floats);
    if (!all) {
        return bwi_fail_memory(primitive->error);
    }
    for (uint32_t target = 0; target < count; target++) {
        float *offsets;
        bw_status status =
            read_floats(primitive, json_array_get(targets, target), name, 3, &offsets);
        if (status != BW_OK) {
            bwi_error_prefix(primitive->error, "targets[%u]", target);
            return status;
        }
        if (offsets) {
            memcpy(all + target * floats, offsets, floats * sizeof *all);
            bwi_arena_release(primitive->arena, offsets);
        }
    }
    *result = all;
    return BW_OK;
}

// The model would refuse the same, but only once the arrays had been unpacked.
static bw_status check_counts(const gltf_primitive *primitive, const json_t *attributes,
                              uint32_t mode) {
    const bw_mesh *mesh = &primitive->mesh;
    const json_t *indices =
        gltf_item(primitive->document, "accessors", gltf_index(primitive->json, "indices"));
    double corners = gltf_whole(indices, "count", mesh->vertex_count);
    char surplus_set[32];
    (void)snprintf(surplus_set, sizeof surplus_set, "JOINTS_%d", MAX_INFLUENCE_SETS);
    const struct {
        const char *name;
        double count, limit;
    } counts[] = {
        {"vertices", mesh->vertex_count, BW_MAX_MESH_VERTICES},
        {"triangles", mode == GLTF_TRIANGLES ? floor(corners / 3) : corners - 2,
         BW_MAX_MESH_TRIANGLES},
        {"morph targets", mesh->morph_count, BW_MAX_MORPHS},
        {"morph offsets", (double)mesh->morph_count * mesh->vertex_count, BW_MAX_MORPH_OFFSETS},
    };
    for (size_t i = 0; i < sizeof counts / sizeof *counts; i++) {
        if (counts[i].count > counts[i].limit) {
            return bwi_fail(primitive->error, BW_ERROR_LIMIT,
                            "it has %.0f %s, and the limit is %.0f", counts[i].count,
                            counts[i].name, counts[i].limit);
        }
    }
    return mesh->skin_joint_count > 0 && json_object_get(attributes, surplus_set)
               ? bwi_fail(primitive->error, BW_ERROR_LIMIT,
                          "it has more than the limit of %d JOINTS_n", MAX_INFLUENCE_SETS)
               : BW_OK;
}

bw_status gltf_read_primitive(gltf_primitive *primitive, const gltf_uv_map *uv_map) {
    bw_mesh *mesh = &primitive->mesh;
    const json_t *attributes = json_object_get(primitive->json, "attributes");
    const json_t *positions =
        gltf_item(primitive->document, "accessors", gltf_index(attributes, "POSITION"));
    uint32_t mode = gltf_whole(primitive->json, "mode", GLTF_TRIANGLES);
    if (mode > GLTF_TRIANGLE_FAN) {
        return bwi_fail(primitive->error, BW_ERROR_CORRUPT, "glTF has no mode %u", mode);
    }
    if (!positions || mode < GLTF_TRIANGLES) {
        return BW_OK;
    }
    mesh->vertex_count = gltf_whole(positions, "count", 0);
    mesh->morph_count = (uint32_t)json_array_size(json_object_get(primitive->json, "targets"));
    bw_status status = check_counts(primitive, attributes, mode);
    if (status == BW_OK) {
        status = read_attributes(primitive, attributes, uv_map);
    }
    if (status == BW_OK) {
        status = read_triangles(primitive, mode);
    }
    if (status == BW_OK && mesh->skin_joint_count > 0) {
        status = read_influences(primitive, attributes);
    }
    if (status == BW_OK && mesh->morph_count > 0) {
        status = read_offsets(primitive, "POSITION", true, &mesh->morph_positions);
    }
    return status == BW_OK ? read_offsets(primitive, "NORMAL", false, &mesh->morph_normals)
                           : status;
}

#include "formats/asset_dress.h"

#include "base/maths.h"
#include "formats/gltf_export.h"

#include <string.h>

typedef struct refiner {
    gltf_exporter exporter;
    uint32_t mesh;
    bw_error *error;
} refiner;

static void mend_direction(float *value, const float *parent, uint32_t width) {
    vec3_store(value, vec3_unit_or(vec3_load(value), vec3_load(parent)));
    if (width == 4) {
        value[3] = parent[3];
    }
}

static bw_status extend_accessor(refiner *work, json_t *set, const char *key, bool is_direction) {
    gltf_document *document = work->exporter.document;
    const bw_model *model = work->exporter.source->model;
    size_t count = bw_model_mesh(model, work->mesh)->vertex_count;
    gltf_floats read;
    bwi_arena *scratch = &work->exporter.scratch;
    bw_status status =
        gltf_read_floats(document, gltf_index(set, key), scratch, &read, work->error);
    float *values = status == BW_OK ? bwi_arena_reserve(scratch, read.values, count * read.width,
                                                        sizeof *values)
                                    : NULL;
    if (!values) {
        return status != BW_OK ? status : bwi_fail_memory(work->error);
    }
    for (size_t vertex = 0, width = read.width; vertex < count; vertex++) {
        uint32_t ends[2];
        bool is_new =
            vertex >= read.count && bw_model_halved_edge(model, work->mesh, (uint32_t)vertex, ends);
        for (size_t i = 0; is_new && i < width; i++) {
            values[vertex * width + i] =
                values[ends[0] * width + i] / 2 + values[ends[1] * width + i] / 2;
        }
        if (is_direction && width >= 3) {
            mend_direction(values + vertex * width, values + (is_new ? ends[0] : vertex) * width,
                           read.width);
        }
    }
    gltf_use use = strcmp(key, "POSITION") == 0 ? GLTF_USE_POSITIONS : GLTF_USE_ATTRIBUTE;
    gltf_set(document, set, key,
             json_integer(gltf_append_floats(document, values, (uint32_t)count, read.width, use)));
    bwi_arena_release(scratch, values);
    return BW_OK;
}

static bool is_skin(const char *key) {
    return strncmp(key, "JOINTS_", 7) == 0 || strncmp(key, "WEIGHTS_", 8) == 0;
}

// A primitive's attributes, or one of its targets. A skin is dropped, since it does not average.
static bw_status extend_set(refiner *work, json_t *set, bool is_target) {
    const char *key;
    json_t *accessor;
    void *next;
    bw_status status = BW_OK;
    json_object_foreach_safe(set, next, key, accessor) {
        bool is_direction = strcmp(key, "NORMAL") == 0 || strcmp(key, "TANGENT") == 0;
        if (is_skin(key)) {
            json_object_del(set, key);
        } else if (status == BW_OK) {
            status = extend_accessor(work, set, key, is_direction && !is_target);
        }
    }
    return status;
}

static bw_status refine_primitive(refiner *work) {
    gltf_document *document = work->exporter.document;
    const asset_mesh *place = &work->exporter.source->meshes[work->mesh];
    const bw_mesh *mesh = bw_model_mesh(work->exporter.source->model, work->mesh);
    json_t *owner =
        gltf_own_item(document, gltf_item(document, "nodes", place->node), "mesh", "meshes");
    json_t *primitive = json_array_get(json_object_get(owner, "primitives"), place->primitive);
    json_t *attributes = json_object_get(primitive, "attributes");
    const json_t *targets = json_object_get(primitive, "targets");
    bw_status status = extend_set(work, attributes, false);
    for (size_t i = 0; status == BW_OK && i < json_array_size(targets); i++) {
        status = extend_set(work, json_array_get(targets, i), true);
    }
    gltf_export_skin_weights(&work->exporter, mesh, attributes);
    json_object_del(primitive, "mode");
    gltf_set(document, primitive, "indices",
             json_integer(gltf_append_integers(document, mesh->triangles, 3 * mesh->triangle_count,
                                               1, GLTF_USE_INDICES)));
    return status;
}

bw_status asset_refine(asset *source, bw_model *model, const bw_setup *setup, bw_error *error) {
    refiner work = {{source, source->document, bwi_arena_sibling(&source->arena)}, .error = error};
    bw_status status = bw_model_refine(model, setup, error);
    for (; status == BW_OK && work.mesh < bw_model_mesh_count(model); work.mesh++) {
        uint32_t ends[2];
        if (bw_model_halved_edge(model, work.mesh,
                                 bw_model_mesh(model, work.mesh)->vertex_count - 1, ends)) {
            status = refine_primitive(&work);
        }
    }
    bool failed = work.exporter.scratch.failed || source->document->arena.failed;
    bwi_arena_free(&work.exporter.scratch);
    return failed ? bwi_fail_memory(error) : status;
}

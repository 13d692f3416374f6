// A mesh's arrays as the accessors of a glTF primitive.
#include "formats/gltf_export.h"

#include "base/maths.h"

#include <stdio.h>

static void set_attribute(gltf_document *document, json_t *attributes, const char *name,
                          const float *values, uint32_t count, uint32_t width, gltf_use use) {
    gltf_set(document, attributes, name,
             json_integer(gltf_append_floats(document, values, count, width, use)));
}

static void mend_normal(float *normal) {
    vec3_store(normal, vec3_unit_or(vec3_load(normal), vec3(0, 1, 0)));
}

static void mend_tangent(float *tangent) {
    vec3_store(tangent, vec3_unit_or(vec3_load(tangent), vec3(1, 0, 0)));
    tangent[3] = tangent[3] < 0 ? -1.0f : 1;
}

static void mend_color(float *color) {
    for (int i = 0; i < 4; i++) {
        color[i] = clamp_float(color[i], 0, 1);
    }
}

static void export_surface(gltf_exporter *exporter, const bw_mesh *mesh, json_t *attributes) {
    const struct {
        const char *name;
        const float *values;
        uint32_t width;
        void (*mend)(float *);
    } parts[] = {
        {"NORMAL", mesh->normals.data, 3, mend_normal},
        {"TANGENT", mesh->tangents.data, 4, mend_tangent},
        {"TEXCOORD_0", mesh->uvs.data, 2, NULL},
        {"COLOR_0", mesh->colors.data, 4, mend_color},
    };
    uint32_t count = mesh->vertex_count;
    for (size_t i = 0; i < sizeof parts / sizeof *parts; i++) {
        uint32_t width = parts[i].width;
        float *values = parts[i].values ? bwi_arena_copy(&exporter->scratch, parts[i].values,
                                                         count * width, sizeof *values)
                                        : NULL;
        if (!values) {
            continue;
        }
        for (uint32_t vertex = 0; parts[i].mend && vertex < count; vertex++) {
            parts[i].mend(values + vertex * width);
        }
        set_attribute(exporter->document, attributes, parts[i].name, values, count, width,
                      GLTF_USE_ATTRIBUTE);
        bwi_arena_release(&exporter->scratch, values);
    }
}

// glTF lets a vertex name a joint once, and wants joint 0 beside a weight of 0.
static void gather_influences(const bw_mesh *mesh, uint32_t vertex, uint32_t *joints,
                              float *weights) {
    uint32_t used = 0;
    uint32_t first = vertex * mesh->influence_count;
    for (uint32_t i = first; i < first + mesh->influence_count; i++) {
        uint32_t slot = 0;
        while (slot < used && joints[slot] != mesh->influences[i]) {
            slot++;
        }
        if (mesh->weights[i] > 0) {
            joints[slot] = mesh->influences[i];
            weights[slot] += mesh->weights[i];
            used += slot == used;
        }
    }
}

static void export_influences(gltf_exporter *exporter, const bw_mesh *mesh, uint32_t set,
                              json_t *attributes) {
    gltf_document *document = exporter->document;
    uint32_t count = mesh->vertex_count;
    uint32_t *joints = bwi_new(&exporter->scratch, uint32_t, 4 * count);
    float *weights = bwi_new(&exporter->scratch, float, 4 * count);
    if (!joints || !weights) {
        return;
    }
    for (uint32_t vertex = 0; vertex < count; vertex++) {
        uint32_t all_joints[BW_MAX_INFLUENCES] = {0};
        float all_weights[BW_MAX_INFLUENCES] = {0};
        gather_influences(mesh, vertex, all_joints, all_weights);
        for (uint32_t i = 0; i < 4; i++) {
            joints[4 * vertex + i] = all_joints[4 * set + i];
            weights[4 * vertex + i] = all_weights[4 * set + i];
        }
    }
    char name[32];
    (void)snprintf(name, sizeof name, "JOINTS_%u", set);
    gltf_set(document, attributes, name,
             json_integer(gltf_append_integers(document, joints, count, 4, GLTF_USE_ATTRIBUTE)));
    (void)snprintf(name, sizeof name, "WEIGHTS_%u", set);
    set_attribute(document, attributes, name, weights, count, 4, GLTF_USE_ATTRIBUTE);
    bwi_arena_release(&exporter->scratch, joints);
    bwi_arena_release(&exporter->scratch, weights);
}

void gltf_export_skin_weights(gltf_exporter *exporter, const bw_mesh *mesh, json_t *attributes) {
    for (uint32_t set = 0; 4 * set < mesh->influence_count; set++) {
        export_influences(exporter, mesh, set, attributes);
    }
}

static json_t *export_morph(gltf_document *document, const bw_mesh *mesh, uint32_t morph) {
    uint32_t count = mesh->vertex_count;
    json_t *target = json_object();
    set_attribute(document, target, "POSITION", mesh->morph_positions + 3 * morph * count, count, 3,
                  GLTF_USE_POSITIONS);
    if (mesh->morph_normals && mesh->normals.data) {
        set_attribute(document, target, "NORMAL", mesh->morph_normals + 3 * morph * count, count, 3,
                      GLTF_USE_ATTRIBUTE);
    }
    return target;
}

json_t *gltf_export_primitive(gltf_exporter *exporter, const bw_mesh *mesh) {
    gltf_document *document = exporter->document;
    json_t *attributes = json_object();
    set_attribute(document, attributes, "POSITION", mesh->positions.data, mesh->vertex_count, 3,
                  GLTF_USE_POSITIONS);
    export_surface(exporter, mesh, attributes);
    gltf_export_skin_weights(exporter, mesh, attributes);
    json_int_t indices = gltf_append_integers(document, mesh->triangles, 3 * mesh->triangle_count,
                                              1, GLTF_USE_INDICES);
    json_t *primitive = json_pack("{s:o, s:I}", "attributes", attributes, "indices", indices);
    for (uint32_t morph = 0; morph < mesh->morph_count; morph++) {
        gltf_append(document, primitive, "targets", export_morph(document, mesh, morph));
    }
    return primitive;
}

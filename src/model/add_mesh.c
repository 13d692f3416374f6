// Checking a caller's mesh, and copying it into a model.
#include "model/model.h"

#include "base/error.h"
#include "base/sized.h"

#include <string.h>

void bw_mesh_init(bw_mesh *mesh, uint32_t size) {
    const bw_mesh defaults = {0};
    bwi_sized_init(mesh, size, &defaults, sizeof defaults);
}

static bw_status check_limits(const bw_mesh *mesh, bw_error *error) {
    const struct {
        const char *what;
        unsigned long long count;
        uint32_t limit;
    } counts[] = {
        {"vertices", mesh->vertex_count, BW_MAX_MESH_VERTICES},
        {"triangles", mesh->triangle_count, BW_MAX_MESH_TRIANGLES},
        {"skin joints", mesh->skin_joint_count, BW_MAX_JOINTS},
        {"influences a vertex", mesh->influence_count, BW_MAX_INFLUENCES},
        {"morph targets", mesh->morph_count, BW_MAX_MORPHS},
        {"morph offsets", (uint64_t)mesh->morph_count * mesh->vertex_count, BW_MAX_MORPH_OFFSETS},
    };
    for (size_t i = 0; i < sizeof counts / sizeof *counts; i++) {
        if (counts[i].count > counts[i].limit) {
            return bwi_fail(error, BW_ERROR_LIMIT, "it has %llu %s, and the limit is %u",
                            counts[i].count, counts[i].what, counts[i].limit);
        }
    }
    return BW_OK;
}

static bw_status check_outline(const bw_mesh *mesh, uint32_t joint_count, bw_error *error) {
    if (mesh->vertex_count == 0 || mesh->triangle_count == 0) {
        return bwi_fail(error, BW_ERROR_MISSING, "it needs at least one vertex and one triangle");
    }
    if (!mesh->positions.data || !mesh->triangles) {
        return bwi_fail(error, BW_ERROR_NULL_ARGUMENT, "it needs positions and triangles");
    }
    if (mesh->joint >= joint_count) {
        return bwi_fail(error, BW_ERROR_BAD_INDEX, "its joint is %u, of %u joints", mesh->joint,
                        joint_count);
    }
    bool has_skin = mesh->skin_joints && mesh->influences && mesh->weights;
    if (mesh->skin_joint_count > 0 && (!has_skin || mesh->influence_count == 0)) {
        return bwi_fail(error, BW_ERROR_NULL_ARGUMENT,
                        "a skin needs skin_joints, influence_count, influences and weights");
    }
    if (mesh->morph_count > 0 && !mesh->morph_positions) {
        return bwi_fail(error, BW_ERROR_NULL_ARGUMENT, "morph targets need morph_positions");
    }
    return check_limits(mesh, error);
}

// Each copy_ function below checks a part of the mesh, and points the mesh at its copy.

static bw_status copy_triangles(bw_mesh *mesh, bwi_arena *arena, bw_error *error) {
    for (uint32_t corner = 0; corner < 3 * mesh->triangle_count; corner++) {
        if (mesh->triangles[corner] >= mesh->vertex_count) {
            return bwi_fail(error, BW_ERROR_BAD_INDEX, "triangle %u uses vertex %u, of %u vertices",
                            corner / 3, mesh->triangles[corner], mesh->vertex_count);
        }
    }
    mesh->triangles =
        bwi_arena_copy(arena, mesh->triangles, mesh->triangle_count, 3 * sizeof(uint32_t));
    return mesh->triangles ? BW_OK : bwi_fail_memory(error);
}

static bw_status copy_attribute(bw_input *input, uint32_t count, uint32_t width, const char *name,
                                bwi_arena *arena, bw_error *error) {
    size_t packed = width * sizeof(float);
    size_t stride = input->stride ? input->stride : packed;
    if (stride < packed) {
        return bwi_fail(error, BW_ERROR_OUT_OF_RANGE,
                        "the stride of its %s is %zu bytes, and must be at least %zu", name, stride,
                        packed);
    }
    float *copy = bwi_arena_allocate(arena, count, packed);
    if (!copy) {
        return bwi_fail_memory(error);
    }
    for (uint32_t vertex = 0; vertex < count; vertex++) {
        memcpy(copy + vertex * width, (const char *)input->data + vertex * stride, packed);
        if (!bwi_floats_are_finite(copy + vertex * width, width)) {
            return bwi_fail(error, BW_ERROR_NOT_FINITE,
                            "its %s have a NaN or an infinity at vertex %u", name, vertex);
        }
    }
    *input = (bw_input){copy, packed};
    return BW_OK;
}

static bw_status copy_attributes(bw_mesh *mesh, bwi_arena *arena, bw_error *error) {
    const struct {
        bw_input *input;
        uint32_t width;
        const char *name;
    } attributes[] = {
        {&mesh->positions, 3, "positions"}, {&mesh->normals, 3, "normals"},
        {&mesh->tangents, 4, "tangents"},   {&mesh->uvs, 2, "uvs"},
        {&mesh->colors, 4, "colors"},
    };
    bw_status status = BW_OK;
    for (size_t i = 0; i < sizeof attributes / sizeof *attributes && status == BW_OK; i++) {
        if (attributes[i].input->data) {
            status = copy_attribute(attributes[i].input, mesh->vertex_count, attributes[i].width,
                                    attributes[i].name, arena, error);
        }
    }
    return status;
}

static bw_status copy_skin_joints(bw_mesh *mesh, uint32_t joint_count, bwi_arena *arena,
                                  bw_error *error) {
    uint32_t count = mesh->skin_joint_count;
    uint32_t *joints = bwi_arena_copy(arena, mesh->skin_joints, count, sizeof *joints);
    bw_matrix *binds = bwi_new(arena, bw_matrix, count);
    if (!joints || !binds) {
        return bwi_fail_memory(error);
    }
    const bwi_affine identity = affine_identity();
    for (uint32_t i = 0; i < count; i++) {
        binds[i] = mesh->inverse_binds ? mesh->inverse_binds[i] : bwi_affine_to_matrix(&identity);
        if (joints[i] >= joint_count) {
            return bwi_fail(error, BW_ERROR_BAD_INDEX, "skin joint %u is joint %u, of %u joints", i,
                            joints[i], joint_count);
        }
        if (!bwi_floats_are_finite(binds[i].m, 16)) {
            return bwi_fail(error, BW_ERROR_NOT_FINITE,
                            "inverse bind matrix %u has a NaN or an infinity", i);
        }
    }
    mesh->skin_joints = joints;
    mesh->inverse_binds = binds;
    return BW_OK;
}

// Exporters leave any index beside a weight of 0, so such an index is repaired and not refused.
static bw_status normalise_vertex(const bw_mesh *mesh, uint16_t *influences, float *weights,
                                  bw_error *error) {
    double sum = 0;
    for (uint32_t i = 0; i < mesh->influence_count; i++) {
        if (!isfinite(weights[i])) {
            return bwi_fail(error, BW_ERROR_NOT_FINITE, "a skin weight is NaN or infinite");
        }
        if (weights[i] < 0) {
            return bwi_fail(error, BW_ERROR_OUT_OF_RANGE, "a skin weight is negative");
        }
        if (influences[i] >= mesh->skin_joint_count && weights[i] > 0) {
            return bwi_fail(error, BW_ERROR_BAD_INDEX, "it follows skin joint %u, of %u",
                            influences[i], mesh->skin_joint_count);
        }
        influences[i] = influences[i] < mesh->skin_joint_count ? influences[i] : 0;
        sum += weights[i];
    }
    for (uint32_t i = 0; i < mesh->influence_count; i++) {
        weights[i] = sum > 0 ? (float)(weights[i] / sum) : (float)(i == 0);
    }
    return BW_OK;
}

static bw_status copy_skin(bw_mesh *mesh, uint32_t joint_count, bwi_arena *arena, bw_error *error) {
    if (mesh->skin_joint_count == 0) {
        mesh->influence_count = 0;
        mesh->skin_joints = NULL;
        mesh->inverse_binds = NULL;
        mesh->influences = NULL;
        mesh->weights = NULL;
        return BW_OK;
    }
    uint32_t width = mesh->influence_count;
    uint32_t count = mesh->vertex_count * width;
    uint16_t *influences = bwi_arena_copy(arena, mesh->influences, count, sizeof *influences);
    float *weights = bwi_arena_copy(arena, mesh->weights, count, sizeof *weights);
    if (!influences || !weights) {
        return bwi_fail_memory(error);
    }
    for (uint32_t first = 0; first < count; first += width) {
        bw_status status = normalise_vertex(mesh, influences + first, weights + first, error);
        if (status != BW_OK) {
            bwi_error_prefix(error, "vertex %u", first / width);
            return status;
        }
    }
    mesh->influences = influences;
    mesh->weights = weights;
    return copy_skin_joints(mesh, joint_count, arena, error);
}

static bw_status copy_morphs(bw_mesh *mesh, bwi_arena *arena, bw_error *error) {
    uint32_t count = mesh->morph_count;
    if (count == 0) {
        mesh->morph_positions = mesh->morph_normals = mesh->morph_weights = NULL;
        return BW_OK;
    }
    float *weights = bwi_new(arena, float, count);
    size_t floats = 3 * mesh->vertex_count;
    for (uint32_t morph = 0; weights && morph < count; morph++) {
        weights[morph] = mesh->morph_weights ? mesh->morph_weights[morph] : 0;
        const float *normals = mesh->morph_normals;
        if (!isfinite(weights[morph]) ||
            !bwi_floats_are_finite(mesh->morph_positions + morph * floats, floats) ||
            (normals && !bwi_floats_are_finite(normals + morph * floats, floats))) {
            return bwi_fail(error, BW_ERROR_NOT_FINITE, "morph target %u has a NaN or an infinity",
                            morph);
        }
    }
    size_t bytes = floats * sizeof(float);
    mesh->morph_weights = weights;
    mesh->morph_positions = bwi_arena_copy(arena, mesh->morph_positions, count, bytes);
    if (mesh->morph_normals) {
        mesh->morph_normals = bwi_arena_copy(arena, mesh->morph_normals, count, bytes);
    }
    return arena->failed ? bwi_fail_memory(error) : BW_OK;
}

static bw_status copy_mesh(bw_mesh *mesh, uint32_t joint_count, bwi_arena *arena, bw_error *error) {
    bw_status status = check_outline(mesh, joint_count, error);
    if (status == BW_OK) {
        status = copy_triangles(mesh, arena, error);
    }
    if (status == BW_OK) {
        status = copy_attributes(mesh, arena, error);
    }
    if (status == BW_OK) {
        status = copy_skin(mesh, joint_count, arena, error);
    }
    if (status == BW_OK) {
        status = copy_morphs(mesh, arena, error);
    }
    if (status != BW_OK) {
        bwi_error_prefix(error, "mesh \"%s\"", mesh->name);
    }
    return status;
}

static bw_status keep_mesh(bw_model *model, bw_mesh *mesh, bwi_arena *arena, bw_error *error) {
    mesh->name = bwi_arena_copy_text(arena, mesh->name);
    mesh->material = bwi_arena_copy_text(arena, mesh->material ? mesh->material : "");
    bwi_model_mesh *kept = bwi_new(arena, bwi_model_mesh, 1);
    if (!kept || arena->failed) {
        return bwi_fail_memory(error);
    }
    bwi_model_mesh **meshes = bwi_arena_reserve(&model->arena, model->meshes, model->mesh_count + 1,
                                                sizeof(bwi_model_mesh *));
    if (!meshes) {
        return bwi_fail_memory(error);
    }
    *kept = (bwi_model_mesh){*mesh, .arena = *arena};
    model->meshes = meshes;
    model->meshes[model->mesh_count++] = kept;
    return BW_OK;
}

bw_status bw_model_add_mesh(bw_model *model, const bw_mesh *mesh, bw_error *error) {
    bw_mesh view = bw_mesh_default();
    bw_status status = bwi_sized_read(&view, mesh, "bw_mesh", error);
    if (status != BW_OK) {
        return status;
    }
    if (!model || !view.name) {
        return bwi_fail(error, BW_ERROR_NULL_ARGUMENT, "a mesh needs a model and a name");
    }
    if (model->mesh_count == BW_MAX_MESHES) {
        return bwi_fail(error, BW_ERROR_LIMIT, "a model has at most %d meshes", BW_MAX_MESHES);
    }
    bwi_arena arena = bwi_arena_sibling(&model->arena);
    status = copy_mesh(&view, model->skeleton.view.joint_count, &arena, error);
    if (status == BW_OK) {
        status = keep_mesh(model, &view, &arena, error);
    }
    if (status != BW_OK) {
        bwi_arena_free(&arena);
    }
    return status;
}

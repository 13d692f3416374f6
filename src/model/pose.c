// Carrying a pose to joints and vertices. Nothing here allocates.
#include "model/model.h"

#include "base/vertex_layout.h"

// Skin joints up to this many are worked out once, on the stack; later ones at each use.
enum { PALETTE_SIZE = 256 };

typedef struct posed_mesh {
    const bw_mesh *mesh;
    const bw_matrix *joints;
    const float *morph_weights;
    bwi_affine palette[PALETTE_SIZE];
} posed_mesh;

bw_status bw_model_pose_joints(const bw_model *model, const bw_transform *pose, bw_matrix *joints,
                               uint32_t joint_count) {
    if (!model || !pose || !joints) {
        return BW_ERROR_NULL_ARGUMENT;
    }
    if (joint_count != model->skeleton.view.joint_count) {
        return BW_ERROR_COUNT_MISMATCH;
    }
    for (uint32_t joint = 0; joint < joint_count; joint++) {
        if (!bwi_transform_is_finite(&pose[joint])) {
            return BW_ERROR_NOT_FINITE;
        }
    }
    for (uint32_t i = 0; i < joint_count; i++) {
        uint32_t joint = model->skeleton.order[i];
        uint32_t parent = model->skeleton.view.parents[joint];
        bwi_affine map = bwi_affine_from_transform(&pose[joint]);
        if (parent != BW_NONE) {
            bwi_affine above = bwi_affine_from_matrix(&joints[parent]);
            map = affine_multiply(&above, &map);
        }
        joints[joint] = bwi_affine_to_matrix(&map);
    }
    return BW_OK;
}

static bwi_affine skin_joint_map(const posed_mesh *posed, uint32_t skin_joint) {
    bwi_affine joint = bwi_affine_from_matrix(&posed->joints[posed->mesh->skin_joints[skin_joint]]);
    bwi_affine bind = bwi_affine_from_matrix(&posed->mesh->inverse_binds[skin_joint]);
    return affine_multiply(&joint, &bind);
}

static bwi_affine vertex_map(const posed_mesh *posed, uint32_t vertex) {
    const bw_mesh *mesh = posed->mesh;
    if (mesh->skin_joint_count == 0) {
        return bwi_affine_from_matrix(&posed->joints[mesh->joint]);
    }
    bwi_affine blend = {0};
    uint32_t first = vertex * mesh->influence_count;
    for (uint32_t i = first; i < first + mesh->influence_count; i++) {
        if (mesh->weights[i] > 0) {
            uint32_t joint = mesh->influences[i];
            bwi_affine map =
                joint < PALETTE_SIZE ? posed->palette[joint] : skin_joint_map(posed, joint);
            blend = affine_add_scaled(&blend, &map, mesh->weights[i]);
        }
    }
    return blend;
}

static bw_vec3 morph(const posed_mesh *posed, const float *base, const float *offsets,
                     uint32_t vertex) {
    bw_vec3 value = vec3_load(base + 3 * vertex);
    for (uint32_t target = 0; offsets && target < posed->mesh->morph_count; target++) {
        if (posed->morph_weights[target] != 0) {
            bw_vec3 offset = vec3_load(offsets + 3 * (target * posed->mesh->vertex_count + vertex));
            value = vec3_add_scaled(value, offset, posed->morph_weights[target]);
        }
    }
    return value;
}

static bw_vec3 morph_position(const posed_mesh *posed, uint32_t vertex) {
    return morph(posed, posed->mesh->positions.data, posed->mesh->morph_positions, vertex);
}

// Leaves in the output each vertex's normal before skinning, weighted by area.
static void sum_triangle_normals(const posed_mesh *posed, bw_output normals) {
    const bw_mesh *mesh = posed->mesh;
    for (uint32_t vertex = 0; vertex < mesh->vertex_count; vertex++) {
        vec3_store(output_at(normals, vertex), vec3(0, 0, 0));
    }
    for (uint32_t triangle = 0; triangle < mesh->triangle_count; triangle++) {
        const uint32_t *corners = mesh->triangles + 3 * triangle;
        bw_vec3 origin = morph_position(posed, corners[0]);
        bw_vec3 normal = vec3_cross(vec3_sub(morph_position(posed, corners[1]), origin),
                                    vec3_sub(morph_position(posed, corners[2]), origin));
        for (int corner = 0; corner < 3; corner++) {
            float *sum = output_at(normals, corners[corner]);
            vec3_store(sum, vec3_add(vec3_load(sum), normal));
        }
    }
}

static void write_vertex(const posed_mesh *posed, uint32_t vertex, const bw_vertex_layout *layout) {
    const bw_mesh *mesh = posed->mesh;
    bwi_affine map = vertex_map(posed, vertex);
    if (layout->positions.data) {
        vec3_store(output_at(layout->positions, vertex),
                   affine_point(&map, morph_position(posed, vertex)));
    }
    if (layout->normals.data) {
        float *output = output_at(layout->normals, vertex);
        bw_vec3 normal = mesh->normals.data
                             ? morph(posed, mesh->normals.data, mesh->morph_normals, vertex)
                             : vec3_load(output);
        vec3_store(output, vec3_unit_or(bwi_affine_normal(&map, normal), vec3(0, 1, 0)));
    }
    if (layout->tangents.data && mesh->tangents.data) {
        float *output = output_at(layout->tangents, vertex);
        const float *tangent = mesh->tangents.data + 4 * vertex;
        vec3_store(output, vec3_unit_or(affine_vector(&map, vec3_load(tangent)), vec3(1, 0, 0)));
        output[3] = affine_determinant(&map) < 0 ? -tangent[3] : tangent[3];
    }
}

bw_status bw_model_pose_mesh(const bw_model *model, uint32_t mesh, const bw_matrix *joints,
                             const float *morph_weights, const bw_vertex_layout *layout) {
    if (!model || !joints) {
        return BW_ERROR_NULL_ARGUMENT;
    }
    const bw_mesh *view = bw_model_mesh(model, mesh);
    if (!view) {
        return BW_ERROR_BAD_INDEX;
    }
    if (morph_weights && !bwi_floats_are_finite(morph_weights, view->morph_count)) {
        return BW_ERROR_NOT_FINITE;
    }
    bw_vertex_layout outputs;
    bw_status status = bwi_vertex_layout_read(&outputs, layout, view->vertex_count, NULL);
    if (status != BW_OK) {
        return status;
    }
    posed_mesh posed = {view, joints,
                        .morph_weights = morph_weights ? morph_weights : view->morph_weights};
    for (uint32_t joint = 0; joint < min_u32(view->skin_joint_count, PALETTE_SIZE); joint++) {
        posed.palette[joint] = skin_joint_map(&posed, joint);
    }
    if (outputs.normals.data && !view->normals.data) {
        sum_triangle_normals(&posed, outputs.normals);
    }
    for (uint32_t vertex = 0; vertex < view->vertex_count; vertex++) {
        write_vertex(&posed, vertex, &outputs);
    }
    return BW_OK;
}

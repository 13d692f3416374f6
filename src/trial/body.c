#include "trial/body.h"

#include "mesh/triangle.h"

// The cosine within which a point must lie straight behind a surface. One that is off to the side
// is past an open border, such as a sleeve's, and not inside anything.
#define BEHIND 0.7f

static bool is_simulated(const bw_trial *trial, uint32_t mesh, uint32_t vertex) {
    uint32_t cloth;
    uint32_t binding;
    if (!bwi_trial_find_cloth(trial, mesh, &cloth, &binding)) {
        return false;
    }
    const bwi_pattern *pattern = &trial->patterns[cloth];
    const bwi_influences *influences = &pattern->bindings[binding].influences;
    for (uint32_t i = vertex * influences->count; i < (vertex + 1) * influences->count; i++) {
        uint32_t source = influences->sources[i];
        if (source < pattern->info.particle_count && influences->weights[i] > 0) {
            return true;
        }
    }
    return false;
}

static bool is_mirrored(const bw_trial *trial, const bw_mesh *mesh) {
    if (mesh->skin_joint_count == 0) {
        bwi_affine joint = bwi_affine_from_matrix(&trial->joints[mesh->joint]);
        return affine_determinant(&joint) < 0;
    }
    uint32_t strongest = 0;
    for (uint32_t i = 1; i < mesh->influence_count; i++) {
        strongest = mesh->weights[i] > mesh->weights[strongest] ? i : strongest;
    }
    uint32_t slot = mesh->influences[strongest];
    bwi_bone bone = {mesh->skin_joints[slot],
                     mesh->inverse_binds ? bwi_affine_from_matrix(&mesh->inverse_binds[slot])
                                         : affine_identity()};
    bwi_affine skin = bwi_trial_bone(trial, &bone);
    return affine_determinant(&skin) < 0;
}

// Returns how many of the mesh's triangles it wrote, all facing outward.
static uint32_t add_triangles(const bw_trial *trial, uint32_t index, uint32_t first_vertex,
                              uint32_t *triangles) {
    const bw_mesh *mesh = bw_model_mesh(trial->model, index);
    bool mirrored = is_mirrored(trial, mesh);
    uint32_t count = 0;
    for (uint32_t triangle = 0; triangle < mesh->triangle_count; triangle++) {
        bool simulated = false;
        for (uint32_t i = 0; i < 3; i++) {
            uint32_t vertex = mesh->triangles[3 * triangle + i];
            simulated = simulated || is_simulated(trial, index, vertex);
            triangles[3 * count + i] = first_vertex + vertex;
        }
        if (mirrored) {
            triangle_flip(&triangles[3 * count]);
        }
        count += !simulated;
    }
    return count;
}

static bool is_cloth(const bw_trial *trial, uint32_t mesh) {
    uint32_t cloth;
    uint32_t binding;
    return bwi_trial_find_cloth(trial, mesh, &cloth, &binding);
}

static bool has_skinned_body(const bw_trial *trial) {
    for (uint32_t mesh = 0; mesh < bw_model_mesh_count(trial->model); mesh++) {
        if (bw_model_mesh(trial->model, mesh)->skin_joint_count > 0 && !is_cloth(trial, mesh)) {
            return true;
        }
    }
    return false;
}

static void pose_meshes(bwi_body *body, bw_trial *trial) {
    for (uint32_t mesh = 0; mesh < bw_model_mesh_count(trial->model); mesh++) {
        if (body->first_vertex[mesh] != BW_NONE) {
            bw_vertex_layout layout = bw_vertex_layout_default();
            layout.capacity = bw_model_mesh(trial->model, mesh)->vertex_count;
            layout.positions.data = &body->positions[body->first_vertex[mesh]].x;
            bwi_trial_animate_mesh(trial, mesh, &layout);
        }
    }
}

bool bwi_body_build(bwi_body *body, bw_trial *trial, bwi_arena *arena) {
    uint32_t mesh_count = bw_model_mesh_count(trial->model);
    body->first_vertex = bwi_new(arena, uint32_t, mesh_count);
    bool skinned_only = has_skinned_body(trial);
    uint32_t vertex_count = 0;
    size_t most_triangles = 0;
    for (uint32_t i = 0; body->first_vertex && i < mesh_count; i++) {
        const bw_mesh *mesh = bw_model_mesh(trial->model, i);
        bool counts = mesh->triangle_count > 0 && (mesh->skin_joint_count > 0 || !skinned_only);
        body->first_vertex[i] = counts ? vertex_count : BW_NONE;
        vertex_count += counts ? mesh->vertex_count : 0;
        most_triangles += counts ? mesh->triangle_count : 0;
    }
    body->positions = bwi_new(arena, bw_vec3, vertex_count);
    uint32_t *triangles = bwi_new(arena, uint32_t, 3 * most_triangles);
    if (!body->first_vertex || !body->positions || !triangles) {
        return false;
    }
    uint32_t count = 0;
    for (uint32_t mesh = 0; mesh < mesh_count; mesh++) {
        if (body->first_vertex[mesh] != BW_NONE) {
            count += add_triangles(trial, mesh, body->first_vertex[mesh], &triangles[3 * count]);
        }
    }
    pose_meshes(body, trial);
    return bwi_triangle_tree_build(&body->tree, body->positions, triangles, count, arena);
}

void bwi_body_pose(bwi_body *body, bw_trial *trial) {
    pose_meshes(body, trial);
    bwi_triangle_tree_refit(&body->tree);
}

float bwi_body_depth(const bwi_body *body, bw_vec3 point) {
    bwi_closest closest = bwi_closest_point(&body->tree, point);
    if (closest.triangle == BW_NONE) {
        return 0;
    }
    const uint32_t *corners = &body->tree.triangles[3 * closest.triangle];
    bw_vec3 normal = vec3_unit(triangle_cross(body->positions, corners));
    float behind = vec3_dot(vec3_sub(closest.point, point), normal);
    return behind > BEHIND * closest.distance ? closest.distance : 0;
}

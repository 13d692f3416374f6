#include "trial/body.h"

#include "mesh/triangle.h"

#include <string.h>

#define STRAIGHT_BEHIND 0.7f // A cosine. A point further to the side is past a border.

#define STRAY_WEIGHT 0.1f // Automatic skinning leaves this much of a tail on the hips.

#define SAME_POINT 1e-5f // metres

enum { ENCLOSING_SIDES = 3 }; // Of the five besides the nearest.

static bool follows_sheet(const bw_trial *trial, uint32_t mesh, uint32_t vertex) {
    uint32_t cloth;
    uint32_t binding;
    return bwi_trial_find_cloth(trial, mesh, &cloth, &binding) &&
           (bwi_trial_vertex_kinds(trial, cloth, binding, vertex) & 1U << BW_KIND_MESH_CLOTH) != 0;
}

static bool follows_chain(const bwi_body *body, const bw_mesh *mesh, uint32_t vertex) {
    if (mesh->skin_joint_count == 0) {
        return body->chains[mesh->joint] != BW_NONE;
    }
    float share = 0;
    for (uint32_t i = vertex * mesh->influence_count; i < (vertex + 1) * mesh->influence_count;
         i++) {
        share +=
            body->chains[mesh->skin_joints[mesh->influences[i]]] != BW_NONE ? mesh->weights[i] : 0;
    }
    return share > STRAY_WEIGHT;
}

static void mark_chains(uint32_t *chains, const bw_trial *trial) {
    memset(chains, 0xff, trial->joint_count * sizeof *chains);
    if (!trial->outfit) {
        return;
    }
    const bwi_skeleton *skeleton = &trial->outfit->skeleton;
    for (uint32_t cloth = 0; cloth < trial->cloth_count; cloth++) {
        const bw_cloth_info *info = &trial->patterns[cloth].info;
        for (uint32_t i = 0; info->kind == BW_KIND_BONE_CLOTH && i < info->particle_count; i++) {
            chains[info->joints[i]] = cloth;
        }
    }
    for (uint32_t i = 0; i < trial->joint_count; i++) {
        uint32_t joint = skeleton->order[i];
        uint32_t parent = skeleton->view.parents[joint];
        chains[joint] =
            chains[joint] == BW_NONE && parent != BW_NONE ? chains[parent] : chains[joint];
    }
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
static uint32_t add_triangles(const bwi_body *body, const bw_trial *trial, uint32_t index,
                              uint32_t *triangles) {
    const bw_mesh *mesh = bw_model_mesh(trial->model, index);
    bool mirrored = is_mirrored(trial, mesh);
    uint32_t count = 0;
    for (uint32_t triangle = 0; triangle < mesh->triangle_count; triangle++) {
        bool simulated = false;
        for (uint32_t i = 0; i < 3; i++) {
            uint32_t vertex = mesh->triangles[3 * triangle + i];
            simulated = simulated || follows_sheet(trial, index, vertex) ||
                        follows_chain(body, mesh, vertex);
            triangles[3 * count + i] = body->first_vertex[index] + vertex;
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
    return bwi_trial_find_cloth(trial, mesh, &cloth, &binding) &&
           trial->patterns[cloth].info.kind == BW_KIND_MESH_CLOTH;
}

static bool has_skinned_body(const bw_trial *trial) {
    for (uint32_t mesh = 0; mesh < bw_model_mesh_count(trial->model); mesh++) {
        if (bw_model_mesh(trial->model, mesh)->skin_joint_count > 0 && !is_cloth(trial, mesh)) {
            return true;
        }
    }
    return false;
}

// A proxy is a mesh of the model that no cloth drives, yet which has its moving particles.
static bool is_proxy(const bwi_body *body, const bw_trial *trial, uint32_t mesh) {
    enum { SAMPLES = 32 };
    const bw_vec3 *positions = &body->positions[body->first_vertex[mesh]];
    uint32_t vertex_count = bw_model_mesh(trial->model, mesh)->vertex_count;
    uint32_t owner;
    uint32_t binding;
    bool is_driven = bwi_trial_find_cloth(trial, mesh, &owner, &binding);
    for (uint32_t cloth = 0; cloth < trial->cloth_count && !is_driven; cloth++) {
        const bw_cloth_info *info = &trial->patterns[cloth].info;
        for (uint32_t i = 0; !info->joints && i < info->particle_count;
             i += 1 + info->particle_count / SAMPLES) {
            bw_vec3 particle = bwi_trial_animate_particle(trial, &trial->patterns[cloth], i);
            for (uint32_t vertex = 0; !info->fixed[i] && vertex < vertex_count; vertex++) {
                if (vec3_distance(positions[vertex], particle) * trial->unit < SAME_POINT) {
                    return true;
                }
            }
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
            bwi_trial_skin_mesh(trial, mesh, &layout);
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
    body->chains = bwi_new(arena, uint32_t, trial->joint_count);
    if (!body->chains || !body->first_vertex || !body->positions || !triangles) {
        return false;
    }
    mark_chains(body->chains, trial);
    pose_meshes(body, trial);
    uint32_t count = 0;
    for (uint32_t mesh = 0; mesh < mesh_count; mesh++) {
        if (body->first_vertex[mesh] != BW_NONE && !is_proxy(body, trial, mesh)) {
            count += add_triangles(body, trial, mesh, &triangles[3 * count]);
        }
    }
    return bwi_triangle_tree_build(&body->tree, body->positions, triangles, count, arena);
}

void bwi_body_pose(bwi_body *body, bw_trial *trial) {
    pose_meshes(body, trial);
    bwi_triangle_tree_refit(&body->tree);
}

// Bodies are open where clothes hide them, and behind such a border is not inside. From inside, the
// back of the surface shows all round, but for an open end or another part that overlaps.
static bool is_enclosed(const bwi_body *body, bw_vec3 point, bw_vec3 outward) {
    bw_vec3 across = vec3_perpendicular(outward);
    const bw_vec3 axes[3] = {outward, across, vec3_cross(outward, across)};
    uint32_t backs = 0;
    for (uint32_t side = 1; side < 6 && backs < ENCLOSING_SIDES; side++) {
        bw_vec3 direction = vec3_scale(axes[side / 2], side % 2 ? -1.0f : 1.0f);
        bwi_hit hit = bwi_cast_ray(&body->tree, point, direction);
        backs += hit.distance < INFINITY && hit.from_behind;
    }
    return backs == ENCLOSING_SIDES;
}

float bwi_body_depth(const bwi_body *body, bw_vec3 point) {
    bwi_closest closest = bwi_closest_point(&body->tree, point);
    if (closest.triangle == BW_NONE) {
        return 0;
    }
    bw_vec3 normal = triangle_cross(body->positions, &body->tree.triangles[3 * closest.triangle]);
    bw_vec3 outward = vec3_unit(vec3_sub(closest.point, point));
    bool behind = vec3_dot(outward, vec3_unit(normal)) > STRAIGHT_BEHIND;
    return behind && is_enclosed(body, point, outward) ? closest.distance : 0;
}

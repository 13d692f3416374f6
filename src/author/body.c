#include "author/body.h"

#include "author/surface.h"

#include <string.h>

static bool is_worn(const bwi_cook *cook, uint32_t mesh) {
    for (uint32_t i = 0; i < cook->garment_count; i++) {
        const bwi_garment *garment = &cook->garments[i];
        if (!is_spring(garment) && (bwi_surface_find(&garment->drawn, mesh) != BW_NONE ||
                                    bwi_surface_find(&garment->own_proxy, mesh) != BW_NONE)) {
            return true;
        }
    }
    return false;
}

static uint32_t list_meshes(const bwi_cook *cook, bool skinned, uint32_t *meshes) {
    uint32_t count = 0;
    for (uint32_t mesh = 0; mesh < bw_model_mesh_count(cook->model); mesh++) {
        if ((bw_model_mesh(cook->model, mesh)->skin_joint_count > 0) == skinned &&
            !is_worn(cook, mesh)) {
            meshes[count++] = mesh;
        }
    }
    return count;
}

// Whether a cloth simulates this vertex of one of the model's meshes. A spring is still flesh.
static bool is_cloth(const bwi_cook *cook, uint32_t mesh, uint32_t vertex) {
    for (uint32_t g = 0; g < cook->garment_count; g++) {
        const bwi_garment *garment = as_drawn(&cook->garments[g]);
        uint32_t part = bwi_surface_find(&garment->drawn, mesh);
        if (part != BW_NONE && !is_spring(garment)) {
            uint32_t point = garment->point_of_vertex[garment->drawn.first_vertex[part] + vertex];
            if (garment->roles[point] != BWI_LEFT_OUT) {
                return true;
            }
        }
    }
    return false;
}

// For each joint, whether it is in a chain of bone cloth, or below one.
static bool *find_swinging(bwi_cook *cook) {
    const bwi_skeleton *skeleton = &cook->outfit->skeleton;
    bool *swings = bwi_new(&cook->scratch, bool, skeleton->view.joint_count);
    for (uint32_t i = 0; swings && i < skeleton->view.joint_count; i++) {
        uint32_t joint = skeleton->order[i];
        uint32_t parent = skeleton->view.parents[joint];
        const bwi_garment *owner = cook->garment_of_joint[joint];
        swings[joint] = (owner && !is_spring(owner)) || (parent != BW_NONE && swings[parent]);
    }
    return swings;
}

static bool drop_cloth(bwi_cook *cook, bwi_surface *surface) {
    const bool *swings = find_swinging(cook);
    bool *dropped = bwi_new(&cook->scratch, bool, surface->vertex_count);
    if (!swings || !dropped) {
        return false;
    }
    for (uint32_t vertex = 0; vertex < surface->vertex_count; vertex++) {
        uint32_t part = bwi_surface_part(surface, vertex);
        dropped[vertex] =
            swings[bwi_surface_skin(cook, surface, vertex).sources[0]] ||
            is_cloth(cook, surface->meshes[part], vertex - surface->first_vertex[part]);
    }
    uint32_t kept = 0;
    for (size_t i = 0; i < surface->triangle_count; i++) {
        const uint32_t *corners = surface->triangles + 3 * i;
        if (!dropped[corners[0]] && !dropped[corners[1]] && !dropped[corners[2]]) {
            memmove(surface->triangles + 3 * (size_t)kept++, corners, 3 * sizeof *corners);
        }
    }
    surface->triangle_count = kept;
    return true;
}

// Appends the meshes that the garments simulate, each once, and returns the new count.
static uint32_t list_simulated(const bwi_cook *cook, uint32_t *meshes, uint32_t count) {
    bwi_surface listed = {count, .meshes = meshes};
    for (uint32_t g = 0; g < cook->garment_count; g++) {
        const bwi_surface *simulated = &cook->garments[g].drawn;
        for (uint32_t part = 0; !is_spring(&cook->garments[g]) && part < simulated->mesh_count;
             part++) {
            if (bwi_surface_find(&listed, simulated->meshes[part]) == BW_NONE) {
                meshes[listed.mesh_count++] = simulated->meshes[part];
            }
        }
    }
    return listed.mesh_count;
}

bool bwi_find_body(bwi_cook *cook, bwi_body *body) {
    uint32_t *meshes = bwi_new(&cook->scratch, uint32_t, bw_model_mesh_count(cook->model));
    if (!meshes) {
        return false;
    }
    uint32_t others = list_meshes(cook, true, meshes);
    others = others ? others : list_meshes(cook, false, meshes);
    uint32_t count = list_simulated(cook, meshes, others);
    bwi_surface *surface = &body->surface;
    return bwi_surface_gather(cook, (bw_value){0}, meshes, count, surface) &&
           drop_cloth(cook, surface) &&
           bwi_triangle_tree_build(&body->tree, surface->positions, surface->triangles,
                                   surface->triangle_count, &cook->scratch);
}

bool bwi_gather_props(bwi_cook *cook, bwi_surface *surface) {
    uint32_t *meshes = bwi_new(&cook->scratch, uint32_t, bw_model_mesh_count(cook->model));
    if (!meshes) {
        return false;
    }
    uint32_t count = list_meshes(cook, true, meshes) > 0 ? list_meshes(cook, false, meshes) : 0;
    return bwi_surface_gather(cook, (bw_value){0}, meshes, count, surface) &&
           drop_cloth(cook, surface);
}

// From inside, most directions show the back of a face. They are tilted, so as to miss the edges
// that a symmetric model has in its middle.
bool bwi_body_contains(const bwi_body *body, bw_vec3 point) {
    static const bw_vec3 axes[3] = {{8, 4, 1}, {-4, 7, 4}, {1, -4, 8}};
    uint32_t backs = 0;
    for (int i = 0; i < 6; i++) {
        bw_vec3 direction = vec3_scale(axes[i / 2], i % 2 ? 1.0f / 9 : -1.0f / 9);
        backs += bwi_cast_ray(&body->tree, point, direction).from_behind;
    }
    return backs >= 4;
}

#include "author/body.h"

#include "author/surface.h"

static bool is_worn(const bwi_cook *cook, uint32_t mesh) {
    for (uint32_t i = 0; i < cook->garment_count; i++) {
        if (bwi_surface_find(&cook->garments[i].drawn, mesh) != BW_NONE ||
            bwi_surface_find(&cook->garments[i].simulated, mesh) != BW_NONE) {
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

// The garments' triangles come last in the surface, and their vertices from `first_vertex` on.
static void drop_simulated_triangles(const bwi_cook *cook, bwi_surface *surface,
                                     uint32_t first_vertex) {
    for (uint32_t g = 0; g < cook->garment_count; g++) {
        surface->triangle_count -= cook->garments[g].simulated.triangle_count;
    }
    for (uint32_t g = 0; g < cook->garment_count; g++) {
        const bwi_garment *garment = &cook->garments[g];
        for (size_t i = 0; i < garment->simulated.triangle_count; i++) {
            const uint32_t *corners = garment->simulated.triangles + 3 * i;
            bool is_left_out = true;
            for (size_t c = 0; c < 3; c++) {
                is_left_out &= garment->roles[garment->point_of_vertex[corners[c]]] == BWI_LEFT_OUT;
                surface->triangles[3 * surface->triangle_count + c] = first_vertex + corners[c];
            }
            surface->triangle_count += is_left_out;
        }
        first_vertex += garment->simulated.vertex_count;
    }
}

bool bwi_find_body(bwi_cook *cook, bwi_body *body) {
    size_t capacity = bw_model_mesh_count(cook->model);
    for (uint32_t g = 0; g < cook->garment_count; g++) {
        capacity += cook->garments[g].simulated.mesh_count;
    }
    uint32_t *meshes = bwi_new(&cook->scratch, uint32_t, capacity);
    if (!meshes) {
        return false;
    }
    uint32_t others = list_meshes(cook, true, meshes);
    others = others ? others : list_meshes(cook, false, meshes);
    uint32_t count = others;
    for (uint32_t g = 0; g < cook->garment_count; g++) {
        for (uint32_t part = 0; part < cook->garments[g].simulated.mesh_count; part++) {
            meshes[count++] = cook->garments[g].simulated.meshes[part];
        }
    }
    bwi_surface *surface = &body->surface;
    if (!bwi_surface_gather(cook, (bw_value){0}, meshes, count, surface)) {
        return false;
    }
    drop_simulated_triangles(cook, surface, surface->first_vertex[others]);
    return bwi_triangle_tree_build(&body->tree, surface->positions, surface->triangles,
                                   surface->triangle_count, &cook->scratch);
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

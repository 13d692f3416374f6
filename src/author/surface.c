#include "author/surface.h"

#include "mesh/bounds.h"
#include "mesh/triangle.h"

void bwi_blend_add(bwi_blend *blend, uint32_t source, float weight) {
    if (!(weight > 0)) {
        return;
    }
    uint32_t place = 0;
    while (place < blend->count && blend->sources[place] != source) {
        place++;
    }
    if (place == BW_MAX_INFLUENCES) {
        if (weight <= blend->weights[--place]) {
            return;
        }
    } else if (place == blend->count) {
        blend->count++;
    } else {
        weight += blend->weights[place];
    }
    for (; place > 0 && blend->weights[place - 1] < weight; place--) {
        blend->sources[place] = blend->sources[place - 1];
        blend->weights[place] = blend->weights[place - 1];
    }
    blend->sources[place] = source;
    blend->weights[place] = weight;
}

void bwi_blend_mix(bwi_blend *blend, const bwi_blend *other, float share) {
    for (uint32_t i = 0; i < other->count; i++) {
        bwi_blend_add(blend, other->sources[i], share * other->weights[i]);
    }
}

void bwi_blend_normalise(bwi_blend *blend) {
    float total = 0;
    for (uint32_t i = 0; i < blend->count; i++) {
        total += blend->weights[i];
    }
    for (uint32_t i = 0; fabsf(total - 1) > 1e-5f && i < blend->count; i++) {
        blend->weights[i] /= total;
    }
}

bwi_affine bwi_mesh_inverse_bind(const bw_mesh *mesh, uint32_t slot) {
    bool given = mesh->skin_joint_count && mesh->inverse_binds;
    return given ? bwi_affine_from_matrix(&mesh->inverse_binds[slot]) : affine_identity();
}

bwi_blend bwi_mesh_skin(const bw_mesh *mesh, uint32_t vertex) {
    bwi_blend blend = {0};
    size_t first = (size_t)vertex * mesh->influence_count;
    for (uint32_t i = 0; mesh->skin_joint_count && i < mesh->influence_count; i++) {
        bwi_blend_add(&blend, mesh->influences[first + i], mesh->weights[first + i]);
    }
    if (blend.count == 0) {
        bwi_blend_add(&blend, 0, 1);
    }
    return blend;
}

static bw_vec3 morphed(const bw_mesh *mesh, const float *base, const float *offsets,
                       uint32_t vertex) {
    bw_vec3 value = vec3_load(base + 3 * (size_t)vertex);
    for (size_t target = 0; offsets && mesh->morph_weights && target < mesh->morph_count;
         target++) {
        bw_vec3 offset = vec3_load(offsets + 3 * (target * mesh->vertex_count + vertex));
        value = vec3_add_scaled(value, offset, mesh->morph_weights[target]);
    }
    return value;
}

bw_vec3 bwi_mesh_position(const bw_mesh *mesh, uint32_t vertex) {
    return morphed(mesh, mesh->positions.data, mesh->morph_positions, vertex);
}

bw_vec3 bwi_mesh_normal(const bw_mesh *mesh, uint32_t vertex) {
    const float *normals = mesh->normals.data;
    return normals ? morphed(mesh, normals, mesh->morph_normals, vertex) : vec3(0, 0, 0);
}

static bool append_mesh(bwi_cook *cook, bw_value place, uint32_t index, bwi_surface *surface) {
    const bw_mesh *mesh = bw_model_mesh(cook->model, index);
    const bwi_affine *map = &cook->stance.meshes[index];
    for (uint32_t vertex = 0; vertex < mesh->vertex_count; vertex++) {
        bw_vec3 position = affine_point(map, bwi_mesh_position(mesh, vertex));
        if (!(vec3_length(position) <= BWI_MAX_COORDINATE)) {
            return bwi_refuse(cook, place, BW_ERROR_LIMIT,
                              "vertex %u of \"%.100s\" is over %g m from the origin", vertex,
                              mesh->name, BWI_MAX_COORDINATE);
        }
        surface->positions[surface->vertex_count + vertex] = position;
    }
    uint32_t *corners = surface->triangles + 3 * (size_t)surface->triangle_count;
    for (uint32_t i = 0; i < 3 * mesh->triangle_count; i++) {
        corners[i] = surface->vertex_count + mesh->triangles[i];
    }
    for (uint32_t i = 0; affine_determinant(map) < 0 && i < mesh->triangle_count; i++) {
        triangle_flip(corners + 3 * (size_t)i);
    }
    surface->vertex_count += mesh->vertex_count;
    surface->triangle_count += mesh->triangle_count;
    return true;
}

// A fraction of the size, and never under the rounding of coordinates far from the origin.
static float tolerance_of(const bwi_surface *surface) {
    bwi_bounds bounds = bounds_of(surface->positions, surface->vertex_count);
    float reach = bounds_diagonal(bounds_with(bounds, vec3(0, 0, 0)));
    return max_float(1e-5f * bounds_diagonal(bounds), 2e-7f * reach);
}

bool bwi_surface_gather(bwi_cook *cook, bw_value place, const uint32_t *meshes, uint32_t count,
                        bwi_surface *surface) {
    uint64_t vertex_count = 0;
    uint64_t triangle_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        vertex_count += bw_model_mesh(cook->model, meshes[i])->vertex_count;
        triangle_count += bw_model_mesh(cook->model, meshes[i])->triangle_count;
    }
    if (vertex_count > BWI_MAX_CLOTH_VERTICES || triangle_count > BWI_MAX_CLOTH_VERTICES) {
        return bwi_refuse(cook, place, BW_ERROR_LIMIT,
                          "the meshes have over %d vertices or triangles", BWI_MAX_CLOTH_VERTICES);
    }
    *surface = (bwi_surface){.mesh_count = count, .meshes = meshes};
    surface->first_vertex = bwi_new(&cook->scratch, uint32_t, count + 1);
    surface->positions = bwi_new(&cook->scratch, bw_vec3, vertex_count);
    surface->triangles = bwi_new(&cook->scratch, uint32_t, 3 * triangle_count);
    bool ok = cook_has_memory(cook);
    for (uint32_t i = 0; ok && i < count; i++) {
        ok = append_mesh(cook, place, meshes[i], surface);
        surface->first_vertex[i + 1] = surface->vertex_count;
    }
    surface->tolerance = tolerance_of(surface);
    return ok;
}

uint32_t bwi_surface_part(const bwi_surface *surface, uint32_t vertex) {
    uint32_t low = 0;
    for (uint32_t high = surface->mesh_count; high - low > 1;) {
        uint32_t middle = (low + high) / 2;
        *(surface->first_vertex[middle] <= vertex ? &low : &high) = middle;
    }
    return low;
}

bwi_blend bwi_surface_skin(const bwi_cook *cook, const bwi_surface *surface, uint32_t vertex) {
    uint32_t part = bwi_surface_part(surface, vertex);
    const bw_mesh *mesh = bw_model_mesh(cook->model, surface->meshes[part]);
    bwi_blend slots = bwi_mesh_skin(mesh, vertex - surface->first_vertex[part]);
    bwi_blend joints = {0};
    for (uint32_t i = 0; i < slots.count; i++) {
        bwi_blend_add(&joints, mesh_slot_joint(mesh, slots.sources[i]), slots.weights[i]);
    }
    return joints;
}

uint32_t bwi_surface_find(const bwi_surface *surface, uint32_t mesh) {
    for (uint32_t part = 0; part < surface->mesh_count; part++) {
        if (surface->meshes[part] == mesh) {
            return part;
        }
    }
    return BW_NONE;
}

#include "render/figure.h"

#include "base/error.h"
#include "base/suggest.h"

#include <billow/billow.h>

#include <string.h>

static finish finish_of(const asset_material *material) {
    static const opacity opacities[] = {[ASSET_OPAQUE] = OPACITY_SOLID,
                                        [ASSET_MASK] = OPACITY_MASKED,
                                        [ASSET_BLEND] = OPACITY_BLENDED};
    finish look = {.opacity = opacities[material->alpha],
                   .cutoff = material->alpha_cutoff,
                   .two_sided = material->double_sided};
    memcpy(look.color, material->color, sizeof look.color);
    return look;
}

static void add_mesh(figure *self, uint32_t index, bwi_arena *arena) {
    const bw_mesh *mesh = bw_model_mesh(self->asset->model, index);
    posed_mesh *posed = &self->meshes[index];
    *posed = (posed_mesh){bwi_new(arena, bw_vec3, mesh->vertex_count),
                          bwi_new(arena, bw_vec3, mesh->vertex_count), .cloth = BW_NONE};
    self->surfaces[index] = (surface){.vertex_count = mesh->vertex_count,
                                      .triangle_count = mesh->triangle_count,
                                      .positions = posed->positions,
                                      .uvs = mesh->uvs.data,
                                      .colors = mesh->colors.data,
                                      .triangles = mesh->triangles,
                                      .placement = affine_identity(),
                                      .finish = finish_of(&self->asset->meshes[index].material)};
}

bw_status figure_from_asset(figure *self, const asset *source, bwi_arena *arena, bw_error *error) {
    uint32_t count = bw_model_mesh_count(source->model);
    *self = (figure){.asset = source,
                     .mesh_count = count,
                     .surfaces = bwi_new(arena, surface, count),
                     .meshes = bwi_new(arena, posed_mesh, count)};
    uint32_t most_vertices = 0;
    uint32_t most_morphs = 0;
    for (uint32_t i = 0; i < count && !arena->failed; i++) {
        add_mesh(self, i, arena);
        most_vertices = max_u32(most_vertices, self->surfaces[i].vertex_count);
        most_morphs = max_u32(most_morphs, bw_model_mesh(source->model, i)->morph_count);
    }
    self->spare.positions = bwi_new(arena, bw_vec3, most_vertices);
    self->spare.normals = bwi_new(arena, bw_vec3, most_vertices);
    self->morph_weights = bwi_new(arena, float, most_morphs);
    return arena->failed ? bwi_fail_memory(error) : BW_OK;
}

static sampling sampling_of(const asset_material *material) {
    static const wrapping wrappings[] = {
        [ASSET_REPEAT] = WRAP_REPEAT, [ASSET_CLAMP] = WRAP_CLAMP, [ASSET_MIRROR] = WRAP_MIRROR};
    return (sampling){wrappings[material->wrap[0]], wrappings[material->wrap[1]],
                      material->nearest};
}

// The first mesh that samples the same image in the same way, which may be the mesh itself.
static uint32_t first_to_share_texture(const figure *self, uint32_t mesh) {
    const asset_material *wanted = &self->asset->meshes[mesh].material;
    for (uint32_t i = 0; i < mesh; i++) {
        const asset_material *other = &self->asset->meshes[i].material;
        if (other->image == wanted->image && other->nearest == wanted->nearest &&
            other->wrap[0] == wanted->wrap[0] && other->wrap[1] == wanted->wrap[1]) {
            return i;
        }
    }
    return mesh;
}

// The asset has already warned of an image that is missing.
static bw_status load_texture(figure *self, uint32_t mesh, renderer *target, figure_warning *warn,
                              bw_error *error) {
    const asset_material *material = &self->asset->meshes[mesh].material;
    if (material->image == BW_NONE || !self->asset->images[material->image].bytes.data) {
        return BW_OK;
    }
    const asset_image *image = &self->asset->images[material->image];
    bwi_arena scratch;
    bwi_arena_init(&scratch, NULL, NULL);
    picture decoded;
    bw_error cause = {0};
    if (picture_decode(&decoded, image->bytes, &scratch, &cause) == BW_OK) {
        self->surfaces[mesh].finish.texture =
            renderer_add_texture(target, &decoded, sampling_of(material), &cause);
    }
    bwi_arena_free(&scratch);
    if (cause.status == BW_ERROR_DEVICE || cause.status == BW_ERROR_OUT_OF_MEMORY) {
        return bwi_fail(error, cause.status, "%s", cause.message);
    }
    if (cause.status != BW_OK) {
        warn(image->name, cause.message);
    }
    return BW_OK;
}

bw_status figure_load_textures(figure *self, renderer *target, figure_warning *warn,
                               bw_error *error) {
    bw_status status = BW_OK;
    for (uint32_t i = 0; i < self->mesh_count && status == BW_OK; i++) {
        uint32_t first = first_to_share_texture(self, i);
        if (first == i) {
            status = load_texture(self, i, target, warn, error);
        }
        self->surfaces[i].finish.texture = self->surfaces[first].finish.texture;
    }
    return status;
}

void figure_dress(figure *self, const bw_outfit *outfit) {
    for (uint32_t i = 0; i < self->mesh_count; i++) {
        self->meshes[i].cloth = BW_NONE;
        self->surfaces[i].finish.two_sided = self->asset->meshes[i].material.double_sided;
        self->surfaces[i].normals =
            bw_model_mesh(self->asset->model, i)->normals.data ? self->meshes[i].normals : NULL;
    }
    for (uint32_t cloth = 0; outfit && cloth < bw_outfit_cloth_count(outfit); cloth++) {
        for (uint32_t i = 0; i < bw_outfit_cloth(outfit, cloth)->mesh_count; i++) {
            uint32_t mesh = bw_outfit_cloth_mesh(outfit, cloth, i)->model_mesh;
            self->meshes[mesh].cloth = cloth;
            self->meshes[mesh].binding = i;
            self->surfaces[mesh].finish.two_sided = true;
            self->surfaces[mesh].normals = self->meshes[mesh].normals;
        }
    }
}

bw_status figure_hide(figure *self, const char *name, bw_error *error) {
    bwi_suggester others = bwi_suggest_start(name);
    bool found = false;
    for (uint32_t i = 0; i < self->mesh_count; i++) {
        const char *own = bw_model_mesh(self->asset->model, i)->name;
        bwi_suggest_offer(&others, own);
        if (strcmp(own, name) == 0) {
            self->surfaces[i].triangle_count = 0;
            found = true;
        }
    }
    return found ? BW_OK : bwi_suggest_fail(&others, "mesh", error);
}

static bw_vertex_layout layout_for(const surface *part, const posed_mesh *target) {
    bw_vertex_layout layout = bw_vertex_layout_default();
    layout.capacity = part->vertex_count;
    layout.positions.data = (float *)target->positions;
    layout.normals.data = part->normals ? (float *)target->normals : NULL;
    return layout;
}

static bw_status pose_without_cloth(figure *self, uint32_t mesh, const bw_trial_state *state,
                                    const bw_vertex_layout *layout, bw_error *error) {
    const bw_model *model = self->asset->model;
    bw_status status =
        bw_model_sample_morphs(model, state->clip, state->time, mesh, self->morph_weights,
                               bw_model_mesh(model, mesh)->morph_count);
    if (status == BW_OK) {
        status = bw_model_pose_mesh(model, mesh, state->joints, self->morph_weights, layout);
    }
    return status == BW_OK ? BW_OK : bwi_fail(error, status, "%s", bw_status_meaning(status));
}

// As in glTF, a mesh is mirrored when the joint that carries it is.
static bool is_mirrored(const bw_mesh *mesh, const bw_trial_state *state) {
    bwi_affine carrier = bwi_affine_from_matrix(&state->joints[mesh->joint]);
    return affine_determinant(&carrier) < 0;
}

// The mesh's cloth if that is on a device, which knows nothing of morph targets, or else null.
static bw_cloth cloth_on_device(const figure *self, bw_trial *trial, uint32_t mesh) {
    bw_world *world = bw_trial_world(trial);
    if (self->meshes[mesh].cloth == BW_NONE ||
        bw_model_mesh(self->asset->model, mesh)->morph_count > 0) {
        return (bw_cloth){0};
    }
    bw_cloth cloth = bw_character_cloth(world, bw_trial_character(trial), self->meshes[mesh].cloth);
    return bw_cloth_backend(world, cloth) == BW_BACKEND_VULKAN ? cloth : (bw_cloth){0};
}

bw_status figure_attach(figure *self, bw_trial *trial, renderer *target, bw_error *error) {
    bw_world *world = bw_trial_world(trial);
    for (uint32_t i = 0; i < self->mesh_count; i++) {
        posed_mesh *mesh = &self->meshes[i];
        bw_cloth cloth = cloth_on_device(self, trial, i);
        if (cloth.id && !mesh->buffer &&
            !(mesh->buffer =
                  renderer_add_mesh_buffer(target, &self->surfaces[i], &mesh->layout, error))) {
            return error->status;
        }
        if (cloth.id &&
            bw_cloth_set_vertex_buffer(world, cloth, mesh->binding, &mesh->layout) != BW_OK) {
            return bw_world_take_error(world, error);
        }
    }
    return BW_OK;
}

static bw_status pose_meshes(figure *self, bw_trial *trial, bool simulated, bool attached,
                             bw_error *error) {
    const bw_trial_state *state = bw_trial_describe(trial);
    bw_status status = BW_OK;
    for (uint32_t i = 0; i < self->mesh_count && status == BW_OK; i++) {
        bw_vertex_layout layout = layout_for(&self->surfaces[i], &self->meshes[i]);
        self->surfaces[i].clockwise = is_mirrored(bw_model_mesh(self->asset->model, i), state);
        self->surfaces[i].buffer =
            attached && cloth_on_device(self, trial, i).id ? self->meshes[i].buffer : NULL;
        if (!self->surfaces[i].buffer) {
            status = simulated ? bw_trial_read_mesh(trial, i, &layout, error)
                               : pose_without_cloth(self, i, state, &layout, error);
        }
    }
    return status;
}

bw_status figure_pose(figure *self, bw_trial *trial, bool simulated, bw_error *error) {
    return pose_meshes(self, trial, simulated, false, error);
}

// A step of no time shows and submits whatever has changed since the last.
bw_status figure_pose_on_device(figure *self, bw_trial *trial, bw_error *error) {
    bw_world_step(bw_trial_world(trial), 0);
    return pose_meshes(self, trial, true, true, error);
}

static void blend_vectors(bw_vec3 *vectors, const bw_vec3 *others, uint32_t count, float share) {
    for (uint32_t i = 0; i < count; i++) {
        vectors[i] = vec3_lerp(vectors[i], others[i], share);
    }
}

bw_status figure_blend(figure *self, bw_trial *other, float share, bw_error *error) {
    for (uint32_t i = 0; i < self->mesh_count; i++) {
        bw_vertex_layout layout = layout_for(&self->surfaces[i], &self->spare);
        bw_status status = bw_trial_read_mesh(other, i, &layout, error);
        if (status != BW_OK) {
            return status;
        }
        blend_vectors(self->meshes[i].positions, self->spare.positions, layout.capacity, share);
        blend_vectors(self->meshes[i].normals, self->spare.normals, layout.capacity, share);
    }
    return BW_OK;
}

void figure_place(figure *self, const bwi_affine *placement) {
    for (uint32_t i = 0; i < self->mesh_count; i++) {
        self->surfaces[i].placement = *placement;
    }
}

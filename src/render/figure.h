// An asset as surfaces, posed from a trial.
#ifndef BILLOW_RENDER_FIGURE_H
#define BILLOW_RENDER_FIGURE_H

#include "formats/asset.h"
#include "render/renderer.h"
#include "render/space.h"

#include <billow/trial.h>

typedef struct posed_mesh {
    bw_vec3 *positions;
    bw_vec3 *normals;
    uint32_t cloth;            // Of the outfit, or BW_NONE.
    uint32_t binding;          // Among that cloth's meshes.
    const mesh_buffer *buffer; // Null until a device first writes it.
    bw_vulkan_vertex_layout layout;
} posed_mesh;

// Surface i is mesh i of the model. One with no triangles is hidden.
typedef struct figure {
    const asset *asset;
    uint32_t mesh_count;
    surface *surfaces;
    posed_mesh *meshes;
    posed_mesh spare; // Room for the largest mesh.
    float *morph_weights;
} figure;

// An image that cannot be used is no failure: its meshes keep their plain colour.
typedef void figure_warning(const char *image, const char *cause);

bw_status figure_from_asset(figure *self, const asset *source, bwi_arena *arena, bw_error *error);
bw_status figure_load_textures(figure *self, renderer *target, figure_warning *warn,
                               bw_error *error);

// Cloth is smooth and two-sided, whatever its file says. Call it before posing, even with no
// outfit.
void figure_dress(figure *self, const bw_outfit *outfit);

// Leaves out the meshes of this name. An unknown one fails with the nearest real names.
bw_status figure_hide(figure *self, const char *name, bw_error *error);

// Unless `simulated`, cloth is where the animation alone has it.
bw_status figure_pose(figure *self, bw_trial *trial, bool simulated, bw_error *error);

// Has the trial's cloth on the renderer's device write its meshes straight into vertex buffers.
// Posing on the device then leaves those meshes' arrays as they were.
bw_status figure_attach(figure *self, bw_trial *trial, renderer *target, bw_error *error);
bw_status figure_pose_on_device(figure *self, bw_trial *trial, bw_error *error);

// Moves the posed meshes a share of the way to where another trial has them.
bw_status figure_blend(figure *self, bw_trial *other, float share, bw_error *error);

void figure_place(figure *self, const bwi_affine *placement);

#endif

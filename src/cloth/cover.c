// A cloth's render meshes, from a result.
#include "cloth/cloth.h"

static const bwi_cloth *sibling(const bwi_cloth *cloth, uint32_t index) {
    return cloth - cloth->fabric->index + index;
}

static void find_panel_frames(const bwi_cloth *cloth, const bwi_cloth_kernels *kernels,
                              uint32_t result, const bwi_frame_source *sources, uint32_t count,
                              bwi_affine *frames) {
    const bwi_drape *drape = &cloth->results[result].drape;
    bwi_affine *next = frames;
    for (uint32_t i = 0; i < count; i++) {
        if (sources[i].cloth == BW_NONE) {
            *next++ = drape->bones[sources[i].index];
        } else {
            const bwi_cloth *owner = sibling(cloth, sources[i].cloth);
            kernels->find_frames(owner->fabric, owner->results[result].drape.positions,
                                 sources[i].index, next);
            next += BWI_LANES;
        }
    }
    for (; drape->output_scale != 1 && frames < next; frames++) {
        *frames = affine_scale(frames, drape->output_scale);
    }
}

void bwi_cloth_deform(const bwi_cloth *cloth, const bwi_cloth_kernels *kernels, uint32_t result,
                      uint32_t mesh, const bw_vertex_layout *layout) {
    const bwi_cover *cover = &cloth->fabric->covers[mesh];
    bwi_affine frames[BWI_PANEL_FRAMES];
    uint32_t count = layout->simulated_only ? cover->simulated_panel_count : cover->panel_count;
    for (const bwi_panel *panel = cover->panels; panel < cover->panels + count; panel++) {
        find_panel_frames(cloth, kernels, result, cover->sources + panel->sources.first,
                          panel->sources.count, frames);
        kernels->deform(cover, panel->batches, frames, layout);
    }
}

static bwi_bounds with_particles(bwi_bounds bounds, const bwi_cloth *cloth, uint32_t result) {
    for (uint32_t slot = 0; slot < cloth->fabric->block_count * BWI_LANES; slot++) {
        bounds = bounds_with(bounds, cloth->results[result].drape.positions[slot]);
    }
    return bounds;
}

// A render vertex is a weighted mean of points, each within the margin of a particle or inside a
// bone's bounds.
bwi_bounds bwi_cloth_bounds(const bwi_cloth *cloth, uint32_t result) {
    const bwi_fabric *fabric = cloth->fabric;
    const bwi_drape *drape = &cloth->results[result].drape;
    bwi_bounds bounds = bounds_empty();
    for (uint32_t i = 0; i < fabric->lender_count; i++) {
        bounds = with_particles(bounds, sibling(cloth, fabric->lenders[i]), result);
    }
    bounds = bounds_grown(bounds, fabric->cover_margin);
    for (uint32_t bone = 0; bone < fabric->pattern->bone_count; bone++) {
        bwi_bounds rest = fabric->bone_bounds[bone];
        for (uint32_t i = 0; i < 8 && rest.lower.x <= rest.upper.x; i++) {
            bounds = bounds_with(bounds, affine_point(&drape->bones[bone], bounds_corner(rest, i)));
        }
    }
    // Deforming rounds differently.
    bounds = bounds_grown(bounds, 1e-5f * (vec3_length(bounds.lower) + vec3_length(bounds.upper)));
    return (bwi_bounds){vec3_scale(bounds.lower, drape->output_scale),
                        vec3_scale(bounds.upper, drape->output_scale)};
}

// A cloth's guards through a step. A cloth that has none pays for a few comparisons.
#include "cloth/cloth.h"

#include <string.h>

static bwi_layering layering_of(const bwi_cloth *cloth, const bwi_surroundings *around,
                                const bwi_underlay *underlay) {
    const float *parameters = cloth->state.parameters;
    return (bwi_layering){underlay, cloth_below(cloth, underlay)->fabric, around->scratch->lower,
                          .radius = cloth_has_limit(cloth, BW_CLOTH_LAYER_RADIUS)
                                        ? parameters[BW_CLOTH_LAYER_RADIUS]
                                        : INFINITY,
                          .gap = parameters[BW_CLOTH_LAYER_GAP]};
}

static void center_spheres(const bwi_cloth *cloth, const bwi_surroundings *around,
                           const bwi_underlay *underlay) {
    const bwi_cloth_scratch *scratch = around->scratch;
    bwi_layering layering = layering_of(cloth, around, underlay);
    for (uint32_t end = 0; end < 2; end++) {
        bwi_cloth_skin(cloth_below(cloth, underlay), around,
                       end ? around->joints_to : around->joints_from, true, &scratch->now);
        for (uint32_t slot = 0; slot < layering.lower->block_count * BWI_LANES; slot++) {
            scratch->lower[slot].at = vectors_get(scratch->now.positions, slot);
        }
        around->kernels->center_spheres(&layering, end, scratch->watches);
    }
}

void bwi_cloth_mark_start(bwi_cloth *cloth) {
    if (cloth->start) {
        memcpy(cloth->start, cloth->points,
               sizeof *cloth->start * cloth->fabric->block_count * BWI_LANES);
    }
}

void bwi_cloth_post_guards(const bwi_cloth *cloth, const bwi_surroundings *around) {
    const bwi_fabric *fabric = cloth->fabric;
    if (cloth_has_backstop(cloth)) {
        bwi_cloth_pose_bones(cloth, around->joints_to, around->scratch->bones);
        around->kernels->turn_outwards(fabric,
                                       fabric->limbs ? around->joints_to : around->scratch->bones,
                                       cloth->joints, around->scratch->watches);
    }
    for (uint32_t i = 0;
         i < fabric->guards->underlay_count && cloth_has_limit(cloth, BW_CLOTH_LAYER_RADIUS); i++) {
        center_spheres(cloth, around, &fabric->guards->underlays[i]);
    }
}

void bwi_cloth_guard(bwi_cloth *cloth, const bwi_surroundings *around, const bwi_motion *motion) {
    const bwi_fabric *fabric = cloth->fabric;
    const bwi_cloth_scratch *scratch = around->scratch;
    float fraction = motion->target.fraction;
    if (cloth_has_backstop(cloth)) {
        const float *parameters = cloth->state.parameters;
        bwi_backstop backstop = {&motion->target,
                                 scratch->watches,
                                 cloth->previous,
                                 parameters[BW_CLOTH_BACKSTOP],
                                 parameters[BW_CLOTH_FRICTION],
                                 motion->share};
        around->kernels->stop_backs(fabric, &backstop, cloth->points);
    }
    for (uint32_t i = 0; i < fabric->guards->underlay_count; i++) {
        const bwi_cloth *lower = cloth_below(cloth, &fabric->guards->underlays[i]);
        bwi_layering layering = layering_of(cloth, around, &fabric->guards->underlays[i]);
        layering.fraction = fraction;
        layering.starts = fraction < 1.5f * motion->share;
        around->kernels->blend_points(lower->fabric, lower->start, lower->points, fraction,
                                      scratch->lower);
        around->kernels->ride_layer(fabric, &layering, scratch->watches, cloth->points);
    }
}

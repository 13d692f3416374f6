// A cloth's parameters and results, through its handle.
#include "world/world.h"

#include "base/vertex_layout.h"
#include "space/placement.h"

#include <billow/cloth.h>

static const bwi_cloth *find_to_read(bw_world *world, bw_cloth handle) {
    bw_status status;
    return bwi_find_cloth(world, handle, BWI_READ, &status);
}

bw_status bw_cloth_set(bw_world *world, bw_cloth handle, bw_cloth_parameter parameter,
                       float value) {
    bw_status status;
    bwi_cloth *cloth = bwi_find_cloth(world, handle, BWI_CHANGE, &status);
    if (!cloth) {
        return status;
    }
    bw_error error;
    if (bwi_parameter_check(BW_PARAMETERS_CLOTH, parameter, value, &error) != BW_OK) {
        return bwi_world_report(world, &error);
    }
    cloth->state.parameters[parameter] = value;
    return BW_OK;
}

float bw_cloth_get(bw_world *world, bw_cloth handle, bw_cloth_parameter parameter) {
    if ((uint32_t)parameter >= BWI_CLOTH_PARAMETERS) {
        bwi_world_fail(world, BW_ERROR_BAD_INDEX, "there is no parameter %u", (uint32_t)parameter);
        return 0;
    }
    const bwi_cloth *cloth = find_to_read(world, handle);
    return cloth ? cloth->state.parameters[parameter] : 0;
}

const bw_cloth_info *bw_cloth_describe(bw_world *world, bw_cloth handle) {
    const bwi_cloth *cloth = find_to_read(world, handle);
    return cloth ? &cloth->fabric->pattern->info : NULL;
}

static const bwi_binding *find_binding(bw_world *world, const bwi_cloth *cloth, uint32_t mesh) {
    const bwi_pattern *pattern = cloth->fabric->pattern;
    if (mesh >= pattern->info.mesh_count) {
        bwi_world_fail(world, BW_ERROR_BAD_INDEX, "there is no mesh %u: cloth \"%s\" has %u", mesh,
                       pattern->info.name, pattern->info.mesh_count);
        return NULL;
    }
    return &pattern->bindings[mesh];
}

const bw_cloth_mesh_info *bw_cloth_describe_mesh(bw_world *world, bw_cloth handle, uint32_t mesh) {
    const bwi_cloth *cloth = find_to_read(world, handle);
    const bwi_binding *binding = cloth ? find_binding(world, cloth, mesh) : NULL;
    return binding ? &binding->info : NULL;
}

bw_status bw_cloth_status(bw_world *world, bw_cloth handle) {
    bw_status status;
    const bwi_cloth *cloth = bwi_find_cloth(world, handle, BWI_READ, &status);
    return cloth ? cloth->results[world->shown].status : status;
}

uint32_t bw_cloth_substeps(bw_world *world, bw_cloth handle) {
    const bwi_cloth *cloth = find_to_read(world, handle);
    if (!cloth) {
        return 0;
    }
    return bwi_cloth_schedule(cloth, 1 / world->state.parameters[BW_WORLD_STEP_RATE], 1).substeps;
}

bw_status bw_cloth_read_vertices(bw_world *world, bw_cloth handle, uint32_t mesh,
                                 const bw_vertex_layout *given) {
    bw_status status;
    const bwi_cloth *cloth = bwi_find_cloth(world, handle, BWI_READ, &status);
    if (!cloth) {
        return status;
    }
    const bwi_binding *binding = find_binding(world, cloth, mesh);
    if (!binding) {
        return BW_ERROR_BAD_INDEX;
    }
    bw_vertex_layout layout;
    bw_error error;
    if (bwi_vertex_layout_read(&layout, given, binding->info.vertex_count, &error) != BW_OK) {
        return bwi_world_report(world, &error);
    }
    if (layout.tangents.data && !binding->tangents) {
        return bwi_world_fail(world, BW_ERROR_MISSING, "mesh \"%s\" was cooked with no tangents",
                              binding->info.name);
    }
    uint32_t mode = bwi_float_mode_enter(!world->deterministic);
    bwi_cloth_deform(cloth, world->kernels, world->shown, mesh, &layout);
    bwi_float_mode_leave(mode);
    return BW_OK;
}

bw_status bw_cloth_read_bounds(bw_world *world, bw_cloth handle, bw_vec3 *lower, bw_vec3 *upper) {
    bw_status status;
    const bwi_cloth *cloth = bwi_find_cloth(world, handle, BWI_READ, &status);
    if (!cloth) {
        return status;
    }
    if (!lower || !upper) {
        return bwi_world_fail(world, BW_ERROR_NULL_ARGUMENT, "a corner of the bounds is null");
    }
    bwi_bounds bounds = bwi_cloth_bounds(cloth, world->shown);
    *lower = bounds.lower;
    *upper = bounds.upper;
    return BW_OK;
}

// The cloth, if the caller's buffer has room for an item for each particle.
static const bwi_cloth *find_for_buffer(bw_world *world, bw_cloth handle, const void *buffer,
                                        uint32_t capacity, bw_status *status) {
    const bwi_cloth *cloth = bwi_find_cloth(world, handle, BWI_READ, status);
    if (!cloth) {
        return NULL;
    }
    const bw_cloth_info *info = &cloth->fabric->pattern->info;
    if (!buffer) {
        *status = bwi_world_fail(world, BW_ERROR_NULL_ARGUMENT, "the buffer is null");
    } else if (capacity < info->particle_count) {
        *status = bwi_world_fail(world, BW_ERROR_BUFFER_SIZE,
                                 "the buffer has room for %u particles, and cloth \"%s\" has %u",
                                 capacity, info->name, info->particle_count);
    }
    return *status == BW_OK ? cloth : NULL;
}

bw_status bw_cloth_read_particles(bw_world *world, bw_cloth handle, bw_output positions,
                                  uint32_t capacity) {
    bw_status status;
    const bwi_cloth *cloth = find_for_buffer(world, handle, positions.data, capacity, &status);
    if (!cloth) {
        return status;
    }
    bw_error error;
    if (bwi_output_check(&positions, 3, "positions", &error) != BW_OK) {
        return bwi_world_report(world, &error);
    }
    const bwi_drape drape = cloth->results[world->shown].drape;
    const uint32_t *slot_of = cloth->fabric->slot_of;
    uint32_t count = cloth->fabric->pattern->info.particle_count;
    for (uint32_t particle = 0; particle < count; particle++) {
        vec3_store(output_at(positions, particle),
                   vec3_scale(drape.positions[slot_of[particle]], drape.output_scale));
    }
    return BW_OK;
}

bw_status bw_cloth_read_frames(bw_world *world, bw_cloth handle, bw_transform *frames,
                               uint32_t capacity) {
    bw_status status;
    const bwi_cloth *cloth = find_for_buffer(world, handle, frames, capacity, &status);
    if (!cloth) {
        return status;
    }
    const bwi_fabric *fabric = cloth->fabric;
    const bwi_drape *drape = &cloth->results[world->shown].drape;
    uint32_t mode = bwi_float_mode_enter(!world->deterministic);
    for (uint32_t block = 0; block < fabric->block_count; block++) {
        bwi_affine maps[BWI_LANES];
        world->kernels->find_frames(fabric, drape->positions, block, maps);
        // Backwards, so that a particle's own lane is written after the spare ones that repeat it.
        for (uint32_t lane = BWI_LANES; lane-- > 0;) {
            uint32_t slot = block * BWI_LANES + lane;
            frames[fabric->particle_in[slot]] = (bw_transform){
                vec3_scale(drape->positions[slot], drape->output_scale),
                bwi_quat_from_axes(maps[lane].x, maps[lane].y, maps[lane].z), vec3(1, 1, 1)};
        }
    }
    bwi_float_mode_leave(mode);
    return BW_OK;
}

bw_status bw_cloth_grab(bw_world *world, bw_cloth handle, uint32_t particle, bw_position target) {
    bw_status status;
    bwi_cloth *cloth = bwi_find_cloth(world, handle, BWI_CHANGE, &status);
    if (!cloth) {
        return status;
    }
    const bw_cloth_info *info = &cloth->fabric->pattern->info;
    if (particle >= info->particle_count) {
        return bwi_world_fail(world, BW_ERROR_BAD_INDEX,
                              "there is no particle %u: cloth \"%s\" has %u", particle, info->name,
                              info->particle_count);
    }
    if (info->fixed[particle]) {
        return bwi_world_fail(world, BW_ERROR_CONFLICT, "particle %u of cloth \"%s\" is fixed",
                              particle, info->name);
    }
    bw_error error;
    if (bwi_position_check(target, &error) != BW_OK) {
        return bwi_world_report(world, &error);
    }
    cloth->state.grabbed_slot = cloth->fabric->slot_of[particle];
    cloth->state.grab_target = target;
    return BW_OK;
}

bw_status bw_cloth_let_go(bw_world *world, bw_cloth handle) {
    bw_status status;
    bwi_cloth *cloth = bwi_find_cloth(world, handle, BWI_CHANGE, &status);
    if (cloth) {
        cloth->state.grabbed_slot = BW_NONE;
        cloth->state.grab_target = (bw_position){0};
    }
    return status;
}

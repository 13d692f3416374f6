// A cloth's parameters and results, through its handle.
#include "world/world.h"

#include "base/vertex_layout.h"
#include "space/placement.h"

#include <billow/cloth.h>

static const bwi_cloth *find_to_read(bw_world *world, bw_cloth handle) {
    bw_status status;
    const bwi_piece *piece = bwi_find_piece(world, handle, BWI_READ, &status);
    return piece ? piece->cloth : NULL;
}

static const bwi_cloth_result *result_of(const bwi_piece *piece) {
    return &piece->cloth->results[piece->character->shown];
}

bw_status bw_cloth_set(bw_world *world, bw_cloth handle, bw_cloth_parameter parameter,
                       float value) {
    bw_status status;
    bwi_piece *piece = bwi_find_piece(world, handle, BWI_CHANGE, &status);
    if (!piece) {
        return status;
    }
    float *values = piece->cloth->state.parameters;
    bool changes = (uint32_t)parameter < BWI_CLOTH_PARAMETERS && values[parameter] != value;
    float before = changes ? values[parameter] : value;
    status = bwi_set_parameter(world, BW_PARAMETERS_CLOTH, values, parameter, value);
    const char *reason =
        changes && piece->cloth->resident ? bwi_cloth_needs_cpu(piece->cloth) : NULL;
    if (reason) {
        values[parameter] = before;
        return bwi_world_fail(world, BW_ERROR_UNSUPPORTED,
                              "cloth \"%s\" cannot be on the device if %s",
                              piece->cloth->fabric->pattern->info.name, reason);
    }
    if (status == BW_OK && changes) {
        piece->calm.seconds = 0;
        piece->character->state.must_show = true;
    }
    return status;
}

float bw_cloth_get(bw_world *world, bw_cloth handle, bw_cloth_parameter parameter) {
    const bwi_cloth *cloth = find_to_read(world, handle);
    return cloth ? bwi_get_parameter(world, BW_PARAMETERS_CLOTH, cloth->state.parameters, parameter)
                 : 0;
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
    const bwi_piece *piece = bwi_find_piece(world, handle, BWI_READ, &status);
    if (piece && piece->cloth->resident && !world->busy) {
        bwi_resident_tell_status(piece->cloth, piece->character->shown);
    }
    return piece ? result_of(piece)->status : status;
}

uint32_t bw_cloth_substeps(bw_world *world, bw_cloth handle) {
    bw_status status;
    const bwi_piece *piece = bwi_find_piece(world, handle, BWI_CHANGE, &status);
    if (!piece) {
        return 0;
    }
    float seconds = 1 / world->state.parameters[BW_WORLD_STEP_RATE];
    return bwi_cloth_schedule(piece->cloth, seconds, 1).substeps;
}

bw_status bw_cloth_read_vertices(bw_world *world, bw_cloth handle, uint32_t mesh,
                                 const bw_vertex_layout *given) {
    bw_status status;
    const bwi_piece *piece = bwi_find_piece(world, handle, BWI_READ, &status);
    if (!piece) {
        return status;
    }
    const bwi_cloth *cloth = piece->cloth;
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
    status = bwi_piece_fetch(world, piece);
    if (status != BW_OK) {
        return status;
    }
    uint32_t mode = bwi_float_mode_enter(!world->deterministic);
    bwi_cloth_deform(cloth, world->kernels, piece->character->shown, mesh, &layout);
    bwi_float_mode_leave(mode);
    return BW_OK;
}

bw_status bw_cloth_read_bounds(bw_world *world, bw_cloth handle, bw_vec3 *lowest,
                               bw_vec3 *highest) {
    bw_status status;
    const bwi_piece *piece = bwi_find_piece(world, handle, BWI_READ, &status);
    if (!piece) {
        return status;
    }
    const bwi_cloth *cloth = piece->cloth;
    if (!lowest || !highest) {
        return bwi_world_fail(world, BW_ERROR_NULL_ARGUMENT, "a corner of the bounds is null");
    }
    status = bwi_piece_fetch(world, piece);
    if (status != BW_OK) {
        return status;
    }
    bwi_bounds bounds = bwi_cloth_bounds(cloth, piece->character->shown);
    *lowest = bounds.lower;
    *highest = bounds.upper;
    return BW_OK;
}

// The cloth, if the caller's buffer has room for an item for each particle.
static const bwi_piece *find_for_buffer(bw_world *world, bw_cloth handle, const void *buffer,
                                        uint32_t capacity, bw_status *status) {
    const bwi_piece *piece = bwi_find_piece(world, handle, BWI_READ, status);
    if (!piece) {
        return NULL;
    }
    const bwi_cloth *cloth = piece->cloth;
    const bw_cloth_info *info = &cloth->fabric->pattern->info;
    if (!buffer) {
        *status = bwi_world_fail(world, BW_ERROR_NULL_ARGUMENT, "the buffer is null");
    } else if (capacity < info->particle_count) {
        *status = bwi_world_fail(world, BW_ERROR_BUFFER_SIZE,
                                 "the buffer has room for %u particles, and cloth \"%s\" has %u",
                                 capacity, info->name, info->particle_count);
    } else {
        *status = bwi_piece_fetch(world, piece);
    }
    return *status == BW_OK ? piece : NULL;
}

bw_status bw_cloth_read_particles(bw_world *world, bw_cloth handle, bw_output positions,
                                  uint32_t capacity) {
    bw_status status;
    const bwi_piece *piece = find_for_buffer(world, handle, positions.data, capacity, &status);
    if (!piece) {
        return status;
    }
    const bwi_cloth *cloth = piece->cloth;
    bw_error error;
    if (bwi_output_check(&positions, 3, "positions", &error) != BW_OK) {
        return bwi_world_report(world, &error);
    }
    const bwi_drape drape = result_of(piece)->drape;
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
    const bwi_piece *piece = find_for_buffer(world, handle, frames, capacity, &status);
    if (!piece) {
        return status;
    }
    const bwi_cloth *cloth = piece->cloth;
    const bwi_fabric *fabric = cloth->fabric;
    const bwi_drape *drape = &result_of(piece)->drape;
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
    bwi_piece *piece = bwi_find_piece(world, handle, BWI_CHANGE, &status);
    if (!piece) {
        return status;
    }
    bwi_cloth *cloth = piece->cloth;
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
    bwi_piece *piece = bwi_find_piece(world, handle, BWI_CHANGE, &status);
    if (piece) {
        piece->cloth->state.grabbed_slot = BW_NONE;
        piece->cloth->state.grab_target = (bw_position){0};
    }
    return status;
}

static bw_status check_push(bw_world *world, bw_vec3 velocity, bw_position center, float radius) {
    bw_error error;
    if (bwi_position_check(center, &error) != BW_OK) {
        return bwi_world_report(world, &error);
    }
    if (isnan(radius)) {
        return bwi_world_fail(world, BW_ERROR_NOT_FINITE, "the push's radius is not a number");
    }
    if (radius <= 0) {
        return bwi_world_fail(world, BW_ERROR_OUT_OF_RANGE,
                              "the push's radius is %g, and must be above 0", radius);
    }
    return bwi_world_check_vector(world, velocity, "the push");
}

// Like gravity and wind, the velocity is turned to the character but not scaled.
bw_status bw_cloth_push(bw_world *world, bw_cloth handle, bw_position center, float radius,
                        bw_vec3 velocity) {
    bw_status status;
    bwi_piece *piece = bwi_find_piece(world, handle, BWI_CHANGE, &status);
    status = piece ? check_push(world, velocity, center, radius) : status;
    if (!piece || status != BW_OK) {
        return status;
    }
    bw_placement root = bwi_root_framed(&piece->character->state.root);
    float unit = piece->cloth->unit;
    bw_vec3 middle = isinf(radius) ? vec3(0, 0, 0) : placement_point(&root, center);
    bwi_backend_push(piece->cloth, bwi_placement_direction(&root, velocity),
                     vec3_scale(middle, unit), radius * unit / placement_size(&root));
    piece->calm.seconds = 0;
    return BW_OK;
}

// A world's zones of wind.
#include "world/world.h"

#include "space/placement.h"

bw_wind bw_wind_create(bw_world *world, const bw_wind_def *def, bw_error *error) {
    bwi_wind made;
    if (bwi_world_check_idle(world, error) != BW_OK || bwi_wind_init(&made, def, error) != BW_OK) {
        return (bw_wind){0};
    }
    bwi_wind *wind = bwi_handles_reserve(&world->winds, 1, &world->arena)
                         ? bwi_arena_copy(&world->arena, &made, 1, sizeof made)
                         : NULL;
    if (!wind) {
        (void)bwi_fail_memory(error);
        return (bw_wind){0};
    }
    return (bw_wind){bwi_handles_add(&world->winds, wind)};
}

bw_status bw_wind_destroy(bw_world *world, bw_wind handle) {
    bw_status status;
    bwi_wind *wind = bwi_find_wind(world, handle, BWI_CHANGE, &status);
    if (wind) {
        bwi_handles_remove(&world->winds, handle.id);
        bwi_arena_release(&world->arena, wind);
    }
    return status;
}

bw_status bw_wind_place(bw_world *world, bw_wind handle, const bw_placement *placement) {
    bw_status status;
    bwi_wind *wind = bwi_find_wind(world, handle, BWI_CHANGE, &status);
    bw_error error;
    if (wind && bwi_placement_read(&wind->placement, placement, &error) != BW_OK) {
        return bwi_world_report(world, &error);
    }
    return status;
}

bw_status bw_wind_set(bw_world *world, bw_wind handle, bw_wind_parameter parameter, float value) {
    bw_status status;
    bwi_wind *wind = bwi_find_wind(world, handle, BWI_CHANGE, &status);
    return wind ? bwi_set_parameter(world, BW_PARAMETERS_WIND, wind->parameters, parameter, value)
                : status;
}

float bw_wind_get(bw_world *world, bw_wind handle, bw_wind_parameter parameter) {
    bw_status status;
    const bwi_wind *wind = bwi_find_wind(world, handle, BWI_READ, &status);
    return wind ? bwi_get_parameter(world, BW_PARAMETERS_WIND, wind->parameters, parameter) : 0;
}

bw_vec3 bwi_world_wind(const bw_world *world, bw_position point, double seconds) {
    bw_vec3 sum = world->state.wind;
    for (uint32_t i = 0; i < world->winds.slot_count; i++) {
        if (world->winds.slots[i].object) {
            sum = vec3_add(sum, bwi_wind_velocity(world->winds.slots[i].object, point, seconds));
        }
    }
    return sum;
}

bw_status bw_world_read_wind(bw_world *world, bw_position position, bw_vec3 *velocity) {
    if (!world || !velocity) {
        return bwi_world_fail(world, BW_ERROR_NULL_ARGUMENT, "the place for the wind is null");
    }
    bw_error error;
    if (bwi_position_check(position, &error) != BW_OK) {
        return bwi_world_report(world, &error);
    }
    *velocity = bwi_world_wind(world, position, 0);
    return BW_OK;
}

// A world's own settings, and checking a parameter of anything in it.
#include "world/world.h"

#include "space/placement.h"

// In m/s^2 and m/s: far past anything real, and small enough to square.
static const float largest_vector = 1e6f;

bw_status bwi_set_parameter(bw_world *world, bw_parameter_table table, float *values,
                            uint32_t index, float value) {
    bw_error error;
    if (bwi_parameter_check(table, index, value, &error) != BW_OK) {
        return bwi_world_report(world, &error);
    }
    values[index] = value;
    return BW_OK;
}

float bwi_get_parameter(bw_world *world, bw_parameter_table table, const float *values,
                        uint32_t index) {
    if (index >= bw_parameter_count(table)) {
        bwi_world_fail(world, BW_ERROR_BAD_INDEX, "there is no parameter %u", index);
        return 0;
    }
    return values[index];
}

static void wake_all(bw_world *world) {
    for (uint32_t i = 0; i < world->characters.slot_count; i++) {
        if (world->characters.slots[i].object) {
            bwi_character_wake(world->characters.slots[i].object);
        }
    }
}

bw_status bw_world_set(bw_world *world, bw_world_parameter parameter, float value) {
    bw_status status = bwi_world_require_idle(world);
    if (!world || status != BW_OK) {
        return status;
    }
    float *values = world->state.parameters;
    float air_density = values[BW_WORLD_AIR_DENSITY];
    status = bwi_set_parameter(world, BW_PARAMETERS_WORLD, values, parameter, value);
    // Sleeping cloth notices gravity and wind by itself.
    if (values[BW_WORLD_AIR_DENSITY] != air_density) {
        wake_all(world);
    }
    return status;
}

float bw_world_get(bw_world *world, bw_world_parameter parameter) {
    return world ? bwi_get_parameter(world, BW_PARAMETERS_WORLD, world->state.parameters, parameter)
                 : 0;
}

bw_status bwi_world_check_vector(bw_world *world, bw_vec3 vector, const char *name) {
    if (!vec3_is_finite(vector)) {
        return bwi_world_fail(world, BW_ERROR_NOT_FINITE, "%s has a NaN or an infinity", name);
    }
    if (vec3_length(vector) > largest_vector) {
        return bwi_world_fail(world, BW_ERROR_OUT_OF_RANGE, "%s is over %g", name, largest_vector);
    }
    return bwi_world_require_idle(world);
}

bw_status bw_world_set_gravity(bw_world *world, bw_vec3 gravity) {
    bw_status status = bwi_world_check_vector(world, gravity, "gravity");
    if (world && status == BW_OK) {
        world->state.gravity = gravity;
    }
    return status;
}

bw_status bw_world_set_wind(bw_world *world, bw_vec3 velocity) {
    bw_status status = bwi_world_check_vector(world, velocity, "the wind");
    if (world && status == BW_OK) {
        world->state.wind = velocity;
    }
    return status;
}

static bw_status check_viewpoints(const bw_position *viewpoints, uint32_t count, bw_error *error) {
    if (count > BW_MAX_VIEWPOINTS) {
        return bwi_fail(error, BW_ERROR_LIMIT, "there are %u viewpoints, and the limit is %d",
                        count, BW_MAX_VIEWPOINTS);
    }
    if (count > 0 && !viewpoints) {
        return bwi_fail(error, BW_ERROR_NULL_ARGUMENT, "the viewpoints are null");
    }
    for (uint32_t i = 0; i < count; i++) {
        bw_status status = bwi_position_check(viewpoints[i], error);
        if (status != BW_OK) {
            bwi_error_prefix(error, "viewpoint %u", i);
            return status;
        }
    }
    return BW_OK;
}

bw_status bw_world_set_viewpoints(bw_world *world, const bw_position *viewpoints, uint32_t count) {
    bw_error error;
    if (bwi_world_check_idle(world, &error) != BW_OK ||
        check_viewpoints(viewpoints, count, &error) != BW_OK) {
        return bwi_world_report(world, &error);
    }
    for (uint32_t i = 0; i < BW_MAX_VIEWPOINTS; i++) {
        world->state.viewpoints[i] = i < count ? viewpoints[i] : (bw_position){0};
    }
    world->state.viewpoint_count = count;
    return BW_OK;
}

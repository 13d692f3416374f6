#include "space/wind.h"

#include "base/error.h"
#include "base/sized.h"
#include "space/placement.h"

// The noise repeats after this many gusts, which keeps its argument exact however long a game runs.
static const double period = 16777216;

void bw_wind_def_init(bw_wind_def *def, uint32_t size) {
    const bw_wind_def defaults = {.radius = 5, .half_size = {5, 5, 5}, .direction = {1, 0, 0}};
    bwi_sized_init(def, size, &defaults, sizeof defaults);
}

static bw_status check_def(const bw_wind_def *def, bw_error *error) {
    if ((uint32_t)def->zone > BW_ZONE_BOX) {
        return bwi_fail(error, BW_ERROR_OUT_OF_RANGE, "there is no zone %u", (uint32_t)def->zone);
    }
    if (!isfinite(def->radius) || !vec3_is_finite(def->half_size) ||
        !isfinite(vec3_length(def->direction))) {
        return bwi_fail(error, BW_ERROR_NOT_FINITE, "the wind has a NaN or an infinity");
    }
    bw_vec3 half = def->half_size;
    if ((def->zone == BW_ZONE_SPHERE && def->radius <= 0) ||
        (def->zone == BW_ZONE_BOX && min_float(half.x, min_float(half.y, half.z)) <= 0)) {
        return bwi_fail(error, BW_ERROR_DEGENERATE, "the wind's zone has no size");
    }
    if (!def->radial && vec3_length(def->direction) < 1e-9f) {
        return bwi_fail(error, BW_ERROR_DEGENERATE, "the wind's direction has no length");
    }
    return BW_OK;
}

bw_status bwi_wind_init(bwi_wind *wind, const bw_wind_def *def, bw_error *error) {
    bw_wind_def ours = bw_wind_def_default();
    bw_status status = bwi_sized_read(&ours, def, "bw_wind_def", error);
    if (status != BW_OK) {
        return status;
    }
    *wind = (bwi_wind){.zone = {ours.zone, ours.radius, ours.half_size, vec3_unit(ours.direction),
                                ours.seed, ours.radial},
                       .placement = bw_placement_identity()};
    bwi_parameter_defaults(BW_PARAMETERS_WIND, wind->parameters);
    return check_def(&ours, error);
}

static double wrapped(double phase) {
    double within = phase - period * floor(phase / period);
    return within > 0 && within < period ? within : 0;
}

void bwi_wind_advance(bwi_wind *wind, double seconds) {
    wind->phase = wrapped(wind->phase + seconds * wind->parameters[BW_WIND_GUST_FREQUENCY]);
}

// From -1 to 1.
static float knot_value(uint32_t knot, uint32_t stream) {
    uint32_t bits = knot % (uint32_t)period * 0x9e3779b1U + stream * 0x85ebca77U;
    for (int pass = 0; pass < 2; pass++) {
        bits = (bits ^ bits >> 15) * 0x2c1b3c6dU;
    }
    return (float)(bits >> 8) / (1 << 23) - 1;
}

// Random values at whole numbers, joined by curves that are level at each.
static float value_noise(double x, uint32_t stream) {
    uint32_t knot = (uint32_t)x;
    float t = (float)(x - knot);
    return lerp_float(knot_value(knot, stream), knot_value(knot + 1, stream), t * t * (3 - 2 * t));
}

// From -1 to 1. A gust rises and falls over two knots, and carries a weaker, quicker ripple.
static float gust_noise(double phase, uint32_t stream) {
    return 0.75f * value_noise(2 * phase, 2 * stream) +
           0.25f * value_noise(5 * phase + 0.5, 2 * stream + 1);
}

// 1 well inside the zone, and falling smoothly to 0 at its edge.
static float strength_at(const bwi_wind *wind, bw_position point) {
    const bwi_zone *zone = &wind->zone;
    if (zone->kind == BW_ZONE_EVERYWHERE) {
        return 1;
    }
    bw_vec3 local = placement_point(&wind->placement, point);
    float outward = zone->kind == BW_ZONE_SPHERE
                        ? vec3_length(local) / zone->radius
                        : max_float(fabsf(local.x) / zone->half_size.x,
                                    max_float(fabsf(local.y) / zone->half_size.y,
                                              fabsf(local.z) / zone->half_size.z));
    float t =
        clamp_float((1 - outward) / max_float(wind->parameters[BW_WIND_FALLOFF], 1e-6f), 0, 1);
    return t * t * (3 - 2 * t);
}

bw_vec3 bwi_wind_velocity(const bwi_wind *wind, bw_position point, double seconds) {
    const float *parameters = wind->parameters;
    float speed = parameters[BW_WIND_SPEED] * strength_at(wind, point);
    if (speed == 0) {
        return vec3(0, 0, 0);
    }
    bw_vec3 offset = position_offset(wind->placement.position, point);
    bw_vec3 direction = vec3_unit(
        wind->zone.radial ? offset : placement_vector(&wind->placement, wind->zone.direction));
    float downwind = vec3_dot(offset, direction) * (speed < 0 ? -1.0f : 1);
    double phase = wrapped(wind->phase + seconds * parameters[BW_WIND_GUST_FREQUENCY] -
                           (double)downwind / parameters[BW_WIND_GUST_LENGTH]);
    uint32_t stream = 4 * wind->zone.seed;
    bw_vec3 swerve = {gust_noise(phase, stream + 1), gust_noise(phase, stream + 2),
                      gust_noise(phase, stream + 3)};
    swerve = vec3_add_scaled(swerve, direction, -vec3_dot(swerve, direction));
    bw_vec3 flow = vec3_scale(direction, 1 + parameters[BW_WIND_GUSTS] * gust_noise(phase, stream));
    return vec3_scale(vec3_add_scaled(flow, swerve, parameters[BW_WIND_TURBULENCE]), speed);
}

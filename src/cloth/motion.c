// Turns a ride and a cloth's parameters into what one substep does to free particles.
#include "cloth/cloth.h"

// Damping acts as if the cloth were faster by this, in m/s. Like the friction between real threads,
// it brings cloth to a stop, where damping alone only ever halves a swing.
static const float dry_speed = 0.015f;

static bwi_affine cross_product_map(bw_vec3 v) {
    return (bwi_affine){.x = {0, v.z, -v.y}, .y = {-v.z, 0, v.x}, .z = {v.y, -v.x, 0}};
}

// The ride gives the character's speed at the step's end. Velocities are relative to its speed a
// substep ago, which on average is this many seconds of acceleration less.
static float catching_up(const bwi_ride *ride, float h) {
    return (ride->seconds + h) / 2;
}

// Seen from a frame that turns by R in each substep, a free particle at x with velocity v next has
// the velocity R^-2 v - (I - R^-1)^2 x. These are the Coriolis and centrifugal terms, with no error
// at any rate of spin. Still air is such a particle.
static void add_turning(bwi_motion *motion, const bwi_ride *ride, float h) {
    bw_transform back = bw_transform_identity();
    back.rotation = bwi_quat_from_rotation_vector(vec3_scale(ride->spin, -h));
    bwi_affine unturn = bwi_affine_from_transform(&back);
    bwi_affine identity = affine_identity();
    bwi_affine lag = affine_add_scaled(&identity, &unturn, -1);
    bwi_affine centripetal = affine_multiply(&lag, &lag);
    bwi_affine spin_rate = cross_product_map(ride->spin_rate);
    bwi_affine passing = affine_multiply(&lag, &unturn);
    motion->turning = true;
    motion->carry = affine_multiply(&unturn, &unturn);
    motion->field = affine_add_scaled(&motion->field, &centripetal, -1);
    motion->field = affine_add_scaled(&motion->field, &spin_rate, -h * h);
    motion->air = affine_add_scaled(&motion->air, &passing, -1);
    motion->air = affine_add_scaled(&motion->air, &spin_rate, h * catching_up(ride, h));
}

// A steady force against drag reaches a speed in proportion to the inverse of this.
static float drag_felt(float rate, float h) {
    return min_float(1 / (1 + rate * h / 2), 1 / max_float(rate * h, 1e-9f));
}

float bwi_cloth_force_gain(const bwi_cloth *cloth, float h) {
    const float *parameters = cloth->state.parameters;
    const bwi_map *maps = cloth->fabric->maps;
    if (!cloth->fabric->limbs || parameters[BW_CLOTH_SUBSTEPS] == 0) {
        return 1;
    }
    float rate = parameters[BW_CLOTH_DAMPING] * maps[BW_CLOTH_DAMPING].highest +
                 parameters[BW_CLOTH_WIND_DRAG] * maps[BW_CLOTH_WIND_DRAG].highest;
    return drag_felt(rate, h) / drag_felt(rate, 1 / (60 * parameters[BW_CLOTH_SUBSTEPS]));
}

static void add_gravity(bwi_motion *motion, const bwi_cloth *cloth, const bwi_surroundings *around,
                        bw_vec3 gravity, float h) {
    const bwi_pattern *pattern = cloth->fabric->pattern;
    const float *parameters = cloth->state.parameters;
    float scale = parameters[BW_CLOTH_GRAVITY] * h * h * bwi_cloth_force_gain(cloth, h);
    bool redirected = vec3_dot(pattern->gravity_direction, pattern->gravity_direction) > 0;
    motion->gravity = redirected
                          ? vec3_scale(pattern->gravity_direction, scale * vec3_length(gravity))
                          : vec3_scale(gravity, scale);
    if (parameters[BW_CLOTH_HOLD_SHAPE] > 0) {
        bw_vec3 up = pattern->anchor_up;
        if (pattern->anchor != BW_NONE) {
            up = vec3_unit(affine_vector(&around->joints_to[cloth->joints[pattern->anchor]], up));
        }
        motion->shaped = true;
        motion->support =
            vec3_scale(up, parameters[BW_CLOTH_HOLD_SHAPE] * scale * vec3_length(gravity));
    }
}

// Limbs cannot give, so links that never did would fold the chains up whenever a leg spreads them.
// Links are as strong as gravity, air and inertia need them to be, and colliders are stronger.
static float link_pull(const bwi_cloth *cloth, const bwi_motion *motion, const bwi_ride *ride,
                       float h) {
    const float gravities = 2;
    float air = vec3_length(motion->air.origin);
    float turning = vec3_dot(ride->spin, ride->spin) * cloth->fabric->typical_edge * 2;
    float load =
        (motion->drag + motion->lift) * air * air + motion->wind_drag * air + turning * h * h;
    float weight = gravities * max_float(vec3_length(motion->gravity), 9.81f * h * h);
    weight += vec3_length(motion->field.origin);
    return max_float(load, weight) / max_float(cloth->fabric->typical_edge, 1e-6f);
}

bwi_motion bwi_cloth_motion(const bwi_cloth *cloth, const bwi_surroundings *around,
                            const bwi_ride *ride, uint32_t substeps) {
    const float *parameters = cloth->state.parameters;
    const bwi_cloth_scratch *scratch = around->scratch;
    float h = ride->seconds / (float)substeps;
    float air = ride->air_density / 2 / parameters[BW_CLOTH_DENSITY];
    bwi_motion motion = {
        .share = 1 / (float)substeps,
        .damping = parameters[BW_CLOTH_DAMPING] * h,
        .dry_damping = parameters[BW_CLOTH_DAMPING] * h * dry_speed * h,
        .field.origin = vec3_scale(ride->acceleration, -h * h),
        .air.origin =
            vec3_scale(vec3_add_scaled(ride->air, ride->acceleration, catching_up(ride, h)), h),
        .drag = air * parameters[BW_CLOTH_DRAG],
        .lift = air * parameters[BW_CLOTH_LIFT],
        .wind_drag = parameters[BW_CLOTH_WIND_DRAG] * h,
        .shaped = parameters[BW_CLOTH_SHAPE_FREQUENCY] > 0,
        .shape_phase = 2 * BWI_PI * parameters[BW_CLOTH_SHAPE_FREQUENCY] * h *
                       sqrtf(bwi_cloth_force_gain(cloth, h)),
        .target = {scratch->from.positions, scratch->to.positions,
                   .limited = cloth_is_limited(cloth),
                   .max_distance = parameters[BW_CLOTH_MAX_DISTANCE]},
        .tether_slack = parameters[BW_CLOTH_TETHER_SLACK],
        .skin_stretch = parameters[BW_CLOTH_SKIN_STRETCH] != 0 && !cloth->fabric->limbs};
    bool has_surface = cloth->fabric->pattern->info.triangle_count > 0;
    motion.normals = has_surface && motion.drag + motion.lift > 0 ? scratch->normals : NULL;
    add_gravity(&motion, cloth, around, ride->gravity, h);
    if (vec3_dot(ride->spin, ride->spin) + vec3_dot(ride->spin_rate, ride->spin_rate) > 0) {
        add_turning(&motion, ride, h);
    }
    motion.link_pull = link_pull(cloth, &motion, ride, h);
    return motion;
}

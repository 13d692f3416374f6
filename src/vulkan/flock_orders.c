// What a flock's step uploads: its parameters, its guides and the world around it.
#include "vulkan/flock.h"

#include "flock/kernels.h"
#include "space/placement.h"

_Static_assert(sizeof(bwi_device_species) == sizeof(bwi_species) &&
                   offsetof(bwi_device_species, color) == BW_SPECIES_COLOR * sizeof(float),
               "the shaders know each parameter of a species");
_Static_assert(THREAT_UNITS == BWI_MOST_THREATS, "all threats have room");
_Static_assert(sizeof(bwi_flock_job) == sizeof(bwi_task) &&
                   sizeof(bwi_flock_drawing) == sizeof(bwi_task),
               "jobs are of one size");

// The seconds for which a boid keeps a whim.
static const float wandering_time = 0.5f;

size_t bwi_flock_order_units(const bwi_flock *flock, uint32_t obstacle_count, uint32_t wind_count) {
    size_t units = BW_MAX_VIEWPOINTS + (size_t)obstacle_count * FLOCK_OBSTACLE_UNITS +
                   (size_t)wind_count * WIND_UNITS;
    for (uint32_t i = 0; i < BW_MAX_GUIDES; i++) {
        units += GUIDE_UNITS + flock->guides[i].point_count + 1;
    }
    return units;
}

void bwi_flock_pack_species(bwi_tenant *tenant) {
    const bwi_flock *flock = tenant->object;
    const size_t bytes = sizeof flock->state.species;
    if (tenant->parcel_units == 0) {
        tenant->parcel_units = (uint32_t)units_for(bytes);
        memcpy(tenant->parcel, flock->state.species, bytes);
    }
}

static void pack_point(bwi_tenant *tenant, bw_vec3 vector, float spare) {
    bwi_tenant_pack_floats(tenant, vector.x, vector.y, vector.z, spare);
}

static void pack_guides(bwi_tenant *tenant, bwi_flock_job *job) {
    const bwi_flock *flock = tenant->object;
    job->guides = tenant->parcel_units;
    for (const bwi_guide *it = flock->guides; it < flock->guides + BW_MAX_GUIDES; it++) {
        if (it->species == 0 || it->point_count == 0) {
            continue;
        }
        job->guide_count++;
        bwi_tenant_pack_words(tenant, it->kind, it->species, it->point_count + it->closed, 0);
        bwi_tenant_pack_floats(tenant, it->strength, it->radius, 0, 0);
        for (uint32_t i = 0; i < it->point_count + it->closed; i++) {
            pack_point(tenant, it->points[i % it->point_count], 0);
        }
    }
}

// Three rows that take a point to its coordinates, each an axis and an offset.
static void pack_shape(bwi_tenant *tenant, const bwi_obstacle *it) {
    const bwi_solid *solid = &it->solid;
    const bwi_affine *map = &it->to_volume;
    if (it->kind < BWI_OBSTACLE_BOX) {
        bool is_ball = it->kind == BWI_OBSTACLE_SPHERE;
        bool tapers = it->kind == BWI_OBSTACLE_TAPER;
        pack_point(tenant, solid->start, solid->start_radius);
        pack_point(tenant, is_ball ? vec3(0, 0, 0) : it->direction, is_ball ? 0 : it->length);
        bwi_tenant_pack_floats(tenant, tapers ? it->widening : 0, tapers ? it->lean : 0, 0, 0);
    } else if (it->kind < BWI_OBSTACLE_HULL) {
        bool is_box = it->kind == BWI_OBSTACLE_BOX;
        pack_point(tenant, solid->axes[0], solid->offsets.x);
        pack_point(tenant, solid->axes[is_box ? 1 : 0], is_box ? solid->offsets.y : 0);
        pack_point(tenant, solid->axes[is_box ? 2 : 0], is_box ? solid->offsets.z : 0);
    } else {
        bwi_tenant_pack_floats(tenant, map->x.x, map->y.x, map->z.x, -map->origin.x);
        bwi_tenant_pack_floats(tenant, map->x.y, map->y.y, map->z.y, -map->origin.y);
        bwi_tenant_pack_floats(tenant, map->x.z, map->y.z, map->z.z, -map->origin.z);
    }
    pack_point(tenant, it->kind == BWI_OBSTACLE_BOX ? solid->half_size : vec3(0, 0, 0), 0);
}

static void pack_habitat(bwi_tenant *tenant, const bwi_habitat *habitat, bwi_flock_job *job) {
    job->viewpoints = tenant->parcel_units;
    for (uint32_t i = 0; i < habitat->viewpoint_count; i++) {
        pack_point(tenant, habitat->viewpoints[i], 0);
    }
    job->obstacles = tenant->parcel_units;
    for (uint32_t i = 0, volume = tenant->scenery.at; i < habitat->obstacle_count; i++) {
        const bwi_obstacle *it = &habitat->obstacles[i];
        bwi_tenant_pack_words(tenant, it->kind, habitat->sweeps[i].groups, volume,
                              it->solid.inside);
        pack_shape(tenant, it);
        volume +=
            it->kind >= BWI_OBSTACLE_HULL ? (uint32_t)flock_volume_units(it->solid.volume) : 0;
    }
    job->winds = tenant->parcel_units;
}

static void note_relations(const bwi_flock *flock, bwi_flock_job *job) {
    for (uint32_t set = job->present; set; set &= set - 1) {
        uint32_t species = lowest_lane(set);
        const bwi_species *own = &flock->state.species[species];
        job->rich |= ((own->flees | own->chases) & job->present) != 0;
        job->threat_count += job->listed_species >> species & 1 ? flock->populations[species] : 0;
    }
}

void bwi_flock_order_step(bwi_tenant *tenant, const bwi_habitat *habitat, bw_vec3 steady_wind,
                          float max_air_speed) {
    bwi_flock *flock = tenant->object;
    const bwi_flock_state *state = &flock->state;
    bwi_flock_step_plan plan = bwi_flock_plan(flock, habitat);
    float scale = 1 / max_float(bwi_flock_choose_reach(&plan, flock->shown.places), 1e-6f);
    bw_vec3 side = vec3_perpendicular(flock->up);
    bwi_flock_pack_species(tenant);
    bwi_flock_job *job = &bwi_tenant_order(tenant)->flock;
    *job = (bwi_flock_job){
        .job = job->job,
        .up = flock->up,
        .seconds = habitat->seconds,
        .lowest = state->lowest,
        .bounds = state->bounds,
        .highest = state->highest,
        .planar = state->parameters[BW_FLOCK_PLANAR] != 0,
        .steady_wind = steady_wind,
        .max_air_speed = max_air_speed,
        .number = plan.number,
        .seed = flock->seed,
        .present = plan.present,
        .listed_species = plan.listed_species,
        .threats = tenant->extra,
        .traits = flock_traits_address(tenant),
        .obstacle_count = habitat->obstacle_count,
        .viewpoint_count = habitat->viewpoint_count,
        .detail_distance = state->parameters[BW_FLOCK_DETAIL_DISTANCE],
        .longest_travel = plan.longest_travel,
        .free_turn_rate = bw_parameter_at(BW_PARAMETERS_SPECIES, BW_SPECIES_MAX_TURN_RATE)->maximum,
        .max_stride = (uint32_t)state->parameters[BW_FLOCK_MAX_STRIDE],
        .wander_period = (uint32_t)(wandering_time / habitat->seconds) + 1,
        .side = {side.x, side.y, side.z}};
    job->job.scales = vec3(scale * FLOCK_SLICES, scale, scale);
    note_relations(flock, job);
    pack_guides(tenant, job);
    pack_habitat(tenant, habitat, job);
    job->rich |= job->guide_count > 0 || job->obstacle_count > 0;
}

void bwi_flock_order_wind(bwi_tenant *tenant, const bwi_wind *wind, double seconds) {
    const bwi_flock *flock = tenant->object;
    const bwi_zone *zone = &wind->zone;
    const float *parameters = wind->parameters;
    double phase = wind->phase + seconds * parameters[BW_WIND_GUST_FREQUENCY];
    bwi_flock_job *job = &tenant->tasks[tenant->task_count - 1].flock;
    job->wind_count++;
    job->rich = true;
    bwi_tenant_pack_words(tenant, zone->kind, zone->radial, zone->seed,
                          (uint32_t)(int64_t)floor(phase));
    pack_point(tenant, position_offset(flock->origin, wind->placement.position),
               (float)(phase - floor(phase)));
    pack_point(tenant, placement_vector(&wind->placement, zone->direction),
               parameters[BW_WIND_SPEED]);
    bwi_tenant_pack_floats(tenant, parameters[BW_WIND_FALLOFF], parameters[BW_WIND_GUST_LENGTH],
                           parameters[BW_WIND_GUSTS], parameters[BW_WIND_TURBULENCE]);
    static const bw_vec3 axes[3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    const float halves[3] = {zone->half_size.x, zone->half_size.y, zone->half_size.z};
    float size = placement_size(&wind->placement);
    for (int i = 0; i < 3; i++) {
        bw_vec3 axis = quat_rotate(wind->placement.rotation, axes[i]);
        float reach = zone->kind == BW_ZONE_BOX ? halves[i] : zone->radius;
        pack_point(tenant, vec3_scale(axis, 1 / max_float(size * reach, 1e-20f)), 0);
    }
}

// What each cloth feels in a step, whether that is worth waking for, and settling.
#include "world/world.h"

#include "space/placement.h"

#include <string.h>

// A sleeping cloth wakes when its weight in m/s^2, its air in m/s or its spin in rad/s changes by
// this.
static const float disturbance = 0.005f;

// In 1/s: about critical for hanging cloth, which then comes to rest in its first swing.
static const float settling_damping = 8;

// Settling ends early once this many steps move the cloth by less than this, in metres.
enum { SETTLED_STEPS = 8 };
static const float settled_drift = 1e-4f;

enum { MOST_LISTED_PARTNERS = 32 };

static bw_vec3 capped(bw_vec3 v, float factor, float cap) {
    float length = factor * vec3_length(v);
    return vec3_scale(v, length > cap ? factor * cap / length : factor);
}

// In metres.
static bwi_pace felt_pace(const bwi_cloth *cloth, bwi_pace pace) {
    const float *parameters = cloth->state.parameters;
    return (bwi_pace){
        capped(pace.velocity, cloth->unit * parameters[BW_CLOTH_MOVE_INERTIA],
               parameters[BW_CLOTH_MAX_MOVE_SPEED]),
        capped(pace.spin, parameters[BW_CLOTH_TURN_INERTIA], parameters[BW_CLOTH_MAX_TURN_SPEED])};
}

// A cloth is small beside a gust, so one point stands for it: between its first and last slots.
static bw_vec3 wind_on(const bw_world *world, const bwi_cloth *cloth, const bwi_step *step) {
    bw_vec3 wind = world->state.wind;
    if (world->winds.live_count > 0) {
        bw_vec3 last = cloth->points[cloth->fabric->block_count * BWI_LANES - 1].at;
        const bwi_tidings *tidings = bwi_resident_tidings(cloth);
        bw_vec3 point = tidings
                            ? vec3_scale(tidings->middle, 1 / cloth->unit)
                            : vec3_scale(vec3_add(cloth->points[0].at, last), 0.5f / cloth->unit);
        bw_vec3 offset = placement_vector(&step->root.middle, point);
        wind =
            bwi_world_wind(world, position_moved(step->root.middle.position, offset), step->time);
    }
    return vec3_scale(bwi_placement_direction(&step->root.middle, wind),
                      cloth->state.parameters[BW_CLOTH_WIND]);
}

// Gravity and wind are turned to the character but never scaled, so it moves alike at any size.
static bwi_ride ride_of(const bw_world *world, const bwi_cloth *cloth, const bwi_step *step) {
    bwi_pace pace = felt_pace(cloth, step->root.pace);
    bwi_pace before = felt_pace(cloth, step->root.pace_before);
    bwi_ride ride = {.seconds = step->seconds,
                     .acceleration =
                         vec3_scale(vec3_sub(pace.velocity, before.velocity), 1 / step->span),
                     .spin = pace.spin,
                     .spin_rate = vec3_scale(vec3_sub(pace.spin, before.spin), 1 / step->span),
                     .gravity = bwi_placement_direction(&step->root.middle, world->state.gravity),
                     .air = vec3_sub(wind_on(world, cloth, step), pace.velocity),
                     .air_density = world->state.parameters[BW_WORLD_AIR_DENSITY],
                     .detail = step->substep_share};
    if (cloth->state.grabbed_slot != BW_NONE) {
        ride.grab_target =
            vec3_scale(placement_point(&step->root.to, cloth->state.grab_target), cloth->unit);
    }
    return ride;
}

static bw_status limit_air(const bw_world *world, bwi_ride *ride) {
    float limit = world->state.parameters[BW_WORLD_MAX_AIR_SPEED];
    bool slowed = ride->air_density > 0 && vec3_length(ride->air) > limit;
    ride->air = capped(ride->air, 1, limit);
    return slowed ? BW_ERROR_AIR_SPEED : BW_OK;
}

// The ride is compared with the one that the calm began in, so that a slow change adds up.
static void notice_ride(bwi_piece *piece, const bwi_ride *ride) {
    bwi_calm *calm = &piece->calm;
    bw_vec3 weight = vec3_sub(ride->gravity, ride->acceleration);
    if (calm->seconds == 0 || piece->cloth->state.grabbed_slot != BW_NONE ||
        vec3_distance(weight, calm->weight) + vec3_distance(ride->air, calm->air) +
                vec3_length(ride->spin) >
            disturbance) {
        *calm = (bwi_calm){.weight = weight, .air = ride->air};
    }
}

static bwi_imprint imprint_of(const bwi_cloth *cloth) {
    bwi_imprint imprint = {0};
    const bwi_tidings *tidings = bwi_resident_tidings(cloth);
    if (tidings) {
        memcpy(imprint.sums, tidings->imprint, sizeof imprint.sums);
        return imprint;
    }
    uint32_t slot_count = cloth->fabric->moving_blocks * BWI_LANES;
    float share = 1 / sqrtf((float)max_u32(slot_count, 1));
    for (uint32_t slot = 0; slot < slot_count; slot++) {
        float factor = slot * slot * 0x9e3779b1U >> 31 ? share : -share;
        imprint.sums[slot % 4] =
            vec3_add_scaled(imprint.sums[slot % 4], cloth->points[slot].at, factor);
    }
    return imprint;
}

static float drift_between(const bwi_imprint *a, const bwi_imprint *b) {
    float square = 0;
    for (int i = 0; i < 4; i++) {
        bw_vec3 change = vec3_sub(a->sums[i], b->sums[i]);
        square += vec3_dot(change, change);
    }
    return sqrtf(square);
}

static void notice_motion(bwi_piece *piece, float seconds) {
    bwi_calm *calm = &piece->calm;
    float sleep_speed = piece->cloth->state.parameters[BW_CLOTH_SLEEP_SPEED];
    if (!(piece->cloth->state.speed < cloth_calm_speed(piece->cloth))) {
        calm->seconds = 0;
        return;
    }
    bwi_imprint now = imprint_of(piece->cloth);
    if (calm->seconds == 0) {
        calm->imprint = now;
    }
    bool stayed = drift_between(&now, &calm->imprint) < sleep_speed * BWI_CALM_TO_SLEEP;
    calm->seconds = stayed ? calm->seconds + seconds : 0;
}

static uint64_t work_of_step(const bwi_cloth *cloth, const bwi_ride *ride) {
    float substeps = clamp_float(ride->seconds / cloth->state.substep_seconds + 0.5f, 1, 1e3f);
    return (uint64_t)cloth->fabric->pattern->info.particle_count * (uint32_t)substeps;
}

static bw_status step_cloth(bwi_worker *worker, bwi_cloth *cloth, const bwi_surroundings *around,
                            const bwi_ride *ride, bool keep_before) {
    bw_status status = bwi_backend_step(cloth, around, ride, keep_before);
    worker->work += work_of_step(cloth, ride);
    return status;
}

// Cloth cannot sleep on a layer that is moving.
static void notice_layers(const bwi_worn *worn, bwi_piece *piece) {
    const bwi_guards *guards = piece->cloth->fabric->guards;
    for (uint32_t i = 0; i < guards->underlay_count; i++) {
        if (worn->pieces[guards->underlays[i].cloth].calm.seconds == 0) {
            piece->calm.seconds = 0;
        }
    }
}

// Lists the character's other cloths that this one collides with, in the order that they step. None
// of them sleeps while another moves.
static uint32_t list_partners(const bwi_character *character, bwi_piece *piece,
                              bwi_partner partners[MOST_LISTED_PARTNERS]) {
    uint32_t count = 0;
    bool has_stepped = true;
    for (const bwi_worn *worn = character->worn; worn && cloth_takes_partners(piece->cloth);
         worn = worn->next) {
        for (uint32_t i = 0; i < worn->outfit->cloth_count && count < MOST_LISTED_PARTNERS; i++) {
            const bwi_piece *other = &worn->pieces[worn->outfit->order[i]];
            has_stepped &= other != piece;
            if (other != piece && cloth_takes_partners(other->cloth)) {
                partners[count++] = (bwi_partner){other->cloth, has_stepped};
                piece->calm.seconds = other->calm.seconds == 0 ? 0 : piece->calm.seconds;
            }
        }
    }
    return count;
}

void bwi_worn_step(bwi_worker *worker, bwi_character *character, bwi_worn *worn,
                   const bwi_step *step) {
    bwi_surroundings around = {0};
    for (uint32_t i = 0; i < worn->outfit->cloth_count; i++) {
        bwi_piece *piece = &worn->pieces[worn->outfit->order[i]];
        bwi_cloth *cloth = piece->cloth;
        bwi_backend_mark_start(cloth);
        notice_layers(worn, piece);
        bwi_partner partners[MOST_LISTED_PARTNERS];
        uint32_t partner_count = list_partners(character, piece, partners);
        bwi_ride ride = ride_of(worker->world, cloth, step);
        bw_status air = limit_air(worker->world, &ride);
        notice_ride(piece, &ride);
        if (piece_sleeps(piece)) {
            continue;
        }
        if (!around.kernels) {
            around = bwi_surround(worker, character, worn, &step->passage);
        }
        around.partners = partners;
        around.partner_count = partner_count;
        // Any later frame may show the step that a cloth falls asleep in.
        bool keep_before = step->keep_before || piece->calm.seconds > 0;
        bw_status status = step_cloth(worker, cloth, &around, &ride, keep_before);
        cloth->results[!character->shown].status = status == BW_OK ? air : status;
        notice_motion(piece, step->seconds);
        character->state.must_show = true;
    }
}

// Velocities are movements in a substep, so taking that to have been longer slows them all.
static void settle_cloth(bwi_worker *worker, bwi_cloth *cloth, const bwi_surroundings *around,
                         const bwi_step *step, uint32_t most_steps) {
    bwi_ride ride = ride_of(worker->world, cloth, step);
    limit_air(worker->world, &ride);
    float damping = max_float(settling_damping - cloth->state.parameters[BW_CLOTH_DAMPING], 0);
    if (cloth->resident) {
        bwi_resident_settle(cloth, around, &ride, most_steps, 1 + damping * step->seconds);
        worker->work += most_steps * work_of_step(cloth, &ride);
        return;
    }
    bwi_imprint earlier = imprint_of(cloth);
    for (uint32_t taken = 1; taken <= most_steps; taken++) {
        cloth->state.substep_seconds *= 1 + damping * step->seconds;
        step_cloth(worker, cloth, around, &ride, true);
        if (taken % SETTLED_STEPS == 0) {
            bwi_imprint now = imprint_of(cloth);
            if (drift_between(&now, &earlier) < settled_drift) {
                return;
            }
            earlier = now;
        }
    }
}

void bwi_worn_settle(bwi_worker *worker, bwi_character *character, bwi_worn *worn) {
    float seconds = (float)worker->world->frame.step_seconds;
    float settle_time = character->state.parameters[BW_CHARACTER_SETTLE_TIME];
    uint32_t most_steps = (uint32_t)(settle_time / seconds + 0.5f);
    worn->must_settle = false;
    if (most_steps == 0) {
        return;
    }
    const bw_placement *root = &character->state.root.placed;
    bwi_step step = {.root = {.from = *root, .middle = *root, .to = *root},
                     .passage = passage_at_end(root, character->joints_to),
                     .seconds = seconds,
                     .span = seconds,
                     .stride = 1,
                     .substep_share = 1};
    bwi_surroundings around = bwi_surround(worker, character, worn, &step.passage);
    around.joints_from = around.joints_to;
    for (uint32_t i = 0; i < worn->outfit->cloth_count; i++) {
        bwi_piece *piece = &worn->pieces[worn->outfit->order[i]];
        bwi_partner partners[MOST_LISTED_PARTNERS];
        around.partners = partners;
        around.partner_count = list_partners(character, piece, partners);
        settle_cloth(worker, piece->cloth, &around, &step, most_steps);
        bwi_backend_mark_start(piece->cloth);
    }
    character->state.must_show = true;
}

void bwi_worn_wake(bwi_worn *worn) {
    for (uint32_t i = 0; i < worn->outfit->cloth_count; i++) {
        worn->pieces[i].calm.seconds = 0;
    }
}

void bwi_character_wake(bwi_character *character) {
    for (bwi_worn *worn = character->worn; worn; worn = worn->next) {
        bwi_worn_wake(worn);
    }
}

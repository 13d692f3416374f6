// Writes down what the device is to do with a resident. Any thread may do so for a character of its
// own, at its own desk.
#include "cloth/surface.h"
#include "vulkan/cloth_store.h"

_Static_assert(sizeof(bwi_order) == 64 && sizeof(bwi_forces) == 64 && sizeof(bwi_material) == 64 &&
                   sizeof(bwi_chore) == 64 && sizeof(bwi_guarding) == BWI_UNIT,
               "the shaders index these records by their sizes");

// In units. A desk takes room by these, so that threads seldom meet.
enum { ORDER_SHEET = 256, SCRATCH_SHEET = 4096 };
enum { RECORD_UNITS = 4, AFFINE_UNITS = 3, STEP_UNITS = 13, TURNING_UNITS = 9, CHORE_UNITS = 8 };

// A frame has room for each cloth to meet this many of the world's colliders in every step.
enum { EXPECTED_STANDING = 16, EXPECTED_CLOTHS_ON_CHARACTER = 4 };

// An order that is being written.
typedef struct draft {
    bwi_resident *resident;
    const bwi_surroundings *around; // or null
    bwi_order order;
    bool rich;
    uint32_t at;
    char *bytes;
} draft;

size_t bwi_resident_order_units(const bwi_resident *resident) {
    return STEP_UNITS + TURNING_UNITS + RECORD_UNITS + 3 * AFFINE_UNITS * resident->pose_count +
           SWEEP_SIZE * (size_t)resident->outfit->collider_count;
}

bw_status bwi_store_prepare(bwi_store *store, uint32_t steps, uint32_t standing_colliders,
                            uint32_t worn_colliders, bw_error *error) {
    size_t count = store->rosters[0].count + store->rosters[1].count;
    size_t sweeps = count * min_u32(standing_colliders, EXPECTED_STANDING) +
                    (size_t)worn_colliders * EXPECTED_CLOTHS_ON_CHARACTER;
    size_t frame = (steps + 3) * (store->order_units + SWEEP_SIZE * sweeps);
    size_t ordered = atomic_load(&store->ordered);
    size_t units = ordered + (frame > store->most_ordered ? frame : store->most_ordered) +
                   (size_t)ORDER_SHEET * (store->desk_count + 1);
    size_t most = store->gpu->limits.buffer_bytes;
    return bwi_gpu_reserve(store->gpu, &store->uploads[store->gpu->slot], BWI_TO_DEVICE,
                           bytes_in(units) < most ? bytes_in(units) : most, bytes_in(ordered),
                           error);
}

// Between steps the upload can grow. No order has the address 0, which is returned for no room.
static uint32_t take_room(bwi_store *store, bwi_desk *desk, uint32_t units) {
    bwi_buffer *upload = &store->uploads[store->gpu->slot];
    if (desk->orders.size < units) {
        uint32_t sheet = max_u32(units + RECORD_UNITS, ORDER_SHEET);
        size_t at = atomic_fetch_add(&store->ordered, sheet);
        if (!store->gpu->stepping && bwi_gpu_reserve(store->gpu, upload, BWI_TO_DEVICE,
                                                     bytes_in(at + sheet), bytes_in(at), NULL)) {
            atomic_store(&store->ordered, at);
        }
        if (bytes_in(at + sheet) > upload->size) {
            return 0;
        }
        uint32_t skipped = at == 0 ? RECORD_UNITS : 0;
        desk->orders = (bwi_lot){(uint32_t)at + skipped, sheet - skipped};
    }
    desk->orders.size -= units;
    desk->orders.at += units;
    return desk->orders.at - units;
}

static uint32_t take_scratch(bwi_store *store, bwi_desk *desk, uint32_t units) {
    if (desk->scratch.size < units) {
        uint32_t sheet = max_u32(units, SCRATCH_SHEET);
        desk->scratch = (bwi_lot){(uint32_t)atomic_fetch_add(&store->scratch_taken, sheet), sheet};
    }
    desk->scratch.size -= units;
    desk->scratch.at += units;
    return desk->scratch.at - units;
}

static bwi_desk *desk_of(const draft *it) {
    return &it->resident->store->desks[it->around ? it->around->thread : 0];
}

static void *part_of(const draft *it, uint32_t address) {
    return it->bytes + bytes_in(address - it->at);
}

bool bwi_resident_is_rich(const bwi_resident *resident, bool has_colliders) {
    const bwi_cloth *cloth = resident->cloth;
    return resident->rich || (has_colliders && cloth_has_surface_collision(cloth)) ||
           cloth_has_backstop(cloth) || cloth->state.grabbed_slot != BW_NONE ||
           cloth->state.parameters[BW_CLOTH_POSE_INERTIA] != 1 ||
           cloth->state.parameters[BW_CLOTH_SKIN_STRETCH] != 0;
}

static draft start_draft(bwi_cloth *cloth, const bwi_surroundings *around, uint32_t kind) {
    bwi_resident *resident = cloth->resident;
    return (draft){resident, around,
                   .order = {.kind = kind,
                             .route = resident->route,
                             .fabric = resident->fabric,
                             .state = resident->state.at,
                             .sweep_size = ROUND_SWEEP_SIZE,
                             .substeps = 1,
                             .thickness = cloth->state.parameters[BW_CLOTH_THICKNESS],
                             .friction = cloth->state.parameters[BW_CLOTH_FRICTION]}};
}

static bool is_round(const bwi_solid *solid) {
    return solid->kind == BW_SHAPE_SPHERE || solid->kind == BW_SHAPE_CAPSULE;
}

static void count_sweeps(draft *it) {
    const bwi_cloth *cloth = it->resident->cloth;
    for (uint32_t i = 0; i < it->around->sweep_count; i++) {
        const bwi_sweep *sweep = &it->around->sweeps[i];
        if (cloth_touches(cloth, sweep)) {
            it->order.sweep_count++;
            it->order.sweep_size = is_round(&sweep->to) ? it->order.sweep_size : SWEEP_SIZE;
            it->rich |= shape_has_volume(sweep->to.kind);
        }
    }
    it->order.flags |=
        it->around->sweep_count > 0 && cloth_has_surface_collision(cloth) ? MEETS : 0;
}

// Takes room for so many units of records, then the poses, then the sweeps that were counted.
static bool open_draft(draft *it, uint32_t record_units, uint32_t poses) {
    bwi_store *store = it->resident->store;
    bwi_order *order = &it->order;
    uint32_t pose_units = poses * it->resident->pose_count * AFFINE_UNITS;
    uint32_t units = record_units + pose_units + order->sweep_count * order->sweep_size;
    it->rich |= bwi_resident_is_rich(it->resident, order->flags & MEETS);
    it->at = take_room(store, desk_of(it), (uint32_t)round_up(units, RECORD_UNITS));
    if (it->at == 0) {
        return false;
    }
    it->bytes = (char *)store->uploads[store->gpu->slot].bytes + bytes_in(it->at);
    order->poses = it->at + record_units;
    order->sweeps = order->poses + pose_units;
    order->obstacles = take_scratch(store, desk_of(it),
                                    (order->substeps + 1) * order->sweep_count * OBSTACLE_SIZE);
    return true;
}

static bwi_affine *write_bones(const bwi_cloth *cloth, const bwi_surroundings *around,
                               const bwi_affine *joints, bwi_affine *pose) {
    uint32_t count = cloth->fabric->pattern->bone_count;
    bwi_cloth_pose_bones(cloth, joints, around->scratch->bones);
    memcpy(pose, around->scratch->bones, count * sizeof *pose);
    return pose + count;
}

// Returns false if a joint that holds the cloth is squashed flat.
static bool write_pose(const draft *it, uint32_t place, const bwi_affine *joints) {
    const bwi_resident *resident = it->resident;
    const bwi_cloth *cloth = resident->cloth;
    const bwi_guards *guards = cloth->fabric->guards;
    bwi_affine *pose = part_of(it, it->order.poses + place * resident->pose_count * AFFINE_UNITS);
    pose = write_bones(cloth, it->around, joints, pose);
    bool whole = bwi_bones_hold(cloth->fabric, it->around->scratch->bones);
    if (!it->rich) {
        return whole;
    }
    const bwi_moment moment = {joints, joints, 1, cloth->joints, cloth->unit};
    *pose++ = moment_joint(&moment, cloth->fabric->pattern->anchor);
    for (uint32_t i = 0; i < resident->plane_joint_count; i++) {
        *pose++ = moment_joint(&moment, resident->plane_joints[i]);
    }
    for (uint32_t i = 0; it->order.flags & HAS_SPHERES && i < guards->underlay_count; i++) {
        pose = write_bones(cloth_below(cloth, &guards->underlays[i]), it->around, joints, pose);
    }
    return whole;
}

// An end's parts lie at every other place.
static void describe_end(const bwi_solid *solid, bwi_point *parts) {
    if (is_round(solid)) {
        parts[0] = (bwi_point){solid->start, solid->start_radius};
        parts[2] = (bwi_point){solid->end, solid->end_radius};
        return;
    }
    bool volume = shape_has_volume(solid->kind);
    bw_vec3 offsets = volume ? vec3(0, 0, 0) : solid->offsets;
    parts[0] = (bwi_point){solid->axes[0], offsets.x};
    parts[2] = (bwi_point){solid->axes[1], offsets.y};
    parts[4] = (bwi_point){solid->axes[2], offsets.z};
    parts[6] = (bwi_point){volume ? solid->start : solid->half_size, 0};
}

static void write_sweep(bwi_store *store, const bwi_sweep *sweep, bwi_point *units) {
    const bwi_solid *solid = &sweep->to;
    uint32_t words[4] = {is_round(solid)                 ? ROUND_SWEEP
                         : solid->kind == BW_SHAPE_BOX   ? BOX_SWEEP
                         : solid->kind == BW_SHAPE_PLANE ? PLANE_SWEEP
                         : solid->kind == BW_SHAPE_HULL  ? HULL_SWEEP
                                                         : FIELD_SWEEP,
                         solid->inside};
    if (shape_has_volume(solid->kind)) {
        words[2] = bwi_store_find(store, solid->volume)->run.at;
        if (sweep->collider == BW_NONE && !atomic_load(&store->names_volumes)) {
            atomic_store(&store->names_volumes, true);
        }
    }
    memcpy(units, words, sizeof words);
    memcpy(units + 1, &sweep->drift, sizeof sweep->drift);
    describe_end(&sweep->from, units + 4);
    describe_end(&sweep->to, units + 5);
}

static void write_sweeps(const draft *it) {
    bwi_point *units = part_of(it, it->order.sweeps);
    for (uint32_t i = 0; it->order.sweep_count > 0 && i < it->around->sweep_count; i++) {
        if (cloth_touches(it->resident->cloth, &it->around->sweeps[i])) {
            write_sweep(it->resident->store, &it->around->sweeps[i], units);
            units += it->order.sweep_size;
        }
    }
}

static bwi_resident *in_this_recording(bwi_resident *resident) {
    if (resident->serial != resident->store->gpu->serial) {
        resident->serial = resident->store->gpu->serial;
        resident->last_order = resident->next_pass = 0;
    }
    return resident;
}

static void note_work(const draft *it, uint32_t pass) {
    bwi_desk *desk = desk_of(it);
    bool large = route_is_large(it->order.route % BWI_RICH_ROUTES);
    uint32_t work = (large ? BWI_LARGE_WORK : BWI_SMALL_WORK) | (it->rich ? BWI_RICH_WORK : 0);
    if (pass % 2 == 1) {
        uint32_t wide = FOLLOWS_POSE | KEEPS_BEFORE | KEEPS_START | FEELS_AIR | HAS_SPHERES;
        work |= 1U << it->order.route | (it->order.flags & wide ? BWI_WIDE_BEGINNING : 0) |
                (large && it->order.flags & MEETS ? BWI_LARGE_SURFACE : 0);
        desk->large_substeps = max_u32(desk->large_substeps, large ? it->order.substeps : 0);
    }
    desk->work[listed_pass(pass)] |= work;
    desk->pass_count = max_u32(desk->pass_count, pass + 1);
}

// Puts the order after the resident's others. Its passes have been chosen.
static void post(draft *it) {
    bwi_resident *resident = it->resident;
    bwi_store *store = resident->store;
    write_sweeps(it);
    *(bwi_order *)it->bytes = it->order;
    if (resident->last_order == 0) {
        store->rosters[route_is_large(resident->route)].first_orders[resident->row] = it->at;
    } else {
        bwi_buffer *upload = &store->uploads[store->gpu->slot];
        ((bwi_order *)(upload->bytes + bytes_in(resident->last_order)))->next = it->at;
    }
    resident->last_order = it->at;
    if (!store->gpu->stepping) {
        store->gpu->pending = true;
    }
}

static void post_chore(draft *it, bwi_chore chore) {
    bwi_resident *resident = in_this_recording(it->resident);
    resident->next_pass += resident->next_pass % 2;
    it->order.first_pass = it->order.last_pass = resident->next_pass;
    *(bwi_chore *)part_of(it, it->at + RECORD_UNITS) = chore;
    note_work(it, resident->next_pass);
    post(it);
}

// A layer steps after the cloths below it, and they do nothing more until it has.
static void post_steps(draft *it, uint32_t count) {
    const bwi_cloth *cloth = it->resident->cloth;
    const bwi_guards *guards = cloth->fabric->guards;
    bwi_order *order = &it->order;
    uint32_t pass = in_this_recording(it->resident)->next_pass;
    for (uint32_t i = 0; i < guards->underlay_count; i++) {
        bwi_resident *lower = cloth_below(cloth, &guards->underlays[i])->resident;
        pass = max_u32(pass, in_this_recording(lower)->next_pass);
    }
    order->first_pass = order->flags & SETTLES ? pass + pass % 2 : pass | 1;
    order->last_pass = (order->first_pass | 1) + 2 * (count - 1);
    order->route += it->rich && !route_is_large(order->route) ? BWI_RICH_ROUTES : 0;
    it->resident->next_pass = order->last_pass + 1;
    for (uint32_t i = 0; i < guards->underlay_count; i++) {
        cloth_below(cloth, &guards->underlays[i])->resident->next_pass = order->last_pass + 1;
    }
    for (pass = order->first_pass; pass <= order->last_pass; pass++) {
        if (pass % 2 == 1 || (pass - order->first_pass) % SETTLING_PASSES == 0) {
            note_work(it, pass);
        }
    }
    post(it);
}

void bwi_backend_restart(bwi_cloth *cloth, const bwi_surroundings *around) {
    if (!cloth->resident) {
        bwi_cloth_restart(cloth, around);
        return;
    }
    draft it = start_draft(cloth, around, RESTART_ORDER);
    count_sweeps(&it);
    if (open_draft(&it, CHORE_UNITS, 1)) {
        write_pose(&it, 0, around->joints_to);
        post_chore(&it, (bwi_chore){0});
    }
}

void bwi_backend_carry(bwi_cloth *cloth, const bwi_surroundings *around) {
    if (!cloth->resident) {
        bwi_cloth_carry(cloth, around);
        return;
    }
    draft it = start_draft(cloth, around, CARRY_ORDER);
    if (open_draft(&it, CHORE_UNITS, 1)) {
        bwi_cloth_carry_bones(cloth, around, part_of(&it, it.order.poses));
        post_chore(&it, (bwi_chore){0});
    }
}

void bwi_backend_push(bwi_cloth *cloth, bw_vec3 velocity, bw_vec3 center, float radius) {
    if (!cloth->resident) {
        bwi_cloth_push(cloth, velocity, center, radius);
        return;
    }
    draft it = start_draft(cloth, NULL, PUSH_ORDER);
    if (open_draft(&it, CHORE_UNITS, 0)) {
        post_chore(&it, (bwi_chore){.movement = vec3_scale(velocity, cloth->state.substep_seconds),
                                    .radius = min_float(radius, 1e30f),
                                    .center = center});
    }
}

void bwi_backend_mark_start(bwi_cloth *cloth) {
    if (cloth->resident) {
        cloth->resident->moved_in_step = false;
    } else {
        bwi_cloth_mark_start(cloth);
    }
}

void bwi_backend_show(bwi_cloth *cloth, const bwi_surroundings *around,
                      const bwi_showing *showing) {
    bwi_resident *resident = cloth->resident;
    if (!resident) {
        bwi_cloth_show(cloth, around, showing);
        return;
    }
    const bwi_gpu *gpu = resident->store->gpu;
    bwi_resident_collect(resident);
    bwi_resident_tell_status(cloth, showing->result);
    if (resident->reads_back) {
        bwi_resident_catch_up(resident, showing->result);
    }
    resident->wanted[showing->result] = ++resident->showings;
    bool weighs = showing->weight != 1 || cloth_departs_from_one(cloth, BW_CLOTH_WEIGHT);
    draft it = start_draft(cloth, around, SHOW_ORDER);
    it.order.flags = (showing->joints ? INTERPOLATES : 0) | (weighs ? WEIGHS : 0) |
                     (resident->frame_users > 0 ? FINDS_FRAMES : 0) |
                     (resident->reads_back ? MAILS_RESULT : 0);
    count_sweeps(&it);
    if (!open_draft(&it, CHORE_UNITS, showing->joints ? 3 : 1)) {
        cloth->results[showing->result].status = BW_ERROR_FULL;
        return;
    }
    write_pose(&it, 0, showing->joints ? showing->joints : around->joints_to);
    if (showing->joints) {
        write_pose(&it, 1, around->joints_from);
        write_pose(&it, 2, around->joints_to);
    }
    resident->postings[gpu->slot] = (bwi_posting){gpu->serial, gpu->frame, resident->showings};
    post_chore(&it,
               (bwi_chore){.lag = showing->lag,
                           .weight = showing->weight * cloth->state.parameters[BW_CLOTH_WEIGHT],
                           .calm_speed = cloth_calm_speed(cloth),
                           .mail = resident->mail.at + gpu->slot * resident->mail_units});
}

static uint32_t flags_of(const bwi_cloth *cloth, const bwi_motion *motion) {
    bool backstops = cloth_has_backstop(cloth);
    bool follows_pose =
        motion->target.limited || motion->shape_phase > 0 || motion->skin_stretch || backstops;
    bool follows_anchor = cloth->fabric->pattern->anchor != BW_NONE &&
                          cloth_departs_from_one(cloth, BW_CLOTH_POSE_INERTIA);
    bool has_spheres =
        cloth->fabric->guards->underlay_count > 0 && cloth_has_limit(cloth, BW_CLOTH_LAYER_RADIUS);
    return (motion->turning ? TURNS : 0) | (motion->normals ? FEELS_AIR : 0) |
           (motion->shaped ? SHAPED : 0) | (motion->target.limited ? LIMITED : 0) |
           (follows_pose ? FOLLOWS_POSE : 0) | (follows_anchor ? FOLLOWS_ANCHOR : 0) |
           (backstops ? BACKSTOPS : 0) | (has_spheres ? HAS_SPHERES : 0) |
           (cloth->start ? KEEPS_START : 0) | (motion->skin_stretch ? SKIN_STRETCHES : 0);
}

static void write_motion(const draft *it, const bwi_motion *motion) {
    const bwi_cloth *cloth = it->resident->cloth;
    const bwi_guards *guards = cloth->fabric->guards;
    const float *parameters = cloth->state.parameters;
    bwi_guarding guarding = {parameters[BW_CLOTH_BACKSTOP], parameters[BW_CLOTH_LAYER_RADIUS],
                             parameters[BW_CLOTH_LAYER_GAP], 0};
    for (uint32_t i = 0; i < guards->underlay_count; i++) {
        bool moved = cloth_below(cloth, &guards->underlays[i])->resident->moved_in_step;
        guarding.still_layers |= moved ? 0 : 1U << i;
    }
    *(bwi_forces *)part_of(it, it->at + RECORD_UNITS) = (bwi_forces){
        motion->gravity,    motion->damping,   motion->field.origin, motion->dry_damping,
        motion->air.origin, motion->wind_drag, motion->support,      motion->shape_phase};
    *(bwi_guarding *)part_of(it, it->at + 3 * RECORD_UNITS) = guarding;
    if (motion->turning) {
        bwi_affine *maps = part_of(it, it->at + STEP_UNITS);
        maps[0] = motion->carry;
        maps[1] = motion->field;
        maps[2] = motion->air;
    }
}

// Only the device knows the cloth's speed, so it is told what lively cloth would do.
static bwi_schedule lively_schedule(bwi_cloth *cloth, const bwi_ride *ride) {
    float speed = cloth->state.speed;
    cloth->state.speed = INFINITY;
    bwi_schedule schedule = bwi_cloth_schedule(cloth, ride->seconds, ride->detail);
    cloth->state.speed = speed;
    return schedule;
}

static bw_status order_steps(bwi_cloth *cloth, const bwi_surroundings *around, const bwi_ride *ride,
                             uint32_t flags, uint32_t count, float slowing) {
    const float *parameters = cloth->state.parameters;
    bwi_schedule schedule = lively_schedule(cloth, ride);
    bwi_motion motion = bwi_cloth_motion(cloth, around, ride, schedule.substeps);
    draft it = start_draft(cloth, around, STEP_ORDER);
    it.order.flags = flags | flags_of(cloth, &motion);
    it.order.substeps = schedule.substeps;
    count_sweeps(&it);
    if (!open_draft(&it, STEP_UNITS + (motion.turning ? TURNING_UNITS : 0), 2)) {
        return BW_ERROR_FULL;
    }
    if (!write_pose(&it, 0, around->joints_to) || !write_pose(&it, 1, around->joints_from)) {
        bwi_backend_restart(cloth, around);
        return BW_ERROR_DEGENERATE;
    }
    float h = ride->seconds / (float)schedule.substeps;
    float density = parameters[BW_CLOTH_DENSITY];
    write_motion(&it, &motion);
    *(bwi_material *)part_of(&it, it.at + 2 * RECORD_UNITS) =
        (bwi_material){h,
                       motion.drag,
                       motion.lift,
                       motion.tether_slack,
                       parameters[BW_CLOTH_STRETCH_COMPLIANCE] * density,
                       parameters[BW_CLOTH_SHEAR_COMPLIANCE] * density,
                       parameters[BW_CLOTH_BEND_STIFFNESS] / density,
                       schedule.bend_passes,
                       {h / (cloth->state.substep_seconds * slowing), 1 / slowing},
                       motion.target.max_distance,
                       parameters[BW_CLOTH_POSE_INERTIA],
                       ride->grab_target,
                       cloth->state.grabbed_slot};
    cloth->state.substep_seconds = h;
    cloth->resident->moved_in_step = true;
    post_steps(&it, count);
    return BW_OK;
}

bw_status bwi_backend_step(bwi_cloth *cloth, const bwi_surroundings *around, const bwi_ride *ride,
                           bool keep_before) {
    if (!cloth->resident) {
        return bwi_cloth_step(cloth, around, ride, keep_before);
    }
    bwi_resident_collect(cloth->resident);
    return order_steps(cloth, around, ride, keep_before ? KEEPS_BEFORE : 0, 1, 1);
}

void bwi_resident_settle(bwi_cloth *cloth, const bwi_surroundings *around, const bwi_ride *ride,
                         uint32_t most_steps, float slowing) {
    order_steps(cloth, around, ride, KEEPS_BEFORE | SETTLES, most_steps, slowing);
}

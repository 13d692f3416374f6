// Moving cloth between the CPU and the world's device.
#include "world/world.h"

#include "base/sized.h"

// The cloths of one worn outfit that move together, since they share a mesh or lie on one another.
typedef struct party {
    bwi_character *character;
    bwi_worn *worn;
    uint32_t count;
    bwi_cloth *cloths[BWI_MAX_CLOTHS];
} party;

static bool leans_on(const bwi_fabric *fabric, uint32_t other) {
    bool leans = false;
    for (uint32_t i = 0; i < fabric->lender_count; i++) {
        leans |= fabric->lenders[i] == other;
    }
    for (uint32_t i = 0; i < fabric->guards->underlay_count; i++) {
        leans |= fabric->guards->underlays[i].cloth == other;
    }
    return leans;
}

static void gather_party(party *all, const bwi_piece *piece) {
    bwi_worn *worn = piece->character->worn;
    while (worn->cloths != piece->cloth - piece->cloth->fabric->index) {
        worn = worn->next;
    }
    bool joined[BWI_MAX_CLOTHS] = {0};
    joined[piece->cloth->fabric->index] = true;
    all->character = piece->character;
    all->worn = worn;
    all->cloths[0] = piece->cloth;
    all->count = 1;
    for (uint32_t member = 0; member < all->count; member++) {
        const bwi_fabric *fabric = all->cloths[member]->fabric;
        for (uint32_t i = 0; i < worn->outfit->cloth_count; i++) {
            if (!joined[i] &&
                (leans_on(fabric, i) || leans_on(worn->cloths[i].fabric, fabric->index))) {
                joined[i] = true;
                all->cloths[all->count++] = &worn->cloths[i];
            }
        }
    }
}

static const char *name_of(const bwi_cloth *cloth) {
    return cloth->fabric->pattern->info.name;
}

static bw_status check_party(const bw_world *world, const party *all, bw_error *error) {
    if (world->deterministic) {
        return bwi_fail(error, BW_ERROR_CONFLICT, "the world is deterministic, and no GPU is");
    }
    for (uint32_t i = 0; i < all->count; i++) {
        const char *reason = bwi_cloth_needs_cpu(all->cloths[i]);
        if (reason && i == 0) {
            return bwi_fail(error, BW_ERROR_UNSUPPORTED, "%s", reason);
        }
        if (reason) {
            return bwi_fail(error, BW_ERROR_UNSUPPORTED,
                            "it shares a mesh or layers with \"%s\", which does because %s",
                            name_of(all->cloths[i]), reason);
        }
    }
    return BW_OK;
}

static bw_status fetch_party(const party *all, bw_error *error) {
    bw_status status = BW_OK;
    for (uint32_t i = 0; status == BW_OK && i < all->count; i++) {
        status = bwi_resident_fetch_state(all->cloths[i], all->character->shown, error);
    }
    return status;
}

static void evict_party(const party *all) {
    for (uint32_t i = 0; i < all->count; i++) {
        bwi_resident_evict(all->cloths[i]);
    }
}

// The host has their state, so they go on on the CPU if this fails.
static bw_status send_party(const party *all, bw_error *error) {
    bw_status status = BW_OK;
    for (uint32_t i = 0; status == BW_OK && i < all->count; i++) {
        status = bwi_resident_send(all->cloths[i], all->character->shown, error);
    }
    if (status != BW_OK) {
        evict_party(all);
    }
    return status;
}

static bwi_piece *next_resident(const bw_world *world, uint32_t *slot) {
    while (world->store && *slot < world->cloths.slot_count) {
        bwi_piece *piece = world->cloths.slots[(*slot)++].object;
        if (piece && piece->cloth->resident) {
            return piece;
        }
    }
    return NULL;
}

// Cloth whose state cannot be read restarts from the pose.
static void close_store(void *owner) {
    bw_world *world = owner;
    uint32_t slot = 0;
    for (const bwi_piece *piece; (piece = next_resident(world, &slot));) {
        party all;
        bw_error error;
        gather_party(&all, piece);
        bool intact = fetch_party(&all, &error) == BW_OK;
        evict_party(&all);
        if (!intact) {
            bwi_worn_start(world, all.character, all.worn);
        }
    }
    bwi_store_destroy(world->store);
    world->store = NULL;
}

static bw_status open_store(bw_world *world, bw_error *error) {
    if (world->store) {
        return BW_OK;
    }
    world->store = bwi_store_create(world->gpu, world->worker_count, close_store, world, error);
    for (uint32_t i = 0; world->store && i < world->colliders.slot_count; i++) {
        const bwi_collider *collider = world->colliders.slots[i].object;
        if (collider && bwi_store_hold_volume(world->store, collider->shape.volume, error)) {
            close_store(world);
        }
    }
    return world->store ? BW_OK : error->status;
}

static bw_status move_party(bw_world *world, const party *all, bw_error *error) {
    bw_status status = check_party(world, all, error);
    status = status == BW_OK ? open_store(world, error) : status;
    for (uint32_t i = 0; status == BW_OK && i < all->count; i++) {
        status = bwi_store_admit(world->store, all->cloths[i], all->worn->outfit,
                                 BW_SCHEDULE_AUTOMATIC, error);
    }
    if (status != BW_OK) {
        evict_party(all);
        return status;
    }
    return send_party(all, error);
}

// Leaves a failure in the world, and goes on without the device if that was the cause.
static bw_status conclude(bw_world *world, bw_status status, const bw_error *error) {
    if (status != BW_OK) {
        bwi_world_report(world, error);
        bwi_world_check_device(world);
    }
    return status;
}

bw_status bw_cloth_set_backend(bw_world *world, bw_cloth handle, bw_backend backend) {
    bw_status status;
    const bwi_piece *piece = bwi_find_piece(world, handle, BWI_CHANGE, &status);
    if (!piece || backend == bw_cloth_backend(world, handle)) {
        return status;
    }
    if (!bw_backend_name(backend)) {
        return bwi_world_fail(world, BW_ERROR_OUT_OF_RANGE, "there is no back end %u",
                              (uint32_t)backend);
    }
    status = bwi_world_require_device(world);
    if (status != BW_OK) {
        return status;
    }
    party all;
    bw_error error;
    gather_party(&all, piece);
    if (backend == BW_BACKEND_VULKAN && (status = move_party(world, &all, &error)) != BW_OK) {
        bwi_error_prefix(&error, "cloth \"%s\" stays on the CPU", name_of(piece->cloth));
    } else if (backend == BW_BACKEND_CPU && (status = fetch_party(&all, &error)) == BW_OK) {
        evict_party(&all);
    }
    return conclude(world, status, &error);
}

bw_backend bw_cloth_backend(bw_world *world, bw_cloth handle) {
    bw_status status;
    const bwi_piece *piece = bwi_find_piece(world, handle, BWI_READ, &status);
    return piece && piece->cloth->resident ? BW_BACKEND_VULKAN : BW_BACKEND_CPU;
}

static bwi_piece *find_resident(bw_world *world, bw_cloth handle, bw_status *status) {
    bwi_piece *piece = bwi_find_piece(world, handle, BWI_CHANGE, status);
    if (piece && !piece->cloth->resident) {
        *status = bwi_world_fail(world, BW_ERROR_CONFLICT, "cloth \"%s\" is on the CPU",
                                 name_of(piece->cloth));
        return NULL;
    }
    return piece;
}

const char *bw_schedule_name(bw_schedule schedule) {
    static const char *const names[] = {"automatic", "whole", "colors", "patches"};
    return (size_t)schedule < sizeof names / sizeof *names ? names[schedule] : NULL;
}

bw_status bw_cloth_set_schedule(bw_world *world, bw_cloth handle, bw_schedule schedule) {
    bw_status status;
    const bwi_piece *piece = find_resident(world, handle, &status);
    if (!piece) {
        return status;
    }
    if (!bw_schedule_name(schedule)) {
        return bwi_world_fail(world, BW_ERROR_OUT_OF_RANGE, "there is no schedule %u",
                              (uint32_t)schedule);
    }
    party all;
    bw_error error;
    gather_party(&all, piece);
    status = fetch_party(&all, &error);
    status = status == BW_OK ? bwi_resident_reschedule(piece->cloth, schedule, &error) : status;
    status = status == BW_OK ? send_party(&all, &error) : status;
    if (status != BW_OK) {
        bwi_error_prefix(&error, "cloth \"%s\" cannot be scheduled as %s", name_of(piece->cloth),
                         bw_schedule_name(schedule));
    }
    return conclude(world, status, &error);
}

bw_schedule bw_cloth_schedule(bw_world *world, bw_cloth handle) {
    bw_status status;
    const bwi_piece *piece = bwi_find_piece(world, handle, BWI_READ, &status);
    return piece && piece->cloth->resident ? bwi_resident_schedule(piece->cloth)
                                           : BW_SCHEDULE_AUTOMATIC;
}

bw_status bw_cloth_set_read_back(bw_world *world, bw_cloth handle, bool reads_back) {
    bw_status status;
    const bwi_piece *piece = find_resident(world, handle, &status);
    if (!piece) {
        return status;
    }
    party all;
    bw_error error;
    gather_party(&all, piece);
    for (uint32_t i = 0; status == BW_OK && i < all.count; i++) {
        status = bwi_resident_fetch_result(all.cloths[i], piece->character->shown, &error);
        if (status == BW_OK) {
            status = bwi_resident_read_back(all.cloths[i], reads_back, &error);
        }
    }
    return conclude(world, status, &error);
}

static bw_status check_layout(const bw_world *world, const bwi_binding *binding,
                              bw_vulkan_vertex_layout *layout, bw_error *error) {
    uint32_t count = binding->info.vertex_count;
    if (layout->capacity < count) {
        return bwi_fail(error, BW_ERROR_BUFFER_SIZE,
                        "the buffer has room for %u vertices, and mesh \"%s\" has %u",
                        layout->capacity, binding->info.name, count);
    }
    if (layout->tangents.buffer && !binding->tangents) {
        return bwi_fail(error, BW_ERROR_MISSING, "mesh \"%s\" was cooked with no tangents",
                        binding->info.name);
    }
    if (bwi_gpu_check_output(world->gpu, &layout->positions, 3, count, "positions", error) ||
        bwi_gpu_check_output(world->gpu, &layout->normals, 3, count, "normals", error) ||
        bwi_gpu_check_output(world->gpu, &layout->tangents, 4, count, "tangents", error)) {
        return error->status;
    }
    return BW_OK;
}

bw_status bw_cloth_set_vertex_buffer(bw_world *world, bw_cloth handle, uint32_t mesh,
                                     const bw_vulkan_vertex_layout *given) {
    bw_status status;
    const bwi_piece *piece = find_resident(world, handle, &status);
    if (!piece || !bw_cloth_describe_mesh(world, handle, mesh)) {
        return piece ? BW_ERROR_BAD_INDEX : status;
    }
    bw_vulkan_vertex_layout layout = bw_vulkan_vertex_layout_default();
    bw_error error;
    if (given && bwi_sized_read(&layout, given, "bw_vulkan_vertex_layout", &error) == BW_OK) {
        status =
            check_layout(world, &piece->cloth->fabric->pattern->bindings[mesh], &layout, &error);
    } else if (given) {
        status = error.status;
    }
    status = status == BW_OK ? bwi_resident_write_to(piece->cloth, mesh, &layout, &error) : status;
    piece->character->state.must_show |= status == BW_OK;
    return conclude(world, status, &error);
}

bw_status bwi_piece_fetch(bw_world *world, const bwi_piece *piece) {
    const bwi_fabric *fabric = piece->cloth->fabric;
    bw_error error;
    for (uint32_t i = 0; piece->cloth->resident && i < fabric->lender_count; i++) {
        bwi_cloth *lender = piece->cloth - fabric->index + fabric->lenders[i];
        if (bwi_resident_fetch_result(lender, piece->character->shown, &error) != BW_OK) {
            return bwi_world_report(world, &error);
        }
    }
    return BW_OK;
}

bw_status bwi_world_fetch_cloths(bw_world *world) {
    bw_status status = BW_OK;
    bw_error error;
    uint32_t slot = 0;
    for (const bwi_piece *piece; status == BW_OK && (piece = next_resident(world, &slot));) {
        status = bwi_resident_fetch_state(piece->cloth, piece->character->shown, &error);
    }
    return conclude(world, status, &error);
}

void bwi_world_send_cloths(bw_world *world) {
    uint32_t slot = 0;
    for (const bwi_piece *piece; (piece = next_resident(world, &slot));) {
        party all;
        bw_error error;
        gather_party(&all, piece);
        if (check_party(world, &all, &error) != BW_OK ||
            bwi_resident_send(piece->cloth, piece->character->shown, &error) != BW_OK) {
            bwi_error_prefix(&error, "cloth \"%s\" went back to the CPU", name_of(piece->cloth));
            bwi_world_report(world, &error);
            evict_party(&all);
        }
    }
}

void bwi_world_prepare_cloths(bw_world *world, float seconds) {
    enum { USUAL_STEPS = 4 };
    const float *parameters = world->state.parameters;
    float steps = seconds * parameters[BW_WORLD_TIME_SCALE] * parameters[BW_WORLD_STEP_RATE] + 1;
    steps = min_float(max_float(steps, USUAL_STEPS), parameters[BW_WORLD_MAX_STEPS]);
    uint32_t standing = 0;
    for (const bwi_collider *it = world->standing; world->store && it; it = it->next) {
        standing++;
    }
    bw_error error;
    if (world->store && bwi_store_prepare(world->store, (uint32_t)steps, standing,
                                          world->colliders.live_count - standing, &error)) {
        bwi_error_prefix(&error, "all cloth went back to the CPU");
        bwi_world_report(world, &error);
        close_store(world);
    }
}

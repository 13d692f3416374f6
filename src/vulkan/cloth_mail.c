// A resident's state and results, on their way to the device and back. Each showing mails the start
// of the state to the host, which opens it once the recording has arrived.
#include "vulkan/cloth_store.h"

_Static_assert(sizeof(bwi_vitals) == BWI_UNIT * IMPRINT_AT, "the imprint follows the vitals");

static bw_vec3 point_in(const void *state, size_t address) {
    return vec3_load((const float *)state + 4 * address);
}

static void put_point(void *state, size_t address, bw_vec3 point) {
    memcpy((char *)state + bytes_in(address), (float[]){point.x, point.y, point.z, 0}, BWI_UNIT);
}

static uint32_t real_slot(const bwi_fabric *fabric, uint32_t slot) {
    return slot < fabric->moving_blocks * BWI_LANES ? min_u32(slot, fabric->moving_count - 1)
                                                    : slot;
}

static void write_links(const bwi_cloth *cloth, uint32_t *words) {
    const bwi_fabric *fabric = cloth->fabric;
    uint32_t bone = fabric->pattern->bone_count + 1 + cloth->resident->plane_joint_count;
    for (uint32_t i = 0; i < fabric->guards->underlay_count; i++, words += 4) {
        const bwi_cloth *lower = cloth_below(cloth, &fabric->guards->underlays[i]);
        words[0] = lower->resident->fabric;
        words[1] = lower->resident->state.at + arrays_at(lower->fabric);
        words[2] = bone;
        bone += lower->fabric->pattern->bone_count;
    }
    for (uint32_t i = 0; i < fabric->lender_count; i++) {
        const bwi_cloth *lender = cloth_beside(cloth, fabric->lenders[i]);
        words[i] = lender->resident->state.at + array_at(lender->fabric, FROM);
    }
    words[fabric->lender_count] = cloth->resident->state.at + BONES_AT;
}

// The host's copy is then the latest, and all mail so far is out of date.
static void take_as_latest(bwi_resident *resident, uint32_t result) {
    memset(resident->postings, 0, sizeof resident->postings);
    resident->has_tidings = false;
    resident->wanted[result] = resident->held[result] = ++resident->showings;
}

bw_status bwi_resident_send(bwi_cloth *cloth, uint32_t result, bw_error *error) {
    bwi_resident *resident = cloth->resident;
    bwi_store *store = resident->store;
    const bwi_fabric *fabric = cloth->fabric;
    const bwi_drape *drape = &cloth->results[result].drape;
    size_t bytes = bytes_in(array_at(fabric, BEFORE + 1));
    uint32_t *state = bwi_gpu_write(store->gpu, &store->states.buffer, bytes_in(resident->state.at),
                                    bytes, error);
    if (!state) {
        return error->status;
    }
    memset(state, 0, bytes_in(arrays_at(fabric)));
    *(bwi_vitals *)state = (bwi_vitals){.speed = cloth->state.speed,
                                        .reach = cloth->state.reach,
                                        .snag_seconds = cloth->state.snag_seconds,
                                        .diverged = resident->divergences};
    memcpy(state + 4 * BONES_AT, drape->bones, fabric->pattern->bone_count * sizeof(bwi_affine));
    write_links(cloth, state + 4 * (size_t)links_at(fabric));
    for (uint32_t array = SHOWN; array <= BEFORE; array++) {
        const bwi_vectors *past = array == PREVIOUS ? cloth->previous : cloth->before;
        uint32_t first = array_at(fabric, array);
        for (uint32_t slot = 0; slot < slot_count_of(fabric); slot++) {
            bool is_now = array == POINTS || slot >= fabric->moving_blocks * BWI_LANES;
            put_point(state, first + slot,
                      array == SHOWN ? drape->positions[slot]
                      : is_now       ? cloth->points[slot].at
                                     : vectors_get(past, slot));
        }
    }
    take_as_latest(resident, result);
    return BW_OK;
}

static void unpack_result(bwi_cloth *cloth, uint32_t result, const uint32_t *state) {
    const bwi_fabric *fabric = cloth->fabric;
    const bwi_drape *drape = &cloth->results[result].drape;
    uint32_t first = array_at(fabric, SHOWN);
    memcpy(drape->bones, state + 4 * BONES_AT, fabric->pattern->bone_count * sizeof(bwi_affine));
    for (uint32_t slot = 0; slot < slot_count_of(fabric); slot++) {
        drape->positions[slot] = point_in(state, first + slot);
    }
}

static void count_divergences(bwi_resident *resident, const bwi_vitals *vitals) {
    resident->has_untold_divergence |= vitals->diverged > resident->divergences;
    resident->divergences = max_u32(resident->divergences, vitals->diverged);
}

static void unpack_vitals(bwi_resident *resident, const bwi_vitals *vitals) {
    bwi_cloth_state *state = &resident->cloth->state;
    state->speed = vitals->speed;
    state->reach = vitals->reach;
    state->snag_seconds = vitals->snag_seconds;
    count_divergences(resident, vitals);
}

static const uint32_t *read_state(const bwi_cloth *cloth, uint32_t last_array, bw_error *error) {
    const bwi_resident *resident = cloth->resident;
    return bwi_gpu_read(resident->store->gpu, &resident->store->states.buffer,
                        bytes_in(resident->state.at),
                        bytes_in(array_at(cloth->fabric, last_array + 1)), error);
}

bw_status bwi_resident_fetch_state(bwi_cloth *cloth, uint32_t result, bw_error *error) {
    const bwi_fabric *fabric = cloth->fabric;
    const uint32_t *state = read_state(cloth, BEFORE, error);
    if (!state) {
        return error->status;
    }
    unpack_vitals(cloth->resident, (const bwi_vitals *)state);
    unpack_result(cloth, result, state);
    for (uint32_t slot = 0; slot < slot_count_of(fabric); slot++) {
        uint32_t real = real_slot(fabric, slot);
        bw_vec3 point = point_in(state, array_at(fabric, POINTS) + real);
        cloth->points[slot] = (bwi_point){point, point.z};
        if (slot < fabric->moving_blocks * BWI_LANES) {
            vectors_set(cloth->previous, slot, point_in(state, array_at(fabric, PREVIOUS) + real));
            vectors_set(cloth->before, slot, point_in(state, array_at(fabric, BEFORE) + real));
        }
    }
    take_as_latest(cloth->resident, result);
    bwi_resident_tell_status(cloth, result);
    return BW_OK;
}

static const uint32_t *mail_in(const bwi_resident *resident, uint32_t slot) {
    return (const uint32_t *)(resident->store->mail.buffer.bytes +
                              bytes_in(resident->mail.at + slot * resident->mail_units));
}

// The newest that has arrived, or null.
static const uint32_t *find_mail(const bwi_resident *resident, bwi_posting *newest) {
    const bwi_store *store = resident->store;
    const uint32_t *mail = NULL;
    *newest = (bwi_posting){.serial = store->mail_since};
    for (uint32_t slot = 0; slot < store->gpu->slot_count; slot++) {
        bwi_posting posting = resident->postings[slot];
        if (posting.serial > newest->serial && posting.serial <= store->gpu->arrived) {
            *newest = posting;
            mail = mail_in(resident, slot);
        }
    }
    return mail;
}

void bwi_resident_collect(bwi_resident *resident) {
    const bwi_store *store = resident->store;
    bwi_posting posting = resident->postings[store->gpu->slot];
    if (posting.frame == store->gpu->frame || posting.serial <= store->mail_since ||
        posting.serial <= resident->collected) {
        return;
    }
    const uint32_t *mail = mail_in(resident, store->gpu->slot);
    const bwi_vitals *vitals = (const bwi_vitals *)mail;
    unpack_vitals(resident, vitals);
    resident->collected = posting.serial;
    resident->has_tidings = true;
    resident->tidings.middle = vitals->middle;
    for (uint32_t i = 0; vitals->speed < cloth_calm_speed(resident->cloth) && i < 4; i++) {
        resident->tidings.imprint[i] = point_in(mail, IMPRINT_AT + i);
    }
}

void bwi_resident_catch_up(bwi_resident *resident, uint32_t result) {
    bwi_cloth *cloth = resident->cloth;
    uint32_t *held = resident->held;
    bwi_posting posting;
    const uint32_t *mail = find_mail(resident, &posting);
    if (mail && posting.showing > max_u32(held[0], held[1])) {
        unpack_result(cloth, result, mail);
        held[result] = posting.showing;
    } else if (held[!result] > held[result]) {
        bwi_drape_copy(cloth->fabric, &cloth->results[result].drape,
                       &cloth->results[!result].drape);
        held[result] = held[!result];
    }
}

bw_status bwi_resident_fetch_result(bwi_cloth *cloth, uint32_t result, bw_error *error) {
    bwi_resident *resident = cloth->resident;
    bwi_gpu *gpu = resident->store->gpu;
    if (resident->reads_back && !gpu->stepping) {
        bwi_resident_catch_up(resident, result);
    }
    if (resident->reads_back || resident->held[result] == resident->wanted[result]) {
        return BW_OK;
    }
    bwi_gpu_lock(gpu);
    const uint32_t *state = read_state(cloth, SHOWN, error);
    if (state) {
        unpack_result(cloth, result, state);
        resident->held[result] = resident->wanted[result];
    }
    bwi_gpu_unlock(gpu);
    return state ? BW_OK : error->status;
}

void bwi_resident_tell_status(bwi_cloth *cloth, uint32_t result) {
    bwi_posting posting;
    const uint32_t *mail =
        cloth->resident->store->gpu->stepping ? NULL : find_mail(cloth->resident, &posting);
    if (mail) {
        count_divergences(cloth->resident, (const bwi_vitals *)mail);
    }
    if (cloth->resident->has_untold_divergence) {
        cloth->resident->has_untold_divergence = false;
        cloth->results[result].status = BW_ERROR_DIVERGED;
    }
}

const bwi_tidings *bwi_resident_tidings(const bwi_cloth *cloth) {
    return cloth->resident && cloth->resident->has_tidings ? &cloth->resident->tidings : NULL;
}

// No order that names the old room may be waiting.
bw_status bwi_resident_read_back(bwi_cloth *cloth, bool reads_back, bw_error *error) {
    bwi_resident *resident = cloth->resident;
    bwi_store *store = resident->store;
    bwi_gpu *gpu = store->gpu;
    if (resident->mail.size > 0 && reads_back == resident->reads_back) {
        return BW_OK;
    }
    if (resident->serial == gpu->serial && bwi_gpu_wait(gpu) != BW_OK) {
        return bwi_fail(error, gpu->failure.status, "%s", gpu->failure.message);
    }
    uint32_t units = reads_back ? array_at(cloth->fabric, SHOWN + 1) : SNAGS_AT;
    uint64_t buffer = store->mail.buffer.handle;
    bwi_lot run;
    bw_status status =
        bwi_heap_take(&store->mail, gpu, (size_t)units * gpu->slot_count, &run, error);
    if (status != BW_OK) {
        return status;
    }
    store->mail_since = store->mail.buffer.handle == buffer ? store->mail_since : gpu->serial - 1;
    bwi_heap_give(&store->mail, &resident->mail);
    memset(resident->postings, 0, sizeof resident->postings);
    resident->mail = run;
    resident->mail_units = units;
    resident->reads_back = reads_back;
    return BW_OK;
}

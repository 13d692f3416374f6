// Turns the orders of all residents into dispatches, pass by pass.
#include "vulkan/cloth_store.h"

// More would overflow the sum of speeds.
enum { MOST_GROUPS = 1024 };

// This many workgroups keep any device busy.
enum { ENOUGH_GROUPS = 2048 };

typedef struct recording {
    bwi_desk all; // The work of every desk.
    bwi_store *store;
    bwi_cloth_call calls[2];
    uint32_t work; // Of the pass in hand.
} recording;

void bwi_store_dispatch(bwi_store *store, bwi_cloth_kernel kernel, bool rich, bwi_cloth_call call,
                        uint32_t groups, uint32_t rows) {
    bwi_gpu *gpu = store->gpu;
    while (rows > 0 && gpu->failure.status == BW_OK &&
           bwi_store_compile(store, kernel, rich, &gpu->failure) == BW_OK) {
        uint32_t taken = min_u32(rows, gpu->limits.groups);
        bwi_gpu_dispatch(gpu, store->kernels[kernel][rich], &call, sizeof call, groups, taken);
        call.roster += taken;
        rows -= taken;
        if (rows > 0) {
            bwi_gpu_barrier(gpu);
        }
    }
}

static void run(recording *it, bool large, bwi_cloth_kernel kernel, uint32_t phase,
                uint32_t groups) {
    bool rich = kernel < WHOLE_SIZES ? it->calls[0].route >= BWI_RICH_ROUTES
                                     : (it->work & BWI_RICH_WORK) != 0;
    it->calls[large].phase = phase;
    bwi_gpu_barrier(it->store->gpu);
    bwi_store_dispatch(it->store, kernel, rich, it->calls[large], groups,
                       it->store->rosters[large].count);
}

static uint32_t groups_for(const recording *it, bwi_cloth_kernel kernel, uint32_t items) {
    uint32_t threads = bwi_kernel_threads(&it->store->gpu->limits, kernel);
    return min_u32((items + threads - 1) / threads, MOST_GROUPS);
}

static void begin_steps(recording *it, bool large) {
    const bwi_roster *roster = &it->store->rosters[large];
    uint32_t groups = groups_for(it, BWI_BEGIN_KERNEL, roster->most_slots);
    groups = min_u32(groups, ENOUGH_GROUPS / max_u32(roster->count, 1) + 1);
    run(it, large, BWI_BEGIN_KERNEL, 0, large || it->work & BWI_WIDE_BEGINNING ? groups : 1);
}

static void step_whole(recording *it) {
    for (uint32_t route = 0; route < BWI_RICH_ROUTES + WHOLE_SIZES; route++) {
        if (it->work >> route & 1 && !route_is_large(route % BWI_RICH_ROUTES)) {
            it->calls[0].route = route;
            run(it, false, (bwi_cloth_kernel)(route % BWI_RICH_ROUTES), 0, 1);
        }
    }
}

// A colour has at most one constraint for every three slots, and threads loop over any more.
static void run_colours(recording *it, uint32_t kind, uint32_t phase) {
    const bwi_roster *roster = &it->store->rosters[1];
    uint32_t groups = groups_for(it, BWI_COLOURS_KERNEL, roster->most_slots / 4 + 1);
    for (uint32_t colour = 0; colour < roster->most_colours[kind]; colour++) {
        it->calls[1].colour = colour;
        run(it, true, BWI_COLOURS_KERNEL, phase, groups);
    }
}

static void take_large_substep(recording *it) {
    const bwi_roster *roster = &it->store->rosters[1];
    uint32_t groups = groups_for(it, BWI_COLOURS_KERNEL, roster->most_slots);
    run(it, true, BWI_COLOURS_KERNEL, DO_INTEGRATE, groups);
    if (it->work >> BY_PATCHES & 1) {
        run(it, true, BWI_PATCHES_KERNEL, DO_BEND, roster->most_patches);
        run(it, true, BWI_PATCHES_KERNEL, DO_STRETCH, roster->most_patches);
    }
    if (it->work >> BY_COLOURS & 1) {
        run_colours(it, HINGES, DO_BEND);
        run(it, true, BWI_COLOURS_KERNEL, DO_PRETENSION, groups);
        run_colours(it, QUADS, DO_STRETCH);
        run(it, true, BWI_COLOURS_KERNEL, DO_CONFINE, groups);
    }
    if (it->work & BWI_LARGE_SURFACE) {
        run(it, true, BWI_WIDE_CHORES_KERNEL, DO_SURFACE, 1);
    }
}

static void step_large(recording *it) {
    it->calls[1].substep = 0;
    if (it->work & BWI_LARGE_SURFACE) {
        run(it, true, BWI_WIDE_CHORES_KERNEL, DO_SNAGS, 1);
    }
    for (; it->calls[1].substep < it->all.large_substeps; it->calls[1].substep++) {
        take_large_substep(it);
    }
}

static void record_pass(recording *it, uint32_t pass) {
    it->work = it->all.work[listed_pass(pass)];
    for (int large = 0; large < 2; large++) {
        it->calls[large].pass = pass;
        if (!(it->work & (large ? BWI_LARGE_WORK : BWI_SMALL_WORK))) {
            continue;
        }
        if (pass % 2 == 0) {
            run(it, large, large ? BWI_WIDE_CHORES_KERNEL : BWI_CHORES_KERNEL, DO_CHORES, 1);
        } else {
            begin_steps(it, large);
            (large ? step_large : step_whole)(it);
        }
    }
}

static bwi_desk clear_desks(bwi_store *store) {
    bwi_desk all = {0};
    for (bwi_desk *desk = store->desks; desk < store->desks + store->desk_count; desk++) {
        all.pass_count = max_u32(all.pass_count, desk->pass_count);
        all.large_substeps = max_u32(all.large_substeps, desk->large_substeps);
        for (uint32_t pass = 0; pass < BWI_LISTED_PASSES; pass++) {
            all.work[pass] |= desk->work[pass];
        }
        *desk = (bwi_desk){0};
    }
    return all;
}

// The rosters and the jobs follow the orders. The scratch follows them, on the device alone.
// Returns the address of the jobs.
static uint32_t upload(recording *it, size_t ordered, size_t scratch) {
    bwi_store *store = it->store;
    bwi_gpu *gpu = store->gpu;
    bwi_buffer *from = &store->uploads[gpu->slot];
    size_t rows = store->rosters[0].count + store->rosters[1].count;
    size_t jobs = round_up(ordered + units_for(rows * sizeof(uint32_t)), 4);
    size_t end = round_up(jobs + units_for(store->target_count * sizeof(bwi_deforming)), 16);
    if (bwi_gpu_reserve(gpu, from, BWI_TO_DEVICE, bytes_in(end), bytes_in(ordered),
                        &gpu->failure) ||
        bwi_gpu_reserve(gpu, &store->orders, BWI_ON_DEVICE, bytes_in(end + scratch), 0,
                        &gpu->failure)) {
        return 0;
    }
    uint32_t word = 4 * (uint32_t)ordered;
    for (int large = 0; large < 2; large++) {
        bwi_roster *roster = &store->rosters[large];
        it->calls[large] =
            (bwi_cloth_call){word, (uint32_t)end, .recording = (uint32_t)gpu->serial};
        if (roster->count > 0) {
            memcpy((uint32_t *)from->bytes + word, roster->first_orders,
                   roster->count * sizeof word);
            memset(roster->first_orders, 0, roster->count * sizeof word);
        }
        word += roster->count;
    }
    bwi_store_list_jobs(store, (bwi_deforming *)(from->bytes + bytes_in(jobs)));
    bwi_gpu_copy(gpu, (bwi_range){from->handle, 0, bytes_in(end)}, store->orders.handle, 0);
    return (uint32_t)jobs;
}

void bwi_store_record(bwi_gpu_client *client, bwi_gpu *gpu) {
    bwi_store *store = (bwi_store *)client;
    recording it = {.all = clear_desks(store), .store = store};
    size_t ordered = atomic_exchange(&store->ordered, 0);
    size_t scratch = atomic_exchange(&store->scratch_taken, 0);
    size_t room = store->uploads[gpu->slot].size / BWI_UNIT;
    atomic_store(&store->names_volumes, false);
    if (ordered > room) {
        store->most_ordered = 2 * ordered;
        ordered = room;
    }
    if (it.all.pass_count == 0 || gpu->failure.status != BW_OK) {
        return;
    }
    uint32_t jobs = upload(&it, ordered, scratch);
    bwi_gpu_bind(gpu,
                 (bwi_range[]){range_of(&store->fabrics.buffer), range_of(&store->states.buffer),
                               range_of(&store->orders), range_of(&store->mail.buffer)});
    for (uint32_t pass = 0; pass < it.all.pass_count; pass++) {
        record_pass(&it, pass);
    }
    bwi_store_record_jobs(store, jobs / 4);
}

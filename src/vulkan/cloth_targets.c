// Render meshes that the device writes into the host's buffers. A mesh has a target for each buffer
// that its attributes are in, and all the targets in one buffer share a dispatch.
#include "base/sort.h"
#include "vulkan/cloth_store.h"

_Static_assert(sizeof(bwi_deforming) == 64, "the shader indexes this record by its size");

enum { ATTRIBUTES = 3, MOST_GROUPS = 256 };

static const bwi_binding *binding_of(const bwi_resident *resident, uint32_t mesh) {
    return &resident->cloth->fabric->pattern->bindings[mesh];
}

static void use_frames(const bwi_cloth *cloth, int change) {
    for (uint32_t i = 0; i < cloth->fabric->lender_count; i++) {
        bwi_resident *lender = cloth_beside(cloth, cloth->fabric->lenders[i])->resident;
        if (lender) {
            lender->frame_users += (uint32_t)change;
        }
    }
}

static void remove_target(bwi_resident *resident, uint32_t entry) {
    bwi_store *store = resident->store;
    uint32_t place = resident->targets[entry];
    if (place == BW_NONE) {
        return;
    }
    bwi_target_mesh *last = &store->targets[--store->target_count];
    last->resident->targets[last->entry] = place;
    store->targets[place] = *last;
    store->targets_are_sorted = false;
    resident->targets[entry] = BW_NONE;
    use_frames(resident->cloth, -1);
    bwi_store_drop(store, binding_of(resident, entry / ATTRIBUTES));
}

void bwi_resident_drop_targets(bwi_resident *resident) {
    uint32_t count = ATTRIBUTES * resident->cloth->fabric->pattern->info.mesh_count;
    for (uint32_t entry = 0; resident->targets && entry < count; entry++) {
        remove_target(resident, entry);
    }
    bwi_arena_release(&resident->store->arena, resident->targets);
}

static bool make_room(bwi_resident *resident) {
    bwi_store *store = resident->store;
    size_t count = ATTRIBUTES * (size_t)resident->cloth->fabric->pattern->info.mesh_count;
    if (!resident->targets && (resident->targets = bwi_new(&store->arena, uint32_t, count))) {
        memset(resident->targets, 0xff, count * sizeof *resident->targets);
    }
    size_t most = store->target_count + ATTRIBUTES;
    bwi_target_mesh *targets =
        bwi_arena_reserve(&store->arena, store->targets, most, sizeof *targets);
    store->targets = targets ? targets : store->targets;
    bwi_keyed *order =
        bwi_arena_reserve(&store->arena, store->target_order, 2 * most, sizeof *order);
    store->target_order = order ? order : store->target_order;
    return resident->targets && targets && order;
}

static const bwi_stock *hold_mesh(bwi_resident *resident, uint32_t mesh, bw_error *error) {
    bwi_store *store = resident->store;
    const bwi_stock *stock = bwi_store_hold(store, binding_of(resident, mesh));
    if (stock) {
        return stock;
    }
    bwi_parcel parcel = {.arena = bwi_arena_sibling(&store->arena)};
    bwi_pack_mesh(&parcel, resident->cloth, mesh);
    return bwi_store_add(store, binding_of(resident, mesh), &parcel, error);
}

// It takes every output from `first` on that is in the same buffer, and leaves those empty.
static void add_target(bwi_resident *resident, uint32_t mesh, bw_vulkan_output *outputs,
                       uint32_t first) {
    bwi_store *store = resident->store;
    const bwi_binding *binding = binding_of(resident, mesh);
    uint32_t count = binding->info.vertex_count;
    bwi_target_mesh target = {resident, ATTRIBUTES * mesh + first, outputs[first].buffer, SIZE_MAX,
                              .job = {.vertices = bwi_store_hold(store, binding)->run.at,
                                      .vertex_count = count,
                                      .influence_count = binding->influences.count,
                                      .scale = 1 / resident->cloth->unit}};
    for (uint32_t i = first; i < ATTRIBUTES; i++) {
        if (outputs[i].buffer == target.buffer) {
            size_t start = (size_t)outputs[i].offset;
            size_t end = start + (size_t)outputs[i].stride * (count - 1) + (i == 2 ? 16 : 12);
            target.start = start < target.start ? start : target.start;
            target.end = end > target.end ? end : target.end;
            target.job.offsets[i] = (uint32_t)(start / sizeof(float));
            target.job.strides[i] = outputs[i].stride / sizeof(float);
            outputs[i].buffer = 0;
        }
    }
    resident->targets[target.entry] = store->target_count;
    store->targets[store->target_count++] = target;
    store->targets_are_sorted = false;
    use_frames(resident->cloth, 1);
}

bw_status bwi_resident_write_to(bwi_cloth *cloth, uint32_t mesh,
                                const bw_vulkan_vertex_layout *layout, bw_error *error) {
    bwi_resident *resident = cloth->resident;
    bw_vulkan_output outputs[ATTRIBUTES] = {layout->positions, layout->normals, layout->tangents};
    if (!make_room(resident)) {
        return bwi_fail_memory(error);
    }
    if (bwi_store_compile(resident->store, BWI_DEFORM_KERNEL, false, error) != BW_OK ||
        !hold_mesh(resident, mesh, error)) {
        return error->status;
    }
    for (uint32_t i = 0; i < ATTRIBUTES; i++) {
        remove_target(resident, ATTRIBUTES * mesh + i);
        if (outputs[i].buffer && binding_of(resident, mesh)->info.vertex_count > 0) {
            add_target(resident, mesh, outputs, i);
        }
    }
    bwi_store_drop(resident->store, binding_of(resident, mesh));
    return BW_OK;
}

// The targets in one buffer, from a place in their order.
typedef struct batch {
    uint32_t end;
    uint32_t most_vertices;
    bwi_range range;
} batch;

static const bwi_target_mesh *target_at(const bwi_store *store, uint32_t place) {
    return &store->targets[store->target_order[place].item];
}

static batch batch_from(const bwi_store *store, uint32_t first) {
    batch found = {first, 0, {target_at(store, first)->buffer, SIZE_MAX, 0}};
    size_t end = 0;
    for (; found.end < store->target_count &&
           store->target_order[found.end].key == found.range.buffer;
         found.end++) {
        const bwi_target_mesh *it = target_at(store, found.end);
        found.most_vertices = max_u32(found.most_vertices, it->job.vertex_count);
        found.range.offset = it->start < found.range.offset ? it->start : found.range.offset;
        end = it->end > end ? it->end : end;
    }
    found.range.offset -= found.range.offset % BWI_BINDING_ALIGNMENT;
    found.range.size = end - found.range.offset;
    return found;
}

void bwi_store_list_jobs(bwi_store *store, bwi_deforming *jobs) {
    uint32_t count = store->target_count;
    if (count > 0 && !store->targets_are_sorted) {
        for (uint32_t i = 0; i < count; i++) {
            store->target_order[i] = (bwi_keyed){store->targets[i].buffer, i};
        }
        bwi_sort(store->target_order, store->target_order + count, count);
        store->targets_are_sorted = true;
    }
    for (uint32_t place = 0; place < count;) {
        for (batch together = batch_from(store, place); place < together.end; place++) {
            const bwi_target_mesh *it = target_at(store, place);
            const bwi_fabric *fabric = it->resident->cloth->fabric;
            bwi_deforming job = it->job;
            job.state = it->resident->state.at;
            job.links = job.state + links_at(fabric) + fabric->guards->underlay_count;
            for (int i = 0; i < ATTRIBUTES; i++) {
                job.offsets[i] -= (uint32_t)(together.range.offset / sizeof(float));
            }
            jobs[place] = job;
        }
    }
}

void bwi_store_record_jobs(bwi_store *store, uint32_t first_job) {
    bwi_gpu *gpu = store->gpu;
    uint32_t threads = bwi_kernel_threads(&gpu->limits, BWI_DEFORM_KERNEL);
    if (store->target_count == 0 || gpu->failure.status != BW_OK) {
        return;
    }
    bwi_gpu_barrier(gpu);
    for (uint32_t place = 0; place < store->target_count;) {
        batch together = batch_from(store, place);
        bwi_gpu_bind(gpu, (bwi_range[]){range_of(&store->fabrics.buffer),
                                        range_of(&store->states.buffer), range_of(&store->orders),
                                        together.range});
        bwi_cloth_call call = {first_job + place, .recording = (uint32_t)gpu->serial};
        bwi_store_dispatch(store, BWI_DEFORM_KERNEL, false, call,
                           min_u32(together.most_vertices / threads + 1, MOST_GROUPS),
                           together.end - place);
        place = together.end;
    }
}

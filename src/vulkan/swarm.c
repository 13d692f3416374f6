// Tenants coming and going, their room on the device, and their mail.
#include "vulkan/swarm.h"

#include "base/error.h"
#include "base/maths.h"

#include <string.h>

_Static_assert(sizeof(bwi_task) == (size_t)JOB_UNITS * BWI_UNIT, "jobs are of one size");

// A parcel has units to spare for a flock's species and the drawings' outlets.
enum { CELLS_PER_POINT = 2, LEAST_CELL_BITS = 12, SPARE_UNITS = 256, MOST_TENANTS = 65535 };

// It leaves word of a tenant that could not be read.
static void leave(bwi_gpu_client *client, bwi_gpu *gpu) {
    bwi_swarm *swarm = (bwi_swarm *)client;
    bw_error first = {0};
    for (uint32_t left = swarm->tenant_count; left > 0; left--) {
        bw_error error;
        if (bwi_tenant_fetch(swarm->tenants, &error) != BW_OK && first.status == BW_OK) {
            first = error;
            bwi_error_append(&first, "; a %s goes on from its last read-back",
                             swarm->tenants->kind->name);
        }
        bwi_tenant_evict(swarm->tenants);
    }
    gpu->failure = gpu->failure.status == BW_OK ? first : gpu->failure;
}

static bwi_swarm *find_swarm(bwi_gpu *gpu) {
    for (bwi_gpu_client *client = gpu->clients; client; client = client->next) {
        if (client->leave == leave) {
            return (bwi_swarm *)client;
        }
    }
    bwi_swarm *swarm = bwi_new(&gpu->arena, bwi_swarm, 1);
    if (swarm) {
        *swarm = (bwi_swarm){.client = {.record = bwi_swarm_record, .leave = leave}, .gpu = gpu};
        bwi_gpu_add_client(gpu, &swarm->client);
    }
    return swarm;
}

static void disband(bwi_swarm *swarm) {
    bwi_gpu *gpu = swarm->gpu;
    bwi_heap_free(&swarm->state, gpu);
    bwi_gpu_release(gpu, &swarm->orders);
    for (int slot = 0; slot < BWI_MOST_SLOTS; slot++) {
        bwi_gpu_release(gpu, &swarm->uploads[slot]);
        bwi_gpu_release(gpu, &swarm->mail[slot]);
    }
    bwi_gpu_remove_client(gpu, &swarm->client);
    bwi_arena_release(&gpu->arena, swarm);
}

bw_status bwi_tenant_admit(bwi_gpu *gpu, const bwi_tenant_kind *kind, void *object,
                           bwi_tenant **holder, bw_error *error) {
    bwi_arena arena = bwi_arena_sibling(&gpu->arena);
    bwi_tenant *tenant = bwi_arena_allocate(&arena, 1, kind->size);
    bwi_swarm *swarm = tenant ? find_swarm(gpu) : NULL;
    if (!swarm) {
        bwi_arena_free(&arena);
        return bwi_fail_memory(error);
    }
    *tenant = (bwi_tenant){swarm->tenants, holder, kind, swarm, arena, object, .edited = true};
    swarm->tenants = *holder = tenant;
    bw_status status =
        ++swarm->tenant_count <= MOST_TENANTS
            ? bwi_tenant_prepare(tenant, 1, 0, error)
            : bwi_fail(error, BW_ERROR_LIMIT, "a device takes %d flocks and liquids", MOST_TENANTS);
    if (status != BW_OK) {
        bwi_tenant_evict(tenant);
    }
    return status;
}

void bwi_tenant_evict(bwi_tenant *tenant) {
    bwi_swarm *swarm = tenant->swarm;
    if (tenant->kind->part) {
        tenant->kind->part(tenant);
    }
    bwi_tenant **link = &swarm->tenants;
    while (*link != tenant) {
        link = &(*link)->next;
    }
    *link = tenant->next;
    *tenant->holder = NULL;
    bwi_heap_give(&swarm->state, &tenant->lot);
    bwi_heap_give(&swarm->state, &tenant->scenery);
    bwi_arena_free(&tenant->arena);
    if (--swarm->tenant_count == 0) {
        disband(swarm);
    }
}

void bwi_tenant_open_mail(bwi_tenant *tenant) {
    const bwi_gpu *gpu = tenant->swarm->gpu;
    for (;;) {
        bwi_letter *oldest = NULL;
        for (bwi_letter *it = tenant->letters; it < tenant->letters + gpu->slot_count; it++) {
            bool waits = it->serial != 0 && it->serial <= gpu->arrived;
            oldest = waits && (!oldest || it->serial < oldest->serial) ? it : oldest;
        }
        if (!oldest) {
            return;
        }
        const uint8_t *mail = tenant->swarm->mail[oldest - tenant->letters].bytes;
        tenant->kind->open(tenant, oldest, (const void *)(mail + bytes_in(oldest->at)));
        oldest->serial = 0;
    }
}

bw_status bwi_tenant_fetch(bwi_tenant *tenant, bw_error *error) {
    bwi_gpu *gpu = tenant->swarm->gpu;
    bw_status status = BW_OK;
    bwi_gpu_lock(gpu);
    if (tenant->ahead) {
        bwi_gpu_wait(gpu);
        bwi_tenant_open_mail(tenant);
        status = tenant->kind->fetch(tenant, error);
        tenant->ahead = status != BW_OK;
    }
    bwi_gpu_unlock(gpu);
    return status;
}

bw_status bwi_tenant_prepare(bwi_tenant *tenant, uint32_t step_count, size_t units,
                             bw_error *error) {
    bwi_arena *arena = &tenant->arena;
    bwi_task *tasks =
        bwi_arena_reserve(arena, tenant->tasks, step_count + BW_MAX_DRAWINGS, sizeof *tasks);
    uint32_t *parcel = bwi_arena_reserve(arena, tenant->parcel, units + SPARE_UNITS, BWI_UNIT);
    tenant->tasks = tasks ? tasks : tenant->tasks;
    tenant->parcel = parcel ? parcel : tenant->parcel;
    if (!tasks || !parcel) {
        return bwi_fail_memory(error);
    }
    bw_status status = tenant->edited ? tenant->kind->send(tenant, error) : BW_OK;
    tenant->edited = status != BW_OK;
    return status;
}

// Each bit goes to the axis on which the most cells would share a number.
static uint32_t share_bits(bwi_job *job, bw_vec3 shape, uint32_t count) {
    float crowding[3] = {shape.x, shape.y, shape.z};
    uint32_t bits = 0;
    for (; bits < LEAST_CELL_BITS || 1U << bits < CELLS_PER_POINT * count; bits++) {
        int axis = crowding[1] > crowding[0];
        axis = crowding[2] > crowding[axis] ? 2 : axis;
        crowding[axis] /= 2;
        job->bits[axis]++;
    }
    return 1U << bits;
}

// Returns the units that it takes from `at`.
static size_t lay_out(bwi_tenant *tenant, const bwi_housing *housing, uint32_t at) {
    size_t span = round_up(housing->span + 1, 8);
    bwi_job *job = &tenant->job;
    *job = (bwi_job){.count = housing->count,
                     .span = (uint32_t)span,
                     .arrays = housing->arrays,
                     .substeps = 1,
                     .gauge_words = housing->gauge_words};
    size_t cells = share_bits(job, housing->shape, max_u32(housing->count, housing->span / 2));
    const struct {
        uint32_t *address;
        size_t units;
    } parts[] = {{&job->points, housing->arrays * span},
                 {&tenant->extra, housing->extra_units},
                 {&job->sorted, housing->arrays * span},
                 {&job->keys, span / 2},
                 {&job->order, span / 4},
                 {&job->starts, cells / 4 + 1},
                 {&job->sums, cells / SCAN_CELLS / 4 + 1},
                 {&job->counts, cells / 4 + 1},
                 {&job->gauges, housing->gauge_words / 4},
                 {&tenant->tallies, 1}};
    size_t units = 0;
    for (size_t i = 0; i < sizeof parts / sizeof *parts; i++) {
        *parts[i].address = at + (uint32_t)units;
        units += round_up(parts[i].units, 8);
    }
    return units;
}

bw_status bwi_tenant_house(bwi_tenant *tenant, const bwi_housing *housing, bw_error *error) {
    bwi_swarm *swarm = tenant->swarm;
    if (housing->span / SWARM_THREADS >= swarm->gpu->limits.row_groups) {
        return bwi_fail(error, BW_ERROR_LIMIT, "a %s on this device has room for %u points",
                        tenant->kind->name, swarm->gpu->limits.row_groups * SWARM_THREADS - 1);
    }
    size_t units = lay_out(tenant, housing, 0);
    if (units > tenant->lot.size) {
        bwi_heap_give(&swarm->state, &tenant->lot);
        bw_status status = bwi_heap_take(&swarm->state, swarm->gpu, units, &tenant->lot, error);
        if (status != BW_OK) {
            return status;
        }
    }
    lay_out(tenant, housing, tenant->lot.at);
    size_t zeroed = tenant->tallies - tenant->job.counts;
    void *zeros = bwi_tenant_write(tenant, tenant->job.counts, zeroed, error);
    if (zeros) {
        memset(zeros, 0, bytes_in(zeroed));
    }
    return zeros ? BW_OK : error->status;
}

void *bwi_tenant_write(bwi_tenant *tenant, uint32_t at, size_t units, bw_error *error) {
    bwi_swarm *swarm = tenant->swarm;
    return bwi_gpu_write(swarm->gpu, &swarm->state.buffer, bytes_in(at), bytes_in(units), error);
}

const void *bwi_tenant_read(bwi_tenant *tenant, uint32_t at, size_t units, bw_error *error) {
    bwi_swarm *swarm = tenant->swarm;
    return bwi_gpu_read(swarm->gpu, &swarm->state.buffer, bytes_in(at), bytes_in(units), error);
}

bwi_task *bwi_tenant_order(bwi_tenant *tenant) {
    bwi_task *task = &tenant->tasks[tenant->task_count++];
    memset(task, 0, sizeof *task);
    task->job = tenant->job;
    task->job.unsorted = task->job.count;
    tenant->ahead = true;
    return task;
}

void *bwi_tenant_pack(bwi_tenant *tenant, size_t units, uint32_t *at) {
    *at = tenant->parcel_units;
    tenant->parcel_units += (uint32_t)units;
    return tenant->parcel + (size_t)4 * *at;
}

void bwi_tenant_pack_words(bwi_tenant *tenant, uint32_t x, uint32_t y, uint32_t z, uint32_t w) {
    const uint32_t words[] = {x, y, z, w};
    memcpy(bwi_tenant_pack(tenant, 1, &x), words, sizeof words);
}

void bwi_tenant_pack_floats(bwi_tenant *tenant, float x, float y, float z, float w) {
    const float floats[] = {x, y, z, w};
    memcpy(bwi_tenant_pack(tenant, 1, &(uint32_t){0}), floats, sizeof floats);
}

bw_status bwi_tenant_aim(bwi_tenant *tenant, uint32_t index, const bwi_wanted_output *wanted,
                         uint32_t count, bw_error *error) {
    bwi_gpu *gpu = tenant->swarm->gpu;
    if (index >= BW_MAX_DRAWINGS) {
        return bwi_fail(error, BW_ERROR_BAD_INDEX, "there is no drawing %u: a %s has %d", index,
                        tenant->kind->name, BW_MAX_DRAWINGS);
    }
    bwi_easel easel = {0};
    for (uint32_t i = 0; i < count; i++) {
        bw_vulkan_output *output = &easel.outputs[i];
        *output = wanted[i].output;
        bw_status status = bwi_gpu_check_output(gpu, output, wanted[i].width, wanted[i].count,
                                                wanted[i].name, error);
        if (status != BW_OK) {
            return status;
        }
        size_t last = output->offset + (size_t)output->stride * (wanted[i].count - 1);
        easel.ends[i] = wanted[i].count > 0 ? last + sizeof(float) * wanted[i].width : 0;
    }
    uint32_t bit = (uint32_t)(count > 0) << index;
    tenant->easels[index] = easel;
    tenant->drawings = (tenant->drawings & ~(1U << index)) | bit;
    tenant->due_drawings = (tenant->due_drawings & tenant->drawings) | bit;
    gpu->pending |= count > 0;
    return BW_OK;
}

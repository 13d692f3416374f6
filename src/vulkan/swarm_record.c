// A recording: the tenants' orders, their steps in batches, their mail and their drawings.
#include "vulkan/swarm.h"

#include "base/maths.h"
#include "vulkan/flock.h"
#include "vulkan/liquid.h"

#include <string.h>

static const bwi_tenant_kind *const kinds[] = {&bwi_flock_tenant_kind, &bwi_liquid_tenant_kind};

enum { KINDS = sizeof kinds / sizeof kinds[0] };

// Runs a statement with `it` at each.
#define FOR_TENANTS(swarm) for (bwi_tenant *it = (swarm)->tenants; it; it = it->next)

// Each is compiled when it is first used.
bwi_kernel bwi_swarm_kernel(bwi_swarm *swarm, bwi_swarm_shader shader, uint32_t variant) {
    static const char *const names[BWI_SWARM_SHADERS] = {
        "swarm_sort",   "swarm_post",  "flock_threats", "flock_step", "flock_draw",
        "liquid_press", "liquid_move", "liquid_chores", "liquid_draw"};
    bwi_kernel *kernel = &swarm->kernels[shader][variant];
    if (!kernel->pipeline && swarm->gpu->failure.status == BW_OK) {
        bwi_gpu_kernel(swarm->gpu, names[shader], &variant, 1, kernel, &swarm->gpu->failure);
    }
    return *kernel;
}

static void dispatch(bwi_swarm *swarm, const bwi_batch *batch, bwi_kernel kernel, uint32_t count) {
    bwi_gpu_dispatch(swarm->gpu, kernel, &batch->call, sizeof batch->call,
                     max_u32((count + SWARM_THREADS - 1) / SWARM_THREADS, 1), batch->job_count);
    bwi_gpu_barrier(swarm->gpu);
}

void bwi_swarm_pass(bwi_swarm *swarm, const bwi_batch *batch, bwi_swarm_shader shader,
                    uint32_t variant, uint32_t count) {
    dispatch(swarm, batch, bwi_swarm_kernel(swarm, shader, variant), count);
}

void bwi_swarm_sort(bwi_swarm *swarm, const bwi_batch *batch) {
    for (uint32_t phase = 0; phase < SORT_PHASES; phase++) {
        bool is_of_cells = phase == SORT_SUM || phase == SORT_SCAN;
        bwi_swarm_pass(swarm, batch, BWI_SWARM_SORT, phase,
                       is_of_cells ? batch->cells / SCAN_CELLS * SWARM_THREADS : batch->points);
    }
}

static bool is_due(const bwi_tenant *tenant, uint32_t drawing) {
    return tenant->due_drawings >> drawing & 1;
}

static void order_drawing(bwi_tenant *tenant, uint32_t index) {
    bwi_task *task = &tenant->tasks[tenant->task_count + index];
    memset(task, 0, sizeof *task);
    task->job = tenant->job;
    task->job.unsorted = task->job.count;
    bwi_outlet outlets[MOST_OUTPUTS];
    for (uint32_t i = 0; i < MOST_OUTPUTS; i++) {
        const bw_vulkan_output *output = &tenant->easels[index].outputs[i];
        outlets[i] = (bwi_outlet){(uint32_t)(output->offset / 4), output->stride / 4};
    }
    uint32_t *at = tenant->kind->order_drawing(tenant, index, task);
    memcpy(bwi_tenant_pack(tenant, units_for(sizeof outlets), at), outlets, sizeof outlets);
}

// Gives each tenant its place in the orders, after all of the jobs, and in the mail. Returns the
// bytes of orders, which are 0 if there is nothing to do or no room.
static size_t make_room(bwi_swarm *swarm) {
    bwi_gpu *gpu = swarm->gpu;
    size_t units = 0;
    size_t mail_units = 0;
    FOR_TENANTS(swarm) {
        units += (size_t)JOB_UNITS * (it->task_count + (it->task_count > 0));
        for (uint32_t i = 0; it->due_drawings >> i; i++) {
            if (is_due(it, i)) {
                order_drawing(it, i);
                units += JOB_UNITS;
            }
        }
    }
    if (units == 0) {
        return 0;
    }
    FOR_TENANTS(swarm) {
        it->parcel_at = (uint32_t)units;
        units += round_up(it->parcel_units, 8);
        if (it->task_count > 0) {
            it->tasks[it->task_count - 1].job.is_last = true;
            it->letters[gpu->slot] = (bwi_letter){gpu->serial, (uint32_t)mail_units, it->task_count,
                                                  it->tasks[it->task_count - 1]};
            mail_units += it->mail_units;
        }
    }
    bw_error *error = &gpu->failure;
    size_t bytes = bytes_in(units);
    bool fits =
        error->status == BW_OK &&
        bwi_gpu_reserve(gpu, &swarm->orders, BWI_ON_DEVICE, bytes, 0, error) == BW_OK &&
        bwi_gpu_reserve(gpu, &swarm->uploads[gpu->slot], BWI_TO_DEVICE, bytes, 0, error) == BW_OK &&
        bwi_gpu_reserve(gpu, &swarm->mail[gpu->slot], BWI_FROM_DEVICE, bytes_in(mail_units), 0,
                        error) == BW_OK;
    return fits ? bytes : 0;
}

// With none of the host's buffers, the mail stands in, and no pass writes to it as one.
static void bind(bwi_swarm *swarm, uint64_t hosts, size_t host_bytes) {
    const bwi_range ranges[BWI_BINDINGS] = {
        range_of(&swarm->state.buffer), range_of(&swarm->orders),
        range_of(&swarm->mail[swarm->gpu->slot]),
        hosts ? (bwi_range){hosts, 0, host_bytes} : range_of(&swarm->mail[swarm->gpu->slot])};
    bwi_gpu_bind(swarm->gpu, ranges);
}

// A batch that follows the last.
static void start_batch(bwi_batch *batch) {
    *batch = (bwi_batch){.call.first_job = batch->call.first_job + batch->job_count,
                         .sort_mask = UINT32_MAX};
}

static void add_job(bwi_batch *batch, const bwi_tenant *tenant, uint32_t index) {
    const bwi_swarm *swarm = tenant->swarm;
    bwi_task task = tenant->tasks[index];
    bwi_job *job = &task.job;
    job->parcel = tenant->parcel_at;
    job->mail = tenant->letters[swarm->gpu->slot].at;
    size_t place = batch->call.first_job + batch->job_count++;
    memcpy(swarm->uploads[swarm->gpu->slot].bytes + place * sizeof task, &task, sizeof task);
    batch->points = max_u32(batch->points, job->unsorted);
    batch->cells = max_u32(batch->cells, 1U << (job->bits[0] + job->bits[1] + job->bits[2]));
    batch->substeps = max_u32(batch->substeps, job->substeps);
    batch->sort_mask &= job->sort_mask;
}

static void record_steps(bwi_swarm *swarm, const bwi_tenant_kind *kind, bwi_batch *batch) {
    for (uint32_t step = 0;; step++) {
        start_batch(batch);
        FOR_TENANTS(swarm) {
            if (it->kind == kind && step < it->task_count) {
                add_job(batch, it, step);
                batch->needs |= kind->needs(&it->tasks[step]);
            }
        }
        if (batch->job_count == 0) {
            return;
        }
        kind->record_step(swarm, batch);
    }
}

static void record_mail(bwi_swarm *swarm, bwi_batch *batch) {
    start_batch(batch);
    FOR_TENANTS(swarm) {
        if (it->task_count > 0) {
            add_job(batch, it, it->task_count - 1);
        }
    }
    if (batch->job_count > 0) {
        bwi_swarm_pass(swarm, batch, BWI_SWARM_POST, 0, 1);
    }
}

// A dispatch for each of the host's buffers.
static void write_outputs(const bwi_tenant *tenant, const bwi_easel *easel, bwi_kernel kernel,
                          uint32_t job) {
    uint32_t done = 0;
    for (uint32_t i = 0; i < MOST_OUTPUTS; i++) {
        uint64_t buffer = easel->outputs[i].buffer;
        bwi_batch one = {.call.first_job = job, .job_count = 1};
        size_t bytes = 0;
        for (uint32_t k = i; buffer && !(done >> i & 1) && k < MOST_OUTPUTS; k++) {
            if (easel->outputs[k].buffer == buffer) {
                one.call.outputs |= 1U << k;
                bytes = easel->ends[k] > bytes ? easel->ends[k] : bytes;
            }
        }
        done |= one.call.outputs;
        if (bytes > 0) {
            bind(tenant->swarm, buffer, bytes);
            dispatch(tenant->swarm, &one, kernel, tenant->job.count);
        }
    }
}

static void record_drawings(bwi_swarm *swarm, const bwi_tenant_kind *kind, uint32_t index,
                            bwi_batch *batch) {
    start_batch(batch);
    FOR_TENANTS(swarm) {
        if (it->kind == kind && is_due(it, index)) {
            add_job(batch, it, it->task_count + index);
            bwi_gpu_fill(swarm->gpu,
                         (bwi_range){swarm->state.buffer.handle, bytes_in(it->tallies), BWI_UNIT},
                         0);
        }
    }
    if (batch->job_count == 0) {
        return;
    }
    bwi_gpu_barrier(swarm->gpu);
    bind(swarm, 0, 0);
    bwi_kernel kernel = kind->record_drawing(swarm, batch);
    uint32_t job = batch->call.first_job;
    FOR_TENANTS(swarm) {
        if (it->kind == kind && is_due(it, index)) {
            write_outputs(it, &it->easels[index], kernel, job++);
        }
    }
}

static void record_orders(bwi_swarm *swarm, size_t bytes) {
    const bwi_buffer *upload = &swarm->uploads[swarm->gpu->slot];
    FOR_TENANTS(swarm) {
        memcpy(upload->bytes + bytes_in(it->parcel_at), it->parcel, bytes_in(it->parcel_units));
    }
    bwi_gpu_copy(swarm->gpu, (bwi_range){upload->handle, 0, bytes}, swarm->orders.handle, 0);
    bwi_gpu_barrier(swarm->gpu);
    bind(swarm, 0, 0);
    bwi_batch batch = {0};
    for (int kind = 0; kind < KINDS; kind++) {
        record_steps(swarm, kinds[kind], &batch);
    }
    record_mail(swarm, &batch);
    for (uint32_t i = 0; i < KINDS * BW_MAX_DRAWINGS; i++) {
        record_drawings(swarm, kinds[i % KINDS], i / KINDS, &batch);
    }
}

void bwi_swarm_record(bwi_gpu_client *client, bwi_gpu *gpu) {
    (void)gpu;
    bwi_swarm *swarm = (bwi_swarm *)client;
    size_t bytes = make_room(swarm);
    if (bytes > 0) {
        record_orders(swarm, bytes);
    }
    FOR_TENANTS(swarm) {
        it->task_count = it->parcel_units = 0;
        it->due_drawings = 0;
    }
}

// Flocks and liquids on a device, as one client. They share a buffer of state and the cell sort,
// and each pass is one dispatch for all of a kind.
//
// A tenant's own struct keeps its parameters and its roster. Its particles there are those of the
// last read-back, and go to the device again, whole, after they are edited.
#ifndef BILLOW_VULKAN_SWARM_H
#define BILLOW_VULKAN_SWARM_H

#include "vulkan/heap.h"
#include "vulkan/shaders/swarm_records.h"

typedef struct bwi_swarm bwi_swarm;
typedef struct bwi_tenant bwi_tenant;

typedef union bwi_task {
    bwi_job job;
    bwi_flock_job flock;
    bwi_flock_drawing instances;
    bwi_liquid_job liquid;
    bwi_liquid_drawing vertices;
} bwi_task;

// What some job of a batch needs.
enum { BWI_NEEDS_RICH = 1, BWI_NEEDS_FIRST = 2, BWI_NEEDS_MOVERS = 4, BWI_NEEDS_MIXING = 8 };

// Jobs that are dispatched together, and the most that any of them has.
typedef struct bwi_batch {
    bwi_swarm_call call;
    uint32_t job_count;
    uint32_t points, cells, substeps;
    uint32_t sort_mask;
    uint32_t needs;
} bwi_batch;

// Mail that is on its way, or has not been opened. The serial is 0 for none.
typedef struct bwi_letter {
    uint64_t serial;
    uint32_t at;
    uint32_t task_count;
    bwi_task last;
} bwi_letter;

// Where a drawing goes.
typedef struct bwi_easel {
    bw_vulkan_output outputs[MOST_OUTPUTS];
    size_t ends[MOST_OUTPUTS];
} bwi_easel;

typedef struct bwi_tenant_kind {
    const char *name;
    size_t size; // Of a struct that starts with the tenant.

    // Houses it, and writes all of its state.
    bw_status (*send)(bwi_tenant *tenant, bw_error *error);
    bw_status (*fetch)(bwi_tenant *tenant, bw_error *error);
    void (*open)(bwi_tenant *tenant, const bwi_letter *letter, const uint32_t *mail);

    // It is back on the CPU, perhaps with no read-back. This may be null.
    void (*part)(bwi_tenant *tenant);

    uint32_t (*needs)(const bwi_task *task);
    void (*record_step)(bwi_swarm *swarm, bwi_batch *batch);

    // The first returns the task's field for its outlets. The second ends before the writes into
    // the host's buffers, and returns the kernel that makes them.
    uint32_t *(*order_drawing)(bwi_tenant *tenant, uint32_t index, bwi_task *task);
    bwi_kernel (*record_drawing)(bwi_swarm *swarm, bwi_batch *batch);
} bwi_tenant_kind;

struct bwi_tenant {
    bwi_tenant *next;
    bwi_tenant **holder; // It is made null when the tenant leaves.
    const bwi_tenant_kind *kind;
    bwi_swarm *swarm;
    bwi_arena arena; // Holds this too.
    void *object;

    bool ahead;  // The device has stepped since the last read-back.
    bool edited; // The host has the newer state.
    bwi_lot lot, scenery;
    bwi_job job;      // As the next starts.
    uint32_t tallies; // A unit that is zeroed before each drawing.
    uint32_t extra;   // Where the kind's own arrays start.

    // For the next recording.
    bwi_task *tasks;
    uint32_t task_count;
    uint32_t *parcel;
    uint32_t parcel_units;
    uint32_t parcel_at;
    uint32_t mail_units;
    bwi_letter letters[BWI_MOST_SLOTS];

    uint32_t drawings, due_drawings; // A bit for each.
    bwi_easel easels[BW_MAX_DRAWINGS];
};

typedef enum bwi_swarm_shader {
    BWI_SWARM_SORT,
    BWI_SWARM_POST,
    BWI_FLOCK_THREATS,
    BWI_FLOCK_STEP,
    BWI_FLOCK_DRAW,
    BWI_LIQUID_PRESS,
    BWI_LIQUID_MOVE,
    BWI_LIQUID_CHORES,
    BWI_LIQUID_DRAW,
    BWI_SWARM_SHADERS,
} bwi_swarm_shader;

struct bwi_swarm {
    bwi_gpu_client client;
    bwi_gpu *gpu;
    bwi_tenant *tenants;
    uint32_t tenant_count;
    bwi_heap state;
    bwi_buffer orders;
    bwi_buffer uploads[BWI_MOST_SLOTS], mail[BWI_MOST_SLOTS];
    bwi_kernel kernels[BWI_SWARM_SHADERS][SORT_PHASES];
};

// swarm.c. A failure changes nothing.
bw_status bwi_tenant_admit(bwi_gpu *gpu, const bwi_tenant_kind *kind, void *object,
                           bwi_tenant **holder, bw_error *error);
void bwi_tenant_evict(bwi_tenant *tenant);

// Waits, and brings the host's state up to date, unless it is already.
bw_status bwi_tenant_fetch(bwi_tenant *tenant, bw_error *error);
void bwi_tenant_open_mail(bwi_tenant *tenant);

// Before a frame: sends edits, and makes room for its steps and for a parcel of this many units.
bw_status bwi_tenant_prepare(bwi_tenant *tenant, uint32_t step_count, size_t units,
                             bw_error *error);

// What a tenant keeps on the device.
typedef struct bwi_housing {
    uint32_t count, span, arrays;
    bw_vec3 shape; // The cells that it is likely to cover along each axis, in proportion.
    uint32_t gauge_words;
    size_t extra_units;
} bwi_housing;

// Takes a lot, lays out the job in it, and zeroes what must start at zero.
bw_status bwi_tenant_house(bwi_tenant *tenant, const bwi_housing *housing, bw_error *error);

// Memory to fill, which goes to an address, and memory that has come from one. Null is a failure.
void *bwi_tenant_write(bwi_tenant *tenant, uint32_t at, size_t units, bw_error *error);
const void *bwi_tenant_read(bwi_tenant *tenant, uint32_t at, size_t units, bw_error *error);

// While it steps. These have room.
bwi_task *bwi_tenant_order(bwi_tenant *tenant);
void *bwi_tenant_pack(bwi_tenant *tenant, size_t units, uint32_t *at);
void bwi_tenant_pack_words(bwi_tenant *tenant, uint32_t x, uint32_t y, uint32_t z, uint32_t w);
void bwi_tenant_pack_floats(bwi_tenant *tenant, float x, float y, float z, float w);

// Checks outputs of these widths and counts, and takes them. None stops the drawing.
typedef struct bwi_wanted_output {
    const char *name;
    bw_vulkan_output output;
    uint32_t width, count;
} bwi_wanted_output;

bw_status bwi_tenant_aim(bwi_tenant *tenant, uint32_t index, const bwi_wanted_output *wanted,
                         uint32_t count, bw_error *error);

// swarm_record.c. A pass has an invocation for each of `count` things in each job, and a barrier.
void bwi_swarm_record(bwi_gpu_client *client, bwi_gpu *gpu);
bwi_kernel bwi_swarm_kernel(bwi_swarm *swarm, bwi_swarm_shader shader, uint32_t variant);
void bwi_swarm_pass(bwi_swarm *swarm, const bwi_batch *batch, bwi_swarm_shader shader,
                    uint32_t variant, uint32_t count);
void bwi_swarm_sort(bwi_swarm *swarm, const bwi_batch *batch);

// A gauge of two words.
static inline uint64_t wide_at(const uint32_t *mail, uint32_t word) {
    return (uint64_t)mail[word + 1] << 32 | mail[word];
}

#endif

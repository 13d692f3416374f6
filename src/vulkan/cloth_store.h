// Inside a store. shaders/cloth_records.h has what its buffers hold.
#ifndef BILLOW_VULKAN_CLOTH_STORE_H
#define BILLOW_VULKAN_CLOTH_STORE_H

#include "base/error.h"
#include "cloth/outfit.h"
#include "vulkan/cloth.h"
#include "vulkan/heap.h"
#include "vulkan/shaders/cloth_records.h"

#include <string.h>

// Something that never changes, and is on the device once for all that use it.
typedef struct bwi_stock {
    const void *source;
    bwi_lot run;
    uint32_t users;
    uint32_t patch_count; // For a fabric that is cut into patches.
} bwi_stock;

// What a pass has to dispatch: a bit for each route, and these.
enum {
    BWI_RICH_ROUTES = 8, // Added to a whole cloth's route.
    BWI_SMALL_WORK = 1 << 12,
    BWI_LARGE_WORK = 1 << 13,
    BWI_RICH_WORK = 1 << 14,
    BWI_LARGE_SURFACE = 1 << 15,
    BWI_WIDE_BEGINNING = 1 << 16, // A step starts by visiting every slot.
};

// Later passes share the last two entries, by whether they are odd.
enum { BWI_LISTED_PASSES = 32 };

// What one thread has ordered for the coming recording.
typedef struct bwi_desk {
    _Alignas(64) bwi_lot orders; // The room that it has left,
    bwi_lot scratch;
    uint32_t pass_count;
    uint32_t large_substeps; // and the most that a large cloth takes.
    uint32_t work[BWI_LISTED_PASSES];
} bwi_desk;

// Small cloths take a workgroup each, and large ones many. Each has a row of every dispatch.
typedef struct bwi_roster {
    uint32_t count;
    uint32_t *first_orders;
    struct bwi_resident **residents;
    uint32_t most_slots, most_patches, most_colours[2]; // Since it was last empty.
} bwi_roster;

typedef struct bwi_posting {
    uint64_t serial; // 0 if there is none.
    uint64_t frame;
    uint32_t showing;
} bwi_posting;

typedef struct bwi_resident {
    bwi_store *store;
    uint64_t serial; // Of the recording that the next two are for.
    uint32_t last_order, next_pass;
    uint32_t fabric;
    bwi_lot state, mail;
    uint32_t mail_units; // For each slot.
    uint32_t route, row;
    uint32_t pose_count;
    uint32_t frame_users; // The targets that its particles move.
    bool rich;            // Whatever its parameters.
    bool moved_in_step;
    bool reads_back;
    bool has_tidings;
    bool has_untold_divergence;

    // Showings are numbered. Each result should be one of them, and on the host is another.
    uint32_t showings, wanted[2], held[2];
    uint32_t divergences;
    uint64_t collected; // The serial of the last mail that was opened.
    bwi_posting postings[BWI_MOST_SLOTS];
    bwi_tidings tidings;

    bwi_cloth *cloth;
    const bw_outfit *outfit;
    uint32_t plane_joint_count;
    uint32_t *plane_joints;
    uint32_t *targets; // Null, or for each mesh and attribute the store's target, or BW_NONE.
} bwi_resident;

typedef struct bwi_target_mesh {
    bwi_resident *resident;
    uint32_t entry; // In the resident's targets.
    uint64_t buffer;
    size_t start, end; // The bytes that it writes.
    bwi_deforming job;
} bwi_target_mesh;

typedef enum bwi_cloth_kernel {
    BWI_WHOLE_KERNEL, // One for each size.
    BWI_COLOURS_KERNEL = BY_COLOURS,
    BWI_PATCHES_KERNEL = BY_PATCHES,
    BWI_BEGIN_KERNEL,
    BWI_CHORES_KERNEL,
    BWI_WIDE_CHORES_KERNEL,
    BWI_DEFORM_KERNEL,
    BWI_CLOTH_KERNELS,
} bwi_cloth_kernel;

struct bwi_store {
    bwi_gpu_client client;
    bwi_arena arena; // Holds this too.
    bwi_gpu *gpu;
    void (*leave)(void *owner);
    void *owner;
    bwi_kernel kernels[BWI_CLOTH_KERNELS][2]; // Lean and rich, each made when first needed.

    bwi_heap fabrics, states, mail;
    uint64_t mail_since; // Earlier recordings wrote to a buffer that is gone.
    uint32_t stock_count;
    bwi_stock *stocks; // In order of source.
    bwi_roster rosters[2];
    uint32_t target_count;
    bwi_target_mesh *targets;
    struct bwi_keyed *target_order; // By buffer, with as much room again for sorting.
    bool targets_are_sorted;

    bwi_buffer uploads[BWI_MOST_SLOTS];
    bwi_buffer orders;
    size_t order_units; // What all residents would upload for one step.
    uint32_t desk_count;
    bwi_desk *desks;
    atomic_size_t ordered; // It goes on past the upload's end when there is no room.
    atomic_size_t scratch_taken;
    size_t most_ordered;
    atomic_bool names_volumes; // Some order that has not been recorded does.
};

// Data on its way to the device. A failure shows in the arena, after which nothing is added.
typedef struct bwi_parcel {
    bwi_arena arena;
    uint32_t *words;
    size_t units;
    uint32_t patch_count;
    bool too_dense; // For patches.
} bwi_parcel;

// cloth_pack.c. Adding returns the address of so many zeroed bytes, and may move the words.
uint32_t bwi_parcel_add(bwi_parcel *parcel, size_t bytes);
void bwi_pack_fabric(bwi_parcel *parcel, const bwi_cloth *cloth, uint32_t patch_capacity);
void bwi_pack_volume(bwi_parcel *parcel, const bw_volume *volume);
void bwi_pack_mesh(bwi_parcel *parcel, const bwi_cloth *cloth, uint32_t mesh);

bool bwi_fabric_has_maps(const bwi_fabric *fabric);

// Lists the joints that a fabric has planes on, given room for one a fence, and counts them.
uint32_t bwi_list_plane_joints(const bwi_fabric *fabric, uint32_t *joints);

// cloth_courses.c. The fabric's record is at the start of the parcel. A capacity of 0 cuts no
// patches.
void bwi_pack_courses(bwi_parcel *parcel, const bwi_fabric *fabric, uint32_t patch_capacity);

// cloth_stock.c. Holding finds the stock if it is there, and adding sends a parcel and frees it.
const bwi_stock *bwi_store_find(const bwi_store *store, const void *source);
const bwi_stock *bwi_store_hold(bwi_store *store, const void *source);
const bwi_stock *bwi_store_add(bwi_store *store, const void *source, bwi_parcel *parcel,
                               bw_error *error);
void bwi_store_drop(bwi_store *store, const void *source);

// cloth_kernels.c. The first gives the slots that fit in a route's shared memory.
uint32_t bwi_route_capacity(const bwi_gpu_limits *limits, uint32_t route);
uint32_t bwi_kernel_threads(const bwi_gpu_limits *limits, bwi_cloth_kernel kernel);
bw_status bwi_store_compile(bwi_store *store, bwi_cloth_kernel kernel, bool rich, bw_error *error);

// cloth_mail.c. Collecting opens the mail of the present slot, so that waiting for the device never
// changes what cloth does. Catching up brings a result up to the newest that has arrived.
void bwi_resident_collect(bwi_resident *resident);
void bwi_resident_catch_up(bwi_resident *resident, uint32_t result);

// cloth_orders.c
size_t bwi_resident_order_units(const bwi_resident *resident);
bool bwi_resident_is_rich(const bwi_resident *resident, bool has_colliders);

// cloth_targets.c. Listing fills a job for each target, in the order that they are recorded.
void bwi_resident_drop_targets(bwi_resident *resident);
void bwi_store_list_jobs(bwi_store *store, bwi_deforming *jobs);
void bwi_store_record_jobs(bwi_store *store, uint32_t first_job);

// cloth_record.c. Dispatching covers any number of rows, from the call's roster on.
void bwi_store_record(bwi_gpu_client *client, bwi_gpu *gpu);
void bwi_store_dispatch(bwi_store *store, bwi_cloth_kernel kernel, bool rich, bwi_cloth_call call,
                        uint32_t groups, uint32_t rows);

static inline void *parcel_at(const bwi_parcel *parcel, size_t address) {
    return parcel->words + 4 * address;
}

static inline uint32_t slot_count_of(const bwi_fabric *fabric) {
    return fabric->block_count * BWI_LANES;
}

static inline bwi_cloth *cloth_beside(const bwi_cloth *cloth, uint32_t index) {
    return (bwi_cloth *)cloth - cloth->fabric->index + index;
}

// A state's links: one for each underlay, and then a word for each lender's frames and the bones.
static inline uint32_t links_at(const bwi_fabric *fabric) {
    return BONES_AT + 3 * fabric->pattern->bone_count;
}

static inline uint32_t arrays_at(const bwi_fabric *fabric) {
    return (uint32_t)round_up(
        links_at(fabric) + fabric->guards->underlay_count + fabric->lender_count / 4 + 1, 8);
}

// Where an array starts in a state.
static inline uint32_t array_at(const bwi_fabric *fabric, uint32_t array) {
    return arrays_at(fabric) + array * slot_count_of(fabric);
}

static inline uint32_t listed_pass(uint32_t pass) {
    return pass < BWI_LISTED_PASSES ? pass : BWI_LISTED_PASSES - 2 + pass % 2;
}

static inline bool route_is_large(uint32_t route) {
    return route >= WHOLE_SIZES;
}

static inline uint32_t float_bits(float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

#endif

// A store, and cloths coming to it and leaving it.
#include "vulkan/cloth_store.h"

#include "cloth/surface.h"

// An order has a bit for each.
enum { MOST_UNDERLAYS = 32 };

static void leave_device(bwi_gpu_client *client, bwi_gpu *gpu) {
    (void)gpu;
    const bwi_store *store = (const bwi_store *)client;
    store->leave(store->owner);
}

bwi_store *bwi_store_create(bwi_gpu *gpu, uint32_t thread_count, void (*leave)(void *owner),
                            void *owner, bw_error *error) {
    bwi_arena arena = bwi_arena_sibling(&gpu->arena);
    bwi_store *store = bwi_new(&arena, bwi_store, 1);
    bwi_desk *desks = bwi_new(&arena, bwi_desk, thread_count);
    if (!store || !desks) {
        bwi_arena_free(&arena);
        (void)bwi_fail_memory(error);
        return NULL;
    }
    store->client = (bwi_gpu_client){.record = bwi_store_record, .leave = leave_device};
    store->arena = arena;
    store->gpu = gpu;
    store->leave = leave;
    store->owner = owner;
    store->mail.residence = BWI_FROM_DEVICE;
    store->desk_count = thread_count;
    store->desks = desks;
    bwi_gpu_add_client(gpu, &store->client);
    return store;
}

void bwi_store_destroy(bwi_store *store) {
    bwi_gpu *gpu = store->gpu;
    bwi_gpu_remove_client(gpu, &store->client);
    bwi_heap_free(&store->fabrics, gpu);
    bwi_heap_free(&store->states, gpu);
    bwi_heap_free(&store->mail, gpu);
    bwi_gpu_release(gpu, &store->orders);
    for (uint32_t slot = 0; slot < gpu->slot_count; slot++) {
        bwi_gpu_release(gpu, &store->uploads[slot]);
    }
    bwi_arena_free(&store->arena);
}

const char *bwi_cloth_needs_cpu(const bwi_cloth *cloth) {
    if (cloth->fabric->limbs) {
        return "it moves joints";
    }
    if (cloth->state.parameters[BW_CLOTH_SELF_COLLISION] > 0) {
        return "it has self_collision";
    }
    if (cloth_takes_partners(cloth)) {
        return "it has cloth_collision";
    }
    if (cloth->fabric->guards->underlay_count > MOST_UNDERLAYS) {
        return "it lies on over 32 other cloths";
    }
    return NULL;
}

// With patches and without, a fabric is two stocks.
static const void *source_of(const bwi_fabric *fabric, uint32_t route) {
    return route == BY_PATCHES ? (const void *)&fabric->quad_colours : fabric;
}

// Mesa's software driver ends all loops, without a word, once an invocation has gone round them
// 65,535 times in all. A whole step of edges against a body's colliders takes more.
static bool needs_short_dispatches(const bwi_resident *resident) {
    return resident->store->gpu->limits.software && resident->outfit->collider_count > 0 &&
           cloth_has_surface_collision(resident->cloth);
}

static bw_status choose_route(const bwi_resident *resident, bw_schedule schedule, uint32_t *route,
                              bw_error *error) {
    const bwi_gpu_limits *limits = &resident->store->gpu->limits;
    const bwi_fabric *fabric = resident->cloth->fabric;
    *route = 0;
    while (*route < WHOLE_SIZES && bwi_route_capacity(limits, *route) < slot_count_of(fabric)) {
        ++*route;
    }
    if (schedule == BW_SCHEDULE_WHOLE && route_is_large(*route)) {
        return bwi_fail(error, BW_ERROR_LIMIT,
                        "it takes %u slots, and a workgroup of this device holds %u",
                        slot_count_of(fabric), bwi_route_capacity(limits, WHOLE_SIZES - 1));
    }
    if (schedule == BW_SCHEDULE_COLORS) {
        *route = BY_COLOURS;
    } else if (schedule == BW_SCHEDULE_PATCHES || route_is_large(*route) ||
               (schedule == BW_SCHEDULE_AUTOMATIC && needs_short_dispatches(resident))) {
        *route = BY_PATCHES;
    }
    return BW_OK;
}

// Where no patch is small enough, as around the hub of a fan, the automatic choice is colours.
static const bwi_stock *hold_fabric(bwi_store *store, const bwi_cloth *cloth, bw_schedule schedule,
                                    uint32_t *route, bw_error *error) {
    const bwi_stock *stock = bwi_store_hold(store, source_of(cloth->fabric, *route));
    if (stock) {
        return stock;
    }
    bwi_parcel parcel = {.arena = bwi_arena_sibling(&store->arena)};
    bwi_pack_fabric(&parcel, cloth,
                    *route == BY_PATCHES ? bwi_route_capacity(&store->gpu->limits, BY_PATCHES) : 0);
    if (!parcel.too_dense && parcel.patch_count <= store->gpu->limits.groups) {
        return bwi_store_add(store, source_of(cloth->fabric, *route), &parcel, error);
    }
    bwi_arena_free(&parcel.arena);
    if (schedule == BW_SCHEDULE_PATCHES) {
        bwi_error_set(error, BW_ERROR_LIMIT, "its constraints are too tangled for patches");
        return NULL;
    }
    *route = BY_COLOURS;
    return hold_fabric(store, cloth, schedule, route, error);
}

// Ahead of the first step, which would otherwise stall for it.
static bw_status compile_route(const bwi_resident *resident, uint32_t route, bw_error *error) {
    bwi_store *store = resident->store;
    bool rich = bwi_resident_is_rich(resident, resident->outfit->collider_count > 0);
    bool large = route_is_large(route);
    const bwi_cloth_kernel kernels[] = {BWI_BEGIN_KERNEL, (bwi_cloth_kernel)route,
                                        large ? BWI_WIDE_CHORES_KERNEL : BWI_CHORES_KERNEL,
                                        BWI_COLOURS_KERNEL};
    bw_status status = BW_OK;
    for (int i = 0; status == BW_OK && i < 3 + large; i++) {
        status = bwi_store_compile(store, kernels[i], rich, error);
    }
    return status;
}

static bool make_row(bwi_store *store, bwi_roster *roster) {
    uint32_t *orders =
        bwi_arena_reserve(&store->arena, roster->first_orders, roster->count + 1, sizeof *orders);
    roster->first_orders = orders ? orders : roster->first_orders;
    bwi_resident **residents = bwi_arena_reserve(&store->arena, (void *)roster->residents,
                                                 roster->count + 1, sizeof(bwi_resident *));
    roster->residents = residents ? residents : roster->residents;
    return orders && residents;
}

static void enrol(bwi_resident *resident, uint32_t patch_count) {
    const bwi_fabric *fabric = resident->cloth->fabric;
    bwi_roster *roster = &resident->store->rosters[route_is_large(resident->route)];
    resident->row = roster->count++;
    roster->first_orders[resident->row] = 0;
    roster->residents[resident->row] = resident;
    roster->most_slots = max_u32(roster->most_slots, slot_count_of(fabric));
    roster->most_patches = max_u32(roster->most_patches, patch_count);
    if (resident->route == BY_COLOURS) {
        uint32_t *most = roster->most_colours;
        most[HINGES] = max_u32(most[HINGES], fabric->hinge_colours.count);
        most[QUADS] = max_u32(most[QUADS], fabric->quad_colours.count);
    }
}

static void leave_route(bwi_resident *resident) {
    bwi_store *store = resident->store;
    bwi_roster *roster = &store->rosters[route_is_large(resident->route)];
    uint32_t last = --roster->count;
    roster->first_orders[resident->row] = roster->first_orders[last];
    roster->residents[resident->row] = roster->residents[last];
    roster->residents[last]->row = resident->row;
    if (last == 0) {
        *roster = (bwi_roster){0, roster->first_orders, roster->residents, .most_slots = 0};
    }
    bwi_store_drop(store, source_of(resident->cloth->fabric, resident->route));
    bwi_heap_give(&store->states, &resident->state);
}

// Takes a fabric, a state and a row, and gives up any that it had. A failure changes nothing.
static bw_status take_route(bwi_resident *resident, bw_schedule schedule, bw_error *error) {
    bwi_store *store = resident->store;
    const bwi_fabric *fabric = resident->cloth->fabric;
    uint32_t route;
    const bwi_stock *held = NULL;
    if (choose_route(resident, schedule, &route, error) != BW_OK ||
        !(held = hold_fabric(store, resident->cloth, schedule, &route, error))) {
        return error->status;
    }
    const bwi_stock stock = *held;
    bool layered = fabric->guards->tiles || fabric->guards->underlay_count > 0;
    uint32_t arrays = route_is_large(route) ? ALL_ARRAYS : layered ? LAYER_ARRAYS : PLAIN_ARRAYS;
    bwi_lot state;
    bw_status status = make_row(store, &store->rosters[route_is_large(route)])
                           ? compile_route(resident, route, error)
                           : bwi_fail_memory(error);
    if (status == BW_OK) {
        status = bwi_heap_take(&store->states, store->gpu, array_at(fabric, arrays), &state, error);
    }
    if (status != BW_OK) {
        bwi_store_drop(store, stock.source);
        return status;
    }
    if (resident->state.size > 0) {
        leave_route(resident);
    }
    resident->route = route;
    resident->fabric = stock.run.at;
    resident->state = state;
    enrol(resident, stock.patch_count);
    return BW_OK;
}

bw_status bwi_resident_reschedule(bwi_cloth *cloth, bw_schedule schedule, bw_error *error) {
    return take_route(cloth->resident, schedule, error);
}

bw_schedule bwi_resident_schedule(const bwi_cloth *cloth) {
    uint32_t route = cloth->resident->route;
    return route == BY_COLOURS   ? BW_SCHEDULE_COLORS
           : route == BY_PATCHES ? BW_SCHEDULE_PATCHES
                                 : BW_SCHEDULE_WHOLE;
}

static void drop_volumes(bwi_store *store, const bw_outfit *outfit, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        if (outfit->colliders[i].shape.volume) {
            bwi_store_drop(store, outfit->colliders[i].shape.volume);
        }
    }
}

static bw_status hold_volumes(bwi_store *store, const bw_outfit *outfit, bw_error *error) {
    for (uint32_t i = 0; i < outfit->collider_count; i++) {
        if (bwi_store_hold_volume(store, outfit->colliders[i].shape.volume, error) != BW_OK) {
            drop_volumes(store, outfit, i);
            return error->status;
        }
    }
    return BW_OK;
}

static bwi_resident *make_resident(bwi_store *store, bwi_cloth *cloth, const bw_outfit *outfit) {
    const bwi_fabric *fabric = cloth->fabric;
    const bwi_guards *guards = fabric->guards;
    bwi_resident *resident = bwi_arena_allocate(
        &store->arena, 1, sizeof *resident + guards->fence_count * sizeof(uint32_t));
    if (!resident) {
        return NULL;
    }
    *resident = (bwi_resident){.store = store,
                               .rich = bwi_fabric_has_maps(fabric) || guards->fence_count > 0 ||
                                       guards->underlay_count > 0,
                               .cloth = cloth,
                               .outfit = outfit,
                               .plane_joints = (uint32_t *)(resident + 1)};
    resident->plane_joint_count = bwi_list_plane_joints(fabric, resident->plane_joints);
    resident->pose_count = fabric->pattern->bone_count + 1 + resident->plane_joint_count;
    for (uint32_t i = 0; i < guards->underlay_count; i++) {
        resident->pose_count +=
            cloth_below(cloth, &guards->underlays[i])->fabric->pattern->bone_count;
    }
    return resident;
}

static void forget(bwi_cloth *cloth) {
    bwi_store *store = cloth->resident->store;
    bwi_heap_give(&store->mail, &cloth->resident->mail);
    bwi_arena_release(&store->arena, cloth->resident);
    cloth->resident = NULL;
}

bw_status bwi_store_admit(bwi_store *store, bwi_cloth *cloth, const bw_outfit *outfit,
                          bw_schedule schedule, bw_error *error) {
    cloth->resident = make_resident(store, cloth, outfit);
    if (!cloth->resident) {
        return bwi_fail_memory(error);
    }
    if (bwi_resident_read_back(cloth, false, error) != BW_OK ||
        hold_volumes(store, outfit, error) != BW_OK) {
        forget(cloth);
        return error->status;
    }
    if (take_route(cloth->resident, schedule, error) != BW_OK) {
        drop_volumes(store, outfit, outfit->collider_count);
        forget(cloth);
        return error->status;
    }
    store->order_units += bwi_resident_order_units(cloth->resident);
    return BW_OK;
}

void bwi_resident_evict(bwi_cloth *cloth) {
    bwi_resident *resident = cloth->resident;
    if (resident) {
        resident->store->order_units -= bwi_resident_order_units(resident);
        bwi_resident_drop_targets(resident);
        drop_volumes(resident->store, resident->outfit, resident->outfit->collider_count);
        leave_route(resident);
        forget(cloth);
    }
}

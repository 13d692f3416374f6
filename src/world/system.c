#include "world/system.h"

#include "vulkan/swarm.h"

bw_status bwi_system_add(bw_world *world, bwi_system *system, const bwi_system_kind *kind,
                         bw_error *error) {
    if (!bwi_handles_reserve(&world->systems, 1, &world->arena)) {
        return bwi_fail_memory(error);
    }
    *system = (bwi_system){kind, bwi_handles_add(&world->systems, system), NULL};
    return BW_OK;
}

void bwi_system_remove(bw_world *world, bwi_system *system) {
    bwi_handles_remove(&world->systems, system->id);
    bwi_system_destroy(system);
}

void bwi_system_destroy(bwi_system *system) {
    if (system->tenant) {
        bwi_tenant_evict(system->tenant);
    }
    system->kind->destroy(system);
}

void *bwi_find_system(bw_world *world, uint64_t id, const bwi_system_kind *kind, bwi_access access,
                      bw_status *status) {
    bwi_system *system =
        bwi_find_object(world, world ? &world->systems : NULL, id, kind->name, access, status);
    if (system && system->kind != kind) {
        *status = bwi_world_fail(world, BW_ERROR_STALE_HANDLE, "the handle is of a %s, not a %s",
                                 system->kind->name, kind->name);
        return NULL;
    }
    return system;
}

bwi_system *bwi_next_system(const bw_world *world, uint32_t *slot) {
    while (*slot < world->systems.slot_count) {
        bwi_system *system = world->systems.slots[(*slot)++].object;
        if (system) {
            return system;
        }
    }
    return NULL;
}

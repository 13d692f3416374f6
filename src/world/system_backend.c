// Moving flocks and liquids between the CPU and the world's device, and what they draw there.
#include "vulkan/flock.h"
#include "vulkan/liquid.h"
#include "world/flock.h"
#include "world/liquid.h"

bw_status bwi_system_fetch(bw_world *world, const bwi_system *system, bwi_access access,
                           bw_error *error) {
    bwi_tenant *tenant = system->tenant;
    if (!tenant) {
        return BW_OK;
    }
    if (world->busy) {
        return bwi_fail(error, BW_ERROR_BUSY, "a %s on a device is read between steps",
                        system->kind->name);
    }
    // A device that is lost leaves the last read-back, and the next step reports it.
    bw_error failure;
    if (bwi_tenant_fetch(tenant, &failure) != BW_OK && world->gpu->failure.status == BW_OK) {
        return bwi_fail(error, failure.status, "%s", failure.message);
    }
    if (access == BWI_CHANGE) {
        tenant->edited = true;
        tenant->ahead = false;
    }
    return BW_OK;
}

void bwi_world_prepare_systems(bw_world *world, float seconds) {
    bwi_timeline timeline = world->state.timeline;
    bwi_frame frame = bwi_world_next_frame(world, &timeline, seconds);
    uint32_t slot = 0;
    for (bwi_system *system; world->gpu && (system = bwi_next_system(world, &slot));) {
        bw_error error;
        if (system->tenant &&
            system->kind->prepare_orders(system, world, &frame, &error) != BW_OK) {
            bool is_read = bwi_tenant_fetch(system->tenant, &(bw_error){0}) == BW_OK;
            bwi_tenant_evict(system->tenant);
            bwi_error_append(&error, "; the %s goes on on the CPU%s", system->kind->name,
                             is_read ? "" : ", from its last read-back");
            bwi_world_report(world, &error);
        }
    }
}

static bw_status move(bw_world *world, bwi_system *system, const bwi_tenant_kind *kind,
                      void *object, bw_backend backend) {
    bw_error error;
    if (!bw_backend_name(backend)) {
        return bwi_world_fail(world, BW_ERROR_OUT_OF_RANGE, "there is no back end %u",
                              (uint32_t)backend);
    }
    bw_status status = backend == BW_BACKEND_CPU ? bwi_system_fetch(world, system, BWI_READ, &error)
                                                 : bwi_world_require_device(world);
    if (status != BW_OK) {
        return backend == BW_BACKEND_CPU ? bwi_world_report(world, &error) : status;
    }
    if (backend == BW_BACKEND_VULKAN && world->deterministic) {
        return bwi_world_fail(
            world, BW_ERROR_CONFLICT,
            "a deterministic world stays on the CPU, since devices round differently");
    }
    if (backend == BW_BACKEND_CPU && system->tenant) {
        bwi_tenant_evict(system->tenant);
    } else if (backend == BW_BACKEND_VULKAN && !system->tenant) {
        status = bwi_tenant_admit(world->gpu, kind, object, &system->tenant, &error);
    }
    return status == BW_OK ? BW_OK : bwi_world_report(world, &error);
}

static bw_backend backend_of(const bwi_system *system) {
    return system && system->tenant ? BW_BACKEND_VULKAN : BW_BACKEND_CPU;
}

static bw_status require_tenant(const bwi_system *system, bw_error *error) {
    return system->tenant ? BW_OK
                          : bwi_fail(error, BW_ERROR_CONFLICT, "the %s is not on a device",
                                     system->kind->name);
}

bw_status bw_flock_set_backend(bw_world *world, bw_flock handle, bw_backend backend) {
    bw_status status;
    bwi_flock *flock = bwi_find_flock(world, handle, BWI_CHANGE, &status);
    return flock ? move(world, bwi_flock_system(flock), &bwi_flock_tenant_kind, flock, backend)
                 : status;
}

bw_backend bw_flock_backend(bw_world *world, bw_flock handle) {
    bw_status status;
    bwi_flock *flock = bwi_find_flock(world, handle, BWI_READ, &status);
    return backend_of(flock ? bwi_flock_system(flock) : NULL);
}

bw_status bw_flock_set_instance_buffer(bw_world *world, bw_flock handle, uint32_t index,
                                       const bw_flock_view *view,
                                       const bw_vulkan_instance_layout *layout) {
    bw_status status;
    bw_error error;
    bwi_flock *flock = bwi_find_flock(world, handle, BWI_CHANGE, &status);
    if (!flock) {
        return status;
    }
    const bwi_system *system = bwi_flock_system(flock);
    bool works = require_tenant(system, &error) == BW_OK &&
                 bwi_flock_aim(system->tenant, index, view, layout, &error) == BW_OK;
    return works ? BW_OK : bwi_world_report(world, &error);
}

bw_status bw_liquid_set_backend(bw_world *world, bw_liquid handle, bw_backend backend) {
    bwi_liquid_call call = bwi_liquid_visit(world, handle, BWI_CHANGE, &(bw_error){0});
    return call.liquid ? move(world, call.system, &bwi_liquid_tenant_kind, call.liquid, backend)
                       : call_leave(&call);
}

bw_backend bw_liquid_backend(bw_world *world, bw_liquid handle) {
    bwi_liquid_call call = bwi_liquid_visit(world, handle, BWI_READ, &(bw_error){0});
    call_leave(&call);
    return backend_of(call.system);
}

bw_status bw_liquid_set_vertex_buffer(bw_world *world, bw_liquid handle, uint32_t index,
                                      bw_liquid_drawing drawing,
                                      const bw_vulkan_liquid_vertex_layout *layout) {
    bwi_liquid_call call = bwi_liquid_visit(world, handle, BWI_CHANGE, &(bw_error){0});
    if (call.liquid && call_goes_on(&call, require_tenant(call.system, call.error))) {
        call.status = bwi_liquid_aim(call.system->tenant, index, drawing, layout, call.error);
    }
    return call_leave(&call);
}

// A flock on a device.
#ifndef BILLOW_VULKAN_FLOCK_H
#define BILLOW_VULKAN_FLOCK_H

#include "flock/flock.h"
#include "space/volume.h"
#include "space/wind.h"
#include "vulkan/swarm.h"

extern const bwi_tenant_kind bwi_flock_tenant_kind;

// The most units that a step's orders take.
size_t bwi_flock_order_units(const bwi_flock *flock, uint32_t obstacle_count, uint32_t wind_count);

// Sends the hulls and fields of the world's colliders, in their order, unless they are there. The
// two cursors both start at the first.
bw_status bwi_flock_furnish(bwi_tenant *tenant, const bw_volume *(*next)(void *cursor),
                            void *first_cursor, void *second_cursor, bw_error *error);

// Orders a step, which any winds follow. They are at a time from the frame's start.
void bwi_flock_order_step(bwi_tenant *tenant, const bwi_habitat *habitat, bw_vec3 steady_wind,
                          float max_air_speed);
void bwi_flock_order_wind(bwi_tenant *tenant, const bwi_wind *wind, double seconds);

bw_status bwi_flock_aim(bwi_tenant *tenant, uint32_t index, const bw_flock_view *view,
                        const bw_vulkan_instance_layout *given, bw_error *error);

// They start its parcel.
void bwi_flock_pack_species(bwi_tenant *tenant);

// Its own arrays are its threats, its seats and its traits.
static inline uint32_t flock_traits_address(const bwi_tenant *tenant) {
    const bwi_flock *flock = tenant->object;
    return flock->traits ? tenant->extra + THREAT_UNITS + (tenant->job.count + 3) / 4 : 0;
}

static inline size_t flock_volume_units(const bw_volume *volume) {
    return 2 + (volume->kind == BW_SHAPE_HULL
                    ? volume->hull.plane_count
                    : units_for(field_node_count(&volume->field) * sizeof(float)));
}

#endif

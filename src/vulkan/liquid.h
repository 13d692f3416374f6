// A liquid on a device.
//
// The host keeps the roster. It pours, and retires the old, and each step tells the device who has
// come and gone. The device drains, and its mail tells the host.
#ifndef BILLOW_VULKAN_LIQUID_H
#define BILLOW_VULKAN_LIQUID_H

#include "liquid/stages.h"
#include "vulkan/swarm.h"

extern const bwi_tenant_kind bwi_liquid_tenant_kind;

enum { BWI_MOST_DEVICE_DRAINS = 1 << (32 - BWI_ID_BITS) };

typedef struct bwi_liquid_tenant {
    bwi_tenant tenant;
    uint32_t labels, before, pressures; // Addresses.
    uint64_t *known;                    // By id: the handle that the device has, or 0.
    uint32_t known_count;
    uint64_t known_births;
    uint64_t read_births; // As of the last read-back.

    // From the mail.
    uint32_t event_count;
    float fastest;
    bool needs_care; // Particles are caught in colliders, or all are far from the anchor.
    bool has_bodies; // The last frame moved some.

    bw_liquid_drawing kinds[BW_MAX_DRAWINGS];
    bw_vulkan_liquid_vertex_layout layouts[BW_MAX_DRAWINGS];
} bwi_liquid_tenant;

// Fails, with the reason, for a liquid that must be on the CPU.
bw_status bwi_liquid_check_for_device(const bwi_liquid *liquid, bw_error *error);

// On the caller's thread, before a frame. It waits for the last if that moved bodies.
bw_status bwi_liquid_prepare_orders(bwi_tenant *tenant, const bwi_liquid_time *time,
                                    bw_error *error);

// As their namesakes in liquid/step.c.
void bwi_liquid_order_begin(bwi_tenant *tenant, const bwi_liquid_time *time);
uint64_t bwi_liquid_order_step(bwi_tenant *tenant, const bwi_liquid_time *time, double fraction);
void bwi_liquid_order_end(bwi_tenant *tenant, const bwi_liquid_time *time);

bw_status bwi_liquid_aim(bwi_tenant *tenant, uint32_t index, bw_liquid_drawing drawing,
                         const bw_vulkan_liquid_vertex_layout *given, bw_error *error);

// A particle as the device holds it: three arrays' items, and its label.
void bwi_liquid_pack_particle(const bwi_liquid *liquid, uint32_t slot, uint32_t units[4][4]);

#endif

// Cloth on the device. A cloth that lives there is a resident of its world's store. Its parameters
// stay with the host, and whatever would change its particles becomes an order for the device.
#ifndef BILLOW_VULKAN_CLOTH_H
#define BILLOW_VULKAN_CLOTH_H

#include "cloth/cloth.h"
#include "vulkan/gpu.h"

#include <billow/cloth.h>

typedef struct bwi_store bwi_store;

// What the device last said of a cloth's points, as many frames ago as are in flight.
typedef struct bwi_tidings {
    bw_vec3 middle;
    bw_vec3 imprint[4];
} bwi_tidings;

// `leave` is called with `owner` when the device goes. It evicts every resident, and destroys the
// store.
bwi_store *bwi_store_create(bwi_gpu *gpu, uint32_t thread_count, void (*leave)(void *owner),
                            void *owner, bw_error *error);
void bwi_store_destroy(bwi_store *store);

// A collider's volume, which may be null, is on the device for as long as a resident may meet it.
bw_status bwi_store_hold_volume(bwi_store *store, const bw_volume *volume, bw_error *error);
void bwi_store_drop_volume(bwi_store *store, const bw_volume *volume);

// Makes room for a frame of so many steps, among the game's colliders.
bw_status bwi_store_prepare(bwi_store *store, uint32_t steps, uint32_t standing_colliders,
                            uint32_t worn_colliders, bw_error *error);

// Null, or what the cloth does that only the CPU can.
const char *bwi_cloth_needs_cpu(const bwi_cloth *cloth);

// Cloths that share a render mesh, or lie on one another, move together: each is admitted, and then
// each is sent, with the result that is being read. Evicting leaves a cloth as it was last fetched.
bw_status bwi_store_admit(bwi_store *store, bwi_cloth *cloth, const bw_outfit *outfit,
                          bw_schedule schedule, bw_error *error);
bw_status bwi_resident_send(bwi_cloth *cloth, uint32_t result, bw_error *error);
void bwi_resident_evict(bwi_cloth *cloth);

// These two wait. The second gives the result as it last arrived, with no wait, to a resident that
// reads back.
bw_status bwi_resident_fetch_state(bwi_cloth *cloth, uint32_t result, bw_error *error);
bw_status bwi_resident_fetch_result(bwi_cloth *cloth, uint32_t result, bw_error *error);

// Puts in the result's status any divergence that the device has told of since the last time.
void bwi_resident_tell_status(bwi_cloth *cloth, uint32_t result);

// Null while the cloth's own points are the latest that the host has.
const bwi_tidings *bwi_resident_tidings(const bwi_cloth *cloth);

bw_schedule bwi_resident_schedule(const bwi_cloth *cloth);
bw_status bwi_resident_reschedule(bwi_cloth *cloth, bw_schedule schedule, bw_error *error);
bw_status bwi_resident_read_back(bwi_cloth *cloth, bool reads_back, bw_error *error);

// The layout has been checked. One with no buffer at all stops the writing.
bw_status bwi_resident_write_to(bwi_cloth *cloth, uint32_t mesh,
                                const bw_vulkan_vertex_layout *layout, bw_error *error);

// As their namesakes in cloth/cloth.h, for a cloth on either back end.
void bwi_backend_restart(bwi_cloth *cloth, const bwi_surroundings *around);
void bwi_backend_carry(bwi_cloth *cloth, const bwi_surroundings *around);
void bwi_backend_push(bwi_cloth *cloth, bw_vec3 velocity, bw_vec3 center, float radius);
void bwi_backend_mark_start(bwi_cloth *cloth);
bw_status bwi_backend_step(bwi_cloth *cloth, const bwi_surroundings *around, const bwi_ride *ride,
                           bool keep_before);
void bwi_backend_show(bwi_cloth *cloth, const bwi_surroundings *around, const bwi_showing *showing);

// Up to so many steps, each of which first divides the velocities by `slowing`.
void bwi_resident_settle(bwi_cloth *cloth, const bwi_surroundings *around, const bwi_ride *ride,
                         uint32_t most_steps, float slowing);

#endif

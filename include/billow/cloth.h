// A cloth is one simulated piece of a worn outfit. Results are in the character's space and the
// model's units, as a skinned mesh's are: draw them with the root as their model matrix.
#ifndef BILLOW_CLOTH_H
#define BILLOW_CLOTH_H

#include <billow/outfit.h>
#include <billow/vulkan.h>

// A parameter starts at the outfit's value. Where the outfit has a map for it, each vertex gets
// this value times its factor in the map.
BW_API bw_status bw_cloth_set(bw_world *world, bw_cloth cloth, bw_cloth_parameter parameter,
                              float value);
BW_API float bw_cloth_get(bw_world *world, bw_cloth cloth, bw_cloth_parameter parameter);

// What the cloth's outfit says of it, or null.
BW_API const bw_cloth_info *bw_cloth_describe(bw_world *world, bw_cloth cloth);
BW_API const bw_cloth_mesh_info *bw_cloth_describe_mesh(bw_world *world, bw_cloth cloth,
                                                        uint32_t mesh);

// BW_OK, or what the last frame had to work around: BW_ERROR_AIR_SPEED, BW_ERROR_DIVERGED, or
// BW_ERROR_DEGENERATE while a joint that holds the cloth is scaled to nothing.
BW_API bw_status bw_cloth_status(bw_world *world, bw_cloth cloth);

// The substeps that each step takes with the present parameters, at full detail. It is refused
// during a step.
BW_API uint32_t bw_cloth_substeps(bw_world *world, bw_cloth cloth);

// Deforms one of the cloth's render meshes, in the mesh's own vertex order.
BW_API bw_status bw_cloth_read_vertices(bw_world *world, bw_cloth cloth, uint32_t mesh,
                                        const bw_vertex_layout *layout);

// A box that holds every vertex of every render mesh of the cloth, without deforming them.
BW_API bw_status bw_cloth_read_bounds(bw_world *world, bw_cloth cloth, bw_vec3 *lowest,
                                      bw_vec3 *highest);

// Each particle's position, 3 floats.
BW_API bw_status bw_cloth_read_particles(bw_world *world, bw_cloth cloth, bw_output positions,
                                         uint32_t capacity);

// Each particle as a joint: its position, and how its surroundings have turned from rest.
BW_API bw_status bw_cloth_read_frames(bw_world *world, bw_cloth cloth, bw_transform *frames,
                                      uint32_t capacity);

// An impulse: adds a velocity, in the world's axes, which fades to nothing at `radius` from a point
// in the world. A radius of INFINITY pushes the whole cloth alike.
BW_API bw_status bw_cloth_push(bw_world *world, bw_cloth cloth, bw_position center, float radius,
                               bw_vec3 velocity);

// Pulls a moving particle to a point in the world, as far as the cloth allows, until it is let go.
// A cloth is held by one particle at a time.
BW_API bw_status bw_cloth_grab(bw_world *world, bw_cloth cloth, uint32_t particle,
                               bw_position target);
BW_API bw_status bw_cloth_let_go(bw_world *world, bw_cloth cloth);

// Moves a cloth to the world's device or back, as it is, with any that share a render mesh or
// layers with it. Moving back waits. Chains, and cloth that collides with cloth, stay on the CPU
// with BW_ERROR_UNSUPPORTED. Reading a cloth on the device waits for it, unless it reads back.
BW_API bw_status bw_cloth_set_backend(bw_world *world, bw_cloth cloth, bw_backend backend);
BW_API bw_backend bw_cloth_backend(bw_world *world, bw_cloth cloth);

// The rest are for a cloth on the device, and are forgotten when it leaves.
//
// From the next step on, each frame that shows the cloth writes this mesh into the host's buffers.
// Null stops that. The buffers must outlive the frames that write them.
BW_API bw_status bw_cloth_set_vertex_buffer(bw_world *world, bw_cloth cloth, uint32_t mesh,
                                            const bw_vulkan_vertex_layout *layout);

// Each frame then sends its result to the host, and reads give the latest to arrive, with no wait.
BW_API bw_status bw_cloth_set_read_back(bw_world *world, bw_cloth cloth, bool reads_back);

// How a device goes through the colours of constraints. All give the same result, to rounding.
typedef enum bw_schedule {
    BW_SCHEDULE_AUTOMATIC,
    BW_SCHEDULE_WHOLE,   // A workgroup takes the whole step, in shared memory.
    BW_SCHEDULE_COLORS,  // A dispatch for each colour.
    BW_SCHEDULE_PATCHES, // Overlapping patches, each in a workgroup's shared memory.
} bw_schedule;

// Setting waits. The schedule in use is automatic only for a cloth on the CPU.
BW_API bw_status bw_cloth_set_schedule(bw_world *world, bw_cloth cloth, bw_schedule schedule);
BW_API bw_schedule bw_cloth_schedule(bw_world *world, bw_cloth cloth);
BW_API const char *bw_schedule_name(bw_schedule schedule); // Null past the last.

#endif

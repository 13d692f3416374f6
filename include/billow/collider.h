// Solid shapes that cloth and boids stay out of. An outfit brings its own; these are the game's.
#ifndef BILLOW_COLLIDER_H
#define BILLOW_COLLIDER_H

#include <billow/volume.h>
#include <billow/world.h>

#define BW_ALL_GROUPS 0xffffU

// The shape is given in the space of its joint, or of its placement in the world.
typedef struct bw_collider_def {
    uint32_t size;
    bw_shape shape;
    // Null stands it in the world, where it touches every character's cloth.
    bw_character character;
    uint32_t joint;    // On a character's joint, it touches that character's cloth.
    uint32_t groups;   // Touches a cloth whose collider_mask shares a bit; 1 by default.
    bw_vec3 center;    // For a capsule, of its first end. For a plane, any point on it.
    float radius;      // sphere, capsule
    bw_vec3 end;       // capsule
    float end_radius;  // capsule
    bw_vec3 half_size; // box
    bw_quat rotation;  // box, hull, field
    bw_vec3 normal;    // plane
    bool inside;       // Keeps cloth within the shape, and not out of it.
    bw_volume *volume; // hull, field: one of that shape, whose origin goes at `center`.
} bw_collider_def;
BW_DEFINE_DEFAULT(bw_collider_def)

// A collider on a joint is destroyed with its character.
BW_API bw_collider bw_collider_create(bw_world *world, const bw_collider_def *def, bw_error *error);
BW_API bw_status bw_collider_destroy(bw_world *world, bw_collider collider);

// Where a collider in the world is at the end of the coming frame. It sweeps there and drags cloth
// along, except before its first frame.
BW_API bw_status bw_collider_place(bw_world *world, bw_collider collider,
                                   const bw_placement *placement);

#endif

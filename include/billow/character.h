// A character is one skeleton in a world. It wears outfits, which find their joints by name.
#ifndef BILLOW_CHARACTER_H
#define BILLOW_CHARACTER_H

#include <billow/outfit.h>
#include <billow/world.h>

// A new character stands at the origin in its rest pose. Its first pose moves it with no jolt.
BW_API bw_character bw_character_create(bw_world *world, const bw_skeleton *skeleton,
                                        bw_error *error);
BW_API bw_status bw_character_destroy(bw_world *world, bw_character character);

// An outfit's cloths start at the character's pose. Its colliders touch its own cloths only, and no
// two outfits may move the same joint.
BW_API bw_status bw_character_wear(bw_world *world, bw_character character, bw_outfit *outfit,
                                   bw_error *error);
BW_API bw_status bw_character_take_off(bw_world *world, bw_character character,
                                       const bw_outfit *outfit);

// Cloths are numbered by outfit, in the order worn, and then as in the outfit.
BW_API uint32_t bw_character_cloth_count(bw_world *world, bw_character character);
BW_API bw_cloth bw_character_cloth(bw_world *world, bw_character character, uint32_t index);
BW_API bw_cloth bw_character_find_cloth(bw_world *world, bw_character character, const char *name);

BW_API bw_status bw_character_set(bw_world *world, bw_character character,
                                  bw_character_parameter parameter, float value);
BW_API float bw_character_get(bw_world *world, bw_character character,
                              bw_character_parameter parameter);

// The animation at the end of the coming frame. Null for the root or the pose keeps the last one.
BW_API bw_status bw_character_set_pose(bw_world *world, bw_character character,
                                       const bw_placement *root, const bw_transform *pose,
                                       uint32_t joint_count);

// The pose that goes with the last frame's result. Never feed it back as input.
BW_API bw_status bw_character_read_pose(bw_world *world, bw_character character, bw_transform *pose,
                                        uint32_t joint_count);

// Where the lift or train that the character rides is at the end of the coming frame. The root is
// still given in the world, but cloth feels only its motion within this reference frame, and the
// air travels with the frame. Null steps off; do that between one vehicle and the next.
BW_API bw_status bw_character_set_reference(bw_world *world, bw_character character,
                                            const bw_placement *reference);

// Puts every cloth back on the pose last set, at rest relative to the character. The next frame
// starts by letting it settle.
BW_API bw_status bw_character_reset(bw_world *world, bw_character character);

typedef enum bw_teleport {
    BW_TELEPORT_KEEP,  // Cloth swings on as if there had been no jump.
    BW_TELEPORT_RESET, // Cloth starts again from the new pose, and settles.
} bw_teleport;

// Says that the root jumps in the coming frame, whether it is set before or after this.
BW_API bw_status bw_character_teleport(bw_world *world, bw_character character, bw_teleport mode);

#endif

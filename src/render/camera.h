// A camera that orbits a target, in the renderer's space: right-handed, with y up.
#ifndef BILLOW_RENDER_CAMERA_H
#define BILLOW_RENDER_CAMERA_H

#include "base/maths.h"

typedef struct camera {
    bw_vec3 target;
    float yaw;           // At 0 it stands on +z, in front of a glTF model; at 90 degrees, on +x.
    float pitch;         // Above the horizon.
    float distance;      // From the target.
    float field_of_view; // From the picture's top to its bottom.
} camera;

// A place in a picture, in pixels from its top left corner, and a distance ahead of the camera.
typedef struct screen_point {
    float x, y, depth;
} screen_point;

// Its axes point right, up and backward, and its origin is the eye.
bwi_affine camera_placement(const camera *view);

// To Vulkan's clip space. Depth runs from 1 near the eye to 0 at infinity, which spreads a float's
// precision evenly.
bw_matrix camera_projection(const camera *view, uint32_t width, uint32_t height);

screen_point camera_project(const camera *view, uint32_t width, uint32_t height, bw_vec3 point);
bw_vec3 camera_unproject(const camera *view, uint32_t width, uint32_t height, screen_point point);

// The least distance at which a point, given from the target, is in a picture of this aspect.
float camera_distance_to_hold(const camera *view, float aspect, bw_vec3 offset);

#endif

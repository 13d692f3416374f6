// Debug drawing, through three callbacks that any engine can supply.
#ifndef BILLOW_DEBUG_H
#define BILLOW_DEBUG_H

#include <billow/world.h>

// Colours are 0xRRGGBB in sRGB. Heat maps run from blue through green and yellow to red.
typedef enum bw_overlay {
    BW_OVERLAY_PARTICLES = 1 << 0,    // Fixed red, moving green, touching a collider yellow.
    BW_OVERLAY_CONSTRAINTS = 1 << 1,  // Edges, in a hue for each colour batch.
    BW_OVERLAY_COLLIDERS = 1 << 2,    // Wire shapes.
    BW_OVERLAY_TETHERS = 1 << 3,      // Up to 96 a cloth; brighter when taut.
    BW_OVERLAY_MAX_DISTANCE = 1 << 4, // Up to 10 spheres a cloth, each tied to its particle.
    BW_OVERLAY_MASK = 1 << 5,         // The map of `parameter`, as a heat map up to its highest.
    BW_OVERLAY_STRETCH = 1 << 6,      // Edge stretch, as a heat map from 0 to 10%.
    BW_OVERLAY_NORMALS = 1 << 7,
    BW_OVERLAY_CONTACTS = 1 << 8, // Normals: yellow at vertices, orange between, pink on itself.
    BW_OVERLAY_BACKSTOP = 1 << 9, // Up to 96 planes a cloth, with their normals.
    BW_OVERLAY_PLANES = 1 << 10,  // The same for collider planes.
    BW_OVERLAY_LAYERS = 1 << 11,  // The same for places on the layer below, and 10 spheres.
    BW_OVERLAY_PROXY = 1 << 12,   // The edges of the mesh that is simulated: fixed red, else green.
    BW_OVERLAY_BOIDS = 1 << 13,   // Each as a point, with a line for the next 0.1 s of its way.
    BW_OVERLAY_GUIDES = 1 << 14,  // A flock's goals, attractors, paths and bounds.
} bw_overlay;

// Points are in the world, less `origin`. A null callback is skipped.
typedef struct bw_debug_draw {
    uint32_t size;
    uint32_t overlays;            // bw_overlay bits
    bw_cloth_parameter parameter; // For BW_OVERLAY_MASK; max_distance by default.
    bw_position origin;
    void (*point)(void *user, bw_vec3 position, uint32_t color);
    void (*line)(void *user, bw_vec3 start, bw_vec3 end, uint32_t color);
    void (*triangle)(void *user, const bw_vec3 corners[3], const uint32_t colors[3]);
    void *user;
} bw_debug_draw;
BW_DEFINE_DEFAULT(bw_debug_draw)

// Draws the last frame's result, but for culled characters. It is refused during a step, and
// allocates nothing.
BW_API bw_status bw_world_debug_draw(bw_world *world, const bw_debug_draw *draw);

#endif

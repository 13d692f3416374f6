// Models for boids, at each level of detail. Each is 1 long, faces +z, and has +y up.
#ifndef BILLOW_SCENES_CREATURES_H
#define BILLOW_SCENES_CREATURES_H

#include "base/arena.h"

enum { CREATURE_LEVELS = 3 };

typedef enum creature { CREATURE_BIRD, CREATURE_HAWK, CREATURE_FISH, CREATURE_SHARK } creature;

typedef struct hide_vertex {
    bw_vec3 position;
    bw_vec3 normal; // With none, the triangle is flat.
    uint32_t color; // 0xAARRGGBB in sRGB. Alpha is how much the instance's colour multiplies it.
} hide_vertex;

// Three vertices a triangle, seen from both sides.
typedef struct hide_mesh {
    hide_vertex *vertices;
    uint32_t vertex_count;
} hide_mesh;

// The arena remembers a failure, and the mesh is then left short.
void hide_add_triangle(hide_mesh *mesh, hide_vertex a, hide_vertex b, hide_vertex c,
                       bwi_arena *arena);

// Level 0 is the finest.
hide_mesh creature_mesh(creature kind, uint32_t level, bwi_arena *arena);

static inline bool creature_swims(creature kind) {
    return kind == CREATURE_FISH || kind == CREATURE_SHARK;
}

#endif

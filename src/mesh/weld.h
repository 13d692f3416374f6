// Undoing what exporters do to a surface: split seams, flat shading, back faces and flipped faces.
#ifndef BILLOW_MESH_WELD_H
#define BILLOW_MESH_WELD_H

#include "base/arena.h"

// For each vertex, the first one within `tolerance` of it that is not itself welded to an earlier
// one. Returns null when memory runs out.
uint32_t *bwi_weld(const bw_vec3 *positions, uint32_t count, float tolerance, bwi_arena *arena);

// Removes each triangle that covers the same vertices as an earlier one, and the second copy of a
// quad that is cut along its other diagonal. Each triangle has three different vertices. Returns
// false when memory runs out.
bool bwi_drop_repeated_faces(uint32_t *triangles, uint32_t *triangle_count, uint32_t vertex_count,
                             bwi_arena *arena);

// Gives each connected sheet the winding that most of its triangles have. Returns false when
// memory runs out.
bool bwi_orient_faces(uint32_t *triangles, uint32_t triangle_count, uint32_t vertex_count,
                      bwi_arena *arena);

#endif

// The orientation and position fields of Jakob, Tarini, Panozzo and Sorkine-Hornung, "Instant
// Field-Aligned Meshes" (2015), for a lattice of equilateral triangles.
#ifndef BILLOW_REMESH_FIELD_H
#define BILLOW_REMESH_FIELD_H

#include "remesh/net.h"

// For each vertex of a measured sheet, the nearest point of a lattice that runs smoothly over it,
// along its hems and through their corners. Returns null when memory runs out.
bw_vec3 *bwi_lattice_points(const bwi_net *sheet, bwi_arena *arena);

#endif

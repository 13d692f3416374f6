// Cutting a face into triangles.
#ifndef BILLOW_FORMATS_POLYGON_H
#define BILLOW_FORMATS_POLYGON_H

#include "base/arena.h"

// Writes `count - 2` triangles of corner numbers, wound as the polygon is. It may be concave, bent
// or have holes joined by a slit. A concave one costs time by the square of its corners or more,
// so the work is drawn from `tests_left`, and the result is BW_ERROR_LIMIT when that runs out.
bw_status polygon_triangulate(const bw_vec3 *corners, uint32_t count, uint32_t *triangles,
                              int64_t *tests_left, bwi_arena *arena);

#endif

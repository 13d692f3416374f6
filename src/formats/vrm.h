// What VRM 0.x, VRM 1.0 and VRM animations add to a glTF.
#ifndef BILLOW_FORMATS_VRM_H
#define BILLOW_FORMATS_VRM_H

#include "formats/asset.h"
#include "formats/vrm_springs.h"

#include <billow/humanoid.h>

// From the file's own table where it has one, and otherwise from its joints' names.
bw_status asset_find_humanoid(const asset *source, bw_humanoid *humanoid, bw_error *error);

// VRM 0.x faces -z, and every other glTF +z.
bool vrm_faces_backward(const asset *source);

// A file with no springs gives none. Each tree of VRM 0.x is a spring, with its bones in chains
// from first child to first child.
bw_status vrm_read_springs(const asset *source, bwi_arena *arena, vrm_springs *springs,
                           bw_error *error);

#endif

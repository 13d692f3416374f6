// A tree of named joints. A pose is one bw_transform a joint, each local to its parent.
#ifndef BILLOW_SKELETON_H
#define BILLOW_SKELETON_H

#include <billow/status.h>

#define BW_MAX_JOINTS 65535

// A view of arrays with joint_count entries. Whatever takes a skeleton copies it.
typedef struct bw_skeleton {
    uint32_t size;
    uint32_t joint_count;
    const char *const *names; // Unique, in UTF-8.
    const uint32_t *parents;  // BW_NONE for a root. Joints may come in any order.
    const bw_transform *rest; // The pose when no clip plays.
} bw_skeleton;
BW_DEFINE_DEFAULT(bw_skeleton)

BW_API uint32_t bw_skeleton_find(const bw_skeleton *skeleton, const char *name); // or BW_NONE

#endif

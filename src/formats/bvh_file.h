// What a BVH file says, between parsing it and making its model.
#ifndef BILLOW_FORMATS_BVH_FILE_H
#define BILLOW_FORMATS_BVH_FILE_H

#include "formats/bvh_read.h"

enum { BVH_MAX_CHANNELS = 9 };

// A channel is three times its bw_channel_target, plus its axis.
typedef struct bvh_joint {
    const char *name;
    uint32_t parent;
    float offset[3];
    uint32_t first_column;
    uint32_t channel_count;
    uint8_t channels[BVH_MAX_CHANNELS];
} bvh_joint;

typedef struct bvh_file {
    bvh_joint *joints;
    uint32_t joint_count;
    uint32_t column_count;
    uint32_t frame_count;
    double frame_time;
    float *numbers; // A row of columns for each frame.
} bvh_file;

bw_status bvh_build_model(asset_reader *reader, bvh_file file);

#endif

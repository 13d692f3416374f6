// Biovision's motion capture format: a skeleton, and one clip that is named after the file.
#ifndef BILLOW_FORMATS_BVH_READ_H
#define BILLOW_FORMATS_BVH_READ_H

#include "formats/asset_reader.h"

bool bvh_starts(byte_span text);
bw_status bvh_read(asset_reader *reader, byte_span text);

#endif

// FBX, through assimp. The library is opened only when a file needs it, so billow starts without.
#ifndef BILLOW_FORMATS_FBX_H
#define BILLOW_FORMATS_FBX_H

#include "formats/asset_reader.h"

bw_status fbx_read(asset_reader *reader, byte_span file);

#endif

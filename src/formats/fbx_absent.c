// Stands in for the FBX reader in a build without assimp's headers.
#include "formats/fbx.h"

bw_status fbx_read(asset_reader *reader, byte_span file) {
    (void)file;
    return bwi_fail(reader->error, BW_ERROR_UNSUPPORTED,
                    "it is FBX, and this billow was built without assimp; install libassimp-dev "
                    "and build again, or export the model as glTF");
}

// What the writer and the reader of a .billow file share. docs/outfit-format.md describes it.
#ifndef BILLOW_CLOTH_OUTFIT_FILE_H
#define BILLOW_CLOTH_OUTFIT_FILE_H

#include "base/hash.h"
#include "cloth/pattern.h"

#define BWI_OUTFIT_MAGIC "BILLOW\r\n"

// Offsets in the header, and sizes, in bytes.
enum {
    BWI_OUTFIT_VERSION_AT = 8,
    BWI_OUTFIT_LENGTH_AT = 12,
    BWI_OUTFIT_CHECKSUM_AT = 20,
    BWI_OUTFIT_HEADER_BYTES = 28,
    BWI_OUTFIT_TAG_BYTES = 4,
};

enum { BWI_OUTFIT_VERSION = 1 };

// Arrays of these are stored as runs of 32-bit words.
_Static_assert(sizeof(bw_transform) == 40 && sizeof(bwi_bone) == 52 &&
                   sizeof(bwi_collider_plane) == 32 && sizeof(bwi_layer_seat) == 20,
               "structs have no padding");

static inline uint64_t outfit_checksum(const unsigned char *file, size_t length) {
    return bwi_hash(0, file + BWI_OUTFIT_HEADER_BYTES, length - BWI_OUTFIT_HEADER_BYTES);
}

#endif

#include "base/hash.h"

static uint64_t mix(uint64_t hash, uint64_t word) {
    hash = (hash ^ word) * 0x9e3779b97f4a7c15U;
    return hash ^ (hash >> 29);
}

static uint64_t little_endian(const unsigned char *bytes, size_t count) {
    uint64_t word = 0;
    for (size_t i = 0; i < count; i++) {
        word |= (uint64_t)bytes[i] << (8 * i);
    }
    return word;
}

uint64_t bwi_hash(uint64_t hash, const void *bytes, size_t byte_count) {
    const unsigned char *next = bytes;
    hash = mix(hash, byte_count);
    for (; byte_count >= 8; byte_count -= 8, next += 8) {
        hash = mix(hash, little_endian(next, 8));
    }
    return mix(hash, little_endian(next, byte_count));
}

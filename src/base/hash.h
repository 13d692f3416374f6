// A 64-bit hash for spotting changed data. It is no defence against forgery.
#ifndef BILLOW_BASE_HASH_H
#define BILLOW_BASE_HASH_H

#include <billow/base.h>

// Start from any seed, and pass each result to the next call. Outfit files store this hash, so it
// never changes.
uint64_t bwi_hash(uint64_t hash, const void *bytes, size_t byte_count);

#endif

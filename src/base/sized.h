// Public structs that start with their size. A caller built against an earlier release passes a
// shorter one, and the fields that it lacks keep their defaults. Its padding may hold anything, so
// a new field must start at or past the struct's earlier size, and never in the padding at its end.
#ifndef BILLOW_BASE_SIZED_H
#define BILLOW_BASE_SIZED_H

#include <billow/status.h>

// The body of an _init function: gives the caller's struct the defaults and its size.
void bwi_sized_init(void *theirs, uint32_t their_size, const void *defaults, size_t our_size);

// Copies the caller's struct over ours, which already holds the defaults and its size.
bw_status bwi_sized_read(void *ours, const void *theirs, const char *type, bw_error *error);

// Copies as much of ours as the caller's struct has room for.
bw_status bwi_sized_write(void *theirs, const void *ours, const char *type, bw_error *error);

#endif

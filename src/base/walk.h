// One walk over an object's state serves measuring, hashing, saving, checking and restoring it, so
// that they cannot disagree.
#ifndef BILLOW_BASE_WALK_H
#define BILLOW_BASE_WALK_H

#include <billow/parameters.h>

// A struct's bytes from one field to the end of another, which leaves out padding at its end.
#define BWI_FIELDS(pointer, first, last)                                                           \
    &(pointer)->first, (size_t)((char *)(&(pointer)->last + 1) - (char *)&(pointer)->first)

// A check reads a snapshot's counts and changes nothing. Only one that passes is restored.
typedef enum bwi_action { BWI_MEASURE, BWI_HASH, BWI_SAVE, BWI_CHECK, BWI_RESTORE } bwi_action;

typedef struct bwi_walk {
    bwi_action action;
    size_t byte_count;
    uint64_t contents; // A hash of what the world holds, as opposed to the state that it is in.
    uint64_t hash;
    char *to;
    const char *from;
    size_t from_count;
    bool misfit; // A check met a count that is over its limit, or the end of the snapshot.
} bwi_walk;

// State, with no padding in it. A checksum catches damage but not forgery, so nothing restored may
// serve as an index unchecked.
void bwi_walk_visit(bwi_walk *walk, void *bytes, size_t count);

// A count that varies, up to a limit. Returns the one to walk on by, which in a check is the
// snapshot's and not the object's.
uint32_t bwi_walk_count(bwi_walk *walk, uint32_t *count, uint32_t limit);

// Something that a snapshot does not hold, and that must be the same for it to be restored.
void bwi_walk_note(bwi_walk *walk, const void *bytes, size_t count);

// After restoring, puts any value that is outside its range back to its default.
void bwi_walk_keep_in_range(const bwi_walk *walk, bw_parameter_table table, float *values);

#endif

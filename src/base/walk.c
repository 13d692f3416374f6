#include "base/walk.h"

#include "base/hash.h"
#include "base/parameters.h"

#include <string.h>

void bwi_walk_visit(bwi_walk *walk, void *bytes, size_t count) {
    if (count == 0) {
        return;
    }
    if (walk->action == BWI_HASH) {
        walk->hash = bwi_hash(walk->hash, bytes, count);
    } else if (walk->action == BWI_SAVE) {
        memcpy(walk->to + walk->byte_count, bytes, count);
    } else if (walk->action == BWI_RESTORE) {
        memcpy(bytes, walk->from + walk->byte_count, count);
    }
    walk->byte_count += count;
}

uint32_t bwi_walk_count(bwi_walk *walk, uint32_t *count, uint32_t limit) {
    if (walk->action != BWI_CHECK) {
        bwi_walk_visit(walk, count, sizeof *count);
        return *count;
    }
    uint32_t saved = 0;
    walk->misfit |= walk->byte_count + sizeof saved > walk->from_count;
    if (!walk->misfit) {
        memcpy(&saved, walk->from + walk->byte_count, sizeof saved);
    }
    walk->byte_count += sizeof saved;
    walk->misfit |= saved > limit;
    return walk->misfit ? 0 : saved;
}

void bwi_walk_note(bwi_walk *walk, const void *bytes, size_t count) {
    walk->contents = bwi_hash(walk->contents, bytes, count);
}

void bwi_walk_keep_in_range(const bwi_walk *walk, bw_parameter_table table, float *values) {
    for (uint32_t i = 0; walk->action == BWI_RESTORE && i < bw_parameter_count(table); i++) {
        if (bwi_parameter_check(table, i, values[i], NULL) != BW_OK) {
            values[i] = bw_parameter_at(table, i)->default_value;
        }
    }
}

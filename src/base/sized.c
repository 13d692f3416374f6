#include "base/sized.h"

#include "base/error.h"
#include "base/maths.h"

#include <string.h>

enum { SIZE_FIELD = sizeof(uint32_t), LARGEST_STRUCT = 4096 };

static uint32_t size_of(const void *sized) {
    uint32_t size;
    memcpy(&size, sized, sizeof size);
    return size;
}

static void copy_shared_fields(void *to, const void *from, uint32_t size) {
    memcpy((char *)to + SIZE_FIELD, (const char *)from + SIZE_FIELD, size - SIZE_FIELD);
}

static bw_status check_size(const void *theirs, const char *type, bw_error *error) {
    if (!theirs) {
        return bwi_fail(error, BW_ERROR_NULL_ARGUMENT, "the %s is null", type);
    }
    uint32_t size = size_of(theirs);
    if (size <= SIZE_FIELD || size > LARGEST_STRUCT || size % SIZE_FIELD != 0) {
        return bwi_fail(error, BW_ERROR_STRUCT_SIZE, "the %s has size %u: start from %s_default()",
                        type, size, type);
    }
    return BW_OK;
}

void bwi_sized_init(void *theirs, uint32_t their_size, const void *defaults, size_t our_size) {
    if (!theirs || their_size < SIZE_FIELD) {
        return;
    }
    memset(theirs, 0, their_size);
    memcpy(theirs, &their_size, SIZE_FIELD);
    copy_shared_fields(theirs, defaults, min_u32(their_size, (uint32_t)our_size));
}

bw_status bwi_sized_read(void *ours, const void *theirs, const char *type, bw_error *error) {
    bw_status status = check_size(theirs, type, error);
    if (status == BW_OK) {
        copy_shared_fields(ours, theirs, min_u32(size_of(ours), size_of(theirs)));
    }
    return status;
}

bw_status bwi_sized_write(void *theirs, const void *ours, const char *type, bw_error *error) {
    bw_status status = check_size(theirs, type, error);
    if (status == BW_OK) {
        copy_shared_fields(theirs, ours, min_u32(size_of(ours), size_of(theirs)));
    }
    return status;
}

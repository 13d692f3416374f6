#include "base/sort.h"

#include <string.h>

static void merge(const bwi_keyed *from, bwi_keyed *to, size_t start, size_t middle, size_t end) {
    size_t left = start;
    size_t right = middle;
    for (size_t i = start; i < end; i++) {
        bool take_left = left < middle && (right == end || from[left].key <= from[right].key);
        to[i] = from[take_left ? left++ : right++];
    }
}

void bwi_sort(bwi_keyed *entries, bwi_keyed *spare, size_t count) {
    bwi_keyed *from = entries;
    bwi_keyed *to = spare;
    for (size_t width = 1; width < count; width *= 2) {
        for (size_t start = 0; start < count; start += 2 * width) {
            size_t middle = start + width < count ? start + width : count;
            merge(from, to, start, middle, middle + width < count ? middle + width : count);
        }
        bwi_keyed *merged = to;
        to = from;
        from = merged;
    }
    if (from != entries) {
        memcpy(entries, from, count * sizeof *entries);
    }
}

uint32_t bwi_float_key(float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits & 0x80000000U ? ~bits : bits | 0x80000000U;
}

#include "base/suggest.h"

#include "base/error.h"
#include "base/maths.h"

#include <string.h>

enum { COMPARED_BYTES = 64 };

static int fold_case(char letter) {
    return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
}

static uint32_t compared_length(const char *text) {
    uint32_t length = 0;
    while (length < COMPARED_BYTES && text[length]) {
        length++;
    }
    return length;
}

// Levenshtein's distance, in which what the name has before and after the match costs a quarter,
// so that "cape" is near "Knight_Cape".
static uint32_t distance_between(const char *wanted, const char *name) {
    enum { EDIT = 4, MARGIN = 1 };
    uint32_t wanted_length = compared_length(wanted);
    uint32_t name_length = compared_length(name);
    uint32_t row[COMPARED_BYTES + 1];
    for (uint32_t j = 0; j <= name_length; j++) {
        row[j] = j * MARGIN;
    }
    for (uint32_t i = 1; i <= wanted_length; i++) {
        uint32_t diagonal = row[0];
        uint32_t insertion = i == wanted_length ? MARGIN : EDIT;
        row[0] = i * EDIT;
        for (uint32_t j = 1; j <= name_length; j++) {
            bool same = fold_case(wanted[i - 1]) == fold_case(name[j - 1]);
            uint32_t best = min_u32(row[j] + EDIT, row[j - 1] + insertion);
            best = min_u32(best, diagonal + (same ? 0 : EDIT));
            diagonal = row[j];
            row[j] = best;
        }
    }
    return row[name_length];
}

bwi_suggester bwi_suggest_start(const char *wanted) {
    return (bwi_suggester){.wanted = wanted};
}

void bwi_suggest_offer(bwi_suggester *suggester, const char *name) {
    for (uint32_t i = 0; i < suggester->count; i++) {
        if (strcmp(suggester->names[i], name) == 0) {
            return;
        }
    }
    uint32_t distance = distance_between(suggester->wanted, name);
    if (suggester->count < BWI_SUGGESTIONS) {
        suggester->count++;
    } else if (distance >= suggester->distances[BWI_SUGGESTIONS - 1]) {
        return;
    }
    uint32_t place = suggester->count - 1;
    for (; place > 0 && distance < suggester->distances[place - 1]; place--) {
        suggester->names[place] = suggester->names[place - 1];
        suggester->distances[place] = suggester->distances[place - 1];
    }
    suggester->names[place] = name;
    suggester->distances[place] = distance;
}

bw_status bwi_suggest_fail(const bwi_suggester *suggester, const char *kind, bw_error *error) {
    static const char *const openings[] = {"there are none", "the only one is", "the nearest are"};
    bwi_error_set(error, BW_ERROR_UNKNOWN_NAME, "no %s is named \"%.100s\"; %s", kind,
                  suggester->wanted, openings[min_u32(suggester->count, 2)]);
    for (uint32_t i = 0; i < suggester->count; i++) {
        const char *joiner = i + 1 < suggester->count ? "," : " and";
        bwi_error_append(error, "%s \"%.100s\"", i == 0 ? "" : joiner, suggester->names[i]);
    }
    return BW_ERROR_UNKNOWN_NAME;
}

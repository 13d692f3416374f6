// Answers a misspelt name with the nearest real ones: start, offer each real name, then fail.
#ifndef BILLOW_BASE_SUGGEST_H
#define BILLOW_BASE_SUGGEST_H

#include <billow/status.h>

enum { BWI_SUGGESTIONS = 3 };

typedef struct bwi_suggester {
    const char *wanted;
    const char *names[BWI_SUGGESTIONS]; // Nearest first.
    uint32_t distances[BWI_SUGGESTIONS];
    uint32_t count;
} bwi_suggester;

bwi_suggester bwi_suggest_start(const char *wanted);

// The name must outlive the suggester.
void bwi_suggest_offer(bwi_suggester *suggester, const char *name);

// With `kind` "clip": no clip is named "Runing"; the nearest are "Running", "Run" and "Roll".
// Returns BW_ERROR_UNKNOWN_NAME.
bw_status bwi_suggest_fail(const bwi_suggester *suggester, const char *kind, bw_error *error);

#endif

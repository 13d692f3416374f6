// Reading what a model refers to. A model may come from anyone, so a reference stays inside the
// model's folder tree unless the user allows more, and never reaches the network.
#ifndef BILLOW_FORMATS_REFERENCE_H
#define BILLOW_FORMATS_REFERENCE_H

#include "formats/bytes.h"

typedef struct reference_scope {
    const char *model_path;
    bool allow_outside;
    size_t bytes_left; // Shared by every file that is read.
} reference_scope;

// A path from the model's folder, which may be as Windows has it: with backslashes, or in another
// case than the file's. Errors quote the reference.
bw_status reference_read_path(reference_scope *scope, const char *path, bwi_arena *arena,
                              byte_span *bytes, bw_error *error);

// A data URI, or a percent-encoded path.
bw_status reference_read_uri(reference_scope *scope, const char *uri, bwi_arena *arena,
                             byte_span *bytes, bw_error *error);

#endif

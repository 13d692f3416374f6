// What the reader of each format is given, and the steps that they share.
#ifndef BILLOW_FORMATS_ASSET_READER_H
#define BILLOW_FORMATS_ASSET_READER_H

#include "formats/asset.h"
#include "formats/reference.h"

typedef struct asset_reader {
    asset *result; // Starts with an empty document.
    reference_scope references;
    bwi_arena scratch; // Freed when the reading ends.
    bw_error *error;   // Never null.
} asset_reader;

// The first few are kept. A failure is left in the asset's arena.
void asset_warn(asset *target, const char *format, ...) BWI_PRINTF(2, 3);

// As text_decode, with a warning when the encoding is a guess.
bw_status asset_decode_text(asset_reader *reader, byte_span bytes, byte_span *text);

// Turns the error of an image or a material library that cannot be had into a warning, since the
// model is whole without it. Running out of memory or past a limit stays an error.
bw_status asset_do_without(asset_reader *reader, bw_status status, const char *what);

// Looks from the folder of `referrer`, which is "" for the model itself. Exporters often write
// where a file was on the artist's machine, so its bare name is tried too.
bw_status asset_read_beside(asset_reader *reader, const char *referrer, const char *path,
                            bwi_arena *arena, byte_span *bytes);

// Adds an image to the asset: a copy of `embedded` if that has data, and otherwise the file.
bw_status asset_load_image(asset_reader *reader, const char *referrer, const char *path,
                           byte_span embedded, uint32_t *number);

// The file's name without its folder or extension, in UTF-8. Null means no memory.
const char *asset_file_stem(asset_reader *reader);

bw_status asset_create_model(asset_reader *reader, const bw_skeleton *skeleton);
bw_status asset_add_mesh(asset_reader *reader, const bw_mesh *mesh, const asset_mesh *beside);

// Replaces each name that is null, or that an earlier one has, with one that no other has: the name
// or `kind`, an underscore and its index.
bw_status asset_make_names_unique(asset_reader *reader, const char **names, uint32_t count,
                                  const char *kind);

#endif

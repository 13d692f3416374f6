// Whole files in and out. Every error names the path.
#ifndef BILLOW_FORMATS_FILE_H
#define BILLOW_FORMATS_FILE_H

#include "formats/bytes.h"

// Refuses a file of more than `limit` bytes before it takes the memory. A zero follows the bytes.
bw_status file_read(const char *path, size_t limit, bwi_arena *arena, byte_span *bytes,
                    bw_error *error);

// Writes a temporary file beside the path and renames it, so a failure leaves what was there.
bw_status file_write(const char *path, const void *data, size_t size, bw_error *error);

// Says whether file_write could write there, so that long work can fail before it starts.
bw_status file_check_writable(const char *path, bw_error *error);

// Makes a folder and any missing folders above it. One that exists is no error.
bw_status file_make_folders(const char *path, bw_error *error);

// In either case. The extension includes its dot: ".glb".
bool file_has_extension(const char *path, const char *extension);

// What follows the last slash.
const char *file_name(const char *path);

#endif

// Setups as JSON files.
#ifndef BILLOW_FORMATS_SETUP_FILE_H
#define BILLOW_FORMATS_SETUP_FILE_H

#include "formats/bytes.h"

#include <billow/setup.h>

// These check the syntax, and say the line and column of a fault. Completing or cooking the setup
// checks what it says. The caller destroys the setup.
bw_setup *setup_file_read(const char *path, bw_error *error);
bw_setup *setup_file_parse(byte_span text, bw_error *error);

// Lays the setup out for people to edit. Writing is atomic.
bw_status setup_file_write(const bw_setup *setup, const char *path, bw_error *error);
bw_status setup_file_print(const bw_setup *setup, byte_buffer *text, bw_error *error);

#endif

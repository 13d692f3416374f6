// Helps a newcomer find what to give --garment.
#ifndef BILLOW_CLI_GARMENTS_H
#define BILLOW_CLI_GARMENTS_H

#include "formats/bytes.h"

#include <billow/model.h>

// NODE if the mesh's node has one material, and otherwise NODE:MATERIAL. The text is the arena's.
const char *cli_garment_selector(const bw_model *model, uint32_t mesh, bwi_arena *arena);

// The text as a shell reads it back: quoted only if it must be.
const char *cli_shell_word(const char *text, bwi_arena *arena);

// Ends a message with as many selectors as fit, the likeliest first.
void cli_append_candidates(const bw_model *model, bw_error *error);

#endif

// Some of a model's meshes as one list of triangles, to make a proxy of or to serve as one.
#ifndef BILLOW_CLI_SHEET_H
#define BILLOW_CLI_SHEET_H

#include "base/arena.h"

#include <billow/model.h>

typedef struct cli_sheet {
    uint32_t vertex_count;
    uint32_t triangle_count;
    bw_vec3 *positions; // In the model's units and its bind pose, where cooking has its garments.
    uint32_t *triangles;
} cli_sheet;

// `chosen` has a flag for each mesh. Null takes them all.
bw_status cli_sheet_gather(cli_sheet *sheet, const bw_model *model, const bool *chosen,
                           bwi_arena *arena, bw_error *error);

#endif

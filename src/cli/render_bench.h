// `billow bench metaballs`: each way of drawing a liquid, at a size and at a tenth of it.
#ifndef BILLOW_CLI_RENDER_BENCH_H
#define BILLOW_CLI_RENDER_BENCH_H

#include "scenes/troupe.h"

#include <jansson.h>

bw_status cli_bench_metaballs(const troupe_settings *settings, uint32_t frames, json_t *figures,
                              troupe_report *report, bw_error *error);

#endif

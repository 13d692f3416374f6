// In the module that a game downloads, these stand in for code that only the tools reach.
#include "flock/flock.h"
#include "formats/obj_read.h"
#include "liquid/stages.h"

bw_status obj_read(asset_reader *reader, byte_span text) {
    (void)text;
    return bwi_fail(reader->error, BW_ERROR_UNSUPPORTED, "only \"billow/tools\" reads OBJ");
}

void bwi_flock_sketch(const bwi_flock *flock, const bwi_sketch *sketch) {
    (void)flock;
    (void)sketch;
}

void bwi_liquid_sketch(const bwi_liquid *liquid, const bw_debug_draw *draw) {
    (void)liquid;
    (void)draw;
}

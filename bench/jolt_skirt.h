// Jolt's soft bodies as a solver of the skirt benchmark, on one thread.
#ifndef BILLOW_BENCH_JOLT_SKIRT_H
#define BILLOW_BENCH_JOLT_SKIRT_H

#include "scenes/skirt_race.h"

enum { JOLT_SUBSTEPS = 5 };

BW_LINKAGE skirt_solver jolt_skirt_create(const skirt_course *course);
BW_LINKAGE const char *jolt_name(void); // With its version.

#endif

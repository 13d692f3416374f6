// What cooking makes of each drawn vertex, for the studio to show and paint over.
#ifndef BILLOW_WEB_SURVEY_H
#define BILLOW_WEB_SURVEY_H

#include <billow/setup.h>

// Returns a tree that the caller destroys, or null. web/studio/src/layers.ts describes it.
bw_setup *web_survey(const bw_model *model, const bw_setup *setup, bw_error *error);

#endif

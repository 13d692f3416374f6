// The pictures of `billow check --report`: each clip's worst frame, with its offenders marked.
#ifndef BILLOW_CLI_RENDER_REPORT_H
#define BILLOW_CLI_RENDER_REPORT_H

#include "cli/subject.h"

typedef struct cli_report cli_report;

// Makes the folder, and opens the renderer. The subject is dressed, and outlives the report.
cli_report *cli_report_open(const cli_subject *subject, const char *folder, bw_error *error);

// Draws a clip that the trial has just checked. Returns the picture's path, which lasts as long as
// the report, or null.
const char *cli_report_add(cli_report *report, const bw_trial *checked, uint32_t clip,
                           bw_error *error);

// Null is allowed. Returns `status` if that is a failure, and otherwise any failure of its own.
bw_status cli_report_close(cli_report *report, bw_status status, bw_error *error);

#endif

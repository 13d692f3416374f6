// What the files of the subject share.
#ifndef BILLOW_CLI_SUBJECT_PARTS_H
#define BILLOW_CLI_SUBJECT_PARTS_H

#include "cli/subject.h"

// Reads a model or a motion, and prints its warnings.
asset *cli_read_asset(const cli_arguments *arguments, const char *path, bw_error *error);

// Fills the subject's clips, adding to its model any that the options call for.
bw_status cli_subject_find_clips(cli_subject *subject, bw_error *error);

#endif

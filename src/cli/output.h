// Writing a file that is not a model: a setup or an outfit.
#ifndef BILLOW_CLI_OUTPUT_H
#define BILLOW_CLI_OUTPUT_H

#include "cli/subject.h"

// As cli_subject_check_output, and refuses a model's name, which a slip of the hand would destroy.
bw_status cli_check_data_output(const cli_subject *subject, const char *path, bw_error *error);

// Completes a setup for the subject's model, and writes it.
bw_status cli_write_setup(const cli_subject *subject, bw_setup *setup, const char *path,
                          bw_error *error);

#endif

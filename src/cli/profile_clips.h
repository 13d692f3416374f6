// Choosing a few clips to stand for a file that may have hundreds.
#ifndef BILLOW_CLI_PROFILE_CLIPS_H
#define BILLOW_CLI_PROFILE_CLIPS_H

#include "cli/subject.h"

enum { PROFILE_LIVELY_CLIPS = 3 };

// Those of the subject's clips in which its joints move most, liveliest first, or the rest pose.
bw_status profile_choose_clips(const cli_subject *subject, uint32_t clips[PROFILE_LIVELY_CLIPS],
                               uint32_t *count, bw_error *error);

#endif

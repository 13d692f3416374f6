// What cooking and fitting agree on, about the weights that a setup keeps.
#ifndef BILLOW_AUTHOR_FITTED_H
#define BILLOW_AUTHOR_FITTED_H

#include <billow/outfit.h>

enum { BWI_PROXY_INFLUENCES = 4 }; // The most that a drawn vertex on a proxy has, bones included.

// Tells one proxy from another.
uint32_t bwi_fitted_stamp(const bw_cloth_info *info);

#endif

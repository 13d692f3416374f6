// What every proxy must be, measured by brute force and without the remesher's own code.
#ifndef BILLOW_TESTS_TAILOR_CHECK_H
#define BILLOW_TESTS_TAILOR_CHECK_H

#include "support/tailor.h"

// Makes a proxy, and asserts that it has the budget's vertices, is manifold and wound one way, has
// no small angles, lies near the garment, is one layer and does not pass through itself.
bw_proxy *tailor_checked_proxy(const tailored *garment, uint32_t budget);

// The point of the garment that a proxy's vertex stands for.
bw_vec3 tailor_source_point(const tailored *garment, const bw_proxy_info *proxy, uint32_t vertex);

bool tailor_on_border(const bw_proxy_info *proxy, uint32_t vertex);

void assert_same_proxy(const bw_proxy *a, const bw_proxy *b);

#endif

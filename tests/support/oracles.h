// Asking other programs, run in Node. A test that does so skips until `npm ci` has been run in
// tests/oracles.
#ifndef BILLOW_TESTS_ORACLES_H
#define BILLOW_TESTS_ORACLES_H

#include "formats/asset.h"

// The Khronos validator finds no error in these files, which need no others.
void assert_valid_gltf(const char *path);
void assert_all_valid_gltf(const char *const *paths, size_t count);

// What three.js makes of each file, as tests/oracles/poses.js describes.
json_t *play_in_three(const char *const *paths, size_t count);

// How three-vrm swings each file's springs, as tests/oracles/springs.js describes.
json_t *swing_in_three_vrm(const char *const *paths, size_t count);

// The asset has the triangles, clips and posed vertices of one entry from play_in_three.
void assert_matches_three(const asset *source, const json_t *expected, const char *name);

#endif

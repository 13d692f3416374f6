// Small models and files for the tests of the model and the formats. Files go in the folder of
// support/program.h. JSON is written with ' in place of ".
#ifndef BILLOW_TESTS_SAMPLE_FILES_H
#define BILLOW_TESTS_SAMPLE_FILES_H

#include "formats/asset.h"

// Three joints; a skinned ribbon of two materials with morph targets, and a rigid badge; a clip for
// each interpolation that moves every kind of property. Fails only when the allocator does.
bw_model *sample_model(const bw_allocator *allocator, bw_error *error);

// A mesh's positions at a moment of a clip, valid until the next call.
const bw_vec3 *posed_vertices(const bw_model *model, uint32_t mesh, uint32_t clip, float time);

// One white pixel.
byte_span sample_png(void);

// These return the path, as program_path does.
const char *write_bytes(const char *name, const void *bytes, size_t size);
const char *write_text(const char *name, const char *text);
const char *write_json(const char *name, const char *json);

// Writes sample.gltf: one triangle on one node, over a buffer whose view 0 is the triangle's
// positions, which are accessor 0, and whose view 1 is `data`. The top-level members in `changes`
// replace its own, but "accessors" and "bufferViews" add to its lists.
const char *write_gltf(const char *changes, const void *data, size_t size);

// The asset is valid until the next call.
const asset *must_read(const char *path);

#define assert_unreadable(path, status, part) check_unreadable(path, status, part, HERE)
void check_unreadable(const char *path, bw_status status, const char *part, const char *file,
                      int line);

#endif

// A glTF file as JSON to edit, so that what billow does not know about survives.
//
// A document is self-contained. Reading one gathers every buffer view into one buffer, expands
// compressed views, and moves each image that it finds into a view. Every index in the file keeps
// its meaning. The JSON has no "buffers": the writers add that.
#ifndef BILLOW_FORMATS_GLTF_DOCUMENT_H
#define BILLOW_FORMATS_GLTF_DOCUMENT_H

#include "formats/bytes.h"

#include <jansson.h>

typedef struct gltf_document {
    json_t *json;
    byte_buffer binary;
    bwi_arena arena; // Its `failed` also remembers a failed edit, which the writers then report.
} gltf_document;

// Both return null when memory runs out.
gltf_document *gltf_document_create(void);
gltf_document *gltf_document_copy(const gltf_document *document);
void gltf_document_destroy(gltf_document *document);

// An item of a top-level list, as in gltf_item(document, "nodes", 3), or null.
json_t *gltf_item(const gltf_document *document, const char *list, uint32_t index);
uint32_t gltf_count(const gltf_document *document, const char *list);

// The index under `key`, or BW_NONE when there is none.
uint32_t gltf_index(const json_t *object, const char *key);

// Edits. Each takes over the reference to its value, which may be the null of a failed json_pack.
// gltf_append makes the list when `object` lacks it, and returns the item's index, or BW_NONE.
void gltf_set(gltf_document *document, json_t *object, const char *key, json_t *value);
uint32_t gltf_append(gltf_document *document, json_t *object, const char *list, json_t *item);
json_t *gltf_number_list(const float *numbers, uint32_t count);

// The mesh or the skin of a node, copied first if another node uses it too, or made if it has none.
json_t *gltf_own_item(gltf_document *document, json_t *node, const char *key, const char *list);

// An accessor's `count` elements, each of `width` numbers, tightly packed.
typedef struct gltf_floats {
    float *values;
    uint32_t count;
    uint32_t width;
} gltf_floats;

typedef struct gltf_integers {
    uint32_t *values;
    uint32_t count;
    uint32_t width;
} gltf_integers;

// These read any accessor: sparse, interleaved or quantised. Floats are checked to be finite, and
// integers must be stored as unsigned ones.
bw_status gltf_read_floats(const gltf_document *document, uint32_t accessor, bwi_arena *arena,
                           gltf_floats *floats, bw_error *error);
bw_status gltf_read_integers(const gltf_document *document, uint32_t accessor, bwi_arena *arena,
                             gltf_integers *integers, bw_error *error);

// What an accessor is for, which decides its view's target and whether it states its bounds.
typedef enum gltf_use {
    GLTF_USE_DATA,      // Animation values and inverse bind matrices.
    GLTF_USE_TIMES,     // An animation's input.
    GLTF_USE_ATTRIBUTE, // Any vertex attribute but a position.
    GLTF_USE_POSITIONS, // Of a primitive or of a morph target.
    GLTF_USE_INDICES,
} gltf_use;

// These return the new accessor's index, or BW_NONE. The count is at least 1, and the width is 1,
// 2, 3, 4 or 16. Integers are stored in 16 bits when they all fit, as JOINTS_n must be.
uint32_t gltf_append_floats(gltf_document *document, const float *values, uint32_t count,
                            uint32_t width, gltf_use use);
uint32_t gltf_append_integers(gltf_document *document, const uint32_t *values, uint32_t count,
                              uint32_t width, gltf_use use);

// Returns the index of a new buffer view with these bytes, or BW_NONE.
uint32_t gltf_append_view(gltf_document *document, byte_span bytes);

// A view's bytes, valid until the next append. Null data when there is no such view.
byte_span gltf_view_bytes(const gltf_document *document, uint32_t view);

// Writes one file that needs no other, atomically: JSON with a data URI when the path ends in
// ".gltf", and otherwise GLB.
bw_status gltf_document_write(const gltf_document *document, const char *path, bw_error *error);

#endif

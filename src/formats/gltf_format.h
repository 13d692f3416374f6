// The numbers and names that the glTF 2.0 specification fixes, and typed reads of checked JSON.
#ifndef BILLOW_FORMATS_GLTF_FORMAT_H
#define BILLOW_FORMATS_GLTF_FORMAT_H

#include "formats/gltf_document.h"

enum {
    GLB_MAGIC = 0x46546c67,
    GLB_VERSION = 2,
    GLB_HEADER_SIZE = 12,
    GLB_CHUNK_HEADER_SIZE = 8,
    GLB_JSON_CHUNK = 0x4e4f534a,
    GLB_BINARY_CHUNK = 0x004e4942,
};

enum {
    GLTF_BYTE = 5120,
    GLTF_UNSIGNED_BYTE = 5121,
    GLTF_SHORT = 5122,
    GLTF_UNSIGNED_SHORT = 5123,
    GLTF_UNSIGNED_INT = 5125,
    GLTF_FLOAT = 5126,
};

enum { GLTF_ARRAY_BUFFER = 34962, GLTF_ELEMENT_ARRAY_BUFFER = 34963 };
enum { GLTF_TRIANGLES = 4, GLTF_TRIANGLE_STRIP, GLTF_TRIANGLE_FAN };
enum { GLTF_NEAREST = 9728 };
enum { GLTF_REPEAT = 10497, GLTF_CLAMP_TO_EDGE = 33071, GLTF_MIRRORED_REPEAT = 33648 };

#define GLTF_DRACO "KHR_draco_mesh_compression"

// Each ends with null, and is in the order of its enumeration in <billow/model.h> or asset.h.
extern const char *const gltf_channel_targets[];
extern const char *const gltf_interpolations[];
extern const char *const gltf_alpha_modes[];

// Each of these gives the fallback, or leaves the output alone, when the key is absent.
uint32_t gltf_whole(const json_t *object, const char *key, uint32_t fallback);
const char *gltf_text(const json_t *object, const char *key, const char *fallback);
void gltf_number(const json_t *object, const char *key, float *number);
void gltf_numbers(const json_t *object, const char *key, float *numbers, uint32_t count);

// Which of `choices` the text is: the first when it is absent, and BW_NONE when it is another.
uint32_t gltf_choice(const json_t *object, const char *key, const char *const *choices);

uint32_t gltf_index_at(const json_t *list, size_t item);
json_t *gltf_extension(const json_t *object, const char *name);

// The media type that an image's first bytes show, or null. Core types need no extension.
const char *gltf_core_image_type(byte_span image);
const char *gltf_image_type(byte_span image);

// Appends bytes to the document's buffer, and points a view at them.
void gltf_fill_view(gltf_document *document, json_t *view, byte_span bytes);

#endif

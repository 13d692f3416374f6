// Reading glTF. The JSON is checked first, so the steps after that trust its types and indices.
#ifndef BILLOW_FORMATS_GLTF_READ_H
#define BILLOW_FORMATS_GLTF_READ_H

#include "formats/asset_reader.h"
#include "formats/gltf_format.h"

bw_status gltf_read_glb(asset_reader *reader, byte_span file);

// The JSON is UTF-8, and `chunk` is a GLB's binary chunk, or empty.
bw_status gltf_read(asset_reader *reader, byte_span json, byte_span chunk);

// The steps of gltf_read, in order.
bw_status gltf_check_support(const json_t *root, bw_error *error);
bw_status gltf_check_structure(json_t *root, bw_error *error);
bw_status gltf_check_size(const gltf_document *document, bw_error *error);
double gltf_accessor_numbers(const gltf_document *document, uint32_t index);
bw_status gltf_gather(asset_reader *reader, byte_span chunk);
bw_status gltf_read_meshes(asset_reader *reader);
bw_status gltf_read_clips(asset_reader *reader);

// Whether a top-level list of extensions, such as "extensionsRequired", has this one.
bool gltf_lists_extension(const json_t *root, const char *list, const char *name);

// Expands a view's meshopt stream into `size` bytes.
bw_status gltf_meshopt_expand(const json_t *compression, byte_span stream, uint8_t *output,
                              size_t size, bw_error *error);

// Which UVs a material's image uses, and the map that KHR_texture_transform applies to them.
typedef struct gltf_uv_map {
    uint32_t set;
    float offset[2];
    float scale[2];
    float rotation;
} gltf_uv_map;

// A null material gives glTF's default.
asset_material gltf_read_material(const gltf_document *document, const json_t *material,
                                  gltf_uv_map *map);
void gltf_map_uvs(const gltf_uv_map *map, float *uvs, uint32_t count);

// Where one primitive's arrays are read to.
typedef struct gltf_primitive {
    const gltf_document *document;
    const json_t *json;
    bwi_arena *arena;
    bw_error *error;
    bw_mesh mesh;
} gltf_primitive;

// Fills in the mesh's vertices, triangles, influences if it has skin joints, and morph offsets.
// Points, lines and primitives with no positions give no triangles.
bw_status gltf_read_primitive(gltf_primitive *primitive, const gltf_uv_map *uv_map);

#endif

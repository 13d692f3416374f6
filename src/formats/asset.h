// A model, with what the tools need beside it: its looks, and the glTF that a bake edits.
#ifndef BILLOW_FORMATS_ASSET_H
#define BILLOW_FORMATS_ASSET_H

#include "formats/gltf_document.h"

#include <billow/model.h>

typedef enum asset_format {
    ASSET_BUILT,
    ASSET_GLTF,
    ASSET_GLB,
    ASSET_OBJ,
    ASSET_BVH,
    ASSET_FBX
} asset_format;
typedef enum asset_alpha { ASSET_OPAQUE, ASSET_MASK, ASSET_BLEND } asset_alpha;
typedef enum asset_wrap { ASSET_REPEAT, ASSET_CLAMP, ASSET_MIRROR } asset_wrap;

typedef struct asset_image {
    const char *name; // For messages.
    byte_span bytes;  // Still encoded. Null data when it is missing, which a warning explains.
} asset_image;

// The colour is the product of `color`, the image and the mesh's vertex colours. A mesh's UVs are
// the ones for this image, with (0, 0) at its top left and any texture transform applied.
typedef struct asset_material {
    float color[4]; // Linear, with alpha.
    uint32_t image; // Or BW_NONE.
    asset_wrap wrap[2];
    bool nearest; // The image is magnified without blending, as pixel art is.
    asset_alpha alpha;
    float alpha_cutoff; // For ASSET_MASK.
    bool double_sided;
} asset_material;

typedef struct asset_mesh {
    asset_material material;
    uint32_t node;      // Where the document has this mesh, with its vertices in the same order.
    uint32_t primitive; // Of that node's mesh.
} asset_mesh;

// Every asset has a document, in which node i is joint i and animation i is clip i. One that was
// not read from glTF may have further nodes, which carry meshes or join the skeleton's roots.
typedef struct asset {
    asset_format format;
    const bw_model *model;
    gltf_document *document;
    asset_mesh *meshes; // One for each of the model's.
    asset_image *images;
    uint32_t image_count;
    const char **warnings; // What the user should be told, such as why an image is missing.
    uint32_t warning_count;

    bw_model *owned_model; // Null when the model is borrowed.
    bwi_arena arena;
} asset;

typedef struct asset_options {
    bool allow_outside_paths; // A file may refer to files outside its folder tree.
} asset_options;

// Reads glTF, GLB, VRM, VRMA, OBJ, BVH or FBX. Null options are all false. An error starts with the
// path.
asset *asset_read(const char *path, const asset_options *options, bw_error *error);

// Borrows the model, which must outlive the asset. There is a material, with no image, for each
// mesh; null gives each the default.
asset *asset_from_model(const bw_model *model, const asset_material *materials, bw_error *error);

// Gives the document an animation for each clip that the model has gained since it was made.
bw_status asset_export_new_clips(asset *source, bw_error *error);

// Writes the meshes at rest as OBJ. Named materials go into an MTL file beside it, with their
// images.
bw_status asset_write_obj(const asset *source, const char *path, bw_error *error);

void asset_destroy(asset *source);

// Opaque, double-sided and without an image.
asset_material asset_plain_material(float red, float green, float blue);

#endif

// Building a glTF document from a model. A model may be looser than glTF allows, with normals that
// are not unit or keys that share a time, so these steps tighten it as they write.
#ifndef BILLOW_FORMATS_GLTF_EXPORT_H
#define BILLOW_FORMATS_GLTF_EXPORT_H

#include "formats/asset.h"
#include "formats/gltf_format.h"

// A failure is left in the scratch arena or in the document's.
typedef struct gltf_exporter {
    asset *source;
    gltf_document *document;
    bwi_arena scratch;
} gltf_exporter;

// Fills the asset's empty document, and sets each mesh's place in it.
bw_status gltf_export(asset *source, bw_error *error);

// Adds the model's meshes from this one on, and sets their places.
bw_status gltf_export_meshes_from(asset *source, uint32_t first, bw_error *error);

// Gives a node the parts of a transform that are not glTF's defaults.
void gltf_export_transform(gltf_document *document, json_t *node, const bw_transform *rest);

// Returns a primitive with the mesh's vertices, triangles and morph targets.
json_t *gltf_export_primitive(gltf_exporter *exporter, const bw_mesh *mesh);

// The part of that which sets JOINTS_n and WEIGHTS_n.
void gltf_export_skin_weights(gltf_exporter *exporter, const bw_mesh *mesh, json_t *attributes);

// The meshes already have their nodes.
void gltf_export_clip(gltf_exporter *exporter, uint32_t clip);

#endif

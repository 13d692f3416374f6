// The built-in scenes: models made in code, which need no files. All are in metres, with y up, and
// characters face +z.
#ifndef BILLOW_SCENES_SCENE_H
#define BILLOW_SCENES_SCENE_H

#include <billow/setup.h>

#define SCENE_DEFAULT "runner"

// As in glTF, a mesh's vertex colours multiply its material's colour. Cloth is seen from both
// sides.
typedef struct scene_material {
    const char *name; // The `material` of the meshes that use it.
    float color[4];   // Linear.
    float roughness;
} scene_material;

typedef struct scene {
    bw_model *model; // Every clip loops, and the first is the one to show.
    bw_setup *setup;
    uint32_t material_count;
    const scene_material *materials;
    const float *clip_speeds; // Clips play on the spot. Each stands for this many m/s along +z.
    bw_vec3 wind;             // m/s
} scene;

// The scenes are numbered from 0. Both give null past the last.
const char *scene_name(uint32_t index);
const char *scene_summary(uint32_t index);

bool scene_exists(const char *name);

// An unknown name fails with the nearest real ones. A failure leaves nothing to destroy.
bw_status scene_create(scene *made, const char *name, bw_error *error);

// Destroys the model and the setup. Either may have been taken, and set to null, by the caller. The
// materials and speeds are constants, which outlive the scene.
void scene_destroy(scene *made);

// Null when the scene has no such material.
const scene_material *scene_find_material(const scene *made, const char *name);

#endif

// A small glTF character with the things that make baking hard. In metres, before `scale`:
//
//   Armature > Hips (y 1) > Chest (y 1.5) > Cape (z -0.2) > Brooch
//                         > Leg (y 0.9)
//   Body:  a box 0.6 wide, 1.5 tall and 0.2 deep, skinned to Hips.
//   Cape:  rigid. A sheet 0.4 by 0.6 that hangs from its origin, and a line. Brooch shares it.
//   Skirt: shares Body's skin. "Apron" is such a sheet at z 0.2, blending from Hips to Leg, and
//          "Belt" is another. Both have a morph target.
//
// With `tail`, Hips > Tail1 (z -0.2) > Tail2 > Tail3 hang 0.2 apart. Tail2 is placed by a matrix,
// Tail3 carries Cape's mesh, and Bow turns Tail1.
#ifndef BILLOW_TESTS_FIGURINE_H
#define BILLOW_TESTS_FIGURINE_H

#include "formats/asset.h"

#include <billow/trial.h>

enum { FIGURINE_COLUMNS = 5, FIGURINE_ROWS = 7, FIGURINE_SHEET = FIGURINE_COLUMNS * FIGURINE_ROWS };

// The model's meshes.
enum {
    FIGURINE_CAPE,
    FIGURINE_BODY,
    FIGURINE_APRON,
    FIGURINE_BELT,
    FIGURINE_BROOCH,
    FIGURINE_TASSEL
};

enum { FIGURINE_TAIL = 8 }; // The joint Tail1.

// The model's clips.
enum {
    FIGURINE_SWAY,    // A loop on the spot.
    FIGURINE_STRIDE,  // The same loop, travelling at FIGURINE_SPEED.
    FIGURINE_CLIPPED, // The same loop without its last frame.
    FIGURINE_BOW,     // No loop. It also moves the Cape node, and morphs the skirt.
    FIGURINE_STILL,   // A second at rest.
    FIGURINE_POSE,    // One key.
    FIGURINE_TREMBLE, // Leg jumps FIGURINE_TREMOR either way along z, 60 times a second.
    FIGURINE_CLIPS,
};

#define FIGURINE_PERIOD 1.05f // Not a whole number of frames.
#define FIGURINE_SPEED 3.0f
#define FIGURINE_TREMOR 0.008f

typedef struct figurine_options {
    float scale; // Of Armature; 0 means 1.
    bool mirrored;
    bool z_up;
    bool quantised; // The cape's positions are shorts, which its node scales.
    bool no_clips;
    bool tail;
} figurine_options;

gltf_document *figurine_document(figurine_options options);
void figurine_write(figurine_options options, const char *path);

typedef struct figurine {
    asset *asset;
    const bw_model *model;
    bw_outfit *outfit;
    bw_trial *trial;
} figurine;

// The keys of a garment that hangs by its top row, to go inside a setup's braces.
#define FIGURINE_GARMENT(meshes)                                                                   \
    "\"meshes\": \"" meshes "\", \"fixed\": [{\"vertices\": [0, 1, 2, 3, 4]}]"

// Cooks a setup with no automatic choices and these other top-level keys, and starts a trial.
figurine figurine_dress(figurine_options options, const char *keys);
figurine figurine_dress_file(const char *path, const char *keys);
void figurine_destroy(figurine *dressed);

// A mesh of the trial now, and of a model at any time. None has over FIGURINE_SHEET vertices.
void figurine_read(const figurine *dressed, uint32_t mesh, bw_vec3 *positions, bw_vec3 *normals);
void figurine_play(const bw_model *model, uint32_t clip, float time, uint32_t mesh,
                   bw_vec3 *positions, bw_vec3 *normals);

// Simulates one clip, or with BW_NONE all, into "baked.glb", and reads that back.
asset *figurine_bake(figurine *dressed, uint32_t only_clip);
float figurine_moved_by_baking(const figurine *dressed, const asset *baked, uint32_t clip,
                               float time, uint32_t mesh);

float furthest_apart(const bw_vec3 *a, const bw_vec3 *b, uint32_t count);

#endif

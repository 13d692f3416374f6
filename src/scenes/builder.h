// Builds a skinned model from functions. A builder remembers its first failure, so a run of calls
// needs one check, at builder_finish.
#ifndef BILLOW_SCENES_BUILDER_H
#define BILLOW_SCENES_BUILDER_H

#include "base/arena.h"
#include "base/maths.h"

#include <billow/model.h>

// At rest no joint is turned or scaled.
typedef struct builder_joint {
    const char *name;
    uint32_t parent;
    bw_vec3 position; // In the model's space.
} builder_joint;

// A vertex follows its first joint, blended toward its second.
typedef struct builder_skin {
    uint16_t first, second;
    float blend;
} builder_skin;

typedef struct builder_vertex {
    bw_vec3 position;
    bw_vec3 color; // Linear.
    builder_skin skin;
} builder_vertex;

typedef enum builder_form {
    BUILDER_SHEET,
    BUILDER_TUBE,  // The last column joins the first.
    BUILDER_SOLID, // A tube whose first and last rows are each one point.
} builder_form;

// A grid of vertices, with u across its columns and v down its rows, both from 0 to 1. Seen from
// the front, u runs to the right when v runs down.
typedef struct builder_surface {
    builder_form form;
    uint32_t columns, rows;
    builder_vertex (*vertex)(const void *context, float u, float v);
    const void *context;
} builder_surface;

typedef struct builder_clip {
    const char *name;
    float duration;
    void (*animate)(float time, bw_transform *pose); // The pose starts at rest.
} builder_clip;

typedef struct builder {
    bwi_arena arena;
    bw_status status;
    bw_error *error;
    bw_model *model;
    uint32_t *skin_joints;
    bw_matrix *inverse_binds;
    builder_vertex *vertices; // Of the mesh in hand.
    uint32_t *triangles;
    uint32_t vertex_count, triangle_count;
} builder;

void builder_start(builder *build, const builder_joint *joints, uint32_t joint_count,
                   bw_error *error);

// These add to the mesh in hand. A triangle numbers its vertices from the start of that mesh.
void builder_add_vertex(builder *build, builder_vertex vertex);
void builder_add_triangle(builder *build, uint32_t a, uint32_t b, uint32_t c);
void builder_add_surface(builder *build, const builder_surface *surface);

// Gives the mesh in hand smooth normals, adds it to the model, and starts another.
void builder_end_mesh(builder *build, const char *name, const char *material);

// Samples the clip 60 times a second, and leaves out the channels that stay at rest.
void builder_add_clip(builder *build, const builder_clip *clip);

// Frees the builder, and sets the model, which is null after a failure.
bw_status builder_finish(builder *build, bw_model **model);

static inline builder_skin skin_rigid(uint16_t joint) {
    return (builder_skin){joint, joint, 0};
}

// The linear colour of 0xRRGGBB in sRGB.
bw_vec3 color_from_srgb(uint32_t code);

// The weights of four values in a Catmull-Rom spline, which runs from the second to the third.
void spline_weights(float t, float weights[4]);

// Eases from 0 at `start` to 1 at `end`, which may be the lower.
static inline float smooth_step(float start, float end, float value) {
    float t = clamp_float((value - start) / (end - start), 0, 1);
    return t * t * (3 - 2 * t);
}

#endif

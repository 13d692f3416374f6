// Small models for the tests of cooking: a standing figure, and meshes to dress it in.
#ifndef BILLOW_TESTS_WARDROBE_H
#define BILLOW_TESTS_WARDROBE_H

#include "support/testing.h"

#include "cloth/outfit.h"

enum { ROOT, HIPS, CHEST, HEAD, LEFT_THIGH, LEFT_SHIN, RIGHT_THIGH, RIGHT_SHIN, FIGURE_JOINTS };

// The figure stands on the origin and faces +Z. Its legs are at x = +-0.1, from y = 0.9 down, with
// knees at 0.5. Its torso is twice as wide as it is deep, from 1 to 1.5.
#define LEG_RADIUS 0.07f

// A mesh in the making, in metres. Each vertex follows one joint.
typedef struct draft {
    bwi_arena arena;
    bw_mesh mesh;
    bw_vec3 *positions;
    uint16_t *joints;
    uint32_t *triangles;
} draft;

// A level ellipse.
typedef struct ring {
    float height;
    float half_width;
    float half_depth;
} ring;

draft draft_start(const char *name, const char *material);
uint32_t draft_vertex(draft *mesh, bw_vec3 position, uint16_t joint);
void draft_triangle(draft *mesh, uint32_t a, uint32_t b, uint32_t c);

// Vertices 0.1 apart, row by row, to +X and down from the corner. It faces +Z.
void draft_grid(draft *mesh, uint32_t columns, uint32_t rows, bw_vec3 corner, uint16_t joint);

// Ring by ring from the top, around the upright line at `x`. It faces outward.
void draft_tube(draft *mesh, uint32_t columns, const ring *rings, uint32_t ring_count, float x,
                uint16_t joint);

// Skins the draft to the model's rest pose, scales it as the model is, adds it and frees it.
void draft_finish(draft *mesh, bw_model *model);

enum { MOST_FIGURE_JOINTS = 64 };

// The figure's skeleton in the making, in metres.
typedef struct frame {
    uint32_t count;
    char names[MOST_FIGURE_JOINTS][16];
    uint32_t parents[MOST_FIGURE_JOINTS];
    bw_vec3 offsets[MOST_FIGURE_JOINTS];
} frame;

frame frame_start(void);

// Adds joints named by the prefix and 0, 1 and so on, and returns the first.
uint32_t frame_chain(frame *joints, const char *prefix, uint32_t parent, bw_vec3 first,
                     bw_vec3 step, uint32_t count);
bw_model *frame_finish(const frame *joints, float scale);

// With no meshes. `scale` is the model's units in a metre.
bw_model *figure_create(float scale);
void figure_add_body(bw_model *model, bool with_thighs);

// "Skirt": 16 columns by 5 rings, from the waist at 1 to the hem at 0.52.
void figure_add_skirt(bw_model *model);

// A figure with nothing but "Sheet", a grid whose first vertex is at (0, 1.5, -0.2).
bw_model *figure_with_sheet(uint32_t columns, uint32_t rows);

// The JSON has ' for ". Parsing and the plain cook must succeed.
bw_setup *setup_from(const char *json);
bw_outfit *try_cook(const bw_model *model, const char *json, bw_error *error);
bw_outfit *cook_from(const bw_model *model, const char *json);

// Also destroys the model, which an outfit must not need.
bw_outfit *cook_once(bw_model *model, const char *json);

// The caller frees the bytes.
unsigned char *saved_bytes(const bw_outfit *outfit, size_t *size);
void assert_same_bytes(const bw_outfit *a, const bw_outfit *b);

void assert_cook_refuses(const bw_model *model, const char *json, bw_status status,
                         const char *message);
void assert_survives_completing_and_saving(const bw_model *model, const char *json);
void assert_cook_survives_no_memory(const bw_model *model, const char *json);

uint32_t count_fixed(const bw_cloth_info *cloth);

#endif

// Everything that one frame shows, as plain arrays that the caller owns.
#ifndef BILLOW_RENDER_FRAME_H
#define BILLOW_RENDER_FRAME_H

#include "render/camera.h"
#include "render/picture.h"
#include "scenes/show_flock.h"

typedef struct texture texture;
typedef struct mesh_buffer mesh_buffer;

typedef enum opacity {
    OPACITY_SOLID,   // Alpha is ignored.
    OPACITY_MASKED,  // Alpha under the cutoff is a hole, which lets light through too.
    OPACITY_BLENDED, // Drawn after the others, in the order given.
} opacity;

typedef struct finish {
    float color[4];         // Linear. It multiplies the texture and the vertices' colours.
    const texture *texture; // May be null.
    opacity opacity;
    float cutoff;
    bool two_sided; // Otherwise a triangle is unseen from behind.
    bool unlit;     // It shows its own colour exactly.
} finish;

// Triangles of one finish. Attributes are tightly packed, and all but positions may be null.
typedef struct surface {
    uint32_t vertex_count;
    uint32_t triangle_count;
    const bw_vec3 *positions;
    const bw_vec3 *normals;    // Without them, each triangle is flat.
    const float *uvs;          // 2 floats; (0, 0) is the texture's top left corner.
    const float *colors;       // 4 floats, linear
    const uint32_t *triangles; // Counter-clockwise from the front.
    bool clockwise;            // The opposite, as after a mirror.
    bwi_affine placement;      // It scales evenly.
    finish finish;
    const mesh_buffer *buffer; // Null, or where the device has the vertices already.
} surface;

// A line with round ends, or a dot when they coincide.
typedef struct stroke {
    bw_vec3 start, end;
    pixel color;
    float width; // pixels
    float x_ray; // How much of it shows through a surface that hides it.
} stroke;

// A corner of an unlit triangle that is laid over the surfaces.
typedef struct tint {
    bw_vec3 position;
    pixel color;
} tint;

// A rectangle of the sprite sheet, in front of everything.
typedef struct sprite {
    float box[4]; // Left, top, right and bottom, in pixels.
    float uvs[4];
    pixel color;
} sprite;

// A buffer that a world's device writes, and that a frame draws from. It starts with the commands
// of indirect draws, whose counts the device fills in. The handle is 0 for none.
typedef struct canvas {
    uint64_t buffer;
    uint32_t *commands;
} canvas;

enum { CANVAS_COMMAND_WORDS = 8, CANVAS_HEAD_BYTES = 4 * CANVAS_COMMAND_WORDS * 64 };

// Where a draw's vertices are in the canvas, and which its command is. At 0 they are the host's.
typedef struct canvas_part {
    size_t offset;
    uint32_t command;
} canvas_part;

static inline bw_vulkan_output canvas_command_word(const canvas *it, uint32_t command,
                                                   uint32_t word) {
    return (bw_vulkan_output){it->buffer, sizeof word * (CANVAS_COMMAND_WORDS * command + word),
                              sizeof word * CANVAS_COMMAND_WORDS};
}

typedef enum metaball_method {
    METABALLS_QUADS,    // In one draw call,
    METABALLS_POINTS,   // as are these.
    METABALLS_SEPARATE, // Quads, with a draw call for each.
    METABALLS_PLAIN,    // Every pixel sums every particle.
} metaball_method;

static inline bool metaballs_use_quads(metaball_method method) {
    return method == METABALLS_QUADS || method == METABALLS_SEPARATE;
}

// In pixels, as bw_liquid_read_vertices writes it.
typedef struct metaball_vertex {
    float position[2];
    float center[2];
    pixel color;
} metaball_vertex;

// What the device writes for each vertex in a canvas, from which the painter finds its colour.
typedef struct metaball_source {
    float velocity[2];
    uint32_t id;
    pixel color;
} metaball_source;

// How a layer in a canvas is coloured.
typedef struct metaball_dye {
    size_t sources;   // Where they are in the canvas.
    float spacing;    // pixels
    float foam_speed; // 0 is no foam.
    bool grainy;      // Each particle has a shade of its own, and depth does not show.
} metaball_dye;

// Particles that merge into one surface, behind everything but the layers before it.
typedef struct metaball_layer {
    metaball_method method;
    const metaball_vertex *vertices; // Four a particle for quads, and otherwise one.
    uint32_t particle_count;
    float reach; // pixels
    float threshold;
    float resolution; // Of the density texture, as a share of the frame's: up to 1.
    float opacity;
    float gloss;      // From 0, for flat colour, to 1.
    canvas_part part; // There, the count of particles is the most that it may have.
    metaball_dye dye;
} metaball_layer;

enum { MAX_METABALL_LAYERS = 8 };

// As bw_flock_read_instances writes it.
typedef struct herd_instance {
    bw_vec3 position;
    float phase;
    bw_quat rotation;
    uint8_t color[4]; // Red, green, blue and alpha.
} herd_instance;

typedef enum herd_gait { GAIT_STILL, GAIT_FLAP, GAIT_SWIM } herd_gait;

// Copies of one mesh, in one draw call: a species at a level of detail, or a scene's obstacles.
typedef struct herd {
    hide_mesh mesh;
    const herd_instance *instances;
    uint32_t instance_count;
    float length; // Scales the mesh.
    herd_gait gait;
    canvas_part part;
} herd;

// The sky or the sea around herds. Its floor is at the ground's height.
typedef struct habitat {
    flock_setting setting;
    float time;
    float haze; // The distance over which things fade into it.
} habitat;

// A floor with a grid, which fades into the backdrop. It takes shadows, and hides nothing.
typedef struct ground {
    bool shown;
    float height;
    float cell;      // The side of a square.
    float scroll[2]; // Added to x and z, to move the grid under a camera that stays put.
} ground;

typedef struct frame {
    uint32_t width, height;
    camera camera;
    bw_vec3 to_light; // unit
    bw_vec3 center;   // What is inside this sphere casts shadows.
    float radius;
    pixel backdrop;
    ground ground;
    canvas canvas;

    metaball_layer metaballs[MAX_METABALL_LAYERS];
    uint32_t metaball_count;

    habitat habitat;
    const herd *herds;
    uint32_t herd_count;

    const surface *surfaces;
    const tint *tints; // 3 a triangle
    const stroke *strokes;
    const sprite *sprites;
    const texture *sprite_sheet;
    uint32_t surface_count;
    uint32_t tint_count;
    uint32_t stroke_count;
    uint32_t sprite_count;
} frame;

#endif

// A show is a described scene, playing: a world with a liquid or a flock in it, and whatever moves
// them. docs/scenes.md lists the keys. This part knows those that every scene has, and a kind reads
// and plays the rest.
#ifndef BILLOW_SCENES_SHOW_H
#define BILLOW_SCENES_SHOW_H

#include "base/arena.h"
#include "scenes/description.h"

#include <billow/debug.h>

enum { SHOW_VERSION = 1, SHOW_TOOLS = 2, SHOW_NAME_SIZE = 64 };

typedef struct show show;

typedef struct show_kind {
    const char *name; // The key of its part of a description.
    bool flat;        // It lies in the plane z = 0, and is seen from +z.

    // What dragging with the main button does, and with the other. Null leaves it to the camera.
    const char *tools[SHOW_TOOLS];

    // Reads its part, which the caller closes, into the show's world and `state`, and sets `view`
    // to hold it. A failure is left in the description. The tree does not outlive this call.
    void (*build)(show *self, section *part);

    // Before the world takes `seconds`, at most a step, to reach the show's `time`. It may be null.
    // A failure is left in the world.
    bw_status (*advance)(show *self, float seconds);

    // After a reload, takes what should carry on from the show before, of the same kind. With null,
    // the scene starts again.
    void (*inherit)(show *self, const show *before);

    uint32_t overlays; // The bw_overlay bits that show something of it.

    // Moves its flock or its liquid to the world's device. A failure is left in the world.
    bw_status (*move)(show *self);
} show_kind;

// The camera holds a rectangle of this size, which faces it.
typedef struct show_view {
    bw_vec3 center;
    float size[2];
    float yaw, pitch;
} show_view;

// The user's hand, in the plane of the view's rectangle.
typedef struct show_pointer {
    uint32_t tool; // The one in use, or BW_NONE.
    bw_vec3 position;
    bw_vec3 velocity;
    uint32_t choice; // Counts presses of a key, by which a kind may cycle through what a tool uses.
} show_pointer;

struct show {
    bwi_arena arena; // Holds this too.
    const show_kind *kind;
    void *state; // The kind's, in the arena.
    bw_world *world;
    char title[SHOW_NAME_SIZE];
    char choice_name[SHOW_NAME_SIZE]; // What the pointer's choice stands for, or empty.
    float duration;                   // Of a film of it.
    double time;
    bool has_device;
    bool is_heir;      // It has just inherited from another, so starting it must not rewind it.
    uint32_t backdrop; // 0xRRGGBBAA
    show_view view;
    show_pointer pointer;
};

// The kinds are numbered from 0. Null past the last.
const show_kind *show_kind_at(uint32_t index);

// The kind whose key the tree has, or null.
const show_kind *show_kind_of(const bw_setup *tree);

// A null definition is the default. The show keeps nothing of the tree.
show *show_create(const bw_setup *tree, const bw_world_def *def, bw_error *error);
void show_destroy(show *self); // Null is allowed.

// Plays for any length of time, and drops no step.
bw_status show_play(show *self, double seconds, bw_error *error);

#endif

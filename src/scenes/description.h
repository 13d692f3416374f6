// Reading a scene's description: a tree of named values, of the same type as a setup's.
//
// Open an object, ask for each key that it may have, and close it, which refuses any other key and
// suggests the nearest. The first failure is remembered with its place, as in "liquid.groups[2]",
// and from then on every reader gives its fallback. So a run of them needs one check, at the close.
#ifndef BILLOW_SCENES_DESCRIPTION_H
#define BILLOW_SCENES_DESCRIPTION_H

#include "base/error.h"

#include <billow/setup.h>
#include <billow/world.h>

enum { DESCRIPTION_MOST_KEYS = 96 };

// The largest size of a coordinate, a speed or any other number in a list.
#define DESCRIPTION_LARGEST 1e6f

typedef struct description {
    const bw_setup *tree;
    bw_error error;
} description;

// An object that is being read. One that is absent reads as empty.
typedef struct section {
    description *source;
    bw_value value;
    const char
        *missing; // A required key. A misspelt one explains more, so this waits for the close.
    uint32_t key_count;
    const char *keys[DESCRIPTION_MOST_KEYS];
} section;

section section_open(description *source, bw_value object);
section section_child(section *parent, const char *key);

// Whether all has gone well so far, in the whole description.
bool section_close(section *self);

// The value at a key, or null.
bw_value section_value(section *self, const char *key);
void section_require(section *self, const char *key);

float section_real(section *self, const char *key, float lowest, float highest, float fallback);
uint32_t section_whole(section *self, const char *key, uint32_t lowest, uint32_t highest,
                       uint32_t fallback);
bool section_flag(section *self, const char *key, bool fallback);

// The text lives as long as the tree.
const char *section_text(section *self, const char *key, const char *fallback);

// The index of one of `names`, which end with null.
uint32_t section_choice(section *self, const char *key, const char *const *names,
                        uint32_t fallback);

// "#rrggbb", or "#rrggbbaa". It gives 0xRRGGBBAA.
uint32_t section_color(section *self, const char *key, uint32_t fallback);

// A list of exactly `count` numbers. Without one, it is false and leaves them as they were.
bool section_reals(section *self, const char *key, uint32_t count, float *reals);
bw_vec3 section_vec3(section *self, const char *key, bw_vec3 fallback);

// Whether the object gives this parameter, by its name, and if so its value, which is in range.
bool section_parameter(section *self, bw_parameter_table table, uint32_t index, float *value);

// The length of the list at a key, which is 0 without one, and its items.
uint32_t section_count(section *self, const char *key, uint32_t most);
bw_value section_at(section *self, const char *key, uint32_t index);
section section_item(section *self, const char *key, uint32_t index);

// As section_reals, for an item of a list.
bool description_reals(description *source, bw_value list, uint32_t count, float *reals);

// Each of these records a failure at a key, or at the object itself when that is null or absent.
// They return whether all is still well.
bool section_refuse(section *self, const char *key, bw_status status, const char *format, ...)
    BWI_PRINTF(4, 5);

// For a key that must be one of `names`, which end with null. A failure suggests the nearest
// `kind`.
bool section_find_name(section *self, const char *key, const char *const *names, const char *kind);

// For the status of a call that leaves its failure in a world.
bool section_check(section *self, const char *key, bw_world *world, bw_status status);

#endif

// A setup is the artist's choices for a model, as a tree of named values with the shape of JSON.
// docs/setup.md lists the keys. Building the tree checks nothing but its size: completing and
// cooking check what it says.
#ifndef BILLOW_SETUP_H
#define BILLOW_SETUP_H

#include <billow/model.h>

typedef struct bw_setup bw_setup;

// A value in a setup. Zero is null; reading from null gives BW_VALUE_NONE, 0 or a null pointer.
typedef struct bw_value {
    uint32_t id;
} bw_value;

typedef enum bw_value_type {
    BW_VALUE_NONE,
    BW_VALUE_OBJECT,
    BW_VALUE_LIST,
    BW_VALUE_NUMBER,
    BW_VALUE_TEXT,
    BW_VALUE_BOOLEAN,
} bw_value_type;

// A new setup is an empty object.
BW_API bw_setup *bw_setup_create(const bw_allocator *allocator, bw_error *error);
BW_API void bw_setup_destroy(bw_setup *setup);
BW_API bw_value bw_setup_root(const bw_setup *setup);

// Each of these sets `key` in an object, replacing what was there, or appends to a list, where the
// key is null. A failure returns null and is remembered, so a tree can be built with no checks and
// asked once, with bw_setup_status. Completing or cooking such a setup reports the same failure.
BW_API bw_value bw_setup_set_object(bw_setup *setup, bw_value parent, const char *key);
BW_API bw_value bw_setup_set_list(bw_setup *setup, bw_value parent, const char *key);
BW_API bw_value bw_setup_set_number(bw_setup *setup, bw_value parent, const char *key,
                                    double number);
BW_API bw_value bw_setup_set_text(bw_setup *setup, bw_value parent, const char *key,
                                  const char *text);
BW_API bw_value bw_setup_set_boolean(bw_setup *setup, bw_value parent, const char *key, bool truth);
BW_API void bw_setup_remove(bw_setup *setup, bw_value object, const char *key);
BW_API bw_status bw_setup_status(const bw_setup *setup, bw_error *error);

// Copies a picture that masks and maps can then name as their "texture". A pixel is 4 bytes, from
// red to alpha, and rows run from the top. A later texture replaces one of the same name.
BW_API bw_status bw_setup_add_texture(bw_setup *setup, const char *name, uint32_t width,
                                      uint32_t height, const uint8_t *pixels, bw_error *error);

// Walking. The children of an object or a list keep the order in which they were set.
BW_API bw_value_type bw_setup_type(const bw_setup *setup, bw_value value);
BW_API uint32_t bw_setup_count(const bw_setup *setup, bw_value parent);
BW_API bw_value bw_setup_at(const bw_setup *setup, bw_value parent, uint32_t index);
BW_API bw_value bw_setup_find(const bw_setup *setup, bw_value object, const char *key);
BW_API const char *bw_setup_key(const bw_setup *setup, bw_value value);
BW_API double bw_setup_number(const bw_setup *setup, bw_value value);
BW_API const char *bw_setup_text(const bw_setup *setup, bw_value value);
BW_API bool bw_setup_boolean(const bw_setup *setup, bw_value value);

// Appends a garment that names its meshes and nothing else: "NODE", or "NODE:MATERIAL,...".
// Returns the garment's object, or null.
BW_API bw_value bw_setup_add_garment(bw_setup *setup, const char *garment);

// Sets `chosen[mesh]` for each of the model's meshes that such a text names, and leaves the others.
BW_API bw_status bw_model_find_garment(const bw_model *model, const char *garment, bool *chosen,
                                       const bw_allocator *allocator, bw_error *error);

// Appends a garment of this joint and all those below it, which swing as hair. Returns the
// garment's object, or null.
BW_API bw_value bw_setup_add_chain(bw_setup *setup, const char *joint);

// What a garment's "preset" can name. The library owns these, and they live as long as it is
// loaded.
typedef struct bw_preset {
    uint32_t size;
    const char *name;
    const char *help;
} bw_preset;

BW_API uint32_t bw_preset_count(void);
BW_API const bw_preset *bw_preset_at(uint32_t index); // or null

// Writes into the setup every choice that it leaves open, as cooking would make it: what is fixed,
// how freedom grows toward the hem, and colliders fitted to the body.
BW_API bw_status bw_setup_complete(bw_setup *setup, const bw_model *model, bw_error *error);

#endif

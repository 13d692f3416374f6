// Scene descriptions as JSON files. Those in examples/scenes are built into the program.
#ifndef BILLOW_FORMATS_SCENE_FILE_H
#define BILLOW_FORMATS_SCENE_FILE_H

#include "formats/bytes.h"
#include "scenes/show.h"

typedef struct scene_file {
    const char *kind; // Its folder: "liquid".
    const char *name;
    byte_span text;
} scene_file;

// The built-in ones are numbered from 0. Null past the last.
const scene_file *scene_file_at(uint32_t index);

// The first from `*index` on whose own name, or whose kind's, is the word. It moves the index past.
const scene_file *scene_file_next(const char *word, uint32_t *index);

// Appends each kind and its scenes to a message, with a comma before each.
void scene_file_list(bw_error *error);

// A built-in scene's description, by its own name, or else that of the file at this path. The
// caller destroys it.
bw_setup *scene_file_read(const char *name, bw_error *error);

// Reads it, and starts it. An error names the file and the place in it.
show *scene_file_open(const char *name, const bw_world_def *def, bw_error *error);

#endif

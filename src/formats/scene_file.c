#include "formats/scene_file.h"

#include "formats/setup_file.h"

#include <string.h>

// The build writes this from examples/scenes. It defines `built_in`, which ends with no name.
#include "built_in_scenes.h"

const scene_file *scene_file_at(uint32_t index) {
    return index < sizeof built_in / sizeof *built_in && built_in[index].name ? &built_in[index]
                                                                              : NULL;
}

const scene_file *scene_file_next(const char *word, uint32_t *index) {
    for (const scene_file *file; (file = scene_file_at(*index));) {
        ++*index;
        if (strcmp(file->name, word) == 0 || strcmp(file->kind, word) == 0) {
            return file;
        }
    }
    return NULL;
}

void scene_file_list(bw_error *error) {
    const char *kind = "";
    for (const scene_file *file = built_in; file->name; kind = file++->kind) {
        bool opens = strcmp(file->kind, kind) != 0;
        bool closes = !file[1].name || strcmp(file[1].kind, file->kind) != 0;
        bwi_error_append(error, ", %s%s%s%s", opens ? file->kind : "", opens ? " (" : "",
                         file->name, closes ? ")" : "");
    }
}

bw_setup *scene_file_read(const char *name, bw_error *error) {
    for (const scene_file *file = built_in; file->name; file++) {
        if (strcmp(file->name, name) == 0) {
            return setup_file_parse(file->text, error);
        }
    }
    return setup_file_read(name, error);
}

show *scene_file_open(const char *name, const bw_world_def *def, bw_error *error) {
    bw_setup *tree = scene_file_read(name, error);
    show *started = tree ? show_create(tree, def, error) : NULL;
    if (tree && !started) {
        bwi_error_prefix(error, "%s", name);
    }
    bw_setup_destroy(tree);
    return started;
}

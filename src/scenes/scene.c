#include "scenes/makers.h"

#include "base/error.h"
#include "base/suggest.h"

#include <string.h>

typedef struct scene_entry {
    const char *name;
    const char *summary;
    scene_maker *make;
    uint32_t size;
} scene_entry;

static const scene_entry entries[] = {
    {SCENE_DEFAULT, "a running figure with a skirt, a cape and hair", scene_make_runner, 0},
    {"flag", "a flag in the wind", scene_make_flag, 0},
    {"skirt", "the benchmark's skirt, over two swinging legs", scene_make_skirt, 1000},
};

enum { ENTRY_COUNT = sizeof entries / sizeof *entries };

const char *scene_name(uint32_t index) {
    return index < ENTRY_COUNT ? entries[index].name : NULL;
}

const char *scene_summary(uint32_t index) {
    return index < ENTRY_COUNT ? entries[index].summary : NULL;
}

static const scene_entry *find_entry(const char *name, bw_error *error) {
    bwi_suggester suggester = bwi_suggest_start(name);
    for (uint32_t i = 0; i < ENTRY_COUNT; i++) {
        if (strcmp(entries[i].name, name) == 0) {
            return &entries[i];
        }
        bwi_suggest_offer(&suggester, entries[i].name);
    }
    bwi_suggest_fail(&suggester, "scene", error);
    return NULL;
}

bool scene_exists(const char *name) {
    return find_entry(name, NULL) != NULL;
}

bw_status scene_create_with(scene *made, scene_maker *make, uint32_t size, bw_error *error) {
    static const float standing_still[1] = {0};
    *made = (scene){.setup = bw_setup_create(NULL, error), .clip_speeds = standing_still};
    bw_status status = made->setup ? make(made, size, error) : BW_ERROR_OUT_OF_MEMORY;
    if (status == BW_OK) {
        status = bw_setup_status(made->setup, error);
    }
    if (status != BW_OK) {
        scene_destroy(made);
    }
    return status;
}

bw_status scene_create(scene *made, const char *name, bw_error *error) {
    *made = (scene){0};
    const scene_entry *entry = find_entry(name, error);
    return entry ? scene_create_with(made, entry->make, entry->size, error) : BW_ERROR_UNKNOWN_NAME;
}

void scene_destroy(scene *made) {
    bw_model_destroy(made->model);
    bw_setup_destroy(made->setup);
    *made = (scene){0};
}

const scene_material *scene_find_material(const scene *made, const char *name) {
    for (uint32_t i = 0; i < made->material_count; i++) {
        if (strcmp(made->materials[i].name, name) == 0) {
            return &made->materials[i];
        }
    }
    return NULL;
}

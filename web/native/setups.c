#include "web.h"

#include "formats/gltf_bake.h"

#include <string.h>

char *web_print_setup(const bw_setup *setup, bw_error *error) {
    bwi_arena arena;
    bwi_arena_init(&arena, NULL, NULL);
    byte_buffer text = {.arena = &arena};
    char *copy = NULL;
    if (setup_file_print(setup, &text, error) == BW_OK && !(copy = strdup((char *)text.data))) {
        (void)bwi_fail_memory(error);
    }
    bwi_arena_free(&arena);
    return copy;
}

uint32_t web_default_max_joints(void) {
    return GLTF_BAKE_PORTABLE_JOINTS;
}

static bw_status find_garments(const bw_model *model, const asset *source, bw_setup *setup,
                               bwi_arena *arena, bw_error *error) {
    vrm_springs springs = {0};
    bw_status status = source ? vrm_read_springs(source, arena, &springs, error) : BW_OK;
    if (status != BW_OK) {
        return status;
    }
    if (springs.spring_count > 0) {
        return vrm_springs_add(setup, &springs, model, error);
    }
    bw_humanoid humanoid;
    bool is_human = source && asset_find_humanoid(source, &humanoid, NULL) == BW_OK;
    return bw_setup_choose_garments(setup, model, is_human ? &humanoid : NULL, NULL, NULL, error);
}

bw_setup *web_find_setup(const bw_model *model, const asset *source, bw_error *error) {
    bwi_arena arena;
    bwi_arena_init(&arena, NULL, NULL);
    bw_setup *setup = bw_setup_create(NULL, error);
    if (setup && find_garments(model, source, setup, &arena, error) != BW_OK) {
        bw_setup_destroy(setup);
        setup = NULL;
    }
    bwi_arena_free(&arena);
    return setup;
}

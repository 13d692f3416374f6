// An outfit's life, and what it says of itself.
#include "cloth/outfit.h"

#include "base/error.h"
#include "cloth/guards.h"

bw_outfit *bwi_outfit_start(const bwi_arena *memory, bw_error *error) {
    bwi_arena arena = bwi_arena_sibling(memory);
    bw_outfit *outfit = bwi_new(&arena, bw_outfit, 1);
    if (!outfit) {
        (void)bwi_fail_memory(error);
        return NULL;
    }
    outfit->arena = arena;
    atomic_init(&outfit->references, 1);
    return outfit;
}

bw_error *bwi_outfit_add_warning(bw_outfit *outfit) {
    bw_error *warnings = bwi_arena_reserve(&outfit->arena, outfit->warnings,
                                           outfit->warning_count + 1, sizeof *warnings);
    if (!warnings) {
        return NULL;
    }
    outfit->warnings = warnings;
    return &warnings[outfit->warning_count++];
}

bw_outfit *bwi_outfit_finish(bw_outfit *outfit, bw_error *error) {
    if (bwi_outfit_check(outfit, error) == BW_OK) {
        bwi_fabric *fabrics =
            bwi_fabrics_build(outfit->patterns, outfit->cloth_count, &outfit->arena);
        outfit->fabrics = fabrics;
        if (fabrics && bwi_weave_guards(outfit, fabrics)) {
            return outfit;
        }
        (void)bwi_fail_memory(error);
    }
    bw_outfit_release(outfit);
    return NULL;
}

void bw_outfit_retain(bw_outfit *outfit) {
    if (outfit) {
        atomic_fetch_add(&outfit->references, 1);
    }
}

void bw_outfit_release(bw_outfit *outfit) {
    if (outfit && atomic_fetch_sub(&outfit->references, 1) == 1) {
        bwi_arena_free(&outfit->arena);
    }
}

const bw_skeleton *bw_outfit_skeleton(const bw_outfit *outfit) {
    return outfit ? &outfit->skeleton.view : NULL;
}

uint32_t bw_outfit_cloth_count(const bw_outfit *outfit) {
    return outfit ? outfit->cloth_count : 0;
}

const bw_cloth_info *bw_outfit_cloth(const bw_outfit *outfit, uint32_t cloth) {
    return cloth < bw_outfit_cloth_count(outfit) ? &outfit->patterns[cloth].info : NULL;
}

const bw_cloth_mesh_info *bw_outfit_cloth_mesh(const bw_outfit *outfit, uint32_t cloth,
                                               uint32_t mesh) {
    const bw_cloth_info *info = bw_outfit_cloth(outfit, cloth);
    return info && mesh < info->mesh_count ? &outfit->patterns[cloth].bindings[mesh].info : NULL;
}

float bw_outfit_unit(const bw_outfit *outfit) {
    return outfit ? outfit->unit : 0;
}

bw_vec3 bw_outfit_up(const bw_outfit *outfit) {
    return outfit ? outfit->up : vec3(0, 0, 0);
}

size_t bw_outfit_memory(const bw_outfit *outfit) {
    return outfit ? outfit->arena.bytes : 0;
}

uint32_t bw_outfit_warning_count(const bw_outfit *outfit) {
    return outfit ? outfit->warning_count : 0;
}

const bw_error *bw_outfit_warning(const bw_outfit *outfit, uint32_t index) {
    return index < bw_outfit_warning_count(outfit) ? &outfit->warnings[index] : NULL;
}

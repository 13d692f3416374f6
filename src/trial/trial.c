// Making a trial, and reading from it.
#include "trial/trial.h"

#include "base/error.h"
#include "base/sized.h"
#include "base/vertex_layout.h"

#include <billow/cloth.h>

#include <string.h>

#define GRAVITY 9.81f

static bw_status check_fit(const bw_model *model, const bw_outfit *outfit, bw_error *error) {
    const bw_skeleton *ours = bw_model_skeleton(model);
    const bw_skeleton *theirs = bw_outfit_skeleton(outfit);
    bool fits = ours->joint_count == theirs->joint_count;
    for (uint32_t joint = 0; fits && joint < ours->joint_count; joint++) {
        fits = strcmp(ours->names[joint], theirs->names[joint]) == 0;
    }
    for (uint32_t cloth = 0; cloth < outfit->cloth_count; cloth++) {
        const bwi_pattern *pattern = &outfit->patterns[cloth];
        for (uint32_t i = 0; fits && i < pattern->info.mesh_count; i++) {
            const bw_mesh *mesh = bw_model_mesh(model, pattern->bindings[i].info.model_mesh);
            fits = mesh && mesh->vertex_count == pattern->bindings[i].info.vertex_count;
        }
    }
    return fits ? BW_OK
                : bwi_fail(error, BW_ERROR_CONFLICT, "the outfit was cooked from another model");
}

static bool has_bone_kinds(const bw_trial *trial) {
    for (uint32_t cloth = 0; cloth < trial->cloth_count; cloth++) {
        if (pattern_has_joints(&trial->patterns[cloth])) {
            return true;
        }
    }
    return false;
}

static bw_status allocate_pose(bw_trial *trial, bw_error *error) {
    uint32_t morph_count = 0;
    for (uint32_t mesh = 0; mesh < bw_model_mesh_count(trial->model); mesh++) {
        morph_count = max_u32(morph_count, bw_model_mesh(trial->model, mesh)->morph_count);
    }
    trial->morph_weights = bwi_new(&trial->arena, float, morph_count);
    trial->dampings = bwi_new(&trial->arena, float, trial->cloth_count);
    trial->pose = bwi_new(&trial->arena, bw_transform, trial->joint_count);
    trial->joints = bwi_new(&trial->arena, bw_matrix, trial->joint_count);
    trial->simulated_pose = trial->pose;
    trial->simulated_joints = trial->joints;
    if (has_bone_kinds(trial)) {
        trial->simulated_pose = bwi_new(&trial->arena, bw_transform, trial->joint_count);
        trial->simulated_joints = bwi_new(&trial->arena, bw_matrix, trial->joint_count);
    }
    trial->state.joints = trial->joints;
    trial->state.simulated_joints = trial->simulated_joints;
    return trial->arena.failed ? bwi_fail_memory(error) : BW_OK;
}

static bw_status dress(bw_trial *trial, bw_outfit *outfit, bw_error *error) {
    bw_status status = check_fit(trial->model, outfit, error);
    if (status != BW_OK) {
        return status;
    }
    bw_outfit_retain(outfit);
    trial->outfit = outfit;
    trial->patterns = outfit->patterns;
    trial->cloth_count = outfit->cloth_count;
    trial->unit = outfit->unit;
    trial->up = vec3_unit(outfit->up);
    trial->state.root.scale = vec3(trial->unit, trial->unit, trial->unit);
    return bw_character_wear(trial->world, trial->character, outfit, error);
}

// The error is not null.
static bw_status populate(bw_trial *trial, bw_outfit *outfit, const bw_world_def *def,
                          bw_error *error) {
    trial->world = bw_world_create(def, error);
    if (!trial->world) {
        return error->status;
    }
    trial->character = bw_character_create(trial->world, bw_model_skeleton(trial->model), error);
    if (!trial->character.id) {
        return error->status;
    }
    // A trial settles its cloth itself, with the root under way.
    bw_character_set(trial->world, trial->character, BW_CHARACTER_SETTLE_TIME, 0);
    // Its root never jumps, however fast it goes.
    bw_character_set(
        trial->world, trial->character, BW_CHARACTER_TELEPORT_DISTANCE,
        bw_parameter_at(BW_PARAMETERS_CHARACTER, BW_CHARACTER_TELEPORT_DISTANCE)->maximum);
    bw_status status = outfit ? dress(trial, outfit, error) : BW_OK;
    if (status == BW_OK) {
        status = allocate_pose(trial, error);
    }
    if (status == BW_OK) {
        bw_world_set_gravity(trial->world, vec3_scale(trial->up, -GRAVITY));
        status = bwi_trial_choose(trial, BW_NONE, error);
    }
    return status;
}

static bw_trial *allocate_trial(const bw_model *model, const bw_allocator *allocator,
                                bw_error *error) {
    bwi_arena arena;
    if (bwi_arena_init(&arena, allocator, error) != BW_OK) {
        return NULL;
    }
    bw_trial *trial = bwi_new(&arena, bw_trial, 1);
    if (!trial) {
        (void)bwi_fail_memory(error);
        return NULL;
    }
    *trial = (bw_trial){.arena = arena,
                        .check_arena = bwi_arena_sibling(&arena),
                        .rig_arena = bwi_arena_sibling(&arena),
                        .bake_arena = bwi_arena_sibling(&arena),
                        .model = model,
                        .joint_count = bw_model_skeleton(model)->joint_count,
                        .unit = 1,
                        .up = {0, 1, 0},
                        .state = {.size = sizeof trial->state, .root = bw_placement_identity()}};
    bwi_parameter_defaults(BW_PARAMETERS_TRIAL, trial->parameters);
    return trial;
}

bw_trial *bw_trial_create(const bw_model *model, bw_outfit *outfit, const bw_world_def *world,
                          bw_error *error) {
    bw_error unread;
    error = error ? error : &unread;
    if (!model) {
        bwi_error_set(error, BW_ERROR_NULL_ARGUMENT, "a trial needs a model");
        return NULL;
    }
    bw_world_def def = bw_world_def_default();
    if (world && bwi_sized_read(&def, world, "bw_world_def", error) != BW_OK) {
        return NULL;
    }
    bw_trial *trial = allocate_trial(model, def.allocator, error);
    if (trial && populate(trial, outfit, &def, error) != BW_OK) {
        bw_trial_destroy(trial);
        return NULL;
    }
    return trial;
}

void bw_trial_destroy(bw_trial *trial) {
    if (!trial) {
        return;
    }
    bw_world_destroy(trial->world);
    bw_outfit_release(trial->outfit);
    bwi_arena_free(&trial->check_arena);
    bwi_arena_free(&trial->rig_arena);
    bwi_arena_free(&trial->bake_arena);
    bwi_arena_free(&trial->arena);
}

bw_status bw_trial_set(bw_trial *trial, bw_trial_parameter parameter, float value,
                       bw_error *error) {
    if (!trial) {
        return bwi_fail(error, BW_ERROR_NULL_ARGUMENT, "the trial is null");
    }
    bw_status status = bwi_parameter_check(BW_PARAMETERS_TRIAL, parameter, value, error);
    if (status == BW_OK) {
        trial->parameters[parameter] = value;
    }
    return status;
}

void bw_trial_watch(bw_trial *trial, bw_progress_function *progress, void *user) {
    if (trial) {
        trial->progress = progress;
        trial->progress_user = user;
    }
}

bw_world *bw_trial_world(bw_trial *trial) {
    return trial ? trial->world : NULL;
}

bw_character bw_trial_character(const bw_trial *trial) {
    return trial ? trial->character : (bw_character){0};
}

const bw_trial_state *bw_trial_describe(const bw_trial *trial) {
    return trial ? &trial->state : NULL;
}

bw_status bwi_trial_world_status(bw_trial *trial, bw_status status, bw_error *error) {
    bw_status left = status == BW_OK ? BW_OK : bw_world_take_error(trial->world, error);
    return left == BW_OK ? status : left;
}

bwi_affine bwi_trial_bone(const bw_trial *trial, const bwi_bone *bone) {
    bwi_affine joint = bwi_affine_from_matrix(&trial->joints[bone->joint]);
    return affine_multiply(&joint, &bone->inverse_bind);
}

bwi_affine bwi_trial_skin(const bw_trial *trial, const bwi_pattern *pattern, uint32_t particle) {
    const bwi_influences *skin = &pattern->skin;
    bwi_affine blend = {0};
    for (uint32_t i = particle * skin->count; i < (particle + 1) * skin->count; i++) {
        if (skin->weights[i] > 0) {
            bwi_affine bone = bwi_trial_bone(trial, &pattern->bones[skin->sources[i]]);
            blend = affine_add_scaled(&blend, &bone, skin->weights[i]);
        }
    }
    return blend;
}

bw_vec3 bwi_trial_animate_particle(const bw_trial *trial, const bwi_pattern *pattern,
                                   uint32_t particle) {
    if (pattern_has_joints(pattern)) {
        bwi_affine joint = bwi_affine_from_matrix(&trial->joints[pattern->info.joints[particle]]);
        return affine_point(&joint, pattern->tips[particle]);
    }
    bwi_affine skin = bwi_trial_skin(trial, pattern, particle);
    return affine_point(&skin, pattern->info.rest_positions[particle]);
}

bool bwi_trial_find_cloth(const bw_trial *trial, uint32_t mesh, uint32_t *cloth,
                          uint32_t *binding) {
    for (*cloth = 0; *cloth < trial->cloth_count; ++*cloth) {
        const bwi_pattern *pattern = &trial->patterns[*cloth];
        for (*binding = 0; *binding < pattern->info.mesh_count; ++*binding) {
            if (pattern->bindings[*binding].info.model_mesh == mesh) {
                return true;
            }
        }
    }
    return false;
}

uint32_t bwi_trial_vertex_kinds(const bw_trial *trial, uint32_t cloth, uint32_t mesh,
                                uint32_t vertex) {
    const bwi_binding *binding = &trial->patterns[cloth].bindings[mesh];
    const bwi_influences *influences = &binding->influences;
    uint32_t kinds = 0;
    for (uint32_t i = vertex * influences->count; i < (vertex + 1) * influences->count; i++) {
        const bw_cloth_info *info =
            &trial->patterns[binding->cloths ? binding->cloths[i] : cloth].info;
        if (influences->weights[i] > 0 && influences->sources[i] < info->particle_count) {
            kinds |= 1U << info->kind;
        }
    }
    return kinds;
}

bw_status bwi_trial_skin_mesh(bw_trial *trial, uint32_t mesh, const bw_vertex_layout *layout) {
    uint32_t morph_count = bw_model_mesh(trial->model, mesh)->morph_count;
    bw_model_sample_morphs(trial->model, trial->state.clip, trial->state.time, mesh,
                           trial->morph_weights, morph_count);
    return bw_model_pose_mesh(trial->model, mesh, trial->simulated_joints,
                              morph_count > 0 ? trial->morph_weights : NULL, layout);
}

bw_status bw_trial_read_mesh(bw_trial *trial, uint32_t mesh, const bw_vertex_layout *layout,
                             bw_error *error) {
    if (!trial) {
        return bwi_fail(error, BW_ERROR_NULL_ARGUMENT, "the trial is null");
    }
    const bw_mesh *source = bw_model_mesh(trial->model, mesh);
    if (!source) {
        return bwi_fail(error, BW_ERROR_BAD_INDEX, "the model has no mesh %u", mesh);
    }
    bw_vertex_layout checked;
    bw_status status = bwi_vertex_layout_read(&checked, layout, source->vertex_count, error);
    if (status != BW_OK) {
        return status;
    }
    // What only follows joints comes from the model, which has the morph targets.
    status = checked.simulated_only ? BW_OK : bwi_trial_skin_mesh(trial, mesh, &checked);
    if (status != BW_OK) {
        return bwi_fail(error, status, "mesh %u: %s", mesh, bw_status_meaning(status));
    }
    uint32_t cloth;
    uint32_t binding;
    if (bwi_trial_find_cloth(trial, mesh, &cloth, &binding)) {
        checked.simulated_only = true;
        status = bw_cloth_read_vertices(trial->world, trial_cloth(trial, cloth), binding, &checked);
    }
    return bwi_trial_world_status(trial, status, error);
}

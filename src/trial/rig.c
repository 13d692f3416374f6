// The baked skeleton, and the cloth's meshes skinned to it.
//
// A new joint sits on its particle with its parent's axes, so that it needs no rotation or scale
// to follow the parent, however the armature is scaled or mirrored. Its inverse bind is then the
// parent's, moved to the particle.
#include "trial/trial.h"

#include "base/error.h"

#include <string.h>

enum {
    PORTABLE_INFLUENCES = 4
}; // What every engine plays. A vertex that is skinned keeps its own.

// One mesh's skin, while it is built.
typedef struct skin_builder {
    const bw_trial *trial;
    const bwi_rig *rig;
    uint32_t cloth;
    const bwi_pattern *pattern;
    const bwi_binding *binding;
    const bw_mesh *source;
    bwi_affine to_rest; // From the mesh's space to the cloth's rest space.
    uint32_t *slots;    // For each new joint, its place in the skin.
    uint32_t count;
    uint32_t *joints;
    bw_matrix *inverse_binds;
} skin_builder;

typedef struct influence {
    uint32_t slot;
    float weight;
} influence;

typedef struct influence_list {
    influence items[BW_MAX_INFLUENCES * BW_MAX_INFLUENCES];
    uint32_t count;
} influence_list;

static uint32_t strongest_bone(const bwi_pattern *pattern, uint32_t particle) {
    const bwi_influences *skin = &pattern->skin;
    uint32_t best = particle * skin->count;
    for (uint32_t i = best + 1; i < (particle + 1) * skin->count; i++) {
        best = skin->weights[i] > skin->weights[best] ? i : best;
    }
    return skin->sources[best];
}

// The trial is in its rest pose.
static void add_new_joints(const bw_trial *trial, bwi_rig *rig, uint32_t cloth) {
    const bwi_pattern *pattern = &trial->patterns[cloth];
    for (uint32_t particle = 0; particle < pattern->info.particle_count; particle++) {
        bool moves = !pattern_has_joints(pattern) && !pattern->info.fixed[particle];
        rig->of_particle[cloth][particle] = moves ? rig->joint_count : BW_NONE;
        if (!moves) {
            continue;
        }
        uint32_t index = rig->joint_count++;
        rig->bones[index] = strongest_bone(pattern, particle);
        bw_baked_joint *joint = &rig->joints[index];
        *joint = (bw_baked_joint){.size = sizeof *joint,
                                  .cloth = cloth,
                                  .particle = particle,
                                  .parent = pattern->bones[rig->bones[index]].joint,
                                  .joint = trial->joint_count + index};
        joint->rest = bwi_rig_follow(trial, joint, rig->bones[index]);
    }
}

// A fixed root counts too, since it turns. `listed` keeps out a joint that two cloths share.
static void add_own_joints(const bw_trial *trial, bwi_rig *rig, uint32_t cloth, bool *listed) {
    const bw_skeleton *skeleton = bw_model_skeleton(trial->model);
    const bw_cloth_info *info = &trial->patterns[cloth].info;
    for (uint32_t particle = 0; info->joints && particle < info->particle_count; particle++) {
        uint32_t joint = info->joints[particle];
        if (!listed[joint]) {
            listed[joint] = true;
            rig->joints[rig->joint_count++] = (bw_baked_joint){.size = sizeof(bw_baked_joint),
                                                               .cloth = cloth,
                                                               .particle = particle,
                                                               .parent = skeleton->parents[joint],
                                                               .rest = skeleton->rest[joint],
                                                               .joint = joint};
        }
    }
}

bw_transform bwi_rig_localise(const bw_matrix *joints, const bwi_bone *bone,
                              const bwi_affine *frame) {
    bwi_affine parent = bwi_affine_from_matrix(&joints[bone->joint]);
    bwi_affine to_parent = bwi_affine_inverse(&parent);
    bwi_affine to_rest = bwi_affine_inverse(&bone->inverse_bind);
    to_rest.origin = vec3(0, 0, 0);
    bwi_affine joint = affine_multiply(frame, &to_rest);
    bwi_affine local = affine_multiply(&to_parent, &joint);
    bw_transform transform = bwi_affine_to_transform(&local);
    transform.scale = vec3(1, 1, 1);
    return transform;
}

bw_transform bwi_rig_follow(const bw_trial *trial, const bw_baked_joint *joint, uint32_t bone) {
    const bwi_pattern *pattern = &trial->patterns[joint->cloth];
    const bwi_influences *skin = &pattern->skin;
    bw_vec3 rest = pattern->info.rest_positions[joint->particle];
    for (uint32_t i = joint->particle * skin->count; i < (joint->particle + 1) * skin->count; i++) {
        if (skin->weights[i] > 0 && skin->sources[i] != bone) {
            bwi_affine frame = bwi_trial_skin(trial, pattern, joint->particle);
            frame.origin = affine_point(&frame, rest);
            return bwi_rig_localise(trial->joints, &pattern->bones[bone], &frame);
        }
    }
    bw_transform local = bw_transform_identity();
    local.translation = affine_point(&pattern->bones[bone].inverse_bind, rest);
    return local;
}

// A rigid mesh is one that is skinned to its own joint.
static void copy_own_skin(skin_builder *skin) {
    const bw_mesh *mesh = skin->source;
    bwi_affine identity = affine_identity();
    skin->count = max_u32(mesh->skin_joint_count, 1);
    for (uint32_t i = 0; i < skin->count; i++) {
        bool skinned = mesh->skin_joint_count > 0;
        skin->joints[i] = skinned ? mesh->skin_joints[i] : mesh->joint;
        skin->inverse_binds[i] = skinned && mesh->inverse_binds ? mesh->inverse_binds[i]
                                                                : bwi_affine_to_matrix(&identity);
    }
}

static float misfit(const skin_builder *skin, const bwi_affine *to_rest) {
    enum { SAMPLES = 64 };
    uint32_t count = skin->source->vertex_count;
    float sum = 0;
    for (uint32_t vertex = 0; vertex < count; vertex += 1 + count / SAMPLES) {
        bw_vec3 position = vec3_load(skin->source->positions.data + 3 * vertex);
        sum += vec3_distance(affine_point(to_rest, position), skin->binding->positions[vertex]);
    }
    return sum;
}

// A joint that both the mesh and the pattern bind to ties their two spaces together. The pattern
// may bind to one joint in several ways, for different meshes, so the vertices decide.
static bool find_rest_space(skin_builder *skin) {
    float best = INFINITY;
    for (uint32_t bone = 0; bone < skin->pattern->bone_count; bone++) {
        for (uint32_t slot = 0; slot < skin->count; slot++) {
            if (skin->joints[slot] != skin->pattern->bones[bone].joint) {
                continue;
            }
            bwi_affine from_joint = bwi_affine_inverse(&skin->pattern->bones[bone].inverse_bind);
            bwi_affine to_joint = bwi_affine_from_matrix(&skin->inverse_binds[slot]);
            bwi_affine to_rest = affine_multiply(&from_joint, &to_joint);
            float distance = misfit(skin, &to_rest);
            if (distance < best) {
                best = distance;
                skin->to_rest = to_rest;
            }
        }
    }
    return best < INFINITY;
}

static uint32_t add_slot(skin_builder *skin, uint32_t joint, const bwi_affine *from_rest) {
    bwi_affine inverse_bind = affine_multiply(from_rest, &skin->to_rest);
    skin->joints[skin->count] = joint;
    skin->inverse_binds[skin->count] = bwi_affine_to_matrix(&inverse_bind);
    return skin->count++;
}

static uint32_t source_cloth(const skin_builder *skin, uint32_t place) {
    return skin->binding->cloths ? skin->binding->cloths[place] : skin->cloth;
}

// Every new joint of a cloth has a slot, so that its meshes can share one skin.
static void add_particle_slots(skin_builder *skin, uint32_t cloth) {
    const bwi_pattern *pattern = &skin->trial->patterns[cloth];
    for (uint32_t particle = 0; particle < pattern->info.particle_count; particle++) {
        uint32_t index = skin->rig->of_particle[cloth][particle];
        if (index != BW_NONE) {
            bwi_affine from_rest = pattern->bones[skin->rig->bones[index]].inverse_bind;
            bw_vec3 rest = pattern->info.rest_positions[particle];
            from_rest.origin = vec3_scale(affine_vector(&from_rest, rest), -1);
            skin->slots[index] = add_slot(skin, skin->rig->joints[index].joint, &from_rest);
        }
    }
}

static uint32_t particle_slot(skin_builder *skin, uint32_t cloth, uint32_t particle) {
    const uint32_t *slot = &skin->slots[skin->rig->of_particle[cloth][particle]];
    if (*slot == BW_NONE) {
        add_particle_slots(skin, cloth);
    }
    return *slot;
}

static uint32_t bone_slot(skin_builder *skin, const bwi_bone *bone) {
    for (uint32_t slot = 0; slot < skin->count; slot++) {
        if (skin->joints[slot] == bone->joint) {
            return slot;
        }
    }
    return add_slot(skin, bone->joint, &bone->inverse_bind);
}

// Keeps the list in falling order of weight, with each slot once.
static void add_influence(influence_list *list, uint32_t slot, float weight) {
    if (!(weight > 0)) {
        return;
    }
    uint32_t place = 0;
    while (place < list->count && list->items[place].slot != slot) {
        place++;
    }
    if (place == list->count) {
        list->items[list->count++] = (influence){slot, 0};
    }
    influence added = {slot, list->items[place].weight + weight};
    for (; place > 0 && list->items[place - 1].weight < added.weight; place--) {
        list->items[place] = list->items[place - 1];
    }
    list->items[place] = added;
}

// A fixed particle has no joint, and stands for the bones that skin it.
static void add_source(skin_builder *skin, influence_list *list, uint32_t cloth, uint32_t source,
                       float weight) {
    const bwi_pattern *pattern = &skin->trial->patterns[cloth];
    if (source >= pattern->info.particle_count) {
        const bwi_bone *bone = &pattern->bones[source - pattern->info.particle_count];
        add_influence(list, bone_slot(skin, bone), weight);
        return;
    }
    if (!pattern->info.fixed[source]) {
        add_influence(list, particle_slot(skin, cloth, source), weight);
        return;
    }
    const bwi_influences *bones = &pattern->skin;
    for (uint32_t i = source * bones->count; i < (source + 1) * bones->count; i++) {
        if (bones->weights[i] > 0) {
            add_influence(list, bone_slot(skin, &pattern->bones[bones->sources[i]]),
                          weight * bones->weights[i]);
        }
    }
}

static void weigh_vertex(skin_builder *skin, uint32_t vertex, uint16_t *slots, float *weights) {
    const bwi_influences *sources = &skin->binding->influences;
    influence_list list = {.count = 0};
    bool moves = false;
    for (uint32_t i = vertex * sources->count; i < (vertex + 1) * sources->count; i++) {
        if (sources->weights[i] > 0) {
            add_source(skin, &list, source_cloth(skin, i), sources->sources[i],
                       sources->weights[i]);
            const bw_cloth_info *info = &skin->trial->patterns[source_cloth(skin, i)].info;
            moves |=
                sources->sources[i] < info->particle_count && !info->fixed[sources->sources[i]];
        }
    }
    uint32_t kept = min_u32(list.count, moves ? PORTABLE_INFLUENCES : BW_MAX_INFLUENCES);
    float total = 0;
    for (uint32_t i = 0; i < kept; i++) {
        total += list.items[i].weight;
    }
    for (uint32_t i = 0; i < kept; i++) {
        slots[i] = (uint16_t)list.items[i].slot;
        weights[i] = list.items[i].weight / total;
    }
}

static bw_status skin_mesh(skin_builder *skin, bwi_rig *rig, bwi_arena *arena, bw_error *error) {
    const bw_mesh *source = skin->source;
    uint32_t most_joints = source->skin_joint_count + skin->trial->joint_count + rig->new_count;
    skin->slots = bwi_new(arena, uint32_t, rig->new_count);
    skin->joints = bwi_new(arena, uint32_t, most_joints);
    skin->inverse_binds = bwi_new(arena, bw_matrix, most_joints);
    uint16_t *slots = bwi_new(arena, uint16_t, source->vertex_count * BW_MAX_INFLUENCES);
    float *weights = bwi_new(arena, float, source->vertex_count *BW_MAX_INFLUENCES);
    bw_mesh *mesh = bwi_arena_copy(arena, source, 1, sizeof *source);
    if (arena->failed) {
        return bwi_fail_memory(error);
    }
    memset(skin->slots, 0xff, rig->new_count * sizeof *skin->slots);
    copy_own_skin(skin);
    if (!find_rest_space(skin)) {
        return bwi_fail(error, BW_ERROR_UNSUPPORTED, "mesh \"%s\" shares no joint with its cloth",
                        source->name);
    }
    add_particle_slots(skin, skin->cloth);
    for (uint32_t vertex = 0; vertex < source->vertex_count; vertex++) {
        weigh_vertex(skin, vertex, &slots[vertex * BW_MAX_INFLUENCES],
                     &weights[vertex * BW_MAX_INFLUENCES]);
    }
    mesh->skin_joint_count = skin->count;
    mesh->skin_joints = skin->joints;
    mesh->inverse_binds = skin->inverse_binds;
    mesh->influence_count = BW_MAX_INFLUENCES;
    mesh->influences = slots;
    mesh->weights = weights;
    rig->meshes[skin->binding->info.model_mesh] = mesh;
    return BW_OK;
}

static bw_status skin_cloth(bw_trial *trial, bwi_rig *rig, uint32_t cloth, bw_error *error) {
    const bwi_pattern *pattern = &trial->patterns[cloth];
    bw_status status = BW_OK;
    for (uint32_t i = 0; status == BW_OK && i < pattern->info.mesh_count; i++) {
        const bwi_binding *binding = &pattern->bindings[i];
        skin_builder skin = {.trial = trial,
                             .rig = rig,
                             .cloth = cloth,
                             .pattern = pattern,
                             .binding = binding,
                             .source = bw_model_mesh(trial->model, binding->info.model_mesh)};
        status = skin_mesh(&skin, rig, &trial->rig_arena, error);
    }
    return status;
}

static size_t count_moving_vertices(const bw_trial *trial) {
    size_t count = 0;
    for (uint32_t cloth = 0; cloth < trial->cloth_count; cloth++) {
        const bwi_pattern *pattern = &trial->patterns[cloth];
        for (uint32_t particle = 0; particle < pattern->info.particle_count; particle++) {
            count += !pattern_has_joints(pattern) && !pattern->info.fixed[particle];
        }
    }
    return count;
}

static bw_status add_joints(bw_trial *trial, bwi_rig *rig, bw_error *error) {
    size_t moving = count_moving_vertices(trial);
    if (trial->joint_count + moving > BW_MAX_JOINTS) {
        return bwi_fail(error, BW_ERROR_LIMIT,
                        "%zu moving vertices would take the skeleton past %d joints; simulate a "
                        "coarser proxy",
                        moving, BW_MAX_JOINTS);
    }
    bwi_arena *arena = &trial->rig_arena;
    rig->new_count = (uint32_t)moving;
    rig->joints = bwi_new(arena, bw_baked_joint, moving + trial->joint_count);
    rig->bones = bwi_new(arena, uint32_t, moving);
    rig->of_particle = bwi_new(arena, uint32_t *, trial->cloth_count);
    rig->meshes = bwi_new(arena, bw_mesh *, bw_model_mesh_count(trial->model));
    bool *listed = bwi_new(arena, bool, trial->joint_count);
    for (uint32_t cloth = 0; rig->of_particle && cloth < trial->cloth_count; cloth++) {
        rig->of_particle[cloth] =
            bwi_new(arena, uint32_t, trial->patterns[cloth].info.particle_count);
    }
    if (arena->failed) {
        return bwi_fail_memory(error);
    }
    for (uint32_t cloth = 0; cloth < trial->cloth_count; cloth++) {
        add_new_joints(trial, rig, cloth);
    }
    for (uint32_t cloth = 0; cloth < trial->cloth_count; cloth++) {
        add_own_joints(trial, rig, cloth, listed);
    }
    return BW_OK;
}

static bw_status build_rig(bw_trial *trial, bwi_rig *rig, bw_error *error) {
    bw_model_pose_joints(trial->model, bw_model_skeleton(trial->model)->rest, trial->joints,
                         trial->joint_count);
    bw_status status = add_joints(trial, rig, error);
    for (uint32_t cloth = 0; status == BW_OK && cloth < trial->cloth_count; cloth++) {
        status = skin_cloth(trial, rig, cloth, error);
    }
    bwi_trial_pose(trial, trial->steps);
    return status;
}

bw_status bw_trial_rig(bw_trial *trial, bw_error *error) {
    if (!trial) {
        return bwi_fail(error, BW_ERROR_NULL_ARGUMENT, "the trial is null");
    }
    if (trial->rig.meshes) {
        return BW_OK;
    }
    bwi_rig rig = {0};
    bw_status status = build_rig(trial, &rig, error);
    if (status == BW_OK) {
        trial->rig = rig;
    } else {
        bwi_arena_free(&trial->rig_arena);
    }
    return status;
}

uint32_t bw_trial_baked_joint_count(const bw_trial *trial) {
    return trial ? trial->rig.joint_count : 0;
}

const bw_baked_joint *bw_trial_baked_joint(const bw_trial *trial, uint32_t index) {
    return index < bw_trial_baked_joint_count(trial) ? &trial->rig.joints[index] : NULL;
}

const bw_mesh *bw_trial_baked_mesh(const bw_trial *trial, uint32_t mesh) {
    bool exists = trial && trial->rig.meshes && mesh < bw_model_mesh_count(trial->model);
    return exists ? trial->rig.meshes[mesh] : NULL;
}

#include "cli/bench_chains.h"

#include "base/clock.h"
#include "base/error.h"
#include "formats/vrm_springs.h"

#include <string.h>

static bw_setup *import_springs(const bw_model *model, bw_error *error) {
    vrm_collider colliders[CHAINS_COLLIDERS];
    uint32_t every_collider[CHAINS_COLLIDERS];
    for (uint32_t i = 0; i < CHAINS_COLLIDERS; i++) {
        chains_collider collider = chains_collider_at(i);
        colliders[i] = (vrm_collider){.shape = i < CHAINS_SPHERES ? VRM_SPHERE : VRM_CAPSULE,
                                      .radius = CHAINS_COLLIDER_RADIUS,
                                      .offset = collider.start,
                                      .tail = collider.end};
        every_collider[i] = i;
    }
    vrm_bone bones[CHAINS_COUNT][CHAINS_BONES];
    vrm_spring springs[CHAINS_COUNT];
    for (uint32_t chain = 0; chain < CHAINS_COUNT; chain++) {
        for (uint32_t depth = 0; depth < CHAINS_BONES; depth++) {
            bones[chain][depth] = (vrm_bone){.joint = chains_joint(chain, depth),
                                             .tail = chains_joint(chain, depth + 1),
                                             .stiffness = CHAINS_STIFFNESS,
                                             .drag_force = CHAINS_DRAG_FORCE,
                                             .hit_radius = CHAINS_HIT_RADIUS,
                                             .gravity_power = CHAINS_GRAVITY_POWER,
                                             .gravity_direction = {0, -1, 0}};
        }
        springs[chain] = (vrm_spring){.center = BW_NONE,
                                      .bone_count = CHAINS_BONES,
                                      .collider_count = CHAINS_COLLIDERS,
                                      .bones = bones[chain],
                                      .colliders = every_collider};
    }
    vrm_springs all = {CHAINS_COUNT, CHAINS_COLLIDERS, springs, colliders};
    return vrm_springs_setup(&all, model, error);
}

static bw_status make_scene(scene *made, uint32_t size, bw_error *error) {
    if (size != CHAINS_TURNING_JOINTS) {
        return bwi_fail(error, BW_ERROR_OUT_OF_RANGE,
                        "chains has one size, %d joints; --instances makes it larger",
                        CHAINS_TURNING_JOINTS);
    }
    bw_status status = chains_model_create(&made->model, error);
    if (status != BW_OK) {
        return status;
    }
    bw_error failure = {0};
    bw_setup_destroy(made->setup);
    made->setup = import_springs(made->model, &failure);
    return made->setup ? BW_OK : bwi_fail(error, failure.status, "%s", failure.message);
}

// A game passes a whole pose each frame, whatever moves.
static void set_pose(const chains_bench *bench, uint32_t instance, const bw_transform *root) {
    bw_transform *pose = &bench->animated[(size_t)instance * CHAINS_JOINTS];
    bw_placement placement = bw_placement_identity();
    if (bench->mover == CHAINS_BY_POSE) {
        pose[0] = *root;
    } else {
        placement.position =
            (bw_position){root->translation.x, root->translation.y, root->translation.z};
        placement.rotation = root->rotation;
    }
    bw_character_set_pose(bench->group.world, bench->group.characters[instance], &placement, pose,
                          CHAINS_JOINTS);
}

bw_status chains_bench_create(chains_bench *bench, chains_mover mover,
                              const troupe_settings *settings, bw_error *error) {
    *bench = (chains_bench){.mover = mover};
    troupe *group = &bench->group;
    bw_status status = troupe_create(group, make_scene, settings, error);
    if (status != BW_OK) {
        return status;
    }
    bench->animated = bwi_new(&group->arena, bw_transform, (size_t)group->count * CHAINS_JOINTS);
    bench->simulated = bwi_new(&group->arena, bw_transform, (size_t)group->count * CHAINS_JOINTS);
    if (group->arena.failed) {
        return bwi_fail_memory(error);
    }
    for (uint32_t i = 0; i < group->count; i++) {
        memcpy(&bench->animated[(size_t)i * CHAINS_JOINTS], bw_outfit_skeleton(group->outfit)->rest,
               CHAINS_JOINTS * sizeof(bw_transform));
        bw_transform root = chains_root(i, 0);
        set_pose(bench, i, &root);
        bw_character_reset(group->world, group->characters[i]);
    }
    return bw_world_take_error(group->world, error);
}

static void gather_rotations(const chains_bench *bench, bw_quat *rotations) {
    for (size_t i = 0; i < bench->group.count; i++) {
        const bw_transform *pose = &bench->simulated[i * CHAINS_JOINTS];
        for (uint32_t bone = 0; bone < CHAINS_TURNING_JOINTS; bone++) {
            *rotations++ = pose[chains_joint(bone / CHAINS_BONES, bone % CHAINS_BONES)].rotation;
        }
    }
}

static bw_status step(void *self, const bw_transform *roots, bw_quat *rotations, double *seconds,
                      bw_error *error) {
    chains_bench *bench = self;
    troupe *group = &bench->group;
    double start = bwi_seconds();
    for (uint32_t i = 0; i < group->count; i++) {
        set_pose(bench, i, &roots[i]);
    }
    troupe_step(group, 1.0f / CHAINS_FRAME_RATE);
    for (uint32_t i = 0; i < group->count; i++) {
        bw_character_read_pose(group->world, group->characters[i],
                               &bench->simulated[(size_t)i * CHAINS_JOINTS], CHAINS_JOINTS);
    }
    *seconds = bwi_seconds() - start;
    gather_rotations(bench, rotations);
    return bw_world_take_error(group->world, error);
}

static void destroy(void *self) {
    troupe_destroy(&((chains_bench *)self)->group);
}

chains_solver chains_bench_solver(chains_bench *bench) {
    return (chains_solver){bench, step, destroy};
}

bw_status chains_bench_run(const troupe_settings *settings, uint32_t frames,
                           chains_result results[CHAINS_MOVERS], troupe_report *report,
                           bw_error *error) {
    chains_bench benches[CHAINS_MOVERS];
    chains_solver solvers[CHAINS_MOVERS];
    bw_status status = BW_OK;
    uint32_t count = 0;
    for (; status == BW_OK && count < CHAINS_MOVERS; count++) {
        status = chains_bench_create(&benches[count], (chains_mover)count, settings, error);
        solvers[count] = chains_bench_solver(&benches[count]);
    }
    if (status == BW_OK) {
        chains_course course = {settings->instances, frames};
        status = chains_race(&course, solvers, results, count, error);
    }
    if (status == BW_OK) {
        status = troupe_read_report(&benches[0].group, report, error);
    }
    for (uint32_t i = 0; i < count; i++) {
        destroy(&benches[i]);
    }
    return status;
}

#include "scenes/skirt_bench.h"

#include "base/error.h"
#include "base/maths.h"

// The hip is the character's root, so its joint stays at rest.
static void set_pose(const skirt_bench *bench, uint32_t instance, const skirt_pose *pose) {
    const troupe *group = &bench->group;
    bw_vec3 hip = pose->hip.translation;
    bw_vec3 origin = skirt_origin(instance);
    bw_placement root = bw_placement_identity();
    root.position =
        (bw_position){(double)origin.x + hip.x, (double)origin.y + hip.y, (double)origin.z + hip.z};
    root.rotation = pose->hip.rotation;
    const bw_transform joints[3] = {bw_transform_identity(), pose->legs[0], pose->legs[1]};
    bw_character_set_pose(group->world, group->characters[instance], &root, joints, 3);
}

bw_status skirt_bench_create(skirt_bench *bench, const troupe_settings *settings, bw_error *error) {
    *bench = (skirt_bench){0};
    troupe *group = &bench->group;
    troupe_settings shared = *settings;
    bw_status status = shares_start(&bench->threads, &shared.world, error);
    status = status == BW_OK ? troupe_create(group, scene_make_skirt, &shared, error) : status;
    if (status != BW_OK) {
        return status;
    }
    skirt_grid_of_size(&bench->grid, settings->size, NULL);
    bench->vertices = bwi_new(&group->arena, uint32_t, settings->size);
    bench->positions = bwi_new(&group->arena, bw_vec3, (size_t)settings->size * group->count);
    if (group->arena.failed) {
        return bwi_fail_memory(error);
    }
    const bw_cloth_info *cloth = bw_outfit_cloth(group->outfit, 0);
    if (cloth->particle_count != settings->size) {
        return bwi_fail(error, BW_ERROR_COUNT_MISMATCH, "a skirt of %u vertices has %u particles",
                        settings->size, cloth->particle_count);
    }
    for (uint32_t i = 0; i < cloth->particle_count; i++) {
        bench->vertices[i] = skirt_vertex_at(bench->grid, cloth->rest_positions[i]);
    }
    bw_world_set(group->world, BW_WORLD_AIR_DENSITY, 0);
    for (uint32_t i = 0; i < group->count; i++) {
        skirt_pose pose = skirt_pose_of(i, 0);
        set_pose(bench, i, &pose);
        bw_character_reset(group->world, group->characters[i]);
    }
    return bw_world_take_error(group->world, error);
}

void skirt_bench_destroy(skirt_bench *bench) {
    troupe_destroy(&bench->group);
    shares_stop(&bench->threads);
}

static void hand_over(void *self, uint32_t instance) {
    const skirt_bench *bench = self;
    set_pose(bench, instance, &bench->poses[instance]);
}

void skirt_bench_set_poses(skirt_bench *bench, const skirt_pose *poses) {
    bench->poses = poses;
    shares_run(&bench->threads, hand_over, bench, bench->group.count);
}

void skirt_bench_fetch(const skirt_bench *bench, uint32_t instance) {
    uint32_t count = skirt_vertex_count(bench->grid);
    bw_output output = {.data = &bench->positions[(size_t)instance * count].x};
    bw_cloth_read_particles(bench->group.world, bench->group.cloths[instance], output, count);
}

static void fetch(void *self, uint32_t instance) {
    skirt_bench_fetch(self, instance);
}

static bw_status step(void *self, const skirt_pose *poses, bw_error *error) {
    skirt_bench *bench = self;
    troupe *group = &bench->group;
    skirt_bench_set_poses(bench, poses);
    troupe_step(group, 1.0f / SKIRT_FRAME_RATE);
    shares_run(&bench->threads, fetch, bench, group->count);
    return bw_world_take_error(group->world, error);
}

static void read_vertices(void *self, uint32_t instance, const skirt_pose *pose,
                          bw_vec3 *vertices) {
    (void)pose;
    const skirt_bench *bench = self;
    uint32_t count = skirt_vertex_count(bench->grid);
    for (uint32_t i = 0; i < count; i++) {
        vertices[bench->vertices[i]] = bench->positions[(size_t)instance * count + i];
    }
}

static void destroy(void *self) {
    skirt_bench_destroy(self);
}

skirt_solver skirt_bench_solver(skirt_bench *bench) {
    return (skirt_solver){bench, step, read_vertices, destroy};
}

bw_status skirt_bench_run(const troupe_settings *settings, uint32_t frames, skirt_result *result,
                          troupe_report *report, bw_error *error) {
    skirt_bench bench;
    bw_status status = skirt_bench_create(&bench, settings, error);
    if (status == BW_OK) {
        skirt_course course = {bench.grid, settings->instances, frames};
        skirt_solver solver = skirt_bench_solver(&bench);
        status = skirt_race(&course, &solver, result, 1, error);
    }
    if (status == BW_OK) {
        status = troupe_read_report(&bench.group, report, error);
    }
    destroy(&bench);
    return status;
}

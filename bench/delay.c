// The delayed mode on a real model: what it saves the calling thread, and what it costs in error.
//
//     billow cook knight.glb --garment Knight_Cape -o knight.billow
//     delay knight.glb knight.billow Running_A Jump_Full_Long
#include "base/clock.h"
#include "base/maths.h"
#include "base/sort.h"
#include "formats/asset.h"
#include "formats/file.h"

#include <billow/billow.h>

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#define FRAME (1.0f / 60)

enum { CROWD = 100, TIMED_FRAMES = 200, RENDER_NANOSECONDS = 12000000, LARGEST_OUTFIT = 1 << 30 };

// Results on time, and then the three ways to draw results that are a frame old.
typedef enum way { ON_TIME, LATE, AHEAD_BY_RESULT, AHEAD_BY_POSE, WAYS } way;

typedef struct stage {
    const bw_model *model;
    bw_outfit *outfit;
    uint32_t clip;
    uint32_t joint_count;
    uint32_t particle_count; // In all of the outfit's cloths.
    bw_transform *pose;
    bw_transform *earlier_pose;
    bw_vec3 *particles[WAYS];
    bw_vertex_layout vertices; // Room for the largest render mesh.
} stage;

static bw_character add_wearer(bw_world *world, const stage *set) {
    bw_character wearer = bw_character_create(world, bw_model_skeleton(set->model), NULL);
    bw_character_wear(world, wearer, set->outfit, NULL);
    return wearer;
}

static bw_world *create_world(const stage *set, uint32_t thread_count, bool predicts) {
    bw_world_def def = bw_world_def_default();
    def.thread_count = thread_count;
    bw_world *world = bw_world_create(&def, NULL);
    bw_world_set_gravity(world, vec3_scale(bw_outfit_up(set->outfit), -9.81f));
    bw_world_set(world, BW_WORLD_PREDICTION, predicts);
    return world;
}

static void read_particles(bw_world *world, bw_character wearer, bw_vec3 *particles) {
    for (uint32_t i = 0; i < bw_character_cloth_count(world, wearer); i++) {
        bw_cloth cloth = bw_character_cloth(world, wearer, i);
        uint32_t count = bw_cloth_describe(world, cloth)->particle_count;
        bw_cloth_read_particles(world, cloth, (bw_output){&particles->x, 0}, count);
        particles += count;
    }
}

// All that a game draws: the pose, and each render mesh's positions and normals.
static void read_drawing(const stage *set, bw_world *world, bw_character wearer) {
    bw_character_read_pose(world, wearer, set->earlier_pose, set->joint_count);
    for (uint32_t i = 0; i < bw_character_cloth_count(world, wearer); i++) {
        bw_cloth cloth = bw_character_cloth(world, wearer, i);
        for (uint32_t mesh = 0; mesh < bw_cloth_describe(world, cloth)->mesh_count; mesh++) {
            bw_cloth_read_vertices(world, cloth, mesh, &set->vertices);
        }
    }
}

static void sample(const stage *set, uint32_t frame, bool ahead) {
    float time = (float)frame * FRAME;
    bw_model_sample_pose(set->model, set->clip, time, set->pose, set->joint_count);
    bw_model_sample_pose(set->model, set->clip, time - FRAME, set->earlier_pose, set->joint_count);
    for (uint32_t joint = 0; ahead && joint < set->joint_count; joint++) {
        set->pose[joint] = bwi_transform_lerp(&set->earlier_pose[joint], &set->pose[joint], 2);
    }
}

// The particles that a host would draw in this frame.
static void play_frame(const stage *set, bw_world *world, bw_character wearer, way how,
                       uint32_t frame) {
    sample(set, frame, how == AHEAD_BY_POSE);
    bw_character_set_pose(world, wearer, NULL, set->pose, set->joint_count);
    bw_world_step_begin(world, FRAME);
    read_particles(world, wearer, set->particles[how]);
    bw_world_step_end(world);
    if (how == ON_TIME) {
        read_particles(world, wearer, set->particles[how]);
    }
}

static void print_errors(const stage *set) {
    bw_world *worlds[WAYS];
    bw_character wearers[WAYS];
    double sums[WAYS] = {0};
    float worst[WAYS] = {0};
    uint32_t frames = (uint32_t)(bw_model_clip_duration(set->model, set->clip) / FRAME);
    for (way how = 0; how < WAYS; how++) {
        worlds[how] = create_world(set, 1, how == AHEAD_BY_RESULT);
        wearers[how] = add_wearer(worlds[how], set);
        // Nothing can foresee the first two poses.
        play_frame(set, worlds[how], wearers[how], how, 0);
        play_frame(set, worlds[how], wearers[how], how, 1);
    }
    for (uint32_t frame = 2; frame <= frames; frame++) {
        for (way how = 0; how < WAYS; how++) {
            play_frame(set, worlds[how], wearers[how], how, frame);
            for (uint32_t i = 0; i < set->particle_count; i++) {
                float error = vec3_distance(set->particles[how][i], set->particles[ON_TIME][i]);
                sums[how] += error;
                worst[how] = max_float(worst[how], error);
            }
        }
    }
    double millimetres = 1000.0 * bw_outfit_unit(set->outfit);
    printf("%-28s", bw_model_clip_name(set->model, set->clip));
    for (way how = LATE; how < WAYS; how++) {
        printf("%9.1f /%5.0f",
               millimetres * sums[how] / set->particle_count / fmax(frames - 1.0, 1),
               millimetres * worst[how]);
    }
    printf("\n");
    for (way how = 0; how < WAYS; how++) {
        bw_world_destroy(worlds[how]);
    }
}

// Everything that the calling thread does for a crowd's frame, but for sampling the clip.
static double time_frame(const stage *set, bw_world *world, const bw_character *crowd,
                         bool delayed) {
    double start = bwi_seconds();
    if (delayed) {
        bw_world_step_end(world);
    }
    for (uint32_t i = 0; i < CROWD; i++) {
        bw_character_set_pose(world, crowd[i], NULL, set->pose, set->joint_count);
    }
    (delayed ? bw_world_step_begin : bw_world_step)(world, FRAME);
    for (uint32_t i = 0; i < CROWD; i++) {
        read_drawing(set, world, crowd[i]);
    }
    return bwi_seconds() - start;
}

// The two worlds take turns, and the host's rendering is a sleep.
static void print_times(const stage *set) {
    static bwi_keyed times[2][2 * TIMED_FRAMES];
    bw_world *worlds[2] = {create_world(set, 1, false), create_world(set, 2, true)};
    bw_character crowds[2][CROWD];
    for (uint32_t i = 0; i < 2 * CROWD; i++) {
        crowds[i % 2][i / 2] = add_wearer(worlds[i % 2], set);
    }
    bw_world_step_begin(worlds[1], FRAME);
    uint32_t frames = max_u32((uint32_t)(bw_model_clip_duration(set->model, set->clip) / FRAME), 1);
    for (uint32_t i = 0; i < 2 * TIMED_FRAMES; i++) {
        sample(set, i / 2 % frames, false);
        uint32_t nanoseconds =
            (uint32_t)(1e9 * time_frame(set, worlds[i % 2], crowds[i % 2], i % 2));
        times[i % 2][i / 2] = (bwi_keyed){nanoseconds, nanoseconds};
        nanosleep(&(struct timespec){.tv_nsec = RENDER_NANOSECONDS}, NULL);
    }
    double medians[2];
    for (int i = 0; i < 2; i++) {
        bwi_sort(times[i], times[i] + TIMED_FRAMES, TIMED_FRAMES);
        uint32_t median = times[i][TIMED_FRAMES / 2].item;
        medians[i] = 1e-6 * median;
        bw_world_destroy(worlds[i]);
    }
    printf("The calling thread, for %d wearers: %.3f ms stepping, %.3f ms delayed (%.1f%%)\n",
           CROWD, medians[0], medians[1], 100 * medians[1] / medians[0]);
}

static bw_vertex_layout allocate_vertices(const bw_outfit *outfit, bwi_arena *arena) {
    bw_vertex_layout layout = bw_vertex_layout_default();
    for (uint32_t cloth = 0; cloth < bw_outfit_cloth_count(outfit); cloth++) {
        for (uint32_t i = 0; bw_outfit_cloth_mesh(outfit, cloth, i); i++) {
            layout.capacity =
                max_u32(layout.capacity, bw_outfit_cloth_mesh(outfit, cloth, i)->vertex_count);
        }
    }
    layout.positions.data = bwi_new(arena, float, 3 * (size_t)layout.capacity);
    layout.normals.data = bwi_new(arena, float, 3 * (size_t)layout.capacity);
    return layout;
}

static bool measure(stage *set, char **clips, bwi_arena *arena, bw_error *error) {
    set->joint_count = bw_model_skeleton(set->model)->joint_count;
    for (uint32_t i = 0; i < bw_outfit_cloth_count(set->outfit); i++) {
        set->particle_count += bw_outfit_cloth(set->outfit, i)->particle_count;
    }
    set->pose = bwi_new(arena, bw_transform, set->joint_count);
    set->earlier_pose = bwi_new(arena, bw_transform, set->joint_count);
    for (way how = 0; how < WAYS; how++) {
        set->particles[how] = bwi_new(arena, bw_vec3, set->particle_count);
    }
    set->vertices = allocate_vertices(set->outfit, arena);
    bw_trial *fitting = bw_trial_create(set->model, set->outfit, NULL, error);
    bool fits = fitting != NULL;
    bw_trial_destroy(fitting);
    if (!fits || arena->failed) {
        return false;
    }
    printf("%-28s%16s%16s%16s\n", "Error in mm, mean / worst", "late", "result ahead",
           "pose ahead");
    for (; *clips; clips++) {
        set->clip = bw_model_find_clip(set->model, *clips, error);
        if (set->clip == BW_NONE) {
            return false;
        }
        print_errors(set);
    }
    print_times(set);
    return true;
}

int main(int word_count, char **words) {
    if (word_count < 4) {
        fputs("usage: delay MODEL OUTFIT.billow CLIP...\n", stderr);
        return 2;
    }
    bw_error error = {BW_ERROR_OUT_OF_MEMORY, "out of memory"};
    bwi_arena arena;
    bwi_arena_init(&arena, NULL, NULL);
    stage set = {0};
    byte_span file;
    asset *source = asset_read(words[1], NULL, &error);
    if (source && file_read(words[2], LARGEST_OUTFIT, &arena, &file, &error) == BW_OK) {
        set.model = source->model;
        set.outfit = bw_outfit_load(file.data, file.size, NULL, &error);
    }
    bool measured = set.outfit && measure(&set, words + 3, &arena, &error);
    if (!measured) {
        fprintf(stderr, "%s\n", error.message);
    }
    bw_outfit_release(set.outfit);
    asset_destroy(source);
    bwi_arena_free(&arena);
    return measured ? EXIT_SUCCESS : EXIT_FAILURE;
}

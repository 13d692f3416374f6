#include "trial/drawn.h"

#include "base/error.h"
#include "mesh/triangle.h"
#include "mesh/weld.h"

#include <string.h>

enum { MOST_SPECKS = 8192, MOST_DIVISIONS = 3, MOST_ON_A_TRIANGLE = 10 }; // The first, for a cloth.

// In metres. A knee can come through a triangle whose corners are all outside, so one with a longer
// edge than this has specks between them.
static const float spacing = 0.025f;

// The mesh cloth that draws a vertex and moves it, or the chains that have most of its weight.
static uint32_t cloth_of_vertex(const bw_trial *trial, const uint32_t *chains, uint32_t index,
                                uint32_t vertex) {
    const bw_mesh *mesh = bw_model_mesh(trial->model, index);
    uint32_t cloth;
    uint32_t binding;
    if (bwi_trial_find_cloth(trial, index, &cloth, &binding) &&
        bwi_trial_vertex_kinds(trial, cloth, binding, vertex) & 1U << BW_KIND_MESH_CLOTH) {
        return cloth;
    }
    if (mesh->skin_joint_count == 0) {
        return chains[mesh->joint];
    }
    uint32_t heaviest = vertex * mesh->influence_count;
    for (uint32_t i = heaviest + 1; i < (vertex + 1) * mesh->influence_count; i++) {
        heaviest = mesh->weights[i] > mesh->weights[heaviest] ? i : heaviest;
    }
    return chains[mesh->skin_joints[mesh->influences[heaviest]]];
}

typedef struct collector {
    bwi_drawn *drawn;
    const bw_trial *trial;
    bwi_arena *arena;
    const uint32_t *chains;
    uint32_t vertex_count;
    uint32_t triangle_count;
    uint32_t (*found)[4]; // Three vertices, and the cloth.
} collector;

static void collect_mesh(collector *work, uint32_t index) {
    const bw_mesh *mesh = bw_model_mesh(work->trial->model, index);
    uint32_t before = work->triangle_count;
    for (size_t i = 0; i < mesh->triangle_count && !work->arena->failed; i++) {
        uint32_t found[4] = {[3] = BW_NONE};
        for (size_t corner = 0; corner < 3; corner++) {
            uint32_t vertex = mesh->triangles[3 * i + corner];
            found[corner] = work->vertex_count + vertex;
            found[3] = min_u32(found[3], cloth_of_vertex(work->trial, work->chains, index, vertex));
        }
        if (found[3] == BW_NONE) {
            continue;
        }
        work->found =
            bwi_arena_reserve(work->arena, work->found, work->triangle_count + 1, sizeof found);
        if (work->found) {
            memcpy(work->found[work->triangle_count++], found, sizeof found);
        }
    }
    work->drawn->first_vertex[index] = work->triangle_count > before ? work->vertex_count : BW_NONE;
    work->vertex_count += work->triangle_count > before ? mesh->vertex_count : 0;
}

static void group_by_cloth(const collector *work) {
    bwi_drawn *drawn = work->drawn;
    uint32_t count = 0;
    for (uint32_t cloth = 0; cloth < work->trial->cloth_count; cloth++) {
        for (uint32_t i = 0; i < work->triangle_count; i++) {
            if (work->found[i][3] == cloth) {
                memcpy(drawn->triangles + 3 * (size_t)count++, work->found[i], sizeof(uint32_t[3]));
            }
        }
        drawn->first_triangle[cloth + 1] = count;
    }
}

static uint32_t spread_over(const collector *work, uint32_t triangle, bwi_speck *specks) {
    const bw_vec3 *positions = work->drawn->positions[BWI_ANIMATED];
    const uint32_t *corners = work->drawn->triangles + 3 * (size_t)triangle;
    float longest = 0;
    for (int i = 0; i < 3; i++) {
        longest = max_float(longest,
                            vec3_distance(positions[corners[i]], positions[corners[(i + 1) % 3]]));
    }
    uint32_t parts = (uint32_t)min_float(1 + longest * work->trial->unit / spacing, MOST_DIVISIONS);
    uint32_t count = 0;
    for (uint32_t u = 0; u <= parts; u++) {
        for (uint32_t v = 0; u + v <= parts; v++) {
            float step = 1 / (float)parts;
            specks[count++] = (bwi_speck){
                triangle, {step * (float)(parts - u - v), step * (float)u, step * (float)v}};
        }
    }
    return count;
}

// Neighbouring triangles share specks, and a dense mesh has them on only some of its triangles.
static void add_specks(const collector *work, uint32_t cloth) {
    bwi_drawn *drawn = work->drawn;
    uint32_t first = drawn->first_speck[cloth];
    uint32_t triangle_count = drawn->first_triangle[cloth + 1] - drawn->first_triangle[cloth];
    uint32_t taken = min_u32(triangle_count, MOST_SPECKS / 2);
    drawn->specks = bwi_arena_reserve(
        work->arena, drawn->specks, first + (size_t)taken * MOST_ON_A_TRIANGLE, sizeof(bwi_speck));
    bw_vec3 *points = bwi_new(work->arena, bw_vec3, (size_t)taken * MOST_ON_A_TRIANGLE);
    if (!drawn->specks || !points) {
        return;
    }
    uint32_t count = 0;
    for (uint32_t i = 0; i < taken; i++) {
        uint32_t triangle = (uint32_t)((uint64_t)i * triangle_count / taken);
        count += spread_over(work, drawn->first_triangle[cloth] + triangle,
                             drawn->specks + first + count);
    }
    for (uint32_t i = 0; i < count; i++) {
        points[i] = bwi_speck_position(drawn, first + i, BWI_ANIMATED);
    }
    uint32_t *welded = bwi_weld(points, count, 1e-5f / work->trial->unit, work->arena);
    uint32_t end = first;
    for (uint32_t i = 0; welded && i < count; i++) {
        drawn->specks[end] = drawn->specks[first + i];
        end += welded[i] == i;
    }
    drawn->first_speck[cloth + 1] = end;
    bwi_arena_release(work->arena, points);
    bwi_arena_release(work->arena, welded);
}

bw_status bwi_drawn_build(bwi_drawn *drawn, bw_trial *trial, const bwi_body *body, bwi_arena *arena,
                          bw_error *error) {
    uint32_t mesh_count = bw_model_mesh_count(trial->model);
    *drawn = (bwi_drawn){.first_vertex = bwi_new(arena, uint32_t, mesh_count),
                         .first_triangle = bwi_new(arena, uint32_t, trial->cloth_count + 1),
                         .first_speck = bwi_new(arena, uint32_t, trial->cloth_count + 1)};
    if (!trial->outfit) {
        return BW_OK;
    }
    collector work = {drawn, trial, arena, .chains = body->chains};
    for (uint32_t mesh = 0; !arena->failed && mesh < mesh_count; mesh++) {
        collect_mesh(&work, mesh);
    }
    drawn->positions[BWI_SIMULATED] = bwi_new(arena, bw_vec3, work.vertex_count);
    drawn->positions[BWI_ANIMATED] = bwi_new(arena, bw_vec3, work.vertex_count);
    drawn->triangles = bwi_new(arena, uint32_t, 3 * (size_t)work.triangle_count);
    if (arena->failed) {
        return bwi_fail_memory(error);
    }
    group_by_cloth(&work);
    bw_status status = bwi_drawn_pose(drawn, trial, error);
    for (uint32_t cloth = 0; status == BW_OK && !arena->failed && cloth < trial->cloth_count;
         cloth++) {
        add_specks(&work, cloth);
    }
    return status;
}

bw_status bwi_drawn_pose(bwi_drawn *drawn, bw_trial *trial, bw_error *error) {
    bw_status status = BW_OK;
    uint32_t mesh_count = trial->outfit ? bw_model_mesh_count(trial->model) : 0;
    for (uint32_t mesh = 0; status == BW_OK && mesh < mesh_count; mesh++) {
        if (drawn->first_vertex[mesh] == BW_NONE) {
            continue;
        }
        bw_vertex_layout layout = bw_vertex_layout_default();
        layout.capacity = bw_model_mesh(trial->model, mesh)->vertex_count;
        layout.positions.data = &drawn->positions[BWI_ANIMATED][drawn->first_vertex[mesh]].x;
        bw_model_pose_mesh(trial->model, mesh, trial->joints, NULL, &layout);
        layout.positions.data = &drawn->positions[BWI_SIMULATED][drawn->first_vertex[mesh]].x;
        status = bw_trial_read_mesh(trial, mesh, &layout, error);
    }
    return status;
}

bw_vec3 bwi_speck_position(const bwi_drawn *drawn, uint32_t speck, int version) {
    const bwi_speck *it = &drawn->specks[speck];
    return triangle_point(drawn->positions[version], drawn->triangles + 3 * (size_t)it->triangle,
                          it->weights);
}

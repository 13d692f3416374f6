#include "support/wardrobe.h"

#include "formats/setup_file.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

draft draft_start(const char *name, const char *material) {
    draft mesh = {.mesh = bw_mesh_default()};
    assert_ok(bwi_arena_init(&mesh.arena, NULL, NULL));
    mesh.mesh.name = name;
    mesh.mesh.material = material;
    return mesh;
}

uint32_t draft_vertex(draft *mesh, bw_vec3 position, uint16_t joint) {
    uint32_t count = ++mesh->mesh.vertex_count;
    mesh->positions = bwi_arena_reserve(&mesh->arena, mesh->positions, count, sizeof position);
    mesh->joints = bwi_arena_reserve(&mesh->arena, mesh->joints, count, sizeof joint);
    mesh->positions[count - 1] = position;
    mesh->joints[count - 1] = joint;
    return count - 1;
}

void draft_triangle(draft *mesh, uint32_t a, uint32_t b, uint32_t c) {
    const uint32_t corners[3] = {a, b, c};
    size_t count = ++mesh->mesh.triangle_count;
    mesh->triangles = bwi_arena_reserve(&mesh->arena, mesh->triangles, count, sizeof corners);
    memcpy(mesh->triangles + 3 * (count - 1), corners, sizeof corners);
}

static void draft_quad(draft *mesh, uint32_t left, uint32_t right, uint32_t columns) {
    draft_triangle(mesh, left, left + columns, right);
    draft_triangle(mesh, right, left + columns, right + columns);
}

void draft_grid(draft *mesh, uint32_t columns, uint32_t rows, bw_vec3 corner, uint16_t joint) {
    for (uint32_t row = 0; row < rows; row++) {
        for (uint32_t column = 0; column < columns; column++) {
            bw_vec3 offset = {0.1f * (float)column, -0.1f * (float)row, 0};
            uint32_t vertex = draft_vertex(mesh, vec3_add(corner, offset), joint);
            if (row + 1 < rows && column + 1 < columns) {
                draft_quad(mesh, vertex, vertex + 1, columns);
            }
        }
    }
}

void draft_tube(draft *mesh, uint32_t columns, const ring *rings, uint32_t ring_count, float x,
                uint16_t joint) {
    for (const ring *row = rings; row < rings + ring_count; row++) {
        for (uint32_t column = 0; column < columns; column++) {
            float angle = 2 * BWI_PI * (float)column / (float)columns;
            bw_vec3 position = {x + row->half_width * bwi_sin(angle), row->height,
                                row->half_depth * bwi_cos(angle)};
            uint32_t vertex = draft_vertex(mesh, position, joint);
            if (row + 1 < rings + ring_count) {
                draft_quad(mesh, vertex, vertex - column + (column + 1) % columns, columns);
            }
        }
    }
}

void draft_finish(draft *mesh, bw_model *model) {
    const bw_skeleton *skeleton = bw_model_skeleton(model);
    uint32_t joints[MOST_FIGURE_JOINTS];
    bw_matrix binds[MOST_FIGURE_JOINTS];
    assert_ok(bw_model_pose_joints(model, skeleton->rest, binds, skeleton->joint_count));
    for (uint32_t joint = 0; joint < skeleton->joint_count; joint++) {
        bwi_affine bind = bwi_affine_from_matrix(&binds[joint]);
        bwi_affine inverse = bwi_affine_inverse(&bind);
        joints[joint] = joint;
        binds[joint] = bwi_affine_to_matrix(&inverse);
    }
    // The hips are one metre up.
    float scale = skeleton->rest[HIPS].translation.y;
    float *weights = bwi_new(&mesh->arena, float, mesh->mesh.vertex_count);
    for (uint32_t vertex = 0; vertex < mesh->mesh.vertex_count; vertex++) {
        mesh->positions[vertex] = vec3_scale(mesh->positions[vertex], scale);
        weights[vertex] = 1;
    }
    mesh->mesh.positions.data = (const float *)mesh->positions;
    mesh->mesh.triangles = mesh->triangles;
    mesh->mesh.skin_joint_count = skeleton->joint_count;
    mesh->mesh.skin_joints = joints;
    mesh->mesh.inverse_binds = binds;
    mesh->mesh.influence_count = 1;
    mesh->mesh.influences = mesh->joints;
    mesh->mesh.weights = weights;
    assert_ok(bw_model_add_mesh(model, &mesh->mesh, NULL));
    bwi_arena_free(&mesh->arena);
    *mesh = (draft){0};
}

frame frame_start(void) {
    return (frame){FIGURE_JOINTS,
                   {"root", "hips", "chest", "head", "thigh.L", "shin.L", "thigh.R", "shin.R"},
                   {BW_NONE, ROOT, HIPS, CHEST, HIPS, LEFT_THIGH, HIPS, RIGHT_THIGH},
                   {{0, 0, 0},
                    {0, 1, 0},
                    {0, 0.3f, 0},
                    {0, 0.3f, 0},
                    {0.1f, -0.1f, 0},
                    {0, -0.4f, 0},
                    {-0.1f, -0.1f, 0},
                    {0, -0.4f, 0}}};
}

uint32_t frame_chain(frame *joints, const char *prefix, uint32_t parent, bw_vec3 first,
                     bw_vec3 step, uint32_t count) {
    assert_true(joints->count + count <= MOST_FIGURE_JOINTS);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t joint = joints->count++;
        (void)snprintf(joints->names[joint], sizeof *joints->names, "%s%u", prefix, i);
        joints->parents[joint] = i ? joint - 1 : parent;
        joints->offsets[joint] = i ? step : first;
    }
    return joints->count - count;
}

bw_model *frame_finish(const frame *joints, float scale) {
    const char *names[MOST_FIGURE_JOINTS];
    bw_transform rest[MOST_FIGURE_JOINTS];
    for (uint32_t joint = 0; joint < joints->count; joint++) {
        names[joint] = joints->names[joint];
        rest[joint] = bw_transform_identity();
        rest[joint].translation = vec3_scale(joints->offsets[joint], scale);
    }
    bw_skeleton skeleton = {sizeof skeleton, joints->count, names, joints->parents, rest};
    bw_model *model = bw_model_create(&skeleton, NULL, NULL);
    assert_non_null(model);
    return model;
}

bw_model *figure_create(float scale) {
    frame joints = frame_start();
    return frame_finish(&joints, scale);
}

void figure_add_body(bw_model *model, bool with_thighs) {
    const ring head[] = {{1.8f, 0, 0}, {1.75f, 0.09f, 0.09f}, {1.65f, 0.09f, 0.09f}, {1.6f, 0, 0}};
    const ring torso[] = {{1.5f, 0, 0}, {1.48f, 0.2f, 0.1f}, {1.02f, 0.2f, 0.1f}, {1, 0, 0}};
    const ring thigh[] = {{0.9f, LEG_RADIUS, LEG_RADIUS}, {0.5f, LEG_RADIUS, LEG_RADIUS}};
    const ring shin[] = {{0.5f, LEG_RADIUS, LEG_RADIUS}, {0.05f, 0.04f, 0.04f}};
    draft body = draft_start("Body", "Skin");
    draft_tube(&body, 12, head, 4, 0, HEAD);
    draft_tube(&body, 16, torso, 4, 0, CHEST);
    draft_tube(&body, 16, shin, 2, 0.1f, LEFT_SHIN);
    draft_tube(&body, 16, shin, 2, -0.1f, RIGHT_SHIN);
    if (with_thighs) {
        draft_tube(&body, 16, thigh, 2, 0.1f, LEFT_THIGH);
        draft_tube(&body, 16, thigh, 2, -0.1f, RIGHT_THIGH);
    }
    draft_finish(&body, model);
}

void figure_add_skirt(bw_model *model) {
    const ring rings[] = {{1, 0.21f, 0.12f},
                          {0.88f, 0.24f, 0.16f},
                          {0.76f, 0.27f, 0.2f},
                          {0.64f, 0.3f, 0.24f},
                          {0.52f, 0.33f, 0.28f}};
    draft skirt = draft_start("Skirt", "Wool");
    draft_tube(&skirt, 16, rings, 5, 0, HIPS);
    draft_finish(&skirt, model);
}

bw_model *figure_with_sheet(uint32_t columns, uint32_t rows) {
    bw_model *model = figure_create(1);
    draft sheet = draft_start("Sheet", "Wool");
    draft_grid(&sheet, columns, rows, vec3(0, 1.5f, -0.2f), CHEST);
    draft_finish(&sheet, model);
    return model;
}

bw_setup *setup_from(const char *json) {
    char *text = strdup(json);
    for (char *quote = strchr(text, '\''); quote; quote = strchr(quote, '\'')) {
        *quote = '"';
    }
    bw_error error = {0};
    bw_setup *setup = setup_file_parse((byte_span){(const uint8_t *)text, strlen(text)}, &error);
    free(text);
    assert_string_equal(error.message, "");
    return setup;
}

bw_outfit *try_cook(const bw_model *model, const char *json, bw_error *error) {
    bw_setup *setup = setup_from(json);
    bw_outfit *outfit = bw_outfit_cook(model, setup, NULL, error);
    bw_setup_destroy(setup);
    return outfit;
}

bw_outfit *cook_from(const bw_model *model, const char *json) {
    bw_error error = {0};
    bw_outfit *outfit = try_cook(model, json, &error);
    assert_string_equal(error.message, "");
    return outfit;
}

bw_outfit *cook_once(bw_model *model, const char *json) {
    bw_outfit *outfit = cook_from(model, json);
    bw_model_destroy(model);
    return outfit;
}

unsigned char *saved_bytes(const bw_outfit *outfit, size_t *size) {
    *size = bw_outfit_save_size(outfit);
    unsigned char *bytes = malloc(*size);
    assert_ok(bw_outfit_save(outfit, bytes, *size, NULL));
    return bytes;
}

void assert_same_bytes(const bw_outfit *a, const bw_outfit *b) {
    size_t sizes[2];
    unsigned char *first = saved_bytes(a, &sizes[0]);
    unsigned char *second = saved_bytes(b, &sizes[1]);
    assert_int_equal(sizes[0], sizes[1]);
    assert_true(memcmp(first, second, sizes[0]) == 0);
    free(first);
    free(second);
}

uint32_t count_fixed(const bw_cloth_info *cloth) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < cloth->particle_count; i++) {
        count += cloth->fixed[i];
    }
    return count;
}

void assert_cook_refuses(const bw_model *model, const char *json, bw_status status,
                         const char *message) {
    bw_error error = {0};
    assert_null(try_cook(model, json, &error));
    assert_error(&error, status, message);
}

void assert_survives_completing_and_saving(const bw_model *model, const char *json) {
    bw_outfit *bare = cook_from(model, json);
    bw_setup *setup = setup_from(json);
    assert_ok(bw_setup_complete(setup, model, NULL));
    bw_outfit *completed = bw_outfit_cook(model, setup, NULL, NULL);
    assert_same_bytes(bare, completed);
    size_t size = 0;
    unsigned char *bytes = saved_bytes(bare, &size);
    bw_outfit *loaded = bw_outfit_load(bytes, size, NULL, NULL);
    assert_same_bytes(bare, loaded);
    free(bytes);
    bw_outfit_release(loaded);
    bw_outfit_release(completed);
    bw_outfit_release(bare);
    bw_setup_destroy(setup);
}

void assert_cook_survives_no_memory(const bw_model *model, const char *json) {
    bw_setup *setup = setup_from(json);
    counting_allocator counter;
    counting_allocator_init(&counter, 0);
    bw_outfit_release(bw_outfit_cook(model, setup, &counter.allocator, NULL));
    for (size_t failing = counter.requests; failing > 0; failing--) {
        counting_allocator_init(&counter, failing);
        bw_error error = {0};
        assert_null(bw_outfit_cook(model, setup, &counter.allocator, &error));
        assert_error(&error, BW_ERROR_OUT_OF_MEMORY, "memory");
        assert_int_equal(counter.live_bytes, 0);
    }
    bw_setup_destroy(setup);
}

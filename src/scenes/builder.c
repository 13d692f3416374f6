#include "scenes/builder.h"

#include "base/error.h"

#include <string.h>

enum { KEYS_A_SECOND = 60 };

static bool has_failed(builder *build) {
    if (build->status == BW_OK && build->arena.failed) {
        build->status = bwi_fail_memory(build->error);
    }
    return build->status != BW_OK;
}

void builder_start(builder *build, const builder_joint *joints, uint32_t joint_count,
                   bw_error *error) {
    *build = (builder){.error = error};
    build->status = bwi_arena_init(&build->arena, NULL, error);
    const char **names = bwi_new(&build->arena, const char *, joint_count);
    uint32_t *parents = bwi_new(&build->arena, uint32_t, joint_count);
    bw_transform *rest = bwi_new(&build->arena, bw_transform, joint_count);
    build->skin_joints = bwi_new(&build->arena, uint32_t, joint_count);
    build->inverse_binds = bwi_new(&build->arena, bw_matrix, joint_count);
    if (has_failed(build)) {
        return;
    }
    for (uint32_t i = 0; i < joint_count; i++) {
        names[i] = joints[i].name;
        parents[i] = joints[i].parent;
        bw_vec3 origin = parents[i] == BW_NONE ? vec3(0, 0, 0) : joints[parents[i]].position;
        rest[i] = bw_transform_identity();
        rest[i].translation = vec3_sub(joints[i].position, origin);
        bwi_affine inverse_bind = affine_identity();
        inverse_bind.origin = vec3_scale(joints[i].position, -1);
        build->skin_joints[i] = i;
        build->inverse_binds[i] = bwi_affine_to_matrix(&inverse_bind);
    }
    bw_skeleton skeleton = bw_skeleton_default();
    skeleton.joint_count = joint_count;
    skeleton.names = names;
    skeleton.parents = parents;
    skeleton.rest = rest;
    bw_error failure = {0};
    build->model = bw_model_create(&skeleton, NULL, &failure);
    if (!build->model) {
        build->status = bwi_fail(error, failure.status, "%s", failure.message);
    }
}

void builder_add_vertex(builder *build, builder_vertex vertex) {
    builder_vertex *vertices =
        bwi_arena_reserve(&build->arena, build->vertices, build->vertex_count + 1, sizeof vertex);
    if (vertices) {
        build->vertices = vertices;
        vertices[build->vertex_count++] = vertex;
    }
}

void builder_add_triangle(builder *build, uint32_t a, uint32_t b, uint32_t c) {
    if (a == b || b == c || c == a) {
        return;
    }
    const uint32_t corners[3] = {a, b, c};
    uint32_t *triangles = bwi_arena_reserve(&build->arena, build->triangles,
                                            build->triangle_count + 1, sizeof corners);
    if (triangles) {
        build->triangles = triangles;
        memcpy(&triangles[3 * build->triangle_count++], corners, sizeof corners);
    }
}

static bool is_pole(const builder_surface *surface, uint32_t row) {
    return surface->form == BUILDER_SOLID && (row == 0 || row == surface->rows - 1);
}

static uint32_t surface_index(const builder_surface *surface, uint32_t column, uint32_t row) {
    uint32_t saved_by_pole = surface->form == BUILDER_SOLID && row > 0 ? surface->columns - 1 : 0;
    uint32_t row_start = row * surface->columns - saved_by_pole;
    return is_pole(surface, row) || column == surface->columns ? row_start : row_start + column;
}

void builder_add_surface(builder *build, const builder_surface *surface) {
    uint32_t first = build->vertex_count;
    uint32_t quads = surface->form == BUILDER_SHEET ? surface->columns - 1 : surface->columns;
    for (uint32_t row = 0; row < surface->rows; row++) {
        float v = (float)row / (float)(surface->rows - 1);
        for (uint32_t column = 0; column < (is_pole(surface, row) ? 1 : surface->columns);
             column++) {
            float u = (float)column / (float)quads;
            builder_add_vertex(build, surface->vertex(surface->context, u, v));
        }
    }
    for (uint32_t row = 0; row + 1 < surface->rows; row++) {
        for (uint32_t column = 0; column < quads; column++) {
            uint32_t upper_left = first + surface_index(surface, column, row);
            uint32_t upper_right = first + surface_index(surface, column + 1, row);
            uint32_t lower_left = first + surface_index(surface, column, row + 1);
            uint32_t lower_right = first + surface_index(surface, column + 1, row + 1);
            builder_add_triangle(build, upper_left, lower_left, lower_right);
            builder_add_triangle(build, upper_left, lower_right, upper_right);
        }
    }
}

static void smooth_normals(const builder *build, bw_vec3 *normals) {
    for (uint32_t i = 0; i < build->triangle_count; i++) {
        const uint32_t *corners = &build->triangles[3 * i];
        bw_vec3 a = build->vertices[corners[0]].position;
        bw_vec3 area = vec3_cross(vec3_sub(build->vertices[corners[1]].position, a),
                                  vec3_sub(build->vertices[corners[2]].position, a));
        for (uint32_t k = 0; k < 3; k++) {
            normals[corners[k]] = vec3_add(normals[corners[k]], area);
        }
    }
    for (uint32_t i = 0; i < build->vertex_count; i++) {
        normals[i] = vec3_unit_or(normals[i], vec3(0, 1, 0));
    }
}

void builder_end_mesh(builder *build, const char *name, const char *material) {
    uint32_t count = build->vertex_count;
    bw_vec3 *normals = bwi_new(&build->arena, bw_vec3, count);
    float *colors = bwi_new(&build->arena, float, 4 * count);
    uint16_t *influences = bwi_new(&build->arena, uint16_t, 2 * count);
    float *weights = bwi_new(&build->arena, float, 2 * count);
    if (has_failed(build)) {
        return;
    }
    smooth_normals(build, normals);
    uint32_t last_joint = 0;
    for (uint32_t i = 0; i < count; i++) {
        const builder_vertex *vertex = &build->vertices[i];
        vec3_store(&colors[4 * i], vertex->color);
        colors[4 * i + 3] = 1;
        influences[2 * i] = vertex->skin.first;
        influences[2 * i + 1] = vertex->skin.second;
        weights[2 * i] = 1 - vertex->skin.blend;
        weights[2 * i + 1] = vertex->skin.blend;
        last_joint = max_u32(last_joint, max_u32(vertex->skin.first, vertex->skin.second));
    }
    bw_mesh mesh = bw_mesh_default();
    mesh.joint = 0;
    mesh.name = name;
    mesh.material = material;
    mesh.vertex_count = count;
    mesh.triangle_count = build->triangle_count;
    mesh.triangles = build->triangles;
    mesh.positions = (bw_input){&build->vertices->position.x, sizeof *build->vertices};
    mesh.normals.data = &normals->x;
    mesh.colors.data = colors;
    mesh.skin_joint_count = last_joint + 1; // A bake adds to it, and some engines stop at 256.
    mesh.skin_joints = build->skin_joints;
    mesh.inverse_binds = build->inverse_binds;
    mesh.influence_count = 2;
    mesh.influences = influences;
    mesh.weights = weights;
    build->status = bw_model_add_mesh(build->model, &mesh, build->error);
    build->vertex_count = build->triangle_count = 0;
}

static void store_target(float *value, const bw_transform *transform, bw_channel_target target) {
    if (target == BW_CHANNEL_ROTATION) {
        memcpy(value, &transform->rotation, sizeof transform->rotation);
    } else {
        vec3_store(value, target == BW_CHANNEL_SCALE ? transform->scale : transform->translation);
    }
}

// `poses` holds a whole pose for each key.
static void add_channel(builder *build, bw_channel channel, const bw_transform *poses) {
    const bw_skeleton *skeleton = bw_model_skeleton(build->model);
    channel.width = channel.target == BW_CHANNEL_ROTATION ? 4 : 3;
    uint32_t float_count = channel.key_count * channel.width;
    float *values = bwi_new(&build->arena, float, float_count);
    if (has_failed(build)) {
        return;
    }
    float rest[4];
    store_target(rest, &skeleton->rest[channel.joint], channel.target);
    bool moves = false;
    for (uint32_t key = 0; key < channel.key_count; key++) {
        float *value = &values[key * channel.width];
        store_target(value, &poses[key * skeleton->joint_count + channel.joint], channel.target);
        for (uint32_t k = 0; k < channel.width; k++) {
            moves |= value[k] != rest[k];
        }
    }
    if (moves) {
        channel.values = values;
        uint32_t clip = bw_model_clip_count(build->model) - 1;
        build->status = bw_model_add_channel(build->model, clip, &channel, build->error);
    }
}

void builder_add_clip(builder *build, const builder_clip *clip) {
    if (has_failed(build)) {
        return;
    }
    const bw_skeleton *skeleton = bw_model_skeleton(build->model);
    uint32_t joint_count = skeleton->joint_count;
    uint32_t key_count = (uint32_t)lroundf(clip->duration * KEYS_A_SECOND) + 1;
    float *times = bwi_new(&build->arena, float, key_count);
    bw_transform *poses = bwi_new(&build->arena, bw_transform, key_count * joint_count);
    build->status = bw_model_add_clip(build->model, clip->name, build->error);
    if (has_failed(build)) {
        return;
    }
    for (uint32_t key = 0; key < key_count; key++) {
        times[key] = clip->duration * (float)key / (float)(key_count - 1);
        memcpy(&poses[key * joint_count], skeleton->rest, joint_count * sizeof *poses);
        clip->animate(times[key], &poses[key * joint_count]);
    }
    bw_channel channel = bw_channel_default();
    channel.interpolation = BW_INTERPOLATION_LINEAR;
    channel.key_count = key_count;
    channel.times = times;
    for (channel.joint = 0; channel.joint < joint_count; channel.joint++) {
        for (int target = BW_CHANNEL_TRANSLATION; target <= BW_CHANNEL_SCALE; target++) {
            channel.target = (bw_channel_target)target;
            add_channel(build, channel, poses);
        }
    }
}

bw_status builder_finish(builder *build, bw_model **model) {
    if (has_failed(build)) {
        bw_model_destroy(build->model);
        build->model = NULL;
    }
    bwi_arena_free(&build->arena);
    *model = build->model;
    return build->status;
}

void spline_weights(float t, float weights[4]) {
    weights[0] = t * ((2 - t) * t - 1) / 2;
    weights[1] = (t * t * (3 * t - 5) + 2) / 2;
    weights[2] = t * ((4 - 3 * t) * t + 1) / 2;
    weights[3] = (t - 1) * t * t / 2;
}

static float linear_from_srgb(uint32_t byte) {
    float value = (float)(byte & 0xff) / 255;
    return value <= 0.04045f ? value / 12.92f : powf((value + 0.055f) / 1.055f, 2.4f);
}

bw_vec3 color_from_srgb(uint32_t code) {
    return vec3(linear_from_srgb(code >> 16), linear_from_srgb(code >> 8), linear_from_srgb(code));
}

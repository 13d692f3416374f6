#include "render/camera.h"

static const float NEAR_PLANE = 0.01f; // of the distance to the target

static float focal_length(const camera *view) {
    return 1 / tanf(view->field_of_view / 2);
}

bwi_affine camera_placement(const camera *view) {
    float level = cosf(view->pitch);
    bw_vec3 back = vec3(level * sinf(view->yaw), sinf(view->pitch), level * cosf(view->yaw));
    bw_vec3 right = vec3(cosf(view->yaw), 0, -sinf(view->yaw));
    return (bwi_affine){right, vec3_cross(back, right), back,
                        vec3_add_scaled(view->target, back, view->distance)};
}

// Makes one coordinate of clip space a distance from `origin` along `axis`.
static void set_row(bw_matrix *matrix, int row, bw_vec3 axis, bw_vec3 origin) {
    matrix->m[row] = axis.x;
    matrix->m[row + 4] = axis.y;
    matrix->m[row + 8] = axis.z;
    matrix->m[row + 12] = -vec3_dot(axis, origin);
}

bw_matrix camera_projection(const camera *view, uint32_t width, uint32_t height) {
    bwi_affine eye = camera_placement(view);
    float focal = focal_length(view);
    bw_matrix matrix = {{0}};
    set_row(&matrix, 0, vec3_scale(eye.x, focal * (float)height / (float)width), eye.origin);
    set_row(&matrix, 1, vec3_scale(eye.y, -focal), eye.origin);
    set_row(&matrix, 3, vec3_scale(eye.z, -1), eye.origin);
    matrix.m[14] = NEAR_PLANE * view->distance;
    return matrix;
}

screen_point camera_project(const camera *view, uint32_t width, uint32_t height, bw_vec3 point) {
    bwi_affine eye = camera_placement(view);
    bw_vec3 offset = vec3_sub(point, eye.origin);
    float depth = -vec3_dot(offset, eye.z);
    float pixels = focal_length(view) * (float)height / 2 / depth;
    return (screen_point){(float)width / 2 + pixels * vec3_dot(offset, eye.x),
                          (float)height / 2 - pixels * vec3_dot(offset, eye.y), depth};
}

bw_vec3 camera_unproject(const camera *view, uint32_t width, uint32_t height, screen_point point) {
    bwi_affine eye = camera_placement(view);
    float pixels = focal_length(view) * (float)height / 2 / point.depth;
    return affine_point(&eye, vec3((point.x - (float)width / 2) / pixels,
                                   ((float)height / 2 - point.y) / pixels, -point.depth));
}

float camera_distance_to_hold(const camera *view, float aspect, bw_vec3 offset) {
    bwi_affine eye = camera_placement(view);
    float sideways = fabsf(vec3_dot(offset, eye.x)) / aspect;
    float upward = fabsf(vec3_dot(offset, eye.y));
    return vec3_dot(offset, eye.z) + focal_length(view) * max_float(sideways, upward);
}

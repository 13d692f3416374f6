#include "scenes/skirt_shape.h"

#include "base/error.h"
#include "base/maths.h"

#define WAIST_HEIGHT 1.0f
#define LENGTH 0.55f
#define WAIST_RADIUS 0.16f
#define FLARE 0.24f

bw_status skirt_grid_of_size(skirt_grid *grid, uint32_t size, bw_error *error) {
    static const skirt_grid grids[] = {{25, 12}, {50, 20}, {100, 30}, {640, 400}};
    for (size_t i = 0; i < sizeof grids / sizeof *grids; i++) {
        if (skirt_vertex_count(grids[i]) == size) {
            *grid = grids[i];
            return BW_OK;
        }
    }
    return bwi_fail(error, BW_ERROR_OUT_OF_RANGE,
                    "the skirt has no size %u; its sizes are 300, 1000, 3000 and 256000", size);
}

bw_vec3 skirt_rest_position(skirt_grid grid, uint32_t vertex) {
    uint32_t ring = vertex / grid.columns;
    float down = (float)ring / (float)(grid.rings - 1);
    float angle = 2 * BWI_PI * (float)(vertex % grid.columns) / (float)grid.columns;
    float radius = WAIST_RADIUS + FLARE * down;
    return vec3(radius * bwi_cos(angle), WAIST_HEIGHT - LENGTH * down, radius * bwi_sin(angle));
}

uint32_t skirt_vertex_at(skirt_grid grid, bw_vec3 rest_position) {
    float down = (WAIST_HEIGHT - rest_position.y) / LENGTH;
    float turns = 1 + bwi_atan2(rest_position.z, rest_position.x) / (2 * BWI_PI);
    uint32_t ring = (uint32_t)lroundf(down * (float)(grid.rings - 1));
    return ring * grid.columns + (uint32_t)lroundf(turns * (float)grid.columns) % grid.columns;
}

void skirt_triangle(skirt_grid grid, uint32_t triangle, uint32_t corners[3]) {
    uint32_t here = triangle / 2;
    uint32_t next = here - here % grid.columns + (here + 1) % grid.columns;
    corners[0] = here;
    corners[1] = triangle % 2 ? next + grid.columns : next;
    corners[2] = triangle % 2 ? here + grid.columns : next + grid.columns;
}

static float wave(double hertz, double time) {
    return bwi_sin(2 * BWI_PI * (float)fmod(hertz * time, 1));
}

skirt_pose skirt_pose_at(double time) {
    skirt_pose pose;
    pose.hip = bw_transform_identity();
    pose.hip.translation = vec3(0.25f * wave(0.7, time), 0.03f * wave(2, time), 0);
    pose.hip.rotation = bwi_quat_from_rotation_vector(vec3(0, 0.8f * wave(0.5, time), 0));
    float swing = 35 * BWI_PI / 180 * wave(1, time);
    for (uint32_t leg = 0; leg < 2; leg++) {
        float side = leg == 0 ? 1 : -1;
        pose.legs[leg] = bw_transform_identity();
        pose.legs[leg].translation = vec3(0.075f * side, 0.92f, 0);
        pose.legs[leg].rotation = bwi_quat_from_rotation_vector(vec3(swing * side, 0, 0));
    }
    return pose;
}

skirt_pose skirt_pose_of(uint32_t instance, uint32_t frame) {
    return skirt_pose_at((double)frame / SKIRT_FRAME_RATE + 0.137 * instance);
}

bw_vec3 skirt_origin(uint32_t instance) {
    const uint32_t row_length = 10;
    uint32_t row = instance / row_length;
    return vec3(3 * (float)(instance % row_length), 0, 3 * (float)row);
}

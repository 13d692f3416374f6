#include "node_skirt.h"

#include "base/error.h"
#include "jolt_skirt.h"

#include <string.h>

static void send_start(const node_skirt *peer, skirt_grid grid) {
    for (uint32_t i = 0; i < peer->vertex_count; i++) {
        bw_vec3 position = skirt_rest_position(grid, i);
        fwrite(&position, sizeof position, 1, peer->node.requests);
    }
    for (uint32_t i = 0; i < skirt_triangle_count(grid); i++) {
        uint32_t corners[3];
        skirt_triangle(grid, i, corners);
        fwrite(corners, sizeof corners, 1, peer->node.requests);
    }
    skirt_pose pose = skirt_pose_of(0, 0);
    fwrite(&pose, sizeof pose, 1, peer->node.requests);
}

bw_status node_skirt_start(node_skirt *peer, const char *script, bool simd,
                           const skirt_course *course, bw_error *error) {
    *peer = (node_skirt){.vertex_count = skirt_vertex_count(course->grid)};
    bwi_arena_init(&peer->arena, NULL, NULL);
    peer->vertices = bwi_new(&peer->arena, bw_vec3, peer->vertex_count);
    peer->times = timings_start(course->frames, &peer->arena);
    char settings[256];
    snprintf(settings, sizeof settings,
             "{\"vertices\":%u,\"triangles\":%u,\"pins\":%u,\"frameRate\":%d,\"substeps\":%d,"
             "\"legLength\":%g,\"legRadius\":%g,\"friction\":%g,\"damping\":%g,\"simd\":%d}",
             peer->vertex_count, skirt_triangle_count(course->grid), course->grid.columns,
             SKIRT_FRAME_RATE, JOLT_SUBSTEPS, SKIRT_LEG_LENGTH, SKIRT_LEG_RADIUS, SKIRT_FRICTION,
             SKIRT_DAMPING, simd);
    bw_status status = peer->arena.failed ? bwi_fail_memory(error)
                                          : node_start(&peer->node, script, settings, error);
    if (status == BW_OK) {
        send_start(peer, course->grid);
    }
    return status;
}

static bw_status step(void *self, const skirt_pose *poses, bw_error *error) {
    node_skirt *peer = self;
    double seconds = 0;
    fwrite(poses, sizeof *poses, 1, peer->node.requests);
    bw_status status = node_await(&peer->node, &seconds, peer->vertices,
                                  peer->vertex_count * sizeof(bw_vec3), error);
    if (peer->frame++ >= TIMINGS_WARM_UP_FRAMES) {
        timings_add(&peer->times, seconds);
    }
    return status;
}

static void read_vertices(void *self, uint32_t instance, const skirt_pose *pose,
                          bw_vec3 *vertices) {
    (void)instance;
    (void)pose;
    const node_skirt *peer = self;
    memcpy(vertices, peer->vertices, peer->vertex_count * sizeof *vertices);
}

static void destroy(void *self) {
    node_skirt *peer = self;
    node_stop(&peer->node);
    bwi_arena_free(&peer->arena);
}

skirt_solver node_skirt_solver(node_skirt *peer) {
    return (skirt_solver){peer, step, read_vertices, destroy};
}

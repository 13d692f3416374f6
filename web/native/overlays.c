// Debug drawing into arrays, since a call into JavaScript for each line would cost more than it.
#include "web.h"

#include "base/maths.h"

static void add_vertex(web_stream *stream, bw_vec3 position, uint32_t color) {
    size_t at = stream->count++;
    if (at < stream->capacity) {
        bw_vec3 bytes =
            vec3((float)(color >> 16 & 255), (float)(color >> 8 & 255), (float)(color & 255));
        vec3_store(stream->positions + 3 * at, position);
        vec3_store(stream->colors + 3 * at, vec3_scale(bytes, 1.0f / 255));
    }
}

static void add_point(void *user, bw_vec3 position, uint32_t color) {
    add_vertex(&((web_overlays *)user)->points, position, color);
}

static void add_line(void *user, bw_vec3 start, bw_vec3 end, uint32_t color) {
    add_vertex(&((web_overlays *)user)->lines, start, color);
    add_vertex(&((web_overlays *)user)->lines, end, color);
}

static void add_triangle(void *user, const bw_vec3 corners[3], const uint32_t colors[3]) {
    for (int i = 0; i < 3; i++) {
        add_vertex(&((web_overlays *)user)->triangles, corners[i], colors[i]);
    }
}

bw_status web_draw_overlays(bw_world *world, bw_debug_draw *draw, web_overlays *overlays) {
    draw->point = add_point;
    draw->line = add_line;
    draw->triangle = add_triangle;
    draw->user = overlays;
    return bw_world_debug_draw(world, draw);
}

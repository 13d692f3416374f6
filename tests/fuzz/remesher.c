// The remesher. An input is a budget, a grid to start from, and a list of edits to it.
#include "fuzz/targets.h"

#include <billow/proxy.h>
#include <string.h>

enum { HEADER_BYTES = 5, EDIT_BYTES = 6, MOST_VERTICES = 256, MOST_TRIANGLES = 512 };
enum { NUDGE, PLACE, STRETCH, ADD_VERTEX, ADD_TRIANGLE, REMOVE, FLIP, COPY, EDITS };

typedef struct garment {
    uint32_t vertex_count, triangle_count;
    float positions[MOST_VERTICES][3];
    uint32_t triangles[MOST_TRIANGLES][3];
} garment;

static void add_vertex(garment *g, bw_vec3 at) {
    if (g->vertex_count < MOST_VERTICES) {
        memcpy(g->positions[g->vertex_count++], &at, sizeof at);
    }
}

static void add_triangle(garment *g, uint32_t a, uint32_t b, uint32_t c) {
    uint32_t count = max_u32(g->vertex_count, 1);
    const uint32_t corners[] = {a % count, b % count, c % count};
    if (g->triangle_count < MOST_TRIANGLES) {
        memcpy(g->triangles[g->triangle_count++], corners, sizeof corners);
    }
}

// It curls through a share of a turn. A whole turn makes a tube with a split seam.
static void start_grid(garment *g, uint32_t columns, uint32_t rows, float turns, float length) {
    for (uint32_t i = 0; i < columns * rows; i++) {
        uint32_t row = i / columns;
        float angle = 2 * BWI_PI * turns * (float)(i % columns) / (float)(columns - 1);
        add_vertex(g, vec3(bwi_sin(angle), length * (float)row / (float)rows, bwi_cos(angle)));
    }
    for (uint32_t i = 0; i + columns < columns * rows; i++) {
        if ((i + 1) % columns != 0) {
            add_triangle(g, i, i + 1, i + columns);
            add_triangle(g, i + 1, i + columns + 1, i + columns);
        }
    }
}

static void copy_all(garment *g, bw_vec3 offset) {
    const garment old = *g;
    for (uint32_t i = 0; i < old.vertex_count; i++) {
        add_vertex(g, vec3_add(vec3_load(old.positions[i]), offset));
    }
    for (uint32_t i = 0; i < old.triangle_count; i++) {
        const uint32_t *corners = old.triangles[i];
        uint32_t first = old.vertex_count;
        add_triangle(g, first + corners[0], first + corners[2], first + corners[1]);
    }
}

static void edit(garment *g, const uint8_t *bytes) {
    uint32_t axis = bytes[0] / EDITS % 3;
    float *vertex = g->positions[bytes[1] % max_u32(g->vertex_count, 1)];
    uint32_t *triangle = g->triangles[bytes[1] % max_u32(g->triangle_count, 1)];
    bw_vec3 offset = vec3_scale(vec3((int8_t)bytes[2], (int8_t)bytes[3], (int8_t)bytes[4]), 0.02f);
    bw_vec3 moved = vec3_add(vec3_load(vertex), offset);
    uint32_t bits = bytes_load(bytes + 2, 4);
    float number;
    memcpy(&number, &bits, sizeof number);
    switch (bytes[0] % EDITS) {
    case NUDGE:
        memcpy(vertex, &moved, sizeof moved);
        break;
    case PLACE:
        vertex[axis] = number;
        break;
    case STRETCH:
        for (uint32_t i = 0; i < 3 * g->vertex_count; i++) {
            g->positions[i / 3][i % 3] *= i % 3 == axis || bytes[1] % 2 ? number : 1;
        }
        break;
    case ADD_VERTEX:
        add_vertex(g, moved);
        add_triangle(g, bytes[1], bytes[5], g->vertex_count - 1);
        break;
    case ADD_TRIANGLE:
        add_triangle(g, bytes[1], bytes[2], bytes[3]);
        break;
    case REMOVE:
        g->triangle_count -= g->triangle_count > 0;
        memmove(triangle, g->triangles[g->triangle_count], sizeof *g->triangles);
        break;
    case FLIP:
        memcpy(triangle, (uint32_t[]){triangle[0], triangle[2], triangle[1]}, sizeof *g->triangles);
        break;
    default:
        copy_all(g, offset);
    }
}

// In a manifold that is wound one way, no two triangles run the same way along an edge.
static void check_proxy(const bw_proxy_info *proxy, const bw_proxy_def *def) {
    static bool runs[MOST_VERTICES][MOST_VERTICES];
    memset(runs, 0, sizeof runs);
    assert_in_range(proxy->vertex_count, 3, def->budget);
    for (uint32_t i = 0; i < proxy->vertex_count; i++) {
        const float *weights = proxy->source_weights + 3 * i;
        assert_true(vec3_is_finite(proxy->positions[i]));
        assert_in_range(proxy->source_triangles[i], 0, def->triangle_count - 1);
        assert_near(weights[0] + weights[1] + weights[2], 1, 1e-3);
    }
    for (uint32_t i = 0; i < 3 * proxy->triangle_count; i++) {
        uint32_t from = proxy->triangles[i];
        uint32_t to = proxy->triangles[i - i % 3 + (i + 1) % 3];
        assert_true(from < proxy->vertex_count && to < proxy->vertex_count && from != to);
        assert_false(runs[from][to]);
        runs[from][to] = true;
    }
}

static bool remesh(byte_span input) {
    if (input.size < HEADER_BYTES) {
        return false;
    }
    garment g = {0};
    start_grid(&g, 2 + input.data[1] % 8, 1 + input.data[2] % 8, (float)input.data[3] / 128,
               (float)input.data[4] / 2);
    for (size_t at = HEADER_BYTES; at + EDIT_BYTES <= input.size; at += EDIT_BYTES) {
        edit(&g, input.data + at);
    }
    const bw_proxy_def def = {sizeof def,     BW_MIN_PROXY_VERTICES + input.data[0] % 32,
                              g.vertex_count, g.triangle_count,
                              g.triangles[0], {g.positions[0], 0}};
    bw_error error = {0};
    bw_proxy *proxy = bw_proxy_create(&def, fuzz_allocator(), &error);
    bool accepted = fuzz_accepted(proxy, &error);
    if (proxy) {
        check_proxy(bw_proxy_describe(proxy), &def);
    }
    bw_proxy_destroy(proxy);
    return accepted;
}

// They are slender, since the work grows with the area over the square of the size.
static void make_seeds(fuzz_seed_function *take) {
    static const uint8_t sheet[] = {4, 2, 3, 10, 16, NUDGE, 5, 9, 0, 0, 0, REMOVE, 7, 0, 0, 0, 0};
    static const uint8_t lined_tube[] = {16, 6, 3,    128, 200, COPY, 0, 0, 1,
                                         0,  0, FLIP, 2,   0,   0,    0, 0};
    static const uint8_t finned[] = {0,  1, 2,       20, 30, ADD_VERTEX, 1,   30, 0,
                                     30, 4, STRETCH, 1,  0,  0,          200, 66};
    take("sheet", (byte_span){sheet, sizeof sheet});
    take("lined-tube", (byte_span){lined_tube, sizeof lined_tube});
    take("finned", (byte_span){finned, sizeof finned});
}

const fuzz_target fuzz_remesh = {"remesh", remesh, make_seeds};

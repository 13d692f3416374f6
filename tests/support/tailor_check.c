#include "support/tailor_check.h"

#include "mesh/closest.h"
#include "mesh/topology.h"
#include "mesh/triangle.h"
#include "support/testing.h"

enum { SAMPLES = 3000 };

// The corner whose edge runs from a to b, or BW_NONE. There must not be two.
static uint32_t find_edge(const bw_proxy_info *proxy, uint32_t a, uint32_t b) {
    uint32_t found = BW_NONE;
    for (uint32_t c = 0; c < 3 * proxy->triangle_count; c++) {
        if (proxy->triangles[c] == a && proxy->triangles[corner_next(c)] == b) {
            assert_int_equal(found, BW_NONE);
            found = c;
        }
    }
    return found;
}

// Every triangle at the vertex is in one fan. Returns whether that fan is open.
static bool check_fan(const bw_proxy_info *proxy, uint32_t vertex) {
    uint32_t count = 0;
    uint32_t first = BW_NONE;
    bool open = false;
    for (uint32_t c = 0; c < 3 * proxy->triangle_count; c++) {
        if (proxy->triangles[c] == vertex) {
            count++;
            first = open ? first : c;
            open |= find_edge(proxy, proxy->triangles[corner_next(c)], vertex) == BW_NONE;
        }
    }
    assert_true(count > 0);
    uint32_t corner = first;
    do {
        assert_true(count-- > 0);
        corner = find_edge(proxy, vertex, proxy->triangles[corner_previous(corner)]);
    } while (corner != BW_NONE && corner != first);
    assert_int_equal(count, 0);
    return open;
}

bool tailor_on_border(const bw_proxy_info *proxy, uint32_t vertex) {
    return check_fan(proxy, vertex);
}

// Euler's formula holds for sheets with no handles, and ties the reported counts to the mesh.
static void check_topology(const bw_proxy_info *proxy) {
    int border_edges = 0;
    for (uint32_t v = 0; v < proxy->vertex_count; v++) {
        border_edges += check_fan(proxy, v);
    }
    int faces = (int)proxy->triangle_count;
    int characteristic = (int)proxy->vertex_count - (3 * faces + border_edges) / 2 + faces;
    assert_int_equal(characteristic, 2 * (int)proxy->piece_count - (int)proxy->border_count);
    assert_between(proxy->piece_count, 1, 3);
    assert_below(proxy->border_count, 10);
}

static void check_angles(const bw_proxy_info *proxy) {
    double sum = 0;
    for (uint32_t first = 0; first < 3 * proxy->triangle_count; first += 3) {
        double smallest = 180;
        for (uint32_t c = first; c < first + 3; c++) {
            bw_vec3 at = proxy->positions[proxy->triangles[c]];
            bw_vec3 u = vec3_sub(proxy->positions[proxy->triangles[corner_next(c)]], at);
            bw_vec3 v = vec3_sub(proxy->positions[proxy->triangles[corner_previous(c)]], at);
            smallest = fmin(smallest, acosf(vec3_dot(vec3_unit(u), vec3_unit(v))) * 180 / BWI_PI);
        }
        assert_above(smallest, 20);
        sum += smallest;
    }
    assert_above(sum / proxy->triangle_count, 45);
}

static float area_of(const bwi_triangle_tree *mesh) {
    float area = 0;
    for (uint32_t i = 0; i < mesh->triangle_count; i++) {
        area += triangle_area(mesh->positions, mesh->triangles + 3 * (size_t)i);
    }
    return area;
}

// The share of one mesh's area that is further than `limit` from the other.
static float share_beyond(const bwi_triangle_tree *from, const bwi_triangle_tree *to, float limit) {
    uint64_t seed = 11;
    uint32_t each = SAMPLES / from->triangle_count + 1;
    float far = 0;
    for (uint32_t i = 0; i < each * from->triangle_count; i++) {
        const uint32_t *corners = from->triangles + 3 * (size_t)(i / each);
        float u = sqrtf(random_between(&seed, 0, 1));
        float v = random_between(&seed, 0, 1);
        bw_vec3 point =
            triangle_point(from->positions, corners, (float[]){1 - u, u - u * v, u * v});
        if (bwi_closest_point(to, point).distance > limit) {
            far += triangle_area(from->positions, corners) / (float)each;
        }
    }
    return far / area_of(from);
}

static void check_distances(const tailored *garment, const bw_proxy_info *proxy) {
    bwi_arena arena = bwi_arena_sibling(&garment->arena);
    bwi_triangle_tree fine;
    bwi_triangle_tree coarse;
    assert_true(bwi_triangle_tree_build(&fine, garment->positions, garment->triangles,
                                        garment->triangle_count, &arena));
    assert_true(bwi_triangle_tree_build(&coarse, proxy->positions, proxy->triangles,
                                        proxy->triangle_count, &arena));
    // 4% of the diagonal at 128 vertices, and 1.5% at 931.
    float limit = 0.45f / sqrtf((float)proxy->vertex_count) *
                  bounds_diagonal(bounds_of(garment->positions, garment->vertex_count));
    assert_below(share_beyond(&fine, &coarse, limit), 0.05);
    assert_below(share_beyond(&coarse, &fine, limit), 0.05);
    assert_below(area_of(&coarse) / area_of(&fine), 1.15);
    for (uint32_t v = 0; v < proxy->vertex_count; v++) {
        assert_vec3_near(tailor_source_point(garment, proxy, v), proxy->positions[v], 2.5 * limit);
    }
    bwi_arena_free(&arena);
}

static bool passes_through(bw_vec3 from, bw_vec3 to, const bw_vec3 *positions,
                           const uint32_t *corners) {
    bw_vec3 normal = triangle_cross(positions, corners);
    float start = vec3_dot(vec3_sub(from, positions[corners[0]]), normal);
    float end = vec3_dot(vec3_sub(to, positions[corners[0]]), normal);
    bool inside = start * end < 0;
    for (uint32_t side = 0; inside && side < 3; side++) {
        bw_vec3 point = vec3_lerp(from, to, start / (start - end));
        bw_vec3 a = positions[corners[side]];
        bw_vec3 b = positions[corners[corner_next(side)]];
        inside = vec3_dot(vec3_cross(vec3_sub(b, a), vec3_sub(point, a)), normal) > 0;
    }
    return inside;
}

static bool has_vertex(const uint32_t *corners, uint32_t vertex) {
    return corners[0] == vertex || corners[1] == vertex || corners[2] == vertex;
}

static void check_no_crossing(const bw_proxy_info *proxy) {
    for (uint32_t c = 0; c < 3 * proxy->triangle_count; c++) {
        uint32_t a = proxy->triangles[c];
        uint32_t b = proxy->triangles[corner_next(c)];
        for (uint32_t i = 0; i < proxy->triangle_count; i++) {
            const uint32_t *other = proxy->triangles + 3 * (size_t)i;
            if (passes_through(proxy->positions[a], proxy->positions[b], proxy->positions, other)) {
                assert_true(has_vertex(other, a) || has_vertex(other, b));
            }
        }
    }
}

// No triangle has another that faces the same way within half an edge above it.
static void check_one_layer(const bw_proxy_info *proxy) {
    for (uint32_t i = 0; i < proxy->triangle_count; i++) {
        const uint32_t *corners = proxy->triangles + 3 * (size_t)i;
        bw_vec3 cross = triangle_cross(proxy->positions, corners);
        bw_vec3 middle = triangle_point(proxy->positions, corners, (float[]){0.34f, 0.33f, 0.33f});
        bw_vec3 above =
            vec3_add_scaled(middle, vec3_unit(cross), sqrtf(vec3_length(cross) / 0.866f) / 2);
        for (uint32_t j = 0; j < proxy->triangle_count; j++) {
            const uint32_t *other = proxy->triangles + 3 * (size_t)j;
            if (j != i && passes_through(middle, above, proxy->positions, other)) {
                assert_below(vec3_dot(cross, triangle_cross(proxy->positions, other)), 0);
            }
        }
    }
}

bw_vec3 tailor_source_point(const tailored *garment, const bw_proxy_info *proxy, uint32_t vertex) {
    const float *weights = proxy->source_weights + 3 * (size_t)vertex;
    assert_true(proxy->source_triangles[vertex] < garment->triangle_count);
    assert_near(fabsf(weights[0]) + fabsf(weights[1]) + fabsf(weights[2]), 1, 1e-5);
    return triangle_point(garment->positions,
                          garment->triangles + 3 * (size_t)proxy->source_triangles[vertex],
                          weights);
}

bw_proxy *tailor_checked_proxy(const tailored *garment, uint32_t budget) {
    bw_proxy_def def = tailor_def(garment, budget);
    bw_error error;
    bw_proxy *proxy = bw_proxy_create(&def, NULL, &error);
    if (!proxy) {
        fail_msg("%s", error.message);
    }
    const bw_proxy_info *info = bw_proxy_describe(proxy);
    assert_int_equal(info->vertex_count, budget);
    check_topology(info);
    check_angles(info);
    check_distances(garment, info);
    check_no_crossing(info);
    check_one_layer(info);
    return proxy;
}

void assert_same_proxy(const bw_proxy *a, const bw_proxy *b) {
    const bw_proxy_info *first = bw_proxy_describe(a);
    const bw_proxy_info *second = bw_proxy_describe(b);
    size_t vertices = first->vertex_count;
    assert_int_equal(second->vertex_count, vertices);
    assert_int_equal(second->triangle_count, first->triangle_count);
    assert_memory_equal(first->positions, second->positions, vertices * sizeof(bw_vec3));
    assert_memory_equal(first->triangles, second->triangles,
                        3 * sizeof(uint32_t) * first->triangle_count);
    assert_memory_equal(first->source_triangles, second->source_triangles,
                        vertices * sizeof(uint32_t));
    assert_memory_equal(first->source_weights, second->source_weights,
                        3 * vertices * sizeof(float));
}

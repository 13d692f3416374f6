#include "scenes/skirt_score.h"

#include "base/maths.h"

enum { HISTOGRAM_BINS = 20000 };
#define BINS_PER_UNIT 10000.0f
#define ALLOWED_DEPTH 0.005f

typedef struct skirt_edge {
    uint32_t start, end;
    float rest_length;
} skirt_edge;

static void add_edge(skirt_score *score, uint32_t start, uint32_t end) {
    float length = vec3_distance(skirt_rest_position(score->grid, start),
                                 skirt_rest_position(score->grid, end));
    score->edges[score->edge_count++] = (skirt_edge){start, end, length};
}

bool skirt_score_start(skirt_score *score, skirt_grid grid, bwi_arena *arena) {
    uint32_t triangle_count = skirt_triangle_count(grid);
    *score = (skirt_score){.grid = grid};
    score->triangles = bwi_new(arena, uint32_t, 3 * triangle_count);
    score->edges = bwi_new(arena, skirt_edge, 3 * triangle_count / 2);
    score->stretch_histogram = bwi_new(arena, uint64_t, HISTOGRAM_BINS);
    if (arena->failed) {
        return false;
    }
    for (uint32_t i = 0; i < triangle_count; i++) {
        uint32_t *corners = &score->triangles[3 * i];
        skirt_triangle(grid, i, corners);
        // The lower triangles of the quads have each edge once, except those of the pinned ring.
        for (uint32_t k = 0; i % 2 == 1 && k < 3; k++) {
            add_edge(score, corners[k], corners[(k + 1) % 3]);
        }
    }
    return true;
}

static void add_stretch(skirt_score *score, const bw_vec3 *vertices) {
    double sum = 0;
    for (uint32_t i = 0; i < score->edge_count; i++) {
        const skirt_edge *edge = &score->edges[i];
        float length = vec3_distance(vertices[edge->start], vertices[edge->end]);
        // In this order of arguments a NaN survives into the mean, and lands in the last bin.
        float stretch = max_float(0, length / edge->rest_length - 1);
        sum += stretch;
        uint32_t bin = (uint32_t)min_float(stretch * BINS_PER_UNIT, HISTOGRAM_BINS - 1);
        score->stretch_histogram[bin]++;
    }
    score->stretch += sum / score->edge_count;
}

typedef struct leg_axis {
    bw_vec3 start, direction;
} leg_axis;

static bool is_inside(const leg_axis *leg, bw_vec3 point) {
    bw_vec3 offset = vec3_sub(point, leg->start);
    float along = clamp_float(vec3_dot(offset, leg->direction), 0, SKIRT_LEG_LENGTH);
    bw_vec3 across = vec3_add_scaled(offset, leg->direction, -along);
    const float limit = SKIRT_LEG_RADIUS - ALLOWED_DEPTH;
    return vec3_dot(across, across) < limit * limit;
}

// The axis's line crosses a triangle when it passes on the same side of all three edges. Those
// three signed volumes are the barycentric weights of the crossing.
static bool crosses(const leg_axis *leg, const bw_vec3 *vertices, const uint32_t corners[3]) {
    bw_vec3 a = vec3_sub(vertices[corners[0]], leg->start);
    bw_vec3 b = vec3_sub(vertices[corners[1]], leg->start);
    bw_vec3 c = vec3_sub(vertices[corners[2]], leg->start);
    float weight_a = vec3_dot(leg->direction, vec3_cross(b, c));
    float weight_b = vec3_dot(leg->direction, vec3_cross(c, a));
    if (weight_a * weight_b < 0) {
        return false;
    }
    float weight_c = vec3_dot(leg->direction, vec3_cross(a, b));
    float total = weight_a + weight_b + weight_c;
    if (weight_a * weight_c < 0 || weight_b * weight_c < 0 || total == 0) {
        return false;
    }
    float along = vec3_dot(a, vec3_cross(b, c)) / total;
    return along >= 0 && along <= SKIRT_LEG_LENGTH;
}

static void add_contact(skirt_score *score, const bw_vec3 *vertices, const skirt_pose *pose) {
    leg_axis legs[2];
    for (uint32_t i = 0; i < 2; i++) {
        legs[i].start = pose->legs[i].translation;
        legs[i].direction = quat_rotate(pose->legs[i].rotation, vec3(0, -1, 0));
    }
    for (uint32_t i = 0; i < skirt_vertex_count(score->grid); i++) {
        score->inside += is_inside(&legs[0], vertices[i]) || is_inside(&legs[1], vertices[i]);
    }
    bool pierced = false;
    for (uint32_t i = 0; !pierced && i < skirt_triangle_count(score->grid); i++) {
        const uint32_t *corners = &score->triangles[3 * i];
        pierced = crosses(&legs[0], vertices, corners) || crosses(&legs[1], vertices, corners);
    }
    score->pierced += pierced;
}

void skirt_score_add(skirt_score *score, const bw_vec3 *vertices, const skirt_pose *pose) {
    add_stretch(score, vertices);
    add_contact(score, vertices, pose);
    uint32_t count = skirt_vertex_count(score->grid);
    for (uint32_t i = count - score->grid.columns; i < count; i++) {
        float height = quat_rotate(pose->hip.rotation, vertices[i]).y + pose->hip.translation.y;
        score->hem += (double)height / score->grid.columns;
    }
    score->samples++;
}

skirt_quality skirt_score_quality(const skirt_score *score) {
    double samples = (double)score->samples;
    double wanted = 0.99 * samples * score->edge_count;
    uint32_t bins = 0;
    for (uint64_t seen = 0; (double)seen < wanted; bins++) {
        seen += score->stretch_histogram[bins];
    }
    return (skirt_quality){.stretch_mean = score->stretch / samples,
                           .stretch_p99 = bins / (double)BINS_PER_UNIT,
                           .inside = (double)score->inside / samples,
                           .pierced = (double)score->pierced / samples,
                           .hem = score->hem / samples};
}

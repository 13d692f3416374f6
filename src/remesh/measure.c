// How long the proxy's edges should be at each place on the sheet, and how its hems run.
#include "remesh/sheet.h"

#include "mesh/triangle.h"

enum { BLURS = 3, GRADINGS = 4, FITTINGS = 8, LONGEST_WALK = 64 };

static const float widest_turn = 1.35f;    // Radians of curve that one edge may span.
static const float smallest_share = 0.55f; // Of the edge on flat cloth.
static const float steepest_grade = 0.3f;  // Change of size over distance.
static const float corner_cosine = 0.64f;  // A hem that turns by over 50 degrees has a corner.

static float vertex_curvature(const bwi_net *sheet, uint32_t vertex) {
    float turn = 0;
    float span = 0;
    for (uint32_t c = sheet->fans[vertex]; c != BW_NONE; c = net_turn(sheet, c)) {
        bw_vec3 change =
            vec3_sub(sheet->knots[net_head(sheet, c)].normal, sheet->knots[vertex].normal);
        turn += vec3_dot(change, change);
        span += net_length(sheet, c) * net_length(sheet, c);
    }
    return span > 0 ? sqrtf(2 * turn / span) : 0;
}

static void measure_curvatures(const bwi_net *sheet, float *curvatures) {
    for (uint32_t v = 0; v < sheet->vertex_count; v++) {
        curvatures[v] = vertex_curvature(sheet, v);
    }
    for (uint32_t i = 0; i < BLURS * sheet->vertex_count; i++) {
        uint32_t v = i % sheet->vertex_count;
        float count = 1;
        for (uint32_t c = sheet->fans[v]; c != BW_NONE; c = net_turn(sheet, c)) {
            curvatures[v] = lerp_float(curvatures[v], curvatures[net_head(sheet, c)], 1 / ++count);
        }
    }
}

static void set_sizes(bwi_net *sheet, const float *curvatures, float edge) {
    for (uint32_t v = 0; v < sheet->vertex_count; v++) {
        float share = widest_turn / max_float(curvatures[v] * edge, widest_turn);
        sheet->knots[v].size = edge * max_float(share, smallest_share);
    }
    for (uint32_t round = 0; round < GRADINGS; round++) {
        for (uint32_t c = 0; c < sheet->corner_count; c++) {
            float *size = &sheet->knots[sheet->triangles[c]].size;
            float other = sheet->knots[net_head(sheet, c)].size;
            if (other < *size) {
                *size = min_float(*size, other + steepest_grade * net_length(sheet, c));
            }
        }
    }
}

// By Euler's formula, a mesh has half as many vertices as triangles and border edges together.
static float vertices_needed(const bwi_net *sheet) {
    double count = 0;
    for (uint32_t c = 0; c < sheet->corner_count; c++) {
        float size = sheet->knots[sheet->triangles[c]].size;
        if (c % 3 == 0) {
            count += triangle_area(sheet->positions, sheet->triangles + c) / (0.433f * size * size);
        }
        count += sheet->twins[c] == BW_NONE ? net_length(sheet, c) / size : 0;
    }
    return (float)count / 2;
}

static uint32_t border_step(const bwi_net *sheet, uint32_t vertex, bool forward) {
    return forward ? net_border_next(sheet, vertex) : bwi_net_border_previous(sheet, vertex);
}

// The direction to the point of the border that is half an edge further on, or back.
static bw_vec3 look_along(const bwi_net *sheet, uint32_t vertex, bool forward) {
    uint32_t end = vertex;
    float left = sheet->knots[vertex].size / 2;
    for (uint32_t i = 0; i < LONGEST_WALK && left > 0; i++) {
        uint32_t next = border_step(sheet, end, forward);
        left -= vec3_distance(sheet->positions[next], sheet->positions[end]);
        end = next;
    }
    return vec3_unit(vec3_sub(sheet->positions[end], sheet->positions[vertex]));
}

static bool is_sharpest(const bwi_net *sheet, const float *cosines, uint32_t vertex, bool forward) {
    uint32_t end = vertex;
    float left = 0.7f * sheet->knots[vertex].size;
    for (uint32_t i = 0; i < LONGEST_WALK; i++) {
        uint32_t next = border_step(sheet, end, forward);
        left -= vec3_distance(sheet->positions[next], sheet->positions[end]);
        end = next;
        if (left > 0 && (cosines[end] < cosines[vertex] || sheet->knots[end].pinned)) {
            return false;
        }
    }
    return true;
}

// Only a turn within the surface makes a corner, so a cuff has none.
static void mark_hems(bwi_net *sheet, float *cosines) {
    for (uint32_t v = 0; v < sheet->vertex_count; v++) {
        if (net_on_border(sheet, v)) {
            bwi_knot *knot = &sheet->knots[v];
            bw_vec3 ahead = look_along(sheet, v, true);
            bw_vec3 behind = look_along(sheet, v, false);
            knot->along = vec3_unit_or(vec3_sub(ahead, behind), ahead);
            cosines[v] = -vec3_dot(vec3_unit(vec3_cross(knot->normal, ahead)),
                                   vec3_unit(vec3_cross(knot->normal, behind)));
        }
    }
    for (uint32_t v = 0; v < sheet->vertex_count; v++) {
        sheet->knots[v].pinned = net_on_border(sheet, v) && cosines[v] < corner_cosine &&
                                 is_sharpest(sheet, cosines, v, true) &&
                                 is_sharpest(sheet, cosines, v, false);
    }
}

bool bwi_measure_sheet(bwi_net *sheet, uint32_t budget) {
    float *curvatures = bwi_new(sheet->arena, float, sheet->vertex_count);
    if (!curvatures) {
        return false;
    }
    measure_curvatures(sheet, curvatures);
    float edge = sqrtf(bwi_net_area(sheet) / (0.866f * (float)budget));
    for (uint32_t round = 0; round < FITTINGS; round++) {
        set_sizes(sheet, curvatures, edge);
        float excess = vertices_needed(sheet) / (float)budget;
        if (fabsf(excess - 1) < 0.005f) {
            break;
        }
        edge *= sqrtf(excess);
    }
    if (!bwi_net_refine(sheet, 0.7f * edge)) {
        return false;
    }
    float *cosines = bwi_new(sheet->arena, float, sheet->vertex_count);
    if (cosines) {
        mark_hems(sheet, cosines);
    }
    return cosines != NULL;
}

// Repairing a stitched sheet's topology, so that a coarse mesh can have the same.
#include "remesh/sheet.h"

#include "mesh/triangle.h"

#include <string.h>

// Areas, in squares of the edge.
static const float largest_scrap = 2.5f;
static const float largest_hole = 0.6f;
static const float smallest_cuff = 0.02f;

static const float largest_scrap_share = 0.1f; // of the largest piece
static const float widest_hole = 0.08f;        // of the garment's diagonal

static bool drop_scraps(bwi_net *sheet, float edge) {
    uint32_t triangle_count = sheet->corner_count / 3;
    uint32_t *pieces = bwi_new(sheet->arena, uint32_t, triangle_count);
    float *areas = pieces ? bwi_new(sheet->arena, float, bwi_net_pieces(sheet, pieces)) : NULL;
    if (!areas || sheet->arena->failed) {
        return false;
    }
    float largest = 0;
    for (uint32_t i = 0; i < triangle_count; i++) {
        areas[pieces[i]] += triangle_area(sheet->positions, sheet->triangles + 3 * (size_t)i);
        largest = max_float(largest, areas[pieces[i]]);
    }
    float least = min_float(largest_scrap * edge * edge, largest_scrap_share * largest);
    for (uint32_t i = 0; i < triangle_count; i++) {
        if (areas[pieces[i]] < least) {
            sheet->triangles[3 * (size_t)i] = BW_NONE;
        }
    }
    return bwi_net_copy(sheet, sheet);
}

typedef struct hole {
    bw_vec3 center;
    bwi_knot knot; // The mean of those around it.
    float area;    // Of a fan from the centre.
    float covered; // The part of it where the garment has cloth.
} hole;

static hole measure_hole(const bwi_net *sheet, const bwi_cut *cut, uint32_t first, bool *seen) {
    hole gap = {0};
    float count = 0;
    for (uint32_t v = first; !seen[v]; v = net_border_next(sheet, v)) {
        seen[v] = true;
        count++;
        gap.center = vec3_lerp(gap.center, sheet->positions[v], 1 / count);
        gap.knot.normal = vec3_lerp(gap.knot.normal, sheet->knots[v].normal, 1 / count);
        gap.knot.anchor = vec3_lerp(gap.knot.anchor, sheet->knots[v].anchor, 1 / count);
    }
    uint32_t v = first;
    bw_vec3 opening = {0, 0, 0};
    do {
        uint32_t next = net_border_next(sheet, v);
        bw_vec3 cross = vec3_cross(vec3_sub(sheet->positions[next], gap.center),
                                   vec3_sub(sheet->positions[v], gap.center));
        opening = vec3_add_scaled(opening, cross, 0.5f);
        gap.area += vec3_length(cross) / 2;
        bw_vec3 inside = vec3_lerp(sheet->knots[v].anchor, gap.knot.anchor, 0.4f);
        if (bwi_source_covers(cut->garment, inside, sheet->knots[v].normal, cut->gap, cut->reach)) {
            gap.covered += vec3_length(cross) / 2;
        }
        v = next;
    } while (v != first);
    // A border that runs the other way is a small piece's outline, and no hole.
    gap.area = vec3_dot(opening, gap.knot.normal) < -gap.area / 2 ? INFINITY : gap.area;
    return gap;
}

// The normals around a cuff cancel, and those around a tear do not.
static bool should_fill(const hole *gap, float edge) {
    bool is_cuff = vec3_length(gap->knot.normal) < 0.6f;
    float width = min_float(edge, widest_hole);
    if (is_cuff) {
        return gap->area < smallest_cuff * width * width;
    }
    return gap->area < largest_hole * width * width || gap->covered > 0.7f * gap->area;
}

static bool fill_holes(bwi_net *sheet, const bwi_cut *cut) {
    bwi_arena *arena = sheet->arena;
    size_t room = 2 * (size_t)sheet->vertex_count;
    bool *seen = bwi_new(arena, bool, sheet->vertex_count);
    bw_vec3 *positions = bwi_new(arena, bw_vec3, room);
    bwi_knot *knots = bwi_new(arena, bwi_knot, room);
    uint32_t *triangles = bwi_new(arena, uint32_t, sheet->corner_count + 2 * room);
    if (arena->failed) {
        return false;
    }
    uint32_t vertex_count = sheet->vertex_count;
    uint32_t corner_count = sheet->corner_count;
    memcpy(positions, sheet->positions, vertex_count * sizeof *positions);
    memcpy(knots, sheet->knots, vertex_count * sizeof *knots);
    memcpy(triangles, sheet->triangles, corner_count * sizeof *triangles);
    for (uint32_t first = 0; first < sheet->vertex_count; first++) {
        if (seen[first] || !net_on_border(sheet, first)) {
            continue;
        }
        hole gap = measure_hole(sheet, cut, first, seen);
        if (!should_fill(&gap, cut->edge)) {
            continue;
        }
        uint32_t v = first;
        do {
            triangles[corner_count++] = vertex_count;
            triangles[corner_count++] = net_border_next(sheet, v);
            triangles[corner_count++] = v;
            v = net_border_next(sheet, v);
        } while (v != first);
        gap.knot.normal = vec3_unit_or(gap.knot.normal, sheet->knots[first].normal);
        positions[vertex_count] = gap.center;
        knots[vertex_count++] = gap.knot;
    }
    return bwi_net_build(sheet, positions, knots, vertex_count, triangles, corner_count, arena);
}

bool bwi_mend(bwi_net *sheet, const bwi_cut *cut) {
    return drop_scraps(sheet, cut->edge) && fill_holes(sheet, cut);
}

// Repairing a stitched sheet's topology, so that a coarse mesh can have the same.
#include "remesh/sheet.h"

#include "base/sort.h"
#include "mesh/triangle.h"

#include <string.h>

// Areas, in squares of the edge.
static const float largest_scrap = 2.5f;
static const float largest_tear = 0.6f;
static const float smallest_opening = 0.25f;
static const float smallest_outline = 0.15f;
static const float smallest_cuff = 0.02f;

static const float scrap_share = 0.08f; // Of the sheet. What has more is never a scrap.
static const float widest_hole = 0.08f; // of the garment's diagonal

// The area below which a piece is dropped. `order` has room for twice the pieces.
static float scrap_limit(const float *areas, bwi_keyed *order, uint32_t count, float edge) {
    float total = 0;
    for (uint32_t i = 0; i < count; i++) {
        order[i] = (bwi_keyed){bwi_float_key(-areas[i]), i};
        total += areas[i];
    }
    bwi_sort(order, order + count, count);
    float limit = min_float(largest_scrap * edge * edge, scrap_share * areas[order[0].item]);
    float surplus = 0;
    for (uint32_t i = BWI_MOST_PIECES; i < count; i++) {
        surplus += areas[order[i].item];
    }
    return surplus > 0 && surplus < scrap_share * total
               ? max_float(limit, areas[order[BWI_MOST_PIECES - 1].item])
               : limit;
}

static bool drop_scraps(bwi_net *sheet, float edge) {
    uint32_t triangle_count = sheet->corner_count / 3;
    uint32_t *pieces = bwi_new(sheet->arena, uint32_t, triangle_count);
    uint32_t count = pieces ? bwi_net_pieces(sheet, pieces) : 0;
    float *areas = bwi_new(sheet->arena, float, count);
    bwi_keyed *order = bwi_new(sheet->arena, bwi_keyed, 2 * (size_t)count);
    if (count == 0 || sheet->arena->failed) {
        return !sheet->arena->failed;
    }
    for (uint32_t i = 0; i < triangle_count; i++) {
        areas[pieces[i]] += triangle_area(sheet->positions, sheet->triangles + 3 * (size_t)i);
    }
    float limit = scrap_limit(areas, order, count, edge);
    for (uint32_t i = 0; i < triangle_count; i++) {
        if (areas[pieces[i]] < limit) {
            sheet->triangles[3 * (size_t)i] = BW_NONE;
        }
    }
    return bwi_net_copy(sheet, sheet);
}

typedef enum border_kind {
    OUTLINE, // It runs round a piece.
    CUFF,    // The normals around it point away from its centre.
    HOLE,
} border_kind;

typedef struct border {
    uint32_t first;
    border_kind kind;
    bw_vec3 center;
    bwi_knot knot; // The mean of those around it.
    float area;    // Of a fan from the centre.
    bool is_clear; // There is a way through it.
    float covered; // The part of that where the garment has cloth.
} border;

static float square_of(const bwi_cut *cut) {
    return min_float(cut->edge, widest_hole) * min_float(cut->edge, widest_hole);
}

static border measure_border(const bwi_net *sheet, const bwi_cut *cut, uint32_t first, bool *seen) {
    border loop = {.first = first};
    float count = 0;
    for (uint32_t v = first; !seen[v]; v = net_border_next(sheet, v)) {
        seen[v] = true;
        count++;
        loop.center = vec3_lerp(loop.center, sheet->positions[v], 1 / count);
        loop.knot.normal = vec3_lerp(loop.knot.normal, sheet->knots[v].normal, 1 / count);
        loop.knot.anchor = vec3_lerp(loop.knot.anchor, sheet->knots[v].anchor, 1 / count);
    }
    uint32_t v = first;
    float opening = 0;
    float flare = 0;
    do {
        uint32_t next = net_border_next(sheet, v);
        bw_vec3 cross = vec3_cross(vec3_sub(sheet->positions[next], loop.center),
                                   vec3_sub(sheet->positions[v], loop.center));
        opening += vec3_dot(cross, loop.knot.normal) / 2;
        loop.area += vec3_length(cross) / 2;
        flare += vec3_dot(sheet->knots[v].normal,
                          vec3_unit(vec3_sub(sheet->positions[v], loop.center))) /
                 count;
        bw_vec3 inside = vec3_lerp(sheet->knots[v].anchor, loop.knot.anchor, 0.4f);
        if (bwi_source_covers(cut->garment, inside, sheet->knots[v].normal, cut->gap, cut->reach)) {
            loop.covered += vec3_length(cross) / 2;
        }
        v = next;
    } while (v != first);
    float clearance = bwi_closest_point(&cut->garment->tree, loop.knot.anchor).distance;
    loop.is_clear = BWI_PI * clearance * clearance > 0.12f * loop.area &&
                    (flare > 0.75f || loop.covered < 0.93f * loop.area);
    loop.kind = flare > 0.5f && (loop.is_clear || loop.area > square_of(cut)) ? CUFF : HOLE;
    loop.kind = -opening > max_float(0.2f * loop.area, smallest_outline * square_of(cut))
                    ? OUTLINE
                    : loop.kind;
    return loop;
}

static bool is_flaw(const border *loop, float square) {
    if (loop->kind != HOLE) {
        return loop->kind == CUFF && loop->area < smallest_cuff * square;
    }
    if (loop->area < largest_tear * square) {
        return !loop->is_clear || loop->area < smallest_opening * square;
    }
    return loop->covered > 0.7f * loop->area;
}

// The sheet's arrays, with room to grow.
typedef struct patched {
    uint32_t vertex_count;
    uint32_t corner_count;
    bw_vec3 *positions;
    bwi_knot *knots;
    uint32_t *triangles;
} patched;

static bool start_patching(patched *mesh, const bwi_net *sheet) {
    size_t room = 2 * (size_t)sheet->vertex_count;
    *mesh = (patched){sheet->vertex_count, sheet->corner_count,
                      bwi_new(sheet->arena, bw_vec3, room), bwi_new(sheet->arena, bwi_knot, room),
                      bwi_new(sheet->arena, uint32_t, sheet->corner_count + 2 * room)};
    if (sheet->arena->failed) {
        return false;
    }
    memcpy(mesh->positions, sheet->positions, sheet->vertex_count * sizeof *mesh->positions);
    memcpy(mesh->knots, sheet->knots, sheet->vertex_count * sizeof *mesh->knots);
    memcpy(mesh->triangles, sheet->triangles, sheet->corner_count * sizeof *mesh->triangles);
    return true;
}

static void fill(patched *mesh, const bwi_net *sheet, const border *loop) {
    uint32_t center = mesh->vertex_count++;
    mesh->positions[center] = loop->center;
    mesh->knots[center] = loop->knot;
    mesh->knots[center].normal = vec3_unit_or(loop->knot.normal, sheet->knots[loop->first].normal);
    uint32_t v = loop->first;
    do {
        mesh->triangles[mesh->corner_count++] = center;
        mesh->triangles[mesh->corner_count++] = net_border_next(sheet, v);
        mesh->triangles[mesh->corner_count++] = v;
        v = net_border_next(sheet, v);
    } while (v != loop->first);
}

// Flaws are filled, and then the smallest holes of a lace that has too many.
static bool fill_holes(bwi_net *sheet, const bwi_cut *cut) {
    bool *seen = bwi_new(sheet->arena, bool, sheet->vertex_count);
    border *open = bwi_new(sheet->arena, border, sheet->vertex_count / 3 + 1);
    bwi_keyed *order = bwi_new(sheet->arena, bwi_keyed, sheet->vertex_count);
    patched mesh;
    if (!start_patching(&mesh, sheet)) {
        return false;
    }
    uint32_t count = 0;
    for (uint32_t first = 0; first < sheet->vertex_count; first++) {
        if (seen[first] || !net_on_border(sheet, first)) {
            continue;
        }
        open[count] = measure_border(sheet, cut, first, seen);
        if (is_flaw(&open[count], square_of(cut))) {
            fill(&mesh, sheet, &open[count]);
        } else {
            order[count] = (bwi_keyed){bwi_float_key(open[count].area), count};
            count++;
        }
    }
    bwi_sort(order, order + count, count);
    for (uint32_t i = 0, left = count; i < count && left > BWI_MOST_BORDERS; i++) {
        if (open[order[i].item].kind == HOLE) {
            fill(&mesh, sheet, &open[order[i].item]);
            left--;
        }
    }
    return bwi_net_build(sheet, mesh.positions, mesh.knots, mesh.vertex_count, mesh.triangles,
                         mesh.corner_count, sheet->arena);
}

// A large patch's triangles are split to the sheet's own fineness.
bool bwi_mend(bwi_net *sheet, const bwi_cut *cut) {
    return drop_scraps(sheet, cut->edge) && fill_holes(sheet, cut) &&
           bwi_net_refine(sheet, 2 * max_float(cut->reach, cut->edge / 2));
}

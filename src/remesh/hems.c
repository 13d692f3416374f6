// A stitched sheet's borders are ragged, and short of the garment's by part of a flake.
#include "remesh/sheet.h"

#include "mesh/triangle.h"

enum { SMOOTHINGS = 3, PULLS = 2 };

static const float probe_length = 1.1f; // in spacings

// The anchor goes too, so that it stays over the vertex.
static void slide(bwi_net *sheet, uint32_t vertex, bw_vec3 move) {
    bwi_knot *knot = &sheet->knots[vertex];
    move = vec3_add_scaled(move, knot->normal, -vec3_dot(move, knot->normal));
    sheet->positions[vertex] = vec3_add(sheet->positions[vertex], move);
    knot->anchor = vec3_add(knot->anchor, move);
}

static void smooth_vertex(bwi_net *sheet, uint32_t vertex) {
    bw_vec3 mean = {0, 0, 0};
    float count = 0;
    if (net_on_border(sheet, vertex)) {
        mean = vec3_lerp(sheet->positions[net_border_next(sheet, vertex)],
                         sheet->positions[bwi_net_border_previous(sheet, vertex)], 0.5f);
    } else {
        for (uint32_t c = sheet->fans[vertex]; c != BW_NONE; c = net_turn(sheet, c)) {
            mean = vec3_lerp(mean, sheet->positions[net_head(sheet, c)], 1 / ++count);
        }
    }
    slide(sheet, vertex, vec3_scale(vec3_sub(mean, sheet->positions[vertex]), 0.4f));
}

// Heights are along the mean of two normals, as in pressing, so bumps go and curves stay.
static void flatten_vertex(bwi_net *sheet, uint32_t vertex) {
    bw_vec3 normal = sheet->knots[vertex].normal;
    float height = 0;
    float count = 0;
    for (uint32_t c = sheet->fans[vertex]; c != BW_NONE; c = net_turn(sheet, c)) {
        uint32_t other = net_head(sheet, c);
        height += vec3_dot(vec3_sub(sheet->positions[other], sheet->positions[vertex]),
                           vec3_add(normal, sheet->knots[other].normal));
        count += 2;
    }
    sheet->positions[vertex] =
        vec3_add_scaled(sheet->positions[vertex], normal, 0.5f * height / count);
}

static void update_normal(bwi_net *sheet, uint32_t vertex) {
    bw_vec3 faces = {0, 0, 0};
    bw_vec3 around = {0, 0, 0};
    for (uint32_t c = sheet->fans[vertex]; c != BW_NONE; c = net_turn(sheet, c)) {
        faces = vec3_add(faces, triangle_cross(sheet->positions, sheet->triangles + c - c % 3));
        around = vec3_add(around, sheet->knots[net_head(sheet, c)].normal);
    }
    bw_vec3 *normal = &sheet->knots[vertex].normal;
    *normal = vec3_unit_or(vec3_add_scaled(vec3_unit(faces), vec3_unit(around), 1.5f), *normal);
}

// A probe past the hem finds its nearest point. One that lands on cloth has met another layer.
static bw_vec3 way_to_hem(const bwi_net *sheet, const bwi_source *garment, uint32_t vertex,
                          float spacing) {
    const bwi_knot *knot = &sheet->knots[vertex];
    bw_vec3 along = vec3_sub(sheet->positions[net_border_next(sheet, vertex)],
                             sheet->positions[bwi_net_border_previous(sheet, vertex)]);
    bw_vec3 outward = vec3_unit(vec3_cross(along, knot->normal));
    bw_vec3 probe = vec3_add_scaled(knot->anchor, outward, probe_length * spacing);
    bw_vec3 hem = bwi_closest_point(&garment->tree, probe).point;
    bw_vec3 way = vec3_sub(hem, knot->anchor);
    bool is_hem =
        vec3_dot(vec3_sub(probe, hem), outward) > 0.05f * spacing && vec3_length(way) < 2 * spacing;
    return is_hem ? way : vec3(0, 0, 0);
}

void bwi_finish_hems(bwi_net *sheet, const bwi_source *garment, float spacing) {
    for (uint32_t round = 0; round < SMOOTHINGS; round++) {
        for (uint32_t v = 0; v < sheet->vertex_count; v++) {
            smooth_vertex(sheet, v);
            flatten_vertex(sheet, v);
            update_normal(sheet, v);
        }
    }
    for (uint32_t round = 0; round < PULLS; round++) {
        for (uint32_t v = 0; v < sheet->vertex_count; v++) {
            if (net_on_border(sheet, v)) {
                sheet->knots[v].along = way_to_hem(sheet, garment, v, spacing);
            }
        }
        for (uint32_t v = 0; v < sheet->vertex_count; v++) {
            if (net_on_border(sheet, v)) {
                slide(sheet, v, sheet->knots[v].along);
            }
        }
    }
}

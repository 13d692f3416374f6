// The edits that keep a draft's count: moving vertices and flipping edges.
#include "remesh/draft.h"

#include "mesh/closest.h"
#include "mesh/triangle.h"

enum { HEM_LOOKAHEAD = 3, FLIP_SWEEPS = 4, BACKTRACKS = 3 };

static const float fair_distortion = 1.35f; // Past it, a triangle's shape outranks the sheet.
static const float poor_shape_weight = 20;
static const float size_weight = 0.25f;
static const float sheet_weight = 30;
static const float hem_weight = 40;
static const float longest_leash = 0.4f; // From a vertex to its anchor, in edges.

static bool is_nearer(const bwi_net *sheet, uint32_t vertex, uint32_t than, bw_vec3 point) {
    bw_vec3 a = vec3_sub(sheet->positions[vertex], point);
    bw_vec3 b = vec3_sub(sheet->positions[than], point);
    return vec3_dot(a, a) < vec3_dot(b, b);
}

static uint32_t step_along_hem(const bwi_net *sheet, uint32_t home, bw_vec3 point) {
    uint32_t best = home;
    uint32_t ahead = home;
    uint32_t behind = home;
    for (int i = 0; i < HEM_LOOKAHEAD; i++) {
        ahead = net_border_next(sheet, ahead);
        behind = bwi_net_border_previous(sheet, behind);
        best = is_nearer(sheet, ahead, best, point) ? ahead : best;
        best = is_nearer(sheet, behind, best, point) ? behind : best;
    }
    return best;
}

static uint32_t step_over_sheet(const bwi_net *sheet, uint32_t home, bw_vec3 point) {
    uint32_t best = home;
    for (uint32_t c = sheet->fans[home]; c != BW_NONE; c = net_turn(sheet, c)) {
        best = is_nearer(sheet, net_head(sheet, c), best, point) ? net_head(sheet, c) : best;
        best = is_nearer(sheet, net_apex(sheet, c), best, point) ? net_apex(sheet, c) : best;
    }
    return best;
}

static bw_vec3 nearest_on_hem(const bwi_net *sheet, uint32_t home, bw_vec3 point) {
    const uint32_t ends[2] = {net_border_next(sheet, home), bwi_net_border_previous(sheet, home)};
    bw_vec3 nearest[2];
    for (int i = 0; i < 2; i++) {
        bw_vec3 from = sheet->positions[home];
        bw_vec3 to = sheet->positions[ends[i]];
        nearest[i] = vec3_lerp(from, to, segment_closest(from, to, point));
    }
    return nearest[vec3_distance(nearest[1], point) < vec3_distance(nearest[0], point)];
}

static bw_vec3 nearest_on_fan(const bwi_net *sheet, uint32_t home, bw_vec3 point) {
    bwi_closest best = {.distance = INFINITY, .point = sheet->positions[home]};
    for (uint32_t c = sheet->fans[home]; c != BW_NONE; c = net_turn(sheet, c)) {
        bwi_closest found =
            bwi_closest_on_triangle(sheet->positions, sheet->triangles, c / 3, point);
        best = found.distance < best.distance ? found : best;
    }
    return best.point;
}

void bwi_draft_anchor(bwi_draft *draft, uint32_t vertex) {
    const bwi_net *sheet = draft->sheet;
    bwi_knot *knot = &draft->net.knots[vertex];
    bw_vec3 point = vec3_sub(draft->net.positions[vertex], knot->shift);
    bool on_hem = net_on_border(&draft->net, vertex);
    for (uint32_t last = BW_NONE; !knot->pinned && knot->home != last;) {
        last = knot->home;
        knot->home = (on_hem ? step_along_hem : step_over_sheet)(sheet, last, point);
    }
    const bwi_knot *home = &sheet->knots[knot->home];
    knot->normal = home->normal;
    knot->along = home->along;
    knot->size = home->size;
    knot->anchor = knot->pinned
                       ? sheet->positions[knot->home]
                       : (on_hem ? nearest_on_hem : nearest_on_fan)(sheet, knot->home, point);
    knot->anchor = vec3_add(knot->anchor, knot->shift);
}

// What the energy needs of a triangle, apart from its first corner's position.
typedef struct facet {
    bw_vec3 b, c;
    bw_vec3 normal;
    float size;
} facet;

static facet facet_of(const bwi_net *net, uint32_t a, uint32_t b, uint32_t c) {
    const bwi_knot *knots = net->knots;
    return (facet){net->positions[b], net->positions[c],
                   vec3_unit(vec3_add(knots[a].normal, vec3_add(knots[b].normal, knots[c].normal))),
                   (knots[a].size + knots[b].size + knots[c].size) / 3};
}

// The sum of the squared sides over the area, which is bent to stay positive so that a triangle
// that has turned over can find its way back.
static float facet_distortion(const facet *face, bw_vec3 a, float *squares) {
    bw_vec3 u = vec3_sub(face->b, a);
    bw_vec3 v = vec3_sub(face->c, a);
    bw_vec3 cross = vec3_cross(u, v);
    *squares = 2 * (vec3_dot(u, u) + vec3_dot(v, v) - vec3_dot(u, v)) + 1e-16f;
    float area = min_float(vec3_length(cross), 1.4f * vec3_dot(cross, face->normal));
    float fullness = 3.4641016f * area / *squares;
    return fullness > 0.2f ? 1 / fullness : 10 - 25 * fullness;
}

static float facet_energy(const facet *face, bw_vec3 a) {
    float squares;
    float distortion = facet_distortion(face, a, &squares);
    float excess = max_float(distortion - fair_distortion, 0);
    float scale = squares / (3 * face->size * face->size) + 0.01f;
    return distortion + poor_shape_weight * excess * excess + size_weight * (scale + 1 / scale);
}

float bwi_draft_distortion(const bwi_net *net, uint32_t a, uint32_t b, uint32_t c) {
    facet face = facet_of(net, a, b, c);
    float squares;
    return facet_distortion(&face, net->positions[a], &squares);
}

enum { MOST_FACETS = 24 };

typedef struct star {
    const bwi_knot *knot;
    bool on_hem;
    uint32_t count;
    facet facets[MOST_FACETS];
} star;

static void gather_star(star *around, const bwi_net *net, uint32_t vertex) {
    around->knot = &net->knots[vertex];
    around->on_hem = net_on_border(net, vertex);
    around->count = 0;
    for (uint32_t c = net->fans[vertex]; c != BW_NONE && around->count < MOST_FACETS;
         c = net_turn(net, c)) {
        around->facets[around->count++] = facet_of(net, vertex, net_head(net, c), net_apex(net, c));
    }
}

static float star_energy(const star *around, bw_vec3 position) {
    const bwi_knot *knot = around->knot;
    bw_vec3 offset = vec3_scale(vec3_sub(position, knot->anchor), 1 / knot->size);
    float height = vec3_dot(offset, knot->normal);
    float slide = knot->pinned ? 0 : vec3_dot(offset, knot->along);
    float energy = around->on_hem ? hem_weight * (vec3_dot(offset, offset) - slide * slide)
                                  : sheet_weight * height * height;
    for (uint32_t i = 0; i < around->count; i++) {
        energy += facet_energy(&around->facets[i], position);
    }
    return energy;
}

// A step of Newton's method along each axis, with differences for derivatives.
static bw_vec3 descend(const star *around, bw_vec3 position) {
    const bwi_knot *knot = around->knot;
    bw_vec3 first = around->on_hem ? knot->along : vec3_perpendicular(knot->normal);
    const bw_vec3 axes[3] = {first, vec3_cross(knot->normal, first), knot->normal};
    float probe = 0.02f * knot->size;
    float energy = star_energy(around, position);
    bw_vec3 move = {0, 0, 0};
    for (int i = 0; i < 3; i++) {
        float ahead = star_energy(around, vec3_add_scaled(position, axes[i], probe));
        float behind = star_energy(around, vec3_add_scaled(position, axes[i], -probe));
        float probes = (behind - ahead) / (2 * max_float(ahead + behind - 2 * energy, 1e-4f));
        move = vec3_add_scaled(move, axes[i], probe * clamp_float(1.3f * probes, -12, 12));
    }
    for (int i = 0; i < BACKTRACKS; i++) {
        if (star_energy(around, vec3_add(position, move)) < energy) {
            return vec3_add(position, move);
        }
        move = vec3_scale(move, 0.4f);
    }
    return position;
}

static void move_vertices(bwi_draft *draft) {
    bwi_net *net = &draft->net;
    for (uint32_t v = 0; v < net->vertex_count; v++) {
        if (net_has_vertex(net, v)) {
            star around;
            gather_star(&around, net, v);
            net->positions[v] = descend(&around, net->positions[v]);
            bwi_draft_anchor(draft, v);
            const bwi_knot *knot = &net->knots[v];
            float stray =
                vec3_distance(net->positions[v], knot->anchor) / (longest_leash * knot->size);
            if (stray > 1) {
                net->positions[v] = vec3_lerp(knot->anchor, net->positions[v], 1 / stray);
            }
        }
    }
}

static float worst_distortion(const star *around, bw_vec3 position) {
    float worst = 0;
    for (uint32_t i = 0; i < around->count; i++) {
        float squares;
        worst = max_float(worst, facet_distortion(&around->facets[i], position, &squares));
    }
    return worst;
}

void bwi_draft_settle(bwi_draft *draft) {
    bwi_net *net = &draft->net;
    for (uint32_t v = 0; v < net->vertex_count; v++) {
        if (net_has_vertex(net, v)) {
            star around;
            gather_star(&around, net, v);
            float bearable =
                max_float(worst_distortion(&around, net->positions[v]), fair_distortion);
            if (worst_distortion(&around, net->knots[v].anchor) <= bearable) {
                net->positions[v] = net->knots[v].anchor;
            }
        }
    }
}

static float triangle_energy(const bwi_net *net, uint32_t a, uint32_t b, uint32_t c) {
    facet face = facet_of(net, a, b, c);
    return facet_energy(&face, net->positions[a]);
}

// An edge cuts under a curve by an eighth of its length times the turn of the normal.
static float sag_energy(const bwi_net *net, uint32_t a, uint32_t b) {
    float sag = vec3_dot(vec3_sub(net->positions[a], net->positions[b]),
                         vec3_sub(net->knots[a].normal, net->knots[b].normal)) /
                (4 * (net->knots[a].size + net->knots[b].size));
    return sheet_weight / 4 * sag * sag;
}

static float quad_energy(const bwi_net *net, uint32_t a, uint32_t b, uint32_t left,
                         uint32_t right) {
    return triangle_energy(net, a, b, left) + triangle_energy(net, b, a, right) +
           sag_energy(net, a, b);
}

static void flip_edges(bwi_draft *draft) {
    bwi_net *net = &draft->net;
    bool flipped = true;
    for (uint32_t sweep = 0; flipped && sweep < FLIP_SWEEPS; sweep++) {
        flipped = false;
        for (uint32_t c = 0; c < net->corner_count; c++) {
            if (!net_owns_edge(net, c) || net->twins[c] == BW_NONE) {
                continue;
            }
            uint32_t a = net->triangles[c];
            uint32_t b = net_head(net, c);
            uint32_t left = net_apex(net, c);
            uint32_t right = net_apex(net, net->twins[c]);
            if (quad_energy(net, right, left, a, b) <
                    0.999f * quad_energy(net, a, b, left, right) &&
                bwi_net_can_flip(net, c)) {
                bwi_net_flip(net, c);
                flipped = true;
            }
        }
    }
}

void bwi_draft_smooth(bwi_draft *draft, uint32_t rounds) {
    for (uint32_t i = 0; i < rounds; i++) {
        flip_edges(draft);
        move_vertices(draft);
    }
}

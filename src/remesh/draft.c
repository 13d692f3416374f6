// The edits that change a draft's count. Every one keeps the sheet's topology, so where the lattice
// has a flaw the result is a poor triangle, which is mended, and never a hole.
#include "remesh/draft.h"

#include "base/sort.h"
#include "remesh/field.h"

enum { EXTRACTIONS = 12, TRADES = 10, RELAXATIONS = 3, FINAL_RELAXATIONS = 10 };

// Lengths, as shares of the size wanted.
static const float same_point = 0.5f;
static const float short_edge = 0.55f;
static const float long_edge = 1.6f;

static const float poor_distortion = 1.55f;
static const float folded_distortion = 6;

typedef struct edge_list {
    uint32_t count;
    bwi_keyed *edges; // Corners.
    bool *touched;    // Vertices whose edges have changed since.
} edge_list;

static float relative_length(const bwi_net *net, uint32_t corner) {
    float sizes = net->knots[net->triangles[corner]].size + net->knots[net_head(net, corner)].size;
    return 2 * net_length(net, corner) / sizes;
}

typedef float edge_rank(const bwi_net *net, uint32_t corner);

static float longest_first(const bwi_net *net, uint32_t corner) {
    return -relative_length(net, corner);
}

// The shortest side of a poor triangle counts as short, whatever its length.
static float neediest_first(const bwi_net *net, uint32_t corner) {
    float length = relative_length(net, corner);
    const uint32_t sides[2] = {corner, net->twins[corner]};
    for (int i = 0; i < 2 && sides[i] != BW_NONE; i++) {
        uint32_t c = sides[i];
        if (net_length(net, c) <= net_length(net, corner_next(c)) &&
            net_length(net, c) <= net_length(net, corner_previous(c)) &&
            bwi_draft_distortion(net, net->triangles[c], net_head(net, c), net_apex(net, c)) >
                poor_distortion) {
            return min_float(length, 0.9f * short_edge);
        }
    }
    return length;
}

// The edges that rank below `limit`, lowest first.
static bool list_edges(edge_list *list, const bwi_net *net, edge_rank *rank, float limit) {
    bwi_arena_release(net->arena, list->edges);
    bwi_arena_release(net->arena, list->touched);
    *list = (edge_list){0, bwi_new(net->arena, bwi_keyed, 2 * (size_t)net->corner_count),
                        bwi_new(net->arena, bool, (size_t)net->vertex_count + net->corner_count)};
    if (net->arena->failed) {
        return false;
    }
    for (uint32_t c = 0; c < net->corner_count; c++) {
        float value = net_owns_edge(net, c) ? rank(net, c) : INFINITY;
        if (value < limit) {
            list->edges[list->count++] = (bwi_keyed){bwi_float_key(value), c};
        }
    }
    bwi_sort(list->edges, list->edges + list->count, list->count);
    return true;
}

static bool is_untouched(const edge_list *list, const bwi_net *net, uint32_t corner) {
    return net_has_corner(net, corner) && !list->touched[net->triangles[corner]] &&
           !list->touched[net_head(net, corner)];
}

static void touch_around(const edge_list *list, const bwi_net *net, uint32_t vertex) {
    list->touched[vertex] = true;
    for (uint32_t c = net->fans[vertex]; c != BW_NONE; c = net_turn(net, c)) {
        list->touched[net_head(net, c)] = list->touched[net_apex(net, c)] = true;
    }
}

static uint32_t firmness(const bwi_net *net, uint32_t vertex) {
    return (uint32_t)net_on_border(net, vertex) + net->knots[vertex].pinned;
}

// Gives the edge's tail what the merged vertex will have: the firmer end's place, or one `share` of
// the way to the head.
static void merge_ends(bwi_net *net, uint32_t corner, float share) {
    uint32_t tail = net->triangles[corner];
    uint32_t head = net_head(net, corner);
    if (firmness(net, tail) != firmness(net, head)) {
        share = firmness(net, head) > firmness(net, tail) ? 1 : 0;
    }
    net->positions[tail] = vec3_lerp(net->positions[tail], net->positions[head], share);
    net->knots[tail] = net->knots[share > 0.5f ? head : tail];
}

// The sheet's vertices move to their lattice points, and those that arrive together become one.
static bool extract(bwi_draft *draft) {
    bwi_net *net = &draft->net;
    const bw_vec3 *points = bwi_lattice_points(draft->sheet, net->arena);
    float *masses = bwi_new(net->arena, float, net->vertex_count);
    if (!points || !masses) {
        return false;
    }
    for (uint32_t v = 0; v < net->vertex_count; v++) {
        net->positions[v] = points[net->knots[v].home];
        masses[v] = 1;
    }
    for (uint32_t round = 1; round <= EXTRACTIONS; round++) {
        float limit = same_point * min_float(2.0f * (float)round / EXTRACTIONS, 1);
        for (uint32_t c = 0; c < net->corner_count; c++) {
            if (net_owns_edge(net, c) && relative_length(net, c) < limit &&
                bwi_net_can_collapse(net, c)) {
                uint32_t tail = net->triangles[c];
                masses[tail] += masses[net_head(net, c)];
                merge_ends(net, c, masses[net_head(net, c)] / masses[tail]);
                bwi_net_collapse(net, c);
            }
        }
    }
    if (!bwi_net_copy(net, net)) {
        return false;
    }
    for (uint32_t v = 0; v < net->vertex_count; v++) {
        bwi_draft_anchor(draft, v);
        net->positions[v] = net->knots[v].anchor;
    }
    return true;
}

// The worst of the triangles that are left around an edge, with `tail` in place of both its ends.
static float distortion_around(const bwi_net *net, uint32_t corner, bool merged) {
    const uint32_t ends[2] = {net->triangles[corner], net_head(net, corner)};
    float worst = 0;
    for (int i = 0; i < 2; i++) {
        for (uint32_t c = net->fans[ends[i]]; c != BW_NONE; c = net_turn(net, c)) {
            uint32_t b = net_head(net, c);
            uint32_t apex = net_apex(net, c);
            if (!merged || (b != ends[1 - i] && apex != ends[1 - i])) {
                worst = max_float(worst, bwi_draft_distortion(net, ends[merged ? 0 : i], b, apex));
            }
        }
    }
    return worst;
}

static bool try_collapse(bwi_draft *draft, uint32_t corner, bool forced) {
    bwi_net *net = &draft->net;
    uint32_t tail = net->triangles[corner];
    if (!bwi_net_can_collapse(net, corner)) {
        return false;
    }
    bw_vec3 position = net->positions[tail];
    bwi_knot knot = net->knots[tail];
    float bearable = max_float(distortion_around(net, corner, false), folded_distortion);
    merge_ends(net, corner, 0.5f);
    if (!forced && distortion_around(net, corner, true) > bearable) {
        net->positions[tail] = position;
        net->knots[tail] = knot;
        return false;
    }
    bwi_net_collapse(net, corner);
    bwi_draft_anchor(draft, tail);
    return true;
}

static bool collapse_edges(bwi_draft *draft, edge_list *list, float limit, uint32_t floor,
                           bool forced) {
    bwi_net *net = &draft->net;
    if (!list_edges(list, net, neediest_first, limit)) {
        return false;
    }
    for (uint32_t i = 0; i < list->count && net->live_count > floor; i++) {
        uint32_t corner = list->edges[i].item;
        uint32_t tail = net->triangles[corner];
        if (is_untouched(list, net, corner) && try_collapse(draft, corner, forced)) {
            touch_around(list, net, tail);
        }
    }
    return true;
}

static bool split_edges(bwi_draft *draft, edge_list *list, float limit, uint32_t ceiling) {
    bwi_net *net = &draft->net;
    if (!list_edges(list, net, longest_first, -limit)) {
        return false;
    }
    for (uint32_t i = 0; i < list->count && net->live_count < ceiling; i++) {
        if (is_untouched(list, net, list->edges[i].item)) {
            uint32_t middle = bwi_net_split(net, list->edges[i].item);
            if (middle == BW_NONE) {
                return false;
            }
            bwi_draft_anchor(draft, middle);
            net->positions[middle] = net->knots[middle].anchor;
            touch_around(list, net, middle);
        }
    }
    return true;
}

static bool meet_budget(bwi_draft *draft, edge_list *list, uint32_t budget) {
    bwi_net *net = &draft->net;
    bool forced = false;
    while (net->live_count != budget) {
        uint32_t before = net->live_count;
        if (!(before > budget ? collapse_edges(draft, list, INFINITY, budget, forced)
                              : split_edges(draft, list, -1, budget))) {
            return false;
        }
        if (net->live_count == before && forced) {
            break;
        }
        forced = net->live_count == before;
        bwi_draft_smooth(draft, 1);
    }
    return true;
}

bool bwi_draft_make(bwi_draft *draft, const bwi_net *sheet, uint32_t budget) {
    draft->sheet = sheet;
    edge_list list = {0};
    for (uint32_t v = 0; v < sheet->vertex_count; v++) {
        sheet->knots[v].home = v;
    }
    if (!bwi_net_copy(&draft->net, sheet) || !extract(draft)) {
        return false;
    }
    bwi_draft_smooth(draft, RELAXATIONS);
    for (uint32_t round = 0; round < TRADES; round++) {
        if (!collapse_edges(draft, &list, short_edge, 0, false) ||
            !split_edges(draft, &list, long_edge, UINT32_MAX)) {
            return false;
        }
        bwi_draft_smooth(draft, 1);
        if (!meet_budget(draft, &list, budget)) {
            return false;
        }
        bwi_draft_smooth(draft, RELAXATIONS);
    }
    bwi_draft_smooth(draft, FINAL_RELAXATIONS);
    bwi_draft_settle(draft);
    return bwi_net_copy(&draft->net, &draft->net);
}

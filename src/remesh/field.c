#include "remesh/field.h"

#include "base/sort.h"
#include "mesh/triangle.h"
#include "remesh/signs.h"

enum { MOST_LEVELS = 40, SWEEPS = 6 };

static const float sine_60 = 0.8660254f;

typedef enum hold { FREE, ON_HEM, AT_CORNER } hold;

typedef struct node {
    bw_vec3 position;
    bw_vec3 normal;
    float area;
    float size;
    hold held;
    bw_vec3 hem_point;
    bw_vec3 hem_direction;
    bw_vec3 direction; // The orientation field: one of the lattice's six directions.
    bw_vec3 point;     // The position field: one of the lattice's points.
    uint32_t parent;   // In the next coarser level.
} node;

typedef struct level {
    uint32_t count;
    node *nodes;
    bwi_bonds bonds;
    uint32_t *first; // Node n's neighbours are neighbours[first[n]] up to neighbours[first[n + 1]].
    uint32_t *neighbours;
} level;

static bool list_neighbours(level *graph, bwi_arena *arena) {
    graph->first = bwi_new(arena, uint32_t, (size_t)graph->count + 1);
    graph->neighbours = bwi_new(arena, uint32_t, 2 * (size_t)graph->bonds.count);
    if (arena->failed) {
        return false;
    }
    for (uint32_t i = 0; i < graph->bonds.count; i++) {
        graph->first[graph->bonds.items[i].a]++;
        graph->first[graph->bonds.items[i].b]++;
    }
    for (uint32_t i = 0; i < graph->count; i++) {
        graph->first[i + 1] += graph->first[i];
    }
    for (uint32_t i = 0; i < graph->bonds.count; i++) {
        bwi_bond bond = graph->bonds.items[i];
        graph->neighbours[--graph->first[bond.a]] = bond.b;
        graph->neighbours[--graph->first[bond.b]] = bond.a;
    }
    return true;
}

static bool build_finest(level *graph, const bwi_net *sheet, bwi_arena *arena) {
    *graph = (level){sheet->vertex_count, .nodes = bwi_new(arena, node, sheet->vertex_count)};
    if (!graph->nodes) {
        return false;
    }
    for (uint32_t v = 0; v < sheet->vertex_count; v++) {
        const bwi_knot *knot = &sheet->knots[v];
        hold held = net_on_border(sheet, v) ? ON_HEM : FREE;
        graph->nodes[v] = (node){.position = sheet->positions[v],
                                 .normal = knot->normal,
                                 .area = 1e-16f,
                                 .size = knot->size,
                                 .held = knot->pinned ? AT_CORNER : held,
                                 .hem_point = sheet->positions[v],
                                 .hem_direction = knot->along};
    }
    for (uint32_t c = 0; c < sheet->corner_count; c++) {
        graph->nodes[sheet->triangles[c]].area +=
            triangle_area(sheet->positions, sheet->triangles + c - c % 3) / 3;
        if (net_owns_edge(sheet, c) &&
            !bwi_bonds_add(&graph->bonds, sheet->triangles[c], net_head(sheet, c), 1, arena)) {
            return false;
        }
    }
    return list_neighbours(graph, arena);
}

static node merge_nodes(const node *a, const node *b) {
    node merged = b->held > a->held ? *b : *a;
    if (a->held != b->held && a->held != FREE && b->held != FREE) {
        merged.hem_direction = (a->held == ON_HEM ? a : b)->hem_direction;
    }
    float share = b->area / (a->area + b->area);
    merged.position = vec3_lerp(a->position, b->position, share);
    merged.normal = vec3_unit_or(vec3_lerp(a->normal, b->normal, share), a->normal);
    merged.size = lerp_float(a->size, b->size, share);
    merged.area = a->area + b->area;
    return merged;
}

// Neighbours pair off, those with like normals and like areas first.
static bool build_coarser(level *coarse, level *fine, bwi_arena *arena) {
    uint32_t bond_count = fine->bonds.count;
    bwi_keyed *order = bwi_new(arena, bwi_keyed, 2 * (size_t)bond_count);
    *coarse = (level){.nodes = bwi_new(arena, node, fine->count), .bonds = fine->bonds};
    if (arena->failed) {
        return false;
    }
    for (uint32_t i = 0; i < fine->count; i++) {
        fine->nodes[i].parent = BW_NONE;
    }
    for (uint32_t i = 0; i < bond_count; i++) {
        const node *a = &fine->nodes[fine->bonds.items[i].a];
        const node *b = &fine->nodes[fine->bonds.items[i].b];
        float score =
            vec3_dot(a->normal, b->normal) * min_float(a->area / b->area, b->area / a->area);
        order[i] = (bwi_keyed){bwi_float_key(-score), i};
    }
    bwi_sort(order, order + bond_count, bond_count);
    for (uint32_t i = 0; i < bond_count; i++) {
        node *a = &fine->nodes[fine->bonds.items[order[i].item].a];
        node *b = &fine->nodes[fine->bonds.items[order[i].item].b];
        if (a->parent == BW_NONE && b->parent == BW_NONE) {
            coarse->nodes[coarse->count] = merge_nodes(a, b);
            a->parent = b->parent = coarse->count++;
        }
    }
    for (uint32_t i = 0; i < fine->count; i++) {
        if (fine->nodes[i].parent == BW_NONE) {
            coarse->nodes[coarse->count] = fine->nodes[i];
            fine->nodes[i].parent = coarse->count++;
        }
    }
    for (uint32_t i = 0; i < bond_count; i++) {
        bwi_bond *bond = &coarse->bonds.items[i];
        *bond = (bwi_bond){fine->nodes[bond->a].parent, fine->nodes[bond->b].parent, 1};
    }
    bwi_arena_release(arena, order);
    return bwi_bonds_merge(&coarse->bonds, arena) && list_neighbours(coarse, arena);
}

static bw_vec3 tangent_part(const node *at, bw_vec3 v) {
    return vec3_add_scaled(v, at->normal, -vec3_dot(v, at->normal));
}

static bw_vec3 tangent_direction(const node *at, bw_vec3 v) {
    bw_vec3 part = tangent_part(at, v);
    return vec3_dot(part, part) > 1e-8f ? vec3_unit(part) : vec3_perpendicular(at->normal);
}

// With their opposites, these are the six directions.
static void three_directions(bw_vec3 direction, bw_vec3 normal, bw_vec3 directions[3]) {
    bw_vec3 side = vec3_scale(vec3_cross(normal, direction), sine_60);
    directions[0] = direction;
    directions[1] = vec3_add_scaled(side, direction, 0.5f);
    directions[2] = vec3_add_scaled(side, direction, -0.5f);
}

// Directions are compared in space, with no transport, which lines them up with curves and creases.
static void smooth_direction(const level *graph, uint32_t index) {
    node *own = &graph->nodes[index];
    if (own->held != FREE) {
        own->direction = tangent_direction(own, own->hem_direction);
        return;
    }
    for (uint32_t i = graph->first[index]; i < graph->first[index + 1]; i++) {
        const node *other = &graph->nodes[graph->neighbours[i]];
        bw_vec3 ours[3];
        bw_vec3 theirs[3];
        three_directions(own->direction, own->normal, ours);
        three_directions(other->direction, other->normal, theirs);
        uint32_t best = 0;
        float agreement = 0;
        for (uint32_t pair = 0; pair < 9; pair++) {
            float dot = vec3_dot(ours[pair / 3], theirs[pair % 3]);
            best = fabsf(dot) > fabsf(agreement) ? pair : best;
            agreement = fabsf(dot) > fabsf(agreement) ? dot : agreement;
        }
        bw_vec3 sum = vec3_scale(ours[best / 3], (float)(i - graph->first[index]));
        sum = vec3_add_scaled(sum, theirs[best % 3], agreement < 0 ? -1 : 1);
        own->direction = tangent_direction(own, sum);
    }
}

// The point of a node's lattice that is nearest to `target`: the better of the nearest in an even
// row and the nearest in an odd one.
static bw_vec3 snap(const node *at, bw_vec3 target) {
    bw_vec3 side = vec3_cross(at->normal, at->direction);
    bw_vec3 offset = vec3_scale(vec3_sub(target, at->point), 1 / at->size);
    float x = vec3_dot(offset, at->direction);
    float y = vec3_dot(offset, side) / (2 * sine_60);
    float column = floorf(x + 0.5f);
    float row = floorf(y + 0.5f);
    float dx = fabsf(x - column);
    float dy = fabsf(y - row);
    if (dx + 3 * dy > 1) {
        column += x > column ? 0.5f : -0.5f;
        row += y > row ? 0.5f : -0.5f;
    }
    return vec3_add_scaled(vec3_add_scaled(at->point, at->direction, column * at->size), side,
                           row * 2 * sine_60 * at->size);
}

static void place_point(node *own, bw_vec3 point) {
    own->point = vec3_add(own->position, tangent_part(own, vec3_sub(point, own->position)));
}

static void smooth_point(const level *graph, uint32_t index) {
    node *own = &graph->nodes[index];
    for (uint32_t i = graph->first[index]; i < graph->first[index + 1]; i++) {
        const node *other = &graph->nodes[graph->neighbours[i]];
        bw_vec3 theirs = snap(other, vec3_lerp(own->position, other->position, 0.5f));
        float share = 1 / (float)(i - graph->first[index] + 1);
        place_point(own, vec3_lerp(snap(own, theirs), theirs, share));
    }
    if (own->held != FREE) {
        bw_vec3 offset = vec3_sub(snap(own, own->hem_point), own->hem_point);
        float along = own->held == ON_HEM ? vec3_dot(offset, own->direction) : 0;
        place_point(own, vec3_add_scaled(own->hem_point, own->direction, along));
    }
    own->point = snap(own, own->position);
}

// Each level starts from the one above, so the fields are smooth over any distance.
static void solve_level(const level *graph, const level *coarser) {
    for (uint32_t i = 0; i < graph->count; i++) {
        node *own = &graph->nodes[i];
        const node *parent = coarser ? &coarser->nodes[own->parent] : own;
        own->direction = tangent_direction(own, parent->direction);
        place_point(own, coarser ? snap(parent, own->position) : own->position);
    }
    for (uint32_t i = 0; i < SWEEPS * graph->count; i++) {
        smooth_direction(graph, i % graph->count);
    }
    for (uint32_t i = 0; i < SWEEPS * graph->count; i++) {
        smooth_point(graph, i % graph->count);
    }
}

bw_vec3 *bwi_lattice_points(const bwi_net *sheet, bwi_arena *arena) {
    bwi_arena scratch = bwi_arena_sibling(arena);
    bw_vec3 *points = bwi_new(arena, bw_vec3, sheet->vertex_count);
    level levels[MOST_LEVELS];
    uint32_t count = 1;
    bool ok = points && build_finest(&levels[0], sheet, &scratch);
    for (; ok && count < MOST_LEVELS && levels[count - 1].bonds.count > 0; count++) {
        ok = build_coarser(&levels[count], &levels[count - 1], &scratch);
    }
    for (uint32_t i = count; ok && i-- > 0;) {
        solve_level(&levels[i], i + 1 < count ? &levels[i + 1] : NULL);
    }
    for (uint32_t v = 0; ok && v < sheet->vertex_count; v++) {
        points[v] = levels[0].nodes[v].point;
    }
    bwi_arena_free(&scratch);
    arena->failed |= !ok;
    return ok ? points : NULL;
}

// Each pass collapses, shortest first, edges that are too far apart to affect each other.
#include "mesh/collapse.h"

#include "base/sort.h"
#include "mesh/topology.h"
#include "mesh/triangle.h"

// A mesh halves in about five passes. A fan about one vertex loses only a triangle in each.
enum { MOST_PASSES = 200 };

// A collapse may leave an edge this many times the distance, and a triangle of this shape.
static const float longest_edge = 2.5f;
static const float worst_shape = 0.25f;

typedef struct border {
    uint32_t edge_count;
    uint32_t ends[2];
} border;

typedef struct pass {
    bwi_collapse *mesh;
    bwi_topology topology;
    border *borders;
    bool *is_touched;
} pass;

static void add_border_edge(border *at, uint32_t end) {
    at->ends[at->edge_count++ % 2] = end;
}

static void find_borders(pass *work) {
    const uint32_t *triangles = work->mesh->triangles;
    for (uint32_t corner = 0; corner < 3 * work->mesh->triangle_count; corner++) {
        if (work->topology.twins[corner] == BW_NONE) {
            add_border_edge(&work->borders[triangles[corner]], triangles[corner_next(corner)]);
            add_border_edge(&work->borders[triangles[corner_next(corner)]], triangles[corner]);
        }
    }
}

// 1 along a straight border and inside the mesh, and less where the border turns.
static float straightness(const pass *work, uint32_t vertex) {
    const border *at = &work->borders[vertex];
    const bw_vec3 *positions = work->mesh->positions;
    if (at->edge_count == 0) {
        return 1;
    }
    return vec3_dot(vec3_unit(vec3_sub(positions[vertex], positions[at->ends[0]])),
                    vec3_unit(vec3_sub(positions[at->ends[1]], positions[vertex])));
}

// A vertex on a border slides along it. A corner stays, unless it is one tooth of a zigzag, and so
// does the last of its rank.
static bool keeps_border(const pass *work, uint32_t from, uint32_t onto) {
    const border *at = &work->borders[from];
    const uint8_t *ranks = work->mesh->ranks;
    if (at->edge_count == 0) {
        return true;
    }
    if (at->edge_count != 2 || (at->ends[0] != onto && at->ends[1] != onto) ||
        ranks[at->ends[0]] < ranks[from] || ranks[at->ends[1]] < ranks[from]) {
        return false;
    }
    return straightness(work, from) > 0.5f || straightness(work, onto) <= 0.5f;
}

static bool are_neighbours(const bwi_topology *topology, uint32_t a, uint32_t b) {
    for (uint32_t i = topology->first_neighbour[a]; i < topology->first_neighbour[a + 1]; i++) {
        if (topology->neighbours[i] == b) {
            return true;
        }
    }
    return false;
}

// The link condition (Dey and others, 1999): the two ends share no neighbour but those across the
// edge's own triangles, which must have others to spare.
static bool keeps_topology(const pass *work, uint32_t from, uint32_t onto) {
    const bwi_topology *topology = &work->topology;
    const uint32_t *first = topology->first_neighbour;
    const uint8_t *ranks = work->mesh->ranks;
    uint32_t shared = 0;
    bool has_peer = false;
    for (uint32_t i = first[from]; i < first[from + 1]; i++) {
        uint32_t other = topology->neighbours[i];
        has_peer |= ranks[other] == ranks[from];
        if (are_neighbours(topology, onto, other)) {
            if (first[other + 1] - first[other] <= (work->borders[other].edge_count ? 2U : 3U)) {
                return false;
            }
            shared++;
        }
    }
    return has_peer && shared == (work->borders[from].edge_count ? 1U : 2U);
}

// From 0 for a line to 1 for an equilateral triangle.
static float shape_of(const bw_vec3 *positions, const uint32_t *corners) {
    float squares = 0;
    for (uint32_t i = 0; i < 3; i++) {
        bw_vec3 edge = vec3_sub(positions[corners[i]], positions[corners[corner_next(i)]]);
        squares += vec3_dot(edge, edge);
    }
    return 6.928f * triangle_area(positions, corners) / squares;
}

static bool keeps_shape(const pass *work, uint32_t from, uint32_t onto) {
    const bwi_topology *topology = &work->topology;
    const bw_vec3 *positions = work->mesh->positions;
    float worst_before = 1;
    float worst_after = 1;
    for (uint32_t i = topology->first_corner[from]; i < topology->first_corner[from + 1]; i++) {
        uint32_t corner = topology->corners[i];
        const uint32_t before[3] = {from, topology->triangles[corner_next(corner)],
                                    topology->triangles[corner_previous(corner)]};
        const uint32_t after[3] = {onto, before[1], before[2]};
        worst_before = min_float(worst_before, shape_of(positions, before));
        if (before[1] == onto || before[2] == onto) {
            continue;
        }
        float allowed = max_float(longest_edge * work->mesh->distance,
                                  1.1f * vec3_distance(positions[from], positions[before[1]]));
        if (vec3_distance(positions[onto], positions[before[1]]) > allowed ||
            vec3_dot(vec3_unit(triangle_cross(positions, before)),
                     vec3_unit(triangle_cross(positions, after))) < 0.2f) {
            return false;
        }
        worst_after = min_float(worst_after, shape_of(positions, after));
    }
    return worst_after >= min_float(worst_before, worst_shape);
}

static bool try_collapse(pass *work, uint32_t from, uint32_t onto) {
    const bwi_topology *topology = &work->topology;
    if (work->mesh->ranks[from] > work->mesh->ranks[onto] || !keeps_border(work, from, onto) ||
        !keeps_topology(work, from, onto) || !keeps_shape(work, from, onto)) {
        return false;
    }
    work->mesh->survivors[from] = onto;
    work->is_touched[from] = true;
    for (uint32_t i = topology->first_neighbour[from]; i < topology->first_neighbour[from + 1];
         i++) {
        work->is_touched[topology->neighbours[i]] = true;
    }
    return true;
}

// Each item is a corner. Returns how many there are.
static size_t list_short_edges(const pass *work, bwi_keyed *edges) {
    const bwi_collapse *mesh = work->mesh;
    size_t count = 0;
    for (uint32_t corner = 0; corner < 3 * mesh->triangle_count; corner++) {
        float length = vec3_distance(mesh->positions[mesh->triangles[corner]],
                                     mesh->positions[mesh->triangles[corner_next(corner)]]);
        if (length < mesh->distance && corner < work->topology.twins[corner]) {
            edges[count++] = (bwi_keyed){bwi_float_key(length), corner};
        }
    }
    bwi_sort(edges, edges + count, count);
    return count;
}

static void renumber_triangles(bwi_collapse *mesh) {
    uint32_t kept = 0;
    for (size_t i = 0; i < mesh->triangle_count; i++) {
        uint32_t *corners = mesh->triangles + 3 * (size_t)kept;
        for (size_t c = 0; c < 3; c++) {
            corners[c] = mesh->survivors[mesh->triangles[3 * i + c]];
        }
        kept += corners[0] != corners[1] && corners[1] != corners[2] && corners[2] != corners[0];
    }
    mesh->triangle_count = kept;
    for (uint32_t vertex = 0; vertex < mesh->vertex_count; vertex++) {
        mesh->survivors[vertex] = mesh->survivors[mesh->survivors[vertex]];
    }
}

static bool run_pass(bwi_collapse *mesh, bwi_arena *scratch) {
    pass work = {mesh, .borders = bwi_new(scratch, border, mesh->vertex_count)};
    work.is_touched = bwi_new(scratch, bool, mesh->vertex_count);
    bwi_keyed *edges = bwi_new(scratch, bwi_keyed, 6 * (size_t)mesh->triangle_count);
    if (scratch->failed || !bwi_topology_build(&work.topology, mesh->triangles,
                                               mesh->triangle_count, mesh->vertex_count, scratch)) {
        return false;
    }
    find_borders(&work);
    size_t count = list_short_edges(&work, edges);
    for (size_t i = 0; i < count; i++) {
        uint32_t ends[2] = {mesh->triangles[edges[i].item],
                            mesh->triangles[corner_next(edges[i].item)]};
        if (!work.is_touched[ends[0]] && !work.is_touched[ends[1]]) {
            uint32_t straighter = straightness(&work, ends[1]) > straightness(&work, ends[0]);
            if (!try_collapse(&work, ends[straighter], ends[1 - straighter])) {
                try_collapse(&work, ends[1 - straighter], ends[straighter]);
            }
        }
    }
    renumber_triangles(mesh);
    return true;
}

bool bwi_collapse_edges(bwi_collapse *mesh, const bwi_arena *memory) {
    for (uint32_t vertex = 0; vertex < mesh->vertex_count; vertex++) {
        mesh->survivors[vertex] = vertex;
    }
    bool ok = true;
    uint32_t before = UINT32_MAX;
    for (int i = 0; ok && i < MOST_PASSES && mesh->triangle_count < before; i++) {
        bwi_arena scratch = bwi_arena_sibling(memory);
        before = mesh->triangle_count;
        ok = run_pass(mesh, &scratch);
        bwi_arena_free(&scratch);
    }
    return ok;
}

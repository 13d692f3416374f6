// Dijkstra's search, in which a path may also cross a triangle: the distances at two corners place
// the source in the triangle's plane, as in Novotni and Klein, "Computing Geodesic Distances on
// Triangular Meshes" (2002).
#include "mesh/geodesic.h"

#include "base/maths.h"

typedef struct candidate {
    float distance;
    uint32_t vertex;
} candidate;

typedef struct search {
    const bw_vec3 *positions;
    bwi_geodesic *paths;
    bool *settled;
    candidate *heap;
    size_t heap_count;
} search;

static void heap_push(search *s, candidate entry) {
    size_t place = s->heap_count++;
    for (; place > 0 && entry.distance < s->heap[(place - 1) / 2].distance;
         place = (place - 1) / 2) {
        s->heap[place] = s->heap[(place - 1) / 2];
    }
    s->heap[place] = entry;
}

static uint32_t heap_pop(search *s) {
    uint32_t nearest = s->heap[0].vertex;
    candidate last = s->heap[--s->heap_count];
    size_t place = 0;
    for (size_t child = 1; child < s->heap_count; place = child, child = 2 * place + 1) {
        child += child + 1 < s->heap_count && s->heap[child + 1].distance < s->heap[child].distance;
        if (last.distance <= s->heap[child].distance) {
            break;
        }
        s->heap[place] = s->heap[child];
    }
    s->heap[place] = last;
    return nearest;
}

static float square_between(const search *s, uint32_t a, uint32_t b) {
    bw_vec3 offset = vec3_sub(s->positions[a], s->positions[b]);
    return vec3_dot(offset, offset);
}

// The distance from a's source to c, by a straight path through the edge from a to b. It is
// infinite if that path misses the edge.
static float distance_across(const search *s, uint32_t a, uint32_t b, uint32_t c) {
    bwi_geodesic to_a = s->paths[a];
    bwi_geodesic to_b = s->paths[b];
    // Where b has another source, this is its distance from a's: exactly so if the mesh is flat.
    float b_square = to_b.distance * to_b.distance + square_between(s, b, to_a.source) -
                     square_between(s, b, to_b.source);
    float a_square = to_a.distance * to_a.distance;
    float edge = sqrtf(square_between(s, a, b));
    float source_x = (a_square - b_square + edge * edge) / (2 * edge);
    float c_x = (square_between(s, a, c) - square_between(s, b, c) + edge * edge) / (2 * edge);
    float source_y = sqrtf(a_square - source_x * source_x);
    float c_y = sqrtf(square_between(s, a, c) - c_x * c_x);
    float crossing = lerp_float(source_x, c_x, source_y / (source_y + c_y));
    if (!(crossing >= 0 && crossing <= edge)) {
        return INFINITY;
    }
    return vec3_length(vec3(c_x - source_x, c_y + source_y, 0));
}

static void offer(search *s, uint32_t vertex, uint32_t source, float distance) {
    distance = max_float(distance, sqrtf(square_between(s, vertex, source)));
    if (distance < s->paths[vertex].distance) {
        s->paths[vertex] = (bwi_geodesic){source, distance};
        heap_push(s, (candidate){distance, vertex});
    }
}

// Vertex a has just been settled, and b and c share a triangle with it.
static void reach(search *s, uint32_t a, uint32_t b, uint32_t c) {
    if (s->settled[c]) {
        return;
    }
    float by_edge = s->paths[a].distance + sqrtf(square_between(s, a, c));
    if (!s->settled[b]) {
        offer(s, c, s->paths[a].source, by_edge);
        return;
    }
    offer(s, c, s->paths[a].source, min_float(by_edge, distance_across(s, a, b, c)));
    offer(s, c, s->paths[b].source, distance_across(s, b, a, c));
}

static void spread(search *s, const bwi_topology *topology) {
    while (s->heap_count > 0) {
        uint32_t vertex = heap_pop(s);
        if (s->settled[vertex]) {
            continue;
        }
        s->settled[vertex] = true;
        for (uint32_t i = topology->first_corner[vertex]; i < topology->first_corner[vertex + 1];
             i++) {
            uint32_t next = topology->triangles[corner_next(topology->corners[i])];
            uint32_t previous = topology->triangles[corner_previous(topology->corners[i])];
            reach(s, vertex, next, previous);
            reach(s, vertex, previous, next);
        }
    }
}

bwi_geodesic *bwi_geodesics(const bwi_topology *topology, const bw_vec3 *positions,
                            const bool *is_source, bwi_arena *arena) {
    uint32_t count = topology->vertex_count;
    // A triangle makes two offers when its first corner settles, and two when its second does.
    search s = {.positions = positions,
                .paths = bwi_new(arena, bwi_geodesic, count),
                .settled = bwi_new(arena, bool, count),
                .heap = bwi_new(arena, candidate, count + 4 * (size_t)topology->triangle_count)};
    bool allocated = s.paths && s.settled && s.heap;
    if (allocated) {
        for (uint32_t vertex = 0; vertex < count; vertex++) {
            s.paths[vertex] = (bwi_geodesic){BW_NONE, INFINITY};
            if (is_source[vertex]) {
                offer(&s, vertex, vertex, 0);
            }
        }
        spread(&s, topology);
    }
    bwi_arena_release(arena, s.settled);
    bwi_arena_release(arena, s.heap);
    return allocated ? s.paths : NULL;
}

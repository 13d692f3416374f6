// A manifold, consistently wound mesh that is edited an edge at a time. Corners are numbered as in
// mesh/topology.h, and a corner also names the edge that leaves it.
#ifndef BILLOW_REMESH_NET_H
#define BILLOW_REMESH_NET_H

#include "base/maths.h"
#include "mesh/topology.h"

typedef struct bwi_knot {
    bw_vec3 normal;
    bw_vec3 anchor; // Where it belongs on what the net was made from.
    bw_vec3 shift;  // In a proxy, how far from the anchor it is wanted.
    bw_vec3 along;  // On a border, the hem's direction.
    float size;     // The length wanted of its edges.
    uint32_t home;  // In a proxy, the sheet's vertex that is nearest to the anchor.
    bool pinned;    // It is a corner of a hem.
} bwi_knot;

// What is removed leaves a gap, marked by BW_NONE in `fans` or in a triangle's first corner.
typedef struct bwi_net {
    bwi_arena *arena;
    uint32_t vertex_count; // With the gaps.
    uint32_t live_count;   // Without them.
    uint32_t corner_count;
    bw_vec3 *positions;
    bwi_knot *knots;
    uint32_t *fans; // A corner at each vertex. On a border it is the one with no twin.
    uint32_t *triangles;
    uint32_t *twins;
} bwi_net;

static inline bool net_has_vertex(const bwi_net *net, uint32_t vertex) {
    return net->fans[vertex] != BW_NONE;
}

static inline bool net_has_corner(const bwi_net *net, uint32_t corner) {
    return net->triangles[corner - corner % 3] != BW_NONE;
}

// True for one corner of each edge.
static inline bool net_owns_edge(const bwi_net *net, uint32_t corner) {
    return net_has_corner(net, corner) && corner < net->twins[corner];
}

static inline bool net_on_border(const bwi_net *net, uint32_t vertex) {
    return net_has_vertex(net, vertex) && net->twins[net->fans[vertex]] == BW_NONE;
}

static inline uint32_t net_head(const bwi_net *net, uint32_t corner) {
    return net->triangles[corner_next(corner)];
}

static inline uint32_t net_apex(const bwi_net *net, uint32_t corner) {
    return net->triangles[corner_previous(corner)];
}

static inline float net_length(const bwi_net *net, uint32_t corner) {
    return vec3_distance(net->positions[net->triangles[corner]],
                         net->positions[net_head(net, corner)]);
}

// The next corner at the same vertex, from `fans[vertex]` on, and BW_NONE after the last.
static inline uint32_t net_turn(const bwi_net *net, uint32_t corner) {
    uint32_t next = net->twins[corner_previous(corner)];
    return next == net->fans[net->triangles[corner]] ? BW_NONE : next;
}

// A border vertex's neighbours along the border.
static inline uint32_t net_border_next(const bwi_net *net, uint32_t vertex) {
    return net_head(net, net->fans[vertex]);
}

uint32_t bwi_net_border_previous(const bwi_net *net, uint32_t vertex);

// Copies the triangles that are not gaps, with a vertex for each fan of them, so a vertex where two
// fans touch becomes two. The knots may be null. Returns false when memory runs out.
bool bwi_net_build(bwi_net *net, const bw_vec3 *positions, const bwi_knot *knots,
                   uint32_t vertex_count, const uint32_t *triangles, uint32_t corner_count,
                   bwi_arena *arena);

// A copy with no gaps, in the same arena. It may replace the original.
bool bwi_net_copy(bwi_net *copy, const bwi_net *net);

// Numbers the connected pieces in `of_triangle`, and returns their count, or 0 when memory runs
// out. The net has no gaps.
uint32_t bwi_net_pieces(const bwi_net *net, uint32_t *of_triangle);

float bwi_net_area(const bwi_net *net);

// Whether the edit keeps the net manifold, with the same pieces and borders.
bool bwi_net_can_collapse(const bwi_net *net, uint32_t corner);
bool bwi_net_can_flip(const bwi_net *net, uint32_t corner);

// The edge's head goes, and its tail stays.
void bwi_net_collapse(bwi_net *net, uint32_t corner);
void bwi_net_flip(bwi_net *net, uint32_t corner);

// The knot half way between two.
bwi_knot bwi_knot_between(const bwi_knot *a, const bwi_knot *b);

// Returns the new vertex in the edge's middle, or BW_NONE when memory runs out.
uint32_t bwi_net_split(bwi_net *net, uint32_t corner);

// Splits until no edge is longer than `limit`. Returns false when memory runs out.
bool bwi_net_refine(bwi_net *net, float limit);

#endif

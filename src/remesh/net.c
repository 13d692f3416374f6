#include "remesh/net.h"

#include "mesh/triangle.h"

static void join(bwi_net *net, uint32_t a, uint32_t b) {
    if (a != BW_NONE) {
        net->twins[a] = b;
    }
    if (b != BW_NONE) {
        net->twins[b] = a;
    }
}

// Points a corner's vertex at the start of its fan.
static void rewind_fan(bwi_net *net, uint32_t corner) {
    uint32_t first = corner;
    while (net->twins[first] != BW_NONE) {
        first = corner_next(net->twins[first]);
        if (first == corner) {
            break;
        }
    }
    net->fans[net->triangles[corner]] = first;
}

static bool make_room(bwi_net *net, size_t vertex_count, size_t corner_count) {
    bwi_net grown = *net;
    grown.positions = bwi_arena_reserve(net->arena, net->positions, vertex_count, sizeof(bw_vec3));
    grown.knots = bwi_arena_reserve(net->arena, net->knots, vertex_count, sizeof(bwi_knot));
    grown.fans = bwi_arena_reserve(net->arena, net->fans, vertex_count, sizeof(uint32_t));
    grown.triangles = bwi_arena_reserve(net->arena, net->triangles, corner_count, sizeof(uint32_t));
    grown.twins = bwi_arena_reserve(net->arena, net->twins, corner_count, sizeof(uint32_t));
    *net = grown;
    return !net->arena->failed;
}

static uint32_t add_vertex(bwi_net *net, bw_vec3 position, bwi_knot knot) {
    net->positions[net->vertex_count] = position;
    net->knots[net->vertex_count] = knot;
    net->live_count++;
    return net->vertex_count++;
}

static bool add_fans(bwi_net *net, const bwi_topology *given, const bw_vec3 *positions,
                     const bwi_knot *knots) {
    for (uint32_t corner = 0; corner < net->corner_count; corner++) {
        uint32_t twin = given->twins[corner];
        bool agrees = twin != BW_NONE && given->triangles[twin] != given->triangles[corner];
        net->twins[corner] = agrees ? twin : BW_NONE;
        net->triangles[corner] = BW_NONE;
    }
    for (uint32_t corner = 0; corner < net->corner_count; corner++) {
        if (net->triangles[corner] != BW_NONE) {
            continue;
        }
        if (!make_room(net, (size_t)net->vertex_count + 1, net->corner_count)) {
            return false;
        }
        uint32_t source = given->triangles[corner];
        uint32_t vertex = add_vertex(net, positions[source], knots ? knots[source] : (bwi_knot){0});
        net->triangles[corner] = vertex;
        rewind_fan(net, corner);
        for (uint32_t c = net->fans[vertex]; c != BW_NONE; c = net_turn(net, c)) {
            net->triangles[c] = vertex;
        }
    }
    return true;
}

bool bwi_net_build(bwi_net *net, const bw_vec3 *positions, const bwi_knot *knots,
                   uint32_t vertex_count, const uint32_t *triangles, uint32_t corner_count,
                   bwi_arena *arena) {
    *net = (bwi_net){.arena = arena};
    bwi_arena scratch = bwi_arena_sibling(arena);
    uint32_t *kept = bwi_new(&scratch, uint32_t, corner_count);
    for (uint32_t corner = 0; kept && corner < corner_count; corner++) {
        if (triangles[corner - corner % 3] != BW_NONE) {
            kept[net->corner_count++] = triangles[corner];
        }
    }
    bwi_topology given;
    bool ok =
        kept && bwi_topology_build(&given, kept, net->corner_count / 3, vertex_count, &scratch) &&
        make_room(net, 1, (size_t)net->corner_count + 1) && add_fans(net, &given, positions, knots);
    bwi_arena_free(&scratch);
    arena->failed |= !ok;
    return ok;
}

bool bwi_net_copy(bwi_net *copy, const bwi_net *net) {
    return bwi_net_build(copy, net->positions, net->knots, net->vertex_count, net->triangles,
                         net->corner_count, net->arena);
}

uint32_t bwi_net_pieces(const bwi_net *net, uint32_t *of_triangle) {
    uint32_t triangle_count = net->corner_count / 3;
    uint32_t *stack = bwi_new(net->arena, uint32_t, triangle_count);
    if (!stack) {
        return 0;
    }
    for (uint32_t i = 0; i < triangle_count; i++) {
        of_triangle[i] = BW_NONE;
    }
    uint32_t count = 0;
    for (uint32_t seed = 0; seed < triangle_count; seed++) {
        uint32_t height = 0;
        if (of_triangle[seed] == BW_NONE) {
            of_triangle[seed] = count++;
            stack[height++] = seed;
        }
        while (height > 0) {
            const uint32_t *twins = net->twins + 3 * (size_t)stack[--height];
            for (int side = 0; side < 3; side++) {
                if (twins[side] != BW_NONE && of_triangle[twins[side] / 3] == BW_NONE) {
                    of_triangle[twins[side] / 3] = count - 1;
                    stack[height++] = twins[side] / 3;
                }
            }
        }
    }
    bwi_arena_release(net->arena, stack);
    return count;
}

float bwi_net_area(const bwi_net *net) {
    double area = 0;
    for (uint32_t corner = 0; corner < net->corner_count; corner += 3) {
        if (net_has_corner(net, corner)) {
            area += triangle_area(net->positions, net->triangles + corner);
        }
    }
    return (float)area;
}

uint32_t bwi_net_border_previous(const bwi_net *net, uint32_t vertex) {
    uint32_t last = net->fans[vertex];
    for (uint32_t c = last; c != BW_NONE; c = net_turn(net, c)) {
        last = c;
    }
    return net_apex(net, last);
}

static bool are_neighbours(const bwi_net *net, uint32_t a, uint32_t b) {
    for (uint32_t c = net->fans[a]; c != BW_NONE; c = net_turn(net, c)) {
        if (net_head(net, c) == b || net_apex(net, c) == b) {
            return true;
        }
    }
    return false;
}

// Whether the apex over an edge is left with a proper fan when the edge's triangle goes.
static bool apex_survives(const bwi_net *net, uint32_t corner) {
    uint32_t apex = net_apex(net, corner);
    uint32_t triangles = 0;
    for (uint32_t c = net->fans[apex]; c != BW_NONE; c = net_turn(net, c)) {
        triangles++;
    }
    return triangles > (net_on_border(net, apex) ? 1 : 3);
}

// The link condition: the ends have no neighbour in common but the apexes.
bool bwi_net_can_collapse(const bwi_net *net, uint32_t corner) {
    uint32_t tail = net->triangles[corner];
    uint32_t head = net_head(net, corner);
    uint32_t twin = net->twins[corner];
    bool inner = twin != BW_NONE;
    if ((inner && net_on_border(net, tail) && net_on_border(net, head)) ||
        !apex_survives(net, corner) || (inner && !apex_survives(net, twin))) {
        return false;
    }
    uint32_t shared = 0;
    for (uint32_t c = net->fans[tail]; c != BW_NONE; c = net_turn(net, c)) {
        shared += net_head(net, c) != head && are_neighbours(net, head, net_head(net, c));
        if (net->twins[corner_previous(c)] == BW_NONE) {
            shared += net_apex(net, c) != head && are_neighbours(net, head, net_apex(net, c));
        }
    }
    return shared == (inner ? 2 : 1);
}

bool bwi_net_can_flip(const bwi_net *net, uint32_t corner) {
    uint32_t twin = net->twins[corner];
    return twin != BW_NONE && net_apex(net, corner) != net_apex(net, twin) &&
           !are_neighbours(net, net_apex(net, corner), net_apex(net, twin));
}

void bwi_net_collapse(bwi_net *net, uint32_t corner) {
    uint32_t tail = net->triangles[corner];
    uint32_t head = net_head(net, corner);
    for (uint32_t c = net->fans[head]; c != BW_NONE;) {
        uint32_t next = net_turn(net, c);
        net->triangles[c] = tail;
        c = next;
    }
    net->fans[head] = BW_NONE;
    net->live_count--;

    const uint32_t sides[2] = {corner, net->twins[corner]};
    uint32_t seams[2] = {BW_NONE, BW_NONE};
    for (int i = 0; i < 2 && sides[i] != BW_NONE; i++) {
        uint32_t left = net->twins[corner_previous(sides[i])];
        uint32_t right = net->twins[corner_next(sides[i])];
        join(net, left, right);
        seams[i] = min_u32(left, right);
        net->triangles[sides[i] - sides[i] % 3] = BW_NONE;
    }
    for (int i = 0; i < 2 && seams[i] != BW_NONE; i++) {
        rewind_fan(net, seams[i]);
        rewind_fan(net, corner_next(seams[i]));
    }
}

void bwi_net_flip(bwi_net *net, uint32_t corner) {
    uint32_t twin = net->twins[corner];
    uint32_t outer = net->twins[corner_next(corner)];
    uint32_t twin_outer = net->twins[corner_next(twin)];
    net->triangles[corner_next(corner)] = net_apex(net, twin);
    net->triangles[corner_next(twin)] = net_apex(net, corner);
    join(net, corner, twin_outer);
    join(net, twin, outer);
    join(net, corner_next(corner), corner_next(twin));
    rewind_fan(net, corner);
    rewind_fan(net, twin);
    rewind_fan(net, corner_previous(corner));
    rewind_fan(net, corner_previous(twin));
}

bwi_knot bwi_knot_between(const bwi_knot *a, const bwi_knot *b) {
    return (bwi_knot){.normal = vec3_unit_or(vec3_add(a->normal, b->normal), a->normal),
                      .anchor = vec3_lerp(a->anchor, b->anchor, 0.5f),
                      .along = a->along,
                      .size = (a->size + b->size) / 2,
                      .home = a->home};
}

// The corner's edge then ends at `middle`. Returns the corner of the edge's other half.
static uint32_t split_triangle(bwi_net *net, uint32_t corner, uint32_t middle) {
    uint32_t added = net->corner_count;
    net->corner_count += 3;
    net->triangles[added] = middle;
    net->triangles[added + 1] = net_head(net, corner);
    net->triangles[added + 2] = net_apex(net, corner);
    net->triangles[corner_next(corner)] = middle;
    net->twins[added] = BW_NONE;
    join(net, added + 1, net->twins[corner_next(corner)]);
    join(net, added + 2, corner_next(corner));
    uint32_t *fan = &net->fans[net->triangles[added + 1]];
    *fan = *fan == corner_next(corner) ? added + 1 : *fan;
    return added;
}

uint32_t bwi_net_split(bwi_net *net, uint32_t corner) {
    if (!make_room(net, (size_t)net->vertex_count + 1, (size_t)net->corner_count + 6)) {
        return BW_NONE;
    }
    uint32_t tail = net->triangles[corner];
    uint32_t head = net_head(net, corner);
    uint32_t twin = net->twins[corner];
    uint32_t middle = add_vertex(net, vec3_lerp(net->positions[tail], net->positions[head], 0.5f),
                                 bwi_knot_between(&net->knots[tail], &net->knots[head]));
    net->fans[middle] = split_triangle(net, corner, middle);
    if (twin != BW_NONE) {
        join(net, corner, split_triangle(net, twin, middle));
        join(net, twin, net->fans[middle]);
    }
    return middle;
}

static uint32_t longest_side(const bwi_net *net, uint32_t corner) {
    uint32_t longest = corner;
    float length = net_length(net, corner);
    for (uint32_t c = corner_next(corner); c != corner; c = corner_next(c)) {
        float other = net_length(net, c);
        longest = other > length ? c : longest;
        length = max_float(length, other);
    }
    return longest;
}

// An edge is split only when it is the longest of both its triangles, which breeds no slivers.
bool bwi_net_refine(bwi_net *net, float limit) {
    for (uint32_t first = 0; first < net->corner_count;) {
        uint32_t edge = longest_side(net, first);
        if (!(net_length(net, edge) > limit)) {
            first += 3;
            continue;
        }
        while (net->twins[edge] != BW_NONE) {
            uint32_t beyond = longest_side(net, net->twins[edge]);
            if (beyond == net->twins[edge]) {
                break;
            }
            edge = beyond;
        }
        if (bwi_net_split(net, edge) == BW_NONE) {
            return false;
        }
    }
    return true;
}

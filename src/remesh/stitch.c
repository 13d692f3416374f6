// Triangles over a cloud. Every small triple of flakes that face one way is a candidate. Those
// with an empty circumsphere come first, and each is taken unless it overlaps one already taken.
#include "remesh/sheet.h"

#include "base/sort.h"

enum { MOST_NEIGHBOURS = 14, MOST_WEDGES = 12 };

static const float longest_edge = 2.4f; // in spacings, as is the next
static const float largest_circle = 1.35f;

// A triangle as one of its vertices sees it: the other two, counter-clockwise.
typedef struct wedge {
    uint32_t from, to;
} wedge;

typedef struct site {
    uint32_t neighbour_count;
    uint32_t wedge_count;
    uint32_t neighbours[MOST_NEIGHBOURS]; // The nearest first.
    wedge wedges[MOST_WEDGES];
} site;

typedef struct stitcher {
    const bwi_cloud *cloud;
    site *sites;
    uint32_t *candidates; // 3 flakes each
    bwi_keyed *ranks;
    uint32_t candidate_count;
    bwi_arena *arena;
} stitcher;

// Whether two flakes lie side by side in one layer.
static bool are_abreast(const bwi_flake *a, const bwi_flake *b) {
    bw_vec3 direction = vec3_unit(vec3_sub(b->position, a->position));
    return vec3_dot(a->facing, b->facing) > 0.1f &&
           fabsf(vec3_dot(direction, vec3_unit(vec3_add(a->facing, b->facing)))) < 0.8f;
}

static void find_neighbours(const stitcher *work, bwi_flake_grid *grid, uint32_t index) {
    const bwi_flake *flakes = work->cloud->flakes;
    site *own = &work->sites[index];
    float distances[MOST_NEIGHBOURS] = {0};
    uint32_t count = bwi_flake_grid_search(grid, flakes[index].position);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t other = grid->found[i];
        float distance = vec3_distance(flakes[other].position, flakes[index].position);
        bool full = own->neighbour_count == MOST_NEIGHBOURS;
        if (other == index || (full && distance >= distances[MOST_NEIGHBOURS - 1]) ||
            !are_abreast(&flakes[index], &flakes[other])) {
            continue;
        }
        own->neighbour_count += !full;
        uint32_t slot = own->neighbour_count - 1;
        for (; slot > 0 && distances[slot - 1] > distance; slot--) {
            distances[slot] = distances[slot - 1];
            own->neighbours[slot] = own->neighbours[slot - 1];
        }
        distances[slot] = distance;
        own->neighbours[slot] = other;
    }
}

// Lower is better, and UINT64_MAX is no triangle.
static uint64_t rank_triangle(const stitcher *work, const uint32_t corners[3]) {
    const bwi_flake *flakes = work->cloud->flakes;
    bw_vec3 origin = flakes[corners[0]].position;
    float scale = 1 / work->cloud->spacing;
    bw_vec3 u = vec3_scale(vec3_sub(flakes[corners[1]].position, origin), scale);
    bw_vec3 v = vec3_scale(vec3_sub(flakes[corners[2]].position, origin), scale);
    bw_vec3 cross = vec3_cross(u, v);
    float twice_area = vec3_length(cross);
    for (int i = 0; i < 3; i++) {
        if (!(vec3_dot(cross, flakes[corners[i]].facing) > 0.25f * twice_area + 1e-4f)) {
            return UINT64_MAX;
        }
    }
    bw_vec3 lever = vec3_sub(vec3_scale(v, vec3_dot(u, u)), vec3_scale(u, vec3_dot(v, v)));
    bw_vec3 center = vec3_scale(vec3_cross(lever, cross), 0.5f / (twice_area * twice_area));
    float radius = vec3_length(center);
    if (radius > largest_circle || !are_abreast(&flakes[corners[1]], &flakes[corners[2]])) {
        return UINT64_MAX;
    }
    uint64_t intruders = 0;
    const site *own = &work->sites[corners[0]];
    for (uint32_t i = 0; i < own->neighbour_count; i++) {
        bw_vec3 offset = vec3_scale(vec3_sub(flakes[own->neighbours[i]].position, origin), scale);
        intruders += vec3_distance(offset, center) < 0.999f * radius;
    }
    return intruders > 2 ? UINT64_MAX : intruders << 32 | bwi_float_key(radius);
}

// A triangle is proposed by its lowest vertex.
static bool propose(stitcher *work, uint32_t index) {
    const site *own = &work->sites[index];
    size_t room = (size_t)work->candidate_count + MOST_NEIGHBOURS * MOST_NEIGHBOURS;
    work->candidates = bwi_arena_reserve(work->arena, work->candidates, 3 * room, sizeof(uint32_t));
    work->ranks = bwi_arena_reserve(work->arena, work->ranks, 2 * room, sizeof(bwi_keyed));
    if (work->arena->failed) {
        return false;
    }
    for (uint32_t i = 0; i < own->neighbour_count; i++) {
        for (uint32_t j = 0; own->neighbours[i] > index && j < own->neighbour_count; j++) {
            uint32_t *corners = work->candidates + 3 * (size_t)work->candidate_count;
            corners[0] = index;
            corners[1] = own->neighbours[i];
            corners[2] = own->neighbours[j];
            uint64_t rank = corners[2] > index ? rank_triangle(work, corners) : UINT64_MAX;
            work->ranks[work->candidate_count] = (bwi_keyed){rank, work->candidate_count};
            work->candidate_count += rank != UINT64_MAX;
        }
    }
    return true;
}

// Seen along the flake's facing, whether the way to `other` is inside the wedge.
static bool wedge_holds(const bwi_flake *flakes, uint32_t index, wedge span, uint32_t other) {
    const bwi_flake *flake = &flakes[index];
    bw_vec3 left = vec3_cross(flake->facing, vec3_sub(flakes[other].position, flake->position));
    return other != span.from && other != span.to &&
           vec3_dot(left, vec3_sub(flakes[span.from].position, flake->position)) <= 0 &&
           vec3_dot(left, vec3_sub(flakes[span.to].position, flake->position)) >= 0;
}

static bool has_room(const stitcher *work, uint32_t index, wedge span) {
    const site *own = &work->sites[index];
    for (uint32_t i = 0; i < own->wedge_count; i++) {
        wedge taken = own->wedges[i];
        if (taken.from == span.from || taken.to == span.to ||
            wedge_holds(work->cloud->flakes, index, taken, span.from) ||
            wedge_holds(work->cloud->flakes, index, span, taken.from)) {
            return false;
        }
    }
    return own->wedge_count < MOST_WEDGES;
}

// Leaves a gap in the candidates for each that is refused.
static void choose_triangles(const stitcher *work) {
    bwi_sort(work->ranks, work->ranks + work->candidate_count, work->candidate_count);
    for (uint32_t i = 0; i < work->candidate_count; i++) {
        uint32_t *corners = work->candidates + 3 * (size_t)work->ranks[i].item;
        const wedge spans[3] = {
            {corners[1], corners[2]}, {corners[2], corners[0]}, {corners[0], corners[1]}};
        if (!has_room(work, corners[0], spans[0]) || !has_room(work, corners[1], spans[1]) ||
            !has_room(work, corners[2], spans[2])) {
            corners[0] = BW_NONE;
            continue;
        }
        for (int side = 0; side < 3; side++) {
            site *own = &work->sites[corners[side]];
            own->wedges[own->wedge_count++] = spans[side];
        }
    }
}

bool bwi_stitch(bwi_net *sheet, const bwi_cloud *cloud, bwi_arena *arena) {
    bwi_arena scratch = bwi_arena_sibling(arena);
    stitcher work = {cloud, bwi_new(&scratch, site, cloud->count), .arena = &scratch};
    bw_vec3 *positions = bwi_new(&scratch, bw_vec3, cloud->count);
    bwi_knot *knots = bwi_new(&scratch, bwi_knot, cloud->count);
    bwi_flake_grid grid;
    bool ok = bwi_flake_grid_build(&grid, cloud, longest_edge * cloud->spacing, &scratch);
    for (uint32_t i = 0; ok && i < cloud->count; i++) {
        const bwi_flake *flake = &cloud->flakes[i];
        positions[i] = flake->position;
        knots[i] = (bwi_knot){.normal = flake->facing, .anchor = flake->origin};
        find_neighbours(&work, &grid, i);
        ok = propose(&work, i);
    }
    if (ok) {
        choose_triangles(&work);
        ok = bwi_net_build(sheet, positions, knots, cloud->count, work.candidates,
                           3 * work.candidate_count, arena);
    }
    bwi_arena_free(&scratch);
    arena->failed |= !ok;
    return ok;
}

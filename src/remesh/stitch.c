// Triangles over a cloud. Every small triple of flakes that face one way is a candidate. Those
// with an empty circumsphere come first, and each is taken unless it overlaps one already taken.
#include "remesh/sheet.h"

#include "base/sort.h"

enum { MOST_NEIGHBOURS = 16, MOST_WEDGES = 12 };

static const float longest_edge = 3; // in spacings, as is the next
static const float largest_circle = 1.8f;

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
    const bwi_cut *cut;
    site *sites;
    uint32_t *candidates; // 3 flakes each
    bwi_keyed *ranks;
    uint32_t candidate_count;
    bwi_arena *arena;
} stitcher;

// Infinite unless the two lie side by side in one layer. Flakes are dense around a tight curve,
// so a long edge that turns far is a bridge to another layer.
static float distance_abreast(const bwi_flake *a, const bwi_flake *b) {
    bw_vec3 offset = vec3_sub(b->position, a->position);
    bw_vec3 normal = vec3_unit(vec3_add(a->facing, b->facing));
    float agreement = vec3_dot(a->facing, b->facing);
    float stretch = 1 + 3 * max_float(0.7f - agreement, 0);
    return agreement > 0.1f ? stretch * vec3_length(cloud_squash(offset, normal, BWI_HEIGHT_SHARE))
                            : INFINITY;
}

static void find_neighbours(const stitcher *work, bwi_flake_grid *grid, uint32_t index) {
    const bwi_flake *flakes = work->cloud->flakes;
    site *own = &work->sites[index];
    float distances[MOST_NEIGHBOURS] = {0};
    uint32_t count = bwi_flake_grid_search(grid, flakes[index].position);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t other = grid->found[i];
        float distance = distance_abreast(&flakes[index], &flakes[other]);
        bool full = own->neighbour_count == MOST_NEIGHBOURS;
        if (other == index || (full && distance >= distances[MOST_NEIGHBOURS - 1]) ||
            distance > longest_edge * work->cloud->spacing) {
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

// A flake's place in spacings from `origin`, with its height squashed.
static bw_vec3 seen_from(const stitcher *work, bw_vec3 origin, bw_vec3 normal, uint32_t index) {
    bw_vec3 offset = vec3_sub(work->cloud->flakes[index].position, origin);
    return vec3_scale(cloud_squash(offset, normal, BWI_HEIGHT_SHARE), 1 / work->cloud->spacing);
}

// Lower is better, and UINT64_MAX is no triangle.
static uint64_t rank_triangle(const stitcher *work, const uint32_t corners[3]) {
    const bwi_flake *flakes = work->cloud->flakes;
    bw_vec3 origin = flakes[corners[0]].position;
    bw_vec3 normal = vec3_unit(vec3_add(
        flakes[corners[0]].facing, vec3_add(flakes[corners[1]].facing, flakes[corners[2]].facing)));
    bw_vec3 u = seen_from(work, origin, normal, corners[1]);
    bw_vec3 v = seen_from(work, origin, normal, corners[2]);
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
    if (radius > largest_circle ||
        vec3_dot(flakes[corners[1]].facing, flakes[corners[2]].facing) < 0.1f) {
        return UINT64_MAX;
    }
    uint64_t intruders = 0;
    const site *own = &work->sites[corners[0]];
    for (uint32_t i = 0; i < own->neighbour_count; i++) {
        bw_vec3 offset = seen_from(work, origin, normal, own->neighbours[i]);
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
            const bwi_flake *flakes = work->cloud->flakes;
            bool winds =
                corners[2] > index &&
                vec3_dot(
                    flakes[index].facing,
                    vec3_cross(vec3_sub(flakes[corners[1]].position, flakes[index].position),
                               vec3_sub(flakes[corners[2]].position, flakes[index].position))) > 0;
            uint64_t rank = winds ? rank_triangle(work, corners) : UINT64_MAX;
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

// Whether the garment has cloth all along an edge that is not yet taken.
static bool spans_cloth(const stitcher *work, uint32_t from, uint32_t to) {
    const site *own = &work->sites[from];
    for (uint32_t i = 0; i < own->wedge_count; i++) {
        if (own->wedges[i].to == to) {
            return true;
        }
    }
    const bwi_flake *a = &work->cloud->flakes[from];
    const bwi_flake *b = &work->cloud->flakes[to];
    bw_vec3 normal = vec3_unit(vec3_add(a->facing, b->facing));
    for (int i = 1; i <= 2; i++) {
        if (!bwi_source_covers(work->cut->garment, vec3_lerp(a->origin, b->origin, (float)i / 3),
                               normal, work->cut->gap, work->cut->reach)) {
            return false;
        }
    }
    return true;
}

// Leaves a gap in the candidates for each that is refused.
static void choose_triangles(const stitcher *work) {
    bwi_sort(work->ranks, work->ranks + work->candidate_count, work->candidate_count);
    for (uint32_t i = 0; i < work->candidate_count; i++) {
        uint32_t *corners = work->candidates + 3 * (size_t)work->ranks[i].item;
        const wedge spans[3] = {
            {corners[1], corners[2]}, {corners[2], corners[0]}, {corners[0], corners[1]}};
        if (!has_room(work, corners[0], spans[0]) || !has_room(work, corners[1], spans[1]) ||
            !has_room(work, corners[2], spans[2]) || !spans_cloth(work, corners[0], corners[1]) ||
            !spans_cloth(work, corners[1], corners[2]) ||
            !spans_cloth(work, corners[2], corners[0])) {
            corners[0] = BW_NONE;
            continue;
        }
        for (int side = 0; side < 3; side++) {
            site *own = &work->sites[corners[side]];
            own->wedges[own->wedge_count++] = spans[side];
        }
    }
}

bool bwi_stitch(bwi_net *sheet, const bwi_cloud *cloud, const bwi_cut *cut, bwi_arena *arena) {
    bwi_arena scratch = bwi_arena_sibling(arena);
    stitcher work = {cloud, cut, bwi_new(&scratch, site, cloud->count), .arena = &scratch};
    bw_vec3 *positions = bwi_new(&scratch, bw_vec3, cloud->count);
    bwi_knot *knots = bwi_new(&scratch, bwi_knot, cloud->count);
    bwi_flake_grid grid;
    bool ok = bwi_flake_grid_build(&grid, cloud, 1.3f * longest_edge * cloud->spacing, &scratch);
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

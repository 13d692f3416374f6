// Triangles between neighbouring chains.
#include "author/stages.h"

#include "author/values.h"
#include "base/sort.h"
#include "mesh/triangle.h"

enum { LINKS_NONE, LINKS_ORDER, LINKS_LOOP, LINKS_AUTOMATIC };

// Every pair is measured to link by distance.
enum { MOST_STRANDS = 1024 };

// A chain's longest path.
typedef struct strand {
    uint32_t first;
    uint32_t neighbours[2];
    uint32_t degree;
    uint32_t far_end; // For the end of a row of linked strands, the other end.
    float widest;     // Likewise, the row's longest link.
    float nearest;    // The gap to the nearest other strand.
    bool is_sewn;
} strand;

typedef struct linker {
    bwi_cook *cook;
    const bwi_garment *garment;
    const bw_cloth_info *info;
    uint32_t *next; // For each particle, its child on the longest path, or BW_NONE.
    strand *strands;
    uint32_t strand_count;
    uint32_t *triangles;
    uint32_t triangle_count;
} linker;

static void find_paths(linker *work) {
    const float *reaches = work->garment->reaches;
    for (uint32_t i = 0; i < work->info->particle_count; i++) {
        uint32_t parent = work->info->parents[i];
        work->next[i] = BW_NONE;
        if (parent == BW_NONE) {
            continue;
        }
        uint32_t best = work->next[parent];
        if (best == BW_NONE || is_tip(work->garment->pattern, best) || reaches[i] > reaches[best]) {
            work->next[parent] = i;
        }
    }
}

// Strands start at the roots or, on a single trunk, where it first branches.
static void find_strands(linker *work, uint32_t *child_counts) {
    const bw_cloth_info *info = work->info;
    uint32_t root_count = 0;
    for (uint32_t i = 0; i < info->particle_count; i++) {
        uint32_t *count =
            info->parents[i] == BW_NONE ? &root_count : &child_counts[info->parents[i]];
        *count += !is_tip(work->garment->pattern, i);
    }
    uint32_t fork = root_count > 1 ? BW_NONE : 0;
    while (fork != BW_NONE && child_counts[fork] < 2) {
        fork = work->next[fork];
    }
    for (uint32_t i = 0; i < info->particle_count; i++) {
        if (info->parents[i] == fork && !is_tip(work->garment->pattern, i)) {
            work->strands[work->strand_count] =
                (strand){i, .far_end = work->strand_count, .nearest = INFINITY};
            work->strand_count++;
        }
    }
}

static float depth_on(const linker *work, const strand *path, uint32_t particle) {
    return work->garment->hang[particle].distance - work->garment->hang[path->first].distance;
}

static float length_of(const linker *work, const strand *path) {
    return work->garment->reaches[path->first] - work->garment->hang[path->first].distance;
}

// Whether a strand's next bone lies mostly beside the other strand, and not past its end.
static bool can_advance(const linker *work, const strand *path, uint32_t at, const strand *other) {
    return work->next[at] != BW_NONE &&
           depth_on(work, path, at) + depth_on(work, path, work->next[at]) <=
               2 * length_of(work, other);
}

// Strands in step are cut along the same diagonal each time, so that each pair of triangles is a
// quad.
static void sew(linker *work, const strand *left, const strand *right) {
    uint32_t a = left->first;
    uint32_t b = right->first;
    while (can_advance(work, left, a, right) || can_advance(work, right, b, left)) {
        bool goes_left = can_advance(work, left, a, right);
        if (goes_left && can_advance(work, right, b, left)) {
            float on_left = depth_on(work, left, a) + depth_on(work, left, work->next[a]);
            float on_right = depth_on(work, right, b) + depth_on(work, right, work->next[b]);
            goes_left = on_left <= 1.001f * on_right;
        }
        uint32_t *corners = work->triangles + 3 * (size_t)work->triangle_count;
        uint32_t *moved = goes_left ? &a : &b;
        corners[0] = a;
        corners[2] = b;
        corners[1] = *moved = work->next[*moved];
        work->triangle_count += triangle_area(work->info->rest_positions, corners) > 1e-10f;
    }
}

static bw_vec3 point_at(const linker *work, const strand *path, float depth) {
    uint32_t at = path->first;
    while (work->next[at] != BW_NONE && depth_on(work, path, work->next[at]) < depth) {
        at = work->next[at];
    }
    uint32_t to = work->next[at] == BW_NONE ? at : work->next[at];
    float bone = max_float(depth_on(work, path, to) - depth_on(work, path, at), 1e-9f);
    return vec3_lerp(work->info->rest_positions[at], work->info->rest_positions[to],
                     (depth - depth_on(work, path, at)) / bone);
}

// Taken half way down the shorter strand, since roots often crowd together.
static float gap_between(const linker *work, const strand *a, const strand *b) {
    float depth = min_float(length_of(work, a), length_of(work, b)) / 2;
    return vec3_distance(point_at(work, a, depth), point_at(work, b, depth));
}

// A strand has two neighbours at most. A row closes into a ring across a gap like its others.
static void offer_link(linker *work, uint32_t a, uint32_t b) {
    strand *one = &work->strands[a];
    strand *other = &work->strands[b];
    if (one->degree == 2 || other->degree == 2) {
        return;
    }
    float gap = gap_between(work, one, other);
    bool closes = one->far_end == b;
    float limit = closes ? 1.6f * one->widest : 2.25f * max_float(one->nearest, other->nearest);
    if (gap > limit || gap > 1.5f * max_float(length_of(work, one), length_of(work, other))) {
        return;
    }
    uint32_t ends[2] = {one->far_end, other->far_end};
    float widest = max_float(gap, max_float(one->widest, other->widest));
    one->neighbours[one->degree++] = b;
    other->neighbours[other->degree++] = a;
    for (int i = 0; i < 2; i++) {
        work->strands[ends[i]].far_end = ends[1 - i];
        work->strands[ends[i]].widest = widest;
    }
}

static bool find_neighbours(linker *work) {
    uint32_t count = work->strand_count;
    size_t pair_count = (size_t)count * (count - 1) / 2;
    bwi_keyed *pairs = bwi_new(&work->cook->scratch, bwi_keyed, 2 * pair_count);
    if (!pairs) {
        return false;
    }
    bwi_keyed *pair = pairs;
    for (uint32_t a = 0; a < count; a++) {
        for (uint32_t b = 0; b < a; b++) {
            float gap = gap_between(work, &work->strands[a], &work->strands[b]);
            work->strands[a].nearest = min_float(work->strands[a].nearest, gap);
            work->strands[b].nearest = min_float(work->strands[b].nearest, gap);
            *pair++ = (bwi_keyed){bwi_float_key(gap), a * count + b};
        }
    }
    bwi_sort(pairs, pairs + pair_count, pair_count);
    for (size_t i = 0; i < pair_count; i++) {
        offer_link(work, pairs[i].item / count, pairs[i].item % count);
    }
    bwi_arena_release(&work->cook->scratch, pairs);
    return true;
}

// Walks one way along a row or round a ring, so that all its triangles face the same side.
static void sew_row(linker *work, uint32_t at) {
    for (uint32_t from = BW_NONE; !work->strands[at].is_sewn;) {
        strand *path = &work->strands[at];
        uint32_t side = path->neighbours[0] == from;
        path->is_sewn = true;
        if (side < path->degree) {
            from = at;
            at = path->neighbours[side];
            sew(work, path, &work->strands[at]);
        }
    }
}

static bool link_by_distance(linker *work) {
    if (work->strand_count > MOST_STRANDS) {
        return bwi_refuse(work->cook, work->garment->value, BW_ERROR_LIMIT,
                          "it has %u chains, and automatic links take at most %d",
                          work->strand_count, MOST_STRANDS);
    }
    bool ok = find_neighbours(work);
    for (uint32_t degree = 1; ok && degree <= 2; degree++) {
        for (uint32_t i = 0; i < work->strand_count; i++) {
            if (work->strands[i].degree == degree) {
                sew_row(work, i);
            }
        }
    }
    return ok;
}

static bool link_strands(linker *work, uint32_t links) {
    if (links == LINKS_AUTOMATIC) {
        return link_by_distance(work);
    }
    uint32_t count = work->strand_count;
    uint32_t seams = links == LINKS_LOOP && count > 2 ? count : count - 1;
    for (uint32_t i = 0; links != LINKS_NONE && i < min_u32(seams, count); i++) {
        sew(work, &work->strands[i], &work->strands[i + 1 < count ? i + 1 : 0]);
    }
    return true;
}

bool bwi_link_chains(bwi_cook *cook, bwi_garment *garment) {
    static const char *const names[] = {"none", "order", "loop", "automatic", NULL};
    bw_cloth_info *info = &garment->pattern->info;
    uint32_t count = info->particle_count;
    uint32_t links = LINKS_NONE;
    linker work = {cook, garment, info, .next = bwi_new(&cook->scratch, uint32_t, count)};
    uint32_t *child_counts = bwi_new(&cook->scratch, uint32_t, count);
    work.strands = bwi_new(&cook->scratch, strand, count);
    work.triangles = bwi_new(&cook->scratch, uint32_t, 6 * (size_t)count);
    if (!cook_has_memory(cook) ||
        !bwi_read_choice(cook, value_of(cook, garment->value, "links"), names, &links)) {
        return false;
    }
    find_paths(&work);
    find_strands(&work, child_counts);
    if (!link_strands(&work, links)) {
        return false;
    }
    info->triangle_count = work.triangle_count;
    info->triangles = bwi_arena_copy(&cook->outfit->arena, work.triangles, work.triangle_count,
                                     3 * sizeof *work.triangles);
    return info->triangles && bwi_topology_build(&garment->particle_topology, info->triangles,
                                                 info->triangle_count, count, &cook->scratch);
}

// The last corrections to a draft, which look at the garment and at the draft itself, not the
// sheet.
#include "remesh/draft.h"

#include "mesh/triangle.h"

enum { FITTINGS = 20, UNTANGLINGS = 16, SAMPLES_PER_VERTEX = 16, MOST_SAMPLES = 20000 };

// In shares of the distance that is wanted.
static const float near_enough = 0.7f;
static const float never_far = 0.4f;
static const float strongest_pull = 0.5f; // What is far out of reach must not drag the rest away.

static const float far_share = 0.042f; // Fitting stops with fewer samples than this too far.
static const float longest_shift = 1;  // in edges, as is the next
static const float clearance = 0.015f; // It grows by this much in each round.

typedef struct pull {
    bw_vec3 sum;
    float weight;
} pull;

typedef struct fitter {
    bwi_draft *draft;
    bwi_triangle_tree tree;
    pull *pulls; // For each vertex.
} fitter;

static bool start_fitter(fitter *work, bwi_draft *draft) {
    bwi_net *net = &draft->net;
    *work = (fitter){draft, .pulls = bwi_new(net->arena, pull, net->vertex_count)};
    return bwi_triangle_tree_build(&work->tree, net->positions, net->triangles,
                                   net->corner_count / 3, net->arena);
}

static void pull_vertex(const fitter *work, uint32_t vertex, bw_vec3 way, float weight) {
    work->pulls[vertex].sum = vec3_add_scaled(work->pulls[vertex].sum, way, weight);
    work->pulls[vertex].weight += weight;
}

static void pull_triangle(const fitter *work, uint32_t triangle, const float weights[3],
                          bw_vec3 way) {
    for (uint32_t i = 0; i < 3; i++) {
        pull_vertex(work, work->tree.triangles[3 * triangle + i], way, weights[i]);
    }
}

// Neighbours move partly together, so that the draft bends in folds and does not crumple.
static void share_pulls(const fitter *work) {
    const bwi_net *net = &work->draft->net;
    for (uint32_t c = 0; c < net->corner_count; c++) {
        pull *tail = &work->pulls[net->triangles[c]];
        pull *head = &work->pulls[net_head(net, c)];
        pull flow = {vec3_scale(vec3_sub(head->sum, tail->sum), 0.03f),
                     (head->weight - tail->weight) * 0.03f};
        *tail = (pull){vec3_add(tail->sum, flow.sum), tail->weight + flow.weight};
        *head = (pull){vec3_sub(head->sum, flow.sum), head->weight - flow.weight};
    }
}

// `inertia` is the weight of a pull towards where each vertex is.
static void apply_pulls(fitter *work, float inertia) {
    bwi_net *net = &work->draft->net;
    for (uint32_t v = 0; v < net->vertex_count; v++) {
        bwi_knot *knot = &net->knots[v];
        bw_vec3 move = vec3_scale(work->pulls[v].sum, 1 / (work->pulls[v].weight + inertia));
        bw_vec3 shift = vec3_add(knot->shift, move);
        if (vec3_length(shift) < longest_shift * knot->size) {
            knot->shift = shift;
            knot->anchor = vec3_add(knot->anchor, move);
            net->positions[v] = vec3_add(net->positions[v], move);
        }
        work->pulls[v] = (pull){0};
    }
    bwi_draft_smooth(work->draft, 1);
    bwi_triangle_tree_refit(&work->tree);
}

static void pull_closer(const fitter *work, const bwi_closest *on_draft, bw_vec3 on_garment,
                        float distance) {
    bw_vec3 way = vec3_sub(on_garment, on_draft->point);
    float excess = min_float(vec3_length(way) - near_enough * distance, strongest_pull * distance);
    if (excess > 0) {
        pull_triangle(work, on_draft->triangle, on_draft->weights,
                      vec3_scale(vec3_unit(way), 1.5f * excess));
    }
}

// Returns how many samples are too far. The first round keeps only those that may become so.
static uint32_t pull_to_samples(const fitter *work, bwi_sample *samples, uint32_t *count,
                                float distance, bool sifts) {
    uint32_t kept = 0;
    uint32_t far = 0;
    for (uint32_t i = 0; i < *count; i++) {
        bwi_closest found = bwi_closest_point(&work->tree, samples[i].point);
        pull_closer(work, &found, samples[i].point, distance);
        samples[kept] = samples[i];
        kept += !sifts || found.distance > never_far * distance;
        far += found.distance > distance;
    }
    *count = kept;
    return far;
}

// Returns how many triangles are too far.
static uint32_t pull_onto_garment(const fitter *work, const bwi_source *garment, float distance,
                                  uint32_t round) {
    uint32_t far = 0;
    for (uint32_t i = 0; i < work->tree.triangle_count; i++) {
        bwi_closest point = {.triangle = i, .weights = {0.2f, 0.2f, 0.2f}};
        point.weights[(i + round) % 3] = 0.6f;
        point.point = triangle_point(work->tree.positions, work->tree.triangles + 3 * (size_t)i,
                                     point.weights);
        bw_vec3 nearest = bwi_closest_point(&garment->tree, point.point).point;
        for (int repeat = 0; repeat < SAMPLES_PER_VERTEX / 4; repeat++) {
            pull_closer(work, &point, nearest, distance);
        }
        far += vec3_distance(nearest, point.point) > distance;
    }
    return far;
}

bool bwi_draft_fit(bwi_draft *draft, const bwi_source *garment, float distance) {
    uint32_t count = min_u32(SAMPLES_PER_VERTEX * draft->net.vertex_count, MOST_SAMPLES);
    bwi_sample *samples = bwi_new(draft->net.arena, bwi_sample, count);
    fitter work;
    if (!start_fitter(&work, draft)) {
        return false;
    }
    bwi_sample_evenly(&garment->tree, samples, count);
    uint32_t watched = count;
    for (uint32_t round = 0; round < FITTINGS; round++) {
        uint32_t far_samples = pull_to_samples(&work, samples, &watched, distance, round == 0);
        uint32_t far_triangles = pull_onto_garment(&work, garment, distance, round);
        if ((float)far_samples < far_share * (float)count &&
            (float)far_triangles < far_share * (float)work.tree.triangle_count) {
            break;
        }
        share_pulls(&work);
        apply_pulls(&work, 2);
    }
    return true;
}

static bw_vec3 normal_of(const bwi_net *net, uint32_t triangle) {
    return vec3_unit(triangle_cross(net->positions, net->triangles + 3 * (size_t)triangle));
}

// A ray along the edge would graze the edge's own triangles, so it runs a little above them.
bwi_closest bwi_find_crossing(const bwi_net *net, const bwi_triangle_tree *tree, uint32_t corner) {
    const bwi_closest none = {.triangle = BW_NONE};
    if (!net_owns_edge(net, corner)) {
        return none;
    }
    uint32_t twin = net->twins[corner] == BW_NONE ? corner : net->twins[corner];
    bw_vec3 up = vec3_add(normal_of(net, corner / 3), normal_of(net, twin / 3));
    bw_vec3 from = net->positions[net->triangles[corner]];
    bw_vec3 way = vec3_sub(net->positions[net_head(net, corner)], from);
    float length = vec3_length(way);
    bw_vec3 start = vec3_add_scaled(vec3_add_scaled(from, way, 0.005f), up, 1e-4f * length);
    float distance = bwi_cast_segment(tree, start, vec3_unit(way), 0.99f * length).distance;
    return isfinite(distance)
               ? bwi_closest_point(tree, vec3_add_scaled(start, way, distance / length))
               : none;
}

// The end that is less deep comes back through the triangle, which gives way by as much.
static void pull_out(const fitter *work, uint32_t corner, const bwi_closest *crossing,
                     uint32_t round) {
    const bwi_net *net = &work->draft->net;
    const uint32_t ends[2] = {net->triangles[corner], net_head(net, corner)};
    bw_vec3 normal = normal_of(net, crossing->triangle);
    float heights[2];
    for (int i = 0; i < 2; i++) {
        heights[i] = vec3_dot(vec3_sub(net->positions[ends[i]], crossing->point), normal);
    }
    int end = fabsf(heights[1]) < fabsf(heights[0]);
    float depth =
        fabsf(heights[end]) / 2 + (float)(round + 2) * clearance * net->knots[ends[end]].size;
    bw_vec3 way = vec3_scale(normal, heights[end] > 0 ? -depth : depth);
    pull_vertex(work, ends[end], way, 1);
    pull_triangle(work, crossing->triangle, crossing->weights, vec3_scale(way, -1));
}

bool bwi_draft_untangle(bwi_draft *draft) {
    fitter work;
    bool ok = start_fitter(&work, draft);
    for (uint32_t round = 0; ok && round < UNTANGLINGS; round++) {
        uint32_t count = 0;
        for (uint32_t c = 0; c < draft->net.corner_count; c++) {
            bwi_closest crossing = bwi_find_crossing(&draft->net, &work.tree, c);
            if (crossing.triangle != BW_NONE) {
                pull_out(&work, c, &crossing, round);
                count++;
            }
        }
        if (count == 0 || count > draft->net.vertex_count / 4) {
            break;
        }
        apply_pulls(&work, 0.2f);
    }
    return ok;
}

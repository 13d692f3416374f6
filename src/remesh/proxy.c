// From a garment to its proxy. docs/proxies.md describes the stages.
#include <billow/proxy.h>

#include "base/error.h"
#include "base/sized.h"
#include "mesh/triangle.h"
#include "remesh/draft.h"
#include "remesh/grade.h"
#include "remesh/sheet.h"

// Past this budget the sheet gets no finer, so pleats and linings merge as they do at it.
enum { FINEST_BUDGET = 1200, RECIPES = 4 };

// Lengths and areas are shares of the garment's diagonal and its square.
static const float widest_spacing = 0.009f;
static const float largest_sheet = 0.8f;  // A garment with more area has it in pleats and layers.
static const float longest_edge = 0.055f; // Pressing over more would crease a sleeve.
static const float most_flakes = 40000;
static const float distance_of_one_vertex = 0.42f; // What is wanted falls as the budget's root.

static const float longest_fit = 1.6f; // times the distance that is wanted

// Shortfalls, as grade.h measures them.
static const float good_enough = 0.02f;
static const float bearable = 1;          // The last recipe is only for a proxy that is worse.
static const float later_handicap = 0.1f; // for each recipe that came before

typedef struct recipe {
    float reach; // Layers merge within this share of an edge.
    float gap;   // As in bwi_cut.
    bool bundle; // Cards that wrap round are taken for a ponytail.
} recipe;

// They are tried in turn until a proxy is good. The first serves most garments.
static const recipe cloth_recipes[RECIPES] = {
    {0.5f, 0.004f, false}, {0.75f, 0.004f, false}, {0.35f, 0.004f, false}, {1.1f, 0.01f, false}};
static const recipe card_recipes[RECIPES] = {
    {0.8f, 0.02f, true}, {0.6f, 0.015f, false}, {1.3f, 0.03f, true}, {0.35f, 0.02f, true}};

struct bw_proxy {
    bw_proxy_info info;
    bwi_arena arena;
};

// What every attempt starts from, and the best that has come of them.
typedef struct workbench {
    const bwi_source *garment;
    uint32_t budget;
    float edge;
    float wanted_distance;
    bwi_cloud cloud;
    bw_proxy *best;
    float shortfall; // The best's.
    bool done;
    uint32_t fewest_vertices;
} workbench;

typedef struct attempt {
    bwi_arena arena;
    float handicap;
    bwi_net sheet;
    bwi_draft draft;
    bwi_grade grade;
} attempt;

void bw_proxy_def_init(bw_proxy_def *def, uint32_t size) {
    const bw_proxy_def defaults = {.budget = 256};
    bwi_sized_init(def, size, &defaults, sizeof defaults);
}

static float reach_of(const workbench *bench, float share) {
    return max_float(share * min_float(bench->edge, longest_edge), 1.6f * bench->cloud.spacing);
}

static bool prepare(workbench *bench, bwi_arena *arena) {
    const bwi_source *garment = bench->garment;
    float vertices = (float)min_u32(bench->budget, FINEST_BUDGET);
    bench->edge = sqrtf(min_float(garment->area, largest_sheet) / (0.866f * vertices));
    bench->wanted_distance = distance_of_one_vertex / sqrtf(vertices);
    float spacing =
        max_float(min_float(widest_spacing, bench->edge / 5), sqrtf(garment->area / most_flakes));
    bwi_bonds seams;
    return bwi_dice(&bench->cloud, &seams, garment, spacing, arena) &&
           bwi_face_outwards(&bench->cloud, &seams, garment, reach_of(bench, 0.5f), arena);
}

static bool make_sheet(attempt *next, const workbench *bench, const recipe *how) {
    bwi_arena *arena = &next->arena;
    bwi_cut cut = {bench->garment, bench->edge, reach_of(bench, how->reach), how->gap};
    bwi_cloud cloud;
    bool ok = bwi_cloud_copy(&cloud, &bench->cloud, arena) &&
              (!how->bundle || !bwi_wraps_round(&cloud) || bwi_face_radially(&cloud, arena)) &&
              bwi_cloud_press(&cloud, cut.reach, arena) &&
              bwi_cloud_peel(&cloud, max_float(1.6f * cut.reach, 0.55f * cut.edge), arena) &&
              bwi_cloud_thin(&cloud, 1.35f * cloud.spacing, arena) &&
              bwi_stitch(&next->sheet, &cloud, &cut, arena) && bwi_mend(&next->sheet, &cut);
    if (ok) {
        bwi_finish_hems(&next->sheet, cut.garment, cloud.spacing);
    }
    return ok;
}

// The sheet's anchors lead from the middle of a wall to one of its own layers.
static void find_source(const attempt *made, const bwi_source *garment, uint32_t vertex,
                        uint32_t *triangle, float weights[3]) {
    const bwi_knot *knot = &made->draft.net.knots[vertex];
    bw_vec3 offset =
        vec3_sub(made->sheet.knots[knot->home].anchor, made->sheet.positions[knot->home]);
    bw_vec3 point = vec3_add_scaled(vec3_sub(knot->anchor, knot->shift), knot->normal,
                                    vec3_dot(offset, knot->normal));
    bwi_closest closest = bwi_closest_point(&garment->tree, point);
    bool flipped = garment->flipped[closest.triangle];
    *triangle = garment->sources[closest.triangle];
    weights[0] = closest.weights[0];
    weights[1] = closest.weights[flipped ? 2 : 1];
    weights[2] = closest.weights[flipped ? 1 : 2];
}

static bool publish(bw_proxy *proxy, const attempt *made, const bwi_source *garment) {
    const bwi_net *net = &made->draft.net;
    bwi_arena *arena = &proxy->arena;
    bwi_arena_free(arena);
    bw_vec3 *positions = bwi_new(arena, bw_vec3, net->vertex_count);
    uint32_t *triangles =
        bwi_arena_copy(arena, net->triangles, net->corner_count, sizeof(uint32_t));
    uint32_t *sources = bwi_new(arena, uint32_t, net->vertex_count);
    float *weights = bwi_new(arena, float, 3 * (size_t)net->vertex_count);
    if (arena->failed) {
        return false;
    }
    for (uint32_t v = 0; v < net->vertex_count; v++) {
        positions[v] = vec3_add_scaled(garment->center, net->positions[v], garment->diagonal);
        find_source(made, garment, v, &sources[v], weights + 3 * (size_t)v);
    }
    for (uint32_t c = 0; made->grade.inside_out && c < net->corner_count; c += 3) {
        triangle_flip(triangles + c);
    }
    proxy->info = (bw_proxy_info){.size = sizeof proxy->info,
                                  .vertex_count = net->vertex_count,
                                  .triangle_count = net->corner_count / 3,
                                  .piece_count = made->grade.piece_count,
                                  .border_count = made->grade.border_count,
                                  .positions = positions,
                                  .triangles = triangles,
                                  .source_triangles = sources,
                                  .source_weights = weights};
    return true;
}

// Finishes and grades the draft, and keeps it if it is the best yet.
static bool offer(workbench *bench, attempt *next) {
    if (!bwi_draft_untangle(&next->draft) ||
        !bwi_grade_proxy(&next->grade, &next->draft.net, bench->garment)) {
        return false;
    }
    float shortfall = bwi_grade_shortfall(&next->grade, bench->wanted_distance);
    bench->done = shortfall < good_enough;
    if (!bench->done && shortfall + next->handicap >= bench->shortfall) {
        return true;
    }
    bench->shortfall = shortfall + next->handicap;
    return publish(bench->best, next, bench->garment);
}

// A wall that is too thick for a fit to come close would only crumple the draft, and no other
// recipe does better with it.
static bool fit_closer(workbench *bench, attempt *next) {
    if (next->grade.distance > longest_fit * bench->wanted_distance) {
        bench->done = bwi_grade_shortfall(&next->grade, INFINITY) < good_enough;
        return true;
    }
    if (bench->done || next->grade.distance <= bench->wanted_distance ||
        next->grade.crossing_count > bench->budget / 64) {
        return true;
    }
    return bwi_draft_fit(&next->draft, bench->garment, bench->wanted_distance) &&
           offer(bench, next);
}

static bool make_attempt(workbench *bench, attempt *next, const recipe *how) {
    if (!make_sheet(next, bench, how)) {
        return false;
    }
    if (next->sheet.corner_count == 0) {
        return true;
    }
    if (!bwi_measure_sheet(&next->sheet, bench->budget) ||
        !bwi_draft_make(&next->draft, &next->sheet, bench->budget)) {
        return false;
    }
    bench->fewest_vertices = min_u32(bench->fewest_vertices, next->draft.net.vertex_count);
    if (next->draft.net.vertex_count > bench->budget) {
        return true;
    }
    if (!offer(bench, next)) {
        return false;
    }
    return fit_closer(bench, next);
}

static bw_status make_proxy(bw_proxy *proxy, const bwi_source *garment, uint32_t budget,
                            bwi_arena *scratch, bw_error *error) {
    const recipe *recipes = garment->is_cards ? card_recipes : cloth_recipes;
    workbench bench = {garment, budget, .best = proxy, .shortfall = INFINITY,
                       .fewest_vertices = UINT32_MAX};
    bool ok = prepare(&bench, scratch);
    for (uint32_t i = 0;
         ok && !bench.done && i < (bench.shortfall < bearable ? RECIPES - 1 : RECIPES); i++) {
        attempt next = {bwi_arena_sibling(scratch), .handicap = later_handicap * (float)i};
        ok = make_attempt(&bench, &next, &recipes[i]);
        bwi_arena_free(&next.arena);
    }
    if (!ok) {
        return bwi_fail_memory(error);
    }
    if (bench.fewest_vertices == UINT32_MAX) {
        return bwi_fail(error, BW_ERROR_DEGENERATE,
                        "the garment is too thin or too scattered for a proxy of %u vertices",
                        budget);
    }
    if (bench.fewest_vertices > budget) {
        return bwi_fail(error, BW_ERROR_OUT_OF_RANGE,
                        "a budget of %u vertices is too few for the garment's pieces and openings, "
                        "which need about %u",
                        budget, bench.fewest_vertices);
    }
    return BW_OK;
}

static bw_status read_def(bw_proxy_def *ours, const bw_proxy_def *theirs, bw_error *error) {
    *ours = bw_proxy_def_default();
    bw_status status = bwi_sized_read(ours, theirs, "bw_proxy_def", error);
    if (status == BW_OK &&
        (ours->budget < BW_MIN_PROXY_VERTICES || ours->budget > BW_MAX_PROXY_VERTICES)) {
        return bwi_fail(error, BW_ERROR_OUT_OF_RANGE,
                        "a proxy has from %d to %d vertices, and the budget is %u",
                        BW_MIN_PROXY_VERTICES, BW_MAX_PROXY_VERTICES, ours->budget);
    }
    return status;
}

bw_proxy *bw_proxy_create(const bw_proxy_def *def, const bw_allocator *allocator, bw_error *error) {
    bw_proxy_def ours;
    bw_proxy made = {0};
    if (read_def(&ours, def, error) != BW_OK ||
        bwi_arena_init(&made.arena, allocator, error) != BW_OK) {
        return NULL;
    }
    bwi_arena scratch = bwi_arena_sibling(&made.arena);
    bwi_source garment;
    bw_status status = bwi_source_read(&garment, &ours, &scratch, error);
    if (status == BW_OK) {
        status = make_proxy(&made, &garment, ours.budget, &scratch, error);
    }
    bwi_arena_free(&scratch);
    bw_proxy *proxy = status == BW_OK ? bwi_new(&made.arena, bw_proxy, 1) : NULL;
    if (proxy) {
        *proxy = made;
        return proxy;
    }
    if (status == BW_OK) {
        (void)bwi_fail_memory(error);
    }
    bwi_arena_free(&made.arena);
    return NULL;
}

void bw_proxy_destroy(bw_proxy *proxy) {
    if (proxy) {
        bwi_arena_free(&proxy->arena);
    }
}

const bw_proxy_info *bw_proxy_describe(const bw_proxy *proxy) {
    return proxy ? &proxy->info : NULL;
}

// From a garment to its proxy. docs/proxies.md describes the stages.
#include <billow/proxy.h>

#include "base/error.h"
#include "base/sized.h"
#include "mesh/triangle.h"
#include "remesh/draft.h"
#include "remesh/grade.h"
#include "remesh/sheet.h"

// Past this budget the sheet gets no finer, so pleats and linings merge as they do at it.
enum { FINEST_BUDGET = 1200 };

// Layers merge within these shares of an edge. The first serves most garments.
static const float reaches[] = {0.5f, 0.65f, 0.4f, 0.85f, 1.1f};

struct bw_proxy {
    bw_proxy_info info;
    bwi_arena arena;
};

typedef struct attempt {
    bwi_arena arena;
    bwi_net sheet;
    bwi_draft draft;
    bwi_grade grade;
    float shortfall; // Infinite when there is no proxy within the budget.
} attempt;

void bw_proxy_def_init(bw_proxy_def *def, uint32_t size) {
    const bw_proxy_def defaults = {.budget = 256};
    bwi_sized_init(def, size, &defaults, sizeof defaults);
}

static float edge_for(float area, uint32_t budget) {
    return sqrtf(area / (0.866f * (float)min_u32(budget, FINEST_BUDGET)));
}

static bool make_sheet(bwi_net *sheet, const bwi_garment *garment, float edge, float reach,
                       bwi_arena *arena) {
    float spacing = clamp_float(0.011f, reach / 3.2f, reach / 2.2f);
    bwi_cloud cloud;
    bwi_bonds seams;
    bool ok = bwi_dice(&cloud, &seams, garment, spacing, arena);
    reach = max_float(reach, 2 * cloud.spacing);
    ok = ok && bwi_face_outwards(&cloud, &seams, garment, reach, arena) &&
         bwi_cloud_thin(&cloud, 0.7f * cloud.spacing, arena) &&
         bwi_cloud_press(&cloud, reach, arena) &&
         bwi_cloud_thin(&cloud, 1.25f * cloud.spacing, arena) && bwi_stitch(sheet, &cloud, arena) &&
         bwi_mend(sheet, edge);
    if (ok) {
        bwi_finish_hems(sheet, garment, cloud.spacing);
    }
    return ok;
}

// `area` is a guess at the sheet's, which is less than the garment's by its pleats and layers. The
// sheet is made again if the guess proves far out.
static bool make_fitting_sheet(attempt *next, const bwi_garment *garment, uint32_t budget,
                               float reach, float *area) {
    for (int round = 0; round < 2; round++) {
        bwi_arena_free(&next->arena);
        float edge = edge_for(*area, budget);
        if (!make_sheet(&next->sheet, garment, edge, reach * edge, &next->arena)) {
            return false;
        }
        float ratio = bwi_net_area(&next->sheet) / *area;
        *area *= max_float(ratio, 0.1f);
        if (ratio > 0.6f && ratio < 1.5f) {
            break;
        }
    }
    return true;
}

static bool make_attempt(attempt *next, const bwi_garment *garment, uint32_t budget, float reach,
                         float *area) {
    next->shortfall = INFINITY;
    if (!make_fitting_sheet(next, garment, budget, reach, area)) {
        return false;
    }
    if (next->sheet.corner_count == 0) {
        return true;
    }
    if (!bwi_measure_sheet(&next->sheet, budget) ||
        !bwi_draft_make(&next->draft, &next->sheet, budget) ||
        !bwi_grade_proxy(&next->grade, &next->draft.net, garment)) {
        return false;
    }
    if (next->draft.net.vertex_count <= budget) {
        float wanted_distance = 0.42f / sqrtf((float)min_u32(budget, FINEST_BUDGET));
        next->shortfall = bwi_grade_shortfall(&next->grade, wanted_distance);
    }
    return true;
}

// The sheet's anchors lead from the middle of a wall to one of its own layers.
static void find_source(const attempt *made, const bwi_garment *garment, uint32_t vertex,
                        uint32_t *triangle, float weights[3]) {
    const bwi_knot *knot = &made->draft.net.knots[vertex];
    bw_vec3 offset =
        vec3_sub(made->sheet.knots[knot->home].anchor, made->sheet.positions[knot->home]);
    bw_vec3 point = vec3_add_scaled(knot->anchor, knot->normal, vec3_dot(offset, knot->normal));
    bwi_closest closest = bwi_closest_point(&garment->tree, point);
    bool flipped = garment->flipped[closest.triangle];
    *triangle = garment->sources[closest.triangle];
    weights[0] = closest.weights[0];
    weights[1] = closest.weights[flipped ? 2 : 1];
    weights[2] = closest.weights[flipped ? 1 : 2];
}

static bool publish(bw_proxy *proxy, const attempt *made, const bwi_garment *garment) {
    const bwi_net *net = &made->draft.net;
    bwi_arena *arena = &proxy->arena;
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

// Tries each reach in turn until a proxy is good, and keeps the best.
static bw_status make_proxy(bw_proxy *proxy, const bwi_garment *garment, uint32_t budget,
                            bw_error *error) {
    float area = min_float(garment->area, 0.85f);
    float least = INFINITY;
    uint32_t fewest = UINT32_MAX;
    bool ok = true;
    for (size_t i = 0; ok && least > 0 && i < sizeof reaches / sizeof *reaches; i++) {
        attempt next = {.arena = bwi_arena_sibling(&proxy->arena)};
        ok = make_attempt(&next, garment, budget, reaches[i], &area);
        if (ok && next.shortfall < least) {
            least = next.shortfall;
            ok = publish(proxy, &next, garment);
        }
        if (next.draft.net.vertex_count > 0) {
            fewest = min_u32(fewest, next.draft.net.vertex_count);
        }
        bwi_arena_free(&next.arena);
    }
    if (!ok) {
        return bwi_fail_memory(error);
    }
    if (fewest == UINT32_MAX) {
        return bwi_fail(error, BW_ERROR_DEGENERATE,
                        "the garment is too thin or too scattered for a proxy of %u vertices",
                        budget);
    }
    if (fewest > budget) {
        return bwi_fail(error, BW_ERROR_OUT_OF_RANGE,
                        "a budget of %u vertices is too few for the garment's pieces and openings, "
                        "which need at least %u",
                        budget, fewest);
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
    bwi_garment garment;
    bw_status status = bwi_garment_read(&garment, &ours, &scratch, error);
    if (status == BW_OK) {
        status = make_proxy(&made, &garment, ours.budget, error);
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

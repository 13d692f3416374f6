#include "remesh/grade.h"

#include "base/sort.h"
#include "mesh/triangle.h"
#include "remesh/draft.h"
#include "remesh/sheet.h"

enum { SAMPLES = 4000 };

static const float wanted_smallest_angle = 22 * BWI_PI / 180;
static const float wanted_mean_angle = 46 * BWI_PI / 180;
static const float wanted_area_share = 1.12f;

static void measure_angles(bwi_grade *grade, const bwi_net *proxy) {
    double sum = 0;
    grade->smallest_angle = BWI_PI;
    for (uint32_t first = 0; first < proxy->corner_count; first += 3) {
        float smallest = BWI_PI;
        for (uint32_t c = first; c < first + 3; c++) {
            bw_vec3 at = proxy->positions[proxy->triangles[c]];
            bw_vec3 u = vec3_sub(proxy->positions[net_head(proxy, c)], at);
            bw_vec3 v = vec3_sub(proxy->positions[net_apex(proxy, c)], at);
            smallest =
                min_float(smallest, bwi_atan2(vec3_length(vec3_cross(u, v)), vec3_dot(u, v)));
        }
        sum += smallest;
        grade->smallest_angle = min_float(grade->smallest_angle, smallest);
    }
    grade->mean_smallest_angle = (float)(3 * sum / proxy->corner_count);
}

static uint32_t count_borders(const bwi_net *proxy, bool *seen) {
    uint32_t count = 0;
    for (uint32_t first = 0; first < proxy->vertex_count; first++) {
        count += net_on_border(proxy, first) && !seen[first];
        for (uint32_t v = first; net_on_border(proxy, v) && !seen[v];
             v = net_border_next(proxy, v)) {
            seen[v] = true;
        }
    }
    return count;
}

typedef struct survey {
    float distance;  // The 95th percentile.
    float agreement; // From -1 to 1, between the windings.
} survey;

static bw_vec3 cross_of(const bwi_triangle_tree *mesh, uint32_t triangle) {
    return triangle_cross(mesh->positions, mesh->triangles + 3 * (size_t)triangle);
}

// `flipped` is of the triangles of `from`, or null. A failure is left in the arena.
static survey take_survey(const bwi_triangle_tree *from, const bool *flipped,
                          const bwi_triangle_tree *to, bwi_arena *arena) {
    survey result = {0};
    bwi_sample *samples = bwi_new(arena, bwi_sample, SAMPLES);
    float *distances = bwi_new(arena, float, SAMPLES);
    bwi_keyed *keys = bwi_new(arena, bwi_keyed, 2 * (size_t)SAMPLES);
    if (arena->failed) {
        return result;
    }
    bwi_sample_evenly(from, samples, SAMPLES);
    for (uint32_t i = 0; i < SAMPLES; i++) {
        bwi_closest found = bwi_closest_point(to, samples[i].point);
        distances[i] = found.distance;
        keys[i] = (bwi_keyed){bwi_float_key(found.distance), i};
        bool agrees =
            vec3_dot(cross_of(from, samples[i].triangle), cross_of(to, found.triangle)) > 0;
        bool turned = flipped && flipped[samples[i].triangle];
        result.agreement += (agrees != turned ? 1.0f : -1.0f) / SAMPLES;
    }
    bwi_sort(keys, keys + SAMPLES, SAMPLES);
    result.distance = distances[keys[SAMPLES * 95 / 100].item];
    return result;
}

bool bwi_grade_proxy(bwi_grade *grade, const bwi_net *proxy, const bwi_source *garment) {
    bwi_arena *arena = proxy->arena;
    uint32_t *pieces = bwi_new(arena, uint32_t, proxy->corner_count / 3);
    bool *seen = bwi_new(arena, bool, proxy->vertex_count);
    bwi_triangle_tree tree;
    if (!bwi_triangle_tree_build(&tree, proxy->positions, proxy->triangles, proxy->corner_count / 3,
                                 arena)) {
        return false;
    }
    survey inward = take_survey(&garment->tree, garment->flipped, &tree, arena);
    survey outward = take_survey(&tree, NULL, &garment->tree, arena);
    *grade = (bwi_grade){.piece_count = bwi_net_pieces(proxy, pieces),
                         .border_count = count_borders(proxy, seen),
                         .distance = max_float(inward.distance, outward.distance),
                         .area_share = bwi_net_area(proxy) / garment->area,
                         // A lined garment is near a tie, and its proxy stays facing out.
                         .inside_out = inward.agreement < -0.4f};
    for (uint32_t c = 0; c < proxy->corner_count; c++) {
        grade->crossing_count += bwi_find_crossing(proxy, &tree, c).triangle != BW_NONE;
    }
    measure_angles(grade, proxy);
    return !arena->failed;
}

static float excess(float value, float limit) {
    return max_float(value / limit - 1, 0);
}

float bwi_grade_shortfall(const bwi_grade *grade, float wanted_distance) {
    return excess(wanted_smallest_angle, max_float(grade->smallest_angle, 0.05f)) +
           8 * excess(wanted_mean_angle, max_float(grade->mean_smallest_angle, 0.05f)) +
           2 * excess(grade->distance, wanted_distance) +
           2 * excess(grade->area_share, wanted_area_share) +
           excess((float)grade->piece_count, BWI_MOST_PIECES) +
           excess((float)grade->border_count, BWI_MOST_BORDERS) +
           0.15f * sqrtf((float)grade->crossing_count);
}

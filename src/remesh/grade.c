#include "remesh/grade.h"

#include "base/sort.h"
#include "mesh/triangle.h"

enum { SAMPLES = 3000, MOST_PIECES = 3, MOST_BORDERS = 10 };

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

// A ray along an edge would graze the edge's own triangles, so it runs a little above them.
static uint32_t count_crossings(const bwi_net *proxy, const bwi_triangle_tree *tree) {
    uint32_t count = 0;
    for (uint32_t c = 0; c < proxy->corner_count; c++) {
        if (!net_owns_edge(proxy, c)) {
            continue;
        }
        uint32_t twin = proxy->twins[c] == BW_NONE ? c : proxy->twins[c];
        bw_vec3 up = vec3_add(
            vec3_unit(triangle_cross(proxy->positions, proxy->triangles + c - c % 3)),
            vec3_unit(triangle_cross(proxy->positions, proxy->triangles + twin - twin % 3)));
        bw_vec3 from = proxy->positions[proxy->triangles[c]];
        bw_vec3 way = vec3_sub(proxy->positions[net_head(proxy, c)], from);
        float length = vec3_length(way);
        bw_vec3 start = vec3_add_scaled(vec3_add_scaled(from, way, 0.02f), up, 2e-4f * length);
        count += bwi_cast_ray(tree, start, vec3_unit(way)).distance < 0.96f * length;
    }
    return count;
}

typedef struct survey {
    float distance;  // The 95th percentile.
    float agreement; // From -1 to 1, between the windings.
} survey;

// Samples are spread evenly over the area of `from`. `flipped` is of its triangles, or null.
static survey take_survey(const bwi_triangle_tree *from, float area, const bool *flipped,
                          const bwi_triangle_tree *to, bwi_keyed *keys) {
    float distances[SAMPLES] = {0};
    survey result = {0};
    uint32_t count = 0;
    double passed = 0;
    for (uint32_t i = 0; i < from->triangle_count; i++) {
        const uint32_t *corners = from->triangles + 3 * (size_t)i;
        bw_vec3 cross = triangle_cross(from->positions, corners);
        passed += vec3_length(cross) / 2;
        for (; count < SAMPLES && (count + 0.5) * area < passed * SAMPLES; count++) {
            float u = sqrtf((float)(count * 49471 % 65536) / 65536);
            float v = (float)(count * 37345 % 65536) / 65536;
            const float weights[3] = {1 - u, u * (1 - v), u * v};
            bwi_closest found =
                bwi_closest_point(to, triangle_point(from->positions, corners, weights));
            distances[count] = found.distance;
            keys[count] = (bwi_keyed){bwi_float_key(found.distance), count};
            bw_vec3 other =
                triangle_cross(to->positions, to->triangles + 3 * (size_t)found.triangle);
            bool agrees = (vec3_dot(cross, other) > 0) != (flipped && flipped[i]);
            result.agreement += (agrees ? 1.0f : -1.0f) / SAMPLES;
        }
    }
    bwi_sort(keys, keys + count, count);
    result.distance = distances[keys[count * 95 / 100].item];
    return result;
}

bool bwi_grade_proxy(bwi_grade *grade, const bwi_net *proxy, const bwi_garment *garment) {
    bwi_arena *arena = proxy->arena;
    uint32_t *pieces = bwi_new(arena, uint32_t, proxy->corner_count / 3);
    bool *seen = bwi_new(arena, bool, proxy->vertex_count);
    bwi_keyed *keys = bwi_new(arena, bwi_keyed, 2 * (size_t)SAMPLES);
    bwi_triangle_tree tree;
    if (!bwi_triangle_tree_build(&tree, proxy->positions, proxy->triangles, proxy->corner_count / 3,
                                 arena)) {
        return false;
    }
    float area = bwi_net_area(proxy);
    survey inward = take_survey(&garment->tree, garment->area, garment->flipped, &tree, keys);
    survey outward = take_survey(&tree, area, NULL, &garment->tree, keys);
    *grade = (bwi_grade){.piece_count = bwi_net_pieces(proxy, pieces),
                         .border_count = count_borders(proxy, seen),
                         .crossing_count = count_crossings(proxy, &tree),
                         .distance = max_float(inward.distance, outward.distance),
                         .area_share = area / garment->area,
                         // A lined garment is near a tie, and its proxy stays facing out.
                         .inside_out = inward.agreement < -0.4f};
    measure_angles(grade, proxy);
    return !arena->failed;
}

static float excess(float value, float limit) {
    return max_float(value / limit - 1, 0);
}

float bwi_grade_shortfall(const bwi_grade *grade, float wanted_distance) {
    return excess(wanted_smallest_angle, max_float(grade->smallest_angle, 0.05f)) +
           4 * excess(wanted_mean_angle, max_float(grade->mean_smallest_angle, 0.05f)) +
           2 * excess(grade->distance, wanted_distance) +
           2 * excess(grade->area_share, wanted_area_share) +
           excess((float)grade->piece_count, MOST_PIECES) +
           excess((float)grade->border_count, MOST_BORDERS) +
           0.02f * sqrtf((float)grade->crossing_count);
}

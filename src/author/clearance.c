// Cloth near its pins cannot get out of the way. A collider that swung into it there would only
// stretch it, so each keeps as far off as its joint commonly moves, less what the cloth can give.
#include "author/clearance.h"

#include "author/values.h"
#include "mesh/triangle.h"

static const float common_turn = 0.4f; // radians

// As shares of the distance from the pins. An open sheet can swing aside, where a tube must
// stretch.
static const float tube_give = 0.3f;
static const float sheet_give = 0.7f;

typedef struct survey {
    bwi_cook *cook;
    const bwi_flesh *flesh;
    uint32_t joint;
    bool *is_above; // For each joint: it is the collider's, or an ancestor of that.
    bwi_bounds bounds;
    bwi_clearance *clearance;
} survey;

bool bwi_meets_fitted(const bwi_cook *cook, const bwi_garment *garment) {
    bw_value names = value_of(cook, garment->value, "colliders");
    return !names.id || item_count(cook, names) > 0;
}

// Doubling the angle of each level normal makes the two sides of a triangle agree, whatever its
// winding. Those of a tube then cancel, and those of a flat sheet add up.
float bwi_openness(const bwi_cook *cook, const bwi_garment *garment) {
    const bw_cloth_info *info = &garment->pattern->info;
    bw_vec3 east = vec3_perpendicular(cook->outfit->up);
    bw_vec3 north = vec3_cross(cook->outfit->up, east);
    bw_vec3 sum = {0};
    float area = 1e-12f;
    for (uint32_t i = 0; i < info->triangle_count; i++) {
        bw_vec3 cross = triangle_cross(info->rest_positions, info->triangles + 3 * i);
        float x = vec3_dot(cross, east);
        float y = vec3_dot(cross, north);
        float size = sqrtf(x * x + y * y) + 1e-20f;
        sum = vec3_add_scaled(sum, vec3(x * x - y * y, 2 * x * y, 0), 1 / size);
        area += size;
    }
    return clamp_float(5 * vec3_length(sum) / area - 2, 0, 1);
}

// From a point to the nearest joint of the body that bends between its carrier and the collider.
static float lever_of(const survey *work, uint32_t carrier, bw_vec3 point) {
    const uint32_t *parents = work->cook->outfit->skeleton.view.parents;
    uint32_t fork = carrier;
    while (fork != BW_NONE && !work->is_above[fork]) {
        fork = parents[fork];
    }
    float lever = INFINITY;
    for (int side = 0; side < 2; side++) {
        for (uint32_t joint = side ? work->joint : carrier; joint != fork; joint = parents[joint]) {
            if (work->flesh[joint].count > 0) {
                lever =
                    min_float(lever, vec3_distance(point, work->cook->stance.joints[joint].origin));
            }
        }
    }
    return lever < INFINITY ? lever : 0;
}

static float gap_at(const survey *work, const bwi_garment *garment, uint32_t particle, float give) {
    const bwi_pattern *pattern = garment->pattern;
    const bwi_influences *skin = &pattern->skin;
    float lever = 0;
    for (uint32_t i = particle * skin->count; i < (particle + 1) * skin->count; i++) {
        lever += skin->weights[i] * lever_of(work, pattern->bones[skin->sources[i]].joint,
                                             pattern->info.rest_positions[particle]);
    }
    float hang = min_float(garment->hang[particle].distance, BWI_MAX_COORDINATE);
    return BWI_LEAST_CLEARANCE + max_float(common_turn * lever - give * hang, 0);
}

static void add_point(const survey *work, bw_vec3 point, float gap) {
    bwi_clearance *list = work->clearance;
    bwi_arena *arena = &work->cook->scratch;
    if (arena->failed || bounds_distance(work->bounds, point) > gap) {
        return;
    }
    list->points = bwi_arena_reserve(arena, list->points, list->count + 1, sizeof point);
    list->gaps = bwi_arena_reserve(arena, list->gaps, list->count + 1, sizeof gap);
    if (!arena->failed) {
        list->points[list->count] = point;
        list->gaps[list->count++] = gap;
    }
}

// Edges collide too. One from a pin that is buried in its own joint's flesh has to come through
// that flesh, and is left to.
static void survey_edges(const survey *work, const bwi_garment *garment, const float *gaps,
                         uint32_t particle) {
    enum { PARTS = 4 };
    const bw_cloth_info *info = &garment->pattern->info;
    const bwi_topology *topology = &garment->particle_topology;
    for (uint32_t n = topology->first_neighbour[particle];
         n < topology->first_neighbour[particle + 1]; n++) {
        uint32_t other = topology->neighbours[n];
        int parts = !info->fixed[other] ? PARTS / 2 : gaps[other] > BWI_LEAST_CLEARANCE ? PARTS : 0;
        for (int part = 1; part <= parts; part++) {
            float along = (float)part / PARTS;
            add_point(work,
                      vec3_lerp(info->rest_positions[particle], info->rest_positions[other], along),
                      lerp_float(gaps[particle], gaps[other], along));
        }
    }
}

static void survey_garment(const survey *work, const bwi_garment *garment, float *gaps) {
    const bw_cloth_info *info = &garment->pattern->info;
    float give = lerp_float(tube_give, sheet_give, bwi_openness(work->cook, garment));
    for (uint32_t i = 0; i < info->particle_count; i++) {
        gaps[i] = gap_at(work, garment, i, give);
    }
    for (uint32_t i = 0; i < info->particle_count; i++) {
        if (!info->fixed[i]) {
            add_point(work, info->rest_positions[i], gaps[i]);
        }
        if (!info->fixed[i] && !info->joints) {
            survey_edges(work, garment, gaps, i);
        }
    }
}

bool bwi_find_clearance(bwi_cook *cook, const bwi_flesh *flesh, uint32_t joint, bwi_bounds bounds,
                        bwi_clearance *clearance) {
    const bw_skeleton *skeleton = &cook->outfit->skeleton.view;
    survey work = {cook,   flesh,    joint, bwi_new(&cook->scratch, bool, skeleton->joint_count),
                   bounds, clearance};
    clearance->count = 0;
    for (; work.is_above && joint != BW_NONE; joint = skeleton->parents[joint]) {
        work.is_above[joint] = true;
    }
    for (uint32_t i = 0; cook_has_memory(cook) && i < cook->garment_count; i++) {
        const bwi_garment *garment = &cook->garments[i];
        float *gaps = bwi_new(&cook->scratch, float, garment->pattern->info.particle_count);
        if (gaps && work.is_above && bwi_meets_fitted(cook, garment)) {
            survey_garment(&work, garment, gaps);
        }
        bwi_arena_release(&cook->scratch, gaps);
    }
    bwi_arena_release(&cook->scratch, work.is_above);
    return cook_has_memory(cook);
}

#include "trial/depths.h"

#include "base/error.h"
#include "cloth/guards.h"
#include "mesh/triangle.h"

// A cosine. A speck that is further to the side of a layer is past its hem, and not behind it.
static const float straight_behind = 0.7f;

// A cloth that another lies on has trees. Its drawn triangles give the depth, and its particles say
// which way is out, since what is drawn may be thick or two-sided.
typedef struct bwi_sheet {
    uint32_t first_particle;
    bwi_triangle_tree drawn[BWI_VERSIONS];
    bwi_triangle_tree particles;
} bwi_sheet;

static bool plant_trees(bwi_depths *depths, uint32_t cloth, bwi_arena *arena) {
    const bwi_drawn *drawn = &depths->drawn;
    const bw_cloth_info *info = &depths->trial->patterns[cloth].info;
    bwi_sheet *sheet = &depths->sheets[cloth];
    uint32_t first = drawn->first_triangle[cloth];
    bool ok = bwi_triangle_tree_build(&sheet->particles, info->rest_positions, info->triangles,
                                      info->triangle_count, arena);
    for (int version = 0; ok && version < BWI_VERSIONS; version++) {
        ok = bwi_triangle_tree_build(&sheet->drawn[version], drawn->positions[version],
                                     drawn->triangles + 3 * (size_t)first,
                                     drawn->first_triangle[cloth + 1] - first, arena);
    }
    return ok;
}

bw_status bwi_depths_build(bwi_depths *depths, bw_trial *trial, bwi_arena *arena, bw_error *error) {
    *depths = (bwi_depths){trial, .sheets = bwi_new(arena, bwi_sheet, trial->cloth_count)};
    if (!bwi_body_build(&depths->body, trial, arena)) {
        return bwi_fail_memory(error);
    }
    bw_status status = bwi_drawn_build(&depths->drawn, trial, &depths->body, arena, error);
    if (status != BW_OK || arena->failed) {
        return status != BW_OK ? status : bwi_fail_memory(error);
    }
    uint32_t speck_count = depths->drawn.first_speck[trial->cloth_count];
    depths->nearest = bwi_new(arena, uint32_t, speck_count);
    bool ok = depths->nearest != NULL;
    for (uint32_t i = 0; ok && i < speck_count; i++) {
        depths->nearest[i] = BW_NONE;
    }
    for (uint32_t cloth = 0, first = 0; ok && cloth < trial->cloth_count; cloth++) {
        depths->sheets[cloth].first_particle = first;
        first += trial->patterns[cloth].info.particle_count;
        ok = !trial->outfit->fabrics[cloth].guards->tiles || plant_trees(depths, cloth, arena);
    }
    return ok ? BW_OK : bwi_fail_memory(error);
}

static uint32_t nearest_particle(bwi_depths *depths, uint32_t cloth, uint32_t speck,
                                 const bw_vec3 *animated) {
    if (depths->nearest[speck] == BW_NONE) {
        bw_vec3 point = bwi_speck_position(&depths->drawn, speck, BWI_ANIMATED);
        float least = INFINITY;
        depths->nearest[speck] = 0;
        for (uint32_t i = 0; i < depths->trial->patterns[cloth].info.particle_count; i++) {
            float distance = vec3_distance(animated[i], point);
            depths->nearest[speck] = distance < least ? i : depths->nearest[speck];
            least = min_float(distance, least);
        }
    }
    return depths->nearest[speck];
}

// A point sinks no further than it moves, even where a small move changes what counts as inside.
static float body_depth(const bwi_depths *depths, bw_vec3 simulated, bw_vec3 animated) {
    float depth = bwi_body_depth(&depths->body, simulated);
    depth -= depth > 0 ? bwi_body_depth(&depths->body, animated) : 0;
    return min_float(depth, vec3_distance(simulated, animated));
}

// In the animation alone, a speck is still over its particle's seat.
static float layer_depth(const bwi_depths *depths, const bwi_layer_seat *seat, uint32_t speck,
                         const bw_vec3 *const particles[BWI_VERSIONS]) {
    const bwi_sheet *sheet = &depths->sheets[seat->cloth];
    bw_vec3 point = bwi_speck_position(&depths->drawn, speck, BWI_SIMULATED);
    uint32_t triangles[BWI_VERSIONS] = {bwi_closest_point(&sheet->particles, point).triangle,
                                        seat->triangle};
    float found[BWI_VERSIONS] = {0};
    for (int version = 0; version < BWI_VERSIONS && triangles[version] != BW_NONE; version++) {
        point = bwi_speck_position(&depths->drawn, speck, version);
        bw_vec3 normal =
            triangle_cross(particles[version] + sheet->first_particle,
                           sheet->particles.triangles + 3 * (size_t)triangles[version]);
        bwi_closest closest = bwi_closest_point(&sheet->drawn[version], point);
        float behind = vec3_dot(vec3_sub(closest.point, point), vec3_unit(normal));
        behind *= seat->on_back ? -1.0f : 1;
        if (!(behind > straight_behind * closest.distance)) {
            break;
        }
        found[version] = closest.distance;
    }
    return found[BWI_SIMULATED] - found[BWI_ANIMATED];
}

static void measure_specks(bwi_depths *depths, uint32_t cloth,
                           const bw_vec3 *const particles[BWI_VERSIONS], float *scores) {
    const bwi_drawn *drawn = &depths->drawn;
    const bwi_layer_seat *seats = depths->trial->patterns[cloth].seats;
    const bw_vec3 *animated = particles[BWI_ANIMATED] + depths->sheets[cloth].first_particle;
    for (uint32_t i = drawn->first_speck[cloth]; i < drawn->first_speck[cloth + 1]; i++) {
        float depth = body_depth(depths, bwi_speck_position(drawn, i, BWI_SIMULATED),
                                 bwi_speck_position(drawn, i, BWI_ANIMATED));
        if (depth <= 0 && !seats) {
            continue;
        }
        uint32_t particle = nearest_particle(depths, cloth, i, animated);
        if (seats && seats[particle].cloth != BW_NONE) {
            depth = max_float(depth, layer_depth(depths, &seats[particle], i, particles));
        }
        scores[particle] = max_float(scores[particle], depth * depths->trial->unit);
    }
}

// Chains that move no mesh of the model are measured at their joints, and between them.
static void measure_chains(const bwi_depths *depths, const bw_cloth_info *info,
                           const bw_vec3 *simulated, const bw_vec3 *animated, float *scores) {
    for (uint32_t i = 0; i < info->particle_count; i++) {
        uint32_t parent = info->parents[i] == BW_NONE ? i : info->parents[i];
        float depth = max_float(body_depth(depths, simulated[i], animated[i]),
                                body_depth(depths, vec3_lerp(simulated[parent], simulated[i], 0.5f),
                                           vec3_lerp(animated[parent], animated[i], 0.5f)));
        scores[i] = max_float(scores[i], depth * depths->trial->unit);
    }
}

bw_status bwi_depths_measure(bwi_depths *depths, const bw_vec3 *const particles[BWI_VERSIONS],
                             float *scores, bw_error *error) {
    bw_trial *trial = depths->trial;
    bw_status status = bwi_drawn_pose(&depths->drawn, trial, error);
    bwi_body_pose(&depths->body, trial);
    for (uint32_t cloth = 0; cloth < trial->cloth_count; cloth++) {
        bwi_sheet *sheet = &depths->sheets[cloth];
        if (sheet->particles.order) {
            sheet->particles.positions = particles[BWI_SIMULATED] + sheet->first_particle;
            bwi_triangle_tree_refit(&sheet->particles);
            bwi_triangle_tree_refit(&sheet->drawn[BWI_SIMULATED]);
            bwi_triangle_tree_refit(&sheet->drawn[BWI_ANIMATED]);
        }
    }
    for (uint32_t cloth = 0; status == BW_OK && cloth < trial->cloth_count; cloth++) {
        const bw_cloth_info *info = &trial->patterns[cloth].info;
        const uint32_t *specks = depths->drawn.first_speck + cloth;
        uint32_t first = depths->sheets[cloth].first_particle;
        measure_specks(depths, cloth, particles, scores + first);
        if (info->kind == BW_KIND_BONE_CLOTH && specks[0] == specks[1]) {
            measure_chains(depths, info, particles[BWI_SIMULATED] + first,
                           particles[BWI_ANIMATED] + first, scores + first);
        }
    }
    return status;
}

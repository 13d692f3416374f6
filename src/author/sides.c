// Which side of a garment faces away from the body. Backstops and layers go by it.
#include "author/stages.h"

#include "author/values.h"
#include "mesh/triangle.h"

enum { FRONT, BACK, AWAY };

// The point of the body that a particle hangs around: among its bones, or above its chain.
static bw_vec3 heart_of(const bwi_cook *cook, const bwi_garment *garment, uint32_t particle) {
    const bwi_pattern *pattern = garment->pattern;
    const bwi_affine *joints = cook->stance.joints;
    if (pattern_has_joints(pattern)) {
        uint32_t root =
            pattern->info
                .joints[garment->hang[particle].source == BW_NONE ? particle
                                                                  : garment->hang[particle].source];
        uint32_t parent = cook->outfit->skeleton.view.parents[root];
        return joints[parent == BW_NONE ? root : parent].origin;
    }
    bw_vec3 heart = {0};
    for (uint32_t i = particle * pattern->skin.count; i < (particle + 1) * pattern->skin.count;
         i++) {
        heart =
            vec3_add_scaled(heart, joints[pattern->bones[pattern->skin.sources[i]].joint].origin,
                            pattern->skin.weights[i]);
    }
    return heart;
}

// Sums the normals around each particle, and finds how much each piece faces away from its heart.
static void face_pieces(const bwi_cook *cook, const bwi_garment *garment, const bwi_pieces *pieces,
                        float *facings) {
    const bw_cloth_info *info = &garment->pattern->info;
    for (uint32_t corner = 0; corner < 3 * info->triangle_count; corner++) {
        uint32_t particle = info->triangles[corner];
        bw_vec3 cross = triangle_cross(info->rest_positions, &info->triangles[corner - corner % 3]);
        bw_vec3 away = vec3_sub(info->rest_positions[particle], heart_of(cook, garment, particle));
        garment->outwards[particle] = vec3_add(garment->outwards[particle], cross);
        // A sheet whose plane holds its heart, as a flag's does, keeps its front.
        facings[pieces->of_vertex[particle]] +=
            vec3_dot(cross, vec3_unit(away)) + 0.01f * vec3_length(cross);
    }
}

// A strand has no faces, and its outside is square to its limb.
static bw_vec3 strand_outward(const bwi_cook *cook, const bwi_garment *garment, uint32_t particle) {
    const bw_cloth_info *info = &garment->pattern->info;
    uint32_t parent = info->parents ? info->parents[particle] : BW_NONE;
    bw_vec3 position = info->rest_positions[particle];
    bw_vec3 along =
        vec3_unit(vec3_sub(position, info->rest_positions[parent == BW_NONE ? particle : parent]));
    bw_vec3 away = vec3_sub(position, heart_of(cook, garment, particle));
    away = vec3_add_scaled(away, along, -vec3_dot(away, along));
    return vec3_length(away) > 1e-5f ? vec3_unit(away) : vec3(0, 0, 0);
}

static bw_vec3 as_pattern_has_it(const bwi_cook *cook, const bwi_garment *garment,
                                 uint32_t particle) {
    if (!pattern_has_joints(garment->pattern)) {
        return garment->outwards[particle];
    }
    bwi_affine to_joint =
        bwi_affine_inverse(&cook->stance.joints[garment->pattern->info.joints[particle]]);
    return vec3_unit(affine_vector(&to_joint, garment->outwards[particle]));
}

bool bwi_find_outside(bwi_cook *cook, bwi_garment *garment) {
    static const char *const names[] = {[FRONT] = "front", [BACK] = "back", [AWAY] = "away", NULL};
    const bw_cloth_info *info = &garment->pattern->info;
    uint32_t side = AWAY;
    bwi_topology topology;
    bwi_pieces pieces;
    if (!bwi_read_choice(cook, value_of(cook, garment->value, "outside"), names, &side) ||
        !bwi_topology_build(&topology, info->triangles, info->triangle_count, info->particle_count,
                            &cook->scratch) ||
        !bwi_pieces_find(&pieces, &topology, &cook->scratch)) {
        return false;
    }
    float *facings = bwi_new(&cook->scratch, float, pieces.count);
    bw_vec3 *outwards = bwi_new(&cook->outfit->arena, bw_vec3, info->particle_count);
    garment->outwards = bwi_new(&cook->scratch, bw_vec3, info->particle_count);
    if (!cook_has_memory(cook)) {
        return false;
    }
    face_pieces(cook, garment, &pieces, facings);
    for (uint32_t i = 0; i < info->particle_count; i++) {
        uint32_t piece = pieces.of_vertex[i];
        bool turns = side == BACK || (side == AWAY && piece != BW_NONE && facings[piece] < 0);
        bw_vec3 front =
            piece == BW_NONE ? strand_outward(cook, garment, i) : vec3_unit(garment->outwards[i]);
        garment->outwards[i] = vec3_scale(front, turns ? -1.0f : 1);
        outwards[i] = as_pattern_has_it(cook, garment, i);
    }
    garment->pattern->outwards = outwards;
    return true;
}

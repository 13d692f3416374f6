// Skin weights for a garment, from the body under it.
//
// Each vertex takes a mean of the skin that is about as near as the nearest. Tight cloth so moves
// with the skin under it, and a skirt blends smoothly from one leg to the other. Vertices at one
// place get the same weights, so seams stay shut.
#include "author/wear.h"

#include "mesh/scatter.h"
#include "mesh/triangle.h"
#include "mesh/weld.h"

enum { SPOTS = 8000, KEPT = 4, TRUNK = 2 };

typedef struct flesh_spot {
    bwi_blend skin;
    uint32_t limb; // An arm, or TRUNK for the rest of the body.
} flesh_spot;

typedef struct weigher {
    const bwi_wearing *work;
    uint32_t count;
    bw_vec3 *points;
    flesh_spot *spots;
    float spacing;
    float *squares; // For each spot, from the vertex in hand.
    float *totals;  // For each joint.
    uint8_t *limbs; // For each vertex, the bit of the limb that it belongs to, or 0.
} weigher;

// The nearest point of the arm's bones, and how far from the shoulder that is.
static float along_arm(const bwi_arm *arm, bw_vec3 point, bw_vec3 *axis) {
    float along = 0;
    float before = 0;
    *axis = arm->points[0];
    for (int bone = 0; bone < 2; bone++) {
        float share = segment_closest(arm->points[bone], arm->points[bone + 1], point);
        float length = vec3_distance(arm->points[bone], arm->points[bone + 1]);
        bw_vec3 nearest = vec3_lerp(arm->points[bone], arm->points[bone + 1], share);
        if (vec3_distance(nearest, point) < vec3_distance(*axis, point)) {
            *axis = nearest;
            along = before + share * length;
        }
        before = length;
    }
    return along;
}

// BW_NONE for a bare part of an arm: a hand may hang beside a skirt, and has no hold on it.
static uint32_t limb_of(const bwi_wearing *work, uint32_t joint, bw_vec3 point) {
    const bw_skeleton *skeleton = bw_model_skeleton(work->cook->model);
    for (uint32_t side = 0; side < 2; side++) {
        const bwi_arm *arm = &work->arms[side];
        if (arm->joints[0] != BW_NONE && bwi_skeleton_is_within(skeleton, joint, arm->joints[0])) {
            bw_vec3 axis;
            return along_arm(arm, point, &axis) < arm->sleeve + work->height / 40 ? side : BW_NONE;
        }
    }
    return TRUNK;
}

static void keep_spots(weigher *weights, const bwi_spot *spots) {
    const bwi_wearing *work = weights->work;
    for (uint32_t i = 0; i < SPOTS; i++) {
        flesh_spot spot = {0};
        for (int corner = 0; corner < 3; corner++) {
            bwi_blend skin =
                bwi_surface_skin(work->cook, &work->body.surface, spots[i].corners[corner]);
            bwi_blend_mix(&spot.skin, &skin, spots[i].weights[corner]);
        }
        spot.limb = limb_of(work, spot.skin.sources[0], spots[i].point);
        if (spot.limb != BW_NONE) {
            weights->points[weights->count] = spots[i].point;
            weights->spots[weights->count++] = spot;
        }
    }
}

// Cloth that is beyond the sleeve is not the arm's, however near it is.
static bool is_in_reach(const bwi_wearing *work, const bwi_arm *arm, bw_vec3 point) {
    bw_vec3 axis;
    along_arm(arm, point, &axis);
    bwi_hit hit = bwi_cast_ray(&work->cloth, axis, vec3_unit(vec3_sub(point, axis)));
    return hit.distance + work->height / 60 > vec3_distance(axis, point);
}

static uint32_t nearer_arm(const bwi_wearing *work, bw_vec3 point) {
    bw_vec3 axes[2];
    along_arm(&work->arms[0], point, &axes[0]);
    along_arm(&work->arms[1], point, &axes[1]);
    return vec3_distance(axes[1], point) < vec3_distance(axes[0], point);
}

// The arm that can reach it, or else the trunk if that is the nearest skin, or else nothing.
static uint8_t sure_limb(const bwi_wearing *work, bw_vec3 point) {
    uint32_t side = nearer_arm(work, point);
    if (is_in_reach(work, &work->arms[side], point)) {
        return (uint8_t)(1U << side);
    }
    bwi_closest skin = bwi_closest_point(&work->body.tree, point);
    uint32_t corner = work->body.tree.triangles[3 * (size_t)skin.triangle];
    uint32_t joint = bwi_surface_skin(work->cook, &work->body.surface, corner).sources[0];
    return limb_of(work, joint, skin.point) == TRUNK ? 1U << TRUNK : 0;
}

// Gives the trunk each vertex of no limb that is sewn to one of its own. Returns whether it did.
static bool spread_trunk(const weigher *weights, const uint32_t *welds) {
    const bwi_triangle_tree *cloth = &weights->work->cloth;
    bool spread = false;
    for (uint32_t corner = 0; corner < 3 * cloth->triangle_count; corner++) {
        uint8_t *a = &weights->limbs[welds[cloth->triangles[corner]]];
        uint8_t *b = &weights->limbs[welds[cloth->triangles[corner_next(corner)]]];
        if (*a != *b && (*a | *b) == 1U << TRUNK) {
            *a = *b = 1U << TRUNK;
            spread = true;
        }
    }
    return spread;
}

// A skirt beside a cuff is sewn to the trunk's cloth. The outside of a turned cuff is not, and goes
// with the arm that it is on.
static bool assign_limbs(weigher *weights, bwi_arena *arena) {
    const bwi_wearing *work = weights->work;
    const uint32_t *welds =
        bwi_weld(work->positions, work->vertex_count, work->height / 1e5f, arena);
    weights->limbs = bwi_new(arena, uint8_t, work->vertex_count);
    if (!welds || !weights->limbs) {
        return false;
    }
    for (uint32_t i = 0; i < work->vertex_count; i++) {
        weights->limbs[i] = sure_limb(work, work->positions[i]);
    }
    while (spread_trunk(weights, welds)) {
    }
    for (uint32_t i = 0; i < work->vertex_count; i++) {
        weights->limbs[i] = weights->limbs[welds[i]];
        if (!weights->limbs[i]) {
            uint32_t side = nearer_arm(work, work->positions[i]);
            bw_vec3 axis;
            float along = along_arm(&work->arms[side], work->positions[i], &axis);
            bool is_on_it = along < work->arms[side].sleeve + work->height / 15 &&
                            vec3_distance(axis, work->positions[i]) < work->height / 12;
            weights->limbs[i] = (uint8_t)(is_on_it << side);
        }
    }
    return true;
}

static void add_up_skin(const weigher *weights, bw_vec3 point, uint32_t limbs) {
    const bool counts[3] = {limbs & 1, limbs >> 1 & 1, true};
    float least = INFINITY;
    for (uint32_t i = 0; i < weights->count; i++) {
        bw_vec3 offset = vec3_sub(weights->points[i], point);
        weights->squares[i] = counts[weights->spots[i].limb] ? vec3_dot(offset, offset) : INFINITY;
        least = min_float(least, weights->squares[i]);
    }
    float reach = 1.5f * sqrtf(least) + 1.5f * weights->spacing;
    for (uint32_t i = 0; i < weights->count; i++) {
        if (weights->squares[i] < reach * reach) {
            float near = 1 - weights->squares[i] / (reach * reach);
            const bwi_blend *skin = &weights->spots[i].skin;
            for (uint32_t k = 0; k < skin->count; k++) {
                weights->totals[skin->sources[k]] += near * near * skin->weights[k];
            }
        }
    }
}

// Each is lessened by the heaviest that is dropped, so a joint fades out before it loses its place.
static bwi_blend heaviest_joints(const weigher *weights) {
    uint32_t joint_count = bw_model_skeleton(weights->work->cook->model)->joint_count;
    bwi_blend all = {0};
    for (uint32_t joint = 0; joint < joint_count; joint++) {
        bwi_blend_add(&all, joint, weights->totals[joint]);
        weights->totals[joint] = 0;
    }
    float dropped = all.count > KEPT ? 0.999f * all.weights[KEPT] : 0;
    all.count = min_u32(all.count, KEPT);
    for (uint32_t i = 0; i < all.count; i++) {
        all.weights[i] -= dropped;
    }
    bwi_blend_normalise(&all);
    return all;
}

bool bwi_wear_weigh(bwi_wearing *work) {
    bwi_arena *arena = &work->cook->scratch;
    const bwi_surface *body = &work->body.surface;
    bwi_spot *spots = bwi_new(arena, bwi_spot, SPOTS);
    weigher weights = {work, .points = bwi_new(arena, bw_vec3, SPOTS)};
    weights.spots = bwi_new(arena, flesh_spot, SPOTS);
    weights.squares = bwi_new(arena, float, SPOTS);
    weights.totals = bwi_new(arena, float, bw_model_skeleton(work->cook->model)->joint_count);
    work->skins = bwi_new(arena, bwi_blend, work->vertex_count);
    if (arena->failed || !assign_limbs(&weights, arena)) {
        return false;
    }
    float area = bwi_scatter(body->positions, body->triangles, body->triangle_count, spots, SPOTS);
    if (area > 0) {
        weights.spacing = sqrtf(area / SPOTS);
        keep_spots(&weights, spots);
    }
    for (uint32_t vertex = 0; vertex < work->vertex_count; vertex++) {
        add_up_skin(&weights, work->positions[vertex], weights.limbs[vertex]);
        work->skins[vertex] = heaviest_joints(&weights);
        if (work->skins[vertex].count == 0) {
            return bwi_refuse(work->cook, (bw_value){0}, BW_ERROR_MISSING,
                              "the model has no skinned trunk to take weights from");
        }
    }
    return true;
}

// Garments are modelled with their arms lowered, and bodies often with theirs level. So each arm is
// tried at many angles, and takes the one at which it runs down the middle of a sleeve. In a long
// sleeve its elbow bends too.
#include "author/wear.h"

#include "model/roles.h"

enum { STATIONS = 8, RAYS = 8 };

// The turns that are tried at a shoulder (bone 0) or an elbow.
typedef struct sweep {
    int bone;
    int scored_bones;
    int drops; // Steps to either side.
    int swings;
    float step; // In degrees.
    float toll; // The share of the score that a step costs.
} sweep;

static const sweep whole_arm = {0, 2, 15, 4, 5, 0.025f};

// A straight arm in a bent sleeve lies across both halves of it, so each bone is then turned alone.
static const sweep bent_arm[] = {
    {0, 1, 4, 6, 2.5f, 0.002f}, {1, 2, 6, 12, 5, 0.005f}, {1, 2, 2, 2, 1.5f, 0}};

// The distance to the nearest cloth if there is cloth all round, and otherwise 0.
static float room_at(const bwi_wearing *work, bw_vec3 center, bw_vec3 axis) {
    float nearest = INFINITY;
    for (int i = 0; i < RAYS; i++) {
        float angle = 2 * BWI_PI * ((float)i + 0.5f) / RAYS;
        bw_vec3 ray = quat_rotate(bwi_quat_from_rotation_vector(vec3_scale(axis, angle)),
                                  vec3_perpendicular(axis));
        float distance = bwi_cast_ray(&work->cloth, center, ray).distance;
        if (distance > work->height / 10) {
            return 0;
        }
        nearest = min_float(nearest, distance);
    }
    return nearest;
}

// An arm that leaves its sleeve through the cloth has no room beyond that.
static float score_arm(const bwi_wearing *work, bwi_arm *arm, int bone_count) {
    float score = 0;
    bool is_through = false;
    float before = 0;
    arm->sleeve = 0;
    for (int bone = 0; bone < bone_count; bone++) {
        bw_vec3 span = vec3_sub(arm->points[bone + 1], arm->points[bone]);
        bw_vec3 axis = vec3_unit_or(span, vec3(1, 0, 0));
        float to_cloth = bwi_cast_ray(&work->cloth, arm->points[bone], axis).distance;
        for (int i = 1; i <= STATIONS; i++) {
            float along = vec3_length(span) * (float)i / STATIONS;
            is_through |= along > to_cloth;
            float room = is_through
                             ? 0
                             : room_at(work, vec3_add_scaled(arm->points[bone], axis, along), axis);
            arm->sleeve = room > 0 ? before + along : arm->sleeve;
            score += room;
        }
        before = vec3_length(span);
    }
    return is_through ? score / 2 : score;
}

static bwi_affine turn_about(bw_vec3 pivot, bw_vec3 first, bw_vec3 second) {
    bw_transform turn = bw_transform_identity();
    turn.rotation =
        quat_multiply(bwi_quat_from_rotation_vector(second), bwi_quat_from_rotation_vector(first));
    turn.translation = vec3_sub(pivot, quat_rotate(turn.rotation, pivot));
    return bwi_affine_from_transform(&turn);
}

// A turn has to earn its size, so a body that suits the garment already stays as it is.
static bwi_affine turn_bone(const bwi_wearing *work, bwi_arm *arm, sweep range, bw_vec3 up,
                            bw_vec3 outward) {
    const bwi_arm bound = *arm;
    bwi_affine best = affine_identity();
    float best_score = score_arm(work, arm, range.scored_bones);
    float step = range.step * BWI_PI / 180;
    // An elbow's angles are measured from its upper arm.
    bw_vec3 along = range.bone ? vec3_unit(vec3_sub(bound.points[1], bound.points[0])) : outward;
    bw_vec3 drop_axis = vec3_unit(vec3_cross(up, along));
    bw_vec3 swing_axis = vec3_cross(along, drop_axis);
    for (int drop = -range.drops; drop <= range.drops; drop++) {
        for (int swing = -range.swings; swing <= range.swings; swing++) {
            bwi_affine turn =
                turn_about(bound.points[range.bone], vec3_scale(drop_axis, step * (float)drop),
                           vec3_scale(swing_axis, step * (float)swing));
            bwi_arm tried = bound;
            for (int i = range.bone + 1; i < 3; i++) {
                tried.points[i] = affine_point(&turn, bound.points[i]);
            }
            bw_vec3 direction = vec3_unit(vec3_sub(tried.points[1], tried.points[0]));
            float cost = range.toll * (fabsf((float)drop) + 0.8f * fabsf((float)swing));
            float score = vec3_dot(direction, outward) > 0.3f
                              ? score_arm(work, &tried, range.scored_bones) * (1 - cost)
                              : 0;
            if (score > best_score) {
                best_score = score;
                best = turn;
                *arm = tried;
            }
        }
    }
    return best;
}

static void turn_limb(bwi_wearing *work, bwi_arm *arm, sweep range, bw_vec3 up, bw_vec3 outward) {
    const bw_skeleton *skeleton = bw_model_skeleton(work->cook->model);
    bw_vec3 wrist = arm->points[2];
    bwi_affine turn = turn_bone(work, arm, range, up, outward);
    work->is_turned |= vec3_distance(wrist, arm->points[2]) > 0;
    for (uint32_t joint = 0; joint < skeleton->joint_count; joint++) {
        if (bwi_skeleton_is_within(skeleton, joint, arm->joints[range.bone])) {
            work->turns[joint] = affine_multiply(&turn, &work->turns[joint]);
        }
    }
}

static void turn_side(bwi_wearing *work, const bw_humanoid *humanoid, body_side side) {
    const bwi_affine *joints = work->cook->stance.joints;
    const uint32_t *roles = humanoid->joints;
    bwi_arm *arm = &work->arms[side];
    *arm = (bwi_arm){.joints = {roles[role_on(side, BW_ROLE_LEFT_UPPER_ARM)],
                                roles[role_on(side, BW_ROLE_LEFT_LOWER_ARM)]}};
    if (arm->joints[0] == BW_NONE) {
        return;
    }
    uint32_t hand = roles[role_on(side, BW_ROLE_LEFT_HAND)];
    arm->points[0] = joints[arm->joints[0]].origin;
    arm->points[1] = joints[arm->joints[1]].origin;
    arm->points[2] =
        hand != BW_NONE ? joints[hand].origin : vec3_lerp(arm->points[0], arm->points[1], 2);
    body_side other = side == SIDE_LEFT ? SIDE_RIGHT : SIDE_LEFT;
    bw_vec3 across = joints[roles[role_on(other, BW_ROLE_LEFT_UPPER_ARM)]].origin;
    bw_vec3 outward = vec3_unit(vec3_sub(arm->points[0], across));
    bw_vec3 up = vec3_unit(
        vec3_sub(vec3_lerp(arm->points[0], across, 0.5f), joints[roles[BW_ROLE_HIPS]].origin));
    turn_limb(work, arm, whole_arm, up, outward);
    if (arm->sleeve > 0.8f * vec3_distance(arm->points[0], arm->points[1])) {
        for (size_t i = 0; i < sizeof bent_arm / sizeof *bent_arm; i++) {
            turn_limb(work, arm, bent_arm[i], up, outward);
        }
    }
}

void bwi_wear_turn_arms(bwi_wearing *work, const bw_humanoid *humanoid) {
    for (uint32_t joint = 0; joint < bw_model_skeleton(work->cook->model)->joint_count; joint++) {
        work->turns[joint] = affine_identity();
    }
    turn_side(work, humanoid, SIDE_LEFT);
    turn_side(work, humanoid, SIDE_RIGHT);
    bwi_surface *body = &work->body.surface;
    for (uint32_t vertex = 0; vertex < body->vertex_count; vertex++) {
        bwi_blend skin = bwi_surface_skin(work->cook, body, vertex);
        bwi_affine map = wearing_turn(work, &skin);
        body->positions[vertex] = affine_point(&map, body->positions[vertex]);
    }
    bwi_triangle_tree_refit(&work->body.tree);
}

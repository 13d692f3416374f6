// Measuring a humanoid: where it stands and faces, and what turns would bring it to a T.
#include "model/puppet.h"

#include "base/error.h"
#include "base/sized.h"

#include <string.h>

// A direction within about 25 degrees of an axis is taken to mean that axis.
#define SNAP_COSINE 0.9f
// Past about 20 degrees, a knee's or an elbow's bend shows which way the limb is rolled.
#define BENT_SINE 0.35f

typedef struct straightener {
    const bwi_puppet *puppet;
    bw_quat to_body;
    bw_quat fixes[BW_ROLE_COUNT]; // Each role's turn to the T, in the standard body's space.
} straightener;

void bwi_puppet_play(bwi_puppet *puppet, uint32_t clip, float time) {
    const bwi_skeleton *skeleton = &puppet->model->skeleton;
    bw_model_sample_pose(puppet->model, clip, time, puppet->pose, skeleton->view.joint_count);
    bwi_skeleton_pose(skeleton, puppet->pose, puppet->placed);
}

static bw_vec3 midpoint(const bwi_puppet *puppet, uint32_t left_role) {
    return vec3_lerp(puppet_place(puppet, left_role),
                     puppet_place(puppet, role_on(SIDE_RIGHT, left_role)), 0.5f);
}

static bw_vec3 leftward(const bwi_puppet *puppet, uint32_t left_role) {
    return vec3_sub(puppet_place(puppet, left_role), midpoint(puppet, left_role));
}

static bw_vec3 snap(bw_vec3 direction) {
    bw_vec3 unit = vec3_unit(direction);
    bw_vec3 axis =
        vec3(fabsf(unit.x) > SNAP_COSINE ? unit.x : 0, fabsf(unit.y) > SNAP_COSINE ? unit.y : 0,
             fabsf(unit.z) > SNAP_COSINE ? unit.z : 0);
    return vec3_unit_or(axis, unit);
}

static bw_vec3 across(bw_vec3 v, bw_vec3 axis) {
    return vec3_add_scaled(v, axis, -vec3_dot(v, axis));
}

// From the standard body's space to that of the joints as they are placed.
static bw_quat find_facing(const bwi_puppet *puppet) {
    bw_vec3 up = snap(
        vec3_sub(midpoint(puppet, BW_ROLE_LEFT_UPPER_ARM), midpoint(puppet, BW_ROLE_LEFT_FOOT)));
    bw_vec3 left = vec3_add(leftward(puppet, BW_ROLE_LEFT_UPPER_LEG),
                            leftward(puppet, BW_ROLE_LEFT_UPPER_ARM));
    left = vec3_unit_or(across(snap(across(left, up)), up), vec3_perpendicular(up));
    return quat_unit(bwi_quat_from_axes(left, up, vec3_cross(left, up)));
}

static uint32_t skin_index(const bw_mesh *mesh, uint32_t joint) {
    for (uint32_t i = 0; i < mesh->skin_joint_count; i++) {
        if (mesh->skin_joints[i] == joint) {
            return i;
        }
    }
    return BW_NONE;
}

// A skin that is bound with identities, or mirrored, says nothing of how the body stands.
static bool binds_whole_body(const bwi_puppet *puppet, const bw_mesh *mesh) {
    static const uint32_t roles[] = {BW_ROLE_HIPS, BW_ROLE_LEFT_UPPER_ARM, BW_ROLE_LEFT_UPPER_LEG,
                                     BW_ROLE_LEFT_FOOT};
    bw_vec3 last = {0};
    for (uint32_t i = 0; i < sizeof roles / sizeof *roles; i++) {
        uint32_t index = skin_index(mesh, puppet->joints[roles[i]]);
        if (index == BW_NONE) {
            return false;
        }
        bwi_affine bind = bwi_affine_from_matrix(&mesh->inverse_binds[index]);
        if (affine_determinant(&bind) <= 0 || (i > 0 && vec3_distance(bind.origin, last) == 0)) {
            return false;
        }
        last = bind.origin;
    }
    return true;
}

// Nodes may be saved in any frame of any clip, but a body is modelled upright and even.
static void place_as_modelled(bwi_puppet *puppet) {
    const bw_model *model = puppet->model;
    const bw_mesh *mesh = NULL;
    for (uint32_t i = 0; !mesh && i < model->mesh_count; i++) {
        mesh = binds_whole_body(puppet, &model->meshes[i]->view) ? &model->meshes[i]->view : NULL;
    }
    for (uint32_t i = 0; mesh && i < model->skeleton.view.joint_count; i++) {
        uint32_t joint = model->skeleton.order[i];
        uint32_t parent = model->skeleton.view.parents[joint];
        uint32_t index = skin_index(mesh, joint);
        if (index != BW_NONE) {
            bwi_affine bind = bwi_affine_from_matrix(&mesh->inverse_binds[index]);
            puppet->placed[joint] = bwi_affine_inverse(&bind);
        } else if (parent != BW_NONE) {
            bwi_affine local = bwi_affine_from_transform(&puppet->pose[joint]);
            puppet->placed[joint] = affine_multiply(&puppet->placed[parent], &local);
        }
    }
}

// Zero when either role has no joint.
static bw_vec3 direction(const straightener *self, uint32_t from, uint32_t to) {
    const bwi_puppet *puppet = self->puppet;
    if (puppet->joints[from] == BW_NONE || puppet->joints[to] == BW_NONE) {
        return vec3(0, 0, 0);
    }
    bw_vec3 span = vec3_sub(puppet_place(puppet, to), puppet_place(puppet, from));
    return vec3_unit(quat_rotate(self->to_body, span));
}

// Adds to a turn the least that brings `from` onto the unit vector `to`.
static bw_quat aim(bw_quat turn, bw_vec3 from, bw_vec3 to) {
    from = quat_rotate(turn, from);
    bw_vec3 axis = vec3_cross(from, to);
    bw_quat arc = {axis.x, axis.y, axis.z, vec3_length(from) + vec3_dot(from, to)};
    return quat_multiply(quat_unit(arc), turn);
}

// Adds a turn about `axis` that brings `from` toward `to`, if it leans far enough off the axis.
static bw_quat roll(bw_quat turn, bw_vec3 axis, bw_vec3 from, bw_vec3 to) {
    bw_vec3 lean = across(quat_rotate(turn, from), axis);
    if (vec3_length(lean) < BENT_SINE) {
        return turn;
    }
    float angle = bwi_atan2(vec3_dot(vec3_cross(lean, to), axis), vec3_dot(lean, to));
    return quat_multiply(bwi_quat_from_rotation_vector(vec3_scale(axis, angle)), turn);
}

static void straighten_limb(straightener *self, uint32_t upper, bw_vec3 lower_bone, bw_vec3 along,
                            bw_vec3 folds_toward) {
    bw_quat turn = aim(quat_identity(), direction(self, upper, upper + 1), along);
    self->fixes[upper] = roll(turn, along, lower_bone, folds_toward);
    self->fixes[upper + 1] = aim(self->fixes[upper], lower_bone, along);
}

// A modelled body has its soles on the floor. A bare skeleton's feet are square to its shins.
static void straighten_leg(straightener *self, body_side side) {
    uint32_t foot = role_on(side, BW_ROLE_LEFT_FOOT);
    straighten_limb(self, foot - 2, direction(self, foot - 1, foot), vec3(0, -1, 0),
                    vec3(0, 0, -1));
    if (self->puppet->model->mesh_count == 0) {
        self->fixes[foot] = self->fixes[foot + 1] = self->fixes[foot - 1];
    }
}

// Thumbs stand at too many angles to share a direction, so they keep their modelled one.
static void straighten_arm(straightener *self, body_side side) {
    bw_vec3 out = vec3(side == SIDE_LEFT ? 1 : -1, 0, 0);
    bw_vec3 forward = vec3(0, 0, 1);
    uint32_t hand = role_on(side, BW_ROLE_LEFT_HAND);
    uint32_t middle = finger_role(side, 2);
    uint32_t wrist = self->puppet->joints[hand] == BW_NONE ? middle : hand;
    straighten_limb(self, hand - 2, direction(self, hand - 1, wrist), out, forward);
    bw_quat turn = aim(self->fixes[hand - 1], direction(self, hand, middle), out);
    self->fixes[hand] =
        roll(turn, out, direction(self, finger_role(side, 4), finger_role(side, 1)), forward);
    for (uint32_t finger = 0; finger < FINGERS; finger++) {
        turn = self->fixes[hand];
        for (uint32_t i = 0, role = finger_role(side, finger); i < FINGER_JOINTS; i++, role++) {
            if (finger > 0 && i + 1 < FINGER_JOINTS) {
                turn = aim(turn, direction(self, role, role + 1), out);
            }
            self->fixes[role] = turn;
        }
    }
}

static void find_tee(bwi_puppet *puppet) {
    straightener self = {puppet, .to_body = quat_conjugate(find_facing(puppet))};
    for (uint32_t role = 0; role < BW_ROLE_COUNT; role++) {
        self.fixes[role] = quat_identity();
    }
    for (body_side side = SIDE_LEFT; side <= SIDE_RIGHT; side++) {
        straighten_leg(&self, side);
        straighten_arm(&self, side);
    }
    for (uint32_t role = 0; role < BW_ROLE_COUNT; role++) {
        if (puppet->joints[role] != BW_NONE) {
            bw_quat modelled = placed_rotation(&puppet->placed[puppet->joints[role]]);
            puppet->tee[role] =
                quat_multiply(self.fixes[role], quat_multiply(self.to_body, modelled));
        }
    }
}

static bw_vec3 in_space_of(const bwi_puppet *puppet, uint32_t joint, bw_vec3 point) {
    bwi_affine inverse = bwi_affine_inverse(&puppet->placed[joint]);
    return affine_point(&inverse, point);
}

static void find_sockets(bwi_puppet *puppet) {
    for (uint32_t role = 0; role < BW_ROLE_COUNT; role++) {
        uint32_t above = bwi_role_parent(role);
        while (above != BW_NONE && puppet->joints[above] == BW_NONE) {
            above = bwi_role_parent(above);
        }
        puppet->hangs_on[role] = above == BW_NONE ? BW_NONE : puppet->joints[above];
        if (above != BW_NONE && puppet->joints[role] != BW_NONE) {
            puppet->sockets[role] =
                in_space_of(puppet, puppet->joints[above], puppet_place(puppet, role));
        }
    }
}

static void find_stage(bwi_puppet *puppet) {
    puppet->stage = find_facing(puppet);
    bw_vec3 up = quat_rotate(puppet->stage, vec3(0, 1, 0));
    bw_vec3 pelvis = midpoint(puppet, BW_ROLE_LEFT_UPPER_LEG);
    float height = 0;
    for (body_side side = SIDE_LEFT; side <= SIDE_RIGHT; side++) {
        uint32_t knee = role_on(side, BW_ROLE_LEFT_LOWER_LEG);
        bw_vec3 ankle = puppet_place(puppet, knee + 1);
        puppet->leg_length +=
            (vec3_distance(puppet_place(puppet, knee - 1), puppet_place(puppet, knee)) +
             vec3_distance(puppet_place(puppet, knee), ankle)) /
            2;
        height = max_float(height, vec3_dot(vec3_sub(pelvis, ankle), up));
    }
    puppet->ground = vec3_add_scaled(pelvis, up, -height);
    puppet->pelvis = in_space_of(puppet, puppet->joints[BW_ROLE_HIPS], pelvis);
}

bw_status bwi_puppet_measure(bwi_puppet *puppet, const bw_model *model, const bw_humanoid *humanoid,
                             bwi_arena *arena, bw_error *error) {
    const bw_skeleton *skeleton = &model->skeleton.view;
    bw_humanoid roles = bw_humanoid_default();
    bw_status status = bwi_sized_read(&roles, humanoid, "bw_humanoid", error);
    if (status == BW_OK) {
        status = bwi_humanoid_check(&roles, skeleton, error);
    }
    if (status != BW_OK) {
        return status;
    }
    *puppet = (bwi_puppet){.model = model,
                           .pose = bwi_new(arena, bw_transform, skeleton->joint_count),
                           .placed = bwi_new(arena, bwi_affine, skeleton->joint_count)};
    if (!puppet->pose || !puppet->placed) {
        return bwi_fail_memory(error);
    }
    memcpy(puppet->joints, roles.joints, sizeof roles.joints);
    bwi_puppet_play(puppet, BW_NONE, 0);
    find_stage(puppet);
    if (!(puppet->leg_length > 0)) {
        return bwi_fail(error, BW_ERROR_DEGENERATE, "its legs have no length");
    }
    find_sockets(puppet);
    place_as_modelled(puppet);
    find_tee(puppet);
    return BW_OK;
}

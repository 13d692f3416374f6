// Giving roles to a skeleton's joints. Names find the limbs, and the tree gives what they leave
// open.
#include "model/joint_name.h"
#include "model/model.h"

#include "base/error.h"
#include "base/sized.h"

#include <string.h>

#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

typedef struct joint_facts {
    bwi_joint_name name;
    uint32_t depth;
    uint32_t heir;   // The child with the longest run of joints below it, or BW_NONE.
    uint32_t height; // Joints in that run.
    bool skins;
    bool taken;
} joint_facts;

typedef struct finder {
    const bw_skeleton *skeleton;
    joint_facts *facts;
    bwi_affine *rest;
    uint32_t *joints; // For each role.
} finder;

static void gather_facts(finder *self, const bw_model *model) {
    const uint32_t *parents = self->skeleton->parents;
    bwi_skeleton_pose(&model->skeleton, self->skeleton->rest, self->rest);
    for (uint32_t i = 0; i < self->skeleton->joint_count; i++) {
        uint32_t joint = model->skeleton.order[i];
        self->facts[joint] = (joint_facts){
            .name = bwi_joint_name_read(self->skeleton->names[joint]),
            .depth = parents[joint] == BW_NONE ? 0 : self->facts[parents[joint]].depth + 1,
            .heir = BW_NONE};
    }
    for (uint32_t i = self->skeleton->joint_count; i-- > 0;) {
        uint32_t joint = model->skeleton.order[i];
        joint_facts *parent = parents[joint] == BW_NONE ? NULL : &self->facts[parents[joint]];
        if (parent && !self->facts[joint].name.helper &&
            self->facts[joint].height >= parent->height) {
            parent->height = self->facts[joint].height + 1;
            parent->heir = joint;
        }
    }
    for (uint32_t mesh = 0; mesh < model->mesh_count; mesh++) {
        const bw_mesh *view = &model->meshes[mesh]->view;
        for (uint32_t i = 0; i < view->skin_joint_count; i++) {
            self->facts[view->skin_joints[i]].skins = true;
        }
    }
}

static bool is_free(const finder *self, uint32_t joint, body_side side) {
    const joint_facts *facts = &self->facts[joint];
    return !facts->taken && !facts->name.helper && facts->name.side == side;
}

// Lower is better. What moves the skin comes first, then a plain name, an earlier word, and the
// joint nearest the root. UINT64_MAX is no match.
static uint64_t rank_by_name(const joint_facts *facts, const char *const *words) {
    uint64_t best = UINT64_MAX;
    for (uint64_t i = 0; words[i]; i++) {
        uint64_t before = bwi_joint_name_ends_in(&facts->name, words[i]);
        uint64_t rank = (uint64_t)!facts->skins << 41 | (uint64_t)!facts->name.deforms << 40 |
                        before << 32 | i << 24 | (uint64_t)facts->name.padded << 16 | facts->depth;
        best = before != BW_NONE && rank < best ? rank : best;
    }
    return best;
}

static uint32_t find_named(const finder *self, body_side side, const char *const *words) {
    uint32_t found = BW_NONE;
    uint64_t best = UINT64_MAX;
    for (uint32_t joint = 0; joint < self->skeleton->joint_count; joint++) {
        uint64_t rank =
            is_free(self, joint, side) ? rank_by_name(&self->facts[joint], words) : best;
        if (rank < best) {
            best = rank;
            found = joint;
        }
    }
    return found;
}

static uint32_t give(finder *self, uint32_t role, uint32_t joint) {
    if (joint != BW_NONE && !self->facts[joint].taken) {
        self->facts[joint].taken = true;
        self->joints[role] = joint;
    }
    return self->joints[role];
}

static uint32_t give_named(finder *self, body_side side, uint32_t role, const char *const *words) {
    return give(self, role_on(side, role), find_named(self, side, words));
}

static uint32_t heir_of(const finder *self, uint32_t joint) {
    return joint == BW_NONE ? BW_NONE : self->facts[joint].heir;
}

// "Leg" is the shin to Mixamo, and "hip" the thigh to others. A rig may also number its limb's
// joints under one word.
static void find_leg(finder *self, body_side side) {
    give_named(self, side, BW_ROLE_LEFT_UPPER_LEG,
               WORDS("upperleg", "upleg", "legupper", "thigh", "femur", "hip", "leg"));
    give_named(self, side, BW_ROLE_LEFT_LOWER_LEG,
               WORDS("lowerleg", "lowleg", "leglower", "shin", "calf", "tibia", "knee", "leg"));
    give_named(self, side, BW_ROLE_LEFT_FOOT, WORDS("ankle", "foot", "leg"));
    give_named(self, side, BW_ROLE_LEFT_TOES, WORDS("toebase", "toes", "toe", "ball"));
}

static void find_finger(finder *self, body_side side, uint32_t finger, uint32_t holder) {
    static const char *const words[FINGERS][2] = {{"thumb", "thumb"},
                                                  {"index", "index"},
                                                  {"middle", "mid"},
                                                  {"ring", "ring"},
                                                  {"little", "pinky"}};
    uint32_t first = BW_NONE;
    for (uint32_t joint = 0; joint < self->skeleton->joint_count; joint++) {
        const joint_facts *facts = &self->facts[joint];
        if (is_free(self, joint, side) && bwi_joint_name_ends_in(&facts->name, "hand") == BW_NONE &&
            (bwi_joint_name_has(&facts->name, words[finger][0]) ||
             bwi_joint_name_has(&facts->name, words[finger][1])) &&
            (first == BW_NONE || facts->depth < self->facts[first].depth) &&
            bwi_skeleton_is_within(self->skeleton, joint, holder)) {
            first = joint;
        }
    }
    if (heir_of(self, first) == BW_NONE) {
        return;
    }
    // A fourth joint is either a fingertip or a bone of the palm, which starts close to the wrist.
    bw_vec3 start = self->rest[first].origin;
    if (finger > 0 && self->facts[first].height >= FINGER_JOINTS &&
        vec3_distance(start, self->rest[holder].origin) <
            vec3_distance(start, self->rest[heir_of(self, first)].origin)) {
        first = heir_of(self, first);
    }
    for (uint32_t i = 0; i < FINGER_JOINTS; i++) {
        first = heir_of(self, give(self, finger_role(side, finger) + i, first));
    }
}

// A "shoulder" is the collar bone, unless nothing else is the upper arm.
static void find_arm(finder *self, body_side side) {
    give_named(self, side, BW_ROLE_LEFT_UPPER_ARM,
               WORDS("upperarm", "uparm", "armupper", "humerus", "arm", "shoulder", "shldr"));
    uint32_t forearm =
        give_named(self, side, BW_ROLE_LEFT_LOWER_ARM,
                   WORDS("lowerarm", "forearm", "lowarm", "armlower", "radius", "elbow", "arm"));
    uint32_t hand =
        give_named(self, side, BW_ROLE_LEFT_HAND, WORDS("wrist", "hand", "palm", "arm"));
    give_named(self, side, BW_ROLE_LEFT_SHOULDER, WORDS("clavicle", "collar", "shoulder"));
    for (uint32_t finger = 0; forearm != BW_NONE && finger < FINGERS; finger++) {
        find_finger(self, side, finger, hand == BW_NONE ? forearm : hand);
    }
}

static uint32_t common_ancestor(const finder *self, uint32_t a, uint32_t b) {
    while (a != b && a != BW_NONE && b != BW_NONE) {
        if (self->facts[a].depth > self->facts[b].depth) {
            a = self->skeleton->parents[a];
        } else {
            b = self->skeleton->parents[b];
        }
    }
    return a == b ? a : BW_NONE;
}

static uint32_t fork_of(const finder *self, uint32_t left_role) {
    return common_ancestor(self, self->joints[left_role],
                           self->joints[role_on(SIDE_RIGHT, left_role)]);
}

// The joint with the name may carry the spine alone, beside the legs. Their parent then serves.
static void find_hips(finder *self) {
    uint32_t named = find_named(self, SIDE_MIDDLE, WORDS("hips", "hip", "pelvis"));
    uint32_t fork = common_ancestor(self, fork_of(self, BW_ROLE_LEFT_UPPER_LEG),
                                    fork_of(self, BW_ROLE_LEFT_UPPER_ARM));
    bool carries_all =
        named != BW_NONE && (fork == BW_NONE || common_ancestor(self, named, fork) == named);
    give(self, BW_ROLE_HIPS, carries_all ? named : fork);
    if (named != BW_NONE) {
        self->facts[named].taken = true;
    }
}

// With no name to go by, the neck is what grows from the chest between the arms.
static void find_head(finder *self, uint32_t chest) {
    uint32_t head = give_named(self, SIDE_MIDDLE, BW_ROLE_HEAD, WORDS("head"));
    uint32_t neck = give_named(self, SIDE_MIDDLE, BW_ROLE_NECK, WORDS("neck"));
    for (uint32_t joint = 0; head == BW_NONE && joint < self->skeleton->joint_count; joint++) {
        if (neck == BW_NONE && self->skeleton->parents[joint] == chest &&
            is_free(self, joint, SIDE_MIDDLE) &&
            bwi_joint_name_has(&self->facts[joint].name, "spine")) {
            neck = give(self, BW_ROLE_NECK, joint);
        }
    }
    if (head == BW_NONE && neck != BW_NONE) {
        head = neck;
        while (heir_of(self, head) != BW_NONE &&
               strcmp(self->facts[heir_of(self, head)].name.letters,
                      self->facts[neck].name.letters) == 0) {
            head = heir_of(self, head);
        }
        give(self, BW_ROLE_HEAD, head);
    }
}

// Of the joints from the hips to the chest, the first, the middle and the last get roles.
static void find_spine(finder *self, uint32_t chest) {
    enum { LONGEST = 32 };
    uint32_t path[LONGEST];
    uint32_t count = 0;
    uint32_t base = common_ancestor(self, chest, self->joints[BW_ROLE_HIPS]);
    for (uint32_t at = chest; at != base && count < LONGEST; at = self->skeleton->parents[at]) {
        if (!self->facts[at].taken) {
            path[count++] = at;
        }
    }
    if (count > 0) {
        give(self, BW_ROLE_SPINE, path[count - 1]);
        give(self, BW_ROLE_CHEST, path[(count - 1) / 2]);
        give(self, BW_ROLE_UPPER_CHEST, path[0]);
    }
}

static void find_roles(finder *self) {
    for (body_side side = SIDE_LEFT; side <= SIDE_RIGHT; side++) {
        find_leg(self, side);
        find_arm(self, side);
    }
    find_hips(self);
    uint32_t chest = fork_of(self, BW_ROLE_LEFT_UPPER_ARM);
    if (chest != BW_NONE) {
        find_head(self, chest);
        find_spine(self, chest);
    }
}

bw_status bw_model_find_humanoid(const bw_model *model, bw_humanoid *humanoid, bw_error *error) {
    if (!model) {
        return bwi_fail(error, BW_ERROR_NULL_ARGUMENT, "the model is null");
    }
    bw_humanoid found = bw_humanoid_default();
    bw_status status = bwi_sized_read(&found, humanoid, "bw_humanoid", error);
    if (status != BW_OK) {
        return status;
    }
    found = bw_humanoid_default();
    const bw_skeleton *skeleton = &model->skeleton.view;
    bwi_arena scratch = bwi_arena_sibling(&model->arena);
    finder self = {skeleton, bwi_new(&scratch, joint_facts, skeleton->joint_count),
                   bwi_new(&scratch, bwi_affine, skeleton->joint_count), found.joints};
    if (self.facts && self.rest) {
        gather_facts(&self, model);
        find_roles(&self);
        status = bwi_humanoid_check(&found, skeleton, error);
    } else {
        status = bwi_fail_memory(error);
    }
    bwi_arena_free(&scratch);
    if (status == BW_OK) {
        memcpy(humanoid->joints, found.joints, sizeof found.joints);
    }
    return status;
}

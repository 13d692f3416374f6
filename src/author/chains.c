// The particles of the two bone kinds: which joints take part, and which child turns each.
#include "author/stages.h"

#include "author/tips.h"
#include "author/values.h"

// What one garment makes of one joint.
typedef struct member {
    bool is_in;
    bool is_named; // As a root, or as the first of a list.
    bool is_excluded;
    uint32_t next;  // In its list, or BW_NONE.
    uint32_t above; // The nearest joint over it that is in, or BW_NONE.
    uint32_t last_child;
    uint32_t earlier_sibling;
    uint32_t child_count;
} member;

typedef struct visit {
    uint32_t joint;
    uint32_t parent; // A particle, or BW_NONE.
    bool carried;
} visit;

typedef struct grower {
    bwi_cook *cook;
    bwi_garment *garment;
    bwi_arena scratch;
    bool is_listed; // By "joints", and not by "roots".
    bool is_spring;
    bool follows_first;
    bwi_tip_rule tip;
    member *members;
    uint32_t *heads; // The joints that are named, in the setup's order.
    uint32_t head_count;
    visit *stack;
    uint32_t depth;

    uint32_t count;
    uint32_t *joints;
    uint32_t *parents;
    bw_vec3 *positions;
    bw_vec3 *tips;
    bool *carried;
} grower;

static const char *name_of(const grower *work, uint32_t joint) {
    return work->cook->outfit->skeleton.view.names[joint];
}

static bw_vec3 origin_of(const grower *work, uint32_t joint) {
    return work->cook->stance.joints[joint].origin;
}

static void name_head(grower *work, uint32_t joint) {
    if (!work->members[joint].is_named) {
        work->heads[work->head_count++] = joint;
    }
    work->members[joint].is_named = work->members[joint].is_in = true;
}

static bool read_roots(grower *work, bool with_subtrees) {
    bwi_cook *cook = work->cook;
    bw_value roots = value_of(cook, work->garment->value, "roots");
    bw_value excluded = value_of(cook, work->garment->value, "exclude");
    uint32_t joint = 0;
    for (uint32_t i = 0; i < item_count(cook, excluded); i++) {
        if (!bwi_read_joint(cook, item_at(cook, excluded, i), &joint)) {
            return false;
        }
        work->members[joint].is_excluded = true;
    }
    for (uint32_t i = 0; i < item_count(cook, roots); i++) {
        if (!bwi_read_joint(cook, item_at(cook, roots, i), &joint)) {
            return false;
        }
        if (work->members[joint].is_excluded) {
            return bwi_refuse(cook, item_at(cook, roots, i), BW_ERROR_CONFLICT,
                              "the root \"%.100s\" is also excluded", name_of(work, joint));
        }
        name_head(work, joint);
    }
    const bwi_skeleton *skeleton = &cook->outfit->skeleton;
    for (uint32_t i = 0; with_subtrees && i < skeleton->view.joint_count; i++) {
        uint32_t parent = skeleton->view.parents[skeleton->order[i]];
        member *child = &work->members[skeleton->order[i]];
        child->is_in |= parent != BW_NONE && work->members[parent].is_in && !child->is_excluded;
    }
    return true;
}

static bool append_to_chain(grower *work, bw_value value, uint32_t last, uint32_t joint) {
    const bw_skeleton *skeleton = &work->cook->outfit->skeleton.view;
    if (last != BW_NONE && bwi_skeleton_is_within(skeleton, last, joint)) {
        return bwi_refuse(work->cook, value, BW_ERROR_CYCLE,
                          "the chain makes a cycle, from \"%.100s\" back to \"%.100s\"",
                          name_of(work, last), name_of(work, joint));
    }
    if (work->members[joint].is_in) {
        return bwi_refuse(work->cook, value, BW_ERROR_CONFLICT, "joint \"%.100s\" is listed twice",
                          name_of(work, joint));
    }
    if (last == BW_NONE) {
        name_head(work, joint);
        return true;
    }
    work->members[last].next = joint;
    work->members[joint].is_in = true;
    return bwi_skeleton_is_within(skeleton, joint, last) ||
           bwi_refuse(work->cook, value, BW_ERROR_CONFLICT,
                      "joint \"%.100s\" is not below \"%.100s\"", name_of(work, joint),
                      name_of(work, last));
}

static bool read_chain(grower *work, bw_value list) {
    bool ok = bwi_expect(work->cook, list, BW_VALUE_LIST);
    uint32_t last = BW_NONE;
    for (uint32_t i = 0; ok && i < value_count(work->cook, list); i++) {
        bw_value value = value_at(work->cook, list, i);
        uint32_t joint = 0;
        ok = bwi_read_joint(work->cook, value, &joint) && append_to_chain(work, value, last, joint);
        last = joint;
    }
    return ok;
}

static bool read_lists(grower *work) {
    bwi_cook *cook = work->cook;
    bw_value lists = value_of(cook, work->garment->value, "joints");
    if (bw_setup_type(cook->setup, value_at(cook, lists, 0)) != BW_VALUE_LIST) {
        return read_chain(work, lists);
    }
    bool ok = bwi_expect(cook, lists, BW_VALUE_LIST);
    for (uint32_t i = 0; ok && i < value_count(cook, lists); i++) {
        ok = read_chain(work, value_at(cook, lists, i));
    }
    return ok;
}

static bool read_members(grower *work) {
    static const char *const branches[] = {"mean", "first", NULL};
    static const char *const for_roots[] = {"roots", "exclude", "subtree", "branch"};
    bwi_cook *cook = work->cook;
    bw_value garment = work->garment->value;
    for (size_t i = 0; work->is_listed && i < sizeof for_roots / sizeof *for_roots; i++) {
        if (value_of(cook, garment, for_roots[i]).id) {
            return bwi_refuse(cook, garment, BW_ERROR_CONFLICT, "\"%s\" cannot go with \"joints\"",
                              for_roots[i]);
        }
    }
    bool with_subtrees = !work->is_spring;
    uint32_t branch = 0;
    bool ok = bwi_read_boolean(cook, value_of(cook, garment, "subtree"), &with_subtrees) &&
              bwi_read_choice(cook, value_of(cook, garment, "branch"), branches, &branch) &&
              bwi_read_tip_rule(cook, value_of(cook, garment, "tip"), &work->tip);
    work->follows_first = branch == 1;
    return ok && (work->is_listed ? read_lists(work) : read_roots(work, with_subtrees));
}

static bool join_members(grower *work) {
    const bwi_skeleton *skeleton = &work->cook->outfit->skeleton;
    member *members = work->members;
    for (uint32_t i = 0; i < skeleton->view.joint_count; i++) {
        uint32_t parent = skeleton->view.parents[skeleton->order[i]];
        bool is_near = parent == BW_NONE || members[parent].is_in;
        members[skeleton->order[i]].above = is_near ? parent : members[parent].above;
    }
    for (uint32_t joint = 0; joint < skeleton->view.joint_count; joint++) {
        member *child = &members[joint];
        if (child->next != BW_NONE && members[child->next].above != joint) {
            return bwi_refuse(work->cook, work->garment->value, BW_ERROR_CONFLICT,
                              "joint \"%.100s\" is in one chain, and between two of another",
                              name_of(work, members[child->next].above));
        }
        if (child->is_in && child->above != BW_NONE) {
            child->earlier_sibling = members[child->above].last_child;
            members[child->above].last_child = joint;
            members[child->above].child_count++;
        }
    }
    return true;
}

static uint32_t add_particle(grower *work, visit at, bw_vec3 offset) {
    bwi_affine to_joint = bwi_affine_inverse(&work->cook->stance.joints[at.joint]);
    work->joints[work->count] = at.joint;
    work->parents[work->count] = at.parent;
    work->carried[work->count] = at.carried;
    work->positions[work->count] = vec3_add(origin_of(work, at.joint), offset);
    work->tips[work->count] = affine_vector(&to_joint, offset);
    return work->count++;
}

static bool has_length(const grower *work, uint32_t joint, uint32_t child) {
    return vec3_distance(origin_of(work, joint), origin_of(work, child)) > BWI_SHORTEST_BONE;
}

// The child that the joint points at, or BW_NONE.
static uint32_t steering_child(const grower *work, uint32_t joint) {
    const member *parent = &work->members[joint];
    if (work->is_listed || parent->child_count == 0) {
        return parent->next;
    }
    uint32_t first = parent->last_child;
    while (work->members[first].earlier_sibling != BW_NONE) {
        first = work->members[first].earlier_sibling;
    }
    return parent->child_count == 1 || work->follows_first ? first : BW_NONE;
}

// From a joint that points at no child to its tip, or zero.
static bw_vec3 offset_of_tip(const grower *work, visit at) {
    const member *end = &work->members[at.joint];
    if (!work->is_listed && end->child_count > 0) {
        bw_vec3 sum = {0};
        for (uint32_t c = end->last_child; c != BW_NONE; c = work->members[c].earlier_sibling) {
            sum = vec3_add(sum, vec3_sub(origin_of(work, c), origin_of(work, at.joint)));
        }
        return vec3_scale(sum, 1 / (float)end->child_count);
    }
    bool is_alone = at.parent == BW_NONE || (work->is_listed && end->is_named);
    if (is_alone && end->is_named && !work->tip.is_given) {
        return vec3(0, 0, 0);
    }
    return bwi_place_tip(work->cook, &work->tip, at.joint,
                         is_alone ? BW_NONE : work->joints[at.parent]);
}

// The last child goes on first, so that the first comes off first.
static void push_children(grower *work, uint32_t joint, uint32_t particle, uint32_t swinging) {
    for (uint32_t child = work->members[joint].last_child; child != BW_NONE;
         child = work->members[child].earlier_sibling) {
        work->stack[work->depth++] =
            (visit){child, particle, .carried = particle != BW_NONE && child != swinging};
    }
}

static bool claim_joint(grower *work, uint32_t joint) {
    const bwi_garment **owner = &work->cook->garment_of_joint[joint];
    if (*owner) {
        return bwi_refuse(work->cook, work->garment->value, BW_ERROR_CONFLICT,
                          "joint \"%.100s\" is already in the garment \"%.100s\"",
                          name_of(work, joint), (*owner)->pattern->info.name);
    }
    *owner = work->garment;
    return affine_determinant(&work->cook->stance.joints[joint]) != 0 ||
           bwi_refuse(work->cook, work->garment->value, BW_ERROR_DEGENERATE,
                      "joint \"%.100s\" has a scale of 0", name_of(work, joint));
}

static bool grow_joint(grower *work, visit at) {
    const member *joint = &work->members[at.joint];
    uint32_t child = steering_child(work, at.joint);
    bool swings = child != BW_NONE && has_length(work, at.joint, child);
    bool is_held = at.parent == BW_NONE && !work->is_spring;
    if (is_held && !swings && joint->child_count > 0 && !work->is_listed && !work->follows_first) {
        push_children(work, at.joint, BW_NONE, BW_NONE);
        return true;
    }
    bw_vec3 offset = child == BW_NONE ? offset_of_tip(work, at) : vec3(0, 0, 0);
    bool has_tip = vec3_length(offset) > BWI_SHORTEST_BONE;
    if (is_held && !has_tip && joint->child_count == 0) {
        return !joint->is_named ||
               bwi_refuse(work->cook, work->garment->value, BW_ERROR_DEGENERATE,
                          "the chain at \"%.100s\" has one joint, so nothing swings; start it "
                          "higher up, or give it a \"tip\"",
                          name_of(work, at.joint));
    }
    if (child != BW_NONE && !swings) {
        bwi_error_set(bwi_outfit_add_warning(work->cook->outfit), BW_ERROR_DEGENERATE,
                      "the bone from \"%.100s\" to \"%.100s\" has no length, and stays rigid",
                      name_of(work, at.joint), name_of(work, child));
    }
    uint32_t particle = add_particle(work, at, vec3(0, 0, 0));
    if (has_tip) {
        add_particle(work, (visit){at.joint, particle, .carried = false}, offset);
    }
    push_children(work, at.joint, particle, swings ? child : BW_NONE);
    return claim_joint(work, at.joint);
}

static bool grow(grower *work) {
    for (uint32_t i = work->head_count; i-- > 0;) {
        if (work->members[work->heads[i]].above == BW_NONE) {
            work->stack[work->depth++] = (visit){work->heads[i], BW_NONE, .carried = false};
        }
    }
    bool ok = true;
    while (ok && work->depth > 0) {
        ok = grow_joint(work, work->stack[--work->depth]);
    }
    if (ok && work->count == 0 && work->head_count > 0) {
        return bwi_refuse(work->cook, work->garment->value, BW_ERROR_DEGENERATE,
                          "each chain below \"%.100s\" has one joint and no tip, so nothing swings",
                          name_of(work, work->heads[0]));
    }
    return ok && (work->count > 0 || bwi_refuse(work->cook, work->garment->value, BW_ERROR_MISSING,
                                                "the garment names no joint"));
}

static bool fill_pattern(const grower *work) {
    bwi_arena *arena = &work->cook->outfit->arena;
    bwi_pattern *pattern = work->garment->pattern;
    uint32_t count = work->count;
    bool *fixed = bwi_new(arena, bool, count);
    for (uint32_t i = 0; fixed && i < count; i++) {
        fixed[i] = work->parents[i] == BW_NONE && !work->is_spring;
    }
    pattern->info.particle_count = count;
    pattern->info.fixed = fixed;
    pattern->info.rest_positions = bwi_arena_copy(arena, work->positions, count, sizeof(bw_vec3));
    pattern->info.joints = bwi_arena_copy(arena, work->joints, count, sizeof(uint32_t));
    pattern->info.parents = bwi_arena_copy(arena, work->parents, count, sizeof(uint32_t));
    pattern->tips = bwi_arena_copy(arena, work->tips, count, sizeof(bw_vec3));
    pattern->carried = bwi_arena_copy(arena, work->carried, count, sizeof(bool));
    return cook_has_memory(work->cook);
}

// A tip that steers a branch takes its place from the chains that go on past it.
static bool measure_hang(const grower *work) {
    bwi_garment *garment = work->garment;
    bwi_geodesic *hang = bwi_new(&work->cook->scratch, bwi_geodesic, work->count);
    garment->reaches = bwi_new(&work->cook->scratch, float, work->count);
    garment->hang = hang;
    if (!cook_has_memory(work->cook)) {
        return false;
    }
    for (uint32_t i = 0; i < work->count; i++) {
        uint32_t parent = work->parents[i];
        hang[i] = parent == BW_NONE ? (bwi_geodesic){i, 0} : hang[parent];
        if (parent != BW_NONE) {
            hang[i].distance += vec3_distance(work->positions[i], work->positions[parent]);
        }
        garment->reaches[i] = hang[i].distance;
        garment->length = max_float(garment->length, hang[i].distance);
    }
    for (uint32_t i = work->count; i-- > 0;) {
        if (work->parents[i] != BW_NONE) {
            float *reach = &garment->reaches[work->parents[i]];
            *reach = max_float(*reach, garment->reaches[i]);
            garment->reaches[i] = is_tip(garment->pattern, i) ? *reach : garment->reaches[i];
        }
    }
    return true;
}

static bool start_grower(grower *work) {
    size_t count = work->cook->outfit->skeleton.view.joint_count;
    bwi_arena *scratch = &work->scratch;
    work->members = bwi_new(scratch, member, count);
    work->heads = bwi_new(scratch, uint32_t, count);
    work->stack = bwi_new(scratch, visit, count);
    work->joints = bwi_new(scratch, uint32_t, 2 * count);
    work->parents = bwi_new(scratch, uint32_t, 2 * count);
    work->positions = bwi_new(scratch, bw_vec3, 2 * count);
    work->tips = bwi_new(scratch, bw_vec3, 2 * count);
    work->carried = bwi_new(scratch, bool, 2 * count);
    for (size_t joint = 0; work->members && joint < count; joint++) {
        work->members[joint] = (member){.next = BW_NONE, .last_child = BW_NONE};
    }
    return !scratch->failed;
}

bool bwi_make_chains(bwi_cook *cook, bwi_garment *garment) {
    grower work = {cook, garment, bwi_arena_sibling(&cook->scratch),
                   .is_listed = value_of(cook, garment->value, "joints").id != 0,
                   .is_spring = is_spring(garment)};
    bool ok = start_grower(&work) && read_members(&work) && join_members(&work) && grow(&work) &&
              fill_pattern(&work) && measure_hang(&work);
    bwi_arena_free(&work.scratch);
    return ok;
}

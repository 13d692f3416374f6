// The branches of a skeleton that should swing: those named so, and on a humanoid any long one that
// is no part of the body and hangs down. One that the clips move is left to them.
#include "author/search.h"

// Of a joint and all below it.
typedef struct branch {
    uint32_t weighted; // Joints that move a vertex.
    bool has_role;
    bool is_animated;
    float lowest;
    const bwi_hint *hint; // The joint's own.
} branch;

static bool changes(const bw_channel *channel) {
    size_t stride =
        (size_t)channel->width * (channel->interpolation == BW_INTERPOLATION_CUBIC ? 3 : 1);
    for (size_t i = stride; i < stride * channel->key_count; i++) {
        if (fabsf(channel->values[i] - channel->values[i % stride]) > 1e-3f) {
            return true;
        }
    }
    return false;
}

static void mark_joints(const bwi_search *search, branch *branches) {
    const bw_model *model = search->cook->model;
    for (uint32_t vertex = 0; vertex < search->figure.vertex_count; vertex++) {
        bwi_blend skin = bwi_surface_skin(search->cook, &search->figure, vertex);
        for (uint32_t i = 0; i < skin.count; i++) {
            branches[skin.sources[i]].weighted = 1;
        }
    }
    for (uint32_t role = 0; role < BW_ROLE_COUNT; role++) {
        if (search->humanoid.joints[role] != BW_NONE) {
            branches[search->humanoid.joints[role]].has_role = true;
        }
    }
    for (uint32_t clip = 0; clip < bw_model_clip_count(model); clip++) {
        for (uint32_t i = 0; i < bw_model_channel_count(model, clip); i++) {
            const bw_channel *channel = bw_model_channel(model, clip, i);
            branch *moved = &branches[channel->joint];
            moved->is_animated = moved->is_animated || changes(channel);
        }
    }
}

static void sum_branches(const bwi_search *search, branch *branches) {
    const bwi_skeleton *skeleton = &search->cook->outfit->skeleton;
    for (uint32_t joint = 0; joint < skeleton->view.joint_count; joint++) {
        branches[joint].lowest = vec3_dot(search->cook->stance.joints[joint].origin, search->up);
        branches[joint].hint = bwi_hint_of(skeleton->view.names[joint]);
    }
    for (uint32_t i = skeleton->view.joint_count; i-- > 0;) {
        const branch *own = &branches[skeleton->order[i]];
        uint32_t parent = skeleton->view.parents[skeleton->order[i]];
        if (parent != BW_NONE) {
            branch *above = &branches[parent];
            above->weighted += own->weighted;
            above->has_role |= own->has_role;
            above->is_animated |= own->is_animated;
            above->lowest = min_float(above->lowest, own->lowest);
        }
    }
}

// What hangs from a limb with no name to say so is a twist joint, a finger or a prop.
static bool is_on_trunk(const bwi_search *search, uint32_t joint) {
    for (uint32_t role = BW_ROLE_HIPS; role <= BW_ROLE_HEAD; role++) {
        if (search->humanoid.joints[role] == joint) {
            return true;
        }
    }
    return false;
}

// A null reason is no candidate.
static bwi_verdict judge_branch(const bwi_search *search, const branch *branches, uint32_t joint) {
    const branch *own = &branches[joint];
    uint32_t parent = bw_model_skeleton(search->cook->model)->parents[joint];
    if (own->has_role || own->weighted < 2 || own->hint->kind == BWI_HINT_RIGID) {
        return (bwi_verdict){0};
    }
    bool is_named = own->hint->kind != BWI_HINT_NONE;
    if (!is_named && !is_on_trunk(search, parent)) {
        return (bwi_verdict){0};
    }
    if (own->is_animated) {
        return (bwi_verdict){.reason = "the clips move it"};
    }
    if (is_named) {
        return (bwi_verdict){true, .reason = "it is named as a chain, and moves the skin"};
    }
    float drop = vec3_dot(search->cook->stance.joints[joint].origin, search->up) - own->lowest;
    if (drop < search->height / 12) {
        return (bwi_verdict){.reason = "it does not hang"};
    }
    return (bwi_verdict){true, .reason = "it is no part of the body, hangs, and has no animation"};
}

// Chains of one name are one garment, so that those of a skirt are linked.
static void add_chain(bwi_search *search, const branch *branches, bw_value *garments,
                      uint32_t joint) {
    const bw_skeleton *skeleton = bw_model_skeleton(search->cook->model);
    const bwi_hint *hint = branches[joint].hint;
    for (uint32_t other = 0; hint->word && other < skeleton->joint_count; other++) {
        if (garments[other].id && branches[other].hint == hint) {
            bw_value roots = bw_setup_find(search->setup, garments[other], "roots");
            bw_setup_set_text(search->setup, roots, NULL, skeleton->names[joint]);
            return;
        }
    }
    garments[joint] = bw_setup_add_chain(search->setup, skeleton->names[joint]);
    if (hint->preset) {
        bw_setup_set_text(search->setup, garments[joint], "preset", hint->preset);
    }
}

bool bwi_search_chains(bwi_search *search) {
    const bwi_skeleton *skeleton = &search->cook->outfit->skeleton;
    branch *branches = bwi_new(&search->cook->scratch, branch, skeleton->view.joint_count);
    bw_value *garments = bwi_new(&search->cook->scratch, bw_value, skeleton->view.joint_count);
    if (!branches || !garments) {
        return false;
    }
    mark_joints(search, branches);
    sum_branches(search, branches);
    for (uint32_t i = 0; i < skeleton->view.joint_count; i++) {
        uint32_t joint = skeleton->order[i];
        uint32_t parent = skeleton->view.parents[joint];
        if (parent == BW_NONE || search->swings[parent]) {
            search->swings[joint] = parent != BW_NONE;
            continue;
        }
        bwi_verdict verdict = judge_branch(search, branches, joint);
        search->swings[joint] = verdict.swings || (verdict.reason && branches[joint].hint->word);
        if (verdict.swings) {
            add_chain(search, branches, garments, joint);
        }
        if (verdict.reason) {
            bwi_search_note(search, (bw_candidate){.name = skeleton->view.names[joint],
                                                   .is_chain = true,
                                                   .chosen = verdict.swings,
                                                   .reason = verdict.reason});
        }
    }
    return true;
}

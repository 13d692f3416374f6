#include "cli/rig_facts.h"

#include "cli/terminal.h"
#include "formats/gltf_format.h"
#include "formats/vrm.h"
#include "mesh/skeleton.h"

typedef struct joint_tally {
    uint32_t joints;   // In its subtree.
    uint32_t weighted; // Those of them that move a vertex.
    bool claimed;      // A role or a spring has it, or a joint below it.
    bool is_extremity; // It is a hand, a foot or a part of one.
} joint_tally;

static json_t *humanoid_json(const bw_humanoid *humanoid, const bw_skeleton *skeleton,
                             joint_tally *tallies) {
    json_t *roles = json_object();
    for (uint32_t role = 0; role < BW_ROLE_COUNT; role++) {
        uint32_t joint = humanoid->joints[role];
        uint32_t left = role < BW_ROLE_RIGHT_UPPER_LEG
                            ? role
                            : role - BW_ROLE_RIGHT_UPPER_LEG + BW_ROLE_LEFT_UPPER_LEG;
        if (joint != BW_NONE) {
            json_object_set_new(roles, bw_role_name(role), json_string(skeleton->names[joint]));
            tallies[joint].claimed = true;
            tallies[joint].is_extremity =
                left >= BW_ROLE_LEFT_HAND || left == BW_ROLE_LEFT_FOOT || left == BW_ROLE_LEFT_TOES;
        }
    }
    return roles;
}

static json_t *springs_json(const asset *source, joint_tally *tallies, bwi_arena *arena) {
    vrm_springs springs;
    bw_error error;
    if (vrm_read_springs(source, arena, &springs, &error) != BW_OK) {
        cli_line(stderr, "billow: warning: %s", error.message);
    }
    const char *const *names = bw_model_skeleton(source->model)->names;
    json_t *list = json_array();
    for (uint32_t i = 0; i < springs.spring_count; i++) {
        const vrm_spring *spring = &springs.springs[i];
        json_array_append_new(list,
                              json_pack("{ss?sssisiss?}", "name", spring->name, "root",
                                        names[spring->bones[0].joint], "joints", spring->bone_count,
                                        "colliders", spring->collider_count, "center",
                                        spring->center == BW_NONE ? NULL : names[spring->center]));
        for (uint32_t k = 0; k < spring->bone_count; k++) {
            tallies[spring->bones[k].joint].claimed = true;
        }
    }
    return list;
}

static void tally_subtrees(const bw_model *model, const bwi_skeleton *skeleton,
                           joint_tally *tallies) {
    for (uint32_t i = 0; i < bw_model_mesh_count(model); i++) {
        const bw_mesh *mesh = bw_model_mesh(model, i);
        size_t count =
            mesh->skin_joint_count ? (size_t)mesh->vertex_count * mesh->influence_count : 0;
        for (size_t k = 0; k < count; k++) {
            tallies[mesh->skin_joints[mesh->influences[k]]].weighted |= mesh->weights[k] > 0;
        }
    }
    for (uint32_t i = skeleton->view.joint_count; i-- > 0;) {
        uint32_t joint = skeleton->order[i];
        uint32_t parent = skeleton->view.parents[joint];
        tallies[joint].joints++;
        if (parent != BW_NONE) {
            tallies[parent].joints += tallies[joint].joints;
            tallies[parent].weighted += tallies[joint].weighted;
            tallies[parent].claimed = tallies[parent].claimed || tallies[joint].claimed;
        }
    }
}

// A chain has at least two joints that move the skin. On a humanoid it is any such branch that
// is no part of the body, and on anything else it must be named as one.
static json_t *chains_json(const bw_skeleton *skeleton, const joint_tally *tallies, bool human,
                           const json_t *named) {
    json_t *list = json_array();
    for (uint32_t joint = 0; joint < skeleton->joint_count; joint++) {
        uint32_t parent = skeleton->parents[joint];
        if (parent == BW_NONE || tallies[joint].claimed || tallies[joint].weighted < 2) {
            continue;
        }
        if (human ? tallies[parent].claimed && !tallies[parent].is_extremity
                  : json_object_get(named, skeleton->names[joint]) != NULL) {
            json_array_append_new(list, json_pack("{sssi}", "root", skeleton->names[joint],
                                                  "joints", tallies[joint].joints));
        }
    }
    return list;
}

bool cli_add_rig_facts(json_t *facts, const asset *source, const json_t *named_chains,
                       bwi_arena *arena) {
    const bw_skeleton *skeleton = bw_model_skeleton(source->model);
    joint_tally *tallies = bwi_new(arena, joint_tally, skeleton->joint_count);
    bwi_skeleton ordered;
    if (!tallies || bwi_skeleton_copy(&ordered, skeleton, arena, NULL) != BW_OK) {
        return false;
    }
    bw_humanoid humanoid;
    bool human = asset_find_humanoid(source, &humanoid, NULL) == BW_OK;
    int failed = json_object_set_new(
        facts, "humanoid", human ? humanoid_json(&humanoid, skeleton, tallies) : json_null());
    failed |= json_object_set_new(facts, "springs", springs_json(source, tallies, arena));
    tally_subtrees(source->model, &ordered, tallies);
    return (failed | json_object_set_new(facts, "chains",
                                         chains_json(skeleton, tallies, human, named_chains))) == 0;
}

static void print_limb(const json_t *roles, const char *label, uint32_t first, uint32_t last) {
    cli_print(stdout, "  %-10s", label);
    const char *joiner = "";
    for (uint32_t role = first; role <= last; role++) {
        const char *joint = gltf_text(roles, bw_role_name(role), NULL);
        if (joint) {
            cli_print(stdout, "%s%s", joiner, joint);
            joiner = " > ";
        }
    }
    cli_line(stdout, "%s", "");
}

static void print_chains(const json_t *chains, const char *heading) {
    if (json_array_size(chains) > 0) {
        cli_line(stdout, "\n%s", heading);
    }
    for (size_t i = 0; i < json_array_size(chains); i++) {
        const json_t *chain = json_array_get(chains, i);
        uint32_t joints = gltf_whole(chain, "joints", 0);
        uint32_t colliders = gltf_whole(chain, "colliders", 0);
        cli_print(stdout, "  %s: %u joint%s", gltf_text(chain, "root", ""), joints,
                  cli_plural(joints));
        if (colliders > 0) {
            cli_print(stdout, ", %u collider%s", colliders, cli_plural(colliders));
        }
        cli_line(stdout, "%s", "");
    }
}

void cli_print_rig_facts(const json_t *facts) {
    const json_t *roles = json_object_get(facts, "humanoid");
    if (json_is_object(roles)) {
        cli_line(stdout, "\nhumanoid, so it takes --motion:");
        print_limb(roles, "trunk", BW_ROLE_HIPS, BW_ROLE_HEAD);
        print_limb(roles, "left arm", BW_ROLE_LEFT_SHOULDER, BW_ROLE_LEFT_HAND);
        print_limb(roles, "right arm", BW_ROLE_RIGHT_SHOULDER, BW_ROLE_RIGHT_HAND);
        print_limb(roles, "left leg", BW_ROLE_LEFT_UPPER_LEG, BW_ROLE_LEFT_TOES);
        print_limb(roles, "right leg", BW_ROLE_RIGHT_UPPER_LEG, BW_ROLE_RIGHT_TOES);
    }
    print_chains(json_object_get(facts, "springs"), "VRM springs, which need no option:");
    print_chains(json_object_get(facts, "chains"), "likely roots for --chain:");
}

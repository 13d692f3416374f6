#include "author/tips.h"

#include "author/colliders.h"
#include "author/surface.h"
#include "author/values.h"

// In metres, for a joint with nothing to measure it by.
static const float fallback_length = 0.07f;

// The vertices that a joint moves, summed by their weights.
typedef struct bwi_load {
    bw_vec3 offset; // From the joint.
    float weight;
} bwi_load;

static void add_loads(const bwi_cook *cook, uint32_t index, bwi_load *loads) {
    const bw_mesh *mesh = bw_model_mesh(cook->model, index);
    for (uint32_t vertex = 0; vertex < mesh->vertex_count; vertex++) {
        bw_vec3 point = affine_point(&cook->stance.meshes[index], bwi_mesh_position(mesh, vertex));
        bwi_blend skin = bwi_mesh_skin(mesh, vertex);
        for (uint32_t i = 0; i < skin.count; i++) {
            uint32_t joint = mesh_slot_joint(mesh, skin.sources[i]);
            bw_vec3 offset = vec3_sub(point, cook->stance.joints[joint].origin);
            loads[joint].offset = vec3_add_scaled(loads[joint].offset, offset, skin.weights[i]);
            loads[joint].weight += skin.weights[i];
        }
    }
}

static bool weigh_joints(bwi_cook *cook) {
    bwi_load *loads = bwi_new(&cook->scratch, bwi_load, cook->outfit->skeleton.view.joint_count);
    for (uint32_t i = 0; loads && i < bw_model_mesh_count(cook->model); i++) {
        add_loads(cook, i, loads);
    }
    cook->loads = loads;
    return loads != NULL;
}

bool bwi_read_tip_rule(bwi_cook *cook, bw_value value, bwi_tip_rule *rule) {
    bw_value_type type = bw_setup_type(cook->setup, value);
    *rule = (bwi_tip_rule){value.id != 0, .form = BWI_TIP_OFFSET};
    if (type == BW_VALUE_NUMBER) {
        rule->form = BWI_TIP_LENGTH;
        return bwi_read_real(cook, value, 0, BWI_MAX_COORDINATE, &rule->length);
    }
    if (type == BW_VALUE_LIST) {
        return bwi_read_vec3(cook, value, &rule->offset);
    }
    if (value.id && type != BW_VALUE_BOOLEAN) {
        return bwi_refuse(cook, value, BW_ERROR_WRONG_TYPE,
                          "expected true, false, a length or an offset");
    }
    if (value.id && !bw_setup_boolean(cook->setup, value)) {
        return true;
    }
    rule->form = BWI_TIP_CHOSEN;
    return cook->loads || weigh_joints(cook);
}

// From the nearest joint at or above `before` that is somewhere else, or else downward.
static bw_vec3 line_into(const bwi_cook *cook, uint32_t joint, uint32_t before) {
    const uint32_t *parents = cook->outfit->skeleton.view.parents;
    for (uint32_t from = before == BW_NONE ? parents[joint] : before; from != BW_NONE;
         from = parents[from]) {
        bw_vec3 line =
            vec3_sub(cook->stance.joints[joint].origin, cook->stance.joints[from].origin);
        if (vec3_length(line) > BWI_SHORTEST_BONE) {
            return line;
        }
    }
    return vec3_scale(cook->outfit->up, -fallback_length);
}

// A bone is about twice as long as the way to the middle of what it moves. A joint that moves
// nothing, after one that does, only marks the end, and is a tip already.
static bw_vec3 choose_tip(const bwi_cook *cook, uint32_t joint, uint32_t before, bw_vec3 line) {
    const bwi_load *load = &cook->loads[joint];
    if (load->weight == 0) {
        return before != BW_NONE && cook->loads[before].weight > 0 ? vec3(0, 0, 0) : line;
    }
    bw_vec3 across = vec3_scale(load->offset, 2 / load->weight);
    if (before == BW_NONE) {
        return vec3_length(across) > 100 * BWI_SHORTEST_BONE ? across : line;
    }
    return vec3_scale(line, clamp_float(vec3_dot(across, line) / vec3_dot(line, line), 0.5f, 2));
}

bw_vec3 bwi_place_tip(const bwi_cook *cook, const bwi_tip_rule *rule, uint32_t joint,
                      uint32_t before) {
    if (rule->form == BWI_TIP_OFFSET) {
        bwi_affine axes = bwi_collider_to_rest(cook, joint);
        return affine_vector(&axes, rule->offset);
    }
    bw_vec3 line = line_into(cook, joint, before);
    return rule->form == BWI_TIP_LENGTH ? vec3_scale(vec3_unit(line), rule->length)
                                        : choose_tip(cook, joint, before, line);
}

#include "scenes/setup_edit.h"

void setup_make_manual(bw_setup *setup) {
    bw_setup_set_boolean(setup, bw_setup_root(setup), "automatic", false);
}

void setup_set_vector(bw_setup *setup, bw_value parent, const char *key, bw_vec3 vector) {
    bw_value list = bw_setup_set_list(setup, parent, key);
    bw_setup_set_number(setup, list, NULL, vector.x);
    bw_setup_set_number(setup, list, NULL, vector.y);
    bw_setup_set_number(setup, list, NULL, vector.z);
}

void setup_set_parameter(bw_setup *setup, bw_value garment, bw_cloth_parameter parameter,
                         float value) {
    bw_value parameters = bw_setup_find(setup, garment, "parameters");
    if (!parameters.id) {
        parameters = bw_setup_set_object(setup, garment, "parameters");
    }
    bw_setup_set_number(setup, parameters, bw_parameter_at(BW_PARAMETERS_CLOTH, parameter)->name,
                        value);
}

static bw_value append_object(bw_setup *setup, bw_value parent, const char *list_key) {
    bw_value list = bw_setup_find(setup, parent, list_key);
    return bw_setup_set_object(setup, list.id ? list : bw_setup_set_list(setup, parent, list_key),
                               NULL);
}

bw_value setup_add_fixed_rule(bw_setup *setup, bw_value garment) {
    return append_object(setup, garment, "fixed");
}

bw_value setup_add_collider(bw_setup *setup, const char *shape, const char *joint) {
    bw_value collider = append_object(setup, bw_setup_root(setup), "colliders");
    bw_setup_set_text(setup, collider, "shape", shape);
    if (joint) {
        bw_setup_set_text(setup, collider, "joint", joint);
    }
    return collider;
}

void setup_add_capsule(bw_setup *setup, const char *joint, bw_vec3 start, float radius, bw_vec3 end,
                       float end_radius) {
    bw_value capsule = setup_add_collider(setup, "capsule", joint);
    setup_set_vector(setup, capsule, "center", start);
    bw_setup_set_number(setup, capsule, "radius", radius);
    setup_set_vector(setup, capsule, "end", end);
    bw_setup_set_number(setup, capsule, "end_radius", end_radius);
}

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

static bw_value object_at(bw_setup *setup, bw_value parent, const char *key) {
    bw_value object = bw_setup_find(setup, parent, key);
    return object.id ? object : bw_setup_set_object(setup, parent, key);
}

static const char *key_of(bw_cloth_parameter parameter) {
    return bw_parameter_at(BW_PARAMETERS_CLOTH, parameter)->name;
}

void setup_set_parameter(bw_setup *setup, bw_value garment, bw_cloth_parameter parameter,
                         float value) {
    bw_value parameters = object_at(setup, garment, "parameters");
    if (bw_parameter_at(BW_PARAMETERS_CLOTH, parameter)->type == BW_PARAMETER_BOOLEAN) {
        bw_setup_set_boolean(setup, parameters, key_of(parameter), value != 0);
    } else {
        bw_setup_set_number(setup, parameters, key_of(parameter), value);
    }
}

bw_value setup_add_map(bw_setup *setup, bw_value garment, bw_cloth_parameter parameter) {
    return bw_setup_set_object(setup, object_at(setup, garment, "maps"), key_of(parameter));
}

void setup_map_ramp(bw_setup *setup, bw_value garment, bw_cloth_parameter parameter, float at_pins,
                    float at_hem) {
    bw_value curve = bw_setup_set_list(setup, setup_add_map(setup, garment, parameter), "curve");
    for (int place = 0; place <= 1; place++) {
        bw_value point = bw_setup_set_list(setup, curve, NULL);
        bw_setup_set_number(setup, point, NULL, place);
        bw_setup_set_number(setup, point, NULL, place == 0 ? at_pins : at_hem);
    }
}

static bw_value list_at(bw_setup *setup, bw_value parent, const char *key) {
    bw_value list = bw_setup_find(setup, parent, key);
    return list.id ? list : bw_setup_set_list(setup, parent, key);
}

static bw_value append_object(bw_setup *setup, bw_value parent, const char *list_key) {
    return bw_setup_set_object(setup, list_at(setup, parent, list_key), NULL);
}

bw_value setup_add_chains(bw_setup *setup, const char *name) {
    bw_value garment = append_object(setup, bw_setup_root(setup), "garments");
    bw_setup_set_text(setup, garment, "name", name);
    return garment;
}

void setup_add_root(bw_setup *setup, bw_value garment, const char *joint) {
    bw_setup_set_text(setup, list_at(setup, garment, "roots"), NULL, joint);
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

bw_value setup_add_capsule(bw_setup *setup, const char *joint, bw_vec3 start, float radius,
                           bw_vec3 end, float end_radius) {
    bw_value capsule = setup_add_collider(setup, "capsule", joint);
    setup_set_vector(setup, capsule, "center", start);
    bw_setup_set_number(setup, capsule, "radius", radius);
    setup_set_vector(setup, capsule, "end", end);
    bw_setup_set_number(setup, capsule, "end_radius", end_radius);
    return capsule;
}

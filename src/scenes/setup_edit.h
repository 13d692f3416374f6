// Short ways to write the parts of a setup that the scenes share. The setup remembers a failure.
#ifndef BILLOW_SCENES_SETUP_EDIT_H
#define BILLOW_SCENES_SETUP_EDIT_H

#include <billow/parameters.h>
#include <billow/setup.h>

// Turns every automatic choice off.
void setup_make_manual(bw_setup *setup);

void setup_set_vector(bw_setup *setup, bw_value parent, const char *key, bw_vec3 vector);
void setup_set_parameter(bw_setup *setup, bw_value garment, bw_cloth_parameter parameter,
                         float value);

void setup_add_root(bw_setup *setup, bw_value garment, const char *joint);

// A map that runs evenly from the fixed vertices to the one furthest from them.
void setup_map_ramp(bw_setup *setup, bw_value garment, bw_cloth_parameter parameter, float at_pins,
                    float at_hem);

// Each returns the object that it adds, for the caller to fill in. The joint may be null.
bw_value setup_add_chains(bw_setup *setup, const char *name); // A garment, which needs roots.
bw_value setup_add_map(bw_setup *setup, bw_value garment, bw_cloth_parameter parameter);
bw_value setup_add_fixed_rule(bw_setup *setup, bw_value garment);
bw_value setup_add_collider(bw_setup *setup, const char *shape, const char *joint);
bw_value setup_add_capsule(bw_setup *setup, const char *joint, bw_vec3 start, float radius,
                           bw_vec3 end, float end_radius);

#endif

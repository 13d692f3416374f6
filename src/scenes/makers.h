// What makes each scene. A maker is given an empty setup, and sets the rest.
#ifndef BILLOW_SCENES_MAKERS_H
#define BILLOW_SCENES_MAKERS_H

#include "scenes/scene.h"

// `size` is a number of vertices. Only the benchmarks have more than one size.
typedef bw_status scene_maker(scene *made, uint32_t size, bw_error *error);

scene_maker scene_make_runner, scene_make_flag, scene_make_skirt, scene_make_deform;

// A failure leaves nothing to destroy.
bw_status scene_create_with(scene *made, scene_maker *make, uint32_t size, bw_error *error);

#endif

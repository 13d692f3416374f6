// Every cloth kernel, and an initializer for a table of them. Include an instruction set first.
#ifndef BILLOW_CLOTH_KERNELS_TABLE_H
#define BILLOW_CLOTH_KERNELS_TABLE_H

#include "cloth/kernels/bend.h"
#include "cloth/kernels/collide.h"
#include "cloth/kernels/deform.h"
#include "cloth/kernels/display.h"
#include "cloth/kernels/facets.h"
#include "cloth/kernels/frames.h"
#include "cloth/kernels/guards.h"
#include "cloth/kernels/integrate.h"
#include "cloth/kernels/limbs.h"
#include "cloth/kernels/pairs.h"
#include "cloth/kernels/part.h"
#include "cloth/kernels/snags.h"
#include "cloth/kernels/stretch.h"

#define CLOTH_KERNEL_TABLE                                                                         \
    {                                                                                              \
        .skin = skin_particles, .place_knots = place_knots, .find_limbs = find_limbs,              \
        .find_normals = find_normals, .carry_along = carry_along, .integrate = integrate,          \
        .pretension = pretension, .measure_tension = measure_tension, .stretch = solve_stretch,    \
        .bend = solve_bend, .limit = limit, .collide = collide, .swing = swing_limbs,              \
        .to_vectors = to_vectors, .interpolate = interpolate, .weigh = weigh, .publish = publish,  \
        .turn_joints = turn_joints, .find_axes = find_axes, .find_frames = find_frames,            \
        .deform = deform, .turn_outwards = turn_outwards, .center_spheres = center_spheres,        \
        .stop_backs = stop_backs, .ride_layer = ride_layer, .pose_points = pose_points,            \
        .blend_points = blend_points, .roll_joints = roll_joints, .yield_turns = yield_turns,      \
        .measure_extent = measure_extent, .meet = meet, .find_crossings = find_crossings,          \
        .draw_off = draw_off, .restrain = restrain, .coast = coast,                                \
        .bound_patches = bound_patches, .pair_up = pair_up, .part = part_pairs,                    \
        .apply_pushes = apply_pushes, .to_points = to_points,                                      \
    }

#endif

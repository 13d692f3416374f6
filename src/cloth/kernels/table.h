// Every cloth kernel, and an initializer for a table of them. Include an instruction set first.
#ifndef BILLOW_CLOTH_KERNELS_TABLE_H
#define BILLOW_CLOTH_KERNELS_TABLE_H

#include "cloth/kernels/bend.h"
#include "cloth/kernels/collide.h"
#include "cloth/kernels/deform.h"
#include "cloth/kernels/display.h"
#include "cloth/kernels/frames.h"
#include "cloth/kernels/integrate.h"
#include "cloth/kernels/stretch.h"

#define CLOTH_KERNEL_TABLE                                                                         \
    {                                                                                              \
        .skin = skin_particles, .find_normals = find_normals, .integrate = integrate,              \
        .pretension = pretension, .measure_tension = measure_tension, .stretch = solve_stretch,    \
        .bend = solve_bend, .collide = collide, .interpolate = interpolate, .publish = publish,    \
        .find_axes = find_axes, .find_frames = find_frames, .deform = deform,                      \
    }

#endif

// Every liquid kernel, and an initializer for a table of them. Include an instruction set first.
#ifndef BILLOW_LIQUID_KERNELS_TABLE_H
#define BILLOW_LIQUID_KERNELS_TABLE_H

#include "liquid/kernels/mix.h"
#include "liquid/kernels/move.h"
#include "liquid/kernels/press.h"
#include "liquid/kernels/trim.h"

#define LIQUID_KERNEL_TABLE                                                                        \
    { .press = press, .move = move, .mix = mix, .trim = trim }

#endif

// The module has no GPU, and leaves out the orders that only a system on one is given. The linker
// makes a trap of each weak function that it does not find.
#ifndef BILLOW_WEB_NO_DEVICE_H
#define BILLOW_WEB_NO_DEVICE_H

#include "vulkan/flock.h"
#include "vulkan/liquid.h"

#pragma weak bwi_flock_pack_species
#pragma weak bwi_flock_order_units
#pragma weak bwi_flock_order_step
#pragma weak bwi_flock_order_wind
#pragma weak bwi_liquid_prepare_orders
#pragma weak bwi_liquid_order_begin
#pragma weak bwi_liquid_order_step
#pragma weak bwi_liquid_order_end

#endif

// billow: cloth, hair, 2D liquid and flocks for games. This header brings in the whole API.
#ifndef BILLOW_BILLOW_H
#define BILLOW_BILLOW_H

#include <billow/base.h>
#include <billow/character.h>
#include <billow/cloth.h>
#include <billow/collider.h>
#include <billow/debug.h>
#include <billow/dressing.h>
#include <billow/fit.h>
#include <billow/flock.h>
#include <billow/humanoid.h>
#include <billow/liquid.h>
#include <billow/model.h>
#include <billow/outfit.h>
#include <billow/parameters.h>
#include <billow/profile.h>
#include <billow/proxy.h>
#include <billow/setup.h>
#include <billow/skeleton.h>
#include <billow/status.h>
#include <billow/trial.h>
#include <billow/volume.h>
#include <billow/vulkan.h>
#include <billow/wind.h>
#include <billow/world.h>

#endif

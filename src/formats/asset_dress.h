// Changes to an asset's model that its document has to follow.
#ifndef BILLOW_FORMATS_ASSET_DRESS_H
#define BILLOW_FORMATS_ASSET_DRESS_H

#include "formats/asset.h"

#include <billow/dressing.h>

// In both, `model` is the asset's own. After a failure the asset is only fit to be destroyed.

// The garment's meshes come with their colours and colour images, and are double-sided.
bw_status asset_wear(asset *wearer, bw_model *model, const asset *garment, const bw_wear_def *def,
                     bw_error *error);

// Every attribute of a refined mesh is kept, even those that the model does not have.
bw_status asset_refine(asset *source, bw_model *model, const bw_setup *setup, bw_error *error);

#endif

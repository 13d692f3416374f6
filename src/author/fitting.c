// Colliders for the body.
#include "author/stages.h"

#include "author/body.h"

bool bwi_choose_colliders(bwi_cook *cook, const bwi_body *body) {
    (void)body;
    if (cook_is_open(cook, bw_setup_root(cook->setup), "colliders")) {
        bw_setup_set_list(cook->setup, bw_setup_root(cook->setup), "colliders");
    }
    return true;
}

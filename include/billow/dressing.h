// What comes before cooking, for a model that is not ready for it: putting a garment on, making one
// finer, and finding what should swing.
#ifndef BILLOW_DRESSING_H
#define BILLOW_DRESSING_H

#include <billow/humanoid.h>
#include <billow/setup.h>

// Each joint's matrix in the bind pose, for bw_model_pose_mesh. Cooking has its garments and their
// proxies there, and a file's nodes may stand in any other pose.
BW_API bw_status bw_model_find_bind_pose(const bw_model *model, bw_matrix *joints,
                                         uint32_t joint_count, bw_error *error);

typedef struct bw_wear_def {
    uint32_t size;
    // From the garment's space to where it sits on the model's bind pose, in the model's units.
    bw_transform placement;
    // Cloth is eased out of the body until it clears it by this fraction of the body's height.
    // 0 leaves the garment's shape alone.
    float clearance;
    const bw_humanoid *humanoid; // Null finds the roles. Its arms are turned to suit any sleeves.
} bw_wear_def;
BW_DEFINE_DEFAULT(bw_wear_def)

// Adds each mesh of `garment` to the model, in order, with skin weights from the model's skinned
// meshes. The garment is taken as it stands at rest, and any rig or morph targets are left behind.
BW_API bw_status bw_model_wear(bw_model *model, const bw_model *garment, const bw_wear_def *def,
                               bw_error *error);

// Halves the edges of each garment that has a "refine" key, until it is fine enough. Its shape and
// its vertices stay, and new ones follow them. Pointers into a mesh that changes become invalid.
BW_API bw_status bw_model_refine(bw_model *model, const bw_setup *setup, bw_error *error);

// Whether refining made this vertex. If so, it lies midway between `ends`, which come before it.
BW_API bool bw_model_halved_edge(const bw_model *model, uint32_t mesh, uint32_t vertex,
                                 uint32_t ends[2]);

// A part of the model that might swing. It lives only as long as the call that is given it.
typedef struct bw_candidate {
    uint32_t size;
    const char *name; // A selector, or the root of a chain.
    bool is_chain;
    bool chosen;
    const char *reason; // Why, or why not, in a few words.
} bw_candidate;

typedef void bw_candidate_function(void *user, const bw_candidate *candidate);

// Appends a garment for each skirt, cape, coat and head of hair that the model's shape, skin and
// names show. `report` hears of every candidate. It and the humanoid may be null. Finding nothing
// is BW_ERROR_MISSING.
BW_API bw_status bw_setup_choose_garments(bw_setup *setup, const bw_model *model,
                                          const bw_humanoid *humanoid,
                                          bw_candidate_function *report, void *user,
                                          bw_error *error);

#endif

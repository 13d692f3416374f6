// The search of a model for what should swing.
#ifndef BILLOW_AUTHOR_SEARCH_H
#define BILLOW_AUTHOR_SEARCH_H

#include "author/study.h"
#include "mesh/closest.h"

#include <billow/dressing.h>

// What a name suggests, in rising order of precedence among a mesh's names.
typedef enum bwi_hint_kind {
    BWI_HINT_NONE,
    BWI_HINT_STRAND,   // It says something only of a joint.
    BWI_HINT_CLOTHING, // Some of it hangs loose, and some does not.
    BWI_HINT_SKIRTED,  // It does if it is long enough.
    BWI_HINT_SHEET,    // It always does.
    BWI_HINT_HAIR,
    BWI_HINT_RIGID,
} bwi_hint_kind;

typedef struct bwi_hint {
    const char *word;
    bwi_hint_kind kind;
    const char *preset; // For chains, or null to have it chosen.
} bwi_hint;

typedef struct bwi_search {
    bwi_cook *cook;
    bw_setup *setup; // The caller's, which gets the garments.
    bw_candidate_function *report;
    void *user;
    bw_humanoid humanoid;
    bwi_surface figure; // The skinned meshes.
    struct bwi_figure_tree *figure_tree;
    bw_vec3 up;
    float height;
    bool *swings; // For each joint: it is in a chain that was chosen, or that the clips swing.
    uint32_t chosen_count;
} bwi_search;

// Some triangles of a surface, and the rest of the figure.
typedef struct bwi_part {
    const bwi_surface *surface;
    bwi_triangle_tree tree;
    const bwi_triangle_tree *rest;
    const bwi_hint *hint;
} bwi_part;

typedef struct bwi_verdict {
    bool swings;
    bool is_hair;
    const char *reason;
} bwi_verdict;

static inline uint32_t search_joint(const bwi_search *search, bw_role role) {
    return search->humanoid.joints[role];
}

// search.c. Never null.
const bwi_hint *bwi_hint_of(const char *name);

// Counts a candidate, and tells the caller of it.
void bwi_search_note(bwi_search *search, bw_candidate candidate);

// search_chains.c. Adds the chains that should swing.
bool bwi_search_chains(bwi_search *search);

// search_shapes.c.
bwi_verdict bwi_judge_part(const bwi_search *search, const bwi_part *part);

#endif

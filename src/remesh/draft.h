// A proxy in the making: a net that is edited while it is held to a sheet. Each function that
// returns a bool returns false when memory runs out.
#ifndef BILLOW_REMESH_DRAFT_H
#define BILLOW_REMESH_DRAFT_H

#include "remesh/net.h"
#include "remesh/source.h"

typedef struct bwi_draft {
    bwi_net net;
    const bwi_net *sheet;
} bwi_draft;

// Finds a vertex's anchor by walking from its home, so it never jumps a gap. A border vertex's is
// on its own hem.
void bwi_draft_anchor(bwi_draft *draft, uint32_t vertex);

// Lowers the energy, which is least for equilateral triangles of the right size on the sheet.
void bwi_draft_smooth(bwi_draft *draft, uint32_t rounds);

// Puts each vertex exactly on its anchor, where its triangles can bear it.
void bwi_draft_settle(bwi_draft *draft);

// 1 for an equilateral triangle that lies along the sheet, 1.8 for a needle of 20 degrees, and far
// more for one that is turned over.
float bwi_draft_distortion(const bwi_net *net, uint32_t a, uint32_t b, uint32_t c);

// Makes the proxy: extracts the sheet's lattice, then edits it to `budget` vertices. It has more
// when the sheet's pieces and holes allow no fewer.
bool bwi_draft_make(bwi_draft *draft, const bwi_net *sheet, uint32_t budget);

// The two below take a draft with no gaps, and shift its vertices off the sheet.

// Bends it into the folds and towards the layers that are further than `distance` from it.
bool bwi_draft_fit(bwi_draft *draft, const bwi_source *garment, float distance);

// Draws apart what passes through itself, as far as small moves can.
bool bwi_draft_untangle(bwi_draft *draft);

// Where the edge that a corner owns passes through a triangle, if it does. The tree is the net's.
bwi_closest bwi_find_crossing(const bwi_net *net, const bwi_triangle_tree *tree, uint32_t corner);

#endif

// The sheet is the garment as one fine, manifold layer. A proxy is made from it, and kept on it.
// Each function that returns a bool returns false when memory runs out.
#ifndef BILLOW_REMESH_SHEET_H
#define BILLOW_REMESH_SHEET_H

#include "remesh/cloud.h"
#include "remesh/net.h"
#include "remesh/signs.h"
#include "remesh/source.h"

// What is usual for a garment. A proxy has more only if dropping or filling them would spoil it.
enum { BWI_MOST_PIECES = 3, BWI_MOST_BORDERS = 10 };

// Lengths are shares of the garment's diagonal.
typedef struct bwi_cut {
    const bwi_source *garment;
    float edge;  // The proxy's, roughly.
    float reach; // Layers that are closer become one.
    float gap;   // Slits that are under twice as wide are closed.
} bwi_cut;

// Cuts the garment into flakes, about `spacing` wide. The seams say which are neighbours on its
// surface, and how readily something spreads between them. The first flakes are points of its
// borders.
bool bwi_dice(bwi_cloud *cloud, bwi_bonds *seams, const bwi_source *garment, float spacing,
              bwi_arena *arena);

// Turns every flake to face away from the wearer, and sets its facing. The layers of one wall then
// agree, and the two walls of a sleeve or of two legs do not.
bool bwi_face_outwards(bwi_cloud *cloud, const bwi_bonds *seams, const bwi_source *garment,
                       float reach, bwi_arena *arena);

// Whether the flakes wrap round something, as a fringe's do not. Their sides do not matter.
bool bwi_wraps_round(const bwi_cloud *cloud);

// For a bundle of hair cards, whose own normals mean little: faces each flake away from the
// bundle's middle.
bool bwi_face_radially(bwi_cloud *cloud, bwi_arena *arena);

// Joins a pressed and thinned cloud with triangles. Each knot's anchor is its flake's origin.
bool bwi_stitch(bwi_net *sheet, const bwi_cloud *cloud, const bwi_cut *cut, bwi_arena *arena);

// Drops scraps, and fills tears and the holes that edges could not go round. Nothing may be left.
bool bwi_mend(bwi_net *sheet, const bwi_cut *cut);

// Smooths the sheet, and draws its borders out to the garment's hems.
void bwi_finish_hems(bwi_net *sheet, const bwi_source *garment, float spacing);

// Gives each knot the size at which the sheet takes `budget` vertices, and marks the hems'
// directions and corners. It refines a sheet that is too coarse for that size.
bool bwi_measure_sheet(bwi_net *sheet, uint32_t budget);

#endif

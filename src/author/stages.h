// The stages of cooking, in the order that they run, and what they offer each other.
#ifndef BILLOW_AUTHOR_STAGES_H
#define BILLOW_AUTHOR_STAGES_H

#include "author/cook.h"

struct bwi_body;
struct bwi_flesh;
struct bwi_triangle_tree;

// stance.c. Finds the bind pose, and reads or guesses the unit that turns it into metres.
bool bwi_take_stance(bwi_cook *cook);

// selector.c. Reads one selector or a list of them, as the model's meshes, each once.
bool bwi_select_meshes(bwi_cook *cook, bw_value selectors, uint32_t **meshes, uint32_t *count);

// garments.c. Reads each garment's kind, name and meshes.
bool bwi_read_garments(bwi_cook *cook);
void bwi_order_garments(bw_setup *setup);

// Gathers the meshes that selectors name.
bool bwi_read_surface(bwi_cook *cook, bw_value selectors, bwi_surface *surface);

// The first garment that has this mesh. There is one.
const bwi_garment *bwi_drawer_of(const bwi_cook *cook, uint32_t mesh);

// chains.c. Turns joints into the pattern's particles.
bool bwi_make_chains(bwi_cook *cook, bwi_garment *garment);

// links.c. Gives chains their triangles.
bool bwi_link_chains(bwi_cook *cook, bwi_garment *garment);

// sewing.c. Welds the drawn surface into points and sound triangles, and finds the seams.
bool bwi_sew(bwi_cook *cook, bwi_garment *garment);

// The first part of that, for any surface.
bool bwi_sew_sheet(bwi_cook *cook, bwi_garment *garment, const bwi_surface *surface);

// anchors.c. Writes what is fixed, and what is riding and left out where those are open too.
bool bwi_choose_roles(bwi_cook *cook, bwi_garment *garment, const struct bwi_body *body);

// rules.c. Reads each point's role.
bool bwi_read_roles(bwi_cook *cook, bwi_garment *garment);

// proxy_choice.c. Gives each garment the proxy that it asks for, or that the limit of joints needs.
bool bwi_make_proxies(bwi_cook *cook);

// Reads a garment's "refine".
bool bwi_read_refinement(bwi_cook *cook, bw_value value, uint32_t *vertices);

// Marks the particles that a list of rules takes, or them all for a null one.
bool bwi_read_mask(bwi_cook *cook, const bwi_garment *garment, bw_value rules, bool *masked);

// Gives 1 for each drawn vertex that a list of rules takes, and 0 for the rest.
bool bwi_read_vertex_mask(bwi_cook *cook, const bwi_garment *garment, bw_value rules, float *taken);

// particles.c. Turns the points that are simulated into the pattern's particles and triangles.
bool bwi_make_particles(bwi_cook *cook, bwi_garment *garment);

// layers.c. Makes each piece that lies wholly within this distance of a larger one ride on it.
bool bwi_merge_layers(bwi_cook *cook, bwi_garment *garment, float distance);

// following.c. Finds the particles that each drawn vertex follows.
bool bwi_follow(bwi_cook *cook, bwi_garment *garment);

bool bwi_tree_without_riders(bwi_cook *cook, const bwi_garment *garment,
                             struct bwi_triangle_tree *tree);

// binding.c. Skins the particles to bones, and the render meshes to both.
bool bwi_bind(bwi_cook *cook, bwi_garment *garment);

// hanging.c. Reads or chooses the anchor, and reads the direction of gravity.
bool bwi_hang(bwi_cook *cook, bwi_garment *garment);

// fitting.c. Writes capsules for the parts of the body that the garments can reach.
bool bwi_choose_colliders(bwi_cook *cook, const struct bwi_flesh *flesh);

// colliders.c. Reads the outfit's colliders.
bool bwi_read_colliders(bwi_cook *cook);

// hanging.c. Reads which of them the garment meets.
bool bwi_read_touches(bwi_cook *cook, bwi_garment *garment);

// Marks the colliders that have a name, or any of a list of them.
bool bwi_mark_colliders(bwi_cook *cook, bw_value names, bool *marks);

// sides.c. Finds each particle's way out from the body.
bool bwi_find_outside(bwi_cook *cook, bwi_garment *garment);

// layering.c. Reads or chooses the order of the garments, and seats each on those below it.
bool bwi_stack_layers(bwi_cook *cook);

// planes.c. Pairs particles with colliders.
bool bwi_read_planes(bwi_cook *cook, bwi_garment *garment);

// tailoring.c. Writes the parameters and maps that are open.
bool bwi_choose_parameters(bwi_cook *cook, bwi_garment *garment);

// Sets those that depend on a proxy's edges, once the rest are read.
bool bwi_suit_proxy(bwi_cook *cook, bwi_garment *garment);

// maps.c. Reads the pattern's parameters and maps.
bool bwi_read_parameters(bwi_cook *cook, bwi_garment *garment);

// Gives each drawn vertex its factor, from a checked map of "values", "color" or "texture".
bool bwi_read_painted_map(bwi_cook *cook, const bwi_garment *garment, bw_value map, float *factors);

// Reads the garment's influence on each drawn vertex, given the place of each on a curve.
bool bwi_read_influence(bwi_cook *cook, const bwi_garment *garment, float *places_to_factors);

#endif

// Plain cloths to test with, and short ways to wear and watch them. Any failure fails the test.
//
//     fixture cape = fixture_cape();
//     fixture_set(&cape, BW_CLOTH_DAMPING, 0.5f);
//     wearer hero = wearer_alone(&cape);
//     run_for(hero.world, 2);
//     assert_below(wearer_read(&hero)[0].y, 1.5);
//     wearer_destroy(&hero);
#ifndef BILLOW_TESTS_FIXTURES_H
#define BILLOW_TESTS_FIXTURES_H

#include "scenes/builder.h"
#include "scenes/setup_edit.h"
#include "support/figurine.h"
#include "support/testing.h"

#define FRAME (1.0f / 60)
#define SHEET_TOP 1.5f
#define SPRING_HEIGHT 1.1f

// Every skeleton starts so. The cloth follows "Root", at the origin. "Leg.L" and "Leg.R" are
// its children, at (+-0.075, 0.92, 0). The joints of chains come after these.
enum { FIXTURE_ROOT, FIXTURE_LEFT_LEG, FIXTURE_RIGHT_LEG, FIXTURE_JOINTS };

enum { CAPE_COLUMNS = 16, CAPE_ROWS = 32, SKIRT_COLUMNS = 32, SKIRT_ROWS = 8 };
enum { HAIR_BONES = 8, SKIRT_CHAINS = 8, SKIRT_CHAIN_BONES = 5, PAD_SIDE = 9 };

// One mesh and garment, both named "Cloth", with the library's defaults and no automatic choices.
// Particle row * columns + column is that vertex of the grid. scenes/setup_edit.h adds colliders.
typedef struct fixture {
    bw_model *model;
    bw_setup *setup;
    bw_value garment;
} fixture;

fixture fixture_of_surface(const builder_surface *surface, uint32_t fixed_rows);

// It hangs from its top row, at SHEET_TOP in the plane z = 0, centred on x = 0.
fixture fixture_sheet(float width, float height, uint32_t columns, uint32_t rows);
fixture fixture_square(uint32_t side); // 1 m
fixture fixture_cape(void);            // 0.6 x 1.2 m

// 45 cm long from a waist at y = 1, with radii of 15 and 30 cm, over legs of 7 x 80 cm.
fixture fixture_skirt(void);

// Two garments: "Coat", 1 cm outside "Skirt", over the same legs. `garment` is the coat.
enum { COAT_COLUMNS = 28, COAT_ROWS = 9 };
fixture fixture_coat_and_skirt(void);

// Bone cloth with no mesh and no tips: each chain has one joint more than it has bones, and hangs
// from "Root". Joint FIXTURE_JOINTS + chain * (bones + 1) + depth is "Chain<chain>.<depth>", and is
// at position(chain / chains, depth / bones).
fixture fixture_of_chains(uint32_t chains, uint32_t bones, bw_vec3 (*position)(float u, float v));
fixture fixture_hair(void);        // Bones of 5 cm, straight down from (0, SHEET_TOP, 0).
fixture fixture_styled_hair(void); // The same bones, in a quarter circle that starts along +z.
fixture fixture_chain_skirt(void); // The skirt and its legs, as chains linked in a loop.

// Both springs are centred on (0, SPRING_HEIGHT, 0), and need a preset or a shape_frequency.
fixture fixture_bone_spring(void); // One joint.
fixture fixture_mesh_spring(void); // A pad of 30 x 30 cm in the plane z = 0. Its rim stays still.

void fixture_preset(fixture *cloth, const char *preset);
void fixture_set(fixture *cloth, bw_cloth_parameter parameter, float value);

// A map that runs evenly from the fixed vertices to the furthest, or has a factor for each vertex.
void fixture_map_ramp(fixture *cloth, bw_cloth_parameter parameter, float at_pins, float at_hem);
void fixture_map_values(fixture *cloth, bw_cloth_parameter parameter, const float *factors);

// Cooks the fixture and destroys it.
bw_outfit *fixture_cook(fixture *cloth);

typedef struct wearer {
    bw_world *world;
    bool owns_world;
    bw_character character;
    bw_cloth cloth;
    const bw_cloth_info *info;
    const bw_skeleton *skeleton;
    bw_vec3 *particles; // At the last reading, and at the one before.
    bw_vec3 *earlier;
} wearer;

// A null def means the defaults.
bw_world *world_create(const bw_world_def *def);
void run_for(bw_world *world, float seconds); // in steps of FRAME

// The caller keeps its reference to the outfit. The cloth starts as modelled: settle_time is 0.
wearer wearer_create(bw_world *world, bw_outfit *outfit);

// These cook the fixture and destroy it. The second makes a default world, which goes with it.
wearer wearer_in(bw_world *world, fixture *cloth);
wearer wearer_alone(fixture *cloth);
void wearer_destroy(wearer *hero);

void wearer_place(const wearer *hero, double x, double y, double z);

// Poses one joint, and the others at rest.
bw_status wearer_pose_joint(const wearer *hero, uint32_t joint, bw_transform transform);

// Reads the particles, and checks that they are finite.
const bw_vec3 *wearer_read(wearer *hero);

// Reads them, and gives the furthest that any has moved since the reading before.
float wearer_movement(wearer *hero);

// At the last reading, the stretch that this fraction of the edges and bones do not exceed.
float wearer_stretch(const wearer *hero, float fraction);

#endif

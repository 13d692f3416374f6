// Runs one test on every kind of cloth, each with its fitting preset, and watches what a game would
// draw as well as the particles. Any failure fails the test.
//
//     KIND_TEST(it_stays_put) {
//         actor hero = actor_of(kind);
//         run_for(hero.world, 1);
//         assert_below(actor_read(&hero), 0.1);
//         actor_destroy(&hero);
//     }
//     const struct CMUnitTest tests[] = {FOR_EVERY_KIND(it_stays_put)};
#ifndef BILLOW_TESTS_KINDS_H
#define BILLOW_TESTS_KINDS_H

#include "support/fixtures.h"

typedef struct cloth_kind {
    fixture (*make)(void);
    const char *preset; // Null keeps the library's defaults.
    bw_vec3 tip;        // At rest: the point that moves most.
    bw_vec3 middle;     // At rest: a point for obstacles to press on, along z.
    float give;         // How far they may press it.
    float most_stretch; // In ordinary motion. A spring has no length to keep.
} cloth_kind;

extern const cloth_kind kind_cape, kind_small_cape, kind_skirt, kind_hair, kind_styled_hair,
    kind_chain_skirt, kind_bone_spring, kind_mesh_spring;

#define KIND_TEST(name)                                                                            \
    static void name##_on(const cloth_kind *kind);                                                 \
    static void name(void **state) {                                                               \
        name##_on(*state);                                                                         \
    }                                                                                              \
    static void name##_on(const cloth_kind *kind)

// Entries for a list of CMUnitTest.
#define FOR_KIND(test, name)                                                                       \
    { #test ": " #name, test, NULL, NULL, (void *)&kind_##name }
#define FOR_CHAINS(test) FOR_KIND(test, hair), FOR_KIND(test, chain_skirt)
#define FOR_SPRINGS(test) FOR_KIND(test, bone_spring), FOR_KIND(test, mesh_spring)
#define FOR_EVERY_KIND(test) FOR_KIND(test, cape), FOR_CHAINS(test), FOR_SPRINGS(test)

fixture fixture_of_kind(const cloth_kind *kind);

// A level capsule along x, longer than any fixture is wide.
#define BAR_RADIUS 0.1f
void fixture_add_bar(fixture *cloth, bw_vec3 center);

// The centre of a bar that presses the kind's middle forward as far as it gives.
bw_vec3 bar_behind(const cloth_kind *kind);

// A wearer with every default, settling too. Its points are its particles, and then what is drawn:
// the mesh's vertices, or for each joint of the chains its origin and a mark that turns with it.
typedef struct actor {
    wearer body;
    bw_world *world;
    uint32_t point_count;
    bw_vec3 *rest, *points, *earlier; // The last two are at the last reading, and the one before.
    bw_transform *pose;               // At the last reading.
} actor;

// The caller keeps its reference to the outfit.
actor actor_create(bw_world *world, bw_outfit *outfit);

// These make a default world, which goes with the actor. The first destroys the fixture.
actor actor_alone(fixture *cloth);
actor actor_of(const cloth_kind *kind);
void actor_destroy(actor *hero);

void actor_set(const actor *hero, bw_character_parameter parameter, float value);
void actor_set_cloth(const actor *hero, bw_cloth_parameter parameter, float value);
void actor_place(const actor *hero, const bw_placement *root);

// Reads the points, checks that they are finite, and gives the furthest that any has moved since
// the reading before.
float actor_read(actor *hero);

// Steps the actor's world, and then reads as above.
float actor_step(actor *hero, float seconds);

// At the last reading: the furthest that any point is from the other's, or from its rest.
float actor_gap(const actor *hero, const actor *other);
float actor_swing(const actor *hero);

// The drawn point that is nearest to a place at rest.
uint32_t actor_drawn_point(const actor *hero, bw_vec3 place);

// The scenarios' sway of 10 cm at 1 Hz, along z.
double sway_at(double time);
bw_placement swaying_root(double time);

bw_world_stats stats_of(bw_world *world);

#endif

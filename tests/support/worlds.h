// Short ways to drive and compare worlds. Any failure fails the test.
#ifndef BILLOW_TESTS_WORLDS_H
#define BILLOW_TESTS_WORLDS_H

#include "support/kinds.h"

// The call fails with this status, and leaves a message with this part in the world.
#define assert_refused(world, call, expected, part)                                                \
    check_refused(world, call, expected, part, #call, HERE)

void check_refused(bw_world *world, bw_status status, bw_status expected, const char *part,
                   const char *expression, const char *file, int line);

uint64_t hash_of(bw_world *world);
bw_placement placement_at(double x, double y, double z, float yaw);

// A sheet 0.4 m square that hangs from SHEET_TOP, and is quick to step.
enum { PENNANT_SIDE = 6, PENNANT_PARTICLES = PENNANT_SIDE * PENNANT_SIDE };
enum { PENNANT_HEM = PENNANT_PARTICLES - PENNANT_SIDE / 2 };
wearer pennant_alone(void);
bw_outfit *pennant_outfit(void);

void wearer_set(const wearer *hero, bw_character_parameter parameter, float value);
void wearer_set_cloth(const wearer *hero, bw_cloth_parameter parameter, float value);
void wearer_stand(const wearer *hero, bw_placement root);

// Slides the joint that holds the cloth along z, and leaves the root alone.
void wearer_lean(const wearer *hero, float z);

// Reads both, and gives the furthest that any particle of one is from the other's.
float wearers_apart(wearer *a, wearer *b);

// A world with something of everything: sheets, chains, a spring, colliders, wind and a viewpoint.
// The first and last characters wear pennants.
enum { BUSTLE_CHARACTERS = 6, BUSTLE_MOST_JOINTS = 64 };

typedef struct bustle {
    bw_world *world;
    wearer people[BUSTLE_CHARACTERS];
    bw_collider ball;
    bw_wind gusts;
} bustle;

bustle bustle_create(const bw_world_def *def);
void bustle_destroy(bustle *scene);

// Gives a frame's input, which depends on its number alone and in time uses every kind of control.
// Returns the frame's length, which is uneven.
float bustle_direct(const bustle *scene, uint32_t frame);
void bustle_run(const bustle *scene, uint32_t first_frame, uint32_t end_frame);

#endif

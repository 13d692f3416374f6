// Small scenes of each kind, made through the public API with no call to the C library's maths,
// whose last bits differ between systems.
#ifndef BILLOW_TESTS_PLATFORMS_SUBJECTS_H
#define BILLOW_TESTS_PLATFORMS_SUBJECTS_H

#include <billow/billow.h>

enum { SUBJECT_MOST_FLOATS = 1 << 15 };

typedef struct subject {
    bw_world *world;
    bw_outfit *outfit; // or null
    bw_character character;
    bw_liquid liquid;
    bw_liquid_collider paddle;
    bw_flock flock;
    bw_error error; // Of creating. The failures of other calls are left in the world.
} subject;

typedef struct subject_kind {
    const char *name;
    bw_outfit *(*cook)(bw_error *error); // or null
    void (*open)(subject *it);
    void (*move)(subject *it, float time); // or null
    // Writes what a game would draw, and returns the number of floats.
    uint32_t (*read)(subject *it, float floats[SUBJECT_MOST_FLOATS]);
} subject_kind;

enum { SUBJECT_CLOTH, SUBJECT_CHAINS, SUBJECT_LIQUID, SUBJECT_FLOCK, SUBJECT_KINDS };
extern const subject_kind subject_kinds[SUBJECT_KINDS];

// The mean, between the floats of two readings.
double subject_distance(const float *a, const float *b, uint32_t count);

#endif

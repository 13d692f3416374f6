// A flock's part of a snapshot, and of the state's hash.
#include "flock/flock.h"

// Whether the rows and the seats each name every boid once, and every number is in range. The
// seats' indices are borrowed to tell what has been met.
static bool roster_is_sound(bwi_flock *flock) {
    const uint32_t unmet = BW_NONE;
    const uint32_t seated = BW_NONE - 1;
    bool sound = flock->count <= flock->seat_count;
    for (uint32_t i = 0; i < flock->seat_count; i++) {
        flock->seats[i].index = unmet;
    }
    for (uint32_t row = 0; sound && row < flock->seat_count; row++) {
        uint32_t seat = flock->row_seats[row];
        sound = seat < flock->seat_count && flock->seats[seat].index == unmet &&
                flock->seats[seat].generation % 2 == (row < flock->count);
        if (sound) {
            flock->seats[seat].index = seated;
        }
    }
    for (uint32_t i = 0; sound && i < flock->count; i++) {
        const bwi_point *place = &flock->shown.places[i];
        sound = place_species(place) < BW_MAX_SPECIES && place_row(place) < flock->count &&
                flock->seats[flock->row_seats[place_row(place)]].index == seated &&
                vec3_is_finite(place->at) && vec3_is_finite(flock->shown.motions[i].at);
        if (sound && flock->traits) {
            float radius = flock->traits[i].radius;
            sound = radius >= 0.01f && radius <= 100;
        }
        if (sound) {
            flock->seats[flock->row_seats[place_row(place)]].index = i;
        }
    }
    return sound;
}

static void finish_restoring(bwi_flock *flock, const bwi_walk *walk) {
    bwi_walk_keep_in_range(walk, BW_PARAMETERS_FLOCK, flock->state.parameters);
    for (uint32_t i = 0; i < BW_MAX_SPECIES; i++) {
        bwi_walk_keep_in_range(walk, BW_PARAMETERS_SPECIES, flock->state.species[i].parameters);
        flock->populations[i] = 0;
    }
    if (!roster_is_sound(flock)) {
        flock->count = flock->seat_count = 0;
    }
    for (uint32_t i = 0; i < flock->count; i++) {
        flock->populations[place_species(&flock->shown.places[i])]++;
    }
    flock->seats_know = true;
    memset(flock->strays, 0xff, blocks_for(flock->count));
}

static void walk_guide(bwi_guide *guide, bwi_walk *walk) {
    bwi_walk_visit(walk, BWI_FIELDS(guide, kind, closed));
    uint32_t point_count = bwi_walk_count(walk, &guide->point_count, BW_MAX_PATH_POINTS);
    bwi_walk_visit(walk, guide->points, point_count * sizeof *guide->points);
    if (walk->action == BWI_RESTORE) {
        guide->closed = guide->closed != 0;
    }
}

static void walk_roster(bwi_flock *flock, bwi_walk *walk) {
    size_t seat_count = bwi_walk_count(walk, &flock->seat_count, flock->capacity);
    size_t count = bwi_walk_count(walk, &flock->count, flock->capacity);
    bwi_walk_visit(walk, flock->shown.places, count * sizeof(bwi_point));
    bwi_walk_visit(walk, flock->shown.motions, count * sizeof(bwi_point));
    bwi_walk_visit(walk, flock->row_seats, seat_count * sizeof *flock->row_seats);
    for (size_t i = 0; i < seat_count; i++) {
        bwi_walk_visit(walk, &flock->seats[i].generation, sizeof(uint32_t));
    }
    bwi_walk_visit(walk, flock->traits, flock->traits ? count * sizeof(bwi_traits) : 0);
    for (uint32_t i = 0; i < flock->column_count; i++) {
        bwi_walk_visit(walk, flock->columns[i], count * flock->column_sizes[i]);
    }
}

void bwi_flock_walk(bwi_flock *flock, bwi_walk *walk) {
    const uint32_t make[] = {flock->capacity, flock->seed, flock->traits != NULL};
    bwi_walk_note(walk, make, sizeof make);
    bwi_walk_note(walk, BWI_FIELDS(flock, origin, up));
    bwi_walk_note(walk, flock->column_sizes, sizeof flock->column_sizes);
    bwi_walk_visit(walk, &flock->state, sizeof flock->state);
    for (uint32_t i = 0; i < BW_MAX_GUIDES; i++) {
        walk_guide(&flock->guides[i], walk);
    }
    bwi_walk_visit(walk, &flock->swiftest, sizeof flock->swiftest);
    walk_roster(flock, walk);
    if (walk->action == BWI_RESTORE) {
        finish_restoring(flock, walk);
    }
}

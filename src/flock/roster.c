// Boids come and go, and are found by their ids.
#include "flock/flock.h"

#include "base/error.h"
#include "base/sized.h"
#include "base/vertex_layout.h"

void bw_boid_state_init(bw_boid_state *state, uint32_t size) {
    const bw_boid_state defaults = {
        .radius_factor = 1, .speed_factor = 1, .acceleration_factor = 1, .color = BW_NONE};
    bwi_sized_init(state, size, &defaults, sizeof defaults);
}

static bw_status check_traits(const bwi_flock *flock, const bw_boid_state *state, bw_error *error) {
    static const char *const names[] = {"radius_factor", "speed_factor", "acceleration_factor"};
    const float factors[] = {state->radius_factor, state->speed_factor, state->acceleration_factor};
    bool varies = state->color != BW_NONE;
    for (int i = 0; i < 3; i++) {
        if (!isfinite(factors[i])) {
            return bwi_fail(error, BW_ERROR_NOT_FINITE, "%s is not a finite number", names[i]);
        }
        if (factors[i] < 0.01f || factors[i] > 100) {
            return bwi_fail(error, BW_ERROR_OUT_OF_RANGE,
                            "%s is %g, outside its range of 0.01 to 100", names[i], factors[i]);
        }
        varies |= factors[i] != 1;
    }
    if (state->color != BW_NONE && state->color > 0xffffff) {
        return bwi_fail(error, BW_ERROR_OUT_OF_RANGE, "the boid's color is 0x%x, not 0xRRGGBB",
                        state->color);
    }
    if (varies && !flock->traits) {
        return bwi_fail(error, BW_ERROR_CONFLICT,
                        "the boid has a factor or a color of its own: create the flock `varied`");
    }
    return BW_OK;
}

static bw_status read_state(const bwi_flock *flock, bw_boid_state *ours,
                            const bw_boid_state *theirs, bw_error *error) {
    *ours = bw_boid_state_default();
    bw_status status = bwi_sized_read(ours, theirs, "bw_boid_state", error);
    if (status == BW_OK) {
        status = bwi_flock_check_species(ours->species, error);
    }
    if (status == BW_OK) {
        status = bwi_flock_check_vector(ours->position, "the boid's position", error);
    }
    if (status == BW_OK) {
        status = bwi_flock_check_vector(ours->velocity, "the boid's velocity", error);
    }
    return status == BW_OK ? check_traits(flock, ours, error) : status;
}

static void mark_stray(bwi_flock *flock, uint32_t index) {
    flock->strays[index / BWI_LANES] |= (uint8_t)(1U << index % BWI_LANES);
}

static void put(bwi_flock *flock, uint32_t index, uint32_t row, const bw_boid_state *state) {
    bwi_point *place = &flock->shown.places[index];
    if (vec3_distance(place->at, state->position) > 0) {
        mark_stray(flock, index);
    }
    place->at = state->position;
    place_set_tag(place, state->species, row);
    flock->shown.motions[index].at = state->velocity;
    flock->populations[state->species]++;
    flock->swiftest = max_float(flock->swiftest, state->speed_factor);
    if (flock->traits) {
        flock->traits[row] = (bwi_traits){state->radius_factor, state->speed_factor,
                                          state->acceleration_factor, state->color};
    }
}

bw_status bwi_flock_add(bwi_flock *flock, const bw_boid_state *given, bw_boid *boid,
                        bw_error *error) {
    bw_boid_state state;
    bw_status status = read_state(flock, &state, given, error);
    if (status != BW_OK) {
        return status;
    }
    if (flock->count == flock->capacity) {
        return bwi_fail(error, BW_ERROR_FULL, "the flock is full: its capacity is %u boids",
                        flock->capacity);
    }
    uint32_t row = flock->count++;
    if (row == flock->seat_count) {
        flock->row_seats[row] = flock->seat_count++;
        flock->seats[row].generation = 0;
    }
    bwi_seat *seat = &flock->seats[flock->row_seats[row]];
    *seat = (bwi_seat){seat->generation + 1, row};
    put(flock, row, row, &state);
    mark_stray(flock, row);
    // Upright, and at any point of its wingbeat.
    uint32_t bits = scramble(flock->row_seats[row], flock->seed);
    flock->shown.motions[row].spare = (float)(bits >> 20) / 8192 - 0.25f;
    for (uint32_t i = 0; i < flock->column_count; i++) {
        memset(flock->columns[i] + (size_t)row * flock->column_sizes[i], 0, flock->column_sizes[i]);
    }
    if (boid) {
        *boid = row_boid(flock, row);
    }
    return BW_OK;
}

// A step could keep the seats up to date, but its threads would fight over their cache lines.
static void tell_seats(bwi_flock *flock) {
    for (uint32_t i = 0; i < flock->count; i++) {
        flock->seats[flock->row_seats[place_row(&flock->shown.places[i])]].index = i;
    }
    flock->seats_know = true;
}

bw_status bwi_flock_locate(bwi_flock *flock, bw_boid boid, uint32_t *index, bw_error *error) {
    uint32_t seat = (uint32_t)boid.id;
    uint32_t generation = (uint32_t)(boid.id >> 32);
    if (seat >= flock->seat_count || generation % 2 == 0 ||
        flock->seats[seat].generation != generation) {
        return bwi_fail(error, BW_ERROR_STALE_HANDLE, "the boid %s",
                        boid.id == 0 ? "is null" : "was removed, or is another flock's");
    }
    if (!flock->seats_know) {
        tell_seats(flock);
    }
    *index = flock->seats[seat].index;
    return BW_OK;
}

static void move_last_row(bwi_flock *flock, uint32_t row) {
    uint32_t last = flock->count - 1;
    uint32_t freed = flock->row_seats[row];
    bwi_point *place = &flock->shown.places[flock->seats[flock->row_seats[last]].index];
    place_set_tag(place, place_species(place), row);
    flock->row_seats[row] = flock->row_seats[last];
    flock->row_seats[last] = freed;
    flock->seats[freed].generation++;
    if (flock->traits) {
        flock->traits[row] = flock->traits[last];
    }
    for (uint32_t i = 0; i < flock->column_count; i++) {
        size_t size = flock->column_sizes[i];
        memmove(flock->columns[i] + row * size, flock->columns[i] + last * size, size);
    }
}

void bwi_flock_remove(bwi_flock *flock, uint32_t index) {
    bwi_boids *boids = &flock->shown;
    flock->populations[place_species(&boids->places[index])]--;
    move_last_row(flock, place_row(&boids->places[index]));
    uint32_t last = --flock->count;
    if (index != last) {
        boids->places[index] = boids->places[last];
        boids->motions[index] = boids->motions[last];
        flock->seats[flock->row_seats[place_row(&boids->places[index])]].index = index;
        mark_stray(flock, index);
    }
}

bw_status bwi_flock_read(const bwi_flock *flock, uint32_t index, bw_boid_state *state,
                         bw_error *error) {
    const bwi_point *place = &flock->shown.places[index];
    bw_boid_state ours = bw_boid_state_default();
    ours.species = place_species(place);
    ours.position = place->at;
    ours.velocity = flock->shown.motions[index].at;
    if (flock->traits) {
        const bwi_traits *traits = &flock->traits[place_row(place)];
        ours.radius_factor = traits->radius;
        ours.speed_factor = traits->speed;
        ours.acceleration_factor = traits->acceleration;
        ours.color = traits->color;
    }
    return bwi_sized_write(state, &ours, "bw_boid_state", error);
}

bw_status bwi_flock_write(bwi_flock *flock, uint32_t index, const bw_boid_state *given,
                          bw_error *error) {
    bw_boid_state state;
    bw_status status = read_state(flock, &state, given, error);
    if (status == BW_OK) {
        const bwi_point *place = &flock->shown.places[index];
        flock->populations[place_species(place)]--;
        put(flock, index, place_row(place), &state);
    }
    return status;
}

static void write_by_row(const bwi_flock *flock, const bwi_point *values, bw_output output) {
    for (uint32_t i = 0; output.data && i < flock->count; i++) {
        vec3_store(output_at(output, place_row(&flock->shown.places[i])), values[i].at);
    }
}

bw_status bwi_flock_read_motion(const bwi_flock *flock, bw_output positions, bw_output velocities,
                                uint32_t capacity, bw_error *error) {
    if (capacity < flock->count) {
        return bwi_fail(error, BW_ERROR_BUFFER_SIZE,
                        "the capacity is %u, and the flock has %u boids", capacity, flock->count);
    }
    bw_status status = bwi_output_check(&positions, 3, "positions", error);
    if (status == BW_OK) {
        status = bwi_output_check(&velocities, 3, "velocities", error);
    }
    if (status == BW_OK) {
        write_by_row(flock, flock->shown.places, positions);
        write_by_row(flock, flock->shown.motions, velocities);
    }
    return status;
}

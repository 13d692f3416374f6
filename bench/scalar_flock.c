// This is the search done well without SIMD. Cells are a radius wide, boids are moved into the
// order of their cells in each step, and three cells in a row are read as one run.
#include "scalar_flock.h"

#include "base/error.h"
#include "base/maths.h"

#include <string.h>

typedef struct boid {
    bw_vec3 position, velocity;
} boid;

typedef struct scalar_flock {
    bwi_arena arena; // Holds this too.
    uint32_t count;
    float side;
    uint32_t width; // In cells, with an empty one at each end.
    boid *boids, *sorted;
    uint32_t *cells, *starts;
} scalar_flock;

static uint32_t cell_of(const scalar_flock *flock, bw_vec3 position) {
    bw_vec3 at = vec3_scale(position, 1 / FLOCK_RADIUS);
    uint32_t width = flock->width;
    return (((uint32_t)at.z + 1) * width + (uint32_t)at.y + 1) * width + (uint32_t)at.x + 1;
}

static void sort(scalar_flock *flock) {
    uint32_t cell_count = flock->width * flock->width * flock->width;
    uint32_t *starts = flock->starts;
    memset(starts, 0, (cell_count + 2) * sizeof *starts);
    for (uint32_t i = 0; i < flock->count; i++) {
        flock->cells[i] = cell_of(flock, flock->boids[i].position);
        starts[flock->cells[i] + 2]++;
    }
    for (uint32_t cell = 2; cell < cell_count + 2; cell++) {
        starts[cell] += starts[cell - 1];
    }
    for (uint32_t i = 0; i < flock->count; i++) {
        flock->sorted[starts[flock->cells[i] + 1]++] = flock->boids[i];
    }
}

static bw_vec3 shorten(bw_vec3 v, float longest) {
    float square = vec3_dot(v, v);
    return square > longest * longest ? vec3_scale(v, longest / sqrtf(square)) : v;
}

static bw_vec3 steer(const scalar_flock *flock, uint32_t self, uint64_t *neighbours) {
    const boid *boids = flock->sorted;
    bw_vec3 position = boids[self].position;
    bw_vec3 push = {0}, velocities = {0}, offsets = {0};
    uint32_t count = 0;
    uint32_t width = flock->width;
    uint32_t corner = cell_of(flock, position) - width * width - width - 1;
    for (uint32_t row = 0; row < 9; row++) {
        const uint32_t *starts = &flock->starts[corner + (row / 3 * width + row % 3) * width];
        for (uint32_t i = starts[0]; i < starts[3]; i++) {
            bw_vec3 offset = vec3_sub(boids[i].position, position);
            float square = vec3_dot(offset, offset);
            if (square < FLOCK_RADIUS * FLOCK_RADIUS && i != self) {
                count++;
                offsets = vec3_add(offsets, offset);
                velocities = vec3_add(velocities, boids[i].velocity);
                if (square < FLOCK_SEPARATION_RADIUS * FLOCK_SEPARATION_RADIUS && square > 0) {
                    push = vec3_add_scaled(push, offset, -1 / square);
                }
            }
        }
    }
    *neighbours += count;
    bw_vec3 sum = vec3_add(vec3_unit(velocities), vec3_unit(offsets));
    return shorten(vec3_add_scaled(sum, vec3_unit(push), FLOCK_SEPARATION), FLOCK_MAX_ACCELERATION);
}

static float wrap(float value, float side) {
    return value < 0 ? value + side : value > side ? value - side : value;
}

static uint64_t step(void *self) {
    const float seconds = 1.0f / FLOCK_FRAME_RATE;
    scalar_flock *flock = self;
    uint64_t neighbours = 0;
    sort(flock);
    for (uint32_t i = 0; i < flock->count; i++) {
        boid old = flock->sorted[i];
        bw_vec3 velocity = shorten(
            vec3_add_scaled(old.velocity, steer(flock, i, &neighbours), seconds), FLOCK_MAX_SPEED);
        bw_vec3 at = vec3_add_scaled(old.position, velocity, seconds);
        at = vec3(wrap(at.x, flock->side), wrap(at.y, flock->side), wrap(at.z, flock->side));
        flock->boids[i] = (boid){at, velocity};
    }
    return neighbours;
}

static void read_positions(void *self, bw_vec3 *positions) {
    const scalar_flock *flock = self;
    for (uint32_t i = 0; i < flock->count; i++) {
        positions[i] = flock->boids[i].position;
    }
}

static void destroy(void *self) {
    bwi_arena_free(&((scalar_flock *)self)->arena);
}

bw_status scalar_flock_create(flock_solver *solver, uint32_t size, bw_error *error) {
    bwi_arena arena;
    bwi_arena_init(&arena, NULL, NULL);
    scalar_flock made = {.count = size, .side = flock_side(size)};
    made.width = (uint32_t)(made.side / FLOCK_RADIUS) + 4;
    made.boids = bwi_new(&arena, boid, size);
    made.sorted = bwi_new(&arena, boid, size);
    made.cells = bwi_new(&arena, uint32_t, size);
    made.starts = bwi_new(&arena, uint32_t, (size_t)made.width * made.width * made.width + 2);
    scalar_flock *flock = bwi_arena_copy(&arena, &made, 1, sizeof made);
    if (arena.failed) {
        bwi_arena_free(&arena);
        return bwi_fail_memory(error);
    }
    flock->arena = arena;
    for (uint32_t i = 0; i < size; i++) {
        flock_start(size, i, &flock->boids[i].position, &flock->boids[i].velocity);
    }
    *solver = (flock_solver){flock, size, step, read_positions, destroy};
    return BW_OK;
}

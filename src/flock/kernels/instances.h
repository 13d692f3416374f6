// Boids as a renderer wants them: culled, sorted into levels of detail, and turned along their way.
#ifndef BILLOW_FLOCK_KERNELS_INSTANCES_H
#define BILLOW_FLOCK_KERNELS_INSTANCES_H

#include "base/vertex_layout.h"
#include "flock/kernels/block.h"

typedef struct shown_block {
    bwi_point padded[2][BWI_LANES];
    breed kind;
    v8 position; // At the moment that is shown.
    q8 motion;
    const bwi_point *places;
    uint32_t levels[BW_MAX_DETAIL_LEVELS]; // The lanes that are drawn at each.
} shown_block;

// The host may have added or removed boids since the last block was filled out.
LANES_INLINE const bwi_point *whole_block(const bwi_point *first, uint32_t count,
                                          bwi_point *padded) {
    if (count >= BWI_LANES) {
        return first;
    }
    for (uint32_t lane = 0; lane < BWI_LANES; lane++) {
        padded[lane] = first[min_u32(lane, count - 1)];
    }
    return padded;
}

// Returns the lanes that are drawn.
LANES_INLINE uint32_t view_block(shown_block *b, const bwi_flock *flock, const bwi_flock_lens *lens,
                                 uint32_t first) {
    uint32_t count = flock->count - first;
    b->places = whole_block(&flock->shown.places[first], count, b->padded[0]);
    b->motion = load_fours(whole_block(&flock->shown.motions[first], count, b->padded[1]));
    b->position =
        v8_add_scaled(v8_load_points(b->places), b->motion.v, f8_splat(flock->state.shown_time));
    breed_update(&b->kind, flock, lens->present, b->places);
    uint32_t drawn = live_lanes(flock, first);
    drawn &= m8_bits(f8_less(f8_zero(), lanes_among(&b->kind, lens->species)));
    f8 margin = f8_add(b->kind.of[BW_SPECIES_SIZE], f8_splat(lens->margin));
    for (uint32_t i = 0; i < lens->plane_count; i++) {
        f8 height = f8_add(margin, f8_splat(lens->planes[i].spare));
        height = v8_dot_plus(b->position, v8_splat(lens->planes[i].at), height);
        drawn &= m8_bits(f8_less(f8_zero(), height));
    }
    f8 square = v8_square(v8_sub(b->position, v8_splat(lens->eye)));
    uint32_t placed = 0;
    for (uint32_t level = 0; level < lens->level_count; level++) {
        uint32_t within = drawn & m8_bits(f8_less(square, f8_splat(lens->level_squares[level])));
        b->levels[level] = within & ~placed;
        placed |= within;
    }
    return placed;
}

static void count_instances(const bwi_flock *flock, const bwi_flock_lens *lens, uint32_t *counts) {
    shown_block b = {0};
    breed_start(&b.kind);
    for (uint32_t first = 0; first < flock->count; first += BWI_LANES) {
        view_block(&b, flock, lens, first);
        for (uint32_t level = 0; level < lens->level_count; level++) {
            counts[level] += lane_count(b.levels[level]);
        }
    }
}

// Yaw, then pitch, then roll, in a frame whose y is the flock's up. The sine and cosine of half of
// an angle are in proportion to those of the whole, with 1 added to the cosine.
LANES_INLINE q8 orient(v8 velocity, f8 lean, q8 upright) {
    v8 heading = v8_unit(q8_rotate(q8_conjugate(upright), velocity));
    heading.z = f8_add(heading.z, f8_splat(1e-6f));
    f8 level =
        f8_sqrt(f8_madd(heading.x, heading.x, f8_madd(heading.z, heading.z, f8_splat(1e-16f))));
    m8 backward = f8_less(heading.z, f8_zero());
    f8 longer = f8_add(level, f8_abs(heading.z));
    q8 yaw = {{f8_zero(), f8_select(backward, longer, heading.x), f8_zero()},
              f8_select(backward, heading.x, longer)};
    q8 pitch = {{f8_sub(f8_zero(), heading.y), f8_zero(), f8_zero()}, f8_add(f8_one(), level)};
    q8 roll = {{f8_zero(), f8_zero(), f8_sub(f8_zero(), lean)},
               f8_add(f8_one(), f8_sqrt(f8_madd(lean, lean, f8_one())))};
    q8 q = q8_multiply(upright, q8_multiply(q8_multiply(yaw, pitch), roll));
    f8 scale = f8_div(f8_one(), f8_sqrt(v8_dot_plus(q.v, q.v, f8_mul(q.w, q.w))));
    return (q8){v8_scale(q.v, scale), f8_mul(q.w, scale)};
}

static inline uint32_t *integer_at(bw_integer_output output, size_t index) {
    return (void *)((char *)output.data + index * output.stride);
}

// One boid's position, with its phase as the spare, and its rotation.
LANES_INLINE void write_instance(const bwi_flock *flock, const bw_instance_layout *layout,
                                 size_t index, const bwi_point *place, const bwi_point *shown,
                                 const bwi_point *rotation) {
    if (layout->positions.data) {
        memcpy(output_at(layout->positions, index), &shown->at, sizeof shown->at);
    }
    if (layout->rotations.data) {
        memcpy(output_at(layout->rotations, index), rotation, sizeof *rotation);
    }
    if (layout->phases.data) {
        *output_at(layout->phases, index) = shown->spare;
    }
    if (layout->colors) {
        uint32_t color = place_color(flock, place);
        const uint8_t bytes[] = {(uint8_t)(color >> 16), (uint8_t)(color >> 8), (uint8_t)color,
                                 255};
        memcpy(layout->colors + index * layout->color_stride, bytes, sizeof bytes);
    }
    if (layout->species.data) {
        *integer_at(layout->species, index) = place_species(place);
    }
    if (layout->rows.data) {
        *integer_at(layout->rows, index) = place_row(place);
    }
}

static void write_instances(const bwi_flock *flock, const bwi_flock_lens *lens,
                            const bw_instance_layout *given, uint32_t *cursors) {
    const bw_instance_layout layout = *given;
    q8 upright = {v8_splat(vec3(lens->upright.x, lens->upright.y, lens->upright.z)),
                  f8_splat(lens->upright.w)};
    shown_block b;
    breed_start(&b.kind);
    for (uint32_t first = 0; first < flock->count; first += BWI_LANES) {
        if (!view_block(&b, flock, lens, first)) {
            continue;
        }
        bearing look = unpack_bearing(b.motion.w);
        f8 phase = f8_madd(flap_rate(&b.kind, v8_length(b.motion.v)),
                           f8_splat(flock->state.shown_time), look.phase);
        phase = f8_add(f8_sub(phase, f8_whole(phase)), f8_splat(0.5f));
        q8 rotation = orient(b.motion.v, look.lean, upright);
        bwi_point shown[BWI_LANES];
        bwi_point rotations[BWI_LANES];
        store_fours(shown, v8_add(b.position, v8_splat(lens->shift)), phase);
        store_fours(rotations, rotation.v, rotation.w);
        for (uint32_t level = 0; level < lens->level_count; level++) {
            uint32_t cursor = cursors[level];
            for (uint32_t lanes = b.levels[level]; lanes; lanes &= lanes - 1) {
                uint32_t lane = lowest_lane(lanes);
                write_instance(flock, &layout, cursor++, &b.places[lane], &shown[lane],
                               &rotations[lane]);
            }
            cursors[level] = cursor;
        }
    }
}

#endif

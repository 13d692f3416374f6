// Debug drawing of a flock.
#include "flock/flock.h"

enum {
    BOUNDS_COLOR = 0x9e9e9e,
    GOAL_COLOR = 0x4cd964,
    PULL_COLOR = 0xffcc00,
    PUSH_COLOR = 0xff3b30,
    PATH_COLOR = 0xaf7bff,
};

static void sketch_boids(const bwi_flock *flock, const bwi_sketch *sketch) {
    for (uint32_t i = 0; i < flock->count; i++) {
        const bwi_point *place = &flock->shown.places[i];
        bw_vec3 velocity = flock->shown.motions[i].at;
        bw_vec3 at = vec3_add_scaled(place->at, velocity, flock->state.shown_time);
        bwi_sketch_point(sketch, at, place_color(flock, place));
        bwi_sketch_line(sketch, at, vec3_add_scaled(at, velocity, 0.1f), place_color(flock, place));
    }
}

static void sketch_guide(const bwi_guide *guide, const bwi_sketch *sketch) {
    if (guide->kind != BW_GUIDE_PATH) {
        uint32_t force_color = guide->strength < 0 ? PUSH_COLOR : PULL_COLOR;
        uint32_t color = guide->kind == BW_GUIDE_GOAL ? GOAL_COLOR : force_color;
        bwi_sketch_point(sketch, guide->points[0], color);
        bwi_sketch_sphere(sketch, guide->points[0], guide->radius, color);
    }
    for (uint32_t i = 0; i + 1 < guide->point_count + guide->closed; i++) {
        bwi_sketch_line(sketch, guide->points[i], guide->points[(i + 1) % guide->point_count],
                        PATH_COLOR);
    }
}

static void sketch_bounds(const bwi_flock_state *state, const bwi_sketch *sketch) {
    bw_vec3 center = vec3_lerp(state->lowest, state->highest, 0.5f);
    bwi_shape box = {.kind = BW_SHAPE_BOX,
                     .center = center,
                     .half_size = vec3_sub(state->highest, center),
                     .rotation = quat_identity()};
    bwi_affine identity = affine_identity();
    bwi_solid solid;
    bwi_solid_place(&solid, &box, &identity);
    bwi_sketch_solid(sketch, &solid, BOUNDS_COLOR);
}

void bwi_flock_sketch(const bwi_flock *flock, const bwi_sketch *sketch) {
    if (sketch->draw->overlays & BW_OVERLAY_BOIDS) {
        sketch_boids(flock, sketch);
    }
    if (!(sketch->draw->overlays & BW_OVERLAY_GUIDES)) {
        return;
    }
    for (uint32_t i = 0; i < BW_MAX_GUIDES; i++) {
        if (flock->guides[i].species) {
            sketch_guide(&flock->guides[i], sketch);
        }
    }
    if (flock->state.bounds != BW_BOUNDS_NONE) {
        sketch_bounds(&flock->state, sketch);
    }
}

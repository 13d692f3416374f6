// Looking ahead for obstacles, and never entering one. Both walk along the way by the distance to
// the nearest surface (Hart, "Sphere tracing", 1996), so they serve any shape, however thin.
#ifndef BILLOW_FLOCK_KERNELS_OBSTACLES_H
#define BILLOW_FLOCK_KERNELS_OBSTACLES_H

#include "flock/kernels/block.h"
#include "space/distance_lanes.h"

enum { MOST_SHORTLISTED = 64, LOOKS = 5, MOST_PACES = 16 };

// Some of the habitat's obstacles. When there are too many to list, it stands for all of them.
typedef struct shortlist {
    const bwi_habitat *habitat;
    uint32_t count;
    uint32_t indices[MOST_SHORTLISTED];
} shortlist;

LANES_INLINE uint32_t shortlist_length(const shortlist *list) {
    return list->count > MOST_SHORTLISTED ? list->habitat->obstacle_count : list->count;
}

LANES_INLINE uint32_t shortlist_at(const shortlist *list, uint32_t i) {
    return list->count > MOST_SHORTLISTED ? i : list->indices[i];
}

LANES_APART void measure_obstacle(const bwi_obstacle *obstacle, const v8 *point, surface *found) {
    *found = surface_of(obstacle, obstacle->kind, *point);
}

// Those of a list that are within a distance of any lane's point.
LANES_APART void narrow_list(shortlist *near, const shortlist *from, const v8 *point,
                             const f8 *distance) {
    near->habitat = from->habitat;
    near->count = 0;
    for (uint32_t i = 0; i < shortlist_length(from); i++) {
        surface found;
        measure_obstacle(&from->habitat->obstacles[shortlist_at(from, i)], point, &found);
        if (any_lane(f8_less(found.distance, *distance))) {
            near->indices[min_u32(near->count++, MOST_SHORTLISTED - 1)] = shortlist_at(from, i);
        }
    }
}

// The obstacles that may matter to a chunk. Each lane takes a sphere around an eighth of its boids.
LANES_APART void list_for_chunk(shortlist *near, const bwi_flock_step_plan *plan, bwi_chunk chunk) {
    const bwi_flock *flock = plan->flock;
    const bwi_habitat *habitat = plan->habitat;
    uint32_t share = chunk_count(chunk.end - chunk.first, BWI_LANES);
    v8 lowest = v8_splat(vec3(INFINITY, INFINITY, INFINITY));
    v8 highest = v8_sub(v8_zero(), lowest);
    f8 fastest = f8_zero();
    for (uint32_t i = chunk.first; i < chunk.first + share; i++) {
        v8 position = v8_load_row(&flock->next.places[i], share * sizeof(bwi_point));
        v8 velocity = v8_load_row(&flock->next.motions[i], share * sizeof(bwi_point));
        lowest = v8_min(lowest, position);
        highest = v8_max(highest, position);
        fastest = f8_max(fastest, v8_square(velocity));
    }
    float time = species_maximum(flock, plan->present, BW_SPECIES_LOOK_AHEAD) + habitat->seconds;
    float margin = 2 * species_maximum(flock, plan->present, BW_SPECIES_SIZE) +
                   species_maximum(flock, plan->present, BW_SPECIES_CLEARANCE) +
                   plan->longest_travel;
    v8 center = v8_lerp(lowest, highest, f8_splat(0.5f));
    f8 distance = f8_madd(f8_sqrt(fastest), f8_splat(time), f8_splat(margin));
    distance = f8_add(distance, v8_length(v8_sub(highest, center)));
    shortlist all = {habitat, MOST_SHORTLISTED + 1, {0}};
    narrow_list(near, &all, &center, &distance);
}

// The nearest surface of those that each lane's species avoids.
LANES_APART void find_nearest(const shortlist *near, const bwi_flock *flock, const breed *kind,
                              const v8 *point, surface *nearest) {
    *nearest = (surface){f8_splat(BWI_FLOCK_EXTENT), v8_zero()};
    for (uint32_t i = 0; i < shortlist_length(near); i++) {
        uint32_t index = shortlist_at(near, i);
        uint32_t avoiders = 0;
        for (uint32_t set = kind->set; set; set &= set - 1) {
            float mask =
                flock->state.species[lowest_lane(set)].parameters[BW_SPECIES_COLLIDER_MASK];
            bool avoids = ((uint32_t)mask & near->habitat->sweeps[index].groups) != 0;
            avoiders |= (uint32_t)avoids << lowest_lane(set);
        }
        if (avoiders) {
            surface found;
            measure_obstacle(&near->habitat->obstacles[index], point, &found);
            m8 counts = f8_less(f8_zero(), lanes_among(kind, avoiders));
            found.distance = f8_select(counts, found.distance, nearest->distance);
            m8 nearer = f8_less(found.distance, nearest->distance);
            nearest->normal = v8_select(nearer, found.normal, nearest->normal);
            nearest->distance = f8_min(found.distance, nearest->distance);
        }
    }
}

// The way to steer from a surface ahead: mostly aside, since braking alone does not turn a boid.
// One that meets it squarely turns left.
LANES_INLINE v8 way_around(v8 normal, v8 heading, bw_vec3 up) {
    v8 bias = v8_add_scaled(v8_cross(v8_splat(up), heading), v8_splat(vec3_perpendicular(up)),
                            f8_splat(0.01f));
    bias = v8_scale(bias, f8_abs(v8_dot(normal, heading)));
    v8 aside =
        v8_toward(v8_add_scaled(v8_across(normal, heading), bias, f8_splat(0.01f)), f8_one());
    return v8_toward(v8_add_scaled(aside, normal, f8_splat(0.5f)), f8_one());
}

// Its length is the urgency: 0 for nothing within the look-ahead, and 1 for a surface at hand that
// the boid is heading into.
LANES_APART v8 avoid_obstacles(const shortlist *near, const bwi_flock *flock, const breed *kind,
                               const v8 *position, const v8 *velocity) {
    f8 speed = v8_length(*velocity);
    v8 heading = v8_scale(*velocity, f8_div(f8_one(), speed));
    f8 margin = f8_add(kind->of[BW_SPECIES_SIZE], kind->of[BW_SPECIES_CLEARANCE]);
    f8 range = f8_madd(speed, kind->of[BW_SPECIES_LOOK_AHEAD], f8_splat(1e-6f));
    f8 along = f8_zero();
    f8 urgency = f8_zero();
    v8 normal = v8_zero();
    for (int look = 0; look < LOOKS && any_lane(f8_less(along, range)); look++) {
        surface found;
        v8 point = v8_add_scaled(*position, heading, along);
        find_nearest(near, flock, kind, &point, &found);
        // Where the way comes within the margin of the surface, if that went on as a plane.
        f8 closing = f8_sub(f8_zero(), v8_dot(found.normal, heading));
        f8 gap = f8_sub(found.distance, margin);
        f8 ahead = f8_div(f8_max(gap, f8_zero()), f8_max(closing, f8_splat(1e-6f)));
        f8 soon = f8_sub(f8_one(), f8_div(f8_add(along, ahead), range));
        // A surface that is only grazed needs little, and one that the way leaves needs nothing.
        soon = f8_mul(soon,
                      f8_clamp(f8_madd(closing, f8_splat(2), f8_splat(0.2f)), f8_zero(), f8_one()));
        m8 near_enough = f8_less(gap, look == LOOKS - 1 ? range : margin);
        soon = f8_keep(near_enough, soon);
        normal = v8_select(f8_less(urgency, soon), found.normal, normal);
        urgency = f8_max(soon, urgency);
        along = f8_add(along, f8_max(gap, margin));
    }
    return v8_scale(way_around(normal, heading, flock->up), urgency);
}

// Flies for a time, in paces that are each shorter than the distance to the nearest surface. A boid
// that touches one slides along it, and one that starts inside is put out at the nearest point.
LANES_APART void travel_among(const shortlist *near, const bwi_flock *flock, const breed *kind,
                              v8 *position, v8 *velocity) {
    f8 size = kind->of[BW_SPECIES_SIZE];
    f8 half = f8_splat(0.5f);
    f8 time_left = f8_splat(near->habitat->seconds);
    for (int pace = 0; pace < MOST_PACES; pace++) {
        surface found;
        find_nearest(near, flock, kind, position, &found);
        f8 distance = found.distance;
        m8 touches = f8_less(distance, size);
        m8 buried = f8_less(distance, f8_mul(size, f8_splat(0.01f)));
        f8 closing = f8_keep(touches, f8_min(v8_dot(*velocity, found.normal), f8_zero()));
        *velocity = v8_sub_scaled(*velocity, found.normal, closing);
        f8 depth = f8_max(f8_sub(size, distance), f8_zero());
        f8 lift = f8_select(buried, depth, f8_min(depth, f8_mul(distance, f8_splat(0.4f))));
        f8 safe = f8_max(f8_nmadd(size, half, distance), f8_mul(distance, half));
        f8 time = f8_min(f8_div(safe, v8_length(*velocity)), time_left);
        time = f8_select(buried, f8_zero(), time);
        *position = v8_add_scaled(v8_add_scaled(*position, found.normal, lift), *velocity, time);
        time_left = f8_sub(time_left, time);
        if (!any_lane(f8_less(f8_zero(), time_left))) {
            break;
        }
    }
    v8 extent = v8_splat(vec3(BWI_FLOCK_EXTENT, BWI_FLOCK_EXTENT, BWI_FLOCK_EXTENT));
    *position = v8_min(v8_max(*position, v8_sub(v8_zero(), extent)), extent);
}

#endif

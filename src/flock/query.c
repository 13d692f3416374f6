// Finding boids for gameplay. A query changes nothing, and its answer does not depend on the grid.
#include "flock/flock.h"

enum { MOST_DOUBLINGS = 4 };

typedef struct search {
    const bwi_flock_query *query;
    void (*offer)(struct search *search, const bwi_point *place);
    float radius;
    uint32_t found;
    bw_vec3 direction; // A ray's.
    bw_boid_hit first;
} search;

static void offer_at(search *s, uint32_t index) {
    const bwi_point *place = &s->query->flock->shown.places[index];
    if (s->query->species >> place_species(place) & 1) {
        s->offer(s, place);
    }
}

static void offer_all(search *s) {
    for (uint32_t i = 0; i < s->query->flock->count; i++) {
        offer_at(s, i);
    }
}

static void offer_strays(search *s) {
    const bwi_flock *flock = s->query->flock;
    for (uint32_t block = 0; block < blocks_for(flock->count); block++) {
        uint64_t eight_blocks;
        memcpy(&eight_blocks, &flock->strays[block], sizeof eight_blocks);
        if (eight_blocks == 0) {
            block += sizeof eight_blocks - 1;
            continue;
        }
        for (uint32_t lanes = flock->strays[block]; lanes; lanes &= lanes - 1) {
            uint32_t index = block * BWI_LANES + lowest_lane(lanes);
            if (index < flock->count) {
                offer_at(s, index);
            }
        }
    }
}

static void offer_run(void *context, bwi_run run) {
    search *s = context;
    const bwi_flock *flock = s->query->flock;
    for (uint32_t i = run.first; i < min_u32(run.end, flock->count); i++) {
        if (!(flock->strays[i / BWI_LANES] >> i % BWI_LANES & 1)) {
            offer_at(s, i);
        }
    }
}

// Every boid within a distance of the box between two points, but for the strays.
static void offer_near(search *s, bw_vec3 a, bw_vec3 b, float distance) {
    const bwi_flock *flock = s->query->flock;
    float rounding = 1e-6f * (vec3_length(a) + vec3_length(b) + distance + flock->drift);
    bw_vec3 margin = vec3_scale(vec3(1, 1, 1), distance + flock->drift + rounding);
    bwi_grid_visit_box(&flock->grid, vec3_sub(vec3_min(a, b), margin),
                       vec3_add(vec3_max(a, b), margin), offer_run, s);
}

static bool comes_before(const bw_boid_hit *a, const bw_boid_hit *b) {
    return a->distance < b->distance || (a->distance == b->distance && a->row < b->row);
}

// The hits are a heap with the furthest on top. This puts one in place of the top.
static void replace_top(bw_boid_hit *heap, uint32_t count, bw_boid_hit hit) {
    size_t at = 0;
    for (size_t child = 1; child < count; child = 2 * at + 1) {
        child += child + 1 < count && comes_before(&heap[child], &heap[child + 1]);
        if (!comes_before(&hit, &heap[child])) {
            break;
        }
        heap[at] = heap[child];
        at = child;
    }
    heap[at] = hit;
}

static void push_hit(bw_boid_hit *heap, uint32_t count, bw_boid_hit hit) {
    uint32_t at = count;
    for (; at > 0 && comes_before(&heap[(at - 1) / 2], &hit); at = (at - 1) / 2) {
        heap[at] = heap[(at - 1) / 2];
    }
    heap[at] = hit;
}

static void offer_to_sphere(search *s, const bwi_point *place) {
    const bwi_flock_query *query = s->query;
    bw_boid_hit hit = {.row = place_row(place), .distance = vec3_distance(place->at, query->point)};
    if (hit.distance < s->radius) {
        if (s->found < query->capacity) {
            push_hit(query->hits, s->found, hit);
        } else if (query->capacity > 0 && comes_before(&hit, &query->hits[0])) {
            replace_top(query->hits, query->capacity, hit);
        }
        s->found++;
    }
}

uint32_t bwi_flock_find_within(const bwi_flock_query *query, float radius) {
    search s = {.query = query, .offer = offer_to_sphere, .radius = radius};
    if (query->stepping || isinf(radius)) {
        offer_all(&s);
    } else {
        offer_strays(&s);
        offer_near(&s, query->point, query->point, radius);
    }
    for (uint32_t count = min_u32(s.found, query->capacity); count > 0; count--) {
        bw_boid_hit furthest = query->hits[0];
        replace_top(query->hits, count - 1, query->hits[count - 1]);
        furthest.boid = row_boid(query->flock, furthest.row);
        query->hits[count - 1] = furthest;
    }
    return s.found;
}

uint32_t bwi_flock_find_nearest(const bwi_flock_query *query) {
    for (int i = 0; !query->stepping && i < MOST_DOUBLINGS; i++) {
        if (bwi_flock_find_within(query, query->flock->reach * (float)(1 << i) / 2) >=
            query->capacity) {
            return query->capacity;
        }
    }
    return min_u32(bwi_flock_find_within(query, INFINITY), query->capacity);
}

static void offer_to_ray(search *s, const bwi_point *place) {
    const bwi_species *species = &s->query->flock->state.species[place_species(place)];
    float radius = s->radius + species->parameters[BW_SPECIES_SIZE];
    bw_vec3 offset = vec3_sub(place->at, s->query->point);
    float along = vec3_dot(offset, s->direction);
    bw_vec3 across = vec3_add_scaled(offset, s->direction, -along);
    float depth_square = radius * radius - vec3_dot(across, across);
    if (depth_square >= 0 && along + sqrtf(depth_square) >= 0) {
        bw_boid_hit hit = {.row = place_row(place),
                           .distance = max_float(along - sqrtf(depth_square), 0)};
        s->first = comes_before(&hit, &s->first) ? hit : s->first;
    }
}

// Searches a box for each stretch of the ray in turn, until a hit lies behind.
bw_boid_hit bwi_flock_cast_ray(const bwi_flock_query *query, bw_vec3 end, float radius) {
    const bwi_flock *flock = query->flock;
    float length = vec3_distance(query->point, end);
    search s = {.query = query,
                .offer = offer_to_ray,
                .radius = radius,
                .direction = vec3_unit(vec3_sub(end, query->point)),
                .first = {.row = BW_NONE, .distance = length}};
    float width = radius + species_maximum(flock, present_species(flock), BW_SPECIES_SIZE);
    float stretch = query->stepping ? 0 : 2 * max_float(flock->reach, width);
    if (length * 128 >= stretch * (float)flock->count) {
        offer_all(&s);
    } else {
        offer_strays(&s);
        for (uint32_t i = 0; (float)i * stretch <= s.first.distance; i++) {
            bw_vec3 from = vec3_add_scaled(query->point, s.direction, (float)i * stretch);
            offer_near(&s, from, vec3_add_scaled(from, s.direction, stretch), width);
        }
    }
    s.first.boid = s.first.row == BW_NONE ? (bw_boid){0} : row_boid(flock, s.first.row);
    return s.first;
}

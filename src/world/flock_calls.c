// The calls on a flock: each finds it, and leaves any failure in the world.
#include "world/flock.h"

// A call in progress. The flock is null if it was not found, and the status then says why.
typedef struct call {
    bw_world *world;
    bwi_flock *flock;
    bw_status status;
    bw_error error;
} call;

static bool open_call(call *c, bw_world *world, bw_flock handle, bwi_access access) {
    c->world = world;
    c->flock = bwi_find_flock(world, handle, access, &c->status);
    return c->flock != NULL;
}

// Takes the outcome of something that was given the call's error.
static bool goes_well(call *c, bw_status status) {
    c->status = status == BW_OK ? BW_OK : bwi_world_report(c->world, &c->error);
    return status == BW_OK;
}

// For a call that needs the boids themselves, which a device may have.
static bool open_boids(call *c, bw_world *world, bw_flock handle, bwi_access access) {
    return open_call(c, world, handle, access) &&
           goes_well(c, bwi_system_fetch(world, bwi_flock_system(c->flock), access, &c->error));
}

static bool is_given(call *c, const void *pointer, const char *name) {
    if (!pointer) {
        c->status = bwi_world_fail(c->world, BW_ERROR_NULL_ARGUMENT, "`%s` is null", name);
    }
    return pointer != NULL;
}

static bool is_below(call *c, uint32_t index, uint32_t count, const char *name) {
    if (index >= count) {
        c->status = bwi_world_fail(c->world, BW_ERROR_BAD_INDEX,
                                   "there is no %s %u: the flock has %u", name, index, count);
    }
    return index < count;
}

static bool finds_boid(call *c, bw_boid boid, uint32_t *index) {
    return goes_well(c, bwi_flock_locate(c->flock, boid, index, &c->error));
}

bw_status bw_flock_set(bw_world *world, bw_flock flock, bw_flock_parameter parameter, float value) {
    call c;
    return open_call(&c, world, flock, BWI_CHANGE)
               ? bwi_set_parameter(world, BW_PARAMETERS_FLOCK, c.flock->state.parameters, parameter,
                                   value)
               : c.status;
}

float bw_flock_get(bw_world *world, bw_flock flock, bw_flock_parameter parameter) {
    call c;
    return open_call(&c, world, flock, BWI_READ)
               ? bwi_get_parameter(world, BW_PARAMETERS_FLOCK, c.flock->state.parameters, parameter)
               : 0;
}

bw_status bw_flock_set_species(bw_world *world, bw_flock flock, uint32_t species,
                               bw_species_parameter parameter, float value) {
    call c;
    if (open_call(&c, world, flock, BWI_CHANGE) &&
        is_below(&c, species, BW_MAX_SPECIES, "species")) {
        return bwi_set_parameter(world, BW_PARAMETERS_SPECIES,
                                 c.flock->state.species[species].parameters, parameter, value);
    }
    return c.status;
}

float bw_flock_get_species(bw_world *world, bw_flock flock, uint32_t species,
                           bw_species_parameter parameter) {
    call c;
    if (open_call(&c, world, flock, BWI_READ) && is_below(&c, species, BW_MAX_SPECIES, "species")) {
        return bwi_get_parameter(world, BW_PARAMETERS_SPECIES,
                                 c.flock->state.species[species].parameters, parameter);
    }
    return 0;
}

bw_status bw_flock_set_relation(bw_world *world, bw_flock flock, uint32_t species, uint32_t other,
                                bw_relation relation) {
    call c;
    if (open_call(&c, world, flock, BWI_CHANGE)) {
        goes_well(&c, bwi_flock_relate(c.flock, species, other, relation, &c.error));
    }
    return c.status;
}

bw_status bw_flock_set_bounds(bw_world *world, bw_flock flock, bw_bounds_kind bounds,
                              bw_vec3 lowest, bw_vec3 highest) {
    call c;
    if (open_call(&c, world, flock, BWI_CHANGE)) {
        goes_well(&c, bwi_flock_bound(c.flock, bounds, lowest, highest, &c.error));
    }
    return c.status;
}

bw_status bw_flock_set_guide(bw_world *world, bw_flock flock, uint32_t index,
                             const bw_guide_def *guide) {
    call c;
    if (open_call(&c, world, flock, BWI_CHANGE)) {
        goes_well(&c, bwi_flock_guide(c.flock, index, guide, &c.error));
    }
    return c.status;
}

bw_status bw_flock_add_boid(bw_world *world, bw_flock flock, const bw_boid_state *state,
                            bw_boid *boid) {
    call c;
    if (open_boids(&c, world, flock, BWI_CHANGE)) {
        goes_well(&c, bwi_flock_add(c.flock, state, boid, &c.error));
    }
    return c.status;
}

bw_status bw_flock_remove_boid(bw_world *world, bw_flock flock, bw_boid boid) {
    call c;
    uint32_t index;
    if (open_boids(&c, world, flock, BWI_CHANGE) && finds_boid(&c, boid, &index)) {
        bwi_flock_remove(c.flock, index);
    }
    return c.status;
}

bw_status bw_flock_get_boid(bw_world *world, bw_flock flock, bw_boid boid, bw_boid_state *state) {
    call c;
    uint32_t index;
    if (open_boids(&c, world, flock, BWI_READ) && finds_boid(&c, boid, &index)) {
        goes_well(&c, bwi_flock_read(c.flock, index, state, &c.error));
    }
    return c.status;
}

bw_status bw_flock_set_boid(bw_world *world, bw_flock flock, bw_boid boid,
                            const bw_boid_state *state) {
    call c;
    uint32_t index;
    if (open_boids(&c, world, flock, BWI_CHANGE) && finds_boid(&c, boid, &index)) {
        goes_well(&c, bwi_flock_write(c.flock, index, state, &c.error));
    }
    return c.status;
}

uint32_t bw_flock_boid_count(bw_world *world, bw_flock flock) {
    call c;
    return open_call(&c, world, flock, BWI_READ) ? c.flock->count : 0;
}

uint32_t bw_flock_row(bw_world *world, bw_flock flock, bw_boid boid) {
    call c;
    uint32_t index;
    return open_boids(&c, world, flock, BWI_READ) && finds_boid(&c, boid, &index)
               ? place_row(&c.flock->shown.places[index])
               : BW_NONE;
}

bw_boid bw_flock_boid(bw_world *world, bw_flock flock, uint32_t row) {
    call c;
    return open_call(&c, world, flock, BWI_READ) && is_below(&c, row, c.flock->count, "row")
               ? row_boid(c.flock, row)
               : (bw_boid){0};
}

void *bw_flock_column(bw_world *world, bw_flock flock, uint32_t column) {
    call c;
    return open_call(&c, world, flock, BWI_READ) &&
                   is_below(&c, column, c.flock->column_count, "column")
               ? c.flock->columns[column]
               : NULL;
}

bw_status bw_flock_read_boids(bw_world *world, bw_flock flock, bw_output positions,
                              bw_output velocities, uint32_t capacity) {
    call c;
    if (open_boids(&c, world, flock, BWI_READ)) {
        goes_well(&c, bwi_flock_read_motion(c.flock, positions, velocities, capacity, &c.error));
    }
    return c.status;
}

// Checks the query, and fills in its flock.
static bool open_query(call *c, bw_world *world, bw_flock flock, bwi_flock_query *query) {
    if (!open_boids(c, world, flock, BWI_READ)) {
        return false;
    }
    query->flock = c->flock;
    query->stepping = world->busy;
    return goes_well(c, bwi_flock_check_vector(query->point, "the query's point", &c->error)) &&
           (query->capacity == 0 || is_given(c, query->hits, "hits"));
}

uint32_t bw_flock_find_in_sphere(bw_world *world, bw_flock flock, bw_vec3 center, float radius,
                                 uint32_t species_mask, bw_boid_hit *hits, uint32_t capacity) {
    call c;
    bwi_flock_query query = {NULL, false, species_mask, center, hits, capacity};
    return open_query(&c, world, flock, &query) &&
                   goes_well(&c, bwi_flock_check_length(radius, "the query's radius", &c.error))
               ? bwi_flock_find_within(&query, radius)
               : 0;
}

uint32_t bw_flock_find_nearest(bw_world *world, bw_flock flock, bw_vec3 center,
                               uint32_t species_mask, bw_boid_hit *hits, uint32_t capacity) {
    call c;
    bwi_flock_query query = {NULL, false, species_mask, center, hits, capacity};
    return open_query(&c, world, flock, &query) ? bwi_flock_find_nearest(&query) : 0;
}

static bw_status check_ray(bw_vec3 start, bw_vec3 end, float radius, bw_error *error) {
    bw_status status = bwi_flock_check_vector(end, "the ray's end", error);
    if (status == BW_OK && vec3_distance(start, end) < 1e-9f) {
        status = bwi_fail(error, BW_ERROR_DEGENERATE, "the ray has no length");
    }
    return status == BW_OK && radius != 0
               ? bwi_flock_check_length(radius, "the ray's radius", error)
               : status;
}

bw_status bw_flock_cast_ray(bw_world *world, bw_flock flock, bw_vec3 start, bw_vec3 end,
                            float radius, uint32_t species_mask, bw_boid_hit *hit) {
    call c;
    bwi_flock_query query = {.species = species_mask, .point = start};
    if (open_query(&c, world, flock, &query) && is_given(&c, hit, "hit") &&
        goes_well(&c, check_ray(start, end, radius, &c.error))) {
        *hit = bwi_flock_cast_ray(&query, end, radius);
    }
    return c.status;
}

bw_status bw_flock_read_instances(bw_world *world, bw_flock flock, const bw_flock_view *view,
                                  const bw_instance_layout *layout, bw_instance_range *levels) {
    call c;
    if (open_boids(&c, world, flock, BWI_READ) && is_given(&c, levels, "levels")) {
        goes_well(&c, bwi_flock_read_instances(c.flock, view, layout, levels, &c.error));
    }
    return c.status;
}

// Making a flock, and setting its relations, bounds and guides.
#include "flock/flock.h"

#include "base/error.h"
#include "base/sized.h"
#include "space/placement.h"

enum { CELLS_PER_BOID = 2 };

void bw_flock_def_init(bw_flock_def *def, uint32_t size) {
    const bw_flock_def defaults = {.capacity = 10000, .up = {0, 1, 0}};
    bwi_sized_init(def, size, &defaults, sizeof defaults);
}

void bw_guide_def_init(bw_guide_def *guide, uint32_t size) {
    const bw_guide_def defaults = {.species_mask = BW_ALL_SPECIES, .strength = 5, .radius = 5};
    bwi_sized_init(guide, size, &defaults, sizeof defaults);
}

bw_status bwi_flock_check_species(uint32_t species, bw_error *error) {
    if (species >= BW_MAX_SPECIES) {
        return bwi_fail(error, BW_ERROR_BAD_INDEX, "there is no species %u: a flock has %d",
                        species, BW_MAX_SPECIES);
    }
    return BW_OK;
}

bw_status bwi_flock_check_vector(bw_vec3 vector, const char *name, bw_error *error) {
    if (!vec3_is_finite(vector)) {
        return bwi_fail(error, BW_ERROR_NOT_FINITE, "%s has a NaN or an infinity", name);
    }
    float largest = max_float(fabsf(vector.x), max_float(fabsf(vector.y), fabsf(vector.z)));
    if (largest > BWI_FLOCK_EXTENT) {
        return bwi_fail(error, BW_ERROR_OUT_OF_RANGE, "%s reaches %g, past the limit of %g", name,
                        largest, BWI_FLOCK_EXTENT);
    }
    return BW_OK;
}

bw_status bwi_flock_check_length(float length, const char *name, bw_error *error) {
    if (!isfinite(length)) {
        return bwi_fail(error, BW_ERROR_NOT_FINITE, "%s is not a finite number", name);
    }
    if (length < 1e-6f || length > BWI_FLOCK_EXTENT) {
        return bwi_fail(error, BW_ERROR_OUT_OF_RANGE, "%s is %g, outside its range of 1e-06 to %g",
                        name, length, BWI_FLOCK_EXTENT);
    }
    return BW_OK;
}

static bw_status check_columns(const bw_flock_def *def, bw_error *error) {
    if (def->column_count > BW_MAX_COLUMNS) {
        return bwi_fail(error, BW_ERROR_LIMIT, "the flock has %u columns, and the limit is %d",
                        def->column_count, BW_MAX_COLUMNS);
    }
    if (def->column_count > 0 && !def->column_sizes) {
        return bwi_fail(error, BW_ERROR_NULL_ARGUMENT, "column_sizes is null");
    }
    for (uint32_t i = 0; i < def->column_count; i++) {
        if (def->column_sizes[i] < 1 || def->column_sizes[i] > BW_MAX_COLUMN_SIZE) {
            return bwi_fail(error, BW_ERROR_OUT_OF_RANGE,
                            "column %u has %u bytes a boid, outside the range of 1 to %d", i,
                            def->column_sizes[i], BW_MAX_COLUMN_SIZE);
        }
    }
    return BW_OK;
}

static bw_status check_def(const bw_flock_def *def, bw_error *error) {
    if (def->capacity < 1 || def->capacity > BW_MAX_BOIDS) {
        return bwi_fail(error, def->capacity ? BW_ERROR_LIMIT : BW_ERROR_OUT_OF_RANGE,
                        "the flock's capacity is %u, outside its range of 1 to %d", def->capacity,
                        BW_MAX_BOIDS);
    }
    bw_status status = bwi_position_check(def->origin, error);
    if (status == BW_OK) {
        status = bwi_flock_check_vector(def->up, "the flock's up", error);
    }
    if (status == BW_OK && vec3_length(def->up) < 1e-9f) {
        status = bwi_fail(error, BW_ERROR_DEGENERATE, "the flock's up has no length");
    }
    return status == BW_OK ? check_columns(def, error) : status;
}

static void allocate(bwi_flock *flock, const bw_flock_def *def, bwi_arena *arena) {
    uint32_t block_count = blocks_for(def->capacity);
    bwi_point **arrays[] = {&flock->shown.places, &flock->shown.motions, &flock->next.places,
                            &flock->next.motions, &flock->spare};
    for (size_t i = 0; i < sizeof arrays / sizeof *arrays; i++) {
        *arrays[i] = bwi_new(arena, bwi_point, ((size_t)block_count + 1) * BWI_LANES);
    }
    flock->grid = bwi_grid_create(def->capacity, CELLS_PER_BOID, arena);
    flock->strays = bwi_new(arena, uint8_t, block_count + sizeof(uint64_t));
    flock->seats = bwi_new(arena, bwi_seat, def->capacity);
    flock->row_seats = bwi_new(arena, uint32_t, def->capacity);
    flock->traits = def->varied ? bwi_new(arena, bwi_traits, def->capacity) : NULL;
    flock->chunk_tallies = bwi_new(arena, bwi_flock_tally, bwi_flock_chunk_count(def->capacity));
    flock->column_count = def->column_count;
    for (uint32_t i = 0; i < def->column_count; i++) {
        flock->column_sizes[i] = def->column_sizes[i];
        flock->columns[i] = bwi_arena_allocate(arena, def->capacity, def->column_sizes[i]);
    }
}

bw_status bwi_flock_init(bwi_flock *flock, const bw_flock_def *def, bwi_arena *arena,
                         bw_error *error) {
    bw_status status = check_def(def, error);
    if (status != BW_OK) {
        return status;
    }
    flock->capacity = def->capacity;
    flock->seed = def->seed;
    flock->origin = def->origin;
    flock->up = vec3_unit(def->up);
    flock->seats_know = true;
    flock->swiftest = 1;
    bwi_parameter_defaults(BW_PARAMETERS_FLOCK, flock->state.parameters);
    for (uint32_t i = 0; i < BW_MAX_SPECIES; i++) {
        bwi_parameter_defaults(BW_PARAMETERS_SPECIES, flock->state.species[i].parameters);
        flock->state.species[i].flocks = 1U << i;
    }
    allocate(flock, def, arena);
    return arena->failed ? bwi_fail_memory(error) : BW_OK;
}

static uint32_t with_member(uint32_t set, uint32_t member, bool included) {
    return (set & ~(1U << member)) | (uint32_t)included << member;
}

bw_status bwi_flock_relate(bwi_flock *flock, uint32_t species, uint32_t other, bw_relation relation,
                           bw_error *error) {
    bw_status status = bwi_flock_check_species(max_u32(species, other), error);
    if (status != BW_OK) {
        return status;
    }
    if ((uint32_t)relation > BW_RELATION_CHASE) {
        return bwi_fail(error, BW_ERROR_OUT_OF_RANGE, "there is no relation %u",
                        (uint32_t)relation);
    }
    bwi_species *own = &flock->state.species[species];
    own->flocks = with_member(own->flocks, other, relation == BW_RELATION_FLOCK);
    own->flees = with_member(own->flees, other, relation == BW_RELATION_FLEE);
    own->chases = with_member(own->chases, other, relation == BW_RELATION_CHASE);
    return BW_OK;
}

bw_status bwi_flock_bound(bwi_flock *flock, bw_bounds_kind bounds, bw_vec3 lowest, bw_vec3 highest,
                          bw_error *error) {
    if ((uint32_t)bounds > BW_BOUNDS_STEER) {
        return bwi_fail(error, BW_ERROR_OUT_OF_RANGE, "there are no bounds %u", (uint32_t)bounds);
    }
    bw_status status = bwi_flock_check_vector(lowest, "the bounds' lowest corner", error);
    if (status == BW_OK) {
        status = bwi_flock_check_vector(highest, "the bounds' highest corner", error);
    }
    if (status != BW_OK) {
        return status;
    }
    bw_vec3 size = vec3_sub(highest, lowest);
    if (bounds != BW_BOUNDS_NONE && min_float(size.x, min_float(size.y, size.z)) < 1e-6f) {
        return bwi_fail(error, BW_ERROR_DEGENERATE,
                        "the bounds measure %g by %g by %g, and need a size on every axis", size.x,
                        size.y, size.z);
    }
    flock->state.bounds = bounds;
    flock->state.lowest = lowest;
    flock->state.highest = highest;
    return BW_OK;
}

static bw_status check_path(const bw_guide_def *guide, bw_error *error) {
    if (guide->point_count < 2 || guide->point_count > BW_MAX_PATH_POINTS) {
        return bwi_fail(error, guide->point_count < 2 ? BW_ERROR_DEGENERATE : BW_ERROR_LIMIT,
                        "the path has %u points, and needs from 2 to %d", guide->point_count,
                        BW_MAX_PATH_POINTS);
    }
    if (!guide->points) {
        return bwi_fail(error, BW_ERROR_NULL_ARGUMENT, "the path's points are null");
    }
    bw_status status = BW_OK;
    for (uint32_t i = 0; status == BW_OK && i < guide->point_count; i++) {
        status = bwi_flock_check_vector(guide->points[i], "a point of the path", error);
    }
    return status;
}

static bw_status check_guide(const bw_guide_def *guide, bw_error *error) {
    if ((uint32_t)guide->kind > BW_GUIDE_PATH) {
        return bwi_fail(error, BW_ERROR_OUT_OF_RANGE, "there is no kind of guide %u",
                        (uint32_t)guide->kind);
    }
    bw_status status =
        bwi_flock_check_vector(vec3(guide->strength, 0, 0), "the guide's strength", error);
    if (status == BW_OK) {
        status = bwi_flock_check_length(guide->radius, "the guide's radius", error);
    }
    if (status != BW_OK) {
        return status;
    }
    return guide->kind == BW_GUIDE_PATH
               ? check_path(guide, error)
               : bwi_flock_check_vector(guide->position, "the guide's position", error);
}

bw_status bwi_flock_guide(bwi_flock *flock, uint32_t index, const bw_guide_def *given,
                          bw_error *error) {
    if (index >= BW_MAX_GUIDES) {
        return bwi_fail(error, BW_ERROR_BAD_INDEX, "there is no guide %u: a flock has %d", index,
                        BW_MAX_GUIDES);
    }
    if (!given) {
        flock->guides[index] = (bwi_guide){0};
        return BW_OK;
    }
    bw_guide_def guide = bw_guide_def_default();
    bw_status status = bwi_sized_read(&guide, given, "bw_guide_def", error);
    if (status == BW_OK) {
        status = check_guide(&guide, error);
    }
    if (status != BW_OK) {
        return status;
    }
    bool is_path = guide.kind == BW_GUIDE_PATH;
    bwi_guide *ours = &flock->guides[index];
    *ours = (bwi_guide){.kind = guide.kind,
                        .species = guide.species_mask & BW_ALL_SPECIES,
                        .strength = guide.strength,
                        .radius = guide.radius,
                        .closed = is_path && guide.closed,
                        .point_count = is_path ? guide.point_count : 1};
    memcpy(ours->points, is_path ? guide.points : &guide.position,
           ours->point_count * sizeof(bw_vec3));
    return BW_OK;
}

#include "space/volume.h"

#include "base/error.h"
#include "base/hash.h"
#include "base/sized.h"

enum { MOST_VERTICES = 1 << 22, MOST_TRIANGLES = 1 << 23 };

// Squares of cross products of coordinates within this stay finite.
static const float furthest_vertex = 1e8f;

void bw_volume_def_init(bw_volume_def *def, uint32_t size) {
    const bw_volume_def defaults = {.shape = BW_SHAPE_HULL};
    bwi_sized_init(def, size, &defaults, sizeof defaults);
}

static bw_volume *start_volume(bw_shape kind, bwi_bounds bounds, bwi_arena *arena,
                               bw_error *error) {
    bw_volume *volume = bwi_new(arena, bw_volume, 1);
    if (!volume) {
        (void)bwi_fail_memory(error);
        return NULL;
    }
    volume->kind = kind;
    volume->bounds = bounds;
    volume->center = vec3_lerp(bounds.lower, bounds.upper, 0.5f);
    return volume;
}

bw_volume *bwi_volume_of_polytope(const bwi_polytope *polytope, bwi_arena *arena, bw_error *error) {
    const bw_vec3 *vertices = polytope->vertices;
    uint32_t count = polytope->vertex_count;
    bw_volume *volume = start_volume(BW_SHAPE_HULL, bounds_of(vertices, count), arena, error);
    if (!volume || bwi_hull_init(&volume->hull, polytope, arena, error) != BW_OK) {
        return NULL;
    }
    for (uint32_t i = 0; i < count; i++) {
        volume->radius = max_float(volume->radius, vec3_distance(vertices[i], volume->center));
    }
    volume->spine = bwi_hull_spine(&volume->hull);
    volume->hash = bwi_hash(0, vertices, count * sizeof *vertices);
    return volume;
}

bw_volume *bwi_volume_of_field(const bwi_field *field, bwi_arena *arena, bw_error *error) {
    if (!bwi_floats_are_finite(field->distances, field_node_count(field))) {
        (void)bwi_fail(error, BW_ERROR_NOT_FINITE, "the field has a NaN or an infinity");
        return NULL;
    }
    bw_volume *volume = start_volume(BW_SHAPE_FIELD, field_bounds(field), arena, error);
    if (volume) {
        volume->field = *field;
        volume->radius = bounds_diagonal(volume->bounds) / 2;
        // A field may have any form. Its spine is a point, and only says how thin a part may be.
        volume->spine = (bwi_spine){volume->center, .radius = field->cell, .reach = volume->radius};
        volume->hash = bwi_hash(bwi_hash(0, &volume->bounds, sizeof volume->bounds),
                                field->distances, field_node_count(field) * sizeof(float));
    }
    return volume;
}

static bw_status check_field_def(const bw_volume_def *def, bw_error *error) {
    if (!def->triangles) {
        return bwi_fail(error, BW_ERROR_NULL_ARGUMENT, "a field needs triangles");
    }
    if (def->triangle_count > MOST_TRIANGLES) {
        return bwi_fail(error, BW_ERROR_LIMIT, "there are %u triangles, and the limit is %d",
                        def->triangle_count, MOST_TRIANGLES);
    }
    if (!(def->cell_size >= 0 && def->cell_size <= furthest_vertex) ||
        !(def->shell >= 0 && def->shell <= furthest_vertex)) {
        return bwi_fail(error, BW_ERROR_OUT_OF_RANGE,
                        "cell_size is %g and shell is %g, and each must be from 0 to %g",
                        def->cell_size, def->shell, furthest_vertex);
    }
    for (uint32_t i = 0; i < 3 * def->triangle_count; i++) {
        if (def->triangles[i] >= def->vertex_count) {
            return bwi_fail(error, BW_ERROR_BAD_INDEX, "triangle %u has vertex %u, of %u", i / 3,
                            def->triangles[i], def->vertex_count);
        }
    }
    return BW_OK;
}

static bw_status check_def(const bw_volume_def *def, bw_error *error) {
    if (!shape_has_volume(def->shape)) {
        return bwi_fail(error, BW_ERROR_OUT_OF_RANGE, "a volume is a hull or a field, not shape %u",
                        (uint32_t)def->shape);
    }
    if (!def->positions.data) {
        return bwi_fail(error, BW_ERROR_NULL_ARGUMENT, "the volume's positions are null");
    }
    size_t stride = def->positions.stride;
    if (stride % sizeof(float) != 0 || (stride > 0 && stride < sizeof(bw_vec3))) {
        return bwi_fail(error, BW_ERROR_OUT_OF_RANGE,
                        "the positions' stride is %zu, and must be a multiple of 4 from 12 up",
                        stride);
    }
    if (def->vertex_count > MOST_VERTICES) {
        return bwi_fail(error, BW_ERROR_LIMIT, "there are %u vertices, and the limit is %d",
                        def->vertex_count, MOST_VERTICES);
    }
    return def->shape == BW_SHAPE_FIELD ? check_field_def(def, error) : BW_OK;
}

static bw_status read_positions(const bw_volume_def *def, bw_vec3 *positions, bw_error *error) {
    size_t stride = def->positions.stride ? def->positions.stride / sizeof(float) : 3;
    for (uint32_t i = 0; positions && i < def->vertex_count; i++) {
        positions[i] = vec3_load(def->positions.data + i * stride);
        if (!vec3_is_finite(positions[i])) {
            return bwi_fail(error, BW_ERROR_NOT_FINITE, "vertex %u has a NaN or an infinity", i);
        }
        if (vec3_length(positions[i]) > furthest_vertex) {
            return bwi_fail(error, BW_ERROR_LIMIT, "vertex %u is over %g from the origin", i,
                            furthest_vertex);
        }
    }
    return positions ? BW_OK : bwi_fail_memory(error);
}

static bw_volume *build_from(const bw_volume_def *def, bw_vec3 *positions, bwi_arena *arena,
                             bw_error *error) {
    if (def->shape == BW_SHAPE_HULL) {
        bwi_polytope polytope;
        bw_status status = bwi_polytope_wrap(&polytope, positions, def->vertex_count,
                                             (bwi_wrapping){BWI_HULL_VERTICES, 0, true}, error);
        return status == BW_OK ? bwi_volume_of_polytope(&polytope, arena, error) : NULL;
    }
    bwi_field field;
    bwi_field_source source = {positions,           def->vertex_count, def->triangles,
                               def->triangle_count, def->cell_size,    def->shell};
    return bwi_field_bake(&field, &source, arena, error) == BW_OK
               ? bwi_volume_of_field(&field, arena, error)
               : NULL;
}

bw_volume *bwi_volume_build(const bw_volume_def *def, bwi_arena *arena, bw_error *error) {
    if (check_def(def, error) != BW_OK) {
        return NULL;
    }
    bw_vec3 *positions = bwi_new(arena, bw_vec3, def->vertex_count);
    bw_volume *volume = read_positions(def, positions, error) == BW_OK
                            ? build_from(def, positions, arena, error)
                            : NULL;
    bwi_arena_release(arena, positions);
    return volume;
}

bw_volume *bw_volume_create(const bw_volume_def *given, const bw_allocator *allocator,
                            bw_error *error) {
    bw_volume_def def = bw_volume_def_default();
    bwi_arena arena;
    if (bwi_sized_read(&def, given, "bw_volume_def", error) != BW_OK ||
        bwi_arena_init(&arena, allocator, error) != BW_OK) {
        return NULL;
    }
    bw_volume *volume = bwi_volume_build(&def, &arena, error);
    if (!volume) {
        bwi_arena_free(&arena);
        return NULL;
    }
    volume->arena = arena;
    atomic_init(&volume->references, 1);
    return volume;
}

void bw_volume_retain(bw_volume *volume) {
    if (volume) {
        atomic_fetch_add(&volume->references, 1);
    }
}

void bw_volume_release(bw_volume *volume) {
    if (volume && atomic_fetch_sub(&volume->references, 1) == 1) {
        bwi_arena_free(&volume->arena);
    }
}

float bw_volume_distance(const bw_volume *volume, bw_vec3 point, bw_vec3 *normal) {
    bw_vec3 unwanted;
    normal = normal ? normal : &unwanted;
    if (!volume || !vec3_is_finite(point)) {
        *normal = vec3(0, 0, 0);
        return volume ? NAN : INFINITY;
    }
    return volume->kind == BW_SHAPE_HULL ? bwi_hull_distance(&volume->hull, point, normal)
                                         : bwi_field_distance(&volume->field, point, normal);
}

// Eases a garment out of a body that it was not cut for.
//
// Moving each vertex to the skin would flatten a collar onto its bodice. So the pushes are blurred
// in a lattice, and space itself is warped, a little at a time: layers keep their order, and a
// buckle keeps its shape.
#include "author/wear.h"

#include "mesh/triangle.h"

#include <string.h>

enum { ROUNDS = 32, CELLS_A_HEIGHT = 80, MARGIN = 8, BLURS = 2 };

static const float middle[3] = {1.0f / 3, 1.0f / 3, 1.0f / 3};

typedef struct lattice {
    bw_vec3 origin;
    float cell;
    size_t sides[3];
    size_t strides[3];
    size_t count;
    bw_vec3 *pushes;
    bw_vec3 *spare;
} lattice;

static bool start_lattice(lattice *grid, const bwi_wearing *work, bwi_arena *arena) {
    grid->cell = work->height / CELLS_A_HEIGHT;
    bwi_bounds bounds =
        bounds_grown(bounds_of(work->positions, work->vertex_count), MARGIN * grid->cell);
    float size[3];
    vec3_store(size, bounds_size(bounds));
    grid->origin = bounds.lower;
    grid->count = 1;
    for (int axis = 0; axis < 3; axis++) {
        grid->sides[axis] = (size_t)(size[axis] / grid->cell) + 2;
        grid->strides[axis] = grid->count;
        grid->count *= grid->sides[axis];
    }
    grid->pushes = bwi_new(arena, bw_vec3, grid->count);
    grid->spare = bwi_new(arena, bw_vec3, grid->count);
    return grid->pushes && grid->spare;
}

// The eight nodes around a point, and their weights.
static void locate(const lattice *grid, bw_vec3 point, size_t nodes[8], float weights[8]) {
    float at[3];
    vec3_store(at, vec3_scale(vec3_sub(point, grid->origin), 1 / grid->cell));
    for (unsigned corner = 0; corner < 8; corner++) {
        nodes[corner] = 0;
        weights[corner] = 1;
        for (unsigned axis = 0; axis < 3; axis++) {
            float place = clamp_float(at[axis], 0, (float)grid->sides[axis] - 1.001f);
            bool is_upper = (corner >> axis & 1U) != 0;
            nodes[corner] += ((size_t)place + is_upper) * grid->strides[axis];
            weights[corner] *= is_upper ? place - floorf(place) : 1 - (place - floorf(place));
        }
    }
}

// A node keeps the strongest, so the result does not depend on how dense the mesh is.
static void add_push(lattice *grid, bw_vec3 point, bw_vec3 push) {
    size_t nodes[8];
    float weights[8];
    locate(grid, point, nodes, weights);
    for (int i = 0; i < 8; i++) {
        bw_vec3 *kept = &grid->pushes[nodes[i]];
        *kept = vec3_dot(push, push) > vec3_dot(*kept, *kept) ? push : *kept;
    }
}

static bw_vec3 push_at(const lattice *grid, bw_vec3 point) {
    size_t nodes[8];
    float weights[8];
    locate(grid, point, nodes, weights);
    bw_vec3 push = {0};
    for (int i = 0; i < 8; i++) {
        push = vec3_add_scaled(push, grid->pushes[nodes[i]], weights[i]);
    }
    return push;
}

// The margin is empty, so it does not matter that each row runs on into the next.
static void blur(lattice *grid, size_t stride) {
    for (size_t i = stride; i + stride < grid->count; i++) {
        bw_vec3 sides = vec3_add(grid->pushes[i - stride], grid->pushes[i + stride]);
        grid->spare[i] = vec3_scale(vec3_add_scaled(sides, grid->pushes[i], 2), 0.25f);
    }
    bw_vec3 *blurred = grid->spare;
    grid->spare = grid->pushes;
    grid->pushes = blurred;
}

// Without the faces that one part of the body buries in another.
static bool find_outer_skin(const bwi_wearing *work, bwi_triangle_tree *tree, bwi_arena *arena) {
    const bwi_surface *body = &work->body.surface;
    uint32_t *triangles = bwi_new(arena, uint32_t, 3 * (size_t)body->triangle_count);
    uint32_t count = 0;
    for (size_t i = 0; triangles && i < body->triangle_count; i++) {
        const uint32_t *corners = body->triangles + 3 * i;
        bw_vec3 normal = vec3_unit(triangle_cross(body->positions, corners));
        bw_vec3 above = vec3_add_scaled(triangle_point(body->positions, corners, middle), normal,
                                        work->height / 2000);
        if (!bwi_cast_ray(&work->body.tree, above, normal).from_behind) {
            memcpy(triangles + 3 * (size_t)count++, corners, 3 * sizeof *corners);
        }
    }
    return triangles && bwi_triangle_tree_build(tree, body->positions, triangles, count, arena);
}

// What would take the point clear. `room` is how far it can move before it needs another look.
static bw_vec3 needed_push(const bwi_wearing *work, const bwi_triangle_tree *skin, bw_vec3 point,
                           float clearance, float *room) {
    bwi_closest closest = bwi_closest_point(skin, point);
    bw_vec3 normal =
        vec3_unit(triangle_cross(skin->positions, skin->triangles + 3 * (size_t)closest.triangle));
    bw_vec3 away = vec3_unit_or(vec3_sub(point, closest.point), normal);
    bool is_inside = vec3_dot(away, normal) < 0 &&
                     (closest.distance < clearance || bwi_body_contains(&work->body, point));
    *room = (is_inside ? -closest.distance : closest.distance) - clearance;
    return vec3_scale(away, is_inside ? *room : max_float(-*room, 0));
}

// The vertices, and then the middles of the triangles, which a shoulder may come through.
static bw_vec3 probe_at(const bwi_wearing *work, size_t index) {
    return index < work->vertex_count
               ? work->positions[index]
               : triangle_point(work->positions,
                                work->cloth.triangles + 3 * (index - work->vertex_count), middle);
}

// Returns whether any point was short of room.
static bool ease_once(bwi_wearing *work, const bwi_triangle_tree *skin, lattice *grid,
                      float clearance, float *rooms) {
    memset(grid->pushes, 0, grid->count * sizeof *grid->pushes);
    memset(grid->spare, 0, grid->count * sizeof *grid->spare);
    bool is_tight = false;
    size_t count = (size_t)work->vertex_count + work->cloth.triangle_count;
    for (size_t i = 0; i < count; i++) {
        if (rooms[i] <= 0) {
            bw_vec3 push = needed_push(work, skin, probe_at(work, i), clearance, &rooms[i]);
            float share = min_float(1, grid->cell / 2 / max_float(vec3_length(push), 1e-12f));
            add_push(grid, probe_at(work, i), vec3_scale(push, share));
            is_tight |= rooms[i] < -clearance / 5;
        }
    }
    for (int pass = 0; is_tight && pass < 3 * BLURS; pass++) {
        blur(grid, grid->strides[pass % 3]);
    }
    for (size_t i = count; is_tight && i-- > 0;) {
        bw_vec3 push = push_at(grid, probe_at(work, i));
        if (i < work->vertex_count) {
            work->positions[i] = vec3_add(work->positions[i], push);
        }
        rooms[i] -= vec3_length(push);
    }
    return is_tight;
}

bool bwi_wear_ease(bwi_wearing *work, float clearance) {
    bwi_arena arena = bwi_arena_sibling(&work->cook->scratch);
    lattice grid;
    bwi_triangle_tree skin;
    float *rooms = bwi_new(&arena, float, (size_t)work->vertex_count + work->cloth.triangle_count);
    bool ok = rooms && start_lattice(&grid, work, &arena) && find_outer_skin(work, &skin, &arena);
    bool is_tight = ok && skin.triangle_count > 0;
    for (int round = 0; is_tight && round < ROUNDS; round++) {
        is_tight = ease_once(work, &skin, &grid, clearance, rooms);
    }
    bwi_arena_free(&arena);
    bwi_triangle_tree_refit(&work->cloth);
    return ok;
}

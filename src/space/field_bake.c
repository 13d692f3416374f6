// Baking a field. Nodes near the mesh find their closest triangle exactly, and sweeps hand those
// triangles on to the rest. A node is inside by its winding number along the six axis directions,
// which holds where parts overlap, and by its closest face where the mesh does not enclose it.
#include "space/field.h"

#include "base/error.h"
#include "mesh/closest.h"
#include "mesh/topology.h"
#include "mesh/triangle.h"
#include "mesh/weld.h"

enum { MARGIN_CELLS = 2, CHOSEN_NODES = 1 << 17, ENCLOSED = 3 };

typedef struct oven {
    bwi_field *field;
    bwi_arena scratch;
    bwi_triangle_tree tree;
    bwi_topology topology;
    bool *on_border;   // For each vertex.
    float *distances;  // For each node,
    uint32_t *closest; // its triangle,
    int32_t *windings; // and the sum over six directions.
    uint32_t strides[3];
} oven;

static void lay_grid(bwi_field *field, bwi_bounds bounds, float cell) {
    float sides[3];
    vec3_store(sides, bounds_size(bounds));
    for (int axis = 0; axis < 3; axis++) {
        float cells = min_float(sides[axis] / cell, BWI_MAX_FIELD_NODES);
        field->sizes[axis] = (uint32_t)cells + 2 + 2 * MARGIN_CELLS;
    }
    field->cell = cell;
    field->origin = vec3_add_scaled(vec3_lerp(bounds.lower, bounds.upper, 0.5f),
                                    field_extent(field), -cell / 2);
}

static void choose_grid(bwi_field *field, bwi_bounds bounds) {
    lay_grid(field, bounds, bounds_diagonal(bounds) / 1000);
    while (field_node_count(field) > CHOSEN_NODES) {
        lay_grid(field, bounds, field->cell * 1.03f);
    }
}

static bool weld_mesh(oven *work, const bwi_field_source *source, float tolerance) {
    const uint32_t *welded =
        bwi_weld(source->positions, source->vertex_count, tolerance, &work->scratch);
    uint32_t *triangles = bwi_new(&work->scratch, uint32_t, 3 * (size_t)source->triangle_count);
    work->on_border = bwi_new(&work->scratch, bool, source->vertex_count);
    if (work->scratch.failed) {
        return false;
    }
    uint32_t count = 0;
    for (uint32_t i = 0; i < source->triangle_count; i++) {
        for (uint32_t corner = 0; corner < 3; corner++) {
            triangles[3 * count + corner] = welded[source->triangles[3 * i + corner]];
        }
        count += triangle_area(source->positions, &triangles[3 * count]) > 0;
    }
    if (!bwi_topology_build(&work->topology, triangles, count, source->vertex_count,
                            &work->scratch)) {
        return false;
    }
    for (uint32_t corner = 0; corner < 3 * count; corner++) {
        work->on_border[triangles[corner]] |= work->topology.twins[corner] == BW_NONE;
    }
    return bwi_triangle_tree_build(&work->tree, source->positions, triangles, count,
                                   &work->scratch);
}

static uint32_t coordinate_of(const oven *work, uint32_t node, int axis) {
    return node / work->strides[axis] % work->field->sizes[axis];
}

static bw_vec3 position_of(const oven *work, uint32_t node) {
    bw_vec3 cells = {(float)coordinate_of(work, node, 0), (float)coordinate_of(work, node, 1),
                     (float)coordinate_of(work, node, 2)};
    return vec3_add_scaled(work->field->origin, cells, work->field->cell);
}

static bwi_closest closest_on(const oven *work, uint32_t triangle, uint32_t node) {
    return bwi_closest_on_triangle(work->tree.positions, work->tree.triangles, triangle,
                                   position_of(work, node));
}

// Along a row, a node's distance tells how many of the next are outside the band.
static void measure_band(oven *work, float band) {
    const bwi_field *field = work->field;
    float room = 0;
    for (uint32_t node = 0; node < field_node_count(field); node++) {
        room = coordinate_of(work, node, 0) > 0 ? room - field->cell : 0;
        bwi_closest found = room > band ? closest_on(work, work->closest[node - 1], node)
                                        : bwi_closest_point(&work->tree, position_of(work, node));
        room = room > band ? room : found.distance;
        work->closest[node] = found.triangle;
        work->distances[node] = found.distance;
    }
}

static void sweep(oven *work, bool backward, float band) {
    uint32_t count = field_node_count(work->field);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t node = backward ? count - 1 - i : i;
        for (int axis = 0; axis < 3 && work->distances[node] > band; axis++) {
            uint32_t stride = work->strides[axis];
            if (coordinate_of(work, i, axis) == 0) {
                continue;
            }
            uint32_t offered = work->closest[backward ? node + stride : node - stride];
            float distance = offered == work->closest[node]
                                 ? INFINITY
                                 : closest_on(work, offered, node).distance;
            if (distance < work->distances[node]) {
                work->distances[node] = distance;
                work->closest[node] = offered;
            }
        }
    }
}

// A triangle in cells, seen along an axis: the first coordinate is along it.
typedef struct shadow {
    double corners[3][3];
    uint32_t first[3], end[3];
} shadow;

// The rows are shifted by a trifle, so that none meets an edge of a mesh that is built on a grid.
static shadow shadow_of(const oven *work, uint32_t triangle, int axis) {
    static const double shifts[3] = {0, 1.2345678e-5, 2.7182818e-5};
    shadow cast = {.first = {UINT32_MAX, UINT32_MAX, UINT32_MAX}};
    for (uint32_t corner = 0; corner < 3; corner++) {
        float offset[3];
        vec3_store(offset,
                   vec3_sub(work->tree.positions[work->tree.triangles[3 * triangle + corner]],
                            work->field->origin));
        for (int i = 0; i < 3; i++) {
            float last = (float)(work->field->sizes[(axis + i) % 3] - 1);
            float cells = clamp_float(offset[(axis + i) % 3] / work->field->cell, 0, last - 1);
            cast.corners[corner][i] = cells + shifts[i];
            cast.first[i] = min_u32(cast.first[i], (uint32_t)cells);
            cast.end[i] = max_u32(cast.end[i], (uint32_t)cells + 2);
        }
    }
    return cast;
}

// Adds 1 at the first node past where the row enters the mesh, or takes 1 where it leaves.
static void cross_row(const shadow *cast, uint32_t u, uint32_t v, int32_t *row, uint32_t stride) {
    double total = 0;
    double along = 0;
    uint32_t positive = 0;
    for (int corner = 0; corner < 3; corner++) {
        const double *a = cast->corners[(corner + 1) % 3];
        const double *b = cast->corners[(corner + 2) % 3];
        double area = (a[1] - u) * (b[2] - v) - (a[2] - v) * (b[1] - u);
        positive += area > 0;
        total += area;
        along += area * cast->corners[corner][0];
    }
    if (positive % 3 == 0 && total != 0) {
        row[((size_t)(along / total) + 1) * stride] += positive ? -1 : 1;
    }
}

static void wind_along(oven *work, int axis, int32_t *changes) {
    const uint32_t *strides = work->strides;
    for (uint32_t triangle = 0; triangle < work->tree.triangle_count; triangle++) {
        shadow cast = shadow_of(work, triangle, axis);
        for (uint32_t v = cast.first[2]; v < cast.end[2]; v++) {
            for (uint32_t u = cast.first[1]; u < cast.end[1]; u++) {
                uint32_t row = u * strides[(axis + 1) % 3] + v * strides[(axis + 2) % 3];
                cross_row(&cast, u, v, changes + row, strides[axis]);
            }
        }
    }
    uint32_t length = work->field->sizes[axis] * strides[axis];
    for (uint32_t row = 0; row < field_node_count(work->field); row++) {
        if (coordinate_of(work, row, axis) > 0) {
            continue;
        }
        int32_t both_ways = 0;
        for (uint32_t node = row; node < row + length; node += strides[axis]) {
            both_ways -= changes[node];
        }
        for (uint32_t node = row; node < row + length; node += strides[axis]) {
            both_ways += 2 * changes[node];
            work->windings[node] += both_ways;
            changes[node] = 0;
        }
    }
}

static bool is_on_border(const oven *work, const bwi_closest *found) {
    for (uint32_t side = 0; side < 3; side++) {
        uint32_t corner = 3 * found->triangle + side;
        if ((found->weights[side] == 1 && work->on_border[work->tree.triangles[corner]]) ||
            (found->weights[corner_previous(side)] == 0 &&
             work->topology.twins[corner] == BW_NONE)) {
            return true;
        }
    }
    return false;
}

// A room faces inward, and so all that it does not enclose is solid, its furniture included.
static bool is_a_room(const oven *work) {
    int32_t balance = 0;
    for (uint32_t node = 0; node < field_node_count(work->field); node++) {
        balance += (work->windings[node] <= -ENCLOSED) - (work->windings[node] >= ENCLOSED);
    }
    return balance > 0;
}

// Off a sharp edge, a point can be behind one of its faces and yet outside. A ray settles that.
static bool is_inside(const oven *work, uint32_t node, int32_t solid_winding) {
    if (work->windings[node] >= solid_winding || work->windings[node] <= -ENCLOSED) {
        return work->windings[node] >= solid_winding;
    }
    bwi_closest found = closest_on(work, work->closest[node], node);
    const uint32_t *corners = &work->tree.triangles[3 * found.triangle];
    bw_vec3 position = position_of(work, node);
    bw_vec3 normal = triangle_cross(work->tree.positions, corners);
    if (vec3_dot(normal, vec3_sub(position, found.point)) >= 0 || is_on_border(work, &found)) {
        return false;
    }
    const float thirds[3] = {1.0f / 3, 1.0f / 3, 1.0f / 3};
    bw_vec3 aim =
        vec3_lerp(found.point, triangle_point(work->tree.positions, corners, thirds), 0.01f);
    return bwi_cast_ray(&work->tree, position, vec3_unit(vec3_sub(aim, position))).from_behind;
}

static bool fill(oven *work, float shell) {
    const bwi_field *field = work->field;
    uint32_t count = field_node_count(field);
    work->closest = bwi_new(&work->scratch, uint32_t, count);
    work->windings = bwi_new(&work->scratch, int32_t, 2 * (size_t)count);
    if (!work->distances || work->scratch.failed) {
        return false;
    }
    float band = shell + MARGIN_CELLS * field->cell;
    measure_band(work, band);
    sweep(work, true, band);
    sweep(work, false, band);
    for (int axis = 0; shell == 0 && axis < 3; axis++) {
        wind_along(work, axis, work->windings + count);
    }
    int32_t solid_winding = is_a_room(work) ? 0 : ENCLOSED;
    for (uint32_t node = 0; node < count; node++) {
        float distance = work->distances[node];
        work->distances[node] =
            shell == 0 && is_inside(work, node, solid_winding) ? -distance : distance - shell;
    }
    return true;
}

static bw_status bake(oven *work, const bwi_field_source *source, bwi_arena *arena,
                      bw_error *error) {
    bwi_field *field = work->field;
    bwi_bounds bounds = bounds_empty();
    for (uint32_t i = 0; i < 3 * source->triangle_count; i++) {
        bounds = bounds_with(bounds, source->positions[source->triangles[i]]);
    }
    if (!weld_mesh(work, source, 1e-6f * bounds_diagonal(bounds) + 1e-12f)) {
        return bwi_fail_memory(error);
    }
    if (work->tree.triangle_count == 0) {
        return bwi_fail(error, BW_ERROR_DEGENERATE, "a field needs a triangle that has some area");
    }
    bounds = bounds_grown(bounds, source->shell);
    if (source->cell_size > 0) {
        lay_grid(field, bounds, source->cell_size);
    } else {
        choose_grid(field, bounds);
    }
    bw_status status = bwi_field_check_grid(field, error);
    if (status != BW_OK) {
        return status;
    }
    work->strides[0] = 1;
    work->strides[1] = field->sizes[0];
    work->strides[2] = field->sizes[0] * field->sizes[1];
    field->distances = work->distances =
        bwi_new(arena, float, field_node_count(field) + BWI_FIELD_PADDING);
    return fill(work, source->shell) ? BW_OK : bwi_fail_memory(error);
}

bw_status bwi_field_bake(bwi_field *field, const bwi_field_source *source, bwi_arena *arena,
                         bw_error *error) {
    oven work = {field, .scratch = bwi_arena_sibling(arena)};
    bw_status status = bake(&work, source, arena, error);
    bwi_arena_free(&work.scratch);
    return status;
}

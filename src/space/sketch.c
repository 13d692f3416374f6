#include "space/sketch.h"

#include "base/sized.h"
#include "mesh/bounds.h"

enum { QUARTER_SEGMENTS = 4 };

void bw_debug_draw_init(bw_debug_draw *draw, uint32_t size) {
    const bw_debug_draw defaults = {.parameter = BW_CLOTH_MAX_DISTANCE};
    bwi_sized_init(draw, size, &defaults, sizeof defaults);
}

void bwi_sketch_point(const bwi_sketch *sketch, bw_vec3 point, uint32_t color) {
    if (sketch->draw->point) {
        sketch->draw->point(sketch->draw->user, affine_point(&sketch->to_world, point), color);
    }
}

void bwi_sketch_line(const bwi_sketch *sketch, bw_vec3 start, bw_vec3 end, uint32_t color) {
    if (sketch->draw->line) {
        sketch->draw->line(sketch->draw->user, affine_point(&sketch->to_world, start),
                           affine_point(&sketch->to_world, end), color);
    }
}

static uint32_t heat_color(float heat) {
    static const bw_vec3 stops[] = {{40, 80, 255}, {40, 210, 90}, {255, 225, 40}, {255, 40, 30}};
    float place = 3 * clamp_float(heat, 0, 1);
    uint32_t below = min_u32((uint32_t)place, 2);
    bw_vec3 color = vec3_lerp(stops[below], stops[below + 1], place - (float)below);
    return (uint32_t)color.x << 16 | (uint32_t)color.y << 8 | (uint32_t)color.z;
}

void bwi_sketch_heat(const bwi_sketch *sketch, const bw_vec3 corners[3], const float heats[3]) {
    bw_vec3 placed[3];
    uint32_t colors[3];
    for (int i = 0; i < 3; i++) {
        placed[i] = affine_point(&sketch->to_world, corners[i]);
        colors[i] = heat_color(heats[i]);
    }
    if (sketch->draw->triangle) {
        sketch->draw->triangle(sketch->draw->user, placed, colors);
    }
}

void bwi_sketch_heat_line(const bwi_sketch *sketch, bw_vec3 start, bw_vec3 end, float heat) {
    bwi_sketch_line(sketch, start, end, heat_color(heat));
}

// From center + first, toward center + second, through this many quarter turns.
static void arc(const bwi_sketch *sketch, bw_vec3 center, bw_vec3 first, bw_vec3 second,
                int quarters, uint32_t color) {
    bw_vec3 last = vec3_add(center, first);
    for (int i = 1; i <= quarters * QUARTER_SEGMENTS; i++) {
        float angle = BWI_PI / 2 * (float)i / QUARTER_SEGMENTS;
        bw_vec3 next =
            vec3_add_scaled(vec3_add_scaled(center, first, bwi_cos(angle)), second, bwi_sin(angle));
        bwi_sketch_line(sketch, last, next, color);
        last = next;
    }
}

void bwi_sketch_sphere(const bwi_sketch *sketch, bw_vec3 center, float radius, uint32_t color) {
    bw_vec3 axes[] = {{radius, 0, 0}, {0, radius, 0}, {0, 0, radius}};
    for (int i = 0; i < 3; i++) {
        arc(sketch, center, axes[i], axes[(i + 1) % 3], 4, color);
    }
}

// A capsule's end: its rim, and two arches over it.
static void dome(const bwi_sketch *sketch, bw_vec3 center, float radius, bw_vec3 outward,
                 bw_vec3 side, uint32_t color) {
    bw_vec3 top = vec3_scale(outward, radius);
    bw_vec3 first = vec3_scale(side, radius);
    bw_vec3 second = vec3_cross(outward, first);
    arc(sketch, center, first, second, 4, color);
    arc(sketch, center, first, top, 2, color);
    arc(sketch, center, second, top, 2, color);
}

static void capsule(const bwi_sketch *sketch, const bwi_solid *solid, uint32_t color) {
    bw_vec3 along = vec3_unit_or(vec3_sub(solid->end, solid->start), vec3(0, 1, 0));
    bw_vec3 side = vec3_perpendicular(along);
    dome(sketch, solid->start, solid->start_radius, vec3_scale(along, -1), side, color);
    dome(sketch, solid->end, solid->end_radius, along, side, color);
    for (int i = 0; i < 4; i++, side = vec3_cross(along, side)) {
        bwi_sketch_line(sketch, vec3_add_scaled(solid->start, side, solid->start_radius),
                        vec3_add_scaled(solid->end, side, solid->end_radius), color);
    }
}

static void box(const bwi_sketch *sketch, const bwi_solid *solid, bwi_bounds bounds,
                uint32_t color) {
    bwi_affine map = solid_from_volume(solid);
    for (uint32_t corner = 0; corner < 8; corner++) {
        for (uint32_t axis = 1; axis < 8; axis *= 2) {
            if (!(corner & axis)) {
                bwi_sketch_line(sketch, affine_point(&map, bounds_corner(bounds, corner)),
                                affine_point(&map, bounds_corner(bounds, corner | axis)), color);
            }
        }
    }
}

static void hull(const bwi_sketch *sketch, const bwi_solid *solid, uint32_t color) {
    const bwi_hull *shape = &solid->volume->hull;
    bwi_affine map = solid_from_volume(solid);
    for (uint32_t i = 0; i < shape->edge_count; i++) {
        bwi_sketch_line(sketch, affine_point(&map, shape->vertices[shape->edges[i][0]]),
                        affine_point(&map, shape->vertices[shape->edges[i][1]]), color);
    }
}

// Where the distance passes 0 in the square from a node along two axes.
static void contour(const bwi_sketch *sketch, const bwi_solid *solid, const uint32_t node[3],
                    int normal_axis, uint32_t color) {
    const bwi_field *field = &solid->volume->field;
    bwi_affine map = solid_from_volume(solid);
    bw_vec3 corners[4];
    float distances[4];
    for (uint32_t i = 0; i < 4; i++) {
        uint32_t at[3] = {node[0], node[1], node[2]};
        at[(normal_axis + 1) % 3] += i == 1 || i == 2;
        at[(normal_axis + 2) % 3] += i / 2;
        distances[i] =
            field->distances[at[0] + field->sizes[0] * (at[1] + field->sizes[1] * at[2])];
        corners[i] = vec3_add_scaled(field->origin, vec3((float)at[0], (float)at[1], (float)at[2]),
                                     field->cell);
    }
    bw_vec3 ends[2];
    for (uint32_t i = 0, found = 0; i < 4; i++) {
        uint32_t next = (i + 1) % 4;
        if ((distances[i] < 0) != (distances[next] < 0)) {
            float along = distances[i] / (distances[i] - distances[next]);
            ends[found++ % 2] = affine_point(&map, vec3_lerp(corners[i], corners[next], along));
            if (found % 2 == 0) {
                bwi_sketch_line(sketch, ends[0], ends[1], color);
            }
        }
    }
}

// The surface's outline in a few slices across each axis.
static void contours(const bwi_sketch *sketch, const bwi_solid *solid, uint32_t color) {
    enum { SLICES = 8 };
    const uint32_t *sizes = solid->volume->field.sizes;
    for (int axis = 0; axis < 3; axis++) {
        uint32_t width = sizes[(axis + 1) % 3] - 1;
        uint32_t squares = width * (sizes[(axis + 2) % 3] - 1);
        for (uint32_t i = 0; i < SLICES * squares; i++) {
            uint32_t node[3];
            node[axis] = (2 * (i / squares) + 1) * sizes[axis] / (2 * SLICES);
            node[(axis + 1) % 3] = i % squares % width;
            node[(axis + 2) % 3] = i % squares / width;
            contour(sketch, solid, node, axis, color);
        }
    }
}

// A grid around the plane's point, and its normal.
static void plane(const bwi_sketch *sketch, const bwi_solid *solid, uint32_t color) {
    enum { HALF_CELLS = 4 };
    const float cell = 0.25f;
    bw_vec3 normal = vec3_unit_or(solid->axes[0], vec3(0, 1, 0));
    bw_vec3 along = vec3_perpendicular(normal);
    for (int turn = 0; turn < 2; turn++, along = vec3_cross(normal, along)) {
        for (int i = -HALF_CELLS; i <= HALF_CELLS; i++) {
            bw_vec3 middle =
                vec3_add_scaled(solid->start, vec3_cross(normal, along), cell * (float)i);
            bwi_sketch_line(sketch, vec3_add_scaled(middle, along, -cell * HALF_CELLS),
                            vec3_add_scaled(middle, along, cell * HALF_CELLS), color);
        }
    }
    bwi_sketch_line(sketch, solid->start, vec3_add_scaled(solid->start, normal, cell), color);
}

void bwi_sketch_solid(const bwi_sketch *sketch, const bwi_solid *solid, uint32_t color) {
    if (solid->kind == BW_SHAPE_SPHERE) {
        bwi_sketch_sphere(sketch, solid->start, solid->start_radius, color);
    } else if (solid->kind == BW_SHAPE_CAPSULE) {
        capsule(sketch, solid, color);
    } else if (solid->kind == BW_SHAPE_BOX) {
        box(sketch, solid, (bwi_bounds){vec3_scale(solid->half_size, -1), solid->half_size}, color);
    } else if (solid->kind == BW_SHAPE_HULL) {
        hull(sketch, solid, color);
    } else if (solid->kind == BW_SHAPE_FIELD) {
        box(sketch, solid, solid->volume->bounds, color);
        contours(sketch, solid, color);
    } else {
        plane(sketch, solid, color);
    }
}

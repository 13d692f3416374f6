#include "render/artist_props.h"

#include "formats/polygon.h"

enum { ARC_STEPS = 16 }; // In half a turn.

static const float THINNEST_WALL = 0.5f; // Its half width, in spacings.

// Triangles in the plane z = 0, with room made beforehand.
typedef struct flat_mesh {
    bw_vec3 *positions;
    uint32_t *triangles;
    uint32_t vertex_count;
    uint32_t triangle_count;
} flat_mesh;

// A line with round ends, as a fan.
static void add_stadium(flat_mesh *mesh, bw_vec3 start, bw_vec3 end, float radius) {
    uint32_t first = mesh->vertex_count;
    float heading = atan2f(end.y - start.y, end.x - start.x);
    for (uint32_t i = 0; i < 2 * (ARC_STEPS + 1); i++) {
        bool far = i > ARC_STEPS;
        float angle = heading + BWI_PI * (0.5f + (float)(i - far) / ARC_STEPS);
        mesh->positions[mesh->vertex_count++] =
            vec3_add_scaled(far ? end : start, vec3(cosf(angle), sinf(angle), 0), radius);
        if (i >= 2) {
            uint32_t *corners = &mesh->triangles[3 * (size_t)mesh->triangle_count++];
            corners[0] = first;
            corners[1] = first + i - 1;
            corners[2] = first + i;
        }
    }
}

static void trace_shape(const bw_shape2 *shape, flat_mesh *mesh) {
    const bw_vec2 half = shape->half_size;
    const bw_vec2 box[] = {{-half.x, -half.y}, {half.x, -half.y}, half, {-half.x, half.y}};
    const bw_vec2 ends[] = {shape->center, shape->end};
    const bw_vec2 *points = shape->points                  ? shape->points
                            : shape->kind == BW_SHAPE2_BOX ? box
                                                           : ends;
    mesh->vertex_count = shape->points ? shape->point_count : shape->kind == BW_SHAPE2_BOX ? 4 : 2;
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        mesh->positions[i] = vec3(points[i].x, points[i].y, 0);
    }
}

surface artist_draw_prop(const liquid_prop *prop, float spacing, bwi_arena *arena) {
    bw_shape2_kind kind = prop->shape.kind;
    size_t room = (size_t)max_u32(prop->shape.point_count, 4) * (2 * ARC_STEPS + 3);
    flat_mesh mesh = {bwi_new(arena, bw_vec3, room), bwi_new(arena, uint32_t, 3 * room), 0, 0};
    if (arena->failed) {
        return (surface){0};
    }
    trace_shape(&prop->shape, &mesh);
    uint32_t count = mesh.vertex_count;
    bool solid = kind == BW_SHAPE2_BOX || kind == BW_SHAPE2_POLYGON;
    int64_t tests_left = INT32_MAX;
    if (solid &&
        polygon_triangulate(mesh.positions, count, mesh.triangles, &tests_left, arena) == BW_OK) {
        mesh.triangle_count = count - 2;
    }
    float radius = max_float(prop->shape.radius, solid ? 0 : THINNEST_WALL * spacing);
    for (uint32_t i = !solid && kind != BW_SHAPE2_LOOP; radius > 0 && i < count; i++) {
        add_stadium(&mesh, mesh.positions[(i + count - 1) % count], mesh.positions[i], radius);
    }
    pixel color = pixel_from_hex(prop->color >> 8);
    float cosine = cosf(prop->pose.angle);
    float sine = sinf(prop->pose.angle);
    return (surface){mesh.vertex_count,
                     mesh.triangle_count,
                     mesh.positions,
                     .triangles = mesh.triangles,
                     .placement = {{cosine, sine, 0},
                                   {-sine, cosine, 0},
                                   {0, 0, 1},
                                   {prop->pose.position.x, prop->pose.position.y, 0}},
                     .finish = {{srgb_to_linear(color.red), srgb_to_linear(color.green),
                                 srgb_to_linear(color.blue), (float)(prop->color & 0xff) / 255},
                                .opacity = OPACITY_BLENDED,
                                .two_sided = true,
                                .unlit = true}};
}

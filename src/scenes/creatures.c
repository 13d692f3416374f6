#include "scenes/creatures.h"

#include "base/maths.h"

enum { RINGS = 7, MOST_FINS = 4, MOST_FIN_CORNERS = 10 };

typedef struct ring {
    float z, width, height; // The last two are radii.
} ring;

// A fan around its first corner. One off the middle is mirrored too.
typedef struct fin {
    uint32_t coarsest_level;
    uint32_t corner_count;
    bw_vec3 corners[MOST_FIN_CORNERS];
} fin;

typedef struct anatomy {
    uint32_t back, belly, fin_color;
    ring rings[RINGS]; // From the nose.
    float eye_radius;
    fin fins[MOST_FINS];
} anatomy;

// clang-format off
static const anatomy anatomies[] = {
    [CREATURE_BIRD] = {0xffd0d0d0, 0xffffffff, 0xffe0e0e0,
        {{0.5f, 0, 0}, {0.4f, 0.03f, 0.03f}, {0.31f, 0.07f, 0.07f}, {0.1f, 0.11f, 0.11f},
         {-0.08f, 0.09f, 0.09f}, {-0.22f, 0.05f, 0.04f}, {-0.34f, 0, 0}}, 0,
        {{2, 6, {{0.02f, 0, 0.24f}, {0.36f, 0, 0.3f}, {0.88f, 0, -0.08f}, {0.6f, 0, -0.08f},
                 {0.34f, 0, -0.09f}, {0.02f, 0, -0.12f}}},
         {1, 3, {{0, 0, -0.1f}, {0.13f, 0, -0.5f}, {-0.13f, 0, -0.5f}}}}},
    [CREATURE_HAWK] = {0xffc0c0c0, 0xffffffff, 0xffd8d8d8,
        {{0.5f, 0, 0}, {0.45f, 0.045f, 0.045f}, {0.36f, 0.065f, 0.07f}, {0.15f, 0.1f, 0.1f},
         {-0.02f, 0.09f, 0.08f}, {-0.18f, 0.05f, 0.04f}, {-0.3f, 0, 0}}, 0,
        {{2, 10, {{0.02f, 0, 0.26f}, {0.45f, 0, 0.36f}, {1.02f, 0, 0.2f}, {0.9f, 0, 0.14f},
                  {1.04f, 0, 0.08f}, {0.87f, 0, 0.05f}, {0.95f, 0, -0.04f}, {0.62f, 0, -0.06f},
                  {0.3f, 0, -0.12f}, {0.02f, 0, -0.06f}}},
         {1, 5, {{0, 0, 0}, {0.17f, 0, -0.47f}, {0.07f, 0, -0.54f}, {-0.07f, 0, -0.54f},
                 {-0.17f, 0, -0.47f}}}}},
    [CREATURE_FISH] = {0xff6f8499, 0x90ffffff, 0xffd0d0d0,
        {{0.5f, 0, 0}, {0.44f, 0.028f, 0.05f}, {0.32f, 0.05f, 0.105f}, {0.12f, 0.06f, 0.135f},
         {-0.1f, 0.043f, 0.1f}, {-0.27f, 0.014f, 0.03f}, {-0.36f, 0, 0}}, 0.02f,
        {{2, 4, {{0, 0, -0.24f}, {0, 0.15f, -0.52f}, {0, 0, -0.41f}, {0, -0.15f, -0.52f}}},
         {1, 3, {{0, 0.11f, 0.22f}, {0, 0.2f, 0.04f}, {0, 0.06f, -0.18f}}},
         {0, 3, {{0, -0.1f, -0.02f}, {0, -0.15f, -0.16f}, {0, -0.04f, -0.22f}}},
         {0, 3, {{0.05f, -0.03f, 0.26f}, {0.13f, -0.06f, 0.12f}, {0.06f, -0.07f, 0.15f}}}}},
    [CREATURE_SHARK] = {0xffb0b0b0, 0x20f0f0f0, 0xffa0a0a0,
        {{0.5f, 0, 0}, {0.44f, 0.036f, 0.024f}, {0.32f, 0.062f, 0.058f}, {0.12f, 0.07f, 0.078f},
         {-0.1f, 0.046f, 0.055f}, {-0.29f, 0.016f, 0.02f}, {-0.38f, 0, 0}}, 0.007f,
        {{2, 4, {{0, 0, -0.28f}, {0, 0.19f, -0.53f}, {0, 0.01f, -0.41f}, {0, -0.1f, -0.45f}}},
         {2, 4, {{0, 0.06f, 0.17f}, {0, 0.16f, 0.08f}, {0, 0.19f, 0.01f}, {0, 0.05f, 0.02f}}},
         {1, 3, {{0.05f, -0.03f, 0.26f}, {0.23f, -0.11f, 0.08f}, {0.05f, -0.04f, 0.14f}}},
         {0, 3, {{0, 0.03f, -0.16f}, {0, 0.075f, -0.23f}, {0, 0.02f, -0.22f}}}}},
};
// clang-format on

void hide_add_triangle(hide_mesh *mesh, hide_vertex a, hide_vertex b, hide_vertex c,
                       bwi_arena *arena) {
    hide_vertex *vertices =
        bwi_arena_reserve(arena, mesh->vertices, mesh->vertex_count + 3, sizeof *vertices);
    if (vertices) {
        mesh->vertices = vertices;
        vertices[mesh->vertex_count++] = a;
        vertices[mesh->vertex_count++] = b;
        vertices[mesh->vertex_count++] = c;
    }
}

// The first of the sides is on the back.
static hide_vertex body_vertex(const anatomy *body, uint32_t index, uint32_t side, uint32_t sides) {
    ring at = body->rings[index];
    ring ahead = body->rings[index > 0 ? index - 1 : 0];
    ring behind = body->rings[min_u32(index + 1, RINGS - 1)];
    float angle = 2 * BWI_PI * (float)(side % sides) / (float)sides;
    bw_vec3 around = {bwi_sin(angle), bwi_cos(angle), 0};
    bw_vec3 normal =
        vec3_unit(vec3(around.x * (at.height + 1e-3f), around.y * (at.width + 1e-3f), 0));
    normal.z = (behind.width - ahead.width) / (ahead.z - behind.z);
    return (hide_vertex){vec3(around.x * at.width, around.y * at.height, at.z), vec3_unit(normal),
                         around.y > 0.6f    ? body->back
                         : around.y < -0.4f ? body->belly
                                            : 0xffffffff};
}

static void add_body(hide_mesh *mesh, const anatomy *body, uint32_t level, bwi_arena *arena) {
    static const uint32_t side_counts[CREATURE_LEVELS] = {10, 4, 3};
    static const uint32_t next_rings[CREATURE_LEVELS][RINGS] = {
        {1, 2, 3, 4, 5, 6}, {[0] = 2, [2] = 4, [4] = 6}, {[0] = 3, [3] = 6}};
    uint32_t sides = side_counts[level];
    for (uint32_t from = 0; from < RINGS - 1; from = next_rings[level][from]) {
        uint32_t to = next_rings[level][from];
        for (uint32_t side = 0; side < sides; side++) {
            hide_vertex a = body_vertex(body, from, side, sides);
            hide_vertex c = body_vertex(body, to, side + 1, sides);
            if (from > 0) {
                hide_add_triangle(mesh, a, body_vertex(body, from, side + 1, sides), c, arena);
            }
            if (to < RINGS - 1) {
                hide_add_triangle(mesh, a, c, body_vertex(body, to, side, sides), arena);
            }
        }
    }
}

// A coarse wing is the one triangle between its root and its tip.
static void add_fin(hide_mesh *mesh, const fin *shape, uint32_t color, uint32_t level, float side,
                    bwi_arena *arena) {
    hide_vertex corners[MOST_FIN_CORNERS] = {0};
    for (uint32_t i = 0; i < shape->corner_count; i++) {
        corners[i] = (hide_vertex){.position = shape->corners[i], .color = color};
        corners[i].position.x *= side;
    }
    if (level == CREATURE_LEVELS - 1 && shape->corner_count > 5) {
        hide_add_triangle(mesh, corners[0], corners[2], corners[shape->corner_count - 1], arena);
        return;
    }
    for (uint32_t i = 2; i < shape->corner_count; i++) {
        hide_add_triangle(mesh, corners[0], corners[i - 1], corners[i], arena);
    }
}

static void add_eye(hide_mesh *mesh, const anatomy *body, float side, bwi_arena *arena) {
    enum { CORNERS = 6, COLOR = 0x101014 };
    hide_vertex rim[CORNERS];
    for (int i = 0; i < CORNERS; i++) {
        float angle = 2 * BWI_PI * (float)i / CORNERS;
        float z = 0.39f + body->eye_radius * bwi_cos(angle);
        float along = (body->rings[1].z - z) / (body->rings[1].z - body->rings[2].z);
        float width = lerp_float(body->rings[1].width, body->rings[2].width, along);
        bw_vec3 at = {side * width, body->eye_radius * (1 + bwi_sin(angle)), z};
        rim[i] = (hide_vertex){.position = at, .color = COLOR};
    }
    for (int i = 2; i < CORNERS; i++) {
        hide_add_triangle(mesh, rim[0], rim[i - 1], rim[i], arena);
    }
}

hide_mesh creature_mesh(creature kind, uint32_t level, bwi_arena *arena) {
    const anatomy *body = &anatomies[kind];
    hide_mesh mesh = {0};
    add_body(&mesh, body, level, arena);
    for (const fin *it = body->fins; it < body->fins + MOST_FINS; it++) {
        if (level <= it->coarsest_level) {
            add_fin(&mesh, it, body->fin_color, level, 1, arena);
        }
        if (level <= it->coarsest_level && it->corners[0].x != 0) {
            add_fin(&mesh, it, body->fin_color, level, -1, arena);
        }
    }
    if (level == 0 && body->eye_radius > 0) {
        add_eye(&mesh, body, 1, arena);
        add_eye(&mesh, body, -1, arena);
    }
    return mesh;
}

// The ground and the obstacles of a flock's scene. Spheres and boxes are colliders of their own,
// and the rocks are one mesh, baked to a distance field as a game's level would be.
#include "scenes/show_flock.h"

#include "scenes/scatter.h"

#include <billow/collider.h>

enum { MOST_OBSTACLES = 256, FACETS = 22, CUTS = 8 };

typedef enum obstacle_shape { ROCK, SPHERE, BOX } obstacle_shape;

typedef struct obstacle {
    obstacle_shape shape;
    bw_vec3 center;
    bw_vec3 half_size;
    uint32_t color;
    uint32_t seed;
    float floor; // Nothing is drawn below it.
} obstacle;

// A ball with flats cut into it at random, and a little roughness.
static float rock_radius(uint32_t rock, bw_vec3 direction) {
    uint64_t seed = scatter_seed(rock, 1);
    float radius = 1.1f;
    for (int i = 0; i < FACETS; i++) {
        bw_vec3 normal = vec3_unit(scatter_in_ball(&seed));
        float depth = 0.88f + 0.14f * scatter_number(&seed);
        radius = min_float(radius, depth / max_float(vec3_dot(normal, direction), 1e-3f));
    }
    for (int i = 0; i < 4; i++) {
        radius += 0.018f * bwi_sin(11 * vec3_dot(scatter_in_ball(&seed), direction));
    }
    return radius;
}

// A point of a grid on one face of a cube, taken to the obstacle's surface.
static hide_vertex surface_vertex_at(const obstacle *it, int face, int u, int v, int cuts) {
    float sign = face < 3 ? 1.0f : -1;
    float cube[3];
    cube[face % 3] = sign;
    cube[(face + 1) % 3] = sign * (2.0f * (float)u / (float)cuts - 1);
    cube[(face + 2) % 3] = 2.0f * (float)v / (float)cuts - 1;
    bw_vec3 at = it->shape == BOX ? vec3_load(cube) : vec3_unit(vec3_load(cube));
    hide_vertex vertex = {.normal = vec3_scale(at, it->shape == SPHERE ? 1.0f : 0),
                          .color = it->color};
    at = vec3_scale(at, it->shape == ROCK ? rock_radius(it->seed, at) : 1);
    at = vec3(at.x * it->half_size.x, at.y * it->half_size.y, at.z * it->half_size.z);
    vertex.position = vec3_add(it->center, at);
    vertex.position.y = max_float(vertex.position.y, it->floor);
    return vertex;
}

static void add_surface(hide_mesh *mesh, const obstacle *it, bwi_arena *arena) {
    int cuts = it->shape == BOX ? 1 : CUTS;
    for (int i = 0; i < 6 * cuts * cuts; i++) {
        int face = i / (cuts * cuts);
        int u = i % cuts;
        int v = i / cuts % cuts;
        hide_vertex first = surface_vertex_at(it, face, u, v, cuts);
        hide_vertex opposite = surface_vertex_at(it, face, u + 1, v + 1, cuts);
        hide_add_triangle(mesh, first, surface_vertex_at(it, face, u + 1, v, cuts), opposite,
                          arena);
        hide_add_triangle(mesh, first, opposite, surface_vertex_at(it, face, u, v + 1, cuts),
                          arena);
    }
}

static void add_collider(show *self, section *part, const bw_collider_def *def) {
    bw_error error;
    if (bw_collider_create(self->world, def, &error).id == 0) {
        section_refuse(part, NULL, error.status, "%s", error.message);
    }
}

static void bake_rocks(show *self, section *part, const hide_mesh *rocks, bwi_arena *scratch) {
    uint32_t *corners = bwi_new(scratch, uint32_t, rocks->vertex_count);
    if (scratch->failed) {
        section_refuse(part, NULL, BW_ERROR_OUT_OF_MEMORY, "out of memory");
        return;
    }
    if (rocks->vertex_count == 0) {
        return;
    }
    for (uint32_t i = 0; i < rocks->vertex_count; i++) {
        corners[i] = i;
    }
    bw_volume_def level = bw_volume_def_default();
    level.shape = BW_SHAPE_FIELD;
    level.vertex_count = rocks->vertex_count;
    level.positions = (bw_input){&rocks->vertices->position.x, sizeof *rocks->vertices};
    level.triangle_count = rocks->vertex_count / 3;
    level.triangles = corners;
    bw_error error;
    bw_collider_def def = bw_collider_def_default();
    def.shape = BW_SHAPE_FIELD;
    def.volume = bw_volume_create(&level, &self->arena.allocator, &error);
    if (def.volume) {
        add_collider(self, part, &def);
        bw_volume_release(def.volume);
    } else {
        section_refuse(part, "obstacles", error.status, "%s", error.message);
    }
}

static bool read_obstacle(section *item, obstacle *it) {
    static const char *const shapes[] = {"rock", "sphere", "box", NULL};
    it->shape = (obstacle_shape)section_choice(item, "shape", shapes, ROCK);
    it->center = section_vec3(item, "center", vec3(0, 0, 0));
    it->color = section_color(item, "color", 0x8a8478ff) >> 8;
    if (it->shape == SPHERE) {
        float radius = section_real(item, "radius", 1e-3f, DESCRIPTION_LARGEST, 1);
        it->half_size = vec3(radius, radius, radius);
    } else {
        it->half_size = section_vec3(item, "half_size", vec3(1, 1, 1));
    }
    if (min_float(it->half_size.x, min_float(it->half_size.y, it->half_size.z)) < 1e-3f) {
        section_refuse(item, "half_size", BW_ERROR_OUT_OF_RANGE, "each is at least 0.001");
    }
    return section_close(item);
}

void flock_show_read_obstacles(show *self, section *part) {
    flock_show *state = self->state;
    bw_collider_def def = bw_collider_def_default();
    bool has_ground = state->setting != SETTING_PLAIN;
    if (has_ground) {
        state->ground = section_real(part, "ground", -DESCRIPTION_LARGEST, DESCRIPTION_LARGEST, 0);
        def.shape = BW_SHAPE_PLANE;
        def.center = vec3(0, state->ground, 0);
        def.normal = vec3(0, 1, 0);
        add_collider(self, part, &def);
    }
    bwi_arena scratch = bwi_arena_sibling(&self->arena);
    hide_mesh rocks = {0};
    for (uint32_t i = 0; i < section_count(part, "obstacles", MOST_OBSTACLES); i++) {
        section item = section_item(part, "obstacles", i);
        obstacle it = {.seed = i, .floor = has_ground ? state->ground : -INFINITY};
        if (!read_obstacle(&item, &it)) {
            break;
        }
        add_surface(&state->obstacles, &it, &self->arena);
        if (it.shape == ROCK) {
            it.floor = -INFINITY;
            add_surface(&rocks, &it, &scratch);
        } else {
            def.shape = it.shape == SPHERE ? BW_SHAPE_SPHERE : BW_SHAPE_BOX;
            def.center = it.center;
            def.radius = it.half_size.x;
            def.half_size = it.half_size;
            add_collider(self, &item, &def);
        }
    }
    if (part->source->error.status == BW_OK) {
        bake_rocks(self, part, &rocks, &scratch);
    }
    bwi_arena_free(&scratch);
}

// Points, quads, the outline and the mesh, against the metaball's definition.
#include "support/tanks.h"

#include <string.h>
#include <time.h>

typedef struct vertex {
    bw_vec2 position, center;
    uint8_t color[4];
} vertex;

enum { MOST = 20000 };

static vertex vertices[MOST];

static bw_liquid_vertex_layout layout_of_vertices(void) {
    bw_liquid_vertex_layout layout = bw_liquid_vertex_layout_default();
    layout.capacity = MOST;
    layout.positions = (bw_output){&vertices[0].position.x, sizeof(vertex)};
    layout.centers = (bw_output){&vertices[0].center.x, sizeof(vertex)};
    layout.colors = vertices[0].color;
    layout.color_stride = sizeof(vertex);
    return layout;
}

static uint32_t draw(tank *it, bw_liquid_drawing drawing, bw_liquid_vertex_layout layout) {
    uint32_t count;
    assert_ok(bw_liquid_read_vertices(it->world, it->liquid, drawing, &layout, &count));
    return count;
}

static float reach_of(tank *it) {
    return bw_liquid_get(it->world, it->liquid, BW_LIQUID_DRAW_RADIUS) * SPACING;
}

// Two liquids splashing across the origin, and a drop far from them.
static tank splash(void) {
    tank it = tank_of(600);
    tank_add_walls(&it, vec2(-0.7f, -0.2f), vec2(0.7f, 1), 0);
    tank_fill_box(&it, BW_MATERIAL_WATER, vec2(-0.7f, -0.2f), vec2(-0.4f, 0.4f));
    tank_fill(&it, BW_MATERIAL_OIL, bw_shape2_circle(vec2(0.2f, 0.6f), 0.1f));
    tank_drop(&it, NULL, vec2(9, 7));
    tank_run(&it, 30);
    return it;
}

TEST(quads_and_points_are_in_the_games_units) {
    tank it = tank_of(2);
    bw_particle_def def = bw_particle_def_default();
    def.color = 0x11223344;
    tank_drop(&it, &def, vec2(1, 2));
    def.material = BW_MATERIAL_OIL;
    tank_drop(&it, &def, vec2(3, 3));
    bw_liquid_vertex_layout layout = layout_of_vertices();
    layout.scale = vec2(100, -100);
    layout.offset = vec2(5, 600);
    assert_int_equal(draw(&it, BW_DRAWING_POINTS, layout), 2);
    assert_near(vertices[1].position.y, 300, 1e-3);
    layout.material_mask = 1 << BW_MATERIAL_WATER;
    assert_int_equal(draw(&it, BW_DRAWING_QUADS, layout), 4);
    for (int i = 0; i < 4; i++) {
        assert_below(vec2_length(vec2_sub(vertices[i].center, vec2(105, 400))), 1e-3);
        assert_near(vertices[i].position.x, 105 + (i == 1 || i == 2 ? 100 : -100) * reach_of(&it),
                    1e-3);
        assert_near(vertices[i].position.y, 400 + (i < 2 ? 100 : -100) * reach_of(&it), 1e-3);
        assert_memory_equal(vertices[i].color, "\x11\x22\x33\x44", 4);
    }
    uint32_t count;
    layout.capacity = 3;
    assert_refused(it.world,
                   bw_liquid_read_vertices(it.world, it.liquid, BW_DRAWING_QUADS, &layout, &count),
                   BW_ERROR_BUFFER_SIZE, "has 4");
    assert_int_equal(draw(&it, BW_DRAWING_QUADS, bw_liquid_vertex_layout_default()), 8);
    tank_finish(&it);
}

static float density_at(tank *it, bw_vec2 point, float reach) {
    float sum = 0;
    for (uint32_t i = 0; i < it->count; i++) {
        bw_vec2 offset = vec2_sub(point, it->positions[i]);
        float t = max_float(1 - vec2_dot(offset, offset) / (reach * reach), 0);
        sum += t * t * t;
    }
    return sum;
}

TEST(the_outline_closes_and_lies_on_the_threshold) {
    tank it = splash();
    bw_liquid_set(it.world, it.liquid, BW_LIQUID_DRAW_CELL, 0.3f);
    float threshold = bw_liquid_get(it.world, it.liquid, BW_LIQUID_DRAW_THRESHOLD);
    uint32_t count = draw(&it, BW_DRAWING_OUTLINE, layout_of_vertices());
    bool reaches_the_drop = false;
    for (uint32_t i = 0; i < count; i += 2) {
        assert_near(density_at(&it, vertices[i].position, reach_of(&it)), threshold, 0.06);
        reaches_the_drop |= vertices[i].position.x > 8;
        bool continues = false;
        for (uint32_t j = 0; j < count && !continues; j += 2) {
            continues = vec2_is_zero(vec2_sub(vertices[j].position, vertices[i + 1].position));
        }
        assert_true(continues);
    }
    assert_true(reaches_the_drop);
    tank_finish(&it);
}

TEST(the_mesh_fills_the_outline_once) {
    tank it = splash();
    double enclosed = 0;
    for (uint32_t i = 0, count = draw(&it, BW_DRAWING_OUTLINE, layout_of_vertices()); i < count;
         i += 2) {
        enclosed += vec2_cross(vertices[i].position,
                               vec2_sub(vertices[i + 1].position, vertices[i].position)) /
                    2;
    }
    double covered = 0;
    for (uint32_t i = 0, count = draw(&it, BW_DRAWING_MESH, layout_of_vertices()); i < count;
         i += 3) {
        bw_vec2 corner = vertices[i].position;
        float area = vec2_cross(vec2_sub(vertices[i + 1].position, corner),
                                vec2_sub(vertices[i + 2].position, corner)) /
                     2;
        assert_above(area, -1e-8);
        assert_int_equal(vertices[i].color[3], 255);
        covered += area;
    }
    assert_near(covered, enclosed, 1e-5);
    assert_between(covered / (it.count * SPACING * SPACING), 1, 1.6);
    tank_finish(&it);
}

static void add_point(void *user, bw_vec3 position, uint32_t color) {
    (void)color;
    *(bw_vec3 *)user = position;
}

static void add_length(void *user, bw_vec3 start, bw_vec3 end, uint32_t color) {
    (void)color;
    ((bw_vec3 *)user)[1].x += vec3_distance(start, end);
}

TEST(debug_drawing_shows_particles_and_colliders_in_the_world) {
    tank it = tank_of(1);
    tank_drop(&it, NULL, vec2(1, 2));
    tank_add_walls(&it, vec2(0, 0), vec2(3, 4), 0);
    bw_liquid_shift_origin(it.world, it.liquid, vec2(10, 0));
    bw_vec3 seen[2];
    memset(seen, 0, sizeof seen);
    bw_debug_draw debug = bw_debug_draw_default();
    debug.overlays = BW_OVERLAY_PARTICLES | BW_OVERLAY_COLLIDERS;
    debug.point = add_point;
    debug.line = add_length;
    debug.user = seen;
    assert_ok(bw_world_debug_draw(it.world, &debug));
    assert_vec3_near(seen[0], vec3(1, 2, 0), 1e-5);
    assert_near(seen[1].x, 14, 1e-5);
    tank_finish(&it);
}

// Out there, one float spans hundreds of thousands of the tiles that the outline is found in.
TEST(a_drop_that_the_origin_has_left_far_behind_is_outlined_at_once) {
    tank it = tank_of(1);
    tank_drop(&it, NULL, vec2(0, 0));
    uint32_t near_count = draw(&it, BW_DRAWING_OUTLINE, layout_of_vertices());
    for (int i = 0; i < 1 << 22; i++) {
        assert_ok(bw_liquid_shift_origin(it.world, it.liquid, vec2(1e6f, 0)));
    }
    clock_t started = clock();
    assert_between(draw(&it, BW_DRAWING_OUTLINE, layout_of_vertices()), near_count / 2.0,
                   near_count * 2);
    assert_below((double)(clock() - started) / CLOCKS_PER_SEC, 0.5);
    tank_finish(&it);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(quads_and_points_are_in_the_games_units),
        cmocka_unit_test(the_outline_closes_and_lies_on_the_threshold),
        cmocka_unit_test(the_mesh_fills_the_outline_once),
        cmocka_unit_test(a_drop_that_the_origin_has_left_far_behind_is_outlined_at_once),
        cmocka_unit_test(debug_drawing_shows_particles_and_colliders_in_the_world),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

// Each debug overlay, drawn of a cloth and of colliders whose geometry is known.
#include "support/worlds.h"

enum { MOST_CORNERS = 2048, SPHERE_LINES = 48 };

// Every point, end of a line and corner of a triangle, in the order drawn.
typedef struct picture {
    uint32_t count;
    bw_vec3 at[MOST_CORNERS];
    uint32_t colors[MOST_CORNERS];
} picture;

static void add_point(void *user, bw_vec3 position, uint32_t color) {
    picture *drawn = user;
    assert_below(drawn->count, MOST_CORNERS - 1);
    drawn->at[drawn->count] = position;
    drawn->colors[drawn->count++] = color;
}

static void add_line(void *user, bw_vec3 start, bw_vec3 end, uint32_t color) {
    add_point(user, start, color);
    add_point(user, end, color);
}

static void add_triangle(void *user, const bw_vec3 corners[3], const uint32_t colors[3]) {
    for (int i = 0; i < 3; i++) {
        add_point(user, corners[i], colors[i]);
    }
}

// Valid until the next call.
static const picture *draw(bw_world *world, uint32_t overlays, double origin_x) {
    static picture drawn;
    drawn.count = 0;
    bw_debug_draw options = {sizeof options, overlays, BW_CLOTH_MAX_DISTANCE, {origin_x, 0, 0},
                             add_point,      add_line, add_triangle,          &drawn};
    assert_ok(bw_world_debug_draw(world, &options));
    return &drawn;
}

// The channels that are over half bright, as the bits of 0bRGB.
enum { BLUE = 1, GREEN = 2, RED = 4, YELLOW = RED | GREEN };

static uint32_t hue_of(uint32_t color) {
    return (color >> 21 & RED) | (color >> 14 & GREEN) | (color >> 7 & BLUE);
}

TEST(particles_are_drawn_in_the_world_and_coloured_by_what_holds_them) {
    wearer hero = pennant_alone();
    bw_placement root = placement_at(1e6 + 1, 0, 0, BWI_PI / 2);
    root.scale = vec3(2, 2, 2);
    wearer_stand(&hero, root);
    bw_collider_def floor = bw_collider_def_default();
    floor.shape = BW_SHAPE_PLANE;
    floor.center.y = 2 * 1.1f;
    assert_true(bw_collider_create(hero.world, &floor, NULL).id);
    run_for(hero.world, 0.2f);
    const picture *drawn = draw(hero.world, BW_OVERLAY_PARTICLES, 1e6);
    assert_int_equal(drawn->count, PENNANT_PARTICLES);
    for (uint32_t i = 0; i < PENNANT_PARTICLES; i++) {
        bw_vec3 p = wearer_read(&hero)[i];
        uint32_t row = i / PENNANT_SIDE;
        assert_vec3_near(drawn->at[i], vec3(1 + 2 * p.z, 2 * p.y, -2 * p.x), 1e-5);
        assert_int_equal(hue_of(drawn->colors[i]), row == 0                  ? RED
                                                   : row == PENNANT_SIDE - 1 ? YELLOW
                                                                             : GREEN);
    }
    assert_int_equal(draw(hero.world, 0, 0)->count, 0);
    bw_debug_draw no_callbacks = bw_debug_draw_default();
    no_callbacks.overlays = UINT32_MAX;
    assert_ok(bw_world_debug_draw(hero.world, &no_callbacks));
    wearer_destroy(&hero);
}

static float distance_from_surface(bw_shape shape, bw_vec3 p) {
    switch (shape) {
    case BW_SHAPE_SPHERE:
        return vec3_length(p) - 0.1f;
    case BW_SHAPE_CAPSULE:
        return vec3_length(vec3(p.x, p.y - clamp_float(p.y, 0, 1), p.z)) - 0.1f;
    case BW_SHAPE_BOX:
        return vec3_distance(vec3(fabsf(p.x), fabsf(p.y), fabsf(p.z)), vec3(0.1f, 0.2f, 0.3f));
    default:
        return p.x == 0 && p.z == 0 ? 0 : p.y; // Its normal stands on it.
    }
}

TEST(a_colliders_wires_lie_on_its_surface_in_the_world_and_on_a_joint) {
    for (uint32_t i = 0; i < 8; i++) {
        wearer hero = pennant_alone();
        bw_collider_def def = bw_collider_def_default();
        def.shape = i / 2;
        def.end = vec3(0, 1, 0);
        def.half_size = vec3(0.1f, 0.2f, 0.3f);
        def.character = i % 2 ? hero.character : (bw_character){0};
        bw_collider collider = bw_collider_create(hero.world, &def, NULL);
        bw_placement place = placement_at(5, 0, 2, 0);
        wearer_place(&hero, 5, 0, 0);
        wearer_lean(&hero, 2);
        assert_status(bw_collider_place(hero.world, collider, &place),
                      i % 2 ? BW_ERROR_CONFLICT : BW_OK);
        run_for(hero.world, FRAME);
        const picture *drawn = draw(hero.world, BW_OVERLAY_COLLIDERS, 0);
        assert_above(drawn->count, 24);
        for (uint32_t end = 0; end < drawn->count; end++) {
            assert_near(distance_from_surface(def.shape, vec3_sub(drawn->at[end], vec3(5, 0, 2))),
                        0, 1e-5);
        }
        wearer_destroy(&hero);
    }
}

TEST(constraints_tethers_and_normals_have_the_grids_geometry) {
    const float cell = 0.4f / (PENNANT_SIDE - 1);
    wearer hero = pennant_alone();
    const picture *drawn = draw(hero.world, BW_OVERLAY_CONSTRAINTS, 0);
    assert_above(drawn->count / 2.0, 5 * 5 + 2 * 5 * 6 - 5);
    for (uint32_t end = 0; end < drawn->count; end += 2) {
        assert_between(vec3_distance(drawn->at[end], drawn->at[end + 1]), 0.8 * cell, 1.42 * cell);
    }
    drawn = draw(hero.world, BW_OVERLAY_TETHERS, 0);
    assert_int_equal(drawn->count, 2 * (PENNANT_PARTICLES - PENNANT_SIDE));
    for (uint32_t end = 0; end < drawn->count; end += 2) {
        assert_vec3_near(drawn->at[end], vec3(drawn->at[end + 1].x, SHEET_TOP, 0), 1e-5);
    }
    drawn = draw(hero.world, BW_OVERLAY_NORMALS, 0);
    assert_int_equal(drawn->count, 2 * PENNANT_PARTICLES);
    for (uint32_t end = 0; end < drawn->count; end += 2) {
        assert_near(fabsf(vec3_unit(vec3_sub(drawn->at[end + 1], drawn->at[end])).z), 1, 1e-4);
    }
    wearer_destroy(&hero);
}

TEST(a_proxy_is_drawn_as_its_triangles_and_is_red_only_along_the_fixed_row) {
    wearer hero = pennant_alone();
    const picture *drawn = draw(hero.world, BW_OVERLAY_PROXY, 0);
    assert_int_equal(drawn->count, 2 * 6 * (PENNANT_SIDE - 1) * (PENNANT_SIDE - 1));
    for (uint32_t end = 0; end < drawn->count; end += 2) {
        bool is_fixed = min_float(drawn->at[end].y, drawn->at[end + 1].y) > SHEET_TOP - 1e-4f;
        assert_int_equal(hue_of(drawn->colors[end]), is_fixed ? RED : GREEN);
    }
    wearer_destroy(&hero);
}

// The ball is smaller than a cell of the pennant, and presses on the middle of one.
TEST(a_contact_between_vertices_is_drawn_with_its_normal) {
    wearer hero = pennant_alone();
    assert_int_equal(draw(hero.world, BW_OVERLAY_CONTACTS, 0)->count, 0);
    bw_collider_def ball = bw_collider_def_default();
    ball.radius = 0.02f;
    ball.center = vec3(0, SHEET_TOP - 0.2f, -0.01f);
    assert_true(bw_collider_create(hero.world, &ball, NULL).id);
    run_for(hero.world, 2);
    const picture *drawn = draw(hero.world, BW_OVERLAY_CONTACTS, 0);
    assert_above(drawn->count, 3);
    for (uint32_t i = 0; i < drawn->count; i += 3) {
        bw_vec3 outward = vec3_sub(drawn->at[i], ball.center);
        assert_near(vec3_length(outward), ball.radius + 0.0025, 0.001);
        assert_vec3_near(vec3_unit(vec3_sub(drawn->at[i + 2], drawn->at[i + 1])),
                         vec3_unit(outward), 1e-3);
    }
    wearer_set_cloth(&hero, BW_CLOTH_SURFACE_COLLISION, 0);
    assert_int_equal(draw(hero.world, BW_OVERLAY_CONTACTS, 0)->count, 0);
    wearer_destroy(&hero);
}

TEST(a_maximum_distance_is_a_sphere_around_the_pose_that_is_shown) {
    wearer hero = pennant_alone();
    assert_int_equal(draw(hero.world, BW_OVERLAY_MAX_DISTANCE, 0)->count, 0);
    wearer_set_cloth(&hero, BW_CLOTH_MAX_DISTANCE, 0.05f);
    for (int frame = 0; frame < 3; frame++) {
        wearer_lean(&hero, 0.1f * (float)frame);
        assert_ok(bw_world_step(hero.world, 0.007f));
    }
    const picture *drawn = draw(hero.world, BW_OVERLAY_MAX_DISTANCE, 0);
    const uint32_t each = 2 + 2 * SPHERE_LINES;
    assert_between(drawn->count, each, 10 * each);
    for (uint32_t end = 0; end < drawn->count; end++) {
        bw_vec3 center = drawn->at[end - end % each];
        assert_near(center.z, 0.2, 1e-5);
        assert_between(vec3_distance(drawn->at[end], center), end % each < 2 ? 0 : 0.0499, 0.051);
    }
    wearer_destroy(&hero);
}

TEST(heat_maps_run_from_blue_to_red_with_a_mask_and_with_stretch) {
    fixture sheet = fixture_square(4);
    fixture_map_ramp(&sheet, BW_CLOTH_MAX_DISTANCE, 0, 0.5f);
    wearer hero = wearer_alone(&sheet);
    const picture *drawn = draw(hero.world, BW_OVERLAY_MASK, 0);
    assert_int_equal(drawn->count, 3 * hero.info->triangle_count);
    for (uint32_t i = 0; i < drawn->count; i++) {
        const uint32_t hues[] = {BLUE, GREEN, YELLOW, RED};
        assert_int_equal(hue_of(drawn->colors[i]), hues[lroundf(3 * (SHEET_TOP - drawn->at[i].y))]);
    }
    for (int stretched = 0; stretched < 2; stretched++) {
        bw_transform grown = bw_transform_identity();
        grown.scale = vec3_scale(grown.scale, stretched ? 1.1f : 1);
        assert_ok(wearer_pose_joint(&hero, FIXTURE_ROOT, grown));
        assert_ok(bw_character_reset(hero.world, hero.character));
        drawn = draw(hero.world, BW_OVERLAY_STRETCH, 0);
        assert_int_equal(drawn->count, 3 * hero.info->triangle_count);
        for (uint32_t i = 0; i < drawn->count; i++) {
            assert_int_equal(hue_of(drawn->colors[i]), stretched ? RED : BLUE);
        }
    }
    wearer_destroy(&hero);
}

TEST(a_chain_shows_its_heat_on_its_bones_and_has_no_normals) {
    fixture hair = fixture_hair();
    fixture_map_ramp(&hair, BW_CLOTH_MAX_DISTANCE, 0, 1);
    wearer hero = wearer_alone(&hair);
    const picture *drawn = draw(hero.world, BW_OVERLAY_MASK, 0);
    assert_int_equal(drawn->count, 2 * HAIR_BONES);
    assert_true(hue_of(drawn->colors[0]) & BLUE);
    assert_int_equal(hue_of(drawn->colors[drawn->count - 1]), RED);
    drawn = draw(hero.world, BW_OVERLAY_STRETCH, 0);
    assert_int_equal(drawn->count, 2 * HAIR_BONES);
    assert_int_equal(hue_of(drawn->colors[drawn->count - 1]), BLUE);
    assert_int_equal(draw(hero.world, BW_OVERLAY_NORMALS, 0)->count, 0);
    wearer_destroy(&hero);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(particles_are_drawn_in_the_world_and_coloured_by_what_holds_them),
        cmocka_unit_test(a_colliders_wires_lie_on_its_surface_in_the_world_and_on_a_joint),
        cmocka_unit_test(constraints_tethers_and_normals_have_the_grids_geometry),
        cmocka_unit_test(a_proxy_is_drawn_as_its_triangles_and_is_red_only_along_the_fixed_row),
        cmocka_unit_test(a_contact_between_vertices_is_drawn_with_its_normal),
        cmocka_unit_test(a_maximum_distance_is_a_sphere_around_the_pose_that_is_shown),
        cmocka_unit_test(heat_maps_run_from_blue_to_red_with_a_mask_and_with_stretch),
        cmocka_unit_test(a_chain_shows_its_heat_on_its_bones_and_has_no_normals),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

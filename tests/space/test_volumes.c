// Hulls and fields, against the shapes that they are made from.
#include "support/testing.h"

#include "simd/plain.h"
#include "space/distance.h"
#include "space/distance_lanes.h"

typedef struct boxes {
    bw_vec3 positions[16];
    uint32_t triangles[72];
    uint32_t count;
} boxes;

static const bwi_bounds cube = {{-1, -1, -1}, {1, 1, 1}};

static void add_box(boxes *mesh, bwi_bounds bounds, bool inward) {
    static const uint32_t faces[36] = {0, 2, 3, 0, 3, 1, 4, 5, 7, 4, 7, 6, 0, 1, 5, 0, 5, 4,
                                       2, 6, 7, 2, 7, 3, 0, 4, 6, 0, 6, 2, 1, 3, 7, 1, 7, 5};
    for (uint32_t i = 0; i < 8; i++) {
        mesh->positions[8 * mesh->count + i] = bounds_corner(bounds, i);
    }
    for (uint32_t i = 0; i < 36; i++) {
        mesh->triangles[36 * mesh->count + i] = 8 * mesh->count + faces[inward ? 35 - i : i];
    }
    mesh->count++;
}

static bw_volume_def def_of(const boxes *mesh, bw_shape shape) {
    bw_volume_def def = bw_volume_def_default();
    def.shape = shape;
    def.vertex_count = 8 * mesh->count;
    def.positions.data = &mesh->positions->x;
    def.triangle_count = 12 * mesh->count;
    def.triangles = mesh->triangles;
    def.cell_size = 0.125f;
    return def;
}

static float box_distance(bwi_bounds box, bw_vec3 point) {
    bw_vec3 past = vec3_max(vec3_sub(box.lower, point), vec3_sub(point, box.upper));
    return bounds_distance(box, point) + min_float(max_float(past.x, max_float(past.y, past.z)), 0);
}

static bw_vec3 random_point(uint64_t *seed, float reach) {
    float x = random_between(seed, -reach, reach);
    float y = random_between(seed, -reach, reach);
    return vec3(x, y, random_between(seed, -reach, reach));
}

TEST(a_hull_of_a_lattice_is_its_box) {
    bw_vec3 points[125];
    for (int i = 0; i < 125; i++) {
        int at[3] = {i % 5 - 2, i / 5 % 5 - 2, i / 25 - 2};
        points[i] = vec3_scale(vec3((float)at[0], (float)at[1], (float)at[2]), 0.5f);
    }
    bw_volume_def def = bw_volume_def_default();
    def.vertex_count = 125;
    def.positions.data = &points->x;
    bw_volume *volume = bw_volume_create(&def, NULL, NULL);
    assert_int_equal(volume->hull.plane_count, 6);
    bw_vec3 normal;
    assert_near(bw_volume_distance(volume, vec3(0.2f, 0.7f, 0), &normal), -0.3, 1e-5);
    assert_vec3_near(normal, vec3(0, 1, 0), 1e-5);
    bw_volume_release(volume);
}

TEST(a_hull_with_too_many_corners_still_holds_every_point_closely) {
    uint64_t seed = 1;
    bw_vec3 points[2000];
    for (int i = 0; i < 2000; i++) {
        points[i] = vec3_unit(random_point(&seed, 1));
    }
    bw_volume_def def = bw_volume_def_default();
    def.vertex_count = 2000;
    def.positions.data = &points->x;
    bw_volume *volume = bw_volume_create(&def, NULL, NULL);
    for (int i = 0; i < 2000; i++) {
        assert_between(bw_volume_distance(volume, points[i], NULL), -0.09, 1e-5);
    }
    bw_volume_release(volume);
}

TEST(a_field_measures_boxes_that_overlap_and_a_pillar_in_a_room) {
    const bwi_bounds second = {{-0.4f, -0.3f, -0.4f}, {0.4f, 1.6f, 0.4f}};
    for (int is_room = 0; is_room < 2; is_room++) {
        boxes mesh = {0};
        add_box(&mesh, cube, is_room);
        add_box(&mesh, second, false);
        bw_volume_def def = def_of(&mesh, BW_SHAPE_FIELD);
        bw_volume *volume = bw_volume_create(&def, NULL, NULL);
        uint64_t seed = 2;
        for (int i = 0; i < 4000; i++) {
            bw_vec3 point = random_point(&seed, 1.2f);
            float outer = box_distance(cube, point) * (is_room ? -1.0f : 1);
            float inner = box_distance(second, point);
            float distance = bw_volume_distance(volume, point, NULL);
            if (outer > 0 && inner > 0) {
                assert_near(distance, min_float(outer, inner), 0.1);
            } else if (min_float(outer, inner) < -0.125f && point.y < 0.8f) {
                assert_below(distance, 0);
            }
        }
        bw_volume_release(volume);
    }
}

TEST(an_open_floor_is_solid_below_and_a_shell_on_both_sides) {
    boxes mesh = {0};
    add_box(&mesh, cube, false);
    bw_volume_def def = def_of(&mesh, BW_SHAPE_FIELD);
    def.triangles += 18; // The top.
    def.triangle_count = 2;
    bw_volume *floor = bw_volume_create(&def, NULL, NULL);
    def.shell = 0.2f;
    bw_volume *sheet = bw_volume_create(&def, NULL, NULL);
    assert_near(bw_volume_distance(floor, vec3(0.3f, 0.9f, 0.1f), NULL), -0.1, 1e-4);
    assert_above(bw_volume_distance(floor, vec3(1.25f, 0.9f, 0.1f), NULL), 0.2);
    assert_between(bw_volume_distance(floor, vec3(0, 11, 0), NULL), 9.5, 10);
    assert_near(bw_volume_distance(sheet, vec3(0.3f, 0.7f, 0.1f), NULL), 0.1, 1e-4);
    assert_near(bw_volume_distance(sheet, vec3(0.3f, 1.3f, 0.1f), NULL), 0.1, 1e-4);
    bw_volume_release(floor);
    bw_volume_release(sheet);
}

static void compare_lanes(const bwi_obstacle *obstacle, uint64_t *seed) {
    bwi_vectors points;
    for (uint32_t lane = 0; lane < BWI_LANES; lane++) {
        vectors_set(&points, lane, random_point(seed, 3));
    }
    surface near = surface_of(obstacle, obstacle->kind, v8_read(&points));
    bwi_floats distances;
    bwi_vectors normals;
    f8_store(distances.lanes, near.distance);
    v8_write(&normals, near.normal);
    for (uint32_t lane = 0; lane < BWI_LANES; lane++) {
        bw_vec3 normal;
        assert_near(distances.lanes[lane],
                    bwi_obstacle_distance(obstacle, vectors_get(&points, lane), &normal), 1e-4);
        assert_vec3_near(vectors_get(&normals, lane), normal, 1e-2);
    }
}

TEST(lanes_agree_with_one_point_for_every_shape_turned_scaled_and_mirrored) {
    boxes mesh = {0};
    add_box(&mesh, cube, false);
    bw_transform place = {{0.2f, 0.1f, 0}, quat_unit((bw_quat){1, 2, 3, 4}), {-1.5f, 1.5f, 1.5f}};
    bwi_affine map = bwi_affine_from_transform(&place);
    uint64_t seed = 3;
    for (bw_shape kind = 0; kind <= BW_SHAPE_FIELD; kind++) {
        bw_volume_def source = def_of(&mesh, kind);
        bwi_shape shape = {kind,
                           1,
                           {0.1f, 0, 0},
                           0.5f,
                           {1, 0, 0},
                           0.2f,
                           {1, 1, 1},
                           {0, 1, 0, 0},
                           {0, 1, 0},
                           0,
                           bw_volume_create(&source, NULL, NULL)};
        bwi_sweep sweep;
        bwi_obstacle obstacle;
        bwi_carriage carriage = carriage_at_rest(&map);
        bwi_sweep_along(&sweep, &shape, &carriage);
        bwi_sweep_obstacle(&sweep, 0.5f, &obstacle);
        for (int round = 0; round < 50; round++) {
            compare_lanes(&obstacle, &seed);
        }
        bw_vec3 normal;
        bw_vec3 over = affine_point(&map, vec3(0, 1.1f, 0));
        if (shape.volume) {
            assert_near(bwi_obstacle_distance(&obstacle, over, &normal), 0.15, 1e-3);
            assert_vec3_near(normal, vec3_unit(map.y), 1e-3);
        }
        bw_volume_release(shape.volume);
    }
}

TEST(bad_volumes_are_refused_by_name) {
    boxes mesh = {0};
    add_box(&mesh, cube, false);
    bw_error error;
    bw_volume_def def = def_of(&mesh, BW_SHAPE_HULL);
    def.vertex_count = 4;
    assert_null(bw_volume_create(&def, NULL, &error));
    assert_error(&error, BW_ERROR_DEGENERATE, "one plane");
    def.shape = BW_SHAPE_FIELD;
    assert_null(bw_volume_create(&def, NULL, &error));
    assert_error(&error, BW_ERROR_BAD_INDEX, "vertex 4, of 4");
    def.vertex_count = 8;
    def.cell_size = 1e-7f;
    assert_null(bw_volume_create(&def, NULL, &error));
    assert_error(&error, BW_ERROR_LIMIT, "raise cell_size");
    mesh.positions[5].y = NAN;
    assert_null(bw_volume_create(&def, NULL, &error));
    assert_error(&error, BW_ERROR_NOT_FINITE, "vertex 5");
}

TEST(a_collider_keeps_its_volume_alive_and_a_failed_bake_leaks_nothing) {
    boxes mesh = {0};
    add_box(&mesh, cube, false);
    bw_volume_def source = def_of(&mesh, BW_SHAPE_FIELD);
    source.cell_size = 0.5f;
    bw_collider_def def = bw_collider_def_default();
    counting_allocator counter = {0};
    bw_error error;
    for (size_t failing = 1; !def.volume; failing++) {
        counting_allocator_init(&counter, failing);
        def.volume = bw_volume_create(&source, &counter.allocator, &error);
        assert_true(def.volume || (error.status == BW_ERROR_OUT_OF_MEMORY && !counter.live_bytes));
    }
    bw_world_def settings = bw_world_def_default();
    bw_world *world = bw_world_create(&settings, NULL);
    def.shape = BW_SHAPE_HULL;
    assert_int_equal(bw_collider_create(world, &def, &error).id, 0);
    assert_error(&error, BW_ERROR_CONFLICT, "its volume is not");
    def.shape = BW_SHAPE_FIELD;
    assert_int_not_equal(bw_collider_create(world, &def, &error).id, 0);
    bw_volume_release(def.volume);
    assert_int_not_equal(counter.live_bytes, 0);
    bw_world_destroy(world);
    assert_int_equal(counter.live_bytes, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_hull_of_a_lattice_is_its_box),
        cmocka_unit_test(a_hull_with_too_many_corners_still_holds_every_point_closely),
        cmocka_unit_test(a_field_measures_boxes_that_overlap_and_a_pillar_in_a_room),
        cmocka_unit_test(an_open_floor_is_solid_below_and_a_shell_on_both_sides),
        cmocka_unit_test(lanes_agree_with_one_point_for_every_shape_turned_scaled_and_mirrored),
        cmocka_unit_test(bad_volumes_are_refused_by_name),
        cmocka_unit_test(a_collider_keeps_its_volume_alive_and_a_failed_bake_leaks_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

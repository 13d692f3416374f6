#include "formats/asset.h"
#include "mesh/triangle.h"
#include "support/tailor_check.h"
#include "support/testing.h"

static void check_garment(tailored garment, uint32_t budget, uint32_t border_count) {
    bw_proxy *proxy = tailor_checked_proxy(&garment, budget);
    assert_int_equal(bw_proxy_describe(proxy)->piece_count, 1);
    assert_int_equal(bw_proxy_describe(proxy)->border_count, border_count);
    bw_proxy_destroy(proxy);
    tailor_free(&garment);
}

TEST(a_gathered_skirt_is_one_tube) {
    check_garment(tailor_gathered_skirt(1), 213, 2);
}

TEST(a_ponytail_of_cards_is_one_tube) {
    check_garment(tailor_ponytail(), 128, 2);
}

TEST(a_coat_keeps_its_sleeves_and_stays_open) {
    tailored coat = tailor_coat();
    bw_proxy *proxy = tailor_checked_proxy(&coat, 302);
    const bw_proxy_info *info = bw_proxy_describe(proxy);
    assert_int_equal(info->piece_count, 1);
    assert_int_equal(info->border_count, 3);
    for (uint32_t corner = 0; corner < 3 * info->triangle_count; corner++) {
        bw_vec3 a = info->positions[info->triangles[corner]];
        bw_vec3 b = info->positions[info->triangles[corner - corner % 3]];
        assert_true(a.z < 0.03f || b.z < 0.03f || a.x * b.x > 0);
    }
    bw_proxy_destroy(proxy);
    tailor_free(&coat);
}

TEST(a_dress_sewn_from_fourteen_panels_is_one_sheet) {
    asset *file = asset_read(asset_path("garments/cipc_dress_knife.obj"), NULL, NULL);
    assert_non_null(file);
    assert_int_equal(bw_model_mesh_count(file->model), 1);
    const bw_mesh *mesh = bw_model_mesh(file->model, 0);
    tailored dress = tailor_start();
    dress.vertex_count = mesh->vertex_count;
    dress.triangle_count = mesh->triangle_count;
    dress.positions =
        bwi_arena_copy(&dress.arena, mesh->positions.data, mesh->vertex_count, sizeof(bw_vec3));
    dress.triangles =
        bwi_arena_copy(&dress.arena, mesh->triangles, mesh->triangle_count, 3 * sizeof(uint32_t));
    asset_destroy(file);
    check_garment(dress, 128, 4);
}

static float nearest_vertex(const bw_proxy_info *proxy, bw_vec3 point) {
    float nearest = INFINITY;
    for (uint32_t v = 0; v < proxy->vertex_count; v++) {
        nearest = min_float(nearest, vec3_distance(proxy->positions[v], point));
    }
    return nearest;
}

TEST(a_coarse_cape_is_refined_and_keeps_its_corners) {
    static const uint32_t corners[] = {0, 6, 49, 55};
    tailored cape = tailor_cape();
    assert_int_equal(cape.vertex_count, 56);
    bw_proxy *proxy = tailor_checked_proxy(&cape, 300);
    const bw_proxy_info *info = bw_proxy_describe(proxy);
    assert_int_equal(info->border_count, 1);
    for (int i = 0; i < 4; i++) {
        assert_below(nearest_vertex(info, cape.positions[corners[i]]), 0.005);
    }
    for (uint32_t v = 0; v < info->vertex_count; v++) {
        assert_vec3_near(tailor_source_point(&cape, info, v), info->positions[v], 0.005);
    }
    bw_proxy_destroy(proxy);
    tailor_free(&cape);
}

TEST(a_proxy_is_wound_as_most_of_its_garment_is) {
    tailored cape = tailor_cape();
    for (int round = 0; round < 2; round++) {
        for (uint32_t i = 5; i < cape.triangle_count; i++) {
            triangle_flip(cape.triangles + 3 * (size_t)i);
        }
        bw_proxy *proxy = tailor_checked_proxy(&cape, 40);
        const bw_proxy_info *info = bw_proxy_describe(proxy);
        float side = triangle_cross(cape.positions, cape.triangles + 30).z;
        assert_true(triangle_cross(info->positions, info->triangles).z * side > 0);
        for (uint32_t v = 0; v < info->vertex_count; v++) {
            assert_vec3_near(tailor_source_point(&cape, info, v), info->positions[v], 0.02);
        }
        bw_proxy_destroy(proxy);
    }
    tailor_free(&cape);
}

TEST(units_and_distance_from_the_origin_do_not_matter) {
    tailored cape = tailor_cape();
    for (uint32_t v = 0; v < cape.vertex_count; v++) {
        cape.positions[v] = vec3_add_scaled(vec3(5000, 0, -3000), cape.positions[v], 100);
    }
    check_garment(cape, 64, 1);
}

static bw_vec3 ribbon(float u, float v, uint32_t variant) {
    return vec3(0.06f * u + 0.3f * (float)variant, -v, 0);
}

static tailored ribbons(uint32_t count) {
    tailored garment = tailor_start();
    for (uint32_t i = 0; i < count; i++) {
        tailor_add(&garment, (tailor_panel){ribbon, 1, 4, .variant = i});
    }
    return garment;
}

TEST(pieces_that_hang_apart_stay_apart) {
    tailored garment = ribbons(3);
    bw_proxy *proxy = tailor_checked_proxy(&garment, 110);
    assert_int_equal(bw_proxy_describe(proxy)->piece_count, 3);
    bw_proxy_destroy(proxy);
    tailor_free(&garment);
}

static bw_vec3 fringe_card(float u, float v, uint32_t variant) {
    float across = variant % 2 ? u : 1 - u;
    return vec3(0.02f * (float)variant + 0.03f * across, -0.4f * v, 0.004f * (float)(variant % 3));
}

TEST(a_flat_row_of_cards_is_one_sheet) {
    tailored fringe = tailor_start();
    for (uint32_t i = 0; i < 12; i++) {
        tailor_add(&fringe, (tailor_panel){fringe_card, 1, 6, .variant = i});
    }
    check_garment(fringe, 64, 1);
}

static void assert_refused(bw_proxy_def def, bw_status status, const char *part) {
    bw_error error;
    assert_null(bw_proxy_create(&def, NULL, &error));
    assert_error(&error, status, part);
    assert_null(bw_proxy_create(&def, NULL, NULL));
}

TEST(impossible_budgets_are_refused) {
    tailored garment = ribbons(8);
    assert_refused(tailor_def(&garment, 0), BW_ERROR_OUT_OF_RANGE, "from 16 to 65535 vertices");
    assert_refused(tailor_def(&garment, 65536), BW_ERROR_OUT_OF_RANGE, "the budget is 65536");
    assert_refused(tailor_def(&garment, 16), BW_ERROR_OUT_OF_RANGE, "need about 24");
    tailor_free(&garment);
}

TEST(bad_meshes_are_refused) {
    tailored cape = tailor_cape();
    const bw_proxy_def good = tailor_def(&cape, 64);
    assert_refused(bw_proxy_def_default(), BW_ERROR_MISSING, "no triangles");
    assert_refused((bw_proxy_def){0}, BW_ERROR_STRUCT_SIZE, "bw_proxy_def");
    bw_proxy_def def = good;
    def.triangles = NULL;
    assert_refused(def, BW_ERROR_NULL_ARGUMENT, "triangles are null");
    def = good;
    def.positions.stride = 8;
    assert_refused(def, BW_ERROR_OUT_OF_RANGE, "stride of 8");
    def = good;
    def.vertex_count = 55;
    assert_refused(def, BW_ERROR_BAD_INDEX, "has vertex 55");
    def = good;
    def.triangle_count = BW_MAX_MESH_TRIANGLES + 1;
    assert_refused(def, BW_ERROR_LIMIT, "the limits are");

    cape.positions[9].y = NAN;
    assert_refused(good, BW_ERROR_NOT_FINITE, "vertex 9");
    cape.positions[9].y = 3e38f;
    assert_refused(good, BW_ERROR_OUT_OF_RANGE, "too large");
    for (int length = 0; length < 2; length++) {
        for (uint32_t v = 0; v < cape.vertex_count; v++) {
            cape.positions[v] = vec3((float)(length * v), 2, 3);
        }
        assert_refused(good, BW_ERROR_DEGENERATE, "no area");
    }
    assert_null(bw_proxy_create(NULL, NULL, NULL));
    assert_null(bw_proxy_describe(NULL));
    tailor_free(&cape);
}

TEST(a_failed_allocation_is_reported_and_leaks_nothing) {
    tailored garment = ribbons(1);
    bw_proxy_def def = tailor_def(&garment, 36);
    counting_allocator counter;
    counting_allocator_init(&counter, 0);
    bw_proxy_destroy(bw_proxy_create(&def, &counter.allocator, NULL));
    assert_int_equal(counter.live_bytes, 0);
    for (size_t request = counter.requests; request > 0; request -= min_u32((uint32_t)request, 5)) {
        bw_error error;
        counting_allocator_init(&counter, request);
        assert_null(bw_proxy_create(&def, &counter.allocator, &error));
        assert_status(error.status, BW_ERROR_OUT_OF_MEMORY);
        assert_int_equal(counter.live_bytes, 0);
    }
    tailor_free(&garment);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_gathered_skirt_is_one_tube),
        cmocka_unit_test(a_ponytail_of_cards_is_one_tube),
        cmocka_unit_test(a_coat_keeps_its_sleeves_and_stays_open),
        cmocka_unit_test(a_dress_sewn_from_fourteen_panels_is_one_sheet),
        cmocka_unit_test(a_coarse_cape_is_refined_and_keeps_its_corners),
        cmocka_unit_test(a_proxy_is_wound_as_most_of_its_garment_is),
        cmocka_unit_test(units_and_distance_from_the_origin_do_not_matter),
        cmocka_unit_test(pieces_that_hang_apart_stay_apart),
        cmocka_unit_test(a_flat_row_of_cards_is_one_sheet),
        cmocka_unit_test(impossible_budgets_are_refused),
        cmocka_unit_test(bad_meshes_are_refused),
        cmocka_unit_test(a_failed_allocation_is_reported_and_leaks_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

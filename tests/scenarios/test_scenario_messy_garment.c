// A garment with every fault of an artist's file gives one clean sheet.
#include "support/tailor_check.h"
#include "support/testing.h"

static void check_skirt(const tailored *skirt, const bw_proxy_info *proxy) {
    assert_int_equal(proxy->piece_count, 1);
    assert_int_equal(proxy->border_count, 2);
    for (uint32_t v = 0; v < proxy->vertex_count; v++) {
        float y = proxy->positions[v].y;
        if (tailor_on_border(proxy, v)) {
            assert_near(y, y > 0.7f ? 1 : 0.4, 0.012);
        }
        assert_near(tailor_source_point(skirt, proxy, v).y, y, 0.02);
    }
}

TEST(a_messy_skirt_gives_one_sheet_with_two_borders_and_the_same_bytes_twice) {
    tailored skirt = tailor_messy_skirt();
    for (uint32_t budget = 64; budget <= 256; budget *= 2) {
        bw_proxy *proxy = tailor_checked_proxy(&skirt, budget);
        check_skirt(&skirt, bw_proxy_describe(proxy));
        if (budget == 128) {
            bw_proxy_def def = tailor_def(&skirt, budget);
            bw_proxy *again = bw_proxy_create(&def, NULL, NULL);
            assert_same_proxy(proxy, again);
            bw_proxy_destroy(again);
        }
        bw_proxy_destroy(proxy);
    }
    tailor_free(&skirt);
}

TEST(trouser_legs_a_centimetre_apart_stay_apart) {
    tailored trousers = tailor_trousers();
    for (uint32_t budget = 64; budget <= 256; budget *= 2) {
        bw_proxy *proxy = tailor_checked_proxy(&trousers, budget);
        const bw_proxy_info *info = bw_proxy_describe(proxy);
        assert_int_equal(info->piece_count, 1);
        assert_int_equal(info->border_count, 3);
        for (uint32_t corner = 0; corner < 3 * info->triangle_count; corner++) {
            bw_vec3 a = info->positions[info->triangles[corner]];
            bw_vec3 b = info->positions[info->triangles[corner - corner % 3]];
            if (a.y < 0.6f && b.y < 0.6f) {
                assert_true(a.x * b.x > 0);
                assert_true(a.x * tailor_source_point(&trousers, info, info->triangles[corner]).x >
                            0);
            }
        }
        bw_proxy_destroy(proxy);
    }
    tailor_free(&trousers);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_messy_skirt_gives_one_sheet_with_two_borders_and_the_same_bytes_twice),
        cmocka_unit_test(trouser_legs_a_centimetre_apart_stay_apart),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

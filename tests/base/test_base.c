// The base layer, against the C library and brute force.
#include "base/arena.h"
#include "base/error.h"
#include "base/handles.h"
#include "base/sort.h"
#include "base/suggest.h"
#include "support/testing.h"

#include <string.h>

static bw_vec3 random_vector(uint64_t *seed, float size) {
    float x = random_between(seed, -size, size);
    float y = random_between(seed, -size, size);
    return vec3(x, y, random_between(seed, -size, size));
}

TEST(our_trigonometry_agrees_with_the_c_librarys) {
    uint64_t seed = 1;
    for (int i = 0; i < 10000; i++) {
        float angle = random_between(&seed, -100, 100);
        bw_vec3 point = random_vector(&seed, 3);
        assert_near(bwi_sin(angle), sin((double)angle), 1e-7);
        assert_near(bwi_cos(angle), cos((double)angle), 1e-7);
        assert_near(bwi_atan2(point.y, point.x), atan2((double)point.y, (double)point.x), 3e-7);
    }
}

TEST(a_turn_of_any_size_is_exact_as_a_quaternion_and_back) {
    for (int i = 0; i < 1500; i++) {
        double angle = 3 * pow(0.99, i);
        bw_quat turn = bwi_quat_from_rotation_vector(vec3(0, (float)angle, 0));
        assert_near(turn.y / sin(angle / 2), 1, 2e-7);
        assert_near(turn.w, cos(angle / 2), 2e-7);
        assert_near(bwi_quat_to_rotation_vector(turn).y / angle, 1, 4e-7);
        assert_near(bwi_quat_to_rotation_vector(quat_scale(turn, -3)).y / angle, 1, 4e-7);
    }
}

TEST(a_transform_survives_a_trip_through_a_map_and_its_inverse) {
    uint64_t seed = 2;
    for (int i = 0; i < 1000; i++) {
        bw_vec3 turn = random_vector(&seed, 1.8f);
        bw_transform transform = {random_vector(&seed, 5), bwi_quat_from_rotation_vector(turn),
                                  vec3(i % 2 ? -2 : 0.5f, 1.5f, 3)};
        bwi_affine map = bwi_affine_from_transform(&transform);
        bw_transform again = bwi_affine_to_transform(&map);
        bwi_affine inverse = bwi_affine_inverse(&map);
        bw_vec3 point = random_vector(&seed, 1);
        assert_vec3_near(bwi_quat_to_rotation_vector(again.rotation), turn, 1e-4);
        assert_vec3_near(again.scale, transform.scale, 1e-5);
        assert_vec3_near(affine_point(&inverse, affine_point(&map, point)), point, 1e-5);
    }
}

TEST(sorting_keeps_equal_keys_in_order) {
    enum { COUNT = 777 };
    static bwi_keyed entries[2 * COUNT];
    float values[COUNT];
    uint64_t seed = 3;
    for (uint32_t i = 0; i < COUNT; i++) {
        values[i] = (float)random_below(&seed, 40) - 20.5f;
        entries[i] = (bwi_keyed){bwi_float_key(values[i]), i};
    }
    bwi_sort(entries, entries + COUNT, COUNT);
    for (uint32_t i = 1; i < COUNT; i++) {
        float before = values[entries[i - 1].item];
        float after = values[entries[i].item];
        assert_true(before < after || (before == after && entries[i - 1].item < entries[i].item));
    }
}

TEST(an_arena_returns_all_that_it_took_and_remembers_a_failure) {
    counting_allocator counter;
    counting_allocator_init(&counter, 0);
    bwi_arena arena;
    assert_ok(bwi_arena_init(&arena, &counter.allocator, NULL));
    uint32_t *items = NULL;
    for (uint32_t i = 0; i < 1000; i++) {
        items = bwi_arena_reserve(&arena, items, i + 1, sizeof *items);
        assert_int_equal(items[i], 0);
        items[i] = i;
    }
    assert_int_equal(items[999] + items[500], 1499);
    assert_below((double)counter.requests, 11);
    assert_false(arena.failed);
    assert_null(bwi_arena_allocate(&arena, SIZE_MAX / 2, 16));
    assert_true(arena.failed);
    assert_int_equal(arena.bytes, counter.live_bytes);
    bwi_arena_free(&arena);
    assert_int_equal(counter.live_bytes, 0);
}

TEST(a_handle_stays_stale_after_its_slot_is_used_again) {
    bwi_arena arena;
    bwi_arena_init(&arena, NULL, NULL);
    bwi_handles handles = {0};
    int objects[2];
    assert_true(bwi_handles_reserve(&handles, 1, &arena));
    uint64_t first = bwi_handles_add(&handles, &objects[0]);
    bwi_handles_remove(&handles, first);
    uint64_t second = bwi_handles_add(&handles, &objects[1]);
    assert_int_equal(handles.slot_count, 1);
    assert_null(bwi_handles_find(&handles, first));
    assert_null(bwi_handles_find(&handles, 0));
    assert_ptr_equal(bwi_handles_find(&handles, second), &objects[1]);
    bwi_arena_free(&arena);
}

TEST(a_misspelt_name_is_answered_with_the_nearest) {
    const char *const names[] = {"Helmet", "Knight_Body", "Knight_Cape", "Sword", "Knight_Cape"};
    bwi_suggester suggester = bwi_suggest_start("cape");
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        bwi_suggest_offer(&suggester, names[i]);
    }
    bw_error error;
    bwi_suggest_fail(&suggester, "node", &error);
    assert_error(&error, BW_ERROR_UNKNOWN_NAME, "\"cape\"; the nearest are \"Knight_Cape\", ");
}

TEST(a_long_message_is_cut_between_characters) {
    char name[1201] = {0};
    for (size_t i = 0; i < 400; i++) {
        memcpy(name + 3 * i, "\xe2\x9d\xa4", 4);
    }
    for (int prefix = 0; prefix < 3; prefix++) {
        bw_error error;
        bwi_error_set(&error, BW_ERROR_LIMIT, "%.*s%s", prefix, "abc", name);
        assert_int_equal((strlen(error.message) - (size_t)prefix) % 3, 0);
        assert_above((double)strlen(error.message), sizeof error.message - 5);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(our_trigonometry_agrees_with_the_c_librarys),
        cmocka_unit_test(a_turn_of_any_size_is_exact_as_a_quaternion_and_back),
        cmocka_unit_test(a_transform_survives_a_trip_through_a_map_and_its_inverse),
        cmocka_unit_test(sorting_keeps_equal_keys_in_order),
        cmocka_unit_test(an_arena_returns_all_that_it_took_and_remembers_a_failure),
        cmocka_unit_test(a_handle_stays_stale_after_its_slot_is_used_again),
        cmocka_unit_test(a_misspelt_name_is_answered_with_the_nearest),
        cmocka_unit_test(a_long_message_is_cut_between_characters),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

// A count past one of the API's limits is refused by name, before its array is read or memory is
// taken for it. Each array here is far shorter than its count, which a sanitizer would see.
#include "support/doll.h"
#include "support/worlds.h"

#include <billow/proxy.h>
#include <billow/trial.h>

enum { MEMORY_CAP = 1 << 20 };

static counting_allocator counter;
static bw_allocator capped;
static bw_world *world;

static void *allocate_within_cap(void *user, size_t bytes, size_t alignment) {
    return counter.live_bytes + bytes > MEMORY_CAP
               ? NULL
               : counter.allocator.allocate(user, bytes, alignment);
}

static int open_world(void **state) {
    (void)state;
    counting_allocator_init(&counter, 0);
    capped = counter.allocator;
    capped.allocate = allocate_within_cap;
    world = world_create(&(bw_world_def){sizeof(bw_world_def), 1, .allocator = &capped});
    return 0;
}

static int close_world(void **state) {
    (void)state;
    bw_world_destroy(world);
    return counter.live_bytes != 0;
}

TEST(a_skeleton_has_at_most_65535_joints) {
    const bw_transform rest = bw_transform_identity();
    const bw_skeleton skeleton = {sizeof skeleton, BW_MAX_JOINTS + 1, (const char *[]){"Root"},
                                  (uint32_t[]){BW_NONE}, &rest};
    bw_error error = {0};
    assert_false(bw_character_create(world, &skeleton, &error).id);
    assert_error(&error, BW_ERROR_LIMIT, "65535");
    error = (bw_error){0};
    assert_null(bw_model_create(&skeleton, &capped, &error));
    assert_error(&error, BW_ERROR_LIMIT, "65535");
}

static void assert_liquid_refused(uint32_t capacity, uint32_t group_capacity, const char *limit) {
    const bw_liquid_def def = {sizeof def, 0.1f, capacity, group_capacity, 0, {0, 0, 0}};
    bw_error error = {0};
    assert_false(bw_liquid_create(world, &def, &error).id);
    assert_error(&error, BW_ERROR_LIMIT, limit);
}

TEST(a_liquid_has_limits_on_its_particles_groups_and_shapes) {
    assert_liquid_refused(BW_MAX_LIQUID_PARTICLES + 1, 1, "4000000");
    assert_liquid_refused(8, BW_MAX_LIQUID_GROUPS + 1, "65535");

    const bw_liquid_def def = {sizeof def, 0.1f, 8, 1, 0, {0, 0, 0}};
    bw_liquid liquid = bw_liquid_create(world, &def, NULL);
    bw_liquid_collider_def wall = bw_liquid_collider_def_default();
    wall.shape = bw_shape2_points(BW_SHAPE2_CHAIN, &(bw_vec2){0, 0}, BW_MAX_SHAPE2_POINTS + 1);
    bw_error error = {0};
    assert_false(bw_liquid_collider_create(world, liquid, &wall, &error).id);
    assert_error(&error, BW_ERROR_LIMIT, "4096");

    // It would hold 400 million particles, and must not be filled in to find that out.
    bw_liquid_group_def sea = bw_liquid_group_def_default();
    sea.shape = bw_shape2_box((bw_vec2){0, 0}, (bw_vec2){1000, 1000});
    assert_false(bw_liquid_group_create(world, liquid, &sea, &error).id);
    assert_error(&error, BW_ERROR_LIMIT, "spans");
}

static void assert_flock_refused(uint32_t capacity, uint32_t column_count, const char *limit) {
    bw_flock_def def = bw_flock_def_default();
    def.capacity = capacity;
    def.column_count = column_count;
    def.column_sizes = (const uint32_t[]){BW_MAX_COLUMN_SIZE + 1};
    bw_error error = {0};
    assert_false(bw_flock_create(world, &def, &error).id);
    assert_contains(error.message, limit);
}

TEST(a_flock_has_limits_on_its_boids_columns_and_paths) {
    assert_flock_refused(BW_MAX_BOIDS + 1, 0, "16777216");
    assert_flock_refused(BW_MAX_BOIDS, BW_MAX_COLUMNS + 1, "limit is 32");
    assert_flock_refused(BW_MAX_BOIDS, 1, "4096");

    bw_flock_def def = bw_flock_def_default();
    def.capacity = 8;
    bw_flock flock = bw_flock_create(world, &def, NULL);
    bw_guide_def path = bw_guide_def_default();
    path.kind = BW_GUIDE_PATH;
    path.points = &(bw_vec3){0, 0, 0};
    path.point_count = BW_MAX_PATH_POINTS + 1;
    assert_status(bw_flock_set_guide(world, flock, 0, &path), BW_ERROR_LIMIT);
}

TEST(a_proxy_has_limits_on_its_budget_and_its_source) {
    const float point[3] = {0};
    bw_proxy_def def = {sizeof def, 100, BW_MAX_MESH_VERTICES + 1, 1, (uint32_t[]){0, 1, 2},
                        {point, 0}};
    bw_error error = {0};
    assert_null(bw_proxy_create(&def, &capped, &error));
    assert_error(&error, BW_ERROR_LIMIT, "16777216");
    bw_model *doll = doll_model(1);
    const bw_mesh *skirt = bw_model_mesh(doll, 1);
    def = (bw_proxy_def){sizeof def,          BW_MAX_PROXY_VERTICES + 1,
                         skirt->vertex_count, skirt->triangle_count,
                         skirt->triangles,    skirt->positions};
    assert_null(bw_proxy_create(&def, &capped, &error));
    assert_error(&error, BW_ERROR_OUT_OF_RANGE, "65535");
    bw_model_destroy(doll);
}

TEST(a_clip_of_over_an_hour_is_not_baked) {
    bw_model *doll = doll_model(1);
    bw_outfit *outfit = doll_outfit(doll_plain_setup);
    bw_channel channel = *bw_model_channel(doll, 0, 0);
    channel.key_count = 2;
    channel.times = (const float[]){0, BW_MAX_TRIAL_SECONDS + 1};
    assert_ok(bw_model_add_clip(doll, "Vigil", NULL));
    assert_ok(bw_model_add_channel(doll, 1, &channel, NULL));
    const bw_world_def def = {sizeof def, 1, .allocator = &capped};
    bw_trial *trial = bw_trial_create(doll, outfit, &def, NULL);
    bw_error error = {0};
    assert_null(bw_trial_bake(trial, 1, true, &error));
    assert_error(&error, BW_ERROR_LIMIT, "3600");
    bw_trial_destroy(trial);
    bw_outfit_release(outfit);
    bw_model_destroy(doll);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_skeleton_has_at_most_65535_joints),
        cmocka_unit_test(a_liquid_has_limits_on_its_particles_groups_and_shapes),
        cmocka_unit_test(a_flock_has_limits_on_its_boids_columns_and_paths),
        cmocka_unit_test(a_proxy_has_limits_on_its_budget_and_its_source),
        cmocka_unit_test(a_clip_of_over_an_hour_is_not_baked),
    };
    return cmocka_run_group_tests(tests, open_world, close_world);
}

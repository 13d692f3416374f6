// The instances that a flock writes for a renderer.
#include "support/flocks.h"

#include <string.h>

enum { MOST = 1003, UNTOUCHED = 0x5a5a5a5a };

typedef struct instance {
    uint8_t color[4];
    bw_quat rotation;
    uint32_t hosts_own;
    bw_vec3 position;
    float phase;
    uint32_t row, species;
} instance;

typedef struct drawing {
    instance instances[MOST];
    bw_instance_range levels[BW_MAX_DETAIL_LEVELS];
} drawing;

static bw_instance_layout layout_of(drawing *out) {
    instance *first = out->instances;
    bw_instance_layout layout = bw_instance_layout_default();
    layout.capacity = MOST;
    layout.positions = (bw_output){&first->position.x, sizeof *first};
    layout.rotations = (bw_output){&first->rotation.x, sizeof *first};
    layout.phases = (bw_output){&first->phase, sizeof *first};
    layout.colors = first->color;
    layout.color_stride = sizeof *first;
    layout.species = (bw_integer_output){&first->species, sizeof *first};
    layout.rows = (bw_integer_output){&first->row, sizeof *first};
    return layout;
}

static void draw(const aviary *birds, const bw_flock_view *view, drawing *out) {
    const bw_flock_view all = bw_flock_view_default();
    bw_instance_layout layout = layout_of(out);
    memset(out, UNTOUCHED & 255, sizeof *out);
    assert_ok(bw_flock_read_instances(birds->world, birds->flock, view ? view : &all, &layout,
                                      out->levels));
}

TEST(instances_face_along_their_way_upright_in_the_callers_layout) {
    static const bw_vec3 ups[] = {{0, 1, 0}, {0, 0, 1}, {0, -1, 0}};
    static const bw_vec3 awkward[] = {{0, 0, -3}, {0, 3, 0}, {0, -3, 0}, {0, 0, 3}, {0, 0, 0}};
    for (int u = 0; u < 3; u++) {
        uint64_t seed = 1;
        bw_flock_def def = bw_flock_def_default();
        def.up = ups[u];
        def.origin = (bw_position){1e9, 0, 0};
        aviary birds = aviary_create(NULL, &def);
        aviary_set(&birds, 1, BW_SPECIES_COLOR, 0x123456);
        for (int i = 0; i < 5; i++) {
            aviary_add(&birds, 1, vec3(0, 0, 0), awkward[i]);
        }
        aviary_scatter(&birds, &seed, 0, 100, 10, 6);
        aviary_read(&birds);
        bw_flock_view view = bw_flock_view_default();
        view.origin = (bw_position){1e9 - 2, 0, 0};
        drawing out;
        draw(&birds, &view, &out);
        assert_int_equal(out.levels[0].count, 105);
        assert_int_equal(out.instances[105].row, UNTOUCHED);
        for (const instance *it = out.instances; it < out.instances + 105; it++) {
            bw_vec3 velocity = birds.velocities[it->row];
            assert_vec3_near(it->position, vec3_add(birds.positions[it->row], vec3(2, 0, 0)), 0);
            assert_near(quat_dot(it->rotation, it->rotation), 1, 1e-5);
            bw_vec3 forward = quat_rotate(it->rotation, vec3(0, 0, 1));
            assert_vec3_near(vec3_scale(forward, vec3_length(velocity)), velocity, 1e-4);
            assert_near(vec3_dot(quat_rotate(it->rotation, vec3(1, 0, 0)), def.up), 0, 1e-5);
            assert_above(vec3_dot(quat_rotate(it->rotation, vec3(0, 1, 0)), def.up), -1e-5);
            assert_int_equal(it->species, it->row < 5);
            assert_memory_equal(it->color, it->row < 5 ? "\x12\x34\x56\xff" : "\xff\xff\xff\xff",
                                4);
            assert_int_equal(it->hosts_own, UNTOUCHED);
            assert_between(it->phase, 0, 1);
        }
        aviary_destroy(&birds);
    }
}

// In a steady turn an aircraft's lift balances gravity and the turn: tan(bank) = v^2 / (r g).
TEST(a_circling_boid_banks_inward_as_an_aircraft_does_and_shows_its_own_colour) {
    bw_flock_def def = bw_flock_def_default();
    def.varied = true;
    aviary birds = aviary_create(NULL, &def);
    aviary_quieten(&birds, 0);
    bw_boid_state boid = bw_boid_state_default();
    boid.position = vec3(10, 0, 0);
    boid.velocity = vec3(0, 0, 8);
    boid.color = 0xabcdef;
    assert_ok(bw_flock_add_boid(birds.world, birds.flock, &boid, NULL));
    bw_guide_def pull = bw_guide_def_default();
    pull.kind = BW_GUIDE_ATTRACTOR;
    pull.radius = 1e6f;
    pull.strength = 6.4f;
    assert_ok(bw_flock_set_guide(birds.world, birds.flock, 0, &pull));
    aviary_run(&birds, 120);
    drawing out;
    draw(&birds, NULL, &out);
    bw_vec3 lift = vec3_add_scaled(vec3(0, 9.81f, 0), vec3_unit(birds.positions[0]), -6.4f);
    assert_vec3_near(quat_rotate(out.instances[0].rotation, vec3(0, 1, 0)), vec3_unit(lift), 0.03);
    assert_memory_equal(out.instances[0].color, "\xab\xcd\xef\xff", 4);
    aviary_destroy(&birds);
}

TEST(boids_glide_and_flap_evenly_at_a_frame_rate_that_is_not_the_steps) {
    aviary birds = aviary_for(1);
    aviary_add(&birds, 0, vec3(0, 0, 0), vec3(6, 0, 0));
    drawing out;
    instance before = {0};
    for (int frame = 0; frame < 100; frame++) {
        assert_ok(bw_world_step(birds.world, 1.0f / 144));
        draw(&birds, NULL, &out);
        if (frame > 15) {
            assert_near(out.instances[0].position.x - before.position.x, 6.0 / 144, 0.002);
            assert_near(fmodf(out.instances[0].phase - before.phase + 1, 1), 4.0 / 144, 0.002);
        }
        before = out.instances[0];
    }
    aviary_destroy(&birds);
}

TEST(instances_are_culled_to_the_view_and_grouped_by_distance) {
    uint64_t seed = 2;
    aviary birds = aviary_for(MOST);
    aviary_scatter(&birds, &seed, 0, MOST - 200, 30, 6);
    aviary_scatter(&birds, &seed, 1, 200, 30, 6);
    aviary_run(&birds, 2);
    // From (0, 0, 10) down -z, with 45 degrees to each side.
    bw_flock_view view = bw_flock_view_default();
    view.eye = vec3(0, 0, 10);
    view.view_projection = (bw_matrix){{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, -1, 0, 0, 0.1f, 10}};
    view.cull = true;
    view.margin = 1;
    view.species_mask = 1;
    view.level_count = 3;
    memcpy(view.level_distances, (float[]){15, 25, 40}, 3 * sizeof(float));
    drawing out;
    draw(&birds, &view, &out);
    uint32_t levels[MOST];
    memset(levels, 0xff, sizeof levels);
    for (uint32_t level = 0, next = 0; level < 3; level++) {
        assert_int_equal(out.levels[level].first, next);
        assert_above(out.levels[level].count, 5);
        for (uint32_t i = 0; i < out.levels[level].count; i++, next++) {
            assert_int_equal(levels[out.instances[next].row], BW_NONE);
            levels[out.instances[next].row] = level;
        }
    }
    for (uint32_t row = 0; row < MOST; row++) {
        bw_vec3 at = vec3_sub(birds.positions[row], view.eye);
        float outside = (fmaxf(fabsf(at.x), fabsf(at.y)) + at.z) / sqrtf(2);
        float distance = vec3_length(at);
        bool drawn = row < MOST - 200 && outside < 1.15f && distance < 40;
        assert_int_equal(levels[row],
                         drawn ? (uint32_t)(distance >= 15) + (distance >= 25) : BW_NONE);
    }
    aviary_destroy(&birds);
}

TEST(a_bad_view_or_layout_is_refused_and_nothing_is_written) {
    uint64_t seed = 3;
    aviary birds = aviary_for(10);
    aviary_scatter(&birds, &seed, 0, 10, 5, 6);
    drawing out = {0};
    bw_instance_layout layout = layout_of(&out);
    bw_flock_view view = bw_flock_view_default();
#define assert_read_refused(status, part)                                                          \
    assert_refused(birds.world,                                                                    \
                   bw_flock_read_instances(birds.world, birds.flock, &view, &layout, out.levels),  \
                   status, part)
    layout.capacity = 9;
    assert_read_refused(BW_ERROR_BUFFER_SIZE, "10 boids are in view");
    assert_int_equal(out.levels[0].count, 10);
    const bw_instance_layout counter = bw_instance_layout_default();
    bw_instance_range counted = {0};
    assert_ok(bw_flock_read_instances(birds.world, birds.flock, &view, &counter, &counted));
    assert_int_equal(counted.count, 10);
    layout.capacity = 10;
    view.cull = true;
    assert_read_refused(BW_ERROR_DEGENERATE, "view_projection");
    view.cull = false;
    layout.color_stride = 3;
    assert_read_refused(BW_ERROR_OUT_OF_RANGE, "stride of colors");
    view.level_count = 2;
    view.level_distances[1] = 5;
    assert_read_refused(BW_ERROR_OUT_OF_RANGE, "level 1");
    view.level_count = 5;
    assert_read_refused(BW_ERROR_OUT_OF_RANGE, "level_count");
    view.eye.x = NAN;
    assert_read_refused(BW_ERROR_NOT_FINITE, "eye");
    assert_int_equal(out.instances[0].color[3], 0);
    aviary_destroy(&birds);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(instances_face_along_their_way_upright_in_the_callers_layout),
        cmocka_unit_test(a_circling_boid_banks_inward_as_an_aircraft_does_and_shows_its_own_colour),
        cmocka_unit_test(boids_glide_and_flap_evenly_at_a_frame_rate_that_is_not_the_steps),
        cmocka_unit_test(instances_are_culled_to_the_view_and_grouped_by_distance),
        cmocka_unit_test(a_bad_view_or_layout_is_refused_and_nothing_is_written),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

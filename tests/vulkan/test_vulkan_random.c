// Seeded runs of any calls on two liquids and a flock that share a device. The host keeps the
// roster and the device the motion, and whatever the order, the two tell of the same particles.
#include "support/devices.h"
#include "support/flocks.h"
#include "support/host_buffers.h"
#include "support/tanks.h"

#include <stdlib.h>

enum { SEEDS = 4, CALLS = 250, POOLS = 2, ROOM = 96 };

typedef struct pool {
    bw_liquid liquid;
    bw_liquid_emitter emitter;
    bw_liquid_drain drain;
    bw_liquid_collider paddle;
} pool;

typedef struct game {
    uint64_t seed;
    aviary birds;
    bw_world *world;
    pool pools[POOLS];
    host_buffer canvas;
} game;

// What the device draws of either kind.
typedef struct drawing {
    uint32_t count;
    uint32_t ids[ROOM];
    bw_vec3 points[ROOM];
} drawing;

static uint32_t pick(game *g, uint32_t limit) {
    return random_below(&g->seed, limit);
}

// The walls are half a metre from the origin.
static bw_vec2 any_point(game *g) {
    float x = random_between(&g->seed, -0.4f, 0.4f);
    return vec2(x, random_between(&g->seed, -0.45f, 0));
}

static pool pool_create(game *g) {
    static const bw_vec2 corners[] = {{-0.5f, -0.5f}, {0.5f, -0.5f}, {0.5f, 0.5f}, {-0.5f, 0.5f}};
    bw_liquid_def def = bw_liquid_def_default();
    def.spacing = 0.05f;
    def.capacity = ROOM;
    pool made = {.liquid = bw_liquid_create(g->world, &def, NULL)};
    bw_liquid_collider_def walls = bw_liquid_collider_def_default();
    walls.shape = bw_shape2_points(BW_SHAPE2_LOOP, corners, 4);
    bw_liquid_collider_create(g->world, made.liquid, &walls, NULL);
    assert_ok(bw_liquid_set(g->world, made.liquid, BW_LIQUID_RETIRE_OLDEST, (float)pick(g, 2)));
    assert_ok(bw_liquid_set_backend(g->world, made.liquid, BW_BACKEND_VULKAN));
    return made;
}

static bw_particle_def any_particle(game *g) {
    bw_particle_def def = bw_particle_def_default();
    def.material = (bw_material)pick(g, BW_MATERIAL_SAND + 1);
    def.velocity = vec2_scale(any_point(g), pick(g, 2) ? 8 : 0);
    def.lifetime = pick(g, 2) ? random_between(&g->seed, 0, 0.3f) : INFINITY;
    return def;
}

// Each of these is destroyed if it is there, and otherwise made.
static void change_fittings(game *g, pool *it) {
    bw_particle_def particle = any_particle(g);
    bw_liquid_emitter_def emitter = bw_liquid_emitter_def_default();
    bw_liquid_collider_def paddle = bw_liquid_collider_def_default();
    emitter.particle = &particle;
    emitter.position = any_point(g);
    emitter.width = 0.15f;
    paddle.shape = bw_shape2_circle(vec2(0, 0), 0.06f);
    bw_shape2 sink = bw_shape2_circle(any_point(g), 0.2f);
    uint32_t which = pick(g, 3);
    if (which == 0 && bw_liquid_emitter_destroy(g->world, it->liquid, it->emitter) != BW_OK) {
        it->emitter = bw_liquid_emitter_create(g->world, it->liquid, &emitter, NULL);
    } else if (which == 1 && bw_liquid_drain_destroy(g->world, it->liquid, it->drain) != BW_OK) {
        it->drain = bw_liquid_drain_create(g->world, it->liquid, &sink, NULL);
    } else if (which == 2 &&
               bw_liquid_collider_destroy(g->world, it->liquid, it->paddle) != BW_OK) {
        it->paddle = bw_liquid_collider_create(g->world, it->liquid, &paddle, NULL);
    }
}

static void change_particles(game *g, const pool *it) {
    bw_particle_def particle = any_particle(g);
    bw_particle found[ROOM];
    bw_liquid_group_def group = bw_liquid_group_def_default();
    group.particle = &particle;
    group.shape = bw_shape2_circle(vec2_scale(any_point(g), 0.8f), 0.1f);
    if (pick(g, 2)) {
        bw_liquid_group_create(g->world, it->liquid, &group, NULL);
        return;
    }
    uint32_t count = bw_liquid_find_in_circle(g->world, it->liquid, any_point(g),
                                              pick(g, 3) ? 0.2f : 9, BW_ALL_MATERIALS, found, ROOM);
    assert_ok(bw_liquid_remove_particles(g->world, it->liquid, found, count));
}

static void change_boids(game *g) {
    bw_flock flock = g->birds.flock;
    uint32_t count = bw_flock_boid_count(g->world, flock);
    uint32_t kept = pick(g, 3) ? pick(g, ROOM) : 0;
    for (; count > kept; count--) {
        assert_ok(
            bw_flock_remove_boid(g->world, flock, bw_flock_boid(g->world, flock, pick(g, count))));
    }
    aviary_scatter(&g->birds, &g->seed, 0, kept - count, 4, 6);
}

static void roll_back(game *g) {
    size_t size = bw_world_snapshot_size(g->world);
    void *bytes = malloc(size);
    assert_ok(bw_world_snapshot(g->world, bytes, size));
    run_for(g->world, 2 * FRAME);
    assert_ok(bw_world_restore(g->world, bytes, size));
    free(bytes);
}

static const drawing *draw(game *g) {
    assert_ok(bw_world_step(g->world, random_between(&g->seed, FRAME, 2 * FRAME)));
    assert_ok(bw_world_wait(g->world));
    return (const void *)g->canvas.buffer.bytes;
}

static bw_vulkan_output output_at(const game *g, size_t offset, uint32_t stride) {
    return (bw_vulkan_output){g->canvas.buffer.handle, offset, stride};
}

static bw_vec3 drawn_point(const drawing *drawn, uint32_t id) {
    uint32_t i = 0;
    while (drawn->ids[i] != id) {
        assert_true(++i < drawn->count);
    }
    return drawn->points[i];
}

// These are drawn until the next step.
static uint32_t count_expired(const game *g, bw_liquid liquid) {
    bw_liquid_stats stats = bw_liquid_stats_default();
    assert_ok(bw_liquid_read_stats(g->world, liquid, &stats));
    uint32_t count = stats.dropped_events;
    for (uint32_t i = 0; i < stats.event_count; i++) {
        count += bw_liquid_read_event(g->world, liquid, i)->kind == BW_EVENT_EXPIRED;
    }
    return count;
}

static void audit_liquid(game *g, bw_liquid liquid) {
    bw_vulkan_liquid_vertex_layout layout = bw_vulkan_liquid_vertex_layout_default();
    layout.capacity = ROOM;
    layout.count = output_at(g, offsetof(drawing, count), 0);
    layout.ids = output_at(g, offsetof(drawing, ids), 0);
    layout.positions = output_at(g, offsetof(drawing, points), sizeof(bw_vec3));
    assert_ok(bw_liquid_set_backend(g->world, liquid, BW_BACKEND_VULKAN));
    assert_ok(bw_liquid_set_vertex_buffer(g->world, liquid, 0, BW_DRAWING_POINTS, &layout));
    const drawing *drawn = draw(g);
    assert_ok(bw_liquid_set_vertex_buffer(g->world, liquid, 0, BW_DRAWING_POINTS, NULL));

    bw_vec2 points[ROOM];
    bw_particle handles[ROOM];
    bw_particle_layout read = bw_particle_layout_default();
    read.capacity = ROOM;
    read.positions.data = &points->x;
    read.handles = handles;
    uint32_t count;
    assert_ok(bw_liquid_read_particles(g->world, liquid, &read, &count));
    assert_between(drawn->count, count, count + count_expired(g, liquid));
    for (uint32_t i = 0; i < count; i++) {
        bw_vec3 point = drawn_point(drawn, (uint32_t)handles[i].id);
        assert_below(vec2_length(vec2_sub(vec2(point.x, point.y), points[i])), 1e-5);
        assert_below(fabsf(point.x), 0.5);
        assert_below(fabsf(point.y), 0.5);
    }
}

static void audit_flock(game *g) {
    bw_flock flock = g->birds.flock;
    bw_flock_view view = bw_flock_view_default();
    bw_vulkan_instance_layout layout = bw_vulkan_instance_layout_default();
    layout.capacity = ROOM;
    layout.counts = output_at(g, offsetof(drawing, count), 0);
    layout.rows = output_at(g, offsetof(drawing, ids), 0);
    layout.positions = output_at(g, offsetof(drawing, points), 0);
    assert_ok(bw_flock_set_backend(g->world, flock, BW_BACKEND_VULKAN));
    assert_ok(bw_flock_set_instance_buffer(g->world, flock, 0, &view, &layout));
    const drawing *drawn = draw(g);
    assert_ok(bw_flock_set_instance_buffer(g->world, flock, 0, NULL, NULL));
    aviary_read(&g->birds);
    assert_int_equal(drawn->count, g->birds.count);
    for (uint32_t row = 0; row < g->birds.count; row++) {
        // It is drawn up to a step behind.
        assert_vec3_near(drawn_point(drawn, row), g->birds.positions[row],
                         vec3_length(g->birds.velocities[row]) * FRAME + 1e-3);
    }
}

static void make_any_call(game *g) {
    pool *it = &g->pools[pick(g, POOLS)];
    switch (pick(g, 16)) {
    case 0:
    case 1:
        change_fittings(g, it);
        break;
    case 2:
        change_particles(g, it);
        break;
    case 3:
        change_boids(g);
        break;
    case 4:
        bw_liquid_emitter_aim(g->world, it->liquid, it->emitter, vec2(0, 0),
                              vec2_scale(any_point(g), 12));
        bw_liquid_collider_place(g->world, it->liquid, it->paddle,
                                 (bw_pose2){vec2_scale(any_point(g), 0.7f), 0});
        break;
    case 5:
        assert_ok(pick(g, 2)
                      ? bw_liquid_set_backend(g->world, it->liquid, (bw_backend)pick(g, 2))
                      : bw_flock_set_backend(g->world, g->birds.flock, (bw_backend)pick(g, 2)));
        break;
    case 6:
        assert_ok(bw_liquid_set(g->world, it->liquid, BW_LIQUID_SLEEP_SPEED, pick(g, 2) ? 0 : 1));
        break;
    case 7:
        if (pick(g, 4) > 0) {
            roll_back(g);
        } else {
            assert_ok(bw_liquid_destroy(g->world, it->liquid));
            *it = pool_create(g);
        }
        break;
    case 8:
        audit_liquid(g, it->liquid);
        break;
    case 9:
        audit_flock(g);
        break;
    default:
        assert_ok(bw_world_step(g->world, random_between(&g->seed, 0, 3 * FRAME)));
    }
    bw_error error;
    if (bw_world_take_error(g->world, &error) != BW_OK && error.status != BW_ERROR_STALE_HANDLE) {
        fail_msg("%s", error.message);
    }
}

TEST(what_the_device_draws_is_what_the_host_reads_after_any_calls) {
    for (uint64_t seed = 1; seed <= SEEDS; seed++) {
        game g = {.seed = seed, .birds = aviary_for(ROOM)};
        g.world = g.birds.world;
        assert_ok(bw_world_use_vulkan(g.world, test_device(true)));
        g.canvas = host_buffer_create(g.world, sizeof(drawing));
        for (int i = 0; i < POOLS; i++) {
            g.pools[i] = pool_create(&g);
        }
        for (int call = 0; call < CALLS; call++) {
            make_any_call(&g);
        }
        host_buffer_destroy(&g.canvas);
        aviary_destroy(&g.birds);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_the_device_draws_is_what_the_host_reads_after_any_calls),
    };
    return cmocka_run_group_tests(tests, NULL, release_test_devices);
}

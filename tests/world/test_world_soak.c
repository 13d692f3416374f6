// A long session. One character, one liquid and one flock last throughout, while particles and
// boids pass through them, and others of each kind come and go. It lasts 40 simulated seconds, or
// with --hour an hour.
#include "support/doll.h"
#include "support/worlds.h"

#include <string.h>

enum { RATE = 60, ROUND = 10 * RATE, ROOM = 96, SKIRT_PARTICLES = 32, HOSTS = 3 };

static uint32_t frame_count = 4 * ROUND;

// The first stays, and the others are replaced in turn.
typedef struct host {
    bw_character character;
    bw_liquid liquid;
    bw_flock flock;
} host;

typedef struct session {
    bw_world *world;
    bw_outfit *outfit;
    uint64_t seed;
    host hosts[HOSTS];
    uint64_t drained_count;
} session;

// A tap pours into a closed box, and a drain empties its far corner.
static bw_liquid open_bath(bw_world *world, bw_material material) {
    static const bw_vec2 walls[] = {{0, 0}, {1, 0}, {1, 1}, {0, 1}};
    const bw_liquid_def def = {sizeof def, 0.08f, ROOM, 1, ROOM, {0, 0, 0}};
    bw_liquid liquid = bw_liquid_create(world, &def, NULL);
    assert_ok(bw_liquid_set(world, liquid, BW_LIQUID_RETIRE_OLDEST, 1));
    bw_liquid_collider_def box = bw_liquid_collider_def_default();
    box.shape = bw_shape2_points(BW_SHAPE2_LOOP, walls, 4);
    const bw_particle_def stream = {sizeof stream, material, {1, -1}, 0, 8, 0};
    const bw_liquid_emitter_def tap = {sizeof tap, &stream, {0.2f, 0.8f}, 0.08f};
    const bw_shape2 hole = bw_shape2_circle((bw_vec2){1, 0.2f}, 0.1f);
    assert_true(bw_liquid_collider_create(world, liquid, &box, NULL).id);
    assert_true(bw_liquid_emitter_create(world, liquid, &tap, NULL).id);
    assert_true(bw_liquid_drain_create(world, liquid, &hole, NULL).id);
    return liquid;
}

static host arrive(session *s, bw_material material) {
    bw_flock_def def = bw_flock_def_default();
    def.capacity = ROOM;
    host it = {.character = bw_character_create(s->world, bw_outfit_skeleton(s->outfit), NULL)};
    it.liquid = open_bath(s->world, material);
    it.flock = bw_flock_create(s->world, &def, NULL);
    assert_ok(bw_character_wear(s->world, it.character, s->outfit, NULL));
    assert_ok(bw_character_set(s->world, it.character, BW_CHARACTER_SETTLE_TIME, 0.1f));
    assert_ok(
        bw_flock_set_bounds(s->world, it.flock, BW_BOUNDS_WRAP, vec3(-5, -5, -5), vec3(5, 5, 5)));
    return it;
}

static void leave(session *s, const host *it) {
    assert_ok(bw_character_destroy(s->world, it->character));
    assert_ok(bw_liquid_destroy(s->world, it->liquid));
    assert_ok(bw_flock_destroy(s->world, it->flock));
}

// The character runs on at 3 m/s, so in an hour it is 11 km out. One boid comes, and one may go.
static void direct(session *s, const host *it, uint32_t frame) {
    double time = (double)frame / RATE;
    bw_placement root = placement_at(3 * time, 0, sway_at(time), (float)sin(time));
    assert_ok(bw_character_set_pose(s->world, it->character, &root, NULL, 0));
    uint32_t row = random_below(&s->seed, ROOM / 2);
    if (row < bw_flock_boid_count(s->world, it->flock)) {
        assert_ok(
            bw_flock_remove_boid(s->world, it->flock, bw_flock_boid(s->world, it->flock, row)));
    }
    bw_boid_state boid = bw_boid_state_default();
    boid.position.x = random_between(&s->seed, -4, 4);
    boid.velocity.y = random_between(&s->seed, -4, 4);
    assert_ok(bw_flock_add_boid(s->world, it->flock, &boid, NULL));
}

static void assert_all_between(const float *numbers, uint32_t count, float lowest, float highest) {
    for (uint32_t i = 0; i < count; i++) {
        assert_between(numbers[i], lowest, highest);
    }
}

static void inspect(session *s, const host *it) {
    float numbers[3 * ROOM];
    const bw_output output = {numbers, 0};
    bw_cloth skirt = bw_character_cloth(s->world, it->character, 0);
    assert_ok(bw_cloth_status(s->world, skirt));
    assert_ok(bw_cloth_read_particles(s->world, skirt, output, ROOM));
    assert_all_between(numbers, 3 * SKIRT_PARTICLES, -0.7f, 1.5f);

    const bw_particle_layout layout = {sizeof layout, ROOM, .positions = output};
    uint32_t count = 0;
    assert_ok(bw_liquid_read_particles(s->world, it->liquid, &layout, &count));
    assert_all_between(numbers, 2 * count, 0, 1);
    const bw_liquid_event *event;
    for (uint32_t i = 0; (event = bw_liquid_read_event(s->world, it->liquid, i)); i++) {
        s->drained_count += event->kind == BW_EVENT_DRAINED;
    }

    assert_ok(bw_flock_read_boids(s->world, it->flock, output, (bw_output){0}, ROOM));
    assert_all_between(numbers, 3 * bw_flock_boid_count(s->world, it->flock), -5, 5);
}

static void play_round(session *s, uint32_t first_frame) {
    for (uint32_t frame = first_frame; frame < first_frame + ROUND; frame++) {
        if (frame % (2 * RATE) == 0) {
            host *guest = &s->hosts[1 + random_below(&s->seed, HOSTS - 1)];
            leave(s, guest);
            *guest = arrive(s, random_below(&s->seed, BW_MATERIAL_JELLY));
        }
        for (uint32_t i = 0; i < HOSTS; i++) {
            direct(s, &s->hosts[i], frame);
        }
        assert_ok(bw_world_step(s->world, FRAME));
        for (uint32_t i = 0; i < HOSTS; i++) {
            inspect(s, &s->hosts[i]);
        }
    }
}

TEST(a_long_session_stays_in_bounds_and_its_memory_stays_flat) {
    counting_allocator counter;
    counting_allocator_init(&counter, 0);
    bw_world_def def = bw_world_def_default();
    def.allocator = &counter.allocator;
    session s = {.world = world_create(&def), .outfit = doll_outfit(doll_plain_setup), .seed = 1};
    const bw_wind_def gusts = bw_wind_def_default();
    assert_true(bw_wind_create(s.world, &gusts, NULL).id);
    for (uint32_t i = 0; i < HOSTS; i++) {
        s.hosts[i] = arrive(&s, BW_MATERIAL_WATER);
    }
    const size_t first_bytes = counter.live_bytes;
    for (uint32_t frame = 0; frame < frame_count; frame += ROUND) {
        uint64_t drained_before = s.drained_count;
        play_round(&s, frame);
        assert_int_equal(counter.live_bytes, first_bytes);
        assert_true(s.drained_count > drained_before);
    }
    print_message("%u frames in %zu bytes, with %d particles drained\n", frame_count, first_bytes,
                  (int)s.drained_count);
    bw_world_destroy(s.world);
    bw_outfit_release(s.outfit);
    assert_int_equal(counter.live_bytes, 0);
}

int main(int count, char **words) {
    if (count == 2 && strcmp(words[1], "--hour") == 0) {
        frame_count = 3600 * RATE;
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_long_session_stays_in_bounds_and_its_memory_stays_flat),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

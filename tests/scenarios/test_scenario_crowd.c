// Half of a crowd is culled, sleeps or is given less detail, and is then restored.
#include "support/kinds.h"

enum { CROWD = 100, MANY_THREADS = 8 };

#define MOST_POP 0.01

// The same crowd in two worlds, on one thread and on many. Odd characters are the extras, and the
// even ones sway on undisturbed.
typedef struct crowd {
    actor alone[CROWD];
    actor threaded[CROWD];
    int frame;
    int extras_frame; // It stops while they stand.
    float liveliest;  // The most that an undisturbed character has moved in a frame.
    double full_work;
} crowd;

static void populate(actor *actors, bw_outfit *outfit, uint32_t threads) {
    bw_world_def def = bw_world_def_default();
    def.thread_count = threads;
    bw_world *world = world_create(&def);
    for (uint32_t i = 0; i < CROWD; i++) {
        actors[i] = actor_create(world, outfit);
    }
    actors[CROWD - 1].body.owns_world = true;
}

static void set_extras(crowd *people, bw_character_parameter parameter, float value) {
    for (uint32_t i = 1; i < CROWD; i += 2) {
        actor_set(&people->alone[i], parameter, value);
        actor_set(&people->threaded[i], parameter, value);
    }
}

static uint64_t hash_of(bw_world *world) {
    uint64_t hash;
    assert_ok(bw_world_hash(world, &hash));
    return hash;
}

// Gives the extras' work, as a share of that of as many undisturbed characters.
static double step(crowd *people, bool extras_move) {
    people->frame++;
    people->extras_frame += extras_move;
    for (uint32_t i = 0; i < CROWD; i++) {
        // They start from rest, and each has its own reach.
        double time = (i % 2 ? people->extras_frame : people->frame) / 60.0;
        double z = (sway_at(time + 0.25) - 0.1) * (0.6 - 0.003 * i);
        wearer_place(&people->alone[i].body, 2.0 * i, 0, z);
        wearer_place(&people->threaded[i].body, 2.0 * i, 0, z);
    }
    assert_ok(bw_world_step(people->alone[0].world, FRAME));
    assert_ok(bw_world_step(people->threaded[0].world, FRAME));
    people->liveliest = max_float(people->liveliest, actor_read(&people->alone[0]));
    for (uint32_t i = 1; i < CROWD; i += 14) {
        assert_below(actor_read(&people->alone[i]) - people->liveliest, MOST_POP);
    }
    return 2 * (double)stats_of(people->alone[0].world).work / people->full_work - 1;
}

// Gives the mean of what `step` gives, and checks that both worlds end with the same bits.
static double run(crowd *people, int frames, bool extras_move) {
    double share = 0;
    for (int frame = 0; frame < frames; frame++) {
        share += step(people, extras_move) / frames;
    }
    assert_int_equal(hash_of(people->alone[0].world), hash_of(people->threaded[0].world));
    for (uint32_t i = 0; i < CROWD; i++) {
        actor_read(&people->alone[i]);
        actor_read(&people->threaded[i]);
        assert_memory_equal(people->alone[i].points, people->threaded[i].points,
                            people->alone[i].point_count * sizeof(bw_vec3));
    }
    return share;
}

static void gather(crowd *people, const cloth_kind *kind) {
    *people = (crowd){0};
    fixture cloth = fixture_of_kind(kind);
    bw_outfit *outfit = fixture_cook(&cloth);
    populate(people->alone, outfit, 1);
    populate(people->threaded, outfit, MANY_THREADS);
    bw_outfit_release(outfit);
    // In the second frame settling is over, and nobody is asleep yet.
    run_for(people->alone[0].world, 2 * FRAME);
    run_for(people->threaded[0].world, 2 * FRAME);
    people->full_work = (double)stats_of(people->alone[0].world).work;
    run(people, 0, true);
}

KIND_TEST(a_crowd_saves_work_with_no_pop_on_any_number_of_threads) {
    crowd *people = test_malloc(sizeof *people);
    gather(people, kind);
    // Those that have stood still since they settled fall asleep.
    run(people, 60, false);
    assert_int_equal(stats_of(people->alone[0].world).sleeping_count, CROWD / 2);
    assert_below(run(people, 5, false), 0.05);
    run(people, 5, true);
    assert_near(run(people, 35, true), 1, 1e-9);

    set_extras(people, BW_CHARACTER_CULLED, 1);
    assert_below(run(people, 20, true), 0.05);
    set_extras(people, BW_CHARACTER_CULLED, 0);
    assert_near(run(people, 20, true), 1, 1e-9);

    set_extras(people, BW_CHARACTER_DETAIL, 0);
    run(people, 40, true);
    assert_between(run(people, 12, true), 0.05, 0.6);
    set_extras(people, BW_CHARACTER_DETAIL, 1);
    run(people, 40, true);
    assert_near(run(people, 5, true), 1, 1e-9);

    for (uint32_t i = 0; i < CROWD; i++) {
        actor_destroy(&people->alone[i]);
        actor_destroy(&people->threaded[i]);
    }
    test_free(people);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FOR_KIND(a_crowd_saves_work_with_no_pop_on_any_number_of_threads, small_cape),
        FOR_CHAINS(a_crowd_saves_work_with_no_pop_on_any_number_of_threads),
        FOR_SPRINGS(a_crowd_saves_work_with_no_pop_on_any_number_of_threads),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

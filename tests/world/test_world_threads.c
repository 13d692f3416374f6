// Threads never change a result, however the host runs the jobs.
#include "support/worlds.h"

#include "space/grid.h"
#include "world/system.h"

#include <pthread.h>
#include <string.h>

enum { FRAMES = 60 };

typedef enum manner { INLINE, LATE, THREADED } manner;

typedef struct job {
    bw_job_function *function;
    void *context;
    pthread_t thread;
} job;

typedef struct job_system {
    manner how;
    uint32_t unfinished;
    uint32_t most_at_once;
    job jobs[BW_MAX_THREADS];
} job_system;

static void *run_job(void *argument) {
    const job *it = argument;
    it->function(it->context);
    return NULL;
}

static void *start_job(void *user, bw_job_function *function, void *context) {
    job_system *system = user;
    job *it = &system->jobs[system->unfinished++];
    system->most_at_once = max_u32(system->most_at_once, system->unfinished);
    *it = (job){.function = function, .context = context};
    if (system->how == INLINE) {
        run_job(it);
    } else if (system->how == THREADED) {
        assert_int_equal(pthread_create(&it->thread, NULL, run_job, it), 0);
    }
    return it;
}

static void finish_job(void *user, void *it) {
    job_system *system = user;
    system->unfinished--;
    if (system->how == LATE) {
        run_job(it);
    } else if (system->how == THREADED) {
        assert_int_equal(pthread_join(((job *)it)->thread, NULL), 0);
    }
}

static bustle bustle_on(uint32_t threads, job_system *system) {
    bw_jobs jobs = {sizeof jobs, start_job, finish_job, system};
    bw_world_def def = bw_world_def_default();
    def.thread_count = threads;
    def.jobs = system ? &jobs : NULL;
    return bustle_create(&def);
}

static uint64_t hash_after_run(uint32_t threads, job_system *system) {
    bustle scene = bustle_on(threads, system);
    bustle_run(&scene, 0, FRAMES);
    uint64_t hash = hash_of(scene.world);
    bustle_destroy(&scene);
    return hash;
}

TEST(the_pool_gives_the_same_bits_on_one_to_eight_threads) {
    uint64_t alone = hash_after_run(1, NULL);
    for (uint32_t threads = 2; threads <= 8; threads++) {
        assert_int_equal(hash_after_run(threads, NULL), alone);
    }
}

TEST(a_hosts_jobs_give_the_same_bits_whenever_they_run) {
    uint64_t alone = hash_after_run(1, NULL);
    for (manner how = INLINE; how <= THREADED; how++) {
        for (uint32_t threads = 2; threads <= 8; threads *= 2) {
            job_system system = {.how = how};
            assert_int_equal(hash_after_run(threads, &system), alone);
            assert_int_equal(system.unfinished, 0);
            assert_between(system.most_at_once, 1, threads - 1);
        }
    }
}

enum { SWARM = 7000, SWARM_PASSES = 12 };

// A system in which every pass reads what other chunks wrote in the one before.
typedef struct swarm {
    bwi_system system;
    bwi_arena arena;
    bwi_grid grid;
    uint32_t count;
    uint32_t from;
    float values[2][SWARM];
} swarm;

static void mix(void *context, bwi_chunk chunk) {
    swarm *it = context;
    const float *from = it->values[it->from];
    for (uint32_t i = chunk.first; i < chunk.end; i++) {
        float far = from[it->grid.order[it->count - 1 - i]];
        it->values[!it->from][i] = (from[i] + far) / 2 + (float)(i % 61);
    }
}

static uint32_t prepare_swarm(bwi_system *system, bw_world *world) {
    ((swarm *)system)->count += 100 * world->frame.step_count;
    return BW_MAX_THREADS;
}

static void run_swarm(bwi_system *system, bwi_worker *worker) {
    swarm *it = (swarm *)system;
    bwi_grid_points points = {{it->values[0], it->values[1]}, 1, it->count, 8, 2};
    bwi_grid_sort(&it->grid, &points, worker->hand);
    for (uint32_t pass = 0; pass < SWARM_PASSES; pass++) {
        it->from = pass % 2;
        bwi_pass(worker->hand, it->count, 100 + 37 * pass, mix, it);
    }
}

static void publish_swarm(bwi_system *system, bw_world *world) {
    (void)system;
    assert_true(world->busy);
}

static void walk_swarm(bwi_system *system, bwi_walk *walk) {
    swarm *it = (swarm *)system;
    uint32_t count = bwi_walk_count(walk, &it->count, SWARM);
    bwi_walk_visit(walk, it->values[0], count * sizeof(float));
    bwi_walk_visit(walk, it->values[1], count * sizeof(float));
}

static void destroy_swarm(bwi_system *system) {
    bwi_arena_free(&((swarm *)system)->arena);
}

static void add_swarm(bw_world *world) {
    static const bwi_system_kind kind = {.name = "swarm",
                                         .prepare = prepare_swarm,
                                         .run = run_swarm,
                                         .publish = publish_swarm,
                                         .walk = walk_swarm,
                                         .destroy = destroy_swarm};
    bwi_arena arena = bwi_arena_sibling(&world->arena);
    swarm *it = bwi_new(&arena, swarm, 1);
    it->grid = bwi_grid_create(SWARM, 4, &arena);
    it->arena = arena;
    it->count = SWARM - 2000;
    assert_ok(bwi_system_add(world, &it->system, &kind, NULL));
}

static uint64_t hash_of_swarms(uint32_t threads, job_system *system) {
    bustle scene = bustle_on(threads, system);
    add_swarm(scene.world);
    add_swarm(scene.world);
    bustle_run(&scene, 0, 6);
    uint64_t hash = hash_of(scene.world);
    bustle_destroy(&scene);
    return hash;
}

TEST(passes_give_the_same_bits_whoever_helps) {
    uint64_t alone = hash_of_swarms(1, NULL);
    for (uint32_t threads = 2; threads <= 8; threads += 3) {
        assert_int_equal(hash_of_swarms(threads, NULL), alone);
        for (manner how = INLINE; how <= THREADED; how++) {
            job_system system = {.how = how};
            assert_int_equal(hash_of_swarms(threads, &system), alone);
        }
    }
}

TEST(a_system_that_has_grown_rolls_back) {
    bustle scene = bustle_on(2, NULL);
    add_swarm(scene.world);
    bustle_run(&scene, 0, 2);
    uint64_t hash = hash_of(scene.world);
    size_t size = bw_world_snapshot_size(scene.world);
    void *bytes = test_malloc(size);
    assert_ok(bw_world_snapshot(scene.world, bytes, size));
    bustle_run(&scene, 2, 4);
    assert_true(bw_world_snapshot_size(scene.world) > size);
    assert_ok(bw_world_restore(scene.world, bytes, size));
    assert_int_equal(hash_of(scene.world), hash);
    add_swarm(scene.world);
    assert_status(bw_world_restore(scene.world, bytes, size), BW_ERROR_OTHER_WORLD);
    test_free(bytes);
    bustle_destroy(&scene);
}

typedef struct reading {
    bw_transform pose[BUSTLE_MOST_JOINTS];
    bw_vec3 vertices[SKIRT_COLUMNS * SKIRT_ROWS * 2];
    bw_vec3 lower, upper, wind;
    bw_status status;
    float damping;
} reading;

static reading read_all(const wearer *hero) {
    reading read = {.status = bw_cloth_status(hero->world, hero->cloth),
                    .damping = bw_cloth_get(hero->world, hero->cloth, BW_CLOTH_DAMPING)};
    bw_vertex_layout layout = bw_vertex_layout_default();
    layout.capacity = sizeof read.vertices / sizeof *read.vertices;
    layout.positions.data = &read.vertices->x;
    if (hero->info->mesh_count > 0) {
        bw_cloth_read_vertices(hero->world, hero->cloth, 0, &layout);
    }
    bw_cloth_read_bounds(hero->world, hero->cloth, &read.lower, &read.upper);
    bw_character_read_pose(hero->world, hero->character, read.pose, hero->skeleton->joint_count);
    bw_world_read_wind(hero->world, (bw_position){0}, &read.wind);
    return read;
}

// With inline jobs the work is all done before the reads, and with the pool it goes on beside them.
TEST(reads_during_a_step_give_the_previous_result) {
    static reading before[BUSTLE_CHARACTERS];
    job_system system = {.how = INLINE};
    for (int pooled = 0; pooled < 2; pooled++) {
        bustle scene = bustle_on(3, pooled ? NULL : &system);
        for (uint32_t frame = 0; frame < FRAMES; frame++) {
            for (uint32_t i = 0; i < BUSTLE_CHARACTERS; i++) {
                before[i] = read_all(&scene.people[i]);
            }
            assert_ok(bw_world_step_begin(scene.world, bustle_direct(&scene, frame)));
            for (uint32_t i = 0; i < BUSTLE_CHARACTERS; i++) {
                reading during = read_all(&scene.people[i]);
                assert_memory_equal(&during, &before[i], sizeof during);
            }
            assert_ok(bw_world_step_end(scene.world));
        }
        assert_int_equal(hash_of(scene.world), hash_after_run(1, NULL));
        bustle_destroy(&scene);
    }
}

typedef struct puppeteer {
    const wearer *hero;
    uint32_t frame;
    bw_status posed, misposed;
    reading read;
} puppeteer;

static void *pose_and_read(void *argument) {
    puppeteer *it = argument;
    const wearer *hero = it->hero;
    it->read = read_all(hero);
    bw_transform pose[BUSTLE_MOST_JOINTS];
    memcpy(pose, hero->skeleton->rest, hero->skeleton->joint_count * sizeof *pose);
    pose[0].translation.z = 0.01f * (float)it->frame;
    bw_placement root = placement_at(0.01 * it->frame, 0, 0, 0);
    it->posed = bw_character_set_pose(hero->world, hero->character, &root, pose,
                                      hero->skeleton->joint_count);
    it->misposed = bw_character_set_pose(hero->world, hero->character, &root, pose, 1);
    return NULL;
}

TEST(different_characters_can_be_posed_and_read_at_once) {
    static puppeteer hands[BUSTLE_CHARACTERS];
    bustle scene = bustle_create(NULL);
    bustle twin = bustle_create(NULL);
    for (uint32_t frame = 0; frame < 10; frame++) {
        pthread_t threads[BUSTLE_CHARACTERS];
        for (uint32_t i = 0; i < BUSTLE_CHARACTERS; i++) {
            hands[i] = (puppeteer){.hero = &scene.people[i], .frame = frame};
            assert_int_equal(pthread_create(&threads[i], NULL, pose_and_read, &hands[i]), 0);
        }
        for (uint32_t i = 0; i < BUSTLE_CHARACTERS; i++) {
            puppeteer in_turn = {.hero = &twin.people[i], .frame = frame};
            pose_and_read(&in_turn);
            assert_int_equal(pthread_join(threads[i], NULL), 0);
            assert_ok(hands[i].posed);
            assert_status(hands[i].misposed, BW_ERROR_COUNT_MISMATCH);
            assert_memory_equal(&hands[i].read, &in_turn.read, sizeof(reading));
        }
        assert_ok(bw_world_step(scene.world, FRAME));
        assert_ok(bw_world_step(twin.world, FRAME));
    }
    assert_int_equal(hash_of(scene.world), hash_of(twin.world));
    bustle_destroy(&scene);
    bustle_destroy(&twin);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_pool_gives_the_same_bits_on_one_to_eight_threads),
        cmocka_unit_test(a_hosts_jobs_give_the_same_bits_whenever_they_run),
        cmocka_unit_test(passes_give_the_same_bits_whoever_helps),
        cmocka_unit_test(a_system_that_has_grown_rolls_back),
        cmocka_unit_test(reads_during_a_step_give_the_previous_result),
        cmocka_unit_test(different_characters_can_be_posed_and_read_at_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

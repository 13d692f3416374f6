// Threads never change a result, however the host runs the jobs.
#include "support/worlds.h"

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
        cmocka_unit_test(reads_during_a_step_give_the_previous_result),
        cmocka_unit_test(different_characters_can_be_posed_and_read_at_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

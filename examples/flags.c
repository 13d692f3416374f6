// A row of flags made from plain arrays, with no files, and stepped by the game's own job system.
#include <billow/billow.h>

#include <stdio.h>
#include <stdlib.h>

#ifdef _WIN32
#include <windows.h>
#define THREAD_FUNCTION DWORD WINAPI
#define start_thread(thread, function, argument)                                                   \
    (*(thread) = CreateThread(NULL, 0, function, argument, 0, NULL))
#define join_thread(thread) (WaitForSingleObject(thread, INFINITE), CloseHandle(thread))
typedef HANDLE system_thread;
#else
#include <pthread.h>
#define THREAD_FUNCTION void *
#define start_thread(thread, function, argument)                                                   \
    (pthread_create(thread, NULL, function, argument) == 0)
#define join_thread(thread) pthread_join(thread, NULL)
typedef pthread_t system_thread;
#endif

enum { COLUMNS = 24, ROWS = 16, VERTICES = COLUMNS * ROWS, QUADS = (COLUMNS - 1) * (ROWS - 1) };
enum { FLAGS = 16, THREADS = 4 };
#define SPACING 0.05f

// The simplest job system there is: a thread for each job. A game would queue them on its workers.
typedef struct job {
    system_thread thread;
    bw_job_function *function;
    void *context;
} job;

static THREAD_FUNCTION run_job(void *argument) {
    job *work = argument;
    work->function(work->context);
    return 0;
}

static void *start_job(void *user, bw_job_function *function, void *context) {
    (void)user;
    job *work = malloc(sizeof *work);
    if (work) {
        *work = (job){.function = function, .context = context};
        if (start_thread(&work->thread, run_job, work)) {
            return work;
        }
    }
    // Jobs never wait for each other, so one that cannot be queued may run here and now.
    free(work);
    function(context);
    return NULL;
}

static void finish_job(void *user, void *started) {
    (void)user;
    job *work = started;
    if (work) {
        join_thread(work->thread);
        free(work);
    }
}

// The model copies the arrays.
static bw_status add_flag_mesh(bw_model *model, bw_error *error) {
    bw_vec3 positions[VERTICES];
    uint32_t triangles[6 * QUADS];
    uint32_t *corner = triangles;
    for (uint32_t row = 0; row < ROWS; row++) {
        for (uint32_t column = 0; column < COLUMNS; column++) {
            uint32_t here = row * COLUMNS + column;
            positions[here] = (bw_vec3){SPACING * (float)column, 2 - SPACING * (float)row, 0};
            const uint32_t steps[6] = {0, COLUMNS, COLUMNS + 1, 0, COLUMNS + 1, 1};
            for (int k = 0; k < 6 && row + 1 < ROWS && column + 1 < COLUMNS; k++) {
                *corner++ = here + steps[k];
            }
        }
    }
    bw_mesh mesh = bw_mesh_default();
    mesh.name = "Flag";
    mesh.joint = 0;
    mesh.vertex_count = VERTICES;
    mesh.positions.data = &positions[0].x;
    mesh.triangle_count = 2 * QUADS;
    mesh.triangles = triangles;
    return bw_model_add_mesh(model, &mesh, error);
}

// In a file: {"automatic": false, "garments": [{"meshes": "Flag", "parameters": {"density": 0.1},
// "fixed": [{"vertices": [0, 24, ...]}]}]}. Cooking reports any failure here.
static void write_setup(bw_setup *setup) {
    bw_setup_set_boolean(setup, bw_setup_root(setup), "automatic", false);
    bw_value flag = bw_setup_add_garment(setup, "Flag");
    bw_setup_set_number(setup, bw_setup_set_object(setup, flag, "parameters"), "density", 0.1);
    bw_value rule = bw_setup_set_object(setup, bw_setup_set_list(setup, flag, "fixed"), NULL);
    bw_value hoist = bw_setup_set_list(setup, rule, "vertices");
    for (int row = 0; row < ROWS; row++) {
        bw_setup_set_number(setup, hoist, NULL, row * COLUMNS);
    }
}

static bw_outfit *cook_flag(bw_error *error) {
    const char *name = "Pole";
    const uint32_t parent = BW_NONE;
    const bw_transform rest = bw_transform_identity();
    bw_skeleton pole = bw_skeleton_default();
    pole.joint_count = 1;
    pole.names = &name;
    pole.parents = &parent;
    pole.rest = &rest;

    bw_outfit *outfit = NULL;
    bw_model *model = bw_model_create(&pole, NULL, error);
    bw_setup *setup = model ? bw_setup_create(NULL, error) : NULL;
    if (setup && add_flag_mesh(model, error) == BW_OK) {
        write_setup(setup);
        outfit = bw_outfit_cook(model, setup, NULL, error);
    }
    bw_setup_destroy(setup);
    bw_model_destroy(model);
    return outfit;
}

// A flag is the cloth of a character with one joint. All of them share one outfit.
static bw_status fly_flags(bw_world *world, bw_outfit *outfit, bw_error *error) {
    bw_cloth flags[FLAGS];
    for (int i = 0; i < FLAGS; i++) {
        bw_character pole = bw_character_create(world, bw_outfit_skeleton(outfit), error);
        if (!pole.id || bw_character_wear(world, pole, outfit, error) != BW_OK) {
            return error->status;
        }
        bw_placement place = bw_placement_identity();
        place.position.z = 2.0 * i;
        bw_character_set_pose(world, pole, &place, NULL, 0);
        flags[i] = bw_character_find_cloth(world, pole, "Flag");
    }
    for (int speed = 0; speed <= 9; speed += 3) {
        bw_world_set_wind(world, (bw_vec3){0.8f * (float)speed, 0, 0.6f * (float)speed});
        for (int frame = 0; frame < 90; frame++) {
            bw_world_step_begin(world, 1.0f / 60);
            // The rest of the game's frame runs here, while the jobs simulate.
            bw_world_step_end(world);
        }
        bw_vec3 particles[VERTICES] = {0};
        bw_cloth_read_particles(world, flags[0], (bw_output){&particles[0].x, 0}, VERTICES);
        bw_vec3 tip = particles[COLUMNS - 1];
        printf("wind %d m/s: the tip is at %.3f %.3f %.3f\n", speed, tip.x, tip.y, tip.z);
    }
    return bw_world_take_error(world, error);
}

int main(void) {
    bw_jobs jobs = bw_jobs_default();
    jobs.start = start_job;
    jobs.finish = finish_job;
    bw_world_def def = bw_world_def_default();
    def.thread_count = THREADS;
    def.jobs = &jobs;

    bw_error error;
    bw_outfit *outfit = cook_flag(&error);
    bw_world *world = outfit ? bw_world_create(&def, &error) : NULL;
    bool flown = world && fly_flags(world, outfit, &error) == BW_OK;
    if (!flown) {
        fprintf(stderr, "flags: %s\n", error.message);
    }
    bw_world_destroy(world);
    bw_outfit_release(outfit);
    return flown ? EXIT_SUCCESS : EXIT_FAILURE;
}

// Simulates a garment on a much finer proxy, the reference, and learns the weights with which its
// own proxy best reproduces that. The proxy follows the reference, and is not simulated beside it:
// two runs of cloth part by centimetres whatever the weights, and that would drown the lesson.
#include "trial/fit.h"

#include "author/tree.h"
#include "base/sized.h"

#include <billow/proxy.h>

enum { FPS = 30, MOST_FRAMES = 6 * FPS };

typedef struct fitter {
    const bw_model *model;
    bw_fit_def def;
    bwi_arena arena;
    bw_setup *copy; // Complete, and with the caller's handles.
    bw_outfit *outfit;
    bw_trial *reference;
    bwi_fit_clips clips;
    uint32_t cloth_count;
    bwi_fit_cloth *cloths;
    size_t vertex_count;
    bwi_fit_vertex *vertices; // Of all those cloths.
    uint32_t test_frames;
    bw_error *error;
} fitter;

void bw_fit_def_init(bw_fit_def *def, uint32_t size) {
    const bw_fit_def defaults = {.test_clip = BW_NONE, .detail = 8};
    bwi_sized_init(def, size, &defaults, sizeof defaults);
}

void bw_fit_report_init(bw_fit_report *report, uint32_t size) {
    const bw_fit_report defaults = {.test_clip = BW_NONE};
    bwi_sized_init(report, size, &defaults, sizeof defaults);
}

static bw_value garment_at(const bw_setup *setup, uint32_t cloth) {
    return bw_setup_at(setup, bw_setup_find(setup, bw_setup_root(setup), "garments"), cloth);
}

static bw_status cook_geometric(fitter *fit) {
    for (uint32_t cloth = 0; garment_at(fit->copy, cloth).id; cloth++) {
        bw_setup_remove(fit->copy, garment_at(fit->copy, cloth), "fitted");
    }
    if (bw_setup_complete(fit->copy, fit->model, fit->error) == BW_OK) {
        fit->outfit = bw_outfit_cook(fit->model, fit->copy, &fit->arena.allocator, fit->error);
    }
    return fit->outfit ? BW_OK : fit->error->status;
}

// A garment that lends its particles to another's mesh keeps its geometric weights.
static bool is_fitted(const fitter *fit, uint32_t cloth) {
    bw_value proxy = bw_setup_find(fit->copy, garment_at(fit->copy, cloth), "proxy");
    return proxy.id && bw_setup_type(fit->copy, proxy) != BW_VALUE_BOOLEAN &&
           fit->outfit->patterns[cloth].info.mesh_count > 0;
}

static bw_status list_cloths(fitter *fit) {
    const bw_outfit *outfit = fit->outfit;
    for (uint32_t i = 0; i < outfit->cloth_count; i++) {
        fit->vertex_count += is_fitted(fit, i) ? bwi_fit_count_vertices(&outfit->patterns[i]) : 0;
    }
    if (fit->vertex_count == 0) {
        return bwi_fail(fit->error, BW_ERROR_MISSING,
                        "no garment has a proxy, so there is nothing to fit");
    }
    fit->cloths = bwi_new(&fit->arena, bwi_fit_cloth, outfit->cloth_count);
    bwi_fit_vertex *next = fit->vertices = bwi_new(&fit->arena, bwi_fit_vertex, fit->vertex_count);
    for (uint32_t i = 0; !fit->arena.failed && i < outfit->cloth_count; i++) {
        bwi_fit_cloth *cloth = &fit->cloths[fit->cloth_count];
        if (is_fitted(fit, i) && bwi_fit_start_cloth(cloth, outfit, i, next, &fit->arena)) {
            next += cloth->vertex_count;
            fit->cloth_count++;
        }
    }
    return fit->arena.failed ? bwi_fail_memory(fit->error) : BW_OK;
}

// A proxy's own rules go with it, so the reference is held wherever the skin has most of a vertex.
static void hold_as_the_proxy(bw_setup *setup, const bwi_fit_cloth *cloth, bw_value garment) {
    bw_value rules = bw_setup_find(setup, garment, "fixed");
    rules = rules.id ? rules : bw_setup_set_list(setup, garment, "fixed");
    bw_value list = bw_setup_set_list(setup, bw_setup_set_object(setup, rules, NULL), "vertices");
    for (uint32_t i = 0; i < cloth->vertex_count; i++) {
        if (cloth->vertices[i].weights[0] < 0.1f) {
            bw_setup_set_number(setup, list, NULL, i);
        }
    }
}

static bw_status start_reference(fitter *fit) {
    bw_setup *setup = fit->copy;
    for (const bwi_fit_cloth *cloth = fit->cloths; cloth < fit->cloths + fit->cloth_count;
         cloth++) {
        bw_value garment = garment_at(setup, cloth->index);
        if (bw_setup_find(setup, bw_setup_find(setup, garment, "proxy"), "fixed").id) {
            hold_as_the_proxy(setup, cloth, garment);
        }
        float vertices = roundf(fit->def.detail * (float)cloth->pattern->info.particle_count);
        bw_setup_set_number(setup, bw_setup_set_object(setup, garment, "proxy"), "vertices",
                            clamp_float(vertices, BW_MIN_PROXY_VERTICES, BW_MAX_PROXY_VERTICES));
        bw_setup_remove(setup, garment, "merge_distance");
    }
    bw_world_def world = bw_world_def_default();
    world.allocator = &fit->arena.allocator;
    world.deterministic = true;
    bw_outfit *outfit = bw_outfit_cook(fit->model, setup, world.allocator, fit->error);
    fit->reference = outfit ? bw_trial_create(fit->model, outfit, &world, fit->error) : NULL;
    bw_outfit_release(outfit);
    return fit->reference ? BW_OK : fit->error->status;
}

// In the rest pose, a breeze rises and falls as it goes round the character, once in each half.
static bw_status step(const fitter *fit, bw_trial *trial, uint32_t frame) {
    if (trial->state.clip == BW_NONE) {
        bw_vec3 turn = vec3_scale(trial->up, 4 * BWI_PI * (float)frame / MOST_FRAMES);
        bw_vec3 way =
            quat_rotate(bwi_quat_from_rotation_vector(turn), vec3_perpendicular(trial->up));
        bw_world_set_wind(trial->world,
                          vec3_scale(way, 3 * bwi_sin(7 * BWI_PI * (float)frame / MOST_FRAMES)));
    }
    return bw_trial_step(trial, 1.0f / FPS, fit->error);
}

static bw_status start_clip(const fitter *fit, bw_trial *trial, uint32_t clip) {
    bw_world_set_wind(trial->world, vec3(0, 0, 0));
    bw_status status =
        fit->def.prepare ? fit->def.prepare(fit->def.user, trial, clip, fit->error) : BW_OK;
    return status == BW_OK ? bw_trial_start(trial, clip, fit->error) : status;
}

// The lessons alternate between the halves, or one alone is cut in two. The test comes last.
static bw_status play(fitter *fit, uint32_t index) {
    bool is_test = index == fit->clips.count;
    uint32_t clip = is_test ? fit->clips.test : fit->clips.lessons[index];
    float seconds = bw_model_clip_duration(fit->model, clip);
    uint32_t frames =
        clip == BW_NONE ? MOST_FRAMES : (uint32_t)clamp_float(seconds * FPS, 2, MOST_FRAMES);
    bw_status status = start_clip(fit, fit->reference, clip);
    for (uint32_t frame = 0; status == BW_OK && frame < frames; frame++) {
        status = step(fit, fit->reference, frame);
        bwi_fold half = fit->clips.count > 1 ? index % 2 : 2 * frame / frames;
        for (uint32_t i = 0; i < fit->cloth_count; i++) {
            bwi_fit_observe(&fit->cloths[i], fit->reference, is_test ? BWI_TEST : half);
        }
        if (fit->def.progress) {
            float done = (float)index + (float)(frame + 1) / (float)frames;
            fit->def.progress(fit->def.user, done / (float)(fit->clips.count + 1));
        }
    }
    fit->test_frames = frames;
    return status;
}

static float test_error(const fitter *fit) {
    double moving = 0;
    for (size_t i = 0; i < fit->vertex_count; i++) {
        moving += fit->vertices[i].count > 0;
    }
    double squares = bwi_fit_error(fit->vertices, fit->vertex_count, BWI_TEST);
    return (float)sqrt(fmax(squares, 0) / fmax(moving * fit->test_frames, 1));
}

static bw_status learn(fitter *fit, bw_fit_report *report) {
    bw_status status = cook_geometric(fit);
    status = status == BW_OK ? list_cloths(fit) : status;
    status = status == BW_OK ? start_reference(fit) : status;
    if (status == BW_OK) {
        status = bwi_fit_choose_clips(fit->reference, &fit->def, &fit->clips, fit->error);
    }
    for (uint32_t i = 0; status == BW_OK && i <= fit->clips.count; i++) {
        status = play(fit, i);
    }
    if (status != BW_OK) {
        return status;
    }
    report->clip_count = fit->clips.lessons[0] == BW_NONE ? 0 : fit->clips.count;
    report->test_clip = fit->clips.test;
    report->geometric_error = test_error(fit);
    bwi_fit_solve(fit->vertices, fit->vertex_count);
    report->fitted_error = test_error(fit);
    report->kept = report->fitted_error < report->geometric_error;
    for (uint32_t i = 0; i < fit->cloth_count; i++) {
        report->proxy_particles += fit->cloths[i].pattern->info.particle_count;
        report->reference_particles +=
            fit->reference->patterns[fit->cloths[i].index].info.particle_count;
    }
    return BW_OK;
}

static void write_cloth(bw_setup *setup, const bwi_fit_cloth *cloth) {
    bw_value fitted = bw_setup_set_object(setup, garment_at(setup, cloth->index), "fitted");
    bw_setup_set_number(setup, fitted, "stamp", bwi_fitted_stamp(&cloth->pattern->info));
    bw_value particles = bw_setup_set_list(setup, fitted, "particles");
    bw_value shares = bw_setup_set_list(setup, fitted, "shares");
    for (size_t i = 0; i < BWI_FIT_SOURCES * (size_t)cloth->vertex_count; i++) {
        const bwi_fit_vertex *vertex = &cloth->vertices[i / BWI_FIT_SOURCES];
        size_t k = i % BWI_FIT_SOURCES;
        float share = clamp_float(vertex->weights[k] + vertex->changes[k], 0, 1);
        bw_setup_set_number(setup, particles, NULL, vertex->particles[k]);
        bw_setup_set_number(setup, shares, NULL, floor(1e4 * share + 0.5) / 1e4);
    }
}

static bw_status write_weights(const fitter *fit, bw_setup *setup, bool kept) {
    for (uint32_t cloth = 0; cloth < fit->outfit->cloth_count; cloth++) {
        bw_setup_remove(setup, garment_at(setup, cloth), "fitted");
    }
    uint32_t mark = bwi_setup_mark(setup);
    for (uint32_t i = 0; kept && i < fit->cloth_count; i++) {
        write_cloth(setup, &fit->cloths[i]);
    }
    bw_status status = bw_setup_status(setup, fit->error);
    if (status != BW_OK) {
        bwi_setup_roll_back(setup, mark);
    }
    return status;
}

static bw_status read_arguments(fitter *fit, const bw_setup *setup, const bw_fit_def *def,
                                const bw_fit_report *report) {
    bw_fit_report unread = bw_fit_report_default();
    bw_status status = bw_setup_status(setup, fit->error);
    if (status == BW_OK && def) {
        status = bwi_sized_read(&fit->def, def, "bw_fit_def", fit->error);
    }
    if (status == BW_OK && report) {
        status = bwi_sized_read(&unread, report, "bw_fit_report", fit->error);
    }
    if (status == BW_OK && !(fit->def.detail >= 2 && fit->def.detail <= 64)) {
        return bwi_fail(fit->error, BW_ERROR_OUT_OF_RANGE, "the detail is %g, outside 2 to 64",
                        fit->def.detail);
    }
    return status;
}

bw_status bw_setup_fit(bw_setup *setup, const bw_model *model, const bw_fit_def *def,
                       bw_fit_report *report, bw_error *error) {
    bw_error unread;
    fitter fit = {model, bw_fit_def_default(), .error = error ? error : &unread};
    bw_status status = read_arguments(&fit, setup, def, report);
    if (status != BW_OK) {
        return status;
    }
    bw_fit_report found = bw_fit_report_default();
    fit.arena = bwi_setup_arena(setup);
    fit.copy = bwi_setup_borrow(setup, &fit.arena);
    status = fit.copy ? learn(&fit, &found) : bwi_fail_memory(error);
    bw_setup_destroy(fit.copy);
    if (status == BW_OK) {
        status = write_weights(&fit, setup, found.kept);
    }
    if (status == BW_OK && report) {
        status = bwi_sized_write(report, &found, "bw_fit_report", error);
    }
    bw_trial_destroy(fit.reference);
    bw_outfit_release(fit.outfit);
    bwi_arena_free(&fit.arena);
    return status;
}

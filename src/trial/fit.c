// Plays a garment twice over, on its proxy and on a much finer one, and learns the weights with
// which the first is most like the second. Each is simulated by itself, as it would be in a game.
#include "trial/fit.h"

#include "base/sized.h"

#include <billow/cloth.h>
#include <billow/proxy.h>

enum { COARSE, FINE, RESOLUTIONS };
enum { FPS = 30, MOST_FRAMES = 6 * FPS };

typedef struct fitter {
    const bw_model *model;
    bw_fit_def def;
    bwi_arena arena;
    bw_setup *copy; // Complete, and with the caller's handles.
    bw_trial *trials[RESOLUTIONS];
    bwi_fit_clips clips;
    bool *has_proxy;      // For each cloth.
    size_t *first_vertex; // For each cloth.
    size_t vertex_count;
    bwi_fit_vertex *vertices;
    bw_vec3 *shown[RESOLUTIONS]; // Room for them all.
    bw_transform *frames;        // Room for any cloth's particles.
    uint32_t test_frames;
    bw_error *error;
} fitter;

void bw_fit_def_init(bw_fit_def *def, uint32_t size) {
    const bw_fit_def defaults = {.test_clip = BW_NONE, .detail = 8};
    bwi_sized_init(def, size, &defaults, sizeof defaults);
}

static bw_value garment_at(const bw_setup *setup, uint32_t cloth) {
    return bw_setup_at(setup, bw_setup_find(setup, bw_setup_root(setup), "garments"), cloth);
}

static bw_status start_trial(fitter *fit, int resolution) {
    bw_world_def world = bw_world_def_default();
    world.allocator = &fit->arena.allocator;
    world.deterministic = true;
    bw_outfit *outfit = bw_outfit_cook(fit->model, fit->copy, world.allocator, fit->error);
    fit->trials[resolution] =
        outfit ? bw_trial_create(fit->model, outfit, &world, fit->error) : NULL;
    bw_outfit_release(outfit);
    return fit->trials[resolution] ? BW_OK : fit->error->status;
}

static bw_status start_coarse(fitter *fit) {
    for (uint32_t cloth = 0; garment_at(fit->copy, cloth).id; cloth++) {
        bw_setup_remove(fit->copy, garment_at(fit->copy, cloth), "fitted");
    }
    bw_status status = bw_setup_complete(fit->copy, fit->model, fit->error);
    return status == BW_OK ? start_trial(fit, COARSE) : status;
}

static bwi_fit_vertex read_weights(const bwi_pattern *pattern, const bwi_binding *binding,
                                   uint32_t cloth, size_t vertex) {
    const bwi_influences *bound = &binding->influences;
    bwi_fit_vertex read = {0};
    for (size_t i = vertex * bound->count; i < (vertex + 1) * bound->count; i++) {
        if (bound->weights[i] > 0 && bound->sources[i] < pattern->info.particle_count &&
            (!binding->cloths || binding->cloths[i] == cloth)) {
            read.particles[read.count] = bound->sources[i];
            read.weights[read.count++] = bound->weights[i];
        }
    }
    return read;
}

// A garment that lends its particles to another's mesh keeps its geometric weights.
static bool is_fitted(const fitter *fit, uint32_t cloth) {
    bw_value proxy = bw_setup_find(fit->copy, garment_at(fit->copy, cloth), "proxy");
    return proxy.id && bw_setup_type(fit->copy, proxy) != BW_VALUE_BOOLEAN &&
           fit->trials[COARSE]->patterns[cloth].info.mesh_count > 0;
}

static size_t count_vertices(const bwi_pattern *pattern) {
    size_t count = 0;
    for (uint32_t i = 0; i < pattern->info.mesh_count; i++) {
        count += pattern->bindings[i].info.vertex_count;
    }
    return count;
}

static bw_status list_vertices(fitter *fit) {
    const bw_trial *trial = fit->trials[COARSE];
    uint32_t most_particles = 0;
    fit->has_proxy = bwi_new(&fit->arena, bool, trial->cloth_count);
    fit->first_vertex = bwi_new(&fit->arena, size_t, trial->cloth_count);
    for (uint32_t cloth = 0; !fit->arena.failed && cloth < trial->cloth_count; cloth++) {
        fit->has_proxy[cloth] = is_fitted(fit, cloth);
        fit->first_vertex[cloth] = fit->vertex_count;
        fit->vertex_count += fit->has_proxy[cloth] ? count_vertices(&trial->patterns[cloth]) : 0;
        most_particles = max_u32(most_particles, trial->patterns[cloth].info.particle_count);
    }
    fit->vertices = bwi_new(&fit->arena, bwi_fit_vertex, fit->vertex_count);
    fit->shown[COARSE] = bwi_new(&fit->arena, bw_vec3, fit->vertex_count);
    fit->shown[FINE] = bwi_new(&fit->arena, bw_vec3, fit->vertex_count);
    fit->frames = bwi_new(&fit->arena, bw_transform, most_particles);
    if (fit->arena.failed) {
        return bwi_fail_memory(fit->error);
    }
    bwi_fit_vertex *next = fit->vertices;
    for (uint32_t cloth = 0; cloth < trial->cloth_count; cloth++) {
        const bwi_pattern *pattern = &trial->patterns[cloth];
        for (uint32_t i = 0; fit->has_proxy[cloth] && i < pattern->info.mesh_count; i++) {
            for (size_t vertex = 0; vertex < pattern->bindings[i].info.vertex_count; vertex++) {
                *next++ = read_weights(pattern, &pattern->bindings[i], cloth, vertex);
            }
        }
    }
    return fit->vertex_count > 0 ? BW_OK
                                 : bwi_fail(fit->error, BW_ERROR_MISSING,
                                            "no garment has a proxy, so there is nothing to fit");
}

// A proxy's own rules go with it, so the reference is held wherever the skin has most of a vertex.
static void hold_as_the_proxy(fitter *fit, uint32_t cloth, bw_value garment) {
    bw_setup *setup = fit->copy;
    bw_value rules = bw_setup_find(setup, garment, "fixed");
    rules = rules.id ? rules : bw_setup_set_list(setup, garment, "fixed");
    bw_value list = bw_setup_set_list(setup, bw_setup_set_object(setup, rules, NULL), "vertices");
    const bwi_fit_vertex *vertices = fit->vertices + fit->first_vertex[cloth];
    for (size_t i = 0; i < count_vertices(&fit->trials[COARSE]->patterns[cloth]); i++) {
        if (vertices[i].weights[0] < 0.1f) {
            bw_setup_set_number(setup, list, NULL, (double)i);
        }
    }
}

// The reference is of the same fabric, on the same colliders.
static bw_status start_fine(fitter *fit) {
    bw_setup *setup = fit->copy;
    for (uint32_t cloth = 0; cloth < fit->trials[COARSE]->cloth_count; cloth++) {
        const bwi_pattern *pattern = &fit->trials[COARSE]->patterns[cloth];
        bw_value garment = garment_at(setup, cloth);
        if (!fit->has_proxy[cloth]) {
            continue;
        }
        if (bw_setup_find(setup, bw_setup_find(setup, garment, "proxy"), "fixed").id) {
            hold_as_the_proxy(fit, cloth, garment);
        }
        float vertices = roundf(fit->def.detail * (float)pattern->info.particle_count);
        bw_setup_set_number(setup, bw_setup_set_object(setup, garment, "proxy"), "vertices",
                            clamp_float(vertices, BW_MIN_PROXY_VERTICES, BW_MAX_PROXY_VERTICES));
        bw_setup_remove(setup, garment, "merge_distance");
        bw_value parameters = bw_setup_find(setup, garment, "parameters");
        if (parameters.id) {
            bw_setup_set_number(setup, parameters, "bend_stiffness",
                                pattern->parameters[BW_CLOTH_BEND_STIFFNESS]);
        }
    }
    return start_trial(fit, FINE);
}

static void add_moments(const fitter *fit, const bwi_pattern *pattern, bw_vec3 rest, size_t index,
                        bwi_fold fold) {
    bwi_fit_vertex *vertex = &fit->vertices[index];
    bwi_moments *sums = &vertex->folds[fold];
    float unit = fit->trials[COARSE]->unit;
    bw_vec3 shown = fit->shown[COARSE][index];
    bw_vec3 miss = vec3_scale(vec3_sub(fit->shown[FINE][index], shown), unit);
    bw_vec3 pulls[BWI_FIT_SOURCES];
    for (uint32_t i = 0; i < vertex->count; i++) {
        bwi_affine frame = bwi_affine_from_transform(&fit->frames[vertex->particles[i]]);
        bw_vec3 offset = vec3_sub(rest, pattern->info.rest_positions[vertex->particles[i]]);
        pulls[i] = vec3_scale(vec3_sub(affine_point(&frame, offset), shown), unit);
    }
    for (uint32_t i = 0; i < vertex->count; i++) {
        sums->dr[i] += vec3_dot(pulls[i], miss);
        for (uint32_t k = 0; k < vertex->count; k++) {
            sums->dd[i][k] += vec3_dot(pulls[i], pulls[k]);
        }
    }
    sums->rr += vertex->count > 0 ? vec3_dot(miss, miss) : 0;
}

static void observe_cloth(const fitter *fit, uint32_t cloth, bwi_fold fold) {
    bw_trial *coarse = fit->trials[COARSE];
    const bwi_pattern *pattern = &coarse->patterns[cloth];
    bw_cloth_read_frames(coarse->world, trial_cloth(coarse, cloth), fit->frames,
                         pattern->info.particle_count);
    size_t first = fit->first_vertex[cloth];
    for (uint32_t mesh = 0; mesh < pattern->info.mesh_count; mesh++) {
        const bwi_binding *binding = &pattern->bindings[mesh];
        bw_vertex_layout layout = bw_vertex_layout_default();
        layout.capacity = binding->info.vertex_count;
        for (int resolution = 0; resolution < RESOLUTIONS; resolution++) {
            bw_trial *trial = fit->trials[resolution];
            layout.positions = (bw_output){&fit->shown[resolution][first].x, sizeof(bw_vec3)};
            bw_cloth_read_vertices(trial->world, trial_cloth(trial, cloth), mesh, &layout);
        }
        for (uint32_t i = 0; i < binding->info.vertex_count; i++) {
            add_moments(fit, pattern, binding->positions[i], first + i, fold);
        }
        first += binding->info.vertex_count;
    }
}

// In the rest pose, a stiff breeze goes round the character once in each half of the frames.
static bw_status step(const fitter *fit, bw_trial *trial, uint32_t frame) {
    if (trial->state.clip == BW_NONE) {
        bw_vec3 turn = vec3_scale(trial->up, 4 * BWI_PI * (float)frame / MOST_FRAMES);
        bw_vec3 way =
            quat_rotate(bwi_quat_from_rotation_vector(turn), vec3_perpendicular(trial->up));
        bw_world_set_wind(trial->world, vec3_scale(way, 4));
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
    bw_status status = BW_OK;
    for (int i = 0; status == BW_OK && i < RESOLUTIONS; i++) {
        status = start_clip(fit, fit->trials[i], clip);
    }
    for (uint32_t frame = 0; status == BW_OK && frame < frames; frame++) {
        for (int i = 0; status == BW_OK && i < RESOLUTIONS; i++) {
            status = step(fit, fit->trials[i], frame);
        }
        bwi_fold half = fit->clips.count > 1 ? index % 2 : 2 * frame / frames;
        for (uint32_t cloth = 0; cloth < fit->trials[COARSE]->cloth_count; cloth++) {
            if (fit->has_proxy[cloth]) {
                observe_cloth(fit, cloth, is_test ? BWI_TEST : half);
            }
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
    bw_status status = start_coarse(fit);
    status = status == BW_OK ? list_vertices(fit) : status;
    if (status == BW_OK) {
        status = bwi_fit_choose_clips(fit->trials[COARSE], &fit->def, &fit->clips, fit->error);
    }
    status = status == BW_OK ? start_fine(fit) : status;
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
    for (uint32_t cloth = 0; cloth < fit->trials[COARSE]->cloth_count; cloth++) {
        if (fit->has_proxy[cloth]) {
            report->proxy_particles += fit->trials[COARSE]->patterns[cloth].info.particle_count;
            report->reference_particles += fit->trials[FINE]->patterns[cloth].info.particle_count;
        }
    }
    return BW_OK;
}

static void write_cloth(const fitter *fit, bw_setup *setup, uint32_t cloth) {
    const bwi_pattern *pattern = &fit->trials[COARSE]->patterns[cloth];
    bw_value fitted = bw_setup_set_object(setup, garment_at(setup, cloth), "fitted");
    bw_setup_set_number(setup, fitted, "stamp", bwi_fitted_stamp(&pattern->info));
    bw_value particles = bw_setup_set_list(setup, fitted, "particles");
    bw_value shares = bw_setup_set_list(setup, fitted, "shares");
    size_t count = BWI_FIT_SOURCES * count_vertices(pattern);
    for (size_t i = 0; i < count; i++) {
        const bwi_fit_vertex *vertex =
            &fit->vertices[fit->first_vertex[cloth] + i / BWI_FIT_SOURCES];
        size_t k = i % BWI_FIT_SOURCES;
        float share = clamp_float(vertex->weights[k] + vertex->changes[k], 0, 1);
        bw_setup_set_number(setup, particles, NULL, vertex->particles[k]);
        bw_setup_set_number(setup, shares, NULL, floor(1e4 * share + 0.5) / 1e4);
    }
}

static bw_status write_weights(const fitter *fit, bw_setup *setup, bool kept) {
    for (uint32_t cloth = 0; cloth < fit->trials[COARSE]->cloth_count; cloth++) {
        bw_setup_remove(setup, garment_at(setup, cloth), "fitted");
    }
    uint32_t mark = bwi_setup_mark(setup);
    for (uint32_t cloth = 0; kept && cloth < fit->trials[COARSE]->cloth_count; cloth++) {
        if (fit->has_proxy[cloth]) {
            write_cloth(fit, setup, cloth);
        }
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
    bw_trial_destroy(fit.trials[COARSE]);
    bw_trial_destroy(fit.trials[FINE]);
    bwi_arena_free(&fit.arena);
    return status;
}

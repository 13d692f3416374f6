// The quality of a clip. Each measure gives every particle a score for the present moment, less
// what the animation alone scores there: a collar modelled inside the neck, or a skirt that its
// own skinning stretches, is not the simulation's fault. Springs are flesh, which is meant to
// stretch and is itself the body, so only their jitter counts.
#include "trial/depths.h"

#include "base/error.h"
#include "base/sort.h"
#include "mesh/topology.h"

#include <billow/cloth.h>

#include <string.h>

enum {
    STENCIL = 7,       // Positions in a sixth difference.
    LASTING = 8,       // Steps that shaking must last. One jolt shows in five sixth differences.
    FEWEST_STEPS = 30, // A shorter clip is held, or goes round, for this long.
};

#define STRETCH_RANK 0.95f

// The particles of all the cloths, in order.
typedef struct inspector {
    bw_trial *trial;
    uint32_t count;
    uint32_t step;
    bw_vec3 *simulated[STENCIL]; // Newest first.
    bw_vec3 *animated[STENCIL];
    float *scales; // From rest lengths to the model's units. 0 in chains, which keep their animated
                   // lengths.
    float *shaking; // LASTING amplitudes for each particle.
    float *scores;
    bwi_keyed *strains; // Room to sort three for each triangle, and one for each particle.
    uint32_t strain_count;
    bwi_depths depths;
    bw_status status; // Of the last measuring.
    bw_error *error;
    bw_offender *offenders[BWI_QUALITIES];
} inspector;

static void make_oldest_newest(bw_vec3 *history[STENCIL]) {
    bw_vec3 *oldest = history[STENCIL - 1];
    for (uint32_t age = STENCIL - 1; age > 0; age--) {
        history[age] = history[age - 1];
    }
    history[0] = oldest;
}

static bw_status read_particles(inspector *inspect, bw_error *error) {
    bw_trial *trial = inspect->trial;
    make_oldest_newest(inspect->simulated);
    make_oldest_newest(inspect->animated);
    bw_status status = BW_OK;
    uint32_t first = 0;
    for (uint32_t cloth = 0; status == BW_OK && cloth < trial->cloth_count; cloth++) {
        const bwi_pattern *pattern = &trial->patterns[cloth];
        const bw_cloth_info *info = &pattern->info;
        for (uint32_t i = 0; i < info->particle_count; i++) {
            inspect->animated[0][first + i] = bwi_trial_animate_particle(trial, pattern, i);
            if (info->kind == BW_KIND_MESH_CLOTH) {
                bwi_affine skin = bwi_trial_skin(trial, pattern, i);
                inspect->scales[first + i] = affine_mean_scale(&skin);
            }
        }
        bw_output output = {.data = &inspect->simulated[0][first].x};
        status = bw_cloth_read_particles(trial->world, trial_cloth(trial, cloth), output,
                                         info->particle_count);
        first += info->particle_count;
    }
    return bwi_trial_world_status(trial, status, error);
}

static void raise_score(inspector *inspect, uint32_t particle, float score) {
    inspect->scores[particle] = max_float(inspect->scores[particle], score);
}

static float highest_score(const inspector *inspect) {
    float highest = 0;
    for (uint32_t particle = 0; particle < inspect->count; particle++) {
        highest = max_float(highest, inspect->scores[particle]);
    }
    return highest;
}

// `first` is the cloth's first particle among them all.
static float edge_strain(const inspector *inspect, const bw_cloth_info *info, uint32_t first,
                         uint32_t a, uint32_t b) {
    // Skinning shrinks what it blends, which must not pass for a smaller character.
    float scale = max_float(inspect->scales[first + a], inspect->scales[first + b]);
    float rest = scale * vec3_distance(info->rest_positions[a], info->rest_positions[b]);
    const bw_vec3 *animated = inspect->animated[0] + first;
    const bw_vec3 *simulated = inspect->simulated[0] + first;
    float allowed = max_float(rest, vec3_distance(animated[a], animated[b]));
    return allowed > 0 ? max_float(0, vec3_distance(simulated[a], simulated[b]) / allowed - 1) : 0;
}

static void note_edge(inspector *inspect, const bw_cloth_info *info, uint32_t first, uint32_t a,
                      uint32_t b) {
    if (info->fixed[a] && info->fixed[b]) {
        return;
    }
    float strain = edge_strain(inspect, info, first, a, b);
    raise_score(inspect, first + a, strain);
    raise_score(inspect, first + b, strain);
    bwi_keyed *entry = &inspect->strains[inspect->strain_count++];
    entry->key = bwi_float_key(strain);
    memcpy(&entry->item, &strain, sizeof strain);
}

static void note_edges(inspector *inspect, const bw_cloth_info *info, uint32_t first) {
    for (uint32_t corner = 0; corner < 3 * info->triangle_count; corner++) {
        note_edge(inspect, info, first, info->triangles[corner],
                  info->triangles[corner_next(corner)]);
    }
    for (uint32_t i = 0; info->parents && i < info->particle_count; i++) {
        if (info->parents[i] != BW_NONE) {
            note_edge(inspect, info, first, info->parents[i], i);
        }
    }
}

static float measure_stretch(inspector *inspect) {
    inspect->strain_count = 0;
    for (uint32_t cloth = 0, first = 0; cloth < inspect->trial->cloth_count; cloth++) {
        const bw_cloth_info *info = &inspect->trial->patterns[cloth].info;
        if (info->kind == BW_KIND_MESH_CLOTH || info->kind == BW_KIND_BONE_CLOTH) {
            note_edges(inspect, info, first);
        }
        first += info->particle_count;
    }
    uint32_t count = inspect->strain_count;
    float ranked = 0;
    if (count > 0) {
        bwi_sort(inspect->strains, inspect->strains + count, count);
        memcpy(&ranked, &inspect->strains[(uint32_t)(STRETCH_RANK * (float)(count - 1))].item,
               sizeof ranked);
    }
    return ranked;
}

static float measure_penetration(inspector *inspect) {
    const bw_vec3 *const particles[BWI_VERSIONS] = {inspect->simulated[0], inspect->animated[0]};
    inspect->status =
        bwi_depths_measure(&inspect->depths, particles, inspect->scores, inspect->error);
    return highest_score(inspect);
}

// A sixth difference, scaled to be the amplitude of a movement that reverses at every step. It
// passes a sixtieth of a flutter at 10 Hz, and next to nothing of a swing.
static float shake(bw_vec3 *const history[STENCIL], uint32_t particle) {
    static const float weights[STENCIL] = {1, -6, 15, -20, 15, -6, 1};
    bw_vec3 sum = {0};
    for (uint32_t age = 1; age < STENCIL; age++) {
        sum = vec3_add_scaled(sum, vec3_sub(history[age][particle], history[0][particle]),
                              weights[age]);
    }
    return vec3_length(sum) / 64;
}

static float measure_jitter(inspector *inspect) {
    for (uint32_t i = 0; inspect->step + 1 >= STENCIL && i < inspect->count; i++) {
        float *recent = &inspect->shaking[LASTING * i];
        recent[inspect->step % LASTING] =
            inspect->trial->unit * (shake(inspect->simulated, i) - shake(inspect->animated, i));
        float least = recent[0];
        for (uint32_t age = 1; age < LASTING; age++) {
            least = min_float(least, recent[age]);
        }
        raise_score(inspect, i, least);
    }
    return highest_score(inspect);
}

static const struct {
    const char *name;
    bw_trial_parameter limit;
    float (*measure)(inspector *inspect);
    bool every_step; // The others are measured at frames, which is what a bake shows.
} qualities[BWI_QUALITIES] = {
    [BW_QUALITY_STRETCH] = {"stretch", BW_TRIAL_MAX_STRETCH, measure_stretch, false},
    [BW_QUALITY_PENETRATION] = {"penetration", BW_TRIAL_MAX_PENETRATION, measure_penetration,
                                false},
    [BW_QUALITY_JITTER] = {"jitter", BW_TRIAL_MAX_JITTER, measure_jitter, true},
};

static void note_worst(inspector *inspect, bw_quality quality, float value) {
    bw_trial *trial = inspect->trial;
    bw_figure *figure = &trial->figures[quality];
    uint32_t steps_per_frame = trial->timing.steps_per_frame;
    figure->value = value;
    figure->time = (float)inspect->step * trial->timing.step_seconds;
    figure->frame = (inspect->step + steps_per_frame / 2) / steps_per_frame;
    figure->offender_count = 0;
    const float *scores = inspect->scores;
    for (uint32_t cloth = 0; cloth < trial->cloth_count; cloth++) {
        for (uint32_t i = 0; i < trial->patterns[cloth].info.particle_count; i++) {
            if (*scores++ > figure->limit) {
                inspect->offenders[quality][figure->offender_count++] = (bw_offender){cloth, i};
            }
        }
    }
}

static void measure(inspector *inspect) {
    bool at_frame = inspect->step % inspect->trial->timing.steps_per_frame == 0;
    for (uint32_t quality = 0; quality < BWI_QUALITIES; quality++) {
        if (!at_frame && !qualities[quality].every_step) {
            continue;
        }
        memset(inspect->scores, 0, inspect->count * sizeof *inspect->scores);
        float value = qualities[quality].measure(inspect);
        if (value > inspect->trial->figures[quality].value) {
            note_worst(inspect, (bw_quality)quality, value);
        }
    }
}

static bw_status start_inspector(inspector *inspect, bw_error *error) {
    bw_trial *trial = inspect->trial;
    size_t triangle_count = 0;
    for (uint32_t cloth = 0; cloth < trial->cloth_count; cloth++) {
        inspect->count += trial->patterns[cloth].info.particle_count;
        triangle_count += trial->patterns[cloth].info.triangle_count;
    }
    bwi_arena *arena = &trial->check_arena;
    trial->checked = false;
    bwi_arena_free(arena);
    for (uint32_t age = 0; age < STENCIL; age++) {
        inspect->simulated[age] = bwi_new(arena, bw_vec3, inspect->count);
        inspect->animated[age] = bwi_new(arena, bw_vec3, inspect->count);
    }
    for (uint32_t quality = 0; quality < BWI_QUALITIES; quality++) {
        inspect->offenders[quality] = bwi_new(arena, bw_offender, inspect->count);
        trial->figures[quality] = (bw_figure){.size = sizeof(bw_figure),
                                              .limit = trial->parameters[qualities[quality].limit],
                                              .offenders = inspect->offenders[quality]};
    }
    inspect->scales = bwi_new(arena, float, inspect->count);
    inspect->shaking = bwi_new(arena, float, (size_t)LASTING * inspect->count);
    inspect->scores = bwi_new(arena, float, inspect->count);
    inspect->strains = bwi_new(arena, bwi_keyed, 2 * (3 * triangle_count + inspect->count));
    return arena->failed ? bwi_fail_memory(error)
                         : bwi_depths_build(&inspect->depths, trial, arena, error);
}

bw_status bw_trial_check(bw_trial *trial, uint32_t clip, bw_error *error) {
    inspector inspect = {.trial = trial, .error = error};
    bw_status status = bw_trial_start(trial, clip, error);
    if (status == BW_OK) {
        status = start_inspector(&inspect, error);
    }
    if (status != BW_OK) {
        return status;
    }
    uint32_t steps =
        max_u32(FEWEST_STEPS, trial->timing.frame_count * trial->timing.steps_per_frame);
    for (; status == BW_OK && inspect.step <= steps; inspect.step++) {
        status = bwi_trial_advance(trial, inspect.step > 0 ? 1 : 0, error);
        if (status == BW_OK) {
            status = read_particles(&inspect, error);
        }
        if (status == BW_OK) {
            measure(&inspect);
            status = inspect.status;
        }
    }
    trial->checked = status == BW_OK;
    return status;
}

const bw_figure *bw_trial_figure(const bw_trial *trial, bw_quality quality) {
    return trial && trial->checked && bw_quality_name(quality) ? &trial->figures[quality] : NULL;
}

const char *bw_quality_name(bw_quality quality) {
    return (uint32_t)quality < BWI_QUALITIES ? qualities[quality].name : NULL;
}

// Lays out skinning, eight points at a time.
#include "cloth/weave.h"

#include <string.h>

enum { MOST_SOURCES = BWI_LANES * BW_MAX_INFLUENCES };

// The sources that any of eight points uses, with each point's weight.
typedef struct blend {
    bwi_floats weights[MOST_SOURCES];
    uint32_t sources[MOST_SOURCES];
    uint32_t count;
} blend;

static void blend_points(blend *result, const bwi_influences *influences, const uint32_t *points) {
    result->count = 0;
    for (uint32_t i = 0; i < BWI_LANES * influences->count; i++) {
        uint32_t lane = i / influences->count;
        size_t entry = (size_t)points[lane] * influences->count + i % influences->count;
        if (influences->weights[entry] == 0) {
            continue;
        }
        uint32_t place = 0;
        while (place < result->count && result->sources[place] != influences->sources[entry]) {
            place++;
        }
        if (place == result->count) {
            result->sources[result->count] = influences->sources[entry];
            result->weights[result->count++] = (bwi_floats){{0}};
        }
        result->weights[place].lanes[lane] += influences->weights[entry];
    }
}

uint32_t *bwi_weave_influences(bwi_skin *skin, const bwi_influences *influences,
                               const uint32_t *points, uint32_t batch_count, bwi_arena *arena) {
    bwi_span *batches = bwi_new(arena, bwi_span, batch_count);
    if (!batches) {
        return NULL;
    }
    blend batch;
    uint32_t total = 0;
    for (uint32_t i = 0; i < batch_count; i++) {
        blend_points(&batch, influences, points + i * BWI_LANES);
        batches[i] = (bwi_span){total, batch.count};
        total += batch.count;
    }
    uint32_t *frames = bwi_new(arena, uint32_t, total);
    bwi_floats *weights = bwi_new(arena, bwi_floats, total);
    if (!frames || !weights) {
        return NULL;
    }
    for (uint32_t i = 0; i < batch_count; i++) {
        blend_points(&batch, influences, points + i * BWI_LANES);
        memcpy(frames + batches[i].first, batch.sources, batch.count * sizeof *frames);
        memcpy(weights + batches[i].first, batch.weights, batch.count * sizeof *weights);
    }
    *skin = (bwi_skin){batches, frames, weights};
    return frames;
}

static uint32_t strongest_source(const bwi_influences *influences, uint32_t point) {
    size_t first = (size_t)point * influences->count;
    size_t best = first;
    for (size_t i = first + 1; i < first + influences->count; i++) {
        best = influences->weights[i] > influences->weights[best] ? i : best;
    }
    return influences->sources[best];
}

bool bwi_weave_skin(bwi_loom *loom) {
    bwi_fabric *fabric = loom->fabric;
    const bwi_pattern *pattern = loom->pattern;
    bool *holds_pins = bwi_new(loom->arena, bool, pattern->bone_count);
    for (uint32_t particle = 0; holds_pins && particle < pattern->info.particle_count; particle++) {
        holds_pins[strongest_source(&pattern->skin, particle)] |= pattern->info.fixed[particle];
    }
    fabric->holds_pins = holds_pins;
    return holds_pins && bwi_weave_influences(&fabric->skin, &pattern->skin, fabric->particle_in,
                                              fabric->block_count, loom->arena);
}

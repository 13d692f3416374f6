// The result that reads go by: the particles at the moment that the frame shows.
#include "liquid/stages.h"

#include "base/sized.h"
#include "base/vertex_layout.h"

#include <string.h>

void bw_particle_layout_init(bw_particle_layout *layout, uint32_t size) {
    const bw_particle_layout defaults = {0};
    bwi_sized_init(layout, size, &defaults, sizeof defaults);
}

void bw_liquid_stats_init(bw_liquid_stats *stats, uint32_t size) {
    const bw_liquid_stats defaults = {0};
    bwi_sized_init(stats, size, &defaults, sizeof defaults);
}

typedef struct showing {
    const bwi_liquid *liquid;
    const bwi_shown *shown;
} showing;

static void show_batch(const bwi_liquid *liquid, const bwi_shown *shown, uint32_t first,
                       uint32_t end) {
    const bwi_flow motion = liquid->motion;
    float lag = liquid->state.lag;
    float spacing = liquid->def.spacing;
    bw_vec2 anchor = solver_to_caller(liquid, vec2(0, 0));
    const uint32_t *ids = liquid->memory.ids;
    float *restrict positions = &shown->positions[0].x;
    float *restrict velocities = &shown->velocities[0].x;
    for (size_t slot = first; slot < end; slot++) {
        positions[2 * slot] = anchor.x + motion.x[slot] * spacing;
        positions[2 * slot + 1] = anchor.y + motion.y[slot] * spacing;
        velocities[2 * slot] = motion.vx[slot] * spacing;
        velocities[2 * slot + 1] = motion.vy[slot] * spacing;
    }
    for (size_t slot = first; lag > 0 && slot < end; slot++) {
        bw_vec2 before = liquid->before[ids[slot]];
        positions[2 * slot] += (before.x - motion.x[slot]) * lag * spacing;
        positions[2 * slot + 1] += (before.y - motion.y[slot]) * lag * spacing;
    }
    const bwi_label *labels = liquid->labels;
    bwi_label *shown_labels = shown->labels;
    bwi_box2 box = box2_empty();
    for (size_t slot = first; slot < end; slot++) {
        shown_labels[slot] = labels[ids[slot]];
        box = box2_add(box, vec2(positions[2 * slot], positions[2 * slot + 1]));
    }
    shown->boxes[first / BWI_SHOWN_BATCH] = box;
}

static void show_chunk(void *context, bwi_chunk chunk) {
    const showing *work = context;
    for (uint32_t first = chunk.first; first < chunk.end; first += BWI_SHOWN_BATCH) {
        show_batch(work->liquid, work->shown, first, min_u32(first + BWI_SHOWN_BATCH, chunk.end));
    }
}

void bwi_liquid_show(bwi_liquid *liquid, bwi_shown *shown, bwi_hand *hand) {
    showing work = {liquid, shown};
    bwi_pass(hand, liquid->count, BWI_LIQUID_GRAIN, show_chunk, &work);
}

void bwi_liquid_refresh(bwi_liquid *liquid) {
    if (liquid->stale) {
        bwi_liquid_show(liquid, &liquid->shown[0], NULL);
        liquid->stale = false;
    }
    bw_liquid_stats *stats = &liquid->reports[0].stats;
    stats->size = sizeof *stats;
    stats->particle_count = liquid->count;
    stats->capacity = liquid->def.capacity;
    stats->spacing = liquid->def.spacing;
    stats->compression = liquid->count > 0 ? liquid->state.compression : 0;
    stats->asleep = liquid_sleeps(liquid);
    stats->memory_bytes = liquid->arena.bytes;
}

static void copy_pairs(bw_output output, const bw_vec2 *pairs, uint32_t count) {
    if (output.data && output.stride == sizeof *pairs) {
        memcpy(output.data, pairs, count * sizeof *pairs);
        return;
    }
    for (uint32_t i = 0; output.data && i < count; i++) {
        memcpy(output_at(output, i), &pairs[i], sizeof *pairs);
    }
}

static void copy_labels(const bw_particle_layout *layout, const bwi_label *labels, uint32_t count) {
    for (uint32_t i = 0; layout->colors && i < count; i++) {
        layout->colors[i] = labels[i].color;
    }
    for (uint32_t i = 0; layout->materials && i < count; i++) {
        layout->materials[i] = (uint8_t)labels[i].material;
    }
    for (uint32_t i = 0; layout->handles && i < count; i++) {
        layout->handles[i].id = labels[i].handle;
    }
    for (uint32_t i = 0; layout->users && i < count; i++) {
        layout->users[i] = labels[i].user;
    }
}

bw_status bwi_liquid_read_particles(const bwi_liquid *liquid, const bw_particle_layout *given,
                                    uint32_t *count, bw_error *error) {
    bw_particle_layout layout = bw_particle_layout_default();
    bw_status status = bwi_sized_read(&layout, given, "bw_particle_layout", error);
    if (status != BW_OK ||
        (status = bwi_output_check(&layout.positions, 2, "positions", error)) != BW_OK ||
        (status = bwi_output_check(&layout.velocities, 2, "velocities", error)) != BW_OK) {
        return status;
    }
    *count = shown_count(liquid);
    bool has_buffers = layout.positions.data || layout.velocities.data || layout.colors ||
                       layout.materials || layout.handles || layout.users;
    if (has_buffers && layout.capacity < *count) {
        return bwi_fail(error, BW_ERROR_BUFFER_SIZE,
                        "the layout's capacity is %u, and the liquid has %u particles",
                        layout.capacity, *count);
    }
    copy_pairs(layout.positions, liquid->shown[0].positions, *count);
    copy_pairs(layout.velocities, liquid->shown[0].velocities, *count);
    copy_labels(&layout, liquid->shown[0].labels, *count);
    return BW_OK;
}

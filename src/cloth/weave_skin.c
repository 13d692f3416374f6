// Lays out skinning: of the particles by the bones, and of each render mesh by both.
#include "base/sort.h"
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

// Takes eight points for each batch. Returns the skin's frames, which are still sources, or null.
static uint32_t *lay_out_skin(bwi_skin *skin, const bwi_influences *influences,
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
    return holds_pins && lay_out_skin(&fabric->skin, &pattern->skin, fabric->particle_in,
                                      fabric->block_count, loom->arena);
}

// Sources are ranked with particles first, by slot, and bones after them.
static uint32_t rank_of(const bwi_fabric *fabric, uint32_t source) {
    uint32_t particle_count = fabric->pattern->info.particle_count;
    return source < particle_count ? fabric->slot_of[source]
                                   : fabric->block_count * BWI_LANES + source - particle_count;
}

// A vertex's three lowest ranks, so that sorting brings together the vertices of one triangle.
enum { RANK_BITS = 21, LAST_RANK = (1 << RANK_BITS) - 1 };

static uint64_t sort_key(const bwi_fabric *fabric, const bwi_influences *influences,
                         uint32_t vertex) {
    uint32_t lowest[3] = {LAST_RANK, LAST_RANK, LAST_RANK};
    size_t first = (size_t)vertex * influences->count;
    for (size_t i = first; i < first + influences->count; i++) {
        uint32_t rank = rank_of(fabric, influences->sources[i]);
        for (int place = 0; influences->weights[i] > 0 && place < 3; place++) {
            uint32_t displaced = max_u32(lowest[place], rank);
            lowest[place] = min_u32(lowest[place], rank);
            rank = displaced;
        }
    }
    return ((uint64_t)lowest[0] << RANK_BITS | lowest[1]) << RANK_BITS | lowest[2];
}

// Eight vertices for each batch: those that particles move, then those that bones alone do.
typedef struct vertex_order {
    uint32_t *vertices;
    uint32_t simulated_batches;
    uint32_t batch_count;
} vertex_order;

static void append_batches(vertex_order *order, const bwi_keyed *sorted, uint32_t count) {
    for (uint32_t i = 0; i < blocks_for(count) * BWI_LANES; i++) {
        order->vertices[order->batch_count * BWI_LANES + i] = sorted[min_u32(i, count - 1)].item;
    }
    order->batch_count += blocks_for(count);
}

static bool order_vertices(bwi_loom *loom, const bwi_binding *binding, vertex_order *order) {
    uint32_t count = binding->info.vertex_count;
    bwi_keyed *sorted = bwi_new(&loom->scratch, bwi_keyed, 2 * (size_t)count);
    *order = (vertex_order){.vertices = bwi_new(&loom->scratch, uint32_t, count + 2 * BWI_LANES)};
    if (!sorted || !order->vertices) {
        return false;
    }
    uint32_t simulated = 0;
    for (uint32_t vertex = 0; vertex < count; vertex++) {
        sorted[vertex] = (bwi_keyed){sort_key(loom->fabric, &binding->influences, vertex), vertex};
        simulated += sorted[vertex].key >> 2 * RANK_BITS < loom->fabric->block_count * BWI_LANES;
    }
    bwi_sort(sorted, sorted + count, count);
    append_batches(order, sorted, simulated);
    order->simulated_batches = order->batch_count;
    append_batches(order, sorted + simulated, count - simulated);
    bwi_arena_release(&loom->scratch, sorted);
    return true;
}

static bool copy_attributes(bwi_cover *cover, const bwi_binding *binding, const vertex_order *order,
                            bwi_arena *arena) {
    bwi_render_vertices *batches = bwi_new(arena, bwi_render_vertices, order->batch_count);
    bwi_render_tangents *tangents =
        binding->tangents ? bwi_new(arena, bwi_render_tangents, order->batch_count) : NULL;
    if (!batches || (binding->tangents && !tangents)) {
        return false;
    }
    for (uint32_t i = 0; i < order->batch_count * BWI_LANES; i++) {
        uint32_t vertex = order->vertices[i];
        uint32_t batch = i / BWI_LANES;
        uint32_t lane = i % BWI_LANES;
        batches[batch].vertices.lanes[lane] = vertex;
        vectors_set(&batches[batch].positions, lane, binding->positions[vertex]);
        vectors_set(&batches[batch].normals, lane, binding->normals[vertex]);
        if (tangents) {
            const float *tangent = binding->tangents + 4 * (size_t)vertex;
            vectors_set(&tangents[batch].directions, lane, vec3_load(tangent));
            tangents[batch].signs.lanes[lane] = tangent[3];
        }
    }
    cover->vertices = batches;
    cover->tangents = tangents;
    return true;
}

// Where a block or a bone has its frames, and in which panel, counted from 1.
typedef struct seat {
    uint32_t panel;
    uint32_t frame;
} seat;

typedef struct panel_cutter {
    const bwi_fabric *fabric;
    seat *seats; // For each block, then each bone.
    bwi_panel *panels;
    bwi_frame_source *sources;
    uint32_t panel_count;
    uint32_t source_count;
    uint32_t frame_count; // in the last panel
} panel_cutter;

static uint32_t seat_index(const bwi_fabric *fabric, uint32_t rank) {
    uint32_t slot_count = fabric->block_count * BWI_LANES;
    return rank < slot_count ? rank / BWI_LANES : fabric->block_count + rank - slot_count;
}

// Gives a source a place in the last panel, and returns its frame there.
static uint32_t seat_source(panel_cutter *cutter, uint32_t source) {
    uint32_t rank = rank_of(cutter->fabric, source);
    uint32_t index = seat_index(cutter->fabric, rank);
    bool is_bone = index >= cutter->fabric->block_count;
    if (cutter->seats[index].panel != cutter->panel_count) {
        cutter->seats[index] = (seat){cutter->panel_count, cutter->frame_count};
        cutter->sources[cutter->source_count++] =
            (bwi_frame_source){is_bone ? index - cutter->fabric->block_count : index, is_bone};
        cutter->panels[cutter->panel_count - 1].sources.count++;
        cutter->frame_count += is_bone ? 1 : BWI_LANES;
    }
    return cutter->seats[index].frame + (is_bone ? 0 : rank % BWI_LANES);
}

// Turns the sources of batches from `first` up to `end` into frames, starting a panel whenever the
// next batch might not fit.
static void cut_panels(panel_cutter *cutter, const bwi_skin *skin, uint32_t *frames, uint32_t first,
                       uint32_t end) {
    for (uint32_t i = first; i < end; i++) {
        bwi_span batch = skin->batches[i];
        if (i == first || cutter->frame_count + batch.count * BWI_LANES > BWI_PANEL_FRAMES) {
            cutter->panels[cutter->panel_count++] = (bwi_panel){{cutter->source_count, 0}, {i, 0}};
            cutter->frame_count = 0;
        }
        cutter->panels[cutter->panel_count - 1].batches.count++;
        for (uint32_t entry = batch.first; entry < batch.first + batch.count; entry++) {
            frames[entry] = seat_source(cutter, frames[entry]);
        }
    }
}

static bool weave_cover(bwi_loom *loom, const bwi_binding *binding, bwi_cover *cover) {
    vertex_order order;
    if (!order_vertices(loom, binding, &order) ||
        !copy_attributes(cover, binding, &order, loom->arena)) {
        return false;
    }
    uint32_t *frames = lay_out_skin(&cover->skin, &binding->influences, order.vertices,
                                    order.batch_count, loom->arena);
    size_t most_sources = (size_t)order.batch_count * BWI_LANES * binding->influences.count;
    bwi_arena scratch = bwi_arena_sibling(loom->arena);
    panel_cutter cutter = {
        .fabric = loom->fabric,
        .seats = bwi_new(&scratch, seat, loom->fabric->block_count + loom->pattern->bone_count),
        .panels = bwi_new(&scratch, bwi_panel, order.batch_count),
        .sources = bwi_new(&scratch, bwi_frame_source, most_sources)};
    if (frames && cutter.seats && cutter.panels && cutter.sources) {
        cut_panels(&cutter, &cover->skin, frames, 0, order.simulated_batches);
        cover->simulated_panel_count = cutter.panel_count;
        cut_panels(&cutter, &cover->skin, frames, order.simulated_batches, order.batch_count);
        cover->panel_count = cutter.panel_count;
        cover->panels =
            bwi_arena_copy(loom->arena, cutter.panels, cutter.panel_count, sizeof(bwi_panel));
        cover->sources = bwi_arena_copy(loom->arena, cutter.sources, cutter.source_count,
                                        sizeof(bwi_frame_source));
    }
    bwi_arena_free(&scratch);
    return cover->panels && cover->sources;
}

static void measure_binding(bwi_fabric *fabric, const bwi_binding *binding,
                            bwi_bounds *bone_bounds) {
    const bw_cloth_info *info = &fabric->pattern->info;
    const bwi_influences *influences = &binding->influences;
    for (size_t i = 0; i < (size_t)binding->info.vertex_count * influences->count; i++) {
        bw_vec3 position = binding->positions[i / influences->count];
        uint32_t source = influences->sources[i];
        if (influences->weights[i] == 0) {
            continue;
        }
        if (source < info->particle_count) {
            float distance = vec3_distance(position, info->rest_positions[source]);
            fabric->cover_margin = max_float(fabric->cover_margin, distance);
        } else {
            bwi_bounds *bounds = &bone_bounds[source - info->particle_count];
            *bounds = bounds_with(*bounds, position);
        }
    }
}

bool bwi_weave_covers(bwi_loom *loom) {
    const bwi_pattern *pattern = loom->pattern;
    bwi_cover *covers = bwi_new(loom->arena, bwi_cover, pattern->info.mesh_count);
    bwi_bounds *bone_bounds = bwi_new(loom->arena, bwi_bounds, pattern->bone_count);
    if (!covers || !bone_bounds) {
        return false;
    }
    for (uint32_t bone = 0; bone < pattern->bone_count; bone++) {
        bone_bounds[bone] = bounds_empty();
    }
    for (uint32_t mesh = 0; mesh < pattern->info.mesh_count; mesh++) {
        if (!weave_cover(loom, &pattern->bindings[mesh], &covers[mesh])) {
            return false;
        }
        measure_binding(loom->fabric, &pattern->bindings[mesh], bone_bounds);
    }
    loom->fabric->covers = covers;
    loom->fabric->bone_bounds = bone_bounds;
    return true;
}

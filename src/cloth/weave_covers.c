// Lays out each render mesh for deforming.
//
// Every frame that a vertex can follow has a rank: the slots of all the outfit's cloths come first,
// in order, and then this cloth's bones.
#include "base/sort.h"
#include "cloth/weave.h"

typedef struct cover_loom {
    bwi_fabric *fabric;
    const bwi_fabric *fabrics;    // The outfit's.
    const uint32_t *first_blocks; // Of each fabric, among them all, and then their total.
    uint32_t block_total;
    bwi_arena *arena;
    bwi_arena scratch; // For one mesh.
} cover_loom;

static uint32_t owner_of(const bwi_fabric *fabric, const bwi_binding *binding, size_t influence) {
    return binding->cloths ? binding->cloths[influence] : fabric->index;
}

// The binding's influences, with ranks for sources. They are null when memory runs out.
static bwi_influences rank_influences(cover_loom *loom, const bwi_binding *binding) {
    size_t count = (size_t)binding->info.vertex_count * binding->influences.count;
    uint32_t *ranks = bwi_new(&loom->scratch, uint32_t, count);
    for (size_t i = 0; ranks && i < count; i++) {
        const bwi_fabric *owner = &loom->fabrics[owner_of(loom->fabric, binding, i)];
        uint32_t source = binding->influences.sources[i];
        uint32_t particle_count = owner->pattern->info.particle_count;
        ranks[i] = source < particle_count
                       ? loom->first_blocks[owner->index] * BWI_LANES + owner->slot_of[source]
                       : loom->block_total * BWI_LANES + source - particle_count;
    }
    return (bwi_influences){binding->influences.count, ranks, binding->influences.weights};
}

// A vertex's lowest rank, and then the low bits of its next three, so that sorting brings together
// the vertices that follow the same particles.
static uint64_t sort_key(const bwi_influences *ranked, uint32_t vertex) {
    uint32_t lowest[4] = {UINT32_MAX, UINT32_MAX, UINT32_MAX, UINT32_MAX};
    size_t first = (size_t)vertex * ranked->count;
    for (size_t i = first; i < first + ranked->count; i++) {
        uint32_t rank = ranked->sources[i];
        for (int place = 0; ranked->weights[i] > 0 && place < 4; place++) {
            uint32_t displaced = max_u32(lowest[place], rank);
            lowest[place] = min_u32(lowest[place], rank);
            rank = displaced;
        }
    }
    return (uint64_t)lowest[0] << 32 | lowest[1] << 21 | (lowest[2] & 0x7ffU) << 10 |
           (lowest[3] & 0x3ffU);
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

static bool order_vertices(cover_loom *loom, const bwi_influences *ranked, uint32_t count,
                           vertex_order *order) {
    bwi_keyed *sorted = bwi_new(&loom->scratch, bwi_keyed, 2 * (size_t)count);
    *order = (vertex_order){.vertices = bwi_new(&loom->scratch, uint32_t, count + 2 * BWI_LANES)};
    if (!sorted || !order->vertices) {
        return false;
    }
    uint32_t simulated = 0;
    for (uint32_t vertex = 0; vertex < count; vertex++) {
        sorted[vertex] = (bwi_keyed){sort_key(ranked, vertex), vertex};
        simulated += sorted[vertex].key >> 32 < loom->block_total * BWI_LANES;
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
    const cover_loom *loom;
    seat *seats; // For each block, then each bone.
    bwi_panel *panels;
    bwi_frame_source *sources;
    uint32_t panel_count;
    uint32_t source_count;
    uint32_t frame_count; // in the last panel
} panel_cutter;

static bwi_frame_source source_at(const cover_loom *loom, uint32_t seat_index) {
    if (seat_index >= loom->block_total) {
        return (bwi_frame_source){BW_NONE, seat_index - loom->block_total};
    }
    uint32_t cloth = 0;
    while (seat_index >= loom->first_blocks[cloth + 1]) {
        cloth++;
    }
    return (bwi_frame_source){cloth, seat_index - loom->first_blocks[cloth]};
}

// Gives a rank a place in the last panel, and returns its frame there.
static uint32_t seat_rank(panel_cutter *cutter, uint32_t rank) {
    uint32_t block_total = cutter->loom->block_total;
    bool is_bone = rank >= block_total * BWI_LANES;
    uint32_t index = is_bone ? block_total + rank - block_total * BWI_LANES : rank / BWI_LANES;
    if (cutter->seats[index].panel != cutter->panel_count) {
        cutter->seats[index] = (seat){cutter->panel_count, cutter->frame_count};
        cutter->sources[cutter->source_count++] = source_at(cutter->loom, index);
        cutter->panels[cutter->panel_count - 1].sources.count++;
        cutter->frame_count += is_bone ? 1 : BWI_LANES;
    }
    return cutter->seats[index].frame + (is_bone ? 0 : rank % BWI_LANES);
}

// Turns the ranks of batches from `first` up to `end` into frames, starting a panel whenever the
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
            frames[entry] = seat_rank(cutter, frames[entry]);
        }
    }
}

static bool weave_cover(cover_loom *loom, const bwi_binding *binding, bwi_cover *cover) {
    bwi_influences ranked = rank_influences(loom, binding);
    vertex_order order;
    if (!ranked.sources || !order_vertices(loom, &ranked, binding->info.vertex_count, &order) ||
        !copy_attributes(cover, binding, &order, loom->arena)) {
        return false;
    }
    uint32_t *frames =
        bwi_weave_influences(&cover->skin, &ranked, order.vertices, order.batch_count, loom->arena);
    size_t seat_count = (size_t)loom->block_total + loom->fabric->pattern->bone_count;
    size_t most_sources = (size_t)order.batch_count * BWI_LANES * ranked.count;
    panel_cutter cutter = {.loom = loom,
                           .seats = bwi_new(&loom->scratch, seat, seat_count),
                           .panels = bwi_new(&loom->scratch, bwi_panel, order.batch_count),
                           .sources = bwi_new(&loom->scratch, bwi_frame_source, most_sources)};
    if (!frames || !cutter.seats || !cutter.panels || !cutter.sources) {
        return false;
    }
    cut_panels(&cutter, &cover->skin, frames, 0, order.simulated_batches);
    cover->simulated_panel_count = cutter.panel_count;
    cut_panels(&cutter, &cover->skin, frames, order.simulated_batches, order.batch_count);
    cover->panel_count = cutter.panel_count;
    cover->panels =
        bwi_arena_copy(loom->arena, cutter.panels, cutter.panel_count, sizeof(bwi_panel));
    cover->sources =
        bwi_arena_copy(loom->arena, cutter.sources, cutter.source_count, sizeof(bwi_frame_source));
    return cover->panels && cover->sources;
}

static void add_lender(bwi_fabric *fabric, uint32_t *lenders, uint32_t cloth) {
    for (uint32_t i = 0; i < fabric->lender_count; i++) {
        if (lenders[i] == cloth) {
            return;
        }
    }
    lenders[fabric->lender_count++] = cloth;
}

static void measure_binding(const cover_loom *loom, const bwi_binding *binding,
                            bwi_bounds *bone_bounds, uint32_t *lenders) {
    bwi_fabric *fabric = loom->fabric;
    const bwi_influences *influences = &binding->influences;
    for (size_t i = 0; i < (size_t)binding->info.vertex_count * influences->count; i++) {
        uint32_t owner = owner_of(fabric, binding, i);
        const bw_cloth_info *info = &loom->fabrics[owner].pattern->info;
        bw_vec3 position = binding->positions[i / influences->count];
        uint32_t source = influences->sources[i];
        if (influences->weights[i] == 0) {
            continue;
        }
        if (source < info->particle_count) {
            float distance = vec3_distance(position, info->rest_positions[source]);
            fabric->cover_margin = max_float(fabric->cover_margin, distance);
            add_lender(fabric, lenders, owner);
        } else {
            bwi_bounds *bounds = &bone_bounds[source - info->particle_count];
            *bounds = bounds_with(*bounds, position);
        }
    }
}

static bool weave_covers(cover_loom *loom, uint32_t cloth_count) {
    bwi_fabric *fabric = loom->fabric;
    const bwi_pattern *pattern = fabric->pattern;
    bwi_cover *covers = bwi_new(loom->arena, bwi_cover, pattern->info.mesh_count);
    bwi_bounds *bone_bounds = bwi_new(loom->arena, bwi_bounds, pattern->bone_count);
    uint32_t *lenders = bwi_new(loom->arena, uint32_t, cloth_count);
    if (!covers || !bone_bounds || !lenders) {
        return false;
    }
    fabric->covers = covers;
    fabric->bone_bounds = bone_bounds;
    fabric->lenders = lenders;
    add_lender(fabric, lenders, fabric->index);
    for (uint32_t bone = 0; bone < pattern->bone_count; bone++) {
        bone_bounds[bone] = bounds_empty();
    }
    bool woven = true;
    for (uint32_t mesh = 0; woven && mesh < pattern->info.mesh_count; mesh++) {
        measure_binding(loom, &pattern->bindings[mesh], bone_bounds, lenders);
        woven = weave_cover(loom, &pattern->bindings[mesh], &covers[mesh]);
        bwi_arena_free(&loom->scratch);
    }
    return woven;
}

bool bwi_weave_covers(bwi_fabric *fabrics, uint32_t count, bwi_arena *arena) {
    uint32_t *first_blocks = bwi_new(arena, uint32_t, count + 1);
    bool woven = first_blocks != NULL;
    for (uint32_t i = 0; woven && i < count; i++) {
        first_blocks[i + 1] = first_blocks[i] + fabrics[i].block_count;
    }
    for (uint32_t i = 0; woven && i < count; i++) {
        cover_loom loom = {&fabrics[i],         fabrics, first_blocks,
                           first_blocks[count], arena,   bwi_arena_sibling(arena)};
        woven = weave_covers(&loom, count);
    }
    bwi_arena_release(arena, first_blocks);
    return woven;
}

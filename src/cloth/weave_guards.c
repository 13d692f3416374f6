// Backstops, collider planes and layers, laid out by block.
#include "cloth/guards.h"

#include "base/sort.h"
#include "cloth/outfit.h"
#include "mesh/topology.h"
#include "mesh/triangle.h"

typedef struct guard_loom {
    bw_outfit *outfit;
    bwi_fabric *fabrics;
    bwi_guards *guards;
    bwi_arena scratch;
} guard_loom;

static bool weave_outwards(guard_loom *loom, uint32_t cloth) {
    const bwi_fabric *fabric = &loom->fabrics[cloth];
    bwi_vectors *outwards = bwi_new(&loom->outfit->arena, bwi_vectors, fabric->moving_blocks);
    for (uint32_t slot = 0; outwards && slot < fabric->moving_blocks * BWI_LANES; slot++) {
        vectors_set(outwards, slot, fabric->pattern->outwards[fabric->particle_in[slot]]);
    }
    loom->guards[cloth].outwards = outwards;
    return outwards != NULL;
}

// Spare lanes follow the one that they repeat, and are guarded as it is.
static uint32_t end_of_repeats(const bwi_fabric *fabric, uint32_t slot) {
    uint32_t end = slot + 1;
    while (end % BWI_LANES != 0 && fabric->particle_in[end] == fabric->particle_in[slot]) {
        end++;
    }
    return end;
}

// Sorts, and returns how many different keys there are.
static uint32_t sort_into_batches(bwi_keyed *keys, uint32_t count) {
    bwi_sort(keys, keys + count, count);
    uint32_t batches = 0;
    for (uint32_t i = 0; i < count; i++) {
        batches += i == 0 || keys[i].key != keys[i - 1].key;
    }
    return batches;
}

static bwi_keyed key_of(uint32_t first, uint32_t second, uint32_t item) {
    return (bwi_keyed){(uint64_t)first << 32 | second, item};
}

static uint32_t block_of(const bwi_fabric *fabric, uint32_t particle) {
    return fabric->slot_of[particle] / BWI_LANES;
}

static bool weave_fences(guard_loom *loom, uint32_t cloth) {
    const bwi_fabric *fabric = &loom->fabrics[cloth];
    const bwi_pattern *pattern = fabric->pattern;
    bwi_keyed *keys = bwi_new(&loom->scratch, bwi_keyed, 2 * (size_t)pattern->plane_count);
    for (uint32_t i = 0; keys && i < pattern->plane_count; i++) {
        keys[i] =
            key_of(block_of(fabric, pattern->planes[i].particle), pattern->planes[i].collider, i);
    }
    uint32_t count = keys ? sort_into_batches(keys, pattern->plane_count) : 0;
    bwi_fences *fences = keys ? bwi_new(&loom->outfit->arena, bwi_fences, count) : NULL;
    for (uint32_t i = 0, batch = 0; fences && i < pattern->plane_count; i++) {
        const bwi_collider_plane *plane = &pattern->planes[keys[i].item];
        uint32_t first = fabric->slot_of[plane->particle];
        batch += i > 0 && keys[i].key != keys[i - 1].key;
        fences[batch].block = first / BWI_LANES;
        fences[batch].joint = loom->outfit->colliders[plane->collider].joint;
        for (uint32_t slot = first; slot < end_of_repeats(fabric, first); slot++) {
            vectors_set(&fences[batch].points, slot % BWI_LANES, plane->point);
            vectors_set(&fences[batch].normals, slot % BWI_LANES, plane->normal);
            fences[batch].paired.lanes[slot % BWI_LANES] = 1;
        }
    }
    bwi_span *spans = bwi_new(&loom->outfit->arena, bwi_span, fabric->moving_blocks);
    for (uint32_t i = count; fences && spans && i-- > 0;) {
        spans[fences[i].block] = (bwi_span){i, spans[fences[i].block].count + 1};
    }
    loom->guards[cloth].fence_count = count;
    loom->guards[cloth].fences = fences;
    loom->guards[cloth].fence_spans = spans;
    return fences && spans;
}

static bool weave_tiles(guard_loom *loom, uint32_t cloth) {
    const bwi_fabric *fabric = &loom->fabrics[cloth];
    const bw_cloth_info *info = &fabric->pattern->info;
    bwi_topology topology;
    bwi_tile *tiles = bwi_new(&loom->outfit->arena, bwi_tile, info->triangle_count);
    if (!tiles || !bwi_topology_build(&topology, info->triangles, info->triangle_count,
                                      info->particle_count, &loom->scratch)) {
        return false;
    }
    // A neighbour that is wound the other way would turn the outside in, so it is a border.
    for (uint32_t corner = 0; corner < 3 * info->triangle_count; corner++) {
        uint32_t edge = corner_next(corner);
        uint32_t twin = topology.twins[edge];
        bool joins = twin != BW_NONE && info->triangles[twin] != info->triangles[edge];
        tiles[corner / 3].corners[corner % 3] = fabric->slot_of[info->triangles[corner]];
        tiles[corner / 3].neighbours[corner % 3] = joins ? twin / 3 : BW_NONE;
    }
    loom->guards[cloth].tiles = tiles;
    return true;
}

static void fill_seat(const guard_loom *loom, const bwi_fabric *fabric, uint32_t particle,
                      bwi_seats *seats) {
    const bwi_layer_seat *seat = &fabric->pattern->seats[particle];
    const bw_cloth_info *lower = &loom->fabrics[seat->cloth].pattern->info;
    const uint32_t *corners = lower->triangles + 3 * (size_t)seat->triangle;
    const float weights[3] = {1 - seat->u - seat->v, seat->u, seat->v};
    bw_vec3 normal = vec3_unit(triangle_cross(lower->rest_positions, corners));
    bw_vec3 offset = vec3_sub(fabric->pattern->info.rest_positions[particle],
                              triangle_point(lower->rest_positions, corners, weights));
    uint32_t first = fabric->slot_of[particle];
    seats->block = first / BWI_LANES;
    for (uint32_t slot = first; slot < end_of_repeats(fabric, first); slot++) {
        uint32_t lane = slot % BWI_LANES;
        seats->u.lanes[lane] = seat->u;
        seats->v.lanes[lane] = seat->v;
        seats->heights.lanes[lane] = vec3_dot(offset, normal);
        seats->slacks.lanes[lane] = vec3_length(vec3_cross(offset, normal));
        seats->sides.lanes[lane] = seat->on_back ? -1.0f : 1;
        seats->tiles.lanes[lane] = seat->triangle;
    }
}

static bool weave_seats(guard_loom *loom, uint32_t cloth) {
    const bwi_fabric *fabric = &loom->fabrics[cloth];
    const bwi_pattern *pattern = fabric->pattern;
    bwi_keyed *keys = bwi_new(&loom->scratch, bwi_keyed, 2 * (size_t)pattern->info.particle_count);
    uint32_t count = 0;
    for (uint32_t i = 0; keys && i < pattern->info.particle_count; i++) {
        if (pattern->seats[i].cloth != BW_NONE) {
            keys[count++] = key_of(pattern->seats[i].cloth, block_of(fabric, i), i);
        }
    }
    bwi_arena *arena = &loom->outfit->arena;
    bwi_seats *seats = keys ? bwi_new(arena, bwi_seats, sort_into_batches(keys, count)) : NULL;
    bwi_underlay *underlays =
        bwi_new(arena, bwi_underlay, min_u32(count, loom->outfit->cloth_count));
    bwi_guards *guards = &loom->guards[cloth];
    guards->underlays = underlays;
    bool ok = seats && underlays;
    for (uint32_t i = 0; ok && i < count; i++) {
        uint32_t lower = pattern->seats[keys[i].item].cloth;
        bool starts_batch = i == 0 || keys[i].key != keys[i - 1].key;
        seats += i > 0 && starts_batch;
        if (i == 0 || underlays[guards->underlay_count - 1].cloth != lower) {
            underlays[guards->underlay_count++] = (bwi_underlay){lower, 0, seats};
            ok = loom->guards[lower].tiles || weave_tiles(loom, lower);
        }
        underlays[guards->underlay_count - 1].count += starts_batch;
        fill_seat(loom, fabric, keys[i].item, seats);
    }
    return ok;
}

static bool order_layers(guard_loom *loom) {
    bw_outfit *outfit = loom->outfit;
    uint32_t count = outfit->cloth_count;
    bwi_keyed *keys = bwi_new(&loom->scratch, bwi_keyed, 2 * (size_t)count);
    uint32_t *order = bwi_new(&outfit->arena, uint32_t, count);
    if (!keys || !order) {
        return false;
    }
    for (uint32_t i = 0; i < count; i++) {
        keys[i] = (bwi_keyed){outfit->patterns[i].layer, i};
    }
    bwi_sort(keys, keys + count, count);
    for (uint32_t i = 0; i < count; i++) {
        order[i] = keys[i].item;
    }
    outfit->order = order;
    return true;
}

bool bwi_weave_guards(bw_outfit *outfit, bwi_fabric *fabrics) {
    guard_loom loom = {outfit, fabrics, bwi_new(&outfit->arena, bwi_guards, outfit->cloth_count),
                       bwi_arena_sibling(&outfit->arena)};
    bool ok = loom.guards && order_layers(&loom);
    for (uint32_t i = 0; ok && i < outfit->cloth_count; i++) {
        const bwi_pattern *pattern = &outfit->patterns[i];
        fabrics[i].guards = &loom.guards[i];
        ok = (!pattern->outwards || weave_outwards(&loom, i)) &&
             (!pattern->plane_count || weave_fences(&loom, i)) &&
             (!pattern->seats || weave_seats(&loom, i));
    }
    bwi_arena_free(&loom.scratch);
    return ok;
}

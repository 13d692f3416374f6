// Fabrics, volumes and render meshes, laid out as the shaders read them.
#include "vulkan/cloth_store.h"

_Static_assert(sizeof(bwi_device_fabric) == 128 && sizeof(bwi_device_patch) == 64 &&
                   sizeof(bwi_device_volume) == 64,
               "the shaders index these records by their sizes");

static const bw_cloth_parameter mapped_parameters[MAP_COUNT] = {
    [MAP_DENSITY] = BW_CLOTH_DENSITY,
    [MAP_TETHER_SLACK] = BW_CLOTH_TETHER_SLACK,
    [MAP_MAX_DISTANCE] = BW_CLOTH_MAX_DISTANCE,
    [MAP_DAMPING] = BW_CLOTH_DAMPING,
    [MAP_GRAVITY] = BW_CLOTH_GRAVITY,
    [MAP_DRAG] = BW_CLOTH_DRAG,
    [MAP_LIFT] = BW_CLOTH_LIFT,
    [MAP_FRICTION] = BW_CLOTH_FRICTION,
    [MAP_THICKNESS] = BW_CLOTH_THICKNESS,
    [MAP_SHAPE_FREQUENCY] = BW_CLOTH_SHAPE_FREQUENCY,
    [MAP_HOLD_SHAPE] = BW_CLOTH_HOLD_SHAPE,
    [MAP_WIND_DRAG] = BW_CLOTH_WIND_DRAG,
    [MAP_POSE_INERTIA] = BW_CLOTH_POSE_INERTIA,
    [MAP_WEIGHT] = BW_CLOTH_WEIGHT,
    [MAP_BACKSTOP] = BW_CLOTH_BACKSTOP,
    [MAP_LAYER_RADIUS] = BW_CLOTH_LAYER_RADIUS,
    [MAP_LAYER_GAP] = BW_CLOTH_LAYER_GAP};

uint32_t bwi_parcel_add(bwi_parcel *parcel, size_t bytes) {
    size_t at = round_up(parcel->units, 4);
    size_t end = at + units_for(bytes);
    uint32_t *words = parcel->arena.failed || end > UINT32_MAX / BWI_UNIT
                          ? NULL
                          : bwi_arena_reserve(&parcel->arena, parcel->words, end, BWI_UNIT);
    if (!words) {
        parcel->arena.failed = true;
        return 0;
    }
    memset(words + 4 * parcel->units, 0, bytes_in(end - parcel->units));
    parcel->words = words;
    parcel->units = end;
    return (uint32_t)at;
}

// These two put an item into an array, unless adding the array failed.
static void put_vector(bwi_parcel *parcel, uint32_t array, size_t index, bw_vec3 v, float w) {
    if (!parcel->arena.failed) {
        memcpy(parcel_at(parcel, array + index), (float[]){v.x, v.y, v.z, w}, BWI_UNIT);
    }
}

static void put_pair(bwi_parcel *parcel, uint32_t array, size_t index, uint32_t a, uint32_t b) {
    if (!parcel->arena.failed) {
        memcpy(parcel->words + 4 * (size_t)array + 2 * index, (uint32_t[]){a, b}, 2 * sizeof a);
    }
}

static uint32_t add_vectors(bwi_parcel *parcel, size_t count) {
    return bwi_parcel_add(parcel, bytes_in(count));
}

static uint32_t add_pairs(bwi_parcel *parcel, size_t count) {
    return bwi_parcel_add(parcel, count * 2 * sizeof(uint32_t));
}

static uint32_t moving_slots(const bwi_device_fabric *packed) {
    return blocks_for(packed->moving_count) * BWI_LANES;
}

static uint32_t pack_blocks(bwi_parcel *parcel, const bwi_vectors *blocks, uint32_t count) {
    uint32_t array = add_vectors(parcel, count);
    for (uint32_t slot = 0; slot < count; slot++) {
        put_vector(parcel, array, slot, vectors_get(blocks, slot), 0);
    }
    return array;
}

static void pack_skin(bwi_parcel *parcel, const bwi_fabric *fabric, bwi_device_fabric *packed) {
    const bwi_influences *skin = &fabric->pattern->skin;
    packed->influence_count = skin->count;
    packed->skin = add_pairs(parcel, (size_t)skin->count * packed->slot_count);
    for (uint32_t slot = 0; slot < packed->slot_count; slot++) {
        for (uint32_t i = 0; i < skin->count; i++) {
            size_t entry = (size_t)fabric->particle_in[slot] * skin->count + i;
            put_pair(parcel, packed->skin, (size_t)i * packed->slot_count + slot,
                     skin->weights[entry] > 0 ? skin->sources[entry] : 0,
                     float_bits(skin->weights[entry]));
        }
    }
}

// It comes straight after the rest positions.
static void pack_rings(bwi_parcel *parcel, const bwi_fabric *fabric, bwi_device_fabric *packed) {
    bwi_span last = fabric->rings[fabric->block_count - 1];
    uint32_t rest_axes = add_vectors(parcel, 3 * (size_t)packed->slot_count);
    packed->rings = add_pairs(parcel, packed->slot_count);
    packed->spokes = add_vectors(parcel, (size_t)(last.first + last.count) * BWI_LANES);
    for (uint32_t slot = 0, next = 0; slot < packed->slot_count; slot++) {
        uint32_t lane = slot % BWI_LANES;
        bwi_span ring = fabric->rings[slot / BWI_LANES];
        uint32_t first = next;
        for (const bwi_spokes *it = fabric->spokes + ring.first; ring.count-- > 0; it++) {
            if (it->slots.lanes[lane] != slot) {
                put_pair(parcel, packed->spokes + next, 0, it->slots.lanes[lane],
                         float_bits(it->u.lanes[lane]));
                put_pair(parcel, packed->spokes + next++, 1, float_bits(it->v.lanes[lane]), 0);
            }
        }
        put_pair(parcel, packed->rings, slot, first, next - first);
        for (uint32_t axis = 0; axis < 3; axis++) {
            put_vector(parcel, rest_axes, 3 * slot + axis,
                       vectors_get(&fabric->rest_axes[slot / BWI_LANES][axis], lane), 0);
        }
    }
}

static void pack_tethers(bwi_parcel *parcel, const bwi_fabric *fabric, bwi_device_fabric *packed) {
    packed->tethers = add_pairs(parcel, moving_slots(packed));
    for (uint32_t slot = 0; slot < moving_slots(packed); slot++) {
        const bwi_tethers *block = &fabric->tethers[slot / BWI_LANES];
        put_pair(parcel, packed->tethers, slot, slot_at(&block->anchors, slot % BWI_LANES),
                 float_bits(block->lengths.lanes[slot % BWI_LANES]));
    }
}

// Blocks are whole units, so the maps follow one another with no gap.
static void pack_maps(bwi_parcel *parcel, const bwi_fabric *fabric, bwi_device_fabric *packed) {
    size_t bytes = moving_slots(packed) * sizeof(float);
    uint32_t count = 0;
    for (uint32_t map = 0; map < MAP_COUNT; map++) {
        count += fabric->pattern->maps[mapped_parameters[map]] != NULL;
    }
    packed->maps = bwi_parcel_add(parcel, count * bytes);
    for (uint32_t map = 0, rank = 0; !parcel->arena.failed && map < MAP_COUNT; map++) {
        if (fabric->pattern->maps[mapped_parameters[map]]) {
            memcpy(parcel_at(parcel, packed->maps + rank++ * units_for(bytes)),
                   fabric->maps[mapped_parameters[map]].blocks, bytes);
            packed->map_mask |= 1U << map;
        }
    }
}

static uint32_t place_among(const uint32_t *numbers, uint32_t count, uint32_t wanted) {
    uint32_t place = 0;
    while (place < count && numbers[place] != wanted) {
        place++;
    }
    return place;
}

uint32_t bwi_list_plane_joints(const bwi_fabric *fabric, uint32_t *joints) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < fabric->guards->fence_count; i++) {
        uint32_t joint = fabric->guards->fences[i].joint;
        if (place_among(joints, count, joint) == count) {
            joints[count++] = joint;
        }
    }
    return count;
}

static void pack_fences(bwi_parcel *parcel, const bwi_resident *resident,
                        bwi_device_fabric *packed) {
    const bwi_guards *guards = resident->cloth->fabric->guards;
    packed->fence_spans = add_pairs(parcel, moving_slots(packed));
    packed->fences = add_vectors(parcel, 2 * (size_t)guards->fence_count * BWI_LANES);
    for (uint32_t slot = 0, next = 0; slot < moving_slots(packed); slot++) {
        uint32_t lane = slot % BWI_LANES;
        bwi_span span = guards->fence_spans[slot / BWI_LANES];
        uint32_t first = next;
        for (const bwi_fences *it = guards->fences + span.first; span.count-- > 0; it++) {
            if (it->paired.lanes[lane] > 0) {
                uint32_t joint =
                    place_among(resident->plane_joints, resident->plane_joint_count, it->joint);
                put_vector(parcel, packed->fences, 2 * next, vectors_get(&it->points, lane),
                           (float)(packed->bone_count + 1 + joint));
                put_vector(parcel, packed->fences, 2 * next++ + 1, vectors_get(&it->normals, lane),
                           0);
            }
        }
        put_pair(parcel, packed->fence_spans, slot, first, next - first);
    }
}

static void pack_seats(bwi_parcel *parcel, const bwi_guards *guards, bwi_device_fabric *packed) {
    packed->seats = add_vectors(parcel, 2 * (size_t)moving_slots(packed));
    for (uint32_t underlay = 0; underlay < guards->underlay_count; underlay++) {
        for (uint32_t i = 0; i < guards->underlays[underlay].count * BWI_LANES; i++) {
            const bwi_seats *it = &guards->underlays[underlay].seats[i / BWI_LANES];
            uint32_t lane = i % BWI_LANES;
            uint32_t at = packed->seats + 2 * (it->block * BWI_LANES + lane);
            if (it->sides.lanes[lane] != 0) {
                put_vector(parcel, at, 0,
                           vec3(it->u.lanes[lane], it->v.lanes[lane], it->heights.lanes[lane]),
                           it->slacks.lanes[lane]);
                put_pair(parcel, at + 1, 0, float_bits(it->sides.lanes[lane]),
                         it->tiles.lanes[lane]);
                put_pair(parcel, at + 1, 1, underlay, 0);
            }
        }
    }
}

static void pack_tiles(bwi_parcel *parcel, const bwi_fabric *fabric, bwi_device_fabric *packed) {
    uint32_t count = fabric->pattern->info.triangle_count;
    packed->tiles = add_vectors(parcel, 2 * (size_t)count);
    for (uint32_t i = 0; !parcel->arena.failed && i < count; i++) {
        const bwi_tile *tile = &fabric->guards->tiles[i];
        memcpy(parcel_at(parcel, packed->tiles + 2 * i), tile->corners, sizeof tile->corners);
        memcpy(parcel_at(parcel, packed->tiles + 2 * i + 1), tile->neighbours,
               sizeof tile->neighbours);
    }
}

static void pack_guards(bwi_parcel *parcel, const bwi_cloth *cloth, bwi_device_fabric *packed) {
    const bwi_guards *guards = cloth->fabric->guards;
    if (guards->outwards) {
        packed->outwards = pack_blocks(parcel, guards->outwards, moving_slots(packed));
    }
    if (guards->fence_count > 0) {
        pack_fences(parcel, cloth->resident, packed);
    }
    if (guards->underlay_count > 0) {
        pack_seats(parcel, guards, packed);
    }
    if (guards->tiles) {
        pack_tiles(parcel, cloth->fabric, packed);
    }
}

bool bwi_fabric_has_maps(const bwi_fabric *fabric) {
    bool any = false;
    for (uint32_t map = 0; map < MAP_COUNT; map++) {
        any |= fabric->pattern->maps[mapped_parameters[map]] != NULL;
    }
    return any;
}

void bwi_pack_fabric(bwi_parcel *parcel, const bwi_cloth *cloth, uint32_t patch_capacity) {
    const bwi_fabric *fabric = cloth->fabric;
    bwi_device_fabric packed = {.slot_count = slot_count_of(fabric),
                                .moving_count = fabric->moving_count,
                                .arrays = arrays_at(fabric),
                                .bone_count = fabric->pattern->bone_count,
                                .pose_count = cloth->resident->pose_count,
                                .typical_edge = fabric->typical_edge,
                                .longest_tether = fabric->longest_tether,
                                .widest_quad = fabric->widest_quad,
                                .highest_thickness = fabric->maps[BW_CLOTH_THICKNESS].highest};
    bwi_parcel_add(parcel, sizeof packed);
    packed.rest = pack_blocks(parcel, fabric->rest_positions, packed.slot_count);
    pack_rings(parcel, fabric, &packed);
    pack_skin(parcel, fabric, &packed);
    pack_maps(parcel, fabric, &packed);
    pack_guards(parcel, cloth, &packed);
    if (fabric->tethers) {
        pack_tethers(parcel, fabric, &packed);
    }
    if (!parcel->arena.failed) {
        memcpy(parcel->words, &packed, sizeof packed);
        bwi_pack_courses(parcel, fabric, patch_capacity);
    }
}

void bwi_pack_volume(bwi_parcel *parcel, const bw_volume *volume) {
    const bwi_hull *hull = &volume->hull;
    const bwi_field *field = &volume->field;
    const bwi_spine *spine = &volume->spine;
    bool is_hull = volume->kind == BW_SHAPE_HULL;
    bwi_device_volume packed = {
        spine->start,  spine->radius, vec3_scale(spine->direction, spine->length), spine->reach,
        field->origin, field->cell,   {hull->plane_count, hull->vertex_count},     spine->convex};
    size_t bytes = is_hull ? bytes_in(hull->plane_count) : field_node_count(field) * sizeof(float);
    if (!is_hull) {
        memcpy(packed.sizes, field->sizes, sizeof packed.sizes);
    }
    bwi_parcel_add(parcel, sizeof packed + bytes + (is_hull ? bytes_in(hull->vertex_count) : 0));
    if (parcel->arena.failed) {
        return;
    }
    uint32_t first = (uint32_t)units_for(sizeof packed);
    memcpy(parcel->words, &packed, sizeof packed);
    memcpy(parcel_at(parcel, first), is_hull ? (const void *)hull->planes : field->distances,
           bytes);
    for (uint32_t i = 0; is_hull && i < hull->vertex_count; i++) {
        put_vector(parcel, first + hull->plane_count, i, hull->vertices[i], 0);
    }
}

// The link that has the influence's frame, above its number there. The bones have the last link.
static uint32_t frame_of(const bwi_cloth *cloth, const bwi_binding *binding, size_t influence) {
    const bwi_fabric *fabric = cloth->fabric;
    uint32_t owner = binding->cloths ? binding->cloths[influence] : fabric->index;
    const bwi_fabric *lender = cloth_beside(cloth, owner)->fabric;
    uint32_t source = binding->influences.sources[influence];
    uint32_t particle_count = lender->pattern->info.particle_count;
    if (source >= particle_count) {
        return fabric->lender_count << SLOT_BITS | (source - particle_count);
    }
    return place_among(fabric->lenders, fabric->lender_count, owner) << SLOT_BITS |
           lender->slot_of[source];
}

void bwi_pack_mesh(bwi_parcel *parcel, const bwi_cloth *cloth, uint32_t mesh) {
    const bwi_binding *binding = &cloth->fabric->pattern->bindings[mesh];
    const bwi_influences *influences = &binding->influences;
    uint32_t count = binding->info.vertex_count;
    add_pairs(parcel, (size_t)count * (6 + influences->count) + 1);
    for (uint32_t vertex = 0; vertex < count; vertex++) {
        put_vector(parcel, 0, vertex, binding->positions[vertex], 0);
        put_vector(parcel, count, vertex, binding->normals[vertex], 0);
        if (binding->tangents) {
            const float *tangent = binding->tangents + 4 * (size_t)vertex;
            put_vector(parcel, 2 * count, vertex, vec3_load(tangent), tangent[3]);
        }
        for (uint32_t i = 0; i < influences->count; i++) {
            size_t entry = (size_t)vertex * influences->count + i;
            if (influences->weights[entry] > 0) {
                put_pair(parcel, 3 * count, (size_t)i * count + vertex,
                         frame_of(cloth, binding, entry), float_bits(influences->weights[entry]));
            }
        }
    }
}

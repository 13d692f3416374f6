// A fabric's hinges and quads for the device, in the colours that the CPU solves them in: all
// together, and cut into patches.
#include "vulkan/cloth_store.h"

// A constraint is a lane of a batch.
typedef struct constraint {
    uint32_t lane; // Counted through all batches.
    uint32_t colour;
    uint32_t slots[4];
} constraint;

typedef struct constraints {
    uint32_t count;
    uint32_t colour_count;
    constraint *items;      // By colour.
    uint32_t *first_around; // For each moving slot, and one more, into the next.
    uint32_t *around;
} constraints;

typedef struct cutter {
    bwi_parcel *parcel;
    const bwi_fabric *fabric;
    bwi_arena scratch;
    constraints kinds[2];
    uint32_t capacity;

    // The patch in hand.
    uint32_t *places; // Of each slot in it, or BW_NONE.
    uint32_t *slots;
    constraint *chosen;
    bool *is_chosen;
    bwi_device_patch *patches;
} cutter;

static const bwi_colours *colours_of(const bwi_fabric *fabric, uint32_t kind) {
    return kind == HINGES ? &fabric->hinge_colours : &fabric->quad_colours;
}

// Spare lanes, which repeat the one before, are left out.
static void list_constraints(cutter *self, uint32_t kind) {
    const bwi_colours *colours = colours_of(self->fabric, kind);
    constraints *list = &self->kinds[kind];
    list->colour_count = colours->count;
    list->items = bwi_new(&self->scratch, constraint, (size_t)colours->batch_count * BWI_LANES);
    for (uint32_t colour = 0; list->items && colour < colours->count; colour++) {
        for (uint32_t lane = colours->starts[colour] * BWI_LANES;
             lane < colours->starts[colour + 1] * BWI_LANES; lane++) {
            const bwi_indices *corners = kind == HINGES
                                             ? self->fabric->hinges[lane / BWI_LANES].corners
                                             : self->fabric->quads[lane / BWI_LANES].corners;
            constraint *it = &list->items[list->count];
            *it = (constraint){lane, colour, {0}};
            for (int i = 0; i < 4; i++) {
                it->slots[i] = slot_at(&corners[i], lane % BWI_LANES);
            }
            list->count +=
                lane % BWI_LANES == 0 || memcmp(it->slots, it[-1].slots, sizeof it->slots) != 0;
        }
    }
}

static void describe_hinge(const bwi_fabric *fabric, const constraint *hinge, float rows[][4]) {
    uint32_t index = hinge->lane;
    const bwi_hinges *it = &fabric->hinges[index / BWI_LANES];
    uint32_t lane = index % BWI_LANES;
    const bwi_floats *shape[4] = {&it->b, &it->c, &it->d, &it->rest_fold};
    rows[0][3] = it->frequency_square.lanes[lane];
    for (int i = 0; i < 4; i++) {
        rows[1][i] = shape[i]->lanes[lane];
        rows[2][i] = it->shares[i].lanes[lane];
    }
}

// The diagonal's three numbers fill the fourth places of the first three sides. The fourth's has
// how far through the pass the CPU solves it, which is a batch early unless that starts its colour.
static void describe_quad(const bwi_fabric *fabric, const constraint *quad, float rows[][4]) {
    uint32_t index = quad->lane;
    uint32_t batch = index / BWI_LANES;
    uint32_t lane = index % BWI_LANES;
    const bwi_quad_softness *softness = &fabric->quad_softness[batch];
    rows[0][3] = (float)batch / (float)fabric->quad_colours.batch_count;
    rows[4][3] = (float)(batch - (batch > fabric->quad_colours.starts[quad->colour])) /
                 (float)fabric->quad_colours.batch_count;
    for (int link = 0; link < BWI_QUAD_LINKS; link++) {
        const bwi_links *it = &fabric->quads[batch].links[link];
        const bwi_floats *numbers[3] = {&it->rest_square, &it->start_share, &it->end_share};
        bool diagonal = link == BWI_QUAD_DIAGONAL;
        for (int i = 0; i < 3; i++) {
            *(diagonal ? &rows[1 + i][3] : &rows[link][i]) = numbers[i]->lanes[lane];
        }
        *(diagonal ? &rows[6][0] : &rows[5][link - 1]) = softness->stretch[link].lanes[lane];
    }
    rows[6][1] = softness->shear.lanes[lane];
    rows[6][2] = fabric->facets[batch].thickness.lanes[lane];
    rows[6][3] = fabric->facets[batch].friction.lanes[lane];
}

// Shared memory serves eight points at once if no two have the same slot, counted around from 0 to
// 7. Order within a colour changes no result, so each run of eight is picked to come near that.
static void spread_over_banks(constraint *items, uint32_t count) {
    enum { BANKS = 8, LOOKAHEAD = 96 };
    uint8_t uses[4][BANKS];
    for (uint32_t place = 0; place < count; place++) {
        if (place % BANKS == 0) {
            memset(uses, 0, sizeof uses);
        }
        uint32_t best = place;
        uint32_t least = UINT32_MAX;
        for (uint32_t i = place; least > 0 && i < min_u32(place + LOOKAHEAD, count); i++) {
            uint32_t clashes = 0;
            for (int corner = 0; corner < 4; corner++) {
                uint32_t used = uses[corner][items[i].slots[corner] % BANKS];
                clashes += used * used;
            }
            best = clashes < least ? i : best;
            least = min_u32(clashes, least);
        }
        constraint picked = items[best];
        items[best] = items[place];
        items[place] = picked;
        for (int corner = 0; corner < 4; corner++) {
            uses[corner][picked.slots[corner] % BANKS]++;
        }
    }
}

// The items are in order of colour.
static bwi_course pack_course(cutter *self, uint32_t kind, constraint *items, uint32_t count,
                              bool in_shared_memory) {
    bwi_parcel *parcel = self->parcel;
    uint32_t arrays = kind == HINGES ? HINGE_ARRAYS : QUAD_ARRAYS;
    bwi_course course = {.count = count};
    course.starts = bwi_parcel_add(parcel, (self->kinds[kind].colour_count + 1) * sizeof(uint32_t));
    course.items = bwi_parcel_add(parcel, bytes_in((size_t)arrays * count));
    for (uint32_t first = 0, end = 0; !parcel->arena.failed && first < count; first = end) {
        while (end < count && items[end].colour == items[first].colour) {
            end++;
        }
        ((uint32_t *)parcel_at(parcel, course.starts))[++course.colour_count] = end;
        spread_over_banks(items + first, in_shared_memory ? end - first : 0);
    }
    for (uint32_t i = 0; !parcel->arena.failed && i < count; i++) {
        const uint32_t *slots = items[i].slots;
        const uint32_t words[3] = {slots[0] | slots[3] << SLOT_BITS,
                                   slots[1] | slots[3] >> (32 - SLOT_BITS) << SLOT_BITS, slots[2]};
        float rows[QUAD_ARRAYS][4] = {{0}};
        (kind == HINGES ? describe_hinge : describe_quad)(self->fabric, &items[i], rows);
        memcpy(rows[0], words, sizeof words);
        for (uint32_t row = 0; row < arrays; row++) {
            memcpy(parcel_at(parcel, course.items + (size_t)row * count + i), rows[row], BWI_UNIT);
        }
    }
    return course;
}

static void index_by_slot(cutter *self, constraints *list) {
    uint32_t moving = self->fabric->moving_count;
    uint32_t *first = bwi_new(&self->scratch, uint32_t, slot_count_of(self->fabric) + 2);
    list->first_around = first;
    list->around = bwi_new(&self->scratch, uint32_t, 4 * (size_t)list->count);
    if (!first || !list->around) {
        return;
    }
    for (uint32_t i = 0; i < 4 * list->count; i++) {
        uint32_t slot = list->items[i / 4].slots[i % 4];
        first[slot + 2] += slot < moving;
    }
    for (uint32_t slot = 0; slot < slot_count_of(self->fabric); slot++) {
        first[slot + 2] += first[slot + 1];
    }
    for (uint32_t i = 0; i < 4 * list->count; i++) {
        uint32_t slot = list->items[i / 4].slots[i % 4];
        if (slot < moving) {
            list->around[first[slot + 1]++] = i / 4;
        }
    }
}

// How much of the patch in hand is filled. Constraints fill their array from its end.
typedef struct reach {
    uint32_t slot_count;
    uint32_t first_chosen;
} reach;

static uint32_t take_in(cutter *self, reach *found, uint32_t slot) {
    if (self->places[slot] == BW_NONE) {
        self->slots[found->slot_count] = slot;
        self->places[slot] = found->slot_count++;
    }
    return self->places[slot];
}

// Goes back from the last colour. A constraint matters if it moves a slot that matters after it,
// and then all its slots matter before it.
static reach find_reach(cutter *self, const constraints *list, uint32_t first, uint32_t count) {
    reach found = {0, list->count};
    for (uint32_t slot = first; slot < first + count; slot++) {
        take_in(self, &found, slot);
    }
    for (uint32_t colour = list->colour_count;
         colour-- > 0 && found.slot_count <= self->capacity;) {
        for (uint32_t place = 0, end = found.slot_count; place < end; place++) {
            const uint32_t *span = &list->first_around[self->slots[place]];
            for (const uint32_t *it = list->around + span[0]; it < list->around + span[1]; it++) {
                if (list->items[*it].colour != colour || self->is_chosen[list->items[*it].lane]) {
                    continue;
                }
                constraint *chosen = &self->chosen[--found.first_chosen];
                *chosen = list->items[*it];
                self->is_chosen[chosen->lane] = true;
                for (int corner = 0; corner < 4; corner++) {
                    chosen->slots[corner] = take_in(self, &found, chosen->slots[corner]);
                }
            }
        }
    }
    for (uint32_t place = 0; place < found.slot_count; place++) {
        self->places[self->slots[place]] = BW_NONE;
    }
    for (uint32_t i = found.first_chosen; i < list->count; i++) {
        self->is_chosen[self->chosen[i].lane] = false;
    }
    return found;
}

static bool pack_patch(cutter *self, bwi_device_patch *patch) {
    bwi_parcel *parcel = self->parcel;
    size_t units = parcel->units;
    for (uint32_t kind = 0; kind < 2; kind++) {
        const constraints *list = &self->kinds[kind];
        reach found = find_reach(self, list, patch->first, patch->count);
        if (found.slot_count > self->capacity) {
            parcel->units = units;
            return false;
        }
        patch->courses[kind] = pack_course(self, kind, self->chosen + found.first_chosen,
                                           list->count - found.first_chosen, true);
        patch->halo_counts[kind] = found.slot_count - patch->count;
        patch->halos[kind] = bwi_parcel_add(parcel, patch->halo_counts[kind] * sizeof(uint32_t));
        if (!parcel->arena.failed) {
            memcpy(parcel_at(parcel, patch->halos[kind]), self->slots + patch->count,
                   patch->halo_counts[kind] * sizeof(uint32_t));
        }
    }
    return true;
}

// Slots were ordered by halving the cloth again and again, so the same halves are compact.
static void cut(cutter *self, uint32_t first, uint32_t count) {
    bwi_parcel *parcel = self->parcel;
    bwi_device_patch patch = {.first = first, .count = count};
    if (count == 0 || parcel->too_dense) {
        return;
    }
    if (count <= self->capacity / 2 && pack_patch(self, &patch)) {
        self->patches[parcel->patch_count++] = patch;
        return;
    }
    uint32_t half = count / BWI_LANES / 2 * BWI_LANES;
    parcel->too_dense = half == 0;
    cut(self, first, half);
    cut(self, first + half, count - half);
}

static void pack_patches(cutter *self) {
    const bwi_fabric *fabric = self->fabric;
    bwi_parcel *parcel = self->parcel;
    size_t lanes = (size_t)BWI_LANES *
                   max_u32(fabric->hinge_colours.batch_count, fabric->quad_colours.batch_count);
    index_by_slot(self, &self->kinds[HINGES]);
    index_by_slot(self, &self->kinds[QUADS]);
    self->places = bwi_new(&self->scratch, uint32_t, slot_count_of(fabric));
    self->slots = bwi_new(&self->scratch, uint32_t, slot_count_of(fabric));
    self->chosen = bwi_new(&self->scratch, constraint, lanes);
    self->is_chosen = bwi_new(&self->scratch, bool, lanes);
    self->patches = bwi_new(&self->scratch, bwi_device_patch, fabric->block_count);
    if (self->scratch.failed) {
        return;
    }
    memset(self->places, 0xff, slot_count_of(fabric) * sizeof *self->places);
    uint32_t moving_slots = fabric->moving_blocks * BWI_LANES;
    cut(self, 0, moving_slots);
    cut(self, moving_slots, slot_count_of(fabric) - moving_slots);
    uint32_t patches = bwi_parcel_add(parcel, parcel->patch_count * sizeof(bwi_device_patch));
    if (!parcel->arena.failed) {
        bwi_device_fabric *packed = parcel_at(parcel, 0);
        packed->patch_count = parcel->patch_count;
        packed->patches = patches;
        memcpy(parcel_at(parcel, patches), self->patches,
               parcel->patch_count * sizeof(bwi_device_patch));
    }
}

void bwi_pack_courses(bwi_parcel *parcel, const bwi_fabric *fabric, uint32_t patch_capacity) {
    enum { MOST_SHARED_SLOTS = 4096 };
    cutter self = {parcel, fabric, bwi_arena_sibling(&parcel->arena), .capacity = patch_capacity};
    for (uint32_t kind = 0; kind < 2; kind++) {
        list_constraints(&self, kind);
        bwi_course course = pack_course(&self, kind, self.kinds[kind].items, self.kinds[kind].count,
                                        slot_count_of(fabric) <= MOST_SHARED_SLOTS);
        ((bwi_device_fabric *)parcel_at(parcel, 0))->courses[kind] = course;
    }
    if (patch_capacity > 0 && !self.scratch.failed) {
        pack_patches(&self);
    }
    parcel->arena.failed |= self.scratch.failed;
    bwi_arena_free(&self.scratch);
}

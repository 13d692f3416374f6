// Greedy graph colouring. Constraints of one colour share no moving particle, so they can be solved
// in any order, or at once, with the same result.
#include "base/sort.h"
#include "cloth/weave.h"

enum { MASK_COLOURS = 64 };

// The colours that a particle has met: the first 64 as bits, and how many beyond those.
typedef struct palette {
    uint64_t used;
    uint32_t overflow;
} palette;

// Past 64, which takes a hub like the centre of a fan, colours are never reused.
static uint32_t take_colour(const bwi_element *element, const bool *fixed, palette *palettes) {
    palette met = {0};
    for (int i = 0; i < 4; i++) {
        met.used |= palettes[element->particles[i]].used;
        met.overflow = max_u32(met.overflow, palettes[element->particles[i]].overflow);
    }
    uint32_t colour = 0;
    while (colour < MASK_COLOURS && met.used >> colour & 1) {
        colour++;
    }
    for (int i = 0; i < 4; i++) {
        uint32_t particle = element->particles[i];
        if (fixed[particle]) {
            continue;
        }
        if (colour < MASK_COLOURS) {
            palettes[particle].used |= (uint64_t)1 << colour;
        } else {
            palettes[particle].overflow = met.overflow + 1;
        }
    }
    return colour < MASK_COLOURS ? colour : colour + met.overflow;
}

// Lists the elements that move something, in the order of their slots.
static uint32_t list_by_slot(const bwi_fabric *fabric, const bwi_element *elements, uint32_t count,
                             bwi_keyed *order) {
    uint32_t listed = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t first_slot = UINT32_MAX;
        for (int corner = 0; corner < 4; corner++) {
            first_slot = min_u32(first_slot, fabric->slot_of[elements[i].particles[corner]]);
        }
        if (first_slot < fabric->moving_count) {
            order[listed++] = (bwi_keyed){first_slot, i};
        }
    }
    bwi_sort(order, order + listed, listed);
    return listed;
}

// The end of the batch that starts at `first`, in a list sorted by colour.
static uint32_t batch_end(const bwi_keyed *order, uint32_t count, uint32_t first) {
    uint32_t end = first;
    while (end < count && end < first + BWI_LANES && order[end].key == order[first].key) {
        end++;
    }
    return end;
}

static bool starts_colour(const bwi_keyed *order, uint32_t place) {
    return place == 0 || order[place].key != order[place - 1].key;
}

static const bwi_element *fill_batches(bwi_loom *loom, const bwi_element *elements,
                                       const bwi_keyed *order, uint32_t count,
                                       bwi_colours *colours) {
    *colours = (bwi_colours){0};
    for (uint32_t first = 0; first < count; first = batch_end(order, count, first)) {
        colours->count += starts_colour(order, first);
        colours->batch_count++;
    }
    bwi_element *batched =
        bwi_new(&loom->scratch, bwi_element, (size_t)colours->batch_count * BWI_LANES);
    uint32_t *starts = bwi_new(loom->arena, uint32_t, colours->count + 1);
    if (!batched || !starts) {
        return NULL;
    }
    colours->starts = starts;
    for (uint32_t batch = 0, first = 0; batch < colours->batch_count; batch++) {
        uint32_t end = batch_end(order, count, first);
        if (starts_colour(order, first)) {
            *starts++ = batch;
        }
        for (uint32_t lane = 0; lane < BWI_LANES; lane++) {
            batched[batch * BWI_LANES + lane] =
                elements[order[min_u32(first + lane, end - 1)].item];
        }
        first = end;
    }
    *starts = colours->batch_count;
    return batched;
}

const bwi_element *bwi_weave_batches(bwi_loom *loom, const bwi_element *elements, uint32_t count,
                                     bwi_colours *colours) {
    const bw_cloth_info *info = &loom->pattern->info;
    bwi_keyed *order = bwi_new(&loom->scratch, bwi_keyed, 2 * (size_t)count);
    palette *palettes = bwi_new(&loom->scratch, palette, info->particle_count);
    if (!order || !palettes) {
        return NULL;
    }
    count = list_by_slot(loom->fabric, elements, count, order);
    for (uint32_t i = 0; i < count; i++) {
        order[i].key = take_colour(&elements[order[i].item], info->fixed, palettes);
    }
    bwi_sort(order, order + count, count);
    return fill_batches(loom, elements, order, count, colours);
}

// Finding particles in the result. Slots are in the grid's order, so a batch of them has a small
// box.
#include "liquid/stages.h"

uint32_t bwi_liquid_find(const bwi_liquid *liquid, bwi_region region, bw_particle *found,
                         uint32_t capacity) {
    const bwi_shown *shown = &liquid->shown[0];
    uint32_t count = 0;
    for (bwi_run run = {0, 0}; shown_next_batch(liquid, region.box, &run);) {
        for (uint32_t slot = run.first; slot < run.end; slot++) {
            bw_vec2 offset = vec2_sub(shown->positions[slot], region.center);
            bool inside = region.radius > 0
                              ? vec2_dot(offset, offset) <= region.radius * region.radius
                              : box2_holds(region.box, shown->positions[slot]);
            inside &= region.material_mask >> shown->labels[slot].material & 1;
            if (inside && count < capacity) {
                found[count].id = shown->labels[slot].handle;
            }
            count += inside;
        }
    }
    return count;
}

bw_liquid_hit bwi_liquid_cast(const bwi_liquid *liquid, bw_vec2 start, bw_vec2 end,
                              uint32_t material_mask) {
    const bwi_shown *shown = &liquid->shown[0];
    float radius = BWI_RADIUS * liquid->def.spacing;
    bw_vec2 path = vec2_sub(end, start);
    float length = vec2_length(path);
    bw_liquid_hit hit = {.position = end, .distance = length};
    bwi_box2 box = box2_grow(box2_add((bwi_box2){start, start}, end), 2 * radius);
    for (bwi_run run = {0, 0}; shown_next_batch(liquid, box, &run);) {
        for (uint32_t slot = run.first; slot < run.end; slot++) {
            bw_vec2 center = shown->positions[slot];
            bw_vec2 offset = vec2_sub(start, center);
            float entry = box2_holds(box, center) ? circle_entry(offset, path, radius) : -1;
            if (entry >= 0 && entry * length <= hit.distance &&
                material_mask >> shown->labels[slot].material & 1) {
                hit =
                    (bw_liquid_hit){{shown->labels[slot].handle},
                                    vec2_add_scaled(start, path, entry),
                                    vec2_unit_or(vec2_add_scaled(offset, path, entry), vec2(0, 1)),
                                    entry * length};
                box = box2_grow(box2_add((bwi_box2){start, start}, hit.position), 2 * radius);
            }
        }
    }
    return hit;
}

// Cloth on the wrong side of a limb has the limb's spine through one of its triangles. That place
// can only leave the cloth by way of a free edge. So the cloth around it is drawn through the limb,
// toward its own pins and the limb's tip, until the hem has passed over.
#include "cloth/surface.h"

#include "space/distance.h"

#include <string.h>

// In m/s.
static const float drawing_speed = 2.5f;
static const float still_speed = 0.02f;

// In seconds. A limb that stands still through the cloth for this long was meant to.
static const float patience = 1;

// A limb's spine is at least this many times as long as the limb is thick around it.
static const float slenderness = 2;

// From the cloth's space to one with the spine along z.
static bwi_affine view_along(const bwi_spine *spine) {
    bw_vec3 z = spine->direction;
    bw_vec3 x = vec3_unit(vec3_perpendicular(z));
    bw_vec3 y = vec3_cross(z, x);
    bwi_affine view = {.x = {x.x, y.x, z.x}, .y = {x.y, y.y, z.y}, .z = {x.z, y.z, z.z}};
    view.origin = vec3_scale(affine_vector(&view, spine->start), -1);
    return view;
}

// Leaves the scratch's barriers, with a crossing for each.
static uint32_t cross_spines(const bwi_cloth *cloth, const bwi_surroundings *around,
                             const bwi_contact *contact) {
    bwi_meeting meeting =
        bwi_cloth_meeting(cloth, around, &(bwi_approach){.contact = contact}, cloth->points);
    uint32_t count = 0;
    for (uint32_t i = 0; i < meeting.barrier_count; i++) {
        bwi_barrier barrier = meeting.barriers[i];
        if (barrier.spine.length > 0) {
            barrier.to_spine = view_along(&barrier.spine);
            barrier.crossing = (bwi_crossing){BW_NONE, barrier.spine.length};
            meeting.barriers[count++] = barrier;
        }
    }
    if (count > 0) {
        around->kernels->find_crossings(cloth->fabric, cloth->points, meeting.barriers, count);
    }
    return count;
}

// The slot that another hangs from, or BW_NONE.
static uint32_t pin_of(const bwi_fabric *fabric, uint32_t slot) {
    const uint32_t *parents = fabric->pattern->info.parents;
    if (slot >= fabric->moving_count) {
        return slot;
    }
    if (fabric->limbs) {
        uint32_t particle = fabric->particle_in[slot];
        while (parents[particle] != BW_NONE) {
            particle = parents[particle];
        }
        return fabric->slot_of[particle];
    }
    const bwi_tethers *tethers = fabric->tethers ? &fabric->tethers[slot / BWI_LANES] : NULL;
    return tethers && tethers->lengths.lanes[slot % BWI_LANES] <= fabric->longest_tether
               ? slot_at(&tethers->anchors, slot % BWI_LANES)
               : BW_NONE;
}

static bwi_snag snag_of(const bwi_cloth *cloth, const bwi_barrier *barrier, float thickness) {
    const bwi_fabric *fabric = cloth->fabric;
    const bwi_facets *facets = &fabric->facets[barrier->crossing.quad / BWI_LANES];
    const bwi_spine *spine = &barrier->spine;
    bwi_snag snag = {.along = barrier->crossing.along,
                     .center = spine_point(spine, barrier->crossing.along),
                     .clearance = min_float(spine->reach, 3 * spine->radius) + thickness};
    float furthest = 0;
    for (int corner = 0; corner < 4; corner++) {
        uint32_t slot = slot_at(&facets->corners[corner], barrier->crossing.quad % BWI_LANES);
        uint32_t pin = pin_of(fabric, slot);
        furthest = max_float(furthest, vec3_distance(cloth->points[slot].at, snag.center));
        if (pin != BW_NONE) {
            snag.up = vec3_add(snag.up, vec3_sub(cloth->points[pin].at, snag.center));
        }
    }
    snag.up = vec3_add_scaled(snag.up, spine->direction, -vec3_dot(snag.up, spine->direction));
    snag.up = vec3_unit_or(snag.up, vec3(0, 0, 0));
    snag.way = vec3_unit(vec3_add_scaled(snag.up, spine->direction, 0.7f));
    snag.radius = 1.5f * snag.clearance + furthest;
    return snag;
}

// Cloth cannot pass over a trunk, nor over a limb that it is pinned inside.
static bool can_draw_off(const bwi_cloth *cloth, const bwi_barrier *barrier) {
    const bwi_fabric *fabric = cloth->fabric;
    const bwi_facets *facets = &fabric->facets[barrier->crossing.quad / BWI_LANES];
    bool can = barrier->spine.length > slenderness * barrier->spine.reach;
    for (int corner = 0; can && corner < 4; corner++) {
        uint32_t pin =
            pin_of(fabric, slot_at(&facets->corners[corner], barrier->crossing.quad % BWI_LANES));
        bw_vec3 normal;
        can = pin == BW_NONE || bwi_obstacle_distance(barrier->obstacle, cloth->points[pin].at,
                                                      &normal) > -barrier->spine.radius / 2;
    }
    return can;
}

static void lodge(bwi_snags *snags, const bwi_affine *drift) {
    if (snags->lodged_count < BWI_MOST_LODGED) {
        snags->lodged[snags->lodged_count++] = drift;
    }
}

// Returns the furthest that any of the snags moves in the step.
static float list_snags(const bwi_cloth *cloth, const bwi_surroundings *around, bwi_snags *snags) {
    bwi_contact contact = bwi_cloth_contact(cloth, around, 0);
    float furthest = 0;
    for (uint32_t i = 0, count = cross_spines(cloth, around, &contact); i < count; i++) {
        const bwi_barrier *barrier = &around->scratch->barriers[i];
        if (barrier->crossing.quad == BW_NONE) {
            continue;
        }
        if (snags->count == BWI_MOST_SNAGS || !can_draw_off(cloth, barrier)) {
            lodge(snags, barrier->obstacle->drift);
            continue;
        }
        bwi_snag *snag = &snags->items[snags->count++];
        *snag = snag_of(cloth, barrier, contact.thickness);
        snag->index = (uint32_t)(barrier->obstacle - contact.obstacles);
        snag->obstacle = *barrier->obstacle;
        furthest =
            max_float(furthest, vec3_length(affine_point(snag->obstacle.drift, snag->center)));
    }
    return furthest;
}

void bwi_cloth_find_snags(bwi_cloth *cloth, const bwi_surroundings *around, float step_seconds,
                          bwi_snags *snags) {
    bwi_cloth_state *state = &cloth->state;
    snags->count = snags->lodged_count = 0;
    snags->stride = drawing_speed * state->substep_seconds;
    bool searches = cloth_has_surface_collision(cloth) && cloth->fabric->quad_colours.count > 0;
    bool moves = searches && list_snags(cloth, around, snags) > still_speed * step_seconds;
    float waited = moves ? 0 : state->snag_seconds;
    snags->restrained = waited <= patience && (snags->count > 0 || state->snag_seconds > 0);
    state->snag_seconds = snags->count > 0 ? waited + step_seconds : 0;
    while (waited > patience && snags->count > 0) {
        lodge(snags, snags->items[--snags->count].obstacle.drift);
    }
}

void bwi_cloth_set_snags_aside(const bwi_surroundings *around, bwi_snags *snags,
                               bwi_contact *contact) {
    bwi_obstacle *obstacles = around->scratch->obstacles;
    for (uint32_t i = snags->count; i > 0; i--) {
        bwi_snag *snag = &snags->items[i - 1];
        snag->obstacle = obstacles[snag->index];
        memmove(&obstacles[snag->index], &obstacles[snag->index + 1],
                (--contact->obstacle_count - snag->index) * sizeof *obstacles);
        bwi_spine spine = bwi_obstacle_spine(&snag->obstacle);
        snag->center = spine_point(&spine, snag->along);
    }
}

void bwi_cloth_restrain(bwi_cloth *cloth, const bwi_surroundings *around, const bwi_snags *snags) {
    if (snags->restrained) {
        around->kernels->restrain(cloth->fabric, snags->stride, cloth->points, cloth->previous);
    }
}

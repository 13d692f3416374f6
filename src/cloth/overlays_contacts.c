// The overlay of contacts. Cloth touches wherever a millimetre more clearance would move it, so the
// solver's own kernels find the places, on a copy of the result that is shown.
#include "cloth/surface.h"

enum { VERTEX_COLOR = 0xffd60a, SURFACE_COLOR = 0xff8c1a, SELF_COLOR = 0xff6ec7 };

// In metres.
static const float touching_margin = 1e-3f;

// A normal is as long as this share of an edge, so that it shows on a character of any size.
static const float normal_share = 0.7f;

typedef struct marker {
    const bwi_sketch *sketch;
    float normal_length;
} marker;

static bwi_point *copy_drape(const bwi_cloth *cloth, const bwi_drape *drape, bwi_point *points) {
    for (uint32_t slot = 0; slot < cloth->fabric->block_count * BWI_LANES; slot++) {
        points[slot] = (bwi_point){.at = drape->positions[slot]};
    }
    return points;
}

static bwi_contact near_contact(const bwi_cloth *cloth, const bwi_surroundings *around) {
    bwi_contact contact = bwi_cloth_contact(cloth, around, 1);
    contact.margin = touching_margin;
    return contact;
}

const bwi_point *bwi_cloth_probe_vertices(const bwi_cloth *cloth, const bwi_drape *drape,
                                          const bwi_surroundings *around) {
    bwi_point *pushed = copy_drape(cloth, drape, around->scratch->points);
    bwi_contact contact = near_contact(cloth, around);
    bwi_fabric all_loose = *cloth->fabric;
    all_loose.loose_blocks = all_loose.moving_blocks;
    around->kernels->collide(&all_loose, &contact, pushed);
    return pushed;
}

static const bwi_point *probe_self(const bwi_cloth *cloth, const bwi_drape *drape,
                                   const bwi_surroundings *around) {
    bwi_cloth probe = *cloth;
    probe.points = copy_drape(cloth, drape, around->scratch->points);
    probe.state.parameters[BW_CLOTH_SELF_COLLISION] += touching_margin;
    copy_drape(cloth, drape, around->scratch->starts);
    bwi_cloth_find_pairs(&probe, around, 0);
    bwi_cloth_part(&probe, around, &(bwi_target){.fraction = 1});
    return probe.points;
}

static void draw_contact(const marker *pen, bw_vec3 point, bw_vec3 normal, uint32_t color) {
    bwi_sketch_point(pen->sketch, point, color);
    bwi_sketch_line(pen->sketch, point, vec3_add_scaled(point, normal, pen->normal_length), color);
}

static void draw_pushes(const bwi_fabric *fabric, const bwi_drape *drape, const bwi_point *pushed,
                        const marker *pen, uint32_t color) {
    for (uint32_t slot = 0; slot < fabric->moving_count; slot++) {
        bw_vec3 push = vec3_sub(pushed[slot].at, drape->positions[slot]);
        if (vec3_length(push) > 0 && fabric->slot_of[fabric->particle_in[slot]] == slot) {
            draw_contact(pen, drape->positions[slot], vec3_unit(push), color);
        }
    }
}

static void draw_surface_contact(const void *pen, bw_vec3 point, bw_vec3 normal) {
    draw_contact(pen, point, normal, SURFACE_COLOR);
}

void bwi_cloth_sketch_contacts(const bwi_cloth *cloth, const bwi_drape *drape,
                               const bwi_surroundings *around, const bwi_sketch *sketch) {
    const bwi_fabric *fabric = cloth->fabric;
    const marker pen = {sketch, max_float(normal_share * fabric->typical_edge, 0.02f)};
    draw_pushes(fabric, drape, bwi_cloth_probe_vertices(cloth, drape, around), &pen, VERTEX_COLOR);
    if (cloth_has_surface_collision(cloth)) {
        bwi_point *points = copy_drape(cloth, drape, around->scratch->points);
        bwi_contact contact = near_contact(cloth, around);
        bwi_meeting meeting =
            bwi_cloth_meeting(cloth, around, &(bwi_approach){.contact = &contact}, points);
        meeting.report = draw_surface_contact;
        meeting.listener = &pen;
        around->kernels->meet(fabric, &meeting, points);
    }
    if (cloth->state.parameters[BW_CLOTH_SELF_COLLISION] > 0) {
        draw_pushes(fabric, drape, probe_self(cloth, drape, around), &pen, SELF_COLOR);
    }
}

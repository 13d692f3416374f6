// The overlays of a cloth's guards. Each draws an even sample, since them all would hide the cloth.
#include "cloth/cloth.h"

#include "mesh/triangle.h"

enum {
    BACKSTOP_COLOR = 0xff922b,
    PLANE_COLOR = 0xf06595,
    SPHERE_COLOR = 0x63e6be,
    TIE_COLOR = 0xffffff,
};

enum { MOST_PLANES = 96, MOST_SPHERES = 10 };

typedef struct overlay {
    const bwi_cloth *cloth;
    const bwi_drape *drape;
    const bwi_surroundings *around;
    const bwi_sketch *sketch;
} overlay;

static uint32_t stride_for(uint32_t count, uint32_t most) {
    return (count / most) | 1;
}

// A square, its normal, and a tie to the particle that it guards.
static void draw_plane(const overlay *o, uint32_t slot, bw_vec3 point, bw_vec3 normal,
                       uint32_t color) {
    float size = max_float(0.3f * o->cloth->fabric->typical_edge, 0.01f);
    bw_vec3 corner = vec3_scale(vec3_perpendicular(normal), size);
    for (int side = 0; side < 4; side++) {
        bw_vec3 next = vec3_cross(normal, corner);
        bwi_sketch_line(o->sketch, vec3_add(point, corner), vec3_add(point, next), color);
        corner = next;
    }
    bwi_sketch_line(o->sketch, point, vec3_add_scaled(point, normal, 2 * size), color);
    bwi_sketch_line(o->sketch, point, o->drape->positions[slot], TIE_COLOR);
}

static void draw_backstops(const overlay *o) {
    const bwi_cloth_scratch *scratch = o->around->scratch;
    uint32_t count = o->cloth->fabric->moving_count;
    bwi_cloth_skin(o->cloth, o->around, o->around->joints_to, true, &scratch->now);
    for (uint32_t slot = 0; slot < count; slot += stride_for(count, MOST_PLANES)) {
        bw_vec3 outward =
            vectors_get(&scratch->watches[slot / BWI_LANES].outwards, slot % BWI_LANES);
        bw_vec3 point = vec3_add_scaled(vectors_get(scratch->now.positions, slot), outward,
                                        -cloth_value_at(o->cloth, BW_CLOTH_BACKSTOP, slot));
        draw_plane(o, slot, point, outward, BACKSTOP_COLOR);
    }
}

static void draw_planes(const overlay *o) {
    const bwi_guards *guards = o->cloth->fabric->guards;
    const bwi_affine *joints = o->around->joints_to;
    bwi_moment now = {joints, joints, 1, o->cloth->joints, o->cloth->unit};
    uint32_t stride = stride_for(o->cloth->fabric->pattern->plane_count, MOST_PLANES);
    for (uint32_t i = 0, seen = 0; i < guards->fence_count * BWI_LANES; i++) {
        const bwi_fences *fences = &guards->fences[i / BWI_LANES];
        uint32_t lane = i % BWI_LANES;
        if (fences->paired.lanes[lane] > 0 && seen++ % stride == 0) {
            bwi_affine map = moment_joint(&now, fences->joint);
            draw_plane(o, fences->block * BWI_LANES + lane,
                       affine_point(&map, vectors_get(&fences->points, lane)),
                       vec3_unit(affine_vector(&map, vectors_get(&fences->normals, lane))),
                       PLANE_COLOR);
        }
    }
}

static void draw_spheres(const overlay *o, const bwi_underlay *underlay) {
    uint32_t count = underlay->count * BWI_LANES;
    for (uint32_t i = 0; i < count; i += stride_for(count, MOST_SPHERES)) {
        const bwi_seats *seats = &underlay->seats[i / BWI_LANES];
        uint32_t lane = i % BWI_LANES;
        uint32_t slot = seats->block * BWI_LANES + lane;
        if (seats->sides.lanes[lane] != 0) {
            bw_vec3 center =
                vectors_get(&o->around->scratch->watches[seats->block].centers[1], lane);
            float radius = cloth_value_at(o->cloth, BW_CLOTH_LAYER_RADIUS, slot);
            bwi_sketch_sphere(o->sketch, center, radius + seats->slacks.lanes[lane], SPHERE_COLOR);
            bwi_sketch_line(o->sketch, center, o->drape->positions[slot], TIE_COLOR);
        }
    }
}

// Each seat, on the lower cloth as it is shown.
static void draw_seats(const overlay *o, const bwi_underlay *underlay) {
    const bwi_cloth *lower = cloth_below(o->cloth, underlay);
    const bw_vec3 *positions =
        lower->results[o->drape != &o->cloth->results[0].drape].drape.positions;
    uint32_t count = underlay->count * BWI_LANES;
    for (uint32_t i = 0; i < count; i += stride_for(count, MOST_PLANES)) {
        const bwi_seats *seats = &underlay->seats[i / BWI_LANES];
        uint32_t lane = i % BWI_LANES;
        const uint32_t *corners = lower->fabric->guards->tiles[seats->tiles.lanes[lane]].corners;
        const float weights[3] = {0, seats->u.lanes[lane], seats->v.lanes[lane]};
        bw_vec3 normal = vec3_unit(triangle_cross(positions, corners));
        if (seats->sides.lanes[lane] != 0) {
            draw_plane(o, seats->block * BWI_LANES + lane,
                       triangle_point(positions, corners, weights),
                       vec3_scale(normal, seats->sides.lanes[lane]), SPHERE_COLOR);
        }
    }
}

void bwi_cloth_sketch_guards(const bwi_cloth *cloth, const bwi_drape *drape,
                             const bwi_surroundings *around, const bwi_sketch *sketch) {
    const bwi_guards *guards = cloth->fabric->guards;
    uint32_t wanted = sketch->draw->overlays;
    overlay o = {cloth, drape, around, sketch};
    if (wanted & (BW_OVERLAY_BACKSTOP | BW_OVERLAY_LAYERS)) {
        bwi_cloth_post_guards(cloth, around);
    }
    if (wanted & BW_OVERLAY_BACKSTOP && cloth_has_backstop(cloth)) {
        draw_backstops(&o);
    }
    if (wanted & BW_OVERLAY_PLANES) {
        draw_planes(&o);
    }
    for (uint32_t i = 0; wanted & BW_OVERLAY_LAYERS && i < guards->underlay_count; i++) {
        draw_seats(&o, &guards->underlays[i]);
        if (cloth_has_limit(cloth, BW_CLOTH_LAYER_RADIUS)) {
            draw_spheres(&o, &guards->underlays[i]);
        }
    }
}

// A cloth's debug overlays, drawn from the result that is shown.
#include "cloth/cloth.h"

enum {
    FIXED_COLOR = 0xff3b30,
    MOVING_COLOR = 0x34d058,
    TOUCHING_COLOR = 0xffd60a,
    TAUT_COLOR = 0xffffff,
    SLACK_COLOR = 0x5a6478,
    LIMIT_COLOR = 0xc77dff,
    PROXY_COLOR = 0x2ee66b,
    NORMAL_COLOR = 0x4dabf7,
};

enum { MOST_TETHERS = 96, MOST_SPHERES = 10 };

static const float hottest_stretch = 0.1f;

typedef struct overlay {
    const bwi_cloth *cloth;
    const bwi_fabric *fabric;
    const bwi_drape *drape;
    const bwi_surroundings *around;
    const bwi_sketch *sketch;
} overlay;

static bw_vec3 particle_position(const overlay *o, uint32_t particle) {
    return o->drape->positions[o->fabric->slot_of[particle]];
}

static void draw_particles(const overlay *o) {
    const bwi_point *pushed = bwi_cloth_probe_vertices(o->cloth, o->drape, o->around);
    for (uint32_t particle = 0; particle < o->fabric->pattern->info.particle_count; particle++) {
        uint32_t slot = o->fabric->slot_of[particle];
        bw_vec3 position = o->drape->positions[slot];
        uint32_t color =
            vec3_distance(position, pushed[slot].at) > 0 ? TOUCHING_COLOR : MOVING_COLOR;
        bwi_sketch_point(o->sketch, position, slot < o->fabric->moving_count ? color : FIXED_COLOR);
    }
}

// Two quads share each side, so each is drawn a little shrunken.
static void draw_quad(const overlay *o, const bwi_quads *quads, uint32_t lane, uint32_t hue) {
    const float shrink = 0.12f;
    bw_vec3 corners[4];
    bw_vec3 middle = {0};
    for (int corner = 0; corner < 4; corner++) {
        corners[corner] = o->drape->positions[slot_at(&quads->corners[corner], lane)];
        middle = vec3_add_scaled(middle, corners[corner], 0.25f);
    }
    for (int link = 0; link < BWI_QUAD_LINKS; link++) {
        const bwi_links *links = &quads->links[link];
        if (links->start_share.lanes[lane] + links->end_share.lanes[lane] > 0) {
            bwi_sketch_line(o->sketch, vec3_lerp(corners[link_corner(link, 0)], middle, shrink),
                            vec3_lerp(corners[link_corner(link, 1)], middle, shrink), hue);
        }
    }
}

static void draw_constraints(const overlay *o) {
    static const uint32_t hues[] = {0xff5252, 0x40c4ff, 0xffd740, 0x69f0ae, 0xe040fb,
                                    0xff9100, 0x7c4dff, 0xb2ff59, 0x18ffff, 0xff80ab};
    const bwi_colours *colours = &o->fabric->quad_colours;
    const bw_cloth_info *info = &o->fabric->pattern->info;
    for (uint32_t particle = 0; info->parents && particle < info->particle_count; particle++) {
        if (info->parents[particle] != BW_NONE) {
            bwi_sketch_line(o->sketch, particle_position(o, info->parents[particle]),
                            particle_position(o, particle), TAUT_COLOR);
        }
    }
    for (uint32_t colour = 0; colour < colours->count; colour++) {
        for (uint32_t i = colours->starts[colour] * BWI_LANES;
             i < colours->starts[colour + 1] * BWI_LANES; i++) {
            draw_quad(o, &o->fabric->quads[i / BWI_LANES], i % BWI_LANES,
                      hues[colour % (sizeof hues / sizeof *hues)]);
        }
    }
}

static void draw_proxy(const overlay *o) {
    const bw_cloth_info *info = &o->fabric->pattern->info;
    for (uint32_t corner = 0; corner < 3 * info->triangle_count; corner++) {
        uint32_t a = info->triangles[corner];
        uint32_t b = info->triangles[corner - corner % 3 + (corner + 1) % 3];
        bwi_sketch_line(o->sketch, particle_position(o, a), particle_position(o, b),
                        info->fixed[a] && info->fixed[b] ? FIXED_COLOR : PROXY_COLOR);
    }
}

// Every particle's tether or sphere would hide the cloth. Slots run patch by patch, so an even
// stride through them is an even sample.
static uint32_t sample_stride(const overlay *o, uint32_t most) {
    return ((o->fabric->moving_count + most - 1) / most) | 1;
}

static void draw_tethers(const overlay *o) {
    uint32_t stride = sample_stride(o, MOST_TETHERS);
    for (uint32_t slot = 0; o->fabric->tethers && slot < o->fabric->moving_count; slot += stride) {
        const bwi_tethers *tethers = &o->fabric->tethers[slot / BWI_LANES];
        uint32_t anchor = slot_at(&tethers->anchors, slot % BWI_LANES);
        float length = tethers->lengths.lanes[slot % BWI_LANES];
        const bw_vec3 *positions = o->drape->positions;
        bool taut = vec3_distance(positions[slot], positions[anchor]) >
                    0.995f * length * (1 + cloth_value_at(o->cloth, BW_CLOTH_TETHER_SLACK, slot));
        // A particle with no path to a fixed one has a longer tether than any.
        if (length <= o->fabric->longest_tether) {
            bwi_sketch_line(o->sketch, positions[anchor], positions[slot],
                            taut ? TAUT_COLOR : SLACK_COLOR);
        }
    }
}

static void draw_limits(const overlay *o) {
    if (!cloth_is_limited(o->cloth)) {
        return;
    }
    const bwi_vectors *skinned = o->around->scratch->now.positions;
    bwi_cloth_skin(o->cloth, o->around, o->around->joints_to, true, &o->around->scratch->now);
    uint32_t stride = sample_stride(o, MOST_SPHERES);
    for (uint32_t slot = stride / 2; slot < o->fabric->moving_count; slot += stride) {
        bwi_sketch_line(o->sketch, vectors_get(skinned, slot), o->drape->positions[slot],
                        TAUT_COLOR);
        bwi_sketch_sphere(o->sketch, vectors_get(skinned, slot),
                          cloth_value_at(o->cloth, BW_CLOTH_MAX_DISTANCE, slot), LIMIT_COLOR);
    }
}

static void draw_normals(const overlay *o) {
    if (o->fabric->pattern->info.triangle_count == 0) {
        return;
    }
    bwi_vectors axes[3];
    for (uint32_t slot = 0; slot < o->fabric->block_count * BWI_LANES; slot++) {
        if (slot % BWI_LANES == 0) {
            o->around->kernels->find_axes(o->fabric, o->drape->positions, slot / BWI_LANES, axes);
        }
        bw_vec3 position = o->drape->positions[slot];
        bw_vec3 normal = vectors_get(&axes[2], slot % BWI_LANES);
        if (o->fabric->slot_of[o->fabric->particle_in[slot]] == slot) {
            bwi_sketch_line(o->sketch, position,
                            vec3_add_scaled(position, normal, 0.7f * o->fabric->typical_edge),
                            NORMAL_COLOR);
        }
    }
}

static float edge_stretch(const overlay *o, uint32_t a, uint32_t b) {
    const bw_vec3 *rest = o->fabric->pattern->info.rest_positions;
    float length = vec3_distance(particle_position(o, a), particle_position(o, b));
    return length / max_float(vec3_distance(rest[a], rest[b]), 1e-9f) - 1;
}

static float mask_heat(const overlay *o, uint32_t particle) {
    bw_cloth_parameter parameter = o->sketch->draw->parameter;
    if (o->fabric->pattern->info.fixed[particle]) {
        return 0;
    }
    return map_factor(o->fabric->pattern, parameter, particle) /
           max_float(o->fabric->maps[parameter].highest, 1e-9f);
}

static void draw_heat_of_bones(const overlay *o, bw_overlay kind) {
    const bw_cloth_info *info = &o->fabric->pattern->info;
    for (uint32_t end = 0; info->parents && end < info->particle_count; end++) {
        uint32_t start = info->parents[end];
        if (start != BW_NONE) {
            float heat = kind == BW_OVERLAY_MASK ? mask_heat(o, end)
                                                 : edge_stretch(o, start, end) / hottest_stretch;
            bwi_sketch_heat_line(o->sketch, particle_position(o, start), particle_position(o, end),
                                 heat);
        }
    }
}

// For stretch, a corner takes the more stretched of its two edges.
static void draw_heat(const overlay *o, bw_overlay kind) {
    const bw_cloth_info *info = &o->fabric->pattern->info;
    for (uint32_t triangle = 0; triangle < info->triangle_count; triangle++) {
        const uint32_t *p = &info->triangles[3 * triangle];
        bw_vec3 corners[3];
        float heats[3];
        for (int i = 0; i < 3; i++) {
            float stretch = max_float(edge_stretch(o, p[i], p[(i + 1) % 3]),
                                      edge_stretch(o, p[i], p[(i + 2) % 3]));
            corners[i] = particle_position(o, p[i]);
            heats[i] = kind == BW_OVERLAY_MASK ? mask_heat(o, p[i]) : stretch / hottest_stretch;
        }
        bwi_sketch_heat(o->sketch, corners, heats);
    }
    draw_heat_of_bones(o, kind);
}

static void draw_mask(const overlay *o) {
    draw_heat(o, BW_OVERLAY_MASK);
}

static void draw_stretch(const overlay *o) {
    draw_heat(o, BW_OVERLAY_STRETCH);
}

void bwi_cloth_sketch(const bwi_cloth *cloth, const bwi_drape *drape,
                      const bwi_surroundings *around, const bwi_sketch *sketch) {
    static const struct {
        bw_overlay overlay;
        void (*draw)(const overlay *);
    } overlays[] = {{BW_OVERLAY_MASK, draw_mask},       {BW_OVERLAY_STRETCH, draw_stretch},
                    {BW_OVERLAY_PROXY, draw_proxy},     {BW_OVERLAY_CONSTRAINTS, draw_constraints},
                    {BW_OVERLAY_TETHERS, draw_tethers}, {BW_OVERLAY_MAX_DISTANCE, draw_limits},
                    {BW_OVERLAY_NORMALS, draw_normals}, {BW_OVERLAY_PARTICLES, draw_particles}};
    overlay o = {cloth, cloth->fabric, drape, around, sketch};
    for (size_t i = 0; i < sizeof overlays / sizeof *overlays; i++) {
        if (sketch->draw->overlays & overlays[i].overlay) {
            overlays[i].draw(&o);
        }
    }
    if (sketch->draw->overlays & BW_OVERLAY_CONTACTS) {
        bwi_cloth_sketch_contacts(cloth, drape, around, sketch);
    }
    bwi_cloth_sketch_guards(cloth, drape, around, sketch);
}

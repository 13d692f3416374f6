#include "scenes/solids.h"

enum { ROWS_A_SPAN = 4, ROWS_AN_END = 4 };

// Enough that an outline strays under a millimetre from the circle.
static uint32_t columns_for(float radius) {
    return max_u32(10, 2 * (uint32_t)ceilf(40 * sqrtf(radius)));
}

static builder_vertex ellipsoid_vertex(const void *context, float u, float v) {
    const solid_ellipsoid *shape = context;
    float ring = bwi_sin(BWI_PI * v);
    bw_vec3 offset =
        vec3(shape->radii.x * ring * bwi_sin(2 * BWI_PI * u), shape->radii.y * bwi_cos(BWI_PI * v),
             shape->radii.z * ring * bwi_cos(2 * BWI_PI * u));
    offset = quat_rotate(bwi_quat_from_rotation_vector(shape->turn), offset);
    return (builder_vertex){vec3_add(shape->center, offset), color_from_srgb(shape->color),
                            skin_rigid(shape->joint)};
}

void solid_add_ellipsoid(builder *build, const solid_ellipsoid *ellipsoid) {
    bw_vec3 radii = ellipsoid->radii;
    uint32_t columns = columns_for(max_float(radii.x, max_float(radii.y, radii.z)));
    builder_surface surface = {BUILDER_SOLID, columns, columns / 2 + 2, ellipsoid_vertex,
                               ellipsoid};
    builder_add_surface(build, &surface);
}

static void add_section(solid_section *sum, const solid_section *section, float weight) {
    sum->center = vec3_add_scaled(sum->center, section->center, weight);
    sum->width += section->width * weight;
    sum->depth += section->depth * weight;
}

// Past either end, the sections go on in a straight line.
static solid_section extended_section(const solid_loft *loft, int index) {
    int last = (int)loft->section_count - 1;
    if (index >= 0 && index <= last) {
        return loft->sections[index];
    }
    solid_section section = {0};
    add_section(&section, &loft->sections[index < 0 ? 0 : last], 2);
    add_section(&section, &loft->sections[index < 0 ? 1 : last - 1], -1);
    return section;
}

// The spline is at section i when `place` is i.
static solid_section section_at(const solid_loft *loft, float place) {
    int span = (int)clamp_float(place, 0, (float)loft->section_count - 2);
    float weights[4];
    spline_weights(place - (float)span, weights);
    solid_section section = {0};
    for (int i = 0; i < 4; i++) {
        solid_section control = extended_section(loft, span + i - 1);
        add_section(&section, &control, weights[i]);
    }
    section.center.x *= loft->mirrored ? -1.0f : 1.0f;
    return section;
}

static uint32_t loft_rows(const solid_loft *loft) {
    return (loft->section_count - 1) * ROWS_A_SPAN + 2 * ROWS_AN_END + 1;
}

static builder_vertex loft_vertex(const void *context, float u, float v) {
    const solid_loft *loft = context;
    float row = v * (float)(loft_rows(loft) - 1) - ROWS_AN_END;
    float place = clamp_float(row / ROWS_A_SPAN, 0, (float)loft->section_count - 1);
    float latitude = (row - place * ROWS_A_SPAN) / ROWS_AN_END * BWI_PI / 2;
    solid_section section = section_at(loft, place);
    bw_vec3 along = vec3_unit(
        vec3_sub(section_at(loft, place + 0.05f).center, section_at(loft, place - 0.05f).center));
    bw_vec3 front = vec3_unit(vec3_cross(along, vec3(1, 0, 0)));
    bw_vec3 right = vec3_cross(front, along);
    bw_vec3 around = vec3_add_scaled(vec3_scale(right, section.width * bwi_sin(2 * BWI_PI * u)),
                                     front, section.depth * bwi_cos(2 * BWI_PI * u));
    float bulge = loft->roundness * min_float(section.width, section.depth) * bwi_sin(latitude);
    bw_vec3 position =
        vec3_add_scaled(vec3_add_scaled(section.center, along, bulge), around, bwi_cos(latitude));
    return (builder_vertex){position, color_from_srgb(loft->color),
                            loft->skin ? loft->skin(loft->joint, position)
                                       : skin_rigid(loft->joint)};
}

void solid_add_loft(builder *build, const solid_loft *loft) {
    float radius = 0;
    for (uint32_t i = 0; i < loft->section_count; i++) {
        radius = max_float(radius, max_float(loft->sections[i].width, loft->sections[i].depth));
    }
    builder_surface surface = {BUILDER_SOLID, columns_for(radius), loft_rows(loft), loft_vertex,
                               loft};
    builder_add_surface(build, &surface);
}

void solid_add_capsule(builder *build, bw_vec3 start, bw_vec3 end, float radius, uint32_t color,
                       uint16_t joint) {
    const solid_section sections[] = {{start, radius, radius}, {end, radius, radius}};
    solid_loft loft = {sections, 2, .roundness = 1, .color = color, .joint = joint};
    solid_add_loft(build, &loft);
}

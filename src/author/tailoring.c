// The parameters that depend on a garment's size and on how it is worn.
#include "author/stages.h"

#include "author/colliders.h"
#include "author/values.h"

static bw_value section_of(bwi_cook *cook, const bwi_garment *garment, const char *key) {
    bw_value section = value_of(cook, garment->value, key);
    return section.id ? section : bw_setup_set_object(cook->setup, garment->value, key);
}

// Freedom starts slowly, so that cloth leaves its fixed edge in the modelled direction. The hem
// may swing by the garment's length, unless that would show where the body has been deleted.
static void choose_freedom(bwi_cook *cook, const bwi_garment *garment, bw_value parameters,
                           bw_value maps) {
    static const float curve[][2] = {{0, 0}, {0.15f, 0.02f}, {0.5f, 0.35f}, {1, 1}};
    const char *name = bw_parameter_at(BW_PARAMETERS_CLOTH, BW_CLOTH_MAX_DISTANCE)->name;
    if (!cook_is_open(cook, parameters, name) || garment->length == 0) {
        return;
    }
    float freedom = clamp_float(1.5f * garment->cover, garment->length / 4, garment->length);
    bwi_write_real(cook, parameters, name, min_float(freedom, 100));
    if (cook_is_open(cook, maps, name)) {
        bw_value map = bw_setup_set_object(cook->setup, maps, name);
        bw_value points = bw_setup_set_list(cook->setup, map, "curve");
        for (size_t i = 0; i < sizeof curve / sizeof *curve; i++) {
            bw_value point = bw_setup_set_list(cook->setup, points, NULL);
            bwi_write_real(cook, point, NULL, curve[i][0]);
            bwi_write_real(cook, point, NULL, curve[i][1]);
        }
    }
}

static float mean_edge_length(const bwi_garment *garment) {
    const bw_cloth_info *info = &garment->pattern->info;
    double total = 0;
    for (uint32_t corner = 0; corner < 3 * info->triangle_count; corner++) {
        total += vec3_distance(info->rest_positions[info->triangles[corner]],
                               info->rest_positions[info->triangles[corner_next(corner)]]);
    }
    return (float)(total / (3 * info->triangle_count));
}

// Sets the fabric's bending length (Peirce, 1930), which is the size of its folds, to that of a
// heavy wool. Folds much smaller than an edge would crumple the mesh into facets, and much larger
// ones would cost substeps.
static void choose_stiffness(bwi_cook *cook, const bwi_garment *garment, bw_value parameters) {
    const bw_parameter *bend = bw_parameter_at(BW_PARAMETERS_CLOTH, BW_CLOTH_BEND_STIFFNESS);
    const bw_parameter *density = bw_parameter_at(BW_PARAMETERS_CLOTH, BW_CLOTH_DENSITY);
    if (!cook_is_open(cook, parameters, bend->name)) {
        return;
    }
    float edge = mean_edge_length(garment);
    float length = clamp_float(0.05f, 0.8f * edge, 1.3f * edge);
    float stiffness = density->default_value * 9.81f * length * length * length;
    double millionths = floor(1e6 * clamp_float(stiffness, 1e-6f, bend->maximum) + 0.5);
    bw_setup_set_number(cook->setup, parameters, bend->name, millionths / 1e6);
}

// For each particle, the fraction of the thickness that it has room for at rest, in hundredths.
// Returns whether any is short of room.
static bool measure_room(const bwi_cook *cook, const bw_cloth_info *info, float thickness,
                         float *fractions) {
    bool is_tight = false;
    for (uint32_t i = 0; i < info->particle_count; i++) {
        float room = thickness;
        for (uint32_t c = 0; !info->fixed[i] && c < cook->outfit->collider_count; c++) {
            room = min_float(room, bwi_collider_distance(cook, &cook->outfit->colliders[c],
                                                         info->rest_positions[i]));
        }
        fractions[i] = floorf(100 * max_float(room / thickness, 0)) / 100;
        is_tight |= fractions[i] < 1;
    }
    return is_tight;
}

// Only vertices collide, so a coarse mesh stands further off, to keep its edges out of the body.
// Where the cloth is modelled closer than that, a map lets it stay there.
static bool choose_thickness(bwi_cook *cook, const bwi_garment *garment, bw_value parameters,
                             bw_value maps) {
    const bw_parameter *parameter = bw_parameter_at(BW_PARAMETERS_CLOTH, BW_CLOTH_THICKNESS);
    if (!cook_is_open(cook, parameters, parameter->name)) {
        return true;
    }
    float thickness =
        clamp_float(0.3f * mean_edge_length(garment), parameter->default_value, parameter->maximum);
    thickness = cook->outfit->collider_count ? thickness : parameter->default_value;
    bwi_write_real(cook, parameters, parameter->name, thickness);
    const bw_cloth_info *info = &garment->pattern->info;
    float *fractions = bwi_new(&cook->scratch, float, info->particle_count);
    if (fractions && cook_is_open(cook, maps, parameter->name) &&
        measure_room(cook, info, thickness, fractions)) {
        bw_value map = bw_setup_set_object(cook->setup, maps, parameter->name);
        bw_value values = bw_setup_set_list(cook->setup, map, "values");
        for (uint32_t vertex = 0; vertex < garment->simulated.vertex_count; vertex++) {
            uint32_t particle = garment->particle_of_point[garment->point_of_vertex[vertex]];
            bwi_write_real(cook, values, NULL, particle == BW_NONE ? 1 : fractions[particle]);
        }
    }
    return fractions != NULL;
}

bool bwi_choose_parameters(bwi_cook *cook, bwi_garment *garment) {
    if (!cook->automatic) {
        return true;
    }
    bw_value parameters = section_of(cook, garment, "parameters");
    bw_value maps = section_of(cook, garment, "maps");
    if (!bwi_expect(cook, parameters, BW_VALUE_OBJECT) ||
        !bwi_expect(cook, maps, BW_VALUE_OBJECT)) {
        return false;
    }
    choose_freedom(cook, garment, parameters, maps);
    choose_stiffness(cook, garment, parameters);
    return choose_thickness(cook, garment, parameters, maps);
}

// The parameters that depend on a garment's size and on how it is worn.
#include "author/stages.h"

#include "author/clearance.h"
#include "author/colliders.h"
#include "author/presets.h"
#include "author/surface.h"
#include "author/values.h"

// An edge of length e between two vertices on a limb of radius r sinks into it by e^2 / 8r. This
// fraction of e lets an open sheet lie on its vertices until the edge is about that radius. A tube
// has to stretch to stand off, so it is given less.
static float thickness_for_edge(const bwi_cook *cook, const bwi_garment *garment) {
    return lerp_float(0.07f, 0.12f, bwi_openness(cook, garment));
}

// In thicknesses, so about a third of an edge. What lies deeper is a lining, or underwear.
static const float deepest_pleat = 5;

// Writes a limit that is open, unless it is 0, and then its map if that is open too.
static void choose_limit(bwi_cook *cook, bw_value parameters, bw_value maps,
                         bw_cloth_parameter index, float limit, const float (*curve)[2],
                         size_t count) {
    const char *name = bw_parameter_at(BW_PARAMETERS_CLOTH, index)->name;
    if (limit > 0 && cook_is_open(cook, parameters, name)) {
        bwi_write_real(cook, parameters, name, min_float(limit, 100));
        if (cook_is_open(cook, maps, name)) {
            bwi_write_curve(cook, maps, name, curve, count);
        }
    }
}

// Freedom starts slowly, so that cloth leaves its fixed edge in the modelled direction. The hem
// may swing by the garment's length, unless that would show where the body has been deleted.
static void choose_freedom(bwi_cook *cook, const bwi_garment *garment, bw_value parameters,
                           bw_value maps) {
    static const float curve[][2] = {{0, 0}, {0.15f, 0.02f}, {0.5f, 0.35f}, {1, 1}};
    float freedom = clamp_float(1.5f * garment->cover, garment->length / 4, garment->length);
    choose_limit(cook, parameters, maps, BW_CLOTH_MAX_DISTANCE, freedom, curve,
                 sizeof curve / sizeof *curve);
}

// Whether the body is behind the cloth near its pins, as it is not behind a flag on its pole.
static bool is_backed(const bwi_cook *cook, const bwi_garment *garment) {
    enum { SAMPLES = 64 };
    const bw_cloth_info *info = &garment->pattern->info;
    float facing = 0;
    for (uint32_t i = 0; i < info->particle_count; i += (info->particle_count / SAMPLES) | 1) {
        float nearest = garment->length / 2;
        float cosine = 0;
        for (uint32_t c = 0; place_of(garment, i) < 0.5f && c < cook->outfit->collider_count; c++) {
            bwi_obstacle obstacle;
            bw_vec3 normal;
            bwi_collider_at_rest(cook, &cook->outfit->colliders[c], &obstacle);
            float distance = bwi_obstacle_distance(&obstacle, info->rest_positions[i], &normal);
            cosine = distance < nearest ? vec3_dot(normal, garment->outwards[i]) : cosine;
            nearest = min_float(distance, nearest);
        }
        facing += place_of(garment, i) < 0.5f ? cosine - 0.3f : 0;
    }
    return facing > 0;
}

// Fitted colliders keep away from the pins, where the body's own joints drive the cloth and a
// backstop does better. Toward the hem it opens, so that the cloth can fall against the limbs.
static void choose_backstop(bwi_cook *cook, const bwi_garment *garment, bw_value parameters,
                            bw_value maps) {
    static const float curve[][2] = {{0, 0}, {0.2f, 0}, {0.5f, 0.5f}, {1, 1}};
    choose_limit(cook, parameters, maps, BW_CLOTH_BACKSTOP,
                 is_backed(cook, garment) ? garment->length : 0, curve,
                 sizeof curve / sizeof *curve);
}

// A garment that is skinned to several joints was made to stretch between them.
static void choose_skin_stretch(bwi_cook *cook, const bwi_garment *garment, bw_value parameters) {
    const char *name = bw_parameter_at(BW_PARAMETERS_CLOTH, BW_CLOTH_SKIN_STRETCH)->name;
    if (garment->pattern->bone_count > 1 && cook_is_open(cook, parameters, name)) {
        bw_setup_set_number(cook->setup, parameters, name, 1);
    }
}

// A layer may swing as freely as any cloth, about where the one below it is animated.
static void choose_spheres(bwi_cook *cook, const bwi_garment *garment, bw_value parameters,
                           bw_value maps) {
    static const float curve[][2] = {{0, 0.05f}, {0.5f, 0.4f}, {1, 1}};
    choose_limit(cook, parameters, maps, BW_CLOTH_LAYER_RADIUS,
                 garment->pattern->seats ? garment->length : 0, curve,
                 sizeof curve / sizeof *curve);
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

// One that is out of range is refused later, when it is read.
static float number_for(const bwi_cook *cook, bw_value parameters, bw_cloth_parameter index) {
    const bw_parameter *parameter = bw_parameter_at(BW_PARAMETERS_CLOTH, index);
    bw_value value = value_of(cook, parameters, parameter->name);
    double number = bw_setup_number(cook->setup, value);
    bool is_sound = value.id && number >= parameter->minimum && number <= parameter->maximum;
    return is_sound ? (float)number : parameter->default_value;
}

// Sets the fabric's bending length (Peirce, 1930), which is the size of its folds, to that of a
// heavy wool. Folds much smaller than an edge would crumple the mesh into facets, and much larger
// ones would cost substeps.
static double suited_stiffness(const bwi_cook *cook, const bwi_garment *garment,
                               bw_value parameters) {
    const bw_parameter *bend = bw_parameter_at(BW_PARAMETERS_CLOTH, BW_CLOTH_BEND_STIFFNESS);
    float edge = mean_edge_length(garment);
    float length = clamp_float(0.05f, 0.8f * edge, 1.3f * edge);
    length *= garment->preset ? garment->preset->fold_size : 1;
    float density = number_for(cook, parameters, BW_CLOTH_DENSITY);
    float stiffness = density * 9.81f * length * length * length;
    return floor(1e6 * clamp_float(stiffness, 1e-6f, bend->maximum) + 0.5) / 1e6;
}

static const char *name_of(bw_cloth_parameter index) {
    return bw_parameter_at(BW_PARAMETERS_CLOTH, index)->name;
}

static float mean_edge_at(const bwi_garment *garment, uint32_t particle) {
    const bw_vec3 *positions = garment->pattern->info.rest_positions;
    const uint32_t *first = garment->particle_topology.first_neighbour + particle;
    float total = 0;
    for (uint32_t n = first[0]; n < first[1]; n++) {
        total +=
            vec3_distance(positions[garment->particle_topology.neighbours[n]], positions[particle]);
    }
    return total / (float)(first[1] - first[0]);
}

// A proxy runs through the middle of its pleats, and a knee would show in their valleys. This finds
// how far the drawn cloth lies inside it, around each particle.
static void measure_sinking(const bwi_garment *garment, float *depths) {
    const bw_vec3 *particles = garment->pattern->info.rest_positions;
    for (uint32_t vertex = 0; vertex < garment->drawn.vertex_count; vertex++) {
        const bwi_blend *blend = &garment->follows[vertex];
        float depth = 0;
        for (uint32_t i = 0; i < blend->count; i++) {
            bw_vec3 offset =
                vec3_sub(particles[blend->sources[i]], garment->drawn.positions[vertex]);
            depth += blend->weights[i] * vec3_dot(offset, garment->outwards[blend->sources[i]]);
        }
        for (uint32_t i = 0; i < blend->count && blend->weights[i] > 0.2f; i++) {
            depths[blend->sources[i]] = max_float(depths[blend->sources[i]], depth);
        }
    }
}

// Each particle's factor, in hundredths: more where edges are unusually long or pleats deep, but no
// more than there is room for at rest, or than an open sheet can make by swinging out a little.
// They start at 0. Returns whether any is not 1.
static bool measure_thickness(const bwi_cook *cook, const bwi_garment *garment, float thickness,
                              float *factors) {
    const bw_cloth_info *info = &garment->pattern->info;
    float for_edge = thickness_for_edge(cook, garment);
    float swing = 0.1f * bwi_openness(cook, garment);
    bool varies = false;
    if (garment->proxy) {
        measure_sinking(garment, factors);
    }
    for (uint32_t i = 0; i < info->particle_count; i++) {
        float wanted = info->joints ? 1 : for_edge * mean_edge_at(garment, i) / thickness;
        float factor = wanted > 1.25f && !info->fixed[i] ? min_float(wanted, 4) : 1;
        factor += info->fixed[i] ? 0 : min_float(factors[i] / thickness, deepest_pleat);
        for (uint32_t c = 0; !info->fixed[i] && c < cook->outfit->collider_count; c++) {
            float room =
                bwi_collider_distance(cook, &cook->outfit->colliders[c], info->rest_positions[i]);
            room += swing * min_float(garment->hang[i].distance, garment->length);
            bool meets = !garment->pattern->touches || garment->pattern->touches[c];
            factor = meets ? min_float(factor, room / thickness) : factor;
        }
        factors[i] = floorf(100 * max_float(factor, 0)) / 100;
        varies |= factors[i] != 1;
    }
    return varies;
}

static void write_values(bwi_cook *cook, const bwi_garment *garment, bw_value map,
                         const float *factors) {
    const bw_cloth_info *info = &garment->pattern->info;
    bw_value values = bw_setup_set_list(cook->setup, map, "values");
    for (uint32_t i = 0; info->joints && i < info->particle_count; i++) {
        bwi_write_real(cook, values, NULL, factors[i]);
    }
    for (uint32_t vertex = 0; vertex < garment->drawn.vertex_count; vertex++) {
        uint32_t particle = garment->particle_of_point[garment->point_of_vertex[vertex]];
        bwi_write_real(cook, values, NULL, particle == BW_NONE ? 1 : factors[particle]);
    }
}

// A coarse mesh stands further off, so that its edges seldom touch the body.
// A chain is as thick as its preset says.
static float suited_thickness(const bwi_cook *cook, const bwi_garment *garment) {
    const bw_parameter *parameter = bw_parameter_at(BW_PARAMETERS_CLOTH, BW_CLOTH_THICKNESS);
    float wanted = garment->pattern->info.joints
                       ? garment->preset->girth
                       : thickness_for_edge(cook, garment) * mean_edge_length(garment);
    return clamp_float(wanted, parameter->default_value, parameter->maximum);
}

static bool choose_thickness(bwi_cook *cook, const bwi_garment *garment, bw_value parameters,
                             bw_value maps) {
    const bw_parameter *parameter = bw_parameter_at(BW_PARAMETERS_CLOTH, BW_CLOTH_THICKNESS);
    const bw_cloth_info *info = &garment->pattern->info;
    if (value_of(cook, parameters, parameter->name).id || cook->outfit->collider_count == 0) {
        return true;
    }
    float thickness = suited_thickness(cook, garment);
    bwi_write_real(cook, parameters, parameter->name, thickness);
    float *factors = bwi_new(&cook->scratch, float, info->particle_count);
    if (factors && cook_is_open(cook, maps, parameter->name) &&
        measure_thickness(cook, garment, thickness, factors)) {
        write_values(cook, garment, bw_setup_set_object(cook->setup, maps, parameter->name),
                     factors);
    }
    return factors != NULL;
}

static bool is_tailored(const bwi_cook *cook, const bwi_garment *garment) {
    return (cook->automatic || garment->preset) && !is_spring(garment);
}

bool bwi_choose_parameters(bwi_cook *cook, bwi_garment *garment) {
    if (!is_tailored(cook, garment)) {
        return true;
    }
    bw_value parameters;
    bw_value maps;
    if (!bwi_open_object(cook, garment->value, "parameters", &parameters) ||
        !bwi_open_object(cook, garment->value, "maps", &maps)) {
        return false;
    }
    if (!pattern_has_joints(garment->pattern)) {
        choose_freedom(cook, garment, parameters, maps);
        choose_skin_stretch(cook, garment, parameters);
        choose_backstop(cook, garment, parameters, maps);
        choose_spheres(cook, garment, parameters, maps);
    }
    if (garment->proxy) {
        return true;
    }
    const char *bend = name_of(BW_CLOTH_BEND_STIFFNESS);
    if (!pattern_has_joints(garment->pattern) && !value_of(cook, parameters, bend).id) {
        bw_setup_set_number(cook->setup, parameters, bend,
                            suited_stiffness(cook, garment, parameters));
    }
    return choose_thickness(cook, garment, parameters, maps);
}

// These stay open in the setup, so that they suit whatever proxy it is given next.
bool bwi_suit_proxy(bwi_cook *cook, bwi_garment *garment) {
    bool suits = is_tailored(cook, garment);
    if (garment->proxy && suits && cook_is_open(cook, garment->value, "suit_proxy")) {
        bw_setup_set_boolean(cook->setup, garment->value, "suit_proxy", true);
    }
    bool ok = bwi_read_boolean(cook, value_of(cook, garment->value, "suit_proxy"), &suits);
    if (!ok || !suits || (!garment->proxy && !value_of(cook, garment->value, "suit_proxy").id)) {
        return ok;
    }
    bwi_pattern *pattern = garment->pattern;
    bw_value parameters = value_of(cook, garment->value, "parameters");
    if (!value_of(cook, parameters, name_of(BW_CLOTH_BEND_STIFFNESS)).id) {
        pattern->parameters[BW_CLOTH_BEND_STIFFNESS] =
            (float)suited_stiffness(cook, garment, parameters);
    }
    if (value_of(cook, parameters, name_of(BW_CLOTH_THICKNESS)).id ||
        cook->outfit->collider_count == 0) {
        return true;
    }
    float thickness = pattern->parameters[BW_CLOTH_THICKNESS] = suited_thickness(cook, garment);
    float *factors = bwi_new(&cook->outfit->arena, float, pattern->info.particle_count);
    if (factors && !pattern->maps[BW_CLOTH_THICKNESS] &&
        measure_thickness(cook, garment, thickness, factors)) {
        pattern->maps[BW_CLOTH_THICKNESS] = factors;
    }
    return factors != NULL;
}

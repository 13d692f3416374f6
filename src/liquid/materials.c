// The built-in materials, what the kernels make of a material, and the mixing of colours.
#include "liquid/kernels.h"
#include "liquid/stages.h"

typedef struct preset {
    const char *name;
    uint32_t color;
    float changes[BWI_MATERIAL_PARAMETERS]; // 0 keeps water's value.
} preset;

// clang-format off
static const preset presets[BW_MATERIAL_CUSTOM] = {
    [BW_MATERIAL_WATER] = {"water", 0x2f8fe8ff, {0}},
    [BW_MATERIAL_OIL]   = {"oil",   0xe8c93aff, {[BW_MATERIAL_DENSITY] = 600}},
    [BW_MATERIAL_HONEY] = {"honey", 0xd9861cff, {[BW_MATERIAL_DENSITY] = 1400,
                                                 [BW_MATERIAL_VISCOSITY] = 0.08f}},
    [BW_MATERIAL_SLIME] = {"slime", 0x63d14cff, {[BW_MATERIAL_VISCOSITY] = 0.002f,
                                                 [BW_MATERIAL_TENSION] = 15}},
    [BW_MATERIAL_PAINT] = {"paint", 0xe0403aff, {[BW_MATERIAL_MIXING] = 4}},
    [BW_MATERIAL_SAND]  = {"sand",  0xd8b878ff, {[BW_MATERIAL_DENSITY] = 1600,
                                                 [BW_MATERIAL_FRICTION] = 0.6f,
                                                 [BW_MATERIAL_VISCOSITY] = 0.01f,
                                                 [BW_MATERIAL_POWDER] = 1}},
    [BW_MATERIAL_JELLY] = {"jelly", 0xe8508cff, {[BW_MATERIAL_FRICTION] = 0.6f,
                                                 [BW_MATERIAL_STIFFNESS] = 6e4f}},
    [BW_MATERIAL_WOOD]  = {"wood",  0x9c6b3fff, {[BW_MATERIAL_DENSITY] = 600,
                                                 [BW_MATERIAL_FRICTION] = 0.6f,
                                                 [BW_MATERIAL_RIGID] = 1}},
    [BW_MATERIAL_WALL]  = {"wall",  0x8a8f98ff, {[BW_MATERIAL_FRICTION] = 0.6f,
                                                 [BW_MATERIAL_FIXED] = 1}},
};
// clang-format on

// The kinematic viscosity that a drag of 1 between neighbours gives: the sum of (h - r) r^2 / 4.
static const float viscosity_of_drag = 0.97f;

// The surface tension that a pull of 1 gives: a third of the integral of its force times r^3.
static const float tension_of_pull = 4.63f;

// The Young's modulus of a square lattice of springs of 1 that keeps its volume.
static const float modulus_of_bonds = 2;

// A wall does not give, so its touch can be stiffer for the same substep.
static const float wall_firmness = 3;

const char *bw_material_name(bw_material material) {
    return (uint32_t)material < BW_MATERIAL_CUSTOM ? presets[material].name : NULL;
}

uint32_t bwi_material_color(bw_material material) {
    return presets[material < BW_MATERIAL_CUSTOM ? material : BW_MATERIAL_WATER].color;
}

bw_status bwi_material_check(bw_material material, bw_error *error) {
    if ((uint32_t)material >= BW_MATERIAL_COUNT) {
        return bwi_fail(error, BW_ERROR_BAD_INDEX, "there is no material %u", (uint32_t)material);
    }
    return BW_OK;
}

void bwi_materials_init(bwi_liquid *liquid) {
    for (int material = 0; material < BW_MATERIAL_COUNT; material++) {
        float *values = liquid->state.materials[material];
        bwi_parameter_defaults(BW_PARAMETERS_MATERIAL, values);
        for (int i = 0; material < BW_MATERIAL_CUSTOM && i < BWI_MATERIAL_PARAMETERS; i++) {
            values[i] =
                presets[material].changes[i] != 0 ? presets[material].changes[i] : values[i];
        }
    }
}

uint32_t bwi_materials_touched(const bwi_liquid *liquid, uint32_t groups) {
    uint32_t touched = 0;
    for (int material = 0; material < BW_MATERIAL_COUNT; material++) {
        touched |= (uint32_t)material_touches(liquid->state.materials[material], groups)
                   << material;
    }
    return touched;
}

static float lightest_density(const bwi_liquid *liquid) {
    float lightest = INFINITY;
    for (int material = 0; material < BW_MATERIAL_COUNT; material++) {
        const float *values = liquid->state.materials[material];
        if (liquid->material_counts[material] > 0 && values[BW_MATERIAL_FIXED] == 0) {
            lightest = min_float(values[BW_MATERIAL_DENSITY], lightest);
        }
    }
    return isinf(lightest) ? 1 : lightest;
}

// What the highest rate of substeps cannot bear is cut down, so that it leaves room for pressure.
static void mix_in(bwi_mixture *mixture, int material, const float *values, float spacing,
                   float rate) {
    bool fixed = values[BW_MATERIAL_FIXED] != 0;
    bool rigid = values[BW_MATERIAL_RIGID] != 0 && !fixed;
    bool powder = values[BW_MATERIAL_POWDER] != 0;
    float unit = mixture->unit_mass;
    float density = values[BW_MATERIAL_DENSITY];
    float *traits = mixture->traits[material];
    traits[BWI_INVERSE_MASS] = fixed ? 0 : unit / (density * spacing * spacing);
    bool solid = material_is_solid(values);
    traits[BWI_LOOSE_MASS] = solid ? 0 : density * spacing * spacing / unit;
    mixture->separates |= !solid && mixture->most[BWI_LOOSE_MASS] > 0 &&
                          traits[BWI_LOOSE_MASS] != mixture->most[BWI_LOOSE_MASS];
    traits[BWI_VISCOSITY] = min_float(
        values[BW_MATERIAL_VISCOSITY] * density / (unit * viscosity_of_drag), 0.15f * rate);
    traits[BWI_TENSION] = min_float(
        values[BW_MATERIAL_TENSION] / (unit * spacing * tension_of_pull), 0.005f * rate * rate);
    traits[BWI_FRICTION] = values[BW_MATERIAL_FRICTION];
    traits[BWI_FIRMNESS] = fixed ? wall_firmness : (float)material_is_firm(values);
    traits[BWI_PACKING] = powder ? BWI_GRAIN_STRAIN : 0;
    mixture->bond_stiffness[material] =
        min_float(values[BW_MATERIAL_STIFFNESS] / (unit * modulus_of_bonds), 0.15f * rate * rate);
    mixture->most_bond_stiffness =
        max_float(mixture->bond_stiffness[material], mixture->most_bond_stiffness);
    for (int trait = 0; trait < BWI_TRAITS; trait++) {
        mixture->most[trait] = max_float(traits[trait], mixture->most[trait]);
        mixture->plain &= traits[trait] == (float)(trait <= BWI_LOOSE_MASS);
    }
    mixture->present |= 1u << material;
    mixture->rigid |= (uint32_t)rigid << material;
    mixture->mixing |= (uint32_t)(values[BW_MATERIAL_MIXING] > 0) << material;
}

void bwi_mixture_update(bwi_liquid *liquid, float step_seconds) {
    float rate = liquid->state.parameters[BW_LIQUID_MAX_SUBSTEPS] / step_seconds;
    float spacing = liquid->def.spacing;
    liquid->mixture =
        (bwi_mixture){.plain = true, .unit_mass = lightest_density(liquid) * spacing * spacing};
    for (int material = 0; material < BW_MATERIAL_COUNT; material++) {
        if (liquid->material_counts[material] > 0) {
            mix_in(&liquid->mixture, material, liquid->state.materials[material], spacing, rate);
        }
    }
    liquid->mixture.reach =
        (liquid->mixture.most[BWI_TENSION] > 0 ? BWI_TENSION_RANGE : BWI_RANGE) + BWI_SKIN;
}

void bwi_particle_set_tint(const bwi_liquid *liquid, uint32_t slot, const float tint[4]) {
    uint32_t color = 0;
    for (int i = 0; i < 4; i++) {
        uint16_t level = (uint16_t)(clamp_float(tint[i], 0, UINT16_MAX) + 0.5f);
        life_at(liquid, slot)->tint[i] = level;
        color = color << 8 | (level + 128u) / 257;
    }
    label_at(liquid, slot)->color = color;
}

typedef struct mixing {
    const bwi_liquid *liquid;
    float seconds;
} mixing;

static void spread_tints(void *context, bwi_chunk chunk) {
    const mixing *work = context;
    const bwi_liquid *liquid = work->liquid;
    for (uint32_t slot = chunk.first; slot < chunk.end; slot++) {
        const uint16_t *tint = life_at(liquid, slot)->tint;
        motion_set_position(&liquid->spare_motion, slot, vec2(tint[0], tint[1]));
        motion_set_velocity(&liquid->spare_motion, slot, vec2(tint[2], tint[3]));
        liquid->pressure[slot] =
            material_at(liquid, slot)[BW_MATERIAL_MIXING] * work->seconds / BWI_REST_CLOSENESS;
    }
}

static void mix_tints(void *context, bwi_chunk chunk) {
    const bwi_liquid *liquid = context;
    liquid->kernels->mix(liquid, chunk.first, chunk.end);
}

void bwi_colors_mix(bwi_liquid *liquid, const bwi_liquid_time *time) {
    mixing work = {liquid, time->step_seconds};
    bwi_pass(time->hand, liquid->count, BWI_LIQUID_GRAIN, spread_tints, &work);
    bwi_pass(time->hand, liquid->count, BWI_LIQUID_GRAIN, mix_tints, liquid);
}

#include "author/presets.h"

#include "author/values.h"

#define VIEW(name, help) .view = {sizeof(bw_preset), name, help}
#define SET(parameter, value) CURVE(parameter, value, 1, 1)
#define CURVE(parameter, value, at_root, at_tip)                                                   \
    { true, BW_CLOTH_##parameter, value, at_root, at_tip }

// The root's travel and turning are felt up to these speeds, so that a dash does not fling things.
#define CAPS(move, turn) SET(MAX_MOVE_SPEED, move), SET(MAX_TURN_SPEED, turn)

// Links shear a little, since the chains already hold their lengths.
#define LINKED SET(RECOIL, 0.6f), SET(SHEAR_COMPLIANCE, 0.02f)

// Flesh feels only part of the animation, or a run would pin it against its limit.
#define SPRING(frequency, damping, reach)                                                          \
    SET(SHAPE_FREQUENCY, frequency), SET(DAMPING, damping), SET(MAX_DISTANCE, reach),              \
        SET(HOLD_SHAPE, 1), SET(GRAVITY, 0.5f), SET(DRAG, 0), SET(LIFT, 0),                        \
        SET(POSE_INERTIA, 0.5f), SET(MOVE_INERTIA, 0.5f)

// A chain's angle_frequency acts on each joint, so alone it would leave a chain of many joints
// limper than one of few. The shape_frequency beside it is the same for both.
// clang-format off
static const bwi_preset presets[] = {
    {VIEW("bangs", "A fringe, which stirs and stays out of the face."),
     .fold_size = 2, .girth = 0.005f,
     .chains = {SET(ANGLE_FREQUENCY, 4), CURVE(SHAPE_FREQUENCY, 4, 1, 0.7f), SET(ANGLE_LIMIT, 0.3f),
                SET(HOLD_SHAPE, 1), SET(GRAVITY, 0.5f), SET(DAMPING, 12), SET(WIND_DRAG, 1),
                SET(RECOIL, 0.5f), SET(POSE_INERTIA, 0.3f), SET(MOVE_INERTIA, 0.5f), CAPS(3, 6)},
     .meshes = {CURVE(SHAPE_FREQUENCY, 5, 1, 0.6f), SET(HOLD_SHAPE, 1), SET(DAMPING, 12),
                SET(DRAG, 0.3f), SET(LIFT, 0.1f), SET(POSE_INERTIA, 0.3f), SET(MOVE_INERTIA, 0.5f),
                CAPS(3, 6)}},
    {VIEW("short_hair", "Hair down to the jaw, which bounces and keeps its style."),
     .fold_size = 2, .girth = 0.01f,
     .chains = {SET(ANGLE_FREQUENCY, 3.5f), CURVE(SHAPE_FREQUENCY, 3.5f, 1, 0.5f),
                SET(ANGLE_LIMIT, 0.5f), SET(HOLD_SHAPE, 1), SET(GRAVITY, 0.7f), SET(DAMPING, 10),
                SET(WIND_DRAG, 1), SET(RECOIL, 0.5f), SET(POSE_INERTIA, 0.4f), CAPS(4, 8)},
     .meshes = {CURVE(SHAPE_FREQUENCY, 4, 1, 0.5f), SET(HOLD_SHAPE, 1), SET(DAMPING, 10),
                SET(DRAG, 0.3f), SET(LIFT, 0.1f), SET(POSE_INERTIA, 0.4f), CAPS(4, 8)}},
    {VIEW("long_hair", "Loose hair, which flows and drapes over the shoulders."),
     .fold_size = 1.3f, .girth = 0.02f,
     .chains = {SET(ANGLE_FREQUENCY, 3), CURVE(SHAPE_FREQUENCY, 2, 1, 0.2f),
                CURVE(ANGLE_LIMIT, 0.9f, 1, 0.6f), CURVE(HOLD_SHAPE, 1, 1, 0), SET(DAMPING, 5),
                SET(WIND_DRAG, 1), SET(FRICTION, 0.1f), SET(RECOIL, 0.7f), SET(POSE_INERTIA, 0.5f),
                CAPS(6, 10)},
     .meshes = {CURVE(SHAPE_FREQUENCY, 2, 1, 0.2f), SET(DAMPING, 5), SET(DENSITY, 0.6f),
                SET(FRICTION, 0.1f), SET(POSE_INERTIA, 0.5f), CAPS(6, 10)}},
    {VIEW("ponytail", "Tied hair, which swings as one from a firm root."),
     .fold_size = 2, .girth = 0.03f,
     .chains = {SET(ANGLE_FREQUENCY, 4), CURVE(SHAPE_FREQUENCY, 2.5f, 1, 0.25f),
                SET(ANGLE_LIMIT, 0.6f), CURVE(HOLD_SHAPE, 1, 1, 0.2f), SET(DAMPING, 6),
                SET(WIND_DRAG, 0.8f), SET(FRICTION, 0.1f), SET(RECOIL, 0.7f),
                SET(POSE_INERTIA, 0.5f), CAPS(6, 10)},
     .meshes = {CURVE(SHAPE_FREQUENCY, 2.5f, 1, 0.25f), CURVE(HOLD_SHAPE, 1, 1, 0.2f),
                SET(DAMPING, 4), SET(DENSITY, 1), SET(FRICTION, 0.1f), SET(POSE_INERTIA, 0.6f),
                CAPS(6, 10)}},
    {VIEW("tail", "A tail or an ear, which carries its own weight and sways."),
     .fold_size = 2.5f, .girth = 0.03f,
     .chains = {SET(ANGLE_FREQUENCY, 4), CURVE(SHAPE_FREQUENCY, 2.5f, 1, 0.45f),
                SET(ANGLE_LIMIT, 0.5f), SET(HOLD_SHAPE, 1), SET(GRAVITY, 0.4f), SET(DAMPING, 7),
                SET(WIND_DRAG, 0.3f), SET(RECOIL, 0.6f), SET(POSE_INERTIA, 0.6f), CAPS(6, 10)},
     .meshes = {CURVE(SHAPE_FREQUENCY, 3, 1, 0.5f), SET(HOLD_SHAPE, 1), SET(DAMPING, 7),
                SET(DENSITY, 2), SET(POSE_INERTIA, 0.6f), CAPS(6, 10)}},
    {VIEW("accessory", "An earring, a tassel or a pouch, which dangles."),
     .fold_size = 2.5f, .girth = 0.01f,
     .chains = {SET(ANGLE_FREQUENCY, 1.5f), SET(ANGLE_LIMIT, 0.9f), SET(HOLD_SHAPE, 0.2f),
                SET(DAMPING, 4), SET(WIND_DRAG, 0.2f), SET(RECOIL, 0.7f), SET(POSE_INERTIA, 0.5f),
                CAPS(4, 8)},
     .meshes = {SET(SHAPE_FREQUENCY, 1), SET(DAMPING, 4), SET(DENSITY, 2), SET(POSE_INERTIA, 0.5f),
                CAPS(4, 8)}},
    {VIEW("skirt", "A skirt, which keeps its flare and rides over the legs."),
     .is_sheet = true, .fold_size = 1, .girth = 0.025f,
     .chains = {LINKED, SET(ANGLE_FREQUENCY, 3), CURVE(SHAPE_FREQUENCY, 1.5f, 1, 0.6f),
                SET(HOLD_SHAPE, 0.5f), SET(DAMPING, 5), SET(FRICTION, 0.05f), SET(DRAG, 0.5f),
                SET(LIFT, 0.1f), SET(POSE_INERTIA, 0.6f), CAPS(6, 10)},
     .meshes = {SET(DAMPING, 3), SET(DRAG, 0.7f), SET(LIFT, 0.3f), SET(FRICTION, 0.2f),
                CAPS(6, 10)}},
    {VIEW("cape", "A cape or a coat's tails, which trail and billow."),
     .is_sheet = true, .fold_size = 1, .girth = 0.03f,
     .chains = {LINKED, SET(ANGLE_FREQUENCY, 3), CURVE(SHAPE_FREQUENCY, 1, 1, 0.3f),
                SET(DAMPING, 3), SET(DENSITY, 0.5f), SET(FRICTION, 0.1f), SET(POSE_INERTIA, 0.6f),
                CAPS(8, 10)},
     .meshes = {SET(DENSITY, 0.35f), SET(LIFT, 0.7f), SET(DAMPING, 2), CAPS(8, 10)}},
    {VIEW("silk", "A light fabric with small folds, which floats."),
     .is_sheet = true, .fold_size = 0.7f, .girth = 0.025f,
     .chains = {LINKED, SET(ANGLE_FREQUENCY, 1.5f), SET(DAMPING, 2), SET(WIND_DRAG, 1.5f),
                SET(FRICTION, 0.1f), CAPS(6, 10)},
     .meshes = {SET(DENSITY, 0.1f), SET(DAMPING, 1.5f), SET(FRICTION, 0.1f), CAPS(6, 10)}},
    {VIEW("denim", "A heavy fabric with broad folds."),
     .is_sheet = true, .fold_size = 1.3f, .girth = 0.025f,
     .chains = {LINKED, SET(ANGLE_FREQUENCY, 4), CURVE(SHAPE_FREQUENCY, 1.5f, 1, 0.4f),
                SET(DAMPING, 6), SET(FRICTION, 0.2f), SET(DENSITY, 0.6f), SET(POSE_INERTIA, 0.7f),
                CAPS(8, 10)},
     .meshes = {SET(DENSITY, 0.5f), SET(DAMPING, 4), SET(LIFT, 0.3f), SET(FRICTION, 0.4f),
                CAPS(8, 10)}},
    {VIEW("leather", "A stiff hide, which swings more than it folds."),
     .is_sheet = true, .fold_size = 1.8f, .girth = 0.025f,
     .chains = {LINKED, SET(ANGLE_FREQUENCY, 6), CURVE(SHAPE_FREQUENCY, 2, 1, 0.5f),
                SET(HOLD_SHAPE, 0.5f), SET(DAMPING, 8), SET(FRICTION, 0.3f), SET(DENSITY, 1),
                SET(POSE_INERTIA, 0.6f), CAPS(8, 10)},
     .meshes = {SET(DENSITY, 1), SET(DAMPING, 6), SET(LIFT, 0.2f), SET(FRICTION, 0.4f),
                CAPS(8, 10)}},
    {VIEW("flag", "A flag or a banner, which goes wherever the wind takes it."),
     .is_sheet = true, .fold_size = 0.8f, .girth = 0.01f,
     .chains = {LINKED, SET(ANGLE_FREQUENCY, 1), SET(DAMPING, 1), SET(WIND_DRAG, 2), SET(LIFT, 1),
                SET(DENSITY, 0.15f)},
     .meshes = {SET(DENSITY, 0.15f), SET(DAMPING, 0.5f), SET(LIFT, 1), SET(MAX_DISTANCE, 1000)}},
    {VIEW("soft_spring", "Flesh, which wobbles slowly."),
     .is_spring = true, .fold_size = 1,
     .chains = {SPRING(3.5f, 9, 0.04f), SET(ANGLE_FREQUENCY, 3), SET(ANGLE_LIMIT, 0.5f)},
     .meshes = {SPRING(3.5f, 9, 0.04f)}},
    {VIEW("firm_spring", "Muscle or a strapped pack, which gives one quick shake."),
     .is_spring = true, .fold_size = 1,
     .chains = {SPRING(6, 18, 0.02f), SET(ANGLE_FREQUENCY, 6), SET(ANGLE_LIMIT, 0.25f)},
     .meshes = {SPRING(6, 18, 0.02f)}},
};
// clang-format on

enum { PRESET_COUNT = sizeof presets / sizeof *presets };

uint32_t bw_preset_count(void) {
    return PRESET_COUNT;
}

const bw_preset *bw_preset_at(uint32_t index) {
    return index < PRESET_COUNT ? &presets[index].view : NULL;
}

bool bwi_read_preset(bwi_cook *cook, bwi_garment *garment) {
    const char *names[PRESET_COUNT + 1] = {0};
    for (uint32_t i = 0; i < PRESET_COUNT; i++) {
        names[i] = presets[i].view.name;
    }
    uint32_t index = BW_NONE;
    bool ok = bwi_read_choice(cook, value_of(cook, garment->value, "preset"), names, &index);
    garment->preset = index < PRESET_COUNT ? &presets[index] : NULL;
    return ok;
}

// Chains that were modelled far from hanging down must be holding themselves up.
static const char *suited_preset(const bwi_cook *cook, const bwi_garment *garment) {
    if (is_spring(garment)) {
        return "soft_spring";
    }
    const bw_cloth_info *info = &garment->pattern->info;
    float drop = 0;
    float length = 0;
    for (uint32_t i = 0; i < info->particle_count; i++) {
        bw_vec3 rise =
            vec3_sub(info->rest_positions[garment->hang[i].source], info->rest_positions[i]);
        drop += vec3_dot(rise, cook->outfit->up);
        length += garment->hang[i].distance;
    }
    if (drop < length / 2) {
        return "tail";
    }
    return garment->length < 0.25f ? "short_hair" : "long_hair";
}

static void write_setting(bwi_cook *cook, const bwi_setting *setting, bw_value parameters,
                          bw_value maps) {
    const char *name = bw_parameter_at(BW_PARAMETERS_CLOTH, setting->parameter)->name;
    if (value_of(cook, parameters, name).id) {
        return;
    }
    bwi_write_real(cook, parameters, name, setting->value);
    if (setting->at_root != setting->at_tip && !value_of(cook, maps, name).id) {
        const float curve[][2] = {{0, setting->at_root}, {1, setting->at_tip}};
        bwi_write_curve(cook, maps, name, curve, 2);
    }
}

static const bwi_setting *settings_of(const bwi_preset *preset, const bwi_garment *garment) {
    return pattern_has_joints(garment->pattern) ? preset->chains : preset->meshes;
}

static bool is_written_out(const bwi_cook *cook, const bwi_setting *settings, bw_value parameters) {
    for (uint32_t i = 0; i < BWI_MOST_SETTINGS && settings[i].is_set; i++) {
        const char *name = bw_parameter_at(BW_PARAMETERS_CLOTH, settings[i].parameter)->name;
        bw_value value = value_of(cook, parameters, name);
        if (!value.id || fabs(bw_setup_number(cook->setup, value) - settings[i].value) > 1e-4) {
            return false;
        }
    }
    return true;
}

// Changing the preset of a completed setup does nothing while the old one's parameters stay in it.
static void warn_if_overridden(bwi_cook *cook, const bwi_garment *garment, bw_value parameters) {
    if (is_written_out(cook, settings_of(garment->preset, garment), parameters)) {
        return;
    }
    for (uint32_t i = 0; i < PRESET_COUNT; i++) {
        if (is_written_out(cook, settings_of(&presets[i], garment), parameters)) {
            bwi_error_set(bwi_outfit_add_warning(cook->outfit), BW_ERROR_CONFLICT,
                          "garment \"%.100s\": its parameters are those of \"%s\", and override "
                          "\"%s\"; delete \"parameters\" and \"maps\" to change preset",
                          garment->pattern->info.name, presets[i].view.name,
                          garment->preset->view.name);
            return;
        }
    }
}

bool bwi_apply_preset(bwi_cook *cook, bwi_garment *garment) {
    if (garment->pattern->info.kind != BW_KIND_MESH_CLOTH &&
        cook_is_open(cook, garment->value, "preset")) {
        bw_setup_set_text(cook->setup, garment->value, "preset", suited_preset(cook, garment));
    }
    if (!bwi_read_preset(cook, garment) || !garment->preset) {
        return cook->error.status == BW_OK;
    }
    const bwi_preset *preset = garment->preset;
    if (is_spring(garment) && !preset->is_spring) {
        return bwi_refuse(cook, value_of(cook, garment->value, "preset"), BW_ERROR_CONFLICT,
                          "\"%s\" is for cloth, and would not hold a spring", preset->view.name);
    }
    if (pattern_has_joints(garment->pattern) && !value_of(cook, garment->value, "links").id) {
        bw_setup_set_text(cook->setup, garment->value, "links",
                          preset->is_sheet ? "automatic" : "none");
    }
    bw_value parameters;
    bw_value maps;
    bool ok = bwi_open_object(cook, garment->value, "parameters", &parameters) &&
              bwi_open_object(cook, garment->value, "maps", &maps);
    warn_if_overridden(cook, garment, parameters);
    const bwi_setting *settings = settings_of(preset, garment);
    for (uint32_t i = 0; ok && i < BWI_MOST_SETTINGS && settings[i].is_set; i++) {
        write_setting(cook, &settings[i], parameters, maps);
    }
    return ok;
}

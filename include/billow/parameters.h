// Every tunable, with its unit, range, default and help, for editors and bindings to walk.
#ifndef BILLOW_PARAMETERS_H
#define BILLOW_PARAMETERS_H

#include <billow/base.h>

typedef enum bw_parameter_table {
    BW_PARAMETERS_WORLD,     // indexed by bw_world_parameter
    BW_PARAMETERS_CLOTH,     // indexed by bw_cloth_parameter
    BW_PARAMETERS_TRIAL,     // indexed by bw_trial_parameter
    BW_PARAMETERS_CHARACTER, // indexed by bw_character_parameter
    BW_PARAMETERS_WIND,      // indexed by bw_wind_parameter
    BW_PARAMETERS_LIQUID,    // indexed by bw_liquid_parameter
    BW_PARAMETERS_MATERIAL,  // indexed by bw_material_parameter
    BW_PARAMETERS_FLOCK,     // indexed by bw_flock_parameter
    BW_PARAMETERS_SPECIES,   // indexed by bw_species_parameter
} bw_parameter_table;

typedef enum bw_world_parameter {
    BW_WORLD_STEP_RATE,
    BW_WORLD_MAX_STEPS,
    BW_WORLD_AIR_DENSITY,
    BW_WORLD_MAX_AIR_SPEED,
    BW_WORLD_STAGE_TIMINGS,
    BW_WORLD_TIME_SCALE,
    BW_WORLD_PREDICTION,
} bw_world_parameter;

typedef enum bw_character_parameter {
    BW_CHARACTER_TIME_SCALE,
    BW_CHARACTER_WEIGHT,
    BW_CHARACTER_FADE_TIME,
    BW_CHARACTER_SETTLE_TIME,
    BW_CHARACTER_TELEPORT_DISTANCE,
    BW_CHARACTER_TELEPORT_ANGLE,
    BW_CHARACTER_TELEPORT_RESETS,
    BW_CHARACTER_CULLED,
    BW_CHARACTER_DETAIL,
    BW_CHARACTER_DETAIL_DISTANCE,
    BW_CHARACTER_MAX_STRIDE,
    BW_CHARACTER_MIN_SUBSTEP_SHARE,
} bw_character_parameter;

typedef enum bw_cloth_parameter {
    BW_CLOTH_DENSITY,
    BW_CLOTH_STRETCH_COMPLIANCE,
    BW_CLOTH_SHEAR_COMPLIANCE,
    BW_CLOTH_BEND_STIFFNESS,
    BW_CLOTH_TETHER_SLACK,
    BW_CLOTH_MAX_DISTANCE,
    BW_CLOTH_DAMPING,
    BW_CLOTH_GRAVITY,
    BW_CLOTH_DRAG,
    BW_CLOTH_LIFT,
    BW_CLOTH_FRICTION,
    BW_CLOTH_THICKNESS,
    BW_CLOTH_COLLIDER_MASK,
    BW_CLOTH_SURFACE_COLLISION,
    BW_CLOTH_SELF_COLLISION,
    BW_CLOTH_CLOTH_COLLISION,
    BW_CLOTH_SUBSTEPS,
    BW_CLOTH_SHAPE_FREQUENCY,
    BW_CLOTH_HOLD_SHAPE,
    BW_CLOTH_ANGLE_FREQUENCY,
    BW_CLOTH_ANGLE_LIMIT,
    BW_CLOTH_RECOIL,
    BW_CLOTH_WIND_DRAG,
    BW_CLOTH_POSE_INERTIA,
    BW_CLOTH_WEIGHT,
    BW_CLOTH_MOVE_INERTIA,
    BW_CLOTH_TURN_INERTIA,
    BW_CLOTH_MAX_MOVE_SPEED,
    BW_CLOTH_MAX_TURN_SPEED,
    BW_CLOTH_WIND,
    BW_CLOTH_SLEEP_SPEED,
    BW_CLOTH_BACKSTOP,
    BW_CLOTH_LAYER_RADIUS,
    BW_CLOTH_LAYER_GAP,
    BW_CLOTH_SKIN_STRETCH,
} bw_cloth_parameter;

typedef enum bw_wind_parameter {
    BW_WIND_SPEED,
    BW_WIND_GUSTS,
    BW_WIND_TURBULENCE,
    BW_WIND_GUST_FREQUENCY,
    BW_WIND_GUST_LENGTH,
    BW_WIND_FALLOFF,
} bw_wind_parameter;

typedef enum bw_liquid_parameter {
    BW_LIQUID_GRAVITY,
    BW_LIQUID_DAMPING,
    BW_LIQUID_COMPRESSION,
    BW_LIQUID_MAX_SUBSTEPS,
    BW_LIQUID_MAX_SPEED,
    BW_LIQUID_SLEEP_SPEED,
    BW_LIQUID_RETIRE_OLDEST,
    BW_LIQUID_DRAW_RADIUS,
    BW_LIQUID_DRAW_THRESHOLD,
    BW_LIQUID_DRAW_CELL,
} bw_liquid_parameter;

typedef enum bw_material_parameter {
    BW_MATERIAL_DENSITY,
    BW_MATERIAL_VISCOSITY,
    BW_MATERIAL_TENSION,
    BW_MATERIAL_MIXING,
    BW_MATERIAL_FRICTION,
    BW_MATERIAL_POWDER,
    BW_MATERIAL_STIFFNESS,
    BW_MATERIAL_RIGID,
    BW_MATERIAL_FIXED,
    BW_MATERIAL_COLLIDER_MASK,
} bw_material_parameter;

typedef enum bw_flock_parameter {
    BW_FLOCK_PLANAR,
    BW_FLOCK_DETAIL_DISTANCE,
    BW_FLOCK_MAX_STRIDE,
} bw_flock_parameter;

typedef enum bw_species_parameter {
    BW_SPECIES_RADIUS,
    BW_SPECIES_SEPARATION_RADIUS,
    BW_SPECIES_FLEE_RADIUS,
    BW_SPECIES_FIELD_OF_VIEW,
    BW_SPECIES_MAX_NEIGHBOURS,
    BW_SPECIES_SEPARATION,
    BW_SPECIES_ALIGNMENT,
    BW_SPECIES_RELATIVE_ALIGNMENT,
    BW_SPECIES_COHESION,
    BW_SPECIES_GRADED,
    BW_SPECIES_FLEE,
    BW_SPECIES_CHASE,
    BW_SPECIES_WANDER,
    BW_SPECIES_LEVELLING,
    BW_SPECIES_MIN_SPEED,
    BW_SPECIES_CRUISE_SPEED,
    BW_SPECIES_MAX_SPEED,
    BW_SPECIES_CRUISE,
    BW_SPECIES_MAX_ACCELERATION,
    BW_SPECIES_MAX_TURN_RATE,
    BW_SPECIES_SIZE,
    BW_SPECIES_LOOK_AHEAD,
    BW_SPECIES_CLEARANCE,
    BW_SPECIES_AVOIDANCE,
    BW_SPECIES_COLLIDER_MASK,
    BW_SPECIES_WIND,
    BW_SPECIES_BANKING,
    BW_SPECIES_FLAP_RATE,
    BW_SPECIES_COLOR,
} bw_species_parameter;

typedef enum bw_trial_parameter {
    BW_TRIAL_SPEED,
    BW_TRIAL_FPS,
    BW_TRIAL_SETTLE_TIME,
    BW_TRIAL_FIND_LOOPS,
    BW_TRIAL_MAX_STRETCH,
    BW_TRIAL_MAX_PENETRATION,
    BW_TRIAL_MAX_JITTER,
} bw_trial_parameter;

typedef enum bw_parameter_type {
    BW_PARAMETER_REAL,
    BW_PARAMETER_INTEGER,
    BW_PARAMETER_BOOLEAN, // 0 or 1
} bw_parameter_type;

// The library owns these, and they live as long as it is loaded.
typedef struct bw_parameter {
    uint32_t size;
    bw_parameter_type type;
    const char *name; // The key in a setup file.
    const char *unit; // Empty for a pure number.
    const char *help;
    float minimum;
    float maximum;
    float default_value;
    bool per_vertex; // A setup may give it a map: a factor for each vertex.
} bw_parameter;

BW_API uint32_t bw_parameter_count(bw_parameter_table table);
BW_API const bw_parameter *bw_parameter_at(bw_parameter_table table, uint32_t index); // or null
BW_API uint32_t bw_parameter_find(bw_parameter_table table, const char *name);        // or BW_NONE

#endif

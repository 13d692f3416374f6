#include "base/parameters.h"

#include "base/error.h"

#include <math.h>
#include <string.h>

#define ROW(type, per_vertex, name, unit, minimum, default_value, maximum, help)                   \
    { sizeof(bw_parameter), type, name, unit, help, minimum, maximum, default_value, per_vertex }

// Each takes a name, a unit, the minimum, the default, the maximum and a line of help.
#define REAL(...) ROW(BW_PARAMETER_REAL, false, __VA_ARGS__)
#define MAPPED(...) ROW(BW_PARAMETER_REAL, true, __VA_ARGS__)
#define INTEGER(...) ROW(BW_PARAMETER_INTEGER, false, __VA_ARGS__)
#define BOOLEAN(name, default_value, help)                                                         \
    ROW(BW_PARAMETER_BOOLEAN, false, name, "", 0, default_value, 1, help)

// clang-format off
static const bw_parameter world_table[BWI_WORLD_PARAMETERS] = {
    [BW_WORLD_STEP_RATE] = REAL("step_rate", "Hz", 10, 60, 1000,
        "Fixed steps a second. Each cloth divides a step into substeps."),
    [BW_WORLD_MAX_STEPS] = INTEGER("max_steps", "", 1, 4, 1000,
        "The most steps in one frame. A longer frame is simulated in slow motion."),
    [BW_WORLD_AIR_DENSITY] = REAL("air_density", "kg/m^3", 0, 1.2f, 2000,
        "Scales all drag and lift. 0 is a vacuum, and saves their cost."),
    [BW_WORLD_MAX_AIR_SPEED] = REAL("max_air_speed", "m/s", 0, 40, 1000,
        "Air that meets a character faster than this is slowed to it."),
    [BW_WORLD_STAGE_TIMINGS] = BOOLEAN("stage_timings", 0,
        "Times each stage of a step, at the cost of reading the clock between them."),
    [BW_WORLD_TIME_SCALE] = REAL("time_scale", "", 0, 1, 100,
        "Multiplies the length of each frame. 0 pauses the world."),
    [BW_WORLD_PREDICTION] = BOOLEAN("prediction", 0,
        "Extrapolates results by a frame, for a host that draws them a frame late."),
};

static const bw_parameter character_table[BWI_CHARACTER_PARAMETERS] = {
    [BW_CHARACTER_TIME_SCALE] = REAL("time_scale", "", 0, 1, 4,
        "How fast time passes for this character's cloth. At 0 it keeps its shape."),
    [BW_CHARACTER_WEIGHT] = REAL("weight", "", 0, 1, 1,
        "Multiplies the weight of each cloth. A change fades in over fade_time."),
    [BW_CHARACTER_FADE_TIME] = REAL("fade_time", "s", 0, 0.25f, 60,
        "How long the weight takes to go all the way between 0 and 1."),
    [BW_CHARACTER_SETTLE_TIME] = REAL("settle_time", "s", 0, 2, 10,
        "The longest that cloth hangs unseen, in the frame after it is put on or reset."),
    [BW_CHARACTER_TELEPORT_DISTANCE] = REAL("teleport_distance", "m", 0.01f, 1, 1e6f,
        "A root that jumps further in 1/30 s has teleported. The maximum turns this off."),
    [BW_CHARACTER_TELEPORT_ANGLE] = REAL("teleport_angle", "rad", 0.01f, 1.5f, 3.1415927f,
        "The same for a sudden turn. The maximum turns this off."),
    [BW_CHARACTER_TELEPORT_RESETS] = BOOLEAN("teleport_resets", 0,
        "A teleport that is detected resets the cloth. Otherwise the cloth keeps its motion."),
    [BW_CHARACTER_CULLED] = BOOLEAN("culled", 0,
        "Stops all work on a character that is out of sight. Its cloth later goes on as it was."),
    [BW_CHARACTER_DETAIL] = REAL("detail", "", 0, 1, 1,
        "Multiplies the level of detail that distance gives. 0 is the lowest allowed."),
    [BW_CHARACTER_DETAIL_DISTANCE] = REAL("detail_distance", "m", 0.01f, 10, 1e6f,
        "Detail is full this near a viewpoint, a half at twice the distance, and so on."),
    [BW_CHARACTER_MAX_STRIDE] = INTEGER("max_stride", "", 1, 3, 4,
        "The most steps that low detail takes as one. 1 keeps the full rate."),
    [BW_CHARACTER_MIN_SUBSTEP_SHARE] = REAL("min_substep_share", "", 0.1f, 0.5f, 1,
        "The share of its substeps that cloth keeps at the lowest detail."),
};

static const bw_parameter cloth_table[BWI_CLOTH_PARAMETERS] = {
    [BW_CLOTH_DENSITY] = MAPPED("density", "kg/m^2", 0.005f, 0.3f, 50,
        "Mass for each area: silk is 0.05, cotton 0.15, denim 0.4 and leather 1."),
    [BW_CLOTH_STRETCH_COMPLIANCE] = MAPPED("stretch_compliance", "m/N", 0, 0, 10,
        "Strain for each N/m of tension. 0 is woven cloth, and fastest; 0.01 is a knit."),
    [BW_CLOTH_SHEAR_COMPLIANCE] = MAPPED("shear_compliance", "m/N", 0, 0, 10,
        "The same for the diagonals of quads. More lets the cloth drape around curves."),
    [BW_CLOTH_BEND_STIFFNESS] = MAPPED("bend_stiffness", "N m", 0, 2e-5f, 1,
        "Holds the modelled shape: silk is 1e-6, denim 1e-4 and leather 2e-3. More costs more."),
    [BW_CLOTH_TETHER_SLACK] = MAPPED("tether_slack", "", 0, 0, 10,
        "How much further from its fixed edge a vertex may go than at rest, as a fraction."),
    [BW_CLOTH_MAX_DISTANCE] = MAPPED("max_distance", "m", 0, 1000, 1000,
        "How far a vertex may go from its skinned position. The maximum turns the limit off."),
    [BW_CLOTH_DAMPING] = MAPPED("damping", "1/s", 0, 2, 240,
        "The rate at which motion relative to the character dies away."),
    [BW_CLOTH_GRAVITY] = MAPPED("gravity", "", -100, 1, 100,
        "Scales the world's gravity."),
    [BW_CLOTH_DRAG] = MAPPED("drag", "", 0, 1, 10,
        "The coefficient of the air's force along the flow."),
    [BW_CLOTH_LIFT] = MAPPED("lift", "", 0, 0.5f, 10,
        "The coefficient of the air's force across the flow, which makes cloth flutter."),
    [BW_CLOTH_FRICTION] = MAPPED("friction", "", 0, 0.3f, 10,
        "Coulomb's coefficient against colliders."),
    [BW_CLOTH_THICKNESS] = MAPPED("thickness", "m", 0, 0.005f, 1,
        "The gap that vertices keep from colliders."),
    [BW_CLOTH_COLLIDER_MASK] = INTEGER("collider_mask", "", 0, 65535, 65535,
        "A bit for each of the 16 groups of colliders that the cloth touches."),
    [BW_CLOTH_SURFACE_COLLISION] = BOOLEAN("surface_collision", 1,
        "Colliders are swept, and meet edges and faces. Off, they meet only vertices, for less."),
    [BW_CLOTH_SELF_COLLISION] = REAL("self_collision", "m", 0, 0, 1,
        "The gap that the cloth keeps from itself. 0 turns this off, and saves its cost."),
    [BW_CLOTH_CLOTH_COLLISION] = REAL("cloth_collision", "m", 0, 0, 1,
        "The gap from the character's other cloths that set this too. 0 turns this off."),
    [BW_CLOTH_SUBSTEPS] = INTEGER("substeps", "", 0, 0, 64,
        "Substeps in 1/60 s. 0 chooses from the mesh and the stiffness. Cost is in proportion."),
    [BW_CLOTH_SHAPE_FREQUENCY] = MAPPED("shape_frequency", "Hz", 0, 0, 60,
        "Pulls each vertex back to its animated position, as a spring of this frequency."),
    [BW_CLOTH_HOLD_SHAPE] = MAPPED("hold_shape", "", 0, 0, 1,
        "The share of upright gravity that the modelled shape already has in it. 1 never sags."),
    [BW_CLOTH_ANGLE_FREQUENCY] = MAPPED("angle_frequency", "Hz", 0, 0, 60,
        "Turns each joint back to its animated angle, as a spring of this frequency."),
    [BW_CLOTH_ANGLE_LIMIT] = MAPPED("angle_limit", "rad", 0, 3.1415927f, 3.1415927f,
        "How far each joint may turn from its animated angle. The maximum turns the limit off."),
    [BW_CLOTH_RECOIL] = MAPPED("recoil", "", 0, 0.9f, 1,
        "How much a joint feels the pull of those below it. 0 only follows, as VRM's springs do."),
    [BW_CLOTH_WIND_DRAG] = MAPPED("wind_drag", "1/s", 0, 0, 240,
        "The rate at which motion relative to the air dies away. It is how chains feel wind."),
    [BW_CLOTH_POSE_INERTIA] = MAPPED("pose_inertia", "", 0, 1, 1,
        "How much the cloth feels its anchor joint's animation. 0 carries it along."),
    [BW_CLOTH_WEIGHT] = MAPPED("weight", "", 0, 1, 1,
        "Blends the result, from the animation alone at 0 to the simulation at 1."),
    [BW_CLOTH_MOVE_INERTIA] = REAL("move_inertia", "", 0, 1, 1,
        "How much the cloth feels its root's travel, as inertia and as air. 0 carries it along."),
    [BW_CLOTH_TURN_INERTIA] = REAL("turn_inertia", "", 0, 1, 1,
        "The same for its root's turning."),
    [BW_CLOTH_MAX_MOVE_SPEED] = REAL("max_move_speed", "m/s", 0, 1000, 1000,
        "Caps the travel that the cloth feels, after move_inertia."),
    [BW_CLOTH_MAX_TURN_SPEED] = REAL("max_turn_speed", "rad/s", 0, 1000, 1000,
        "Caps the turning that the cloth feels, after turn_inertia."),
    [BW_CLOTH_WIND] = REAL("wind", "", 0, 1, 10,
        "Scales the world's wind and its zones."),
    [BW_CLOTH_SLEEP_SPEED] = REAL("sleep_speed", "m/s", 0, 0.001f, 1,
        "Undisturbed cloth that drifts slower than this for half a second sleeps. 0 never does."),
    [BW_CLOTH_BACKSTOP] = MAPPED("backstop", "m", 0, 1000, 1000,
        "How far a vertex may sink behind its skinned position. The maximum turns this off."),
    [BW_CLOTH_LAYER_RADIUS] = MAPPED("layer_radius", "m", 0, 1000, 1000,
        "How far a vertex may go from its place on the animated layer below. The maximum is off."),
    [BW_CLOTH_LAYER_GAP] = MAPPED("layer_gap", "m", 0, 0.008f, 1,
        "The gap that vertices keep from the simulated layer below."),
    [BW_CLOTH_SKIN_STRETCH] = BOOLEAN("skin_stretch", 0,
        "Lets a mesh be as long as its skinning stretches it, so that a tight skirt can stride."),
};

static const bw_parameter wind_table[BWI_WIND_PARAMETERS] = {
    [BW_WIND_SPEED] = REAL("speed", "m/s", -1000, 5, 1000,
        "The mean speed. Below 0 it blows backwards, or inwards."),
    [BW_WIND_GUSTS] = REAL("gusts", "", 0, 0.5f, 1,
        "The most that the speed rises and falls, as a share of its mean."),
    [BW_WIND_TURBULENCE] = REAL("turbulence", "", 0, 0.2f, 1,
        "About how far the air swerves to the side, as a share of the mean speed."),
    [BW_WIND_GUST_FREQUENCY] = REAL("gust_frequency", "Hz", 0, 0.5f, 20,
        "About how many gusts pass in a second."),
    [BW_WIND_GUST_LENGTH] = REAL("gust_length", "m", 0.1f, 10, 1e6f,
        "About how far apart gusts are, as they travel downwind."),
    [BW_WIND_FALLOFF] = REAL("falloff", "", 0, 0.25f, 1,
        "The share of the way from a zone's edge to its centre over which the wind builds up."),
};

static const bw_parameter liquid_table[BWI_LIQUID_PARAMETERS] = {
    [BW_LIQUID_GRAVITY] = REAL("gravity", "", -100, 1, 100,
        "Multiplies the world's gravity."),
    [BW_LIQUID_DAMPING] = REAL("damping", "1/s", 0, 0, 1000,
        "How fast all motion decays, as for a puddle seen from above."),
    [BW_LIQUID_COMPRESSION] = REAL("compression", "", 0.001f, 0.02f, 0.1f,
        "The share of its volume that the liquid may lose. A quarter takes twice the substeps."),
    [BW_LIQUID_MAX_SUBSTEPS] = INTEGER("max_substeps", "", 1, 64, 1000,
        "The most substeps in a step. A liquid that needs more becomes softer."),
    [BW_LIQUID_MAX_SPEED] = REAL("max_speed", "m/s", 0.01f, 50, 1e4f,
        "A faster particle is slowed to this."),
    [BW_LIQUID_SLEEP_SPEED] = REAL("sleep_speed", "spacings/s", 0, 0.25f, 100,
        "A liquid that stays slower than this for half a second sleeps. 0 keeps it awake."),
    [BW_LIQUID_RETIRE_OLDEST] = BOOLEAN("retire_oldest", 0,
        "A full liquid makes room by removing its oldest particles, but for fixed ones."),
    [BW_LIQUID_DRAW_RADIUS] = REAL("draw_radius", "spacings", 0.5f, 2.4f, 8,
        "How far a particle's density reaches in a drawing. More is smoother."),
    [BW_LIQUID_DRAW_THRESHOLD] = REAL("draw_threshold", "", 0.01f, 0.85f, 100,
        "The density at the drawn surface. Over 1, lone particles vanish."),
    [BW_LIQUID_DRAW_CELL] = REAL("draw_cell", "spacings", 0.1f, 0.75f, 8,
        "The side of the squares that find the outline and the mesh."),
};

static const bw_parameter material_table[BWI_MATERIAL_PARAMETERS] = {
    [BW_MATERIAL_DENSITY] = REAL("density", "kg/m^2", 0.01f, 1000, 1e5f,
        "The lighter floats on the heavier. A ratio of 4 takes up to twice the substeps."),
    [BW_MATERIAL_VISCOSITY] = REAL("viscosity", "m^2/s", 0, 0, 10,
        "Kinematic viscosity, beyond the little that all liquid has. Honey's is 0.01."),
    [BW_MATERIAL_TENSION] = REAL("tension", "N/m", 0, 0, 1e4f,
        "Surface tension, which pulls drops round and keeps puddles deep."),
    [BW_MATERIAL_MIXING] = REAL("mixing", "1/s", 0, 0, 60,
        "How fast a particle takes on its neighbours' colours. Both must mix."),
    [BW_MATERIAL_FRICTION] = REAL("friction", "", 0, 0, 2,
        "Dry friction, against colliders and between grains and solids."),
    [BW_MATERIAL_POWDER] = BOOLEAN("powder", 0,
        "The particles are grains, which heap up and do not find their level."),
    [BW_MATERIAL_STIFFNESS] = REAL("stiffness", "Pa", 0, 0, 1e8f,
        "Young's modulus. A group that is made while this is over 0 is elastic."),
    [BW_MATERIAL_RIGID] = BOOLEAN("rigid", 0,
        "Each group moves as one body."),
    [BW_MATERIAL_FIXED] = BOOLEAN("fixed", 0,
        "The particles are a wall, and never move."),
    [BW_MATERIAL_COLLIDER_MASK] = INTEGER("collider_mask", "", 0, 65535, 65535,
        "A bit for each group of colliders that it touches."),
};

static const bw_parameter flock_table[BWI_FLOCK_PARAMETERS] = {
    [BW_FLOCK_PLANAR] = BOOLEAN("planar", 0,
        "Keeps the boids on the plane that passes through the origin, across the flock's up."),
    [BW_FLOCK_DETAIL_DISTANCE] = REAL("detail_distance", "m", 0.01f, 150, 1e6f,
        "A boid steers every second step this far from all viewpoints, every third at twice it."),
    [BW_FLOCK_MAX_STRIDE] = INTEGER("max_stride", "", 1, 4, 16,
        "The most steps that a distant boid goes between steering. 1 keeps the full rate."),
};

static const bw_parameter species_table[BWI_SPECIES_PARAMETERS] = {
    [BW_SPECIES_RADIUS] = REAL("radius", "m", 0.001f, 3, 1e5f,
        "How far a boid sees. Cost grows with the number of boids within it."),
    [BW_SPECIES_SEPARATION_RADIUS] = REAL("separation_radius", "m", 0, 1, 1e5f,
        "Flockmates nearer than this, and than radius, push it away, seen or not."),
    [BW_SPECIES_FLEE_RADIUS] = REAL("flee_radius", "m", 0.001f, 10, 1e5f,
        "How far away it notices what it flees from."),
    [BW_SPECIES_FIELD_OF_VIEW] = REAL("field_of_view", "rad", 0, 6.2831855f, 6.2831855f,
        "The whole angle of the cone that it sees. The maximum sees all around, and is fastest."),
    [BW_SPECIES_MAX_NEIGHBOURS] = INTEGER("max_neighbours", "", 0, 0, 100000,
        "Stops the search at this many flockmates, an even sample of them. 0 sees them all."),
    [BW_SPECIES_SEPARATION] = REAL("separation", "m/s^2", 0, 8, 1e4f,
        "Steers away from flockmates that are too near."),
    [BW_SPECIES_ALIGNMENT] = REAL("alignment", "m/s^2", 0, 5, 1e4f,
        "Steers along the mean velocity of the flockmates that it sees."),
    [BW_SPECIES_RELATIVE_ALIGNMENT] = BOOLEAN("relative_alignment", 1,
        "Aligns along that mean less its own velocity, which matches speeds as well as headings."),
    [BW_SPECIES_COHESION] = REAL("cohesion", "m/s^2", 0, 3, 1e4f,
        "Steers toward the centre of the flockmates that it sees."),
    [BW_SPECIES_GRADED] = BOOLEAN("graded", 1,
        "Separation grows with crowding, and cohesion with distance. 0 gives each its full value."),
    [BW_SPECIES_FLEE] = REAL("flee", "m/s^2", 0, 40, 1e4f,
        "Steers away from what it flees from, fading to nothing at flee_radius."),
    [BW_SPECIES_CHASE] = REAL("chase", "m/s^2", 0, 15, 1e4f,
        "Steers toward the nearest boid that it chases."),
    [BW_SPECIES_WANDER] = REAL("wander", "m/s^2", 0, 0, 1e4f,
        "Steers in a random direction, which changes about twice a second."),
    [BW_SPECIES_LEVELLING] = REAL("levelling", "1/s", 0, 0, 10,
        "The rate at which climbing and diving die away. It flattens a flock into sheets."),
    [BW_SPECIES_MIN_SPEED] = REAL("min_speed", "m/s", 0, 2, 1e4f,
        "The least speed through the air. 0 lets it hover."),
    [BW_SPECIES_CRUISE_SPEED] = REAL("cruise_speed", "m/s", 0, 6, 1e4f,
        "The speed that it returns to."),
    [BW_SPECIES_MAX_SPEED] = REAL("max_speed", "m/s", 0, 10, 1e4f,
        "The most speed through the air. It outranks the other two."),
    [BW_SPECIES_CRUISE] = REAL("cruise", "1/s", 0, 1, 10,
        "The rate at which its speed returns to cruise_speed."),
    [BW_SPECIES_MAX_ACCELERATION] = REAL("max_acceleration", "m/s^2", 0, 25, 1e5f,
        "The most that all its steering adds up to."),
    [BW_SPECIES_MAX_TURN_RATE] = REAL("max_turn_rate", "rad/s", 0, 1000, 1000,
        "The fastest that its heading turns. The maximum turns the limit off."),
    [BW_SPECIES_SIZE] = REAL("size", "m", 0.001f, 0.15f, 1000,
        "The radius of its body, for colliders, rays and culling."),
    [BW_SPECIES_LOOK_AHEAD] = REAL("look_ahead", "s", 0, 1, 60,
        "How far ahead along its way it watches for colliders and for bounds that steer."),
    [BW_SPECIES_CLEARANCE] = REAL("clearance", "m", 0, 0.5f, 1000,
        "The gap that it tries to leave between its body and a collider."),
    [BW_SPECIES_AVOIDANCE] = REAL("avoidance", "", 0, 2, 100,
        "Avoiding outranks all other steering from 1/avoidance of the way into the look-ahead."),
    [BW_SPECIES_COLLIDER_MASK] = INTEGER("collider_mask", "", 0, 65535, 65535,
        "A bit for each of the 16 groups of colliders that it avoids."),
    [BW_SPECIES_WIND] = REAL("wind", "", 0, 1, 10,
        "Scales the world's wind and its zones, which carry it along."),
    [BW_SPECIES_BANKING] = REAL("banking", "", 0, 1, 10,
        "How far it leans into a turn. 1 is as an aircraft does, and 0 stays upright."),
    [BW_SPECIES_FLAP_RATE] = REAL("flap_rate", "Hz", 0, 4, 100,
        "Wingbeats a second at cruise_speed. It halves at rest, and rises with speed."),
    [BW_SPECIES_COLOR] = INTEGER("color", "", 0, 16777215, 16777215,
        "0xRRGGBB in sRGB, for boids with no colour of their own."),
};

static const bw_parameter trial_table[BWI_TRIAL_PARAMETERS] = {
    [BW_TRIAL_SPEED] = REAL("speed", "m/s", -100, 0, 100,
        "Carries a clip that stays on the spot forward through the air."),
    [BW_TRIAL_FPS] = REAL("fps", "Hz", 1, 30, 240,
        "Frames a second, evened out to fit each clip's length."),
    [BW_TRIAL_SETTLE_TIME] = REAL("settle_time", "s", 0, 2, 60,
        "How long cloth hangs before a clip starts, and then how long a loop is run in."),
    [BW_TRIAL_FIND_LOOPS] = BOOLEAN("find_loops", 1,
        "Takes a clip that ends in the pose that it starts in for a loop."),
    [BW_TRIAL_MAX_STRETCH] = REAL("max_stretch", "", 0, 0.25f, 100,
        "The most stretch that passes a check, as a fraction."),
    [BW_TRIAL_MAX_PENETRATION] = REAL("max_penetration", "m", 0, 0.04f, 100,
        "The deepest that cloth may sink into the body and pass a check."),
    [BW_TRIAL_MAX_JITTER] = REAL("max_jitter", "m", 0, 0.005f, 100,
        "The most shaking that passes a check."),
};
// clang-format on

typedef struct table_view {
    const bw_parameter *rows;
    uint32_t count;
} table_view;

static table_view view_of(bw_parameter_table table) {
    switch (table) {
    case BW_PARAMETERS_WORLD:
        return (table_view){world_table, BWI_WORLD_PARAMETERS};
    case BW_PARAMETERS_CLOTH:
        return (table_view){cloth_table, BWI_CLOTH_PARAMETERS};
    case BW_PARAMETERS_TRIAL:
        return (table_view){trial_table, BWI_TRIAL_PARAMETERS};
    case BW_PARAMETERS_CHARACTER:
        return (table_view){character_table, BWI_CHARACTER_PARAMETERS};
    case BW_PARAMETERS_LIQUID:
        return (table_view){liquid_table, BWI_LIQUID_PARAMETERS};
    case BW_PARAMETERS_MATERIAL:
        return (table_view){material_table, BWI_MATERIAL_PARAMETERS};
    case BW_PARAMETERS_FLOCK:
        return (table_view){flock_table, BWI_FLOCK_PARAMETERS};
    case BW_PARAMETERS_SPECIES:
        return (table_view){species_table, BWI_SPECIES_PARAMETERS};
    case BW_PARAMETERS_WIND:
        return (table_view){wind_table, BWI_WIND_PARAMETERS};
    }
    return (table_view){NULL, 0};
}

uint32_t bw_parameter_count(bw_parameter_table table) {
    return view_of(table).count;
}

const bw_parameter *bw_parameter_at(bw_parameter_table table, uint32_t index) {
    table_view view = view_of(table);
    return index < view.count ? &view.rows[index] : NULL;
}

uint32_t bw_parameter_find(bw_parameter_table table, const char *name) {
    table_view view = view_of(table);
    for (uint32_t i = 0; name && i < view.count; i++) {
        if (strcmp(view.rows[i].name, name) == 0) {
            return i;
        }
    }
    return BW_NONE;
}

void bwi_parameter_defaults(bw_parameter_table table, float *values) {
    table_view view = view_of(table);
    for (uint32_t i = 0; i < view.count; i++) {
        values[i] = view.rows[i].default_value;
    }
}

bw_status bwi_parameter_check(bw_parameter_table table, uint32_t index, float value,
                              bw_error *error) {
    const bw_parameter *parameter = bw_parameter_at(table, index);
    if (!parameter) {
        return bwi_fail(error, BW_ERROR_BAD_INDEX, "there is no parameter %u", index);
    }
    if (!isfinite(value)) {
        return bwi_fail(error, BW_ERROR_NOT_FINITE, "%s is not a finite number", parameter->name);
    }
    if (value < parameter->minimum || value > parameter->maximum) {
        return bwi_fail(error, BW_ERROR_OUT_OF_RANGE, "%s is %g, outside its range of %g to %g",
                        parameter->name, value, parameter->minimum, parameter->maximum);
    }
    if (parameter->type != BW_PARAMETER_REAL && value != floorf(value)) {
        return bwi_fail(error, BW_ERROR_WRONG_TYPE, "%s is %g, and must be a whole number",
                        parameter->name, value);
    }
    return BW_OK;
}

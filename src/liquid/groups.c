// Filling a shape with a group of particles.
#include "liquid/stages.h"

#include "base/sized.h"

// The most points that filling may try.
static const double most_sites = 1e8;

// In spacings: a site nearer than this to a collider stays empty.
static const float clearance = 0.25f;

// And loose particles keep this far from solid ones, which is more than any gap between those.
static const float solid_clearance = 0.75f;

void bw_liquid_group_def_init(bw_liquid_group_def *def, uint32_t size) {
    const bw_liquid_group_def defaults = {0};
    bwi_sized_init(def, size, &defaults, sizeof defaults);
}

void bw_liquid_group_state_init(bw_liquid_group_state *state, uint32_t size) {
    const bw_liquid_group_state defaults = {0};
    bwi_sized_init(state, size, &defaults, sizeof defaults);
}

// A lattice, centred in the shape's bounds.
typedef struct filling {
    bw_liquid_group_def def;
    bw_particle_def particle;
    bwi_shape2 shape;
    bw_vec2 turn;
    bw_vec2 middle;
    uint32_t columns, rows;
    bool staggered;
    uint32_t solids; // A bit for each material whose particles it leaves room for.
} filling;

// Liquid that was made inside a solid group would never get out.
static uint32_t solids_in_the_way(const bwi_liquid *liquid, bw_material filler) {
    uint32_t solids = 0;
    for (int material = 0; material < BW_MATERIAL_COUNT; material++) {
        bool counts = liquid->material_counts[material] > 0 &&
                      material_is_solid(liquid->state.materials[material]);
        solids |= (uint32_t)counts << material;
    }
    return material_is_solid(liquid->state.materials[filler]) ? 0 : solids;
}

// It goes by the result that is shown, which stays as it is while the group is made.
static bool is_in_solid(const bwi_liquid *liquid, const filling *fill, bw_vec2 point) {
    float radius = solid_clearance * liquid->def.spacing;
    bwi_region around = {box2_grow((bwi_box2){point, point}, radius), point, radius, fill->solids};
    return fill->solids && bwi_liquid_find(liquid, around, NULL, 0) > 0;
}

static bw_status lay_lattice(const bwi_liquid *liquid, filling *fill, bw_error *error) {
    bwi_box2 bounds = fill->shape.bounds;
    bw_vec2 size = in_spacings(liquid, vec2_sub(bounds.upper, bounds.lower));
    double columns = fmax(floor(size.x + 0.25), 1);
    double rows = fmax(floor(size.y + 0.25), 1);
    if (columns * rows > most_sites) {
        return bwi_fail(error, BW_ERROR_LIMIT,
                        "the shape spans %.0f by %.0f particles, over the limit of %g in all",
                        columns, rows, most_sites);
    }
    fill->columns = (uint32_t)columns;
    fill->rows = (uint32_t)rows;
    fill->middle = vec2_lerp(bounds.lower, bounds.upper, 0.5f);
    fill->turn = turn_of(wrap_angle(fill->def.pose.angle));
    // Grains in square rows would stand like columns of coins.
    fill->staggered = liquid->state.materials[fill->particle.material][BW_MATERIAL_POWDER] != 0;
    return BW_OK;
}

typedef struct site {
    bw_vec2 rest; // In spacings from the middle.
    bw_vec2 arm;  // From the pose's position.
    bwi_place place;
} site;

static bool find_site(const bwi_liquid *liquid, const filling *fill, uint32_t index, site *found) {
    uint32_t row = index / fill->columns;
    found->rest = vec2((float)(index % fill->columns) - (float)(fill->columns - 1) / 2,
                       (float)row - (float)(fill->rows - 1) / 2);
    if (fill->staggered) {
        found->rest.x += ((float)(index * 0x9e3779b9u >> 16) / 65536 - 0.5f) * 0.06f;
        found->rest.x += row % 2 ? 0.2f : -0.2f;
    }
    bw_vec2 offset = vec2_scale(found->rest, liquid->def.spacing);
    if (!bwi_shape2_covers(&fill->shape, vec2_add(fill->middle, offset), 0)) {
        return false;
    }
    bw_vec2 middle = vec2_turn(fill->turn, fill->middle);
    offset = vec2_turn(fill->turn, offset);
    found->arm = vec2_add(middle, offset);
    found->place = place_of(liquid, fill->def.pose.position);
    found->place.x += (double)middle.x + offset.x;
    found->place.y += (double)middle.y + offset.y;
    return !bwi_fixtures_cover(liquid, found->place, fill->particle.material, clearance) &&
           !is_in_solid(liquid, fill, vec2_add(fill->def.pose.position, found->arm));
}

static bw_status count_sites(const bwi_liquid *liquid, const filling *fill, uint32_t *count,
                             bwi_place *last, bw_error *error) {
    uint32_t room = bwi_particles_room(liquid);
    *count = 0;
    for (uint32_t i = 0; i < fill->columns * fill->rows && *count <= room; i++) {
        site found;
        if (find_site(liquid, fill, i, &found)) {
            *last = found.place;
            ++*count;
        }
    }
    if (*count == 0) {
        return bwi_fail(error, BW_ERROR_DEGENERATE,
                        "the shape holds no particle: it is thinner than the spacing of %g m, or "
                        "inside a collider or a solid",
                        liquid->def.spacing);
    }
    return bwi_particles_check_room(liquid, *count, error);
}

static bw_status find_free_group(const bwi_liquid *liquid, uint32_t *group, bw_error *error) {
    for (*group = 0; *group < liquid->def.group_capacity; ++*group) {
        if (liquid->groups[*group].particle_count == 0) {
            return BW_OK;
        }
    }
    return bwi_fail(error, BW_ERROR_FULL, "the liquid has its group_capacity of %u groups",
                    liquid->def.group_capacity);
}

static void add_sites(bwi_liquid *liquid, const filling *fill, uint32_t group) {
    uint32_t first = liquid->count;
    for (uint32_t i = 0; i < fill->columns * fill->rows; i++) {
        site found;
        if (find_site(liquid, fill, i, &found)) {
            bw_particle_def particle = fill->particle;
            particle.velocity = vec2_add_scaled(particle.velocity, vec2_left(found.arm),
                                                fill->def.angular_velocity);
            uint32_t slot =
                bwi_particle_add(liquid, &particle, place_to_solver(liquid, found.place));
            label_at(liquid, slot)->group = (uint16_t)group;
            life_at(liquid, slot)->rest = vec2_turn(fill->turn, found.rest);
        }
    }
    liquid->groups[group] =
        (bwi_group){liquid->state.births << BWI_GROUP_BITS | group, liquid->count - first, false};
    if (liquid->state.materials[fill->particle.material][BW_MATERIAL_STIFFNESS] > 0) {
        bwi_bonds_tie(liquid, first, fill->columns + 1);
    }
    bwi_particles_welcome(liquid, first);
}

static bw_status read_filling(bwi_liquid *liquid, filling *fill, const bw_liquid_group_def *given,
                              bw_error *error) {
    bw_liquid_group_def *def = &fill->def;
    *def = bw_liquid_group_def_default();
    bw_status status = bwi_sized_read(def, given, "bw_liquid_group_def", error);
    if (status != BW_OK ||
        (status = bwi_particle_def_read(&fill->particle, def->particle, error)) != BW_OK ||
        (status = bwi_pose2_check(def->pose, error)) != BW_OK ||
        (status = bwi_number_check(def->angular_velocity, "angular_velocity", error)) != BW_OK) {
        return status;
    }
    return bwi_shape2_read(&fill->shape, &def->shape, true, &liquid->arena, error);
}

bw_status bwi_group_create(bwi_liquid *liquid, const bw_liquid_group_def *def, uint64_t *handle,
                           bw_error *error) {
    filling fill;
    bw_status status = read_filling(liquid, &fill, def, error);
    if (status != BW_OK) {
        return status;
    }
    fill.solids = solids_in_the_way(liquid, fill.particle.material);
    if (fill.solids) {
        bwi_liquid_refresh(liquid);
    }
    uint32_t group;
    uint32_t count;
    bwi_place near = {0, 0};
    if ((status = find_free_group(liquid, &group, error)) == BW_OK &&
        (status = lay_lattice(liquid, &fill, error)) == BW_OK &&
        (status = count_sites(liquid, &fill, &count, &near, error)) == BW_OK) {
        bwi_particles_make_room(liquid, count, near, false);
        add_sites(liquid, &fill, group);
        *handle = liquid->groups[group].handle;
    }
    bwi_arena_release(&liquid->arena, fill.shape.points);
    return status;
}

uint32_t bwi_group_find(const bwi_liquid *liquid, bw_liquid_group handle) {
    uint32_t group = (uint32_t)(handle.id & ((1u << BWI_GROUP_BITS) - 1));
    bool lives = group < liquid->def.group_capacity && liquid->groups[group].handle == handle.id &&
                 liquid->groups[group].particle_count > 0;
    return lives ? group : BW_NONE;
}

void bwi_group_destroy(bwi_liquid *liquid, uint32_t group) {
    for (uint32_t slot = liquid->count; slot-- > 0;) {
        if (label_at(liquid, slot)->group == group) {
            bwi_particle_remove(liquid, slot);
        }
    }
}

bw_liquid_group_state bwi_group_get(bwi_liquid *liquid, uint32_t group) {
    uint32_t count = 0;
    for (uint32_t id = 0; id < liquid->id_count; id++) {
        if (liquid->slots[id] != BW_NONE && liquid->labels[id].group == group) {
            liquid->fitted_ids[count++] = id;
        }
    }
    bwi_groups_fit(liquid, count);
    const bwi_fit *fit = &liquid->fits[group];
    return (bw_liquid_group_state){.size = sizeof(bw_liquid_group_state),
                                   .particle_count = count,
                                   .mass = (float)fit->mass,
                                   .center = solver_to_caller(liquid, fit->center),
                                   .angle = bwi_atan2(fit->turn.y, fit->turn.x),
                                   .velocity = vec2_scale(fit->velocity, liquid->def.spacing),
                                   .angular_velocity = fit->spin};
}

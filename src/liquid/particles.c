// The birth and death of particles, and reading and changing one.
#include "liquid/stages.h"

#include "base/sized.h"

void bw_particle_def_init(bw_particle_def *def, uint32_t size) {
    const bw_particle_def defaults = {.lifetime = INFINITY};
    bwi_sized_init(def, size, &defaults, sizeof defaults);
}

void bw_particle_state_init(bw_particle_state *state, uint32_t size) {
    const bw_particle_state defaults = {.lifetime = INFINITY};
    bwi_sized_init(state, size, &defaults, sizeof defaults);
}

static bw_status check_particle(bw_material material, bw_vec2 velocity, float lifetime,
                                bw_error *error) {
    if (isnan(lifetime)) {
        return bwi_fail(error, BW_ERROR_NOT_FINITE, "the lifetime is not a number");
    }
    if (lifetime <= 0) {
        return bwi_fail(error, BW_ERROR_OUT_OF_RANGE, "the lifetime is %g s", lifetime);
    }
    bw_status status = bwi_material_check(material, error);
    return status == BW_OK ? bwi_vec2_check(velocity, "the velocity", error) : status;
}

bw_status bwi_particle_def_read(bw_particle_def *def, const bw_particle_def *given,
                                bw_error *error) {
    *def = bw_particle_def_default();
    bw_status status = given ? bwi_sized_read(def, given, "bw_particle_def", error) : BW_OK;
    return status == BW_OK ? check_particle(def->material, def->velocity, def->lifetime, error)
                           : status;
}

uint32_t bwi_particle_find(const bwi_liquid *liquid, bw_particle handle) {
    uint32_t id = (uint32_t)(handle.id & ((1u << BWI_ID_BITS) - 1));
    return id < liquid->id_count && liquid->labels[id].handle == handle.id ? liquid->slots[id]
                                                                           : BW_NONE;
}

bw_status bwi_particles_check(const bwi_liquid *liquid, const bw_particle *handles, uint32_t count,
                              bw_error *error) {
    if (!handles && count > 0) {
        return bwi_fail(error, BW_ERROR_NULL_ARGUMENT, "the particles' handles are null");
    }
    for (uint32_t i = 0; i < count; i++) {
        if (bwi_particle_find(liquid, handles[i]) == BW_NONE) {
            return bwi_fail(error, BW_ERROR_STALE_HANDLE, "particle %u of %u is null or gone",
                            i + 1, count);
        }
    }
    return BW_OK;
}

uint32_t bwi_particles_room(const bwi_liquid *liquid) {
    uint32_t kept = 0;
    for (int material = 0; material < BW_MATERIAL_COUNT; material++) {
        bool stays = liquid->state.parameters[BW_LIQUID_RETIRE_OLDEST] == 0 ||
                     liquid->state.materials[material][BW_MATERIAL_FIXED] != 0;
        kept += stays ? liquid->material_counts[material] : 0;
    }
    return liquid->def.capacity - kept;
}

bw_status bwi_particles_check_room(const bwi_liquid *liquid, uint64_t count, bw_error *error) {
    if (count > bwi_particles_room(liquid)) {
        return bwi_fail(error, BW_ERROR_FULL,
                        "the liquid has room for only %u more particles, with a capacity of %u; "
                        "raise its capacity or its spacing",
                        bwi_particles_room(liquid), liquid->def.capacity);
    }
    return BW_OK;
}

// Handles ascend in the order of birth. A particle that may not retire counts as the youngest.
static uint64_t seniority(const bwi_liquid *liquid, uint32_t id) {
    const bwi_label *label = &liquid->labels[id];
    bool stays = liquid->slots[id] == BW_NONE ||
                 liquid->state.materials[label->material][BW_MATERIAL_FIXED] != 0;
    return stays ? UINT64_MAX : label->handle >> BWI_ID_BITS;
}

static uint32_t count_born_before(const bwi_liquid *liquid, uint64_t birth) {
    uint32_t count = 0;
    for (uint32_t id = 0; id < liquid->id_count; id++) {
        count += seniority(liquid, id) < birth;
    }
    return count;
}

// The oldest are most often of consecutive births, so the first guess is right.
static uint64_t find_cutoff(const bwi_liquid *liquid, uint32_t count) {
    uint64_t oldest = liquid->state.births;
    for (uint32_t id = 0; id < liquid->id_count; id++) {
        oldest = seniority(liquid, id) < oldest ? seniority(liquid, id) : oldest;
    }
    uint64_t lowest = oldest + count;
    uint64_t highest = liquid->state.births + 1;
    for (uint64_t guess = lowest; lowest < highest; guess = lowest + (highest - lowest) / 2) {
        uint32_t found = count_born_before(liquid, guess);
        if (found == count) {
            return guess;
        }
        lowest = found < count ? guess + 1 : lowest;
        highest = found < count ? highest : guess;
    }
    return lowest;
}

void bwi_particles_make_room(bwi_liquid *liquid, uint32_t count, bwi_place near, bool reports) {
    if (liquid->count + count > liquid->def.capacity) {
        uint64_t cutoff = find_cutoff(liquid, liquid->count + count - liquid->def.capacity);
        for (uint32_t id = 0; id < liquid->id_count; id++) {
            if (seniority(liquid, id) < cutoff) {
                if (reports) {
                    bwi_event_add(liquid, BW_EVENT_RETIRED, liquid->slots[id]);
                }
                bwi_particle_remove(liquid, liquid->slots[id]);
            }
        }
    }
    if (liquid->count == 0) {
        liquid->state.anchor = near;
        bwi_fixtures_lay(liquid);
    }
}

static uint32_t take_id(bwi_liquid *liquid) {
    if (liquid->count == liquid->id_count) {
        return liquid->id_count++;
    }
    uint32_t id = liquid->state.next_id % liquid->id_count;
    while (liquid->slots[id] != BW_NONE) {
        id = (id + 1) % liquid->id_count;
    }
    liquid->state.next_id = id;
    return id;
}

static void paint(bwi_liquid *liquid, uint32_t id, uint32_t color) {
    liquid->labels[id].color = color;
    for (int i = 0; i < 4; i++) {
        liquid->lives[id].tint[i] = (uint16_t)((color >> (24 - 8 * i) & 0xff) * 257);
    }
}

static void set_lifetime(bwi_liquid *liquid, uint32_t id, float lifetime) {
    liquid->lives[id].death = liquid->state.time + lifetime;
    liquid->state.has_lifetimes |= isfinite(lifetime) != 0;
}

// With no past, all of its overlap is excused.
void bwi_particle_put(bwi_liquid *liquid, uint32_t slot, bw_vec2 position) {
    motion_set_position(&liquid->motion, slot, position);
    liquid->memory.strain[slot] = -1;
    liquid->memory.eased[slot] = 0;
    liquid->memory.allowance[slot] = 0;
    liquid->memory.shift_x[slot] = liquid->memory.shift_y[slot] = 0;
    liquid->before[liquid->memory.ids[slot]] = position;
    liquid->state.edited = true;
    liquid_disturb(liquid);
}

uint32_t bwi_particle_add(bwi_liquid *liquid, const bw_particle_def *def, bw_vec2 position) {
    uint32_t id = take_id(liquid);
    uint32_t slot = liquid->count++;
    liquid->slots[id] = slot;
    liquid->memory.ids[slot] = id;
    liquid->labels[id] = (bwi_label){.handle = ++liquid->state.births << BWI_ID_BITS | id,
                                     .user = def->user,
                                     .material = (uint16_t)def->material,
                                     .group = BWI_NO_GROUP};
    liquid->lives[id] = (bwi_life){0};
    liquid->bonds[id] = (bwi_bond_list){0};
    liquid->material_counts[def->material]++;
    paint(liquid, id, def->color ? def->color : bwi_material_color(def->material));
    set_lifetime(liquid, id, def->lifetime);
    bwi_particle_put(liquid, slot, position);
    motion_set_velocity(&liquid->motion, slot, in_spacings(liquid, def->velocity));
    return slot;
}

// How far liquid could spread from a point along x, one way, up to a limit.
static float room_to_spread(const bwi_liquid *liquid, bw_vec2 from, float limit,
                            bw_material material) {
    float room = 0;
    float stride = limit;
    for (int i = 0; i < 8; i++) {
        stride /= 2;
        bw_vec2 to = vec2(from.x + room + stride, from.y);
        room += bwi_fixtures_block(liquid, from, to, material, NULL) ? 0 : stride;
    }
    return fabsf(room);
}

// The depth at which new particles would settle between the colliders beside them. Stiffness is
// chosen for that at once. A column that is free to fall over would need more only for a moment.
static float settled_depth(const bwi_liquid *liquid, bwi_box2 box, uint32_t count,
                           bw_material material) {
    const float widest_spread = 8;
    const uint32_t too_few_to_matter = 32;
    float height = box.upper.y - box.lower.y + 1;
    if (count < too_few_to_matter) {
        return 0;
    }
    if (material_is_firm(liquid->state.materials[material])) {
        return min_float(height, 2 * sqrtf((float)count));
    }
    float width = box.upper.x - box.lower.x + 1;
    float limit = widest_spread * width;
    bw_vec2 middle = vec2_lerp(box.lower, box.upper, 0.5f);
    float room = room_to_spread(liquid, middle, limit, material) +
                 room_to_spread(liquid, middle, -limit, material);
    return min_float((float)count / clamp_float(room, width, limit), height);
}

void bwi_particles_welcome(bwi_liquid *liquid, uint32_t first) {
    bwi_box2 box = box2_empty();
    uint32_t free_count = 0;
    float fastest = 0;
    for (uint32_t slot = first; slot < liquid->count; slot++) {
        if (material_at(liquid, slot)[BW_MATERIAL_FIXED] == 0) {
            bwi_fixtures_expel(liquid, slot);
            box = box2_add(box, motion_position(&liquid->motion, slot));
            fastest = max_float(vec2_length(motion_velocity(&liquid->motion, slot)), fastest);
            free_count++;
        }
    }
    float depth =
        settled_depth(liquid, box, free_count, (bw_material)label_at(liquid, first)->material);
    liquid->state.new_load = max_float(depth * mass_at(liquid, first), liquid->state.new_load);
    liquid_expect_speed(liquid, fastest);
}

void bwi_particle_remove(bwi_liquid *liquid, uint32_t slot) {
    bwi_memory *memory = &liquid->memory;
    uint32_t id = memory->ids[slot];
    const bwi_label *label = &liquid->labels[id];
    bwi_bonds_cut(liquid, id);
    liquid->material_counts[label->material]--;
    if (label->group != BWI_NO_GROUP) {
        liquid->groups[label->group].particle_count--;
    }
    uint32_t last = --liquid->count;
    motion_set_position(&liquid->motion, slot, motion_position(&liquid->motion, last));
    motion_set_velocity(&liquid->motion, slot, motion_velocity(&liquid->motion, last));
    memory->strain[slot] = memory->strain[last];
    memory->eased[slot] = memory->eased[last];
    memory->allowance[slot] = memory->allowance[last];
    memory->shift_x[slot] = memory->shift_x[last];
    memory->shift_y[slot] = memory->shift_y[last];
    memory->ids[slot] = memory->ids[last];
    liquid->slots[memory->ids[slot]] = slot;
    liquid->slots[id] = BW_NONE;
    liquid_disturb(liquid);
}

bw_status bwi_particles_add(bwi_liquid *liquid, const bw_particle_def *given,
                            const bw_vec2 *positions, uint32_t count, bw_particle *handles,
                            bw_error *error) {
    bw_particle_def def;
    bw_status status = bwi_particle_def_read(&def, given, error);
    if (status != BW_OK || count == 0) {
        return status;
    }
    if (!positions) {
        return bwi_fail(error, BW_ERROR_NULL_ARGUMENT, "the positions are null");
    }
    status = bwi_particles_check_room(liquid, count, error);
    for (uint32_t i = 0; status == BW_OK && i < count; i++) {
        if ((status = bwi_vec2_check(positions[i], "its position", error)) != BW_OK) {
            bwi_error_prefix(error, "particle %u of %u", i + 1, count);
        }
    }
    if (status != BW_OK) {
        return status;
    }
    bwi_particles_make_room(liquid, count, place_of(liquid, positions[0]), false);
    uint32_t first = liquid->count;
    for (uint32_t i = 0; i < count; i++) {
        bw_vec2 position = place_to_solver(liquid, place_of(liquid, positions[i]));
        uint32_t slot = bwi_particle_add(liquid, &def, position);
        if (handles) {
            handles[i].id = label_at(liquid, slot)->handle;
        }
    }
    bwi_particles_welcome(liquid, first);
    return BW_OK;
}

bw_particle_state bwi_particle_get(const bwi_liquid *liquid, uint32_t slot) {
    const bwi_label *label = label_at(liquid, slot);
    return (bw_particle_state){
        .size = sizeof(bw_particle_state),
        .material = (bw_material)label->material,
        .position = solver_to_caller(liquid, motion_position(&liquid->motion, slot)),
        .velocity = vec2_scale(motion_velocity(&liquid->motion, slot), liquid->def.spacing),
        .color = label->color,
        .lifetime = (float)(life_at(liquid, slot)->death - liquid->state.time),
        .group = {label->group == BWI_NO_GROUP ? 0 : liquid->groups[label->group].handle},
        .user = label->user};
}

// What comes back as it was read is left alone, so that it loses no precision and wakes nothing.
static void set_motion(bwi_liquid *liquid, uint32_t slot, const bw_particle_state *old,
                       const bw_particle_state *state) {
    if (!vec2_is_zero(vec2_sub(state->velocity, old->velocity))) {
        motion_set_velocity(&liquid->motion, slot, in_spacings(liquid, state->velocity));
        liquid_expect_speed(liquid, vec2_length(motion_velocity(&liquid->motion, slot)));
    }
    if (!vec2_is_zero(vec2_sub(state->position, old->position))) {
        bwi_particle_put(liquid, slot, place_to_solver(liquid, place_of(liquid, state->position)));
        bwi_rigid_reshape(liquid, slot);
        bwi_fixtures_expel(liquid, slot);
    }
}

bw_status bwi_particle_set(bwi_liquid *liquid, uint32_t slot, const bw_particle_state *given,
                           bw_error *error) {
    const bw_particle_state old = bwi_particle_get(liquid, slot);
    bw_particle_state state = old;
    bw_status status = bwi_sized_read(&state, given, "bw_particle_state", error);
    if (status != BW_OK ||
        (status = check_particle(state.material, state.velocity, state.lifetime, error)) != BW_OK ||
        (status = bwi_vec2_check(state.position, "the position", error)) != BW_OK) {
        return status;
    }
    uint32_t id = liquid->memory.ids[slot];
    if (state.material != old.material) {
        liquid->material_counts[old.material]--;
        liquid->material_counts[state.material]++;
        liquid->labels[id].material = (uint16_t)state.material;
        liquid->state.edited = true;
        bwi_bonds_cut(liquid, id);
        bwi_rigid_reshape(liquid, slot);
        liquid_wake(liquid);
    }
    if (state.color != old.color) {
        paint(liquid, id, state.color);
    }
    if (state.lifetime != old.lifetime) {
        set_lifetime(liquid, id, state.lifetime);
    }
    set_motion(liquid, slot, &old, &state);
    liquid->labels[id].user = state.user;
    liquid->stale = true;
    return BW_OK;
}

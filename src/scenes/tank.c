#include "scenes/tank.h"

#include "base/error.h"

tank tank_open(const bw_world_def *world, const bw_liquid_def *liquid) {
    tank it = {.capacity = liquid->capacity};
    bwi_arena_init(&it.arena, NULL, NULL);
    it.world = bw_world_create(world, &it.error);
    it.liquid = it.world ? bw_liquid_create(it.world, liquid, &it.error) : it.liquid;
    if (it.liquid.id) {
        it.positions = bwi_new(&it.arena, bw_vec2, it.capacity);
        it.velocities = bwi_new(&it.arena, bw_vec2, it.capacity);
        it.materials = bwi_new(&it.arena, uint8_t, it.capacity);
    }
    if (it.arena.failed) {
        (void)bwi_fail_memory(&it.error);
    }
    return it;
}

void tank_close(tank *it) {
    bw_world_destroy(it->world);
    bwi_arena_free(&it->arena);
}

static bw_error *first_error(tank *it) {
    return it->error.status == BW_OK ? &it->error : NULL;
}

bw_status tank_status(tank *it, bw_error *error) {
    bw_world_take_error(it->world, first_error(it));
    if (error && it->error.status != BW_OK) {
        *error = it->error;
    }
    return it->error.status;
}

bw_liquid_collider tank_add_collider(tank *it, bw_shape2 shape, float friction) {
    bw_liquid_collider_def def = bw_liquid_collider_def_default();
    def.shape = shape;
    def.friction = friction;
    return bw_liquid_collider_create(it->world, it->liquid, &def, first_error(it));
}

bw_liquid_collider tank_add_walls(tank *it, bw_vec2 lowest, bw_vec2 highest, float friction) {
    const bw_vec2 corners[4] = {lowest, {highest.x, lowest.y}, highest, {lowest.x, highest.y}};
    return tank_add_collider(it, bw_shape2_points(BW_SHAPE2_LOOP, corners, 4), friction);
}

bw_liquid_group tank_fill(tank *it, bw_material material, bw_shape2 shape) {
    bw_particle_def particle = bw_particle_def_default();
    particle.material = material;
    bw_liquid_group_def def = bw_liquid_group_def_default();
    def.particle = &particle;
    def.shape = shape;
    return bw_liquid_group_create(it->world, it->liquid, &def, first_error(it));
}

bw_liquid_group tank_fill_box(tank *it, bw_material material, bw_vec2 lowest, bw_vec2 highest) {
    bw_vec2 half = {(highest.x - lowest.x) / 2, (highest.y - lowest.y) / 2};
    return tank_fill(it, material,
                     bw_shape2_box((bw_vec2){lowest.x + half.x, lowest.y + half.y}, half));
}

void tank_read(tank *it) {
    bw_particle_layout layout = bw_particle_layout_default();
    layout.capacity = it->capacity;
    layout.positions.data = (float *)it->positions;
    layout.velocities.data = (float *)it->velocities;
    layout.materials = it->materials;
    bw_liquid_read_particles(it->world, it->liquid, &layout, &it->count);
}

void tank_run(tank *it, uint32_t frames) {
    for (uint32_t frame = 0; frame < frames; frame++) {
        bw_world_step(it->world, 1.0f / 60);
    }
    tank_read(it);
}

bw_liquid_stats tank_stats(tank *it) {
    bw_liquid_stats stats = bw_liquid_stats_default();
    bw_liquid_read_stats(it->world, it->liquid, &stats);
    return stats;
}

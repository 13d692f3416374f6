#include "support/tanks.h"

#include "support/devices.h"

void tank_choose_backend(const tank *it) {
    if (tests_run_on_device()) {
        assert_ok(bw_world_use_vulkan(it->world, test_device(true)));
        assert_ok(bw_liquid_set_backend(it->world, it->liquid, BW_BACKEND_VULKAN));
    }
}

tank tank_of(uint32_t capacity) {
    bw_world_def world = bw_world_def_default();
    bw_liquid_def liquid = bw_liquid_def_default();
    liquid.capacity = capacity;
    tank it = tank_open(&world, &liquid);
    assert_ok(bw_liquid_set(it.world, it.liquid, BW_LIQUID_SLEEP_SPEED, 0));
    tank_choose_backend(&it);
    return it;
}

tank weightless_tank_of(uint32_t capacity) {
    tank it = tank_of(capacity);
    assert_ok(bw_world_set_gravity(it.world, vec3(0, 0, 0)));
    return it;
}

void tank_finish(tank *it) {
    if (tank_status(it, NULL) != BW_OK) {
        fail_msg("%s", it->error.message);
    }
    tank_close(it);
}

survey tank_survey(const tank *it, bw_material material) {
    survey sums = {.bounds = box2_empty()};
    for (uint32_t i = 0; i < it->count; i++) {
        if (material == BW_MATERIAL_COUNT || it->materials[i] == material) {
            float speed = vec2_length(it->velocities[i]);
            float share = 1.0f / (float)++sums.count;
            assert_true(isfinite(speed + vec2_length(it->positions[i])));
            sums.center = vec2_lerp(sums.center, it->positions[i], share);
            sums.velocity = vec2_lerp(sums.velocity, it->velocities[i], share);
            sums.bounds = box2_add(sums.bounds, it->positions[i]);
            sums.mean_speed = lerp_float(sums.mean_speed, speed, share);
            sums.top_speed = max_float(speed, sums.top_speed);
        }
    }
    return sums;
}

bw_particle tank_drop(tank *it, const bw_particle_def *def, bw_vec2 position) {
    bw_particle particle;
    assert_ok(bw_liquid_add_particles(it->world, it->liquid, def, &position, 1, &particle));
    return particle;
}

bw_particle_state tank_particle(tank *it, bw_particle particle) {
    bw_particle_state state = bw_particle_state_default();
    assert_ok(bw_liquid_get_particle(it->world, it->liquid, particle, &state));
    return state;
}

bw_liquid_group_state tank_group(tank *it, bw_liquid_group group) {
    bw_liquid_group_state state = bw_liquid_group_state_default();
    assert_ok(bw_liquid_get_group(it->world, it->liquid, group, &state));
    return state;
}

bw_liquid_emitter tank_pour(tank *it, bw_material material, bw_vec2 position, bw_vec2 velocity,
                            float width) {
    bw_particle_def particle = bw_particle_def_default();
    particle.material = material;
    particle.velocity = velocity;
    bw_liquid_emitter_def def = bw_liquid_emitter_def_default();
    def.particle = &particle;
    def.position = position;
    def.width = width;
    bw_liquid_emitter emitter = bw_liquid_emitter_create(it->world, it->liquid, &def, NULL);
    assert_true(emitter.id);
    return emitter;
}

crate crate_create(tank *it, bw_vec2 position, bw_vec2 half_size, float density, uint32_t groups) {
    bw_liquid_collider_def def = bw_liquid_collider_def_default();
    def.shape = bw_shape2_box(vec2(0, 0), half_size);
    def.pose.position = position;
    def.groups = groups;
    crate made = {.collider = bw_liquid_collider_create(it->world, it->liquid, &def, NULL),
                  .body = bw_liquid_body_default(),
                  .half_size = half_size};
    assert_true(made.collider.id);
    made.body.pose = def.pose;
    made.body.mass = density * 4 * half_size.x * half_size.y;
    made.body.inertia = made.body.mass * vec2_dot(half_size, half_size) / 3;
    return made;
}

static void move_crate(crate *it, float seconds) {
    bw_liquid_body *body = &it->body;
    body->velocity = vec2_add_scaled(body->velocity, it->impulse.linear, 1 / body->mass);
    body->velocity.y -= GRAVITY * seconds;
    body->angular_velocity += it->impulse.angular / body->inertia;
    body->pose.position = vec2_add_scaled(body->pose.position, body->velocity, seconds);
    body->pose.angle += body->angular_velocity * seconds;
    if (body->pose.position.y < it->half_size.y) {
        body->pose.position.y = it->half_size.y;
        body->velocity.y = 0;
    }
}

void crates_step(tank *it, crate *crates, uint32_t count, float seconds) {
    for (uint32_t i = 0; i < count; i++) {
        assert_ok(bw_liquid_collider_set_body(it->world, it->liquid, crates[i].collider,
                                              &crates[i].body));
    }
    assert_ok(bw_world_step(it->world, seconds));
    for (uint32_t i = 0; i < count; i++) {
        assert_ok(bw_liquid_collider_read_impulse(it->world, it->liquid, crates[i].collider,
                                                  &crates[i].impulse));
        move_crate(&crates[i], seconds);
    }
}

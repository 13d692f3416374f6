#include "support/fixtures.h"

#include "support/devices.h"

#include "base/sort.h"

#include <stdio.h>
#include <string.h>

enum { MOST_JOINTS = 256 };

static const builder_joint joints[FIXTURE_JOINTS] = {
    {"Root", BW_NONE, {0, 0, 0}},
    {"Leg.L", FIXTURE_ROOT, {0.075f, 0.92f, 0}},
    {"Leg.R", FIXTURE_ROOT, {-0.075f, 0.92f, 0}},
};

static void require_success(const bw_error *error) {
    if (error->status != BW_OK) {
        fail_msg("%s: %s", bw_status_name(error->status), error->message);
    }
}

fixture fixture_of_surface(const builder_surface *surface, uint32_t fixed_rows) {
    bw_error error = {0};
    fixture cloth = {.setup = bw_setup_create(NULL, &error)};
    builder build;
    builder_start(&build, joints, FIXTURE_JOINTS, &error);
    builder_add_surface(&build, surface);
    builder_end_mesh(&build, "Cloth", NULL);
    builder_finish(&build, &cloth.model);
    require_success(&error);

    setup_make_manual(cloth.setup);
    cloth.garment = bw_setup_add_garment(cloth.setup, "Cloth");
    if (fixed_rows > 0) {
        bw_value rule = setup_add_fixed_rule(cloth.setup, cloth.garment);
        bw_value vertices = bw_setup_set_list(cloth.setup, rule, "vertices");
        for (uint32_t i = 0; i < fixed_rows * surface->columns; i++) {
            bw_setup_set_number(cloth.setup, vertices, NULL, i);
        }
    }
    return cloth;
}

static builder_vertex sheet_vertex(const void *context, float u, float v) {
    const bw_vec3 *size = context;
    return (builder_vertex){.position = {size->x * (u - 0.5f), SHEET_TOP - size->y * v, 0}};
}

fixture fixture_sheet(float width, float height, uint32_t columns, uint32_t rows) {
    bw_vec3 size = {width, height, 0};
    return fixture_of_surface(&(builder_surface){BUILDER_SHEET, columns, rows, sheet_vertex, &size},
                              1);
}

fixture fixture_square(uint32_t side) {
    return fixture_sheet(1, 1, side, side);
}

fixture fixture_cape(void) {
    return fixture_sheet(0.6f, 1.2f, CAPE_COLUMNS, CAPE_ROWS);
}

static bw_vec3 skirt_position(float u, float v) {
    float radius = lerp_float(0.15f, 0.3f, v);
    return vec3(radius * bwi_sin(2 * BWI_PI * u), 1 - 0.45f * v, radius * bwi_cos(2 * BWI_PI * u));
}

static builder_vertex skirt_vertex(const void *context, float u, float v) {
    (void)context;
    return (builder_vertex){.position = skirt_position(u, v)};
}

static void add_legs(fixture *skirt) {
    for (uint32_t leg = FIXTURE_LEFT_LEG; leg <= FIXTURE_RIGHT_LEG; leg++) {
        setup_add_capsule(skirt->setup, joints[leg].name, vec3(0, 0, 0), 0.07f, vec3(0, -0.8f, 0),
                          0.07f);
    }
}

fixture fixture_skirt(void) {
    builder_surface cone = {BUILDER_TUBE, SKIRT_COLUMNS, SKIRT_ROWS, skirt_vertex, NULL};
    fixture skirt = fixture_of_surface(&cone, 1);
    add_legs(&skirt);
    return skirt;
}

fixture fixture_of_chains(uint32_t chains, uint32_t bones, bw_vec3 (*position)(float u, float v)) {
    bw_error error = {0};
    fixture cloth = {.setup = bw_setup_create(NULL, &error)};
    require_success(&error);
    setup_make_manual(cloth.setup);
    cloth.garment = setup_add_chains(cloth.setup, "Cloth");
    bw_setup_set_boolean(cloth.setup, cloth.garment, "tip", false);

    uint32_t count = FIXTURE_JOINTS + chains * (bones + 1);
    assert_in_range(count, FIXTURE_JOINTS, MOST_JOINTS);
    char names[MOST_JOINTS][32];
    builder_joint all[MOST_JOINTS];
    memcpy(all, joints, sizeof joints);
    for (uint32_t joint = FIXTURE_JOINTS; joint < count; joint++) {
        uint32_t chain = (joint - FIXTURE_JOINTS) / (bones + 1);
        uint32_t depth = (joint - FIXTURE_JOINTS) % (bones + 1);
        snprintf(names[joint], sizeof *names, "Chain%u.%u", chain, depth);
        all[joint] = (builder_joint){
            names[joint], depth == 0 ? FIXTURE_ROOT : joint - 1,
            position((float)chain / (float)chains, (float)depth / (float)max_u32(bones, 1))};
        if (depth == 0) {
            setup_add_root(cloth.setup, cloth.garment, names[joint]);
        }
    }
    builder build;
    builder_start(&build, all, count, &error);
    builder_finish(&build, &cloth.model);
    require_success(&error);
    return cloth;
}

static bw_vec3 hair_position(float u, float v) {
    return vec3(u, SHEET_TOP - 0.05f * HAIR_BONES * v, 0);
}

fixture fixture_hair(void) {
    return fixture_of_chains(1, HAIR_BONES, hair_position);
}

static bw_vec3 styled_hair_position(float u, float v) {
    float radius = 0.05f / (2 * bwi_sin(BWI_PI / 4 / HAIR_BONES));
    return vec3(u, SHEET_TOP - radius + radius * bwi_cos(BWI_PI / 2 * v),
                radius * bwi_sin(BWI_PI / 2 * v));
}

fixture fixture_styled_hair(void) {
    return fixture_of_chains(1, HAIR_BONES, styled_hair_position);
}

fixture fixture_chain_skirt(void) {
    fixture skirt = fixture_of_chains(SKIRT_CHAINS, SKIRT_CHAIN_BONES, skirt_position);
    bw_setup_set_text(skirt.setup, skirt.garment, "links", "loop");
    add_legs(&skirt);
    return skirt;
}

static bw_vec3 spring_position(float u, float v) {
    return vec3(u, SPRING_HEIGHT - v, 0);
}

fixture fixture_bone_spring(void) {
    fixture spring = fixture_of_chains(1, 0, spring_position);
    bw_setup_set_text(spring.setup, spring.garment, "kind", "bone_spring");
    return spring;
}

static builder_vertex pad_vertex(const void *context, float u, float v) {
    (void)context;
    return (builder_vertex){.position = spring_position(0.3f * (u - 0.5f), 0.3f * (v - 0.5f))};
}

fixture fixture_mesh_spring(void) {
    builder_surface pad = {BUILDER_SHEET, PAD_SIDE, PAD_SIDE, pad_vertex, NULL};
    fixture spring = fixture_of_surface(&pad, 0);
    bw_value region = bw_setup_set_list(spring.setup, spring.garment, "region");
    bw_value rule = bw_setup_set_object(spring.setup, region, NULL);
    bw_value sphere = bw_setup_set_object(spring.setup, rule, "inside");
    bw_setup_set_text(spring.setup, sphere, "shape", "sphere");
    setup_set_vector(spring.setup, sphere, "center", spring_position(0, 0));
    bw_setup_set_number(spring.setup, sphere, "radius", 0.14);
    return spring;
}

void fixture_preset(fixture *cloth, const char *preset) {
    bw_setup_set_text(cloth->setup, cloth->garment, "preset", preset);
}

void fixture_set(fixture *cloth, bw_cloth_parameter parameter, float value) {
    setup_set_parameter(cloth->setup, cloth->garment, parameter, value);
}

void fixture_map_ramp(fixture *cloth, bw_cloth_parameter parameter, float at_pins, float at_hem) {
    setup_map_ramp(cloth->setup, cloth->garment, parameter, at_pins, at_hem);
}

void fixture_map_values(fixture *cloth, bw_cloth_parameter parameter, const float *factors) {
    bw_value map = setup_add_map(cloth->setup, cloth->garment, parameter);
    bw_value values = bw_setup_set_list(cloth->setup, map, "values");
    for (uint32_t i = 0; i < bw_model_mesh(cloth->model, 0)->vertex_count; i++) {
        bw_setup_set_number(cloth->setup, values, NULL, factors[i]);
    }
}

bw_outfit *fixture_cook(fixture *cloth) {
    bw_error error = {0};
    bw_outfit *outfit = bw_outfit_cook(cloth->model, cloth->setup, NULL, &error);
    require_success(&error);
    bw_model_destroy(cloth->model);
    bw_setup_destroy(cloth->setup);
    *cloth = (fixture){0};
    return outfit;
}

bw_world *world_create(const bw_world_def *def) {
    bw_world_def defaults = bw_world_def_default();
    bw_error error = {0};
    bw_world *world = bw_world_create(def ? def : &defaults, &error);
    require_success(&error);
    if (tests_run_on_device()) {
        assert_ok(bw_world_use_vulkan(world, test_device(true)));
    }
    return world;
}

void run_for(bw_world *world, float seconds) {
    for (long frame = lroundf(seconds / FRAME); frame > 0; frame--) {
        assert_ok(bw_world_step(world, FRAME));
    }
}

wearer wearer_create(bw_world *world, bw_outfit *outfit) {
    bw_error error = {0};
    wearer hero = {
        .world = world, .info = bw_outfit_cloth(outfit, 0), .skeleton = bw_outfit_skeleton(outfit)};
    hero.character = bw_character_create(world, bw_outfit_skeleton(outfit), &error);
    require_success(&error);
    assert_ok(bw_character_set(world, hero.character, BW_CHARACTER_SETTLE_TIME, 0));
    bw_character_wear(world, hero.character, outfit, &error);
    require_success(&error);
    hero.cloth = bw_character_cloth(world, hero.character, 0);
    if (tests_run_on_device()) {
        move_to_device(world, hero.character);
    }
    hero.particles = test_calloc(hero.info->particle_count, sizeof(bw_vec3));
    hero.earlier = test_calloc(hero.info->particle_count, sizeof(bw_vec3));
    wearer_read(&hero);
    return hero;
}

wearer wearer_in(bw_world *world, fixture *cloth) {
    bw_outfit *outfit = fixture_cook(cloth);
    wearer hero = wearer_create(world, outfit);
    bw_outfit_release(outfit);
    return hero;
}

wearer wearer_alone(fixture *cloth) {
    wearer hero = wearer_in(world_create(NULL), cloth);
    hero.owns_world = true;
    return hero;
}

void wearer_destroy(wearer *hero) {
    if (hero->owns_world) {
        bw_world_destroy(hero->world);
    }
    test_free(hero->particles);
    test_free(hero->earlier);
}

void wearer_place(const wearer *hero, double x, double y, double z) {
    bw_placement root = bw_placement_identity();
    root.position = (bw_position){x, y, z};
    assert_ok(bw_character_set_pose(hero->world, hero->character, &root, NULL, 0));
}

bw_status wearer_pose_joint(const wearer *hero, uint32_t joint, bw_transform transform) {
    uint32_t count = hero->skeleton->joint_count;
    assert_in_range(count, 1, MOST_JOINTS);
    bw_transform pose[MOST_JOINTS];
    memcpy(pose, hero->skeleton->rest, count * sizeof *pose);
    pose[joint] = transform;
    return bw_character_set_pose(hero->world, hero->character, NULL, pose, count);
}

const bw_vec3 *wearer_read(wearer *hero) {
    bw_vec3 *particles = hero->earlier;
    hero->earlier = hero->particles;
    hero->particles = particles;
    uint32_t count = hero->info->particle_count;
    assert_ok(
        bw_cloth_read_particles(hero->world, hero->cloth, (bw_output){&particles->x, 0}, count));
    assert_true(bwi_floats_are_finite(&particles->x, 3 * count));
    return particles;
}

float wearer_movement(wearer *hero) {
    wearer_read(hero);
    return furthest_apart(hero->particles, hero->earlier, hero->info->particle_count);
}

static float stretch_between(const wearer *hero, uint32_t a, uint32_t b) {
    const bw_vec3 *rest = hero->info->rest_positions;
    return vec3_distance(hero->particles[a], hero->particles[b]) / vec3_distance(rest[a], rest[b]) -
           1;
}

// The edges of the triangles, and then a bone for each particle, if they are joints.
static float edge_stretch(const wearer *hero, uint32_t edge) {
    const bw_cloth_info *info = hero->info;
    if (edge < 3 * info->triangle_count) {
        return stretch_between(hero, info->triangles[edge],
                               info->triangles[edge - edge % 3 + (edge + 1) % 3]);
    }
    uint32_t particle = edge - 3 * info->triangle_count;
    return !info->parents || info->parents[particle] == BW_NONE
               ? 0
               : stretch_between(hero, particle, info->parents[particle]);
}

float wearer_stretch(const wearer *hero, float fraction) {
    uint32_t count =
        3 * hero->info->triangle_count + (hero->info->parents ? hero->info->particle_count : 0);
    bwi_keyed *edges = test_calloc(2 * count, sizeof *edges);
    for (uint32_t i = 0; i < count; i++) {
        edges[i] = (bwi_keyed){bwi_float_key(edge_stretch(hero, i)), i};
    }
    bwi_sort(edges, edges + count, count);
    float stretch = edge_stretch(hero, edges[(uint32_t)(fraction * (float)(count - 1))].item);
    test_free(edges);
    return stretch;
}

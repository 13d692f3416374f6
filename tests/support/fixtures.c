#include "support/fixtures.h"

#include "base/sort.h"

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

static builder_vertex skirt_vertex(const void *context, float u, float v) {
    (void)context;
    float radius = lerp_float(0.15f, 0.3f, v);
    return (builder_vertex){.position = {radius * bwi_sin(2 * BWI_PI * u), 1 - 0.45f * v,
                                         radius * bwi_cos(2 * BWI_PI * u)}};
}

fixture fixture_skirt(void) {
    builder_surface cone = {BUILDER_TUBE, SKIRT_COLUMNS, SKIRT_ROWS, skirt_vertex, NULL};
    fixture skirt = fixture_of_surface(&cone, 1);
    for (uint32_t leg = FIXTURE_LEFT_LEG; leg <= FIXTURE_RIGHT_LEG; leg++) {
        setup_add_capsule(skirt.setup, joints[leg].name, vec3(0, 0, 0), 0.07f, vec3(0, -0.8f, 0),
                          0.07f);
    }
    return skirt;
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
    return world;
}

void run_for(bw_world *world, float seconds) {
    for (long frame = lroundf(seconds / FRAME); frame > 0; frame--) {
        assert_ok(bw_world_step(world, FRAME));
    }
}

wearer wearer_create(bw_world *world, bw_outfit *outfit) {
    bw_error error = {0};
    wearer hero = {.world = world, .info = bw_outfit_cloth(outfit, 0)};
    hero.character = bw_character_create(world, bw_outfit_skeleton(outfit), &error);
    require_success(&error);
    assert_ok(bw_character_set(world, hero.character, BW_CHARACTER_SETTLE_TIME, 0));
    bw_character_wear(world, hero.character, outfit, &error);
    require_success(&error);
    hero.cloth = bw_character_cloth(world, hero.character, 0);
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
    bw_transform pose[FIXTURE_JOINTS];
    for (uint32_t i = 0; i < FIXTURE_JOINTS; i++) {
        pose[i] = bw_transform_identity();
        pose[i].translation = joints[i].position;
    }
    pose[joint] = transform;
    return bw_character_set_pose(hero->world, hero->character, NULL, pose, FIXTURE_JOINTS);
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

static float edge_stretch(const wearer *hero, uint32_t corner) {
    uint32_t a = hero->info->triangles[corner];
    uint32_t b = hero->info->triangles[corner - corner % 3 + (corner + 1) % 3];
    const bw_vec3 *rest = hero->info->rest_positions;
    return vec3_distance(hero->particles[a], hero->particles[b]) / vec3_distance(rest[a], rest[b]) -
           1;
}

float wearer_stretch(const wearer *hero, float fraction) {
    uint32_t count = 3 * hero->info->triangle_count;
    bwi_keyed *edges = test_calloc(2 * count, sizeof *edges);
    for (uint32_t i = 0; i < count; i++) {
        edges[i] = (bwi_keyed){bwi_float_key(edge_stretch(hero, i)), i};
    }
    bwi_sort(edges, edges + count, count);
    float stretch = edge_stretch(hero, edges[(uint32_t)(fraction * (float)(count - 1))].item);
    test_free(edges);
    return stretch;
}

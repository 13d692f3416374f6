#include "subjects.h"

#include <math.h>

enum { HIPS, LEG, TAIL, TAIL_MIDDLE, TAIL_LEFT, TAIL_RIGHT, JOINTS };
enum { COLUMNS = 25, ROWS = 20, VERTICES = COLUMNS * ROWS, BOIDS = 1500, DROPS = 2048 };

static const bw_transform rest[JOINTS] = {
    {{0, 1, 0}, {0, 0, 0, 1}, {1, 1, 1}},
    {{0.05f, -0.1f, 0}, {0, 0, 0, 1}, {1, 1, 1}},
    {{0, -0.05f, -0.15f}, {0, 0, 0, 1}, {1, 1, 1}},
    {{0, -0.1f, -0.1f}, {0, 0, 0, 1}, {1, 1, 1}},
    {{0.03f, -0.15f, -0.05f}, {0, 0, 0, 1}, {1, 1, 1}},
    {{-0.03f, -0.15f, -0.05f}, {0, 0, 0, 1}, {1, 1, 1}},
};

// Like a sine, with a period of 1.
static float wave(float time) {
    float part = time - (float)(int)time;
    return part < 0.5f ? 16 * part * (0.5f - part) : 16 * (part - 0.5f) * (part - 1);
}

// A turn about x or y, from the tangent of a quarter of its angle.
static bw_quat turn(float tangent, bool about_y) {
    float square = tangent * tangent;
    float sine = 2 * tangent / (1 + square);
    return (bw_quat){about_y ? 0 : sine, about_y ? sine : 0, 0, (1 - square) / (1 + square)};
}

static bw_model *create_model(bw_error *error) {
    static const char *const names[JOINTS] = {"Hips", "Leg", "Tail", "Middle", "Left", "Right"};
    static const uint32_t parents[JOINTS] = {BW_NONE, HIPS, HIPS, TAIL, TAIL_MIDDLE, TAIL_MIDDLE};
    bw_skeleton skeleton = bw_skeleton_default();
    skeleton.joint_count = JOINTS;
    skeleton.names = names;
    skeleton.parents = parents;
    skeleton.rest = rest;
    return bw_model_create(&skeleton, NULL, error);
}

static bw_status add_apron(bw_model *model, bw_error *error) {
    static bw_vec3 positions[VERTICES];
    static uint32_t triangles[6 * VERTICES];
    uint32_t corner_count = 0;
    for (uint32_t here = 0; here < VERTICES; here++) {
        uint32_t row = here / COLUMNS;
        uint32_t column = here % COLUMNS;
        float x = 0.02f * (float)column - 0.24f;
        positions[here] = (bw_vec3){x, -0.03f * (float)row, 0.16f - 2 * x * x};
        const uint32_t steps[6] = {0, COLUMNS, COLUMNS + 1, 0, COLUMNS + 1, 1};
        for (int k = 0; k < 6 && row + 1 < ROWS && column + 1 < COLUMNS; k++) {
            triangles[corner_count++] = here + steps[k];
        }
    }
    bw_mesh mesh = bw_mesh_default();
    mesh.name = "Apron";
    mesh.joint = HIPS;
    mesh.vertex_count = VERTICES;
    mesh.positions.data = &positions->x;
    mesh.triangle_count = corner_count / 3;
    mesh.triangles = triangles;
    return bw_model_add_mesh(model, &mesh, error);
}

static void describe_apron(bw_setup *setup) {
    bw_value apron = bw_setup_add_garment(setup, "Apron");
    bw_value rule = bw_setup_set_object(setup, bw_setup_set_list(setup, apron, "fixed"), NULL);
    bw_setup_set_number(setup, rule, "above", 0.95);
    bw_setup_set_number(setup, bw_setup_set_object(setup, apron, "proxy"), "vertices", 150);
    bw_value parameters = bw_setup_set_object(setup, apron, "parameters");
    bw_setup_set_number(setup, parameters, "self_collision", 0.02);
    bw_setup_set_boolean(setup, parameters, "surface_collision", true);
}

static bw_outfit *cook(bool has_apron, bw_error *error) {
    bw_model *model = create_model(error);
    bw_setup *setup = model ? bw_setup_create(NULL, error) : NULL;
    bw_outfit *outfit = NULL;
    if (setup && add_apron(model, error) == BW_OK) {
        if (has_apron) {
            describe_apron(setup);
        } else {
            bw_setup_set_text(setup, bw_setup_add_chain(setup, "Tail"), "preset", "ponytail");
        }
        bw_setup_set_list(setup, bw_setup_root(setup), "colliders");
        outfit = bw_outfit_cook(model, setup, NULL, error);
    }
    bw_setup_destroy(setup);
    bw_model_destroy(model);
    return outfit;
}

static bw_outfit *cook_cloth(bw_error *error) {
    return cook(true, error);
}

static bw_outfit *cook_chains(bw_error *error) {
    return cook(false, error);
}

static void add_gusts(subject *it) {
    bw_wind_def def = bw_wind_def_default();
    def.direction = (bw_vec3){1, 0, -2};
    bw_wind_set(it->world, bw_wind_create(it->world, &def, &it->error), BW_WIND_SPEED, 3);
}

static void open_character(subject *it) {
    it->character = bw_character_create(it->world, bw_outfit_skeleton(it->outfit), &it->error);
    bw_character_wear(it->world, it->character, it->outfit, &it->error);
    bw_character_set(it->world, it->character, BW_CHARACTER_SETTLE_TIME, 0);
    bw_collider_def def = bw_collider_def_default();
    def.shape = BW_SHAPE_CAPSULE;
    def.character = it->character;
    def.joint = LEG;
    def.radius = 0.09f;
    def.end = (bw_vec3){0, -0.7f, 0};
    def.end_radius = 0.05f;
    bw_collider_create(it->world, &def, &it->error);
    add_gusts(it);
}

static void move_character(subject *it, float time) {
    bw_transform pose[JOINTS];
    for (int joint = 0; joint < JOINTS; joint++) {
        pose[joint] = rest[joint];
    }
    pose[HIPS].translation.y += 0.03f * wave(3 * time);
    pose[LEG].rotation = turn(-0.2f * wave(1.5f * time), false);
    bw_placement root = bw_placement_identity();
    root.position.x = 1000 + 0.2 * wave(time);
    root.rotation = turn(0.2f * wave(0.7f * time), true);
    bw_character_set_pose(it->world, it->character, &root, pose, JOINTS);
}

static uint32_t read_cloth(subject *it, float floats[SUBJECT_MOST_FLOATS]) {
    bw_vertex_layout layout = bw_vertex_layout_default();
    layout.capacity = VERTICES;
    layout.positions.data = floats;
    layout.normals.data = floats + 3 * VERTICES;
    bw_cloth_read_vertices(it->world, bw_character_cloth(it->world, it->character, 0), 0, &layout);
    return 6 * VERTICES;
}

static uint32_t read_chains(subject *it, float floats[SUBJECT_MOST_FLOATS]) {
    bw_character_read_pose(it->world, it->character, (void *)floats, JOINTS);
    return JOINTS * (sizeof(bw_transform) / sizeof(float));
}

static void pour(subject *it, bw_material material, bw_shape2 shape) {
    bw_particle_def particle = bw_particle_def_default();
    particle.material = material;
    bw_liquid_group_def def = bw_liquid_group_def_default();
    def.particle = &particle;
    def.shape = shape;
    bw_liquid_group_create(it->world, it->liquid, &def, &it->error);
}

static void open_liquid(subject *it) {
    static const bw_vec2 tank[] = {{0, 0}, {1.5f, 0}, {1.5f, 2}, {0, 2}};
    bw_liquid_def def = bw_liquid_def_default();
    def.capacity = DROPS;
    it->liquid = bw_liquid_create(it->world, &def, &it->error);
    bw_liquid_set(it->world, it->liquid, BW_LIQUID_MAX_SUBSTEPS, 8); // An emulator is slow.
    bw_liquid_collider_def collider = bw_liquid_collider_def_default();
    collider.shape = bw_shape2_points(BW_SHAPE2_LOOP, tank, 4);
    bw_liquid_collider_create(it->world, it->liquid, &collider, &it->error);
    collider.shape = bw_shape2_box((bw_vec2){0, 0}, (bw_vec2){0.15f, 0.02f});
    collider.pose.position = (bw_vec2){1.1f, 0.2f};
    it->paddle = bw_liquid_collider_create(it->world, it->liquid, &collider, &it->error);
    pour(it, BW_MATERIAL_WATER, bw_shape2_box((bw_vec2){0.45f, 0.15f}, (bw_vec2){0.45f, 0.15f}));
    for (bw_material material = BW_MATERIAL_OIL; material <= BW_MATERIAL_WOOD; material++) {
        pour(it, material, bw_shape2_circle((bw_vec2){0.18f * (float)material, 0.42f}, 0.08f));
    }
}

static void move_liquid(subject *it, float time) {
    bw_liquid_collider_place(it->world, it->liquid, it->paddle, (bw_pose2){{1.1f, 0.2f}, 3 * time});
}

// Particles change their order, so each is written at the place of its rank among the handles.
static uint32_t read_liquid(subject *it, float floats[SUBJECT_MOST_FLOATS]) {
    static bw_particle handles[DROPS];
    static bw_vec2 positions[DROPS];
    bw_particle_layout layout = bw_particle_layout_default();
    layout.capacity = DROPS;
    layout.positions.data = &positions->x;
    layout.handles = handles;
    uint32_t count = 0;
    bw_liquid_read_particles(it->world, it->liquid, &layout, &count);
    for (uint32_t i = 0; i < count; i++) {
        size_t rank = 0;
        for (uint32_t other = 0; other < count; other++) {
            rank += handles[other].id < handles[i].id;
        }
        floats[2 * rank] = positions[i].x;
        floats[2 * rank + 1] = positions[i].y;
    }
    return 2 * count;
}

static void add_rock(subject *it) {
    static const bw_vec3 corners[] = {{-4, -4, -4}, {4, -4, -3}, {0, 5, 0}, {0, -4, 5}};
    bw_volume_def source = bw_volume_def_default();
    source.vertex_count = 4;
    source.positions.data = &corners->x;
    bw_collider_def rock = bw_collider_def_default();
    rock.shape = BW_SHAPE_HULL;
    rock.volume = bw_volume_create(&source, NULL, &it->error);
    bw_collider_create(it->world, &rock, &it->error);
    bw_volume_release(rock.volume);
}

static void open_flock(subject *it) {
    bw_flock_def def = bw_flock_def_default();
    def.capacity = BOIDS;
    it->flock = bw_flock_create(it->world, &def, &it->error);
    bw_flock_set_bounds(it->world, it->flock, BW_BOUNDS_STEER, (bw_vec3){-20, -20, -20},
                        (bw_vec3){20, 20, 20});
    bw_flock_set_relation(it->world, it->flock, 0, 1, BW_RELATION_FLEE);
    bw_flock_set_relation(it->world, it->flock, 1, 0, BW_RELATION_CHASE);
    bw_guide_def goal = bw_guide_def_default();
    bw_flock_set_guide(it->world, it->flock, 0, &goal);
    for (int i = 0; i < BOIDS; i++) {
        float t = (float)i;
        bw_boid_state boid = bw_boid_state_default();
        boid.species = i % 100 == 0;
        boid.position =
            (bw_vec3){18 * wave(0.137f * t), 18 * wave(0.291f * t), 18 * wave(0.419f * t)};
        boid.velocity = (bw_vec3){5 * wave(0.733f * t), 1, 5 * wave(0.571f * t)};
        bw_flock_add_boid(it->world, it->flock, &boid, NULL);
    }
    add_rock(it);
    add_gusts(it);
}

// Instances come in any order, so each is written at the place of its row.
static uint32_t read_flock(subject *it, float floats[SUBJECT_MOST_FLOATS]) {
    enum { WIDTH = 7 };
    static float instances[BOIDS][WIDTH];
    static uint32_t rows[BOIDS];
    bw_instance_layout layout = bw_instance_layout_default();
    layout.capacity = BOIDS;
    layout.positions = (bw_output){&instances[0][0], sizeof *instances};
    layout.rotations = (bw_output){&instances[0][3], sizeof *instances};
    layout.rows.data = rows;
    bw_flock_view view = bw_flock_view_default();
    bw_instance_range level = {0};
    bw_flock_read_instances(it->world, it->flock, &view, &layout, &level);
    for (uint32_t i = 0; i < WIDTH * level.count; i++) {
        floats[WIDTH * rows[i / WIDTH] + i % WIDTH] = instances[i / WIDTH][i % WIDTH];
    }
    return WIDTH * level.count;
}

double subject_distance(const float *a, const float *b, uint32_t count) {
    double sum = 0;
    for (uint32_t i = 0; i < count; i++) {
        sum += fabsf(a[i] - b[i]);
    }
    return sum / count;
}

const subject_kind subject_kinds[SUBJECT_KINDS] = {
    {"cloth", cook_cloth, open_character, move_character, read_cloth},
    {"chains", cook_chains, open_character, move_character, read_chains},
    {"liquid", NULL, open_liquid, move_liquid, read_liquid},
    {"flock", NULL, open_flock, NULL, read_flock},
};

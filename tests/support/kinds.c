#include "support/kinds.h"

#include <string.h>

#define MARK_OFFSET 0.02f

static fixture small_cape(void) {
    return fixture_sheet(0.4f, 0.5f, 6, 8);
}

const cloth_kind kind_cape = {fixture_cape, NULL, {0, 0.3f, 0}, {0, 1.1f, 0}, 0.05f, 0.05f};
const cloth_kind kind_small_cape = {small_cape, NULL, {0, 1, 0}, {0, 1.2f, 0}, 0.05f, 0.05f};
const cloth_kind kind_skirt = {fixture_skirt,     NULL,  {0, 0.55f, 0.3f},
                               {0, 0.64f, 0.27f}, 0.02f, 0.05f};
const cloth_kind kind_hair = {fixture_hair, "long_hair", {0, 1.1f, 0}, {0, 1.2f, 0}, 0.05f, 0.05f};
const cloth_kind kind_styled_hair = {fixture_styled_hair, "short_hair", {0, 1.25f, 0.25f},
                                     {0, 1.3f, 0.25f},    0.02f,        0.05f};
// The links between chains give by design.
const cloth_kind kind_chain_skirt = {fixture_chain_skirt, "skirt", {0, 0.55f, 0.3f},
                                     {0, 0.64f, 0.27f},   0.02f,   0.07f};
const cloth_kind kind_bone_spring = {fixture_bone_spring,   "soft_spring", {0, SPRING_HEIGHT, 0},
                                     {0, SPRING_HEIGHT, 0}, 0.01f,         0};
const cloth_kind kind_mesh_spring = {fixture_mesh_spring,   "soft_spring", {0, SPRING_HEIGHT, 0},
                                     {0, SPRING_HEIGHT, 0}, 0.01f,         1};

fixture fixture_of_kind(const cloth_kind *kind) {
    fixture cloth = kind->make();
    if (kind->preset) {
        fixture_preset(&cloth, kind->preset);
    }
    return cloth;
}

void fixture_add_bar(fixture *cloth, bw_vec3 center) {
    setup_add_capsule(cloth->setup, "Root", vec3(-0.5f, center.y, center.z), BAR_RADIUS,
                      vec3(0.5f, center.y, center.z), BAR_RADIUS);
}

bw_vec3 bar_behind(const cloth_kind *kind) {
    return vec3_add(kind->middle, vec3(0, 0, kind->give - BAR_RADIUS));
}

static uint32_t drawn_count(const wearer *body) {
    return body->info->joints ? 2 * (body->skeleton->joint_count - FIXTURE_JOINTS)
                              : bw_cloth_describe_mesh(body->world, body->cloth, 0)->vertex_count;
}

actor actor_create(bw_world *world, bw_outfit *outfit) {
    actor hero = {.body = wearer_create(world, outfit), .world = world};
    actor_set(&hero, BW_CHARACTER_SETTLE_TIME,
              bw_parameter_at(BW_PARAMETERS_CHARACTER, BW_CHARACTER_SETTLE_TIME)->default_value);
    hero.point_count = hero.body.info->particle_count + drawn_count(&hero.body);
    hero.rest = test_calloc(hero.point_count, sizeof(bw_vec3));
    hero.points = test_calloc(hero.point_count, sizeof(bw_vec3));
    hero.earlier = test_calloc(hero.point_count, sizeof(bw_vec3));
    hero.pose = test_calloc(hero.body.skeleton->joint_count, sizeof(bw_transform));
    actor_read(&hero);
    memcpy(hero.rest, hero.points, hero.point_count * sizeof(bw_vec3));
    return hero;
}

actor actor_alone(fixture *cloth) {
    bw_outfit *outfit = fixture_cook(cloth);
    actor hero = actor_create(world_create(NULL), outfit);
    hero.body.owns_world = true;
    bw_outfit_release(outfit);
    return hero;
}

actor actor_of(const cloth_kind *kind) {
    fixture cloth = fixture_of_kind(kind);
    return actor_alone(&cloth);
}

void actor_destroy(actor *hero) {
    wearer_destroy(&hero->body);
    test_free(hero->rest);
    test_free(hero->points);
    test_free(hero->earlier);
    test_free(hero->pose);
}

void actor_set(const actor *hero, bw_character_parameter parameter, float value) {
    assert_ok(bw_character_set(hero->world, hero->body.character, parameter, value));
}

void actor_set_cloth(const actor *hero, bw_cloth_parameter parameter, float value) {
    assert_ok(bw_cloth_set(hero->world, hero->body.cloth, parameter, value));
}

void actor_place(const actor *hero, const bw_placement *root) {
    assert_ok(bw_character_set_pose(hero->world, hero->body.character, root, NULL, 0));
}

// Each joint of a chain follows the one before it, but the first, which is a child of "Root".
static void mark_joints(const actor *hero, bw_vec3 *points) {
    const bw_skeleton *skeleton = hero->body.skeleton;
    bwi_affine root = bwi_affine_from_transform(&hero->pose[FIXTURE_ROOT]);
    bwi_affine map = root;
    for (uint32_t joint = FIXTURE_JOINTS; joint < skeleton->joint_count; joint++) {
        bwi_affine local = bwi_affine_from_transform(&hero->pose[joint]);
        map = affine_multiply(skeleton->parents[joint] == FIXTURE_ROOT ? &root : &map, &local);
        *points++ = map.origin;
        *points++ = affine_point(&map, vec3(MARK_OFFSET, 0, 0));
    }
}

float actor_read(actor *hero) {
    bw_vec3 *points = hero->earlier;
    hero->earlier = hero->points;
    hero->points = points;
    wearer *body = &hero->body;
    uint32_t particles = body->info->particle_count;
    memcpy(points, wearer_read(body), particles * sizeof *points);
    assert_ok(bw_character_read_pose(hero->world, body->character, hero->pose,
                                     body->skeleton->joint_count));
    if (body->info->joints) {
        mark_joints(hero, points + particles);
    } else {
        bw_vertex_layout layout = bw_vertex_layout_default();
        layout.capacity = hero->point_count - particles;
        layout.positions.data = &points[particles].x;
        assert_ok(bw_cloth_read_vertices(hero->world, body->cloth, 0, &layout));
    }
    assert_true(bwi_floats_are_finite(&points->x, 3 * hero->point_count));
    return furthest_apart(points, hero->earlier, hero->point_count);
}

float actor_step(actor *hero, float seconds) {
    assert_ok(bw_world_step(hero->world, seconds));
    return actor_read(hero);
}

float actor_gap(const actor *hero, const actor *other) {
    return furthest_apart(hero->points, other->points, hero->point_count);
}

float actor_swing(const actor *hero) {
    return furthest_apart(hero->points, hero->rest, hero->point_count);
}

uint32_t actor_drawn_point(const actor *hero, bw_vec3 place) {
    uint32_t nearest = hero->body.info->particle_count;
    for (uint32_t i = nearest; i < hero->point_count; i++) {
        if (vec3_distance(hero->rest[i], place) < vec3_distance(hero->rest[nearest], place)) {
            nearest = i;
        }
    }
    return nearest;
}

double sway_at(double time) {
    return 0.1 * sin(2 * BWI_PI * time);
}

bw_placement swaying_root(double time) {
    bw_placement root = bw_placement_identity();
    root.position.z = sway_at(time);
    return root;
}

bw_world_stats stats_of(bw_world *world) {
    bw_world_stats stats = bw_world_stats_default();
    assert_ok(bw_world_read_stats(world, &stats));
    return stats;
}

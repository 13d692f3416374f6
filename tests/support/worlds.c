#include "support/worlds.h"

void check_refused(bw_world *world, bw_status status, bw_status expected, const char *part,
                   const char *expression, const char *file, int line) {
    bw_error error = {0};
    check_status(status, expected, expression, file, line);
    bw_world_take_error(world, &error);
    check_error(&error, expected, part, file, line);
}

uint64_t hash_of(bw_world *world) {
    uint64_t hash = 0;
    assert_ok(bw_world_hash(world, &hash));
    return hash;
}

bw_placement placement_at(double x, double y, double z, float yaw) {
    return (bw_placement){{x, y, z}, bwi_quat_from_rotation_vector(vec3(0, yaw, 0)), {1, 1, 1}};
}

static fixture fixture_pennant(void) {
    return fixture_sheet(0.4f, 0.4f, PENNANT_SIDE, PENNANT_SIDE);
}

wearer pennant_alone(void) {
    fixture pennant = fixture_pennant();
    return wearer_alone(&pennant);
}

bw_outfit *pennant_outfit(void) {
    fixture pennant = fixture_pennant();
    return fixture_cook(&pennant);
}

void wearer_set(const wearer *hero, bw_character_parameter parameter, float value) {
    assert_ok(bw_character_set(hero->world, hero->character, parameter, value));
}

void wearer_set_cloth(const wearer *hero, bw_cloth_parameter parameter, float value) {
    assert_ok(bw_cloth_set(hero->world, hero->cloth, parameter, value));
}

void wearer_stand(const wearer *hero, bw_placement root) {
    assert_ok(bw_character_set_pose(hero->world, hero->character, &root, NULL, 0));
}

void wearer_lean(const wearer *hero, float z) {
    bw_transform lean = bw_transform_identity();
    lean.translation.z = z;
    assert_ok(wearer_pose_joint(hero, FIXTURE_ROOT, lean));
}

float wearers_apart(wearer *a, wearer *b) {
    return furthest_apart(wearer_read(a), wearer_read(b), a->info->particle_count);
}

bustle bustle_create(const bw_world_def *def) {
    bustle scene = {.world = world_create(def)};
    const cloth_kind *kinds[BUSTLE_CHARACTERS] = {NULL, &kind_skirt, &kind_hair, &kind_mesh_spring,
                                                  &kind_chain_skirt};
    for (uint32_t i = 0; i < BUSTLE_CHARACTERS; i++) {
        fixture cloth = kinds[i] ? fixture_of_kind(kinds[i]) : fixture_pennant();
        scene.people[i] = wearer_in(scene.world, &cloth);
        wearer_set(&scene.people[i], BW_CHARACTER_SETTLE_TIME, 0.1f);
    }

    bw_collider_def ball = bw_collider_def_default();
    scene.ball = bw_collider_create(scene.world, &ball, NULL);
    ball.character = scene.people[0].character;
    ball.center = vec3(0, 1.2f, 0.05f);
    assert_true(bw_collider_create(scene.world, &ball, NULL).id);
    bw_wind_def zone = bw_wind_def_default();
    zone.zone = BW_ZONE_SPHERE;
    zone.radius = 20;
    scene.gusts = bw_wind_create(scene.world, &zone, NULL);
    assert_ok(bw_world_set_viewpoints(scene.world, &(bw_position){0, 2, 0}, 1));
    return scene;
}

void bustle_destroy(bustle *scene) {
    for (uint32_t i = 0; i < BUSTLE_CHARACTERS; i++) {
        wearer_destroy(&scene->people[i]);
    }
    bw_world_destroy(scene->world);
}

static void direct_events(const bustle *scene, uint32_t frame) {
    const wearer *people = scene->people;
    bw_placement lift = placement_at(0, 0.01 * frame, 0, 0.01f * (float)frame);
    bw_character_set_reference(scene->world, people[1].character, frame % 50 < 30 ? &lift : NULL);
    wearer_set(&people[2], BW_CHARACTER_CULLED, frame % 40 > 25 ? 1 : 0);
    wearer_set(&people[3], BW_CHARACTER_WEIGHT, frame % 60 < 40 ? 1 : 0);
    wearer_set(&people[4], BW_CHARACTER_TIME_SCALE, (float)(frame / 15 % 3) / 2);
    bw_world_set(scene->world, BW_WORLD_PREDICTION, frame % 70 > 50 ? 1 : 0);
    if (frame % 23 == 0) {
        bw_character_teleport(scene->world, people[frame % 2].character, frame / 46 % 2);
        bw_cloth_push(scene->world, people[3].cloth, (bw_position){0}, INFINITY, vec3(0, 0, 1));
    }
}

// The last character stands still and out of the wind, where it falls asleep.
float bustle_direct(const bustle *scene, uint32_t frame) {
    float wave = bwi_sin(0.2f * (float)frame);
    for (uint32_t i = 0; i + 1 < BUSTLE_CHARACTERS; i++) {
        wearer_stand(&scene->people[i], placement_at(9.0 * i, 0, 0.1 * wave, 0.3f * wave));
        wearer_lean(&scene->people[i], frame % 30 < 20 ? 0.02f * wave : 0);
    }
    wearer_place(&scene->people[BUSTLE_CHARACTERS - 1], -30, 0, 0);
    bw_placement ball = placement_at(0.1, 1.2, 0.2 * wave, 0);
    bw_collider_place(scene->world, scene->ball, &ball);
    direct_events(scene, frame);
    assert_ok(bw_world_take_error(scene->world, NULL));
    uint64_t seed = frame * 0x9e3779b97f4a7c15U;
    return frame % 17 == 16 ? 0 : random_between(&seed, 0.004f, 0.04f);
}

void bustle_run(const bustle *scene, uint32_t first_frame, uint32_t end_frame) {
    for (uint32_t frame = first_frame; frame < end_frame; frame++) {
        assert_ok(bw_world_step(scene->world, bustle_direct(scene, frame)));
    }
}

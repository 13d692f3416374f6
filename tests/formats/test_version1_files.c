// Files of version 1, which every later release must open. Never write tests/fixtures again to make
// this pass. Each outfit there was cooked from the setup of its name, on the doll.
#include "cloth/outfit_file.h"
#include "formats/file.h"
#include "formats/scene_file.h"
#include "scenes/show_flock.h"
#include "scenes/show_liquid.h"
#include "support/doll.h"
#include "support/worlds.h"

#include <stdio.h>
#include <string.h>

#define FOLDER BILLOW_SOURCE_DIR "/tests/fixtures/version1/"

enum { MOST_CLOTHS = 4, MOST_PARTICLES = 64, SECTION_HEADER_BYTES = 12 };

// A count of 0 is left to billow's choice.
typedef struct kept_outfit {
    const char *name;
    struct {
        const char *name;
        bw_cloth_kind kind;
        uint32_t particle_count;
        float damping;
    } cloths[MOST_CLOTHS];
} kept_outfit;

static const kept_outfit outfits[] = {
    {"automatic", {{"Skirt", BW_KIND_MESH_CLOTH, 0, 0}, {"Hair1", BW_KIND_BONE_CLOTH, 4, 0}}},
    {"generated", {{"cape", BW_KIND_MESH_CLOTH, 0, 0}}},
    {"layers", {{"skirt", BW_KIND_MESH_CLOTH, 8 * 4, 3}, {"coat", BW_KIND_MESH_CLOTH, 7 * 3, 2}}},
    {"proxies", {{"cape", BW_KIND_MESH_CLOTH, 3 * 3, 4}, {"panel", BW_KIND_MESH_CLOTH, 4, 0}}},
    {"springs",
     {{"hair", BW_KIND_BONE_CLOTH, 4, 5},
      {"legs", BW_KIND_BONE_CLOTH, 4, 0},
      {"belly", BW_KIND_BONE_SPRING, 1, 0},
      {"chest", BW_KIND_MESH_SPRING, 0, 0}}},
};

static byte_span read_kept(const char *name, const char *extension, bwi_arena *arena) {
    char path[1024];
    (void)snprintf(path, sizeof path, FOLDER "%s%s", name, extension);
    byte_span bytes;
    bwi_arena_init(arena, NULL, NULL);
    assert_ok(file_read(path, 1 << 20, arena, &bytes, NULL));
    return bytes;
}

// The furthest that any particle is from where it was modelled.
static float swing_of(bw_world *world, bw_cloth cloth) {
    bw_vec3 particles[MOST_PARTICLES];
    const bw_cloth_info *info = bw_cloth_describe(world, cloth);
    assert_ok(bw_cloth_status(world, cloth));
    assert_ok(bw_cloth_read_particles(world, cloth, (bw_output){&particles->x, 0}, MOST_PARTICLES));
    return furthest_apart(particles, info->rest_positions, info->particle_count);
}

// A jerk of the root swings every cloth, and tears none from the body.
static void assert_wearable(bw_outfit *outfit, const kept_outfit *kept) {
    bw_world *world = world_create(NULL);
    wearer hero = wearer_create(world, outfit);
    run_for(world, 2 * FRAME);
    for (int frame = 1; frame <= 4; frame++) {
        wearer_place(&hero, 0.01 * frame * frame, 0, 0);
        assert_ok(bw_world_step(world, FRAME));
    }
    uint32_t count = 0;
    for (; count < MOST_CLOTHS && kept->cloths[count].name; count++) {
        bw_cloth cloth = bw_character_find_cloth(world, hero.character, kept->cloths[count].name);
        const bw_cloth_info *info = bw_cloth_describe(world, cloth);
        assert_non_null(info);
        assert_int_equal(info->kind, kept->cloths[count].kind);
        if (kept->cloths[count].particle_count > 0) {
            assert_int_equal(info->particle_count, kept->cloths[count].particle_count);
        }
        if (kept->cloths[count].damping > 0) {
            assert_near(bw_cloth_get(world, cloth, BW_CLOTH_DAMPING), kept->cloths[count].damping,
                        0);
        }
        assert_between(swing_of(world, cloth), 0.002, 0.4);
    }
    assert_int_equal(bw_outfit_cloth_count(outfit), count);
    wearer_destroy(&hero);
    bw_world_destroy(world);
}

TEST(each_setup_cooks_and_simulates) {
    for (size_t i = 0; i < sizeof outfits / sizeof *outfits; i++) {
        bwi_arena arena;
        bw_outfit *outfit =
            doll_outfit((const char *)read_kept(outfits[i].name, ".setup.json", &arena).data);
        assert_wearable(outfit, &outfits[i]);
        bw_outfit_release(outfit);
        bwi_arena_free(&arena);
    }
}

// A later release may add sections, and fields at their ends, but must give back all that it read.
static void assert_nothing_is_lost(const bw_outfit *outfit, byte_span file) {
    size_t size = bw_outfit_save_size(outfit);
    uint8_t *saved = test_malloc(size);
    assert_ok(bw_outfit_save(outfit, saved, size, NULL));
    size_t found = 0;
    for (size_t at = BWI_OUTFIT_HEADER_BYTES; at < file.size;) {
        size_t length = bytes_load(file.data + at + BWI_OUTFIT_TAG_BYTES, 4);
        at += SECTION_HEADER_BYTES;
        while (found + length <= size && memcmp(saved + found, file.data + at, length) != 0) {
            found++;
        }
        found += length;
        at += length;
        assert_in_range(found, 0, size);
    }
    test_free(saved);
}

TEST(each_outfit_loads_whole_and_simulates) {
    for (size_t i = 0; i < sizeof outfits / sizeof *outfits; i++) {
        bwi_arena arena;
        byte_span file = read_kept(outfits[i].name, ".billow", &arena);
        bw_error error = {0};
        bw_outfit *outfit = bw_outfit_load(file.data, file.size, NULL, &error);
        assert_string_equal(error.message, "");
        assert_nothing_is_lost(outfit, file);
        assert_wearable(outfit, &outfits[i]);
        bw_outfit_release(outfit);
        bwi_arena_free(&arena);
    }
}

static show *play_scene(const char *path, const char *title) {
    bw_error error = {0};
    show *scene = scene_file_open(path, NULL, &error);
    assert_string_equal(error.message, "");
    assert_string_equal(scene->title, title);
    assert_near(scene->duration, 2, 0);
    assert_ok(show_play(scene, 0.5, NULL));
    return scene;
}

TEST(the_liquid_scene_has_each_of_its_materials_in_its_tank) {
    enum { CAPACITY = 128 };
    show *scene = play_scene(FOLDER "liquid.scene.json", "Bath");
    bw_liquid liquid = ((const liquid_show *)scene->state)->liquid;
    bw_vec2 positions[CAPACITY];
    uint8_t materials[CAPACITY];
    const bw_particle_layout layout = {sizeof layout, CAPACITY, .positions = {&positions->x, 0},
                                       .materials = materials};
    uint32_t count = 0;
    uint32_t present = 0;
    assert_ok(bw_liquid_read_particles(scene->world, liquid, &layout, &count));
    for (uint32_t i = 0; i < count; i++) {
        assert_between(positions[i].x, -1, 1);
        assert_between(positions[i].y, 0, 1.2);
        present |= 1U << materials[i];
    }
    assert_int_equal(present, 1 << BW_MATERIAL_WATER | 1 << BW_MATERIAL_OIL |
                                  1 << BW_MATERIAL_JELLY | 1 << BW_MATERIAL_CUSTOM);
    assert_near(
        bw_liquid_get_material(scene->world, liquid, BW_MATERIAL_CUSTOM, BW_MATERIAL_DENSITY), 2500,
        0);
    show_destroy(scene);
}

TEST(the_flock_scene_has_each_of_its_boids_in_flight) {
    enum { BOIDS = 21 };
    show *scene = play_scene(FOLDER "flock.scene.json", "Rooks");
    bw_flock flock = ((const flock_show *)scene->state)->flock;
    bw_vec3 positions[BOIDS];
    bw_vec3 velocities[BOIDS];
    assert_int_equal(bw_flock_boid_count(scene->world, flock), BOIDS);
    assert_ok(bw_flock_read_boids(scene->world, flock, (bw_output){&positions->x, 0},
                                  (bw_output){&velocities->x, 0}, BOIDS));
    for (uint32_t i = 0; i < BOIDS; i++) {
        assert_vec3_near(positions[i], vec3(0, 5, 0), 15);
        assert_between(vec3_length(velocities[i]), 0.1, 30);
    }
    assert_near(bw_flock_get_species(scene->world, flock, 1, BW_SPECIES_RADIUS), 10, 0);
    show_destroy(scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_setup_cooks_and_simulates),
        cmocka_unit_test(each_outfit_loads_whole_and_simulates),
        cmocka_unit_test(the_liquid_scene_has_each_of_its_materials_in_its_tank),
        cmocka_unit_test(the_flock_scene_has_each_of_its_boids_in_flight),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

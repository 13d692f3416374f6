// Setups, which are cooked on the doll, and outfits. What either gives is worn.
#include "fuzz/targets.h"

#include "cloth/outfit_file.h"
#include "formats/setup_file.h"
#include "support/doll.h"

#include <stdlib.h>

enum { MOST_STEPPED_PARTICLES = 2000 };

static void read_cloth(bw_world *world, bw_cloth cloth, bwi_arena *arena) {
    const bw_cloth_info *info = bw_cloth_describe(world, cloth);
    float *particles = bwi_new(arena, float, 3 * info->particle_count);
    if (particles) {
        assert_ok(
            bw_cloth_read_particles(world, cloth, (bw_output){particles, 0}, info->particle_count));
        assert_true(bwi_floats_are_finite(particles, 3 * info->particle_count));
    }
    for (uint32_t mesh = 0; mesh < info->mesh_count; mesh++) {
        bw_vertex_layout layout = bw_vertex_layout_default();
        layout.capacity = bw_cloth_describe_mesh(world, cloth, mesh)->vertex_count;
        layout.positions.data = bwi_new(arena, float, 3 * layout.capacity);
        layout.normals.data = bwi_new(arena, float, 3 * layout.capacity);
        layout.tangents.data = bwi_new(arena, float, 4 * layout.capacity);
        if (!arena->failed) {
            if (bw_cloth_read_vertices(world, cloth, mesh, &layout) != BW_OK) {
                layout.tangents.data = NULL;
                assert_ok(bw_cloth_read_vertices(world, cloth, mesh, &layout));
            }
            assert_true(bwi_floats_are_finite(layout.positions.data, 3 * layout.capacity));
        }
    }
}

static void step_and_read(bw_world *world, bw_character hero, uint32_t joint_count) {
    assert_ok(bw_character_set(world, hero, BW_CHARACTER_SETTLE_TIME, 0));
    bw_placement root = bw_placement_identity();
    for (int frame = 0; frame < 2; frame++) {
        root.position.x = 0.02 * frame;
        assert_ok(bw_character_set_pose(world, hero, &root, NULL, 0));
        assert_ok(bw_world_step(world, 1.0f / 60));
    }
    bwi_arena arena;
    bwi_arena_init(&arena, fuzz_allocator(), NULL);
    for (uint32_t i = 0; i < bw_character_cloth_count(world, hero); i++) {
        read_cloth(world, bw_character_cloth(world, hero, i), &arena);
    }
    bw_transform *pose = bwi_new(&arena, bw_transform, joint_count);
    assert_true(!pose || bw_character_read_pose(world, hero, pose, joint_count) == BW_OK);
    for (uint32_t joint = 0; pose && joint < joint_count; joint++) {
        assert_true(bwi_transform_is_finite(&pose[joint]));
    }
    bwi_arena_free(&arena);
}

void fuzz_wear(bw_outfit *outfit) {
    uint32_t particle_count = 0;
    for (uint32_t i = 0; i < bw_outfit_cloth_count(outfit); i++) {
        particle_count += bw_outfit_cloth(outfit, i)->particle_count;
    }
    bw_world_def def = bw_world_def_default();
    def.allocator = fuzz_allocator();
    bw_world *world = bw_world_create(&def, NULL);
    const bw_skeleton *skeleton = bw_outfit_skeleton(outfit);
    bw_character hero = bw_character_create(world, skeleton, NULL);
    if (bw_character_wear(world, hero, outfit, NULL) == BW_OK &&
        particle_count <= MOST_STEPPED_PARTICLES) {
        step_and_read(world, hero, skeleton->joint_count);
    }
    bw_world_destroy(world);
}

// The caller frees the bytes.
static byte_span saved(const bw_outfit *outfit) {
    size_t size = bw_outfit_save_size(outfit);
    uint8_t *bytes = malloc(size);
    assert_ok(bw_outfit_save(outfit, bytes, size, NULL));
    return (byte_span){bytes, size};
}

// Whatever can be saved can be loaded.
static void wear_and_reload(bw_outfit *outfit) {
    fuzz_wear(outfit);
    byte_span file = saved(outfit);
    bw_outfit_release(outfit);
    bw_error error = {0};
    bw_outfit_release(bw_outfit_load(file.data, file.size, fuzz_allocator(), &error));
    free((void *)file.data);
    if (error.status != BW_ERROR_OUT_OF_MEMORY) {
        assert_string_equal(error.message, "");
    }
}

static bool cook(byte_span input) {
    static bw_model *doll;
    static const uint8_t pixels[] = {255, 0, 0, 255, 0, 255, 0, 0};
    doll = doll ? doll : doll_model(1);
    bw_error error = {0};
    bw_outfit *outfit = NULL;
    bw_setup *setup = setup_file_parse(input, &error);
    if (setup && bw_setup_add_texture(setup, "mask.png", 2, 1, pixels, &error) == BW_OK) {
        outfit = bw_outfit_cook(doll, setup, fuzz_allocator(), &error);
    }
    bw_setup_destroy(setup);
    bool accepted = fuzz_accepted(outfit, &error);
    if (outfit) {
        wear_and_reload(outfit);
    }
    return accepted;
}

static void store_u64(uint8_t *bytes, uint64_t value) {
    bytes_store(bytes, 4, (uint32_t)value);
    bytes_store(bytes + 4, 4, (uint32_t)(value >> 32));
}

// The length and the checksum are put right, so that changes get past them.
static bool load(byte_span input) {
    uint8_t *file = (uint8_t *)input.data;
    if (input.size >= BWI_OUTFIT_HEADER_BYTES) {
        store_u64(file + BWI_OUTFIT_LENGTH_AT, input.size);
        store_u64(file + BWI_OUTFIT_CHECKSUM_AT, outfit_checksum(file, input.size));
    }
    bw_error error = {0};
    bw_outfit *outfit = bw_outfit_load(file, input.size, fuzz_allocator(), &error);
    bool accepted = fuzz_accepted(outfit, &error);
    if (outfit) {
        wear_and_reload(outfit);
    }
    return accepted;
}

static void make_setup_seeds(fuzz_seed_function *take) {
    fuzz_read_folder("fixtures/version1", ".setup.json", take);
}

static fuzz_seed_function *take_outfit;

static void cook_seed(const char *name, byte_span setup) {
    bw_outfit *outfit = doll_outfit((const char *)setup.data);
    byte_span file = saved(outfit);
    take_outfit(name, file);
    free((void *)file.data);
    bw_outfit_release(outfit);
}

static void make_outfit_seeds(fuzz_seed_function *take) {
    take_outfit = take;
    make_setup_seeds(cook_seed);
}

const fuzz_target fuzz_setup = {"setup", cook, make_setup_seeds};
const fuzz_target fuzz_outfit = {"outfit", load, make_outfit_seeds};

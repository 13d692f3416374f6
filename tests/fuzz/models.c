// The readers of models. What they accept is posed, retargeted, and worn if it has springs.
#include "fuzz/targets.h"

#include "formats/vrm.h"
#include "support/figurine.h"
#include "support/program.h"
#include "support/sample_files.h"

#include <string.h>

enum { MOST_PLAYED = 4, GLB_HEADER_BYTES = 12, GLB_LENGTH_AT = 8 };

static void pose_meshes(const bw_model *model, uint32_t clip, bwi_arena *arena) {
    uint32_t count = bw_model_skeleton(model)->joint_count;
    bw_transform *pose = bwi_new(arena, bw_transform, count);
    bw_matrix *joints = bwi_new(arena, bw_matrix, count);
    float time = bw_model_clip_duration(model, clip) / 3;
    if (arena->failed || bw_model_sample_pose(model, clip, time, pose, count) != BW_OK ||
        bw_model_pose_joints(model, pose, joints, count) != BW_OK) {
        return;
    }
    for (uint32_t i = 0; i < min_u32(bw_model_mesh_count(model), MOST_PLAYED); i++) {
        const bw_mesh *mesh = bw_model_mesh(model, i);
        bw_vertex_layout layout = bw_vertex_layout_default();
        layout.capacity = mesh->vertex_count;
        layout.positions.data = bwi_new(arena, float, 3 * mesh->vertex_count);
        layout.normals.data = bwi_new(arena, float, 3 * mesh->vertex_count);
        layout.tangents.data = bwi_new(arena, float, 4 * mesh->vertex_count);
        float *weights = bwi_new(arena, float, mesh->morph_count);
        if (!arena->failed) {
            assert_ok(bw_model_sample_morphs(model, clip, time, i, weights, mesh->morph_count));
            bw_model_pose_mesh(model, i, joints, weights, &layout);
        }
    }
}

static void wear_springs(const asset *source, bwi_arena *arena) {
    vrm_springs springs;
    if (vrm_read_springs(source, arena, &springs, NULL) != BW_OK || springs.spring_count == 0) {
        return;
    }
    bw_setup *setup = vrm_springs_setup(&springs, source->model, NULL);
    bw_outfit *outfit = bw_outfit_cook(source->model, setup, fuzz_allocator(), NULL);
    if (outfit) {
        fuzz_wear(outfit);
    }
    bw_outfit_release(outfit);
    bw_setup_destroy(setup);
}

static void use(const asset *source) {
    bwi_arena arena;
    bwi_arena_init(&arena, fuzz_allocator(), NULL);
    pose_meshes(source->model, BW_NONE, &arena);
    for (uint32_t i = 0; i < min_u32(bw_model_clip_count(source->model), MOST_PLAYED); i++) {
        pose_meshes(source->model, i, &arena);
    }
    wear_springs(source, &arena);
    bwi_arena_free(&arena);
    bw_humanoid humanoid = bw_humanoid_default();
    if (asset_find_humanoid(source, &humanoid, NULL) == BW_OK &&
        bw_model_clip_count(source->model) > 0 && bw_model_clip_duration(source->model, 0) < 1) {
        bw_model_retarget_clip(source->owned_model, &humanoid, "Again", source->model, &humanoid, 0,
                               NULL);
    }
}

static bool read_as(const char *name, byte_span input) {
    bw_error error = {0};
    asset *source = asset_read(write_bytes(name, input.data, input.size), NULL, &error);
    bool accepted = fuzz_accepted(source, &error);
    if (source) {
        use(source);
    }
    asset_destroy(source);
    return accepted;
}

// A GLB's length is put right, so that a change of size gets past its header.
static bool read_gltf(byte_span input) {
    if (bytes_start_with(input, "glTF") && input.size >= GLB_HEADER_BYTES) {
        bytes_store((uint8_t *)input.data + GLB_LENGTH_AT, 4, (uint32_t)input.size);
    }
    return read_as("input.gltf", input);
}

// The input is its own material library, since each reader skips the other's lines.
static bool read_obj(byte_span input) {
    write_bytes("input.mtl", input.data, input.size);
    return read_as("input.obj", input);
}

static bool read_bvh(byte_span input) {
    return read_as("input.bvh", input);
}

static void take_written(const char *name, fuzz_seed_function *take) {
    size_t size = 0;
    const uint8_t *bytes = (const uint8_t *)program_read(name, &size);
    take(name, (byte_span){bytes, size});
}

static void make_gltf_seeds(fuzz_seed_function *take) {
    static const char *const names[] = {"figurine.gltf", "figurine.glb", "ribbon.gltf",
                                        "ribbon.glb"};
    bw_model *model = sample_model(NULL, NULL);
    asset *ribbon = asset_from_model(model, NULL, NULL);
    for (int i = 0; i < 2; i++) {
        figurine_write((figurine_options){.quantised = true, .no_clips = true, .tail = true},
                       program_path(names[i]));
        take_written(names[i], take);
        assert_ok(gltf_document_write(ribbon->document, program_path(names[2 + i]), NULL));
        take_written(names[2 + i], take);
    }
    asset_destroy(ribbon);
    bw_model_destroy(model);
}

const fuzz_target fuzz_gltf = {"gltf", read_gltf, make_gltf_seeds};
const fuzz_target fuzz_obj = {"obj", read_obj, NULL};
const fuzz_target fuzz_bvh = {"bvh", read_bvh, NULL};

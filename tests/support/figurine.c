#include "support/figurine.h"

#include "formats/gltf_bake.h"
#include "formats/setup_file.h"
#include "support/program.h"
#include "support/testing.h"

#include <stdio.h>
#include <string.h>

enum { ARMATURE, HIPS, CHEST, CAPE, LEG, BODY, SKIRT, BROOCH };
enum { SHEET_INDICES = 6 * (FIGURINE_COLUMNS - 1) * (FIGURINE_ROWS - 1), MOST_KEYS = 61 };

#define QUANTUM 1e-4f

static uint32_t add_vectors(gltf_document *document, const bw_vec3 *vectors, uint32_t count,
                            gltf_use use) {
    return gltf_append_floats(document, &vectors->x, count, 3, use);
}

static uint32_t add_shorts(gltf_document *document, const bw_vec3 *positions) {
    int16_t shorts[FIGURINE_SHEET][4] = {0};
    for (int i = 0; i < FIGURINE_SHEET; i++) {
        shorts[i][0] = (int16_t)roundf(positions[i].x / QUANTUM);
        shorts[i][1] = (int16_t)roundf(positions[i].y / QUANTUM);
    }
    uint32_t view = gltf_append_view(document, (byte_span){(uint8_t *)shorts, sizeof shorts});
    gltf_set(document, gltf_item(document, "bufferViews", view), "byteStride", json_integer(8));
    gltf_append(document, document->json, "extensionsUsed", json_string("KHR_mesh_quantization"));
    gltf_append(document, document->json, "extensionsRequired",
                json_string("KHR_mesh_quantization"));
    return gltf_append(document, document->json, "accessors",
                       json_pack("{sisisisss[iii]s[iii]}", "bufferView", view, "componentType",
                                 5122, "count", FIGURINE_SHEET, "type", "VEC3", "min", -2000, -6000,
                                 0, "max", 2000, 0, 0));
}

static json_t *sheet(gltf_document *document, bw_vec3 top, bool quantised, const char *material) {
    bw_vec3 positions[FIGURINE_SHEET];
    bw_vec3 normals[FIGURINE_SHEET];
    uint32_t indices[SHEET_INDICES];
    uint32_t *quad = indices;
    for (uint32_t i = 0; i < FIGURINE_SHEET; i++) {
        uint32_t row = i / FIGURINE_COLUMNS;
        uint32_t column = i % FIGURINE_COLUMNS;
        positions[i] = vec3_add(top, vec3(0.1f * (float)column - 0.2f, -0.1f * (float)row, 0));
        normals[i] = vec3(0, 0, 1);
        if (row > 0 && column > 0) {
            uint32_t above = i - FIGURINE_COLUMNS;
            memcpy(quad, (uint32_t[]){above - 1, i - 1, i, above - 1, i, above}, 6 * sizeof *quad);
            quad += 6;
        }
    }
    uint32_t position = quantised
                            ? add_shorts(document, positions)
                            : add_vectors(document, positions, FIGURINE_SHEET, GLTF_USE_POSITIONS);
    return json_pack(
        "{s{sisi}sisi}", "attributes", "POSITION", position, "NORMAL",
        add_vectors(document, normals, FIGURINE_SHEET, GLTF_USE_ATTRIBUTE), "indices",
        gltf_append_integers(document, indices, SHEET_INDICES, 1, GLTF_USE_INDICES), "material",
        gltf_append(document, document->json, "materials", json_pack("{ss}", "name", material)));
}

// Each row of a sheet gives `step` more of its weight to the leg.
static json_t *skinned(gltf_document *document, json_t *primitive, uint32_t count, float step) {
    uint32_t joints[FIGURINE_SHEET][4] = {0};
    float weights[FIGURINE_SHEET][4] = {0};
    for (uint32_t i = 0; i < count; i++) {
        uint32_t row = i / FIGURINE_COLUMNS;
        weights[i][1] = step * (float)row;
        weights[i][0] = 1 - weights[i][1];
        joints[i][1] = weights[i][1] > 0 ? 2 : 0;
    }
    json_t *attributes = json_object_get(primitive, "attributes");
    gltf_set(document, attributes, "JOINTS_0",
             json_integer(gltf_append_integers(document, joints[0], count, 4, GLTF_USE_ATTRIBUTE)));
    gltf_set(document, attributes, "WEIGHTS_0",
             json_integer(gltf_append_floats(document, weights[0], count, 4, GLTF_USE_ATTRIBUTE)));
    return primitive;
}

static json_t *morphed(gltf_document *document, json_t *primitive) {
    bw_vec3 offsets[FIGURINE_SHEET] = {{0, 0, 0.05f}};
    uint32_t target = add_vectors(document, offsets, FIGURINE_SHEET, GLTF_USE_POSITIONS);
    gltf_set(document, primitive, "targets", json_pack("[{si}]", "POSITION", target));
    return primitive;
}

static json_t *box(gltf_document *document) {
    static const uint32_t indices[] = {0, 4, 6, 0, 6, 2, 1, 3, 7, 1, 7, 5, 0, 1, 5, 0, 5, 4,
                                       2, 6, 7, 2, 7, 3, 0, 2, 3, 0, 3, 1, 4, 5, 7, 4, 7, 6};
    bw_vec3 corners[8];
    for (uint32_t i = 0; i < 8; i++) {
        corners[i] = vec3(i & 1U ? 0.3f : -0.3f, i & 2U ? 1.8f : 0.3f, i & 4U ? 0.1f : -0.1f);
    }
    return json_pack("{s{si}si}", "attributes", "POSITION",
                     add_vectors(document, corners, 8, GLTF_USE_POSITIONS), "indices",
                     gltf_append_integers(document, indices, 36, 1, GLTF_USE_INDICES));
}

static void add_meshes(gltf_document *document, bool quantised) {
    const bw_vec3 ends[2] = {{0, 0, 0}, {0, 0.1f, 0}};
    json_t *line = json_pack("{s{si}si}", "attributes", "POSITION",
                             add_vectors(document, ends, 2, GLTF_USE_POSITIONS), "mode", 1);
    json_t *cape = sheet(document, vec3(0, 0, 0), quantised, "Wool");
    json_t *apron = morphed(document, sheet(document, vec3(0, 1, 0.2f), false, "Apron"));
    json_t *belt = morphed(document, sheet(document, vec3(1, 1, 0.2f), false, "Belt"));
    gltf_set(document, document->json, "meshes",
             json_pack("[{s[oo]}{s[o]}{s[oo]}]", "primitives", line, cape, "primitives",
                       skinned(document, box(document), 8, 0), "primitives",
                       skinned(document, apron, FIGURINE_SHEET, 0.125f),
                       skinned(document, belt, FIGURINE_SHEET, 0.125f)));
}

static void add_nodes(gltf_document *document, figurine_options options) {
    float scale = options.scale > 0 ? options.scale : 1;
    float tilt = options.z_up ? sqrtf(0.5f) : 0;
    float unit = options.quantised ? QUANTUM : 1;
    json_t *nodes = json_pack(
        "[{sss[i]s[fff]s[ffff]} {sss[ii]s[fff]} {sss[i]s[fff]} {sss[i]s[fff]s[fff]sis{s{si}}}"
        " {sss[fff]} {sssisi} {sssisi} {sssis[fff]}]",
        "name", "Armature", "children", HIPS, "scale", options.mirrored ? -scale : scale, scale,
        scale, "rotation", tilt, 0.0, 0.0, options.z_up ? tilt : 1.0, "name", "Hips", "children",
        CHEST, LEG, "translation", 0.0, 1.0, 0.0, "name", "Chest", "children", CAPE, "translation",
        0.0, 0.5, 0.0, "name", "Cape", "children", BROOCH, "translation", 0.0, 0.0, -0.2, "scale",
        unit, unit, unit, "mesh", 0, "extensions", "ACME_tag", "node", BROOCH, "name", "Leg",
        "translation", 0.0, -0.1, 0.0, "name", "Body", "mesh", 1, "skin", 0, "name", "Skirt",
        "mesh", 2, "skin", 0, "name", "Brooch", "mesh", 0, "translation", 2 / unit, 0.0, 0.0);
    gltf_set(document, document->json, "nodes", nodes);
    gltf_append(document, document->json, "extensionsUsed", json_string("ACME_tag"));
    gltf_set(document, document->json, "scenes",
             json_pack("[{s[iii]}]", "nodes", ARMATURE, BODY, SKIRT));
    const float heights[] = {1, 1.5f, 0.9f};
    bw_matrix inverse_binds[3];
    for (int i = 0; i < 3; i++) {
        bwi_affine inverse = affine_identity();
        inverse.origin.y = -heights[i];
        inverse_binds[i] = bwi_affine_to_matrix(&inverse);
    }
    uint32_t accessor =
        gltf_append_floats(document, (const void *)inverse_binds, 3, 16, GLTF_USE_DATA);
    gltf_set(
        document, document->json, "skins",
        json_pack("[{s[iii]si}]", "joints", HIPS, CHEST, LEG, "inverseBindMatrices", accessor));
}

typedef struct keys {
    uint32_t count;
    float times[MOST_KEYS];
    float values[4 * MOST_KEYS];
} keys;

static void add_channel(gltf_document *document, json_t *clip, uint32_t node, const char *path,
                        const keys *track) {
    uint32_t width = path[0] == 'w' ? 1 : path[0] == 'r' ? 4 : 3;
    uint32_t input = gltf_append_floats(document, track->times, track->count, 1, GLTF_USE_TIMES);
    uint32_t output =
        gltf_append_floats(document, track->values, track->count, width, GLTF_USE_DATA);
    uint32_t sampler = gltf_append(document, clip, "samplers",
                                   json_pack("{sisi}", "input", input, "output", output));
    gltf_append(document, clip, "channels",
                json_pack("{sis{siss}}", "sampler", sampler, "target", "node", node, "path", path));
}

static json_t *add_clip(gltf_document *document, const char *name) {
    json_t *clip = json_pack("{ss}", "name", name);
    gltf_append(document, document->json, "animations", clip);
    return clip;
}

static void add_sway(gltf_document *document, const char *name, float speed, uint32_t key_count) {
    keys hips = {.count = key_count};
    keys leg = {.count = key_count};
    for (uint32_t key = 0; key < key_count; key++) {
        float time = hips.times[key] = leg.times[key] = FIGURINE_PERIOD * (float)key / 32;
        float wave = sinf(2 * BWI_PI * (float)key / 32);
        vec3_store(&hips.values[3 * key], vec3(0.1f * wave, 1, 0.05f * wave + speed * time));
        leg.values[4 * key] = sinf(0.2f * wave);
        leg.values[4 * key + 3] = cosf(0.2f * wave);
    }
    json_t *clip = add_clip(document, name);
    add_channel(document, clip, HIPS, "translation", &hips);
    add_channel(document, clip, LEG, "rotation", &leg);
}

static void add_clips(gltf_document *document) {
    add_sway(document, "Sway", 0, 33);
    add_sway(document, "Stride", FIGURINE_SPEED, 33);
    add_sway(document, "Clipped", 0, 32);
    json_t *bow = add_clip(document, "Bow");
    const keys bend = {2, {0, 1}, {0, 0, 0, 1, -sinf(0.4f), 0, 0, cosf(0.4f)}};
    add_channel(document, bow, CHEST, "rotation", &bend);
    add_channel(document, bow, LEG, "rotation", &bend);
    add_channel(document, bow, CAPE, "translation",
                &(keys){2, {0, 1}, {0, 0, -0.2f, 0.2f, 0, -0.3f}});
    add_channel(document, bow, SKIRT, "weights", &(keys){2, {0, 1}, {0, 1}});
    add_channel(document, add_clip(document, "Still"), HIPS, "translation",
                &(keys){2, {0, 1}, {0, 1, 0, 0, 1, 0}});
    add_channel(document, add_clip(document, "Pose"), HIPS, "translation",
                &(keys){1, {0}, {0, 2, 0}});
    keys tremor = {.count = MOST_KEYS};
    for (uint32_t key = 0; key < MOST_KEYS; key++) {
        tremor.times[key] = (float)key / 60;
        vec3_store(&tremor.values[3 * key],
                   vec3(0, -0.1f, key % 2 ? FIGURINE_TREMOR : -FIGURINE_TREMOR));
    }
    add_channel(document, add_clip(document, "Tremble"), LEG, "translation", &tremor);
}

static void add_tail(gltf_document *document) {
    bwi_affine below = affine_identity();
    below.origin.y = -0.2f;
    json_t *tail =
        json_pack("[{sss[i]s[fff]} {sss[i]so} {sssis[fff]}]", "name", "Tail1", "children",
                  FIGURINE_TAIL + 1, "translation", 0.0, 0.0, -0.2, "name", "Tail2", "children",
                  FIGURINE_TAIL + 2, "matrix", gltf_number_list(bwi_affine_to_matrix(&below).m, 16),
                  "name", "Tail3", "mesh", 0, "translation", 0.0, -0.2, 0.0);
    assert_int_equal(json_array_extend(json_object_get(document->json, "nodes"), tail), 0);
    json_decref(tail);
    gltf_append(document, gltf_item(document, "nodes", HIPS), "children",
                json_integer(FIGURINE_TAIL));
    json_t *bow = gltf_item(document, "animations", FIGURINE_BOW);
    if (bow) {
        add_channel(document, bow, FIGURINE_TAIL, "rotation",
                    &(keys){2, {0, 1}, {0, 0, 0, 1, 0, 0, sinf(0.5f), cosf(0.5f)}});
    }
}

gltf_document *figurine_document(figurine_options options) {
    gltf_document *document = gltf_document_create();
    assert_non_null(document);
    add_meshes(document, options.quantised);
    add_nodes(document, options);
    if (!options.no_clips) {
        add_clips(document);
    }
    if (options.tail) {
        add_tail(document);
    }
    return document;
}

void figurine_write(figurine_options options, const char *path) {
    gltf_document *document = figurine_document(options);
    assert_ok(gltf_document_write(document, path, NULL));
    gltf_document_destroy(document);
}

figurine figurine_dress_file(const char *path, const char *keys_text) {
    char text[2048];
    int length = snprintf(text, sizeof text, "{\"automatic\": false, %s}", keys_text);
    bw_error error = {0};
    figurine dressed = {.asset = asset_read(path, NULL, &error)};
    bw_setup *setup = setup_file_parse((byte_span){(uint8_t *)text, (size_t)length}, &error);
    if (dressed.asset && setup) {
        dressed.model = dressed.asset->model;
        dressed.outfit = bw_outfit_cook(dressed.model, setup, NULL, &error);
    }
    if (dressed.outfit) {
        dressed.trial = bw_trial_create(dressed.model, dressed.outfit, NULL, &error);
    }
    bw_setup_destroy(setup);
    assert_string_equal(error.message, "");
    return dressed;
}

figurine figurine_dress(figurine_options options, const char *keys_text) {
    const char *path = program_path("figurine.glb");
    figurine_write(options, path);
    return figurine_dress_file(path, keys_text);
}

void figurine_destroy(figurine *dressed) {
    bw_trial_destroy(dressed->trial);
    bw_outfit_release(dressed->outfit);
    asset_destroy(dressed->asset);
}

static bw_vertex_layout layout_of(bw_vec3 *positions, bw_vec3 *normals) {
    memset(positions, 0, FIGURINE_SHEET * sizeof *positions);
    bw_vertex_layout layout = bw_vertex_layout_default();
    layout.capacity = FIGURINE_SHEET;
    layout.positions.data = &positions->x;
    layout.normals.data = normals ? &normals->x : NULL;
    return layout;
}

void figurine_read(const figurine *dressed, uint32_t mesh, bw_vec3 *positions, bw_vec3 *normals) {
    bw_vertex_layout layout = layout_of(positions, normals);
    assert_ok(bw_trial_read_mesh(dressed->trial, mesh, &layout, NULL));
}

void figurine_play(const bw_model *model, uint32_t clip, float time, uint32_t mesh,
                   bw_vec3 *positions, bw_vec3 *normals) {
    enum { MOST_JOINTS = 128 };
    uint32_t joint_count = bw_model_skeleton(model)->joint_count;
    assert_true(joint_count <= MOST_JOINTS);
    bw_transform pose[MOST_JOINTS];
    bw_matrix joints[MOST_JOINTS];
    float morphs[BW_MAX_MORPHS] = {0};
    bw_vertex_layout layout = layout_of(positions, normals);
    assert_ok(bw_model_sample_pose(model, clip, time, pose, joint_count));
    assert_ok(bw_model_pose_joints(model, pose, joints, joint_count));
    assert_ok(bw_model_sample_morphs(model, clip, time, mesh, morphs,
                                     bw_model_mesh(model, mesh)->morph_count));
    assert_ok(bw_model_pose_mesh(model, mesh, joints, morphs, &layout));
}

asset *figurine_bake(figurine *dressed, uint32_t only_clip) {
    gltf_bake baking;
    bw_error error = {0};
    bw_status status = gltf_bake_start(&baking, dressed->asset, dressed->trial, &error);
    for (uint32_t clip = 0; status == BW_OK && clip < FIGURINE_CLIPS; clip++) {
        status = gltf_bake_clip(&baking, clip, only_clip == BW_NONE || clip == only_clip, &error);
    }
    assert_string_equal(error.message, "");
    assert_ok(gltf_document_write(baking.document, program_path("baked.glb"), NULL));
    gltf_bake_end(&baking);
    asset *baked = asset_read(program_path("baked.glb"), NULL, &error);
    assert_string_equal(error.message, "");
    return baked;
}

float figurine_moved_by_baking(const figurine *dressed, const asset *baked, uint32_t clip,
                               float time, uint32_t mesh) {
    bw_vec3 before[FIGURINE_SHEET];
    bw_vec3 after[FIGURINE_SHEET];
    figurine_play(dressed->model, clip, time, mesh, before, NULL);
    figurine_play(baked->model, clip, time, mesh, after, NULL);
    return furthest_apart(before, after, FIGURINE_SHEET);
}

float furthest_apart(const bw_vec3 *a, const bw_vec3 *b, uint32_t count) {
    float furthest = 0;
    for (uint32_t i = 0; i < count; i++) {
        float distance = vec3_distance(a[i], b[i]);
        furthest = distance > furthest || isnan(distance) ? distance : furthest;
    }
    return furthest;
}

#include "formats/gltf_bake.h"

#include "base/maths.h"

#define SAME_KEY 1e-5f // Of a translation's length, or of a quaternion's.

bw_status gltf_bake_start(gltf_bake *bake, const asset *source, bw_trial *trial, bw_error *error) {
    *bake = (gltf_bake){.source = source, .trial = trial};
    bwi_arena_init(&bake->arena, NULL, NULL);
    bw_status status = bw_trial_rig(trial, error);
    if (status != BW_OK) {
        return status;
    }
    uint32_t joint_count =
        bw_model_skeleton(source->model)->joint_count + bw_trial_baked_joint_count(trial);
    bake->nodes = bwi_new(&bake->arena, uint32_t, joint_count);
    bake->document = gltf_document_copy(source->document);
    if (!bake->nodes || !bake->document) {
        return bwi_fail_memory(error);
    }
    status = gltf_bake_add_joints(bake, error);
    return status == BW_OK ? gltf_bake_add_skins(bake, error) : status;
}

void gltf_bake_end(gltf_bake *bake) {
    gltf_document_destroy(bake->document);
    bwi_arena_free(&bake->arena);
    bake->document = NULL;
}

static bool stays_at_rest(const bw_tracks *tracks, uint32_t joint, const bw_transform *rest) {
    for (size_t key = 0; key < tracks->key_count; key++) {
        size_t at = (size_t)joint * tracks->key_count + key;
        bw_quat turn = quat_multiply(tracks->rotations[at], quat_conjugate(rest->rotation));
        if (vec3_length(vec3(turn.x, turn.y, turn.z)) > SAME_KEY ||
            vec3_distance(tracks->translations[at], rest->translation) >
                SAME_KEY * vec3_length(rest->translation)) {
            return false;
        }
    }
    return true;
}

// A clip's keys share one buffer view, which saves a fifth of the JSON.
typedef struct clip_writer {
    gltf_document *document;
    json_t *animation;
    uint32_t key_count;
    uint32_t times;
    uint32_t view; // The index that it will have.
    byte_buffer keys;
} clip_writer;

static void add_channel(clip_writer *writer, uint32_t node, const char *path, const void *values,
                        uint32_t width) {
    gltf_document *document = writer->document;
    enum { FLOAT = 5126 };
    uint32_t output =
        gltf_append(document, document->json, "accessors",
                    json_pack("{sisIsisiss}", "bufferView", writer->view, "byteOffset",
                              (json_int_t)writer->keys.size, "componentType", FLOAT, "count",
                              writer->key_count, "type", width == 3 ? "VEC3" : "VEC4"));
    bytes_append(&writer->keys, values, sizeof(float) * width * writer->key_count);
    uint32_t sampler = gltf_append(document, writer->animation, "samplers",
                                   json_pack("{sisi}", "input", writer->times, "output", output));
    gltf_append(document, writer->animation, "channels",
                json_pack("{sis{siss}}", "sampler", sampler, "target", "node", node, "path", path));
}

static void add_tracks(gltf_bake *bake, clip_writer *writer, const bw_tracks *tracks,
                       bool simulated) {
    const uint32_t *nodes = bake->nodes + bw_model_skeleton(bake->source->model)->joint_count;
    for (uint32_t joint = 0; joint < bw_trial_baked_joint_count(bake->trial); joint++) {
        if (!simulated &&
            stays_at_rest(tracks, joint, &bw_trial_baked_joint(bake->trial, joint)->rest)) {
            continue;
        }
        if (writer->times == BW_NONE) {
            writer->times = gltf_append_floats(bake->document, tracks->times, tracks->key_count, 1,
                                               GLTF_USE_TIMES);
            writer->view = gltf_count(bake->document, "bufferViews");
        }
        size_t first = (size_t)joint * tracks->key_count;
        add_channel(writer, nodes[joint], "translation", &tracks->translations[first], 3);
        add_channel(writer, nodes[joint], "rotation", &tracks->rotations[first], 4);
    }
    if (writer->keys.size > 0) {
        gltf_append_view(bake->document, bytes_span(&writer->keys));
    }
}

bw_status gltf_bake_clip(gltf_bake *bake, uint32_t clip, bool simulated, bw_error *error) {
    const bw_tracks *tracks = bw_trial_bake(bake->trial, clip, simulated, error);
    if (!tracks) {
        bwi_error_prefix(error, "clip \"%.100s\"", bw_model_clip_name(bake->source->model, clip));
        return error->status;
    }
    bwi_arena scratch = bwi_arena_sibling(&bake->arena);
    clip_writer writer = {.document = bake->document,
                          .animation = gltf_item(bake->document, "animations", clip),
                          .key_count = tracks->key_count,
                          .times = BW_NONE,
                          .keys = {.arena = &scratch}};
    add_tracks(bake, &writer, tracks, simulated);
    bool failed = scratch.failed || bake->document->arena.failed;
    bwi_arena_free(&scratch);
    return failed ? bwi_fail_memory(error) : BW_OK;
}

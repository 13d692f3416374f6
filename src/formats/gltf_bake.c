#include "formats/gltf_bake.h"

#include <string.h>

bw_status gltf_bake_start(gltf_bake *bake, const asset *source, bw_trial *trial, bw_error *error) {
    return gltf_bake_start_morphs(bake, source, trial, 0, error);
}

bw_status gltf_bake_start_morphs(gltf_bake *bake, const asset *source, bw_trial *trial,
                                 float morph_error, bw_error *error) {
    *bake = (gltf_bake){.source = source, .trial = trial, .morph_error = morph_error};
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
    if (status != BW_OK) {
        return status;
    }
    gltf_bake_remove_springs(bake);
    return morph_error > 0 ? BW_OK : gltf_bake_add_skins(bake, error);
}

void gltf_bake_end(gltf_bake *bake) {
    gltf_document_destroy(bake->document);
    bwi_arena_free(&bake->arena);
    bake->document = NULL;
}

// A clip's keys share one buffer view, which saves a fifth of the JSON.
typedef struct clip_writer {
    gltf_document *document;
    json_t *animation;
    const bw_tracks *tracks;
    size_t old_channels; // How many the clip came with.
    uint32_t times;
    uint32_t view; // The index that it will have.
    byte_buffer keys;
} clip_writer;

static uint32_t add_sampler(clip_writer *writer, const void *values, uint32_t width) {
    gltf_document *document = writer->document;
    uint32_t key_count = writer->tracks->key_count;
    if (writer->times == BW_NONE) {
        writer->times =
            gltf_append_floats(document, writer->tracks->times, key_count, 1, GLTF_USE_TIMES);
        writer->view = gltf_count(document, "bufferViews");
    }
    enum { FLOAT = 5126 };
    uint32_t output =
        gltf_append(document, document->json, "accessors",
                    json_pack("{sisIsisiss}", "bufferView", writer->view, "byteOffset",
                              (json_int_t)writer->keys.size, "componentType", FLOAT, "count",
                              key_count, "type", width == 3 ? "VEC3" : "VEC4"));
    bytes_append(&writer->keys, values, sizeof(float) * width * key_count);
    return gltf_append(document, writer->animation, "samplers",
                       json_pack("{sisi}", "input", writer->times, "output", output));
}

// The channel that the clip came with for this, or null.
static json_t *old_channel(const clip_writer *writer, uint32_t node, const char *path) {
    const json_t *channels = json_object_get(writer->animation, "channels");
    for (size_t i = 0; i < writer->old_channels; i++) {
        const json_t *target = json_object_get(json_array_get(channels, i), "target");
        const char *own_path = json_string_value(json_object_get(target, "path"));
        if (gltf_index(target, "node") == node && own_path && strcmp(own_path, path) == 0) {
            return json_array_get(channels, i);
        }
    }
    return NULL;
}

static json_t *add_channel(clip_writer *writer, uint32_t node, const char *path, uint32_t sampler) {
    uint32_t index = gltf_append(
        writer->document, writer->animation, "channels",
        json_pack("{sis{siss}}", "sampler", sampler, "target", "node", node, "path", path));
    return json_array_get(json_object_get(writer->animation, "channels"), index);
}

// Returns false if an earlier bake wrote the channel.
static bool replace_channel(clip_writer *writer, uint32_t node, const char *path,
                            uint32_t sampler) {
    json_t *channel = old_channel(writer, node, path);
    channel = channel ? channel : add_channel(writer, node, path, sampler);
    json_t *extras = json_object_get(channel, "extras");
    if (json_object_get(extras, GLTF_BAKE_MARK)) {
        return false;
    }
    gltf_set(writer->document, channel, "sampler", json_integer(sampler));
    if (json_is_object(extras)) {
        gltf_set(writer->document, extras, GLTF_BAKE_MARK, json_true());
    } else if (!extras) {
        gltf_set(writer->document, channel, "extras", json_pack("{sb}", GLTF_BAKE_MARK, 1));
    }
    return true;
}

bool gltf_bake_set_weights(gltf_bake *bake, uint32_t clip, uint32_t node, uint32_t sampler) {
    clip_writer writer = {bake->document,
                          .animation = gltf_item(bake->document, "animations", clip)};
    writer.old_channels = json_array_size(json_object_get(writer.animation, "channels"));
    return replace_channel(&writer, node, "weights", sampler);
}

// A joint of the model that carries a rigid garment has a twin, which must move with it.
static bool add_track(const gltf_bake *bake, clip_writer *writer, const bw_baked_joint *joint,
                      const char *path, uint32_t sampler) {
    uint32_t node = bake->nodes[joint->joint];
    if (!gltf_bake_is_own(bake, joint)) {
        add_channel(writer, node, path, sampler);
        return true;
    }
    return replace_channel(writer, joint->joint, path, sampler) &&
           (node == joint->joint || replace_channel(writer, node, path, sampler));
}

static bw_status add_tracks(const gltf_bake *bake, clip_writer *writer, bool simulated,
                            bw_error *error) {
    const bw_tracks *tracks = writer->tracks;
    for (uint32_t i = 0; i < bw_trial_baked_joint_count(bake->trial); i++) {
        const bw_baked_joint *joint = bw_trial_baked_joint(bake->trial, i);
        size_t first = (size_t)i * tracks->key_count;
        if (bake->morph_error > 0 && !gltf_bake_is_own(bake, joint)) {
            continue;
        }
        // Some players leave a joint with no keys where the last clip had it.
        bool always = simulated && !gltf_bake_is_own(bake, joint);
        bool fresh = true;
        if (always || tracks->slides[i]) {
            fresh = add_track(bake, writer, joint, "translation",
                              add_sampler(writer, &tracks->translations[first], 3));
        }
        if (always || tracks->turns[i]) {
            fresh &= add_track(bake, writer, joint, "rotation",
                               add_sampler(writer, &tracks->rotations[first], 4));
        }
        if (!fresh) {
            return bwi_fail(error, BW_ERROR_CONFLICT,
                            "joint \"%.100s\" is baked already, and would swing twice over; bake "
                            "it from the original file",
                            bw_model_skeleton(bake->source->model)->names[joint->joint]);
        }
    }
    if (writer->keys.size > 0) {
        gltf_append_view(bake->document, bytes_span(&writer->keys));
    }
    return BW_OK;
}

static const bw_tracks *play_clip(gltf_bake *bake, uint32_t clip, bool simulated, bw_error *error) {
    if (bake->morph_error == 0) {
        return bw_trial_bake(bake->trial, clip, simulated, error);
    }
    const bw_morphs *morphs = NULL;
    const bw_tracks *tracks = NULL;
    if (simulated) {
        morphs = bw_trial_bake_morphs(bake->trial, clip, bake->morph_error, error);
        tracks = morphs ? morphs->tracks : NULL;
    } else {
        tracks = bw_trial_bake(bake->trial, clip, false, error);
    }
    return tracks && gltf_bake_keep_morphs(bake, clip, tracks, morphs, error) == BW_OK ? tracks
                                                                                       : NULL;
}

bw_status gltf_bake_clip(gltf_bake *bake, uint32_t clip, bool simulated, bw_error *error) {
    const bw_tracks *tracks = play_clip(bake, clip, simulated, error);
    if (!tracks) {
        bwi_error_prefix(error, "clip \"%.100s\"", bw_model_clip_name(bake->source->model, clip));
        return error->status;
    }
    bwi_arena scratch = bwi_arena_sibling(&bake->arena);
    clip_writer writer = {.document = bake->document,
                          .animation = gltf_item(bake->document, "animations", clip),
                          .tracks = tracks,
                          .times = BW_NONE,
                          .keys = {.arena = &scratch}};
    writer.old_channels = json_array_size(json_object_get(writer.animation, "channels"));
    bw_status status = add_tracks(bake, &writer, simulated, error);
    bool failed = scratch.failed || bake->document->arena.failed;
    bwi_arena_free(&scratch);
    return failed ? bwi_fail_memory(error) : status;
}

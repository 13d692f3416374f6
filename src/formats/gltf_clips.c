// A glTF's animations as clips.
#include "formats/gltf_read.h"

// The model would refuse the same, but only once the keys had been unpacked.
static bw_status check_size(const gltf_document *document, const json_t *sampler,
                            const bw_channel *channel, bw_error *error) {
    double times = gltf_accessor_numbers(document, gltf_index(sampler, "input"));
    double values = gltf_accessor_numbers(document, gltf_index(sampler, "output")) /
                    (channel->interpolation == BW_INTERPOLATION_CUBIC ? 3 : 1);
    double most = times > values ? times : values;
    return most > BW_MAX_CHANNEL_VALUES
               ? bwi_fail(error, BW_ERROR_LIMIT, "it has %.0f values, and the limit is %d", most,
                          BW_MAX_CHANNEL_VALUES)
               : BW_OK;
}

static bw_status read_keys(const gltf_document *document, const json_t *sampler, bwi_arena *arena,
                           bw_channel *channel, bw_error *error) {
    gltf_floats times;
    gltf_floats values;
    bw_status status = check_size(document, sampler, channel, error);
    if (status == BW_OK) {
        status = gltf_read_floats(document, gltf_index(sampler, "input"), arena, &times, error);
    }
    if (status == BW_OK) {
        status = gltf_read_floats(document, gltf_index(sampler, "output"), arena, &values, error);
    }
    if (status != BW_OK) {
        return status;
    }
    bool morphs = channel->target == BW_CHANNEL_MORPH_WEIGHTS;
    uint32_t wanted = times.count * (channel->interpolation == BW_INTERPOLATION_CUBIC ? 3 : 1);
    if (times.width != 1 || (morphs && values.width != 1)) {
        return bwi_fail(error, BW_ERROR_WRONG_TYPE, "times and morph weights must be SCALAR");
    }
    if (morphs ? values.count % wanted != 0 : values.count != wanted) {
        return bwi_fail(error, BW_ERROR_COUNT_MISMATCH, "its sampler has %u values for %u times",
                        values.count, times.count);
    }
    channel->key_count = times.count;
    channel->width = morphs ? values.count / wanted : values.width;
    channel->times = times.values;
    channel->values = values.values;
    return BW_OK;
}

// A channel that moves something other than a node is left to the document.
static bw_status add_channel(asset_reader *reader, uint32_t clip, const json_t *samplers,
                             const json_t *json) {
    const json_t *target = json_object_get(json, "target");
    const json_t *sampler = json_array_get(samplers, gltf_index(json, "sampler"));
    uint32_t property = gltf_choice(target, "path", gltf_channel_targets);
    uint32_t interpolation = gltf_choice(sampler, "interpolation", gltf_interpolations);
    if (!sampler) {
        return bwi_fail(reader->error, BW_ERROR_BAD_INDEX, "its sampler is %u, of %zu",
                        gltf_index(json, "sampler"), json_array_size(samplers));
    }
    if (interpolation == BW_NONE) {
        return bwi_fail(reader->error, BW_ERROR_CORRUPT, "glTF has no interpolation \"%.40s\"",
                        gltf_text(sampler, "interpolation", ""));
    }
    bw_channel channel = bw_channel_default();
    channel.joint = gltf_index(target, "node");
    if (channel.joint == BW_NONE || property == BW_NONE) {
        return BW_OK;
    }
    channel.target = (bw_channel_target)property;
    channel.interpolation = (bw_interpolation)interpolation;
    bwi_arena arena = bwi_arena_sibling(&reader->scratch);
    bw_status status =
        read_keys(reader->result->document, sampler, &arena, &channel, reader->error);
    if (status == BW_OK) {
        status = bw_model_add_channel(reader->result->owned_model, clip, &channel, reader->error);
    }
    bwi_arena_free(&arena);
    return status;
}

static bw_status add_clip(asset_reader *reader, uint32_t clip, const char *name) {
    const json_t *animation = gltf_item(reader->result->document, "animations", clip);
    const json_t *channels = json_object_get(animation, "channels");
    const json_t *samplers = json_object_get(animation, "samplers");
    bw_status status = bw_model_add_clip(reader->result->owned_model, name, reader->error);
    for (size_t i = 0; i < json_array_size(channels) && status == BW_OK; i++) {
        status = add_channel(reader, clip, samplers, json_array_get(channels, i));
        if (status != BW_OK) {
            bwi_error_prefix(reader->error, "animations[%u].channels[%zu]", clip, i);
        }
    }
    return status;
}

bw_status gltf_read_clips(asset_reader *reader) {
    const gltf_document *document = reader->result->document;
    uint32_t count = gltf_count(document, "animations");
    if (count > BW_MAX_CLIPS) {
        return bwi_fail(reader->error, BW_ERROR_LIMIT,
                        "animations: there are %u, and the limit is %d", count, BW_MAX_CLIPS);
    }
    const char **names = bwi_new(&reader->scratch, const char *, count);
    if (!names) {
        return bwi_fail_memory(reader->error);
    }
    for (uint32_t clip = 0; clip < count; clip++) {
        names[clip] = gltf_text(gltf_item(document, "animations", clip), "name", NULL);
    }
    bw_status status = asset_make_names_unique(reader, names, count, "animation");
    for (uint32_t clip = 0; clip < count && status == BW_OK; clip++) {
        status = add_clip(reader, clip, names[clip]);
    }
    return status;
}

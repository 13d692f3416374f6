// A clip as a glTF animation.
#include "formats/gltf_export.h"

#include "base/maths.h"

#include <float.h>
#include <string.h>

enum { TARGETS = BW_CHANNEL_MORPH_WEIGHTS + 1 };

typedef struct clip_writer {
    gltf_exporter *exporter;
    json_t *animation;
    const bw_channel *timed; // The channel whose times were written last, as accessor `times`.
    uint32_t times;
} clip_writer;

// glTF's times start at 0 or later, and no two are equal.
static uint32_t export_times(clip_writer *writer, const bw_channel *channel) {
    uint32_t count = channel->key_count;
    if (writer->timed && writer->timed->key_count == count &&
        memcmp((const void *)writer->timed->times, (const void *)channel->times,
               count * sizeof(float)) == 0) {
        return writer->times;
    }
    float *times = bwi_new(&writer->exporter->scratch, float, count);
    if (!times) {
        return BW_NONE;
    }
    float earliest = 0;
    for (uint32_t key = 0; key < count; key++) {
        times[key] = max_float(channel->times[key], earliest);
        earliest = max_float(nextafterf(times[key], INFINITY), FLT_MIN);
    }
    writer->timed = channel;
    writer->times = gltf_append_floats(writer->exporter->document, times, count, 1, GLTF_USE_TIMES);
    return writer->times;
}

// glTF wants unit rotations, and a weight for each of the mesh's morph targets and no more.
static void fit_value(const bw_channel *channel, const bw_mesh *mesh, const float *from,
                      bool is_tangent, float *to) {
    for (uint32_t i = 0; i < (mesh ? mesh->morph_count : channel->width); i++) {
        to[i] = !mesh || i < channel->width ? from[i] : is_tangent ? 0 : mesh->morph_weights[i];
    }
    if (channel->target == BW_CHANNEL_ROTATION && !is_tangent) {
        bw_quat rotation = quat_unit((bw_quat){to[0], to[1], to[2], to[3]});
        memcpy(to, &rotation, sizeof rotation);
    }
}

// The mesh is null unless the channel moves morph weights.
static uint32_t export_values(gltf_exporter *exporter, const bw_channel *channel,
                              const bw_mesh *mesh) {
    bool cubic = channel->interpolation == BW_INTERPOLATION_CUBIC;
    uint32_t count = channel->key_count * (cubic ? 3 : 1);
    uint32_t width = mesh ? mesh->morph_count : channel->width;
    float *values = bwi_arena_allocate(&exporter->scratch, count, width * sizeof *values);
    if (!values) {
        return BW_NONE;
    }
    for (size_t i = 0; i < count; i++) {
        fit_value(channel, mesh, channel->values + i * channel->width, cubic && i % 3 != 1,
                  values + i * width);
    }
    uint32_t accessor = gltf_append_floats(exporter->document, values, mesh ? count * width : count,
                                           mesh ? 1 : width, GLTF_USE_DATA);
    bwi_arena_release(&exporter->scratch, values);
    return accessor;
}

static void export_channel(clip_writer *writer, const bw_channel *channel, uint32_t node,
                           const bw_mesh *mesh) {
    gltf_document *document = writer->exporter->document;
    bw_channel keys = *channel;
    // A glTF spline needs two keys.
    if (keys.interpolation == BW_INTERPOLATION_CUBIC && keys.key_count == 1) {
        keys.interpolation = BW_INTERPOLATION_STEP;
        keys.values += keys.width;
    }
    json_int_t input = export_times(writer, channel);
    json_int_t output = export_values(writer->exporter, &keys, mesh);
    json_int_t sampler =
        gltf_append(document, writer->animation, "samplers",
                    json_pack("{s:I, s:I, s:s}", "input", input, "output", output, "interpolation",
                              gltf_interpolations[keys.interpolation]));
    gltf_append(document, writer->animation, "channels",
                json_pack("{s:I, s:{s:I, s:s}}", "sampler", sampler, "target", "node",
                          (json_int_t)node, "path", gltf_channel_targets[keys.target]));
}

static void export_morph_channel(clip_writer *writer, const bw_channel *channel) {
    const asset *source = writer->exporter->source;
    for (uint32_t index = 0; index < bw_model_mesh_count(source->model); index++) {
        const bw_mesh *mesh = bw_model_mesh(source->model, index);
        if (mesh->joint == channel->joint && mesh->morph_count > 0 &&
            source->meshes[index].primitive == 0) {
            export_channel(writer, channel, source->meshes[index].node, mesh);
        }
    }
}

// A glTF animation needs a channel, so a clip that moves nothing holds a joint at rest.
static void export_stillness(clip_writer *writer, float duration) {
    float rest[3];
    vec3_store(rest, bw_model_skeleton(writer->exporter->source->model)->rest[0].translation);
    const bw_channel still = {.key_count = 1, .width = 3, .times = &duration, .values = rest};
    export_channel(writer, &still, 0, NULL);
    writer->timed = NULL;
}

void gltf_export_clip(gltf_exporter *exporter, uint32_t clip) {
    const bw_model *model = exporter->source->model;
    // Of two channels for one property, the later one plays, and glTF allows only one.
    const bw_channel **playing = bwi_new(&exporter->scratch, const bw_channel *,
                                         TARGETS *bw_model_skeleton(model)->joint_count);
    if (!playing) {
        return;
    }
    for (uint32_t i = 0; i < bw_model_channel_count(model, clip); i++) {
        const bw_channel *channel = bw_model_channel(model, clip, i);
        playing[TARGETS * channel->joint + channel->target] = channel;
    }
    clip_writer writer = {exporter,
                          .animation = json_pack("{s:s}", "name", bw_model_clip_name(model, clip))};
    for (uint32_t i = 0; i < TARGETS * bw_model_skeleton(model)->joint_count; i++) {
        if (playing[i] && playing[i]->target == BW_CHANNEL_MORPH_WEIGHTS) {
            export_morph_channel(&writer, playing[i]);
        } else if (playing[i]) {
            export_channel(&writer, playing[i], playing[i]->joint, NULL);
        }
    }
    if (!json_object_get(writer.animation, "channels")) {
        export_stillness(&writer, bw_model_clip_duration(model, clip));
    }
    gltf_append(exporter->document, exporter->document->json, "animations", writer.animation);
    bwi_arena_release(&exporter->scratch, playing);
}

// glTF lets no animation move a node that is given as a matrix.
static void split_matrices(gltf_document *document, const bw_model *model, uint32_t clip) {
    for (uint32_t i = 0; i < bw_model_channel_count(model, clip); i++) {
        uint32_t joint = bw_model_channel(model, clip, i)->joint;
        json_t *node = gltf_item(document, "nodes", joint);
        if (json_object_del(node, "matrix") == 0) {
            gltf_export_transform(document, node, &bw_model_skeleton(model)->rest[joint]);
        }
    }
}

bw_status asset_export_new_clips(asset *source, bw_error *error) {
    gltf_document *document = source->document;
    gltf_exporter exporter = {source, document, bwi_arena_sibling(&source->arena)};
    for (uint32_t clip = gltf_count(document, "animations");
         clip < bw_model_clip_count(source->model); clip++) {
        split_matrices(document, source->model, clip);
        gltf_export_clip(&exporter, clip);
    }
    // A glTF's images lie in the document's buffer, which has grown and may have moved.
    bool images_moved = source->format == ASSET_GLTF || source->format == ASSET_GLB;
    for (uint32_t i = 0; images_moved && i < source->image_count; i++) {
        source->images[i].bytes =
            gltf_view_bytes(document, gltf_index(gltf_item(document, "images", i), "bufferView"));
    }
    bool failed = exporter.scratch.failed || document->arena.failed;
    bwi_arena_free(&exporter.scratch);
    return failed ? bwi_fail_memory(error) : BW_OK;
}

// Writing a .billow file. One pass over the outfit either measures the file or fills it.
#include "cloth/outfit.h"

#include "base/error.h"
#include "cloth/outfit_file.h"

#include <string.h>

typedef struct writer {
    unsigned char *bytes; // Null while measuring.
    size_t length;
} writer;

static void store(writer *file, size_t at, uint64_t number, size_t width) {
    for (size_t i = 0; file->bytes && i < width; i++) {
        file->bytes[at + i] = (unsigned char)(number >> (8 * i));
    }
}

static void put_number(writer *file, uint64_t number, size_t width) {
    store(file, file->length, number, width);
    file->length += width;
}

static void put_u32(writer *file, uint32_t number) {
    put_number(file, number, 4);
}

// Any array of 32-bit integers or floats, or of structs of them.
static void put_words(writer *file, const void *words, size_t count) {
    for (size_t i = 0; i < count; i++) {
        uint32_t word;
        memcpy(&word, (const char *)words + 4 * i, sizeof word);
        put_u32(file, word);
    }
}

static void put_bytes(writer *file, const char *bytes, size_t count) {
    for (size_t i = 0; i < count; i++) {
        put_number(file, (unsigned char)bytes[i], 1);
    }
}

static void put_flags(writer *file, const bool *flags, size_t count) {
    for (size_t i = 0; i < count; i++) {
        put_number(file, flags[i], 1);
    }
}

static void put_text(writer *file, const char *text) {
    put_bytes(file, text, strlen(text) + 1);
}

// Returns where the section's contents start.
static size_t begin_section(writer *file, const char *tag) {
    put_bytes(file, tag, BWI_OUTFIT_TAG_BYTES);
    put_number(file, 0, 8);
    return file->length;
}

static void end_section(writer *file, size_t start) {
    store(file, start - 8, file->length - start, 8);
}

static void put_figure(writer *file, const bw_outfit *outfit) {
    const bw_skeleton *skeleton = &outfit->skeleton.view;
    size_t start = begin_section(file, "SKEL");
    put_words(file, &outfit->unit, 1);
    put_words(file, &outfit->up, 3);
    put_u32(file, skeleton->joint_count);
    put_words(file, skeleton->parents, skeleton->joint_count);
    put_words(file, skeleton->rest, 10 * (size_t)skeleton->joint_count);
    for (uint32_t joint = 0; joint < skeleton->joint_count; joint++) {
        put_text(file, skeleton->names[joint]);
    }
    end_section(file, start);
}

static void put_influences(writer *file, const bwi_influences *influences, size_t point_count) {
    put_u32(file, influences->count);
    put_words(file, influences->sources, point_count * influences->count);
    put_words(file, influences->weights, point_count * influences->count);
}

static void put_carriers(writer *file, const bwi_pattern *pattern) {
    size_t count = pattern->info.particle_count;
    if (pattern_has_joints(pattern)) {
        put_words(file, pattern->info.joints, count);
        put_words(file, pattern->info.parents, count);
        put_words(file, pattern->tips, 3 * count);
        put_flags(file, pattern->carried, count);
    } else {
        put_u32(file, pattern->bone_count);
        put_words(file, pattern->bones, 13 * (size_t)pattern->bone_count);
        put_influences(file, &pattern->skin, count);
    }
}

static void put_particles(writer *file, const bwi_pattern *pattern, uint32_t collider_count) {
    const bw_cloth_info *info = &pattern->info;
    size_t start = begin_section(file, "CLTH");
    put_text(file, info->name);
    put_u32(file, info->particle_count);
    put_words(file, info->rest_positions, 3 * (size_t)info->particle_count);
    put_flags(file, info->fixed, info->particle_count);
    put_u32(file, info->triangle_count);
    put_words(file, info->triangles, 3 * (size_t)info->triangle_count);
    put_u32(file, info->kind);
    put_carriers(file, pattern);
    put_u32(file, pattern->anchor);
    put_words(file, &pattern->anchor_up, 3);
    put_words(file, &pattern->gravity_direction, 3);
    put_number(file, pattern->touches != NULL, 1);
    put_flags(file, pattern->touches, pattern->touches ? collider_count : 0);
    end_section(file, start);
}

static void put_guards(writer *file, const bwi_pattern *pattern) {
    size_t count = pattern->info.particle_count;
    size_t start = begin_section(file, "GARD");
    put_number(file, pattern->outwards != NULL, 1);
    put_words(file, pattern->outwards, pattern->outwards ? 3 * count : 0);
    put_u32(file, pattern->plane_count);
    put_words(file, pattern->planes, 8 * (size_t)pattern->plane_count);
    put_u32(file, pattern->layer);
    put_number(file, pattern->seats != NULL, 1);
    put_words(file, pattern->seats, pattern->seats ? 5 * count : 0);
    end_section(file, start);
}

static void put_parameter(writer *file, const bwi_pattern *pattern, uint32_t index) {
    size_t start = begin_section(file, "PARM");
    put_text(file, bw_parameter_at(BW_PARAMETERS_CLOTH, index)->name);
    put_words(file, &pattern->parameters[index], 1);
    put_number(file, pattern->maps[index] != NULL, 1);
    if (pattern->maps[index]) {
        put_words(file, pattern->maps[index], pattern->info.particle_count);
    }
    end_section(file, start);
}

static void put_binding(writer *file, const bwi_binding *binding) {
    size_t count = binding->info.vertex_count;
    size_t start = begin_section(file, "MESH");
    put_text(file, binding->info.name);
    put_text(file, binding->info.material);
    put_u32(file, binding->info.model_mesh);
    put_u32(file, binding->info.vertex_count);
    put_words(file, binding->positions, 3 * count);
    put_words(file, binding->normals, 3 * count);
    put_number(file, binding->tangents != NULL, 1);
    if (binding->tangents) {
        put_words(file, binding->tangents, 4 * count);
    }
    put_influences(file, &binding->influences, count);
    put_number(file, binding->cloths != NULL, 1);
    put_words(file, binding->cloths, binding->cloths ? count * binding->influences.count : 0);
    end_section(file, start);
}

static void put_volume(writer *file, const bw_volume *volume) {
    const bwi_hull *hull = &volume->hull;
    const bwi_field *field = &volume->field;
    if (volume->kind == BW_SHAPE_HULL) {
        put_u32(file, hull->vertex_count);
        put_words(file, hull->vertices, 3 * (size_t)hull->vertex_count);
        put_u32(file, hull->triangle_count);
        put_words(file, hull->triangles, 3 * (size_t)hull->triangle_count);
    } else {
        put_words(file, &field->origin, 3);
        put_words(file, &field->cell, 1);
        put_words(file, field->sizes, 3);
        put_words(file, field->distances, field_node_count(field));
    }
}

static void put_collider(writer *file, const bwi_outfit_collider *collider) {
    const bwi_shape *shape = &collider->shape;
    size_t start = begin_section(file, "COLL");
    put_text(file, collider->name);
    put_u32(file, collider->joint);
    put_u32(file, shape->kind);
    put_u32(file, shape->groups);
    put_words(file, &shape->center, 3);
    put_words(file, &shape->radius, 1);
    put_words(file, &shape->end, 3);
    put_words(file, &shape->end_radius, 1);
    put_words(file, &shape->half_size, 3);
    put_words(file, &shape->rotation, 4);
    put_words(file, &shape->normal, 3);
    put_number(file, shape->inside, 1);
    if (shape->volume) {
        put_volume(file, shape->volume);
    }
    end_section(file, start);
}

static void put_outfit(writer *file, const bw_outfit *outfit) {
    put_bytes(file, BWI_OUTFIT_MAGIC, BWI_OUTFIT_VERSION_AT);
    put_u32(file, BWI_OUTFIT_VERSION);
    file->length = BWI_OUTFIT_HEADER_BYTES;
    put_figure(file, outfit);
    for (uint32_t i = 0; i < outfit->collider_count; i++) {
        put_collider(file, &outfit->colliders[i]);
    }
    for (uint32_t cloth = 0; cloth < outfit->cloth_count; cloth++) {
        const bwi_pattern *pattern = &outfit->patterns[cloth];
        put_particles(file, pattern, outfit->collider_count);
        put_guards(file, pattern);
        for (uint32_t i = 0; i < BWI_CLOTH_PARAMETERS; i++) {
            put_parameter(file, pattern, i);
        }
        for (uint32_t i = 0; i < pattern->info.mesh_count; i++) {
            put_binding(file, &pattern->bindings[i]);
        }
    }
}

size_t bw_outfit_save_size(const bw_outfit *outfit) {
    writer file = {0};
    if (outfit) {
        put_outfit(&file, outfit);
    }
    return file.length;
}

bw_status bw_outfit_save(const bw_outfit *outfit, void *bytes, size_t capacity, bw_error *error) {
    if (!outfit || !bytes) {
        return bwi_fail(error, BW_ERROR_NULL_ARGUMENT, "saving needs an outfit and a buffer");
    }
    size_t length = bw_outfit_save_size(outfit);
    if (capacity < length) {
        return bwi_fail(error, BW_ERROR_BUFFER_SIZE,
                        "the outfit needs %zu bytes, and the buffer has %zu", length, capacity);
    }
    writer file = {bytes, 0};
    put_outfit(&file, outfit);
    store(&file, BWI_OUTFIT_LENGTH_AT, length, 8);
    store(&file, BWI_OUTFIT_CHECKSUM_AT, outfit_checksum(bytes, length), 8);
    return BW_OK;
}

// Reading a .billow file. The checksum is tested first, and no array gets memory until the file is
// seen to hold it. What the numbers say is checked afterwards, by bwi_outfit_finish.
#include "cloth/outfit.h"

#include "base/error.h"
#include "cloth/outfit_file.h"

#include <string.h>

// After a failure every read gives zero or null, so a section needs one check at its end.
typedef struct reader {
    const unsigned char *next;
    size_t left;
    bw_error failure;
    bw_outfit *outfit;
    bwi_pattern *patterns;
    bwi_binding *bindings; // Of the last cloth.
    uint32_t vertex_count; // In those bindings.
    bwi_outfit_collider *colliders;
} reader;

#define refuse(file, code, ...)                                                                    \
    bwi_error_set(has_failed(file) ? NULL : &(file)->failure, code, __VA_ARGS__)

static bool has_failed(const reader *file) {
    return file->failure.status != BW_OK || file->outfit->arena.failed;
}

static uint64_t number_at(const unsigned char *bytes, size_t width) {
    uint64_t number = 0;
    for (size_t i = 0; bytes && i < width; i++) {
        number |= (uint64_t)bytes[i] << (8 * i);
    }
    return number;
}

static const unsigned char *take(reader *file, uint64_t count) {
    if (count > file->left) {
        refuse(file, BW_ERROR_CORRUPT, "its contents run past its end");
    }
    if (has_failed(file)) {
        return NULL;
    }
    file->next += count;
    file->left -= (size_t)count;
    return file->next - count;
}

static uint32_t take_u32(reader *file) {
    return (uint32_t)number_at(take(file, 4), 4);
}

static uint32_t take_count(reader *file, uint32_t limit, const char *kind) {
    uint32_t count = take_u32(file);
    if (count > limit) {
        refuse(file, BW_ERROR_LIMIT, "it has %u %s, and the limit is %u", count, kind, limit);
        return 0;
    }
    return count;
}

static bool take_flag(reader *file) {
    uint32_t flag = (uint32_t)number_at(take(file, 1), 1);
    if (flag > 1) {
        refuse(file, BW_ERROR_CORRUPT, "a flag is %u, and must be 0 or 1", flag);
    }
    return flag == 1;
}

static bool *take_flags(reader *file, uint32_t count) {
    if (count > file->left) {
        take(file, count);
    }
    bool *flags = has_failed(file) ? NULL : bwi_new(&file->outfit->arena, bool, count);
    for (uint32_t i = 0; flags && i < count; i++) {
        flags[i] = take_flag(file);
    }
    return flags;
}

static void decode_words(const unsigned char *bytes, void *words, size_t count) {
    for (size_t i = 0; bytes && words && i < count; i++) {
        uint32_t word = (uint32_t)number_at(bytes + 4 * i, 4);
        memcpy((char *)words + 4 * i, &word, sizeof word);
    }
}

static void take_words(reader *file, void *words, size_t count) {
    decode_words(take(file, 4 * count), words, count);
}

// `count` items, each of `width` 32-bit words.
static void *take_array(reader *file, uint32_t count, uint32_t width) {
    const unsigned char *bytes = take(file, 4 * (uint64_t)count * width);
    void *words = bytes ? bwi_arena_allocate(&file->outfit->arena, count, 4 * width) : NULL;
    decode_words(bytes, words, (size_t)count * width);
    return words;
}

// Points into the file.
static const char *take_text(reader *file) {
    const unsigned char *end = memchr(file->next, 0, file->left);
    const unsigned char *text = take(file, (end ? (size_t)(end - file->next) : file->left) + 1);
    return text ? (const char *)text : "";
}

static const char *take_name(reader *file) {
    return bwi_arena_copy_text(&file->outfit->arena, take_text(file));
}

static void take_figure(reader *file) {
    bw_outfit *outfit = file->outfit;
    bw_skeleton view = bw_skeleton_default();
    if (outfit->skeleton.order) {
        refuse(file, BW_ERROR_CORRUPT, "the outfit has a skeleton already");
    }
    take_words(file, &outfit->unit, 1);
    take_words(file, &outfit->up, 3);
    view.joint_count = take_count(file, BW_MAX_JOINTS, "joints");
    uint32_t *parents = take_array(file, view.joint_count, 1);
    bw_transform *rest = take_array(file, view.joint_count, 10);
    const char **names = rest ? bwi_new(&outfit->arena, const char *, view.joint_count) : NULL;
    for (uint32_t joint = 0; names && joint < view.joint_count; joint++) {
        names[joint] = take_text(file);
    }
    view.names = names;
    view.parents = parents;
    view.rest = rest;
    if (!has_failed(file)) {
        bwi_skeleton_copy(&outfit->skeleton, &view, &outfit->arena, &file->failure);
    }
    bwi_arena_release(&outfit->arena, names);
    bwi_arena_release(&outfit->arena, parents);
    bwi_arena_release(&outfit->arena, rest);
}

static bwi_influences take_influences(reader *file, uint32_t point_count) {
    bwi_influences influences = {.count = take_count(file, BW_MAX_INFLUENCES, "influences")};
    influences.sources = take_array(file, point_count, influences.count);
    influences.weights = take_array(file, point_count, influences.count);
    return influences;
}

// Adds a zeroed item to an array that grows, and returns the array, or null.
static void *extend(reader *file, void *items, uint32_t *count, uint32_t limit, size_t item_size) {
    if (*count == limit) {
        refuse(file, BW_ERROR_LIMIT, "there are over %u such sections", limit);
        return NULL;
    }
    return bwi_arena_reserve(&file->outfit->arena, items, ++*count, item_size);
}

static void take_carriers(reader *file, bwi_pattern *pattern) {
    uint32_t count = pattern->info.particle_count;
    uint32_t kind = take_u32(file);
    if (kind > BW_KIND_BONE_SPRING) {
        refuse(file, BW_ERROR_NEWER_VERSION, "this release has no kind of cloth %u", kind);
        return;
    }
    pattern->info.kind = (bw_cloth_kind)kind;
    if (pattern_has_joints(pattern)) {
        pattern->info.joints = take_array(file, count, 1);
        pattern->info.parents = take_array(file, count, 1);
        pattern->tips = take_array(file, count, 3);
        pattern->carried = take_flags(file, count);
    } else {
        pattern->bone_count = take_count(file, BWI_MAX_PARTICLES, "bones");
        pattern->bones = take_array(file, pattern->bone_count, 13);
        pattern->skin = take_influences(file, count);
    }
}

static void take_particles(reader *file) {
    bw_outfit *outfit = file->outfit;
    outfit->patterns = file->patterns =
        extend(file, file->patterns, &outfit->cloth_count, BWI_MAX_CLOTHS, sizeof(bwi_pattern));
    if (!file->patterns) {
        return;
    }
    file->bindings = NULL;
    file->vertex_count = 0;
    bwi_pattern *pattern = &file->patterns[outfit->cloth_count - 1];
    bw_cloth_info *info = &pattern->info;
    bwi_parameter_defaults(BW_PARAMETERS_CLOTH, pattern->parameters);
    info->size = sizeof *info;
    info->name = take_name(file);
    info->particle_count = take_count(file, BWI_MAX_PARTICLES, "particles");
    info->rest_positions = take_array(file, info->particle_count, 3);
    info->fixed = take_flags(file, info->particle_count);
    info->triangle_count = take_count(file, BWI_MAX_CLOTH_VERTICES, "triangles");
    info->triangles = take_array(file, info->triangle_count, 3);
    take_carriers(file, pattern);
    pattern->anchor = take_u32(file);
    take_words(file, &pattern->anchor_up, 3);
    take_words(file, &pattern->gravity_direction, 3);
    pattern->touches = take_flag(file) ? take_flags(file, outfit->collider_count) : NULL;
}

static bwi_pattern *last_pattern(reader *file) {
    if (!file->patterns) {
        refuse(file, BW_ERROR_CORRUPT, "it comes before any cloth");
        return NULL;
    }
    return &file->patterns[file->outfit->cloth_count - 1];
}

static void take_guards(reader *file) {
    bwi_pattern *pattern = last_pattern(file);
    if (pattern) {
        uint32_t count = pattern->info.particle_count;
        pattern->outwards = take_flag(file) ? take_array(file, count, 3) : NULL;
        pattern->plane_count = take_count(file, BWI_MAX_PLANES, "planes");
        pattern->planes = take_array(file, pattern->plane_count, 8);
        pattern->layer = take_u32(file);
        pattern->seats = take_flag(file) ? take_array(file, count, 5) : NULL;
    }
}

// A parameter of a later release is passed over.
static void take_parameter(reader *file) {
    bwi_pattern *pattern = last_pattern(file);
    uint32_t index = bw_parameter_find(BW_PARAMETERS_CLOTH, take_text(file));
    if (pattern && index != BW_NONE) {
        take_words(file, &pattern->parameters[index], 1);
        pattern->maps[index] =
            take_flag(file) ? take_array(file, pattern->info.particle_count, 1) : NULL;
    }
}

static void take_binding(reader *file) {
    bwi_pattern *pattern = last_pattern(file);
    if (!pattern) {
        return;
    }
    pattern->bindings = file->bindings = extend(file, file->bindings, &pattern->info.mesh_count,
                                                BWI_MAX_CLOTH_VERTICES, sizeof(bwi_binding));
    if (!file->bindings) {
        return;
    }
    bwi_binding *binding = &file->bindings[pattern->info.mesh_count - 1];
    binding->info.size = sizeof binding->info;
    binding->info.name = take_name(file);
    binding->info.material = take_name(file);
    binding->info.model_mesh = take_u32(file);
    uint32_t count = take_count(file, BWI_MAX_CLOTH_VERTICES - file->vertex_count, "vertices");
    file->vertex_count += count;
    binding->info.vertex_count = count;
    binding->positions = take_array(file, count, 3);
    binding->normals = take_array(file, count, 3);
    binding->tangents = take_flag(file) ? take_array(file, count, 4) : NULL;
    binding->influences = take_influences(file, count);
    binding->cloths = take_flag(file) ? take_array(file, count, binding->influences.count) : NULL;
}

static bw_volume *take_hull(reader *file) {
    bwi_polytope polytope = {.vertex_count = take_count(file, BWI_HULL_VERTICES, "vertices")};
    take_words(file, polytope.vertices, 3 * (size_t)polytope.vertex_count);
    polytope.triangle_count = take_count(file, BWI_HULL_TRIANGLES, "triangles");
    take_words(file, polytope.triangles, 3 * (size_t)polytope.triangle_count);
    return has_failed(file)
               ? NULL
               : bwi_volume_of_polytope(&polytope, &file->outfit->arena, &file->failure);
}

static bw_volume *take_field(reader *file) {
    bwi_field field = {0};
    take_words(file, &field.origin, 3);
    take_words(file, &field.cell, 1);
    take_words(file, field.sizes, 3);
    if (has_failed(file) || bwi_field_check_grid(&field, &file->failure) != BW_OK) {
        return NULL;
    }
    uint32_t count = field_node_count(&field);
    const unsigned char *bytes = take(file, 4 * (uint64_t)count);
    bwi_arena *arena = &file->outfit->arena;
    float *distances = bytes ? bwi_new(arena, float, count + BWI_FIELD_PADDING) : NULL;
    decode_words(bytes, distances, count);
    field.distances = distances;
    return distances ? bwi_volume_of_field(&field, arena, &file->failure) : NULL;
}

static void take_collider(reader *file) {
    bw_outfit *outfit = file->outfit;
    if (file->patterns) {
        refuse(file, BW_ERROR_CORRUPT, "a collider comes after a cloth");
        return;
    }
    outfit->colliders = file->colliders = extend(file, file->colliders, &outfit->collider_count,
                                                 BWI_MAX_OUTFIT_COLLIDERS, sizeof *file->colliders);
    if (!file->colliders) {
        return;
    }
    bwi_outfit_collider *collider = &file->colliders[outfit->collider_count - 1];
    bwi_shape *shape = &collider->shape;
    collider->name = take_name(file);
    collider->joint = take_u32(file);
    shape->kind = (bw_shape)take_u32(file);
    shape->groups = take_u32(file);
    take_words(file, &shape->center, 3);
    take_words(file, &shape->radius, 1);
    take_words(file, &shape->end, 3);
    take_words(file, &shape->end_radius, 1);
    take_words(file, &shape->half_size, 3);
    take_words(file, &shape->rotation, 4);
    take_words(file, &shape->normal, 3);
    shape->inside = take_flag(file);
    if (shape_has_volume(shape->kind)) {
        shape->volume = shape->kind == BW_SHAPE_HULL ? take_hull(file) : take_field(file);
    }
}

static void take_contents(reader *file, const unsigned char *tag) {
    static const struct {
        const char *tag;
        void (*take)(reader *file);
    } sections[] = {{"SKEL", take_figure},    {"CLTH", take_particles}, {"GARD", take_guards},
                    {"PARM", take_parameter}, {"MESH", take_binding},   {"COLL", take_collider}};
    for (size_t i = 0; i < sizeof sections / sizeof *sections; i++) {
        if (memcmp(tag, sections[i].tag, BWI_OUTFIT_TAG_BYTES) == 0) {
            sections[i].take(file);
            return;
        }
    }
    if (tag[0] < 'a' || tag[0] > 'z') {
        refuse(file, BW_ERROR_NEWER_VERSION, "it is required, and this release does not know it");
    }
}

static void take_sections(reader *file, const unsigned char *start) {
    while (file->left > 0 && !has_failed(file)) {
        size_t offset = (size_t)(file->next - start);
        const unsigned char *tag = take(file, BWI_OUTFIT_TAG_BYTES);
        uint64_t length = number_at(take(file, 8), 8);
        const unsigned char *contents = take(file, length);
        if (tag && contents) {
            size_t left_after = file->left;
            file->next = contents;
            file->left = (size_t)length;
            take_contents(file, tag);
            file->next = contents + length;
            file->left = left_after;
        }
        if (file->failure.status != BW_OK) {
            bwi_error_prefix(&file->failure, "the section at byte %zu", offset);
        }
    }
    if (!file->outfit->skeleton.order) {
        refuse(file, BW_ERROR_MISSING, "the outfit has no skeleton");
    }
}

static bw_status check_header(const unsigned char *bytes, size_t byte_count, bw_error *error) {
    if (!bytes) {
        return bwi_fail(error, BW_ERROR_NULL_ARGUMENT, "the bytes are null");
    }
    size_t compared = byte_count < BWI_OUTFIT_VERSION_AT ? byte_count : BWI_OUTFIT_VERSION_AT;
    if (memcmp(bytes, BWI_OUTFIT_MAGIC, compared) != 0) {
        return bwi_fail(error, BW_ERROR_CORRUPT, "this is not a .billow file");
    }
    if (byte_count < BWI_OUTFIT_HEADER_BYTES) {
        return bwi_fail(error, BW_ERROR_TRUNCATED, "the outfit ends inside its header");
    }
    uint32_t version = (uint32_t)number_at(bytes + BWI_OUTFIT_VERSION_AT, 4);
    if (version != BWI_OUTFIT_VERSION) {
        return bwi_fail(error, version ? BW_ERROR_NEWER_VERSION : BW_ERROR_CORRUPT,
                        "the outfit is version %u, and this release reads version %d", version,
                        BWI_OUTFIT_VERSION);
    }
    unsigned long long length = number_at(bytes + BWI_OUTFIT_LENGTH_AT, 8);
    if (length > byte_count) {
        return bwi_fail(error, BW_ERROR_TRUNCATED, "the outfit ends after %zu of its %llu bytes",
                        byte_count, length);
    }
    if (length < BWI_OUTFIT_HEADER_BYTES ||
        number_at(bytes + BWI_OUTFIT_CHECKSUM_AT, 8) != outfit_checksum(bytes, (size_t)length)) {
        return bwi_fail(error, BW_ERROR_CORRUPT, "the outfit is damaged: its checksum is wrong");
    }
    return BW_OK;
}

bw_outfit *bw_outfit_load(const void *bytes, size_t byte_count, const bw_allocator *allocator,
                          bw_error *error) {
    const unsigned char *start = bytes;
    bwi_arena memory;
    if (check_header(start, byte_count, error) != BW_OK ||
        bwi_arena_init(&memory, allocator, error) != BW_OK) {
        return NULL;
    }
    size_t length = (size_t)number_at(start + BWI_OUTFIT_LENGTH_AT, 8);
    reader file = {start + BWI_OUTFIT_HEADER_BYTES, length - BWI_OUTFIT_HEADER_BYTES,
                   .outfit = bwi_outfit_start(&memory, error)};
    if (!file.outfit) {
        return NULL;
    }
    take_sections(&file, start);
    if (!has_failed(&file)) {
        return bwi_outfit_finish(file.outfit, error);
    }
    if (file.failure.status == BW_OK) {
        (void)bwi_fail_memory(&file.failure);
    }
    bwi_error_set(error, file.failure.status, "%s", file.failure.message);
    bw_outfit_release(file.outfit);
    return NULL;
}

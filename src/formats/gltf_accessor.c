// Reading and appending accessors.
#include "formats/format_limits.h"
#include "formats/gltf_format.h"

#include "base/maths.h"

#include <string.h>

static const char *const type_names[] = {"SCALAR", "VEC2", "VEC3", "VEC4",
                                         "MAT4",   "MAT3", "MAT2", NULL};
static const struct {
    uint32_t rows, columns;
} type_shapes[] = {{1, 1}, {2, 1}, {3, 1}, {4, 1}, {4, 4}, {3, 3}, {2, 2}};

// How one element lies in memory.
typedef struct element_format {
    uint32_t component_type;
    uint32_t component_size;
    uint32_t rows;
    uint32_t columns;
    uint32_t column_size; // A matrix's columns are padded to 4 bytes.
    bool normalised;
} element_format;

typedef struct element_run {
    const uint8_t *data;
    size_t stride;
} element_run;

// An accessor's values on their way to floats or to integers: one of the two is null.
typedef struct unpacking {
    element_format format;
    uint32_t count;
    uint32_t width;
    float *floats;
    uint32_t *integers;
} unpacking;

static bool is_unsigned(uint32_t type) {
    return type == GLTF_UNSIGNED_BYTE || type == GLTF_UNSIGNED_SHORT || type == GLTF_UNSIGNED_INT;
}

static bw_status read_format(const json_t *object, element_format *format, bw_error *error) {
    uint32_t component = gltf_whole(object, "componentType", 0);
    uint32_t type = gltf_choice(object, "type", type_names);
    if (!is_unsigned(component) && component != GLTF_BYTE && component != GLTF_SHORT &&
        component != GLTF_FLOAT) {
        return bwi_fail(error, BW_ERROR_CORRUPT, "glTF has no componentType %u", component);
    }
    if (type == BW_NONE) {
        return bwi_fail(error, BW_ERROR_CORRUPT, "glTF has no type \"%.40s\"",
                        gltf_text(object, "type", ""));
    }
    uint32_t size = component <= GLTF_UNSIGNED_BYTE ? 1 : component <= GLTF_UNSIGNED_SHORT ? 2 : 4;
    uint32_t rows = type_shapes[type].rows;
    uint32_t columns = type_shapes[type].columns;
    *format = (element_format){.component_type = component,
                               .component_size = size,
                               .rows = rows,
                               .columns = columns,
                               .column_size = columns > 1 ? (rows * size + 3) / 4 * 4 : rows * size,
                               .normalised = json_is_true(json_object_get(object, "normalized"))};
    return BW_OK;
}

// Finds `count` elements by the "bufferView" and "byteOffset" of `object`.
static bw_status locate(const gltf_document *document, const json_t *object,
                        const element_format *format, uint32_t count, element_run *run,
                        bw_error *error) {
    uint32_t view = gltf_index(object, "bufferView");
    byte_span bytes = gltf_view_bytes(document, view);
    uint32_t size = format->columns * format->column_size;
    uint64_t stride = gltf_whole(gltf_item(document, "bufferViews", view), "byteStride", 0);
    stride = stride ? stride : size;
    if (stride < size) {
        return bwi_fail(error, BW_ERROR_OUT_OF_RANGE,
                        "its elements take %u bytes, more than bufferViews[%u].byteStride", size,
                        view);
    }
    uint32_t offset = gltf_whole(object, "byteOffset", 0);
    unsigned long long end = offset + (count - 1) * stride + size;
    if (end > bytes.size) {
        return bwi_fail(error, BW_ERROR_BAD_INDEX,
                        "its %u elements end at byte %llu of bufferViews[%u], which has %zu", count,
                        end, view, bytes.size);
    }
    *run = (element_run){bytes.data + offset, (size_t)stride};
    return BW_OK;
}

static float to_float(uint32_t bits, const element_format *format) {
    if (format->component_type == GLTF_FLOAT) {
        float value;
        memcpy(&value, &bits, sizeof value);
        return value;
    }
    double range = (double)(1ULL << 8 * format->component_size);
    if (is_unsigned(format->component_type)) {
        return (float)(format->normalised ? bits / (range - 1) : bits);
    }
    double value = bits < range / 2 ? bits : bits - range;
    return format->normalised ? max_float((float)(value / (range / 2 - 1)), -1) : (float)value;
}

static void unpack_element(const unpacking *output, const uint8_t *data, uint32_t element) {
    const element_format *format = &output->format;
    uint32_t at = element * output->width;
    for (uint32_t column = 0; column < format->columns; column++, data += format->column_size) {
        for (uint32_t row = 0; row < format->rows; row++, at++) {
            uint32_t bits = bytes_load(data + row * format->component_size, format->component_size);
            if (output->floats) {
                output->floats[at] = to_float(bits, format);
            } else {
                output->integers[at] = bits;
            }
        }
    }
}

static bw_status unpack_sparse(const gltf_document *document, const json_t *sparse,
                               const unpacking *output, bw_error *error) {
    uint32_t count = gltf_whole(sparse, "count", 0);
    const json_t *index_object = json_object_get(sparse, "indices");
    element_format index_format = {0};
    element_run indices = {0};
    element_run values = {0};
    bw_status status = read_format(index_object, &index_format, error);
    if (status == BW_OK && (count == 0 || !is_unsigned(index_format.component_type))) {
        status = bwi_fail(error, BW_ERROR_WRONG_TYPE, "it needs unsigned indices, and a count");
    }
    if (status == BW_OK) {
        status = locate(document, index_object, &index_format, count, &indices, error);
    }
    if (status == BW_OK) {
        status = locate(document, json_object_get(sparse, "values"), &output->format, count,
                        &values, error);
    }
    for (uint32_t i = 0; i < count && status == BW_OK; i++) {
        uint32_t element =
            bytes_load(indices.data + i * indices.stride, index_format.component_size);
        if (element >= output->count) {
            return bwi_fail(error, BW_ERROR_BAD_INDEX, "it replaces element %u, of %u", element,
                            output->count);
        }
        unpack_element(output, values.data + i * values.stride, element);
    }
    return status;
}

static bw_status measure(const json_t *accessor, bool integers, unpacking *output,
                         bw_error *error) {
    if (!accessor) {
        return bwi_fail(error, BW_ERROR_BAD_INDEX, "there is no such accessor");
    }
    bw_status status = read_format(accessor, &output->format, error);
    if (status != BW_OK) {
        return status;
    }
    output->count = gltf_whole(accessor, "count", 0);
    output->width = output->format.rows * output->format.columns;
    if (integers && !is_unsigned(output->format.component_type)) {
        return bwi_fail(error, BW_ERROR_WRONG_TYPE, "it must hold unsigned integers");
    }
    if (output->count == 0) {
        return bwi_fail(error, BW_ERROR_MISSING, "it has no elements");
    }
    if ((uint64_t)output->count * output->width > MAX_ASSET_NUMBERS) {
        return bwi_fail(error, BW_ERROR_LIMIT, "its %u elements pass the limit of %d numbers",
                        output->count, MAX_ASSET_NUMBERS);
    }
    return BW_OK;
}

// An accessor with no view is all zeros, but for what its sparse part replaces.
static bw_status unpack(const gltf_document *document, const json_t *accessor, bool integers,
                        bwi_arena *arena, unpacking *output, bw_error *error) {
    element_run run = {0};
    bw_status status = measure(accessor, integers, output, error);
    if (status == BW_OK && json_object_get(accessor, "bufferView")) {
        status = locate(document, accessor, &output->format, output->count, &run, error);
    }
    if (status != BW_OK) {
        return status;
    }
    if (integers) {
        output->integers = bwi_new(arena, uint32_t, output->count * output->width);
    } else {
        output->floats = bwi_new(arena, float, output->count * output->width);
    }
    if (!output->integers && !output->floats) {
        return bwi_fail_memory(error);
    }
    for (uint32_t element = 0; run.data && element < output->count; element++) {
        unpack_element(output, run.data + element * run.stride, element);
    }
    const json_t *sparse = json_object_get(accessor, "sparse");
    status = sparse ? unpack_sparse(document, sparse, output, error) : BW_OK;
    if (status != BW_OK) {
        bwi_error_prefix(error, "sparse");
    }
    return status;
}

bw_status gltf_read_floats(const gltf_document *document, uint32_t accessor, bwi_arena *arena,
                           gltf_floats *floats, bw_error *error) {
    unpacking output = {0};
    bw_status status =
        unpack(document, gltf_item(document, "accessors", accessor), false, arena, &output, error);
    for (uint32_t element = 0; status == BW_OK && element < output.count; element++) {
        if (!bwi_floats_are_finite(output.floats + element * output.width, output.width)) {
            status = bwi_fail(error, BW_ERROR_NOT_FINITE, "element %u has a NaN or an infinity",
                              element);
        }
    }
    if (status != BW_OK) {
        bwi_error_prefix(error, "accessors[%u]", accessor);
        output = (unpacking){0};
    }
    *floats = (gltf_floats){output.floats, output.count, output.width};
    return status;
}

bw_status gltf_read_integers(const gltf_document *document, uint32_t accessor, bwi_arena *arena,
                             gltf_integers *integers, bw_error *error) {
    unpacking output = {0};
    bw_status status =
        unpack(document, gltf_item(document, "accessors", accessor), true, arena, &output, error);
    if (status != BW_OK) {
        bwi_error_prefix(error, "accessors[%u]", accessor);
        output = (unpacking){0};
    }
    *integers = (gltf_integers){output.integers, output.count, output.width};
    return status;
}

// Stores 4-byte values, floats or integers, in `size` bytes each.
static uint32_t append_components(gltf_document *document, const void *values, size_t count,
                                  uint32_t size, gltf_use use) {
    uint8_t *bytes = bwi_arena_allocate(&document->arena, count, size);
    if (!bytes) {
        return BW_NONE;
    }
    for (size_t i = 0; i < count; i++) {
        uint32_t bits;
        memcpy(&bits, (const char *)values + i * sizeof bits, sizeof bits);
        bytes_store(bytes + i * size, size, bits);
    }
    uint32_t view = gltf_append_view(document, (byte_span){bytes, count * size});
    bwi_arena_release(&document->arena, bytes);
    if (use != GLTF_USE_DATA && use != GLTF_USE_TIMES) {
        int target = use == GLTF_USE_INDICES ? GLTF_ELEMENT_ARRAY_BUFFER : GLTF_ARRAY_BUFFER;
        gltf_set(document, gltf_item(document, "bufferViews", view), "target",
                 json_integer(target));
    }
    return view;
}

static uint32_t append_accessor(gltf_document *document, uint32_t view, int component_type,
                                uint32_t count, uint32_t width) {
    uint32_t type = 0;
    while (type_names[type] && type_shapes[type].rows * type_shapes[type].columns != width) {
        type++;
    }
    json_t *accessor =
        json_pack("{s:I, s:i, s:I, s:s}", "bufferView", (json_int_t)view, "componentType",
                  component_type, "count", (json_int_t)count, "type", type_names[type]);
    uint32_t index = gltf_append(document, document->json, "accessors", accessor);
    return document->arena.failed ? BW_NONE : index;
}

static void state_bounds(gltf_document *document, json_t *accessor, const float *values,
                         uint32_t count, uint32_t width) {
    for (uint32_t component = 0; component < width; component++) {
        float lowest = INFINITY;
        float highest = -INFINITY;
        for (size_t element = 0; element < count; element++) {
            lowest = min_float(lowest, values[element * width + component]);
            highest = max_float(highest, values[element * width + component]);
        }
        gltf_append(document, accessor, "min", json_real(lowest));
        gltf_append(document, accessor, "max", json_real(highest));
    }
}

uint32_t gltf_append_floats(gltf_document *document, const float *values, uint32_t count,
                            uint32_t width, gltf_use use) {
    uint32_t view = append_components(document, values, (size_t)count * width, sizeof(float), use);
    uint32_t accessor = append_accessor(document, view, GLTF_FLOAT, count, width);
    if (accessor != BW_NONE && (use == GLTF_USE_TIMES || use == GLTF_USE_POSITIONS)) {
        state_bounds(document, gltf_item(document, "accessors", accessor), values, count, width);
    }
    return accessor;
}

uint32_t gltf_append_integers(gltf_document *document, const uint32_t *values, uint32_t count,
                              uint32_t width, gltf_use use) {
    size_t total = (size_t)count * width;
    // An index of 65535 would mean "restart" in 16 bits.
    bool wide = false;
    for (size_t i = 0; i < total; i++) {
        wide = wide || values[i] >= UINT16_MAX;
    }
    uint32_t view = append_components(document, values, total, wide ? 4 : 2, use);
    return append_accessor(document, view, wide ? GLTF_UNSIGNED_INT : GLTF_UNSIGNED_SHORT, count,
                           width);
}

// Reading an OBJ file's MTL libraries. A model is whole without them, so their faults are warnings.
#include "formats/obj_read.h"

#include "base/maths.h"
#include "formats/file.h"
#include "formats/obj_lines.h"
#include "formats/text.h"

#include <string.h>

typedef struct library_parser {
    obj_file *file;
    const char *path;
    obj_lines lines;
    asset_material *material; // Null while it is one that no face uses.
    bool has_opacity;
} library_parser;

static bw_status load_image(library_parser *parser, const char *path, uint32_t *number) {
    asset_reader *reader = parser->file->reader;
    bw_status status = obj_number_name(parser->file, &parser->file->images, path, number);
    if (status != BW_OK || *number < reader->result->image_count) {
        return status;
    }
    return asset_load_image(reader, parser->path, path, (byte_span){0}, number);
}

// Options come before the file's name: a dash and a word, then one word or up to three numbers.
static void take_texture_options(byte_span *rest, asset_material *material) {
    for (;;) {
        byte_span after = *rest;
        byte_span option = obj_take_word(&after);
        byte_span value = obj_take_word(&after);
        if (!bytes_start_with(option, "-") || value.size == 0) {
            return;
        }
        if (obj_word_is(option, "-clamp") && obj_word_is(value, "on")) {
            material->wrap[0] = material->wrap[1] = ASSET_CLAMP;
        }
        double number;
        do {
            *rest = after;
        } while (text_read_number(obj_take_word(&after), &number));
    }
}

static bw_status parse_texture(library_parser *parser) {
    asset_reader *reader = parser->file->reader;
    take_texture_options(&parser->lines.rest, parser->material);
    const char *path = obj_copy_name(parser->lines.rest, &reader->scratch);
    if (!path) {
        return bwi_fail_memory(reader->error);
    }
    return path[0] ? load_image(parser, path, &parser->material->image) : BW_OK;
}

// "Kd" is a linear colour or a grey, "d" is opacity, and "Tr" is its opposite.
static bw_status parse_color(library_parser *parser) {
    asset_reader *reader = parser->file->reader;
    float *color = parser->material->color;
    float numbers[3] = {0};
    uint32_t count;
    bw_status status = obj_take_numbers(&parser->lines.rest, numbers, 3, &count, reader->error);
    if (status != BW_OK || count == 0) {
        bwi_error_prefix(reader->error, "%.200s, line %u", parser->path, parser->lines.number);
        return asset_do_without(reader, status, "a colour");
    }
    if (obj_word_is(parser->lines.keyword, "Kd")) {
        for (uint32_t i = 0; i < 3; i++) {
            color[i] = clamp_float(numbers[count < 3 ? 0 : i], 0, 1);
        }
    } else if (obj_word_is(parser->lines.keyword, "d")) {
        color[3] = clamp_float(numbers[0], 0, 1);
        parser->has_opacity = true;
    } else if (!parser->has_opacity && numbers[0] < 1) {
        // Some exporters write opacity under this name, so 1 is not taken as invisible.
        color[3] = clamp_float(1 - numbers[0], 0, 1);
    }
    return BW_OK;
}

static bw_status parse_statement(library_parser *parser) {
    obj_file *file = parser->file;
    byte_span keyword = parser->lines.keyword;
    if (obj_word_is(keyword, "newmtl")) {
        const char *name = obj_copy_name(parser->lines.rest, &file->reader->scratch);
        uint32_t number = gltf_index(file->materials.numbers, name);
        parser->material = number == BW_NONE ? NULL : &file->looks[number];
        parser->has_opacity = false;
        return name ? BW_OK : bwi_fail_memory(file->reader->error);
    }
    if (!parser->material) {
        return BW_OK;
    }
    if (obj_word_is(keyword, "map_d")) {
        parser->material->alpha = ASSET_MASK;
    }
    if (obj_word_is(keyword, "Kd") || obj_word_is(keyword, "d") || obj_word_is(keyword, "Tr")) {
        return parse_color(parser);
    }
    return obj_word_is(keyword, "map_Kd") ? parse_texture(parser) : BW_OK;
}

static bw_status read_library(obj_file *file, const char *path) {
    asset_reader *reader = file->reader;
    library_parser parser = {file, .path = path};
    byte_span bytes;
    bw_status status = asset_read_beside(reader, "", path, &reader->scratch, &bytes);
    if (status == BW_OK) {
        status = asset_decode_text(reader, bytes, &parser.lines.text);
    }
    while (status == BW_OK && obj_next_statement(&parser.lines)) {
        status = parse_statement(&parser);
    }
    return status;
}

// The format lets one line list several libraries, and exporters write one with spaces in its name.
static bw_status read_libraries(obj_file *file, const char *line) {
    asset_reader *reader = file->reader;
    bw_status status = read_library(file, line);
    byte_span rest = {(const uint8_t *)line, strlen(line)};
    const char *first = obj_copy_name(obj_take_word(&rest), &reader->scratch);
    if (status == BW_OK || !first || rest.size == 0 || !file_has_extension(first, ".mtl")) {
        return asset_do_without(reader, status, "a material library");
    }
    status = BW_OK;
    for (const char *path = first; status == BW_OK && path && path[0];
         path = obj_copy_name(obj_take_word(&rest), &reader->scratch)) {
        status = asset_do_without(reader, read_library(file, path), "a material library");
    }
    return status;
}

// An image replaces "Kd" and is not tinted by it: Maya writes black beside one.
static void settle(asset_material *material, const asset *result) {
    if (material->image != BW_NONE && result->images[material->image].bytes.data) {
        vec3_store(material->color, vec3(1, 1, 1));
    }
    if (material->color[3] < 1) {
        material->alpha = ASSET_BLEND;
    }
}

bw_status obj_read_materials(obj_file *file) {
    file->looks = bwi_new(&file->reader->scratch, asset_material, file->materials.count);
    if (!file->looks) {
        return bwi_fail_memory(file->reader->error);
    }
    float grey = file->brightest > 0 ? 1 : 0.8f;
    for (uint32_t i = 0; i < file->materials.count; i++) {
        file->looks[i] = asset_plain_material(grey, grey, grey);
    }
    bw_status status = BW_OK;
    for (uint32_t i = 0; i < file->libraries.count && status == BW_OK; i++) {
        status = read_libraries(file, file->libraries.names[i]);
    }
    for (uint32_t i = 0; i < file->materials.count && status == BW_OK; i++) {
        settle(&file->looks[i], file->reader->result);
    }
    return status;
}

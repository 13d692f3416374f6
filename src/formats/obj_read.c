// Parsing an OBJ file's statements.
#include "formats/obj_read.h"

#include "base/maths.h"
#include "formats/file.h"
#include "formats/format_limits.h"
#include "formats/gltf_export.h"
#include "formats/obj_lines.h"
#include "formats/text.h"

#include <string.h>

static const char *const vertex_keywords[OBJ_KINDS] = {"v", "vt", "vn"};

// Statements that a mesh is whole without.
static const char *const idle_keywords[] = {
    "s",      "l",      "p",        "vp",       "mg",         "lod",       "bevel",
    "usemap", "maplib", "c_interp", "d_interp", "shadow_obj", "trace_obj",
};

// A name gets its number from its first face, so that one with no faces leaves no trace.
typedef struct current_name {
    const char *name;
    uint32_t number;
} current_name;

typedef struct obj_parser {
    obj_file *file;
    bwi_arena *arena;
    bw_error *error;
    obj_lines lines;
    const char *object; // Of the last "o", or else the file's own name.
    current_name group;
    current_name material;
    bool warned;
} obj_parser;

bw_status obj_number_name(obj_file *file, obj_names *list, const char *name, uint32_t *number) {
    asset_reader *reader = file->reader;
    *number = gltf_index(list->numbers, name);
    if (*number != BW_NONE) {
        return BW_OK;
    }
    if (list->count == BW_MAX_MESHES) {
        return bwi_fail(reader->error, BW_ERROR_LIMIT,
                        "there are more than the limit of %d objects, materials or files",
                        BW_MAX_MESHES);
    }
    list->numbers = list->numbers ? list->numbers : json_object();
    const char **names =
        bwi_arena_reserve(&reader->scratch, list->names, list->count + 1, sizeof *names);
    if (!names || json_object_set_new_nocheck(list->numbers, name, json_integer(list->count))) {
        return bwi_fail_memory(reader->error);
    }
    list->names = names;
    names[list->count] = name;
    *number = list->count++;
    return BW_OK;
}

// A position may be followed by a weight, which only curves use, or by a colour.
static bw_status parse_vertex(obj_parser *parser, int kind) {
    obj_file *file = parser->file;
    float numbers[6] = {0};
    uint32_t count;
    bw_status status = obj_take_numbers(&parser->lines.rest, numbers, 6, &count, parser->error);
    if (status != BW_OK) {
        return status;
    }
    bool colored = kind == OBJ_POSITION && (count == 6 || count == 7);
    if (!colored && (count < (kind == OBJ_UV ? 1U : 3U) || count > 4)) {
        return bwi_fail(parser->error, BW_ERROR_COUNT_MISMATCH, "\"%s\" has %u numbers, not %d",
                        vertex_keywords[kind], count, kind == OBJ_UV ? 2 : 3);
    }
    obj_vertex *vertices = bwi_arena_reserve(parser->arena, file->vertices[kind],
                                             file->vertex_counts[kind] + 1, sizeof *vertices);
    if (!vertices) {
        return bwi_fail_memory(parser->error);
    }
    bw_vec3 color = colored ? vec3_max(vec3_load(numbers + 3), vec3(0, 0, 0)) : vec3(-1, -1, -1);
    file->brightest = max_float(max_float(file->brightest, color.x), max_float(color.y, color.z));
    file->vertices[kind] = vertices;
    vertices[file->vertex_counts[kind]++] = (obj_vertex){vec3_load(numbers), color};
    return BW_OK;
}

// A negative index counts back from here. A positive one may point ahead, and is checked later.
static bw_status parse_index(const obj_parser *parser, byte_span text, int kind, uint32_t *index) {
    double number;
    if (!text_read_number(text, &number) || number != floor(number) ||
        memchr(text.data, ',', text.size)) {
        return bwi_fail(parser->error, BW_ERROR_CORRUPT, "\"%.*s\" is not the number of a \"%s\"",
                        obj_quoted_length(text), text.data, vertex_keywords[kind]);
    }
    uint32_t count = parser->file->vertex_counts[kind];
    double absolute = number < 0 ? count + 1 + number : number;
    if (absolute < 1 || absolute > MAX_OBJ_ELEMENTS) {
        return bwi_fail(parser->error, BW_ERROR_BAD_INDEX,
                        "the face uses \"%s\" %.15g, of %u so far, counted from 1",
                        vertex_keywords[kind], number, count);
    }
    *index = (uint32_t)absolute;
    return BW_OK;
}

// As "v", "v/vt", "v//vn" or "v/vt/vn".
static bw_status parse_corner(obj_parser *parser, byte_span word) {
    obj_file *file = parser->file;
    obj_corner corner = {0};
    for (int kind = 0; kind < OBJ_KINDS && word.size > 0; kind++) {
        const uint8_t *slash = kind == OBJ_NORMAL ? NULL : memchr(word.data, '/', word.size);
        byte_span text = {word.data, slash ? (size_t)(slash - word.data) : word.size};
        bw_status status = text.size > 0 || kind == OBJ_POSITION
                               ? parse_index(parser, text, kind, &corner.indices[kind])
                               : BW_OK;
        if (status != BW_OK) {
            return status;
        }
        word = slash ? (byte_span){slash + 1, word.size - text.size - 1} : (byte_span){0};
    }
    obj_corner *corners =
        bwi_arena_reserve(parser->arena, file->corners, file->corner_count + 1, sizeof *corners);
    if (!corners) {
        return bwi_fail_memory(parser->error);
    }
    file->corners = corners;
    corners[file->corner_count++] = corner;
    return BW_OK;
}

static bw_status number_current(obj_file *file, obj_names *list, current_name *current) {
    return current->number == BW_NONE ? obj_number_name(file, list, current->name, &current->number)
                                      : BW_OK;
}

static bw_status parse_face(obj_parser *parser) {
    obj_file *file = parser->file;
    uint32_t first = file->corner_count;
    bw_status status = number_current(file, &file->objects, &parser->group);
    if (status == BW_OK) {
        status = number_current(file, &file->materials, &parser->material);
    }
    for (byte_span word; status == BW_OK && (word = obj_take_word(&parser->lines.rest)).size > 0;) {
        status = parse_corner(parser, word);
    }
    if (status != BW_OK) {
        return status;
    }
    uint32_t count = file->corner_count - first;
    if (count < 3) {
        return bwi_fail(parser->error, BW_ERROR_COUNT_MISMATCH,
                        "the face has %u corners, and needs at least 3", count);
    }
    obj_face *faces =
        bwi_arena_reserve(parser->arena, file->faces, file->face_count + 1, sizeof *faces);
    if (!faces) {
        return bwi_fail_memory(parser->error);
    }
    file->faces = faces;
    faces[file->face_count++] = (obj_face){first, count, parser->group.number,
                                           parser->material.number, parser->lines.number};
    return BW_OK;
}

// What exporters write for "none".
static bool is_no_name(const char *name) {
    return !name[0] || strcmp(name, "(null)") == 0;
}

static bw_status parse_name(obj_parser *parser) {
    byte_span keyword = parser->lines.keyword;
    const char *name = obj_copy_name(parser->lines.rest, parser->arena);
    if (!name) {
        return bwi_fail_memory(parser->error);
    }
    if (obj_word_is(keyword, "mtllib")) {
        uint32_t number;
        return name[0] ? obj_number_name(parser->file, &parser->file->libraries, name, &number)
                       : BW_OK;
    }
    if (obj_word_is(keyword, "usemtl")) {
        parser->material = (current_name){is_no_name(name) ? "" : name, BW_NONE};
        return BW_OK;
    }
    if (obj_word_is(keyword, "o") && !is_no_name(name)) {
        parser->object = name;
    }
    bool unnamed = is_no_name(name) || strcmp(name, "default") == 0;
    parser->group = (current_name){unnamed ? parser->object : name, BW_NONE};
    return BW_OK;
}

static void skip_statement(obj_parser *parser) {
    byte_span keyword = parser->lines.keyword;
    for (size_t i = 0; i < sizeof idle_keywords / sizeof *idle_keywords; i++) {
        if (obj_word_is(keyword, idle_keywords[i])) {
            return;
        }
    }
    if (!parser->warned) {
        asset_warn(parser->file->reader->result,
                   "line %u: billow does not read \"%.*s\", and skips lines such as this",
                   parser->lines.number, obj_quoted_length(keyword), keyword.data);
    }
    parser->warned = true;
}

static bool is_face(byte_span keyword) {
    return obj_word_is(keyword, "f") || obj_word_is(keyword, "fo");
}

// A parsed file takes far more memory than its text, so one that is long enough to pass a limit is
// counted first. A corner takes at least 2 bytes, and a vertex 5.
static bw_status check_size(byte_span text, bw_error *error) {
    obj_lines lines = {.text = text};
    uint32_t counts[OBJ_KINDS] = {0};
    uint32_t corner_count = 0;
    while (text.size / 2 > MAX_OBJ_CORNERS && obj_next_statement(&lines)) {
        for (int kind = 0; kind < OBJ_KINDS; kind++) {
            if (obj_word_is(lines.keyword, vertex_keywords[kind]) &&
                ++counts[kind] > MAX_OBJ_ELEMENTS) {
                return bwi_fail(error, BW_ERROR_LIMIT,
                                "line %u: there are more than the limit of %d \"%s\"", lines.number,
                                MAX_OBJ_ELEMENTS, vertex_keywords[kind]);
            }
        }
        for (bool face = is_face(lines.keyword); face && obj_take_word(&lines.rest).size > 0;) {
            if (++corner_count > MAX_OBJ_CORNERS) {
                return bwi_fail(error, BW_ERROR_LIMIT,
                                "line %u: the faces have more than the limit of %d corners",
                                lines.number, MAX_OBJ_CORNERS);
            }
        }
    }
    return BW_OK;
}

static bw_status parse_statement(obj_parser *parser) {
    byte_span keyword = parser->lines.keyword;
    for (int kind = 0; kind < OBJ_KINDS; kind++) {
        if (obj_word_is(keyword, vertex_keywords[kind])) {
            return parse_vertex(parser, kind);
        }
    }
    if (is_face(keyword)) {
        return parse_face(parser);
    }
    if (obj_word_is(keyword, "o") || obj_word_is(keyword, "g") || obj_word_is(keyword, "usemtl") ||
        obj_word_is(keyword, "mtllib")) {
        return parse_name(parser);
    }
    skip_statement(parser);
    return BW_OK;
}

static bw_status parse_file(obj_file *file, byte_span text) {
    asset_reader *reader = file->reader;
    const char *name = asset_file_stem(reader);
    obj_parser parser = {file, &reader->scratch, reader->error, {.text = text},
                         name, {name, BW_NONE},  {"", BW_NONE}, false};
    while (obj_next_statement(&parser.lines)) {
        bw_status status = parse_statement(&parser);
        if (status != BW_OK) {
            bwi_error_prefix(reader->error, "line %u", parser.lines.number);
            return status;
        }
    }
    return file->face_count > 0 ? BW_OK
                                : bwi_fail(reader->error, BW_ERROR_MISSING,
                                           "it has no faces: no line starts with \"f\"");
}

bw_status obj_read(asset_reader *reader, byte_span text) {
    obj_file file = {.reader = reader};
    bw_status status = check_size(text, reader->error);
    if (status == BW_OK) {
        status = parse_file(&file, text);
    }
    if (status == BW_OK) {
        status = obj_read_materials(&file);
    }
    if (status == BW_OK) {
        status = obj_build_model(&file);
    }
    json_decref(file.objects.numbers);
    json_decref(file.materials.numbers);
    json_decref(file.libraries.numbers);
    json_decref(file.images.numbers);
    return status == BW_OK ? gltf_export(reader->result, reader->error) : status;
}

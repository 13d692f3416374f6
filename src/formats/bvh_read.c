// Parsing BVH. Its lines and words are those of OBJ, but only a name cares where a line ends.
#include "formats/bvh_file.h"
#include "formats/format_limits.h"
#include "formats/gltf_export.h"
#include "formats/obj_lines.h"
#include "formats/text.h"

#include <float.h>
#include <math.h>
#include <string.h>

typedef struct bvh_parser {
    asset_reader *reader;
    obj_lines lines;
    bvh_file file;
    uint32_t open; // The joint whose braces the parser is in.
} bvh_parser;

// Empty at the end of the file. A brace or a colon is a word even with no space beside it.
static byte_span next_word(obj_lines *lines) {
    byte_span word = obj_take_word(&lines->rest);
    if (word.size == 0 && obj_next_statement(lines)) {
        word = lines->keyword;
    }
    for (size_t i = 0; i < word.size; i++) {
        if (word.data[i] == '{' || word.data[i] == '}' || word.data[i] == ':') {
            size_t kept = i == 0 ? 1 : i;
            lines->rest = (byte_span){word.data + kept, lines->rest.size + word.size - kept};
            word.size = kept;
        }
    }
    return word;
}

bool bvh_starts(byte_span text) {
    obj_lines lines = {.text = text};
    return obj_word_is(next_word(&lines), "HIERARCHY");
}

static bw_status unexpected(const bvh_parser *parser, byte_span word, const char *wanted) {
    if (word.size == 0) {
        return bwi_fail(parser->reader->error, BW_ERROR_TRUNCATED,
                        "the file ends where %s should be", wanted);
    }
    return bwi_fail(parser->reader->error, BW_ERROR_CORRUPT, "\"%.*s\" is where %s should be",
                    obj_quoted_length(word), word.data, wanted);
}

// Passes over a colon before the word.
static byte_span next_value(obj_lines *lines) {
    byte_span word = next_word(lines);
    return obj_word_is(word, ":") ? next_word(lines) : word;
}

static bw_status expect(bvh_parser *parser, const char *keyword) {
    byte_span word = next_word(&parser->lines);
    return obj_word_is(word, keyword) ? BW_OK : unexpected(parser, word, keyword);
}

static bw_status read_number(bvh_parser *parser, double *number) {
    byte_span word = next_value(&parser->lines);
    bool read = word.size > 0 && text_read_number(word, number) && fabs(*number) <= FLT_MAX;
    return read ? BW_OK : unexpected(parser, word, "a finite number");
}

static bw_status read_floats(bvh_parser *parser, float *floats, size_t count) {
    bw_status status = BW_OK;
    for (size_t i = 0; status == BW_OK && i < count; i++) {
        double number = 0;
        status = read_number(parser, &number);
        floats[i] = status == BW_OK ? (float)number : 0;
    }
    return status;
}

static bw_status read_count(bvh_parser *parser, const char *what, uint32_t most, uint32_t *count) {
    double number = 0;
    bw_status status = read_number(parser, &number);
    if (status != BW_OK) {
        return status;
    }
    if (number < 0 || number != floor(number) || number > most) {
        return bwi_fail(parser->reader->error, number > most ? BW_ERROR_LIMIT : BW_ERROR_CORRUPT,
                        "there are %.10g %s, and there may be from 0 to %u", number, what, most);
    }
    *count = (uint32_t)number;
    return BW_OK;
}

// A name is the rest of its line, up to any brace. An end site is named after its joint.
static const char *take_name(bvh_parser *parser, bool is_end) {
    byte_span *rest = &parser->lines.rest;
    const uint8_t *brace = memchr(rest->data, '{', rest->size);
    byte_span text = {rest->data, brace ? (size_t)(brace - rest->data) : rest->size};
    *rest = (byte_span){rest->data + text.size, rest->size - text.size};
    if (!is_end) {
        return obj_copy_name(text, &parser->reader->scratch);
    }
    byte_buffer name = {.arena = &parser->reader->scratch};
    bytes_print(&name, "%.200s_end", parser->file.joints[parser->open].name);
    return (const char *)name.data;
}

static bw_status open_joint(bvh_parser *parser, bool is_end) {
    bvh_file *file = &parser->file;
    if (file->joint_count == BW_MAX_JOINTS) {
        return bwi_fail(parser->reader->error, BW_ERROR_LIMIT, "there are more than %d joints",
                        BW_MAX_JOINTS);
    }
    const char *name = take_name(parser, is_end);
    bvh_joint *joints = bwi_arena_reserve(&parser->reader->scratch, file->joints,
                                          file->joint_count + 1, sizeof *joints);
    if (!name || !joints) {
        return bwi_fail_memory(parser->reader->error);
    }
    file->joints = joints;
    joints[file->joint_count] = (bvh_joint){.name = name, .parent = parser->open};
    parser->open = file->joint_count++;
    return expect(parser, "{");
}

static bw_status read_channels(bvh_parser *parser, bvh_joint *joint) {
    static const char *const names[BVH_MAX_CHANNELS] = {"Xposition", "Yposition", "Zposition",
                                                        "Xrotation", "Yrotation", "Zrotation",
                                                        "Xscale",    "Yscale",    "Zscale"};
    bw_status status = read_count(parser, "channels", BVH_MAX_CHANNELS, &joint->channel_count);
    for (uint32_t i = 0; status == BW_OK && i < joint->channel_count; i++) {
        byte_span word = next_word(&parser->lines);
        uint8_t channel = 0;
        while (channel < BVH_MAX_CHANNELS && !obj_word_is(word, names[channel])) {
            channel++;
        }
        joint->channels[i] = channel;
        if (channel == BVH_MAX_CHANNELS) {
            status = unexpected(parser, word, "a channel such as Xrotation");
        }
    }
    joint->first_column = parser->file.column_count;
    parser->file.column_count += joint->channel_count;
    return status;
}

static bw_status read_joint_statement(bvh_parser *parser, byte_span word) {
    bvh_joint *joint = &parser->file.joints[parser->open];
    if (obj_word_is(word, "JOINT") || obj_word_is(word, "End") || obj_word_is(word, "EndSite")) {
        return open_joint(parser, !obj_word_is(word, "JOINT"));
    }
    if (obj_word_is(word, "OFFSET")) {
        return read_floats(parser, joint->offset, 3);
    }
    if (obj_word_is(word, "CHANNELS") && joint->channel_count == 0) {
        return read_channels(parser, joint);
    }
    if (obj_word_is(word, "}")) {
        parser->open = joint->parent;
        return BW_OK;
    }
    return unexpected(parser, word, "JOINT, End Site, OFFSET, CHANNELS or }");
}

static bw_status read_hierarchy(bvh_parser *parser) {
    bw_status status = expect(parser, "HIERARCHY");
    while (status == BW_OK) {
        byte_span word = next_word(&parser->lines);
        bool has_root = parser->file.joint_count > 0;
        if (parser->open != BW_NONE) {
            status = read_joint_statement(parser, word);
        } else if (obj_word_is(word, "ROOT")) {
            status = open_joint(parser, false);
        } else if (has_root && obj_word_is(word, "MOTION")) {
            break;
        } else {
            status = unexpected(parser, word, has_root ? "MOTION" : "ROOT");
        }
    }
    return status;
}

static bw_status read_timing(bvh_parser *parser) {
    bvh_file *file = &parser->file;
    uint32_t most = MAX_BVH_NUMBERS / (file->column_count > 0 ? file->column_count : 1);
    bw_status status = expect(parser, "Frames");
    if (status == BW_OK) {
        status = read_count(parser, "frames", most, &file->frame_count);
    }
    if (status == BW_OK) {
        status = expect(parser, "Frame");
    }
    if (status == BW_OK) {
        status = expect(parser, "Time");
    }
    if (status == BW_OK) {
        status = read_number(parser, &file->frame_time);
    }
    if (status == BW_OK && file->frame_count > 1 && !(file->frame_time > 0)) {
        return bwi_fail(parser->reader->error, BW_ERROR_OUT_OF_RANGE,
                        "the frame time is %g, and must be above 0", file->frame_time);
    }
    return status;
}

static bool has_more(const bvh_parser *parser) {
    obj_lines ahead = parser->lines;
    return next_word(&ahead).size > 0;
}

// A frame may run over several lines, but one that ends within a line has the wrong columns.
static bw_status read_frame(bvh_parser *parser, uint32_t frame) {
    bvh_file *file = &parser->file;
    size_t columns = file->column_count;
    float *numbers = bwi_arena_reserve(&parser->reader->scratch, file->numbers,
                                       (frame + 1) * columns, sizeof *numbers);
    if (!numbers) {
        return bwi_fail_memory(parser->reader->error);
    }
    file->numbers = numbers;
    bw_status status = read_floats(parser, numbers + frame * columns, columns);
    if (status == BW_OK && obj_take_word(&parser->lines.rest).size > 0) {
        return bwi_fail(parser->reader->error, BW_ERROR_COUNT_MISMATCH,
                        "frame %u does not have one number for each of the %zu channels", frame + 1,
                        columns);
    }
    return status;
}

// People cut and add frames in a text editor, and leave the count as it was.
static bw_status read_frames(bvh_parser *parser) {
    bvh_file *file = &parser->file;
    bw_status status = BW_OK;
    uint32_t frame = 0;
    for (;
         status == BW_OK && file->column_count > 0 && frame < file->frame_count && has_more(parser);
         frame++) {
        status = read_frame(parser, frame);
    }
    if (status == BW_OK && (frame < file->frame_count || has_more(parser))) {
        asset_warn(parser->reader->result, "the BVH states %u frames and has %s, so %u are read",
                   file->frame_count, frame < file->frame_count ? "fewer" : "more", frame);
    }
    file->frame_count = frame;
    return status;
}

bw_status bvh_read(asset_reader *reader, byte_span text) {
    bvh_parser parser = {reader, {.text = text}, .open = BW_NONE};
    bw_status status = read_hierarchy(&parser);
    if (status == BW_OK) {
        status = read_timing(&parser);
    }
    if (status == BW_OK) {
        status = read_frames(&parser);
    }
    if (status != BW_OK) {
        bwi_error_prefix(reader->error, "line %u", parser.lines.number);
        return status;
    }
    status = bvh_build_model(reader, parser.file);
    return status == BW_OK ? gltf_export(reader->result, reader->error) : status;
}

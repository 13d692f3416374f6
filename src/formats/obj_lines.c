#include "formats/obj_lines.h"

#include "formats/text.h"

#include <float.h>
#include <math.h>
#include <string.h>
#include <strings.h>

static byte_span drop(byte_span text, size_t size) {
    return (byte_span){text.data + size, text.size - size};
}

static bool is_line_end(uint8_t byte) {
    return byte == '\n' || byte == '\r';
}

// The size of the space at the front of some text, or 0. A continuation is a space, and so is the
// no-break space that a web page leaves in copied text.
static size_t space_size(byte_span text) {
    if (text.data[0] != '\\') {
        return text.data[0] == 0xc2 && text.size > 1 && text.data[1] == 0xa0 ? 2
                                                                             : text.data[0] <= ' ';
    }
    size_t end = 1;
    while (end < text.size && (text.data[end] == ' ' || text.data[end] == '\t')) {
        end++;
    }
    return end == text.size || is_line_end(text.data[end]) ? end : 0;
}

static byte_span skip_spaces(byte_span text) {
    for (size_t size; text.size > 0 && (size = space_size(text)) > 0;) {
        text = drop(text, size);
    }
    return text;
}

byte_span obj_take_word(byte_span *rest) {
    *rest = skip_spaces(*rest);
    byte_span word = {rest->data, 0};
    if (rest->size > 0 && rest->data[0] == '#') {
        rest->size = 0;
    }
    for (; rest->size > 0 && space_size(*rest) == 0; *rest = drop(*rest, 1)) {
        word.size++;
    }
    return word;
}

// CRLF that a Windows program has converted again is CR CR LF.
static size_t ending_size(byte_span text) {
    if (bytes_start_with(text, "\r\r\n")) {
        return 3;
    }
    return bytes_start_with(text, "\r\n") ? 2 : text.size > 0;
}

// Takes a line, and says whether the statement goes on. A comment may end in a Windows folder.
static bool take_line(obj_lines *lines) {
    byte_span text = lines->text;
    size_t end = 0;
    uint8_t last = 0;
    bool comment = false;
    for (; end < text.size && !is_line_end(text.data[end]); end++) {
        comment = comment || text.data[end] == '#';
        last = text.data[end] > ' ' ? text.data[end] : last;
    }
    lines->text = drop(text, end + ending_size(drop(text, end)));
    lines->passed++;
    return last == '\\' && !comment && lines->text.size > 0;
}

bool obj_next_statement(obj_lines *lines) {
    while (lines->text.size > 0) {
        const uint8_t *start = lines->text.data;
        lines->number = lines->passed + 1;
        while (take_line(lines)) {
        }
        lines->rest = (byte_span){start, (size_t)(lines->text.data - start)};
        lines->keyword = obj_take_word(&lines->rest);
        if (lines->keyword.size > 0) {
            return true;
        }
    }
    return false;
}

bool obj_word_is(byte_span word, const char *text) {
    return word.size == strlen(text) && strncasecmp((const char *)word.data, text, word.size) == 0;
}

const char *obj_copy_name(byte_span text, bwi_arena *arena) {
    char *name = bwi_new(arena, char, text.size + 1);
    size_t length = 0;
    for (text = skip_spaces(text); name && text.size > 0;) {
        byte_span after = skip_spaces(text);
        size_t gap = text.size - after.size;
        if (gap == 0) {
            name[length++] = (char)text.data[0];
            after = drop(text, 1);
        } else if (after.size > 0) {
            bool plain = !memchr(text.data, '\\', gap) && !memchr(text.data, 0, gap);
            memcpy(name + length, plain ? (const void *)text.data : " ", plain ? gap : 1);
            length += plain ? gap : 1;
        }
        text = after;
    }
    return name;
}

int obj_quoted_length(byte_span word) {
    size_t length = word.size < 40 ? word.size : 40;
    while (length > 0 && length < word.size && (word.data[length] & 0xc0U) == 0x80) {
        length--;
    }
    return (int)length;
}

bw_status obj_take_numbers(byte_span *rest, float *numbers, uint32_t room, uint32_t *count,
                           bw_error *error) {
    *count = 0;
    for (byte_span word; (word = obj_take_word(rest)).size > 0; ++*count) {
        double number;
        bool is_number = text_read_number(word, &number);
        if (!is_number || !(fabs(number) <= FLT_MAX)) {
            return bwi_fail(error, is_number ? BW_ERROR_NOT_FINITE : BW_ERROR_CORRUPT,
                            "\"%.*s\" is not a finite number", obj_quoted_length(word), word.data);
        }
        if (*count < room) {
            numbers[*count] = (float)number;
        }
    }
    return BW_OK;
}

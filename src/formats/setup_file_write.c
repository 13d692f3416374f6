// A setup as JSON, laid out as a person would: a key a line, and short lists kept on one.
#include "formats/setup_file.h"

#include "formats/file.h"
#include "formats/text.h"

enum { LINE_WIDTH = 100, INDENT = 2 };

typedef struct setup_printer {
    const bw_setup *setup;
    byte_buffer *text;
    size_t line_start;
} setup_printer;

static void print_string(byte_buffer *text, const char *string) {
    bytes_append_text(text, "\"");
    for (; *string; string++) {
        if (*string == '"' || *string == '\\') {
            bytes_print(text, "\\%c", *string);
        } else if ((unsigned char)*string < ' ') {
            bytes_print(text, "\\u%04x", (unsigned)*string);
        } else {
            bytes_append(text, string, 1);
        }
    }
    bytes_append_text(text, "\"");
}

static void start_line(setup_printer *printer, int depth) {
    bytes_append_text(printer->text, "\n");
    printer->line_start = printer->text->size;
    bytes_print(printer->text, "%*s", INDENT * depth, "");
}

// Leaves room for a comma.
static bool line_fits(const setup_printer *printer) {
    return printer->text->size - printer->line_start < LINE_WIDTH;
}

static void print_key(const setup_printer *printer, bw_value parent, bw_value child) {
    if (bw_setup_type(printer->setup, parent) == BW_VALUE_OBJECT) {
        print_string(printer->text, bw_setup_key(printer->setup, child));
        bytes_append_text(printer->text, ": ");
    }
}

// Prints a value on this line. Returns false, part way, when it holds an object or does not fit.
static bool print_flat(const setup_printer *printer, bw_value value) {
    const bw_setup *setup = printer->setup;
    bw_value_type type = bw_setup_type(setup, value);
    if (type == BW_VALUE_NUMBER) {
        text_print_number(printer->text, bw_setup_number(setup, value));
    } else if (type == BW_VALUE_TEXT) {
        print_string(printer->text, bw_setup_text(setup, value));
    } else if (type == BW_VALUE_BOOLEAN) {
        bytes_append_text(printer->text, bw_setup_boolean(setup, value) ? "true" : "false");
    } else {
        bytes_append_text(printer->text, type == BW_VALUE_OBJECT ? "{" : "[");
        for (uint32_t i = 0; i < bw_setup_count(setup, value); i++) {
            bw_value child = bw_setup_at(setup, value, i);
            bytes_append_text(printer->text, i > 0 ? ", " : "");
            print_key(printer, value, child);
            if (bw_setup_type(setup, child) == BW_VALUE_OBJECT || !print_flat(printer, child)) {
                return false;
            }
        }
        bytes_append_text(printer->text, type == BW_VALUE_OBJECT ? "}" : "]");
    }
    return line_fits(printer);
}

// Prints a value after a gap on this line if it all fits, and otherwise prints nothing.
static bool try_flat(const setup_printer *printer, const char *gap, bw_value value) {
    size_t size = printer->text->size;
    bytes_append_text(printer->text, gap);
    bool fits = print_flat(printer, value);
    if (!fits) {
        bytes_shorten(printer->text, size);
    }
    return fits;
}

static void print_spread(setup_printer *printer, bw_value value, int depth);

// An object under a key gets a line for each of its own keys, so that they are easy to add to.
static void print_child(setup_printer *printer, bw_value parent, bw_value child, int depth) {
    const bw_setup *setup = printer->setup;
    start_line(printer, depth);
    print_key(printer, parent, child);
    bool section = bw_setup_type(setup, parent) == BW_VALUE_OBJECT &&
                   bw_setup_type(setup, child) == BW_VALUE_OBJECT;
    if (bw_setup_count(setup, child) == 0) {
        print_flat(printer, child);
    } else if (section || !try_flat(printer, "", child)) {
        print_spread(printer, child, depth);
    }
}

// Numbers in a list fill their lines, and everything else has a line to itself.
static void print_spread(setup_printer *printer, bw_value value, int depth) {
    const bw_setup *setup = printer->setup;
    bool is_list = bw_setup_type(setup, value) == BW_VALUE_LIST;
    bool after_number = false;
    bytes_append_text(printer->text, is_list ? "[" : "{");
    for (uint32_t i = 0; i < bw_setup_count(setup, value); i++) {
        bw_value child = bw_setup_at(setup, value, i);
        bool is_number = is_list && bw_setup_type(setup, child) == BW_VALUE_NUMBER;
        bytes_append_text(printer->text, i > 0 ? "," : "");
        if (!is_number || !after_number || !try_flat(printer, " ", child)) {
            print_child(printer, value, child, depth + 1);
        }
        after_number = is_number;
    }
    start_line(printer, depth);
    bytes_append_text(printer->text, is_list ? "]" : "}");
}

bw_status setup_file_print(const bw_setup *setup, byte_buffer *text, bw_error *error) {
    bw_status status = bw_setup_status(setup, error);
    if (status != BW_OK) {
        return status;
    }
    setup_printer printer = {setup, text, text->size};
    print_spread(&printer, bw_setup_root(setup), 0);
    bytes_append_text(text, "\n");
    return text->arena->failed ? bwi_fail_memory(error) : BW_OK;
}

bw_status setup_file_write(const bw_setup *setup, const char *path, bw_error *error) {
    bwi_arena arena;
    bwi_arena_init(&arena, NULL, NULL);
    byte_buffer text = {.arena = &arena};
    bw_status status = setup_file_print(setup, &text, error);
    if (status == BW_OK) {
        status = file_write(path, text.data, text.size, error);
    }
    bwi_arena_free(&arena);
    return status;
}

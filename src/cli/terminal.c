#include "cli/terminal.h"

#include "base/clock.h"
#include "base/maths.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

enum { LONGEST_TEXT = 4096, PROGRESS_BAR = 20, PROGRESS_LABEL = 48 };

#define PROGRESS_INTERVAL 0.1 // seconds

static struct {
    bool enabled;
    bool showing;
    double shown_at;
} progress;

// The bytes in the UTF-8 character at `text`, or 0 if it is broken or a control character.
static int printable_length(const unsigned char *text) {
    if (text[0] < 0x80) {
        return text[0] >= ' ' && text[0] != 0x7f;
    }
    static const uint32_t lowest[] = {0, 0, 0xa0, 0x800, 0x10000};
    int length = text[0] >= 0xf0 ? 4 : text[0] >= 0xe0 ? 3 : 2;
    uint32_t code = text[0] & (0x7fU >> length);
    for (int i = 1; i < length; i++) {
        if ((text[i] & 0xc0U) != 0x80U) {
            return 0;
        }
        code = code << 6 | (text[i] & 0x3fU);
    }
    return text[0] >= 0xc0 && text[0] <= 0xf4 && code >= lowest[length] ? length : 0;
}

static int put_escaped(FILE *stream, const char *text, const char *end) {
    int characters = 0;
    while (text < end) {
        int length = printable_length((const unsigned char *)text);
        if (length > 0) {
            fwrite(text, 1, (size_t)length, stream);
            text += length;
            characters++;
        } else {
            characters += fprintf(stream, "\\x%02x", (unsigned char)*text++);
        }
    }
    return characters;
}

static int BWI_PRINTF(2, 0) print_list(FILE *stream, const char *format, va_list arguments) {
    cli_progress_end();
    char text[LONGEST_TEXT];
    vsnprintf(text, sizeof text, format, arguments);
    const char *start = text + strspn(format, "\n");
    const char *end = text + strlen(text);
    for (size_t i = strlen(format); i > 0 && format[i - 1] == '\n'; i--) {
        end -= end > start && end[-1] == '\n';
    }
    fwrite(text, 1, (size_t)(start - text), stream);
    int characters = put_escaped(stream, start, end);
    fputs(end, stream);
    return characters;
}

int cli_print(FILE *stream, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    int characters = print_list(stream, format, arguments);
    va_end(arguments);
    return characters;
}

void cli_line(FILE *stream, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    print_list(stream, format, arguments);
    va_end(arguments);
    fputc('\n', stream);
}

void cli_print_json(json_t *value) {
    cli_progress_end();
    json_dumpf(value, stdout, JSON_INDENT(2) | JSON_ENSURE_ASCII | JSON_REAL_PRECISION(7));
    fputc('\n', stdout);
    json_decref(value);
}

void cli_progress(double fraction, const char *format, ...) {
    if (!progress.enabled || bwi_seconds() - progress.shown_at < PROGRESS_INTERVAL) {
        return;
    }
    char label[PROGRESS_LABEL];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(label, sizeof label, format, arguments);
    va_end(arguments);

    float done = clamp_float((float)fraction, 0, 1);
    fprintf(stderr, "\r[%-*.*s] %3d%% ", PROGRESS_BAR, (int)(done * PROGRESS_BAR),
            "====================", (int)(done * 100));
    put_escaped(stderr, label, label + strlen(label));
    fputs("\033[K", stderr);
    fflush(stderr);
    progress.showing = true;
    progress.shown_at = bwi_seconds();
}

void cli_progress_end(void) {
    if (progress.showing) {
        fputs("\r\033[K", stderr);
        fflush(stderr);
        progress.showing = false;
    }
}

void cli_terminal_open(void) {
    // A closed stream's number would go to the next file opened, and what we print would land in
    // that file. Writing to a read-only stand-in fails, as it should.
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++) {
        if (fcntl(stream, F_GETFD) < 0 && open("/dev/null", O_RDONLY) < 0) {
            break;
        }
    }
    setvbuf(stderr, NULL, _IOLBF, BUFSIZ);
    progress.enabled = isatty(STDERR_FILENO);
    progress.shown_at = bwi_seconds();
}

bw_status cli_terminal_close(bw_error *error) {
    cli_progress_end();
    errno = EIO;
    if (fflush(stdout) != 0 || ferror(stdout)) {
        return bwi_fail(error, BW_ERROR_SYSTEM, "cannot write to standard output: %s",
                        strerror(errno));
    }
    return BW_OK;
}

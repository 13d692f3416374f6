#include "cli/render_demo.h"

#include "cli/commands.h"
#include "cli/terminal.h"

#include <stdlib.h>

static bool is_set(const char *variable) {
    const char *value = getenv(variable);
    return value && value[0] != '\0';
}

static bool has_display(void) {
    return is_set("DISPLAY") || is_set("WAYLAND_DISPLAY");
}

static bool succeeds(const cli_command *command, const char *const *words, uint32_t word_count) {
    bwi_arena arena;
    bwi_arena_init(&arena, NULL, NULL);
    cli_arguments arguments;
    bw_error error;
    bw_status status =
        cli_parse(&arguments, command, (char *const *)words, word_count, &arena, &error);
    cli_exit outcome = status == BW_OK ? command->run(&arguments) : cli_fail(&error);
    bwi_arena_free(&arena);
    return outcome == CLI_SUCCESS;
}

bool cli_view_demo(const char *operand) {
    fflush(stdout);
    return has_display() && succeeds(&cli_view_command, &operand, 1);
}

bool cli_film_demo(const char *operand, const char *gif_path) {
    const char *words[] = {operand, "--fps", "25", "-o", gif_path};
    fflush(stdout);
    return succeeds(&cli_render_command, words, sizeof words / sizeof *words);
}

void cli_watch_demo(const char *operand, const char *setup_path, const char *gif_path) {
    const char *words[] = {operand, "--setup", setup_path, "--compare", "-o", gif_path};
    if (has_display()) {
        cli_line(stdout, "\nOpening the viewer. Save %s, and it shows the change.", setup_path);
        fflush(stdout);
        if (succeeds(&cli_view_command, words, 3)) {
            return;
        }
    }
    cli_line(stdout, "\nWith no window to show it in, here it is as a GIF.");
    succeeds(&cli_render_command, words, sizeof words / sizeof *words);
}

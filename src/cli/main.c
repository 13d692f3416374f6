// The billow program: finds the command, checks its options and runs it.
#include "base/suggest.h"
#include "cli/commands.h"
#include "cli/terminal.h"

#include <string.h>

static const cli_command *const commands[] = {
    &cli_demo_command, &cli_info_command,   &cli_setup_command, &cli_proxy_command,
    &cli_cook_command, &cli_bake_command,   &cli_check_command, &cli_profile_command,
    &cli_view_command, &cli_render_command, &cli_bench_command, NULL,
};

static bool is_help_option(const char *word) {
    return strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0;
}

static void print_overview(FILE *stream) {
    cli_line(stream, "usage: billow COMMAND [OPTION]...");
    cli_line(stream, "\nSimulates the cloth on a rigged character.\n");
    for (const cli_command *const *command = commands; *command; command++) {
        cli_line(stream, "  %-9s%s", (*command)->name, (*command)->summary);
    }
    cli_line(stream, "\n\"billow COMMAND --help\" lists a command's options. To begin:");
    cli_line(stream, "  billow demo");
    cli_line(stream, "  billow info knight.glb");
    cli_line(stream, "  billow bake knight.glb --garment Cape -o baked.glb");
}

static const cli_command *find_command(const char *name) {
    bwi_suggester suggester = bwi_suggest_start(name);
    for (const cli_command *const *command = commands; *command; command++) {
        if (strcmp((*command)->name, name) == 0) {
            return *command;
        }
        bwi_suggest_offer(&suggester, (*command)->name);
    }
    if (name[0] == '-') {
        suggester = bwi_suggest_start(name);
        bwi_suggest_offer(&suggester, "--help");
        bwi_suggest_offer(&suggester, "--version");
    }
    bw_error error;
    bwi_suggest_fail(&suggester, "command", &error);
    cli_fail(&error);
    cli_line(stderr, "The command comes first. \"billow --help\" lists them all.");
    return NULL;
}

// Its options are unknown in this build, so only a request for help is looked for.
static cli_exit run_absent(const cli_command *command, char *const *words, uint32_t word_count) {
    for (uint32_t i = 0; i < word_count; i++) {
        if (is_help_option(words[i])) {
            cli_print_help(command);
            return CLI_SUCCESS;
        }
    }
    return command->run(NULL);
}

static cli_exit run_command(const cli_command *command, char *const *words, uint32_t word_count) {
    if (command->absent) {
        return run_absent(command, words, word_count);
    }
    bwi_arena arena;
    bwi_arena_init(&arena, NULL, NULL);
    cli_arguments arguments;
    bw_error error;
    cli_exit outcome = CLI_SUCCESS;
    if (cli_parse(&arguments, command, words, word_count, &arena, &error) != BW_OK) {
        outcome = cli_misuse(command, "%s", error.message);
    } else if (arguments.wants_help) {
        cli_print_help(command);
    } else {
        outcome = command->run(&arguments);
    }
    bwi_arena_free(&arena);
    return outcome;
}

static cli_exit run(char *const *words, uint32_t word_count) {
    if (word_count == 0) {
        print_overview(stderr);
        return CLI_MISUSE;
    }
    if (strcmp(words[0], "--version") == 0) {
        cli_line(stdout, "billow %s", bw_version());
        return CLI_SUCCESS;
    }
    bool help = is_help_option(words[0]) || strcmp(words[0], "help") == 0;
    if (help && word_count == 1) {
        print_overview(stdout);
        return CLI_SUCCESS;
    }
    const cli_command *command = find_command(words[help ? 1 : 0]);
    if (!command) {
        return CLI_MISUSE;
    }
    if (help) {
        cli_print_help(command);
        return CLI_SUCCESS;
    }
    return run_command(command, words + 1, word_count - 1);
}

int main(int argc, char **argv) {
    cli_terminal_open();
    cli_exit outcome = run(argv + 1, argc > 0 ? (uint32_t)argc - 1 : 0);
    bw_error error;
    if (cli_terminal_close(&error) != BW_OK) {
        outcome = cli_fail(&error);
    }
    return (int)outcome;
}

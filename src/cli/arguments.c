// Reads a command line against a command's table of options.
#include "cli/command.h"

#include "base/maths.h"
#include "base/parameters.h"
#include "base/suggest.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>

// Returns where the number ends, or null when the text does not start with a finite one.
static const char *scan_number(const char *text, double *number) {
    char *end;
    *number = strtod(text, &end);
    return end != text && fabs(*number) <= FLT_MAX ? end : NULL;
}

bool cli_read_number(const char *text, double *number) {
    const char *end = scan_number(text, number);
    return end && *end == '\0';
}

static bw_status read_vector(cli_given *given, bw_error *error) {
    const char *rest = given->text;
    for (int axis = 0; axis < 3; axis++) {
        rest = scan_number(rest, &given->numbers[axis]);
        if (!rest || *rest++ != (axis < 2 ? ',' : '\0')) {
            return bwi_fail(error, BW_ERROR_WRONG_TYPE,
                            "%s needs three numbers, as in 0,0,-2.5, and was given \"%.100s\"",
                            given->option->name, given->text);
        }
    }
    return BW_OK;
}

static bw_status read_number(cli_given *given, bw_error *error) {
    const cli_option *option = given->option;
    bool whole = option->kind == CLI_INTEGER;
    double *number = given->numbers;
    if (!cli_read_number(given->text, number) || (whole && *number != floor(*number))) {
        return bwi_fail(error, BW_ERROR_WRONG_TYPE, "%s needs a %snumber, and was given \"%.100s\"",
                        option->name, whole ? "whole " : "", given->text);
    }
    double minimum = option->minimum;
    double maximum = option->maximum;
    if (option->kind == CLI_PARAMETER) {
        const bw_parameter *parameter = bw_parameter_at(option->table, option->parameter);
        minimum = parameter->minimum;
        maximum = parameter->maximum;
    }
    if (*number < minimum || *number > maximum) {
        return bwi_fail(error, BW_ERROR_OUT_OF_RANGE,
                        "%s is %.100s, outside its range of %.7g to %.7g", option->name,
                        given->text, minimum, maximum);
    }
    return option->kind == CLI_PARAMETER
               ? bwi_parameter_check(option->table, option->parameter, (float)*number, error)
               : BW_OK;
}

static bw_status read_setting(cli_given *given, bw_error *error) {
    const cli_option *option = given->option;
    if (!given->label || !cli_read_number(given->text, given->numbers)) {
        return bwi_fail(error, BW_ERROR_WRONG_TYPE, "%s needs a name and a number, as in %s=%g",
                        option->name, bw_parameter_at(option->table, 0)->name,
                        bw_parameter_at(option->table, 0)->default_value);
    }
    uint32_t index = bw_parameter_find(option->table, given->label);
    if (index != BW_NONE) {
        return bwi_parameter_check(option->table, index, (float)given->numbers[0], error);
    }
    bwi_suggester suggester = bwi_suggest_start(given->label);
    for (uint32_t i = 0; i < bw_parameter_count(option->table); i++) {
        bwi_suggest_offer(&suggester, bw_parameter_at(option->table, i)->name);
    }
    return bwi_suggest_fail(&suggester, "parameter", error);
}

// Splits at the last =, since a label may hold one and a number cannot.
static bool take_label(cli_given *given, bwi_arena *arena) {
    const char *equals = strrchr(given->text, '=');
    char *label = equals ? bwi_arena_copy_text(arena, given->text) : NULL;
    if (label) {
        label[equals - given->text] = '\0';
        given->label = label;
        given->text = equals + 1;
    }
    return !arena->failed;
}

static bw_status read_value(cli_given *given, bwi_arena *arena, bw_error *error) {
    const cli_option *option = given->option;
    if (option->kind == CLI_FLAG) {
        return given->text ? bwi_fail(error, BW_ERROR_WRONG_TYPE, "%s takes no value", option->name)
                           : BW_OK;
    }
    if (!given->text || !given->text[0]) {
        return bwi_fail(error, BW_ERROR_MISSING, "%s needs a value: %s %s", option->name,
                        option->name, option->value);
    }
    if (option->kind == CLI_TEXT) {
        return BW_OK;
    }
    if ((option->labelled || option->kind == CLI_SETTING) && !take_label(given, arena)) {
        return bwi_fail_memory(error);
    }
    if (option->kind == CLI_SETTING) {
        return read_setting(given, error);
    }
    return option->kind == CLI_VECTOR ? read_vector(given, error) : read_number(given, error);
}

// The command's options, through all of its lists. Null past the last.
static const cli_option *option_at(const cli_command *command, uint32_t index) {
    for (int list = 0; list < CLI_OPTION_LISTS; list++) {
        for (const cli_option *option = command->options[list]; option && option->name; option++) {
            if (index-- == 0) {
                return option;
            }
        }
    }
    return NULL;
}

// The word is "--name" or "--name=value".
static const cli_option *find_option(const cli_command *command, const char *word,
                                     bw_error *error) {
    char name[64] = {0};
    memcpy(name, word, min_u32((uint32_t)strcspn(word, "="), sizeof name - 1));
    bwi_suggester suggester = bwi_suggest_start(name);
    bwi_suggest_offer(&suggester, "--help");
    for (uint32_t i = 0; option_at(command, i); i++) {
        const cli_option *option = option_at(command, i);
        if (strcmp(option->name, name) == 0 ||
            (option->alias && strcmp(option->alias, name) == 0)) {
            return option;
        }
        bwi_suggest_offer(&suggester, option->name);
        bwi_suggest_offer(&suggester, option->alias ? option->alias : option->name);
    }
    bwi_suggest_fail(&suggester, "option", error);
    return NULL;
}

// Takes an option and its value from the words at `*next`.
static bw_status take_option(cli_arguments *arguments, char *const *words, uint32_t word_count,
                             uint32_t *next, bwi_arena *arena, bw_error *error) {
    const char *word = words[(*next)++];
    const cli_option *option = find_option(arguments->command, word, error);
    if (!option) {
        return BW_ERROR_UNKNOWN_NAME;
    }
    if (!option->repeats && option->kind != CLI_FLAG && cli_has(arguments, option->name)) {
        return bwi_fail(error, BW_ERROR_CONFLICT, "%s is given twice", option->name);
    }
    const char *equals = strchr(word, '=');
    cli_given given = {.option = option, .text = equals ? equals + 1 : NULL};
    // A forgotten value must not swallow the next option, but a negative number is a value.
    if (!equals && option->kind != CLI_FLAG && *next < word_count &&
        !find_option(arguments->command, words[*next], NULL)) {
        given.text = words[(*next)++];
    }
    bw_status status = read_value(&given, arena, error);
    arguments->given[arguments->count++] = given;
    return status;
}

static bw_status take_operand(cli_arguments *arguments, const char *word, bw_error *error) {
    if (arguments->operand || !arguments->command->operand) {
        return bwi_fail(error, BW_ERROR_COUNT_MISMATCH,
                        "\"%.200s\" is one word too many; a name with spaces needs quotes", word);
    }
    arguments->operand = word;
    return BW_OK;
}

static bw_status check_complete(const cli_arguments *arguments, bw_error *error) {
    const cli_command *command = arguments->command;
    if (command->operand && command->operand[0] != '[' && !arguments->operand) {
        return bwi_fail(error, BW_ERROR_MISSING, "%s is missing", command->operand);
    }
    for (uint32_t i = 0; option_at(command, i); i++) {
        const cli_option *option = option_at(command, i);
        if (option->required && !cli_has(arguments, option->name)) {
            return bwi_fail(error, BW_ERROR_MISSING, "%s %s is missing", option->name,
                            option->value);
        }
    }
    return BW_OK;
}

static bool asks_for_help(char *const *words, uint32_t word_count) {
    for (uint32_t i = 0; i < word_count && strcmp(words[i], "--") != 0; i++) {
        if (strcmp(words[i], "--help") == 0 || strcmp(words[i], "-h") == 0) {
            return true;
        }
    }
    return false;
}

bw_status cli_parse(cli_arguments *arguments, const cli_command *command, char *const *words,
                    uint32_t word_count, bwi_arena *arena, bw_error *error) {
    *arguments = (cli_arguments){.command = command,
                                 .wants_help = asks_for_help(words, word_count),
                                 .given = bwi_new(arena, cli_given, word_count)};
    if (!arguments->given) {
        return bwi_fail_memory(error);
    }
    if (arguments->wants_help) {
        return BW_OK;
    }
    bw_status status = BW_OK;
    bool options_ended = false;
    for (uint32_t next = 0; status == BW_OK && next < word_count;) {
        if (options_ended || words[next][0] != '-') {
            status = take_operand(arguments, words[next++], error);
        } else if (strcmp(words[next], "--") == 0) {
            options_ended = true;
            next++;
        } else {
            status = take_option(arguments, words, word_count, &next, arena, error);
        }
    }
    return status == BW_OK ? check_complete(arguments, error) : status;
}

const cli_given *cli_given_at(const cli_arguments *arguments, const char *name, uint32_t index) {
    for (uint32_t i = 0; i < arguments->count; i++) {
        if (strcmp(arguments->given[i].option->name, name) == 0 && index-- == 0) {
            return &arguments->given[i];
        }
    }
    return NULL;
}

bool cli_has(const cli_arguments *arguments, const char *name) {
    return cli_given_at(arguments, name, 0) != NULL;
}

const char *cli_text(const cli_arguments *arguments, const char *name) {
    return cli_text_at(arguments, name, 0);
}

const char *cli_text_at(const cli_arguments *arguments, const char *name, uint32_t index) {
    const cli_given *given = cli_given_at(arguments, name, index);
    return given ? given->text : NULL;
}

double cli_number(const cli_arguments *arguments, const char *name, double fallback) {
    const cli_given *given = cli_given_at(arguments, name, 0);
    return given ? given->numbers[0] : fallback;
}

bw_vec3 cli_vector(const cli_arguments *arguments, const char *name, bw_vec3 fallback) {
    const cli_given *given = cli_given_at(arguments, name, 0);
    if (!given) {
        return fallback;
    }
    return vec3((float)given->numbers[0], (float)given->numbers[1], (float)given->numbers[2]);
}

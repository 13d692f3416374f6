// Runs the billow program as a user would, in a scratch folder that is removed at exit.
#ifndef BILLOW_TESTS_PROGRAM_H
#define BILLOW_TESTS_PROGRAM_H

#include <stdbool.h>
#include <stddef.h>

// Its texts are valid until the next run.
typedef struct program_run {
    int exit_code; // A signal fails the test.
    const char *out;
    const char *err;
} program_run;

// run_billow("info", "hero.glb")
#define run_billow(...) run_program(NULL, (const char *const[]){__VA_ARGS__, NULL})

// The words end with a null. `output` is a file for stdout, "" to close it, or null to capture it.
program_run run_program(const char *output, const char *const *words);

// The same for another program.
program_run run_executable(const char *path, const char *output, const char *const *words);

// The path of a file in the program's folder, valid for the next three calls.
const char *program_path(const char *name);

void program_write(const char *name, const void *bytes, size_t size);

// A file's bytes and a zero, valid until the next call, or null. The size may be null.
char *program_read(const char *name, size_t *size);

#endif

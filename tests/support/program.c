#include "support/program.h"

#include "formats/file.h"
#include "support/testing.h"

#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { LONGEST_PATH = 1024, MOST_WORDS = 32, LARGEST_FILE = 1 << 28 };

static char folder[LONGEST_PATH / 2];
static bwi_arena run_arena;
static bwi_arena read_arena;

static int remove_entry(const char *path, const struct stat *file, int kind, struct FTW *place) {
    (void)file;
    (void)kind;
    (void)place;
    return remove(path);
}

static void clean_up(void) {
    nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    bwi_arena_free(&run_arena);
    bwi_arena_free(&read_arena);
}

const char *program_path(const char *name) {
    static char paths[4][LONGEST_PATH];
    static unsigned turn;
    if (!folder[0]) {
        const char *temporary = getenv("TMPDIR");
        snprintf(folder, sizeof folder, "%s/billow-XXXXXX", temporary ? temporary : "/tmp");
        assert_non_null(mkdtemp(folder));
        bwi_arena_init(&run_arena, NULL, NULL);
        bwi_arena_init(&read_arena, NULL, NULL);
        atexit(clean_up);
    }
    char *path = paths[turn++ % 4];
    snprintf(path, LONGEST_PATH, "%s/%s", folder, name);
    return path;
}

void program_write(const char *name, const void *bytes, size_t size) {
    assert_ok(file_write(program_path(name), bytes, size, NULL));
}

static char *read_into(bwi_arena *arena, const char *path, size_t *size) {
    byte_span bytes = {0};
    if (file_read(path, LARGEST_FILE, arena, &bytes, NULL) != BW_OK) {
        return NULL;
    }
    if (size) {
        *size = bytes.size;
    }
    return (char *)bytes.data;
}

char *program_read(const char *name, size_t *size) {
    const char *path = program_path(name);
    bwi_arena_free(&read_arena);
    return read_into(&read_arena, path, size);
}

static void redirect(int stream, const char *path) {
    int file = open(path, O_WRONLY | O_CREAT | O_TRUNC, 0600);
    if (file < 0 || dup2(file, stream) < 0) {
        close(stream);
    }
}

program_run run_executable(const char *path, const char *output, const char *const *words) {
    const char *arguments[MOST_WORDS + 2] = {path};
    for (int i = 0; i < MOST_WORDS && words[i]; i++) {
        arguments[i + 1] = words[i];
    }
    program_write(".out", "", 0);
    pid_t child = fork();
    if (child == 0) {
        if (chdir(folder) == 0) {
            redirect(STDERR_FILENO, ".err");
            redirect(STDOUT_FILENO, output ? output : ".out");
            execv(path, (char *const *)arguments);
        }
        _exit(127);
    }
    int status = 0;
    assert_int_equal(waitpid(child, &status, 0), child);
    bwi_arena_free(&run_arena);
    program_run run = {WEXITSTATUS(status), read_into(&run_arena, program_path(".out"), NULL),
                       read_into(&run_arena, program_path(".err"), NULL)};
    // A sanitizer's report exits with 1, as bad input does.
    if (!WIFEXITED(status) || !run.err || strstr(run.err, "Sanitizer") ||
        strstr(run.err, "runtime error")) {
        fail_msg("%s crashed: %s", path, run.err);
    }
    return run;
}

program_run run_program(const char *output, const char *const *words) {
    return run_executable(BILLOW_PROGRAM, output, words);
}

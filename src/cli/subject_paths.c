// A setup names other files from its own folder. While a command runs, they are named from its.
#include "cli/subject_parts.h"
#include "formats/file.h"

#include <stdlib.h>
#include <string.h>

// Writes the new name of a file.
typedef void renaming(const char *file, const char *setup_path, byte_buffer *renamed);

static void rename_file(bw_setup *setup, bw_value object, const char *setup_path,
                        renaming *change) {
    const char *file = bw_setup_text(setup, bw_setup_find(setup, object, "file"));
    bwi_arena arena;
    bwi_arena_init(&arena, NULL, NULL);
    byte_buffer renamed = {.arena = &arena};
    if (file) {
        change(file, setup_path, &renamed);
    }
    if (renamed.data) {
        bw_setup_set_text(setup, object, "file", (const char *)renamed.data);
    }
    bwi_arena_free(&arena);
}

static void rename_files(bw_setup *setup, const char *setup_path, renaming *change) {
    bw_value worn = bw_setup_find(setup, bw_setup_root(setup), "wear");
    bw_value garments = bw_setup_find(setup, bw_setup_root(setup), "garments");
    for (uint32_t i = 0; i < bw_setup_count(setup, worn); i++) {
        rename_file(setup, bw_setup_at(setup, worn, i), setup_path, change);
    }
    for (uint32_t i = 0; i < bw_setup_count(setup, garments); i++) {
        rename_file(setup, bw_setup_find(setup, bw_setup_at(setup, garments, i), "proxy"),
                    setup_path, change);
    }
}

static void from_setup(const char *file, const char *setup_path, byte_buffer *renamed) {
    int folder = file[0] == '/' ? 0 : (int)(file_name(setup_path) - setup_path);
    bytes_print(renamed, "%.*s%s", folder, setup_path, file);
}

static void to_setup(const char *file, const char *setup_path, byte_buffer *renamed) {
    byte_buffer folder = {.arena = renamed->arena};
    from_setup(".", setup_path, &folder);
    char *from = folder.data ? realpath((const char *)folder.data, NULL) : NULL;
    char *to = realpath(file, NULL);
    if (from && to) {
        size_t shared = 0; // The place of the last slash that the two have in common.
        for (size_t i = 0; to[i] && (from[i] == to[i] || (!from[i] && to[i] == '/')); i++) {
            shared = to[i] == '/' ? i : shared;
            if (!from[i]) {
                break;
            }
        }
        for (const char *rest = from + shared; *rest; rest++) {
            bytes_append_text(renamed, rest[0] == '/' && rest[1] ? "../" : "");
        }
        bytes_append_text(renamed, to + shared + 1);
    }
    free(from);
    free(to);
}

void cli_resolve_paths(bw_setup *setup, const char *setup_path) {
    rename_files(setup, setup_path, from_setup);
}

void cli_relate_paths(bw_setup *setup, const char *setup_path) {
    rename_files(setup, setup_path, to_setup);
}

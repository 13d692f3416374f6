#include "cli/demo_scenes.h"

#include "cli/garments.h"
#include "cli/render_demo.h"
#include "cli/terminal.h"
#include "formats/file.h"
#include "formats/scene_file.h"

#include <unistd.h>

bool cli_demo_has_scenes(const char *word) {
    uint32_t index = 0;
    return word && scene_file_next(word, &index);
}

static const char *path_of(const char *folder, const scene_file *file, const char *ending,
                           bwi_arena *arena) {
    byte_buffer path = {.arena = arena};
    bytes_print(&path, "%s%s%s%s", folder, file_name(folder)[0] ? "/" : "", file->name, ending);
    return arena->failed ? "" : (const char *)path.data;
}

// The user is invited to edit it, so one that is there already stays, and must still be sound.
static bw_status write_scene(const scene_file *file, const char *path, bw_error *error) {
    bool kept = access(path, F_OK) == 0;
    bw_status status = kept ? BW_OK : file_write(path, file->text.data, file->text.size, error);
    show *started = status == BW_OK ? scene_file_open(path, NULL, error) : NULL;
    if (!started) {
        return error->status;
    }
    cli_line(stdout, "%s %s (%s)", kept ? "kept" : "wrote", path, started->title);
    show_destroy(started);
    return BW_OK;
}

static void show_scenes(const char *word, const char *folder, bool watch, bwi_arena *arena) {
    uint32_t index = 0;
    const scene_file *file = scene_file_next(word, &index);
    const char *first = path_of(folder, file, ".json", arena);
    bool alone = !scene_file_next(word, &(uint32_t){index});
    bool drawing = !watch || !cli_view_demo(alone ? first : word);
    for (; drawing && file; file = scene_file_next(word, &index)) {
        drawing = cli_film_demo(path_of(folder, file, ".json", arena),
                                path_of(folder, file, ".gif", arena));
    }
    cli_line(stdout,
             "\nPlay with a scene in a window, where it changes whenever you save its file:");
    cli_line(stdout, "  billow view %s", cli_shell_word(first, arena));
}

bw_status cli_demo_scenes(const char *word, const char *folder, bool watch, bw_error *error) {
    bwi_arena arena;
    bwi_arena_init(&arena, NULL, NULL);
    bw_status status = file_make_folders(folder, error);
    uint32_t index = 0;
    for (const scene_file *file; status == BW_OK && (file = scene_file_next(word, &index));) {
        const char *path = path_of(folder, file, ".json", &arena);
        status = arena.failed ? bwi_fail_memory(error) : write_scene(file, path, error);
    }
    if (status == BW_OK) {
        show_scenes(word, folder, watch, &arena);
    }
    bwi_arena_free(&arena);
    return status;
}

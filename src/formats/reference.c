#include "formats/reference.h"

#include "formats/file.h"
#include "formats/format_limits.h"

#include <dirent.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"

// The length of what comes before a colon, as in "https:" or "C:", or 0.
static size_t scheme_length(const char *reference) {
    size_t length = strspn(reference, LETTERS "0123456789+-.");
    return strspn(reference, LETTERS) > 0 && reference[length] == ':' ? length : 0;
}

static bool is_absolute(const char *path) {
    return path[0] == '/' || scheme_length(path) == 1;
}

// Judged by its spelling alone, so that an error tells nothing of what lies outside.
static bool climbs_out(const char *path) {
    int depth = 0;
    for (const char *part = path; *part && depth >= 0; part += strspn(part, "/")) {
        size_t length = strcspn(part, "/");
        if (length == 2 && strncmp(part, "..", 2) == 0) {
            depth--;
        } else if (length != 1 || part[0] != '.') {
            depth++;
        }
        part += length;
    }
    return depth < 0;
}

static bool is_inside(const char *path, const char *folder) {
    size_t length = strcmp(folder, "/") == 0 ? 0 : strlen(folder);
    return strncmp(path, folder, length) == 0 && path[length] == '/';
}

// Respells the path's last part as its folder lists it. Of several, the first by bytes is taken.
static void match_case(char *path, char *name) {
    struct stat facts;
    if (stat(path, &facts) == 0) {
        return;
    }
    name[-1] = '\0';
    DIR *folder = opendir(path);
    name[-1] = '/';
    bool found = false;
    for (struct dirent *entry; folder && (entry = readdir(folder));) {
        if (strcasecmp(entry->d_name, name) == 0 && (!found || strcmp(entry->d_name, name) < 0)) {
            memcpy(name, entry->d_name, strlen(name));
            found = true;
        }
    }
    if (folder) {
        closedir(folder);
    }
}

// Gives the file's path with no symbolic links in it.
static bool find_file(const char *folder, const char *path, char *real) {
    char joined[2 * PATH_MAX + 1];
    (void)snprintf(joined, sizeof joined, "%s/%s", path[0] == '/' ? "" : folder, path);
    for (char *name = joined + strlen(joined) - strlen(path); *name; name += strspn(name, "/")) {
        size_t length = strcspn(name, "/");
        char after = name[length];
        name[length] = '\0';
        match_case(joined, name);
        name[length] = after;
        name += length;
    }
    return realpath(joined, real) != NULL;
}

static bool find_model_folder(const char *model_path, char *folder) {
    char spelt[PATH_MAX];
    (void)snprintf(spelt, sizeof spelt, "%.*s.", (int)(file_name(model_path) - model_path),
                   model_path);
    return realpath(spelt, folder) != NULL;
}

static bw_status fail_outside(const char *path, const char *how, bw_error *error) {
    return bwi_fail(error, BW_ERROR_FORBIDDEN_PATH,
                    "\"%.200s\" %s outside the model's folder; move it there, or use "
                    "--allow-outside-paths if you trust the model",
                    path, how);
}

static bw_status resolve(const reference_scope *scope, const char *path, char *real,
                         bw_error *error) {
    if (strstr(path, "://") || strncmp(path, "//", 2) == 0) {
        return bwi_fail(error, BW_ERROR_FORBIDDEN_PATH,
                        "\"%.200s\" is an address, and billow fetches nothing; save the file "
                        "beside the model and refer to it by name",
                        path);
    }
    if (!scope->allow_outside && (is_absolute(path) || climbs_out(path))) {
        return fail_outside(path, "is", error);
    }
    char folder[PATH_MAX];
    if (!find_model_folder(scope->model_path, folder) || !find_file(folder, path, real)) {
        return bwi_fail(error, BW_ERROR_MISSING, "the file \"%.200s\" is missing", path);
    }
    if (!scope->allow_outside && !is_inside(real, folder) && strcmp(real, folder) != 0) {
        return fail_outside(path, "is a link that leads", error);
    }
    return BW_OK;
}

bw_status reference_read_path(reference_scope *scope, const char *path, bwi_arena *arena,
                              byte_span *bytes, bw_error *error) {
    *bytes = (byte_span){0};
    char slashed[PATH_MAX];
    if (strlen(path) >= sizeof slashed) {
        return bwi_fail(error, BW_ERROR_MISSING, "\"%.60s...\" is too long to be a path", path);
    }
    memcpy(slashed, path, strlen(path) + 1);
    for (char *backslash = slashed; (backslash = strchr(backslash, '\\'));) {
        *backslash = '/';
    }
    char real[PATH_MAX];
    bw_status status = resolve(scope, slashed, real, error);
    if (status != BW_OK) {
        return status;
    }
    // Opening a pipe or a device could wait for ever.
    struct stat facts;
    if (stat(real, &facts) != 0 || !S_ISREG(facts.st_mode)) {
        return bwi_fail(error, BW_ERROR_WRONG_TYPE, "\"%.200s\" is not an ordinary file", path);
    }
    if ((uintmax_t)facts.st_size > scope->bytes_left) {
        return bwi_fail(error, BW_ERROR_LIMIT,
                        "with \"%.200s\", the model's files pass the limit of %d MiB", path,
                        MAX_ASSET_BYTES >> 20);
    }
    status = file_read(real, scope->bytes_left, arena, bytes, error);
    scope->bytes_left -= bytes->size;
    return status;
}

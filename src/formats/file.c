#include "formats/file.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MEBIBYTE = 1 << 20, READ_CHUNK = 1 << 16, TEMPORARY_NAME_TRIES = 100 };

static bw_status fail_system(const char *path, const char *action, int code, bw_error *error) {
    bw_status status = code == ENOENT ? BW_ERROR_MISSING : BW_ERROR_SYSTEM;
    bwi_error_set(error, status, "%s: cannot %s it: %s", path, action, strerror(code));
    return status;
}

static bw_status fail_size(const char *path, size_t limit, bw_error *error) {
    bool whole = limit % MEBIBYTE == 0;
    return bwi_fail(error, BW_ERROR_LIMIT, "%s: the file is larger than the limit of %zu %s", path,
                    whole ? limit / MEBIBYTE : limit, whole ? "MiB" : "bytes");
}

// A pipe has no size, so the limit is checked as the bytes arrive too.
static bw_status read_stream(FILE *stream, const char *path, size_t limit, byte_buffer *buffer,
                             bw_error *error) {
    struct stat facts;
    if (fstat(fileno(stream), &facts) != 0) {
        return fail_system(path, "read", errno, error);
    }
    if (S_ISREG(facts.st_mode) && (uintmax_t)facts.st_size > limit) {
        return fail_size(path, limit, error);
    }
    size_t wanted = S_ISREG(facts.st_mode) ? (size_t)facts.st_size + 1 : READ_CHUNK;
    for (; !feof(stream); wanted = READ_CHUNK) {
        uint8_t *end = bytes_extend(buffer, wanted);
        if (!end) {
            return bwi_fail_memory(error);
        }
        buffer->size -= wanted - fread(end, 1, wanted, stream);
        if (ferror(stream)) {
            return fail_system(path, "read", errno, error);
        }
        if (buffer->size > limit) {
            return fail_size(path, limit, error);
        }
    }
    return BW_OK;
}

bw_status file_read(const char *path, size_t limit, bwi_arena *arena, byte_span *bytes,
                    bw_error *error) {
    *bytes = (byte_span){0};
    FILE *stream = fopen(path, "rb");
    if (!stream) {
        return fail_system(path, "read", errno, error);
    }
    byte_buffer buffer = {.arena = arena};
    bw_status status = read_stream(stream, path, limit, &buffer, error);
    (void)fclose(stream);
    if (status == BW_OK) {
        *bytes = bytes_span(&buffer);
    }
    return status;
}

// Closes the descriptor, and returns 0 or an errno.
static int write_and_close(int descriptor, const uint8_t *data, size_t size) {
    int code = 0;
    for (size_t done = 0; done < size && code == 0;) {
        ssize_t written = write(descriptor, data + done, size - done);
        if (written >= 0) {
            done += (size_t)written;
        } else if (errno != EINTR) {
            code = errno;
        }
    }
    // Pipes and terminals cannot be synchronised, and say so with EINVAL.
    if (code == 0 && fsync(descriptor) != 0 && errno != EINVAL && errno != ENOTSUP) {
        code = errno;
    }
    return close(descriptor) != 0 && code == 0 ? errno : code;
}

// Where a write goes: a new file that then replaces the target.
typedef struct replacement {
    char target[PATH_MAX];
    char temporary[PATH_MAX + 64];
    int descriptor;
} replacement;

// A symbolic link is written through, and a file keeps its permissions. Returns 0 or an errno.
static int begin_replacement(replacement *file, const char *path) {
    if (strlen(path) >= sizeof file->target) {
        return ENAMETOOLONG;
    }
    if (!realpath(path, file->target)) {
        memcpy(file->target, path, strlen(path) + 1);
    }
    struct stat old;
    bool exists = stat(file->target, &old) == 0;
    if (exists && S_ISDIR(old.st_mode)) {
        return EISDIR;
    }
    if (path[0] == '\0' || (exists && access(file->target, W_OK) != 0)) {
        return errno;
    }
    int folder_length = (int)(file_name(file->target) - file->target);
    for (int attempt = 0; attempt < TEMPORARY_NAME_TRIES; attempt++) {
        (void)snprintf(file->temporary, sizeof file->temporary, "%.*s.billow-%ld-%d.tmp",
                       folder_length, file->target, (long)getpid(), attempt);
        file->descriptor = open(file->temporary, O_WRONLY | O_CREAT | O_EXCL, 0666);
        if (file->descriptor >= 0 || errno != EEXIST) {
            break;
        }
    }
    if (file->descriptor < 0) {
        return errno;
    }
    if (exists) {
        (void)fchmod(file->descriptor, old.st_mode & 0777);
    }
    return 0;
}

// Renaming over a device or a pipe, such as /dev/null, would replace it with a file.
static bool is_stream(const char *path) {
    struct stat facts;
    return stat(path, &facts) == 0 && !S_ISREG(facts.st_mode) && !S_ISDIR(facts.st_mode);
}

static bw_status finish_write(const char *path, int code, bw_error *error) {
    if (code == ENOENT) {
        return bwi_fail(error, BW_ERROR_MISSING, "%s: cannot write it: its folder does not exist",
                        path);
    }
    return code == 0 ? BW_OK : fail_system(path, "write", code, error);
}

bw_status file_write(const char *path, const void *data, size_t size, bw_error *error) {
    if (is_stream(path)) {
        int descriptor = open(path, O_WRONLY);
        return finish_write(path, descriptor < 0 ? errno : write_and_close(descriptor, data, size),
                            error);
    }
    replacement file = {.descriptor = -1};
    int code = begin_replacement(&file, path);
    if (file.descriptor >= 0) {
        code = write_and_close(file.descriptor, data, size);
        if (code == 0 && rename(file.temporary, file.target) != 0) {
            code = errno;
        }
        if (code != 0) {
            (void)unlink(file.temporary);
        }
    }
    return finish_write(path, code, error);
}

bw_status file_check_writable(const char *path, bw_error *error) {
    if (is_stream(path)) {
        return finish_write(path, access(path, W_OK) == 0 ? 0 : errno, error);
    }
    replacement file = {.descriptor = -1};
    int code = begin_replacement(&file, path);
    if (file.descriptor >= 0) {
        (void)close(file.descriptor);
        (void)unlink(file.temporary);
    }
    return finish_write(path, code, error);
}

static int make_folder(const char *path) {
    struct stat facts;
    if (stat(path, &facts) == 0) {
        return S_ISDIR(facts.st_mode) ? 0 : ENOTDIR;
    }
    return mkdir(path, 0777) == 0 || errno == EEXIST ? 0 : errno;
}

bw_status file_make_folders(const char *path, bw_error *error) {
    char above[PATH_MAX] = "";
    size_t length = strlen(path);
    int code = length < sizeof above ? 0 : ENAMETOOLONG;
    for (size_t i = 1; i < length && code == 0; i++) {
        above[i - 1] = path[i - 1];
        code = path[i] == '/' ? make_folder(above) : 0;
    }
    code = code == 0 ? make_folder(path) : code;
    return code == 0 ? BW_OK : fail_system(path, "create", code, error);
}

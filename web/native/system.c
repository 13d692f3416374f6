// What the library and the readers ask of an operating system, in a module that has none.
#include "web.h"

#include "base/clock.h"
#include "base/pool.h"
#include "formats/bvh_read.h"
#include "formats/fbx.h"
#include "formats/file.h"

#include <sched.h>
#include <string.h>
#include <strings.h>

// Each instance of the module has its own.
static web_host host;

web_host *web_get_host(void) {
    return &host;
}

void *web_allocate(size_t bytes) {
    return calloc(bytes ? bytes : 1, 1);
}

void web_free(void *memory) {
    free(memory);
}

double bwi_seconds(void) {
    return host.seconds ? host.seconds() : 0;
}

// wasi-libc's snprintf and strtod bring in stderr, whose three functions would be imports.
size_t web_write_nothing(void *file, const void *bytes, size_t size) __asm__("__stdio_write");
int64_t web_seek_nothing(void *file, int64_t offset, int whence) __asm__("__stdio_seek");
int web_close_nothing(void *file) __asm__("__stdio_close");

size_t web_write_nothing(void *file, const void *bytes, size_t size) {
    (void)file;
    (void)bytes;
    return size;
}

int64_t web_seek_nothing(void *file, int64_t offset, int whence) {
    (void)file;
    (void)whence;
    return offset;
}

int web_close_nothing(void *file) {
    (void)file;
    return 0;
}

int sched_yield(void) {
    return 0;
}

bwi_pool *bwi_pool_create(uint32_t thread_count, bwi_arena *arena, bw_error *error) {
    (void)thread_count;
    (void)arena;
    bwi_error_set(error, BW_ERROR_UNSUPPORTED, "WebAssembly runs on one thread");
    return NULL;
}

bw_jobs bwi_pool_jobs(bwi_pool *pool) {
    (void)pool;
    return bw_jobs_default();
}

void bwi_pool_stop(bwi_pool *pool) {
    (void)pool;
}

static const char *bare_name(const char *path) {
    const char *backslash = strrchr(path, '\\');
    return file_name(backslash ? backslash + 1 : path);
}

// Files that are dropped on a page have lost their folders, so a bare name will do.
static const web_file *find_file(const char *path) {
    const web_file *namesake = NULL;
    for (const web_file *file = host.files; file < host.files + host.file_count; file++) {
        if (strcmp(file->name, path) == 0) {
            return file;
        }
        if (!namesake && strcasecmp(bare_name(file->name), bare_name(path)) == 0) {
            namesake = file;
        }
    }
    return namesake;
}

bw_status file_read(const char *path, size_t limit, bwi_arena *arena, byte_span *bytes,
                    bw_error *error) {
    (void)arena;
    const web_file *file = find_file(path);
    *bytes = (byte_span){0};
    if (!file) {
        return bwi_fail(error, BW_ERROR_MISSING, "the file \"%.200s\" is missing", path);
    }
    if (file->bytes.size > limit) {
        return bwi_fail(error, BW_ERROR_LIMIT, "%.200s: it is past the limit of %zu MiB", path,
                        limit >> 20);
    }
    *bytes = file->bytes;
    return BW_OK;
}

bw_status reference_read_path(reference_scope *scope, const char *path, bwi_arena *arena,
                              byte_span *bytes, bw_error *error) {
    bw_status status = file_read(path, scope->bytes_left, arena, bytes, error);
    scope->bytes_left -= bytes->size;
    return status;
}

static bw_status refuse_format(asset_reader *reader, byte_span file) {
    (void)file;
    return bwi_fail(reader->error, BW_ERROR_UNSUPPORTED,
                    "on the web, billow reads .glb, .gltf and .vrm; export it as one of those");
}

bool bvh_starts(byte_span text) {
    (void)text;
    return false;
}

bw_status bvh_read(asset_reader *reader, byte_span text) {
    return refuse_format(reader, text);
}

bw_status fbx_read(asset_reader *reader, byte_span file) {
    return refuse_format(reader, file);
}

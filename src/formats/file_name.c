// What a path says by its spelling alone.
#include "formats/file.h"

#include <string.h>
#include <strings.h>

bool file_has_extension(const char *path, const char *extension) {
    const char *dot = strrchr(file_name(path), '.');
    return dot && strcasecmp(dot, extension) == 0;
}

const char *file_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

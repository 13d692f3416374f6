// The files that an OBJ or an FBX names, which a model is whole without.
#include "formats/asset_reader.h"
#include "formats/gltf_format.h"

#include <string.h>

static const char *last_part(const char *path) {
    const char *name = path + strlen(path);
    while (name > path && name[-1] != '/' && name[-1] != '\\') {
        name--;
    }
    return name;
}

bw_status asset_read_beside(asset_reader *reader, const char *referrer, const char *path,
                            bwi_arena *arena, byte_span *bytes) {
    bool absolute = path[0] == '/' || path[0] == '\\' || strchr(path, ':');
    int folder_length = (int)(last_part(referrer) - referrer);
    byte_buffer stated = {.arena = &reader->scratch};
    byte_buffer bare = {.arena = &reader->scratch};
    bytes_print(&stated, "%.*s%s", absolute ? 0 : folder_length, referrer, path);
    bytes_print(&bare, "%.*s%s", folder_length, referrer, last_part(path));
    if (!stated.data || !bare.data) {
        return bwi_fail_memory(reader->error);
    }
    reference_scope *scope = &reader->references;
    bw_status status = reference_read_path(scope, (char *)stated.data, arena, bytes, reader->error);
    bool absent = status == BW_ERROR_MISSING || status == BW_ERROR_FORBIDDEN_PATH;
    return absent && reference_read_path(scope, (char *)bare.data, arena, bytes, NULL) == BW_OK
               ? BW_OK
               : status;
}

bw_status asset_load_image(asset_reader *reader, const char *referrer, const char *path,
                           byte_span embedded, uint32_t *number) {
    asset *result = reader->result;
    asset_image *images =
        bwi_arena_reserve(&result->arena, result->images, result->image_count + 1, sizeof *images);
    if (!images) {
        return bwi_fail_memory(reader->error);
    }
    result->images = images;
    *number = result->image_count++;
    asset_image *image = &images[*number];
    image->name = bwi_arena_copy_text(&result->arena, last_part(path));
    bw_status status = BW_OK;
    if (embedded.data) {
        image->bytes.data = bwi_arena_copy(&result->arena, embedded.data, embedded.size, 1);
        image->bytes.size = image->bytes.data ? embedded.size : 0;
    } else {
        status = asset_read_beside(reader, referrer, path, &result->arena, &image->bytes);
    }
    if (status == BW_OK && !gltf_core_image_type(image->bytes)) {
        asset_warn(result, "\"%.200s\" is not PNG or JPEG, so glTF output leaves it out", path);
    }
    return asset_do_without(reader, status, "a texture");
}

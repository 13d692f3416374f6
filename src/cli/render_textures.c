#include "cli/render_textures.h"

#include "formats/reference.h"
#include "render/picture.h"

bw_status cli_add_texture(bw_setup *setup, const char *setup_path, bool allow_outside,
                          const char *name, bw_error *error) {
    bwi_arena arena;
    bwi_arena_init(&arena, NULL, NULL);
    reference_scope scope = {setup_path, allow_outside,
                             sizeof(pixel) * PICTURE_MAX_SIDE * PICTURE_MAX_SIDE};
    byte_span file;
    picture image;
    bw_status status = reference_read_path(&scope, name, &arena, &file, error);
    if (status == BW_OK) {
        status = picture_decode(&image, file, &arena, error);
    }
    if (status == BW_OK) {
        status =
            bw_setup_add_texture(setup, name, image.width, image.height, &image.pixels->red, error);
    }
    bwi_arena_free(&arena);
    return status;
}

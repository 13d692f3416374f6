#include "author/paint.h"

#include "author/values.h"

static const char *const channel_names[] = {"red", "green", "blue", "alpha", NULL};

// The texel that a coordinate is in, where the picture repeats. An island's rim often lies exactly
// on 1, which belongs to the last texel and not to the first.
static uint32_t texel_at(float coordinate, uint32_t size) {
    float within = coordinate == 1 ? 1 : coordinate - floorf(coordinate);
    return min_u32((uint32_t)(within * (float)size), size - 1);
}

static float sample(const bwi_texture *texture, const float *uv, uint32_t channel) {
    size_t texel =
        (size_t)texel_at(uv[1], texture->height) * texture->width + texel_at(uv[0], texture->width);
    return (float)texture->pixels[4 * texel + channel] / 255;
}

// It is a name, or an object with a name and a channel.
static bool read_texture(bwi_cook *cook, bw_value value, const bwi_texture **texture,
                         uint32_t *channel) {
    static const char *const keys[] = {"file", "channel", NULL};
    bool is_object = bw_setup_type(cook->setup, value) == BW_VALUE_OBJECT;
    const char *name = "";
    if ((is_object && !(bwi_expect_keys(cook, value, keys) && bwi_require(cook, value, "file"))) ||
        !bwi_read_text(cook, is_object ? value_of(cook, value, "file") : value, &name) ||
        !bwi_read_choice(cook, value_of(cook, value, "channel"), channel_names, channel)) {
        return false;
    }
    *texture = bwi_setup_find_texture(cook->setup, name);
    return *texture || bwi_refuse(cook, value, BW_ERROR_UNKNOWN_NAME,
                                  "the setup was given no texture named \"%.100s\"", name);
}

static bool paint_mesh(bwi_cook *cook, bw_value source, const bw_mesh *mesh,
                       const bwi_texture *texture, uint32_t channel, float *values) {
    if (!(texture ? mesh->uvs.data : mesh->colors.data)) {
        return bwi_refuse(cook, source, BW_ERROR_MISSING, "mesh \"%.100s:%.100s\" has no %s",
                          mesh->name, mesh->material,
                          texture ? "texture coordinates" : "vertex colours");
    }
    for (size_t i = 0; i < mesh->vertex_count; i++) {
        values[i] = texture ? sample(texture, mesh->uvs.data + 2 * i, channel)
                            : clamp_float(mesh->colors.data[4 * i + channel], 0, 1);
    }
    return true;
}

bool bwi_read_paint(bwi_cook *cook, const bwi_garment *garment, bw_value object, float **values) {
    bw_value color = value_of(cook, object, "color");
    bw_value image = value_of(cook, object, "texture");
    bw_value source = color.id ? color : image;
    *values = NULL;
    if (!source.id) {
        return true;
    }
    if (color.id && image.id) {
        return bwi_refuse(cook, object, BW_ERROR_CONFLICT, "it has both \"color\" and \"texture\"");
    }
    const bwi_surface *drawn = &garment->drawn;
    const bwi_texture *texture = NULL;
    uint32_t channel = 0;
    *values = bwi_new(&cook->scratch, float, drawn->vertex_count);
    bool ok = *values && (color.id ? bwi_read_choice(cook, color, channel_names, &channel)
                                   : read_texture(cook, image, &texture, &channel));
    for (uint32_t part = 0; ok && part < drawn->mesh_count; part++) {
        ok = paint_mesh(cook, source, bw_model_mesh(cook->model, drawn->meshes[part]), texture,
                        channel, *values + drawn->first_vertex[part]);
    }
    return ok;
}

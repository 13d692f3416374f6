#include "formats/gltf_format.h"

#include <string.h>

const char *const gltf_channel_targets[] = {"translation", "rotation", "scale", "weights", NULL};
const char *const gltf_interpolations[] = {"LINEAR", "STEP", "CUBICSPLINE", NULL};
const char *const gltf_alpha_modes[] = {"OPAQUE", "MASK", "BLEND", NULL};

uint32_t gltf_whole(const json_t *object, const char *key, uint32_t fallback) {
    const json_t *value = json_object_get(object, key);
    double number = json_number_value(value);
    return json_is_number(value) && number >= 0 && number <= UINT32_MAX ? (uint32_t)number
                                                                        : fallback;
}

const char *gltf_text(const json_t *object, const char *key, const char *fallback) {
    const char *text = json_string_value(json_object_get(object, key));
    return text && text[0] ? text : fallback;
}

// JavaScript prints -0 as 0, and a model is the same after passing through it.
static float to_float(const json_t *number) {
    return (float)json_number_value(number) + 0.0f;
}

void gltf_number(const json_t *object, const char *key, float *number) {
    const json_t *value = json_object_get(object, key);
    if (json_is_number(value)) {
        *number = to_float(value);
    }
}

void gltf_numbers(const json_t *object, const char *key, float *numbers, uint32_t count) {
    const json_t *list = json_object_get(object, key);
    for (size_t i = 0; i < count && i < json_array_size(list); i++) {
        numbers[i] = to_float(json_array_get(list, i));
    }
}

uint32_t gltf_choice(const json_t *object, const char *key, const char *const *choices) {
    const char *text = gltf_text(object, key, choices[0]);
    for (uint32_t choice = 0; choices[choice]; choice++) {
        if (strcmp(choices[choice], text) == 0) {
            return choice;
        }
    }
    return BW_NONE;
}

uint32_t gltf_index_at(const json_t *list, size_t item) {
    return (uint32_t)json_number_value(json_array_get(list, item));
}

json_t *gltf_extension(const json_t *object, const char *name) {
    return json_object_get(json_object_get(object, "extensions"), name);
}

const char *gltf_core_image_type(byte_span image) {
    if (bytes_start_with(image, "\x89PNG")) {
        return "image/png";
    }
    return bytes_start_with(image, "\xff\xd8\xff") ? "image/jpeg" : NULL;
}

const char *gltf_image_type(byte_span image) {
    if (bytes_start_with(image, "\xabKTX 20")) {
        return "image/ktx2";
    }
    if (image.size >= 12 && memcmp(image.data + 8, "WEBP", 4) == 0) {
        return "image/webp";
    }
    return image.size >= 12 && memcmp(image.data + 4, "ftypavif", 8) == 0
               ? "image/avif"
               : gltf_core_image_type(image);
}

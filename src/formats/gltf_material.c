// The part of a glTF material that billow draws: its base colour.
#include "formats/gltf_read.h"

#include "base/maths.h"

static asset_wrap read_wrap(const json_t *sampler, const char *key) {
    uint32_t wrap = gltf_whole(sampler, key, 0);
    return wrap == GLTF_CLAMP_TO_EDGE     ? ASSET_CLAMP
           : wrap == GLTF_MIRRORED_REPEAT ? ASSET_MIRROR
                                          : ASSET_REPEAT;
}

// A texture in a format that needs an extension has its source there.
static uint32_t find_image(const gltf_document *document, const json_t *texture) {
    uint32_t image = gltf_index(texture, "source");
    json_t *extensions = json_object_get(texture, "extensions");
    for (void *at = json_object_iter(extensions); at && image == BW_NONE;
         at = json_object_iter_next(extensions, at)) {
        image = gltf_index(json_object_iter_value(at), "source");
    }
    return image < gltf_count(document, "images") ? image : BW_NONE;
}

static gltf_uv_map read_uv_map(const json_t *use) {
    const json_t *transform = gltf_extension(use, "KHR_texture_transform");
    gltf_uv_map map = {gltf_whole(transform, "texCoord", gltf_whole(use, "texCoord", 0)),
                       .scale = {1, 1}};
    gltf_numbers(transform, "offset", map.offset, 2);
    gltf_numbers(transform, "scale", map.scale, 2);
    gltf_number(transform, "rotation", &map.rotation);
    return map;
}

asset_material gltf_read_material(const gltf_document *document, const json_t *material,
                                  gltf_uv_map *map) {
    asset_material result = asset_plain_material(1, 1, 1);
    const json_t *glossy = gltf_extension(material, "KHR_materials_pbrSpecularGlossiness");
    const json_t *surface = glossy ? glossy : json_object_get(material, "pbrMetallicRoughness");
    gltf_numbers(surface, glossy ? "diffuseFactor" : "baseColorFactor", result.color, 4);

    const json_t *use = json_object_get(surface, glossy ? "diffuseTexture" : "baseColorTexture");
    const json_t *texture = gltf_item(document, "textures", gltf_index(use, "index"));
    const json_t *sampler = gltf_item(document, "samplers", gltf_index(texture, "sampler"));
    *map = read_uv_map(use);
    result.image = find_image(document, texture);
    result.wrap[0] = read_wrap(sampler, "wrapS");
    result.wrap[1] = read_wrap(sampler, "wrapT");
    result.nearest = gltf_whole(sampler, "magFilter", 0) == GLTF_NEAREST;

    uint32_t alpha = gltf_choice(material, "alphaMode", gltf_alpha_modes);
    result.alpha = alpha == BW_NONE ? ASSET_OPAQUE : (asset_alpha)alpha;
    gltf_number(material, "alphaCutoff", &result.alpha_cutoff);
    result.double_sided = json_is_true(json_object_get(material, "doubleSided"));
    return result;
}

// The rotation is counter-clockwise as the image is seen, with v running down it.
void gltf_map_uvs(const gltf_uv_map *map, float *uvs, uint32_t count) {
    float cosine = bwi_cos(map->rotation);
    float sine = bwi_sin(map->rotation);
    for (float *uv = uvs; uv < uvs + 2 * count; uv += 2) {
        float u = uv[0] * map->scale[0];
        float v = uv[1] * map->scale[1];
        uv[0] = map->offset[0] + cosine * u + sine * v;
        uv[1] = map->offset[1] - sine * u + cosine * v;
    }
}

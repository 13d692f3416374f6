#include "formats/asset_dress.h"

#include "formats/gltf_export.h"

// Images are added in the order that the export writes them, so both lists keep one numbering.
static uint32_t borrow_image(asset *wearer, const asset *garment, uint32_t image,
                             uint32_t *borrowed) {
    if (image == BW_NONE || !gltf_core_image_type(garment->images[image].bytes)) {
        return BW_NONE;
    }
    if (borrowed[image] == 0) {
        const asset_image *given = &garment->images[image];
        wearer->images[wearer->image_count++] =
            (asset_image){bwi_arena_copy_text(&wearer->arena, given->name),
                          {bwi_arena_copy(&wearer->arena, given->bytes.data, given->bytes.size, 1),
                           given->bytes.size}};
        borrowed[image] = wearer->image_count;
    }
    return borrowed[image] - 1;
}

bw_status asset_wear(asset *wearer, bw_model *model, const asset *garment, const bw_wear_def *def,
                     bw_error *error) {
    uint32_t first = bw_model_mesh_count(model);
    bw_status status = bw_model_wear(model, garment->model, def, error);
    if (status != BW_OK) {
        return status;
    }
    bwi_arena *arena = &wearer->arena;
    uint32_t *borrowed = bwi_new(arena, uint32_t, garment->image_count);
    wearer->meshes =
        bwi_arena_reserve(arena, wearer->meshes, bw_model_mesh_count(model), sizeof(asset_mesh));
    wearer->images = bwi_arena_reserve(
        arena, wearer->images, wearer->image_count + garment->image_count + 1, sizeof(asset_image));
    for (uint32_t i = 0; !arena->failed && i < bw_model_mesh_count(garment->model); i++) {
        asset_material material = garment->meshes[i].material;
        bool has_uvs = bw_model_mesh(garment->model, i)->uvs.data != NULL;
        material.image =
            borrow_image(wearer, garment, has_uvs ? material.image : BW_NONE, borrowed);
        material.double_sided = true;
        wearer->meshes[first + i] = (asset_mesh){.material = material};
    }
    return arena->failed ? bwi_fail_memory(error) : gltf_export_meshes_from(wearer, first, error);
}

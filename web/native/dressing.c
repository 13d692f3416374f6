// The files that a setup names: garments to put on, and proxies. The command line's own code reads
// them, as if it had been given no options.
#include "web.h"

#include "cli/sheet.h"
#include "cli/subject_parts.h"
#include "formats/gltf_export.h"

bool cli_has(const cli_arguments *arguments, const char *name) {
    (void)arguments;
    (void)name;
    return false;
}

asset *cli_read_asset(const cli_arguments *arguments, const char *path, bw_error *error) {
    (void)arguments;
    return asset_read(path, NULL, error);
}

bw_model *cli_editable_model(const cli_subject *subject) {
    return subject->asset->owned_model;
}

// Nothing is baked here, so a document need not follow its model. It has no place for such meshes.
bw_status gltf_export_meshes_from(asset *source, uint32_t first, bw_error *error) {
    (void)error;
    for (uint32_t mesh = first; mesh < bw_model_mesh_count(source->model); mesh++) {
        source->meshes[mesh].node = source->meshes[mesh].primitive = BW_NONE;
    }
    return BW_OK;
}

bw_status gltf_export(asset *source, bw_error *error) {
    return gltf_export_meshes_from(source, 0, error);
}

bw_status web_wear(asset *wearer, const bw_setup *setup, bw_error *error) {
    cli_subject subject = {.asset = wearer, .model = wearer->model};
    bwi_arena_init(&subject.arena, NULL, NULL);
    bw_status status = cli_subject_wear(&subject, setup, error);
    bwi_arena_free(&subject.arena);
    return status;
}

bw_status web_gather_sheet(asset *source, web_sheet *sheet, bw_error *error) {
    cli_sheet whole;
    bw_status status = cli_sheet_gather(&whole, source->model, NULL, &source->arena, error);
    *sheet =
        (web_sheet){whole.vertex_count, whole.triangle_count, whole.positions, whole.triangles};
    return status;
}

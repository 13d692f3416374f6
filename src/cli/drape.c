// The garments as they hang at one moment, as an OBJ file.
#include "cli/bake.h"

#include "cli/terminal.h"
#include "mesh/skeleton.h"

#include <string.h>
#include <unistd.h>

typedef struct drape {
    cli_subject *subject;
    bw_trial *trial;
    bw_model *model;
    asset_material *materials;
} drape;

static bw_status add_draped_mesh(drape *draped, uint32_t index, bw_error *error) {
    const bw_mesh *source = bw_model_mesh(draped->subject->model, index);
    bwi_arena *arena = &draped->subject->arena;
    bw_vertex_layout layout = bw_vertex_layout_default();
    layout.capacity = source->vertex_count;
    layout.positions.data = bwi_new(arena, float, 3 * (size_t)source->vertex_count);
    if (source->normals.data) {
        layout.normals.data = bwi_new(arena, float, 3 * (size_t)source->vertex_count);
    }
    bw_status status = arena->failed ? bwi_fail_memory(error)
                                     : bw_trial_read_mesh(draped->trial, index, &layout, error);
    if (status != BW_OK) {
        return status;
    }
    const float *color = draped->subject->asset->meshes[index].material.color;
    draped->materials[bw_model_mesh_count(draped->model)] =
        asset_plain_material(color[0], color[1], color[2]);
    const bw_mesh mesh = {.size = sizeof mesh,
                          .name = source->name,
                          .material = source->material,
                          .vertex_count = source->vertex_count,
                          .triangle_count = source->triangle_count,
                          .triangles = source->triangles,
                          .positions.data = layout.positions.data,
                          .normals.data = layout.normals.data,
                          .uvs = source->uvs,
                          .colors = source->colors};
    return bw_model_add_mesh(draped->model, &mesh, error);
}

static bool follows_joint(const bw_skeleton *skeleton, const bw_mesh *mesh, uint32_t top) {
    for (uint32_t i = 0; i < mesh->skin_joint_count; i++) {
        if (bwi_skeleton_is_within(skeleton, mesh->skin_joints[i], top)) {
            return true;
        }
    }
    return mesh->skin_joint_count == 0 && bwi_skeleton_is_within(skeleton, mesh->joint, top);
}

static bool is_simulated(const cli_subject *subject, uint32_t mesh) {
    bool simulated = false;
    for (uint32_t cloth = 0; cloth < bw_outfit_cloth_count(subject->outfit); cloth++) {
        const bw_cloth_info *info = bw_outfit_cloth(subject->outfit, cloth);
        for (uint32_t i = 0; i < info->mesh_count; i++) {
            simulated |= bw_outfit_cloth_mesh(subject->outfit, cloth, i)->model_mesh == mesh;
        }
        for (uint32_t i = 0; info->joints && i < info->particle_count; i++) {
            simulated |= info->parents[i] == BW_NONE &&
                         follows_joint(bw_model_skeleton(subject->model),
                                       bw_model_mesh(subject->model, mesh), info->joints[i]);
        }
    }
    return simulated;
}

static bw_status build_model(drape *draped, bw_error *error) {
    static const char *const names[] = {"root"};
    static const uint32_t parents[] = {BW_NONE};
    const bw_transform rest = bw_transform_identity();
    const bw_skeleton skeleton = {sizeof skeleton, 1, names, parents, &rest};
    draped->model = bw_model_create(&skeleton, NULL, error);
    draped->materials = bwi_new(&draped->subject->arena, asset_material,
                                bw_model_mesh_count(draped->subject->model));
    if (!draped->model || !draped->materials) {
        return bwi_fail_memory(error);
    }
    const cli_subject *subject = draped->subject;
    bw_status status = BW_OK;
    for (uint32_t mesh = 0; status == BW_OK && mesh < bw_model_mesh_count(subject->model); mesh++) {
        status = is_simulated(subject, mesh) ? add_draped_mesh(draped, mesh, error) : BW_OK;
    }
    if (status == BW_OK && bw_model_mesh_count(draped->model) == 0) {
        return bwi_fail(error, BW_ERROR_MISSING, "%s: no mesh follows the simulated joints",
                        subject->name);
    }
    return status;
}

static bw_status play_to_moment(const drape *draped, bw_error *error) {
    const cli_subject *subject = draped->subject;
    uint32_t clip = cli_has(subject->arguments, "--clip") ? subject->clips[0] : BW_NONE;
    bw_status status = cli_subject_set_speed(subject, draped->trial, clip, error);
    if (status == BW_OK) {
        status = bw_trial_start(draped->trial, clip, error);
    }
    if (status == BW_OK) {
        status =
            bw_trial_step(draped->trial, (float)cli_number(subject->arguments, "--time", 0), error);
        cli_subject_report_trouble(subject, draped->trial);
    }
    return status;
}

// Materials go beside the OBJ. Some that are there with no OBJ are another model's, maybe the
// input's.
static bw_status check_material_file(const char *path, bwi_arena *arena, bw_error *error) {
    byte_buffer materials = {.arena = arena};
    bytes_print(&materials, "%.*s.mtl", (int)(strlen(path) - strlen(".obj")), path);
    if (materials.data && access((char *)materials.data, F_OK) == 0 && access(path, F_OK) != 0) {
        return bwi_fail(error, BW_ERROR_CONFLICT,
                        "%s would be overwritten; choose another name than %s",
                        (char *)materials.data, path);
    }
    return BW_OK;
}

bw_status cli_drape(cli_subject *subject, const char *path, bw_error *error) {
    if (check_material_file(path, &subject->arena, error) != BW_OK) {
        return error->status;
    }
    drape draped = {.subject = subject, .trial = cli_subject_trial(subject, error)};
    cli_clip_progress progress = {.clip = "draping", .count = 1};
    bw_trial_watch(draped.trial, cli_show_clip_progress, &progress);
    bw_status status = draped.trial ? play_to_moment(&draped, error) : error->status;
    if (status == BW_OK) {
        status = build_model(&draped, error);
    }
    if (status == BW_OK) {
        asset *result = asset_from_model(draped.model, draped.materials, error);
        status = result ? asset_write_obj(result, path, error) : error->status;
        asset_destroy(result);
    }
    if (status == BW_OK) {
        cli_line(stdout, "Wrote %s: the garments as they hang at one moment.", path);
    }
    bw_model_destroy(draped.model);
    bw_trial_destroy(draped.trial);
    return status;
}

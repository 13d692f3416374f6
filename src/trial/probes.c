#include "trial/probes.h"

#include <billow/cloth.h>

#include <string.h>

enum { MOST_PROBES = 1024 };

// Takes every `stride`th point that it is offered. With no list it only counts them.
typedef struct sampler {
    bwi_probe *list;
    size_t stride;
    size_t offered;
    uint32_t taken;
} sampler;

static void offer(sampler *sample, bwi_probe probe) {
    if (sample->list && sample->offered % sample->stride == 0) {
        sample->list[sample->taken++] = probe;
    }
    sample->offered++;
}

static void offer_cloth(sampler *sample, const bw_trial *trial, uint32_t cloth) {
    const bwi_pattern *pattern = &trial->patterns[cloth];
    for (uint32_t i = 0; pattern_has_joints(pattern) && i < pattern->info.particle_count; i++) {
        if (!pattern->info.fixed[i]) {
            offer(sample, (bwi_probe){BW_NONE, pattern->info.joints[i], pattern->tips[i]});
        }
    }
    for (uint32_t i = 0; i < pattern->info.mesh_count; i++) {
        const bw_cloth_mesh_info *mesh = &pattern->bindings[i].info;
        for (uint32_t vertex = 0; vertex < mesh->vertex_count; vertex++) {
            if (bwi_trial_vertex_kinds(trial, cloth, i, vertex) != 0) {
                offer(sample, (bwi_probe){.mesh = mesh->model_mesh, .index = vertex});
            }
        }
    }
}

static void offer_all(sampler *sample, const bw_trial *trial) {
    for (uint32_t cloth = 0; cloth < trial->cloth_count; cloth++) {
        offer_cloth(sample, trial, cloth);
    }
}

static void allocate_readout(bwi_readout *readout, const bw_trial *trial, bwi_arena *arena) {
    uint32_t mesh_count = bw_model_mesh_count(trial->model);
    readout->pose = bwi_new(arena, bw_transform, trial->joint_count);
    readout->joints = bwi_new(arena, bw_matrix, trial->joint_count);
    readout->positions = bwi_new(arena, bw_vec3 *, mesh_count);
    uint32_t most_vertices = 0;
    for (uint32_t mesh = 0; readout->positions && mesh < mesh_count; mesh++) {
        uint32_t cloth;
        uint32_t binding;
        if (bwi_trial_find_cloth(trial, mesh, &cloth, &binding)) {
            uint32_t vertex_count = bw_model_mesh(trial->model, mesh)->vertex_count;
            readout->positions[mesh] = bwi_new(arena, bw_vec3, vertex_count);
            most_vertices = max_u32(most_vertices, vertex_count);
        }
    }
    readout->normals = bwi_new(arena, bw_vec3, most_vertices);
    readout->tangents = bwi_new(arena, float, 4 * (size_t)most_vertices);
}

bool bwi_probes_build(bwi_probes *probes, const bw_trial *trial, bwi_arena *arena) {
    sampler counter = {0};
    offer_all(&counter, trial);
    sampler sample = {.list = bwi_new(arena, bwi_probe, MOST_PROBES),
                      .stride = 1 + counter.offered / MOST_PROBES};
    offer_all(&sample, trial);
    *probes = (bwi_probes){.count = sample.taken, .list = sample.list};
    allocate_readout(&probes->readout, trial, arena);
    return !arena->failed;
}

static bw_vertex_layout layout_of(const bwi_readout *readout, const bw_trial *trial,
                                  uint32_t mesh) {
    bw_vertex_layout layout = bw_vertex_layout_default();
    layout.capacity = bw_model_mesh(trial->model, mesh)->vertex_count;
    layout.positions.data = (float *)readout->positions[mesh];
    return layout;
}

bw_status bwi_probes_read(bwi_probes *probes, bw_trial *trial, bool normals, bool tangents) {
    bwi_readout *readout = &probes->readout;
    bw_status status = BW_OK;
    if (trial_simulates_joints(trial)) {
        status = bw_character_read_pose(trial->world, trial->character, readout->pose,
                                        trial->joint_count);
    }
    for (uint32_t cloth = 0; cloth < trial->cloth_count; cloth++) {
        const bwi_pattern *pattern = &trial->patterns[cloth];
        for (uint32_t i = 0; status == BW_OK && i < pattern->info.mesh_count; i++) {
            const bwi_binding *binding = &pattern->bindings[i];
            bw_vertex_layout layout = layout_of(readout, trial, binding->info.model_mesh);
            layout.normals.data = normals ? &readout->normals->x : NULL;
            layout.tangents.data = tangents && binding->tangents ? readout->tangents : NULL;
            status = bw_cloth_read_vertices(trial->world, trial_cloth(trial, cloth), i, &layout);
        }
    }
    return status;
}

void bwi_probes_animate(bwi_probes *probes, const bw_trial *trial) {
    bwi_readout *readout = &probes->readout;
    memcpy(readout->pose, trial->pose, trial->joint_count * sizeof *readout->pose);
    for (uint32_t mesh = 0; mesh < bw_model_mesh_count(trial->model); mesh++) {
        if (readout->positions[mesh]) {
            bw_vertex_layout layout = layout_of(readout, trial, mesh);
            bw_model_pose_mesh(trial->model, mesh, trial->joints, NULL, &layout);
        }
    }
}

void bwi_probes_locate(bwi_probes *probes, const bw_trial *trial, bw_vec3 *points) {
    bwi_readout *readout = &probes->readout;
    if (trial_simulates_joints(trial)) {
        bw_model_pose_joints(trial->model, readout->pose, readout->joints, trial->joint_count);
    }
    for (uint32_t i = 0; i < probes->count; i++) {
        const bwi_probe *probe = &probes->list[i];
        if (probe->mesh == BW_NONE) {
            bwi_affine joint = bwi_affine_from_matrix(&readout->joints[probe->index]);
            points[i] = affine_point(&joint, probe->offset);
        } else {
            points[i] = readout->positions[probe->mesh][probe->index];
        }
        points[i] = vec3_scale(points[i], trial->unit);
    }
}

// One frame of a fit. The proxy is put where the reference has carried it, and each drawn vertex
// notes how far from the reference its weights then leave it.
#include "trial/fit.h"

#include "cloth/fabric.h"
#include "world/world.h"

#include <billow/cloth.h>

static bwi_fit_vertex read_weights(const bwi_pattern *pattern, const bwi_binding *binding,
                                   uint32_t cloth, size_t vertex) {
    const bwi_influences *bound = &binding->influences;
    bwi_fit_vertex read = {0};
    for (size_t i = vertex * bound->count; i < (vertex + 1) * bound->count; i++) {
        if (bound->weights[i] > 0 && binding->cloths && binding->cloths[i] != cloth) {
            return (bwi_fit_vertex){0};
        }
        if (bound->weights[i] > 0 && bound->sources[i] < pattern->info.particle_count) {
            read.particles[read.count] = bound->sources[i];
            read.weights[read.count++] = bound->weights[i];
        }
    }
    return read;
}

// Among those that follow the particle, so that it is on the right side of any gap.
static void find_guides(bwi_fit_cloth *cloth) {
    const bw_cloth_info *info = &cloth->pattern->info;
    for (uint32_t particle = 0; particle < info->particle_count; particle++) {
        cloth->guides[particle] = BW_NONE;
    }
    for (uint32_t vertex = 0; vertex < cloth->vertex_count; vertex++) {
        for (uint32_t i = 0; i < cloth->vertices[vertex].count; i++) {
            uint32_t particle = cloth->vertices[vertex].particles[i];
            uint32_t *guide = &cloth->guides[particle];
            bw_vec3 rest = info->rest_positions[particle];
            if (*guide == BW_NONE || vec3_distance(cloth->rest[vertex], rest) <
                                         vec3_distance(cloth->rest[*guide], rest)) {
                *guide = vertex;
            }
        }
    }
}

bool bwi_fit_start_cloth(bwi_fit_cloth *cloth, const bw_outfit *outfit, uint32_t index,
                         bwi_fit_vertex *vertices, bwi_arena *arena) {
    const bwi_pattern *pattern = &outfit->patterns[index];
    *cloth = (bwi_fit_cloth){index, bwi_fit_count_vertices(pattern), pattern,
                             &outfit->fabrics[index], .vertices = vertices};
    size_t slots = (size_t)cloth->fabric->block_count * BWI_LANES;
    cloth->rest = bwi_new(arena, bw_vec3, cloth->vertex_count);
    cloth->shown = bwi_new(arena, bw_vec3, cloth->vertex_count);
    cloth->guides = bwi_new(arena, uint32_t, pattern->info.particle_count);
    cloth->positions = bwi_new(arena, bw_vec3, slots + 1);
    cloth->frames = bwi_new(arena, bwi_affine, slots + 1);
    cloth->bones = bwi_new(arena, bwi_affine, pattern->bone_count);
    if (arena->failed) {
        return false;
    }
    for (uint32_t mesh = 0, next = 0; mesh < pattern->info.mesh_count; mesh++) {
        const bwi_binding *binding = &pattern->bindings[mesh];
        for (uint32_t i = 0; i < binding->info.vertex_count; i++, next++) {
            vertices[next] = read_weights(pattern, binding, index, i);
            cloth->rest[next] = binding->positions[i];
        }
    }
    find_guides(cloth);
    return true;
}

uint32_t bwi_fit_count_vertices(const bwi_pattern *pattern) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < pattern->info.mesh_count; i++) {
        count += pattern->bindings[i].info.vertex_count;
    }
    return count;
}

static void read_reference(const bwi_fit_cloth *cloth, bw_trial *reference) {
    bw_vec3 *next = cloth->shown;
    for (uint32_t mesh = 0; mesh < cloth->pattern->info.mesh_count; mesh++) {
        bw_vertex_layout layout = bw_vertex_layout_default();
        layout.capacity = cloth->pattern->bindings[mesh].info.vertex_count;
        layout.positions = (bw_output){&next->x, sizeof *next};
        bw_cloth_read_vertices(reference->world, trial_cloth(reference, cloth->index), mesh,
                               &layout);
        next += layout.capacity;
    }
    for (uint32_t i = 0; i < cloth->vertex_count; i++) {
        cloth->shown[i] = vec3_scale(cloth->shown[i], reference->unit);
    }
    for (uint32_t i = 0; i < cloth->pattern->bone_count; i++) {
        bwi_affine bone = bwi_trial_bone(reference, &cloth->pattern->bones[i]);
        cloth->bones[i] = affine_scale(&bone, reference->unit);
    }
}

// A particle keeps its place beside its guide, turned by the skin at first and then by the proxy.
static void place_proxy(const bwi_fit_cloth *cloth, const bw_trial *reference, bool has_frames) {
    const bw_cloth_info *info = &cloth->pattern->info;
    for (uint32_t slot = 0; slot < cloth->fabric->block_count * BWI_LANES; slot++) {
        uint32_t particle = cloth->fabric->particle_in[slot];
        uint32_t guide = cloth->guides[particle];
        bw_vec3 rest = info->rest_positions[particle];
        bwi_affine skin = bwi_trial_skin(reference, cloth->pattern, particle);
        skin = affine_scale(&skin, reference->unit);
        const bwi_affine *turn =
            has_frames ? &cloth->frames[cloth->fabric->slot_of[particle]] : &skin;
        cloth->positions[slot] =
            guide == BW_NONE ? affine_point(&skin, rest)
                             : vec3_add(cloth->shown[guide],
                                        affine_vector(turn, vec3_sub(rest, cloth->rest[guide])));
    }
    for (uint32_t block = 0; block < cloth->fabric->block_count; block++) {
        reference->world->kernels->find_frames(cloth->fabric, cloth->positions, block,
                                               cloth->frames + (size_t)block * BWI_LANES);
    }
}

static bw_vec3 moved_by(const bwi_fit_cloth *cloth, uint32_t source, bw_vec3 rest) {
    uint32_t count = cloth->pattern->info.particle_count;
    return affine_point(source < count ? &cloth->frames[cloth->fabric->slot_of[source]]
                                       : &cloth->bones[source - count],
                        rest);
}

static void add_moments(const bwi_fit_cloth *cloth, const bwi_influences *bound, size_t in_mesh,
                        uint32_t index, bwi_fold fold) {
    bwi_fit_vertex *vertex = &cloth->vertices[index];
    bw_vec3 rest = cloth->rest[index];
    bw_vec3 blended = {0};
    for (size_t i = in_mesh * bound->count; i < (in_mesh + 1) * bound->count; i++) {
        blended =
            vec3_add_scaled(blended, moved_by(cloth, bound->sources[i], rest), bound->weights[i]);
    }
    bw_vec3 miss = vec3_sub(cloth->shown[index], blended);
    bw_vec3 pulls[BWI_FIT_SOURCES];
    for (uint32_t i = 0; i < vertex->count; i++) {
        pulls[i] = vec3_sub(moved_by(cloth, vertex->particles[i], rest), blended);
    }
    bwi_moments *sums = &vertex->folds[fold];
    for (uint32_t i = 0; i < vertex->count; i++) {
        sums->dr[i] += vec3_dot(pulls[i], miss);
        for (uint32_t k = 0; k < vertex->count; k++) {
            sums->dd[i][k] += vec3_dot(pulls[i], pulls[k]);
        }
    }
    sums->rr += vec3_dot(miss, miss);
}

void bwi_fit_observe(const bwi_fit_cloth *cloth, bw_trial *reference, bwi_fold fold) {
    read_reference(cloth, reference);
    place_proxy(cloth, reference, false);
    place_proxy(cloth, reference, true);
    for (uint32_t mesh = 0, next = 0; mesh < cloth->pattern->info.mesh_count; mesh++) {
        const bwi_binding *binding = &cloth->pattern->bindings[mesh];
        for (uint32_t i = 0; i < binding->info.vertex_count; i++, next++) {
            if (cloth->vertices[next].count > 0) {
                add_moments(cloth, &binding->influences, i, next, fold);
            }
        }
    }
}

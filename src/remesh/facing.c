// Which way is out. A garment's windings cannot say: a lining faces the wearer, a thick cloth faces
// both ways, and a panel faces whichever way it was mirrored.
#include "remesh/sheet.h"

// Lengths are shares of the garment's diagonal.
static const float widest_pleat = 0.085f;
static const float thickest_cloth = 0.02f; // Walls that are further apart are a tube's.
static const float ray_clearance = 2e-5f;

enum { MOST_WITNESSES = 8000 };

typedef struct outfitter {
    bwi_cloud *cloud;
    const bwi_bonds *seams;
    const bwi_source *garment;
    float reach;
    bwi_sign *groups; // Flakes whose sides are settled among themselves.
    bwi_arena *arena;
} outfitter;

static void turn_over(bwi_flake *flake) {
    flake->normal = vec3_scale(flake->normal, -1);
    flake->facing = vec3_scale(flake->facing, -1);
    flake->bulge = -flake->bulge;
}

static void diffuse(const outfitter *work, const bw_vec3 *values, bw_vec3 *next,
                    const float *shares) {
    const bwi_cloud *cloud = work->cloud;
    float rate = cloud->spacing * cloud->spacing;
    for (uint32_t i = 0; i < cloud->count; i++) {
        next[i] = vec3_scale(values[i], cloud->flakes[i].area / rate);
    }
    for (uint32_t i = 0; i < work->seams->count; i++) {
        bwi_bond seam = work->seams->items[i];
        next[seam.a] = vec3_add_scaled(next[seam.a], values[seam.b], seam.weight);
        next[seam.b] = vec3_add_scaled(next[seam.b], values[seam.a], seam.weight);
    }
    for (uint32_t i = 0; i < cloud->count; i++) {
        next[i] = vec3_scale(next[i], shares[i]);
    }
}

// Diffusion keeps the sum of values over shares. These make that the sum of normals by area, and a
// flat piece's values about 1 long.
static void start_diffusion(const outfitter *work, bw_vec3 *values, float *shares) {
    const bwi_cloud *cloud = work->cloud;
    double conductance = 0;
    double total_size = 0;
    for (uint32_t i = 0; i < work->seams->count; i++) {
        bwi_bond seam = work->seams->items[i];
        shares[seam.a] += seam.weight;
        shares[seam.b] += seam.weight;
        conductance += 2 * seam.weight;
    }
    for (uint32_t i = 0; i < cloud->count; i++) {
        float size = cloud->flakes[i].area / (cloud->spacing * cloud->spacing);
        shares[i] = 1 / (shares[i] + size);
        values[i] = vec3_scale(cloud->flakes[i].normal, size * shares[i]);
        total_size += size;
    }
    for (uint32_t i = 0; i < cloud->count; i++) {
        values[i] = vec3_scale(values[i], (float)(1 + conductance / total_size));
    }
}

// Normals spread along the surface, never across a gap. Around a thin tube they cancel, and there
// the values after a few rounds take over.
static bool smooth_facings(const outfitter *work) {
    bwi_cloud *cloud = work->cloud;
    bw_vec3 *values = bwi_new(work->arena, bw_vec3, cloud->count);
    bw_vec3 *next = bwi_new(work->arena, bw_vec3, cloud->count);
    float *shares = bwi_new(work->arena, float, cloud->count);
    if (work->arena->failed) {
        return false;
    }
    start_diffusion(work, values, shares);
    float spacings = min_float(widest_pleat, 5.5f * work->reach) / cloud->spacing;
    uint32_t rounds = (uint32_t)(2.5f * spacings * spacings) + 2;
    for (uint32_t round = 0; round < rounds; round++) {
        for (uint32_t i = 0; round == rounds / 16 + 1 && i < cloud->count; i++) {
            cloud->flakes[i].facing = values[i];
        }
        diffuse(work, values, next, shares);
        bw_vec3 *spare = values;
        values = next;
        next = spare;
    }
    for (uint32_t i = 0; i < cloud->count; i++) {
        bwi_flake *flake = &cloud->flakes[i];
        float share = max_float(0.4f - 1.2f * vec3_length(values[i]), 0.08f);
        flake->facing =
            vec3_unit_or(vec3_add_scaled(values[i], flake->facing, share), vec3(0, 1, 0));
    }
    return true;
}

typedef struct bulge {
    bw_vec3 center;
    bw_vec3 facing; // Summed over its area.
    float area;
    float volume; // About the centre: positive when the group faces out.
} bulge;

// Indexed by each group's naming member.
static bulge *measure_bulges(const outfitter *work) {
    const bwi_cloud *cloud = work->cloud;
    bulge *bulges = bwi_new(work->arena, bulge, cloud->count);
    for (uint32_t i = 0; bulges && i < cloud->count; i++) {
        const bwi_flake *flake = &cloud->flakes[i];
        bulge *group = &bulges[work->groups[i].group];
        group->area += flake->area;
        group->center = vec3_lerp(group->center, flake->position, flake->area / group->area);
        group->facing = vec3_add_scaled(group->facing, flake->facing, flake->area);
    }
    for (uint32_t i = 0; bulges && i < cloud->count; i++) {
        const bwi_flake *flake = &cloud->flakes[i];
        bulge *group = &bulges[work->groups[i].group];
        group->volume +=
            flake->area *
            (flake->bulge + vec3_dot(flake->normal, vec3_sub(flake->position, group->center)));
    }
    return bulges;
}

static bool face_pieces_out(outfitter *work) {
    work->groups = bwi_signs_choose(work->seams, work->cloud->count, work->arena);
    const bulge *bulges = work->groups ? measure_bulges(work) : NULL;
    for (uint32_t i = 0; bulges && i < work->cloud->count; i++) {
        if (bulges[work->groups[i].group].volume < 0) {
            turn_over(&work->cloud->flakes[i]);
        }
    }
    return bulges != NULL;
}

// The flake on the other face of a thick cloth, or BW_NONE. A pleat's fold also has cloth behind
// it, but with the same facing.
static uint32_t find_back(const outfitter *work, bwi_flake_grid *grid, uint32_t index) {
    const bwi_flake *flake = &work->cloud->flakes[index];
    bw_vec3 inward = vec3_unit(vec3_scale(flake->normal, -1));
    bw_vec3 start = vec3_add_scaled(flake->origin, inward, ray_clearance);
    bwi_hit hit = bwi_cast_segment(&work->garment->tree, start, inward,
                                   min_float(thickest_cloth, work->reach));
    if (!isfinite(hit.distance)) {
        return BW_NONE;
    }
    bw_vec3 point = vec3_add_scaled(start, inward, hit.distance);
    uint32_t back = BW_NONE;
    float least = INFINITY;
    uint32_t count = bwi_flake_grid_search(grid, point);
    for (uint32_t i = 0; i < count; i++) {
        const bwi_flake *other = &work->cloud->flakes[grid->found[i]];
        bw_vec3 offset = vec3_sub(other->origin, point);
        float apart = vec3_length(offset) + 8 * fabsf(vec3_dot(offset, other->normal));
        if (apart < least && vec3_dot(other->normal, inward) > 0.5f) {
            least = apart;
            back = grid->found[i];
        }
    }
    bool opposed = back != BW_NONE && work->groups[back].group == work->groups[index].group &&
                   vec3_dot(work->cloud->flakes[back].facing, flake->facing) < -0.5f;
    return opposed ? back : BW_NONE;
}

// Parts a thick cloth into its two faces, along its sharpest creases, and turns one over.
static bool turn_back_faces(outfitter *work) {
    bwi_cloud *cloud = work->cloud;
    bwi_flake_grid grid;
    bwi_bonds bonds = {0};
    bool ok = bwi_flake_grid_build(&grid, cloud, cloud->spacing, work->arena);
    for (uint32_t i = 0; ok && i < cloud->count; i++) {
        uint32_t back = find_back(work, &grid, i);
        float weight = cloud->flakes[i].area / (cloud->spacing * cloud->spacing);
        ok = back == BW_NONE || bwi_bonds_add(&bonds, i, back, -weight / 2, work->arena);
    }
    if (!ok || bonds.count == 0) {
        return ok;
    }
    for (uint32_t i = 0; ok && i < work->seams->count; i++) {
        bwi_bond seam = work->seams->items[i];
        float flatness =
            0.7f + 0.3f * vec3_dot(cloud->flakes[seam.a].normal, cloud->flakes[seam.b].normal);
        ok = bwi_bonds_add(&bonds, seam.a, seam.b, seam.weight * flatness, work->arena);
    }
    work->groups = ok ? bwi_signs_choose(&bonds, cloud->count, work->arena) : NULL;
    for (uint32_t i = 0; work->groups && i < cloud->count; i++) {
        if (work->groups[i].flipped) {
            turn_over(&cloud->flakes[i]);
        }
    }
    return work->groups && smooth_facings(work);
}

// Bonds groups by the area over which they run close together. Group g is number g + 1.
static bool bond_neighbours(const outfitter *work, bwi_bonds *bonds) {
    const bwi_cloud *cloud = work->cloud;
    float radius = 1.5f * work->reach;
    float disc = BWI_PI * radius * radius / 3; // weighted by the falloff
    uint32_t stride = cloud->count / MOST_WITNESSES + 1;
    bwi_flake_grid grid;
    float *sums = bwi_new(work->arena, float, cloud->count);
    bool ok = bwi_flake_grid_build(&grid, cloud, radius, work->arena);
    for (uint32_t i = 0; ok && i < cloud->count; i += stride) {
        const bwi_flake *flake = &cloud->flakes[i];
        uint32_t count = bwi_flake_grid_search(&grid, flake->position);
        for (uint32_t j = 0; j < count; j++) {
            const bwi_flake *other = &cloud->flakes[grid.found[j]];
            sums[work->groups[grid.found[j]].group] +=
                other->area * vec3_dot(flake->facing, other->facing) *
                cloud_falloff(vec3_sub(other->position, flake->position), radius);
        }
        for (uint32_t j = 0; ok && j < count; j++) {
            uint32_t group = work->groups[grid.found[j]].group;
            float weight = (float)stride * flake->area * clamp_float(sums[group] / disc, -1, 1);
            ok = weight == 0 || group == work->groups[i].group ||
                 bwi_bonds_add(bonds, work->groups[i].group + 1, group + 1, weight, work->arena);
            sums[group] = 0;
        }
    }
    return ok;
}

// Neighbouring groups agree, unless each is curved enough to know its own outside, as two legs are.
// Number 0 stands for the outside, and a group is bonded to it by how far it wraps round.
static bool align_groups(const outfitter *work) {
    bwi_cloud *cloud = work->cloud;
    bwi_bonds bonds = {0};
    const bulge *bulges = measure_bulges(work);
    bool ok = bulges && bond_neighbours(work, &bonds);
    for (uint32_t i = 0; ok && i < cloud->count; i++) {
        float wrap = bulges[i].area - vec3_length(bulges[i].facing);
        if (wrap > 1e-3f * bulges[i].area) {
            ok = bwi_bonds_add(&bonds, 0, i + 1, bulges[i].volume < 0 ? -wrap : wrap, work->arena);
        }
    }
    const bwi_sign *signs = ok ? bwi_signs_choose(&bonds, cloud->count + 1, work->arena) : NULL;
    for (uint32_t i = 0; signs && i < cloud->count; i++) {
        if (signs[work->groups[i].group + 1].flipped) {
            turn_over(&cloud->flakes[i]);
        }
    }
    return signs != NULL;
}

bool bwi_face_outwards(bwi_cloud *cloud, const bwi_bonds *seams, const bwi_source *garment,
                       float reach, bwi_arena *arena) {
    bwi_arena scratch = bwi_arena_sibling(arena);
    outfitter work = {cloud, seams, garment, reach, NULL, &scratch};
    bool ok = face_pieces_out(&work) && smooth_facings(&work) && turn_back_faces(&work) &&
              align_groups(&work);
    bwi_arena_free(&scratch);
    arena->failed |= !ok;
    return ok;
}

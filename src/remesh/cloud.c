#include "remesh/cloud.h"

bool bwi_flake_grid_start(bwi_flake_grid *grid, const bwi_cloud *cloud, float radius,
                          bwi_arena *arena) {
    uint32_t buckets = 64;
    while (buckets < 2 * cloud->count) {
        buckets *= 2;
    }
    *grid = (bwi_flake_grid){cloud->flakes,
                             radius,
                             buckets - 1,
                             bwi_new(arena, uint32_t, buckets),
                             bwi_new(arena, uint32_t, cloud->count),
                             bwi_new(arena, uint32_t, cloud->count)};
    return !arena->failed;
}

bool bwi_flake_grid_build(bwi_flake_grid *grid, const bwi_cloud *cloud, float radius,
                          bwi_arena *arena) {
    bool ok = bwi_flake_grid_start(grid, cloud, radius, arena);
    for (uint32_t i = 0; ok && i < cloud->count; i++) {
        bwi_flake_grid_add(grid, i);
    }
    return ok;
}

// The low two bits of each coordinate are kept, so the 27 cells of a search never share a bucket.
static uint32_t *bucket_of(const bwi_flake_grid *grid, const uint32_t cell[3]) {
    uint32_t hash =
        (cell[0] / 4 * 0x9E3779B1U ^ cell[1] / 4 * 0x85EBCA77U) + cell[2] / 4 * 0x27D4EB2FU;
    uint32_t within = cell[0] % 4 | cell[1] % 4 << 2 | cell[2] % 4 << 4;
    return &grid->heads[((hash ^ hash >> 15) << 6 | within) & grid->mask];
}

// The garment is within 1 of the origin, so the shift makes every coordinate positive.
static void cell_of(const bwi_flake_grid *grid, bw_vec3 point, uint32_t cell[3]) {
    float coordinates[3];
    vec3_store(coordinates, point);
    for (int axis = 0; axis < 3; axis++) {
        cell[axis] = (uint32_t)((clamp_float(coordinates[axis], -1, 1) + 1) / grid->radius) + 1;
    }
}

void bwi_flake_grid_add(bwi_flake_grid *grid, uint32_t flake) {
    uint32_t cell[3];
    cell_of(grid, grid->flakes[flake].position, cell);
    uint32_t *head = bucket_of(grid, cell);
    grid->links[flake] = *head;
    *head = flake + 1;
}

uint32_t bwi_flake_grid_search(bwi_flake_grid *grid, bw_vec3 point) {
    uint32_t middle[3];
    cell_of(grid, point, middle);
    uint32_t count = 0;
    for (uint32_t i = 0; i < 27; i++) {
        const uint32_t cell[3] = {middle[0] + i % 3 - 1, middle[1] + i / 3 % 3 - 1,
                                  middle[2] + i / 9 - 1};
        for (uint32_t link = *bucket_of(grid, cell); link; link = grid->links[link - 1]) {
            bw_vec3 offset = vec3_sub(grid->flakes[link - 1].position, point);
            grid->found[count] = link - 1;
            count += vec3_dot(offset, offset) < grid->radius * grid->radius;
        }
    }
    return count;
}

// A turn of 60 degrees counts as much as the whole spacing. The grid reaches as high as a flake can
// be and still count as near.
static uint32_t nearest_alike(bwi_flake_grid *grid, const bwi_flake *flake, float spacing) {
    uint32_t nearest = BW_NONE;
    float least = 1;
    uint32_t count = bwi_flake_grid_search(grid, flake->position);
    for (uint32_t i = 0; i < count; i++) {
        const bwi_flake *other = &grid->flakes[grid->found[i]];
        bw_vec3 offset = cloud_squash(vec3_sub(other->position, flake->position), other->facing,
                                      spacing / grid->radius);
        bw_vec3 turn = vec3_sub(other->facing, flake->facing);
        float apart = vec3_dot(offset, offset) / (spacing * spacing) + vec3_dot(turn, turn);
        if (apart < least) {
            least = apart;
            nearest = grid->found[i];
        }
    }
    return nearest;
}

// `centers` is null, or is given the middle of what each kept flake stands for.
static void thin(bwi_cloud *cloud, float spacing, bwi_flake_grid *grid, bw_vec3 *centers) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < cloud->count; i++) {
        bwi_flake flake = cloud->flakes[i];
        uint32_t nearest = nearest_alike(grid, &flake, spacing);
        if (nearest == BW_NONE) {
            nearest = kept++;
            cloud->flakes[nearest] = flake;
            cloud->flakes[nearest].area = 0;
            bwi_flake_grid_add(grid, nearest);
        }
        bwi_flake *keeper = &cloud->flakes[nearest];
        keeper->area += flake.area;
        float share = flake.area / keeper->area;
        keeper->normal = vec3_lerp(keeper->normal, flake.normal, share);
        if (centers) {
            centers[nearest] = vec3_lerp(centers[nearest], flake.position, share);
        }
    }
    cloud->count = kept;
    cloud->spacing = spacing;
}

// Whether most of the flakes around one face another way.
static bool is_stray(bwi_flake_grid *grid, const bwi_flake *flake, float spacing) {
    float alike = 0;
    float unlike = 0;
    uint32_t count = bwi_flake_grid_search(grid, flake->position);
    for (uint32_t i = 0; i < count; i++) {
        const bwi_flake *other = &grid->flakes[grid->found[i]];
        float weight = min_float(other->area, 1.5f * spacing * spacing) *
                       cloud_falloff(vec3_sub(other->position, flake->position), grid->radius);
        *(vec3_dot(flake->facing, other->facing) > 0.4f ? &alike : &unlike) += weight;
    }
    return unlike > 1.5f * alike;
}

bool bwi_cloud_thin(bwi_cloud *cloud, float spacing, bwi_arena *arena) {
    bwi_flake_grid grid;
    if (!bwi_flake_grid_start(&grid, cloud, spacing / BWI_HEIGHT_SHARE, arena)) {
        return false;
    }
    thin(cloud, spacing, &grid, NULL);
    bwi_flake *kept = bwi_new(arena, bwi_flake, cloud->count);
    uint32_t count = 0;
    for (uint32_t i = 0; kept && i < cloud->count; i++) {
        kept[count] = cloud->flakes[i];
        count += !is_stray(&grid, &cloud->flakes[i], spacing);
    }
    *cloud = (bwi_cloud){count, spacing, kept};
    return kept != NULL;
}

bool bwi_cloud_copy(bwi_cloud *copy, const bwi_cloud *cloud, bwi_arena *arena) {
    *copy = *cloud;
    copy->flakes = bwi_arena_copy(arena, cloud->flakes, cloud->count, sizeof(bwi_flake));
    return copy->flakes != NULL;
}

bool bwi_cloud_summarise(bwi_cloud *summary, const bwi_cloud *cloud, float spacing,
                         bwi_arena *arena) {
    bwi_flake_grid grid;
    bw_vec3 *centers = bwi_new(arena, bw_vec3, cloud->count);
    if (!bwi_cloud_copy(summary, cloud, arena) ||
        !bwi_flake_grid_start(&grid, summary, spacing, arena)) {
        return false;
    }
    thin(summary, spacing, &grid, centers);
    for (uint32_t i = 0; i < summary->count; i++) {
        summary->flakes[i].position = centers[i];
    }
    return true;
}

#include "remesh/cloud.h"

enum { PRESSINGS = 4 };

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

// A turn of 60 degrees counts as much as the whole spacing.
static uint32_t nearest_alike(bwi_flake_grid *grid, const bwi_flake *flake) {
    uint32_t nearest = BW_NONE;
    float least = 1;
    uint32_t count = bwi_flake_grid_search(grid, flake->position);
    for (uint32_t i = 0; i < count; i++) {
        const bwi_flake *other = &grid->flakes[grid->found[i]];
        bw_vec3 offset = vec3_scale(vec3_sub(other->position, flake->position), 1 / grid->radius);
        bw_vec3 turn = vec3_sub(other->facing, flake->facing);
        float apart = vec3_dot(offset, offset) + vec3_dot(turn, turn);
        if (apart < least) {
            least = apart;
            nearest = grid->found[i];
        }
    }
    return nearest;
}

bool bwi_cloud_thin(bwi_cloud *cloud, float spacing, bwi_arena *arena) {
    bwi_flake_grid grid;
    if (!bwi_flake_grid_start(&grid, cloud, spacing, arena)) {
        return false;
    }
    uint32_t kept = 0;
    for (uint32_t i = 0; i < cloud->count; i++) {
        bwi_flake flake = cloud->flakes[i];
        uint32_t nearest = nearest_alike(&grid, &flake);
        if (nearest == BW_NONE) {
            cloud->flakes[kept] = flake;
            bwi_flake_grid_add(&grid, kept++);
        } else {
            bwi_flake *keeper = &cloud->flakes[nearest];
            keeper->area += flake.area;
            keeper->normal = vec3_lerp(keeper->normal, flake.normal, flake.area / keeper->area);
        }
    }
    cloud->count = kept;
    cloud->spacing = max_float(cloud->spacing, spacing);
    return true;
}

// For each flake, those within reach that face its way, itself among them.
typedef struct company {
    size_t *first;
    uint32_t *members;
} company;

static bool find_company(company *near, const bwi_cloud *cloud, float radius, bwi_arena *arena) {
    bwi_flake_grid grid;
    *near = (company){.first = bwi_new(arena, size_t, (size_t)cloud->count + 1)};
    if (!bwi_flake_grid_build(&grid, cloud, radius, arena)) {
        return false;
    }
    size_t total = 0;
    for (uint32_t i = 0; i < cloud->count; i++) {
        uint32_t count = bwi_flake_grid_search(&grid, cloud->flakes[i].position);
        near->members = bwi_arena_reserve(arena, near->members, total + count, sizeof(uint32_t));
        if (!near->members) {
            return false;
        }
        for (uint32_t j = 0; j < count; j++) {
            near->members[total] = grid.found[j];
            total += vec3_dot(cloud->flakes[i].facing, cloud->flakes[grid.found[j]].facing) > 0;
        }
        near->first[i + 1] = total;
    }
    return true;
}

// The normals of a pleat's sides cancel, and leave that of the sheet. A turned hem's cancel
// altogether, so the facing has a share.
static bw_vec3 layer_normal(const bwi_cloud *cloud, const company *near, uint32_t index,
                            float radius) {
    const bwi_flake *flake = &cloud->flakes[index];
    bw_vec3 sum = {0, 0, 0};
    for (size_t i = near->first[index]; i < near->first[index + 1]; i++) {
        const bwi_flake *other = &cloud->flakes[near->members[i]];
        float weight = other->area *
                       cloud_falloff(vec3_sub(other->position, flake->position), radius) *
                       min_float(3 * vec3_dot(flake->facing, other->facing), 1);
        sum = vec3_add_scaled(sum, vec3_add_scaled(other->normal, other->facing, 0.4f), weight);
    }
    return vec3_unit_or(sum, flake->facing);
}

// Heights are taken along the mean of two normals. That makes them 0 all round a cylinder, so a
// sleeve does not shrink.
static bw_vec3 pressed_position(const bwi_cloud *cloud, const company *near, uint32_t index,
                                float radius) {
    const bwi_flake *flake = &cloud->flakes[index];
    float height = 0;
    float total = 0;
    for (size_t i = near->first[index]; i < near->first[index + 1]; i++) {
        const bwi_flake *other = &cloud->flakes[near->members[i]];
        bw_vec3 offset = vec3_sub(other->position, flake->position);
        float agreement = max_float(vec3_dot(flake->facing, other->facing), 0);
        float weight = other->area * cloud_falloff(offset, radius) * agreement * agreement;
        height += weight * vec3_dot(offset, vec3_add(flake->facing, other->facing)) / 2;
        total += weight;
    }
    return vec3_add_scaled(flake->position, flake->facing, total > 0 ? height / total : 0);
}

bool bwi_cloud_press(bwi_cloud *cloud, float reach, bwi_arena *arena) {
    float radius = 1.5f * reach;
    bwi_arena scratch = bwi_arena_sibling(arena);
    bw_vec3 *next = bwi_new(&scratch, bw_vec3, cloud->count);
    company near;
    bool ok = find_company(&near, cloud, radius, &scratch);
    for (uint32_t round = 0; ok && round <= PRESSINGS; round++) {
        for (uint32_t i = 0; i < cloud->count; i++) {
            next[i] = round == 0 ? layer_normal(cloud, &near, i, radius)
                                 : pressed_position(cloud, &near, i, radius);
        }
        for (uint32_t i = 0; i < cloud->count; i++) {
            *(round == 0 ? &cloud->flakes[i].facing : &cloud->flakes[i].position) = next[i];
        }
    }
    bwi_arena_free(&scratch);
    arena->failed |= !ok;
    return ok;
}

// Merging layers. Each flake moves along its normal to the mean height of its neighbours. Only the
// flakes of a summary, the leaders, pull on others, which bounds the work however many layers
// there are.
#include "remesh/cloud.h"

enum { PRESSINGS = 3 };

typedef struct press {
    bwi_cloud leaders;
    bwi_flake
        *stages[PRESSINGS + 2]; // The leaders at first, with normals, and after each pressing.
    bwi_flake_grid grid;
    uint32_t company; // How many of the grid's `found` face the way of the flake in hand.
} press;

static void find_company(press *work, const bwi_flake *flake) {
    uint32_t *found = work->grid.found;
    uint32_t count = bwi_flake_grid_search(&work->grid, flake->position);
    work->company = 0;
    for (uint32_t i = 0; i < count; i++) {
        found[work->company] = found[i];
        work->company += vec3_dot(flake->facing, work->leaders.flakes[found[i]].facing) > 0;
    }
}

// The normals of a pleat's sides cancel, and leave that of the sheet. A turned hem's cancel
// altogether, so the facing has a share.
static void take_normal(const press *work, bwi_flake *flake) {
    bw_vec3 sum = {0, 0, 0};
    for (uint32_t i = 0; i < work->company; i++) {
        const bwi_flake *other = &work->stages[0][work->grid.found[i]];
        float weight =
            other->area *
            cloud_falloff(vec3_sub(other->position, flake->position), work->grid.radius) *
            min_float(3 * vec3_dot(flake->facing, other->facing), 1);
        sum = vec3_add_scaled(sum, vec3_add_scaled(other->normal, other->facing, 0.4f), weight);
    }
    flake->facing = vec3_unit_or(sum, flake->facing);
}

// Heights are taken along the mean of two normals. That makes them 0 all round a cylinder, so a
// sleeve does not shrink.
static void take_height(const press *work, const bwi_flake *leaders, bwi_flake *flake) {
    float height = 0;
    float total = 1e-20f;
    for (uint32_t i = 0; i < work->company; i++) {
        const bwi_flake *other = &leaders[work->grid.found[i]];
        bw_vec3 offset = vec3_sub(other->position, flake->position);
        float agreement = max_float(vec3_dot(flake->facing, other->facing), 0);
        float weight =
            other->area * cloud_falloff(offset, work->grid.radius) * agreement * agreement;
        height += weight * vec3_dot(offset, vec3_add(flake->facing, other->facing));
        total += weight;
    }
    flake->position = vec3_add_scaled(flake->position, flake->facing, height / (2 * total));
}

static void advance(const press *work, uint32_t stage, bwi_flake *flake) {
    if (stage == 0) {
        take_normal(work, flake);
    } else {
        take_height(work, work->stages[stage], flake);
    }
}

static bool press_leaders(press *work, bwi_arena *arena) {
    work->stages[0] = work->leaders.flakes;
    for (uint32_t stage = 0; stage <= PRESSINGS; stage++) {
        bwi_flake *next =
            bwi_arena_copy(arena, work->stages[stage], work->leaders.count, sizeof *next);
        if (!next) {
            return false;
        }
        for (uint32_t i = 0; i < work->leaders.count; i++) {
            find_company(work, &work->leaders.flakes[i]);
            advance(work, stage, &next[i]);
        }
        work->stages[stage + 1] = next;
    }
    return true;
}

bool bwi_cloud_press(bwi_cloud *cloud, float reach, bwi_arena *arena) {
    press work;
    if (!bwi_cloud_summarise(&work.leaders, cloud, 0.5f * reach, arena) ||
        !bwi_flake_grid_build(&work.grid, &work.leaders, 1.5f * reach, arena) ||
        !press_leaders(&work, arena)) {
        return false;
    }
    for (uint32_t i = 0; i < cloud->count; i++) {
        find_company(&work, &cloud->flakes[i]);
        advance(&work, 0, &cloud->flakes[i]);
        advance(&work, 1, &cloud->flakes[i]);
        advance(&work, PRESSINGS + 1, &cloud->flakes[i]);
    }
    return true;
}

// A wall that faces back at the flake is another limb's, as is whatever lies beyond it.
static bool is_hidden(bwi_flake_grid *grid, const bwi_flake *flake, float spacing) {
    float layer = INFINITY;
    float wall = INFINITY;
    uint32_t count = bwi_flake_grid_search(grid, flake->position);
    for (uint32_t i = 0; i < count; i++) {
        const bwi_flake *other = &grid->flakes[grid->found[i]];
        bw_vec3 offset = vec3_sub(other->position, flake->position);
        float height = vec3_dot(offset, other->facing);
        float aside = (vec3_dot(offset, offset) - height * height) / (spacing * spacing);
        if (vec3_dot(other->facing, flake->facing) > -0.5f) {
            layer = height > spacing && aside < 0.5f ? min_float(layer, height) : layer;
        } else if (height < spacing && aside < 2) {
            wall = min_float(wall, fabsf(height));
        }
    }
    return layer < wall;
}

bool bwi_cloud_peel(bwi_cloud *cloud, float depth, bwi_arena *arena) {
    bwi_cloud summary;
    bwi_flake_grid grid;
    if (!bwi_cloud_summarise(&summary, cloud, 1.35f * cloud->spacing, arena) ||
        !bwi_flake_grid_build(&grid, &summary, depth, arena)) {
        return false;
    }
    uint32_t kept = 0;
    for (uint32_t i = 0; i < cloud->count; i++) {
        cloud->flakes[kept] = cloud->flakes[i];
        kept += !is_hidden(&grid, &cloud->flakes[i], summary.spacing);
    }
    cloud->count = kept;
    return true;
}

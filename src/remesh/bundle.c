// A ponytail's cards twist and cross, so the way out is from the middle of the bundle.
#include "remesh/sheet.h"

enum { AXIS_ROUNDS = 6 };

static const float bundle_radius = 0.28f; // of the garment's diagonal

// The middle of the flakes around a point, and the direction in which they spread furthest.
typedef struct spine {
    bw_vec3 center;
    bw_vec3 axis;
} spine;

static void add_spread(bwi_affine *spread, bw_vec3 v, float weight) {
    spread->x = vec3_add_scaled(spread->x, v, weight * v.x);
    spread->y = vec3_add_scaled(spread->y, v, weight * v.y);
    spread->z = vec3_add_scaled(spread->z, v, weight * v.z);
}

static spine find_spine(const bwi_cloud *summary, bw_vec3 point) {
    spine found = {point, {0.48f, 0.8f, 0.36f}};
    bwi_affine spread = {0};
    bw_vec3 mean = {0, 0, 0};
    float total = 1e-20f;
    for (uint32_t i = 0; i < summary->count; i++) {
        bw_vec3 offset = vec3_sub(summary->flakes[i].position, point);
        float weight = summary->flakes[i].area * cloud_falloff(offset, bundle_radius);
        mean = vec3_add_scaled(mean, offset, weight);
        add_spread(&spread, offset, weight);
        total += weight;
    }
    found.center = vec3_add_scaled(point, mean, 1 / total);
    for (int i = 0; i < AXIS_ROUNDS; i++) {
        bw_vec3 next = vec3_add_scaled(affine_vector(&spread, found.axis), mean,
                                       -vec3_dot(mean, found.axis) / total);
        found.axis = vec3_unit_or(next, found.axis);
    }
    return found;
}

// The second look is from the middle, and so sees the bundle's far side as well as its near one.
static spine centered_spine(const bwi_cloud *summary, bw_vec3 point) {
    spine first = find_spine(summary, point);
    return find_spine(summary,
                      vec3_add(point, cloud_squash(vec3_sub(first.center, point), first.axis, 0)));
}

// The norm of the normals' mean outer product is 1 for a plane, and 0.71 for a tube.
bool bwi_wraps_round(const bwi_cloud *cloud) {
    bwi_affine spread = {0};
    float area = 0;
    for (uint32_t i = 0; i < cloud->count; i++) {
        add_spread(&spread, cloud->flakes[i].facing, cloud->flakes[i].area);
        area += cloud->flakes[i].area;
    }
    return sqrtf(3) * affine_mean_scale(&spread) < 0.82f * area;
}

bool bwi_face_radially(bwi_cloud *cloud, bwi_arena *arena) {
    for (uint32_t i = 0; i < cloud->count; i++) {
        cloud->flakes[i].facing = vec3(0, 0, 0);
    }
    bwi_cloud summary;
    bwi_flake_grid grid;
    float spacing = bundle_radius / 10;
    if (!bwi_cloud_summarise(&summary, cloud, spacing, arena) ||
        !bwi_flake_grid_build(&grid, &summary, 2 * spacing, arena)) {
        return false;
    }
    spine *spines = bwi_new(arena, spine, summary.count);
    for (uint32_t i = 0; spines && i < summary.count; i++) {
        spines[i] = centered_spine(&summary, summary.flakes[i].position);
    }
    for (uint32_t i = 0; spines && i < cloud->count; i++) {
        bwi_flake *flake = &cloud->flakes[i];
        bw_vec3 away = {0, 0, 0};
        uint32_t count = bwi_flake_grid_search(&grid, flake->position);
        for (uint32_t j = 0; j < count; j++) {
            const spine *near = &spines[grid.found[j]];
            bw_vec3 offset = vec3_sub(summary.flakes[grid.found[j]].position, flake->position);
            away = vec3_add_scaled(
                away, cloud_squash(vec3_sub(flake->position, near->center), near->axis, 0),
                cloud_falloff(offset, grid.radius));
        }
        flake->normal = flake->facing = vec3_unit_or(away, vec3(0, 1, 0));
    }
    return spines != NULL;
}

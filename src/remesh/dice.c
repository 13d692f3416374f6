// Cutting the garment into flakes: large triangles are split, and small ones are gathered.
#include "remesh/sheet.h"

#include "mesh/triangle.h"

static const float longest_edge = 1.5f; // in spacings, as is the next
static const float flake_radius = 0.6f;
static const float least_agreement = 0.5f; // The cosine between normals within a flake.
static const float most_added_triangles = 500000;

static bw_vec3 centroid_of(const bwi_net *net, uint32_t triangle) {
    const float thirds[3] = {1.0f / 3, 1.0f / 3, 1.0f / 3};
    return triangle_point(net->positions, net->triangles + 3 * (size_t)triangle, thirds);
}

static bw_vec3 cross_of(const bwi_net *net, uint32_t triangle) {
    return triangle_cross(net->positions, net->triangles + 3 * (size_t)triangle);
}

// About how many triangles splitting adds. A sliver's share grows faster than its length.
static float added_triangles(const bwi_net *net, float limit) {
    double total = 0;
    for (uint32_t corner = 0; corner < net->corner_count; corner += 3) {
        float pieces = max_float(net_length(net, corner), net_length(net, corner + 1)) / limit;
        float area = triangle_area(net->positions, net->triangles + corner);
        total += pieces > 1 ? max_float(2 * pieces * sqrtf(pieces), 6 * area / (limit * limit)) : 0;
    }
    return (float)total;
}

typedef struct dicer {
    bwi_net net;
    uint32_t *owners; // For each triangle, its flake plus 1.
    uint32_t *queue;
    float radius;
} dicer;

static bwi_flake grow_flake(dicer *dice, uint32_t seed, uint32_t owner) {
    const bwi_net *net = &dice->net;
    bwi_flake flake = {.origin = centroid_of(net, seed), .facing = vec3_unit(cross_of(net, seed))};
    uint32_t count = 0;
    dice->queue[count++] = seed;
    dice->owners[seed] = owner;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t triangle = dice->queue[i];
        bw_vec3 cross = cross_of(net, triangle);
        float area = max_float(vec3_length(cross) / 2, 1e-16f);
        flake.area += area;
        flake.position = vec3_lerp(flake.position, centroid_of(net, triangle), area / flake.area);
        flake.normal = vec3_add_scaled(flake.normal, cross, 0.5f);
        for (uint32_t corner = 3 * triangle; corner < 3 * triangle + 3; corner++) {
            uint32_t other = net->twins[corner] / 3;
            if (net->twins[corner] != BW_NONE && dice->owners[other] == 0 &&
                vec3_distance(centroid_of(net, other), flake.origin) < dice->radius &&
                vec3_dot(vec3_unit_or(cross_of(net, other), flake.facing), flake.facing) >
                    least_agreement) {
                dice->owners[other] = owner;
                dice->queue[count++] = other;
            }
        }
    }
    flake.normal = vec3_scale(flake.normal, 1 / flake.area);
    for (uint32_t i = 0; i < count; i++) {
        bw_vec3 point = centroid_of(net, dice->queue[i]);
        flake.bulge += vec3_dot(cross_of(net, dice->queue[i]), vec3_sub(point, flake.position)) /
                       (2 * flake.area);
        if (vec3_distance(point, flake.position) < vec3_distance(flake.origin, flake.position)) {
            flake.origin = point;
        }
    }
    return flake;
}

static bool gather_flakes(dicer *dice, bwi_cloud *cloud, bwi_arena *arena) {
    for (uint32_t corner = 0; corner < dice->net.corner_count; corner++) {
        cloud->count += dice->net.twins[corner] == BW_NONE;
    }
    for (uint32_t seed = 0; seed < dice->net.corner_count / 3; seed++) {
        if (dice->owners[seed] != 0) {
            continue;
        }
        cloud->flakes =
            bwi_arena_reserve(arena, cloud->flakes, (size_t)cloud->count + 1, sizeof(bwi_flake));
        if (!cloud->flakes) {
            return false;
        }
        cloud->flakes[cloud->count] = grow_flake(dice, seed, cloud->count + 1);
        cloud->count++;
    }
    return true;
}

// Fills the places that were left at the start, where thinning prefers them.
static bool add_border_flakes(const dicer *dice, bwi_cloud *cloud, bwi_bonds *seams,
                              bwi_arena *arena) {
    const bwi_net *net = &dice->net;
    uint32_t count = 0;
    for (uint32_t corner = 0; corner < net->corner_count; corner++) {
        if (net->twins[corner] != BW_NONE) {
            continue;
        }
        uint32_t owner = dice->owners[corner / 3] - 1;
        bwi_flake *flake = &cloud->flakes[count];
        *flake = cloud->flakes[owner];
        flake->position = flake->origin = net->positions[net->triangles[corner]];
        flake->area *= 1e-4f;
        if (!bwi_bonds_add(seams, count++, owner, 0.01f, arena)) {
            return false;
        }
    }
    return true;
}

// A seam conducts as its length over the distance between its flakes.
static bool find_seams(const dicer *dice, const bwi_cloud *cloud, bwi_bonds *seams,
                       bwi_arena *arena) {
    const bwi_net *net = &dice->net;
    for (uint32_t corner = 0; corner < net->corner_count; corner++) {
        uint32_t twin = net->twins[corner];
        if (twin > corner || dice->owners[corner / 3] == dice->owners[twin / 3]) {
            continue;
        }
        uint32_t a = dice->owners[corner / 3] - 1;
        uint32_t b = dice->owners[twin / 3] - 1;
        float apart = vec3_distance(cloud->flakes[a].position, cloud->flakes[b].position);
        float weight = net_length(net, corner) / max_float(apart, cloud->spacing / 2);
        if (!bwi_bonds_add(seams, a, b, weight, arena)) {
            return false;
        }
    }
    return bwi_bonds_merge(seams, arena);
}

bool bwi_dice(bwi_cloud *cloud, bwi_bonds *seams, const bwi_source *garment, float spacing,
              bwi_arena *arena) {
    bwi_arena scratch = bwi_arena_sibling(arena);
    dicer dice;
    bool ok = bwi_net_build(&dice.net, garment->positions, NULL, garment->vertex_count,
                            garment->triangles, 3 * garment->triangle_count, &scratch);
    while (ok && added_triangles(&dice.net, longest_edge * spacing) >
                     most_added_triangles + 2 * (float)garment->triangle_count) {
        spacing *= 1.15f;
    }
    *cloud = (bwi_cloud){.spacing = spacing};
    *seams = (bwi_bonds){0};
    ok = ok && bwi_net_refine(&dice.net, longest_edge * spacing);
    dice.radius = flake_radius * spacing;
    dice.owners = bwi_new(&scratch, uint32_t, dice.net.corner_count / 3);
    dice.queue = bwi_new(&scratch, uint32_t, dice.net.corner_count / 3);
    ok = ok && !scratch.failed && gather_flakes(&dice, cloud, arena) &&
         add_border_flakes(&dice, cloud, seams, arena) && find_seams(&dice, cloud, seams, arena);
    bwi_arena_free(&scratch);
    arena->failed |= !ok;
    return ok;
}

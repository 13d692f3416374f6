// Which points and triangles of a garment the solver gets.
#include "author/stages.h"

#include "author/values.h"
#include "mesh/collapse.h"

#include <string.h>

static bool is_simulated(bwi_role role) {
    return role == BWI_MOVING || role == BWI_FIXED;
}

// A left-out point next to a moving one is what holds it on, so it has to be a particle.
static void fix_edge_of_left_out(bwi_garment *garment) {
    const bwi_topology *topology = &garment->topology;
    for (uint32_t point = 0; point < topology->vertex_count; point++) {
        uint32_t end = topology->first_neighbour[point + 1];
        for (uint32_t i = topology->first_neighbour[point]; i < end; i++) {
            if (garment->roles[point] == BWI_LEFT_OUT &&
                garment->roles[topology->neighbours[i]] == BWI_MOVING) {
                garment->roles[point] = BWI_FIXED;
            }
        }
    }
}

static bool is_kept(const bwi_garment *garment, const uint32_t *corners) {
    return is_simulated(garment->roles[corners[0]]) && is_simulated(garment->roles[corners[1]]) &&
           is_simulated(garment->roles[corners[2]]);
}

// Moving points go first, and the fixed edge last, so that it stays where it is.
static uint8_t *rank_points(bwi_cook *cook, const bwi_garment *garment) {
    const bwi_topology *topology = &garment->topology;
    uint8_t *ranks = bwi_new(&cook->scratch, uint8_t, topology->vertex_count);
    for (uint32_t point = 0; ranks && point < topology->vertex_count; point++) {
        bool is_edge = false;
        uint32_t end = topology->first_neighbour[point + 1];
        for (uint32_t i = topology->first_neighbour[point]; i < end; i++) {
            is_edge |= garment->roles[topology->neighbours[i]] == BWI_MOVING;
        }
        ranks[point] = garment->roles[point] == BWI_MOVING ? 0 : 1 + is_edge;
    }
    return ranks;
}

// Appends the triangles that are simulated, or those that are not, and returns the new count.
static uint32_t list_triangles(const bwi_garment *garment, bool kept, uint32_t *triangles,
                               uint32_t count) {
    for (size_t i = 0; i < garment->topology.triangle_count; i++) {
        const uint32_t *corners = garment->topology.triangles + 3 * i;
        if (is_kept(garment, corners) == kept) {
            memcpy(triangles + 3 * (size_t)count++, corners, 3 * sizeof *corners);
        }
    }
    return count;
}

// A point that is merged away is left with no simulated triangle.
static bool merge_points(bwi_cook *cook, bwi_garment *garment) {
    bwi_topology *topology = &garment->topology;
    bwi_collapse mesh = {garment->points, .vertex_count = topology->vertex_count};
    bool ok = bwi_read_real(cook, value_of(cook, garment->value, "merge_distance"), 0,
                            BWI_MAX_COORDINATE, &mesh.distance);
    if (!ok || mesh.distance == 0) {
        return ok;
    }
    if (!bwi_merge_layers(cook, garment, mesh.distance)) {
        return false;
    }
    mesh.ranks = rank_points(cook, garment);
    mesh.triangles = bwi_new(&cook->scratch, uint32_t, 3 * (size_t)topology->triangle_count);
    mesh.survivors = garment->merged_into = bwi_new(&cook->scratch, uint32_t, mesh.vertex_count);
    if (!cook_has_memory(cook)) {
        return false;
    }
    mesh.triangle_count = list_triangles(garment, true, mesh.triangles, 0);
    if (!bwi_collapse_edges(&mesh, &cook->scratch)) {
        return false;
    }
    uint32_t count = list_triangles(garment, false, mesh.triangles, mesh.triangle_count);
    return bwi_topology_build(topology, mesh.triangles, count, mesh.vertex_count, &cook->scratch);
}

static bool has_kept_triangle(const bwi_garment *garment, uint32_t point) {
    const bwi_topology *topology = &garment->topology;
    for (uint32_t i = topology->first_corner[point]; i < topology->first_corner[point + 1]; i++) {
        uint32_t corner = topology->corners[i];
        if (is_kept(garment, topology->triangles + (corner - corner % 3))) {
            return true;
        }
    }
    return false;
}

// A point with no simulated triangle has no mass: it rides if it should move, or is left out.
static void number_particles(bwi_garment *garment, bw_cloth_info *info) {
    for (uint32_t point = 0; point < garment->topology.vertex_count; point++) {
        bwi_role *role = &garment->roles[point];
        garment->particle_of_point[point] = BW_NONE;
        if (has_kept_triangle(garment, point)) {
            garment->point_of_particle[info->particle_count] = point;
            garment->particle_of_point[point] = info->particle_count++;
        } else if (is_simulated(*role)) {
            *role = *role == BWI_MOVING ? BWI_RIDING : BWI_LEFT_OUT;
        }
    }
    for (uint32_t i = 0; i < garment->topology.triangle_count; i++) {
        info->triangle_count += is_kept(garment, garment->topology.triangles + 3 * (size_t)i);
    }
}

static bool fill_pattern(bwi_cook *cook, const bwi_garment *garment, bw_cloth_info *info) {
    bwi_arena *arena = &cook->outfit->arena;
    bw_vec3 *positions = bwi_new(arena, bw_vec3, info->particle_count);
    bool *fixed = bwi_new(arena, bool, info->particle_count);
    uint32_t *triangles = bwi_new(arena, uint32_t, 3 * (size_t)info->triangle_count);
    if (!cook_has_memory(cook)) {
        return false;
    }
    info->rest_positions = positions;
    info->fixed = fixed;
    info->triangles = triangles;
    for (uint32_t particle = 0; particle < info->particle_count; particle++) {
        positions[particle] = garment->points[garment->point_of_particle[particle]];
        fixed[particle] = garment->roles[garment->point_of_particle[particle]] == BWI_FIXED;
    }
    for (uint32_t i = 0; i < garment->topology.triangle_count; i++) {
        const uint32_t *corners = garment->topology.triangles + 3 * (size_t)i;
        for (uint32_t corner = 0; corner < 3 && is_kept(garment, corners); corner++) {
            *triangles++ = garment->particle_of_point[corners[corner]];
        }
    }
    return true;
}

static bool measure_hang(bwi_cook *cook, bwi_garment *garment, const bw_cloth_info *info) {
    if (!bwi_topology_build(&garment->particle_topology, info->triangles, info->triangle_count,
                            info->particle_count, &cook->scratch)) {
        return false;
    }
    garment->hang = bwi_geodesics(&garment->particle_topology, info->rest_positions, info->fixed,
                                  &cook->scratch);
    for (uint32_t i = 0; garment->hang && i < info->particle_count; i++) {
        if (garment->hang[i].source != BW_NONE) {
            garment->length = max_float(garment->length, garment->hang[i].distance);
        }
    }
    cook->scratch.failed |= !garment->hang;
    return garment->hang != NULL;
}

static void warn_if_still(bwi_cook *cook, const bwi_garment *garment) {
    for (uint32_t point = 0; point < garment->topology.vertex_count; point++) {
        if (garment->roles[point] == BWI_MOVING) {
            return;
        }
    }
    bwi_error_set(bwi_outfit_add_warning(cook->outfit), BW_ERROR_MISSING,
                  "garment \"%.100s\": every vertex is fixed, so it will not swing; a setup's "
                  "\"fixed\" can free some",
                  garment->pattern->info.name);
}

bool bwi_make_particles(bwi_cook *cook, bwi_garment *garment) {
    bw_cloth_info *info = &garment->pattern->info;
    garment->particle_of_point = bwi_new(&cook->scratch, uint32_t, garment->topology.vertex_count);
    garment->point_of_particle = bwi_new(&cook->scratch, uint32_t, garment->topology.vertex_count);
    if (!cook_has_memory(cook)) {
        return false;
    }
    fix_edge_of_left_out(garment);
    if (!merge_points(cook, garment)) {
        return false;
    }
    number_particles(garment, info);
    if (info->particle_count == 0) {
        return bwi_refuse(cook, garment->value, BW_ERROR_MISSING,
                          "every triangle is left out or riding, so there is nothing to simulate");
    }
    if (info->particle_count > BWI_MAX_PARTICLES) {
        return bwi_refuse(
            cook, garment->value, BW_ERROR_LIMIT,
            "it has %u particles, and the limit is %d; give it a proxy or a merge_distance",
            info->particle_count, BWI_MAX_PARTICLES);
    }
    warn_if_still(cook, garment);
    return fill_pattern(cook, garment, info) && measure_hang(cook, garment, info);
}

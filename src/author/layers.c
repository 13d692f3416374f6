// Linings, trims and overlays, which need no particles of their own once a garment is merged.
#include "author/stages.h"

#include "base/sort.h"
#include "mesh/closest.h"
#include "mesh/triangle.h"

#include <string.h>

// Only the largest pieces carry others, which bounds the work on a mesh of many scraps.
enum { MOST_HOSTS = 32 };

// Writes the piece's triangles, and returns how many there are.
static uint32_t gather_triangles(const bwi_garment *garment, uint32_t piece, uint32_t *triangles) {
    const bwi_topology *topology = &garment->topology;
    const uint32_t *first = garment->pieces.first_vertex + piece;
    uint32_t count = 0;
    for (uint32_t i = first[0]; i < first[1]; i++) {
        const uint32_t *corner = topology->first_corner + garment->pieces.vertices[i];
        for (uint32_t c = corner[0]; c < corner[1]; c++) {
            if (topology->corners[c] % 3 == 0) {
                memcpy(triangles + 3 * (size_t)count++, topology->triangles + topology->corners[c],
                       3 * sizeof *triangles);
            }
        }
    }
    return count;
}

static bool lies_on(const bwi_garment *garment, uint32_t piece, const bwi_triangle_tree *host,
                    float distance) {
    const uint32_t *first = garment->pieces.first_vertex + piece;
    for (uint32_t i = first[0]; i < first[1]; i++) {
        uint32_t point = garment->pieces.vertices[i];
        if (garment->roles[point] == BWI_MOVING &&
            bwi_closest_point(host, garment->points[point]).distance > distance) {
            return false;
        }
    }
    return true;
}

static void make_rider(bwi_garment *garment, uint32_t piece) {
    const uint32_t *first = garment->pieces.first_vertex + piece;
    for (uint32_t i = first[0]; i < first[1]; i++) {
        bwi_role *role = &garment->roles[garment->pieces.vertices[i]];
        *role = *role == BWI_MOVING || *role == BWI_RIDING ? BWI_RIDING : BWI_LEFT_OUT;
    }
}

// The pieces by their area that moves, largest first. One that has none has a key of UINT32_MAX.
static bwi_keyed *sort_pieces(bwi_cook *cook, const bwi_garment *garment) {
    uint32_t count = garment->pieces.count;
    bwi_keyed *pieces = bwi_new(&cook->scratch, bwi_keyed, 2 * (size_t)count);
    float *areas = bwi_new(&cook->scratch, float, count);
    if (!pieces || !areas) {
        return NULL;
    }
    for (uint32_t corner = 0; corner < 3 * garment->topology.triangle_count; corner++) {
        const uint32_t *triangles = garment->topology.triangles;
        if (garment->roles[triangles[corner]] == BWI_MOVING) {
            areas[garment->pieces.of_vertex[triangles[corner]]] +=
                triangle_area(garment->points, triangles + (corner - corner % 3));
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        pieces[i] = (bwi_keyed){areas[i] > 0 ? bwi_float_key(-areas[i]) : UINT32_MAX, i};
    }
    bwi_sort(pieces, pieces + count, count);
    return pieces;
}

bool bwi_merge_layers(bwi_cook *cook, bwi_garment *garment, float distance) {
    const bwi_keyed *pieces = sort_pieces(cook, garment);
    uint32_t *triangles =
        bwi_new(&cook->scratch, uint32_t, 3 * (size_t)garment->topology.triangle_count);
    bwi_triangle_tree hosts[MOST_HOSTS];
    uint32_t host_count = 0;
    bool ok = pieces && triangles;
    for (uint32_t i = 0; ok && i < garment->pieces.count && pieces[i].key != UINT32_MAX; i++) {
        uint32_t host = 0;
        while (host < host_count && !lies_on(garment, pieces[i].item, &hosts[host], distance)) {
            host++;
        }
        if (host < host_count) {
            make_rider(garment, pieces[i].item);
        } else if (host_count < MOST_HOSTS) {
            uint32_t count = gather_triangles(garment, pieces[i].item, triangles);
            ok = bwi_triangle_tree_build(&hosts[host_count++], garment->points, triangles, count,
                                         &cook->scratch);
            triangles += 3 * (size_t)count;
        }
    }
    return ok;
}

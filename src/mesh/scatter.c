#include "mesh/scatter.h"

#include "mesh/triangle.h"

// Roberts's R2 sequence, folded into a triangle.
void bwi_spread_weights(uint32_t index, float weights[3]) {
    float u = (float)(index * 3242174889U >> 8) / (1 << 24);
    float v = (float)(index * 2447445414U >> 8) / (1 << 24);
    weights[1] = u + v > 1 ? 1 - u : u;
    weights[2] = u + v > 1 ? 1 - v : v;
    weights[0] = 1 - weights[1] - weights[2];
}

float bwi_scatter(const bw_vec3 *positions, const uint32_t *triangles, uint32_t triangle_count,
                  bwi_spot *spots, uint32_t count) {
    double area = 0;
    for (size_t i = 0; i < triangle_count; i++) {
        area += triangle_area(positions, triangles + 3 * i);
    }
    double covered = 0;
    uint32_t taken = 0;
    for (size_t i = 0; i < triangle_count; i++) {
        covered += triangle_area(positions, triangles + 3 * i);
        while (taken < count && (taken + 0.5) * area < covered * count) {
            bwi_spot *spot = &spots[taken++];
            spot->corners = triangles + 3 * i;
            bwi_spread_weights(taken, spot->weights);
            spot->point = triangle_point(positions, spot->corners, spot->weights);
        }
    }
    return (float)area;
}

// A proxy is the coarse mesh that is simulated in place of a detailed garment: one manifold,
// consistently wound layer of near-equilateral triangles.
#ifndef BILLOW_PROXY_H
#define BILLOW_PROXY_H

#include <billow/status.h>

#define BW_MIN_PROXY_VERTICES 16
#define BW_MAX_PROXY_VERTICES 65535

typedef struct bw_proxy bw_proxy;

// The garment is any list of triangles, in any unit. It may have pleats, thickness, a lining, split
// seams, loose parts and flipped faces.
typedef struct bw_proxy_def {
    uint32_t size;
    uint32_t budget; // The proxy's vertices. More than the garment has refines it.
    uint32_t vertex_count;
    uint32_t triangle_count;
    const uint32_t *triangles; // 3 vertices each
    bw_input positions;        // 3 floats
} bw_proxy_def;
BW_DEFINE_DEFAULT(bw_proxy_def)

typedef struct bw_proxy_info {
    uint32_t size;
    uint32_t vertex_count; // Never more than the budget.
    uint32_t triangle_count;
    uint32_t piece_count;
    uint32_t border_count;     // Closed loops: hems, cuffs, necklines and holes.
    const bw_vec3 *positions;  // In the garment's space.
    const uint32_t *triangles; // 3 vertices each, wound as most of the garment is.
    // For each vertex, the point of the garment that it stands for: one of the def's triangles, and
    // 3 weights of its corners, which sum to 1. They carry skin weights and masks to the proxy.
    const uint32_t *source_triangles;
    const float *source_weights;
} bw_proxy_info;

// Returns null on failure. The same def always gives the same bytes, on any processor.
BW_API bw_proxy *bw_proxy_create(const bw_proxy_def *def, const bw_allocator *allocator,
                                 bw_error *error);
BW_API void bw_proxy_destroy(bw_proxy *proxy);

// It lives as long as the proxy.
BW_API const bw_proxy_info *bw_proxy_describe(const bw_proxy *proxy);

#endif

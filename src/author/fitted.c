// Weights that a fit has learnt, as a setup keeps them: BWI_PROXY_INFLUENCES particles and shares
// for each drawn vertex. They divide up whatever weight the vertex has on the cloth.
#include "author/proxy.h"

#include "author/values.h"
#include "base/hash.h"

uint32_t bwi_fitted_stamp(const bw_cloth_info *info) {
    uint64_t hash = bwi_hash(0, info->rest_positions, info->particle_count * sizeof(bw_vec3));
    hash = bwi_hash(hash, info->fixed, info->particle_count * sizeof *info->fixed);
    return (uint32_t)(hash % 1000000000); // Nine digits survive any trip through text.
}

static bool read_vertex(bwi_cook *cook, const bwi_garment *garment, bw_value particles,
                        bw_value shares, uint32_t vertex) {
    bwi_blend *follows = &garment->follows[vertex];
    bwi_blend fitted = {0};
    float total = 0;
    for (uint32_t i = 0; i < BWI_PROXY_INFLUENCES; i++) {
        uint32_t at = vertex * BWI_PROXY_INFLUENCES + i;
        uint32_t particle = 0;
        float share = 0;
        if (!bwi_read_whole(cook, value_at(cook, particles, at),
                            garment->pattern->info.particle_count - 1, &particle) ||
            !bwi_read_real(cook, value_at(cook, shares, at), 0, 1, &share)) {
            return false;
        }
        bwi_blend_add(&fitted, particle, share);
        total += share;
    }
    float weight = 0;
    for (uint32_t i = 0; i < follows->count; i++) {
        weight += follows->weights[i];
    }
    for (uint32_t i = 0; i < fitted.count; i++) {
        fitted.weights[i] *= weight / total;
    }
    *follows = fitted.count > 0 && weight > 0 ? fitted : *follows;
    return true;
}

bool bwi_read_fitted(bwi_cook *cook, bwi_garment *garment) {
    static const char *const keys[] = {"stamp", "particles", "shares", NULL};
    bw_value object = value_of(cook, garment->value, "fitted");
    if (!object.id) {
        return true;
    }
    bw_value particles = value_of(cook, object, "particles");
    bw_value shares = value_of(cook, object, "shares");
    uint32_t stamp = 0;
    bool ok = bwi_expect_keys(cook, object, keys);
    for (const char *const *key = keys; ok && *key; key++) {
        ok = bwi_require(cook, object, *key);
    }
    if (!ok || !bwi_read_whole(cook, value_of(cook, object, "stamp"), UINT32_MAX, &stamp) ||
        !bwi_expect(cook, particles, BW_VALUE_LIST) || !bwi_expect(cook, shares, BW_VALUE_LIST)) {
        return false;
    }
    uint32_t count = garment->drawn.vertex_count * BWI_PROXY_INFLUENCES;
    if (stamp != bwi_fitted_stamp(&garment->pattern->info) ||
        value_count(cook, particles) != count || value_count(cook, shares) != count) {
        bwi_error_set(bwi_outfit_add_warning(cook->outfit), BW_ERROR_CONFLICT,
                      "garment \"%.100s\": its \"fitted\" weights are for another proxy or mesh, "
                      "and are not used; fit it again",
                      garment->pattern->info.name);
        return true;
    }
    for (uint32_t vertex = 0; ok && vertex < garment->drawn.vertex_count; vertex++) {
        ok = read_vertex(cook, garment, particles, shares, vertex);
    }
    return ok;
}

// Collider planes. A pair's plane touches its collider where that is nearest to the particle at
// rest, and is rigid on the collider's joint.
#include "author/stages.h"

#include "author/colliders.h"
#include "author/values.h"

// A generated pair's collider is within this share of the garment's length, and lies toward a face
// of the cloth by this cosine. One off its edge would only sweep it sideways.
static const float generated_reach = 0.25f;
static const float facing = 0.7f;

typedef struct pairing {
    bwi_cook *cook;
    bwi_garment *garment;
    bool *masked; // For each particle.
    bool *paired; // Likewise.
    bool *named;  // For each collider.
    bool generates;
    float within;
    bwi_collider_plane *planes;
    uint32_t count;
} pairing;

// Whether the collider's joint carries the particle, which a backstop then guards better.
static bool drives(const pairing *work, uint32_t joint, uint32_t particle) {
    const bwi_pattern *pattern = work->garment->pattern;
    const uint32_t *parents = work->cook->outfit->skeleton.view.parents;
    uint32_t carrier =
        pattern_has_joints(pattern)
            ? pattern->info.joints[particle]
            : pattern->bones[pattern->skin.sources[particle * pattern->skin.count]].joint;
    while (carrier != BW_NONE && carrier != joint) {
        carrier = parents[carrier];
    }
    return carrier == joint;
}

static bool add_plane(pairing *work, uint32_t particle, uint32_t collider, bw_vec3 normal,
                      float distance) {
    bwi_cook *cook = work->cook;
    if (work->count == BWI_MAX_PLANES) {
        return bwi_refuse(cook, work->garment->value, BW_ERROR_LIMIT,
                          "its planes make over %d pairs", BWI_MAX_PLANES);
    }
    work->planes =
        bwi_arena_reserve(&cook->scratch, work->planes, work->count + 1, sizeof *work->planes);
    if (!work->planes) {
        return false;
    }
    bwi_affine to_rest = bwi_joint_to_rest(cook, cook->outfit->colliders[collider].joint);
    bwi_affine to_joint = bwi_affine_inverse(&to_rest);
    bw_vec3 position = work->garment->pattern->info.rest_positions[particle];
    work->planes[work->count++] = (bwi_collider_plane){
        particle, collider, affine_point(&to_joint, vec3_add_scaled(position, normal, -distance)),
        vec3_unit(affine_vector(&to_joint, normal))};
    return true;
}

// A limb cannot pull its parent back. So the joints above a pair get its plane too, each set back
// by most of the chain between, and the pair can always reach its own.
static bool add_pair(pairing *work, uint32_t particle, uint32_t collider, bw_vec3 normal,
                     float distance) {
    const bw_cloth_info *info = &work->garment->pattern->info;
    bool ok = add_plane(work, particle, collider, normal, distance);
    work->paired[particle] = true;
    for (uint32_t parent; ok && info->parents; particle = parent) {
        parent = info->parents[particle];
        if (parent == BW_NONE || info->fixed[parent] || work->paired[parent]) {
            break;
        }
        bw_vec3 limb = vec3_sub(info->rest_positions[parent], info->rest_positions[particle]);
        distance += max_float(vec3_dot(limb, normal) + 0.7f * vec3_length(limb), 0);
        ok = add_plane(work, parent, collider, normal, distance);
    }
    return ok;
}

static bool suits(const pairing *work, uint32_t particle, uint32_t collider, bw_vec3 normal) {
    return fabsf(vec3_dot(normal, work->garment->outwards[particle])) > facing &&
           !drives(work, work->cook->outfit->colliders[collider].joint, particle);
}

// With every collider that is named, or else with the nearest that suits.
static bool pair_particle(pairing *work, const bwi_obstacle *obstacles, uint32_t particle) {
    bw_vec3 position = work->garment->pattern->info.rest_positions[particle];
    uint32_t nearest = BW_NONE;
    bw_vec3 nearest_normal = {0};
    float least = work->within;
    bool ok = true;
    for (uint32_t i = 0; ok && i < work->cook->outfit->collider_count; i++) {
        bw_vec3 normal = {0};
        float distance =
            work->named[i] ? bwi_obstacle_distance(&obstacles[i], position, &normal) : INFINITY;
        if (distance > least || vec3_length(normal) == 0) {
            continue;
        }
        if (!work->generates) {
            ok = add_pair(work, particle, i, normal, distance);
        } else if (suits(work, particle, i, normal)) {
            nearest = i;
            nearest_normal = normal;
            least = distance;
        }
    }
    return ok && (nearest == BW_NONE || add_pair(work, particle, nearest, nearest_normal, least));
}

// `mask` is null for "planes": true.
static bool read_mask(pairing *work, bw_value mask) {
    static const char *const keys[] = {"colliders", "where", "within", NULL};
    bwi_cook *cook = work->cook;
    const bool *touches = work->garment->pattern->touches;
    bw_value names = value_of(cook, mask, "colliders");
    work->generates = !names.id;
    work->within = work->generates ? generated_reach * work->garment->length : BWI_MAX_COORDINATE;
    for (uint32_t i = 0; i < cook->outfit->collider_count; i++) {
        work->named[i] = work->generates && (!touches || touches[i]);
    }
    return bwi_expect_keys(cook, mask, keys) && bwi_mark_colliders(cook, names, work->named) &&
           bwi_read_real(cook, value_of(cook, mask, "within"), 0, BWI_MAX_COORDINATE,
                         &work->within) &&
           bwi_read_mask(cook, work->garment, value_of(cook, mask, "where"), work->masked);
}

static bool pair_all(pairing *work, bw_value masks, bool is_switch) {
    bwi_cook *cook = work->cook;
    const bw_cloth_info *info = &work->garment->pattern->info;
    bwi_obstacle *obstacles = bwi_new(&cook->scratch, bwi_obstacle, cook->outfit->collider_count);
    work->named = bwi_new(&cook->scratch, bool, cook->outfit->collider_count);
    work->masked = bwi_new(&cook->scratch, bool, info->particle_count);
    work->paired = bwi_new(&cook->scratch, bool, info->particle_count);
    bool ok = cook_has_memory(cook);
    for (uint32_t i = 0; ok && i < cook->outfit->collider_count; i++) {
        bwi_collider_at_rest(cook, &cook->outfit->colliders[i], &obstacles[i]);
    }
    for (uint32_t m = 0; ok && m < item_count(cook, masks); m++) {
        ok = read_mask(work, is_switch ? (bw_value){0} : item_at(cook, masks, m));
        for (uint32_t i = 0; ok && i < info->particle_count; i++) {
            ok = !work->masked[i] || info->fixed[i] || pair_particle(work, obstacles, i);
        }
    }
    return ok;
}

bool bwi_read_planes(bwi_cook *cook, bwi_garment *garment) {
    bw_value masks = value_of(cook, garment->value, "planes");
    bool is_switch = bw_setup_type(cook->setup, masks) == BW_VALUE_BOOLEAN;
    if (!masks.id || (is_switch && !bw_setup_boolean(cook->setup, masks))) {
        return true;
    }
    pairing work = {cook, .garment = garment};
    if (!pair_all(&work, masks, is_switch)) {
        return false;
    }
    if (work.count == 0 && item_count(cook, masks) > 0) {
        bwi_error_set(bwi_outfit_add_warning(cook->outfit), BW_ERROR_MISSING,
                      "garment \"%.100s\": its planes pair no moving vertex with a collider; name "
                      "\"colliders\", or widen \"where\" or \"within\"",
                      garment->pattern->info.name);
    }
    garment->pattern->plane_count = work.count;
    garment->pattern->planes =
        bwi_arena_copy(&cook->outfit->arena, work.planes, work.count, sizeof *work.planes);
    return cook_has_memory(cook);
}

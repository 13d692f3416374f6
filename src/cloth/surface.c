// Chooses the obstacles that a cloth's edges and faces meet, and how often they meet them.
#include "cloth/surface.h"

// Edges and faces keep a share of the thickness. The rest lets cloth lie around a limb on its
// vertices alone, which is cheaper and calmer. Chains keep more, for the mesh that is skinned to
// them.
static const float mesh_share = 0.5f;
static const float chain_share = 0.75f;

// In metres. What moves further in a substep has jumped, and sweeps nothing on its way.
static const float longest_sweep = 0.75f;

// Passes end with one that pushes less than this, in metres.
static const float negligible_push = 0.003f;
enum { MOST_MESH_PASSES = 4, MOST_CHAIN_PASSES = 8 };

static bool is_near(const bwi_spine *spine, bwi_bounds bounds, float margin) {
    const bw_vec3 ends[2] = {spine->start, spine_point(spine, spine->length)};
    return bounds_gap(bounds, bounds_of(ends, 2)) < spine->reach + margin;
}

// The most that the obstacle's material moves in its whole sweep, near the cloth.
static float travel_of(const bwi_obstacle *obstacle, bwi_bounds bounds) {
    const bwi_affine *drift = obstacle->drift;
    bw_vec3 half = vec3_scale(bounds_size(bounds), 0.5f);
    bw_vec3 middle = affine_point(drift, vec3_add(bounds.lower, half));
    bw_vec3 most = vec3_abs(middle);
    most = vec3_add_scaled(most, vec3_abs(drift->x), half.x);
    most = vec3_add_scaled(most, vec3_abs(drift->y), half.y);
    return vec3_length(vec3_add_scaled(most, vec3_abs(drift->z), half.z));
}

static bool can_wait(const bwi_barrier *barrier, float thick_radius) {
    const bwi_spine *spine = &barrier->spine;
    return thick_radius > 0 && barrier->travel == 0 && spine->radius > thick_radius &&
           spine->reach < 1.5f * spine->radius;
}

// What is outside a plane, or inside any shape, holds every edge whose ends it holds.
static void offer(bwi_meeting *meeting, const bwi_approach *approach, const bwi_extent *extent,
                  const bwi_obstacle *obstacle, const bwi_snag *snag) {
    if (obstacle->solid.inside || obstacle->kind == BWI_OBSTACLE_PLANE) {
        return;
    }
    bwi_barrier *barrier = &meeting->barriers[meeting->barrier_count];
    barrier->spine = bwi_obstacle_spine(obstacle);
    float travel = 0;
    if (approach->starts) {
        travel =
            extent->travel + travel_of(obstacle, extent->bounds) * (approach->to - approach->from);
    }
    if (!is_near(&barrier->spine, extent->bounds, meeting->widest_gap + travel)) {
        return;
    }
    barrier->obstacle = obstacle;
    barrier->snag = snag;
    barrier->travel = travel > barrier->spine.radius / 2 && travel < longest_sweep ? travel : 0;
    if (!snag && can_wait(barrier, approach->thick_radius)) {
        return;
    }
    if (approach->starts) {
        barrier->carry = bwi_obstacle_carry(obstacle, approach->from, approach->to);
    }
    meeting->barrier_count++;
}

static uint32_t snags_to_free(const bwi_snags *snags) {
    return snags ? snags->count : 0;
}

static bool is_lodged(const bwi_snags *snags, const bwi_obstacle *obstacle) {
    for (uint32_t i = 0; snags && i < snags->lodged_count; i++) {
        if (snags->lodged[i] == obstacle->drift) {
            return true;
        }
    }
    return false;
}

bwi_meeting bwi_cloth_meeting(const bwi_cloth *cloth, const bwi_surroundings *around,
                              const bwi_approach *approach, const bwi_point *points) {
    const bwi_contact *contact = approach->contact;
    const bwi_snags *snags = approach->snags;
    float gap = (cloth->fabric->limbs ? chain_share : mesh_share) * contact->thickness;
    bwi_meeting meeting = {.barriers = around->scratch->barriers,
                           .starts = approach->starts,
                           .gap = gap,
                           .margin = contact->margin,
                           .widest_gap = gap * cloth->fabric->maps[BW_CLOTH_THICKNESS].highest +
                                         contact->margin,
                           .friction = approach->starts ? contact->friction : 0};
    uint32_t snag_count = snags_to_free(snags);
    if (contact->obstacle_count + snag_count == 0) {
        return meeting;
    }
    bwi_extent extent = around->kernels->measure_extent(
        cloth->fabric, approach->starts ? approach->starts : points, points);
    for (uint32_t i = 0; i < contact->obstacle_count; i++) {
        if (!is_lodged(snags, &contact->obstacles[i])) {
            offer(&meeting, approach, &extent, &contact->obstacles[i], NULL);
        }
    }
    for (uint32_t i = 0; i < snag_count; i++) {
        offer(&meeting, approach, &extent, &snags->items[i].obstacle, &snags->items[i]);
    }
    return meeting;
}

// No force, limit or friction acts a second time.
static void restore_limbs(const bwi_cloth *cloth, const bwi_surroundings *around,
                          const bwi_swing *swing, bwi_point *points) {
    bwi_swing again = {.limbs_from = swing->limbs_from,
                       .limbs_to = swing->limbs_to,
                       .target.fraction = swing->target.fraction,
                       .contact = swing->contact,
                       .angle_limit = BWI_PI,
                       .turns = swing->turns};
    again.contact.friction = 0;
    around->kernels->swing(cloth->fabric, &again, points);
}

void bwi_cloth_meet(const bwi_cloth *cloth, const bwi_surroundings *around,
                    const bwi_approach *approach, bwi_point *points) {
    const bwi_fabric *fabric = cloth->fabric;
    const bwi_snags *snags = approach->snags;
    for (uint32_t i = 0; i < snags_to_free(snags); i++) {
        around->kernels->draw_off(fabric, &snags->items[i], snags->stride, approach->starts,
                                  points);
    }
    bwi_meeting meeting = bwi_cloth_meeting(cloth, around, approach, points);
    int passes = fabric->limbs ? MOST_CHAIN_PASSES : MOST_MESH_PASSES;
    for (float push = INFINITY; meeting.barrier_count > 0 && passes > 0 && push > negligible_push;
         passes--) {
        push = around->kernels->meet(fabric, &meeting, points);
        if (fabric->limbs && (push > 0 || snags_to_free(snags) > 0)) {
            restore_limbs(cloth, around, approach->swing, points);
        }
    }
    // A push on an edge may have sent its ends through their planes. Limbs have met theirs again.
    if (approach->contact->moment.to && !fabric->limbs) {
        bwi_contact planes = *approach->contact;
        planes.obstacle_count = 0;
        around->kernels->collide(fabric, &planes, points);
    }
}

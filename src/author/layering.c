// Which garments lie over which, and where each particle sits on the one below it.
#include "author/stages.h"

#include "author/values.h"
#include "base/suggest.h"
#include "mesh/closest.h"
#include "mesh/triangle.h"

#include <string.h>

enum { MOST_VOTERS = 256, FEWEST_VOTES = 3 };

// As shares of the lower garment's size. Cloth further off than the first is no layer of it, and
// cloth nearer than the second is on neither side.
static const float reach = 0.15f;
static const float touching = 1e-4f;

typedef struct tier {
    bwi_triangle_tree tree;
    bwi_bounds bounds;
    bool is_seen; // By the present search for a circle.
} tier;

typedef struct stack {
    bwi_cook *cook;
    uint32_t count;
    tier *tiers;
    bool *over; // At upper * count + lower.
} stack;

static const bw_cloth_info *info_of(const stack *work, uint32_t garment) {
    return &work->cook->garments[garment].pattern->info;
}

static bool can_carry(const stack *work, uint32_t garment) {
    return !is_spring(&work->cook->garments[garment]) && info_of(work, garment)->triangle_count > 0;
}

// Where a point is over a garment. Returns its height on the outside, or 0 if it is out of reach.
static float find_seat(const stack *work, uint32_t lower, bw_vec3 point, bwi_layer_seat *seat,
                       float *distance) {
    const tier *below = &work->tiers[lower];
    float furthest = reach * bounds_diagonal(below->bounds);
    *distance = INFINITY;
    if (bounds_distance(below->bounds, point) > furthest) {
        return 0;
    }
    bwi_closest closest = bwi_closest_point(&below->tree, point);
    if (closest.distance > furthest) {
        return 0;
    }
    const uint32_t *corners = &below->tree.triangles[3 * closest.triangle];
    bw_vec3 normal = vec3_unit(triangle_cross(below->tree.positions, corners));
    bw_vec3 outward =
        triangle_point(work->cook->garments[lower].outwards, corners, closest.weights);
    *seat = (bwi_layer_seat){lower, closest.triangle, clamp_float(closest.weights[1], 0, 1),
                             clamp_float(closest.weights[2], 0, 1), vec3_dot(normal, outward) < 0};
    *distance = closest.distance;
    return vec3_dot(vec3_sub(point, closest.point), normal) * (seat->on_back ? -1.0f : 1);
}

// Counts the upper garment's particles that are squarely outside the lower one, and inside it.
static void vote(const stack *work, uint32_t upper, uint32_t lower, uint32_t *outside,
                 uint32_t *inside) {
    const bw_cloth_info *info = info_of(work, upper);
    float least = touching * bounds_diagonal(work->tiers[lower].bounds);
    for (uint32_t i = 0; i < info->particle_count; i += (info->particle_count / MOST_VOTERS) | 1) {
        bwi_layer_seat seat;
        float distance;
        float height = find_seat(work, lower, info->rest_positions[i], &seat, &distance);
        float clear = max_float(0.8f * distance, least);
        *outside += height > clear;
        *inside += height < -clear;
    }
}

static bool seems_over(const stack *work, uint32_t upper, uint32_t lower) {
    if (is_spring(&work->cook->garments[upper]) || !can_carry(work, lower)) {
        return false;
    }
    uint32_t ayes = 0;
    uint32_t noes = 0;
    vote(work, upper, lower, &ayes, &noes);
    uint32_t outside = ayes;
    vote(work, lower, upper, &noes, &ayes);
    return outside >= FEWEST_VOTES && ayes > 3 * noes;
}

// Adds the names along the way, from `to` back, to an error.
static bool leads_down(stack *work, uint32_t from, uint32_t to, bw_error *trail) {
    bool found = from == to;
    work->tiers[from].is_seen = true;
    for (uint32_t next = 0; !found && next < work->count; next++) {
        found = work->over[from * work->count + next] && !work->tiers[next].is_seen &&
                leads_down(work, next, to, trail);
    }
    if (found && trail) {
        bwi_error_append(trail, " under \"%.60s\"", info_of(work, from)->name);
    }
    return found;
}

static bool closes_circle(stack *work, uint32_t upper, uint32_t lower, bw_error *trail) {
    for (uint32_t i = 0; i < work->count; i++) {
        work->tiers[i].is_seen = false;
    }
    return leads_down(work, lower, upper, trail);
}

static bool find_garment(stack *work, bw_value value, uint32_t *found) {
    const char *name = "";
    if (!bwi_read_text(work->cook, value, &name)) {
        return false;
    }
    bwi_suggester suggester = bwi_suggest_start(name);
    for (*found = 0; *found < work->count; ++*found) {
        if (strcmp(info_of(work, *found)->name, name) == 0) {
            return can_carry(work, *found) ||
                   bwi_refuse(
                       work->cook, value, BW_ERROR_MISSING,
                       "\"%.100s\" is a spring, or chains with no links, so nothing can lie on it",
                       name);
        }
        bwi_suggest_offer(&suggester, info_of(work, *found)->name);
    }
    bwi_suggest_fail(&suggester, "garment", &work->cook->error);
    bwi_blame(work->cook, value);
    return false;
}

// An entry of "over" is a name, or an object with a name and a mask.
static bool read_entry(stack *work, bw_value entry, uint32_t *lower) {
    static const char *const keys[] = {"garment", "where", NULL};
    bwi_cook *cook = work->cook;
    if (bw_setup_type(cook->setup, entry) != BW_VALUE_OBJECT) {
        return find_garment(work, entry, lower);
    }
    return bwi_expect_keys(cook, entry, keys) && bwi_require(cook, entry, "garment") &&
           find_garment(work, value_of(cook, entry, "garment"), lower);
}

static bool read_order(stack *work, uint32_t upper) {
    bwi_cook *cook = work->cook;
    bw_value entries = value_of(cook, cook->garments[upper].value, "over");
    for (uint32_t i = 0; i < item_count(cook, entries); i++) {
        uint32_t lower = 0;
        if (!read_entry(work, item_at(cook, entries, i), &lower)) {
            return false;
        }
        if (closes_circle(work, upper, lower, NULL)) {
            bwi_error_set(&cook->error, BW_ERROR_CYCLE, "the layers go in a circle: \"%.60s\"",
                          info_of(work, lower)->name);
            closes_circle(work, upper, lower, &cook->error);
            bwi_blame(cook, item_at(cook, entries, i));
            return false;
        }
        work->over[upper * work->count + lower] = true;
    }
    return true;
}

// What the setup says comes first, and a choice never contradicts it.
static void choose_order(stack *work, uint32_t upper) {
    bwi_cook *cook = work->cook;
    bw_value list = {0};
    for (uint32_t lower = 0; lower < work->count; lower++) {
        if (lower != upper && seems_over(work, upper, lower) &&
            !closes_circle(work, upper, lower, NULL)) {
            list = list.id ? list
                           : bw_setup_set_list(cook->setup, cook->garments[upper].value, "over");
            bw_setup_set_text(cook->setup, list, NULL, info_of(work, lower)->name);
            work->over[upper * work->count + lower] = true;
        }
    }
}

// One more than the highest below it.
static uint32_t number_layer(stack *work, uint32_t upper) {
    uint32_t *layer = &work->cook->garments[upper].pattern->layer;
    for (uint32_t lower = 0; !work->tiers[upper].is_seen && lower < work->count; lower++) {
        if (work->over[upper * work->count + lower]) {
            *layer = max_u32(*layer, number_layer(work, lower) + 1);
        }
    }
    work->tiers[upper].is_seen = true;
    return *layer;
}

// Each particle sits on the nearest of the garments that it is over.
static bool seat_particles(stack *work, bwi_garment *garment) {
    bwi_cook *cook = work->cook;
    const bw_cloth_info *info = &garment->pattern->info;
    bw_value entries = value_of(cook, garment->value, "over");
    bwi_layer_seat *seats = bwi_new(&cook->outfit->arena, bwi_layer_seat, info->particle_count);
    float *nearest = bwi_new(&cook->scratch, float, info->particle_count);
    bool *masked = bwi_new(&cook->scratch, bool, info->particle_count);
    bool ok = cook_has_memory(cook);
    for (uint32_t i = 0; ok && i < info->particle_count; i++) {
        seats[i].cloth = BW_NONE;
        nearest[i] = INFINITY;
    }
    for (uint32_t e = 0; ok && e < item_count(cook, entries); e++) {
        bw_value entry = item_at(cook, entries, e);
        uint32_t lower = 0;
        ok = read_entry(work, entry, &lower) &&
             bwi_read_mask(cook, garment, value_of(cook, entry, "where"), masked);
        for (uint32_t i = 0; ok && i < info->particle_count; i++) {
            bwi_layer_seat seat = {0};
            float distance = INFINITY;
            if (masked[i] && !info->fixed[i]) {
                find_seat(work, lower, info->rest_positions[i], &seat, &distance);
            }
            seats[i] = distance < nearest[i] ? seat : seats[i];
            nearest[i] = min_float(distance, nearest[i]);
        }
    }
    garment->pattern->seats = seats;
    return ok;
}

static bool start_stack(stack *work) {
    bwi_cook *cook = work->cook;
    work->tiers = bwi_new(&cook->scratch, tier, work->count);
    work->over = bwi_new(&cook->scratch, bool, (size_t)work->count * work->count);
    bool ok = cook_has_memory(cook);
    for (uint32_t i = 0; ok && i < work->count; i++) {
        const bw_cloth_info *info = info_of(work, i);
        work->tiers[i].bounds = bounds_of(info->rest_positions, info->particle_count);
        ok = bwi_triangle_tree_build(&work->tiers[i].tree, info->rest_positions, info->triangles,
                                     work->count > 1 ? info->triangle_count : 0, &cook->scratch);
    }
    return ok;
}

bool bwi_stack_layers(bwi_cook *cook) {
    stack work = {cook, .count = cook->garment_count};
    bool ok = start_stack(&work);
    for (uint32_t i = 0; ok && i < work.count; i++) {
        ok = read_order(&work, i);
    }
    for (uint32_t i = 0; ok && i < work.count; i++) {
        if (cook_is_open(cook, cook->garments[i].value, "over")) {
            choose_order(&work, i);
        }
    }
    for (uint32_t i = 0; ok && i < work.count; i++) {
        work.tiers[i].is_seen = false;
    }
    for (uint32_t i = 0; ok && i < work.count; i++) {
        ok = number_layer(&work, i) == 0 || seat_particles(&work, &cook->garments[i]);
    }
    return ok;
}

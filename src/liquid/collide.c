// One particle against one edge. An edge's own space has x along it, and y to its left.
#include "liquid/kernels.h"

// A particle that starts too deep in a collider comes out this far in a substep, with no velocity.
static const float creep = 0.02f;

void bwi_tally_flush(bwi_tally *tally) {
    for (int part = 0; tally->fixture && part < BWI_LOAD_PARTS; part++) {
        float fixed = clamp_float(tally->load[part] * BWI_LOAD_SCALE, -1e15f, 1e15f);
        atomic_fetch_add_explicit(&tally->fixture->load[part], (int64_t)fixed,
                                  memory_order_relaxed);
        tally->load[part] = 0;
    }
}

// The collider takes the opposite of a particle's impulse.
static inline void tally_add(bwi_tally *tally, bwi_fixture *fixture, bw_vec2 point, bw_vec2 impulse,
                             bw_vec2 normal, float mass) {
    if (fixture != tally->fixture) {
        bwi_tally_flush(tally);
        tally->fixture = fixture;
    }
    bw_vec2 arm = vec2_sub(point, fixture->pivot);
    float lever = vec2_cross(arm, normal);
    tally->load[BWI_LOAD_X] -= impulse.x;
    tally->load[BWI_LOAD_Y] -= impulse.y;
    tally->load[BWI_LOAD_TORQUE] -= vec2_cross(arm, impulse);
    tally->load[BWI_LOAD_MASS] += mass;
    tally->load[BWI_LOAD_INERTIA] += mass * lever * lever;
}

static inline bw_vec2 away_from(const bwi_edge *edge, bw_vec2 local) {
    return vec2(local.x - clamp_float(local.x, 0, edge->length), local.y);
}

// Of the collider, at a point in the edge's space.
static inline bw_vec2 edge_velocity(const bwi_edge *edge, bw_vec2 local, float seconds) {
    bw_vec2 turned = vec2_turn(vec2_sub(edge->direction, edge->old_direction), local);
    return vec2_scale(vec2_add(vec2_sub(edge->start, edge->old_start), turned), 1 / seconds);
}

static void note_touch(const bwi_liquid *liquid, const bwi_fixture *fixture, uint32_t slot,
                       bw_vec2 normal, float speed) {
    bwi_life *life = life_at(liquid, slot);
    if (life->touching == 0 || speed > life->touch_speed) {
        life->touching = (uint32_t)fixture->id;
        life->touch_speed = max_float(speed, 0);
        life->touch_normal = normal;
    }
}

static inline float trait_of(const bwi_liquid *liquid, bwi_trait trait, uint32_t slot) {
    return liquid->mixture.plain ? (float)(trait == BWI_INVERSE_MASS) : liquid->traits[trait][slot];
}

void bwi_edge_kick(bwi_tally *tally, const bwi_edge *edge, uint32_t slot) {
    const bwi_liquid *liquid = tally->liquid;
    bwi_fixture *fixture = fixture_at(liquid, edge->fixture);
    bw_vec2 position = motion_position(&liquid->motion, slot);
    bw_vec2 local = vec2_unturn(edge->direction, vec2_sub(position, edge->start));
    bw_vec2 away = away_from(edge, local);
    bw_vec2 normal = vec2_turn(edge->direction, vec2_unit_or(away, vec2(0, 1)));
    float closeness = BWI_WALL_RANGE - max_float(vec2_length(away) - edge->radius, 0);
    bw_vec2 kick = vec2_scale(normal, liquid->pressure[slot] * BWI_WALL_WEIGHT * closeness);
    float viscosity = fixture->friction > 0 ? trait_of(liquid, BWI_VISCOSITY, slot) : 0;
    float friction = min_float(fixture->friction, trait_of(liquid, BWI_FRICTION, slot));
    if (viscosity > 0 || friction > 0 || fixture->reports_contacts) {
        bw_vec2 relative = vec2_sub(edge_velocity(edge, local, liquid->tempo.seconds),
                                    motion_velocity(&liquid->motion, slot));
        float drag = viscosity * liquid->tempo.trait_scale * BWI_WALL_WEIGHT * closeness;
        float most = friction * max_float(vec2_dot(kick, normal), 0);
        bw_vec2 shift = vec2(liquid->memory.shift_x[slot], liquid->memory.shift_y[slot]);
        bw_vec2 held =
            vec2_add_scaled(relative, shift, fixture->moves ? 0 : -2 * liquid->tempo.firmness);
        float grip = clamp_float(vec2_cross(normal, held) / 2, -most, most);
        kick = vec2_add_scaled(vec2_add_scaled(kick, relative, drag), vec2_left(normal), grip);
        if (fixture->reports_contacts) {
            note_touch(liquid, fixture, slot, normal, vec2_dot(relative, normal));
        }
    }
    liquid->kick_x[slot] = kick.x;
    liquid->kick_y[slot] = kick.y;
    tally_add(tally, fixture, position, kick, normal, 1 / trait_of(liquid, BWI_INVERSE_MASS, slot));
}

// A path in an edge's space, and the way out: `depth` along `normal` from the path's end.
typedef struct meeting {
    bw_vec2 from, to;
    bw_vec2 normal;
    float depth;
} meeting;

static bool crosses(const bwi_edge *edge, const meeting *path) {
    if (path->from.y == 0 || (path->from.y > 0 ? path->to.y > 0 : path->to.y < 0)) {
        return false;
    }
    // Edges overlap a little, so that no path slips between two.
    float slack = BWI_LEAST_GAP / 2;
    float x = lerp_float(path->from.x, path->to.x, path->from.y / (path->from.y - path->to.y));
    return edge->length > 0 && x >= -slack && x <= edge->length + slack;
}

// A fast particle may pass right through a round end. It is stopped where it went in.
static bool passes_end(meeting *path, float end_x, float radius) {
    bw_vec2 start = vec2(path->from.x - end_x, path->from.y);
    bw_vec2 travel = vec2_sub(path->to, path->from);
    float entry = circle_entry(start, travel, 0.9f * radius);
    if (entry < 0 || entry > 1) {
        return false;
    }
    path->normal = vec2_unit_or(vec2_add_scaled(start, travel, entry), vec2(0, 1));
    path->depth = radius - vec2_dot(vec2_add(start, travel), path->normal);
    return true;
}

static inline bool find_way_out(const bwi_edge *edge, meeting *path, bwi_round round) {
    float was = vec2_length(away_from(edge, path->from));
    float radius = min_float(edge->radius + BWI_RADIUS, was + creep);
    if (crosses(edge, path)) {
        path->normal = vec2(0, path->from.y > 0 ? 1 : -1);
        path->depth = radius + fabsf(path->to.y);
        return true;
    }
    bw_vec2 away = away_from(edge, path->to);
    float distance = vec2_length(away);
    bw_vec2 travel = vec2_sub(path->to, path->from);
    bool is_beside = path->from.x > 0 && path->from.x < edge->length;
    if (round == BWI_ROUND_TOUCH && !is_beside && vec2_dot(travel, travel) > radius * radius &&
        passes_end(path, path->from.x <= 0 ? 0 : edge->length, radius)) {
        return true;
    }
    path->normal = vec2_unit_or(away, vec2(0, 1));
    path->depth = radius - distance;
    float least = min_float(edge->radius + BWI_LEAST_GAP, was - 1e-3f);
    return distance < (round == BWI_ROUND_TOUCH ? radius : least);
}

// An inelastic bounce, with Coulomb's friction. `relative` is the collider's less the particle's.
static inline bw_vec2 bounce(bw_vec2 relative, bw_vec2 normal, float friction, bw_vec2 *grip) {
    float closing = max_float(vec2_dot(relative, normal), 0);
    bw_vec2 tangent = vec2_left(normal);
    float most = friction * closing;
    *grip = vec2_scale(tangent, clamp_float(vec2_dot(relative, tangent), -most, most));
    return vec2_add_scaled(*grip, normal, closing);
}

// A particle that is caught between colliders goes into a moving solid, which it can be taken out
// of later, and not through a wall.
static inline bool gives_way(const bwi_fixture *fixture, bwi_round round) {
    bool is_solid = fixture->shape.filled || fixture->shape.radius > 0;
    return round >= BWI_ROUND_WALLS && fixture->moves && (is_solid || round == BWI_ROUND_STILL);
}

bool bwi_edge_collide(bwi_tally *tally, const bwi_edge *edge, uint32_t slot, bwi_round round) {
    const bwi_liquid *liquid = tally->liquid;
    bwi_fixture *fixture = fixture_at(liquid, edge->fixture);
    bool masked = liquid->mixture.present & ~fixture->materials &&
                  !(fixture->materials >> label_at(liquid, slot)->material & 1);
    bw_vec2 old = motion_position(&liquid->motion, slot);
    bw_vec2 position = motion_position(&liquid->spare_motion, slot);
    meeting path = {.from = vec2_unturn(edge->old_direction, vec2_sub(old, edge->old_start)),
                    .to = vec2_unturn(edge->direction, vec2_sub(position, edge->start))};
    if (masked || gives_way(fixture, round) || !find_way_out(edge, &path, round)) {
        return false;
    }
    float seconds = liquid->tempo.seconds;
    bw_vec2 normal = vec2_turn(edge->direction, path.normal);
    bw_vec2 relative = vec2_sub(edge_velocity(edge, path.from, seconds),
                                motion_velocity(&liquid->spare_motion, slot));
    bw_vec2 change = relative;
    if (round < BWI_ROUND_CARRY) {
        float friction = min_float(fixture->friction, trait_of(liquid, BWI_FRICTION, slot));
        bw_vec2 grip;
        change = bounce(relative, normal, friction, &grip);
        position = vec2_add_scaled(vec2_add_scaled(position, normal, path.depth), grip, seconds);
    } else {
        position = vec2_add_scaled(old, edge_velocity(edge, path.from, seconds), seconds);
        life_at(liquid, slot)->squeezed = true;
    }
    motion_set_position(&liquid->spare_motion, slot, position);
    motion_add_velocity(&liquid->spare_motion, slot, change);
    float mass = 1 / trait_of(liquid, BWI_INVERSE_MASS, slot);
    tally_add(tally, fixture, position, vec2_scale(change, mass), normal, mass);
    if (fixture->reports_contacts) {
        note_touch(liquid, fixture, slot, normal, vec2_dot(relative, normal));
    }
    return true;
}

// How colliders move: to where they are placed, or as bodies that the liquid pushes.
//
// A body is simulated through the frame's substeps, so the liquid feels it give way. The host's
// engine has the last word, and the next frame glides to where that put it.
#include "liquid/stages.h"

#include "base/sized.h"

// In spacings. A body may shift this far under a sleeping liquid.
static const float unfelt_shift = 0.05f;

void bw_liquid_body_init(bw_liquid_body *body, uint32_t size) {
    const bw_liquid_body defaults = {0};
    bwi_sized_init(body, size, &defaults, sizeof defaults);
}

static bwi_twist twist_add_scaled(bwi_twist a, bwi_twist b, float factor) {
    return (bwi_twist){vec2_add_scaled(a.linear, b.linear, factor), a.angular + b.angular * factor};
}

static bwi_twist twist_scale(bwi_twist twist, float factor) {
    return (bwi_twist){vec2_scale(twist.linear, factor), twist.angular * factor};
}

static bwi_twist twist_lerp(bwi_twist a, bwi_twist b, float t) {
    return twist_add_scaled(a, twist_add_scaled(b, a, -1), t);
}

// The motion of a centre that takes it from one stance to another, turning the short way.
static bwi_twist twist_between(bwi_stance2 from, bwi_stance2 to, bw_vec2 center) {
    bw_vec2 swing =
        vec2_turn(vec2_sub(turn_of((float)to.angle), turn_of((float)from.angle)), center);
    bw_vec2 travel = vec2((float)(to.place.x - from.place.x), (float)(to.place.y - from.place.y));
    return (bwi_twist){vec2_add(travel, swing), wrap_angle(to.angle - from.angle)};
}

static bwi_stance2 stance_after(bwi_stance2 stance, bwi_twist velocity, float seconds,
                                bw_vec2 center) {
    float angle = wrap_angle(stance.angle + velocity.angular * seconds);
    bw_vec2 swing = vec2_turn(vec2_sub(turn_of(angle), turn_of((float)stance.angle)), center);
    bw_vec2 travel = vec2_sub(vec2_scale(velocity.linear, seconds), swing);
    return (bwi_stance2){{stance.place.x + travel.x, stance.place.y + travel.y}, angle};
}

static void stand(bwi_fixture *fixture, bwi_stance2 stance) {
    fixture->mover.now = stance;
    fixture->turn = turn_of((float)stance.angle);
}

void bwi_mover_give_pose(bwi_liquid *liquid, bwi_fixture *fixture, bw_pose2 pose, bool jumps) {
    bwi_mover *mover = &fixture->mover;
    mover->given = (bwi_stance2){place_of(liquid, pose.position), wrap_angle(pose.angle)};
    if (jumps) {
        mover->framed = mover->given;
        stand(fixture, mover->given);
        liquid->edges.are_laid = false;
    }
}

bw_status bwi_mover_place(bwi_liquid *liquid, bwi_fixture *fixture, bw_pose2 pose,
                          bw_error *error) {
    bw_status status = bwi_pose2_check(pose, error);
    if (status == BW_OK) {
        bwi_mover_give_pose(liquid, fixture, pose, false);
        fixture->mover.is_body = false;
    }
    return status;
}

static bw_status check_inertia(float value, const char *name, bw_error *error) {
    if (!isfinite(value)) {
        return bwi_fail(error, BW_ERROR_NOT_FINITE, "the body's %s is not finite", name);
    }
    if (value != 0 && !(value >= 1e-12f && value <= 1e18f)) {
        return bwi_fail(error, BW_ERROR_OUT_OF_RANGE,
                        "the body's %s is %g, and must be 0 or from 1e-12 to 1e18", name, value);
    }
    return BW_OK;
}

bw_status bwi_mover_set_body(bwi_liquid *liquid, bwi_fixture *fixture, const bw_liquid_body *given,
                             bw_error *error) {
    bw_liquid_body body = bw_liquid_body_default();
    bw_status status = bwi_sized_read(&body, given, "bw_liquid_body", error);
    if (status != BW_OK || (status = bwi_pose2_check(body.pose, error)) != BW_OK ||
        (status = bwi_vec2_check(body.center, "the body's center", error)) != BW_OK ||
        (status = bwi_vec2_check(body.velocity, "the body's velocity", error)) != BW_OK ||
        (status = bwi_number_check(body.angular_velocity, "angular_velocity", error)) != BW_OK ||
        (status = check_inertia(body.mass, "mass", error)) != BW_OK ||
        (status = check_inertia(body.inertia, "inertia", error)) != BW_OK) {
        return status;
    }
    bwi_mover *mover = &fixture->mover;
    bwi_mover_give_pose(liquid, fixture, body.pose, !mover->has_framed);
    liquid->edges.are_laid &= vec2_is_zero(vec2_sub(mover->center, body.center));
    mover->center = body.center;
    mover->mass = body.mass;
    mover->inertia = body.inertia;
    mover->given_velocity = (bwi_twist){body.velocity, body.angular_velocity};
    mover->is_body = true;
    return BW_OK;
}

// The change of velocity that an impulse makes, if the body is at least this heavy.
static bwi_twist respond(const bwi_mover *mover, bwi_twist impulse, float mass, float inertia) {
    return (bwi_twist){
        vec2_scale(impulse.linear, mover->mass > 0 ? 1 / max_float(mover->mass, mass) : 0),
        mover->inertia > 0 ? impulse.angular / max_float(mover->inertia, inertia) : 0};
}

static bwi_twist momentum_of(const bwi_mover *mover, bwi_twist velocity) {
    return (bwi_twist){vec2_scale(velocity.linear, mover->mass), velocity.angular * mover->inertia};
}

// Gravity, joints and the ground act in the host's engine. Their sum shows in how its velocity
// differs from what the liquid's impulses alone would have made.
static void start_body(bwi_fixture *fixture, const bwi_liquid_time *time) {
    bwi_mover *mover = &fixture->mover;
    if (mover->foreseen_age > 0) {
        bwi_twist surprise = twist_add_scaled(mover->given_velocity, mover->foreseen, -1);
        mover->outside =
            twist_lerp(mover->outside, twist_scale(surprise, 1 / mover->foreseen_age), 0.5f);
    }
    fixture->velocity = mover->given_velocity;
    bwi_stance2 start =
        stance_after(mover->given, mover->given_velocity, time->start, mover->center);
    fixture->drift = twist_scale(twist_between(mover->now, start, mover->center),
                                 1 / (time->step_seconds * (float)time->step_count));
}

static void make_way(bwi_liquid *liquid, const bwi_fixture *fixture) {
    bool is_solid = fixture->shape.filled || fixture->shape.radius > 0;
    for (uint32_t slot = 0; is_solid && slot < liquid->count; slot++) {
        if (!bwi_fixture_expel(liquid, fixture, slot)) {
            life_at(liquid, slot)->squeezed = true;
            liquid->state.has_squeezed = true;
        }
    }
    liquid->state.edited = true;
    liquid_wake(liquid);
}

void bwi_movers_make_way(bwi_liquid *liquid) {
    if (!liquid->edges.are_laid) {
        bwi_fixtures_lay(liquid);
    }
    for (uint32_t i = 0; i < liquid->fixtures.count; i++) {
        bwi_fixture *fixture = fixture_at(liquid, i);
        fixture->materials = bwi_materials_touched(liquid, fixture->groups);
        if (!fixture->mover.has_framed) {
            make_way(liquid, fixture);
        }
    }
}

void bwi_movers_begin_frame(bwi_liquid *liquid, const bwi_liquid_time *time) {
    bwi_movers_make_way(liquid);
    for (uint32_t i = 0; i < liquid->fixtures.count; i++) {
        bwi_fixture *fixture = fixture_at(liquid, i);
        fixture->impulse = (bwi_twist){0};
        if (time->step_count == 0) {
            continue;
        }
        fixture->impulse = fixture->late;
        if (fixture->mover.is_body) {
            start_body(fixture, time);
            fixture->velocity = twist_add_scaled(fixture->velocity,
                                                 respond(&fixture->mover, fixture->late, 0, 0), 1);
        }
        fixture->late = (bwi_twist){0};
    }
}

// In metres, from the centre of mass.
static float reach_of(const bwi_fixture *fixture) {
    bw_vec2 lower = vec2_sub(fixture->shape.bounds.lower, fixture->mover.center);
    bw_vec2 upper = vec2_sub(fixture->shape.bounds.upper, fixture->mover.center);
    return vec2_length(vec2(max_float(-lower.x, upper.x), max_float(-lower.y, upper.y)));
}

static bool is_near_particles(const bwi_liquid *liquid, const bwi_fixture *fixture, float margin) {
    bw_vec2 pivot = solver_to_caller(liquid, fixture->pivot);
    bwi_box2 box = box2_grow((bwi_box2){pivot, pivot}, reach_of(fixture) + margin);
    for (uint32_t i = 0; i < chunk_count(shown_count(liquid), BWI_SHOWN_BATCH); i++) {
        if (box2_meets(box, liquid->shown[0].boxes[i])) {
            return true;
        }
    }
    return false;
}

// Returns how far any of its points goes in the step, in spacings.
static float aim(const bwi_liquid *liquid, bwi_fixture *fixture, float seconds, double fraction) {
    bwi_mover *mover = &fixture->mover;
    if (!mover->is_body) {
        fixture->goal = mover->given;
        if (fraction < 1) {
            bwi_twist whole = twist_between(mover->framed, mover->given, mover->center);
            fixture->goal = stance_after(mover->framed, whole, (float)fraction, mover->center);
        }
        fixture->velocity = (bwi_twist){0};
        fixture->drift =
            twist_scale(twist_between(mover->now, fixture->goal, mover->center), 1 / seconds);
    }
    bwi_twist total = twist_add_scaled(fixture->velocity, fixture->drift, 1);
    float speed = vec2_length(total.linear) + fabsf(total.angular) * reach_of(fixture);
    fixture->moves = mover->is_body || speed > 0;
    if (mover->is_body) {
        fixture->goal = stance_after(mover->now, total, seconds, mover->center);
    }
    return speed * seconds / liquid->def.spacing;
}

float bwi_movers_begin_step(bwi_liquid *liquid, const bwi_liquid_time *time, double fraction) {
    float furthest = 0;
    for (uint32_t i = 0; i < liquid->fixtures.count; i++) {
        bwi_fixture *fixture = fixture_at(liquid, i);
        float travel = aim(liquid, fixture, time->step_seconds, fraction);
        fixture->is_near =
            travel > 0 && fixture->materials &&
            (liquid->is_away ||
             is_near_particles(liquid, fixture, (travel + BWI_RANGE) * liquid->def.spacing));
        if (fixture->is_near && travel > (fixture->mover.is_body ? unfelt_shift : 0)) {
            furthest = max_float(travel, furthest);
            liquid_wake(liquid);
        }
    }
    return furthest / time->step_seconds;
}

// A body that is lighter than the particles that press on it would be thrown about by them. It is
// given their inertia, but not their weight, so that it still floats as it should.
static void take_load(const bwi_liquid *liquid, bwi_fixture *fixture, float seconds) {
    float load[BWI_LOAD_PARTS];
    for (int part = 0; part < BWI_LOAD_PARTS; part++) {
        int64_t fixed = atomic_load_explicit(&fixture->load[part], memory_order_relaxed);
        atomic_store_explicit(&fixture->load[part], 0, memory_order_relaxed);
        load[part] = (float)fixed * (liquid->mixture.unit_mass / BWI_LOAD_SCALE);
    }
    float spacing = liquid->def.spacing;
    bwi_twist impulse = {vec2_scale(vec2(load[BWI_LOAD_X], load[BWI_LOAD_Y]), spacing),
                         load[BWI_LOAD_TORQUE] * spacing * spacing};
    const bwi_mover *mover = &fixture->mover;
    if (mover->is_body) {
        bwi_twist outside = momentum_of(mover, twist_scale(mover->outside, seconds));
        bwi_twist change = respond(mover, twist_add_scaled(impulse, outside, 1),
                                   load[BWI_LOAD_MASS], load[BWI_LOAD_INERTIA] * spacing * spacing);
        bwi_twist taken = twist_add_scaled(momentum_of(mover, change), outside, -1);
        fixture->velocity = twist_add_scaled(fixture->velocity, change, 1);
        taken = load[BWI_LOAD_MASS] > 0 ? taken : impulse;
        impulse.linear = mover->mass > 0 ? taken.linear : impulse.linear;
        impulse.angular = mover->inertia > 0 ? taken.angular : impulse.angular;
    }
    fixture->impulse = twist_add_scaled(fixture->impulse, impulse, 1);
}

void bwi_movers_advance(bwi_liquid *liquid, bool is_last) {
    for (uint32_t i = 0; i < liquid->fixtures.count; i++) {
        bwi_fixture *fixture = fixture_at(liquid, i);
        const bwi_mover *mover = &fixture->mover;
        if (!fixture->moves) {
            continue;
        }
        take_load(liquid, fixture, liquid->tempo.seconds);
        bwi_twist total = twist_add_scaled(fixture->velocity, fixture->drift, 1);
        stand(fixture, is_last && !mover->is_body
                           ? fixture->goal
                           : stance_after(mover->now, total, liquid->tempo.seconds, mover->center));
        bwi_fixture_lay(liquid, fixture, true);
    }
}

void bwi_movers_end_step(bwi_liquid *liquid) {
    for (uint32_t i = 0; i < liquid->fixtures.count; i++) {
        bwi_fixture *fixture = fixture_at(liquid, i);
        take_load(liquid, fixture, 0);
        if (fixture->moves) {
            bwi_fixture_lay(liquid, fixture, false);
        }
    }
}

void bwi_movers_skip_step(bwi_liquid *liquid, float seconds) {
    for (uint32_t i = 0; i < liquid->fixtures.count; i++) {
        bwi_fixture *fixture = fixture_at(liquid, i);
        if (fixture->moves && !fixture->is_near) {
            stand(fixture, fixture->goal);
            bwi_fixture_lay(liquid, fixture, false);
        }
        if (liquid->count > 0) {
            fixture->impulse = twist_add_scaled(fixture->impulse, fixture->mover.held, seconds);
        }
    }
}

void bwi_movers_pass_step(bwi_liquid *liquid) {
    for (uint32_t i = 0; i < liquid->fixtures.count; i++) {
        bwi_fixture *fixture = fixture_at(liquid, i);
        if (fixture->moves && !fixture->mover.is_body) {
            stand(fixture, fixture->goal);
            bwi_fixture_lay(liquid, fixture, false);
        }
    }
}

void bwi_mover_catch_up(bwi_liquid *liquid, bwi_fixture *fixture, bwi_twist travel) {
    bwi_mover *mover = &fixture->mover;
    bwi_twist asked = twist_between(mover->framed, mover->given, mover->center);
    stand(fixture, stance_after(mover->now, travel, 1, mover->center));
    if (!mover->is_body && vec2_is_zero(asked.linear) && asked.angular == 0) {
        mover->given = mover->now;
    }
    mover->framed = mover->now;
    liquid->edges.are_laid = false;
}

static void remember_body(bwi_fixture *fixture, const bwi_liquid_time *time) {
    bwi_mover *mover = &fixture->mover;
    if (!mover->is_body) {
        mover->foreseen_age = 0;
        mover->outside = (bwi_twist){0};
    } else if (time->step_count > 0) {
        mover->foreseen =
            twist_add_scaled(mover->given_velocity, respond(mover, fixture->impulse, 0, 0), 1);
        mover->foreseen_age = time->frame_seconds;
        mover->given = mover->now;
    } else if (mover->foreseen_age > 0) {
        mover->foreseen_age += time->frame_seconds;
    }
}

void bwi_movers_end_frame(bwi_liquid *liquid, const bwi_liquid_time *time) {
    float seconds = time->step_seconds * (float)time->step_count;
    for (uint32_t i = 0; i < liquid->fixtures.count; i++) {
        bwi_fixture *fixture = fixture_at(liquid, i);
        bwi_mover *mover = &fixture->mover;
        if (seconds > 0) {
            mover->held = twist_lerp(mover->held, twist_scale(fixture->impulse, 1 / seconds),
                                     min_float(2 * seconds / BWI_LIQUID_CALM_TO_SLEEP, 1));
        }
        remember_body(fixture, time);
        mover->framed = mover->given;
        mover->is_body = false;
        mover->has_framed = true;
    }
}

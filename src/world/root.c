#include "world/root.h"

#include "space/placement.h"

// A restarted root's pace is unknown until a whole step has passed with it moving.
enum { QUIET_STEPS = 2 };

// In seconds. A longer frame is a hitch, and the frames before it say nothing of its path.
static const float longest_curve = 0.1f;

bw_placement bwi_track_at(const bwi_track *track, double fraction) {
    return fraction < 0 ? track->stepped
                        : bwi_placement_lerp(&track->framed, &track->given, fraction);
}

// A reference frame moves and turns. Its scale has no meaning.
static bw_placement within(const bw_placement *reference, const bw_placement *in_world) {
    bw_quat back = quat_conjugate(reference->rotation);
    bw_vec3 offset = quat_rotate(back, position_offset(reference->position, in_world->position));
    return (bw_placement){
        {offset.x, offset.y, offset.z}, quat_multiply(back, in_world->rotation), in_world->scale};
}

static bw_placement in_world(const bwi_root *root, const bw_placement *reference,
                             const bw_placement *local) {
    if (!root->rides) {
        return *local;
    }
    bw_vec3 offset = position_offset((bw_position){0}, local->position);
    return (bw_placement){
        position_moved(reference->position, quat_rotate(reference->rotation, offset)),
        quat_multiply(reference->rotation, local->rotation), local->scale};
}

bw_placement bwi_root_framed(const bwi_root *root) {
    return in_world(root, &root->reference.framed, &root->track.framed);
}

bw_placement bwi_root_stepped(const bwi_root *root) {
    return in_world(root, &root->reference.stepped, &root->track.stepped);
}

static bw_placement placed_within_reference(const bwi_root *root) {
    return root->will_ride ? within(&root->reference.given, &root->placed) : root->placed;
}

void bwi_root_restart(bwi_root *root) {
    root->track = track_at_rest(placed_within_reference(root));
    root->reference = track_at_rest(root->reference.given);
    root->pace = root->pace_before = root->jump = (bwi_pace){0};
    root->curve = (bwi_curve){0};
    root->rides = root->will_ride;
    root->restarted = true;
    root->quiet_steps = QUIET_STEPS;
}

// A vehicle's past is unknown, so it is taken to have come with the character.
static void board(bwi_root *root, bool cut) {
    bwi_track past = root->track;
    bwi_root_restart(root);
    if (!cut) {
        bw_position now = root->placed.position;
        bwi_track *reference = &root->reference;
        reference->framed.position =
            position_moved(reference->given.position, position_offset(now, past.framed.position));
        reference->stepped.position =
            position_moved(reference->given.position, position_offset(now, past.stepped.position));
    }
}

// The pace is left as it was within the vehicle, until a step measures it again.
static void alight(bwi_root *root) {
    root->track.framed = bwi_root_framed(root);
    root->track.stepped = bwi_root_stepped(root);
    root->rides = false;
    root->quiet_steps = QUIET_STEPS;
}

void bwi_root_begin_frame(bwi_root *root, bool cut) {
    if (root->will_ride && !root->rides) {
        board(root, cut);
    } else if (root->rides && !root->will_ride) {
        alight(root);
    }
    root->track.given = placed_within_reference(root);
}

void bwi_root_end_frame(bwi_root *root) {
    root->track.framed = root->track.given;
    root->reference.framed = root->reference.given;
    root->restarted = false;
}

static bw_vec3 turn_between(bw_quat from, bw_quat to) {
    if (from.x == to.x && from.y == to.y && from.z == to.z && from.w == to.w) {
        return vec3(0, 0, 0);
    }
    return bwi_quat_to_rotation_vector(quat_multiply(to, quat_conjugate(from)));
}

// A jet goes far in every frame, and a sudden stop goes nowhere. Neither is a jump.
static bool is_jump(bwi_pace pace, bwi_pace expected, float speed, float spin) {
    return (vec3_length(pace.velocity) > speed &&
            vec3_distance(pace.velocity, expected.velocity) > speed) ||
           (vec3_length(pace.spin) > spin && vec3_distance(pace.spin, expected.spin) > spin);
}

static bwi_pace pace_between(const bw_placement *from, const bw_placement *to, float seconds) {
    float size = (placement_size(from) + placement_size(to)) / 2;
    return (bwi_pace){
        vec3_scale(position_offset(from->position, to->position), 1 / (seconds * size)),
        vec3_scale(turn_between(from->rotation, to->rotation), 1 / seconds)};
}

static float own_seconds(const bwi_root_frame *frame) {
    return clamp_float(frame->seconds * frame->time_scale, 1e-6f, 1e6f);
}

bool bwi_root_detect_jump(bwi_root *root, const bwi_root_frame *frame, float distance,
                          float angle) {
    float seconds = own_seconds(frame);
    bwi_pace pace = pace_between(&root->track.framed, &root->track.given, seconds);
    bool jumps = is_jump(pace, root->pace, distance / seconds, angle / seconds);
    // The same jump twice running is a pace, which the root has had since the first.
    if (jumps && !is_jump(pace, root->jump, distance / seconds, angle / seconds)) {
        root->pace = root->pace_before = pace;
        jumps = false;
    }
    root->jump = jumps ? pace : (bwi_pace){0};
    return jumps;
}

static bwi_pace pace_turned(bwi_pace pace, bw_quat turn) {
    return (bwi_pace){quat_rotate(turn, pace.velocity), quat_rotate(turn, pace.spin)};
}

static bw_placement travelled(const bw_placement *start, bwi_pace pace, float seconds) {
    bw_vec3 travel = vec3_scale(pace.velocity, seconds * placement_size(start));
    bw_quat turn = bwi_quat_from_rotation_vector(vec3_scale(pace.spin, seconds));
    return (bw_placement){position_moved(start->position, travel),
                          quat_unit(quat_multiply(turn, start->rotation)), start->scale};
}

void bwi_root_bridge_jump(bwi_root *root, const bwi_root_frame *frame) {
    bwi_track *track = &root->track;
    float seconds = own_seconds(frame);
    bwi_pace next = {vec3_lerp(root->pace_before.velocity, root->pace.velocity, 2),
                     vec3_lerp(root->pace_before.spin, root->pace.spin, 2)};
    bw_quat expected = travelled(&track->framed, next, seconds).rotation;
    bw_quat turn = quat_multiply(track->given.rotation, quat_conjugate(expected));
    next = pace_turned(next, turn);
    root->pace = pace_turned(root->pace, turn);
    root->pace_before = pace_turned(root->pace_before, turn);
    root->curve.pace = pace_turned(root->curve.pace, turn);
    root->curve.change = pace_turned(root->curve.change, turn);
    track->framed = travelled(&track->given, next, -seconds);
    track->stepped =
        travelled(&track->given, next, -min_float(frame->since_step * frame->time_scale, 1e6f));
}

// The acceleration half a frame on from `now`, as far as it has lasted since the frame before. A
// sudden start or stop has no curve.
static bw_vec3 lasting_part(bw_vec3 now, bw_vec3 before) {
    bw_vec3 next = vec3_lerp(before, now, 1.5f);
    float most = 3 * min_float(vec3_length(now), vec3_length(before));
    float length = vec3_length(next);
    return length > most ? vec3_scale(next, most / length) : next;
}

// Straight lines between frames would turn a smooth sway into a kick at each frame, and a stiff
// spring would then swing further at a lower frame rate.
void bwi_root_fit_curve(bwi_root *root, const bwi_root_frame *frame) {
    bwi_curve *curve = &root->curve;
    float seconds = own_seconds(frame);
    bwi_pace pace = pace_between(&root->track.framed, &root->track.given, seconds);
    float per_second = 2 / (seconds + curve->seconds);
    bwi_pace change = {vec3_scale(vec3_sub(pace.velocity, curve->pace.velocity), per_second),
                       vec3_scale(vec3_sub(pace.spin, curve->pace.spin), per_second)};
    float reach = frame->seconds < longest_curve ? seconds * seconds / 2 : 0;
    bwi_pace bow = {vec3_scale(lasting_part(change.velocity, curve->change.velocity), reach),
                    vec3_scale(lasting_part(change.spin, curve->change.spin), reach)};
    *curve = (bwi_curve){pace, change, seconds, bow};
}

static bw_placement on_curve(const bwi_root *root, double fraction) {
    bw_placement chord = bwi_track_at(&root->track, fraction);
    return fraction < 1 ? travelled(&chord, root->curve.bow, (float)(fraction * (fraction - 1)))
                        : chord;
}

// Halfway, the cheaper blend of two rotations is exact.
static bw_placement halfway(const bw_placement *from, const bw_placement *to) {
    bw_vec3 travel = position_offset(from->position, to->position);
    return (bw_placement){position_moved(from->position, vec3_scale(travel, 0.5f)),
                          bwi_quat_nlerp(from->rotation, to->rotation, 0.5f), to->scale};
}

static bwi_pace pace_seen_from(const bw_placement *placement, bwi_pace pace) {
    return (bwi_pace){bwi_placement_direction(placement, pace.velocity),
                      bwi_placement_axis(placement, pace.spin)};
}

bwi_root_step bwi_root_take_step(bwi_root *root, double fraction, float seconds) {
    bw_placement from = root->track.stepped;
    bw_placement to = on_curve(root, fraction);
    bw_placement middle = halfway(&from, &to);
    bwi_pace pace = pace_between(&from, &to, seconds);
    root->pace_before = root->quiet_steps > 0 ? pace : root->pace;
    root->pace = pace;
    root->quiet_steps -= root->quiet_steps > 0 && !root->restarted;

    bwi_root_step step = {bwi_root_stepped(root), middle, to, pace_seen_from(&middle, pace),
                          pace_seen_from(&middle, root->pace_before)};
    root->track.stepped = to;
    if (root->rides) {
        root->reference.stepped = bwi_track_at(&root->reference, fraction);
        step.to = bwi_root_stepped(root);
        step.middle = halfway(&step.from, &step.to);
    }
    return step;
}

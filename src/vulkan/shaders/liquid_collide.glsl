// Keeping a particle's path clear of colliders, in the rounds of liquid/kernels.h.
const uint ROUND_TOUCH = 0;
const uint ROUND_CARRY = 2;
const uint ROUND_WALLS = 3;
const uint ROUND_STILL = 4;
const float LEAST_GAP = 0.1;
const float CREEP = 0.02;

// A path in an edge's space, and the way out: `depth` along `normal` from the path's end.
struct Meeting {
    vec2 from, to;
    vec2 normal;
    float depth;
};

bool crosses(Edge edge, Meeting path) {
    if (path.from.y == 0 || (path.from.y > 0 ? path.to.y > 0 : path.to.y < 0)) {
        return false;
    }
    float x = lerp(path.from.x, path.to.x, path.from.y / (path.from.y - path.to.y));
    return edge.span > 0 && x >= -LEAST_GAP / 2 && x <= edge.span + LEAST_GAP / 2;
}

bool passes_end(inout Meeting path, float end_x, float radius) {
    vec2 start = path.from - vec2(end_x, 0);
    vec2 travel = path.to - path.from;
    float along = dot(start, travel);
    float room = along * along - dot(travel, travel) * (dot(start, start) - 0.81 * radius * radius);
    float entry = (-along - sqrt(max(room, 0))) / dot(travel, travel);
    path.normal = way_of(start + travel * entry);
    path.depth = radius - dot(start + travel, path.normal);
    return room >= 0 && entry >= 0 && entry <= 1;
}

bool find_way_out(Edge edge, inout Meeting path, uint round) {
    float was = length(away_from(edge, path.from));
    float radius = min(edge.radius + BWI_RADIUS, was + CREEP);
    if (crosses(edge, path)) {
        path.normal = vec2(0, sign_of(path.from.y));
        path.depth = radius + abs(path.to.y);
        return true;
    }
    bool is_beside = path.from.x > 0 && path.from.x < edge.span;
    if (round == ROUND_TOUCH && !is_beside && distance(path.to, path.from) > radius &&
        passes_end(path, path.from.x <= 0 ? 0 : edge.span, radius)) {
        return true;
    }
    vec2 away = away_from(edge, path.to);
    path.normal = way_of(away);
    path.depth = radius - length(away);
    return length(away) < (round == ROUND_TOUCH ? radius : min(edge.radius + LEAST_GAP, was - 1e-3));
}

bool gives_way(uint fixture, uint round) {
    return round >= ROUND_WALLS && is(fixture, FIXTURE_MOVES) &&
           (is(fixture, FIXTURE_IS_SOLID) || round == ROUND_STILL);
}

void rebound(Stance it, vec2 old, inout vec4 motion, vec2 normal, float depth, Traits own,
             uint round) {
    vec2 carried = velocity_at(it, as_laid(it, it.old_pose, old));
    vec2 change = carried - motion.zw;
    if (round < ROUND_CARRY) {
        float closing = max(dot(change, normal), 0);
        float utmost = min(FIXTURE(it.fixture).friction, own.friction) * closing;
        vec2 grip = left_of(normal) * clamp(cross2(normal, change), -utmost, utmost);
        change = grip + normal * closing;
        motion.xy += normal * depth + grip * TASK.seconds;
    } else {
        motion.xy = old + carried * TASK.seconds;
        atomicOr(TAG(INDEX), TAG_SQUEEZED);
    }
    motion.zw += change;
    bear(it, motion.xy, change / own.inverse_mass, normal, 1 / own.inverse_mass);
}

bool collide_round(vec2 old, inout vec4 motion, uint tag, Traits own, uint round) {
    bool changed = false;
    ROLLED for (uint fixture = 0; fixture < TASK.fixture_count; fixture++) {
        Stance it = stance_of(fixture);
        vec2 from = as_laid(it, it.old_pose, old);
        vec2 to = as_laid(it, it.pose, motion.xy);
        vec4 box = vec4(min(from, to), max(from, to));
        if (!may_touch(fixture, tag, box) || gives_way(fixture, round)) {
            continue;
        }
        FOR_EDGES(index, fixture, box) {
            Edge edge = edge_of(fixture, index);
            Meeting path = Meeting(unturn(edge.direction, from - edge.start),
                                   unturn(edge.direction, to - edge.start), vec2(0), 0);
            bool is_clear = min(abs(path.from.y), abs(path.to.y)) > edge.radius + BWI_RADIUS &&
                            path.from.y * path.to.y > 0;
            if (!is_clear && find_way_out(edge, path, round)) {
                rebound(it, old, motion, as_posed(it, turn(edge.direction, path.normal)), path.depth,
                        own, round);
                to = as_laid(it, it.pose, motion.xy);
                changed = true;
            }
        }
    }
    return changed;
}

void collide(vec2 old, inout vec4 motion, uint tag, Traits own) {
    ROLLED for (uint round = ROUND_TOUCH; round <= ROUND_STILL; round++) {
        if (!collide_round(old, motion, tag, own, round)) {
            break;
        }
    }
}

// What a boid makes of its neighbours, as in flock/kernels/sense.h.
const float SAME_POINT = 1e-12;
const float ALIGNING_TIME = 0.1;
const float MOST_CROWDING = 3;
const uint ROUND_CANDIDATES = 256;

struct Senses {
    float sight, room, alarm; // Squares of the three radii.
    float cone, fading;
    uint flocks, flees, chases;
    vec3 offsets, velocities, push, fright, prey;
    float count, prey_square;
    bool stacked;
    uint work;
};

Senses senses;

uint scramble(uint a, uint b) {
    uint bits = a * 0x9e3779b1u ^ b * 0x85ebca6bu;
    bits = (bits ^ bits >> 16) * 0x7feb352du;
    bits = (bits ^ bits >> 15) * 0x846ca68bu;
    return bits ^ bits >> 16;
}

vec3 flatten(vec3 v) {
    return TASK.planar != 0 ? across(v, TASK.up) : v;
}

// It depends on the boid's id, and changes after each period of this many steps.
vec3 random_direction(uint period) {
    uint own = scramble(words[4 * (TASK.threats + THREAT_UNITS) + boid.row], TASK.seed);
    uint bits = scramble(own, (TASK.number + (own >> 8)) / period);
    return unit(flatten(vec3(uvec3(bits, bits >> 10, bits >> 20) & 1023u) - 511.5));
}

void open_eyes() {
    float sight = KIND.radius * boid.factors.x;
    float room = min(KIND.separation_radius * boid.factors.x, sight);
    float alarm = KIND.flee_radius * boid.factors.x;
    float cosine = cos(KIND.field_of_view / 2);
    float cone = KIND.field_of_view < 6.2830853 ? cosine * abs(cosine) : -2;
    senses = Senses(sight * sight, room * room, alarm * alarm,
                    cone * dot(boid.velocity, boid.velocity),
                    KIND.graded / max(room * room, SAME_POINT), KIND.flocks,
                    KIND.flees & TASK.present & ~TASK.listed_species, KIND.chases & TASK.present,
                    vec3(0), vec3(0), vec3(0), vec3(0), vec3(0), 0, sight * sight, false, 0);
}

void take_fright(vec3 offset) {
    senses.fright -= unit(offset) * max(1 - square(offset) / senses.alarm, 0);
}

void meet(uint other, uint places, uint motions) {
    uvec4 place = fours[places + other];
    vec3 offset = uintBitsToFloat(place.xyz) - boid.position;
    float distance_square = dot(offset, offset);
    uint species = species_of(place);
    if (RICH && has(senses.flees, species) && distance_square < senses.alarm) {
        take_fright(offset);
    }
    if (distance_square >= senses.sight || other == INDEX) {
        return;
    }
    float along = dot(boid.velocity, offset);
    bool in_view = senses.cone * distance_square - 1e-30 < along * abs(along);
    if (has(senses.flocks, species)) {
        if (in_view) {
            senses.offsets += offset;
            senses.velocities += vectors[motions + other].xyz;
            senses.count += 1;
        }
        if (distance_square < senses.room) {
            senses.stacked = senses.stacked || distance_square < SAME_POINT;
            senses.push -= offset * (1 / max(distance_square, SAME_POINT) - senses.fading);
        }
    } else if (RICH && has(senses.chases, species) && in_view &&
               distance_square < senses.prey_square) {
        senses.prey = offset;
        senses.prey_square = distance_square;
    }
}

// Under a cap, many candidates are dealt into rounds, each an even sample of them, and the search
// ends with the round that reaches the cap.
void search() {
    Grid grid = the_grid();
    Box box = box_around(grid, boid.position,
                         sqrt(max(senses.sight, senses.flees != 0 ? senses.alarm : 0)));
    float cap = KIND.max_neighbours;
    uint rounds = 1;
    if (cap > 0 && (senses.flees | senses.chases) == 0) {
        uint total = 0;
        FOR_RUNS(at, box) {
            uvec2 run = run_of(grid, box, at);
            total += run.y - run.x;
        }
        rounds += total / ROUND_CANDIDATES;
    }
    uint places = JOB.sorted;
    uint motions = places + JOB.span;
    uint start = rounds > 1 ? scramble(TASK.number, INDEX) % rounds : 0;
    ROLLED for (uint turn = 0; turn < rounds && (turn == 0 || senses.count < cap); turn++) {
        uint skip = min(start + turn, start + turn - rounds);
        FOR_RUNS(at, box) {
            uvec2 run = run_of(grid, box, at);
            uint other = run.x + skip;
            for (; other < run.y; other += rounds) {
                meet(other, places, motions);
                senses.work++;
            }
            skip = other - run.y;
        }
    }
    if (cap > 0 && senses.count > cap) {
        senses.offsets *= cap / senses.count;
        senses.velocities *= cap / senses.count;
        senses.count = cap;
    }
}

vec3 separate() {
    vec3 push = senses.stacked ? random_direction(1) * 1e6 : senses.push;
    float scale = inversesqrt(square(push));
    if (KIND.graded > 0) {
        scale = min(sqrt(senses.room) / 2, scale * MOST_CROWDING);
    }
    return push * (scale * KIND.separation);
}

vec3 align() {
    float share = senses.count * KIND.relative_alignment;
    vec3 difference = senses.velocities - boid.velocity * share;
    float gentlest = share * KIND.alignment * ALIGNING_TIME;
    return difference * (KIND.alignment * inversesqrt(max(square(difference), gentlest * gentlest)));
}

vec3 cohere() {
    float middle = senses.count * KIND.graded / 2;
    float size = max(square(senses.offsets), middle * middle * senses.sight);
    return senses.offsets * (KIND.cohesion * inversesqrt(size));
}

vec3 flee_and_chase() {
    for (uint i = 0; i < TASK.threat_count; i++) {
        uvec4 place = fours[TASK.threats + i];
        vec3 offset = uintBitsToFloat(place.xyz) - boid.position;
        if (has(KIND.flees, species_of(place)) && square(offset) < senses.alarm) {
            take_fright(offset);
        }
    }
    return unit(senses.prey) * KIND.chase +
           senses.fright * (KIND.flee * inversesqrt(max(square(senses.fright), 1)));
}

vec3 sense() {
    open_eyes();
    search();
    return separate() + align() + cohere() + (RICH ? flee_and_chase() : vec3(0));
}

// The steps that this one's steering stands for, or 0 if it is not the boid's turn.
uint choose_stride() {
    if (TASK.viewpoint_count == 0) {
        return 1;
    }
    float nearest = 1e30;
    for (uint i = 0; i < TASK.viewpoint_count; i++) {
        nearest = min(distance(boid.position, order_vector(TASK.viewpoints + i).xyz), nearest);
    }
    uint stride = uint(min(nearest / max(TASK.detail_distance, 1e-20) + 1, float(TASK.max_stride)));
    return (gl_WorkGroupID.x + TASK.number) % stride == 0 ? stride : 0;
}

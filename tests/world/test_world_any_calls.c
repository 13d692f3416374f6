// Seeded runs of calls on every kind of object, with stale handles and bad numbers, between steps
// and during them. Each run is played twice. The second leaves out every call that failed, has more
// threads, and takes back extra steps from snapshots. Both must go through the same states.
#include "support/doll.h"
#include "support/worlds.h"

#include <float.h>
#include <stdlib.h>

enum { SLOTS = 2, CALLS = 4000, ROOM = 48, SEEDS = 3 };
enum { CHARACTER, COLLIDER, LIQUID, FLOCK, KINDS };

// What a call does, and so when it must be refused.
enum { READS = 0, CHANGES = 1, NUMBERS = 2 };

// One call's arguments. They are drawn first, since C leaves the order of arguments open.
typedef struct draw {
    uint32_t kind, slot, call, index;
    bool spoilt; // Each of the rest holds a NaN or an infinity.
    float real, share;
    bw_vec3 a, b;
    bw_vec2 p, q;
    bw_placement place;
} draw;

typedef struct game {
    bw_world *world;
    bw_outfit *outfit;
    bool stepping;
    uint64_t ids[KINDS][SLOTS]; // Null, live or stale.
    bool alive[KINDS][SLOTS];
    // The latest of each, which may be stale or another liquid's.
    bw_particle particle;
    bw_liquid_group group;
    bw_liquid_collider paddle;
    bw_liquid_emitter emitter;
    bw_liquid_drain drain;
    bw_boid boid;
} game;

typedef struct outcome {
    bw_status status;
    int does;
    const char *call;
} outcome;

#define CALL(does, call) ((outcome){call, does, #call})

static float any_real(uint64_t *seed, bool wild) {
    static const float extremes[] = {0, 1e-30f, 300, -1e5f, 9e8f, 1e19f, -FLT_MAX};
    return wild && random_below(seed, 2)
               ? extremes[random_below(seed, sizeof extremes / sizeof *extremes)]
               : random_between(seed, -0.5f, 0.5f);
}

static bw_vec3 any_vector(uint64_t *seed, bool wild, float spoiler) {
    float v[3];
    for (int i = 0; i < 3; i++) {
        v[i] = any_real(seed, wild);
    }
    v[random_below(seed, 2)] += spoiler;
    return vec3_load(v);
}

static draw any_draw(uint64_t *seed) {
    draw d = {.kind = random_below(seed, KINDS + 2)};
    d.kind = d.kind > KINDS ? LIQUID : d.kind;
    d.slot = random_below(seed, SLOTS);
    d.call = random_below(seed, 1000);
    d.index = random_below(seed, 1000);
    d.spoilt = random_below(seed, 8) == 0;
    bool wild = random_below(seed, 6) == 0;
    float spoiler = !d.spoilt ? 0 : d.index % 2 ? NAN : -INFINITY;
    d.real = fabsf(any_real(seed, wild)) + spoiler;
    d.share = random_between(seed, -0.2f, 1.2f) + spoiler;
    d.a = any_vector(seed, wild, spoiler);
    d.b = any_vector(seed, wild, spoiler);
    d.p = (bw_vec2){d.a.x, d.a.y};
    d.q = (bw_vec2){d.b.x, d.b.y};
    d.place = placement_at(d.a.x, d.a.y, d.a.z, d.spoilt ? 0 : d.share);
    return d;
}

// Either end of the parameter's range, its default, or a value past an end.
static float any_value(const draw *d, bw_parameter_table table, uint32_t *index) {
    *index = d->index % bw_parameter_count(table);
    const bw_parameter *row = bw_parameter_at(table, *index);
    float past = row->maximum + fabsf(row->maximum) + 1;
    return d->spoilt         ? d->real
           : d->share < 0    ? past
           : d->share < 0.2f ? row->minimum
           : d->share < 0.4f ? row->maximum
                             : row->default_value;
}

static bw_status create(game *g, const draw *d) {
    bw_error error = {0};
    const bw_collider_def collider = {sizeof collider,
                                      d->index % 4,
                                      .groups = 1,
                                      .center = d->b,
                                      .radius = 0.2f,
                                      .end_radius = 0.1f,
                                      .half_size = {0.1f, 0.2f, 0.1f},
                                      .rotation = {0, 0, 0, 1},
                                      .normal = {0, 1, 0}};
    const bw_liquid_def liquid = {sizeof liquid, 0.1f, ROOM, 4, 8, d->place.position};
    const bw_flock_def flock = {sizeof flock, ROOM, d->place.position, {0, 1, 0}, .varied = true};
    const bw_skeleton *skeleton = bw_outfit_skeleton(g->outfit);
    uint64_t id = d->kind == CHARACTER  ? bw_character_create(g->world, skeleton, &error).id
                  : d->kind == COLLIDER ? bw_collider_create(g->world, &collider, &error).id
                  : d->kind == LIQUID   ? bw_liquid_create(g->world, &liquid, &error).id
                                        : bw_flock_create(g->world, &flock, &error).id;
    assert_int_equal(id != 0, error.status == BW_OK);
    g->alive[d->kind][d->slot] = id != 0;
    g->ids[d->kind][d->slot] = id ? id : g->ids[d->kind][d->slot];
    if (id && d->kind == CHARACTER) {
        assert_ok(bw_character_set(g->world, (bw_character){id}, BW_CHARACTER_SETTLE_TIME, 0));
    }
    return error.status;
}

static bw_status destroy(game *g, const draw *d, uint64_t id) {
    bw_status status = d->kind == CHARACTER  ? bw_character_destroy(g->world, (bw_character){id})
                       : d->kind == COLLIDER ? bw_collider_destroy(g->world, (bw_collider){id})
                       : d->kind == LIQUID   ? bw_liquid_destroy(g->world, (bw_liquid){id})
                                             : bw_flock_destroy(g->world, (bw_flock){id});
    g->alive[d->kind][d->slot] &= status != BW_OK;
    return status;
}

static outcome call_character(game *g, const draw *d, bw_character hero) {
    bw_world *w = g->world;
    bw_cloth cloth = bw_character_cloth(w, hero, d->index % 2);
    bw_vec3 box[2];
    uint32_t index;
    float value = any_value(d, BW_PARAMETERS_CLOTH, &index);
    switch (d->call % 12) {
    case 0:
    case 1:
        return CALL(CHANGES, bw_character_wear(w, hero, g->outfit, NULL));
    case 2:
        return CALL(CHANGES, bw_character_take_off(w, hero, d->index % 3 ? NULL : g->outfit));
    case 3:
        return CALL(CHANGES | NUMBERS, bw_character_set_pose(w, hero, &d->place, NULL, 0));
    case 4:
        return CALL(CHANGES | NUMBERS, bw_character_set_reference(w, hero, &d->place));
    case 5:
        return CALL(CHANGES, bw_character_teleport(w, hero, d->index % 3));
    case 6:
        return CALL(CHANGES, bw_character_reset(w, hero));
    case 7:
        return CALL(CHANGES | NUMBERS, bw_cloth_set(w, cloth, index, value));
    case 8:
        return CALL(CHANGES | NUMBERS, bw_cloth_push(w, cloth, d->place.position, 2, d->b));
    case 9:
        return CALL(CHANGES | NUMBERS, bw_cloth_grab(w, cloth, d->index % 40, d->place.position));
    case 10:
        return CALL(CHANGES, bw_cloth_let_go(w, cloth));
    default:
        return CALL(READS, bw_cloth_read_bounds(w, cloth, &box[0], &box[1]));
    }
}

static bw_status add_part(game *g, const draw *d, bw_liquid liquid) {
    bw_error error = {0};
    const bw_particle_def particle = {sizeof particle, d->index % 10, d->q, 0, 0.5f, 0};
    const bw_shape2 shape = d->index % 3 ? bw_shape2_box(d->p, (bw_vec2){0.15f, 0.1f})
                                         : bw_shape2_capsule(d->p, d->q, 0.1f);
    const bw_liquid_group_def group = {sizeof group, &particle, .shape = shape};
    const bw_liquid_collider_def paddle = {sizeof paddle, shape, .groups = 1, .friction = 0.5f,
                                           .reports_contacts = d->index % 2};
    const bw_liquid_emitter_def emitter = {sizeof emitter, &particle, d->p, 0.1f};
    uint64_t *const places[] = {&g->group.id, &g->paddle.id, &g->emitter.id, &g->drain.id};
    uint32_t part = d->call / 20 % 6 % 4;
    uint64_t id = part == 0   ? bw_liquid_group_create(g->world, liquid, &group, &error).id
                  : part == 1 ? bw_liquid_collider_create(g->world, liquid, &paddle, &error).id
                  : part == 2 ? bw_liquid_emitter_create(g->world, liquid, &emitter, &error).id
                              : bw_liquid_drain_create(g->world, liquid, &shape, &error).id;
    *places[part] = id ? id : *places[part];
    return error.status;
}

static bw_status remove_part(game *g, const draw *d, bw_liquid liquid) {
    uint32_t part = d->index % 5;
    return part == 0   ? bw_liquid_group_destroy(g->world, liquid, g->group)
           : part == 1 ? bw_liquid_collider_destroy(g->world, liquid, g->paddle)
           : part == 2 ? bw_liquid_emitter_destroy(g->world, liquid, g->emitter)
           : part == 3 ? bw_liquid_drain_destroy(g->world, liquid, g->drain)
                       : bw_liquid_remove_particles(g->world, liquid, &g->particle, 1);
}

static outcome call_liquid(game *g, const draw *d, bw_liquid it) {
    bw_world *w = g->world;
    const bw_pose2 pose = {d->p, d->share};
    const bw_liquid_body body = {sizeof body, pose, {0, 0}, d->q, d->b.z, d->real, d->real};
    const bw_particle_state state = {sizeof state, d->index % 20, d->p, d->q, .lifetime = 1};
    bw_liquid_hit hit;
    uint32_t index;
    uint32_t call = d->call % 20;
    float value = any_value(d, call == 0 ? BW_PARAMETERS_LIQUID : BW_PARAMETERS_MATERIAL, &index);
    switch (call) {
    case 0:
        return CALL(CHANGES | NUMBERS, bw_liquid_set(w, it, index, value));
    case 1:
        return CALL(CHANGES | NUMBERS, bw_liquid_set_material(w, it, d->index % 17, index, value));
    case 2:
        return CALL(CHANGES | NUMBERS, bw_liquid_shift_origin(w, it, d->p));
    case 3:
        return CALL(CHANGES | NUMBERS,
                    bw_liquid_add_particles(w, it, NULL, &d->p, 1, &g->particle));
    case 4:
        return CALL(CHANGES | NUMBERS, bw_liquid_set_particle(w, it, g->particle, &state));
    case 5:
        return CALL(CHANGES | NUMBERS, bw_liquid_apply_impulse(w, it, &g->particle, 1, d->q));
    case 6:
        return CALL(CHANGES | NUMBERS, bw_liquid_group_apply_force(w, it, g->group, d->q));
    case 7:
        return CALL(CHANGES | NUMBERS, bw_liquid_push(w, it, d->p, d->real, d->q, d->b.z));
    case 8:
        return CALL(CHANGES | NUMBERS, bw_liquid_emitter_aim(w, it, g->emitter, d->p, d->q));
    case 9:
        return CALL(CHANGES | NUMBERS, bw_liquid_collider_place(w, it, g->paddle, pose));
    case 10:
        return CALL(CHANGES | NUMBERS, bw_liquid_collider_set_body(w, it, g->paddle, &body));
    case 11:
        return CALL(NUMBERS, bw_liquid_cast_ray(w, it, d->p, d->q, BW_ALL_MATERIALS, &hit));
    case 12:
    case 13:
    case 14:
    case 15:
        return CALL(CHANGES | NUMBERS, add_part(g, d, it));
    default:
        return CALL(CHANGES, remove_part(g, d, it));
    }
}

static outcome call_flock(game *g, const draw *d, bw_flock it) {
    bw_world *w = g->world;
    uint32_t species = d->index % 3 == 2 ? d->index % 20 : d->index % 3;
    const bw_boid_state boid = {sizeof boid, species, d->a, d->b, 1, 2, 1, BW_NONE};
    const bw_vec3 points[] = {d->a, d->b};
    const bw_guide_def guide = {
        sizeof guide, d->index % 4, BW_ALL_SPECIES, d->b.z, d->real, d->a, points, 2, d->index % 2};
    bw_boid_hit hit;
    uint32_t index;
    uint32_t call = d->call % 12;
    float value = any_value(d, call == 0 ? BW_PARAMETERS_FLOCK : BW_PARAMETERS_SPECIES, &index);
    switch (call) {
    case 0:
        return CALL(CHANGES | NUMBERS, bw_flock_set(w, it, index, value));
    case 1:
    case 2:
        return CALL(CHANGES | NUMBERS, bw_flock_set_species(w, it, species, index, value));
    case 3:
        return CALL(CHANGES, bw_flock_set_relation(w, it, species, d->slot, d->index % 5));
    case 4:
        return CALL(CHANGES | NUMBERS,
                    bw_flock_set_bounds(w, it, 1 + d->index % 3, d->a, vec3(1, 1, 1)));
    case 5:
        return CALL(CHANGES | NUMBERS, bw_flock_set_guide(w, it, d->index % 17, &guide));
    case 6:
        return CALL(CHANGES, bw_flock_remove_boid(w, it, g->boid));
    case 7:
        return CALL(CHANGES | NUMBERS, bw_flock_set_boid(w, it, g->boid, &boid));
    case 8:
        return CALL(NUMBERS, bw_flock_cast_ray(w, it, d->a, d->b, d->real, BW_ALL_SPECIES, &hit));
    default:
        return CALL(CHANGES | NUMBERS, bw_flock_add_boid(w, it, &boid, &g->boid));
    }
}

static outcome call_object(game *g, const draw *d) {
    uint64_t id = g->ids[d->kind][d->slot];
    if (d->call % 97 == 0) {
        return CALL(CHANGES, destroy(g, d, id));
    }
    switch (d->kind) {
    case CHARACTER:
        return call_character(g, d, (bw_character){id});
    case COLLIDER:
        return CALL(CHANGES | NUMBERS, bw_collider_place(g->world, (bw_collider){id}, &d->place));
    case LIQUID:
        return call_liquid(g, d, (bw_liquid){id});
    default:
        return call_flock(g, d, (bw_flock){id});
    }
}

static void check_results(const game *g, uint32_t slot) {
    float numbers[6 * ROOM] = {0};
    const bw_output first = {numbers, 0};
    const bw_output second = {numbers + 3 * ROOM, 0};
    const bw_particle_layout layout = {sizeof layout, ROOM, .positions = first,
                                       .velocities = second};
    bw_cloth skirt = bw_character_cloth(g->world, (bw_character){g->ids[CHARACTER][slot]}, 0);
    bw_cloth_read_particles(g->world, skirt, first, ROOM);
    assert_true(bwi_floats_are_finite(numbers, 6 * ROOM));
    assert_status(
        bw_liquid_read_particles(g->world, (bw_liquid){g->ids[LIQUID][slot]}, &layout, NULL),
        g->alive[LIQUID][slot] ? BW_OK : BW_ERROR_STALE_HANDLE);
    assert_true(bwi_floats_are_finite(numbers, 6 * ROOM));
    assert_status(
        bw_flock_read_boids(g->world, (bw_flock){g->ids[FLOCK][slot]}, first, second, ROOM),
        g->alive[FLOCK][slot] ? BW_OK : BW_ERROR_STALE_HANDLE);
    assert_true(bwi_floats_are_finite(numbers, 6 * ROOM));
}

static void step_and_undo(bw_world *world) {
    size_t size = bw_world_snapshot_size(world);
    void *snapshot = test_malloc(size);
    assert_ok(bw_world_snapshot(world, snapshot, size));
    assert_ok(bw_world_step(world, 0.02f));
    assert_ok(bw_world_restore(world, snapshot, size));
    test_free(snapshot);
}

// A step's end comes sooner than its begin, so most calls fall between steps.
static outcome call_world(game *g, const draw *d, bool rolls_back) {
    check_results(g, d->slot);
    if (g->stepping) {
        g->stepping = false;
        return CALL(READS, bw_world_step_end(g->world));
    }
    if (rolls_back && d->index % 4 == 0) {
        step_and_undo(g->world);
    }
    switch (d->call % 8) {
    case 0:
        return CALL(NUMBERS, bw_world_set_gravity(g->world, d->a));
    case 1:
        return CALL(NUMBERS, bw_world_set_wind(g->world, d->a));
    case 2:
    case 3:
        g->stepping = true;
        return CALL(READS, bw_world_step_begin(g->world, FRAME));
    default:
        return CALL(NUMBERS, bw_world_step(g->world, d->share / 50));
    }
}

static bw_status play_call(game *g, const draw *d, bool rolls_back) {
    bool is_stale = d->kind < KINDS && !g->alive[d->kind][d->slot];
    bool creates = is_stale && d->index % 5 == 0;
    bool was_stepping = g->stepping;
    outcome got = d->kind == KINDS ? call_world(g, d, rolls_back)
                  : creates        ? CALL(CHANGES, create(g, d))
                                   : call_object(g, d);
    bool must_fail = (is_stale && !creates) || (was_stepping && got.does & CHANGES) ||
                     (d->spoilt && got.does & NUMBERS);
    if (must_fail ? got.status == BW_OK : got.status == BW_ERROR_BUSY) {
        fail_msg("%s gave %s", got.call, bw_status_name(got.status));
    }
    return got.status;
}

typedef struct record {
    bw_status statuses[CALLS];
    uint64_t hashes[CALLS];
} record;

// Returns how many calls succeeded.
static uint32_t play(uint64_t seed, bw_outfit *outfit, record *first, bool again) {
    counting_allocator counter;
    counting_allocator_init(&counter, 0);
    bw_world_def def = {sizeof def, again ? 3 : 1, .allocator = &counter.allocator};
    game g = {.world = world_create(&def), .outfit = outfit};
    uint32_t successes = 0;
    for (uint32_t i = 0; i < CALLS; i++) {
        draw d = any_draw(&seed);
        if (again && first->statuses[i] != BW_OK) {
            continue;
        }
        bw_status status = play_call(&g, &d, again);
        uint64_t hash = g.stepping || d.kind < KINDS ? 0 : hash_of(g.world);
        if (again && (status != BW_OK || hash != first->hashes[i])) {
            fail_msg("the runs differ at call %u, which gave %s", i, bw_status_name(status));
        }
        first->statuses[i] = status;
        first->hashes[i] = hash;
        successes += status == BW_OK;
    }
    bw_world_destroy(g.world);
    assert_int_equal(counter.live_bytes, 0);
    return successes;
}

static uint64_t first_seed = 1;
static uint64_t last_seed = SEEDS;

TEST(bad_calls_are_refused_and_change_nothing_and_results_stay_finite) {
    static record first;
    bw_outfit *outfit = doll_outfit(doll_plain_setup);
    for (uint64_t seed = first_seed; seed <= last_seed; seed++) {
        print_message("seed %d\n", (int)seed);
        assert_between(play(seed, outfit, &first, false), 0.2 * CALLS, 0.8 * CALLS);
        play(seed, outfit, &first, true);
    }
    bw_outfit_release(outfit);
}

// Two arguments give the first seed and the last.
int main(int count, char **words) {
    if (count == 3) {
        first_seed = strtoull(words[1], NULL, 10);
        last_seed = strtoull(words[2], NULL, 10);
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bad_calls_are_refused_and_change_nothing_and_results_stay_finite),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

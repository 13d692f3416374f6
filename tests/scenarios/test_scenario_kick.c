// Legs stay under a skirt, whatever they do. Depth is measured on the triangles that are drawn: the
// mesh skirt's own, or a cone skinned to the chains as an artist would skin it.
#include "support/kinds.h"

#include "mesh/triangle.h"

#include <string.h>

#define SLOW_FRAME (1.0f / 30)
#define LEG_LENGTH 0.8f
#define LEG_RADIUS 0.07f
#define MOST_DEPTH 0.005f

enum { VERTICES = SKIRT_COLUMNS * SKIRT_ROWS, TRIANGLES = 2 * SKIRT_COLUMNS * (SKIRT_ROWS - 1) };
enum { MOST_JOINTS = FIXTURE_JOINTS + SKIRT_CHAINS * (SKIRT_CHAIN_BONES + 1) };

// Turns of the two legs, and where the root has gone.
typedef struct stance {
    bw_vec3 legs[2];
    bw_vec3 root;
} stance;

typedef struct dancer {
    actor hero;
    float leg_radius;
    bw_vec3 rest[VERTICES], drawn[VERTICES];
    uint32_t triangles[TRIANGLES][3];
    bwi_affine joints[MOST_JOINTS];
} dancer;

typedef struct verdict {
    float depth;
    uint32_t pierced_frames;
    float hem_lag; // The most that the hem's middle is behind where it was modelled.
} verdict;

static dancer *dancer_of(fixture *cloth) {
    dancer *it = test_calloc(1, sizeof *it);
    fixture cone = fixture_skirt();
    wearer model = wearer_alone(&cone);
    memcpy(it->rest, model.info->rest_positions, sizeof it->rest);
    memcpy(it->triangles, model.info->triangles, sizeof it->triangles);
    wearer_destroy(&model);
    it->hero = actor_alone(cloth);
    it->leg_radius = LEG_RADIUS;
    return it;
}

static dancer *dancer_in(const cloth_kind *kind, bool protected) {
    fixture cloth = fixture_of_kind(kind);
    fixture_set(&cloth, BW_CLOTH_SURFACE_COLLISION, protected);
    return dancer_of(&cloth);
}

static void dancer_destroy(dancer *it) {
    actor_destroy(&it->hero);
    test_free(it);
}

// A vertex follows the bones beside it in the two nearest chains.
static bw_vec3 skin_to_chains(const dancer *it, uint32_t vertex) {
    enum { COLUMNS_A_CHAIN = SKIRT_COLUMNS / SKIRT_CHAINS };
    uint32_t column = vertex % SKIRT_COLUMNS;
    uint32_t bone = min_u32(vertex / SKIRT_COLUMNS * SKIRT_CHAIN_BONES / (SKIRT_ROWS - 1),
                            SKIRT_CHAIN_BONES - 1);
    bw_vec3 sides[2];
    for (uint32_t side = 0; side < 2; side++) {
        uint32_t chain = (column / COLUMNS_A_CHAIN + side) % SKIRT_CHAINS;
        uint32_t root = FIXTURE_JOINTS + chain * (SKIRT_CHAIN_BONES + 1);
        bw_vec3 offset = it->rest[vertex];
        for (uint32_t joint = root; joint <= root + bone; joint++) {
            offset = vec3_sub(offset, it->hero.body.skeleton->rest[joint].translation);
        }
        sides[side] = affine_point(&it->joints[root + bone], offset);
    }
    bw_vec3 skinned =
        vec3_lerp(sides[0], sides[1], (float)(column % COLUMNS_A_CHAIN) / COLUMNS_A_CHAIN);
    return vertex < SKIRT_COLUMNS ? it->rest[vertex] : skinned;
}

static void draw(dancer *it) {
    const wearer *body = &it->hero.body;
    for (uint32_t joint = 0; joint < body->skeleton->joint_count; joint++) {
        uint32_t parent = body->skeleton->parents[joint];
        bwi_affine local = bwi_affine_from_transform(&it->hero.pose[joint]);
        it->joints[joint] =
            parent == BW_NONE ? local : affine_multiply(&it->joints[parent], &local);
    }
    for (uint32_t i = 0; i < VERTICES; i++) {
        it->drawn[i] = body->info->joints ? skin_to_chains(it, i) : it->hero.points[VERTICES + i];
    }
}

static float distance_from_axis(const bw_vec3 axis[2], bw_vec3 point) {
    return vec3_distance(point,
                         vec3_lerp(axis[0], axis[1], segment_closest(axis[0], axis[1], point)));
}

// By brute force, at places a few millimetres apart.
static float depth_of(const dancer *it, const uint32_t *corners, const bw_vec3 axis[2]) {
    enum { PLACES = 16 };
    bw_vec3 first = it->drawn[corners[0]];
    float size = max_float(vec3_distance(first, it->drawn[corners[1]]),
                           vec3_distance(first, it->drawn[corners[2]]));
    float nearest = distance_from_axis(axis, first);
    bool is_near = nearest < it->leg_radius + size;
    for (int i = 0; is_near && i <= PLACES; i++) {
        for (int j = 0; i + j <= PLACES; j++) {
            const float weights[3] = {0, (float)i / PLACES, (float)j / PLACES};
            nearest = min_float(
                nearest, distance_from_axis(axis, triangle_point(it->drawn, corners, weights)));
        }
    }
    return it->leg_radius - nearest;
}

// A leg starts inside the waist, so it ends outside the skirt if it passes through a triangle.
static void judge(const dancer *it, verdict *found) {
    bool pierced = false;
    for (uint32_t leg = FIXTURE_LEFT_LEG; leg <= FIXTURE_RIGHT_LEG; leg++) {
        const bw_vec3 axis[2] = {it->joints[leg].origin,
                                 affine_point(&it->joints[leg], vec3(0, -LEG_LENGTH, 0))};
        for (uint32_t i = 0; i < TRIANGLES; i++) {
            found->depth = max_float(found->depth, depth_of(it, it->triangles[i], axis));
            pierced |= segment_crosses(axis[0], axis[1], it->drawn, it->triangles[i]);
        }
    }
    found->pierced_frames += pierced;
    float lag = 0;
    for (uint32_t i = VERTICES - SKIRT_COLUMNS; i < VERTICES; i++) {
        lag += (it->rest[i].z - it->drawn[i].z) / SKIRT_COLUMNS;
    }
    found->hem_lag = max_float(found->hem_lag, lag);
}

static void strike(const dancer *it, stance now) {
    const wearer *body = &it->hero.body;
    bw_transform pose[MOST_JOINTS];
    memcpy(pose, body->skeleton->rest, body->skeleton->joint_count * sizeof *pose);
    pose[FIXTURE_LEFT_LEG].rotation = bwi_quat_from_rotation_vector(now.legs[0]);
    pose[FIXTURE_RIGHT_LEG].rotation = bwi_quat_from_rotation_vector(now.legs[1]);
    bw_placement root = bw_placement_identity();
    root.position = (bw_position){now.root.x, now.root.y, now.root.z};
    assert_ok(bw_character_set_pose(body->world, body->character, &root, pose,
                                    body->skeleton->joint_count));
}

static verdict dance(dancer *it, stance (*move)(float time), float seconds, float frame) {
    verdict found = {0};
    for (long i = 0; i < lroundf(seconds / frame); i++) {
        strike(it, move((float)i * frame));
        actor_step(&it->hero, frame);
        draw(it);
        judge(it, &found);
    }
    return found;
}

// Forward, and this far out to the left leg's side.
static bw_vec3 raised(float angle, float outward) {
    return vec3(-angle * bwi_cos(outward), 0, angle * bwi_sin(outward));
}

static float there_and_back(float time, float rise) {
    return smooth_step(0.1f, 0.1f + rise, time) - smooth_step(0.9f, 1.2f, time);
}

// The leg passes half way between the first two chains.
static stance kick(float time) {
    return (stance){.legs[0] = raised(BWI_PI / 2 * there_and_back(time, 0.12f), 0.15f)};
}

static stance run(float time) {
    float stride = 0.9f * smooth_step(0, 0.3f, time) * bwi_sin(9 * time);
    float way = time < 0.5f ? 4 * time * time : 4 * time - 1;
    return (stance){{raised(stride, 0), raised(-stride, 0)}, {0, 0.03f * bwi_sin(18 * time), way}};
}

static stance crouch(float time) {
    float angle = 1.1f * there_and_back(time, 0.3f);
    return (stance){{raised(angle, 0.4f), raised(angle, -0.4f)},
                    {0, LEG_LENGTH * (bwi_cos(angle) - 1), 0}};
}

static stance sit(float time) {
    float angle = BWI_PI / 2 * there_and_back(time, 0.4f);
    return (stance){{raised(angle, 0.05f), raised(angle, -0.05f)}, {0, -0.25f * angle, 0}};
}

static void assert_covers(verdict found) {
    assert_below(found.depth, MOST_DEPTH);
    assert_int_equal(found.pierced_frames, 0);
}

// A mesh has no joints. Its limit is the distance that a turn of 30 degrees takes each vertex.
static dancer *limited_dancer(const cloth_kind *kind, bool protected) {
    fixture cloth = fixture_of_kind(kind);
    fixture_set(&cloth, BW_CLOTH_SURFACE_COLLISION, protected);
    if (kind == &kind_skirt) {
        fixture_set(&cloth, BW_CLOTH_MAX_DISTANCE, 2 * 0.47f * bwi_sin(BWI_PI / 12));
        fixture_map_ramp(&cloth, BW_CLOTH_MAX_DISTANCE, 0, 1);
    } else {
        fixture_set(&cloth, BW_CLOTH_ANGLE_LIMIT, BWI_PI / 6);
    }
    return dancer_of(&cloth);
}

static void assert_covers_every_move(dancer *it) {
    assert_covers(dance(it, kick, 1.5f, SLOW_FRAME));
    assert_covers(dance(it, crouch, 1.5f, SLOW_FRAME));
    assert_covers(dance(it, sit, 1.5f, SLOW_FRAME));
    verdict running = dance(it, run, 2, SLOW_FRAME);
    assert_covers(running);
    assert_above(running.hem_lag, 0.03);
    dancer_destroy(it);
}

KIND_TEST(legs_stay_under_a_skirt_that_still_swings) {
    assert_covers_every_move(dancer_in(kind, true));
}

KIND_TEST(colliders_outrank_a_limit_of_30_degrees) {
    assert_covers_every_move(limited_dancer(kind, true));
}

KIND_TEST(a_kick_stays_covered_between_steps) {
    dancer *it = dancer_in(kind, true);
    assert_covers(dance(it, kick, 1.5f, 1.0f / 144));
    dancer_destroy(it);
}

KIND_TEST(with_vertices_alone_a_kick_shows_through) {
    dancer *it = limited_dancer(kind, false);
    verdict found = dance(it, kick, 1, SLOW_FRAME);
    assert_above(found.depth, 4 * MOST_DEPTH);
    assert_above(found.pierced_frames, 5);
    dancer_destroy(it);
}

// The stick moves several times its own width in a substep.
static verdict kick_with_a_stick(const cloth_kind *kind, bool protected) {
    const float radius = 0.008f;
    fixture cloth = fixture_of_kind(kind);
    fixture_set(&cloth, BW_CLOTH_SURFACE_COLLISION, protected);
    bw_setup_set_list(cloth.setup, bw_setup_root(cloth.setup), "colliders");
    setup_add_capsule(cloth.setup, "Leg.L", vec3(0, 0, 0), radius, vec3(0, -LEG_LENGTH, 0), radius);
    setup_add_capsule(cloth.setup, "Leg.R", vec3(0, 0, 0), radius, vec3(0, -LEG_LENGTH, 0), radius);
    dancer *it = dancer_of(&cloth);
    it->leg_radius = radius;
    verdict found = dance(it, kick, 1.5f, SLOW_FRAME);
    dancer_destroy(it);
    return found;
}

KIND_TEST(a_thin_fast_limb_cannot_slip_through) {
    assert_covers(kick_with_a_stick(kind, true));
    assert_above(kick_with_a_stick(kind, false).pierced_frames, 5);
}

static stance one_leg_up(float time) {
    return kick(0.5f + 0 * time);
}

static stance both_legs_up(float time) {
    return sit(0.7f + 0 * time);
}

// The skirt is put on as it was modelled, straight through the raised legs.
static verdict half_a_second_after_a_bad_start(dancer *it, stance (*pose)(float time)) {
    actor_set(&it->hero, BW_CHARACTER_SETTLE_TIME, 0);
    strike(it, pose(0));
    assert_ok(bw_character_reset(it->hero.world, it->hero.body.character));
    dance(it, pose, 0.5f, SLOW_FRAME);
    verdict found = dance(it, pose, 0.5f, SLOW_FRAME);
    dancer_destroy(it);
    return found;
}

KIND_TEST(a_skirt_on_the_wrong_side_recovers_in_half_a_second) {
    assert_covers(half_a_second_after_a_bad_start(dancer_in(kind, true), one_leg_up));
    assert_covers(half_a_second_after_a_bad_start(dancer_in(kind, true), both_legs_up));
    assert_int_equal(
        half_a_second_after_a_bad_start(dancer_in(kind, false), one_leg_up).pierced_frames, 15);
}

// Six-sided prisms, whose sides touch the legs and whose tops are under the waist.
static dancer *dancer_with_hulls(const cloth_kind *kind) {
    fixture cloth = fixture_of_kind(kind);
    bw_setup_set_list(cloth.setup, bw_setup_root(cloth.setup), "colliders");
    for (int leg = 0; leg < 2; leg++) {
        bw_value hull = setup_add_collider(cloth.setup, "hull", leg ? "Leg.R" : "Leg.L");
        bw_value points = bw_setup_set_list(cloth.setup, hull, "points");
        for (int i = 0; i < 12; i++) {
            float angle = BWI_PI / 3 * (float)i;
            setup_set_vector(
                cloth.setup, points, NULL,
                vec3(0.07f * bwi_sin(angle), i < 6 ? 0.06f : -0.86f, 0.07f * bwi_cos(angle)));
        }
    }
    dancer *it = dancer_of(&cloth);
    it->leg_radius = 0.06f;
    return it;
}

KIND_TEST(legs_that_are_hulls_stay_under_a_skirt_too) {
    dancer *it = dancer_with_hulls(kind);
    assert_covers(dance(it, kick, 1.5f, SLOW_FRAME));
    assert_covers(dance(it, sit, 1.5f, SLOW_FRAME));
    // The cone between two chains bulges in where a bone folds back over a prism's edge.
    verdict running = dance(it, run, 2, SLOW_FRAME);
    assert_below(running.depth, kind == &kind_skirt ? MOST_DEPTH : 4 * MOST_DEPTH);
    assert_int_equal(running.pierced_frames, 0);
    dancer_destroy(it);
    assert_covers(half_a_second_after_a_bad_start(dancer_with_hulls(kind), one_leg_up));
}

static stance raising_a_leg(float time) {
    return (stance){.legs[0] = raised(1.5f * smooth_step(0, 0.5f, time), 0.3f)};
}

KIND_TEST(a_skirt_rests_on_a_leg_that_holds_it_past_its_limit) {
    dancer *it = limited_dancer(kind, true);
    actor_set_cloth(&it->hero, BW_CLOTH_SLEEP_SPEED, 0);
    dance(it, raising_a_leg, 0.6f, SLOW_FRAME);
    run_for(it->hero.world, 5);
    actor_read(&it->hero);
    for (int frame = 0; frame < 120; frame++) {
        assert_below(actor_step(&it->hero, FRAME), 0.05e-3);
    }
    dancer_destroy(it);
}

#define FOR_SKIRTS(test) FOR_KIND(test, skirt), FOR_KIND(test, chain_skirt)

int main(void) {
    const struct CMUnitTest tests[] = {
        FOR_SKIRTS(legs_stay_under_a_skirt_that_still_swings),
        FOR_SKIRTS(colliders_outrank_a_limit_of_30_degrees),
        FOR_SKIRTS(a_kick_stays_covered_between_steps),
        FOR_SKIRTS(with_vertices_alone_a_kick_shows_through),
        FOR_SKIRTS(a_thin_fast_limb_cannot_slip_through),
        FOR_SKIRTS(a_skirt_on_the_wrong_side_recovers_in_half_a_second),
        FOR_SKIRTS(legs_that_are_hulls_stay_under_a_skirt_too),
        FOR_SKIRTS(a_skirt_rests_on_a_leg_that_holds_it_past_its_limit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

// Snapshots. One fits only the world and the release that made it, so an input is not a snapshot
// but a list of edits to a fresh one: 2 bytes of offset, and the 4 bytes to put there. Any bytes
// left over cut it short. The checksum is put right, and a world that restores is stepped and read.
#include "fuzz/targets.h"

#include "base/hash.h"
#include "support/doll.h"

#include <billow/wind.h>
#include <stdlib.h>
#include <string.h>

enum { EDIT_BYTES = 6, HEADER_BYTES = 24, LENGTH_AT = 8, CHECKSUM_AT = 16 };
enum { PARTICLES = 24, BOIDS = 10, MOST_POINTS = 4096 };

typedef struct cast {
    bw_world *world;
    bw_character hero;
    bw_liquid liquid;
    bw_flock flock;
} cast;

static void add_liquid(cast *c) {
    bw_liquid_def def = {sizeof def, 0.1f, PARTICLES, 3, 4, {0, 0, 0}};
    c->liquid = bw_liquid_create(c->world, &def, NULL);
    const bw_material materials[] = {BW_MATERIAL_WATER, BW_MATERIAL_JELLY, BW_MATERIAL_WOOD};
    bw_particle_def particle = bw_particle_def_default();
    bw_liquid_group_def group = bw_liquid_group_def_default();
    group.particle = &particle;
    for (int i = 0; i < 3; i++) {
        particle.material = materials[i];
        group.shape = bw_shape2_box((bw_vec2){0.2f * (float)i, 0.1f}, (bw_vec2){0.1f, 0.1f});
        assert_true(bw_liquid_group_create(c->world, c->liquid, &group, NULL).id);
    }
    bw_liquid_collider_def floor = bw_liquid_collider_def_default();
    floor.shape = bw_shape2_box((bw_vec2){0, -0.1f}, (bw_vec2){1, 0.1f});
    floor.reports_contacts = true;
    assert_true(bw_liquid_collider_create(c->world, c->liquid, &floor, NULL).id);
    particle.material = BW_MATERIAL_SAND;
    particle.velocity.y = -4;
    const bw_liquid_emitter_def emitter = {sizeof emitter, &particle, {0, 0.5f}, 0.1f};
    assert_true(bw_liquid_emitter_create(c->world, c->liquid, &emitter, NULL).id);
    const bw_shape2 drain = bw_shape2_circle((bw_vec2){0.6f, 0}, 0.1f);
    assert_true(bw_liquid_drain_create(c->world, c->liquid, &drain, NULL).id);
}

static void add_flock(cast *c) {
    bw_flock_def def = bw_flock_def_default();
    def.capacity = BOIDS;
    def.varied = true;
    c->flock = bw_flock_create(c->world, &def, NULL);
    bw_boid_state boid = bw_boid_state_default();
    for (uint32_t i = 0; i + 1 < BOIDS; i++) {
        boid.species = i % 2;
        boid.position = vec3(0.3f * (float)i, 1, 0);
        assert_ok(bw_flock_add_boid(c->world, c->flock, &boid, NULL));
    }
    const bw_vec3 points[] = {{0, 0, 0}, {3, 0, 0}, {0, 0, 3}};
    const bw_guide_def path = {sizeof path, BW_GUIDE_PATH,    BW_ALL_SPECIES,  5,
                               1,           .points = points, .point_count = 3};
    assert_ok(bw_flock_set_guide(c->world, c->flock, 0, &path));
    assert_ok(bw_flock_set_relation(c->world, c->flock, 0, 1, BW_RELATION_FLEE));
    assert_ok(
        bw_flock_set_bounds(c->world, c->flock, BW_BOUNDS_WRAP, vec3(-4, -4, -4), vec3(4, 4, 4)));
}

static cast cast_create(void) {
    static bw_outfit *outfit;
    outfit = outfit ? outfit : doll_outfit(doll_plain_setup);
    bw_world_def def = bw_world_def_default();
    def.allocator = fuzz_allocator();
    cast c = {.world = bw_world_create(&def, NULL)};
    c.hero = bw_character_create(c.world, bw_outfit_skeleton(outfit), NULL);
    assert_ok(bw_character_wear(c.world, c.hero, outfit, NULL));
    assert_ok(bw_character_set(c.world, c.hero, BW_CHARACTER_SETTLE_TIME, 0));
    const bw_collider_def ball = bw_collider_def_default();
    const bw_wind_def wind = bw_wind_def_default();
    assert_true(bw_collider_create(c.world, &ball, NULL).id);
    assert_true(bw_wind_create(c.world, &wind, NULL).id);
    add_liquid(&c);
    add_flock(&c);
    return c;
}

static void read_everything(const cast *c) {
    static float points[3 * MOST_POINTS];
    const bw_output output = {points, 0};
    const bw_vertex_layout vertices = {sizeof vertices, MOST_POINTS, .positions = output};
    bw_cloth skirt = bw_character_cloth(c->world, c->hero, 0);
    assert_ok(bw_cloth_read_vertices(c->world, skirt, 0, &vertices));
    bw_liquid_vertex_layout surface = bw_liquid_vertex_layout_default();
    surface.capacity = MOST_POINTS;
    surface.positions = output;
    bw_liquid_read_vertices(c->world, c->liquid, BW_DRAWING_OUTLINE, &surface, NULL);
    bw_particle found[PARTICLES];
    uint32_t count = bw_liquid_find_in_circle(c->world, c->liquid, (bw_vec2){0, 0}, 0.2f,
                                              BW_ALL_MATERIALS, found, PARTICLES);
    bw_liquid_remove_particles(c->world, c->liquid, found, count);
    const bw_flock_view view = bw_flock_view_default();
    const bw_instance_layout instances = {sizeof instances, BOIDS, .rotations = output};
    bw_instance_range level;
    assert_ok(bw_flock_read_instances(c->world, c->flock, &view, &instances, &level));
    bw_boid_hit hit = {0};
    bw_flock_find_nearest(c->world, c->flock, vec3(0, 0, 0), BW_ALL_SPECIES, &hit, 1);
    bw_flock_remove_boid(c->world, c->flock, hit.boid);
    const bw_boid_state boid = bw_boid_state_default();
    bw_flock_add_boid(c->world, c->flock, &boid, NULL);
}

static byte_span fresh_snapshot(void) {
    static byte_span snapshot;
    if (!snapshot.data) {
        cast c = cast_create();
        assert_ok(bw_world_step(c.world, 0.06f));
        snapshot.size = bw_world_snapshot_size(c.world);
        snapshot.data = malloc(snapshot.size);
        assert_in_range(snapshot.size, HEADER_BYTES, UINT16_MAX);
        assert_ok(bw_world_snapshot(c.world, (void *)snapshot.data, snapshot.size));
        bw_world_destroy(c.world);
    }
    return snapshot;
}

size_t fuzz_snapshot_size(void) {
    return fresh_snapshot().size;
}

// The caller frees the bytes.
static byte_span edited_snapshot(byte_span edits) {
    size_t size = fresh_snapshot().size - edits.size % EDIT_BYTES;
    uint8_t *bytes = memcpy(malloc(size), fresh_snapshot().data, size);
    uint64_t length = size - HEADER_BYTES;
    memcpy(bytes + LENGTH_AT, &length, sizeof length);
    for (size_t at = 0; at + EDIT_BYTES <= edits.size; at += EDIT_BYTES) {
        memcpy(bytes + bytes_load(edits.data + at, 2) % (size - 3), edits.data + at + 2, 4);
    }
    uint64_t checksum = bwi_hash(0, bytes + HEADER_BYTES, size - HEADER_BYTES);
    memcpy(bytes + CHECKSUM_AT, &checksum, sizeof checksum);
    return (byte_span){bytes, size};
}

static bool restore(byte_span input) {
    byte_span snapshot = edited_snapshot(input);
    cast c = cast_create();
    bool accepted = bw_world_restore(c.world, snapshot.data, snapshot.size) == BW_OK;
    free((void *)snapshot.data);
    for (int frame = 0; accepted && frame < 2; frame++) {
        read_everything(&c);
        assert_ok(bw_world_step(c.world, 1.0f / 60));
    }
    bw_world_destroy(c.world);
    return accepted;
}

static void make_seeds(fuzz_seed_function *take) {
    static const uint8_t edit[] = {48, 0, 0, 0, 0x80, 0x3f};
    take("one-edit", (byte_span){edit, sizeof edit});
}

const fuzz_target fuzz_snapshot = {"snapshot", restore, make_seeds};

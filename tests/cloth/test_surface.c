// Edges and faces against each shape. The sheet's cells are wider than the shapes, so its vertices
// alone would miss them. Depth is measured by brute force.
#include "support/worlds.h"

#include "mesh/triangle.h"

#define SIZE 0.04f
#define SHEET_GAP 0.0025f // Half of the default thickness.

typedef enum prop { BALL, ROD, TAPER, BOX, HULL, FIELD, PROPS } prop;

// The last two kinds of prop are an octahedron.
typedef struct placed_prop {
    bw_collider_def def;
    bw_collider collider;
    bw_vec3 position;
} placed_prop;

static bw_volume *octahedron(bw_shape shape) {
    static const bw_vec3 corners[] = {{SIZE, 0, 0},  {0, SIZE, 0},  {0, 0, SIZE},
                                      {-SIZE, 0, 0}, {0, -SIZE, 0}, {0, 0, -SIZE}};
    static const uint32_t faces[] = {0, 1, 2, 1, 3, 2, 3, 4, 2, 4, 0, 2,
                                     1, 0, 5, 3, 1, 5, 4, 3, 5, 0, 4, 5};
    bw_volume_def def = bw_volume_def_default();
    def.shape = shape;
    def.vertex_count = 6;
    def.positions.data = &corners->x;
    def.triangle_count = 8;
    def.triangles = faces;
    def.cell_size = SIZE / 8;
    return bw_volume_create(&def, NULL, NULL);
}

static void move_prop(bw_world *world, placed_prop *it, bw_vec3 position) {
    bw_placement placement = placement_at(position.x, position.y, position.z, 0);
    it->position = position;
    assert_ok(bw_collider_place(world, it->collider, &placement));
}

static placed_prop place_prop(bw_world *world, prop kind, bw_vec3 position) {
    static const bw_shape shapes[PROPS] = {BW_SHAPE_SPHERE, BW_SHAPE_CAPSULE, BW_SHAPE_CAPSULE,
                                           BW_SHAPE_BOX,    BW_SHAPE_HULL,    BW_SHAPE_FIELD};
    placed_prop it = {.def = bw_collider_def_default()};
    it.def.shape = shapes[kind];
    it.def.radius = SIZE / 2;
    it.def.end_radius = kind == TAPER ? SIZE / 4 : SIZE / 2;
    it.def.end = vec3(0.02f, 0.01f, 0.03f);
    it.def.half_size = vec3(SIZE / 2, SIZE / 2, SIZE / 2);
    it.def.rotation = bwi_quat_from_rotation_vector(vec3(0.5f, 0.6f, 0.1f));
    bw_volume *volume = kind >= HULL ? octahedron(shapes[kind]) : NULL;
    it.def.volume = volume;
    it.collider = bw_collider_create(world, &it.def, NULL);
    assert_true(it.collider.id);
    bw_volume_release(volume);
    move_prop(world, &it, position);
    return it;
}

// Negative inside. Outside a corner it is too small, which is the safe side.
static float distance_to(const placed_prop *it, bw_vec3 point) {
    const bw_collider_def *def = &it->def;
    point = vec3_sub(point, it->position);
    bw_vec3 local = vec3_abs(quat_rotate(quat_conjugate(def->rotation), point));
    if (def->shape == BW_SHAPE_BOX) {
        return max_float(local.x, max_float(local.y, local.z)) - SIZE / 2;
    }
    if (def->volume) {
        return (local.x + local.y + local.z - SIZE) / sqrtf(3);
    }
    float along =
        def->shape == BW_SHAPE_CAPSULE ? segment_closest(def->center, def->end, point) : 0;
    return vec3_distance(point, vec3_scale(def->end, along)) -
           lerp_float(def->radius, def->end_radius, along);
}

static float nearest_to(const placed_prop *it, wearer *sheet) {
    enum { PLACES = 80 };
    const bw_vec3 *particles = wearer_read(sheet);
    float nearest = INFINITY;
    for (uint32_t triangle = 0; triangle < sheet->info->triangle_count; triangle++) {
        for (int i = 0; i <= PLACES; i++) {
            for (int j = 0; i + j <= PLACES; j++) {
                const float weights[3] = {0, (float)i / PLACES, (float)j / PLACES};
                bw_vec3 point =
                    triangle_point(particles, &sheet->info->triangles[3 * triangle], weights);
                nearest = min_float(nearest, distance_to(it, point));
            }
        }
    }
    return nearest;
}

static wearer coarse_sheet(bool protected) {
    fixture sheet = fixture_sheet(0.6f, 0.6f, 4, 4);
    fixture_set(&sheet, BW_CLOTH_SURFACE_COLLISION, protected);
    fixture_set(&sheet, BW_CLOTH_SLEEP_SPEED, 0);
    return wearer_alone(&sheet);
}

// Moves a prop along z, from behind the sheet to 5 cm past where the sheet hung.
static placed_prop press(wearer *sheet, prop kind, bw_vec3 place, int frames) {
    placed_prop it = place_prop(sheet->world, kind, vec3(place.x, place.y, -0.3f));
    run_for(sheet->world, FRAME);
    for (int frame = 1; frame <= frames; frame++) {
        place.z = lerp_float(-0.3f, 0.05f, (float)frame / (float)frames);
        move_prop(sheet->world, &it, place);
        run_for(sheet->world, FRAME);
    }
    return it;
}

static bool is_still_behind(const placed_prop *it, wearer *sheet) {
    bool covered = false;
    wearer_read(sheet);
    for (uint32_t i = 0; i < sheet->info->triangle_count; i++) {
        covered |= segment_crosses(it->position, vec3_add(it->position, vec3(0, 0, 1)),
                                   sheet->particles, &sheet->info->triangles[3 * i]);
    }
    return covered;
}

// In the middle of a triangle, and on an edge.
static const bw_vec3 places[] = {{0.04f, SHEET_TOP - 0.27f, 0}, {0, SHEET_TOP - 0.4f, 0}};

TEST(a_coarse_sheet_comes_to_rest_on_each_shape) {
    for (uint32_t trial = 0; trial < 2 * PROPS; trial++) {
        wearer sheet = coarse_sheet(true);
        placed_prop it = press(&sheet, (prop)(trial / 2), places[trial % 2], 60);
        run_for(sheet.world, 5);
        assert_true(is_still_behind(&it, &sheet));
        // A field's corners are blunted to its cells of 5 mm, and its ridges are uneven.
        bool is_field = trial / 2 == FIELD;
        assert_between(nearest_to(&it, &sheet), is_field ? -0.0025 : 0, SHEET_GAP + 0.0015);
        for (int frame = 0; frame < 60; frame++) {
            run_for(sheet.world, FRAME);
            assert_below(wearer_movement(&sheet), is_field && trial % 2 ? 4e-3 : 0.05e-3);
        }
        wearer_destroy(&sheet);
    }
}

// At 21 m/s, a prop moves about three times its own width in a substep.
TEST(no_shape_is_shot_through_a_sheet_unless_only_vertices_collide) {
    for (uint32_t trial = 0; trial < 4 * PROPS; trial++) {
        bool protected = trial % 4 < 2;
        wearer sheet = coarse_sheet(protected);
        placed_prop it = press(&sheet, (prop)(trial / 4), places[trial % 2], 1);
        assert_int_equal(is_still_behind(&it, &sheet), protected);
        assert_above(nearest_to(&it, &sheet), -0.005);
        wearer_destroy(&sheet);
    }
}

// A strand's joints are 5 cm apart, and the wire passes between two of them.
TEST(a_wire_cannot_cut_through_a_strand_of_hair) {
    for (int protected = 0; protected < 2; protected ++) {
        fixture hair = fixture_hair();
        fixture_set(&hair, BW_CLOTH_SURFACE_COLLISION, (float)protected);
        setup_add_capsule(hair.setup, "Leg.L", vec3(-0.3f, 0.405f, -0.05f), 0.003f,
                          vec3(0.3f, 0.405f, -0.05f), 0.003f);
        wearer strand = wearer_alone(&hair);
        bw_transform wire = strand.skeleton->rest[FIXTURE_LEFT_LEG];
        for (int frame = 0; frame < 5; frame++) {
            wire.translation.z += 0.02f;
            assert_ok(wearer_pose_joint(&strand, FIXTURE_LEFT_LEG, wire));
            run_for(strand.world, FRAME);
        }
        run_for(strand.world, 3);
        assert_near(wearer_read(&strand)[HAIR_BONES].z, protected ? 0.057 : 0, 0.01);
        wearer_destroy(&strand);
    }
}

// Cloth that is modelled through a trunk has no other side of it to go to.
TEST(a_trunk_that_pierces_a_sheet_meets_its_vertices_alone) {
    wearer sheets[2];
    for (int protected = 0; protected < 2; protected ++) {
        fixture sheet = fixture_sheet(0.6f, 0.6f, 4, 4);
        fixture_set(&sheet, BW_CLOTH_SURFACE_COLLISION, (float)protected);
        sheets[protected] = wearer_alone(&sheet);
        bw_collider_def trunk = bw_collider_def_default();
        trunk.shape = BW_SHAPE_CAPSULE;
        trunk.center = vec3(0.01f, SHEET_TOP - 0.3f, -0.05f);
        trunk.end = vec3(0.01f, SHEET_TOP - 0.3f, 0.05f);
        trunk.radius = trunk.end_radius = 0.12f;
        assert_true(bw_collider_create(sheets[protected].world, &trunk, NULL).id);
        run_for(sheets[protected].world, 0.5f);
    }
    assert_below(wearers_apart(&sheets[0], &sheets[1]), 1e-5);
    wearer_destroy(&sheets[0]);
    wearer_destroy(&sheets[1]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_coarse_sheet_comes_to_rest_on_each_shape),
        cmocka_unit_test(no_shape_is_shot_through_a_sheet_unless_only_vertices_collide),
        cmocka_unit_test(a_wire_cannot_cut_through_a_strand_of_hair),
        cmocka_unit_test(a_trunk_that_pierces_a_sheet_meets_its_vertices_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

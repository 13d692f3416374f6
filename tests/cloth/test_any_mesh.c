// The solver takes any triangle mesh: uneven, flipped, with hubs, fins and holes.
#include "cloth/fabric.h"
#include "cloth/outfit.h"
#include "support/fixtures.h"

// A fan of this many slivers needs more colours than a mask has bits.
enum { SIDE = 14, SPOKES = 150 };

static void add_patchwork(builder *build, uint64_t *seed) {
    for (uint32_t i = 0; i < SIDE * SIDE; i++) {
        uint32_t row = i / SIDE;
        float x = (float)(i % SIDE) + random_between(seed, -0.3f, 0.3f);
        float y = (float)row + (row > 0 ? random_between(seed, -0.3f, 0.3f) : 0);
        builder_add_vertex(
            build, (builder_vertex){.position = {0.05f * x, 1 - 0.05f * y, 0.03f * bwi_sin(x)}});
    }
    for (uint32_t i = 0; i + SIDE + 1 < SIDE * SIDE; i++) {
        uint32_t choice = random_below(seed, 20);
        if (i % SIDE + 1 == SIDE || (choice == 0 && i > 2 * SIDE)) {
            continue;
        }
        bool crossed = choice % 2;
        builder_add_triangle(build, i, i + SIDE, crossed ? i + 1 : i + SIDE + 1);
        builder_add_triangle(build, i + 1, choice < 3 ? i + SIDE + 1 : i + SIDE * crossed,
                             choice < 3 ? i + SIDE * crossed : i + SIDE + 1);
    }
}

// A fan of triangles, and a third triangle on an edge.
static void add_oddities(builder *build, uint32_t spokes) {
    uint32_t hub = SIDE * SIDE - SIDE / 2;
    bw_vec3 center = build->vertices[hub].position;
    uint32_t first = build->vertex_count;
    for (uint32_t i = 0; i <= spokes; i++) {
        float angle = 0.5f + 2 * (float)i / (float)spokes;
        builder_add_vertex(
            build, (builder_vertex){.position = vec3_add(center, vec3(0.3f * bwi_cos(angle),
                                                                      -0.3f * bwi_sin(angle), 0))});
        if (i > 0) {
            builder_add_triangle(build, hub, first + i - 1, first + i);
        }
    }
    uint32_t middle = 5 * SIDE + 5;
    builder_add_vertex(
        build, (builder_vertex){.position =
                                    vec3_add(build->vertices[middle].position, vec3(0, 0, 0.05f))});
    builder_add_triangle(build, middle, middle + SIDE, build->vertex_count - 1);
}

static bw_outfit *cook_patchwork(uint64_t seed, uint32_t spokes) {
    fixture cloth = {.setup = bw_setup_create(NULL, NULL)};
    builder build;
    builder_start(&build, &(builder_joint){"Root", BW_NONE, {0, 0, 0}}, 1, NULL);
    add_patchwork(&build, &seed);
    add_oddities(&build, spokes);
    builder_end_mesh(&build, "Cloth", NULL);
    assert_ok(builder_finish(&build, &cloth.model));
    setup_make_manual(cloth.setup);
    cloth.garment = bw_setup_add_garment(cloth.setup, "Cloth");
    bw_setup_set_number(cloth.setup, setup_add_fixed_rule(cloth.setup, cloth.garment), "above",
                        0.999);
    return fixture_cook(&cloth);
}

// `owners` has, for each slot, one more than the last colour that used it, and the lane's place.
static void claim(const bwi_fabric *fabric, const bwi_indices corners[4], uint32_t colour,
                  uint32_t batch, uint32_t (*owners)[2]) {
    for (uint32_t lane = 0; lane < BWI_LANES; lane++) {
        bool spare = lane > 0;
        for (int corner = 0; spare && corner < 4; corner++) {
            spare = corners[corner].lanes[lane] == corners[corner].lanes[lane - 1];
        }
        for (int corner = 0; !spare && corner < 4; corner++) {
            uint32_t slot = corners[corner].lanes[lane] / sizeof(bwi_point);
            uint32_t place = batch * BWI_LANES + lane;
            assert_true(slot >= fabric->moving_count || owners[slot][0] != colour + 1 ||
                        owners[slot][1] == place);
            owners[slot][0] = colour + 1;
            owners[slot][1] = place;
        }
    }
}

TEST(constraints_of_one_colour_share_no_moving_particle) {
    bw_outfit *outfit = cook_patchwork(1, SPOKES);
    const bwi_fabric *fabric = &outfit->fabrics[0];
    for (int hinges = 0; hinges < 2; hinges++) {
        uint32_t owners[SIDE * SIDE + SPOKES + 3 * BWI_LANES][2] = {{0}};
        const bwi_colours *colours = hinges ? &fabric->hinge_colours : &fabric->quad_colours;
        assert_above(colours->count, 65);
        for (uint32_t colour = 0; colour < colours->count; colour++) {
            for (uint32_t i = colours->starts[colour]; i < colours->starts[colour + 1]; i++) {
                claim(fabric, hinges ? fabric->hinges[i].corners : fabric->quads[i].corners, colour,
                      i, owners);
            }
        }
    }
    bw_outfit_release(outfit);
}

TEST(a_ragged_mesh_swings_keeps_its_edges_and_comes_to_rest) {
    for (uint64_t seed = 1; seed <= 4; seed++) {
        bool slivers = seed == 4;
        bw_outfit *outfit = cook_patchwork(seed, slivers ? SPOKES : 12);
        wearer hero = wearer_create(world_create(NULL), outfit);
        hero.owns_world = true;
        float furthest = 0;
        for (int frame = 0; frame < 120; frame++) {
            wearer_place(&hero, 0, 0, 0.15 * (1 - cos(BWI_PI * (frame / 30.0))));
            run_for(hero.world, FRAME);
            furthest = max_float(furthest, furthest_apart(wearer_read(&hero),
                                                          hero.info->rest_positions, SIDE * SIDE));
            assert_below(wearer_stretch(&hero, 0.5f), 0.01);
        }
        assert_above(furthest, 0.1);
        run_for(hero.world, 8);
        wearer_read(&hero);
        run_for(hero.world, FRAME);
        // Slivers, 75 times as long as they are wide, may go on trembling.
        assert_below(wearer_movement(&hero), slivers ? 5e-3 : 5e-5);
        assert_below(wearer_stretch(&hero, 0.95f), 0.05);
        wearer_destroy(&hero);
        bw_outfit_release(outfit);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(constraints_of_one_colour_share_no_moving_particle),
        cmocka_unit_test(a_ragged_mesh_swings_keeps_its_edges_and_comes_to_rest),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

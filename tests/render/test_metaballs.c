// Metaballs, by each method, against the plain one and against the kernel's formula.
#include "render/pixels.h"

#include "render/renderer.h"

#include <stdlib.h>

enum { WIDTH = 200, HEIGHT = 150, MOST = 400, BLUE = 0x2060e0, RED = 0xe04020 };

static const float THRESHOLD = 0.7f;

static bwi_arena arena;
static renderer *device;
static metaball_vertex particles[MOST];

static int open_device(void **state) {
    (void)state;
    bwi_arena_init(&arena, NULL, NULL);
    setenv("BILLOW_VALIDATE", "1", 1);
    device = renderer_open(NULL, NULL);
    return !device;
}

static void place(uint32_t index, float x, float y, uint32_t color) {
    particles[index] = (metaball_vertex){{x, y}, {x, y}, pixel_from_hex(color)};
}

static metaball_layer layer_of(metaball_method method, uint32_t count, float reach) {
    metaball_vertex *corners = bwi_new(&arena, metaball_vertex, 4 * (size_t)count);
    for (uint32_t i = 0; i < 4 * count; i++) {
        corners[i] = particles[i / 4];
        corners[i].position[0] += (i + 1) & 2 ? reach : -reach;
        corners[i].position[1] += i & 2 ? reach : -reach;
    }
    return (metaball_layer){
        method,    metaballs_use_quads(method) ? corners : particles, count, reach, THRESHOLD, 1, 1,
        .gloss = 1};
}

static frame frame_of(metaball_layer layer) {
    return (frame){WIDTH,
                   HEIGHT,
                   .camera = {.distance = 1, .field_of_view = 1},
                   .to_light.y = 1,
                   .radius = 1,
                   .metaballs = {layer},
                   .metaball_count = 1};
}

static picture draw(frame contents) {
    picture image;
    bw_error error = {0};
    assert_ok(picture_create(&image, WIDTH, HEIGHT, &arena, NULL));
    renderer_draw_picture(device, &contents, &image, &error);
    assert_string_equal(error.message, "");
    return image;
}

// Some lie off every edge, and reach onto the picture.
static void scatter(void) {
    uint64_t seed = 5;
    for (uint32_t i = 0; i < MOST; i++) {
        float x = random_between(&seed, -15, WIDTH + 15);
        place(i, x, random_between(&seed, -15, HEIGHT + 15), i % 2 ? BLUE : RED);
    }
}

static bool is_liquid(pixel color) {
    return color.red + color.blue > 120;
}

// On black, sRGB would turn a hundredth of a pixel's coverage into 25 levels.
static picture draw_on_green(metaball_method method) {
    frame contents = frame_of(layer_of(method, MOST, 12));
    contents.backdrop = pixel_from_hex(0x387038);
    return draw(contents);
}

TEST(every_batched_method_matches_the_plain_one) {
    scatter();
    picture plain = draw_on_green(METABALLS_PLAIN);
    assert_between(find_pixels(&plain, is_liquid).area, 0.3 * WIDTH * HEIGHT, 0.8 * WIDTH * HEIGHT);
    for (metaball_method method = METABALLS_QUADS; method < METABALLS_PLAIN; method++) {
        picture batched = draw_on_green(method);
        // The texture has 11 bits, and its slope comes from differences, one-sided at the border.
        picture inner[] = {crop(&plain, 1, 1, WIDTH - 2, HEIGHT - 2, &arena),
                           crop(&batched, 1, 1, WIDTH - 2, HEIGHT - 2, &arena)};
        assert_below(find_changes(&plain, &batched, 6).area, WIDTH * HEIGHT / 100.0);
        assert_below(find_changes(&inner[0], &inner[1], 24).area, 0);
    }
}

TEST(half_the_resolution_keeps_the_shape) {
    scatter();
    picture plain = draw(frame_of(layer_of(METABALLS_PLAIN, MOST, 12)));
    double area = find_pixels(&plain, is_liquid).area;
    for (metaball_method method = METABALLS_QUADS; method <= METABALLS_POINTS; method++) {
        metaball_layer layer = layer_of(method, MOST, 12);
        layer.resolution = 0.5f;
        picture coarse = draw(frame_of(layer));
        assert_near(find_pixels(&coarse, is_liquid).area, area, 0.02 * area);
        assert_below(find_changes(&plain, &coarse, 100).area, 0.01 * area);
    }
}

// (1 - d^2 / r^2)^3 = t at the surface.
TEST(a_lone_particle_is_a_disc_with_a_smooth_edge) {
    place(0, 100, 75, 0xffffff);
    for (metaball_method method = METABALLS_QUADS; method <= METABALLS_PLAIN; method++) {
        metaball_layer layer = layer_of(method, 1, 30);
        layer.gloss = 0;
        picture image = draw(frame_of(layer));
        double covered = 0;
        uint32_t partial = 0;
        for (uint32_t i = 0; i < WIDTH * HEIGHT; i++) {
            covered += srgb_to_linear(image.pixels[i].red);
            partial += image.pixels[i].red > 5 && image.pixels[i].red < 250;
        }
        double radius = 30 * sqrt(1 - cbrt((double)THRESHOLD));
        assert_near(covered, BWI_PI * radius * radius, 3);
        assert_near(partial, 2 * BWI_PI * radius, BWI_PI * radius); // a ring about a pixel wide;
    }
}

TEST(particles_merge_within_a_layer_and_not_between_layers) {
    place(0, 80, 75, BLUE);
    place(1, 120, 75, RED);
    frame contents = frame_of(layer_of(METABALLS_QUADS, 2, 45));
    contents.metaballs[0].gloss = 0;
    picture merged = draw(contents);
    assert_color_near(&merged, 100, 75, 0x80507f, 6);
    contents.metaballs[0].particle_count = 1;
    contents.metaballs[2] = contents.metaballs[0];
    contents.metaballs[2].vertices += 4;
    contents.metaball_count = 3;
    picture apart = draw(contents);
    assert_color(&apart, 100, 75, 0);
    assert_color_near(&apart, 80, 75, BLUE, 6);
    assert_color_near(&apart, 120, 75, RED, 6);
}

TEST(points_past_the_devices_limit_are_refused) {
    frame contents = frame_of(layer_of(METABALLS_POINTS, 1, 1e5f));
    bw_error error;
    renderer_draw_picture(device, &contents, NULL, &error);
    assert_error(&error, BW_ERROR_LIMIT, "use quads");
}

TEST(validation_has_nothing_to_say_at_the_end) {
    bwi_arena_free(&arena);
    assert_ok(renderer_close(device, NULL));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_batched_method_matches_the_plain_one),
        cmocka_unit_test(half_the_resolution_keeps_the_shape),
        cmocka_unit_test(a_lone_particle_is_a_disc_with_a_smooth_edge),
        cmocka_unit_test(particles_merge_within_a_layer_and_not_between_layers),
        cmocka_unit_test(points_past_the_devices_limit_are_refused),
        cmocka_unit_test(validation_has_nothing_to_say_at_the_end),
    };
    return cmocka_run_group_tests(tests, open_device, NULL);
}

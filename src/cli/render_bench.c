#include "cli/render_bench.h"

#include "base/clock.h"
#include "cli/terminal.h"
#include "formats/setup_file.h"
#include "render/artist_liquid.h"
#include "render/renderer.h"
#include "scenes/show_liquid.h"
#include "scenes/timings.h"

enum { WIDTH = 480, HEIGHT = 300, MOST_PARTICLES = 65535 };

static const double PATIENCE = 2; // Seconds, after which a slow method gets no more frames.

typedef struct way {
    const char *name;
    metaball_method method;
    float resolution;
} way;

static const way ways[] = {
    {"plain", METABALLS_PLAIN, 1},           {"separate", METABALLS_SEPARATE, 1},
    {"quads", METABALLS_QUADS, 1},           {"points", METABALLS_POINTS, 1},
    {"half_points", METABALLS_POINTS, 0.5f},
};

typedef struct easel {
    renderer *renderer;
    picture image;
    uint32_t frames;
    bwi_arena arena;
} easel;

// A block of water at rest, with 1 m between particles, which fills four fifths of each side.
static show *create_block(uint32_t count, bwi_arena *arena, bw_error *error) {
    uint32_t columns = (uint32_t)ceilf(sqrtf((float)count * WIDTH / HEIGHT));
    byte_buffer text = {.arena = arena};
    bytes_print(&text, "{\"liquid\": {\"spacing\": 1, \"capacity\": %u}}", count);
    bw_vec2 *positions = bwi_new(arena, bw_vec2, count);
    if (arena->failed) {
        (void)bwi_fail_memory(error);
        return NULL;
    }
    bw_setup *tree = setup_file_parse(bytes_span(&text), error);
    show *block = tree ? show_create(tree, NULL, error) : NULL;
    bw_setup_destroy(tree);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t row = i / columns;
        positions[i] = (bw_vec2){(float)(i % columns), (float)row};
    }
    if (block) {
        float width = max_float((float)columns, 20); // Larger points would be past some devices.
        block->view =
            (show_view){{width / 2, width / 2 * HEIGHT / WIDTH, 0}, .size = {1.25f * width, 0}};
        bw_liquid_add_particles(block->world, ((liquid_show *)block->state)->liquid, NULL,
                                positions, count, NULL);
    }
    return block;
}

// From reading the particles to the picture's arrival in memory. A null way draws no liquid.
static bw_status draw_once(easel *self, const show *block, frame contents, const way *how,
                           bw_error *error) {
    bwi_arena scratch = bwi_arena_sibling(&self->arena);
    contents.metaball_count = how != NULL;
    bw_status status = BW_OK;
    if (how) {
        contents.metaballs[0] =
            (metaball_layer){how->method, .resolution = how->resolution, .opacity = 1, .gloss = 1};
        status = artist_fill_layer(block, &contents, &contents.metaballs[0], &scratch);
    }
    if (scratch.failed) {
        status = bwi_fail_memory(error);
    } else {
        status = status == BW_OK
                     ? renderer_draw_picture(self->renderer, &contents, &self->image, error)
                     : bw_world_take_error(block->world, error);
    }
    bwi_arena_free(&scratch);
    return status;
}

// The first frame compiles shaders, so it counts only if it is too slow to repeat.
static bw_status time_way(easel *self, const show *block, const way *how, json_t *figures,
                          const char *key, bw_error *error) {
    frame contents = {.width = WIDTH, .height = HEIGHT};
    timings times = timings_start(self->frames, &self->arena);
    bw_status status = artist_frame(block, &(viewpoint){.zoom = 1}, &contents, &self->arena, error);
    double spent = 0;
    for (uint32_t i = 0; status == BW_OK && times.count < self->frames && spent < PATIENCE; i++) {
        double begun = bwi_seconds();
        status = draw_once(self, block, contents, how, error);
        double seconds = bwi_seconds() - begun;
        if (i > 0 || seconds >= PATIENCE) {
            timings_add(&times, seconds);
            spent += seconds;
        }
    }
    if (status == BW_OK) {
        json_object_set_new(figures, key, json_real(timings_median_ms(&times)));
    }
    return status;
}

static bw_status time_size(easel *self, uint32_t count, json_t *figures, bw_error *error) {
    show *block = create_block(count, &self->arena, error);
    bw_status status =
        block ? time_way(self, block, NULL, figures, "empty_ms", error) : error->status;
    for (size_t i = 0; status == BW_OK && i < sizeof ways / sizeof *ways; i++) {
        char key[64];
        snprintf(key, sizeof key, "%s_%u_ms", ways[i].name, count);
        cli_progress(0, "drawing %u particles: %s", count, ways[i].name);
        status = time_way(self, block, &ways[i], figures, key, error);
    }
    show_destroy(block);
    return status;
}

bw_status cli_bench_metaballs(const troupe_settings *settings, uint32_t frames, json_t *figures,
                              troupe_report *report, bw_error *error) {
    if (settings->size < 10 || settings->size > MOST_PARTICLES) {
        return bwi_fail(error, BW_ERROR_OUT_OF_RANGE, "metaballs takes a --size from 10 to %d",
                        MOST_PARTICLES);
    }
    *report = (troupe_report){0};
    easel self = {renderer_open(NULL, error), .frames = frames};
    if (!self.renderer) {
        return error->status;
    }
    bwi_arena_init(&self.arena, NULL, NULL);
    json_object_set_new(figures, "backend", json_string("vulkan"));
    json_object_set_new(figures, "device", json_string(renderer_device_name(self.renderer)));
    bw_status status = picture_create(&self.image, WIDTH, HEIGHT, &self.arena, error);
    status = status == BW_OK ? time_size(&self, settings->size / 10, figures, error) : status;
    status = status == BW_OK ? time_size(&self, settings->size, figures, error) : status;
    bw_status closed = renderer_close(self.renderer, status == BW_OK ? error : NULL);
    bwi_arena_free(&self.arena);
    return status == BW_OK ? closed : status;
}

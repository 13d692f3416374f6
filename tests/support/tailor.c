#include "support/tailor.h"

#include "mesh/triangle.h"
#include "support/testing.h"

#define TURN (2 * BWI_PI)

tailored tailor_start(void) {
    tailored garment = {0};
    assert_ok(bwi_arena_init(&garment.arena, NULL, NULL));
    return garment;
}

void tailor_free(tailored *garment) {
    bwi_arena_free(&garment->arena);
}

bw_proxy_def tailor_def(const tailored *garment, uint32_t budget) {
    bw_proxy_def def = bw_proxy_def_default();
    def.budget = budget;
    def.vertex_count = garment->vertex_count;
    def.triangle_count = garment->triangle_count;
    def.triangles = garment->triangles;
    def.positions.data = &garment->positions->x;
    return def;
}

static void add_quad(tailored *garment, uint32_t a, uint32_t b, uint32_t c, uint32_t d) {
    const uint32_t corners[6] = {a, b, c, a, c, d};
    garment->triangles = bwi_arena_reserve(&garment->arena, garment->triangles,
                                           garment->triangle_count + 2, 3 * sizeof *corners);
    for (uint32_t i = 0; i < 6; i++) {
        garment->triangles[3 * garment->triangle_count + i] = corners[i];
    }
    garment->triangle_count += 2;
}

static bw_vec3 panel_point(const tailor_panel *panel, uint32_t column, uint32_t row) {
    column = panel->closed ? column % panel->columns : min_u32(column, panel->columns);
    return panel->shape((float)column / (float)panel->columns,
                        (float)min_u32(row, panel->rows) / (float)panel->rows, panel->variant);
}

static bw_vec3 panel_normal(const tailor_panel *panel, uint32_t column, uint32_t row) {
    uint32_t before = column > 0 ? column - 1 : (panel->closed ? panel->columns - 1 : 0);
    bw_vec3 across = vec3_sub(panel_point(panel, column + 1, row), panel_point(panel, before, row));
    bw_vec3 down =
        vec3_sub(panel_point(panel, column, row + 1), panel_point(panel, column, row - (row > 0)));
    return vec3_unit(vec3_cross(across, down));
}

static void add_face(tailored *garment, const tailor_panel *panel, float depth) {
    uint32_t width = panel->columns + 1;
    uint32_t count = width * (panel->rows + 1);
    garment->positions = bwi_arena_reserve(&garment->arena, garment->positions,
                                           garment->vertex_count + count, sizeof(bw_vec3));
    for (uint32_t i = 0; i < count; i++) {
        uint32_t v = garment->vertex_count++;
        garment->positions[v] = vec3_add_scaled(panel_point(panel, i % width, i / width),
                                                panel_normal(panel, i % width, i / width), -depth);
        if (i % width < panel->columns && i / width < panel->rows) {
            add_quad(garment, v, v + (depth > 0 ? width : 1), v + width + 1,
                     v + (depth > 0 ? 1 : width));
        }
    }
}

void tailor_add(tailored *garment, tailor_panel panel) {
    uint32_t first = garment->vertex_count;
    add_face(garment, &panel, 0);
    if (panel.thickness == 0) {
        return;
    }
    uint32_t back = garment->vertex_count - first;
    uint32_t width = panel.columns + 1;
    add_face(garment, &panel, panel.thickness);
    for (uint32_t top = first; top < first + panel.columns; top++) {
        uint32_t bottom = top + panel.rows * width;
        add_quad(garment, top + 1, top, top + back, top + 1 + back);
        add_quad(garment, bottom, bottom + 1, bottom + 1 + back, bottom + back);
    }
    for (uint32_t row = 0; !panel.closed && row < panel.rows; row++) {
        uint32_t left = first + row * width;
        uint32_t right = left + panel.columns;
        add_quad(garment, left, left + width, left + width + back, left + back);
        add_quad(garment, right + width, right, right + back, right + width + back);
    }
}

static bw_vec3 around(float radius, float turns, float y) {
    return vec3(radius * bwi_cos(TURN * turns), y, radius * bwi_sin(TURN * turns));
}

// Each pleat runs on for twice its width, and then folds back under itself.
static bw_vec3 knife_pleats(float u, float v, uint32_t variant) {
    static const float advances[6] = {0, 0.67f, 1.33f, 2, 1.67f, 1.33f};
    static const float heights[6] = {0, 0.006f, 0.012f, 0.018f, 0.01f, 0.005f};
    (void)variant;
    uint32_t step = (uint32_t)(u * 24 * 6 + 0.5f);
    uint32_t pleat = step / 6;
    return around(0.16f + 0.17f * v + heights[step % 6], ((float)pleat + advances[step % 6]) / 24,
                  1 - 0.6f * v);
}

static bw_vec3 skirt_lining(float u, float v, uint32_t variant) {
    return around(0.152f + 0.155f * v, -(u + (float)variant) / 4, 1 - 0.55f * v);
}

static bw_vec3 button(float u, float v, uint32_t variant) {
    float down = ((float)variant + 0.5f) / 20;
    bw_vec3 ball = around(0.009f * bwi_sin(BWI_PI * v), u, 0.003f * bwi_cos(BWI_PI * v));
    return vec3(0.185f + 0.17f * down + ball.y, 1 - 0.6f * down + ball.x, ball.z);
}

tailored tailor_messy_skirt(void) {
    tailored skirt = tailor_start();
    tailor_add(&skirt,
               (tailor_panel){knife_pleats, 24 * 6, 14, .thickness = 0.002f, .closed = true});
    for (uint32_t i = 0; i < 4; i++) {
        tailor_add(&skirt, (tailor_panel){skirt_lining, 12, 10, .variant = i});
    }
    for (uint32_t i = 0; i < 20; i++) {
        tailor_add(&skirt, (tailor_panel){button, 8, 4, .variant = i});
    }
    uint64_t seed = 5;
    for (uint32_t i = 0; i < skirt.triangle_count; i++) {
        if (random_below(&seed, 20) == 0) {
            triangle_flip(skirt.triangles + 3 * (size_t)i);
        }
    }
    return skirt;
}

static bw_vec3 tier(float u, float v, uint32_t variant) {
    float down = (v + (float)variant) / 2;
    float phase = TURN * u * (variant ? 40.0f : 28.0f) + 1.5f * bwi_sin(TURN * u * 5);
    float radius = 0.13f + 0.22f * sqrtf(down) + (0.004f + 0.018f * v) * bwi_sin(phase);
    return around(radius, u + 0.004f * v * bwi_sin(2 * phase),
                  0.97f - 0.72f * down + 0.01f * (float)variant);
}

static bw_vec3 waistband(float u, float v, uint32_t variant) {
    (void)variant;
    return around(0.132f, u, 1 - 0.04f * v);
}

tailored tailor_gathered_skirt(uint32_t fineness) {
    tailored skirt = tailor_start();
    tailor_add(&skirt, (tailor_panel){waistband, 48, 2, .thickness = 0.003f, .closed = true});
    for (uint32_t i = 0; i < 2; i++) {
        tailor_add(&skirt, (tailor_panel){tier, 320 * fineness, 10 * fineness, .variant = i});
    }
    return skirt;
}

// From the neck over the shoulders to the knee. Variant 1 is the lining.
static bw_vec3 coat_body(float u, float v, uint32_t variant) {
    float radius =
        0.075f + (0.115f + 0.09f * v) * sqrtf(min_float(12 * v, 1)) - 0.008f * (float)variant;
    float opening = 0.02f / (TURN * radius);
    bw_vec3 point =
        around(radius, 0.25f + opening + (1 - 2 * opening) * u, 1.5f - v - 0.008f * (float)variant);
    return vec3(point.x, point.y, 0.75f * point.z);
}

static bw_vec3 collar(float u, float v, uint32_t variant) {
    return vec3_add(coat_body(u, 0.04f * v, variant), vec3(0, 0.012f, 0));
}

static bw_vec3 pocket(float u, float v, uint32_t variant) {
    bw_vec3 point = coat_body((variant ? 0.08f : 0.82f) + 0.1f * u, 0.55f + 0.15f * v, 0);
    return vec3(1.03f * point.x, point.y, 1.03f * point.z);
}

// Its top follows the armhole, and it bends down from there. The left one is a mirror image.
static bw_vec3 sleeve(float u, float v, uint32_t variant) {
    bw_vec3 ring = around(0.07f - 0.03f * v, u, 0);
    float tilt = 0.6f * min_float(4 * v, 1);
    float armhole = sqrtf(0.2f * 0.2f - ring.z * ring.z / (0.75f * 0.75f));
    float x = lerp_float(armhole, 0.2f, v) + 0.46f * v + ring.x * bwi_sin(tilt);
    return vec3(variant ? -x : x, 1.345f - 0.3f * v * sqrtf(v) + ring.x * bwi_cos(tilt), ring.z);
}

static void cut_armholes(tailored *coat) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < coat->triangle_count; i++) {
        const uint32_t *corners = coat->triangles + 3 * (size_t)i;
        bw_vec3 middle = triangle_point(coat->positions, corners, (float[]){0.34f, 0.33f, 0.33f});
        for (uint32_t side = 0; side < 3; side++) {
            coat->triangles[3 * kept + side] = corners[side];
        }
        kept += vec3_length(vec3(0, middle.y - 1.345f, middle.z)) > 0.066f;
    }
    coat->triangle_count = kept;
}

tailored tailor_coat(void) {
    tailored coat = tailor_start();
    for (uint32_t i = 0; i < 2; i++) {
        tailor_add(&coat, (tailor_panel){coat_body, 80, 72, .variant = i});
    }
    cut_armholes(&coat);
    tailor_add(&coat, (tailor_panel){collar, 40, 4, .thickness = 0.003f});
    for (uint32_t i = 0; i < 2; i++) {
        tailor_add(&coat, (tailor_panel){sleeve, 24, 24, .variant = i});
        tailor_add(&coat, (tailor_panel){pocket, 6, 6, .variant = i, .thickness = 0.002f});
    }
    return coat;
}

// Variants 0 and 1 are the legs, whose insides meet at the crotch, and 2 and 3 the hips.
static bw_vec3 trouser_panel(float u, float v, uint32_t variant) {
    bool is_leg = variant < 2;
    float radius = is_leg ? 0.095f - 0.035f * v : 0.095f;
    bw_vec3 point =
        around(radius, is_leg ? u : 0.75f * (u - 0.5f), is_leg ? 0.72f - 0.66f * v : 1 - 0.28f * v);
    float inside = clamp_float(-point.x / (0.7071f * radius), 0, 1);
    float x = (0.005f + radius + point.x) * (1 - inside * (is_leg ? max_float(1 - 20 * v, 0) : 1));
    return vec3(variant % 2 ? -x : x, point.y, point.z);
}

tailored tailor_trousers(void) {
    tailored trousers = tailor_start();
    for (uint32_t i = 0; i < 2; i++) {
        tailor_add(&trousers, (tailor_panel){trouser_panel, 32, 40, i, 0.002f, true});
        tailor_add(&trousers, (tailor_panel){trouser_panel, 24, 12, i + 2, 0.002f, false});
    }
    return trousers;
}

static bw_vec3 hair_card(float u, float v, uint32_t variant) {
    uint64_t seed = variant + 1;
    float turns = (float)variant * 0.382f;
    float down = v * random_between(&seed, 0.8f, 1);
    float twist = random_between(&seed, -0.08f, 0.08f) * (1 + down);
    float radius = (0.7f + 0.15f * (float)(variant % 3)) * (0.02f + 0.035f * bwi_sin(2.6f * down));
    float across = (variant % 2 ? u - 0.5f : 0.5f - u) * 0.03f * (1 - 0.5f * down);
    bw_vec3 point = vec3_add(around(radius, turns, 1.6f - 0.5f * down),
                             around(across, turns + 0.25f + twist, 0));
    return vec3(point.x, point.y, point.z - 0.1f * bwi_sin(2.2f * down));
}

tailored tailor_ponytail(void) {
    tailored hair = tailor_start();
    for (uint32_t i = 0; i < 48; i++) {
        tailor_add(&hair, (tailor_panel){hair_card, 2, 14, .variant = i});
    }
    return hair;
}

static bw_vec3 cape_panel(float u, float v, uint32_t variant) {
    (void)variant;
    return around(0.2f + 0.15f * v, 0.6f + 0.3f * u, 1.4f - 0.9f * v);
}

tailored tailor_cape(void) {
    tailored cape = tailor_start();
    tailor_add(&cape, (tailor_panel){cape_panel, 6, 7, .variant = 0});
    return cape;
}

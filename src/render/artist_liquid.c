#include "render/artist_liquid.h"

#include "render/artist_props.h"
#include "render/murk.h"

#include <stdlib.h>
#include <string.h>

static const float MURKY_DEPTH = 30; // In particles: light fades by e over this.

static float pixels_in_a_metre(const frame *contents) {
    const camera *view = &contents->camera;
    return (float)contents->height / 2 / tanf(view->field_of_view / 2) / view->distance;
}

static void set_reach(const show *subject, float scale, metaball_layer *layer) {
    const liquid_show *state = subject->state;
    layer->reach = scale * state->spacing *
                   bw_liquid_get(subject->world, state->liquid, BW_LIQUID_DRAW_RADIUS);
    layer->threshold = bw_liquid_get(subject->world, state->liquid, BW_LIQUID_DRAW_THRESHOLD);
}

bw_status artist_fill_layer(const show *subject, const frame *contents, metaball_layer *layer,
                            bwi_arena *arena) {
    const liquid_show *state = subject->state;
    bw_world *world = subject->world;
    bool quads = metaballs_use_quads(layer->method);
    bw_liquid_drawing drawing = quads ? BW_DRAWING_QUADS : BW_DRAWING_POINTS;
    screen_point origin =
        camera_project(&contents->camera, contents->width, contents->height, vec3(0, 0, 0));
    float scale = pixels_in_a_metre(contents);
    bw_liquid_vertex_layout layout = bw_liquid_vertex_layout_default();
    layout.scale = (bw_vec2){scale, -scale};
    layout.offset = (bw_vec2){origin.x, origin.y};
    bw_status status =
        bw_liquid_read_vertices(world, state->liquid, drawing, &layout, &layout.capacity);
    metaball_vertex *vertices = bwi_new(arena, metaball_vertex, layout.capacity);
    if (status != BW_OK || !vertices || layout.capacity == 0) {
        return status;
    }
    layout.positions = (bw_output){vertices->position, sizeof *vertices};
    layout.centers = (bw_output){vertices->center, sizeof *vertices};
    layout.colors = &vertices->color.red;
    layout.color_stride = sizeof *vertices;
    layer->vertices = vertices;
    layer->particle_count = layout.capacity / (quads ? 4 : 1);
    set_reach(subject, scale, layer);
    return bw_liquid_read_vertices(world, state->liquid, drawing, &layout, NULL);
}

// What varies the colour of each particle, in the order of its vertices.
typedef struct particles {
    uint32_t count;
    bw_vec2 *velocities;
    uint8_t *materials;
    bw_particle *handles;
    uint32_t *colors;
} particles;

static bw_status read_particles(const show *subject, particles *all, bwi_arena *arena) {
    bw_liquid liquid = ((const liquid_show *)subject->state)->liquid;
    bw_particle_layout layout = bw_particle_layout_default();
    bw_status status = bw_liquid_read_particles(subject->world, liquid, &layout, &layout.capacity);
    *all = (particles){
        0, bwi_new(arena, bw_vec2, layout.capacity), bwi_new(arena, uint8_t, layout.capacity),
        bwi_new(arena, bw_particle, layout.capacity), bwi_new(arena, uint32_t, layout.capacity)};
    if (status != BW_OK || arena->failed) {
        return status;
    }
    layout.velocities.data = &all->velocities->x;
    layout.materials = all->materials;
    layout.colors = all->colors;
    layout.handles = all->handles;
    return bw_liquid_read_particles(subject->world, liquid, &layout, &all->count);
}

// Particles that merge: those of one material, or of all that mix. Solids part by colour too.
typedef struct body {
    uint64_t key;
    material_state state;
    uint32_t *members;
    uint32_t count;
} body;

typedef struct bodies {
    body list[MAX_METABALL_LAYERS];
    uint32_t count;
} bodies;

// When the layers run out, the last takes the rest.
static body *find_body(bodies *all, uint64_t key, material_state state) {
    for (uint32_t i = 0; i < all->count; i++) {
        if (all->list[i].key == key || i == MAX_METABALL_LAYERS - 1) {
            return &all->list[i];
        }
    }
    all->list[all->count] = (body){.key = key, .state = state};
    return &all->list[all->count++];
}

static int compare_bodies(const void *a, const void *b) {
    uint64_t keys[] = {((const body *)a)->key, ((const body *)b)->key};
    return (keys[0] > keys[1]) - (keys[0] < keys[1]);
}

// They are in order of their keys, so that which is in front never changes.
static bodies gather_bodies(const show *subject, const particles *all, const metaball_layer *whole,
                            bwi_arena *arena) {
    bw_liquid liquid = ((const liquid_show *)subject->state)->liquid;
    material_state states[BW_MATERIAL_COUNT];
    uint64_t keys[BW_MATERIAL_COUNT];
    for (uint32_t i = 0; i < BW_MATERIAL_COUNT; i++) {
        bool mixes =
            bw_liquid_get_material(subject->world, liquid, (bw_material)i, BW_MATERIAL_MIXING) > 0;
        states[i] = show_liquid_state_of(subject, (bw_material)i);
        keys[i] = (uint64_t)states[i] << 40 | (uint64_t)(mixes ? BW_MATERIAL_COUNT : i) << 32;
    }
    bodies found = {0};
    for (uint32_t i = 0; i < whole->particle_count && !arena->failed; i++) {
        uint8_t material = all->materials[i];
        uint64_t key = keys[material] | (states[material] == STATE_SOLID ? all->colors[i] : 0);
        body *its = find_body(&found, key, states[material]);
        its->members = its->members ? its->members : bwi_new(arena, uint32_t, all->count - i);
        if (its->members) {
            its->members[its->count++] = i;
        }
    }
    qsort(found.list, found.count, sizeof(body), compare_bodies);
    return found;
}

// Depth saturates a colour and darkens it, and `paleness` then takes it toward white.
static uint8_t tint_channel(uint8_t value, float depth, float paleness) {
    float share = (float)value / 255;
    float deep = lerp_float(share, 0.75f * share * share, 1 - expf(-depth / MURKY_DEPTH));
    return (uint8_t)(255 *
                         clamp_float(lerp_float(deep, paleness > 0 ? 1.0f : 0.0f, fabsf(paleness)),
                                     0, 1) +
                     0.5f);
}

// Fast liquid pales, which shows its currents. Each grain has a shade of its own.
static float paleness_of(const liquid_show *state, material_state kind, const particles *all,
                         uint32_t index) {
    if (kind == STATE_POWDER) {
        uint32_t mixed = (uint32_t)all->handles[index].id * 0x9e3779b9u;
        return 0.3f * ((float)((mixed ^ mixed >> 15) * 0x85ebca6bu >> 24) / 255 - 0.5f);
    }
    if (kind == STATE_SOLID || state->foam_speed == 0) {
        return 0;
    }
    float share = hypotf(all->velocities[index].x, all->velocities[index].y) / state->foam_speed;
    return 0.7f * min_float(share * share, 1);
}

// Grains touch, and barely merge.
static void make_grainy(metaball_layer *layer, float spacing) {
    layer->reach = min_float(1.1f * spacing, layer->reach);
    layer->threshold = 0.25f;
    layer->resolution = 1;
    layer->gloss = 0.3f;
}

// It starts as the layer of all particles, and keeps only the body's.
static void make_layer(const show *subject, const body *part, const particles *all,
                       const frame *contents, metaball_layer *layer, bwi_arena *arena) {
    const liquid_show *state = subject->state;
    float spacing = state->spacing * pixels_in_a_metre(contents);
    metaball_vertex *corners = bwi_new(arena, metaball_vertex, 4 * (size_t)part->count);
    for (size_t i = 0; corners && i < part->count; i++) {
        memcpy(&corners[4 * i], &layer->vertices[4 * (size_t)part->members[i]],
               4 * sizeof *corners);
    }
    layer->vertices = corners;
    layer->particle_count = corners ? part->count : 0;
    murk depths = murk_measure(layer, contents, spacing, arena);
    for (size_t i = 0; i < layer->particle_count; i++) {
        float depth = part->state == STATE_POWDER ? 0 : murk_at(&depths, corners[4 * i].center);
        float paleness = paleness_of(state, part->state, all, part->members[i]);
        pixel own = corners[4 * i].color;
        pixel color = {tint_channel(own.red, depth, paleness),
                       tint_channel(own.green, depth, paleness),
                       tint_channel(own.blue, depth, paleness), own.alpha};
        for (size_t j = 4 * i; j < 4 * i + 4; j++) {
            corners[j].color = color;
        }
    }
    if (part->state == STATE_POWDER) {
        make_grainy(layer, spacing);
    }
}

// A mask of materials for each layer: one for all that mix, and one for each other.
static uint32_t group_materials(const show *subject, uint32_t masks[MAX_METABALL_LAYERS]) {
    const liquid_show *state = subject->state;
    uint32_t count = 0;
    uint32_t mixed = BW_NONE;
    for (uint32_t kind = STATE_LIQUID; kind <= STATE_SOLID; kind++) {
        for (uint32_t i = 0; i < BW_MATERIAL_COUNT; i++) {
            if (!(state->material_mask >> i & 1) ||
                show_liquid_state_of(subject, (bw_material)i) != kind) {
                continue;
            }
            bool mixes = bw_liquid_get_material(subject->world, state->liquid, (bw_material)i,
                                                BW_MATERIAL_MIXING) > 0;
            uint32_t layer =
                mixes && mixed != BW_NONE ? mixed : min_u32(count, MAX_METABALL_LAYERS - 1);
            mixed = mixes ? layer : mixed;
            count = max_u32(count, layer + 1);
            masks[layer] |= 1U << i;
        }
    }
    return count;
}

static uint32_t capacity_of(const show *subject) {
    bw_liquid_stats stats = bw_liquid_stats_default();
    bw_liquid_read_stats(subject->world, ((const liquid_show *)subject->state)->liquid, &stats);
    return stats.capacity;
}

// A layer's vertices are followed by their sources.
static size_t layer_bytes(const show *subject) {
    return (sizeof(metaball_vertex) + sizeof(metaball_source)) * 4 * capacity_of(subject);
}

size_t artist_liquid_canvas(const show *subject) {
    bw_liquid liquid = ((const liquid_show *)subject->state)->liquid;
    bool is_there = bw_liquid_backend(subject->world, liquid) == BW_BACKEND_VULKAN;
    uint32_t masks[MAX_METABALL_LAYERS] = {0};
    return is_there ? layer_bytes(subject) * group_materials(subject, masks) : 0;
}

static bw_status aim_at_canvas(const show *subject, uint32_t mask, const frame *contents,
                               const metaball_layer *layer) {
    const canvas *to = &contents->canvas;
    const size_t vertices = layer->part.offset;
    const size_t sources = layer->dye.sources;
    float scale = pixels_in_a_metre(contents);
    screen_point origin =
        camera_project(&contents->camera, contents->width, contents->height, vec3(0, 0, 0));
    bw_vulkan_liquid_vertex_layout layout = bw_vulkan_liquid_vertex_layout_default();
    layout.capacity = 4 * layer->particle_count;
    layout.positions = layout.centers =
        (bw_vulkan_output){to->buffer, vertices, sizeof(metaball_vertex)};
    layout.centers.offset += offsetof(metaball_vertex, center);
    layout.velocities = layout.ids = layout.colors =
        (bw_vulkan_output){to->buffer, sources, sizeof(metaball_source)};
    layout.ids.offset += offsetof(metaball_source, id);
    layout.colors.offset += offsetof(metaball_source, color);
    layout.count = canvas_command_word(to, layer->part.command, 0);
    layout.material_mask = mask;
    layout.scale = (bw_vec2){scale, -scale};
    layout.offset = (bw_vec2){origin.x, origin.y};
    const uint32_t one_instance[4] = {1};
    memcpy(to->commands + (size_t)CANVAS_COMMAND_WORDS * layer->part.command + 1, one_instance,
           sizeof one_instance);
    return bw_liquid_set_vertex_buffer(subject->world,
                                       ((const liquid_show *)subject->state)->liquid,
                                       layer->part.command, BW_DRAWING_QUADS, &layout);
}

static bw_status add_layer_on_canvas(const show *subject, uint32_t mask, frame *contents) {
    const liquid_show *state = subject->state;
    uint32_t index = contents->metaball_count++;
    uint32_t capacity = capacity_of(subject);
    float scale = pixels_in_a_metre(contents);
    size_t start = CANVAS_HEAD_BYTES + layer_bytes(subject) * index;
    uint32_t first = 0;
    while (!(mask >> first & 1)) {
        first++;
    }
    material_state kind = show_liquid_state_of(subject, (bw_material)first);
    metaball_layer *layer = &contents->metaballs[index];
    *layer = (metaball_layer){
        METABALLS_QUADS,
        .particle_count = capacity,
        .resolution = state->resolution,
        .opacity = 1,
        .gloss = 1,
        .part = {start, index},
        .dye = {start + sizeof(metaball_vertex) * 4 * capacity, scale * state->spacing,
                kind == STATE_LIQUID ? state->foam_speed : 0, kind == STATE_POWDER}};
    set_reach(subject, scale, layer);
    if (kind == STATE_POWDER) {
        make_grainy(layer, layer->dye.spacing);
    }
    return aim_at_canvas(subject, mask, contents, layer);
}

static bw_status draw_on_canvas(const show *subject, frame *contents) {
    uint32_t masks[MAX_METABALL_LAYERS] = {0};
    bw_status status = BW_OK;
    for (uint32_t i = 0, count = group_materials(subject, masks); status == BW_OK && i < count;
         i++) {
        status = add_layer_on_canvas(subject, masks[i], contents);
    }
    return status;
}

bw_status artist_draw_liquid(const show *subject, frame *contents, bwi_arena *arena) {
    const liquid_show *state = subject->state;
    surface *surfaces = bwi_new(arena, surface, state->prop_count);
    for (uint32_t i = 0; surfaces && i < state->prop_count; i++) {
        surfaces[contents->surface_count++] =
            artist_draw_prop(&state->props[i], state->spacing, arena);
    }
    contents->surfaces = surfaces;
    if (contents->canvas.buffer) {
        return draw_on_canvas(subject, contents);
    }
    particles all;
    metaball_layer whole = {METABALLS_QUADS, .resolution = state->resolution, .opacity = 1,
                            .gloss = 1};
    bw_status status = read_particles(subject, &all, arena);
    status = status == BW_OK ? artist_fill_layer(subject, contents, &whole, arena) : status;
    if (status != BW_OK || arena->failed) {
        return status;
    }
    bodies parts = gather_bodies(subject, &all, &whole, arena);
    for (uint32_t i = 0; i < parts.count && !arena->failed; i++) {
        contents->metaballs[contents->metaball_count++] = whole;
        make_layer(subject, &parts.list[i], &all, contents, &contents->metaballs[i], arena);
    }
    return BW_OK;
}

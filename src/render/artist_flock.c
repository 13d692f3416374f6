#include "render/artist_flock.h"

// A level of detail serves until a boid is this many pixels long.
static const float LEVEL_PIXELS[CREATURE_LEVELS - 1] = {22, 7};

static void set_habitat(const show *subject, frame *contents) {
    const flock_show *state = subject->state;
    bool is_sea = state->setting == SETTING_SEA;
    contents->habitat = (habitat){.setting = state->setting,
                                  .time = (float)fmod(subject->time, 3600),
                                  .haze = (is_sea ? 2.2f : 9) * subject->view.size[1]};
    contents->ground.height = state->ground;
    contents->radius *= 1.5f;
    if (state->setting != SETTING_PLAIN) {
        contents->to_light = vec3_unit(is_sea ? vec3(-0.3f, 1, 0.15f) : vec3(0.36f, 0.035f, -1));
    }
}

static bw_flock_view view_of(const frame *contents, uint32_t species, float length) {
    bw_flock_view view = bw_flock_view_default();
    view.species_mask = 1U << species;
    view.eye = camera_placement(&contents->camera).origin;
    view.view_projection = camera_projection(&contents->camera, contents->width, contents->height);
    view.cull = true;
    // A fish out of sight may still cast its shadow in.
    view.margin = length + (contents->habitat.setting == SETTING_SEA ? contents->radius / 4 : 0);
    view.level_count = CREATURE_LEVELS;
    float pixels_at_unit = (float)contents->height / (2 * tanf(contents->camera.field_of_view / 2));
    for (int level = 0; level < CREATURE_LEVELS - 1; level++) {
        view.level_distances[level] = length * pixels_at_unit / LEVEL_PIXELS[level];
    }
    return view;
}

static herd herd_of(const shown_species *species, uint32_t level) {
    return (herd){.mesh = species->meshes[level],
                  .length = species->length,
                  .gait = creature_swims(species->model) ? GAIT_SWIM : GAIT_FLAP};
}

static bw_status add_species(const show *subject, uint32_t index, const frame *contents,
                             herd *herds, herd_instance *instances) {
    const flock_show *state = subject->state;
    const shown_species *species = &state->species[index];
    bw_flock_view view = view_of(contents, index, species->length);
    bw_instance_layout layout = bw_instance_layout_default();
    layout.capacity = species->count;
    layout.positions = (bw_output){&instances->position.x, sizeof *instances};
    layout.rotations = (bw_output){&instances->rotation.x, sizeof *instances};
    layout.phases = (bw_output){&instances->phase, sizeof *instances};
    layout.colors = instances->color;
    layout.color_stride = sizeof *instances;
    bw_instance_range levels[CREATURE_LEVELS];
    bw_status status =
        bw_flock_read_instances(subject->world, state->flock, &view, &layout, levels);
    for (int level = 0; status == BW_OK && level < CREATURE_LEVELS; level++) {
        herds[level] = herd_of(species, (uint32_t)level);
        herds[level].instances = &instances[levels[level].first];
        herds[level].instance_count = levels[level].count;
    }
    return status;
}

// Each species has room for the whole flock at each level.
static size_t level_bytes(const show *subject, uint32_t *capacity) {
    bw_flock_stats stats = bw_flock_stats_default();
    bw_flock_read_stats(subject->world, ((const flock_show *)subject->state)->flock, &stats);
    *capacity = stats.capacity;
    return stats.capacity * sizeof(herd_instance);
}

size_t artist_flock_canvas(const show *subject) {
    const flock_show *state = subject->state;
    bool is_there = bw_flock_backend(subject->world, state->flock) == BW_BACKEND_VULKAN;
    return is_there ? level_bytes(subject, &(uint32_t){0}) * CREATURE_LEVELS * state->species_count
                    : 0;
}

static bw_status add_species_on_canvas(const show *subject, uint32_t index, const frame *contents,
                                       herd *herds) {
    const flock_show *state = subject->state;
    const shown_species *species = &state->species[index];
    const canvas *to = &contents->canvas;
    bw_flock_view view = view_of(contents, index, species->length);
    bw_vulkan_instance_layout layout = bw_vulkan_instance_layout_default();
    size_t bytes = level_bytes(subject, &layout.capacity);
    size_t start = CANVAS_HEAD_BYTES + bytes * CREATURE_LEVELS * index;
    const uint32_t stride = sizeof(herd_instance);
    layout.capacity *= CREATURE_LEVELS;
    layout.levels_apart = true;
    layout.positions = (bw_vulkan_output){to->buffer, start, stride};
    layout.rotations =
        (bw_vulkan_output){to->buffer, start + offsetof(herd_instance, rotation), stride};
    layout.phases = (bw_vulkan_output){to->buffer, start + offsetof(herd_instance, phase), stride};
    layout.colors = (bw_vulkan_output){to->buffer, start + offsetof(herd_instance, color), stride};
    layout.counts = canvas_command_word(to, index * CREATURE_LEVELS, 1);
    for (uint32_t level = 0; level < CREATURE_LEVELS; level++) {
        herds[level] = herd_of(species, level);
        herds[level].part = (canvas_part){start + level * bytes, index * CREATURE_LEVELS + level};
        uint32_t *command = to->commands + (size_t)CANVAS_COMMAND_WORDS * herds[level].part.command;
        command[0] = species->meshes[level].vertex_count;
        command[2] = command[3] = 0;
    }
    return bw_flock_set_instance_buffer(subject->world, state->flock, index, &view, &layout);
}

bw_status artist_flock(const show *subject, frame *contents, bwi_arena *arena) {
    static const herd_instance in_place = {.rotation = {0, 0, 0, 1}, .color = {255, 255, 255, 255}};
    const flock_show *state = subject->state;
    set_habitat(subject, contents);
    uint32_t herd_count = 1 + state->species_count * CREATURE_LEVELS;
    herd *herds = bwi_new(arena, herd, herd_count);
    if (!herds) {
        return BW_ERROR_OUT_OF_MEMORY;
    }
    herds[0] = (herd){state->obstacles, &in_place, 1, .length = 1, .gait = GAIT_STILL};
    contents->herds = herds;
    contents->herd_count = herd_count;
    bw_status status = BW_OK;
    for (uint32_t i = 0; status == BW_OK && i < state->species_count; i++) {
        if (contents->canvas.buffer) {
            status = add_species_on_canvas(subject, i, contents, &herds[1 + i * CREATURE_LEVELS]);
            continue;
        }
        herd_instance *instances = bwi_new(arena, herd_instance, state->species[i].count + 1);
        status = instances
                     ? add_species(subject, i, contents, &herds[1 + i * CREATURE_LEVELS], instances)
                     : BW_ERROR_OUT_OF_MEMORY;
    }
    return status;
}

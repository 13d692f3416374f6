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
        herds[level] = (herd){.mesh = species->meshes[level],
                              .instances = &instances[levels[level].first],
                              .instance_count = levels[level].count,
                              .length = species->length,
                              .gait = creature_swims(species->model) ? GAIT_SWIM : GAIT_FLAP};
    }
    return status;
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
        herd_instance *instances = bwi_new(arena, herd_instance, state->species[i].count + 1);
        status = instances
                     ? add_species(subject, i, contents, &herds[1 + i * CREATURE_LEVELS], instances)
                     : BW_ERROR_OUT_OF_MEMORY;
    }
    return status;
}

#include "scenes/troupe.h"

#include "base/error.h"

troupe_settings troupe_settings_of_size(uint32_t size) {
    return (troupe_settings){.size = size, .instances = 1, .world = bw_world_def_default()};
}

static bw_character add_wearer(bw_world *world, bw_outfit *outfit, bw_error *failure) {
    bw_character character = bw_character_create(world, bw_outfit_skeleton(outfit), failure);
    if (character.id) {
        bw_character_set(world, character, BW_CHARACTER_SETTLE_TIME, 0);
        bw_character_wear(world, character, outfit, failure);
    }
    return character;
}

static void move_to_device(troupe *group, bw_cloth cloth, const troupe_settings *settings,
                           bw_error *failure) {
    if (bw_world_use_vulkan(group->world, settings->vulkan) == BW_OK &&
        bw_cloth_set_backend(group->world, cloth, BW_BACKEND_VULKAN) == BW_OK &&
        settings->schedule != BW_SCHEDULE_AUTOMATIC) {
        bw_cloth_set_schedule(group->world, cloth, settings->schedule);
    }
    bw_world_take_error(group->world, failure);
}

static void populate(troupe *group, const troupe_settings *settings, bw_error *failure) {
    bw_world_set_wind(group->world, group->source.wind);
    bw_world_set(group->world, BW_WORLD_STAGE_TIMINGS, settings->time_stages);
    for (uint32_t i = 0; failure->status == BW_OK && i < group->count; i++) {
        group->characters[i] = add_wearer(group->world, group->outfit, failure);
        group->cloths[i] = bw_character_cloth(group->world, group->characters[i], 0);
        if (settings->surface_collision) {
            bw_cloth_set(group->world, group->cloths[i], BW_CLOTH_SURFACE_COLLISION, 1);
        }
        if (settings->self_collision > 0) {
            bw_cloth_set(group->world, group->cloths[i], BW_CLOTH_SELF_COLLISION,
                         settings->self_collision);
        }
        if (settings->substeps > 0) {
            bw_cloth_set(group->world, group->cloths[i], BW_CLOTH_SUBSTEPS,
                         (float)settings->substeps);
        }
        if (settings->vulkan) {
            move_to_device(group, group->cloths[i], settings, failure);
        }
    }
}

static bw_status pass_on(const bw_error *failure, bw_error *error) {
    return failure->status == BW_OK ? BW_OK
                                    : bwi_fail(error, failure->status, "%s", failure->message);
}

bw_status troupe_create(troupe *group, scene_maker *make, const troupe_settings *settings,
                        bw_error *error) {
    *group = (troupe){.count = settings->instances, .time_stages = settings->time_stages};
    bwi_arena_init(&group->arena, NULL, NULL);
    group->characters = bwi_new(&group->arena, bw_character, group->count);
    group->cloths = bwi_new(&group->arena, bw_cloth, group->count);
    if (group->arena.failed) {
        return bwi_fail_memory(error);
    }
    bw_error failure = {0};
    if (scene_create_with(&group->source, make, settings->size, &failure) == BW_OK) {
        group->outfit = bw_outfit_cook(group->source.model, group->source.setup, NULL, &failure);
    }
    if (group->outfit) {
        group->world = bw_world_create(&settings->world, &failure);
    }
    if (group->world) {
        populate(group, settings, &failure);
    }
    return failure.status == BW_OK ? bw_world_take_error(group->world, error)
                                   : pass_on(&failure, error);
}

void troupe_destroy(troupe *group) {
    bw_world_destroy(group->world);
    bw_outfit_release(group->outfit);
    scene_destroy(&group->source);
    bwi_arena_free(&group->arena);
}

void troupe_step(troupe *group, float seconds) {
    bw_world_step(group->world, seconds);
    group->frames++;
    for (int stage = 0; group->time_stages && stage < TROUPE_MAX_STAGES; stage++) {
        if (bw_stage_name((bw_stage)stage)) {
            group->stage_seconds[stage] += bw_world_stage_seconds(group->world, (bw_stage)stage);
        }
    }
}

static bw_world_stats stats_of(bw_world *world) {
    bw_world_stats stats = bw_world_stats_default();
    bw_world_read_stats(world, &stats);
    return stats;
}

// A world's first wearer also pays for what all of them share, so it is left out. The rest are
// many enough to even out memory that grows in blocks.
static double bytes_per_wearer(bw_outfit *outfit, bw_error *failure) {
    enum { MEASURED = 16 };
    bw_world_def def = bw_world_def_default();
    bw_world *world = bw_world_create(&def, failure);
    if (!world) {
        return 0;
    }
    add_wearer(world, outfit, failure);
    size_t before = stats_of(world).memory_bytes;
    for (uint32_t i = 0; i < MEASURED; i++) {
        add_wearer(world, outfit, failure);
    }
    size_t after = stats_of(world).memory_bytes;
    bw_world_destroy(world);
    return (double)(after - before) / MEASURED;
}

bw_status troupe_read_report(const troupe *group, troupe_report *report, bw_error *error) {
    bw_error failure = {0};
    double particles = bw_outfit_cloth(group->outfit, 0)->particle_count;
    *report = (troupe_report){
        .kernels = stats_of(group->world).kernels,
        .substeps = bw_cloth_substeps(group->world, group->cloths[0]),
        .bytes_per_particle = bytes_per_wearer(group->outfit, &failure) / particles,
        .shared_bytes_per_particle = (double)bw_outfit_memory(group->outfit) / particles,
    };
    for (uint32_t stage = 0; group->frames > 0 && stage < TROUPE_MAX_STAGES; stage++) {
        report->stage_ms[stage] = 1000 * group->stage_seconds[stage] / group->frames;
    }
    return pass_on(&failure, error);
}

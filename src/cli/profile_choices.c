// Which choices are worth a row, for one outfit.
#include "cli/profile_choices.h"

#include "base/maths.h"
#include "mesh/topology.h"

#include <billow/character.h>
#include <billow/cloth.h>

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

profile_row *profile_add_row(profile_table *table, const char *choice, profile_choices choices,
                             const char *format, ...) {
    profile_row *row = &table->rows[table->count++];
    *row = (profile_row){.choice = choice, .choices = choices};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(row->value, sizeof row->value, format, arguments);
    va_end(arguments);
    return row;
}

// Of the simulated meshes; 0 when there are none.
static float mean_edge(const bw_outfit *outfit) {
    double sum = 0;
    double count = 0;
    for (uint32_t cloth = 0; cloth < bw_outfit_cloth_count(outfit); cloth++) {
        const bw_cloth_info *info = bw_outfit_cloth(outfit, cloth);
        for (uint32_t corner = 0; !info->joints && corner < 3 * info->triangle_count; corner++) {
            sum += vec3_distance(info->rest_positions[info->triangles[corner]],
                                 info->rest_positions[info->triangles[corner_next(corner)]]);
            count++;
        }
    }
    return count > 0 ? (float)(sum / count) : 0;
}

static float two_figures(float number) {
    double step = pow(10, floor(log10((double)number)) - 1);
    return (float)(round(number / step) * step);
}

static bool has_tangents(const cli_subject *subject) {
    for (uint32_t cloth = 0; cloth < bw_outfit_cloth_count(subject->outfit); cloth++) {
        for (uint32_t i = 0; bw_outfit_cloth_mesh(subject->outfit, cloth, i); i++) {
            uint32_t mesh = bw_outfit_cloth_mesh(subject->outfit, cloth, i)->model_mesh;
            if (bw_model_mesh(subject->model, mesh)->tangents.data) {
                return true;
            }
        }
    }
    return false;
}

static bool blends(const cli_subject *subject) {
    const bw_setup *setup = subject->setup;
    bw_value garments = bw_setup_find(setup, bw_setup_root(setup), "garments");
    for (uint32_t i = 0; i < bw_outfit_cloth_count(subject->outfit); i++) {
        const char *binding =
            bw_setup_text(setup, bw_setup_find(setup, bw_setup_at(setup, garments, i), "binding"));
        if (bw_outfit_cloth(subject->outfit, i)->mesh_count > 0 &&
            (!binding || strcmp(binding, "blend") == 0)) {
            return true;
        }
    }
    return false;
}

static void list_mesh_choices(const cli_subject *subject, profile_table *table, float edge) {
    static const float edges[] = {1, 1.5f, 2.5f};
    for (size_t i = 0; i < sizeof edges / sizeof *edges; i++) {
        float distance = two_figures(edges[i] * edge);
        profile_add_row(table, "merge_distance", (profile_choices){.merge_distance = distance},
                        "%g m", distance);
    }
    const char *other = blends(subject) ? "strongest" : "blend";
    profile_add_row(table, "binding", (profile_choices){.binding = other}, "%s", other);
    profile_add_row(table, "normals", (profile_choices){.normals = NORMALS_NONE}, "none");
    if (has_tangents(subject)) {
        profile_add_row(table, "normals", (profile_choices){.normals = NORMALS_WITH_TANGENTS},
                        "with tangents");
    }
}

// The rows are named after the cloth that takes most, and the others keep the same share.
static bw_status list_substeps(const cli_subject *subject, profile_table *table, bw_error *error) {
    bw_trial *trial = cli_subject_trial(subject, error);
    if (!trial) {
        return error->status;
    }
    bw_world *world = bw_trial_world(trial);
    uint32_t most = 0;
    for (uint32_t i = 0; i < bw_outfit_cloth_count(subject->outfit); i++) {
        bw_cloth cloth = bw_character_cloth(world, bw_trial_character(trial), i);
        most = max_u32(most, bw_cloth_substeps(world, cloth));
    }
    bw_trial_destroy(trial);
    uint32_t last = most;
    for (uint32_t quarters = 3; quarters > 0; quarters--) {
        uint32_t substeps = max_u32(1, (most * quarters + 1) / 4);
        if (substeps < last) {
            profile_choices fewer = {.substep_share = (float)substeps / (float)most};
            profile_add_row(table, "substeps", fewer, "%u, from %u", substeps, most);
        }
        last = substeps;
    }
    return BW_OK;
}

static void list_run_time_choices(profile_table *table) {
    profile_add_row(table, "step_rate", (profile_choices){.step_rate = 30}, "30 Hz");
    profile_add_row(table, "step_rate", (profile_choices){.step_rate = 20}, "20 Hz");
    profile_add_row(table, "detail", (profile_choices){.detail = 0.5f}, "0.5");
    profile_add_row(table, "detail", (profile_choices){.detail = 0.25f}, "0.25");
    profile_add_row(table, "detail", (profile_choices){.lowest_detail = true}, "0");
    profile_add_row(table, "culled", (profile_choices){.culled = true}, "yes");
    profile_add_row(table, "delayed", (profile_choices){.delayed = true}, "no prediction");
    profile_add_row(table, "delayed", (profile_choices){.delayed = true, .predicted = true},
                    "with prediction");
}

bw_status profile_list_choices(const cli_subject *subject, profile_table *table, bw_error *error) {
    table->count = 0;
    profile_add_row(table, "setup", (profile_choices){0}, "as given");
    profile_add_row(table, "noise", (profile_choices){.nudged = true}, "gravity + 0.1%%");
    float edge = mean_edge(subject->outfit);
    if (edge > 0) {
        list_mesh_choices(subject, table, edge);
    }
    bw_status status = list_substeps(subject, table, error);
    list_run_time_choices(table);
    return status;
}

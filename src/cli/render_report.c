#include "cli/render_report.h"

#include "cli/render_studio.h"
#include "formats/file.h"
#include "mesh/bounds.h"

#include <ctype.h>
#include <stdio.h>

enum { SIDE = 720, MAX_NAME_BYTES = 80, OFFENDER_COLOR = 0xff2bd6 };

struct cli_report {
    const char *folder;
    studio studio;
    picture image;
    bwi_arena arena;
};

cli_report *cli_report_open(const cli_subject *subject, const char *folder, bw_error *error) {
    bwi_arena arena = bwi_arena_sibling(&subject->arena);
    cli_report *report = bwi_new(&arena, cli_report, 1);
    if (!report) {
        (void)bwi_fail_memory(error);
        return NULL;
    }
    *report = (cli_report){.folder = folder, .arena = arena};
    const look choices = look_default(SIDE, SIDE);
    if (studio_open(&report->studio, subject, &choices, error) != BW_OK ||
        picture_create(&report->image, SIDE, SIDE, &report->arena, error) != BW_OK ||
        file_make_folders(folder, error) != BW_OK) {
        cli_report_close(report, error->status, error);
        return NULL;
    }
    return report;
}

bw_status cli_report_close(cli_report *report, bw_status status, bw_error *error) {
    if (report) {
        status = studio_close(&report->studio, status, error);
        bwi_arena_free(&report->arena);
    }
    return status;
}

// The clip's number keeps apart names that differ only in case, or in characters that no file
// system can be trusted with. It also makes every name an ordinary one: not "..", "-r" or "CON".
static const char *name_picture(cli_report *report, uint32_t clip) {
    const char *name = studio_moment(&report->studio).name;
    byte_buffer path = {.arena = &report->arena};
    bytes_print(&path, "%s/%02u-", report->folder, clip == BW_NONE ? 0 : clip);
    for (size_t i = 0; name[i] != '\0' && i < MAX_NAME_BYTES; i++) {
        unsigned char byte = (unsigned char)name[i];
        bytes_print(&path, "%c", (byte < 0x80 && isalnum(byte)) || byte == '-' ? byte : '_');
    }
    bytes_append_text(&path, ".png");
    return report->arena.failed ? NULL : (const char *)path.data;
}

// The one that is furthest past its limit, or else nearest to it.
static bw_quality worst_quality(const bw_trial *checked) {
    bw_quality worst = 0;
    for (bw_quality quality = 1; bw_quality_name(quality); quality++) {
        const bw_figure *so_far = bw_trial_figure(checked, worst);
        const bw_figure *other = bw_trial_figure(checked, quality);
        if (other->value * so_far->limit > so_far->value * other->limit) {
            worst = quality;
        }
    }
    return worst;
}

// Moves in on the cloth, from the side that the offenders are on, or else from the cloth's own.
static void aim_camera(studio *set, bwi_bounds cloth, bwi_bounds offenders, bool has_offenders) {
    bw_vec3 middle = vec3_lerp(cloth.lower, cloth.upper, 0.5f);
    bw_vec3 focus = has_offenders ? vec3_lerp(offenders.lower, offenders.upper, 0.5f) : middle;
    bw_vec3 side = vec3_sub(focus, set->stage.center);
    set->look.angle.yaw = atan2f(side.x, side.z);
    set->look.angle.pan = vec3_sub(middle, set->stage.center);
    set->look.angle.zoom = clamp_float(set->stage.radius / bounds_diagonal(cloth), 1, 4);
}

static void mark_offenders(studio *set, const bw_figure *worst) {
    const bw_outfit *outfit = set->subject->outfit;
    bwi_arena scratch = bwi_arena_sibling(&set->arena);
    bwi_bounds all = bounds_empty();
    bwi_bounds marked = bounds_empty();
    for (uint32_t cloth = 0; cloth < bw_outfit_cloth_count(outfit); cloth++) {
        const bw_vec3 *particles = studio_particles(set, cloth, &scratch);
        for (uint32_t i = 0; particles && i < bw_outfit_cloth(outfit, cloth)->particle_count; i++) {
            all = bounds_with(all, particles[i]);
        }
        for (uint32_t i = 0; particles && i < worst->offender_count; i++) {
            if (worst->offenders[i].cloth == cloth) {
                bw_vec3 place = particles[worst->offenders[i].particle];
                marks_add_pin(&set->marks, place, pixel_from_hex(OFFENDER_COLOR));
                marked = bounds_with(marked, place);
            }
        }
    }
    set->arena.failed |= scratch.failed;
    bwi_arena_free(&scratch);
    aim_camera(set, all, marked, worst->offender_count > 0);
}

static bw_status draw_worst(cli_report *report, const bw_trial *checked, uint32_t clip,
                            bw_error *error) {
    studio *set = &report->studio;
    bw_quality quality = worst_quality(checked);
    const bw_figure *worst = bw_trial_figure(checked, quality);
    bw_status status = studio_start(set, clip, worst->time, error);
    if (status == BW_OK) {
        status = studio_pose(set, true, error);
    }
    if (status != BW_OK) {
        return status;
    }
    mark_offenders(set, worst);
    float scale = quality == BW_QUALITY_STRETCH ? 100 : 1000;
    const char *unit = quality == BW_QUALITY_STRETCH ? "%" : " mm";
    char caption[256];
    snprintf(caption, sizeof caption, "%.100s, frame %u: %s %.1f%s (limit %.1f%s), %u marked",
             studio_moment(set).name, worst->frame, bw_quality_name(quality), scale * worst->value,
             unit, scale * worst->limit, unit, worst->offender_count);
    return studio_shoot(set, caption, &report->image, error);
}

const char *cli_report_add(cli_report *report, const bw_trial *checked, uint32_t clip,
                           bw_error *error) {
    if (draw_worst(report, checked, clip, error) != BW_OK) {
        return NULL;
    }
    const char *path = name_picture(report, clip);
    if (!path) {
        (void)bwi_fail_memory(error);
        return NULL;
    }
    return studio_write_png(path, &report->image, error) == BW_OK ? path : NULL;
}

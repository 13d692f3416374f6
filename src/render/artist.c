#include "render/artist.h"

#include "render/artist_flock.h"

#include "render/artist_liquid.h"

#include <string.h>

static const float FIELD_OF_VIEW = 0.7f;

static const struct {
    const char *kind;
    artist *draw;
    size_t (*canvas)(const show *subject);
} artists[] = {
    {"liquid", artist_draw_liquid, artist_liquid_canvas},
    {"flock", artist_flock, artist_flock_canvas},
};

static camera aim(const show *subject, const viewpoint *angle, float aspect) {
    const show_view *view = &subject->view;
    float height = max_float(view->size[1], view->size[0] / aspect) / angle->zoom;
    return (camera){.target = vec3_add(view->center, angle->pan),
                    .yaw = subject->kind->flat ? 0 : angle->yaw,
                    .pitch = subject->kind->flat ? 0 : angle->pitch,
                    .distance = height / 2 / tanf(FIELD_OF_VIEW / 2),
                    .field_of_view = FIELD_OF_VIEW};
}

size_t artist_canvas_bytes(const show *subject) {
    size_t bytes = 0;
    for (size_t i = 0; i < sizeof artists / sizeof *artists; i++) {
        bytes += strcmp(artists[i].kind, subject->kind->name) == 0 ? artists[i].canvas(subject) : 0;
    }
    return bytes > 0 ? CANVAS_HEAD_BYTES + bytes : 0;
}

bw_status artist_frame(const show *subject, const viewpoint *angle, frame *contents,
                       bwi_arena *arena, bw_error *error) {
    contents->camera = aim(subject, angle, (float)contents->width / (float)contents->height);
    contents->to_light = vec3_unit(vec3(-0.4f, 0.8f, 0.45f));
    contents->center = subject->view.center;
    contents->radius = hypotf(subject->view.size[0], subject->view.size[1]) / 2;
    contents->backdrop = pixel_from_hex(subject->backdrop >> 8);
    bw_status status = BW_OK;
    for (size_t i = 0; i < sizeof artists / sizeof *artists; i++) {
        if (strcmp(artists[i].kind, subject->kind->name) == 0) {
            status = artists[i].draw(subject, contents, arena);
        }
    }
    if (arena->failed) {
        return bwi_fail_memory(error);
    }
    if (status == BW_OK && contents->canvas.buffer) {
        status = bw_world_wait(subject->world);
    }
    return status == BW_OK ? BW_OK : bw_world_take_error(subject->world, error);
}

// What the keys and the wheel do. view_panel.c lists them.
#include "cli/view.h"

static const float WIND_STEP = 1;
static const float MAX_WIND = 40;

static void switch_clip(viewer *self, bool forward) {
    uint32_t count = self->studio.clip_count;
    self->clip_index = (self->clip_index + (forward ? 1 : count - 1)) % count;
    self->restart_wanted = true;
}

static void turn_wind(viewer *self) {
    bw_quat eighth = bwi_quat_from_rotation_vector(vec3(0, BWI_PI / 4, 0));
    self->wind_direction = quat_rotate(eighth, self->wind_direction);
}

static void show_next_mask(overlays *choice) {
    uint32_t count = bw_parameter_count(BW_PARAMETERS_CLOTH);
    uint32_t next = choice->mask;
    do {
        next = (next + 1) % count;
    } while (!bw_parameter_at(BW_PARAMETERS_CLOTH, next)->per_vertex);
    *choice = (overlays){choice->shown | BW_OVERLAY_MASK, (bw_cloth_parameter)next};
}

static void control_playing(viewer *self, uint32_t key) {
    switch (key) {
    case ' ':
        self->paused = !self->paused;
        break;
    case '.':
        self->paused = true;
        self->steps_wanted++;
        break;
    case 's':
        self->slowness = self->slowness < 16 ? 4 * self->slowness : 1;
        break;
    case KEY_LEFT:
    case KEY_RIGHT:
        switch_clip(self, key == KEY_RIGHT);
        break;
    case 'r':
        self->restart_wanted = true;
        break;
    default:
        break;
    }
}

static void control_model(viewer *self, uint32_t key) {
    switch (key) {
    case 'm':
        show_next_mask(&self->studio.look.overlays);
        break;
    case 'p':
        viewer_end_drag(self);
        self->simulated = !self->simulated;
        break;
    case KEY_UP:
    case KEY_DOWN:
        self->wind_speed = clamp_float(
            roundf(self->wind_speed) + (key == KEY_UP ? WIND_STEP : -WIND_STEP), 0, MAX_WIND);
        break;
    case 'w':
        turn_wind(self);
        break;
    default:
        break;
    }
}

static void control_looking(viewer *self, uint32_t key) {
    look *choices = &self->studio.look;
    for (uint32_t i = 0; overlay_name(i); i++) {
        choices->overlays.shown ^= (uint32_t)(key == (uint32_t)OVERLAY_KEYS[i]) << i;
    }
    if (key == 'f') {
        choices->angle = self->studio.first_angle;
    } else if (key == 'h') {
        self->panel_shown = !self->panel_shown;
    }
}

static void press_key(viewer *self, uint32_t typed) {
    uint32_t key = typed >= 'A' && typed <= 'Z' ? typed - 'A' + 'a' : typed;
    self->close_wanted |= key == 'q' || key == KEY_ESCAPE;
    control_playing(self, key);
    control_looking(self, key);
    if (self->studio.show) {
        self->studio.show->pointer.choice += key == 'm';
    } else {
        control_model(self, key);
    }
}

void viewer_handle(void *user, const event *input) {
    viewer *self = user;
    viewpoint *angle = &self->studio.look.angle;
    self->redraw_wanted |= input->kind != EVENT_MOVE || self->drag.kind != DRAG_NONE;
    switch (input->kind) {
    case EVENT_KEY:
        press_key(self, input->key);
        break;
    case EVENT_PRESS:
        viewer_begin_drag(self, input);
        break;
    case EVENT_MOVE:
        viewer_continue_drag(self, input);
        break;
    case EVENT_RELEASE:
        viewer_end_drag(self);
        break;
    case EVENT_SCROLL:
        angle->zoom = clamp_float(angle->zoom * powf(1.12f, input->scroll), 0.05f, 50);
        break;
    case EVENT_CLOSE:
        self->close_wanted = true;
        break;
    case EVENT_DAMAGE:
        break;
    }
}

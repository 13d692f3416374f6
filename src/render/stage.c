#include "render/stage.h"

#include "formats/vrm.h"
#include "mesh/bounds.h"

#include <string.h>

static const float FIELD_OF_VIEW = 28 * BWI_PI / 180;
static const float MARGIN = 1.12f;

// The light stays above the camera's left shoulder, so whichever side is seen is lit.
static const float LIGHT_YAW = -48 * BWI_PI / 180;
static const float LIGHT_PITCH = 55 * BWI_PI / 180;

// From the middle of a cube to each of its faces, edges and corners.
static bw_vec3 direction_at(int index) {
    int cell = index < STAGE_DIRECTIONS / 2 ? index : index + 1;
    int layer = cell / 9;
    int row = cell / 3 % 3;
    return vec3((float)(cell % 3 - 1), (float)(row - 1), (float)(layer - 1));
}

static void extend(const surface *part, bw_vec3 *extremes, float *reaches) {
    for (int direction = 0; direction < STAGE_DIRECTIONS; direction++) {
        bw_vec3 along = direction_at(direction);
        const bwi_affine *map = &part->placement;
        bw_vec3 local =
            vec3(vec3_dot(map->x, along), vec3_dot(map->y, along), vec3_dot(map->z, along));
        for (uint32_t i = 0; i < part->vertex_count; i++) {
            float reach = vec3_dot(part->positions[i], local);
            if (reach > reaches[direction]) {
                reaches[direction] = reach;
                extremes[direction] = affine_point(map, part->positions[i]);
            }
        }
    }
}

// The level middle of the vertices, which swinging limbs hardly move.
static bw_vec3 find_middle(const figure *subject) {
    bw_vec3 middle = {0};
    float count = 0;
    for (uint32_t mesh = 0; mesh < subject->mesh_count; mesh++) {
        const surface *part = &subject->surfaces[mesh];
        for (uint32_t i = 0; part->triangle_count > 0 && i < part->vertex_count; i++) {
            count++;
            middle =
                vec3_lerp(middle, affine_point(&part->placement, part->positions[i]), 1 / count);
        }
    }
    return vec3(middle.x, 0, middle.z);
}

// The picture must hold the cloth with physics and without. The track is the animation's alone.
static bw_status take_sample(stage *self, size_t sample, figure *subject, bw_trial *trial,
                             bw_error *error) {
    const bw_placement *root = &bw_trial_describe(trial)->root;
    self->space.origin = root->position;
    bwi_affine placement = space_from_placement(&self->space, root);
    figure_place(subject, &placement);
    float reaches[STAGE_DIRECTIONS];
    for (int direction = 0; direction < STAGE_DIRECTIONS; direction++) {
        reaches[direction] = -INFINITY;
    }
    bw_status status = BW_OK;
    for (int simulated = 1; simulated >= 0 && status == BW_OK; simulated--) {
        status = figure_pose(subject, trial, simulated, error);
        for (uint32_t mesh = 0; mesh < subject->mesh_count; mesh++) {
            if (subject->surfaces[mesh].triangle_count > 0) {
                extend(&subject->surfaces[mesh], &self->extremes[sample * STAGE_DIRECTIONS],
                       reaches);
            }
        }
    }
    self->track[sample] = find_middle(subject);
    return status;
}

// A camera that stands still is calmer, so it follows only a figure that leaves its spot.
static void settle_track(stage *self) {
    float size = bounds_diagonal(bounds_of(self->extremes, STAGE_DIRECTIONS));
    if (bounds_diagonal(bounds_of(self->track, STAGE_SAMPLES)) <= 0.4f * size) {
        memset(self->track, 0, sizeof self->track);
    }
    for (int i = 0; i < STAGE_EXTREMES; i++) {
        self->extremes[i] = vec3_sub(self->extremes[i], self->track[i / STAGE_DIRECTIONS]);
    }
}

static bool rests_on_zero(bwi_bounds bounds) {
    return fabsf(bounds.lower.y) < 0.25f * (bounds.upper.y - bounds.lower.y);
}

// It borrows the first sample.
static bw_status find_stance(stage *self, figure *subject, bool *stands, bw_error *error) {
    bw_trial *at_rest = bw_trial_create(subject->asset->model, NULL, NULL, error);
    bw_status status = at_rest ? take_sample(self, 0, subject, at_rest, error) : error->status;
    bw_trial_destroy(at_rest);
    *stands = rests_on_zero(bounds_of(self->extremes, STAGE_DIRECTIONS));
    return status;
}

// Characters stand at a height of 0, however far a sword or a cape dips below in a clip. Anything
// far from that height rests on its lowest point.
static void fit_bounds(stage *self, bool stands_at_rest) {
    bwi_bounds whole = bounds_of(self->extremes, STAGE_EXTREMES);
    float diagonal = bounds_diagonal(whole);
    bool stands = stands_at_rest || rests_on_zero(whole);
    self->center = vec3_lerp(whole.lower, whole.upper, 0.5f);
    self->radius = diagonal > 1e-12f ? 0.55f * diagonal : 1;
    self->ground = (ground){.shown = true,
                            .height = stands ? 0 : whole.lower.y,
                            .cell = exp2f(roundf(log2f(self->radius / 2.5f)))};
}

static bw_vec3 distance_from_start(const stage *self) {
    bw_placement start = bw_placement_identity();
    start.position = self->start;
    return vec3_scale(space_from_placement(&self->space, &start).origin, -1);
}

// The span carries the grid a whole number of cells each way, so that a loop has no seam.
static void fit_grid(stage *self, bw_vec3 travel) {
    const float distances[] = {fabsf(travel.x), fabsf(travel.z)};
    float longest = max_float(distances[0], distances[1]);
    if (longest > self->ground.cell / 2) {
        self->ground.cell = longest / roundf(longest / self->ground.cell);
    }
    for (int axis = 0; axis < 2; axis++) {
        float whole = self->ground.cell * roundf(distances[axis] / self->ground.cell);
        self->scroll_gains[axis] = whole > 0 ? whole / distances[axis] : 0;
    }
}

bw_status stage_survey(stage *self, bw_vec3 up, figure *subject, bw_trial *trial, float seconds,
                       bw_error *error) {
    const bw_trial_state *state = bw_trial_describe(trial);
    *self = (stage){.space = space_create(up, vrm_faces_backward(subject->asset)),
                    .span = seconds,
                    .start = state->root.position};
    bool stands = false;
    bw_status status = find_stance(self, subject, &stands, error);
    for (uint32_t sample = 0; status == BW_OK && sample < STAGE_SAMPLES; sample++) {
        status = bw_trial_step(trial, sample ? seconds / (STAGE_SAMPLES - 1) : 0, error);
        if (status == BW_OK) {
            status = take_sample(self, sample, subject, trial, error);
        }
    }
    if (status != BW_OK) {
        return status;
    }
    settle_track(self);
    fit_bounds(self, stands);
    fit_grid(self, distance_from_start(self));
    return BW_OK;
}

static bw_vec3 track_at(const stage *self, float time) {
    float place = self->span > 0 ? clamp_float(time / self->span, 0, 1) * (STAGE_SAMPLES - 1) : 0;
    uint32_t before = min_u32((uint32_t)place, STAGE_SAMPLES - 2);
    return vec3_lerp(self->track[before], self->track[before + 1], place - (float)before);
}

void stage_follow(stage *self, const bw_trial_state *state, figure *subject) {
    bw_vec3 roamed = track_at(self, state->time);
    self->space.origin = state->root.position;
    bw_vec3 travel = distance_from_start(self);
    self->ground.scroll[0] = fmodf(travel.x * self->scroll_gains[0] + roamed.x, self->ground.cell);
    self->ground.scroll[1] = fmodf(travel.z * self->scroll_gains[1] + roamed.z, self->ground.cell);
    self->space.origin = space_to_world(&self->space, roamed);
    bwi_affine placement = space_from_placement(&self->space, &state->root);
    figure_place(subject, &placement);
}

static camera aim(const stage *self, const viewpoint *angle, float distance) {
    return (camera){.target = vec3_add(self->center, angle->pan),
                    .yaw = angle->yaw,
                    .pitch = angle->pitch,
                    .distance = distance / angle->zoom,
                    .field_of_view = FIELD_OF_VIEW};
}

float stage_distance(const stage *self, const viewpoint *angle, uint32_t width, uint32_t height) {
    camera view = aim(self, angle, 1);
    float distance = self->radius;
    for (int i = 0; i < STAGE_EXTREMES; i++) {
        bw_vec3 offset = vec3_sub(self->extremes[i], self->center);
        distance = max_float(distance,
                             camera_distance_to_hold(&view, (float)width / (float)height, offset));
    }
    return MARGIN * distance;
}

frame stage_frame(const stage *self, const figure *subject, const viewpoint *angle, float distance,
                  uint32_t width, uint32_t height) {
    const camera light = {.yaw = angle->yaw + LIGHT_YAW, .pitch = LIGHT_PITCH};
    return (frame){.width = width,
                   .height = height,
                   .camera = aim(self, angle, distance),
                   .to_light = camera_placement(&light).z,
                   .center = self->center,
                   .radius = self->radius,
                   .backdrop = pixel_from_hex(STAGE_BACKDROP),
                   .ground = self->ground,
                   .surfaces = subject->surfaces,
                   .surface_count = subject->mesh_count};
}

// Checks a view and a layout, and has the kernels fill the layout.
#include "flock/kernels.h"

#include "base/error.h"
#include "base/sized.h"
#include "base/vertex_layout.h"
#include "space/placement.h"

void bw_instance_layout_init(bw_instance_layout *layout, uint32_t size) {
    const bw_instance_layout defaults = {0};
    bwi_sized_init(layout, size, &defaults, sizeof defaults);
}

void bw_flock_view_init(bw_flock_view *view, uint32_t size) {
    const bw_flock_view defaults = {.species_mask = BW_ALL_SPECIES,
                                    .level_count = 1,
                                    .level_distances = {INFINITY, INFINITY, INFINITY, INFINITY}};
    bwi_sized_init(view, size, &defaults, sizeof defaults);
}

static bw_status read_layout(bw_instance_layout *ours, const bw_instance_layout *theirs,
                             bw_error *error) {
    *ours = bw_instance_layout_default();
    bw_status status = bwi_sized_read(ours, theirs, "bw_instance_layout", error);
    const struct {
        const char *name;
        void *data;
        size_t *stride;
        uint32_t words;
    } parts[] = {{"positions", ours->positions.data, &ours->positions.stride, 3},
                 {"rotations", ours->rotations.data, &ours->rotations.stride, 4},
                 {"phases", ours->phases.data, &ours->phases.stride, 1},
                 {"colors", ours->colors, &ours->color_stride, 1},
                 {"species", ours->species.data, &ours->species.stride, 1},
                 {"rows", ours->rows.data, &ours->rows.stride, 1}};
    for (size_t i = 0; status == BW_OK && i < sizeof parts / sizeof *parts; i++) {
        bw_output output = {parts[i].data, *parts[i].stride};
        status = bwi_output_check(&output, parts[i].words, parts[i].name, error);
        *parts[i].stride = output.stride;
    }
    return status;
}

static bool has_buffers(const bw_instance_layout *layout) {
    return layout->positions.data || layout->rotations.data || layout->phases.data ||
           layout->colors || layout->species.data || layout->rows.data;
}

static bw_status check_levels(const bw_flock_view *view, bw_error *error) {
    if (view->level_count < 1 || view->level_count > BW_MAX_DETAIL_LEVELS) {
        return bwi_fail(error, BW_ERROR_OUT_OF_RANGE,
                        "level_count is %u, outside its range of 1 to %d", view->level_count,
                        BW_MAX_DETAIL_LEVELS);
    }
    for (uint32_t i = 0; i < view->level_count; i++) {
        float distance = view->level_distances[i];
        if (isnan(distance)) {
            return bwi_fail(error, BW_ERROR_NOT_FINITE, "the distance of level %u is NaN", i);
        }
        if (distance < (i > 0 ? view->level_distances[i - 1] : 0)) {
            return bwi_fail(error, BW_ERROR_OUT_OF_RANGE,
                            "level %u ends at %g, which is before it starts", i, distance);
        }
    }
    return BW_OK;
}

static bw_status read_view(bw_flock_view *ours, const bw_flock_view *theirs, bw_error *error) {
    *ours = bw_flock_view_default();
    bw_status status = bwi_sized_read(ours, theirs, "bw_flock_view", error);
    if (status == BW_OK) {
        status = bwi_position_check(ours->origin, error);
    }
    if (status == BW_OK) {
        status = bwi_flock_check_vector(ours->eye, "the view's eye", error);
    }
    if (status == BW_OK &&
        (!isfinite(ours->margin) || !bwi_floats_are_finite(ours->view_projection.m, 16))) {
        status = bwi_fail(error, BW_ERROR_NOT_FINITE, "the view has a NaN or an infinity");
    }
    return status == BW_OK ? check_levels(ours, error) : status;
}

// The four sides, where x or y is w or -w. Between them they leave out what is behind the eye.
static bw_status find_planes(bwi_flock_lens *lens, const float *m, bw_error *error) {
    for (int side = 0; side < 4; side++) {
        const float *row = &m[side / 2];
        float sign = side % 2 ? -1.0f : 1;
        bw_vec3 normal = vec3(m[3] + sign * row[0], m[7] + sign * row[4], m[11] + sign * row[8]);
        float length = vec3_length(normal);
        if (length < 1e-18f) {
            return bwi_fail(error, BW_ERROR_DEGENERATE,
                            "the view culls, and its view_projection sees nothing");
        }
        float height = m[15] + sign * row[12] + vec3_dot(normal, lens->shift);
        lens->planes[lens->plane_count++] =
            (bwi_point){vec3_scale(normal, 1 / length), height / length};
    }
    return BW_OK;
}

// The shortest turn from +y to `up`.
static bw_quat turn_to(bw_vec3 up) {
    return up.y < -0.999999f ? (bw_quat){0, 0, 1, 0}
                             : quat_unit((bw_quat){up.z, 0, -up.x, 1 + up.y});
}

static bw_status grind_lens(bwi_flock_lens *lens, const bwi_flock *flock, const bw_flock_view *view,
                            bw_error *error) {
    bw_vec3 shift = position_offset(view->origin, flock->origin);
    *lens = (bwi_flock_lens){.species = view->species_mask,
                             .present = present_species(flock),
                             .shift = shift,
                             .upright = turn_to(flock->up),
                             .eye = vec3_sub(view->eye, shift),
                             .level_count = view->level_count,
                             .margin = view->margin};
    for (uint32_t i = 0; i < view->level_count; i++) {
        lens->level_squares[i] = view->level_distances[i] * view->level_distances[i];
    }
    return view->cull ? find_planes(lens, view->view_projection.m, error) : BW_OK;
}

bw_status bwi_flock_grind_lens(bwi_flock_lens *lens, const bwi_flock *flock,
                               const bw_flock_view *given, bw_error *error) {
    bw_flock_view view;
    bw_status status = read_view(&view, given, error);
    return status == BW_OK ? grind_lens(lens, flock, &view, error) : status;
}

bw_status bwi_flock_read_instances(const bwi_flock *flock, const bw_flock_view *given_view,
                                   const bw_instance_layout *given_layout,
                                   bw_instance_range *levels, bw_error *error) {
    bw_instance_layout layout;
    bwi_flock_lens lens;
    bw_status status = bwi_flock_grind_lens(&lens, flock, given_view, error);
    if (status == BW_OK) {
        status = read_layout(&layout, given_layout, error);
    }
    if (status != BW_OK) {
        return status;
    }
    uint32_t counts[BW_MAX_DETAIL_LEVELS] = {0};
    uint32_t cursors[BW_MAX_DETAIL_LEVELS] = {0};
    uint32_t total = 0;
    flock->kernels->count_instances(flock, &lens, counts);
    for (uint32_t i = 0; i < lens.level_count; i++) {
        cursors[i] = total;
        levels[i] = (bw_instance_range){total, counts[i]};
        total += counts[i];
    }
    if (!has_buffers(&layout)) {
        return BW_OK;
    }
    if (total > layout.capacity) {
        return bwi_fail(error, BW_ERROR_BUFFER_SIZE,
                        "the layout's capacity is %u, and %u boids are in view", layout.capacity,
                        total);
    }
    flock->kernels->write_instances(flock, &lens, &layout, cursors);
    return BW_OK;
}

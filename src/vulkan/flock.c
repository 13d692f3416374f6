// A flock's boids on their way to a device and back, and its passes there.
#include "vulkan/flock.h"

#include "base/error.h"
#include "base/sized.h"
#include "flock/kernels.h"

typedef struct flock_tenant {
    bwi_tenant tenant;
    uint64_t scenery_hash;
    bwi_flock_lens lenses[BW_MAX_DRAWINGS];
    uint32_t level_strides[BW_MAX_DRAWINGS];
} flock_tenant;

void bw_vulkan_instance_layout_init(bw_vulkan_instance_layout *layout, uint32_t size) {
    const bw_vulkan_instance_layout defaults = {0};
    bwi_sized_init(layout, size, &defaults, sizeof defaults);
}

static bw_vec3 likely_shape(const bwi_flock *flock) {
    const bwi_flock_state *state = &flock->state;
    bw_vec3 shape =
        state->bounds != BW_BOUNDS_NONE ? vec3_sub(state->highest, state->lowest) : vec3(1, 1, 1);
    if (state->parameters[BW_FLOCK_PLANAR] != 0) {
        bw_vec3 up = flock->up;
        shape = vec3(shape.x * (1 - up.x * up.x), shape.y * (1 - up.y * up.y),
                     shape.z * (1 - up.z * up.z));
    }
    return vec3(shape.x * FLOCK_SLICES, shape.y, shape.z);
}

static bw_status send(bwi_tenant *tenant, bw_error *error) {
    const bwi_flock *flock = tenant->object;
    size_t count = flock->count;
    const bwi_housing housing = {.count = flock->count,
                                 .span = flock->count,
                                 .arrays = 2,
                                 .shape = likely_shape(flock),
                                 .gauge_words = FLOCK_GAUGES,
                                 .extra_units =
                                     THREAT_UNITS + (count + 3) / 4 + (flock->traits ? count : 0)};
    bw_status status = bwi_tenant_house(tenant, &housing, error);
    const struct {
        const void *from;
        size_t bytes;
        uint32_t to;
    } parts[] = {
        {flock->shown.places, bytes_in(count), tenant->job.points},
        {flock->shown.motions, bytes_in(count), tenant->job.points + tenant->job.span},
        {flock->row_seats, count * sizeof(uint32_t), tenant->extra + THREAT_UNITS},
        {flock->traits, flock->traits ? bytes_in(count) : 0, flock_traits_address(tenant)}};
    for (size_t i = 0; status == BW_OK && i < 4 && parts[i].bytes > 0; i++) {
        void *bytes = bwi_tenant_write(tenant, parts[i].to, units_for(parts[i].bytes), error);
        status = bytes ? BW_OK : error->status;
        if (bytes) {
            memcpy(bytes, parts[i].from, parts[i].bytes);
        }
    }
    tenant->mail_units = FLOCK_GAUGES / 4;
    return status;
}

// The grid does not know these boids, so queries take them all for strays.
static bw_status fetch(bwi_tenant *tenant, bw_error *error) {
    bwi_flock *flock = tenant->object;
    const bwi_job *job = &tenant->job;
    const bwi_point *points = bwi_tenant_read(tenant, job->points, (size_t)2 * job->span, error);
    if (!points) {
        return error->status;
    }
    memcpy(flock->shown.places, points, bytes_in(flock->count));
    memcpy(flock->shown.motions, points + job->span, bytes_in(flock->count));
    memset(flock->strays, 0xff, blocks_for(flock->count));
    flock->seats_know = false;
    return BW_OK;
}

static void open_letter(bwi_tenant *tenant, const bwi_letter *letter, const uint32_t *mail) {
    (void)letter;
    ((bwi_flock *)tenant->object)->tally = (bwi_flock_tally){
        wide_at(mail, FLOCK_STEERED), wide_at(mail, FLOCK_NEIGHBOURS), wide_at(mail, FLOCK_WORK)};
}

static uint32_t needs(const bwi_task *task) {
    return (task->flock.rich ? BWI_NEEDS_RICH : 0) |
           (task->flock.threat_count ? BWI_NEEDS_FIRST : 0);
}

static void record_step(bwi_swarm *swarm, bwi_batch *batch) {
    if (batch->needs & BWI_NEEDS_FIRST) {
        bwi_swarm_pass(swarm, batch, BWI_FLOCK_THREATS, 0, batch->points);
    }
    bwi_swarm_sort(swarm, batch);
    bwi_swarm_pass(swarm, batch, BWI_FLOCK_STEP, batch->needs & BWI_NEEDS_RICH, batch->points);
}

static void pack_volume(const bw_volume *volume, uint32_t *words) {
    const bwi_field *field = &volume->field;
    if (volume->kind == BW_SHAPE_HULL) {
        words[0] = volume->hull.plane_count;
        memcpy(words + 8, volume->hull.planes, bytes_in(volume->hull.plane_count));
        return;
    }
    memcpy(words, field->sizes, sizeof field->sizes);
    memcpy(words + 4, &(bwi_point){field->origin, field->cell}, BWI_UNIT);
    memcpy(words + 8, field->distances, field_node_count(field) * sizeof(float));
}

bw_status bwi_flock_furnish(bwi_tenant *tenant, const bw_volume *(*next)(void *cursor),
                            void *first_cursor, void *second_cursor, bw_error *error) {
    flock_tenant *own = (flock_tenant *)tenant;
    bwi_swarm *swarm = tenant->swarm;
    uint64_t hash = 0;
    size_t units = 0;
    for (const bw_volume *volume; (volume = next(first_cursor));) {
        hash = hash * 0x100000001b3U + volume->hash + 1;
        units += flock_volume_units(volume);
    }
    if (units == 0 || hash == own->scenery_hash) {
        return BW_OK;
    }
    bwi_heap_give(&swarm->state, &tenant->scenery);
    bw_status status = bwi_heap_take(&swarm->state, swarm->gpu, units, &tenant->scenery, error);
    uint32_t *words =
        status == BW_OK ? bwi_tenant_write(tenant, tenant->scenery.at, units, error) : NULL;
    if (!words) {
        return error->status;
    }
    for (const bw_volume *volume; (volume = next(second_cursor));) {
        pack_volume(volume, words);
        words += 4 * flock_volume_units(volume);
    }
    own->scenery_hash = hash;
    return BW_OK;
}

bw_status bwi_flock_aim(bwi_tenant *tenant, uint32_t index, const bw_flock_view *view,
                        const bw_vulkan_instance_layout *given, bw_error *error) {
    const bwi_flock *flock = tenant->object;
    if (!given) {
        return bwi_tenant_aim(tenant, index, NULL, 0, error);
    }
    bw_vulkan_instance_layout layout = bw_vulkan_instance_layout_default();
    bwi_flock_lens lens;
    bw_status status = bwi_sized_read(&layout, given, "bw_vulkan_instance_layout", error);
    if (status != BW_OK || (status = bwi_flock_grind_lens(&lens, flock, view, error)) != BW_OK) {
        return status;
    }
    uint32_t needed = flock->capacity * (layout.levels_apart ? lens.level_count : 1);
    if (layout.capacity < needed) {
        return bwi_fail(error, BW_ERROR_BUFFER_SIZE,
                        "the layout's capacity is %u, and the flock may need %u", layout.capacity,
                        needed);
    }
    const bwi_wanted_output wanted[MOST_OUTPUTS] = {{"positions", layout.positions, 3, needed},
                                                    {"rotations", layout.rotations, 4, needed},
                                                    {"phases", layout.phases, 1, needed},
                                                    {"colors", layout.colors, 1, needed},
                                                    {"species", layout.species, 1, needed},
                                                    {"rows", layout.rows, 1, needed},
                                                    {"counts", layout.counts, 1, lens.level_count},
                                                    {"firsts", layout.firsts, 1, lens.level_count}};
    status = bwi_tenant_aim(tenant, index, wanted, MOST_OUTPUTS, error);
    if (status == BW_OK) {
        ((flock_tenant *)tenant)->lenses[index] = lens;
        ((flock_tenant *)tenant)->level_strides[index] = layout.levels_apart ? flock->capacity : 0;
    }
    return status;
}

static uint32_t *order_drawing(bwi_tenant *tenant, uint32_t index, bwi_task *task) {
    const bwi_flock *flock = tenant->object;
    const flock_tenant *own = (const flock_tenant *)tenant;
    const bwi_flock_lens *lens = &own->lenses[index];
    bwi_flock_drawing *drawing = &task->instances;
    bwi_flock_pack_species(tenant);
    *drawing = (bwi_flock_drawing){.job = task->job,
                                   .shift = lens->shift,
                                   .shown_time = flock->state.shown_time,
                                   .eye = lens->eye,
                                   .margin = lens->margin,
                                   .species = lens->species,
                                   .level_count = lens->level_count,
                                   .plane_count = lens->plane_count,
                                   .level_stride = own->level_strides[index],
                                   .traits = flock_traits_address(tenant),
                                   .tallies = tenant->tallies};
    memcpy(drawing->upright, &lens->upright, sizeof drawing->upright);
    memcpy(drawing->level_squares, lens->level_squares, sizeof drawing->level_squares);
    memcpy(drawing->planes, lens->planes, sizeof drawing->planes);
    return &drawing->outlets;
}

static bwi_kernel record_drawing(bwi_swarm *swarm, bwi_batch *batch) {
    bwi_swarm_pass(swarm, batch, BWI_FLOCK_DRAW, 0, batch->points);
    return bwi_swarm_kernel(swarm, BWI_FLOCK_DRAW, 1);
}

const bwi_tenant_kind bwi_flock_tenant_kind = {.name = "flock",
                                               .size = sizeof(flock_tenant),
                                               .send = send,
                                               .fetch = fetch,
                                               .open = open_letter,
                                               .needs = needs,
                                               .record_step = record_step,
                                               .order_drawing = order_drawing,
                                               .record_drawing = record_drawing};

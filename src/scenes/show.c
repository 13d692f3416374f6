#include "scenes/show.h"

#include "base/maths.h"
#include "scenes/show_flock.h"
#include "scenes/show_liquid.h"

#include <stdio.h>

static const float DEGREE = BWI_PI / 180;

const show_kind *show_kind_at(uint32_t index) {
    static const show_kind *const kinds[] = {
        &show_liquid_kind,
        &show_flock,
    };
    return index < sizeof kinds / sizeof(const show_kind *) ? kinds[index] : NULL;
}

const show_kind *show_kind_of(const bw_setup *tree) {
    uint32_t i = 0;
    while (show_kind_at(i) && !bw_setup_find(tree, bw_setup_root(tree), show_kind_at(i)->name).id) {
        i++;
    }
    return show_kind_at(i);
}

// The version comes first, since a later one may have keys that this release would call misspelt.
static void check_version(section *root) {
    uint32_t version = section_whole(root, "version", 1, UINT32_MAX, SHOW_VERSION);
    if (version != SHOW_VERSION) {
        section_refuse(root, "version", BW_ERROR_NEWER_VERSION,
                       "the scene is version %u, and this release reads version %d", version,
                       SHOW_VERSION);
    }
    if (bw_setup_find(root->source->tree, root->value, "garments").id) {
        section_refuse(root, NULL, BW_ERROR_WRONG_TYPE,
                       "it has garments, so it is a model's setup and not a scene");
    }
}

static void check_kind(const show *self, section *root) {
    bw_error names = {0};
    for (uint32_t i = 0; show_kind_at(i); i++) {
        const char *name = show_kind_at(i)->name;
        bwi_error_append(&names, "%s\"%s\"", i > 0 ? " or " : "", name);
        if (section_value(root, name).id && show_kind_at(i) != self->kind) {
            section_refuse(root, name, BW_ERROR_CONFLICT, "the scene has a %s already",
                           self->kind->name);
        }
    }
    if (section_close(root) && !self->kind) {
        section_refuse(root, NULL, BW_ERROR_MISSING, "a scene needs the key %s", names.message);
    }
}

// A flat scene's vectors have two numbers.
static bool read_vector(const show *self, section *object, const char *key, bw_vec3 *vector) {
    float reals[3] = {0};
    bool given = section_reals(object, key, self->kind->flat ? 2 : 3, reals);
    *vector = given ? vec3_load(reals) : *vector;
    return given;
}

static void read_world(show *self, section *world) {
    bw_vec3 vector = {0};
    if (read_vector(self, world, "gravity", &vector)) {
        section_check(world, "gravity", self->world, bw_world_set_gravity(self->world, vector));
    }
    if (read_vector(self, world, "wind", &vector)) {
        section_check(world, "wind", self->world, bw_world_set_wind(self->world, vector));
    }
    float rate = 0;
    if (section_parameter(world, BW_PARAMETERS_WORLD, BW_WORLD_STEP_RATE, &rate)) {
        section_check(world, NULL, self->world,
                      bw_world_set(self->world, BW_WORLD_STEP_RATE, rate));
    }
    section_close(world);
}

static void read_camera(show *self, section *camera) {
    show_view *view = &self->view;
    read_vector(self, camera, "center", &view->center);
    if (section_reals(camera, "size", 2, view->size) &&
        min_float(view->size[0], view->size[1]) < 1e-3f) {
        section_refuse(camera, "size", BW_ERROR_OUT_OF_RANGE, "each side is at least 0.001");
    }
    if (!self->kind->flat) {
        view->yaw = DEGREE * section_real(camera, "yaw", -360, 360, view->yaw / DEGREE);
        view->pitch = DEGREE * section_real(camera, "pitch", -90, 90, view->pitch / DEGREE);
    }
    section_close(camera);
}

static void read_scene(show *self, description *source) {
    section root = section_open(source, bw_setup_root(source->tree));
    check_version(&root);
    (void)snprintf(self->title, sizeof self->title, "%s",
                   section_text(&root, "title", self->kind ? self->kind->name : ""));
    self->duration = section_real(&root, "duration", 0.02f, 3600, 6);
    self->backdrop = section_color(&root, "backdrop", 0x232733ff);
    section world = section_child(&root, "world");
    section camera = section_child(&root, "camera");
    check_kind(self, &root);
    if (!self->kind || source->error.status != BW_OK) {
        return;
    }
    read_world(self, &world);
    section part = section_child(&root, self->kind->name);
    self->kind->build(self, &part);
    if (self->arena.failed) {
        (void)bwi_fail_memory(&source->error);
    }
    section_close(&part);
    read_camera(self, &camera);
}

show *show_create(const bw_setup *tree, const bw_world_def *def, bw_error *error) {
    const bw_world_def plain = bw_world_def_default();
    bwi_arena arena;
    if (bw_setup_status(tree, error) != BW_OK ||
        bwi_arena_init(&arena, def ? def->allocator : NULL, error) != BW_OK) {
        return NULL;
    }
    show *self = bwi_new(&arena, show, 1);
    if (!self) {
        (void)bwi_fail_memory(error);
        return NULL;
    }
    description source = {.tree = tree};
    *self = (show){arena, show_kind_of(tree), .view.size = {10, 10}, .pointer.tool = BW_NONE,
                   .world = bw_world_create(def ? def : &plain, &source.error)};
    if (self->world) {
        read_scene(self, &source);
    }
    if (source.error.status != BW_OK) {
        bwi_error_set(error, source.error.status, "%s", source.error.message);
        show_destroy(self);
        return NULL;
    }
    return self;
}

void show_destroy(show *self) {
    if (self) {
        bw_world_destroy(self->world);
        bwi_arena_free(&self->arena);
    }
}

// Frames are cut where steps end, so a kind sets the same scene for each step at any frame rate.
bw_status show_play(show *self, double seconds, bw_error *error) {
    const double snap = 1e-5; // of a step
    double step = 1.0 / bw_world_get(self->world, BW_WORLD_STEP_RATE);
    double end = self->time + seconds;
    bw_status status = BW_OK;
    while (status == BW_OK && self->time < end - snap * step) {
        double step_end = (floor(self->time / step + snap) + 1) * step;
        double next = step_end < end + snap * step ? step_end : end;
        float piece = (float)(next - self->time);
        self->time = next;
        status = self->kind->advance ? self->kind->advance(self, piece) : BW_OK;
        status = status == BW_OK ? bw_world_step(self->world, piece) : status;
    }
    if (status != BW_OK) {
        bwi_error_set(error, status, "%s", bw_status_meaning(status));
        (void)bw_world_take_error(self->world, error);
    }
    return status;
}

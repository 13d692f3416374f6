#include "scenes/show_liquid.h"

#include "mesh/bounds.h"

#include <string.h>

enum { MOST_ITEMS = 1024, PROP_COLOR = 0x7c869cff };

static const float DEGREE = BWI_PI / 180;
static const float LATEST = 1e6f; // seconds

typedef struct reading {
    show *show;
    liquid_show *state;
    bwi_bounds bounds; // Of all that has been placed.
} reading;

static bw_vec2 read_vec2(section *object, const char *key, bw_vec2 fallback) {
    float reals[2] = {0};
    return section_reals(object, key, 2, reals) ? (bw_vec2){reals[0], reals[1]} : fallback;
}

static float read_angle(section *object, const char *key, float fallback) {
    return DEGREE * section_real(object, key, -1e5f, 1e5f, fallback / DEGREE);
}

static bw_pose2 read_pose(section *object, bw_pose2 fallback) {
    bw_vec2 position = read_vec2(object, "position", fallback.position);
    return (bw_pose2){position, read_angle(object, "angle", fallback.angle)};
}

// A handle of null means that the call which gave it filled the error.
static bool check_created(section *object, uint64_t id, const bw_error *error) {
    return id != 0 || section_refuse(object, NULL, error->status, "%s", error->message);
}

static void read_points(reading *read, section *object, bw_shape2 *shape) {
    section_require(object, "points");
    uint32_t count = section_count(object, "points", BW_MAX_SHAPE2_POINTS);
    bw_vec2 *points = bwi_new(&read->show->arena, bw_vec2, count);
    for (uint32_t i = 0; points && i < count; i++) {
        float reals[2] = {0};
        description_reals(object->source, section_at(object, "points", i), 2, reals);
        points[i] = (bw_vec2){reals[0], reals[1]};
    }
    if (shape->kind != BW_SHAPE2_CAPSULE) {
        shape->points = points;
        shape->point_count = points ? count : 0;
    } else if (points && count == 2) {
        *shape = bw_shape2_capsule(points[0], points[1], shape->radius);
    } else if (!object->missing) {
        section_refuse(object, "points", BW_ERROR_COUNT_MISMATCH,
                       "a capsule has 2 points, and this has %u", count);
    }
}

// With no kind, every shape's keys are allowed, so that the error is about the kind.
static bw_shape2 read_shape(reading *read, section *object) {
    static const char *const kinds[] = {"circle", "capsule", "box", "polygon",
                                        "chain",  "loop",    NULL};
    section_require(object, "shape");
    uint32_t kind = section_choice(object, "shape", kinds, BW_NONE);
    bw_shape2 shape = {.kind = kind == BW_NONE ? BW_SHAPE2_CIRCLE : (bw_shape2_kind)kind,
                       .radius = section_real(object, "radius", 0, DESCRIPTION_LARGEST, 0)};
    if (shape.kind == BW_SHAPE2_CIRCLE || shape.kind == BW_SHAPE2_CAPSULE) {
        section_require(object, "radius");
    }
    if (kind == BW_SHAPE2_BOX || kind == BW_NONE) {
        section_require(object, "size");
        bw_vec2 size = read_vec2(object, "size", (bw_vec2){0});
        shape.half_size = (bw_vec2){size.x / 2, size.y / 2};
    }
    if (kind != BW_SHAPE2_CIRCLE && kind != BW_SHAPE2_BOX) {
        read_points(read, object, &shape);
    }
    return shape;
}

static void hold_in_view(reading *read, bw_pose2 pose, bw_vec2 point, float radius) {
    bw_vec2 place = pose2_point(pose, point);
    read->bounds = bounds_with(read->bounds, vec3(place.x - radius, place.y - radius, 0));
    read->bounds = bounds_with(read->bounds, vec3(place.x + radius, place.y + radius, 0));
}

static void hold_shape_in_view(reading *read, const bw_shape2 *shape, bw_pose2 pose) {
    for (uint32_t i = 0; i < shape->point_count; i++) {
        hold_in_view(read, pose, shape->points[i], shape->radius);
    }
    for (uint32_t i = 0; shape->point_count == 0 && i < 4; i++) {
        bw_vec2 base = i & 1 ? shape->end : shape->center;
        bw_vec2 corner = {base.x + (i & 1 ? 1.0f : -1.0f) * shape->half_size.x,
                          base.y + (i & 2 ? 1.0f : -1.0f) * shape->half_size.y};
        hold_in_view(read, pose, corner, shape->radius);
    }
}

static bw_particle_def read_particle(const reading *read, section *object) {
    bw_particle_def particle = bw_particle_def_default();
    particle.material = (bw_material)section_choice(object, "material", read->state->material_names,
                                                    BW_MATERIAL_WATER);
    read->state->material_mask |= 1U << particle.material % BW_MATERIAL_COUNT;
    particle.color = section_color(object, "color", read->state->colors[particle.material]);
    particle.velocity = read_vec2(object, "velocity", particle.velocity);
    particle.lifetime = section_real(object, "lifetime", 1e-3f, LATEST, particle.lifetime);
    return particle;
}

// A name that is not one of the library's takes the next custom material.
static uint32_t name_material(reading *read, section *materials, const char *name) {
    const char **names = read->state->material_names;
    uint32_t index = 0;
    while (names[index] && strcmp(names[index], name) != 0) {
        index++;
    }
    if (index == BW_MATERIAL_COUNT) {
        section_refuse(materials, name, BW_ERROR_LIMIT,
                       "a scene has at most %d materials of its own",
                       BW_MATERIAL_COUNT - BW_MATERIAL_CUSTOM);
        return BW_NONE;
    }
    names[index] = names[index] ? names[index] : bwi_arena_copy_text(&read->show->arena, name);
    return index;
}

// A new material must say what it is like, or a misspelt name would pass for one.
static void read_material(reading *read, section *materials, const char *name) {
    bw_world *world = read->show->world;
    liquid_show *state = read->state;
    section object = section_child(materials, name);
    uint32_t like = section_choice(&object, "like", state->material_names, BW_NONE);
    bool was_well = object.source->error.status == BW_OK;
    if (like == BW_NONE && !section_find_name(materials, name, state->material_names, "material")) {
        bwi_error_append(was_well ? &object.source->error : NULL,
                         "; a new one needs the key \"like\"");
        return;
    }
    uint32_t index = name_material(read, materials, name);
    if (index == BW_NONE) {
        return;
    }
    like = like == BW_NONE ? index : like;
    if (index >= BW_MATERIAL_CUSTOM && state->colors[like] == 0) {
        section_require(&object, "color");
    }
    state->colors[index] = section_color(&object, "color", state->colors[like]);
    for (uint32_t i = 0; i < bw_parameter_count(BW_PARAMETERS_MATERIAL); i++) {
        bw_material_parameter parameter = (bw_material_parameter)i;
        float value = bw_liquid_get_material(world, state->liquid, (bw_material)like, parameter);
        section_parameter(&object, BW_PARAMETERS_MATERIAL, i, &value);
        section_check(
            &object, NULL, world,
            bw_liquid_set_material(world, state->liquid, (bw_material)index, parameter, value));
    }
    section_close(&object);
}

static void read_materials(reading *read, section *materials) {
    const bw_setup *tree = materials->source->tree;
    for (uint32_t i = 0; i < BW_MATERIAL_CUSTOM; i++) {
        read->state->material_names[i] = bw_material_name((bw_material)i);
    }
    for (uint32_t i = 0; i < bw_setup_count(tree, materials->value); i++) {
        read_material(read, materials, bw_setup_key(tree, bw_setup_at(tree, materials->value, i)));
    }
}

// A key leaves what it does not give as the one before had it.
static void read_path(reading *read, section *object, liquid_prop *prop) {
    uint32_t count = section_count(object, "path", MOST_ITEMS);
    prop->keys = bwi_new(&read->show->arena, prop_key, count + 1);
    if (!prop->keys) {
        return;
    }
    prop->keys[0] = (prop_key){0, prop->pose};
    prop->key_count = count + 1;
    for (uint32_t i = 1; i <= count; i++) {
        section key = section_item(object, "path", i - 1);
        const prop_key *before = &prop->keys[i - 1];
        section_require(&key, "time");
        prop->keys[i].time = section_real(&key, "time", 0, LATEST, 0);
        prop->keys[i].pose = read_pose(&key, before->pose);
        if (section_close(&key) && prop->keys[i].time <= before->time) {
            section_refuse(&key, "time", BW_ERROR_OUT_OF_RANGE, "it must be later than %g s",
                           before->time);
        }
    }
}

static void read_prop(reading *read, section *object, liquid_prop *prop) {
    bw_liquid_collider_def def = bw_liquid_collider_def_default();
    def.shape = prop->shape = read_shape(read, object);
    def.pose = prop->pose = read_pose(object, def.pose);
    def.friction = section_real(object, "friction", 0, 2, def.friction);
    def.groups = section_whole(object, "groups", 0, UINT16_MAX, def.groups);
    prop->color = section_color(object, "color", PROP_COLOR);
    prop->spin = read_angle(object, "spin", 0);
    prop->repeats = section_flag(object, "repeat", false);
    read_path(read, object, prop);
    bw_error error;
    if (section_close(object)) {
        prop->collider =
            bw_liquid_collider_create(read->show->world, read->state->liquid, &def, &error);
        check_created(object, prop->collider.id, &error);
        hold_shape_in_view(read, &def.shape, def.pose);
    }
}

// One that comes later is made and destroyed now, so that its faults show when the scene loads.
static void read_drop(reading *read, section *object, liquid_drop *drop, bool later) {
    bw_world *world = read->show->world;
    drop->def = bw_liquid_group_def_default();
    drop->def.shape = read_shape(read, object);
    drop->def.pose = read_pose(object, drop->def.pose);
    drop->def.angular_velocity = read_angle(object, "spin", 0);
    drop->def.particle = &drop->particle;
    drop->particle = read_particle(read, object);
    drop->time = section_real(object, "start", 0, LATEST, 0);
    drop->made = !later;
    if (!section_close(object)) {
        return;
    }
    bw_error error;
    bw_liquid_group group = bw_liquid_group_create(world, read->state->liquid, &drop->def, &error);
    if (check_created(object, group.id, &error) && later) {
        section_check(object, NULL, world,
                      bw_liquid_group_destroy(world, read->state->liquid, group));
    }
    hold_shape_in_view(read, &drop->def.shape, drop->def.pose);
}

// Later ones are tried first, while the liquid is empty.
static void read_drops(reading *read, section *part) {
    for (int later = 1; later >= 0; later--) {
        for (uint32_t i = 0; i < read->state->drop_count; i++) {
            section object = section_item(part, "groups", i);
            if ((section_real(&object, "start", 0, LATEST, 0) > 0) == later) {
                read_drop(read, &object, &read->state->drops[i], later);
            }
        }
    }
}

static void read_tap(reading *read, section *object, liquid_tap *tap) {
    bw_particle_def particle = read_particle(read, object);
    bw_liquid_emitter_def def = bw_liquid_emitter_def_default();
    section_require(object, "position");
    section_require(object, "velocity");
    def.particle = &particle;
    def.position = tap->position = read_vec2(object, "position", def.position);
    def.width = section_real(object, "width", 0, DESCRIPTION_LARGEST, 3 * read->state->spacing);
    tap->velocity = particle.velocity;
    tap->start = section_real(object, "start", 0, LATEST, 0);
    tap->stop = section_real(object, "stop", tap->start, LATEST, INFINITY);
    bw_error error;
    if (section_close(object)) {
        tap->emitter =
            bw_liquid_emitter_create(read->show->world, read->state->liquid, &def, &error);
        check_created(object, tap->emitter.id, &error);
        hold_in_view(read, (bw_pose2){0}, def.position, def.width / 2);
    }
}

static void read_drain(reading *read, section *object) {
    bw_shape2 shape = read_shape(read, object);
    bw_pose2 pose = {read_vec2(object, "position", (bw_vec2){0}), 0};
    shape.center = pose2_point(pose, shape.center);
    shape.end = pose2_point(pose, shape.end);
    for (uint32_t i = 0; i < shape.point_count; i++) {
        ((bw_vec2 *)shape.points)[i] = pose2_point(pose, shape.points[i]);
    }
    bw_error error;
    if (section_close(object)) {
        bw_liquid_drain drain =
            bw_liquid_drain_create(read->show->world, read->state->liquid, &shape, &error);
        check_created(object, drain.id, &error);
    }
}

static void read_contents(reading *read, section *part) {
    liquid_show *state = read->state;
    bwi_arena *arena = &read->show->arena;
    state->prop_count = section_count(part, "colliders", MOST_ITEMS);
    state->drop_count = section_count(part, "groups", MOST_ITEMS);
    state->tap_count = section_count(part, "emitters", MOST_ITEMS);
    state->props = bwi_new(arena, liquid_prop, state->prop_count);
    state->drops = bwi_new(arena, liquid_drop, state->drop_count);
    state->taps = bwi_new(arena, liquid_tap, state->tap_count);
    if (arena->failed) {
        return;
    }
    for (uint32_t i = 0; i < state->prop_count; i++) {
        section object = section_item(part, "colliders", i);
        read_prop(read, &object, &state->props[i]);
    }
    read_drops(read, part);
    for (uint32_t i = 0; i < state->tap_count; i++) {
        section object = section_item(part, "emitters", i);
        read_tap(read, &object, &state->taps[i]);
    }
    for (uint32_t i = 0; i < section_count(part, "drains", MOST_ITEMS); i++) {
        section object = section_item(part, "drains", i);
        read_drain(read, &object);
    }
}

// Pouring should never stop, so retire_oldest is on by default. It is set after the groups are
// made, so that too many of them are an error.
static void read_parameters(const reading *read, section *part) {
    bw_world *world = read->show->world;
    for (uint32_t i = 0; i < bw_parameter_count(BW_PARAMETERS_LIQUID); i++) {
        float value = 1;
        if (section_parameter(part, BW_PARAMETERS_LIQUID, i, &value) ||
            i == BW_LIQUID_RETIRE_OLDEST) {
            section_check(part, NULL, world,
                          bw_liquid_set(world, read->state->liquid, (bw_liquid_parameter)i, value));
        }
    }
}

static void frame_view(const reading *read) {
    const float margin = 1.1f;
    bw_vec3 size = vec3_sub(read->bounds.upper, read->bounds.lower);
    float least = 20 * read->state->spacing;
    show_view *view = &read->show->view;
    view->center =
        size.x >= 0 ? vec3_lerp(read->bounds.lower, read->bounds.upper, 0.5f) : vec3(0, 0, 0);
    view->size[0] = margin * max_float(size.x, least);
    view->size[1] = margin * max_float(size.y, least);
}

void show_liquid_read(show *self, section *part) {
    liquid_show *state = bwi_new(&self->arena, liquid_show, 1);
    if (!state) {
        return;
    }
    self->state = state;
    bw_liquid_def def = bw_liquid_def_default();
    def.spacing = state->spacing = section_real(part, "spacing", 1e-4f, 100, def.spacing);
    def.capacity = section_whole(part, "capacity", 1, BW_MAX_LIQUID_PARTICLES, def.capacity);
    def.group_capacity = MOST_ITEMS;
    state->resolution = section_real(part, "draw_resolution", 0.05f, 1, 1);
    state->foam_speed = section_real(part, "foam_speed", 0, 1e4f, 300 * def.spacing);
    bw_error error;
    state->liquid = bw_liquid_create(self->world, &def, &error);
    if (!check_created(part, state->liquid.id, &error)) {
        return;
    }
    reading read = {self, state, bounds_empty()};
    section materials = section_child(part, "materials");
    read_materials(&read, &materials);
    read_contents(&read, part);
    read_parameters(&read, part);
    frame_view(&read);
}

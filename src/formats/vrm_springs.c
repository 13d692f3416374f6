// Each frame, VRM keeps 1 - dragForce of a tail's last step, and moves it on by stiffness and by
// gravityPower times the frame's length. At 60 Hz, those are one substep of a chain with no recoil.
#include "formats/vrm_springs.h"

#include "base/error.h"
#include "mesh/skeleton.h"

#include <billow/parameters.h>

#include <stdio.h>
#include <string.h>

#define FRAME_RATE 60.0f
#define EARTH_GRAVITY 9.81f
#define LEAF_TIP 0.07f // In the leaf's own units.
#define SHORTEST_BONE 1e-5f

// A map names each bone, and an object in a setup has at most this many keys.
enum { MOST_BONES = 1024 };

typedef struct setup_writer {
    const vrm_springs *source;
    const bw_skeleton *skeleton;
    bw_setup *setup;
    bw_matrix *rest;        // Each joint in the model's space.
    uint32_t *leaders;      // For each spring, the first one of its cloth.
    const vrm_bone **bones; // Those of the cloth in hand.
    uint32_t bone_count;
    bw_vec3 down; // Its direction of gravity.
} setup_writer;

static bw_vec3 place_of(const setup_writer *self, uint32_t joint) {
    return vec3_load(&self->rest[joint].m[12]);
}

static float tip_length(const setup_writer *self, uint32_t joint) {
    bwi_affine map = bwi_affine_from_matrix(&self->rest[joint]);
    return LEAF_TIP * affine_mean_scale(&map);
}

static float bone_length(const setup_writer *self, const vrm_bone *bone) {
    return bone->tail == BW_NONE
               ? tip_length(self, bone->joint)
               : vec3_distance(place_of(self, bone->joint), place_of(self, bone->tail));
}

static bw_vec3 pull_on(const vrm_bone *bone) {
    return vec3_scale(bone->gravity_direction, bone->gravity_power);
}

// A spring with no weight may join those that hang straight down.
static bw_vec3 gravity_of(const vrm_spring *spring) {
    bw_vec3 sum = vec3(0, 0, 0);
    for (uint32_t i = 0; i < spring->bone_count; i++) {
        sum = vec3_add(sum, pull_on(&spring->bones[i]));
    }
    return vec3_unit_or(sum, vec3(0, -1, 0));
}

static bool has_tips(const vrm_spring *spring) {
    return spring->bones[spring->bone_count - 1].tail == BW_NONE;
}

static bool can_share(const vrm_spring *a, const vrm_spring *b) {
    return a->center == b->center && a->collider_count == b->collider_count &&
           has_tips(a) == has_tips(b) && vec3_distance(gravity_of(a), gravity_of(b)) < 1e-3f &&
           (a->collider_count == 0 ||
            memcmp(a->colliders, b->colliders, a->collider_count * sizeof *a->colliders) == 0);
}

static void choose_leaders(setup_writer *self, uint32_t *sizes) {
    const vrm_spring *springs = self->source->springs;
    for (uint32_t i = 0; i < self->source->spring_count; i++) {
        uint32_t leader = 0;
        while (leader < i && (self->leaders[leader] != leader ||
                              sizes[leader] + springs[i].bone_count > MOST_BONES ||
                              !can_share(&springs[leader], &springs[i]))) {
            leader++;
        }
        self->leaders[i] = leader;
        sizes[leader] += springs[i].bone_count;
    }
}

// A bone of no length has no direction to turn, so it stays rigid.
static void gather_bones(setup_writer *self, uint32_t leader) {
    self->bone_count = 0;
    self->down = gravity_of(&self->source->springs[leader]);
    for (uint32_t i = leader; i < self->source->spring_count; i++) {
        const vrm_spring *spring = &self->source->springs[i];
        for (uint32_t k = 0; self->leaders[i] == leader && k < spring->bone_count; k++) {
            if (bone_length(self, &spring->bones[k]) > SHORTEST_BONE) {
                self->bones[self->bone_count++] = &spring->bones[k];
            }
        }
    }
}

static void write_vector(bw_setup *setup, bw_value parent, const char *key, bw_vec3 v) {
    bw_value list = bw_setup_set_list(setup, parent, key);
    bw_setup_set_number(setup, list, NULL, v.x + 0.0f);
    bw_setup_set_number(setup, list, NULL, v.y + 0.0f);
    bw_setup_set_number(setup, list, NULL, v.z + 0.0f);
}

// Whether `next` starts at the tail of `bone`, with at most bones of no length between.
static bool continues(const setup_writer *self, const vrm_bone *bone, const vrm_bone *next) {
    return bone->tail != BW_NONE &&
           bwi_skeleton_is_within(self->skeleton, next->joint, bone->tail) &&
           vec3_distance(place_of(self, bone->tail), place_of(self, next->joint)) <=
               2 * SHORTEST_BONE;
}

static void write_chains(const setup_writer *self, bw_value garment) {
    bw_setup *setup = self->setup;
    bw_value chains = bw_setup_set_list(setup, garment, "joints");
    bw_value chain = {0};
    for (uint32_t i = 0; i < self->bone_count; i++) {
        const vrm_bone *bone = self->bones[i];
        chain = chain.id ? chain : bw_setup_set_list(setup, chains, NULL);
        bw_setup_set_text(setup, chain, NULL, self->skeleton->names[bone->joint]);
        if (i + 1 == self->bone_count || !continues(self, bone, self->bones[i + 1])) {
            if (bone->tail != BW_NONE) {
                bw_setup_set_text(setup, chain, NULL, self->skeleton->names[bone->tail]);
            }
            chain = (bw_value){0};
        }
    }
    const vrm_bone *last = self->bones[self->bone_count - 1];
    if (last->tail == BW_NONE) {
        bw_setup_set_number(setup, garment, "tip", tip_length(self, last->joint));
    } else {
        bw_setup_set_boolean(setup, garment, "tip", false);
    }
}

static float value_for(const setup_writer *self, const vrm_bone *bone,
                       bw_cloth_parameter parameter) {
    float drag = clamp_float(bone->drag_force, 0, 1);
    float value = FRAME_RATE * drag / (1 - drag / 2);
    if (parameter == BW_CLOTH_ANGLE_FREQUENCY) {
        value = sqrtf(FRAME_RATE * max_float(bone->stiffness, 0) / bone_length(self, bone)) /
                (2 * BWI_PI);
    } else if (parameter == BW_CLOTH_GRAVITY) {
        value = FRAME_RATE * vec3_dot(pull_on(bone), self->down) / EARTH_GRAVITY;
    } else if (parameter == BW_CLOTH_THICKNESS) {
        value = bone->hit_radius;
    }
    return clamp_float(value, 0, bw_parameter_at(BW_PARAMETERS_CLOTH, parameter)->maximum);
}

// The parameter is the largest value, so that changing it scales the whole cloth.
static void write_varying(const setup_writer *self, bw_value garment,
                          bw_cloth_parameter parameter) {
    bw_setup *setup = self->setup;
    const char *name = bw_parameter_at(BW_PARAMETERS_CLOTH, parameter)->name;
    float least = INFINITY;
    float most = 0;
    for (uint32_t i = 0; i < self->bone_count; i++) {
        least = min_float(least, value_for(self, self->bones[i], parameter));
        most = max_float(most, value_for(self, self->bones[i], parameter));
    }
    bw_setup_set_number(setup, bw_setup_find(setup, garment, "parameters"), name, most);
    if (least >= most * 0.9999f) {
        return;
    }
    bw_value maps = bw_setup_find(setup, garment, "maps");
    maps = maps.id ? maps : bw_setup_set_object(setup, garment, "maps");
    bw_value factors = bw_setup_set_object(setup, bw_setup_set_object(setup, maps, name), "joints");
    for (uint32_t i = 0; i < self->bone_count; i++) {
        bw_setup_set_number(setup, factors, self->skeleton->names[self->bones[i]->joint],
                            value_for(self, self->bones[i], parameter) / most);
    }
}

// A centre carries the tails along, so their drag is then against it and not the air.
static void write_parameters(const setup_writer *self, bw_value garment, uint32_t center) {
    static const char *const always_zero[] = {"recoil", "friction", "damping", "drag", "lift"};
    static const char *const inertias[] = {"pose_inertia", "move_inertia", "turn_inertia"};
    bw_setup *setup = self->setup;
    bw_value parameters = bw_setup_set_object(setup, garment, "parameters");
    bw_setup_set_number(setup, parameters, "substeps", 1);
    bw_setup_set_boolean(setup, parameters, "surface_collision", false);
    for (size_t i = 0; i < sizeof always_zero / sizeof *always_zero; i++) {
        bw_setup_set_number(setup, parameters, always_zero[i], 0);
    }
    for (size_t i = 0; center != BW_NONE && i < sizeof inertias / sizeof *inertias; i++) {
        bw_setup_set_number(setup, parameters, inertias[i], 0);
    }
    write_varying(self, garment, center == BW_NONE ? BW_CLOTH_WIND_DRAG : BW_CLOTH_DAMPING);
    write_varying(self, garment, BW_CLOTH_ANGLE_FREQUENCY);
    write_varying(self, garment, BW_CLOTH_GRAVITY);
    write_varying(self, garment, BW_CLOTH_THICKNESS);
}

static void write_collider_name(bw_setup *setup, bw_value parent, const char *key, uint32_t index) {
    char name[32];
    (void)snprintf(name, sizeof name, "vrm_%u", index);
    bw_setup_set_text(setup, parent, key, name);
}

static bw_value list_at_top(bw_setup *setup, const char *key) {
    bw_value list = bw_setup_find(setup, bw_setup_root(setup), key);
    return list.id ? list : bw_setup_set_list(setup, bw_setup_root(setup), key);
}

static void write_cloth(setup_writer *self, uint32_t leader) {
    bw_setup *setup = self->setup;
    const vrm_spring *spring = &self->source->springs[leader];
    gather_bones(self, leader);
    if (self->bone_count == 0) {
        return;
    }
    bw_value garment = bw_setup_set_object(setup, list_at_top(setup, "garments"), NULL);
    write_chains(self, garment);
    if (spring->center != BW_NONE) {
        bw_setup_set_text(setup, garment, "anchor", self->skeleton->names[spring->center]);
    }
    if (vec3_distance(self->down, vec3(0, -1, 0)) > 1e-3f) {
        write_vector(setup, garment, "gravity_direction", self->down);
    }
    bw_value names = bw_setup_set_list(setup, garment, "colliders");
    for (uint32_t i = 0; i < spring->collider_count; i++) {
        write_collider_name(setup, names, NULL, spring->colliders[i]);
    }
    write_parameters(self, garment, spring->center);
}

// A setup measures along a joint's axes in metres, whatever the joint's scale.
static void write_collider(const setup_writer *self, uint32_t index) {
    static const char *const shapes[] = {"sphere", "capsule", "plane"};
    const vrm_collider *collider = &self->source->colliders[index];
    bw_setup *setup = self->setup;
    bwi_affine map = bwi_affine_from_matrix(&self->rest[collider->joint]);
    const bwi_affine scale = {
        .x.x = vec3_length(map.x), .y.y = vec3_length(map.y), .z.z = vec3_length(map.z)};
    bw_value json = bw_setup_set_object(setup, list_at_top(setup, "colliders"), NULL);
    write_collider_name(setup, json, "name", index);
    bw_setup_set_text(setup, json, "shape", shapes[collider->shape]);
    bw_setup_set_text(setup, json, "joint", self->skeleton->names[collider->joint]);
    write_vector(setup, json, "center", affine_vector(&scale, collider->offset));
    if (collider->shape == VRM_PLANE) {
        write_vector(setup, json, "normal", vec3_unit(bwi_affine_normal(&scale, collider->normal)));
        return;
    }
    if (collider->shape == VRM_CAPSULE) {
        write_vector(setup, json, "end", affine_vector(&scale, collider->tail));
    }
    bw_setup_set_number(setup, json, "radius", max_float(collider->radius, 0));
    if (collider->inside) {
        bw_setup_set_boolean(setup, json, "inside", true);
    }
}

static void write_springs(setup_writer *self, bool *met) {
    const vrm_springs *source = self->source;
    bw_setup_set_boolean(self->setup, bw_setup_root(self->setup), "automatic", false);
    for (uint32_t i = 0; i < source->spring_count; i++) {
        if (self->leaders[i] == i) {
            write_cloth(self, i);
        }
        for (uint32_t k = 0; k < source->springs[i].collider_count; k++) {
            met[source->springs[i].colliders[k]] = true;
        }
    }
    for (uint32_t i = 0; i < source->collider_count; i++) {
        if (met[i]) {
            write_collider(self, i);
        }
    }
}

bw_status vrm_springs_add(bw_setup *setup, const vrm_springs *springs, const bw_model *model,
                          bw_error *error) {
    const bw_skeleton *skeleton = bw_model_skeleton(model);
    bwi_arena arena;
    bwi_arena_init(&arena, NULL, NULL);
    size_t bone_count = 0;
    for (uint32_t i = 0; i < springs->spring_count; i++) {
        bone_count += springs->springs[i].bone_count;
    }
    setup_writer self = {springs,
                         skeleton,
                         setup,
                         bwi_new(&arena, bw_matrix, skeleton->joint_count),
                         bwi_new(&arena, uint32_t, springs->spring_count),
                         .bones = bwi_new(&arena, const vrm_bone *, bone_count)};
    uint32_t *sizes = bwi_new(&arena, uint32_t, springs->spring_count);
    bool *met = bwi_new(&arena, bool, springs->collider_count);
    bool ready = self.rest && self.leaders && self.bones && sizes && met;
    if (ready) {
        bw_model_pose_joints(model, skeleton->rest, self.rest, skeleton->joint_count);
        choose_leaders(&self, sizes);
        write_springs(&self, met);
    }
    bwi_arena_free(&arena);
    return ready ? bw_setup_status(setup, error) : bwi_fail_memory(error);
}

bw_setup *vrm_springs_setup(const vrm_springs *springs, const bw_model *model, bw_error *error) {
    bw_setup *setup = bw_setup_create(NULL, error);
    if (setup && vrm_springs_add(setup, springs, model, error) != BW_OK) {
        bw_setup_destroy(setup);
        return NULL;
    }
    return setup;
}

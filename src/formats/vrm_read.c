// Reading VRMC_springBone 1.0 with its extended colliders, and the secondaryAnimation of VRM 0.x.
// Unity writes -1 for a slot that was left empty, so a negative index is nothing.
#include "base/maths.h"
#include "formats/format_limits.h"
#include "formats/gltf_format.h"
#include "formats/vrm.h"
#include "mesh/skeleton.h"

typedef struct spring_reader {
    const gltf_document *document;
    const bw_skeleton *skeleton;
    const json_t *groups;
    bwi_arena *arena;
    bw_error *error;
    vrm_spring *springs;
    uint32_t spring_count;
    vrm_collider colliders[MAX_VRM_COLLIDERS];
    uint32_t collider_groups[MAX_VRM_COLLIDERS]; // In 0.x, where each is in one group.
    uint32_t collider_count;
    vrm_bone *bones; // Room for one on each joint.
    uint32_t bone_count;
    bool *turned; // For each joint.
} spring_reader;

static bw_status read_index(const spring_reader *self, const json_t *value, const char *kind,
                            size_t count, uint32_t *index) {
    double number = json_is_number(value) ? json_number_value(value) : -1;
    if (number >= (double)count) {
        return bwi_fail(self->error, BW_ERROR_BAD_INDEX, "there is no %s %.10g, of %zu", kind,
                        number, count);
    }
    *index = number < 0 ? BW_NONE : (uint32_t)number;
    return BW_OK;
}

static bw_status read_node(const spring_reader *self, const json_t *value, uint32_t *node) {
    return read_index(self, value, "node", self->skeleton->joint_count, node);
}

static float read_float(const json_t *object, const char *key, float fallback) {
    gltf_number(object, key, &fallback);
    return fallback;
}

// A list in 1.0, and an object in 0.x.
static bw_vec3 read_vector(const json_t *object, const char *key, bw_vec3 fallback) {
    const json_t *value = json_object_get(object, key);
    if (json_is_object(value)) {
        return vec3(read_float(value, "x", 0), read_float(value, "y", 0),
                    read_float(value, "z", 0));
    }
    float numbers[3];
    vec3_store(numbers, fallback);
    gltf_numbers(object, key, numbers, 3);
    return vec3_load(numbers);
}

static bw_status add_collider(spring_reader *self, const json_t *owner, const json_t *json,
                              vrm_shape shape) {
    if (self->collider_count == MAX_VRM_COLLIDERS) {
        return bwi_fail(self->error, BW_ERROR_LIMIT, "there are more than %d colliders",
                        MAX_VRM_COLLIDERS);
    }
    vrm_collider *collider = &self->colliders[self->collider_count++];
    *collider = (vrm_collider){.shape = shape,
                               .inside = json_is_true(json_object_get(json, "inside")),
                               .radius = read_float(json, "radius", 0),
                               .offset = read_vector(json, "offset", vec3(0, 0, 0)),
                               .tail = read_vector(json, "tail", vec3(0, 0, 0)),
                               .normal = read_vector(json, "normal", vec3(0, 0, 1))};
    return read_node(self, json_object_get(owner, "node"), &collider->joint);
}

// The plain shape is a stand-in wherever there is an extended one.
static bw_status read_collider(spring_reader *self, const json_t *json) {
    static const char *const shapes[] = {"sphere", "capsule", "plane"};
    const json_t *owners[] = {gltf_extension(json, "VRMC_springBone_extended_collider"), json};
    for (int i = 0; i < 2; i++) {
        for (vrm_shape shape = VRM_SPHERE; shape <= VRM_PLANE; shape++) {
            const json_t *found =
                json_object_get(json_object_get(owners[i], "shape"), shapes[shape]);
            if (found) {
                return add_collider(self, json, found, shape);
            }
        }
    }
    return bwi_fail(self->error, BW_ERROR_MISSING, "it has no sphere, capsule or plane");
}

// Their offsets were left in Unity's space when the nodes were turned into glTF's.
static bw_status read_old_colliders(spring_reader *self, const json_t *group, uint32_t index) {
    const json_t *list = json_object_get(group, "colliders");
    for (size_t i = 0; i < json_array_size(list); i++) {
        bw_status status = add_collider(self, group, json_array_get(list, i), VRM_SPHERE);
        if (status != BW_OK) {
            return status;
        }
        self->colliders[self->collider_count - 1].offset.z *= -1;
        self->collider_groups[self->collider_count - 1] = index;
    }
    return BW_OK;
}

static bw_status mark_group(const spring_reader *self, uint32_t group, bool old, bool *met) {
    for (uint32_t i = 0; old && i < self->collider_count; i++) {
        met[i] = met[i] || self->collider_groups[i] == group;
    }
    const json_t *list = json_object_get(json_array_get(self->groups, group), "colliders");
    for (size_t i = 0; !old && i < json_array_size(list); i++) {
        uint32_t index;
        if (read_index(self, json_array_get(list, i), "collider", self->collider_count, &index) !=
            BW_OK) {
            return BW_ERROR_BAD_INDEX;
        }
        if (index != BW_NONE) {
            met[index] = true;
        }
    }
    return BW_OK;
}

// All of a spring but its bones.
static bw_status read_surroundings(spring_reader *self, const json_t *json, bool old,
                                   vrm_spring *spring) {
    *spring = (vrm_spring){.name = gltf_text(json, old ? "comment" : "name", NULL)};
    bw_status status = read_node(self, json_object_get(json, "center"), &spring->center);
    bool met[MAX_VRM_COLLIDERS] = {0};
    const json_t *groups = json_object_get(json, "colliderGroups");
    for (size_t i = 0; status == BW_OK && i < json_array_size(groups); i++) {
        uint32_t group = BW_NONE;
        status = read_index(self, json_array_get(groups, i), "collider group",
                            json_array_size(self->groups), &group);
        status = group == BW_NONE ? status : mark_group(self, group, old, met);
    }
    uint32_t indices[MAX_VRM_COLLIDERS];
    for (uint32_t i = 0; i < self->collider_count; i++) {
        if (met[i] && self->colliders[i].joint != BW_NONE) {
            indices[spring->collider_count++] = i;
        }
    }
    spring->colliders =
        bwi_arena_copy(self->arena, indices, spring->collider_count, sizeof *indices);
    return spring->colliders ? status : bwi_fail_memory(self->error);
}

// Exporters do list a joint twice. The first spring keeps it.
static void add_bone(spring_reader *self, const json_t *json, bool old, uint32_t joint,
                     uint32_t tail) {
    if (self->turned[joint]) {
        return;
    }
    self->turned[joint] = true;
    self->bones[self->bone_count++] =
        (vrm_bone){.joint = joint,
                   .tail = tail,
                   .stiffness = read_float(json, old ? "stiffiness" : "stiffness", 1),
                   .drag_force = read_float(json, "dragForce", old ? 0.4f : 0.5f),
                   .hit_radius = read_float(json, "hitRadius", 0),
                   .gravity_power = read_float(json, "gravityPower", 0),
                   .gravity_direction = read_vector(json, "gravityDir", vec3(0, -1, 0))};
}

// The spring takes the bones from `first` on, and is dropped if there are none.
static void add_spring(spring_reader *self, vrm_spring spring, uint32_t first) {
    spring.bones = self->bones + first;
    spring.bone_count = self->bone_count - first;
    if (spring.bone_count > 0) {
        self->springs[self->spring_count++] = spring;
    }
}

static bw_status read_spring(spring_reader *self, const json_t *json) {
    vrm_spring spring;
    bw_status status = read_surroundings(self, json, false, &spring);
    const json_t *joints = json_object_get(json, "joints");
    uint32_t first = self->bone_count;
    uint32_t head = BW_NONE;
    for (size_t i = 0; status == BW_OK && i < json_array_size(joints); i++) {
        uint32_t tail = BW_NONE;
        status = read_node(self, json_object_get(json_array_get(joints, i), "node"), &tail);
        if (head != BW_NONE && tail != BW_NONE) {
            if (head == tail || !bwi_skeleton_is_within(self->skeleton, tail, head)) {
                return bwi_fail(self->error, BW_ERROR_CONFLICT,
                                "joints[%zu]: \"%s\" is not below \"%s\"", i,
                                self->skeleton->names[tail], self->skeleton->names[head]);
            }
            add_bone(self, json_array_get(joints, i - 1), false, head, tail);
        }
        head = tail;
    }
    add_spring(self, spring, first);
    return status;
}

static const json_t *children_of(const spring_reader *self, uint32_t node) {
    return json_object_get(gltf_item(self->document, "nodes", node), "children");
}

static void add_old_chain(spring_reader *self, const json_t *json, uint32_t joint) {
    while (joint != BW_NONE && !self->turned[joint]) {
        const json_t *children = children_of(self, joint);
        uint32_t tail = json_array_size(children) > 0 ? gltf_index_at(children, 0) : BW_NONE;
        add_bone(self, json, true, joint, tail);
        joint = tail;
    }
}

static bw_status read_old_group(spring_reader *self, const json_t *json) {
    vrm_spring spring;
    bw_status status = read_surroundings(self, json, true, &spring);
    const json_t *roots = json_object_get(json, "bones");
    for (size_t i = 0; status == BW_OK && i < json_array_size(roots); i++) {
        uint32_t root = BW_NONE;
        status = read_node(self, json_array_get(roots, i), &root);
        uint32_t first = self->bone_count;
        add_old_chain(self, json, root);
        for (uint32_t bone = first; bone < self->bone_count; bone++) {
            const json_t *children = children_of(self, self->bones[bone].joint);
            for (size_t child = 1; child < json_array_size(children); child++) {
                add_old_chain(self, json, gltf_index_at(children, child));
            }
        }
        add_spring(self, spring, first);
    }
    return status;
}

static bw_status read_lists(spring_reader *self, const json_t *extension, bool old) {
    const char *names[] = {old ? "colliderGroups" : "colliders", old ? "boneGroups" : "springs"};
    for (int list = 0; list < 2; list++) {
        const json_t *items = json_object_get(extension, names[list]);
        if (json_array_size(items) > MAX_VRM_SPRINGS) {
            return bwi_fail(self->error, BW_ERROR_LIMIT, "%s: there are %zu, and the limit is %d",
                            names[list], json_array_size(items), MAX_VRM_SPRINGS);
        }
        for (uint32_t i = 0; i < json_array_size(items); i++) {
            const json_t *item = json_array_get(items, i);
            bw_status status = BW_OK;
            if (list == 0) {
                status = old ? read_old_colliders(self, item, i) : read_collider(self, item);
            } else {
                status = old ? read_old_group(self, item) : read_spring(self, item);
            }
            if (status != BW_OK) {
                bwi_error_prefix(self->error, "%s[%u]", names[list], i);
                return status;
            }
        }
    }
    return BW_OK;
}

bw_status vrm_read_springs(const asset *source, bwi_arena *arena, vrm_springs *springs,
                           bw_error *error) {
    *springs = (vrm_springs){0};
    const json_t *root = source->document->json;
    const json_t *extension = gltf_extension(root, "VRMC_springBone");
    bool old = !extension;
    extension =
        old ? json_object_get(gltf_extension(root, "VRM"), "secondaryAnimation") : extension;
    if (!extension) {
        return BW_OK;
    }
    spring_reader *self = bwi_new(arena, spring_reader, 1);
    if (!self) {
        return bwi_fail_memory(error);
    }
    self->document = source->document;
    self->skeleton = bw_model_skeleton(source->model);
    self->groups = json_object_get(extension, "colliderGroups");
    self->arena = arena;
    self->error = error;
    self->springs = bwi_new(arena, vrm_spring, self->skeleton->joint_count);
    self->bones = bwi_new(arena, vrm_bone, self->skeleton->joint_count);
    self->turned = bwi_new(arena, bool, self->skeleton->joint_count);
    bw_status status = arena->failed ? bwi_fail_memory(error) : read_lists(self, extension, old);
    if (status != BW_OK) {
        bwi_error_prefix(error, "%s", old ? "VRM.secondaryAnimation" : "VRMC_springBone");
        return status;
    }
    *springs =
        (vrm_springs){self->spring_count, self->collider_count, self->springs, self->colliders};
    return BW_OK;
}

// What dragging does: it pulls the cloth under the pointer or works a show's tool, and otherwise
// moves the camera.
#include "cli/view.h"

#include "mesh/closest.h"
#include "mesh/skeleton.h"

static const float TURN_ACROSS_WINDOW = 4; // Radians, for a drag as long as the window is high.

static screen_point project(const viewer *self, bw_vec3 point) {
    return camera_project(&self->camera, self->studio.look.width, self->studio.look.height, point);
}

static bw_vec3 unproject(const viewer *self, screen_point point) {
    return camera_unproject(&self->camera, self->studio.look.width, self->studio.look.height,
                            point);
}

// How far along the ray it meets the surface, from either side. It is infinite for a miss.
static float meet_surface(bw_vec3 origin, bw_vec3 ray, const surface *part, bwi_arena *scratch) {
    bwi_triangle_tree tree;
    if (!bwi_triangle_tree_build(&tree, part->positions, part->triangles, part->triangle_count,
                                 scratch)) {
        return INFINITY;
    }
    bwi_affine inward = bwi_affine_inverse(&part->placement);
    bwi_hit hit =
        bwi_cast_ray(&tree, affine_point(&inward, origin), vec3_unit(affine_vector(&inward, ray)));
    return hit.distance * affine_mean_scale(&part->placement);
}

// The mesh under the pointer, or BW_NONE.
static uint32_t pick_mesh(const viewer *self, bw_vec3 *hit) {
    const figure *subject = &self->studio.figure;
    bw_vec3 eye = camera_placement(&self->camera).origin;
    const screen_point pointer = {self->drag.x, self->drag.y, self->camera.distance};
    bw_vec3 ray = vec3_unit(vec3_sub(unproject(self, pointer), eye));
    uint32_t picked = BW_NONE;
    float nearest = INFINITY;
    for (uint32_t mesh = 0; mesh < subject->mesh_count; mesh++) {
        bwi_arena scratch = bwi_arena_sibling(&self->studio.arena);
        float distance = meet_surface(eye, ray, &subject->surfaces[mesh], &scratch);
        bwi_arena_free(&scratch);
        if (distance < nearest) {
            nearest = distance;
            picked = mesh;
            *hit = vec3_add_scaled(eye, ray, distance);
        }
    }
    return picked;
}

// The joint that the mesh follows most, at its vertex nearest to the hit.
static uint32_t joint_under(const viewer *self, uint32_t mesh_index, bw_vec3 hit) {
    const bw_mesh *mesh = bw_model_mesh(self->studio.subject->model, mesh_index);
    const surface *part = &self->studio.figure.surfaces[mesh_index];
    if (mesh->skin_joint_count == 0) {
        return mesh->joint;
    }
    size_t first = 0;
    float nearest = INFINITY;
    for (uint32_t i = 0; i < part->vertex_count; i++) {
        float distance = vec3_distance(affine_point(&part->placement, part->positions[i]), hit);
        first = distance < nearest ? (size_t)i * mesh->influence_count : first;
        nearest = min_float(nearest, distance);
    }
    size_t strongest = first;
    for (size_t i = first; i < first + mesh->influence_count; i++) {
        strongest = mesh->weights[i] > mesh->weights[strongest] ? i : strongest;
    }
    return mesh->skin_joints[mesh->influences[strongest]];
}

// The chains or the bone spring that move a joint, or BW_NONE.
static uint32_t cloth_moving(const bw_outfit *outfit, uint32_t joint) {
    for (uint32_t cloth = 0; cloth < bw_outfit_cloth_count(outfit); cloth++) {
        const bw_cloth_info *info = bw_outfit_cloth(outfit, cloth);
        for (uint32_t i = 0; info->joints && i < info->particle_count; i++) {
            if (bwi_skeleton_is_within(bw_outfit_skeleton(outfit), joint, info->joints[i])) {
                return cloth;
            }
        }
    }
    return BW_NONE;
}

static uint32_t pick_cloth(const viewer *self, bw_vec3 *hit) {
    uint32_t mesh = self->studio.subject->outfit ? pick_mesh(self, hit) : BW_NONE;
    if (mesh == BW_NONE) {
        return BW_NONE;
    }
    uint32_t chains = cloth_moving(self->studio.subject->outfit, joint_under(self, mesh, *hit));
    return chains != BW_NONE ? chains : self->studio.figure.meshes[mesh].cloth;
}

// Takes the moving particle that is nearest to the hit.
static void take_hold(viewer *self, uint32_t cloth_index, bw_vec3 hit) {
    studio *set = &self->studio;
    bwi_arena scratch = bwi_arena_sibling(&set->arena);
    const bw_vec3 *particles = studio_particles(set, cloth_index, &scratch);
    const bw_cloth_info *info = bw_outfit_cloth(self->studio.subject->outfit, cloth_index);
    float nearest = INFINITY;
    for (uint32_t i = 0; particles && i < info->particle_count; i++) {
        if (!info->fixed[i] && vec3_distance(particles[i], hit) < nearest) {
            nearest = vec3_distance(particles[i], hit);
            self->drag.kind = DRAG_CLOTH;
            self->drag.particle = i;
            self->drag.handle = project(self, particles[i]);
        }
    }
    self->drag.cloth = cloth_index;
    bwi_arena_free(&scratch);
}

void viewer_begin_drag(viewer *self, const event *input) {
    viewer_end_drag(self);
    bool main_button = input->button == BUTTON_MAIN;
    self->drag = (drag){main_button ? DRAG_ORBIT : DRAG_PAN, .x = input->x, .y = input->y};
    const show *playing = self->studio.show;
    if (playing && input->button != BUTTON_MIDDLE && playing->kind->tools[input->button]) {
        self->drag.kind = DRAG_TOOL;
        self->drag.tool = input->button;
    }
    if (!playing && self->studio.vulkan) {
        // Picking needs on the CPU what is drawn from the device.
        figure_pose(&self->studio.figure, self->studio.trial, true, NULL);
    }
    bw_vec3 hit = {0};
    uint32_t cloth = !playing && main_button && self->simulated ? pick_cloth(self, &hit) : BW_NONE;
    if (cloth != BW_NONE) {
        take_hold(self, cloth, hit);
    }
}

void viewer_continue_drag(viewer *self, const event *input) {
    drag *held = &self->drag;
    viewpoint *angle = &self->studio.look.angle;
    float right = input->x - held->x;
    float down = input->y - held->y;
    if (held->kind == DRAG_ORBIT) {
        float turn = TURN_ACROSS_WINDOW / (float)self->studio.look.height;
        angle->yaw -= turn * right;
        angle->pitch = clamp_float(angle->pitch + turn * down, -BWI_PI / 2, BWI_PI / 2);
    } else if (held->kind == DRAG_PAN) {
        bw_vec3 from = unproject(self, (screen_point){0, 0, self->camera.distance});
        bw_vec3 to = unproject(self, (screen_point){right, down, self->camera.distance});
        angle->pan = vec3_add(angle->pan, vec3_sub(from, to));
    }
    held->handle.x += right;
    held->handle.y += down;
    held->x = input->x;
    held->y = input->y;
}

static bw_cloth held_cloth(const viewer *self) {
    bw_trial *trial = self->studio.trial;
    return bw_character_cloth(bw_trial_world(trial), bw_trial_character(trial), self->drag.cloth);
}

void viewer_end_drag(viewer *self) {
    if (self->drag.kind == DRAG_CLOTH) {
        bw_cloth_let_go(bw_trial_world(self->studio.trial), held_cloth(self));
    }
    if (self->drag.kind == DRAG_TOOL) {
        self->studio.show->pointer.tool = BW_NONE;
    }
    self->drag.kind = DRAG_NONE;
}

static void move_tool(viewer *self, float seconds) {
    show_pointer *pointer = &self->studio.show->pointer;
    bw_vec3 place =
        unproject(self, (screen_point){self->drag.x, self->drag.y, self->camera.distance});
    bool was_held = pointer->tool == self->drag.tool && seconds > 0;
    pointer->velocity = vec3_scale(vec3_sub(place, pointer->position), was_held ? 1 / seconds : 0);
    pointer->position = place;
    pointer->tool = self->drag.tool;
}

void viewer_pull(viewer *self, float seconds) {
    if (self->drag.kind == DRAG_TOOL) {
        move_tool(self, seconds);
    }
    if (self->drag.kind == DRAG_CLOTH) {
        bw_cloth_grab(
            bw_trial_world(self->studio.trial), held_cloth(self), self->drag.particle,
            space_to_world(&self->studio.stage.space, unproject(self, self->drag.handle)));
    }
}

void viewer_mark_handle(viewer *self) {
    studio *set = &self->studio;
    bwi_arena scratch = bwi_arena_sibling(&set->arena);
    const bw_vec3 *particles =
        self->drag.kind == DRAG_CLOTH ? studio_particles(set, self->drag.cloth, &scratch) : NULL;
    if (particles) {
        const pixel white = pixel_from_hex(0xffffff);
        bw_vec3 handle = unproject(self, self->drag.handle);
        marks_add_line(&set->marks, particles[self->drag.particle], handle, white);
        marks_add_pin(&set->marks, handle, white);
    }
    bwi_arena_free(&scratch);
}

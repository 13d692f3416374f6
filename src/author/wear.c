// Puts an unrigged garment on a rigged body.
#include "author/wear.h"

#include "base/sized.h"
#include "mesh/triangle.h"
#include "model/model.h"

#include <billow/dressing.h>

enum { WEIGHTS = 4 };

typedef struct request {
    bw_model *model;
    const bw_model *garment;
    bw_wear_def def;
    bwi_affine placement; // To the rest space.
    bw_vec3 *normals;     // For each vertex of the garment.
    float *tangents;
} request;

void bw_wear_def_init(bw_wear_def *def, uint32_t size) {
    const bw_wear_def defaults = {.placement = bw_transform_identity(), .clearance = 0.005f};
    bwi_sized_init(def, size, &defaults, sizeof defaults);
}

static bw_matrix *pose_garment(const bw_model *garment, bwi_arena *arena) {
    const bw_skeleton *skeleton = bw_model_skeleton(garment);
    bw_matrix *joints = bwi_new(arena, bw_matrix, skeleton->joint_count);
    if (joints) {
        bw_model_pose_joints(garment, skeleton->rest, joints, skeleton->joint_count);
    }
    return joints;
}

static void append_mesh(bwi_wearing *work, const request *asked, uint32_t index,
                        const bw_matrix *joints, uint32_t *corners) {
    const bw_mesh *mesh = bw_model_mesh(asked->garment, index);
    size_t first = work->vertex_count;
    bw_vertex_layout layout = bw_vertex_layout_default();
    layout.capacity = mesh->vertex_count;
    layout.positions = (bw_output){&work->positions[first].x, sizeof(bw_vec3)};
    layout.normals = (bw_output){&asked->normals[first].x, sizeof(bw_vec3)};
    layout.tangents = (bw_output){asked->tangents + 4 * first, 4 * sizeof(float)};
    bw_model_pose_mesh(asked->garment, index, joints, NULL, &layout);
    for (size_t i = first; i < first + mesh->vertex_count; i++) {
        work->positions[i] = affine_point(&asked->placement, work->positions[i]);
    }
    for (size_t i = 0; i < 3 * (size_t)mesh->triangle_count; i++) {
        corners[i] = work->vertex_count + mesh->triangles[i];
    }
    work->vertex_count += mesh->vertex_count;
}

static bool place_garment(bwi_wearing *work, request *asked) {
    bwi_arena *arena = &work->cook->scratch;
    uint64_t vertex_count = 0;
    uint64_t triangle_count = 0;
    for (uint32_t i = 0; i < bw_model_mesh_count(asked->garment); i++) {
        vertex_count += bw_model_mesh(asked->garment, i)->vertex_count;
        triangle_count += bw_model_mesh(asked->garment, i)->triangle_count;
    }
    if (vertex_count > BWI_MAX_PARTICLES || triangle_count > BWI_MAX_CLOTH_VERTICES) {
        return bwi_refuse(work->cook, (bw_value){0}, BW_ERROR_LIMIT,
                          "a garment to wear has at most %d vertices and %d triangles",
                          BWI_MAX_PARTICLES, BWI_MAX_CLOTH_VERTICES);
    }
    const bw_matrix *joints = pose_garment(asked->garment, arena);
    uint32_t *triangles = bwi_new(arena, uint32_t, 3 * triangle_count);
    work->positions = bwi_new(arena, bw_vec3, vertex_count);
    asked->normals = bwi_new(arena, bw_vec3, vertex_count);
    asked->tangents = bwi_new(arena, float, 4 * vertex_count);
    if (arena->failed) {
        return false;
    }
    asked->placement = bwi_affine_from_transform(&asked->def.placement);
    asked->placement = affine_scale(&asked->placement, work->cook->outfit->unit);
    uint32_t *corners = triangles;
    for (uint32_t i = 0; i < bw_model_mesh_count(asked->garment); i++) {
        append_mesh(work, asked, i, joints, corners);
        corners += 3 * (size_t)bw_model_mesh(asked->garment, i)->triangle_count;
    }
    return bwi_triangle_tree_build(&work->cloth, work->positions, triangles,
                                   (uint32_t)triangle_count, arena);
}

static bool find_body(bwi_wearing *work) {
    bwi_cook *cook = work->cook;
    bwi_surface *body = &work->body.surface;
    if (!bwi_gather_skinned(cook, false, body)) {
        return false;
    }
    // Not along up, which a setup may yet change.
    bw_vec3 size = bounds_size(bounds_of(body->positions, body->vertex_count));
    work->height = max_float(size.y, size.z);
    if (!(work->height > 0)) {
        return bwi_refuse(cook, (bw_value){0}, BW_ERROR_MISSING,
                          "the model has no skinned mesh to take weights from");
    }
    work->turns = bwi_new(&cook->scratch, bwi_affine, bw_model_skeleton(cook->model)->joint_count);
    return work->turns &&
           bwi_triangle_tree_build(&work->body.tree, body->positions, body->triangles,
                                   body->triangle_count, &cook->scratch);
}

static void describe_bounds(bw_error *error, const char *name, bwi_bounds bounds, float unit) {
    bw_vec3 lower = vec3_scale(bounds.lower, 1 / unit);
    bw_vec3 upper = vec3_scale(bounds.upper, 1 / unit);
    bwi_error_append(error, "%s (%.3g, %.3g, %.3g) to (%.3g, %.3g, %.3g)", name, lower.x, lower.y,
                     lower.z, upper.x, upper.y, upper.z);
}

// It has to be of the body's size, and to touch it somewhere without being buried in it.
static bool check_placement(bwi_wearing *work) {
    enum { SAMPLES = 256 };
    bwi_bounds bounds = bounds_of(work->positions, work->vertex_count);
    float size = bounds_diagonal(bounds) / work->height;
    bool is_sized = size > 0.02f && size < 2.5f;
    bool touches = false;
    bool shows = false;
    for (uint32_t i = 0; is_sized && i < work->vertex_count;
         i += 1 + work->vertex_count / SAMPLES) {
        touches |=
            bwi_closest_point(&work->body.tree, work->positions[i]).distance < work->height / 20;
        shows |= !bwi_body_contains(&work->body, work->positions[i]);
    }
    if (touches && (shows || size > 0.1f)) {
        return true;
    }
    bw_error *error = &work->cook->error;
    const bwi_surface *body = &work->body.surface;
    bwi_error_set(error, BW_ERROR_OUT_OF_RANGE, "the garment is not on the body: ");
    describe_bounds(error, "it is placed from", bounds, work->cook->outfit->unit);
    describe_bounds(error, ", and the body reaches from",
                    bounds_of(body->positions, body->vertex_count), work->cook->outfit->unit);
    return false;
}

// Back from the garment's own pose to the bind pose.
static void unpose(const bwi_wearing *work, const request *asked) {
    for (size_t i = 0; i < work->vertex_count; i++) {
        bwi_affine turn = wearing_turn(work, &work->skins[i]);
        bwi_affine back = bwi_affine_inverse(&turn);
        bwi_affine whole = affine_multiply(&back, &asked->placement);
        float *tangent = asked->tangents + 4 * i;
        work->positions[i] = affine_point(&back, work->positions[i]);
        asked->normals[i] = vec3_unit(bwi_affine_normal(&whole, asked->normals[i]));
        vec3_store(tangent, vec3_unit(affine_vector(&whole, vec3_load(tangent))));
    }
}

// A mesh with no vertices yet, whose skin has each joint that the garment follows.
static bw_mesh share_skin(const bwi_wearing *work, uint16_t *slot_of_joint) {
    bwi_cook *cook = work->cook;
    uint32_t joint_count = bw_model_skeleton(cook->model)->joint_count;
    uint32_t *joints = bwi_new(&cook->scratch, uint32_t, joint_count);
    bw_matrix *binds = bwi_new(&cook->scratch, bw_matrix, joint_count);
    bw_mesh mesh = bw_mesh_default();
    mesh.joint = bw_model_mesh(cook->model, work->body.surface.meshes[0])->joint;
    mesh.skin_joints = joints;
    mesh.inverse_binds = binds;
    mesh.influence_count = WEIGHTS;
    for (size_t i = 0; i < WEIGHTS * (size_t)work->vertex_count; i++) {
        const bwi_blend *skin = &work->skins[i / WEIGHTS];
        slot_of_joint[skin->sources[i % WEIGHTS < skin->count ? i % WEIGHTS : 0]] = 1;
    }
    for (uint32_t joint = 0; joints && binds && joint < joint_count; joint++) {
        if (slot_of_joint[joint]) {
            bwi_affine bind = affine_scale(&cook->stance.joints[joint], 1 / cook->outfit->unit);
            bwi_affine inverse = bwi_affine_inverse(&bind);
            slot_of_joint[joint] = (uint16_t)mesh.skin_joint_count;
            binds[mesh.skin_joint_count] = bwi_affine_to_matrix(&inverse);
            joints[mesh.skin_joint_count++] = joint;
        }
    }
    return mesh;
}

static bool add_meshes(const bwi_wearing *work, const request *asked) {
    bwi_arena *arena = &work->cook->scratch;
    uint16_t *slot_of_joint =
        bwi_new(arena, uint16_t, bw_model_skeleton(asked->model)->joint_count);
    uint16_t *slots = bwi_new(arena, uint16_t, WEIGHTS * (size_t)work->vertex_count);
    float *weights = bwi_new(arena, float, WEIGHTS *(size_t)work->vertex_count);
    if (arena->failed) {
        return false;
    }
    bw_mesh mesh = share_skin(work, slot_of_joint);
    for (size_t vertex = 0; vertex < work->vertex_count; vertex++) {
        for (size_t i = 0; i < work->skins[vertex].count; i++) {
            slots[WEIGHTS * vertex + i] = slot_of_joint[work->skins[vertex].sources[i]];
            weights[WEIGHTS * vertex + i] = work->skins[vertex].weights[i];
        }
    }
    bool ok = !arena->failed;
    for (size_t i = 0, first = 0; ok && i < bw_model_mesh_count(asked->garment); i++) {
        const bw_mesh *given = bw_model_mesh(asked->garment, (uint32_t)i);
        mesh.name = given->name;
        mesh.material = given->material;
        mesh.vertex_count = given->vertex_count;
        mesh.triangle_count = given->triangle_count;
        mesh.triangles = given->triangles;
        mesh.uvs = given->uvs;
        mesh.colors = given->colors;
        mesh.positions.data = &work->positions[first].x;
        mesh.normals.data = &asked->normals[first].x;
        mesh.tangents.data = given->tangents.data ? asked->tangents + 4 * first : NULL;
        mesh.influences = slots + WEIGHTS * first;
        mesh.weights = weights + WEIGHTS * first;
        ok = bw_model_add_mesh(asked->model, &mesh, &work->cook->error) == BW_OK;
        first += given->vertex_count;
    }
    return ok;
}

static bool wear(bwi_cook *cook, void *user) {
    request *asked = user;
    bwi_wearing work = {.cook = cook};
    bw_humanoid humanoid;
    if (!bwi_study_humanoid(cook, asked->def.humanoid, &humanoid) || !find_body(&work) ||
        !place_garment(&work, asked) || !check_placement(&work)) {
        return false;
    }
    bwi_wear_turn_arms(&work, &humanoid);
    float clearance = asked->def.clearance * work.height;
    if ((clearance > 0 && !bwi_wear_ease(&work, clearance)) || !bwi_wear_weigh(&work)) {
        return false;
    }
    unpose(&work, asked);
    // Raising an arm again brings other skin to the surface.
    if (clearance > 0 && work.is_turned && !(find_body(&work) && bwi_wear_ease(&work, clearance))) {
        return false;
    }
    for (uint32_t i = 0; i < work.vertex_count; i++) {
        work.positions[i] = vec3_scale(work.positions[i], 1 / cook->outfit->unit);
    }
    return add_meshes(&work, asked);
}

static bw_status check_request(const request *asked, bw_error *error) {
    const bw_transform *placement = &asked->def.placement;
    if (!asked->model || !asked->garment) {
        return bwi_fail(error, BW_ERROR_NULL_ARGUMENT, "wearing needs a model and a garment");
    }
    if (asked->model == asked->garment) {
        return bwi_fail(error, BW_ERROR_CONFLICT, "a model cannot wear itself");
    }
    if (bw_model_mesh_count(asked->garment) == 0) {
        return bwi_fail(error, BW_ERROR_MISSING, "the garment has no meshes");
    }
    if (!bwi_transform_is_finite(placement)) {
        return bwi_fail(error, BW_ERROR_NOT_FINITE, "the placement is not finite");
    }
    if (!(min_float(placement->scale.x, min_float(placement->scale.y, placement->scale.z)) > 0)) {
        return bwi_fail(error, BW_ERROR_OUT_OF_RANGE, "the placement's scale has to be above 0");
    }
    if (!(asked->def.clearance >= 0 && asked->def.clearance <= 0.05f)) {
        return bwi_fail(error, BW_ERROR_OUT_OF_RANGE, "the clearance is %g, outside 0 to 0.05",
                        asked->def.clearance);
    }
    return BW_OK;
}

bw_status bw_model_wear(bw_model *model, const bw_model *garment, const bw_wear_def *def,
                        bw_error *error) {
    request asked = {model, garment, .def = bw_wear_def_default()};
    bw_status status = def ? bwi_sized_read(&asked.def, def, "bw_wear_def", error) : BW_OK;
    if (status == BW_OK) {
        status = check_request(&asked, error);
    }
    if (status != BW_OK) {
        return status;
    }
    uint32_t mesh_count = bw_model_mesh_count(model);
    status = bwi_cook_study(model, NULL, wear, &asked, error);
    if (status != BW_OK) {
        bwi_model_truncate(model, mesh_count);
    }
    return status;
}

// Skinning: particles follow bones, and render vertices follow particles or bones.
#include "author/stages.h"

#include "author/proxy.h"
#include "author/values.h"
#include "mesh/triangle.h"
#include "mesh/weld.h"

// While a drawn vertex is bound, each of its sources has its cloth's number above these bits.
enum { SOURCE_BITS = 22 };

// A garment that has the mesh in hand.
typedef struct sharer {
    uint32_t cloth;
    const bwi_blend *follows; // From the mesh's first vertex.
} sharer;

typedef struct binder {
    bwi_cook *cook;
    const bwi_garment *garment;
    bwi_bone *bones;
    uint32_t bone_count;
    uint32_t *newest_bone;     // For each joint, plus 1; 0 for none.
    uint32_t **bones_of_slots; // By mesh of the model and then by slot, likewise.
    sharer *sharers;           // The first is this garment.
    uint32_t sharer_count;
    bool follows_strongest;
    const uint32_t *welds;  // For each drawn vertex, the first at its position.
    const bw_vec3 *normals; // For each drawn vertex, from the triangles.
} binder;

static bool same_map(const bwi_affine *a, const bwi_affine *b) {
    bwi_affine difference = affine_add_scaled(a, b, -1);
    return affine_mean_scale(&difference) == 0 && vec3_length(difference.origin) == 0;
}

// Meshes share a bone where they share a joint and its inverse bind.
static uint32_t bone_of_slot(binder *work, uint32_t model_mesh, uint32_t slot) {
    const bw_mesh *mesh = bw_model_mesh(work->cook->model, model_mesh);
    bwi_affine to_mesh = bwi_affine_inverse(&work->cook->stance.meshes[model_mesh]);
    bwi_affine to_joint = bwi_mesh_inverse_bind(mesh, slot);
    bwi_bone bone = {mesh_slot_joint(mesh, slot), affine_multiply(&to_joint, &to_mesh)};
    uint32_t newest = work->newest_bone[bone.joint];
    if (newest && same_map(&work->bones[newest - 1].inverse_bind, &bone.inverse_bind)) {
        return newest - 1;
    }
    work->bones[work->bone_count++] = bone;
    work->newest_bone[bone.joint] = work->bone_count;
    return work->bone_count - 1;
}

// The sources are bones, numbered from `first_bone`.
static bwi_blend follow_bones(binder *work, const bwi_surface *surface, uint32_t vertex,
                              uint32_t first_bone) {
    uint32_t part = bwi_surface_part(surface, vertex);
    const bw_mesh *mesh = bw_model_mesh(work->cook->model, surface->meshes[part]);
    uint32_t *known = work->bones_of_slots[surface->meshes[part]];
    bwi_blend slots = bwi_mesh_skin(mesh, vertex - surface->first_vertex[part]);
    bwi_blend bones = {0};
    for (uint32_t i = 0; i < slots.count; i++) {
        uint32_t slot = slots.sources[i];
        if (!known[slot]) {
            known[slot] = 1 + bone_of_slot(work, surface->meshes[part], slot);
        }
        bwi_blend_add(&bones, first_bone + known[slot] - 1, slots.weights[i]);
    }
    return bones;
}

// Adds what each garment that has the mesh asks of one of its vertices, and returns the weight.
static float follow_cloths(const binder *work, uint32_t vertex, bwi_blend *blend) {
    float total = 0;
    for (uint32_t i = 0; i < work->sharer_count; i++) {
        const bwi_blend *share = &work->sharers[i].follows[vertex];
        for (uint32_t k = 0; k < share->count; k++) {
            bwi_blend_add(blend, work->sharers[i].cloth << SOURCE_BITS | share->sources[k],
                          share->weights[k]);
            total += share->weights[k];
        }
    }
    return total;
}

// A vertex that follows its strongest keeps the whole of its skinning if the cloths have less than
// half of it, so that it stays with the body.
static bwi_blend bind_vertex(binder *work, uint32_t first, uint32_t vertex) {
    bwi_blend blend = {0};
    float skinned = 1 - follow_cloths(work, vertex, &blend);
    if (work->follows_strongest) {
        blend.count = skinned <= 0.5f;
        skinned = blend.count ? 0 : 1;
    }
    if (skinned > 1e-5f) {
        uint32_t first_bone =
            work->sharers[0].cloth << SOURCE_BITS | work->garment->pattern->info.particle_count;
        bwi_blend bones = follow_bones(work, &work->garment->drawn, first + vertex, first_bone);
        bwi_blend_mix(&blend, &bones, skinned);
    }
    if (work->garment->proxy) {
        blend.count = min_u32(blend.count, BWI_PROXY_INFLUENCES);
    }
    bwi_blend_normalise(&blend);
    return blend;
}

// Pads each blend to the longest with its first source, at no weight. `cloths` may be null.
static bwi_influences pack_blends(const bwi_blend *blends, uint32_t count, const uint32_t **cloths,
                                  bwi_arena *arena) {
    uint32_t width = 1;
    for (uint32_t i = 0; i < count; i++) {
        width = max_u32(width, blends[i].count);
    }
    uint32_t *sources = bwi_new(arena, uint32_t, (size_t)count * width);
    float *weights = bwi_new(arena, float, (size_t)count *width);
    uint32_t *owners = cloths ? bwi_new(arena, uint32_t, (size_t)count * width) : NULL;
    for (size_t i = 0; sources && weights && i < (size_t)count * width; i++) {
        const bwi_blend *blend = &blends[i / width];
        bool is_used = i % width < blend->count;
        uint32_t source = blend->sources[is_used ? i % width : 0];
        sources[i] = source % (1U << SOURCE_BITS);
        weights[i] = is_used ? blend->weights[i % width] : 0;
        if (owners) {
            owners[i] = source >> SOURCE_BITS;
        }
    }
    if (cloths) {
        *cloths = owners;
    }
    return (bwi_influences){width, sources, weights};
}

// Smooth across split seams, while a back face keeps to its own side.
static bw_vec3 *compute_normals(const bwi_surface *surface, const uint32_t *welds,
                                bwi_arena *arena) {
    bw_vec3 *own = bwi_new(arena, bw_vec3, surface->vertex_count);
    bw_vec3 *shared = bwi_new(arena, bw_vec3, surface->vertex_count);
    if (!own || !shared) {
        return NULL;
    }
    for (uint32_t corner = 0; corner < 3 * surface->triangle_count; corner++) {
        uint32_t vertex = surface->triangles[corner];
        bw_vec3 face = triangle_cross(surface->positions, surface->triangles + corner - corner % 3);
        bw_vec3 *sum = &shared[welds[vertex]];
        own[vertex] = vec3_add(own[vertex], face);
        *sum = vec3_add_scaled(*sum, face, vec3_dot(*sum, face) < 0 ? -1.0f : 1);
    }
    for (uint32_t vertex = 0; vertex < surface->vertex_count; vertex++) {
        bw_vec3 normal = vec3_unit_or(shared[welds[vertex]], vec3(0, 1, 0));
        own[vertex] = vec3_scale(normal, vec3_dot(normal, own[vertex]) < 0 ? -1.0f : 1);
    }
    return own;
}

static bool copy_directions(const binder *work, uint32_t part, bwi_binding *binding) {
    const bwi_surface *drawn = &work->garment->drawn;
    const bw_mesh *mesh = bw_model_mesh(work->cook->model, drawn->meshes[part]);
    const bwi_affine *placed = &work->cook->stance.meshes[drawn->meshes[part]];
    bwi_affine map = affine_scale(placed, 1 / max_float(affine_mean_scale(placed), 1e-18f));
    bwi_arena *arena = &work->cook->outfit->arena;
    bw_vec3 *normals = bwi_new(arena, bw_vec3, mesh->vertex_count);
    float *tangents = mesh->tangents.data ? bwi_new(arena, float, 4 * mesh->vertex_count) : NULL;
    for (size_t i = 0; normals && i < mesh->vertex_count; i++) {
        bw_vec3 given = bwi_affine_normal(&map, bwi_mesh_normal(mesh, (uint32_t)i));
        normals[i] = vec3_unit_or(given, work->normals[drawn->first_vertex[part] + i]);
        if (tangents) {
            const float *tangent = mesh->tangents.data + 4 * i;
            bw_vec3 direction = affine_vector(&map, vec3_load(tangent));
            vec3_store(tangents + 4 * i, vec3_unit_or(direction, vec3_perpendicular(normals[i])));
            tangents[4 * i + 3] = (tangent[3] < 0) != (affine_determinant(&map) < 0) ? -1.0f : 1;
        }
    }
    binding->normals = normals;
    binding->tangents = tangents;
    return cook_has_memory(work->cook);
}

static void find_sharers(binder *work, uint32_t mesh) {
    work->sharer_count = 0;
    for (uint32_t cloth = 0; cloth < work->cook->garment_count; cloth++) {
        const bwi_garment *other = &work->cook->garments[cloth];
        uint32_t part = bwi_surface_find(&other->drawn, mesh);
        if (part != BW_NONE) {
            work->sharers[work->sharer_count++] =
                (sharer){cloth, other->follows + other->drawn.first_vertex[part]};
        }
    }
}

static bool bind_mesh(binder *work, uint32_t part, bwi_binding *binding) {
    const bwi_surface *drawn = &work->garment->drawn;
    const bw_mesh *mesh = bw_model_mesh(work->cook->model, drawn->meshes[part]);
    uint32_t first = drawn->first_vertex[part];
    bwi_arena *arena = &work->cook->outfit->arena;
    bwi_blend *blends = bwi_new(&work->cook->scratch, bwi_blend, mesh->vertex_count);
    if (!blends) {
        return false;
    }
    find_sharers(work, drawn->meshes[part]);
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        blends[i] = bind_vertex(work, first, i);
    }
    binding->info = (bw_cloth_mesh_info){sizeof binding->info, drawn->meshes[part],
                                         .vertex_count = mesh->vertex_count};
    binding->info.name = bwi_arena_copy_text(arena, mesh->name);
    binding->info.material = bwi_arena_copy_text(arena, mesh->material);
    binding->positions =
        bwi_arena_copy(arena, drawn->positions + first, mesh->vertex_count, sizeof(bw_vec3));
    binding->influences = pack_blends(blends, mesh->vertex_count,
                                      work->sharer_count > 1 ? &binding->cloths : NULL, arena);
    bwi_arena_release(&work->cook->scratch, blends);
    return copy_directions(work, part, binding);
}

// A proxy with no skin of its own has the drawn cloth's, at its origins.
static bwi_blend skin_point(binder *work, uint32_t point) {
    const bwi_garment *garment = work->garment;
    const bwi_proxy *proxy = garment->proxy;
    if (!proxy) {
        return follow_bones(work, &garment->drawn, garment->vertex_of_point[point], 0);
    }
    if (proxy->own_skin) {
        return follow_bones(work, &garment->own_proxy, proxy->own_skin[point], 0);
    }
    const bwi_origin *origin = &proxy->origins[point];
    bwi_blend blend = {0};
    for (int corner = 0; corner < 3; corner++) {
        uint32_t vertex = proxy->detail.vertex_of_point[origin->points[corner]];
        bwi_blend bones = follow_bones(work, &garment->drawn, vertex, 0);
        bwi_blend_mix(&blend, &bones, origin->weights[corner]);
    }
    bwi_blend_normalise(&blend);
    return blend;
}

static bool skin_particles(binder *work) {
    const bwi_garment *garment = work->garment;
    uint32_t count = garment->pattern->info.particle_count;
    bwi_blend *blends = bwi_new(&work->cook->scratch, bwi_blend, count);
    if (!blends) {
        return false;
    }
    for (uint32_t particle = 0; particle < count; particle++) {
        blends[particle] = skin_point(work, garment->point_of_particle[particle]);
    }
    garment->pattern->skin = pack_blends(blends, count, NULL, &work->cook->outfit->arena);
    bwi_arena_release(&work->cook->scratch, blends);
    return true;
}

// Returns how many slots the surface's meshes have.
static size_t prepare_slots(binder *work, const bwi_surface *surface) {
    size_t total = 0;
    for (uint32_t part = 0; work->bones_of_slots && part < surface->mesh_count; part++) {
        uint32_t count = mesh_slot_count(bw_model_mesh(work->cook->model, surface->meshes[part]));
        work->bones_of_slots[surface->meshes[part]] =
            bwi_new(&work->cook->scratch, uint32_t, count);
        total += count;
    }
    return total;
}

static bool start_binder(binder *work) {
    const bwi_surface *drawn = &work->garment->drawn;
    bwi_arena *scratch = &work->cook->scratch;
    work->bones_of_slots = bwi_new(scratch, uint32_t *, bw_model_mesh_count(work->cook->model));
    size_t slots = prepare_slots(work, drawn);
    slots += prepare_slots(work, &work->garment->own_proxy);
    work->bones = bwi_new(scratch, bwi_bone, slots);
    work->newest_bone = bwi_new(scratch, uint32_t, work->cook->outfit->skeleton.view.joint_count);
    work->welds = bwi_weld(drawn->positions, drawn->vertex_count, drawn->tolerance, scratch);
    work->normals = work->welds ? compute_normals(drawn, work->welds, scratch) : NULL;
    work->sharers = bwi_new(scratch, sharer, work->cook->garment_count);
    return work->normals && cook_has_memory(work->cook);
}

bool bwi_bind(bwi_cook *cook, bwi_garment *garment) {
    static const char *const choices[] = {"blend", "strongest", NULL};
    bwi_pattern *pattern = garment->pattern;
    bwi_arena *arena = &cook->outfit->arena;
    bwi_binding *bindings = bwi_new(arena, bwi_binding, garment->drawn.mesh_count);
    uint32_t choice = 0;
    bool ok = bwi_read_choice(cook, value_of(cook, garment->value, "binding"), choices, &choice);
    binder work = {.cook = cook, .garment = garment, .follows_strongest = choice == 1};
    ok = ok && bindings && start_binder(&work) && skin_particles(&work);
    for (uint32_t part = 0; ok && part < garment->drawn.mesh_count; part++) {
        if (bwi_drawer_of(cook, garment->drawn.meshes[part]) == garment) {
            ok = bind_mesh(&work, part, &bindings[pattern->info.mesh_count++]);
        }
    }
    pattern->bindings = bindings;
    pattern->bone_count = work.bone_count;
    pattern->bones = bwi_arena_copy(arena, work.bones, work.bone_count, sizeof *work.bones);
    return ok && cook_has_memory(cook);
}

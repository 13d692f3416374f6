// The rules that say which vertices are fixed, riding or left out, or in a spring's region.
#include "author/stages.h"

#include "author/colliders.h"
#include "author/paint.h"
#include "author/proxy.h"
#include "author/values.h"

// The keys of a rule, other than those that list vertices.
typedef struct conditions {
    float above;
    float below;
    uint32_t joint;
    bool asks_seams;
    bool seams;
    bool asks_inside;
    bwi_outfit_collider inside;
    float *paint; // Null, or for each vertex.
    bool connected;
    bool invert;
} conditions;

static bool read_conditions(bwi_cook *cook, bw_value rule, conditions *asked) {
    static const char *const keys[] = {"vertices", "mesh",      "above",  "below",
                                       "inside",   "joint",     "seams",  "color",
                                       "texture",  "connected", "invert", NULL};
    const float far = BWI_MAX_COORDINATE;
    bw_value seams = value_of(cook, rule, "seams");
    bw_value inside = value_of(cook, rule, "inside");
    *asked = (conditions){.above = -far,
                          .below = far,
                          .joint = BW_NONE,
                          .asks_seams = seams.id != 0,
                          .asks_inside = inside.id != 0};
    if (!bwi_expect_keys(cook, rule, keys)) {
        return false;
    }
    if (value_count(cook, rule) == 0) {
        return bwi_refuse(cook, rule, BW_ERROR_MISSING, "a rule needs at least one key");
    }
    return bwi_read_real(cook, value_of(cook, rule, "above"), -far, far, &asked->above) &&
           bwi_read_real(cook, value_of(cook, rule, "below"), -far, far, &asked->below) &&
           bwi_read_joint(cook, value_of(cook, rule, "joint"), &asked->joint) &&
           bwi_read_boolean(cook, seams, &asked->seams) &&
           bwi_read_boolean(cook, value_of(cook, rule, "connected"), &asked->connected) &&
           bwi_read_boolean(cook, value_of(cook, rule, "invert"), &asked->invert) &&
           (!inside.id || bwi_read_collider(cook, inside, &cook->scratch, &asked->inside));
}

static float weight_on_joint(const bwi_blend *skin, uint32_t joint) {
    for (uint32_t i = 0; i < skin->count; i++) {
        if (skin->sources[i] == joint) {
            return skin->weights[i];
        }
    }
    return 0;
}

static bool meets_place(const bwi_cook *cook, const conditions *asked, bw_vec3 position,
                        float tolerance) {
    float height = vec3_dot(position, cook->outfit->up);
    return height >= asked->above - tolerance && height <= asked->below + tolerance &&
           (!asked->asks_inside ||
            bwi_collider_distance(cook, &asked->inside, position) <= tolerance);
}

static bool meets(const bwi_cook *cook, const bwi_garment *garment, const conditions *asked,
                  uint32_t vertex) {
    const bwi_surface *surface = &garment->drawn;
    if (!meets_place(cook, asked, surface->positions[vertex], surface->tolerance) ||
        (asked->paint && asked->paint[vertex] < 0.5f)) {
        return false;
    }
    if (asked->asks_seams && garment->seams[garment->point_of_vertex[vertex]] != asked->seams) {
        return false;
    }
    if (asked->joint == BW_NONE) {
        return true;
    }
    bwi_blend skin = bwi_surface_skin(cook, surface, vertex);
    return weight_on_joint(&skin, asked->joint) >= 0.5f;
}

// Lists the vertices of the meshes that a rule names, or of them all.
static bool list_vertices(bwi_cook *cook, const bwi_surface *surface, bw_value selectors,
                          uint32_t *vertices, uint32_t *count) {
    uint32_t *meshes = NULL;
    uint32_t mesh_count = surface->mesh_count;
    if (selectors.id && !bwi_select_meshes(cook, selectors, &meshes, &mesh_count)) {
        return false;
    }
    *count = 0;
    for (uint32_t i = 0; i < mesh_count; i++) {
        uint32_t part = meshes ? bwi_surface_find(surface, meshes[i]) : i;
        if (meshes && part == BW_NONE) {
            const bw_mesh *mesh = bw_model_mesh(cook->model, meshes[i]);
            return bwi_refuse(cook, selectors, BW_ERROR_CONFLICT,
                              "the garment does not simulate \"%.100s:%.100s\"", mesh->name,
                              mesh->material);
        }
        for (uint32_t v = surface->first_vertex[part]; v < surface->first_vertex[part + 1]; v++) {
            vertices[(*count)++] = v;
        }
    }
    bwi_arena_release(&cook->scratch, meshes);
    return true;
}

static bool read_vertex(bwi_cook *cook, bw_value value, uint32_t count, uint32_t *number) {
    if (!bwi_read_whole(cook, value, UINT32_MAX, number)) {
        return false;
    }
    return *number < count || bwi_refuse(cook, value, BW_ERROR_BAD_INDEX,
                                         "there is no vertex %u, of %u", *number, count);
}

static void take_whole_pieces(const bwi_pieces *pieces, bool *taken) {
    for (uint32_t piece = 0; piece < pieces->count; piece++) {
        const uint32_t *first = pieces->first_vertex + piece;
        bool any = false;
        for (uint32_t i = first[0]; i < first[1]; i++) {
            any |= taken[pieces->vertices[i]];
        }
        for (uint32_t i = first[0]; i < first[1]; i++) {
            taken[pieces->vertices[i]] = any;
        }
    }
}

// `taken` has a flag for each point, which starts false and is left so.
static bool apply_rule(bwi_cook *cook, bwi_garment *garment, bw_value rule, bwi_role role,
                       uint32_t *vertices, bool *taken) {
    bw_value numbers = value_of(cook, rule, "vertices");
    conditions asked;
    uint32_t count = 0;
    if (!read_conditions(cook, rule, &asked) ||
        !bwi_read_paint(cook, garment, rule, &asked.paint) ||
        !bwi_expect(cook, numbers, BW_VALUE_LIST) ||
        !list_vertices(cook, &garment->drawn, value_of(cook, rule, "mesh"), vertices, &count)) {
        return false;
    }
    for (uint32_t i = 0; i < (numbers.id ? value_count(cook, numbers) : count); i++) {
        uint32_t number = i;
        if (numbers.id && !read_vertex(cook, value_at(cook, numbers, i), count, &number)) {
            return false;
        }
        uint32_t vertex = vertices[number];
        taken[garment->point_of_vertex[vertex]] |= meets(cook, garment, &asked, vertex);
    }
    if (asked.connected) {
        take_whole_pieces(&garment->pieces, taken);
    }
    for (uint32_t point = 0; point < garment->topology.vertex_count; point++) {
        garment->roles[point] = taken[point] != asked.invert ? role : garment->roles[point];
        taken[point] = false;
    }
    return true;
}

static bool apply_rules(bwi_cook *cook, bwi_garment *garment, bw_value rules, bwi_role role) {
    bool *taken = bwi_new(&cook->scratch, bool, garment->topology.vertex_count);
    uint32_t *vertices = bwi_new(&cook->scratch, uint32_t, garment->drawn.vertex_count);
    bool ok = cook_has_memory(cook) && bwi_expect(cook, rules, BW_VALUE_LIST);
    for (uint32_t i = 0; ok && i < value_count(cook, rules); i++) {
        ok = apply_rule(cook, garment, value_at(cook, rules, i), role, vertices, taken);
    }
    bwi_arena_release(&cook->scratch, taken);
    bwi_arena_release(&cook->scratch, vertices);
    return ok;
}

static bool apply_list(bwi_cook *cook, bwi_garment *garment, const char *key, bwi_role role) {
    return apply_rules(cook, garment, value_of(cook, garment->value, key), role);
}

// A painted list of the wrong length is refused later, with the other maps.
static bool read_region(bwi_cook *cook, bwi_garment *garment) {
    bw_value weight = value_of(cook, value_of(cook, garment->value, "maps"), "weight");
    bw_value painted = value_of(cook, weight, "values");
    bool has_rules = value_of(cook, garment->value, "region").id != 0;
    bool is_painted = value_count(cook, painted) == garment->drawn.vertex_count;
    uint32_t count = garment->topology.vertex_count;
    for (uint32_t point = 0; point < count; point++) {
        bw_value value = value_at(cook, painted, garment->vertex_of_point[point]);
        bool moves = !has_rules && (!is_painted || bw_setup_number(cook->setup, value) > 0);
        garment->roles[point] = moves ? BWI_MOVING : BWI_LEFT_OUT;
    }
    bool ok = apply_list(cook, garment, "region", BWI_MOVING);
    bool any = false;
    for (uint32_t point = 0; point < count; point++) {
        garment->roles[point] = garment->seams[point] ? BWI_LEFT_OUT : garment->roles[point];
        any |= garment->roles[point] == BWI_MOVING;
    }
    return ok && (any || bwi_refuse(cook, garment->value, BW_ERROR_MISSING,
                                    "the spring's region has no vertex in it"));
}

bool bwi_read_roles(bwi_cook *cook, bwi_garment *garment) {
    garment->roles = bwi_new(&cook->scratch, bwi_role, garment->topology.vertex_count);
    if (!garment->roles) {
        return false;
    }
    return is_spring(garment) ? read_region(cook, garment)
                              : apply_list(cook, garment, "riding", BWI_RIDING) &&
                                    apply_list(cook, garment, "fixed", BWI_FIXED) &&
                                    apply_list(cook, garment, "left_out", BWI_LEFT_OUT);
}

// A chain's vertices are its particles.
static bool mask_chains(bwi_cook *cook, const bw_cloth_info *info, bw_value rule, bool *masked) {
    static const char *const keys[] = {"vertices", "above",  "below", "inside",
                                       "joint",    "invert", NULL};
    const float tolerance = 1e-5f;
    bw_value numbers = value_of(cook, rule, "vertices");
    bool *listed = bwi_new(&cook->scratch, bool, info->particle_count);
    conditions asked;
    bool ok = listed && bwi_expect_keys(cook, rule, keys) && read_conditions(cook, rule, &asked) &&
              bwi_expect(cook, numbers, BW_VALUE_LIST);
    for (uint32_t i = 0; ok && i < value_count(cook, numbers); i++) {
        uint32_t number = 0;
        ok = read_vertex(cook, value_at(cook, numbers, i), info->particle_count, &number);
        listed[ok ? number : 0] = true;
    }
    for (uint32_t i = 0; ok && i < info->particle_count; i++) {
        bool taken = (!numbers.id || listed[i]) &&
                     (asked.joint == BW_NONE || asked.joint == info->joints[i]) &&
                     meets_place(cook, &asked, info->rest_positions[i], tolerance);
        masked[i] |= taken != asked.invert;
    }
    bwi_arena_release(&cook->scratch, listed);
    return ok;
}

bool bwi_read_vertex_mask(bwi_cook *cook, const bwi_garment *garment, bw_value rules,
                          float *taken) {
    bwi_garment drawn = *as_drawn(garment);
    drawn.roles = bwi_new(&cook->scratch, bwi_role, drawn.topology.vertex_count);
    bool ok = cook_has_memory(cook) && apply_rules(cook, &drawn, rules, BWI_FIXED);
    for (uint32_t vertex = 0; ok && vertex < drawn.drawn.vertex_count; vertex++) {
        taken[vertex] = drawn.roles[drawn.point_of_vertex[vertex]] == BWI_FIXED ? 1 : 0;
    }
    bwi_arena_release(&cook->scratch, drawn.roles);
    return ok;
}

// Rules speak of the drawn vertices, which paint any proxy with what they take.
static bool mask_mesh(bwi_cook *cook, const bwi_garment *garment, bw_value rules, bool *masked) {
    float *taken = bwi_new(&cook->scratch, float, garment->drawn.vertex_count);
    bool ok = taken && bwi_read_vertex_mask(cook, garment, rules, taken);
    for (uint32_t i = 0; ok && i < garment->pattern->info.particle_count; i++) {
        masked[i] = bwi_paint_at(garment, garment->point_of_particle[i], taken) >= 0.5f;
    }
    bwi_arena_release(&cook->scratch, taken);
    return ok;
}

bool bwi_read_mask(bwi_cook *cook, const bwi_garment *garment, bw_value rules, bool *masked) {
    const bw_cloth_info *info = &garment->pattern->info;
    for (uint32_t i = 0; i < info->particle_count; i++) {
        masked[i] = !rules.id;
    }
    if (rules.id && !pattern_has_joints(garment->pattern)) {
        return mask_mesh(cook, garment, rules, masked);
    }
    bool ok = bwi_expect(cook, rules, BW_VALUE_LIST);
    for (uint32_t i = 0; ok && i < value_count(cook, rules); i++) {
        ok = mask_chains(cook, info, value_at(cook, rules, i), masked);
    }
    return ok;
}

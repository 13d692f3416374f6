// The rules that say which vertices are fixed, riding or left out, or in a spring's region.
#include "author/stages.h"

#include "author/colliders.h"
#include "author/surface.h"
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
    bool connected;
    bool invert;
} conditions;

static bool read_conditions(bwi_cook *cook, bw_value rule, conditions *asked) {
    static const char *const keys[] = {"vertices", "mesh",  "above",     "below",  "inside",
                                       "joint",    "seams", "connected", "invert", NULL};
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

static bool meets(const bwi_cook *cook, const bwi_garment *garment, const conditions *asked,
                  uint32_t vertex) {
    const bwi_surface *surface = &garment->simulated;
    bw_vec3 position = surface->positions[vertex];
    float height = vec3_dot(position, cook->outfit->up);
    if (height < asked->above - surface->tolerance || height > asked->below + surface->tolerance) {
        return false;
    }
    if (asked->asks_seams && garment->seams[garment->point_of_vertex[vertex]] != asked->seams) {
        return false;
    }
    if (asked->asks_inside &&
        bwi_collider_distance(cook, &asked->inside, position) > surface->tolerance) {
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
    if (!read_conditions(cook, rule, &asked) || !bwi_expect(cook, numbers, BW_VALUE_LIST) ||
        !list_vertices(cook, &garment->simulated, value_of(cook, rule, "mesh"), vertices, &count)) {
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

static bool apply_rules(bwi_cook *cook, bwi_garment *garment, const char *key, bwi_role role) {
    bw_value rules = value_of(cook, garment->value, key);
    bool *taken = bwi_new(&cook->scratch, bool, garment->topology.vertex_count);
    uint32_t *vertices = bwi_new(&cook->scratch, uint32_t, garment->simulated.vertex_count);
    bool ok = cook_has_memory(cook) && bwi_expect(cook, rules, BW_VALUE_LIST);
    for (uint32_t i = 0; ok && i < value_count(cook, rules); i++) {
        ok = apply_rule(cook, garment, value_at(cook, rules, i), role, vertices, taken);
    }
    bwi_arena_release(&cook->scratch, taken);
    bwi_arena_release(&cook->scratch, vertices);
    return ok;
}

// A painted list of the wrong length is refused later, with the other maps.
static bool read_region(bwi_cook *cook, bwi_garment *garment) {
    bw_value weight = value_of(cook, value_of(cook, garment->value, "maps"), "weight");
    bw_value painted = value_of(cook, weight, "values");
    bool has_rules = value_of(cook, garment->value, "region").id != 0;
    bool is_painted = value_count(cook, painted) == garment->simulated.vertex_count;
    uint32_t count = garment->topology.vertex_count;
    for (uint32_t point = 0; point < count; point++) {
        bw_value value = value_at(cook, painted, garment->vertex_of_point[point]);
        bool moves = !has_rules && (!is_painted || bw_setup_number(cook->setup, value) > 0);
        garment->roles[point] = moves ? BWI_MOVING : BWI_LEFT_OUT;
    }
    bool ok = apply_rules(cook, garment, "region", BWI_MOVING);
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
                              : apply_rules(cook, garment, "riding", BWI_RIDING) &&
                                    apply_rules(cook, garment, "fixed", BWI_FIXED) &&
                                    apply_rules(cook, garment, "left_out", BWI_LEFT_OUT);
}

#include "survey.h"

#include "author/proxy.h"
#include "author/stages.h"
#include "author/study.h"
#include "author/values.h"

typedef struct surveyor {
    bwi_cook *cook;
    bw_setup *tree;
    const bwi_garment *garment;
    bool is_chain;
    uint32_t count; // Of its drawn vertices, or of a chain's particles.
    float *values;  // Room for that many.
} surveyor;

static void write_reals(bw_setup *tree, bw_value parent, const char *key, const float *reals,
                        size_t count) {
    bw_value list = bw_setup_set_list(tree, parent, key);
    for (size_t i = 0; i < count; i++) {
        bw_setup_set_number(tree, list, NULL, reals[i]);
    }
}

static void write_indices(bw_setup *tree, bw_value parent, const char *key, const uint32_t *indices,
                          size_t count) {
    bw_value list = bw_setup_set_list(tree, parent, key);
    for (size_t i = 0; i < count; i++) {
        bw_setup_set_number(tree, list, NULL, indices[i]);
    }
}

static void write_shape(const surveyor *self, bw_value object) {
    const bwi_surface *drawn = &self->garment->drawn;
    const bwi_garment *sewn = as_drawn(self->garment);
    const bw_cloth_info *info = &self->garment->pattern->info;
    const bw_vec3 *positions = self->is_chain ? info->rest_positions : drawn->positions;
    write_indices(self->tree, object, "meshes", drawn->meshes, drawn->mesh_count);
    write_indices(self->tree, object, "triangles", drawn->triangles,
                  3 * (size_t)drawn->triangle_count);
    write_reals(self->tree, object, "positions", &positions->x, 3 * (size_t)self->count);
    bw_value welds = bw_setup_set_list(self->tree, object, "welds");
    bw_value roles = bw_setup_set_list(self->tree, object, "roles");
    bw_value bones = bw_setup_set_list(self->tree, object, "bones");
    for (uint32_t i = 0; i < drawn->vertex_count; i++) {
        uint32_t point = sewn->point_of_vertex[i];
        bw_setup_set_number(self->tree, welds, NULL, sewn->vertex_of_point[point]);
        bw_setup_set_number(self->tree, roles, NULL, sewn->roles[point]);
    }
    for (uint32_t i = 0; self->is_chain && i < self->count; i++) {
        bw_setup_set_number(self->tree, welds, NULL, i);
        bw_setup_set_number(self->tree, roles, NULL, info->fixed[i] ? BWI_FIXED : BWI_MOVING);
        if (info->parents[i] != BW_NONE) {
            bw_setup_set_number(self->tree, bones, NULL, info->parents[i]);
            bw_setup_set_number(self->tree, bones, NULL, i);
        }
    }
}

// A vertex that follows no particle takes the factor of its own, or else `at_pins`.
static float factor_at(const bwi_garment *garment, const float *factors, uint32_t vertex,
                       float at_pins) {
    const bwi_blend *blend = &garment->follows[vertex];
    uint32_t own = garment->particle_of_point[garment->point_of_vertex[vertex]];
    float total = 0;
    float weight = 0;
    for (uint32_t i = 0; i < blend->count; i++) {
        total += blend->weights[i] * factors[blend->sources[i]];
        weight += blend->weights[i];
    }
    if (weight > 0) {
        return total / weight;
    }
    return own == BW_NONE ? at_pins : factors[own];
}

static void spread_factors(const surveyor *self, const float *factors) {
    const bw_cloth_info *info = &self->garment->pattern->info;
    uint32_t pin = 0;
    while (pin + 1 < info->particle_count && !info->fixed[pin]) {
        pin++;
    }
    for (uint32_t i = 0; i < self->count; i++) {
        self->values[i] =
            self->is_chain ? factors[i] : factor_at(self->garment, factors, i, factors[pin]);
    }
}

// Paint is read as it was given, since the way through a proxy would blur it.
static bool write_maps(const surveyor *self, bw_value object) {
    bwi_cook *cook = self->cook;
    bw_value maps = bw_setup_set_object(self->tree, object, "maps");
    for (uint32_t i = 0; i < BWI_CLOTH_PARAMETERS; i++) {
        const char *name = bw_parameter_at(BW_PARAMETERS_CLOTH, i)->name;
        const float *factors = self->garment->pattern->maps[i];
        bw_value map = value_of(cook, value_of(cook, self->garment->value, "maps"), name);
        if (!factors) {
            continue;
        }
        if (self->is_chain || !map.id || value_of(cook, map, "curve").id ||
            value_of(cook, map, "rules").id) {
            spread_factors(self, factors);
        } else if (!bwi_read_painted_map(cook, self->garment, map, self->values)) {
            return false;
        }
        write_reals(self->tree, maps, name, self->values, self->count);
    }
    return true;
}

static bool read_mask(const surveyor *self, bw_value rules) {
    if (rules.id && !self->is_chain) {
        return bwi_read_vertex_mask(self->cook, self->garment, rules, self->values);
    }
    bool *masked = bwi_new(&self->cook->scratch, bool, self->count);
    bool ok = masked && (!rules.id || bwi_read_mask(self->cook, self->garment, rules, masked));
    for (uint32_t i = 0; ok && i < self->count; i++) {
        self->values[i] = !rules.id || masked[i] ? 1 : 0;
    }
    return ok;
}

static bool write_masks(const surveyor *self, bw_value object, const char *key) {
    bw_value items = value_of(self->cook, self->garment->value, key);
    bw_value masks = bw_setup_set_list(self->tree, object, key);
    for (uint32_t i = 0; i < item_count(self->cook, items); i++) {
        if (!read_mask(self, value_of(self->cook, item_at(self->cook, items, i), "where"))) {
            return false;
        }
        write_reals(self->tree, masks, NULL, self->values, self->count);
    }
    return true;
}

static bool write_garment(bwi_cook *cook, const bwi_garment *garment, bw_setup *tree,
                          bw_value object) {
    surveyor self = {cook, tree, garment, .is_chain = pattern_has_joints(garment->pattern)};
    self.count =
        self.is_chain ? garment->pattern->info.particle_count : garment->drawn.vertex_count;
    self.values = bwi_new(&cook->scratch, float, self.count);
    write_shape(&self, object);
    return self.values && write_maps(&self, object) && write_masks(&self, object, "planes") &&
           write_masks(&self, object, "over");
}

static bool survey(bwi_cook *cook, void *user) {
    bw_setup *tree = user;
    bool ok = bwi_run_stages(cook, NULL);
    bw_value stance = bw_setup_set_list(tree, bw_setup_root(tree), "stance");
    bw_value garments = bw_setup_set_list(tree, bw_setup_root(tree), "garments");
    for (uint32_t i = 0; i < bw_model_mesh_count(cook->model); i++) {
        const bwi_affine *map = &cook->stance.meshes[i];
        const float matrix[] = {
            map->x.x, map->x.y, map->x.z, 0, map->y.x,      map->y.y,      map->y.z,      0,
            map->z.x, map->z.y, map->z.z, 0, map->origin.x, map->origin.y, map->origin.z, 1};
        write_reals(tree, stance, NULL, matrix, sizeof matrix / sizeof *matrix);
    }
    for (uint32_t i = 0; ok && i < cook->garment_count; i++) {
        ok = write_garment(cook, &cook->garments[i], tree,
                           bw_setup_set_object(tree, garments, NULL));
    }
    return ok;
}

bw_setup *web_survey(const bw_model *model, const bw_setup *setup, bw_error *error) {
    bw_setup *tree = bw_setup_create(NULL, error);
    if (tree && (bwi_cook_study(model, setup, survey, tree, error) != BW_OK ||
                 bw_setup_status(tree, error) != BW_OK)) {
        bw_setup_destroy(tree);
        return NULL;
    }
    return tree;
}

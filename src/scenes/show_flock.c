#include "scenes/show_flock.h"

#include "base/suggest.h"
#include "scenes/scatter.h"

#include <stdio.h>
#include <string.h>

enum { MOST_BOIDS = 2000000, SCARE_TOOL = 1 };

// Boids times steps. It keeps a scene from taking minutes to open.
static const double most_warm_up_work = 2e8;

// Where and how a species' boids start.
typedef struct brood {
    bw_vec3 center;
    bw_vec3 half_size;
    bw_vec3 velocity;
    float variation;
    uint32_t colors[2];
} brood;

// Species refer to each other, and the flock's capacity is their sum, so these are read first.
static uint32_t read_roll(flock_show *state, section *part) {
    uint32_t total = 0;
    section_require(part, "species");
    state->species_count = section_count(part, "species", BW_MAX_SPECIES);
    for (uint32_t i = 0; i < state->species_count; i++) {
        section item = section_item(part, "species", i);
        shown_species *species = &state->species[i];
        const char *name = section_text(&item, "name", "");
        if (snprintf(species->name, sizeof species->name, "%s", name) >= SHOW_NAME_SIZE) {
            section_refuse(&item, "name", BW_ERROR_LIMIT, "it is over %d bytes",
                           SHOW_NAME_SIZE - 1);
        }
        for (uint32_t earlier = 0; *name && earlier < i; earlier++) {
            if (strcmp(name, state->species[earlier].name) == 0) {
                section_refuse(&item, "name", BW_ERROR_DUPLICATE_NAME,
                               "another species is named \"%s\"", name);
            }
        }
        species->count = section_whole(&item, "count", 0, MOST_BOIDS, 1000);
        total += species->count;
    }
    if (total > MOST_BOIDS) {
        section_refuse(part, "species", BW_ERROR_LIMIT, "they have %u boids, and the limit is %d",
                       total, MOST_BOIDS);
    }
    return total;
}

static uint32_t find_species(const flock_show *state, section *item, const char *key,
                             const char *name) {
    bwi_suggester suggester = bwi_suggest_start(name);
    for (uint32_t i = 0; i < state->species_count; i++) {
        if (*state->species[i].name && strcmp(name, state->species[i].name) == 0) {
            return 1U << i;
        }
        if (*state->species[i].name) {
            bwi_suggest_offer(&suggester, state->species[i].name);
        }
    }
    bw_error error;
    bwi_suggest_fail(&suggester, "species", &error);
    section_refuse(item, key, error.status, "%s", error.message);
    return 0;
}

// A list of names, as a set.
static uint32_t read_species_set(const flock_show *state, section *item, const char *key,
                                 uint32_t fallback) {
    uint32_t set = section_value(item, key).id ? 0 : fallback;
    for (uint32_t i = 0; i < section_count(item, key, BW_MAX_SPECIES); i++) {
        const char *name = bw_setup_text(item->source->tree, section_at(item, key, i));
        if (name) {
            set |= find_species(state, item, key, name);
        } else {
            section_refuse(item, key, BW_ERROR_WRONG_TYPE, "it is a list of species' names");
        }
    }
    return set;
}

static void read_relations(show *self, section *item, uint32_t index) {
    const flock_show *state = self->state;
    uint32_t flees = read_species_set(state, item, "flees", 0);
    uint32_t chases = read_species_set(state, item, "chases", 0);
    uint32_t flocks = read_species_set(state, item, "flocks_with", 1U << index & ~flees & ~chases);
    if ((flocks & flees) | (flocks & chases) | (flees & chases)) {
        section_refuse(item, NULL, BW_ERROR_CONFLICT,
                       "a species is in more than one of flocks_with, flees and chases");
    }
    for (uint32_t other = 0; other < state->species_count; other++) {
        bw_relation relation = flocks >> other & 1   ? BW_RELATION_FLOCK
                               : flees >> other & 1  ? BW_RELATION_FLEE
                               : chases >> other & 1 ? BW_RELATION_CHASE
                                                     : BW_RELATION_IGNORE;
        bw_flock_set_relation(self->world, state->flock, index, other, relation);
    }
}

static uint32_t blend_colors(uint32_t from, uint32_t to, float share) {
    uint32_t blend = 0;
    for (int shift = 0; shift < 24; shift += 8) {
        float channel = lerp_float((float)(from >> shift & 255), (float)(to >> shift & 255), share);
        blend |= (uint32_t)(channel + 0.5f) << shift;
    }
    return blend;
}

static bw_status hatch(show *self, uint32_t index, const brood *start, uint32_t scene_seed) {
    const flock_show *state = self->state;
    float cruise = bw_flock_get_species(self->world, state->flock, index, BW_SPECIES_CRUISE_SPEED);
    bool heads = vec3_length(start->velocity) > 0;
    bw_boid_state boid = bw_boid_state_default();
    boid.species = index;
    bw_status status = BW_OK;
    for (uint32_t i = 0; status == BW_OK && i < state->species[index].count; i++) {
        uint64_t seed = scatter_seed(i, scene_seed * BW_MAX_SPECIES + index);
        bw_vec3 at = scatter_in_ball(&seed);
        bw_vec3 half = start->half_size;
        boid.position = vec3_add(start->center, vec3(at.x * half.x, at.y * half.y, at.z * half.z));
        boid.velocity =
            heads ? start->velocity : vec3_scale(vec3_unit(scatter_in_ball(&seed)), cruise);
        boid.speed_factor = 1 + start->variation * scatter_number(&seed);
        boid.acceleration_factor = 1 + start->variation * scatter_number(&seed);
        boid.color =
            blend_colors(start->colors[0], start->colors[1], (scatter_number(&seed) + 1) / 2);
        status = bw_flock_add_boid(self->world, state->flock, &boid, NULL);
    }
    return status;
}

// Without a half_size, each boid has about the room that its separation asks for.
static brood read_brood(show *self, section *item, uint32_t index) {
    const flock_show *state = self->state;
    float gap =
        bw_flock_get_species(self->world, state->flock, index, BW_SPECIES_SEPARATION_RADIUS);
    float radius = max_float(gap, 0.1f) * cbrtf((float)state->species[index].count);
    float height = state->setting == SETTING_PLAIN ? 0 : state->ground + 1.5f * radius;
    section start = section_child(item, "start");
    brood made;
    made.center = section_vec3(&start, "center", vec3(0, height, 0));
    made.half_size = section_vec3(&start, "half_size", vec3(radius, radius, radius));
    made.velocity = section_vec3(&start, "velocity", vec3(0, 0, 0));
    section_close(&start);
    made.variation = section_real(item, "variation", 0, 0.9f, 0);
    uint32_t color = section_color(item, "color", 0xe8e8e8ff);
    made.colors[0] = color >> 8;
    made.colors[1] = section_color(item, "second_color", color) >> 8;
    if (state->species[index].count > 1 && 3 * vec3_length(made.half_size) > self->view.size[1]) {
        float side = 3 * vec3_length(made.half_size);
        self->view = (show_view){.center = made.center, .size = {side, side}};
    }
    return made;
}

static void read_species(show *self, section *item, uint32_t index, uint32_t seed) {
    static const char *const models[] = {"bird", "hawk", "fish", "shark", NULL};
    flock_show *state = self->state;
    shown_species *species = &state->species[index];
    section_value(item, "name");
    section_value(item, "count");
    for (uint32_t i = 0; i < bw_parameter_count(BW_PARAMETERS_SPECIES); i++) {
        float value;
        if (i != BW_SPECIES_COLOR && section_parameter(item, BW_PARAMETERS_SPECIES, i, &value)) {
            bw_flock_set_species(self->world, state->flock, index, (bw_species_parameter)i, value);
        }
    }
    float size = bw_flock_get_species(self->world, state->flock, index, BW_SPECIES_SIZE);
    species->model = (creature)section_choice(item, "model", models, CREATURE_BIRD);
    species->length = section_real(item, "length", 1e-3f, 1e4f, 3 * size);
    for (uint32_t level = 0; level < CREATURE_LEVELS; level++) {
        species->meshes[level] = creature_mesh(species->model, level, &self->arena);
    }
    read_relations(self, item, index);
    brood start = read_brood(self, item, index);
    if (section_close(item)) {
        section_check(item, "start", self->world, hatch(self, index, &start, seed));
    }
}

static void read_bounds(show *self, section *part) {
    static const char *const kinds[] = {"none", "wrap", "steer", NULL};
    const flock_show *state = self->state;
    section box = section_child(part, "bounds");
    if (!box.value.id) {
        return;
    }
    section_require(&box, "half_size");
    bw_bounds_kind kind = (bw_bounds_kind)section_choice(&box, "kind", kinds, BW_BOUNDS_STEER);
    bw_vec3 center = section_vec3(&box, "center", vec3(0, 0, 0));
    bw_vec3 half = section_vec3(&box, "half_size", vec3(1, 1, 1));
    bw_status status = bw_flock_set_bounds(self->world, state->flock, kind, vec3_sub(center, half),
                                           vec3_add(center, half));
    if (section_check(&box, "half_size", self->world, status) && section_close(&box)) {
        self->view = (show_view){.center = center, .size = {3 * half.x, 3 * half.y}};
    }
}

static void read_guide(show *self, section *item, uint32_t index) {
    static const char *const kinds[] = {"goal", "attractor", "path", NULL};
    flock_show *state = self->state;
    roaming_guide *roaming = &state->guides[index];
    bw_vec3 points[BW_MAX_PATH_POINTS];
    bw_guide_def guide = bw_guide_def_default();
    guide.kind = (bw_guide_kind)section_choice(item, "kind", kinds, BW_GUIDE_GOAL);
    guide.species_mask = read_species_set(state, item, "species", BW_ALL_SPECIES);
    guide.strength = section_real(item, "strength", -1e4f, 1e4f, guide.strength);
    guide.radius = section_real(item, "radius", 1e-3f, DESCRIPTION_LARGEST, guide.radius);
    if (guide.kind == BW_GUIDE_PATH) {
        section_require(item, "points");
        guide.closed = section_flag(item, "closed", false);
        guide.points = points;
        guide.point_count = section_count(item, "points", BW_MAX_PATH_POINTS);
        for (uint32_t i = 0; i < guide.point_count; i++) {
            float reals[3] = {0};
            description_reals(item->source, section_at(item, "points", i), 3, reals);
            points[i] = vec3_load(reals);
        }
    } else {
        guide.position = section_vec3(item, "position", vec3(0, 0, 0));
        *roaming = (roaming_guide){guide, section_vec3(item, "roam", vec3(0, 0, 0)), 0};
        roaming->period = section_real(item, "period", 0.1f, 1e4f, 20);
    }
    if (section_close(item)) {
        section_check(item, NULL, self->world,
                      bw_flock_set_guide(self->world, state->flock, index, &guide));
    }
}

// A figure of eight, which rises and falls three times on the way.
static bw_status move_guides(show *self, double time) {
    const flock_show *state = self->state;
    bw_status status = BW_OK;
    for (uint32_t i = 0; status == BW_OK && i < FLOCK_SHOW_GUIDES; i++) {
        const roaming_guide *roaming = &state->guides[i];
        if (roaming->period > 0) {
            float angle = 2 * BWI_PI * (float)fmod(time / roaming->period, 1);
            bw_vec3 offset = {roaming->reach.x * bwi_sin(angle),
                              roaming->reach.y * bwi_sin(3 * angle),
                              roaming->reach.z * bwi_sin(2 * angle)};
            bw_guide_def guide = roaming->guide;
            guide.position = vec3_add(guide.position, offset);
            status = bw_flock_set_guide(self->world, state->flock, i, &guide);
        }
    }
    return status;
}

static void warm_up(show *self, section *part, uint32_t boid_count) {
    double rate = bw_world_get(self->world, BW_WORLD_STEP_RATE);
    uint32_t steps = (uint32_t)(section_real(part, "warm_up", 0, 120, 0) * rate);
    if ((double)steps * boid_count > most_warm_up_work) {
        section_refuse(part, "warm_up", BW_ERROR_LIMIT, "for %u boids it is at most %.1f s",
                       boid_count, most_warm_up_work / boid_count / rate);
    }
    for (bool well = section_close(part); well && steps > 0; steps--) {
        well =
            section_check(part, NULL, self->world, move_guides(self, -(double)steps / rate)) &&
            section_check(part, NULL, self->world, bw_world_step(self->world, (float)(1 / rate)));
    }
}

static void build(show *self, section *part) {
    static const char *const settings[] = {"plain", "dusk", "sea", NULL};
    flock_show *state = self->state = bwi_new(&self->arena, flock_show, 1);
    if (!state) {
        return;
    }
    bw_error error;
    bw_flock_def def = bw_flock_def_default();
    def.capacity = max_u32(read_roll(state, part), 1);
    def.seed = section_whole(part, "seed", 0, 1 << 24, 0);
    def.varied = true;
    if (part->source->error.status != BW_OK) {
        return;
    }
    state->flock = bw_flock_create(self->world, &def, &error);
    if (state->flock.id == 0) {
        section_refuse(part, NULL, error.status, "%s", error.message);
        return;
    }
    for (uint32_t i = 0; i < bw_parameter_count(BW_PARAMETERS_FLOCK); i++) {
        float value;
        if (section_parameter(part, BW_PARAMETERS_FLOCK, i, &value)) {
            bw_flock_set(self->world, state->flock, (bw_flock_parameter)i, value);
        }
    }
    state->setting = (flock_setting)section_choice(part, "setting", settings, SETTING_PLAIN);
    flock_show_read_obstacles(self, part);
    for (uint32_t i = 0; i < state->species_count; i++) {
        section item = section_item(part, "species", i);
        read_species(self, &item, i, def.seed);
    }
    read_bounds(self, part);
    for (uint32_t i = 0; i < section_count(part, "guides", FLOCK_SHOW_GUIDES); i++) {
        section item = section_item(part, "guides", i);
        read_guide(self, &item, i);
    }
    warm_up(self, part, def.capacity);
}

static bw_status advance(show *self, float seconds) {
    (void)seconds;
    const flock_show *state = self->state;
    bw_position center = {self->view.center.x, self->view.center.y, self->view.center.z};
    bw_guide_def scare = bw_guide_def_default();
    scare.kind = BW_GUIDE_ATTRACTOR;
    scare.position = self->pointer.position;
    scare.radius = self->view.size[1] / 4;
    scare.strength = -100;
    bw_status status = bw_flock_set_guide(self->world, state->flock, FLOCK_SHOW_GUIDES,
                                          self->pointer.tool == SCARE_TOOL ? &scare : NULL);
    status = status == BW_OK ? bw_world_set_viewpoints(self->world, &center, 1) : status;
    return status == BW_OK ? move_guides(self, self->time) : status;
}

// Boids fly on from where they were, under the new rules. No boid is ever removed, so the rows hold
// each species in turn.
static void inherit(show *self, const show *before) {
    const flock_show *state = self->state;
    const flock_show *old = before->state;
    uint32_t first = 0;
    uint32_t old_first = 0;
    for (uint32_t s = 0; s < min_u32(state->species_count, old->species_count); s++) {
        for (uint32_t i = 0; i < min_u32(state->species[s].count, old->species[s].count); i++) {
            bw_boid boid = bw_flock_boid(self->world, state->flock, first + i);
            bw_boid_state now = bw_boid_state_default();
            bw_boid_state then = now;
            bw_flock_get_boid(self->world, state->flock, boid, &now);
            bw_flock_get_boid(before->world, old->flock,
                              bw_flock_boid(before->world, old->flock, old_first + i), &then);
            now.position = then.position;
            now.velocity = then.velocity;
            bw_flock_set_boid(self->world, state->flock, boid, &now);
        }
        first += state->species[s].count;
        old_first += old->species[s].count;
    }
    self->time = before->time;
}

static bw_status move(show *self) {
    return bw_flock_set_backend(self->world, ((flock_show *)self->state)->flock, BW_BACKEND_VULKAN);
}

const show_kind show_flock = {.name = "flock",
                              .tools = {[SCARE_TOOL] = "scare"},
                              .build = build,
                              .advance = advance,
                              .inherit = inherit,
                              .overlays =
                                  BW_OVERLAY_COLLIDERS | BW_OVERLAY_BOIDS | BW_OVERLAY_GUIDES,
                              .move = move};

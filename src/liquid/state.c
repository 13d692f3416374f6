// A liquid in a snapshot. Particles and groups come and go with it. Colliders, emitters and drains
// must be the same ones.
#include "liquid/stages.h"

#include <string.h>

static void visit_particles(bwi_liquid *liquid, bwi_walk *walk) {
    size_t count = bwi_walk_count(walk, &liquid->count, liquid->def.capacity);
    float *const components[] = {
        liquid->motion.x,         liquid->motion.y,       liquid->motion.vx,
        liquid->motion.vy,        liquid->memory.strain,  liquid->memory.eased,
        liquid->memory.allowance, liquid->memory.shift_x, liquid->memory.shift_y};
    for (size_t i = 0; i < sizeof components / sizeof *components; i++) {
        bwi_walk_visit(walk, components[i], count * sizeof(float));
    }
    bwi_walk_visit(walk, liquid->memory.ids, count * sizeof(uint32_t));
    size_t id_count = bwi_walk_count(walk, &liquid->id_count, liquid->def.capacity);
    bwi_walk_visit(walk, liquid->labels, id_count * sizeof *liquid->labels);
    bwi_walk_visit(walk, liquid->lives, id_count * sizeof *liquid->lives);
    bwi_walk_visit(walk, liquid->bonds, id_count * sizeof *liquid->bonds);
    bwi_walk_visit(walk, liquid->before, id_count * sizeof *liquid->before);
    bwi_walk_visit(walk, liquid->groups, liquid->def.group_capacity * sizeof *liquid->groups);
}

static void note_shape(bwi_walk *walk, const bwi_shape2 *shape) {
    bwi_walk_note(walk, shape->points, shape->point_count * sizeof *shape->points);
    bwi_walk_note(walk, BWI_FIELDS(shape, point_count, filled));
}

static void visit_objects(bwi_liquid *liquid, bwi_walk *walk) {
    for (uint32_t i = 0; i < liquid->fixtures.count; i++) {
        bwi_fixture *fixture = fixture_at(liquid, i);
        bwi_walk_note(walk, &fixture->id, sizeof fixture->id);
        bwi_walk_note(walk, BWI_FIELDS(fixture, groups, reports_contacts));
        note_shape(walk, &fixture->shape);
        bwi_walk_visit(walk, BWI_FIELDS(&fixture->mover, now, has_framed));
    }
    for (uint32_t i = 0; i < liquid->emitters.count; i++) {
        bwi_emitter *emitter = emitter_at(liquid, i);
        bwi_walk_note(walk, &emitter->row_length, sizeof emitter->row_length);
        bwi_walk_note(walk, &emitter->particle.material, sizeof emitter->particle.material);
        bwi_walk_visit(walk, BWI_FIELDS(emitter, place, due));
    }
    for (uint32_t i = 0; i < liquid->drains.count; i++) {
        note_shape(walk, &drain_at(liquid, i)->shape);
        bwi_walk_visit(walk, &drain_at(liquid, i)->origin, sizeof(bwi_place));
    }
}

static void visit_report(bwi_liquid *liquid, bwi_walk *walk) {
    bwi_report *report = &liquid->reports[0];
    bwi_walk_visit(walk, BWI_FIELDS(&report->stats, substep_count, search_count));
    bwi_walk_visit(walk, BWI_FIELDS(&report->stats, dropped_events, dropped_particles));
    uint32_t count = bwi_walk_count(walk, &report->stats.event_count, liquid->def.event_capacity);
    for (uint32_t i = 0; i < count; i++) {
        bwi_walk_visit(walk, BWI_FIELDS(&report->events[i], kind, speed));
    }
}

static bool bonds_are_sound(const bwi_liquid *liquid, uint32_t id) {
    bool sound = liquid->lives[id].bond_count <= BWI_MOST_BONDS;
    for (uint32_t i = 0; sound && i < liquid->lives[id].bond_count; i++) {
        uint32_t other = liquid->bonds[id].ids[i];
        uint32_t returns = 0;
        sound = other < liquid->id_count && other != id && liquid->slots[other] != BW_NONE;
        for (uint32_t j = 0; sound && j < BWI_MOST_BONDS; j++) {
            returns += j < liquid->lives[other].bond_count && liquid->bonds[other].ids[j] == id;
        }
        sound &= returns == 1;
    }
    return sound;
}

// Works out what follows from the particles. Returns false if any index is out of place.
static bool index_particles(bwi_liquid *liquid) {
    memset(liquid->slots, 0xff, liquid->id_count * sizeof *liquid->slots);
    memset(liquid->material_counts, 0, sizeof liquid->material_counts);
    for (uint32_t group = 0; group < liquid->def.group_capacity; group++) {
        liquid->groups[group].particle_count = 0;
    }
    for (uint32_t slot = 0; slot < liquid->count; slot++) {
        uint32_t id = liquid->memory.ids[slot];
        if (id >= liquid->id_count || liquid->slots[id] != BW_NONE) {
            return false;
        }
        const bwi_label *label = &liquid->labels[id];
        bool grouped = label->group != BWI_NO_GROUP;
        if (label->material >= BW_MATERIAL_COUNT ||
            label->handle >> BWI_ID_BITS > liquid->state.births ||
            (grouped && label->group >= liquid->def.group_capacity)) {
            return false;
        }
        liquid->slots[id] = slot;
        liquid->material_counts[label->material]++;
        if (grouped) {
            liquid->groups[label->group].particle_count++;
        }
    }
    bool sound = true;
    for (uint32_t slot = 0; sound && slot < liquid->count; slot++) {
        sound = bonds_are_sound(liquid, liquid->memory.ids[slot]);
    }
    return sound;
}

static void finish_restoring(bwi_liquid *liquid, const bwi_walk *walk) {
    bwi_walk_keep_in_range(walk, BW_PARAMETERS_LIQUID, liquid->state.parameters);
    for (int material = 0; material < BW_MATERIAL_COUNT; material++) {
        bwi_walk_keep_in_range(walk, BW_PARAMETERS_MATERIAL, liquid->state.materials[material]);
    }
    if (!index_particles(liquid)) {
        liquid->count = liquid->id_count = 0;
        index_particles(liquid);
    }
    for (uint32_t i = 0; i < liquid->fixtures.count; i++) {
        fixture_at(liquid, i)->turn = turn_of((float)fixture_at(liquid, i)->mover.now.angle);
    }
    liquid->edges.are_laid = false;
    liquid->stale = true;
}

void bwi_liquid_walk(bwi_liquid *liquid, bwi_walk *walk) {
    bwi_walk_note(walk, BWI_FIELDS(&liquid->def, spacing, event_capacity));
    bwi_walk_visit(walk, BWI_FIELDS(&liquid->state, shift, materials));
    visit_particles(liquid, walk);
    visit_objects(liquid, walk);
    visit_report(liquid, walk);
    if (walk->action == BWI_RESTORE) {
        finish_restoring(liquid, walk);
    }
}

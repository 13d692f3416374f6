// What the files of a liquid do for each other, and for the world.
#ifndef BILLOW_LIQUID_STAGES_H
#define BILLOW_LIQUID_STAGES_H

#include "liquid/liquid.h"

// liquid.c. The liquid's arena is set already. On failure the caller frees it.
bw_status bwi_liquid_init(bwi_liquid *liquid, const bw_liquid_def *def, bw_error *error);
bw_status bwi_liquid_shift(bwi_liquid *liquid, bw_vec2 shift, bw_error *error);
void bwi_liquid_follow_particles(bwi_liquid *liquid);
void bwi_liquid_park_spare_lanes(bwi_liquid *liquid);

// Adding gives a zeroed item with its id, or null for want of memory.
void *bwi_roster_add(bwi_liquid *liquid, bwi_roster *roster, size_t item_size);
void *bwi_roster_find(const bwi_roster *roster, size_t item_size, uint64_t id);
void bwi_roster_remove(bwi_roster *roster, size_t item_size, void *item);

// materials.c
void bwi_materials_init(bwi_liquid *liquid);
bw_status bwi_material_check(bw_material material, bw_error *error);
uint32_t bwi_material_color(bw_material material);
uint32_t bwi_materials_touched(const bwi_liquid *liquid, uint32_t groups);
void bwi_mixture_update(bwi_liquid *liquid, float step_seconds);
void bwi_colors_mix(bwi_liquid *liquid, const bwi_liquid_time *time);

// particles.c. Points and velocities that no def holds are in the solver's space.
bw_status bwi_particle_def_read(bw_particle_def *def, const bw_particle_def *given,
                                bw_error *error);
uint32_t bwi_particle_find(const bwi_liquid *liquid, bw_particle handle); // A slot, or BW_NONE.
bw_status bwi_particles_check(const bwi_liquid *liquid, const bw_particle *handles, uint32_t count,
                              bw_error *error);

// How many could be added, if the oldest were retired where that is allowed.
uint32_t bwi_particles_room(const bwi_liquid *liquid);
bw_status bwi_particles_check_room(const bwi_liquid *liquid, uint64_t count, bw_error *error);

// There must be room. An empty liquid moves its anchor to the place.
void bwi_particles_make_room(bwi_liquid *liquid, uint32_t count, bwi_place near, bool reports);
uint32_t bwi_particle_add(bwi_liquid *liquid, const bw_particle_def *def, bw_vec2 position);

void bwi_particle_put(bwi_liquid *liquid, uint32_t slot, bw_vec2 position);

// Readies the liquid for the particles that were added, from this slot on.
void bwi_particles_welcome(bwi_liquid *liquid, uint32_t first);

// The last slot's particle takes its place.
void bwi_particle_remove(bwi_liquid *liquid, uint32_t slot);

bw_status bwi_particles_add(bwi_liquid *liquid, const bw_particle_def *given,
                            const bw_vec2 *positions, uint32_t count, bw_particle *handles,
                            bw_error *error);
bw_particle_state bwi_particle_get(const bwi_liquid *liquid, uint32_t slot);
bw_status bwi_particle_set(bwi_liquid *liquid, uint32_t slot, const bw_particle_state *given,
                           bw_error *error);

// forces.c. Some particles: the listed ones, or with no list, a group's.
typedef struct bwi_selection {
    const bw_particle *handles;
    uint32_t count;
    uint32_t group;
} bwi_selection;

bw_status bwi_forces_share(bwi_liquid *liquid, bwi_selection selection, bw_vec2 amount,
                           bool is_force, bw_error *error);
bw_status bwi_forces_push(bwi_liquid *liquid, bw_vec2 center, float radius, bw_vec2 velocity,
                          float outward_speed, bw_error *error);
void bwi_forces_apply(bwi_liquid *liquid, float seconds);

// groups.c
bw_status bwi_group_create(bwi_liquid *liquid, const bw_liquid_group_def *def, uint64_t *handle,
                           bw_error *error);
uint32_t bwi_group_find(const bwi_liquid *liquid, bw_liquid_group handle); // or BW_NONE
void bwi_group_destroy(bwi_liquid *liquid, uint32_t group);
bw_liquid_group_state bwi_group_get(bwi_liquid *liquid, uint32_t group);

// solids.c. Fitting fills `fits` for the groups of the first `count` of `fitted_ids`.
void bwi_groups_fit(bwi_liquid *liquid, uint32_t count);
void bwi_rigid_reshape(bwi_liquid *liquid, uint32_t slot); // Its group, from the next step on.
void bwi_solids_follow_material(bwi_liquid *liquid, bw_material material,
                                bw_material_parameter changed);
void bwi_rigid_list(bwi_liquid *liquid);
void bwi_rigid_hold(bwi_liquid *liquid);

// Ties the particles from a slot on, whose neighbours are at most `span` slots later.
void bwi_bonds_tie(bwi_liquid *liquid, uint32_t first, uint32_t span);
void bwi_bonds_cut(bwi_liquid *liquid, uint32_t id);
void bwi_bonds_pull(const bwi_liquid *liquid, uint32_t first, uint32_t end);

// sources.c
bw_status bwi_emitter_create(bwi_liquid *liquid, const bw_liquid_emitter_def *given, uint64_t *id,
                             bw_error *error);
bw_status bwi_emitter_aim(const bwi_liquid *liquid, bwi_emitter *emitter, bw_vec2 position,
                          bw_vec2 velocity, bw_error *error);
bw_status bwi_drain_create(bwi_liquid *liquid, const bw_shape2 *given, uint64_t *id,
                           bw_error *error);
void bwi_sources_pour(bwi_liquid *liquid, float seconds);
void bwi_sources_expire(bwi_liquid *liquid);
void bwi_sources_remove(bwi_liquid *liquid);
void bwi_touches_report(bwi_liquid *liquid);

// An event about a particle, for the caller to finish. It is null if there is no room.
bw_liquid_event *bwi_event_add(bwi_liquid *liquid, bw_liquid_event_kind kind, uint32_t slot);

// fixtures.c
bw_status bwi_fixture_create(bwi_liquid *liquid, const bw_liquid_collider_def *given, uint64_t *id,
                             bw_error *error);
void bwi_fixture_destroy(bwi_liquid *liquid, bwi_fixture *fixture);

// Lays a collider's edges where it is now. They sweep there, or else jump.
void bwi_fixture_lay(bwi_liquid *liquid, bwi_fixture *fixture, bool sweeps);
void bwi_fixtures_lay(bwi_liquid *liquid);

// Whether a collider that touches the material is within `margin` spacings of a point.
bool bwi_fixtures_cover(const bwi_liquid *liquid, bwi_place place, bw_material material,
                        float margin);

// Whether one is in the way between two points. `ignored` may be null.
bool bwi_fixtures_block(const bwi_liquid *liquid, bw_vec2 from, bw_vec2 to, bw_material material,
                        const bwi_fixture *ignored);

// These take a particle out of a solid collider, or any that it is in, and return whether it is
// free.
bool bwi_fixture_expel(bwi_liquid *liquid, const bwi_fixture *fixture, uint32_t slot);
bool bwi_fixtures_expel(bwi_liquid *liquid, uint32_t slot);

// movers.c
void bwi_mover_give_pose(bwi_liquid *liquid, bwi_fixture *fixture, bw_pose2 pose, bool jumps);
bw_status bwi_mover_place(bwi_liquid *liquid, bwi_fixture *fixture, bw_pose2 pose, bw_error *error);
bw_status bwi_mover_set_body(bwi_liquid *liquid, bwi_fixture *fixture, const bw_liquid_body *given,
                             bw_error *error);
void bwi_movers_make_way(bwi_liquid *liquid); // New colliders push particles out.
void bwi_movers_begin_frame(bwi_liquid *liquid, const bwi_liquid_time *time);
void bwi_movers_end_frame(bwi_liquid *liquid, const bwi_liquid_time *time);

// Aims for the end of a step, and wakes the liquid if that disturbs it. Returns the speed of the
// fastest point that is near the liquid, in spacings a second.
float bwi_movers_begin_step(bwi_liquid *liquid, const bwi_liquid_time *time, double fraction);
void bwi_movers_advance(bwi_liquid *liquid, bool is_last);
void bwi_movers_end_step(bwi_liquid *liquid);
void bwi_movers_skip_step(bwi_liquid *liquid, float seconds);

// For a liquid on a device. A step takes colliders to their goals, and bodies follow when it is
// known where they went.
void bwi_movers_pass_step(bwi_liquid *liquid);
void bwi_mover_catch_up(bwi_liquid *liquid, bwi_fixture *fixture, bwi_twist travel);

// contacts.c. Finding contacts sorts the particles, which outdates `slots` until it is updated.
void bwi_contacts_find(bwi_liquid *liquid, const bwi_liquid_time *time);
void bwi_slots_update(bwi_liquid *liquid);

// tempo.c
void bwi_tempo_choose(bwi_liquid *liquid, const bwi_liquid_time *time, float collider_speed);

// step.c. A step ends at a fraction of its frame, and returns the particles times the substeps.
void bwi_liquid_begin_frame(bwi_liquid *liquid, const bwi_liquid_time *time);
uint64_t bwi_liquid_step(bwi_liquid *liquid, const bwi_liquid_time *time, double fraction);
void bwi_liquid_end_frame(bwi_liquid *liquid, const bwi_liquid_time *time);
void bwi_liquid_publish(bwi_liquid *liquid);
void bwi_liquid_judge_calm(bwi_liquid *liquid, bwi_gauge gauge, float seconds);

// All that a frame does to particles before its substeps, for one that takes those on a device.
void bwi_liquid_tend(bwi_liquid *liquid, const bwi_liquid_time *time);

// show.c. Refreshing brings the result that is read up to date with edits, between frames.
void bwi_liquid_show(bwi_liquid *liquid, bwi_shown *shown, bwi_hand *hand);
void bwi_liquid_refresh(bwi_liquid *liquid);
bw_status bwi_liquid_read_particles(const bwi_liquid *liquid, const bw_particle_layout *given,
                                    uint32_t *count, bw_error *error);

// queries.c. A radius over 0 narrows the box to a circle about `center`.
typedef struct bwi_region {
    bwi_box2 box;
    bw_vec2 center;
    float radius;
    uint32_t material_mask;
} bwi_region;

uint32_t bwi_liquid_find(const bwi_liquid *liquid, bwi_region region, bw_particle *found,
                         uint32_t capacity);
bw_liquid_hit bwi_liquid_cast(const bwi_liquid *liquid, bw_vec2 start, bw_vec2 end,
                              uint32_t material_mask);

// drawing.c
bw_status bwi_liquid_read_vertices(const bwi_liquid *liquid, bw_liquid_drawing drawing,
                                   const bw_liquid_vertex_layout *layout, uint32_t *count,
                                   bw_error *error);

// overlays.c
void bwi_liquid_sketch(const bwi_liquid *liquid, const bw_debug_draw *draw);

// state.c
void bwi_liquid_walk(bwi_liquid *liquid, bwi_walk *walk);

static inline uint32_t shown_count(const bwi_liquid *liquid) {
    return liquid->reports[0].stats.particle_count;
}

// Moves a run, which starts as zeros, on to the result's next batch that meets a box.
static inline bool shown_next_batch(const bwi_liquid *liquid, bwi_box2 box, bwi_run *run) {
    uint32_t count = shown_count(liquid);
    for (uint32_t first = run->end; first < count; first += BWI_SHOWN_BATCH) {
        if (box2_meets(box, liquid->shown[0].boxes[first / BWI_SHOWN_BATCH])) {
            *run = (bwi_run){first, min_u32(first + BWI_SHOWN_BATCH, count)};
            return true;
        }
    }
    return false;
}

#endif

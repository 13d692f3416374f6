// A game's own entity system, kept in step with a flock.
//
// The game owns its entities and their transforms. An entity that flies has a boid, and the flock
// carries a column that leads from each boid back to its entity. So the game spawns and kills by
// entity, copies motion back in one loop over rows, and turns a query's hits into entities.
#include <billow/billow.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { MOST_ENTITIES = 4096, PIGEONS = 2000, FRAMES = 600 };
enum { PIGEON, FALCON };
enum { OWNER_COLUMN };

typedef uint32_t entity;

typedef struct game {
    // The game's components, by entity.
    bool alive[MOST_ENTITIES];
    bw_vec3 positions[MOST_ENTITIES];
    bw_boid boids[MOST_ENTITIES];
    uint32_t entity_count;

    bw_world *world;
    bw_flock flock;
    entity *owners; // The flock's column, by row.
    bw_vec3 row_positions[MOST_ENTITIES];
} game;

static bool start_flock(game *g, bw_error *error) {
    const uint32_t column_sizes[] = {[OWNER_COLUMN] = sizeof(entity)};
    bw_world_def world_def = bw_world_def_default();
    bw_flock_def def = bw_flock_def_default();
    def.capacity = MOST_ENTITIES;
    def.column_sizes = column_sizes;
    def.column_count = 1;
    g->world = bw_world_create(&world_def, error);
    if (g->world) {
        g->flock = bw_flock_create(g->world, &def, error);
    }
    if (g->flock.id == 0) {
        return false;
    }
    g->owners = bw_flock_column(g->world, g->flock, OWNER_COLUMN);
    bw_flock_set_bounds(g->world, g->flock, BW_BOUNDS_STEER, (bw_vec3){-30, 0, -30},
                        (bw_vec3){30, 30, 30});
    bw_flock_set_relation(g->world, g->flock, PIGEON, FALCON, BW_RELATION_FLEE);
    bw_flock_set_relation(g->world, g->flock, FALCON, PIGEON, BW_RELATION_CHASE);
    bw_flock_set_species(g->world, g->flock, PIGEON, BW_SPECIES_FLEE_RADIUS, 4);
    bw_flock_set_species(g->world, g->flock, FALCON, BW_SPECIES_RADIUS, 40);
    bw_flock_set_species(g->world, g->flock, FALCON, BW_SPECIES_CRUISE_SPEED, 14);
    bw_flock_set_species(g->world, g->flock, FALCON, BW_SPECIES_MAX_SPEED, 18);
    return true;
}

static entity spawn(game *g, uint32_t species, bw_vec3 position) {
    entity made = g->entity_count++;
    bw_boid_state state = bw_boid_state_default();
    state.species = species;
    state.position = position;
    if (bw_flock_add_boid(g->world, g->flock, &state, &g->boids[made]) == BW_OK) {
        g->owners[bw_flock_row(g->world, g->flock, g->boids[made])] = made;
        g->alive[made] = true;
        g->positions[made] = position;
    }
    return made;
}

// The flock moves its last row into the gap, and the column goes with it.
static void despawn(game *g, entity victim) {
    bw_flock_remove_boid(g->world, g->flock, g->boids[victim]);
    g->alive[victim] = false;
}

static void copy_motion_back(game *g) {
    bw_output positions = {&g->row_positions->x, 0};
    bw_output no_velocities = {0};
    bw_flock_read_boids(g->world, g->flock, positions, no_velocities, MOST_ENTITIES);
    for (uint32_t row = 0, count = bw_flock_boid_count(g->world, g->flock); row < count; row++) {
        g->positions[g->owners[row]] = g->row_positions[row];
    }
}

static bool hunt(game *g, entity falcon) {
    bw_boid_hit nearest;
    uint32_t count = bw_flock_find_in_sphere(g->world, g->flock, g->positions[falcon], 1.5f,
                                             1 << PIGEON, &nearest, 1);
    if (count > 0) {
        despawn(g, g->owners[nearest.row]);
    }
    return count > 0;
}

// The living entities whose position is their own boid's.
static uint32_t count_in_step(game *g) {
    uint32_t count = 0;
    for (entity e = 0; e < g->entity_count; e++) {
        bw_boid_state state = bw_boid_state_default();
        if (g->alive[e] && bw_flock_get_boid(g->world, g->flock, g->boids[e], &state) == BW_OK) {
            count += state.position.x == g->positions[e].x && state.position.y == g->positions[e].y;
        }
    }
    return count;
}

static void play(game *g) {
    entity falcon = spawn(g, FALCON, (bw_vec3){25, 25, 0});
    for (int i = 0; i < PIGEONS; i++) {
        float t = (float)i;
        spawn(g, PIGEON, (bw_vec3){12 * sinf(t), 15 + 5 * sinf(0.37f * t), 12 * cosf(1.9f * t)});
    }
    uint32_t caught = 0;
    for (int frame = 0; frame < FRAMES; frame++) {
        bw_world_step(g->world, 1.0f / 60);
        copy_motion_back(g);
        caught += hunt(g, falcon);
        if (frame % 60 == 0) {
            spawn(g, PIGEON, (bw_vec3){0, 1, 0});
        }
    }
    printf("spawned: %u\ncaught: %u\nboids: %u\nentities in step: %u\n", g->entity_count, caught,
           bw_flock_boid_count(g->world, g->flock), count_in_step(g));
}

int main(void) {
    static game g;
    bw_error error;
    bool played = start_flock(&g, &error);
    if (played) {
        play(&g);
        played = bw_world_take_error(g.world, &error) == BW_OK;
    }
    if (!played) {
        fprintf(stderr, "%s\n", error.message);
    }
    bw_world_destroy(g.world);
    return played ? EXIT_SUCCESS : EXIT_FAILURE;
}

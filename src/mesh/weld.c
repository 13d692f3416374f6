#include "mesh/weld.h"

#include "base/hash.h"
#include "mesh/bounds.h"
#include "mesh/topology.h"
#include "mesh/triangle.h"

#include <string.h>

// Items in chains, by the hash of three integers. Links are an item plus 1, so that 0 ends a chain.
typedef struct chains {
    uint32_t *heads;
    uint32_t *links;
    uint32_t bucket_count;
} chains;

static chains chains_start(uint32_t count, bwi_arena *arena) {
    return (chains){bwi_new(arena, uint32_t, (size_t)count + 1), bwi_new(arena, uint32_t, count),
                    count + 1};
}

static uint32_t *chain_head(const chains *table, const uint32_t key[3]) {
    return &table->heads[bwi_hash(0, key, 3 * sizeof *key) % table->bucket_count];
}

static void chain_add(chains *table, const uint32_t key[3], uint32_t item) {
    uint32_t *head = chain_head(table, key);
    table->links[item] = *head;
    *head = item + 1;
}

typedef struct weld_grid {
    chains cells;
    const bw_vec3 *positions;
    bw_vec3 origin;
    float cell_size;
    float tolerance;
} weld_grid;

static void cell_of(const weld_grid *grid, bw_vec3 position, float shift, uint32_t cell[3]) {
    float offset[3];
    vec3_store(offset, vec3_sub(position, grid->origin));
    for (int axis = 0; axis < 3; axis++) {
        cell[axis] = (uint32_t)max_float((offset[axis] + shift) / grid->cell_size, 0);
    }
}

static uint32_t first_within_tolerance(const weld_grid *grid, uint32_t vertex) {
    bw_vec3 position = grid->positions[vertex];
    uint32_t low[3];
    uint32_t high[3];
    cell_of(grid, position, -grid->tolerance, low);
    cell_of(grid, position, grid->tolerance, high);
    uint32_t first = vertex;
    uint32_t cell[3];
    for (cell[0] = low[0]; cell[0] <= high[0]; cell[0]++) {
        for (cell[1] = low[1]; cell[1] <= high[1]; cell[1]++) {
            for (cell[2] = low[2]; cell[2] <= high[2]; cell[2]++) {
                uint32_t link = *chain_head(&grid->cells, cell);
                for (; link; link = grid->cells.links[link - 1]) {
                    if (vec3_distance(grid->positions[link - 1], position) <= grid->tolerance) {
                        first = min_u32(first, link - 1);
                    }
                }
            }
        }
    }
    return first;
}

uint32_t *bwi_weld(const bw_vec3 *positions, uint32_t count, float tolerance, bwi_arena *arena) {
    bwi_bounds bounds = bounds_of(positions, count);
    // Most searches stay in one cell, and no cell's number overflows.
    float cell_size = max_float(8 * tolerance, max_float(1e-8f * bounds_diagonal(bounds), 1e-20f));
    weld_grid grid = {chains_start(count, arena), positions, bounds.lower, cell_size, tolerance};
    uint32_t *firsts = bwi_new(arena, uint32_t, count);
    for (uint32_t vertex = 0; vertex < count && !arena->failed; vertex++) {
        firsts[vertex] = first_within_tolerance(&grid, vertex);
        if (firsts[vertex] == vertex) {
            uint32_t cell[3];
            cell_of(&grid, positions[vertex], 0, cell);
            chain_add(&grid.cells, cell, vertex);
        }
    }
    bwi_arena_release(arena, grid.cells.heads);
    bwi_arena_release(arena, grid.cells.links);
    return arena->failed ? NULL : firsts;
}

static void sorted_face(uint32_t a, uint32_t b, uint32_t c, uint32_t face[3]) {
    face[0] = min_u32(a, min_u32(b, c));
    face[2] = max_u32(a, max_u32(b, c));
    face[1] = a ^ b ^ c ^ face[0] ^ face[2];
}

static bool has_face(const chains *faces, const uint32_t *triangles, uint32_t a, uint32_t b,
                     uint32_t c) {
    uint32_t wanted[3];
    sorted_face(a, b, c, wanted);
    for (uint32_t link = *chain_head(faces, wanted); link; link = faces->links[link - 1]) {
        const uint32_t *other = triangles + 3 * (size_t)(link - 1);
        uint32_t face[3];
        sorted_face(other[0], other[1], other[2], face);
        if (memcmp(face, wanted, sizeof face) == 0) {
            return true;
        }
    }
    return false;
}

// Both cuts of a quad make the four faces of a flat tetrahedron. This is the third or the fourth.
static bool recuts_quad(const bwi_topology *all, const chains *all_faces, const chains *kept_faces,
                        const uint32_t *triangles, const uint32_t *face) {
    uint32_t least = face[0];
    for (int i = 1; i < 3; i++) {
        const uint32_t *first = all->first_neighbour;
        if (first[face[i] + 1] - first[face[i]] < first[least + 1] - first[least]) {
            least = face[i];
        }
    }
    for (uint32_t i = all->first_neighbour[least]; i < all->first_neighbour[least + 1]; i++) {
        uint32_t apex = all->neighbours[i];
        uint32_t present = 0;
        uint32_t kept = 0;
        for (uint32_t side = 0; side < 3 && present == side; side++) {
            uint32_t next = face[corner_next(side)];
            present += has_face(all_faces, all->triangles, face[side], next, apex);
            kept += has_face(kept_faces, triangles, face[side], next, apex);
        }
        if (present == 3 && kept >= 2) {
            return true;
        }
    }
    return false;
}

static void add_face(chains *faces, const uint32_t *corners, uint32_t triangle) {
    uint32_t face[3];
    sorted_face(corners[0], corners[1], corners[2], face);
    chain_add(faces, face, triangle);
}

bool bwi_drop_repeated_faces(uint32_t *triangles, uint32_t *triangle_count, uint32_t vertex_count,
                             bwi_arena *arena) {
    uint32_t count = *triangle_count;
    bwi_arena scratch = bwi_arena_sibling(arena);
    const uint32_t *given = bwi_arena_copy(&scratch, triangles, 3 * (size_t)count, sizeof *given);
    chains all_faces = chains_start(count, &scratch);
    chains kept_faces = chains_start(count, &scratch);
    bwi_topology all;
    bool ok = !scratch.failed && bwi_topology_build(&all, given, count, vertex_count, &scratch);
    for (uint32_t i = 0; ok && i < count; i++) {
        const uint32_t *face = given + 3 * (size_t)i;
        if (!has_face(&all_faces, given, face[0], face[1], face[2])) {
            add_face(&all_faces, face, i);
        }
    }
    *triangle_count = 0;
    for (uint32_t i = 0; ok && i < count; i++) {
        const uint32_t *face = given + 3 * (size_t)i;
        if (!has_face(&kept_faces, triangles, face[0], face[1], face[2]) &&
            !recuts_quad(&all, &all_faces, &kept_faces, triangles, face)) {
            memcpy(triangles + 3 * (size_t)*triangle_count, face, 3 * sizeof *face);
            add_face(&kept_faces, face, (*triangle_count)++);
        }
    }
    bwi_arena_free(&scratch);
    arena->failed |= !ok;
    return ok;
}

enum { UNSEEN, KEEP, FLIP };

// Decides the sheet that `seed` is in. Neighbours agree when they run along their edge oppositely.
static void orient_sheet(const bwi_topology *topology, uint32_t seed, uint8_t *verdicts,
                         uint32_t *queue) {
    uint32_t count = 0;
    uint32_t flips = 0;
    queue[count++] = seed;
    verdicts[seed] = KEEP;
    for (uint32_t i = 0; i < count; i++) {
        bool flipped = verdicts[queue[i]] == FLIP;
        flips += flipped;
        for (uint32_t corner = 3 * queue[i]; corner < 3 * queue[i] + 3; corner++) {
            uint32_t twin = topology->twins[corner];
            if (twin != BW_NONE && verdicts[twin / 3] == UNSEEN) {
                bool disagree = topology->triangles[twin] == topology->triangles[corner];
                verdicts[twin / 3] = disagree != flipped ? FLIP : KEEP;
                queue[count++] = twin / 3;
            }
        }
    }
    for (uint32_t i = 0; 2 * flips > count && i < count; i++) {
        verdicts[queue[i]] = verdicts[queue[i]] == FLIP ? KEEP : FLIP;
    }
}

bool bwi_orient_faces(uint32_t *triangles, uint32_t triangle_count, uint32_t vertex_count,
                      bwi_arena *arena) {
    bwi_arena scratch = bwi_arena_sibling(arena);
    uint8_t *verdicts = bwi_new(&scratch, uint8_t, triangle_count);
    uint32_t *queue = bwi_new(&scratch, uint32_t, triangle_count);
    bwi_topology topology;
    bool ok = bwi_topology_build(&topology, triangles, triangle_count, vertex_count, &scratch);
    for (uint32_t i = 0; ok && i < triangle_count; i++) {
        if (verdicts[i] == UNSEEN) {
            orient_sheet(&topology, i, verdicts, queue);
        }
    }
    for (uint32_t i = 0; ok && i < triangle_count; i++) {
        if (verdicts[i] == FLIP) {
            triangle_flip(triangles + 3 * (size_t)i);
        }
    }
    bwi_arena_free(&scratch);
    arena->failed |= !ok;
    return ok;
}

// Makes a garment finer by halving its edges, longest first.
//
// Whether an edge is halved depends only on where its ends are, so the two sides of a UV seam
// agree. An edge that is sewn to another mesh stays whole, or the seam would open at its middle.
#include "author/stages.h"

#include "author/study.h"
#include "author/values.h"
#include "base/sort.h"
#include "mesh/bounds.h"
#include "mesh/weld.h"
#include "model/model.h"

#include <billow/dressing.h>

#include <string.h>

enum {
    MOST_ROUNDS = 64,
    POINTS_A_PARTICLE = 2, // So that the drawn mesh can show every fold of its proxy.
};

// One mesh on its way. Its positions are welded, and in the rest space.
typedef struct halving {
    const bw_mesh *source;
    const bool *seams; // For each of the source's vertices.
    uint32_t vertex_count;
    uint32_t triangle_count;
    bw_vec3 *positions;
    uint32_t *triangles;
    uint32_t *ends; // Two for each vertex past the source's.
} halving;

static bool is_sewn(const halving *mesh, uint32_t vertex) {
    return vertex < mesh->source->vertex_count && mesh->seams[vertex];
}

// The corners whose edges are longer than `length`, with those of one edge together.
static bwi_keyed *list_long_edges(const halving *mesh, float length, uint32_t *count,
                                  bwi_arena *arena) {
    bwi_keyed *edges = bwi_new(arena, bwi_keyed, 6 * (size_t)mesh->triangle_count);
    for (uint32_t corner = 0; edges && corner < 3 * mesh->triangle_count; corner++) {
        uint32_t a = mesh->triangles[corner];
        uint32_t b = mesh->triangles[corner_next(corner)];
        if (vec3_distance(mesh->positions[a], mesh->positions[b]) > length &&
            !(is_sewn(mesh, a) && is_sewn(mesh, b))) {
            edges[(*count)++] = (bwi_keyed){(uint64_t)min_u32(a, b) << 32 | max_u32(a, b), corner};
        }
    }
    if (edges) {
        bwi_sort(edges, edges + *count, *count);
    }
    return edges;
}

// Cuts from the middle of the longest halved edge to the corner opposite, and then each half.
static uint32_t *cut_triangle(const bw_vec3 *positions, const uint32_t corners[3],
                              const uint32_t middles[3], uint32_t *out) {
    uint32_t best = BW_NONE;
    float longest = -1;
    for (uint32_t i = 0; i < 3; i++) {
        float length = vec3_distance(positions[corners[i]], positions[corners[corner_next(i)]]);
        if (middles[i] != BW_NONE && length > longest) {
            best = i;
            longest = length;
        }
    }
    if (best == BW_NONE) {
        memcpy(out, corners, 3 * sizeof *out);
        return out + 3;
    }
    uint32_t next = corner_next(best);
    uint32_t last = corner_previous(best);
    out = cut_triangle(positions, (uint32_t[]){corners[best], middles[best], corners[last]},
                       (uint32_t[]){BW_NONE, BW_NONE, middles[last]}, out);
    return cut_triangle(positions, (uint32_t[]){middles[best], corners[next], corners[last]},
                        (uint32_t[]){BW_NONE, middles[next], BW_NONE}, out);
}

static bool halve_edges(halving *mesh, float length, bwi_arena *arena) {
    uint32_t count = 0;
    bwi_keyed *edges = list_long_edges(mesh, length, &count, arena);
    size_t room = (size_t)mesh->vertex_count + count;
    uint32_t *middles = bwi_new(arena, uint32_t, 3 * (size_t)mesh->triangle_count);
    uint32_t *triangles = bwi_new(arena, uint32_t, 3 * ((size_t)mesh->triangle_count + count));
    mesh->positions = bwi_arena_reserve(arena, mesh->positions, room, sizeof(bw_vec3));
    mesh->ends = bwi_arena_reserve(arena, mesh->ends, 2 * room, sizeof(uint32_t));
    if (!edges || arena->failed) {
        return false;
    }
    memset(middles, 0xff, 3 * (size_t)mesh->triangle_count * sizeof *middles);
    for (uint32_t i = 0; i < count; i++) {
        if (i == 0 || edges[i].key != edges[i - 1].key) {
            uint32_t *ends =
                mesh->ends + 2 * (size_t)(mesh->vertex_count - mesh->source->vertex_count);
            ends[0] = (uint32_t)(edges[i].key >> 32);
            ends[1] = (uint32_t)edges[i].key;
            mesh->positions[mesh->vertex_count++] =
                vec3_scale(vec3_add(mesh->positions[ends[0]], mesh->positions[ends[1]]), 0.5f);
        }
        middles[edges[i].item] = mesh->vertex_count - 1;
    }
    uint32_t *out = triangles;
    for (size_t i = 0; i < mesh->triangle_count; i++) {
        out = cut_triangle(mesh->positions, mesh->triangles + 3 * i, middles + 3 * i, out);
    }
    bwi_arena_release(arena, edges);
    bwi_arena_release(arena, middles);
    bwi_arena_release(arena, mesh->triangles);
    mesh->triangles = triangles;
    mesh->triangle_count += count;
    return true;
}

// Distinct positions. Returns BW_NONE when memory runs out.
static uint32_t count_points(const halving *mesh, float tolerance, bwi_arena *arena) {
    uint32_t *welds = bwi_weld(mesh->positions, mesh->vertex_count, tolerance, arena);
    uint32_t count = 0;
    for (uint32_t vertex = 0; welds && vertex < mesh->vertex_count; vertex++) {
        count += welds[vertex] == vertex;
    }
    bwi_arena_release(arena, welds);
    return welds ? count : BW_NONE;
}

// `runs` arrays of `width` floats a vertex, each with the new vertices added.
static float *extend(const halving *mesh, const float *values, size_t width, size_t runs,
                     bwi_arena *arena) {
    size_t given = mesh->source->vertex_count;
    float *all = values ? bwi_new(arena, float, runs *width * mesh->vertex_count) : NULL;
    for (size_t run = 0; all && run < runs; run++) {
        float *out = all + run * width * mesh->vertex_count;
        memcpy(out, values + run * width * given, width * given * sizeof *out);
        for (size_t i = width * given; i < width * mesh->vertex_count; i++) {
            const uint32_t *ends = mesh->ends + 2 * (i / width - given);
            out[i] = out[ends[0] * width + i % width] / 2 + out[ends[1] * width + i % width] / 2;
        }
    }
    return all;
}

static void extend_skin(const halving *mesh, bw_mesh *made, bwi_arena *arena) {
    size_t given = mesh->source->vertex_count;
    uint32_t width = max_u32(made->influence_count, 4);
    bwi_blend *blends = bwi_new(arena, bwi_blend, mesh->vertex_count);
    uint16_t *slots = bwi_new(arena, uint16_t, (size_t)width * mesh->vertex_count);
    float *weights = bwi_new(arena, float, (size_t)width * mesh->vertex_count);
    for (size_t vertex = 0; !arena->failed && vertex < mesh->vertex_count; vertex++) {
        bwi_blend *blend = &blends[vertex];
        if (vertex < given) {
            *blend = bwi_mesh_skin(mesh->source, (uint32_t)vertex);
        }
        for (size_t end = 0; vertex >= given && end < 2; end++) {
            bwi_blend_mix(blend, &blends[mesh->ends[2 * (vertex - given) + end]], 0.5f);
        }
        for (uint32_t i = 0; i < min_u32(blend->count, width); i++) {
            slots[vertex * width + i] = (uint16_t)blend->sources[i];
            weights[vertex * width + i] = blend->weights[i];
        }
    }
    made->influence_count = width;
    made->influences = slots;
    made->weights = weights;
}

static bw_mesh finer_mesh(const halving *mesh, bwi_arena *arena) {
    bw_mesh made = *mesh->source;
    made.vertex_count = mesh->vertex_count;
    made.triangle_count = mesh->triangle_count;
    made.triangles = mesh->triangles;
    made.positions.data = extend(mesh, made.positions.data, 3, 1, arena);
    made.normals.data = extend(mesh, made.normals.data, 3, 1, arena);
    made.tangents.data = extend(mesh, made.tangents.data, 4, 1, arena);
    made.uvs.data = extend(mesh, made.uvs.data, 2, 1, arena);
    made.colors.data = extend(mesh, made.colors.data, 4, 1, arena);
    made.morph_positions = extend(mesh, made.morph_positions, 3, made.morph_count, arena);
    made.morph_normals = extend(mesh, made.morph_normals, 3, made.morph_count, arena);
    if (made.skin_joint_count > 0) {
        extend_skin(mesh, &made, arena);
    }
    return made;
}

static halving *start_halving(bwi_cook *cook, const bwi_garment *garment) {
    const bwi_surface *drawn = &garment->drawn;
    halving *meshes = bwi_new(&cook->scratch, halving, drawn->mesh_count);
    for (uint32_t part = 0; meshes && part < drawn->mesh_count; part++) {
        const bw_mesh *source = bw_model_mesh(cook->model, drawn->meshes[part]);
        uint32_t first = drawn->first_vertex[part];
        halving *mesh = &meshes[part];
        *mesh = (halving){source, garment->drawn_seams + first, source->vertex_count,
                          .triangle_count = source->triangle_count};
        mesh->positions = bwi_new(&cook->scratch, bw_vec3, source->vertex_count);
        mesh->triangles = bwi_arena_copy(&cook->scratch, source->triangles, source->triangle_count,
                                         3 * sizeof(uint32_t));
        for (uint32_t i = 0; mesh->positions && i < source->vertex_count; i++) {
            mesh->positions[i] = garment->points[garment->point_of_vertex[first + i]];
        }
    }
    return cook_has_memory(cook) ? meshes : NULL;
}

static bool halve_until(bwi_cook *cook, const bwi_surface *drawn, halving *meshes,
                        uint32_t wanted) {
    float length = bounds_diagonal(bounds_of(drawn->positions, drawn->vertex_count));
    for (int round = 0; round < MOST_ROUNDS; round++) {
        uint64_t points = 0;
        for (uint32_t part = 0; part < drawn->mesh_count; part++) {
            points += count_points(&meshes[part], drawn->tolerance, &cook->scratch);
        }
        if (points >= wanted) {
            return cook_has_memory(cook);
        }
        length *= 0.85f;
        for (uint32_t part = 0; part < drawn->mesh_count; part++) {
            if (!halve_edges(&meshes[part], length, &cook->scratch)) {
                return false;
            }
        }
    }
    return bwi_refuse(cook, (bw_value){0}, BW_ERROR_CONFLICT,
                      "every edge of the garment is sewn to another mesh, so it cannot be refined");
}

// A mesh that an earlier garment has is left as that one leaves it.
static bool refine_garment(bwi_cook *cook, bwi_garment *garment, bw_model *model) {
    bw_value value = value_of(cook, garment->value, "refine");
    uint32_t wanted = 0;
    if (!value.id) {
        return true;
    }
    halving *meshes = bwi_read_refinement(cook, value, &wanted) && bwi_sew(cook, garment)
                          ? start_halving(cook, garment)
                          : NULL;
    bool ok = meshes && halve_until(cook, &garment->drawn, meshes, POINTS_A_PARTICLE * wanted);
    for (uint32_t part = 0; ok && part < garment->drawn.mesh_count; part++) {
        uint32_t index = garment->drawn.meshes[part];
        if (meshes[part].vertex_count > meshes[part].source->vertex_count &&
            bwi_drawer_of(cook, index) == garment) {
            bw_mesh made = finer_mesh(&meshes[part], &cook->scratch);
            ok =
                cook_has_memory(cook) &&
                bwi_model_offer_mesh(model, index, &made, meshes[part].ends, &cook->error) == BW_OK;
        }
    }
    return ok;
}

static bool refine_garments(bwi_cook *cook, void *model) {
    bool ok = bwi_read_garments(cook);
    for (uint32_t i = 0; ok && i < cook->garment_count; i++) {
        ok = refine_garment(cook, &cook->garments[i], model);
    }
    return ok;
}

bw_status bw_model_refine(bw_model *model, const bw_setup *setup, bw_error *error) {
    bw_status status = bw_setup_status(setup, error);
    if (status == BW_OK) {
        status = bwi_cook_study(model, setup, refine_garments, model, error);
    }
    if (model) {
        bwi_model_settle_offers(model, status == BW_OK);
    }
    return status;
}

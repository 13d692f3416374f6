// Finds what should swing in a model that has no setup. A candidate is one material of one node, or
// a connected piece of one that is most of the figure.
#include "author/search.h"

#include "author/stages.h"
#include "model/joint_name.h"

#include <stdio.h>
#include <string.h>

enum { MOST_PIECES = 32 };

// The first that a name has counts, so "HairPin" is rigid and "Tailcoat" is a coat.
// clang-format off
static const bwi_hint hints[] = {
    {"shield", BWI_HINT_RIGID, NULL},        {"sword", BWI_HINT_RIGID, NULL},
    {"weapon", BWI_HINT_RIGID, NULL},        {"armor", BWI_HINT_RIGID, NULL},
    {"armour", BWI_HINT_RIGID, NULL},        {"helm", BWI_HINT_RIGID, NULL},
    {"wing", BWI_HINT_RIGID, NULL},          {"hairpin", BWI_HINT_RIGID, NULL},
    {"collider", BWI_HINT_RIGID, NULL},      {"tailcoat", BWI_HINT_SKIRTED, "skirt"},
    {"cape", BWI_HINT_SHEET, "cape"},        {"cloak", BWI_HINT_SHEET, "cape"},
    {"skirt", BWI_HINT_SHEET, "skirt"},      {"kilt", BWI_HINT_SHEET, "skirt"},
    {"apron", BWI_HINT_SHEET, "skirt"},      {"tabard", BWI_HINT_SHEET, "cape"},
    {"loincloth", BWI_HINT_SHEET, "cape"},   {"veil", BWI_HINT_SHEET, "silk"},
    {"curtain", BWI_HINT_SHEET, "cape"},     {"flag", BWI_HINT_SHEET, "flag"},
    {"banner", BWI_HINT_SHEET, "flag"},      {"scarf", BWI_HINT_CLOTHING, "long_hair"},
    {"dress", BWI_HINT_SKIRTED, "skirt"},    {"gown", BWI_HINT_SKIRTED, "skirt"},
    {"robe", BWI_HINT_SKIRTED, "skirt"},     {"coat", BWI_HINT_SKIRTED, "skirt"},
    {"ponytail", BWI_HINT_HAIR, "ponytail"}, {"pigtail", BWI_HINT_HAIR, "ponytail"},
    {"braid", BWI_HINT_HAIR, "ponytail"},    {"bangs", BWI_HINT_HAIR, "bangs"},
    {"hair", BWI_HINT_HAIR, NULL},           {"ribbon", BWI_HINT_CLOTHING, NULL},
    {"cloth", BWI_HINT_CLOTHING, NULL},      {"tail", BWI_HINT_STRAND, "tail"},
    {"tentacle", BWI_HINT_STRAND, "tail"},   {"antenna", BWI_HINT_STRAND, "tail"},
    {"rope", BWI_HINT_STRAND, NULL},         {"chain", BWI_HINT_STRAND, NULL},
    {"mane", BWI_HINT_STRAND, NULL},
    {NULL, BWI_HINT_NONE, NULL},
};
// clang-format on

const bwi_hint *bwi_hint_of(const char *name) {
    bwi_joint_name words = bwi_joint_name_read(name);
    const bwi_hint *hint = hints;
    while (hint->word && !bwi_joint_name_has(&words, hint->word)) {
        hint++;
    }
    return hint;
}

void bwi_search_note(bwi_search *search, bw_candidate candidate) {
    candidate.size = sizeof candidate;
    search->chosen_count += candidate.chosen;
    if (search->report) {
        search->report(search->user, &candidate);
    }
}

// Pieces of a figure that swing, by a vertex of each.
typedef struct loose_pieces {
    uint32_t count;
    uint32_t vertices[MOST_PIECES];
} loose_pieces;

// The meshes that one selector names.
typedef struct group {
    const bw_mesh *mesh; // The first.
    const char *selector;
    bwi_surface surface;
    bwi_part part;
    bwi_verdict verdict;
    loose_pieces cloth, hair; // Both are empty unless only some pieces swing.
    const struct group *host; // The garment that it is a trimming of.
} group;

static bool is_alike(const bw_mesh *a, const bw_mesh *b) {
    return strcmp(a->name, b->name) == 0 && strcmp(a->material, b->material) == 0;
}

static bool gather_group(bwi_cook *cook, uint32_t first, bool *taken, group *made) {
    uint32_t *meshes = NULL;
    uint32_t count = 0;
    bool has_siblings = false;
    made->mesh = bw_model_mesh(cook->model, first);
    for (uint32_t i = 0; i < bw_model_mesh_count(cook->model); i++) {
        const bw_mesh *other = bw_model_mesh(cook->model, i);
        if (!is_alike(other, made->mesh)) {
            has_siblings |= strcmp(other->name, made->mesh->name) == 0;
            continue;
        }
        meshes = bwi_arena_reserve(&cook->scratch, meshes, count + 1, sizeof *meshes);
        if (!meshes) {
            return false;
        }
        meshes[count++] = i;
        taken[i] = true;
    }
    size_t size = strlen(made->mesh->name) + strlen(made->mesh->material) + 2;
    char *selector = bwi_new(&cook->scratch, char, size);
    made->selector = selector;
    return selector &&
           snprintf(selector, size, "%s%s%s", made->mesh->name, has_siblings ? ":" : "",
                    has_siblings ? made->mesh->material : "") >= 0 &&
           bwi_surface_gather(cook, (bw_value){0}, meshes, count, &made->surface) &&
           bwi_triangle_tree_build(&made->part.tree, made->surface.positions,
                                   made->surface.triangles, made->surface.triangle_count,
                                   &cook->scratch);
}

// One tree serves every part, which is hidden from it in turn.
typedef struct bwi_figure_tree {
    bwi_triangle_tree tree;
    bool *hidden;
    // For each vertex, a list of the places in the tree of the triangles that start there. A link
    // is one more than the place.
    uint32_t *heads, *links;
} bwi_figure_tree;

static bool plant_figure_tree(bwi_figure_tree *it, const bwi_surface *figure, bwi_arena *arena) {
    it->hidden = bwi_new(arena, bool, figure->vertex_count);
    it->heads = bwi_new(arena, uint32_t, figure->vertex_count);
    it->links = bwi_new(arena, uint32_t, figure->triangle_count);
    if (!bwi_triangle_tree_build(&it->tree, figure->positions, figure->triangles,
                                 figure->triangle_count, arena)) {
        return false;
    }
    it->tree.hidden = it->hidden;
    for (uint32_t place = 0; place < figure->triangle_count; place++) {
        uint32_t *head = &it->heads[figure->triangles[3 * (size_t)it->tree.order[place]]];
        it->links[place] = *head;
        *head = place + 1;
    }
    return true;
}

static void hide_vertex(bwi_figure_tree *it, uint32_t vertex, bool hidden) {
    if (it->hidden[vertex] != hidden) {
        it->hidden[vertex] = hidden;
        for (uint32_t link = it->heads[vertex]; link; link = it->links[link - 1]) {
            bwi_triangle_tree_refit_place(&it->tree, link - 1);
        }
    }
}

static void hide_part(const bwi_search *search, const bwi_part *part, bool hidden) {
    const bwi_surface *figure = &search->figure;
    uint32_t last_own = BW_NONE;
    uint32_t place = BW_NONE;
    for (size_t i = 0; i < 3 * (size_t)part->tree.triangle_count; i++) {
        uint32_t vertex = part->tree.triangles[i];
        uint32_t own = bwi_surface_part(part->surface, vertex);
        place = own == last_own ? place : bwi_surface_find(figure, part->surface->meshes[own]);
        last_own = own;
        if (place != BW_NONE) {
            hide_vertex(search->figure_tree,
                        figure->first_vertex[place] + vertex - part->surface->first_vertex[own],
                        hidden);
        }
    }
}

// Judges a part against the rest of the figure.
static bwi_verdict judge(const bwi_search *search, bwi_part part) {
    part.rest = &search->figure_tree->tree;
    hide_part(search, &part, true);
    bwi_verdict verdict = bwi_judge_part(search, &part);
    hide_part(search, &part, false);
    return verdict;
}

static float height_of(const bwi_search *search, const bw_vec3 *positions,
                       const uint32_t *triangles, uint32_t count) {
    bwi_extent extent = bwi_extent_of(positions, triangles, count, search->up);
    return (extent.high - extent.low) / search->height;
}

static bool judge_piece(const bwi_search *search, group *whole, const bwi_garment *sewn,
                        uint32_t piece, uint32_t *triangles) {
    const bwi_surface *surface = &whole->surface;
    uint32_t count = 0;
    for (size_t i = 0; i < surface->triangle_count; i++) {
        if (sewn->pieces.of_vertex[sewn->point_of_vertex[surface->triangles[3 * i]]] == piece) {
            memcpy(triangles + 3 * (size_t)count++, surface->triangles + 3 * i,
                   3 * sizeof(uint32_t));
        }
    }
    bwi_part part = {surface, .hint = bwi_hint_of("")};
    if (!bwi_triangle_tree_build(&part.tree, surface->positions, triangles, count,
                                 &search->cook->scratch)) {
        return false;
    }
    bwi_verdict verdict = judge(search, part);
    if (verdict.swings) {
        whole->verdict = (bwi_verdict){true, .reason = verdict.reason};
        loose_pieces *kind = verdict.is_hair ? &whole->hair : &whole->cloth;
        kind->vertices[kind->count++] = triangles[0];
    }
    return true;
}

static bool could_swing(const bwi_search *search, const bwi_garment *sewn, uint32_t piece) {
    const uint32_t *first = sewn->pieces.first_vertex + piece;
    float height = height_of(search, sewn->points, sewn->pieces.vertices + first[0],
                             (first[1] - first[0]) / 3);
    return height > 0.1f && height < 0.85f;
}

static bool judge_pieces(const bwi_search *search, group *whole) {
    bwi_cook *cook = search->cook;
    bwi_garment sewn = {.drawn = whole->surface};
    uint32_t *triangles =
        bwi_new(&cook->scratch, uint32_t, 3 * (size_t)whole->surface.triangle_count);
    bool ok = triangles && bwi_sew_sheet(cook, &sewn, &whole->surface);
    whole->verdict = (bwi_verdict){.reason = "it is the body, and no piece of it hangs loose"};
    for (uint32_t piece = 0, tried = 0; ok && piece < sewn.pieces.count && tried < MOST_PIECES;
         piece++) {
        if (could_swing(search, &sewn, piece)) {
            ok = judge_piece(search, whole, &sewn, piece, triangles);
            tried++;
        }
    }
    return ok;
}

static bool judge_group(const bwi_search *search, group *made) {
    const bwi_surface *surface = &made->surface;
    const bwi_hint *of_node = bwi_hint_of(made->mesh->name);
    const bwi_hint *of_material = bwi_hint_of(made->mesh->material);
    made->part.surface = surface;
    const bwi_hint *hint = of_material->kind > of_node->kind ? of_material : of_node;
    made->part.hint = hint->kind == BWI_HINT_STRAND ? bwi_hint_of("") : hint;
    bool is_figure =
        search_joint(search, BW_ROLE_HIPS) != BW_NONE && made->mesh->skin_joint_count &&
        made->part.hint->kind == BWI_HINT_NONE &&
        height_of(search, surface->positions, surface->triangles, surface->triangle_count) > 0.85f;
    if (is_figure) {
        return judge_pieces(search, made);
    }
    made->verdict = judge(search, made->part);
    return cook_has_memory(search->cook);
}

static bool is_in_pieces(const group *chosen) {
    return chosen->cloth.count + chosen->hair.count > 0;
}

// A hem, a lining or buttons of another material would hold the cloth still, or be left behind.
static bool lies_on(const bwi_search *search, const group *trimming, const group *host) {
    bool lies = host->verdict.swings && !host->verdict.is_hair && !host->host &&
                !is_in_pieces(host) && host != trimming &&
                strcmp(host->mesh->name, trimming->mesh->name) == 0;
    for (uint32_t i = 0; lies && i < trimming->surface.vertex_count; i++) {
        lies = bwi_closest_point(&host->part.tree, trimming->surface.positions[i]).distance <
               search->height / 25;
    }
    return lies;
}

static void add_pieces(bw_setup *setup, const group *chosen, bool is_hair) {
    const loose_pieces *pieces = is_hair ? &chosen->hair : &chosen->cloth;
    if (pieces->count == 0) {
        return;
    }
    bw_value garment = bw_setup_add_garment(setup, chosen->selector);
    char name[128];
    if (is_hair && snprintf(name, sizeof name, "%.100s hair", chosen->selector) > 0) {
        bw_setup_set_text(setup, garment, "name", name);
        bw_setup_set_text(setup, garment, "preset", "long_hair");
    }
    bw_value rule = bw_setup_set_object(setup, bw_setup_set_list(setup, garment, "left_out"), NULL);
    bw_value vertices = bw_setup_set_list(setup, rule, "vertices");
    for (uint32_t i = 0; i < pieces->count; i++) {
        bw_setup_set_number(setup, vertices, NULL, pieces->vertices[i]);
    }
    bw_setup_set_boolean(setup, rule, "connected", true);
    bw_setup_set_boolean(setup, rule, "invert", true);
}

static void add_garment(const bwi_search *search, const group *chosen, const group *groups,
                        uint32_t count) {
    bw_setup *setup = search->setup;
    bw_value garment = bw_setup_add_garment(setup, chosen->selector);
    for (uint32_t i = 0; i < count; i++) {
        if (groups[i].host == chosen) {
            bw_setup_set_text(setup, bw_setup_find(setup, garment, "meshes"), NULL,
                              groups[i].selector);
        }
    }
    if (chosen->verdict.is_hair) {
        bw_setup_set_text(setup, garment, "preset", "long_hair");
    }
}

static void attach_trimmings(const bwi_search *search, group *groups, uint32_t count) {
    for (group *trimming = groups; trimming < groups + count; trimming++) {
        bool is_host = false;
        for (const group *other = groups; other < trimming; other++) {
            is_host |= other->host == trimming;
        }
        for (const group *host = groups; !is_host && !trimming->host && host < groups + count;
             host++) {
            if (lies_on(search, trimming, host)) {
                trimming->host = host;
                trimming->verdict =
                    (bwi_verdict){true, .reason = "it lies on cloth of the same node"};
            }
        }
    }
}

static bool search_meshes(bwi_search *search) {
    bwi_cook *cook = search->cook;
    uint32_t mesh_count = bw_model_mesh_count(cook->model);
    group *groups = bwi_new(&cook->scratch, group, mesh_count);
    bool *taken = bwi_new(&cook->scratch, bool, mesh_count);
    uint32_t count = 0;
    search->figure_tree = bwi_new(&cook->scratch, bwi_figure_tree, 1);
    bool ok = groups && taken && search->figure_tree &&
              plant_figure_tree(search->figure_tree, &search->figure, &cook->scratch);
    for (uint32_t mesh = 0; ok && mesh < mesh_count; mesh++) {
        if (!taken[mesh]) {
            ok = gather_group(cook, mesh, taken, &groups[count]) &&
                 judge_group(search, &groups[count]);
            count++;
        }
    }
    if (!ok) {
        return false;
    }
    attach_trimmings(search, groups, count);
    for (const group *each = groups; each < groups + count; each++) {
        if (is_in_pieces(each)) {
            add_pieces(search->setup, each, false);
            add_pieces(search->setup, each, true);
        } else if (each->verdict.swings && !each->host) {
            add_garment(search, each, groups, count);
        }
        bwi_search_note(search, (bw_candidate){.name = each->selector,
                                               .chosen = each->verdict.swings,
                                               .reason = each->verdict.reason});
    }
    return true;
}

typedef struct request {
    bwi_search search;
    const bw_humanoid *humanoid;
} request;

static bool run_search(bwi_cook *cook, void *user) {
    request *asked = user;
    bwi_search *search = &asked->search;
    const bwi_surface *figure = &search->figure;
    search->cook = cook;
    search->up = cook->outfit->up;
    search->swings = bwi_new(&cook->scratch, bool, bw_model_skeleton(cook->model)->joint_count);
    if (!search->swings || !bwi_study_humanoid(cook, asked->humanoid, &search->humanoid) ||
        !bwi_gather_skinned(cook, true, &search->figure)) {
        return false;
    }
    bwi_extent extent =
        bwi_extent_of(figure->positions, figure->triangles, figure->triangle_count, search->up);
    search->height = max_float(extent.high - extent.low, 1e-6f);
    return bwi_search_chains(search) && search_meshes(search) &&
           (search->chosen_count > 0 ||
            bwi_refuse(cook, (bw_value){0}, BW_ERROR_MISSING,
                       "nothing in it looks like a skirt, a cape, a coat or hair that hangs"));
}

bw_status bw_setup_choose_garments(bw_setup *setup, const bw_model *model,
                                   const bw_humanoid *humanoid, bw_candidate_function *report,
                                   void *user, bw_error *error) {
    bw_status status = bw_setup_status(setup, error);
    if (status != BW_OK) {
        return status;
    }
    request asked = {{.setup = setup, .report = report, .user = user}, humanoid};
    uint32_t mark = bwi_setup_mark(setup);
    status = bwi_cook_study(model, setup, run_search, &asked, error);
    if (status == BW_OK) {
        status = bw_setup_status(setup, error);
    }
    if (status != BW_OK) {
        bwi_setup_roll_back(setup, mark);
    }
    return status;
}

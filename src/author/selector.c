// Selectors name meshes, as "NODE", "NODE:MATERIAL,..." or an object. Names may hold ':' and ','
// themselves, so the text is matched against the model's names, longest first, and never split.
#include "author/stages.h"

#include "author/values.h"
#include "base/suggest.h"

#include <string.h>

typedef struct selection {
    bwi_cook *cook;
    uint32_t mesh_count; // In the model.
    bool *wanted;        // For each of the model's meshes.
} selection;

static const bw_mesh *mesh_at(const selection *chosen, uint32_t index) {
    return bw_model_mesh(chosen->cook->model, index);
}

// The mesh's own name when `node` is null, and otherwise its material if it is of that node.
static const char *name_at(const selection *chosen, uint32_t index, const char *node) {
    const bw_mesh *mesh = mesh_at(chosen, index);
    if (!node) {
        return mesh->name;
    }
    return strcmp(mesh->name, node) == 0 ? mesh->material : NULL;
}

static bool refuse_name(const selection *chosen, bw_value place, const char *node, const char *text,
                        size_t length) {
    char misspelt[128] = {0};
    memcpy(misspelt, text, length < sizeof misspelt ? length : sizeof misspelt - 1);
    bwi_suggester suggester = bwi_suggest_start(misspelt);
    for (uint32_t i = 0; i < chosen->mesh_count; i++) {
        if (name_at(chosen, i, node)) {
            bwi_suggest_offer(&suggester, name_at(chosen, i, node));
        }
    }
    bwi_suggest_fail(&suggester, node ? "material of that node" : "node with a mesh",
                     &chosen->cook->error);
    bwi_blame(chosen->cook, place);
    return false;
}

// The longest node, or material of `node`, that the text starts with, up to its end or `separator`.
// Returns null, with an error, when there is none.
static const char *match_name(const selection *chosen, bw_value place, const char *node,
                              const char *text, char separator) {
    const char *best = NULL;
    for (uint32_t i = 0; i < chosen->mesh_count; i++) {
        const char *name = name_at(chosen, i, node);
        size_t length = name ? strlen(name) : 0;
        if (name && strncmp(text, name, length) == 0 &&
            (text[length] == separator || !text[length]) && (!best || length > strlen(best))) {
            best = name;
        }
    }
    if (!best) {
        const char *end = node ? strchr(text, separator) : strrchr(text, separator);
        refuse_name(chosen, place, node, text, end ? (size_t)(end - text) : strlen(text));
    }
    return best;
}

// A null material wants them all.
static void want(selection *chosen, const char *node, const char *material) {
    for (uint32_t i = 0; i < chosen->mesh_count; i++) {
        const char *found = name_at(chosen, i, node);
        chosen->wanted[i] |= found && (!material || strcmp(found, material) == 0);
    }
}

static bool select_text(selection *chosen, bw_value selector) {
    const char *text = bw_setup_text(chosen->cook->setup, selector);
    const char *node = match_name(chosen, selector, NULL, text, ':');
    if (!node) {
        return false;
    }
    text += strlen(node);
    if (!*text) {
        want(chosen, node, NULL);
    }
    while (*text) {
        const char *material = match_name(chosen, selector, node, ++text, ',');
        if (!material) {
            return false;
        }
        want(chosen, node, material);
        text += strlen(material);
    }
    return true;
}

static const char *read_whole_name(const selection *chosen, bw_value value, const char *node) {
    const char *text = "";
    return bwi_read_text(chosen->cook, value, &text) ? match_name(chosen, value, node, text, 0)
                                                     : NULL;
}

static bool select_object(selection *chosen, bw_value selector) {
    static const char *const keys[] = {"node", "materials", NULL};
    bwi_cook *cook = chosen->cook;
    bw_value materials = value_of(cook, selector, "materials");
    if (!bwi_expect_keys(cook, selector, keys) || !bwi_require(cook, selector, "node") ||
        !bwi_expect(cook, materials, BW_VALUE_LIST)) {
        return false;
    }
    const char *node = read_whole_name(chosen, value_of(cook, selector, "node"), NULL);
    if (node && !materials.id) {
        want(chosen, node, NULL);
    }
    for (uint32_t i = 0; node && i < value_count(cook, materials); i++) {
        const char *material = read_whole_name(chosen, value_at(cook, materials, i), node);
        if (!material) {
            return false;
        }
        want(chosen, node, material);
    }
    return node != NULL;
}

static bool select_one(selection *chosen, bw_value selector) {
    if (bw_setup_type(chosen->cook->setup, selector) == BW_VALUE_OBJECT) {
        return select_object(chosen, selector);
    }
    return bwi_expect(chosen->cook, selector, BW_VALUE_TEXT) && select_text(chosen, selector);
}

bool bwi_select_meshes(bwi_cook *cook, bw_value selectors, uint32_t **meshes, uint32_t *count) {
    uint32_t mesh_count = bw_model_mesh_count(cook->model);
    selection chosen = {cook, mesh_count, bwi_new(&cook->scratch, bool, mesh_count)};
    bool *listed = bwi_new(&cook->scratch, bool, mesh_count);
    *meshes = bwi_new(&cook->scratch, uint32_t, mesh_count);
    *count = 0;
    bool is_list = bw_setup_type(cook->setup, selectors) == BW_VALUE_LIST;
    bool ok = cook_has_memory(cook);
    for (uint32_t i = 0; ok && i < (is_list ? value_count(cook, selectors) : 1); i++) {
        ok = select_one(&chosen, is_list ? value_at(cook, selectors, i) : selectors);
        for (uint32_t mesh = 0; mesh < mesh_count; mesh++) {
            if (chosen.wanted[mesh] && !listed[mesh]) {
                listed[mesh] = true;
                (*meshes)[(*count)++] = mesh;
            }
        }
    }
    bwi_arena_release(&cook->scratch, chosen.wanted);
    bwi_arena_release(&cook->scratch, listed);
    return ok && (*count > 0 || bwi_refuse(cook, selectors, BW_ERROR_MISSING, "it names no mesh"));
}

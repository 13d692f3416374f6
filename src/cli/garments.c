#include "cli/garments.h"

#include <string.h>
#include <strings.h>

static const char *text_of(const byte_buffer *buffer) {
    return buffer->data ? (const char *)buffer->data : "";
}

const char *cli_garment_selector(const bw_model *model, uint32_t mesh, bwi_arena *arena) {
    const bw_mesh *wanted = bw_model_mesh(model, mesh);
    for (uint32_t i = 0; i < bw_model_mesh_count(model); i++) {
        const bw_mesh *other = bw_model_mesh(model, i);
        if (strcmp(other->name, wanted->name) == 0 &&
            strcmp(other->material, wanted->material) != 0) {
            byte_buffer selector = {.arena = arena};
            bytes_print(&selector, "%s:%s", wanted->name, wanted->material);
            return text_of(&selector);
        }
    }
    return wanted->name;
}

// The words end with a null.
static bool has_word(const char *name, const char *const *words) {
    for (; *name; name++) {
        for (const char *const *word = words; *word; word++) {
            if (strncasecmp(name, *word, strlen(*word)) == 0) {
                return true;
            }
        }
    }
    return false;
}

static bool has_cloth_word(const char *name) {
    static const char *const words[] = {"cape", "cloak",  "skirt", "dress", "robe",
                                        "coat", "gown",   "cloth", "scarf", "curtain",
                                        "flag", "banner", NULL};
    return has_word(name, words);
}

bool cli_named_like_cloth(const bw_mesh *mesh) {
    return has_cloth_word(mesh->name) || has_cloth_word(mesh->material);
}

bool cli_named_like_chain(const char *joint) {
    static const char *const words[] = {"hair", "tail",  "braid",   "mane",     "ribbon",
                                        "rope", "chain", "antenna", "tentacle", NULL};
    return has_word(joint, words) || has_cloth_word(joint);
}

const char *cli_shell_word(const char *text, bwi_arena *arena) {
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
                                "0123456789_-.,:/+@";
    if (text[0] && text[strspn(text, plain)] == '\0') {
        return text;
    }
    byte_buffer word = {.arena = arena};
    bytes_append_text(&word, "'");
    for (; *text; text++) {
        bytes_append(&word, *text == '\'' ? "'\\''" : text, *text == '\'' ? 4 : 1);
    }
    bytes_append_text(&word, "'");
    return text_of(&word);
}

// Lower is likelier. Props such as weapons are rigid, and clothes mostly skinned.
static int likelihood_rank(const bw_mesh *mesh) {
    if (cli_named_like_cloth(mesh)) {
        return 0;
    }
    return mesh->skin_joint_count > 0 ? 1 : 2;
}

static bool repeats_a_selector(const bw_model *model, uint32_t mesh) {
    const bw_mesh *wanted = bw_model_mesh(model, mesh);
    for (uint32_t i = 0; i < mesh; i++) {
        const bw_mesh *other = bw_model_mesh(model, i);
        if (strcmp(other->name, wanted->name) == 0 &&
            strcmp(other->material, wanted->material) == 0) {
            return true;
        }
    }
    return false;
}

void cli_append_candidates(const bw_model *model, bw_error *error) {
    static const char more[] = " and others that \"billow info\" lists";
    bwi_arena arena;
    bwi_arena_init(&arena, NULL, NULL);
    uint32_t mesh_count = bw_model_mesh_count(model);
    bwi_error_append(error, mesh_count > 0 ? "; the candidates are" : "; but it has no meshes");
    const char *joiner = " ";
    for (uint32_t i = 0; i < 3 * mesh_count; i++) {
        uint32_t mesh = i % mesh_count;
        if (likelihood_rank(bw_model_mesh(model, mesh)) != (int)(i / mesh_count) ||
            repeats_a_selector(model, mesh)) {
            continue;
        }
        const char *word = cli_shell_word(cli_garment_selector(model, mesh, &arena), &arena);
        if (strlen(error->message) + strlen(word) + 2 + sizeof more >= sizeof error->message) {
            bwi_error_append(error, "%s", more);
            break;
        }
        bwi_error_append(error, "%s%s", joiner, word);
        joiner = ", ";
    }
    bwi_arena_free(&arena);
}

#include "cli/garments.h"

#include <string.h>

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
    return mesh->skin_joint_count > 0 ? 0 : 1;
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
    for (uint32_t i = 0; i < 2 * mesh_count; i++) {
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

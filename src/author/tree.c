// The setup as a tree of named values. It knows nothing of what the keys mean.
#include "author/tree.h"

#include "base/error.h"

#include <string.h>

typedef struct node {
    const char *key; // Null in a list.
    union {
        double number; // Also a boolean, as 0 or 1.
        const char *text;
        uint32_t *children;
    };
    uint32_t child_count;
    uint32_t parent;
    bw_value_type type;
    uint32_t depth;
} node;

// A value's id is its index in `nodes`. Node 0 stands for null, and node 1 is the root.
struct bw_setup {
    bwi_arena arena;
    node *nodes;
    uint32_t node_count;
    bw_error failure;
    const bwi_texture *textures; // Newest first.
};

enum { ROOT = 1 };

static const node *node_of(const bw_setup *setup, bw_value value) {
    static const node none = {0};
    return setup && value.id < setup->node_count ? &setup->nodes[value.id] : &none;
}

static bool has_children(const node *value) {
    return value->type == BW_VALUE_OBJECT || value->type == BW_VALUE_LIST;
}

static bw_setup *start_setup(bwi_arena arena, uint32_t node_count) {
    bw_setup *setup = bwi_new(&arena, bw_setup, 1);
    node *nodes = bwi_new(&arena, node, node_count);
    if (!setup || !nodes) {
        bwi_arena_free(&arena);
        return NULL;
    }
    *setup = (bw_setup){.arena = arena, .nodes = nodes, .node_count = node_count};
    return setup;
}

bw_setup *bw_setup_create(const bw_allocator *allocator, bw_error *error) {
    bwi_arena arena;
    if (bwi_arena_init(&arena, allocator, error) != BW_OK) {
        return NULL;
    }
    bw_setup *setup = start_setup(arena, ROOT + 1);
    if (!setup) {
        (void)bwi_fail_memory(error);
        return NULL;
    }
    setup->nodes[ROOT].type = BW_VALUE_OBJECT;
    return setup;
}

void bw_setup_destroy(bw_setup *setup) {
    if (setup) {
        bwi_arena_free(&setup->arena);
    }
}

bw_value bw_setup_root(const bw_setup *setup) {
    return (bw_value){setup ? ROOT : 0};
}

bw_status bw_setup_status(const bw_setup *setup, bw_error *error) {
    if (!setup) {
        return bwi_fail(error, BW_ERROR_NULL_ARGUMENT, "the setup is null");
    }
    if (error && setup->failure.status != BW_OK) {
        *error = setup->failure;
    }
    return setup->failure.status;
}

static uint32_t index_of_key(const bw_setup *setup, const node *object, const char *key) {
    for (uint32_t i = 0; key && object->type == BW_VALUE_OBJECT && i < object->child_count; i++) {
        if (strcmp(setup->nodes[object->children[i]].key, key) == 0) {
            return i;
        }
    }
    return BW_NONE;
}

static bw_status check_room(const bw_setup *setup, const node *parent, const char *key,
                            bw_error *error) {
    if (parent->type == BW_VALUE_NONE) {
        return bwi_fail(error, BW_ERROR_STALE_HANDLE, "the parent is null, or was removed");
    }
    if (!has_children(parent)) {
        return bwi_fail(error, BW_ERROR_WRONG_TYPE, "only an object or a list holds values");
    }
    if (parent->type == BW_VALUE_OBJECT && !key) {
        return bwi_fail(error, BW_ERROR_NULL_ARGUMENT, "a value in an object needs a key");
    }
    if (parent->type == BW_VALUE_LIST && key) {
        return bwi_fail(error, BW_ERROR_WRONG_TYPE, "a list has no keys, and was given \"%.100s\"",
                        key);
    }
    if (setup->node_count > BWI_MAX_SETUP_VALUES) {
        return bwi_fail(error, BW_ERROR_LIMIT, "a setup has at most %d values",
                        BWI_MAX_SETUP_VALUES);
    }
    if (parent->depth == BWI_MAX_SETUP_DEPTH) {
        return bwi_fail(error, BW_ERROR_LIMIT, "a setup nests at most %d deep",
                        BWI_MAX_SETUP_DEPTH);
    }
    if (key && parent->child_count == BWI_MAX_SETUP_KEYS &&
        index_of_key(setup, parent, key) == BW_NONE) {
        return bwi_fail(error, BW_ERROR_LIMIT, "an object has at most %d keys", BWI_MAX_SETUP_KEYS);
    }
    return BW_OK;
}

// Its handle, and those of everything in it, read as null from now on.
static void retire(bw_setup *setup, uint32_t id) {
    node *value = &setup->nodes[id];
    if (has_children(value)) {
        for (uint32_t i = 0; i < value->child_count; i++) {
            retire(setup, value->children[i]);
        }
        bwi_arena_release(&setup->arena, value->children);
    }
    *value = (node){0};
}

// Takes all the memory that a new child needs, and gives the child its own copies of its text.
static bool make_room(bw_setup *setup, bw_value parent, node *child) {
    bwi_arena *arena = &setup->arena;
    node *nodes = bwi_arena_reserve(arena, setup->nodes, setup->node_count + 1, sizeof *nodes);
    setup->nodes = nodes ? nodes : setup->nodes;
    node *holder = &setup->nodes[parent.id];
    uint32_t *children =
        bwi_arena_reserve(arena, holder->children, holder->child_count + 1, sizeof *children);
    holder->children = children ? children : holder->children;
    if (child->key) {
        child->key = bwi_arena_copy_text(arena, child->key);
    }
    if (child->type == BW_VALUE_TEXT) {
        child->text = bwi_arena_copy_text(arena, child->text);
    }
    return nodes && children && !arena->failed;
}

static bw_value set_child(bw_setup *setup, bw_value parent, node child) {
    if (!setup || setup->failure.status != BW_OK) {
        return (bw_value){0};
    }
    bw_status status = check_room(setup, node_of(setup, parent), child.key, &setup->failure);
    if (status == BW_OK && child.type == BW_VALUE_TEXT && !child.text) {
        status = bwi_fail(&setup->failure, BW_ERROR_NULL_ARGUMENT, "the text is null");
    }
    if (status == BW_OK && !make_room(setup, parent, &child)) {
        status = bwi_fail_memory(&setup->failure);
    }
    if (status != BW_OK) {
        bwi_setup_place_error(setup, parent, &setup->failure);
        return (bw_value){0};
    }
    node *holder = &setup->nodes[parent.id];
    uint32_t index = index_of_key(setup, holder, child.key);
    if (index == BW_NONE) {
        index = holder->child_count++;
    } else {
        retire(setup, holder->children[index]);
    }
    child.parent = parent.id;
    child.depth = holder->depth + 1;
    holder->children[index] = setup->node_count;
    setup->nodes[setup->node_count] = child;
    return (bw_value){setup->node_count++};
}

bw_value bw_setup_set_object(bw_setup *setup, bw_value parent, const char *key) {
    return set_child(setup, parent, (node){key, .children = NULL, .type = BW_VALUE_OBJECT});
}

bw_value bw_setup_set_list(bw_setup *setup, bw_value parent, const char *key) {
    return set_child(setup, parent, (node){key, .children = NULL, .type = BW_VALUE_LIST});
}

bw_value bw_setup_set_number(bw_setup *setup, bw_value parent, const char *key, double number) {
    return set_child(setup, parent, (node){key, .number = number, .type = BW_VALUE_NUMBER});
}

bw_value bw_setup_set_text(bw_setup *setup, bw_value parent, const char *key, const char *text) {
    return set_child(setup, parent, (node){key, .text = text, .type = BW_VALUE_TEXT});
}

bw_value bw_setup_set_boolean(bw_setup *setup, bw_value parent, const char *key, bool truth) {
    return set_child(setup, parent, (node){key, .number = truth, .type = BW_VALUE_BOOLEAN});
}

void bw_setup_remove(bw_setup *setup, bw_value object, const char *key) {
    uint32_t index = index_of_key(setup, node_of(setup, object), key);
    if (!setup || index == BW_NONE) {
        return;
    }
    node *holder = &setup->nodes[object.id];
    retire(setup, holder->children[index]);
    holder->child_count--;
    memmove(holder->children + index, holder->children + index + 1,
            (holder->child_count - index) * sizeof *holder->children);
}

static bw_value add_garment(bw_setup *setup, const char *key, const char *name) {
    bw_value root = bw_setup_root(setup);
    bw_value garments = bw_setup_find(setup, root, "garments");
    if (!garments.id) {
        garments = bw_setup_set_list(setup, root, "garments");
    }
    bw_value object = bw_setup_set_object(setup, garments, NULL);
    bw_value names = bw_setup_set_list(setup, object, key);
    return bw_setup_set_text(setup, names, NULL, name).id ? object : (bw_value){0};
}

bw_value bw_setup_add_garment(bw_setup *setup, const char *garment) {
    return add_garment(setup, "meshes", garment);
}

bw_value bw_setup_add_chain(bw_setup *setup, const char *joint) {
    return add_garment(setup, "roots", joint);
}

bw_value_type bw_setup_type(const bw_setup *setup, bw_value value) {
    return node_of(setup, value)->type;
}

uint32_t bw_setup_count(const bw_setup *setup, bw_value parent) {
    return node_of(setup, parent)->child_count;
}

bw_value bw_setup_at(const bw_setup *setup, bw_value parent, uint32_t index) {
    const node *holder = node_of(setup, parent);
    return (bw_value){index < holder->child_count ? holder->children[index] : 0};
}

bw_value bw_setup_find(const bw_setup *setup, bw_value object, const char *key) {
    return bw_setup_at(setup, object, index_of_key(setup, node_of(setup, object), key));
}

const char *bw_setup_key(const bw_setup *setup, bw_value value) {
    return node_of(setup, value)->key;
}

double bw_setup_number(const bw_setup *setup, bw_value value) {
    const node *found = node_of(setup, value);
    return found->type == BW_VALUE_NUMBER ? found->number : 0;
}

const char *bw_setup_text(const bw_setup *setup, bw_value value) {
    const node *found = node_of(setup, value);
    return found->type == BW_VALUE_TEXT ? found->text : NULL;
}

bool bw_setup_boolean(const bw_setup *setup, bw_value value) {
    const node *found = node_of(setup, value);
    return found->type == BW_VALUE_BOOLEAN && found->number != 0;
}

bwi_arena bwi_setup_arena(const bw_setup *setup) {
    return bwi_arena_sibling(&setup->arena);
}

bw_setup *bwi_setup_borrow(const bw_setup *setup, const bwi_arena *arena) {
    bw_setup *copy = start_setup(bwi_arena_sibling(arena), setup->node_count);
    for (uint32_t id = 0; copy && id < setup->node_count; id++) {
        node *value = &copy->nodes[id];
        *value = setup->nodes[id];
        if (has_children(value)) {
            value->children = bwi_arena_copy(&copy->arena, value->children, value->child_count,
                                             sizeof *value->children);
        }
    }
    if (copy && copy->arena.failed) {
        bw_setup_destroy(copy);
        return NULL;
    }
    if (copy) {
        copy->textures = setup->textures;
    }
    return copy;
}

bw_status bw_setup_add_texture(bw_setup *setup, const char *name, uint32_t width, uint32_t height,
                               const uint8_t *pixels, bw_error *error) {
    if (!setup || !name || !pixels) {
        return bwi_fail(error, BW_ERROR_NULL_ARGUMENT,
                        "a texture needs a setup, a name and pixels");
    }
    if (width - 1 >= BWI_MAX_TEXTURE_SIDE || height - 1 >= BWI_MAX_TEXTURE_SIDE) {
        return bwi_fail(error, BW_ERROR_OUT_OF_RANGE,
                        "the texture is %u by %u, and each side must be from 1 to %d", width,
                        height, BWI_MAX_TEXTURE_SIDE);
    }
    bwi_texture texture = {setup->textures, bwi_arena_copy_text(&setup->arena, name), width, height,
                           bwi_arena_copy(&setup->arena, pixels, (size_t)width * height, 4)};
    const bwi_texture *added = bwi_arena_copy(&setup->arena, &texture, 1, sizeof texture);
    if (!added || !texture.name || !texture.pixels) {
        setup->arena.failed = false; // Or the next value to be set would fail for it.
        return bwi_fail_memory(error);
    }
    setup->textures = added;
    return BW_OK;
}

const bwi_texture *bwi_setup_find_texture(const bw_setup *setup, const char *name) {
    const bwi_texture *texture = setup->textures;
    while (texture && strcmp(texture->name, name) != 0) {
        texture = texture->next;
    }
    return texture;
}

uint32_t bwi_setup_mark(const bw_setup *setup) {
    return setup->node_count;
}

// Values were only appended, so the newest is always the last child of its parent.
void bwi_setup_roll_back(bw_setup *setup, uint32_t mark) {
    while (setup->node_count > mark) {
        uint32_t id = --setup->node_count;
        setup->nodes[setup->nodes[id].parent].child_count--;
        retire(setup, id);
    }
    setup->failure.status = BW_OK;
    setup->arena.failed = false;
}

void bwi_setup_order(bw_setup *setup, bw_value object, const char *const *keys) {
    node *holder = &setup->nodes[object.id];
    for (uint32_t placed = 0; *keys; keys++) {
        uint32_t index = index_of_key(setup, holder, *keys);
        if (index != BW_NONE) {
            uint32_t displaced = holder->children[placed];
            holder->children[placed++] = holder->children[index];
            holder->children[index] = displaced;
        }
    }
}

static void append_path(const bw_setup *setup, uint32_t id, bw_error *path) {
    const node *value = &setup->nodes[id];
    if (value->parent != ROOT) {
        append_path(setup, value->parent, path);
    }
    if (value->key) {
        bwi_error_append(path, "%s%.60s", value->parent == ROOT ? "" : ".", value->key);
        return;
    }
    uint32_t index = 0;
    while (setup->nodes[value->parent].children[index] != id) {
        index++;
    }
    bwi_error_append(path, "[%u]", index);
}

void bwi_setup_place_error(const bw_setup *setup, bw_value value, bw_error *error) {
    if (node_of(setup, value)->parent) {
        bw_error path = {0};
        append_path(setup, value.id, &path);
        bwi_error_prefix(error, "%.300s", path.message);
    }
}

#include "remesh/signs.h"

#include "base/maths.h"
#include "base/sort.h"

bool bwi_bonds_add(bwi_bonds *bonds, uint32_t a, uint32_t b, float weight, bwi_arena *arena) {
    bwi_bond *items =
        bwi_arena_reserve(arena, bonds->items, (size_t)bonds->count + 1, sizeof *items);
    if (items) {
        bonds->items = items;
        items[bonds->count++] = (bwi_bond){a, b, weight};
    }
    return items != NULL;
}

bool bwi_bonds_merge(bwi_bonds *bonds, bwi_arena *arena) {
    bwi_keyed *keys = bwi_new(arena, bwi_keyed, 2 * (size_t)bonds->count);
    bwi_bond *merged = bwi_new(arena, bwi_bond, bonds->count);
    if (arena->failed) {
        return false;
    }
    uint32_t key_count = 0;
    for (uint32_t i = 0; i < bonds->count; i++) {
        bwi_bond bond = bonds->items[i];
        keys[key_count] =
            (bwi_keyed){(uint64_t)min_u32(bond.a, bond.b) << 32 | max_u32(bond.a, bond.b), i};
        key_count += bond.a != bond.b;
    }
    bwi_sort(keys, keys + key_count, key_count);
    uint32_t count = 0;
    for (uint32_t i = 0; i < key_count; i++) {
        if (i > 0 && keys[i].key == keys[i - 1].key) {
            merged[count - 1].weight += bonds->items[keys[i].item].weight;
        } else {
            merged[count++] = bonds->items[keys[i].item];
        }
    }
    bwi_arena_release(arena, keys);
    bwi_arena_release(arena, bonds->items);
    *bonds = (bwi_bonds){count, merged};
    return true;
}

// While groups grow, `group` is only a step towards the member that names the group.
static bwi_sign resolve(bwi_sign *signs, uint32_t member) {
    bwi_sign found = {member, false};
    while (signs[found.group].group != found.group) {
        bwi_sign *step = &signs[found.group];
        *step = (bwi_sign){signs[step->group].group, step->flipped != signs[step->group].flipped};
        found = (bwi_sign){step->group, found.flipped != step->flipped};
    }
    return found;
}

static void join_strongest(const bwi_bonds *bonds, bwi_sign *signs, float *strongest) {
    for (uint32_t i = 0; i < bonds->count; i++) {
        strongest[bonds->items[i].a] = strongest[bonds->items[i].b] = 0;
    }
    for (uint32_t i = 0; i < bonds->count; i++) {
        bwi_bond bond = bonds->items[i];
        strongest[bond.a] = max_float(strongest[bond.a], fabsf(bond.weight));
        strongest[bond.b] = max_float(strongest[bond.b], fabsf(bond.weight));
    }
    for (uint32_t i = 0; i < bonds->count; i++) {
        bwi_bond bond = bonds->items[i];
        if (fabsf(bond.weight) < min_float(strongest[bond.a], strongest[bond.b])) {
            continue;
        }
        // Of bonds that tie, a group takes only the first.
        uint32_t chooser = fabsf(bond.weight) < strongest[bond.a] ? bond.b : bond.a;
        strongest[chooser] = INFINITY;
        bwi_sign a = resolve(signs, bond.a);
        bwi_sign b = resolve(signs, bond.b);
        if (a.group != b.group) {
            signs[max_u32(a.group, b.group)] = (bwi_sign){
                min_u32(a.group, b.group), (a.flipped != b.flipped) != (bond.weight < 0)};
        }
    }
}

bwi_sign *bwi_signs_choose(const bwi_bonds *bonds, uint32_t count, bwi_arena *arena) {
    bwi_sign *signs = bwi_new(arena, bwi_sign, count);
    float *strongest = bwi_new(arena, float, count);
    bwi_bonds open = {bonds->count,
                      bwi_arena_copy(arena, bonds->items, bonds->count, sizeof(bwi_bond))};
    if (arena->failed) {
        return NULL;
    }
    for (uint32_t i = 0; i < count; i++) {
        signs[i].group = i;
    }
    while (bwi_bonds_merge(&open, arena) && open.count > 0) {
        join_strongest(&open, signs, strongest);
        for (uint32_t i = 0; i < open.count; i++) {
            bwi_bond *bond = &open.items[i];
            bwi_sign a = resolve(signs, bond->a);
            bwi_sign b = resolve(signs, bond->b);
            *bond =
                (bwi_bond){a.group, b.group, a.flipped == b.flipped ? bond->weight : -bond->weight};
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        signs[i] = resolve(signs, i);
    }
    return arena->failed ? NULL : signs;
}

// What never changes goes to the device once, however many cloths use it.
#include "vulkan/cloth_store.h"

// The place that the source has, or would have.
static uint32_t place_of(const bwi_store *store, const void *source) {
    uint32_t low = 0;
    for (uint32_t high = store->stock_count; low < high;) {
        uint32_t middle = (low + high) / 2;
        if ((uintptr_t)store->stocks[middle].source < (uintptr_t)source) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

const bwi_stock *bwi_store_find(const bwi_store *store, const void *source) {
    uint32_t place = place_of(store, source);
    bool found = place < store->stock_count && store->stocks[place].source == source;
    return found ? &store->stocks[place] : NULL;
}

const bwi_stock *bwi_store_hold(bwi_store *store, const void *source) {
    const bwi_stock *stock = bwi_store_find(store, source);
    if (stock) {
        store->stocks[stock - store->stocks].users++;
    }
    return stock;
}

static bw_status send(bwi_store *store, const bwi_parcel *parcel, bwi_lot *run, bw_error *error) {
    bwi_stock *stocks =
        bwi_arena_reserve(&store->arena, store->stocks, store->stock_count + 1, sizeof *stocks);
    store->stocks = stocks ? stocks : store->stocks;
    if (!stocks || parcel->arena.failed) {
        return bwi_fail_memory(error);
    }
    bw_status status = bwi_heap_take(&store->fabrics, store->gpu, parcel->units, run, error);
    if (status != BW_OK) {
        return status;
    }
    void *bytes = bwi_gpu_write(store->gpu, &store->fabrics.buffer, bytes_in(run->at),
                                bytes_in(parcel->units), error);
    if (!bytes) {
        bwi_heap_give(&store->fabrics, run);
        return error->status;
    }
    memcpy(bytes, parcel->words, bytes_in(parcel->units));
    return BW_OK;
}

const bwi_stock *bwi_store_add(bwi_store *store, const void *source, bwi_parcel *parcel,
                               bw_error *error) {
    bwi_stock stock = {source, .users = 1, .patch_count = parcel->patch_count};
    bw_status status = send(store, parcel, &stock.run, error);
    bwi_arena_free(&parcel->arena);
    if (status != BW_OK) {
        return NULL;
    }
    bwi_stock *place = store->stocks + place_of(store, source);
    memmove(place + 1, place,
            (size_t)(store->stocks + store->stock_count++ - place) * sizeof stock);
    *place = stock;
    return place;
}

void bwi_store_drop(bwi_store *store, const void *source) {
    bwi_stock *stock = store->stocks + place_of(store, source);
    if (--stock->users == 0) {
        bwi_heap_give(&store->fabrics, &stock->run);
        memmove(stock, stock + 1,
                (size_t)(store->stocks + --store->stock_count - stock) * sizeof *stock);
    }
}

bw_status bwi_store_hold_volume(bwi_store *store, const bw_volume *volume, bw_error *error) {
    if (!store || !volume || bwi_store_hold(store, volume)) {
        return BW_OK;
    }
    bwi_parcel parcel = {.arena = bwi_arena_sibling(&store->arena)};
    bwi_pack_volume(&parcel, volume);
    bw_error failure;
    if (!bwi_store_add(store, volume, &parcel, &failure)) {
        return bwi_fail(error, failure.status, "%s", failure.message);
    }
    return BW_OK;
}

// Orders that name the volume are carried out before its room can go to anything else.
void bwi_store_drop_volume(bwi_store *store, const bw_volume *volume) {
    if (!store || !volume) {
        return;
    }
    if (bwi_store_find(store, volume)->users == 1 && store->names_volumes) {
        bwi_gpu_wait(store->gpu);
    }
    bwi_store_drop(store, volume);
}

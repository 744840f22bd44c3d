#include "server/relay/store.h"

#include <string.h>

void store_free(store_t *store)
{
    assets_release(&store->assets);
}

static asset_t *take_out(store_t *store, size_t index)
{
    asset_t **assets = BUFFER_ITEMS(&store->assets, asset_t *);
    asset_t *asset = assets[index];
    size_t size = store->assets.size - sizeof(asset_t *);
    memmove((void *)(assets + index), (void *)(assets + index + 1),
            size - index * sizeof(asset_t *));
    buffer_truncate(&store->assets, size);
    store->size -= asset->bytes.size;
    return asset;
}

asset_t *store_find(store_t *store, const char *name)
{
    for (size_t i = BUFFER_COUNT(&store->assets, asset_t *); i-- > 0;) {
        asset_t *asset = BUFFER_ITEMS(&store->assets, asset_t *)[i];
        if (strcmp(asset->name, name) == 0) {
            store_add(store, take_out(store, i));
            return asset;
        }
    }
    return NULL;
}

void store_add(store_t *store, asset_t *asset)
{
    enum { MAX_ASSETS = 20000 };
    while (store->assets.size > 0 && (store->size + asset->bytes.size > store->limit ||
                                      BUFFER_COUNT(&store->assets, asset_t *) == MAX_ASSETS))
        asset_release(take_out(store, 0));
    *BUFFER_PUSH(&store->assets, asset_t *) = asset;
    store->size += asset->bytes.size;
}

/* A relay's assets, for all of its rooms. Past its limit, it drops those used longest ago. */
#ifndef SERVER_RELAY_STORE_H
#define SERVER_RELAY_STORE_H

#include "server/assets/asset.h"

/* Start it as {.limit = ...}. */
typedef struct {
    size_t limit, size; /* bytes */
    buffer_t assets;    /* asset_t *, the last used last */
} store_t;

void store_free(store_t *store);

/* Borrowed, or NULL. */
asset_t *store_find(store_t *store, const char *name);

/* Takes over the reference. */
void store_add(store_t *store, asset_t *asset);

#endif

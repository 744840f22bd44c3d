/* A file that viewers fetch. It is named by its content, so caches may keep it for ever. */
#ifndef SERVER_ASSETS_ASSET_H
#define SERVER_ASSETS_ASSET_H

#include "common/base/buffer.h"
#include "common/state/protocol.h"
#include "server/assets/digest.h"

/* Counted, because a slow download may outlast its scene. Used by one thread at a time. */
typedef struct {
    char name[PROTOCOL_ASSET_NAME];
    buffer_t bytes;
    bool gzipped;
    unsigned references;
} asset_t;

/* Takes over the buffer's contents. The caller holds the one reference. */
asset_t *asset_create(buffer_t *bytes, bool gzipped, const char *extension);

/* Likewise for bytes that should be the asset of this name. NULL if they are not. */
asset_t *asset_adopt(buffer_t *bytes, const char *name);

asset_t *asset_retain(asset_t *asset);
void asset_release(asset_t *asset);

/* How many bytes a viewer has once it is expanded. */
size_t asset_size(const asset_t *asset);

/* These two take a buffer of asset_t *. The first gives a borrowed one, or NULL. */
asset_t *assets_find(const buffer_t *assets, const char *name);
void assets_release(buffer_t *assets);

#endif

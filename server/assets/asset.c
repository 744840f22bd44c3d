#include "server/assets/asset.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/base/memory.h"
#include "common/host/gzip.h"

asset_t *asset_create(buffer_t *bytes, bool gzipped, const char *extension)
{
    asset_t *asset = memory_alloc(1, sizeof *asset);
    *asset = (asset_t){.bytes = *bytes, .gzipped = gzipped, .references = 1};
    *bytes = (buffer_t){0};

    char digest[DIGEST_TEXT];
    digest_text(asset->bytes.data, asset->bytes.size, digest);
    snprintf(asset->name, sizeof asset->name, "%s.%s", digest, extension);
    return asset;
}

asset_t *asset_adopt(buffer_t *bytes, const char *name)
{
    const char *dot = strchr(name, '.');
    asset_t *asset = asset_create(bytes, !asset_is(name, PICTURE_EXTENSION), dot ? dot + 1 : "");
    if (strcmp(asset->name, name) == 0)
        return asset;
    asset_release(asset);
    return NULL;
}

asset_t *asset_retain(asset_t *asset)
{
    asset->references++;
    return asset;
}

void asset_release(asset_t *asset)
{
    if (asset && --asset->references == 0) {
        buffer_free(&asset->bytes);
        free(asset);
    }
}

size_t asset_size(const asset_t *asset)
{
    return asset->gzipped ? gzip_expanded_size(asset->bytes.data, asset->bytes.size)
                          : asset->bytes.size;
}

asset_t *assets_find(const buffer_t *assets, const char *name)
{
    for (size_t i = 0; i < BUFFER_COUNT(assets, asset_t *); i++) {
        if (strcmp(BUFFER_ITEMS(assets, asset_t *)[i]->name, name) == 0)
            return BUFFER_ITEMS(assets, asset_t *)[i];
    }
    return NULL;
}

void assets_release(buffer_t *assets)
{
    for (size_t i = 0; i < BUFFER_COUNT(assets, asset_t *); i++)
        asset_release(BUFFER_ITEMS(assets, asset_t *)[i]);
    buffer_free(assets);
}

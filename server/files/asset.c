#include "server/files/asset.h"

#include <stdio.h>
#include <stdlib.h>

/* OpenSSL 3's newer interface costs milliseconds and a megabyte to start up. */
#define OPENSSL_API_COMPAT 10101
#include <openssl/sha.h>

#include "common/base/memory.h"

void digest_text(const void *bytes, size_t size, char out[DIGEST_TEXT])
{
    SHA256_CTX hash;
    unsigned char digest[SHA256_DIGEST_LENGTH];
    SHA256_Init(&hash);
    SHA256_Update(&hash, bytes, size);
    SHA256_Final(digest, &hash);
    for (size_t i = 0; i < DIGEST_TEXT / 2; i++)
        snprintf(out + 2 * i, 3, "%02x", digest[i]);
}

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

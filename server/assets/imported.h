/* A model or picture once it is baked, as the compiler takes it. */
#ifndef SERVER_ASSETS_IMPORTED_H
#define SERVER_ASSETS_IMPORTED_H

#include "common/scene/scene.h"
#include "server/assets/asset.h"
#include "server/assets/bundle.h"

typedef enum { IMPORT_MODEL, IMPORT_PICTURE } import_kind_t;

/* The light version is the full one where that is small enough. */
typedef struct {
    asset_t *versions[DETAIL_COUNT];
} asset_pair_t;

typedef struct {
    buffer_t outline[BUNDLE_OUTLINE_COUNT];
    buffer_t assets; /* asset_pair_t; at least one */
    bool declares_up;
    buffer_t warnings; /* texts, each with its NUL */
} imported_t;

#endif

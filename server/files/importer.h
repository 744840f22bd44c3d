/* Runs scenecast-import. Users' pictures are decoded in that separate, limited process, so a
 * crash there is only a message. These calls wait for it: keep them off the serving thread. */
#ifndef SERVER_FILES_IMPORTER_H
#define SERVER_FILES_IMPORTER_H

#include "common/base/failure.h"
#include "server/files/asset.h"

/* A PNG or JPEG made upright, no larger than a phone can draw, and without its metadata. */
asset_t *import_image(const char *path, failure_t *err);

#endif

#include "server/files/importer.h"

asset_t *import_image(const char *path, failure_t *err)
{
    failure_set(err, "%s", path);
    return NULL;
}

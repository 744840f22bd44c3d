/* Imports users' models and pictures, from the cache or else with scenecast-import. That is a
 * separate, limited process, so a crash there is only a message here. */
#ifndef SERVER_FILES_IMPORTER_H
#define SERVER_FILES_IMPORTER_H

#include "common/base/failure.h"
#include "server/assets/imported.h"

/* Waits for the import: keep it off the serving thread. A model may open the files under its own
 * folder and under `root`, which may be NULL. Those that it tried are appended to `paths`, if
 * given, each with its NUL. Returns NULL on failure, with a message that does not name the file. */
imported_t *import_file(import_kind_t kind, const char *path, const char *root, buffer_t *paths,
                        failure_t *err);
void imported_destroy(imported_t *imported);

/* Takes any bytes. The outline's indices are checked once it is part of a scene. */
imported_t *imported_unpack(import_kind_t kind, const buffer_t *bundle);

/* Makes every import, now or later and on any thread, fail at once: for shutting down. */
void import_abandon_all(void);

#endif

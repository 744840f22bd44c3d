/* Loads a scene file again whenever it, or a file that it names, is saved. The work is done on a
 * thread of its own, so the running scene never waits for it. */
#ifndef SERVER_FILES_RELOADER_H
#define SERVER_FILES_RELOADER_H

#include "server/files/show.h"

typedef struct reloader reloader_t;

/* `paths` is what show_load() gave for `scene`, which must outlive the reloader. */
reloader_t *reloader_create(const char *scene, const buffer_t *paths, failure_t *err);
void reloader_destroy(reloader_t *reloader);

/* Readable when there is a result to take. */
int reloader_fd(const reloader_t *reloader);

/* The newest result: a published show, now the caller's, or NULL with the reason. The reason is
 * empty if there was nothing to take. */
show_t *reloader_take(reloader_t *reloader, failure_t *err);

#endif

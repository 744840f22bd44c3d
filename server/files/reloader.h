/* Loads a scene file again whenever it, or a file that it names, is saved. The work is done on a
 * thread of its own, so the running scene never waits for it. */
#ifndef SERVER_FILES_RELOADER_H
#define SERVER_FILES_RELOADER_H

#include "server/files/delivery.h"

typedef struct reloader reloader_t;

/* `paths` is what show_load() gave for the source, whose text must outlive the reloader. Each
 * result goes to the delivery. */
reloader_t *reloader_create(show_source_t source, const buffer_t *paths, delivery_t *delivery,
                            failure_t *err);

/* Waits for a load that is under way: call import_abandon_all() first. */
void reloader_destroy(reloader_t *reloader);

#endif

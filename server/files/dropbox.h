/* Takes a model that the presenter sends, after any companion files, and imports it on a thread of
 * its own. The files wait in a private folder, which is all that the model can see, and are deleted
 * afterwards. One file arrives at a time. */
#ifndef SERVER_FILES_DROPBOX_H
#define SERVER_FILES_DROPBOX_H

#include "server/files/show.h"

typedef struct dropbox dropbox_t;

/* `state` is as a show's source has it. */
dropbox_t *dropbox_create(const char *state);

/* Waits for an import that is under way: call import_abandon_all() first. */
void dropbox_destroy(dropbox_t *dropbox);

bool dropbox_begin_file(dropbox_t *dropbox, const char *name, size_t size, bool is_model,
                        failure_t *err);
bool dropbox_write(dropbox_t *dropbox, const void *bytes, size_t size, failure_t *err);

/* After a model, its import begins. */
bool dropbox_end_file(dropbox_t *dropbox, bool z_up, failure_t *err);

/* Deletes the file that was arriving, and those that came before it. */
void dropbox_abandon(dropbox_t *dropbox);

/* Readable when an import has ended. */
int dropbox_fd(const dropbox_t *dropbox);

/* A published show, now the caller's, or NULL with the reason. */
show_t *dropbox_take(dropbox_t *dropbox, failure_t *err);

#endif

/* A thread that does the writing, in order, so that a slow disk or network delays no viewer. */
#ifndef SERVER_FILES_SCRIBE_H
#define SERVER_FILES_SCRIBE_H

#include "common/base/buffer.h"

typedef struct scribe scribe_t;

/* Runs on the scribe's thread, with a copy of the bytes that were posted. */
typedef void chore_fn(void *context, const char *bytes, size_t size);

/* Block signals first, so that the thread inherits that. */
scribe_t *scribe_create(void);

/* Waits for what has been posted. */
void scribe_destroy(scribe_t *scribe);

void scribe_post(scribe_t *scribe, chore_fn *chore, void *context, const void *bytes, size_t size);

/* Likewise, where the bytes are a name, its NUL, and then the contents. */
void scribe_post_named(scribe_t *scribe, chore_fn *chore, void *context, const char *name,
                       const buffer_t *contents);

/* The bytes that are posted and not yet dealt with. */
size_t scribe_backlog(scribe_t *scribe);

#endif

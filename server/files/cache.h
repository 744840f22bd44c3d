/* Baked bundles, kept by the content that they were made from, in the user's cache folder. It is
 * only a short cut: anything in it may be deleted, and any failure counts as a miss. */
#ifndef SERVER_FILES_CACHE_H
#define SERVER_FILES_CACHE_H

#include "common/base/buffer.h"
#include "server/assets/digest.h"

/* Replaces the buffer's contents. */
bool cache_get(const char key[DIGEST_TEXT], buffer_t *bundle);

/* Makes room by deleting what has gone unused the longest. */
void cache_put(const char key[DIGEST_TEXT], buffer_t *bundle);

#endif
